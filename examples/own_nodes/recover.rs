//! A composite with a setting and a fixed number of children.

use sortie::control::{Children, Composite, Next};
use sortie::{Context, Leaf, Status};

use crate::Game;

/// Runs its first child. If that fails, runs the second, and then tries the first again.
#[derive(Leaf)]
pub(crate) struct Recover {
    /// How often the second child may run.
    #[setting(default = 1)]
    retries: u32,
}

impl Composite<Game> for Recover {
    /// The child to tick next, and the number of retries so far.
    type State = (usize, u32);

    const CHILDREN: Option<usize> = Some(2);

    fn start(&self, state: &mut (usize, u32), _: &mut Context<Game>) {
        *state = (0, 0);
    }

    fn next(&self, (due, used): &mut (usize, u32), children: &Children, cx: &mut Context<Game>) -> Next {
        match children.last() {
            None => {}
            Some((0, Status::Failure)) if *used < self.retries => {
                (*due, *used) = (1, *used + 1);
                cx.explain(|| format!("recovery {used} of {}", self.retries));
            }
            Some((1, Status::Success)) => *due = 0,
            Some((_, result)) => return Next::Return(result),
        }
        Next::Tick(*due)
    }
}

#[test]
fn work_is_retried_after_each_recovery_until_the_retries_are_spent() {
    for (work, recovery, result) in
        [("FS", "RS", Status::Success), ("FFS", "RS", Status::Failure), ("FS", "RF", Status::Failure)]
    {
        let (mut rig, yard) =
            (sortie::kit::Rig::composite(Recover::defaults(), [work, recovery]), crate::Yard::default());
        assert_eq!(rig.tick(&mut vec![], &yard, 0.1), Status::Running);
        assert_eq!(rig.notes(), ["recovery 1 of 1"]);
        assert_eq!(rig.tick(&mut vec![], &yard, 0.1), result, "{work} and {recovery}");
    }
}
