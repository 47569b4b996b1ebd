//! `Cooldown`

use crate::nodes::built_in::*;
use crate::nodes::timer::{Length, Timer, tick_unless_resting};

/// After its child succeeds, fails for a while without ticking it. A halt does not reset it.
#[derive(Leaf)]
pub(crate) struct Cooldown {
    /// How long after a success the child is left alone.
    #[setting(default = 1, min = 0, unit = "s")]
    seconds: Input<f64>,
    /// If given, the time is drawn evenly up to this, each time that it starts.
    #[setting(min = 0, unit = "s")]
    up_to: Option<Input<f64>>,
}

impl Cooldown {
    fn length(&self) -> Length {
        Length { seconds: self.seconds, up_to: self.up_to }
    }
}

impl BuiltIn for Cooldown {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        self.length().inspect(node);
        // A cooldown begins only after a success, so a task that fails is started again at once.
        let child = node.child();
        Flow {
            busy_to_fail: child.fails && (child.always_starts_task || child.busy_to_fail),
            ..child.guarded()
        }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for Cooldown {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = Timer;
    type ChildState = ();

    fn remembers(&self) -> bool {
        true
    }

    fn shortcut(&self) -> Shortcut {
        Shortcut::Revisit
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Timer>) -> Outcome {
        tick_unless_resting(walk, visit, self.length(), "its child succeeded").0
    }
}
