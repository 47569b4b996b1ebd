//! `Set`

use sortie_language::wording::count;

use crate::nodes::built_in::*;
use crate::nodes::settings::{AnyInput, AnyVar};
use crate::run::Contexts;
use crate::{Value, Var};

/// Sets a var, and succeeds. A list var gets a copy of the list.
#[derive(Leaf)]
pub(crate) struct Set {
    /// The var to set.
    var: AnyVar,
    /// Its new value.
    to: AnyInput,
}

/// A `Set` of a var that is not a list.
struct SetOne {
    var: Var<Value>,
    to: Input<Value>,
}

impl SetOne {
    fn act<H: Host>(&self, cx: &mut Context<H>) -> bool {
        let value = cx.read(self.to);
        cx.explain(|| format!("from {} to {value}", cx.read(self.var)));
        cx.set(self.var, value);
        true
    }

    fn set_constant<H: Host>(&self, contexts: &mut Contexts<H>, rows: Rows) -> bool {
        matches!(self.to, Input::Constant(value) if contexts.fill(self.var, rows, value))
    }
}

impl BuiltIn for Set {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        SUCCEEDS
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        match (self.var, self.to) {
            (AnyVar::One(var), AnyInput::One(to)) => {
                Op::action_by_column(SetOne { var, to }, SetOne::act, SetOne::set_constant)
            }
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
