//! `Add`

use sortie_language::columns::ValueColumn;

use crate::nodes::built_in::*;
use crate::run::Contexts;
use crate::{Action, Value, ValueType, Var};

/// Adds to a var that holds a number or a vector, and succeeds.
#[derive(Leaf)]
pub(crate) struct Add {
    /// The var to change.
    pub(crate) var: Var<Value>,
    /// What to add; it may be negative.
    pub(crate) amount: Input<Value>,
}

impl<H: Host> Action<H> for Add {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let before = cx.read(self.var);
        let sum = match (before, cx.read(self.amount)) {
            (Value::Number(a), Value::Number(b)) => Value::Number(finite_sum(a, b)),
            (Value::Vector(a), Value::Vector(b)) => {
                Value::Vector([0, 1, 2].map(|axis| (a[axis] + b[axis]).clamp(f32::MIN, f32::MAX)))
            }
            _ => before,
        };
        cx.explain(|| format!("from {before} to {sum}"));
        cx.set(self.var, sum);
        true
    }
}

impl Add {
    fn add_constant<H: Host>(&self, contexts: &mut Contexts<H>, rows: Rows) -> bool {
        let (Some(ValueColumn::Number(all)), Input::Constant(Value::Number(amount))) =
            (contexts.column(self.var.into()), self.amount)
        else {
            return false;
        };
        rows.into_iter().for_each(|row| all[row.index()] = finite_sum(all[row.index()], amount));
        true
    }
}

/// Sums stop at the largest finite number, as infinity would soon turn into NaN.
#[inline]
fn finite_sum(a: f64, b: f64) -> f64 {
    (a + b).clamp(f64::MIN, f64::MAX)
}

impl BuiltIn for Add {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        if let Some(settled) =
            node.settled.filter(|settled| !matches!(settled, ValueType::Number | ValueType::Vector))
        {
            let message =
                format!("wrong type: `Add` works on numbers and vectors, not on the type {settled}");
            node.error(Part::Node, message, None);
        }
        SUCCEEDS
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::action_by_column(self, Self::act, Self::add_constant)
    }
}
