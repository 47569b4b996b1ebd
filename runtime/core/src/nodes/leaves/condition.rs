//! `If`

use crate::nodes::built_in::*;

/// Succeeds if a condition holds. `If("..")` is short for `If(when: "..")`.
#[derive(Leaf)]
pub(crate) struct If {
    /// The condition, usually an expression over vars and facts, such as `time < 30`.
    when: Input<bool>,
}

impl BuiltIn for If {
    const KIND: NodeKind = NodeKind::Condition;
    const SHORT_SETTING: Option<&'static str> = Some("when");

    fn inspect(&self, _: &mut Inspection) -> Flow {
        EITHER
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::holds(self.when)
    }
}
