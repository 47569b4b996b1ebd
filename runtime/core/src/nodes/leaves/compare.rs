//! `Compare`

use std::cmp::Ordering;

use sortie_language::expression::{compare, equal};

use crate::nodes::built_in::*;
use crate::{Condition, Setting, Value, ValueType};

#[derive(Clone, Copy, Debug, Setting)]
pub(crate) enum Relation {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

/// Compares two values of one type. Only numbers can be less or greater.
#[derive(Leaf)]
pub(crate) struct Compare {
    /// The value on the left.
    pub(crate) left: Input<Value>,
    /// How they must compare.
    #[setting(default = Equal)]
    pub(crate) op: Relation,
    /// The value on the right.
    pub(crate) right: Input<Value>,
}

impl<H: Host> Condition<H> for Compare {
    fn check(&self, cx: &Context<H>) -> bool {
        let (left, right) = (cx.read(self.left), cx.read(self.right));
        let order = match (left, right) {
            (Value::Number(left), Value::Number(right)) => compare(left, right),
            _ => equal(left, right).then_some(Ordering::Equal),
        };
        let (holds, words) = match self.op {
            Relation::Less => (order.is_some_and(Ordering::is_lt), "less than"),
            Relation::AtMost => (order.is_some_and(Ordering::is_le), "at most"),
            Relation::Equal => (equal(left, right), "equal to"),
            Relation::NotEqual => (!equal(left, right), "different from"),
            Relation::AtLeast => (order.is_some_and(Ordering::is_ge), "at least"),
            Relation::Greater => (order.is_some_and(Ordering::is_gt), "greater than"),
        };
        cx.explain(|| format!("{left} is {}{words} {right}", if holds { "" } else { "not " }));
        holds
    }
}

impl BuiltIn for Compare {
    const KIND: NodeKind = NodeKind::Condition;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        if let Some(settled) = node.settled.filter(|&settled| settled != ValueType::Number)
            && !matches!(self.op, Relation::Equal | Relation::NotEqual)
        {
            let message = format!(
                "wrong type: only numbers have an order, so compare the type {settled} with `Equal` or `NotEqual`"
            );
            node.error(Part::Node, message, None);
        }
        EITHER
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::condition(self)
    }
}
