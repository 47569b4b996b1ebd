//! `Set`

use sortie_language::wording::count;

use crate::nodes::built_in::*;
use crate::nodes::settings::{AnyInput, AnyVar};

/// Sets a var, and succeeds. A list var gets a copy of the list.
#[derive(Leaf)]
pub(crate) struct Set {
    /// The var to set.
    var: AnyVar,
    /// Its new value.
    to: AnyInput,
}

impl BuiltIn for Set {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        SUCCEEDS
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        match (self.var, self.to) {
            (AnyVar::One(var), AnyInput::One(to)) => Op::instant(move |cx| {
                let value = cx.read(to);
                cx.explain(|| format!("from {} to {value}", cx.read(var)));
                cx.set(var, value);
                true
            }),
            (AnyVar::List(list), AnyInput::List(to)) => Op::instant(move |cx| {
                let items = cx.copy_list(list, to);
                if !cx.has_faulted() {
                    cx.explain(|| format!("copied {}", count(items, "item")));
                }
                true
            }),
            _ => unreachable!("the checker gives a list var a list, and no other var"),
        }
    }
}
