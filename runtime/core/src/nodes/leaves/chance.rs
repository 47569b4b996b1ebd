//! `Chance`

use crate::Condition;
use crate::nodes::built_in::*;

/// Succeeds at random, with a new draw on each visit.
#[derive(Leaf)]
pub(crate) struct Chance {
    /// How likely it is to succeed.
    #[setting(default = 0.5, min = 0, max = 1)]
    pub(crate) probability: Input<f64>,
}

impl<H: Host> Condition<H> for Chance {
    fn check(&self, cx: &Context<H>) -> bool {
        let (draw, probability) = (cx.random(), cx.read(self.probability));
        cx.explain(|| format!("drew {draw:.3}, and needs below {probability}"));
        draw < probability
    }
}

impl BuiltIn for Chance {
    const KIND: NodeKind = NodeKind::Condition;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        EITHER
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::condition(self)
    }
}
