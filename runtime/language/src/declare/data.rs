//! Settings after checking, from which leaves are built.

use std::hash::{Hash, Hasher};

use crate::Value;
use crate::syntax::Span;

/// A value that fits its declared type, with params and defaults filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    /// Where it is written. For a param's value, that may be in another file.
    pub span: Span,
    /// What it is.
    pub kind: DataKind,
}

/// The forms that a checked value takes.
#[derive(Clone, Debug, PartialEq)]
pub enum DataKind {
    /// `None`, or a count's word.
    Nothing,
    /// What a var could hold.
    Value(Value),
    /// A whole number.
    Whole(i128),
    /// A string.
    Text(String),
    /// The index of a name.
    Choice(usize),
    /// A list's items, or a record's fields in declared order.
    Items(Vec<Data>),
    /// Entries in the order of the text.
    Map(Vec<(String, Data)>),
    /// A var.
    Var {
        /// Its name in the file.
        name: String,
        /// It counts a file's vars until the tree is compiled, and the agent's after that.
        slot: usize,
    },
}

impl Data {
    /// A record's field.
    pub fn item(&self, index: usize) -> &Data {
        &self.items()[index]
    }

    /// The index of the chosen name.
    pub fn choice(&self) -> usize {
        if let DataKind::Choice(index) = self.kind { index } else { self.mismatch() }
    }

    /// A list's items, or a record's fields.
    pub fn items(&self) -> &[Data] {
        if let DataKind::Items(items) = &self.kind { items } else { self.mismatch() }
    }

    pub(crate) fn value(&self) -> Value {
        if let DataKind::Value(value) = self.kind { value } else { self.mismatch() }
    }

    pub(crate) fn mismatch(&self) -> ! {
        unreachable!("the checker let {self:?} through for another type")
    }

    /// A copy whose vars are renumbered through `slots`.
    #[must_use]
    pub fn with_slots(&self, slots: &[usize]) -> Self {
        let kind = match &self.kind {
            DataKind::Var { name, slot } => DataKind::Var { name: name.clone(), slot: slots[*slot] },
            DataKind::Items(items) => {
                DataKind::Items(items.iter().map(|item| item.with_slots(slots)).collect())
            }
            DataKind::Map(entries) => DataKind::Map(
                entries.iter().map(|(key, item)| (key.clone(), item.with_slots(slots))).collect(),
            ),
            other => other.clone(),
        };
        Self { span: self.span, kind }
    }
}

/// Hashes the meaning: neither the place in the file nor the numbering of vars.
impl Hash for Data {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(&self.kind).hash(state);
        match &self.kind {
            DataKind::Nothing => {}
            DataKind::Value(Value::Bool(value)) => value.hash(state),
            DataKind::Value(Value::Number(value)) => value.to_bits().hash(state),
            DataKind::Value(Value::Vector(value)) => value.map(f32::to_bits).hash(state),
            DataKind::Value(Value::Symbol(value)) => value.hash(state),
            DataKind::Value(Value::Entity(value)) => value.hash(state),
            DataKind::Whole(whole) => whole.hash(state),
            DataKind::Text(text) | DataKind::Var { name: text, .. } => text.hash(state),
            DataKind::Choice(index) => index.hash(state),
            DataKind::Items(items) => items.hash(state),
            DataKind::Map(entries) => entries.hash(state),
        }
    }
}
