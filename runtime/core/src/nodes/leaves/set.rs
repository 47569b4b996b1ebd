//! `Set`

use crate::nodes::built_in::*;
use crate::{Action, Value, Var};

/// Sets a var, and succeeds.
#[derive(Leaf)]
pub(crate) struct Set {
    /// The var to set.
    pub(crate) var: Var<Value>,
    /// Its new value.
    pub(crate) to: Input<Value>,
}

impl<H: Host> Action<H> for Set {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let value = cx.read(self.to);
        cx.explain(|| format!("from {} to {value}", cx.read(self.var)));
        cx.set(self.var, value);
        true
    }
}

impl BuiltIn for Set {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        SUCCEEDS
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::action(self)
    }
}
