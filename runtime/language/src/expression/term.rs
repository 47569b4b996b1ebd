//! An expression with its names resolved and its types checked.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::operators::{Arithmetic, Comparison};
use super::{Function, Slot};
use crate::{Span, Symbol, Value, ValueType};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Term {
    pub(super) op: Op,
    pub(super) args: Vec<Term>,
    pub(super) value_type: ValueType,
    /// The name or the operators as written. The hash identifies the term by this text.
    pub(super) spelling: Box<str>,
    pub(super) span: Span,
    /// The possible words, if the term is a `OneOf` var or a fact with known words.
    pub(super) words: Option<Arc<[Symbol]>>,
    /// Whether the term reads no var, fact or time.
    pub(super) is_constant: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Op {
    Literal(Value),
    Param(Value),
    Var(Slot),
    Fact(usize),
    Time,
    /// An item of the list. The only arg is the index.
    Item(List),
    Count(List),
    Contains(List),
    /// A component of a vector, by its axis from 0.
    Part(usize),
    Not,
    Negate,
    All,
    Any,
    Compare(Comparison),
    /// The operators between the args, from the left. If any arg is a vector, the first is.
    Arithmetic(Vec<Arithmetic>),
    /// The args are pairs of a condition and a value, and then the value for when none holds.
    Choice,
    /// A built-in function, and the index of the overload in its `bodies`.
    Call(&'static Function, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum List {
    Param(Arc<[Value]>),
    Var(Slot),
}

impl Term {
    pub(super) fn new(
        op: Op,
        args: Vec<Term>,
        value_type: ValueType,
        spelling: &str,
        span: Span,
    ) -> Box<Self> {
        let varies =
            matches!(op, Op::Var(_) | Op::Fact(_) | Op::Time) || matches!(op.list(), Some(List::Var(_)));
        let is_constant = !varies && args.iter().all(|arg| arg.is_constant);
        Box::new(Self { op, args, value_type, spelling: spelling.into(), span, words: None, is_constant })
    }

    pub(super) fn with_words(mut self: Box<Self>, words: Option<Arc<[Symbol]>>) -> Box<Self> {
        self.words = words;
        self
    }

    pub(super) fn renumber(&mut self, var: &dyn Fn(Slot) -> Slot, list: &dyn Fn(Slot) -> Slot) {
        match &mut self.op {
            Op::Var(slot) => *slot = var(*slot),
            Op::Item(List::Var(slot)) | Op::Count(List::Var(slot)) | Op::Contains(List::Var(slot)) => {
                *slot = list(*slot);
            }
            _ => {}
        }
        self.args.iter_mut().for_each(|arg| arg.renumber(var, list));
    }
}

impl Op {
    fn list(&self) -> Option<&List> {
        match self {
            Self::Item(list) | Self::Count(list) | Self::Contains(list) => Some(list),
            _ => None,
        }
    }
}

/// Hashes only text, so that the hash depends on neither the platform nor the order of an enum's variants.
impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (origin, values) = match (&self.op, self.op.list()) {
            (Op::Literal(value) | Op::Param(value), _) => ("constant", std::slice::from_ref(value)),
            (_, Some(List::Param(items))) => ("constant", &items[..]),
            (Op::Var(_), _) | (_, Some(List::Var(_))) => ("var", &[][..]),
            (Op::Fact(_), _) => ("fact", &[][..]),
            _ => ("built-in", &[][..]),
        };
        format!("{origin} {} {} {}", self.value_type, self.spelling, self.args.len()).hash(state);
        values.iter().for_each(|value| value.to_string().hash(state));
        self.args.iter().for_each(|arg| arg.hash(state));
    }
}
