//! A composite that keeps its place between runs.

use sortie::control::{Children, Composite, Next};
use sortie::{Context, Leaf, Status};

use crate::Game;

/// Runs one child, and the next one the next time. A child that is halted keeps its turn.
#[derive(Leaf)]
pub(crate) struct RoundRobin;

impl Composite<Game> for RoundRobin {
    /// Whose turn it is.
    type State = usize;

    fn next(&self, turn: &mut usize, children: &Children, _: &mut Context<Game>) -> Next {
        if let Some((_, result)) = children.last() {
            return Next::Return(result);
        }
        // A reload may have moved the running child, or taken children away.
        *turn = children.running().next().unwrap_or(*turn % children.count());
        Next::Tick(*turn)
    }

    fn finish(&self, turn: &mut usize, _: Status, _: &mut Context<Game>) {
        *turn += 1;
    }
}

#[test]
fn children_take_turns_and_a_halted_one_keeps_its_turn() {
    let (mut rig, yard) = (sortie::kit::Rig::composite(RoundRobin, ["S", "RF"]), crate::Yard::default());
    assert_eq!(rig.tick(&mut vec![], &yard, 0.1), Status::Success);
    assert_eq!(rig.tick(&mut vec![], &yard, 0.1), Status::Running);
    rig.halt(&mut vec![], &yard);
    assert_eq!(rig.children_events(), "1 halt");
    assert_eq!(rig.tick(&mut vec![], &yard, 0.1), Status::Failure);
    assert_eq!(rig.children_events(), "1 start, 1 failure");
    assert_eq!(rig.tick(&mut vec![], &yard, 0.1), Status::Success);
}
