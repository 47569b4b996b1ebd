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
    /// For a list, the type of its items.
    pub(super) value_type: ValueType,
    /// The name or the operators as written. The hash identifies the term by this text.
    pub(super) spelling: Box<str>,
    pub(super) span: Span,
    /// The possible words, if the term is a `OneOf` var or a fact with known words.
    pub(super) words: Option<Arc<[Symbol]>>,
    /// Whether the term reads nothing that can change in play.
    pub(super) is_constant: bool,
    /// Whether the term reads `it`.
    pub(super) reads_item: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Op {
    Literal(Value),
    Param(Value),
    Var(Slot),
    Fact(usize),
    Time,
    It,
    /// A whole list. The args are those of its fact.
    List(List),
    /// An item of the list that is the first arg. The second is the index.
    Item,
    Count,
    Contains,
    Claims,
    /// The only arg does not read `it`, and so is the same for every item. Only `lower` adds this.
    Invariant,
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
    Fact(usize),
}

impl Term {
    pub(super) fn new(
        op: Op,
        args: Vec<Term>,
        value_type: ValueType,
        spelling: &str,
        span: Span,
    ) -> Box<Self> {
        let varies = matches!(
            op,
            Op::Var(_)
                | Op::Fact(_)
                | Op::Time
                | Op::It
                | Op::Claims
                | Op::List(List::Var(_) | List::Fact(_))
        );
        let is_constant = !varies && args.iter().all(|arg| arg.is_constant);
        let reads_item = op == Op::It || args.iter().any(|arg| arg.reads_item);
        let spelling = spelling.into();
        Box::new(Self { op, args, value_type, spelling, span, words: None, is_constant, reads_item })
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.op, Op::List(_))
    }

    pub(super) fn reads_claims(&self) -> bool {
        self.op == Op::Claims || self.args.iter().any(Self::reads_claims)
    }

    pub(super) fn with_words(mut self: Box<Self>, words: Option<Arc<[Symbol]>>) -> Box<Self> {
        self.words = words;
        self
    }

    pub(super) fn renumber(&mut self, var: &dyn Fn(Slot) -> Slot, list: &dyn Fn(Slot) -> Slot) {
        match &mut self.op {
            Op::Var(slot) => *slot = var(*slot),
            Op::List(List::Var(slot)) => *slot = list(*slot),
            _ => {}
        }
        self.args.iter_mut().for_each(|arg| arg.renumber(var, list));
    }
}

/// Hashes only text, so that the hash depends on neither the platform nor the order of an enum's variants.
impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (origin, values) = match &self.op {
            Op::Literal(value) | Op::Param(value) => ("constant", std::slice::from_ref(value)),
            Op::List(List::Param(items)) => ("constant", &items[..]),
            Op::Var(_) | Op::List(List::Var(_)) => ("var", &[][..]),
            Op::Fact(_) | Op::List(List::Fact(_)) => ("fact", &[][..]),
            _ => ("built-in", &[][..]),
        };
        format!("{origin} {} {} {}", self.value_type, self.spelling, self.args.len()).hash(state);
        values.iter().for_each(|value| value.to_string().hash(state));
        self.args.iter().for_each(|arg| arg.hash(state));
    }
}
