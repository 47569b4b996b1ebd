//! `Cooldown`

use crate::nodes::built_in::*;
use crate::nodes::timer::{Timer, tick_unless_resting};

/// After its child succeeds, fails for a while without ticking it. A halt does not reset it.
#[derive(Leaf)]
pub(crate) struct Cooldown {
    /// How long after a success the child is left alone.
    #[setting(default = 1, min = 0, unit = "s")]
    seconds: Input<f64>,
}

impl BuiltIn for Cooldown {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        Flow { fails: true, always_starts_task: false, ..node.child() }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for Cooldown {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = Timer;

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Timer>) -> Outcome {
        tick_unless_resting(walk, visit, self.seconds, "its child succeeded").0
    }
}
