//! Settings after checking, from which nodes are built.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Operand;
use crate::expression::Expression;
use crate::syntax::Span;
use crate::{Symbol, Value, ValueType};

/// The words of a `OneOf`, of which there is at least one.
pub type Words = Arc<[Symbol]>;

/// A value that fits its declared type, with params and defaults filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    /// The value's place in its file. A param's value may be in another file than the node.
    pub span: Span,
    /// The value itself.
    pub kind: DataKind,
}

/// The forms that a checked value takes.
#[derive(Clone, Debug, PartialEq)]
pub enum DataKind {
    /// `None`, or the word that a count accepts in place of a number, such as `forever`.
    Nothing,
    /// A single value that a var could hold.
    Value(Value),
    /// A whole number.
    Whole(i128),
    /// A string.
    Text(String),
    /// The index of the chosen name in a [`SettingType::Choice`](super::SettingType::Choice).
    Choice(usize),
    /// A list's items, or a record's fields in declared order.
    Items(Vec<Data>),
    /// Entries in the order of the text.
    Map(Vec<(String, Data)>),
    /// One of the file's vars.
    Var(Box<VarReference>),
    /// An expression that is not constant. Its slots are indices into the file's vars.
    Expression(Arc<Expression>),
    /// A constant list, in a setting that also accepts a list var.
    List(Arc<[Value]>),
    /// A `Var` or an `Expression` of a single value, after [`Data::linked`] has resolved it for a compiled tree.
    Operand(Operand),
    /// The same for a list.
    ListOperand(Operand),
    /// An event of the game or of the tree.
    Event {
        /// The event's index in the vocabulary. One that the tree declares has none until it is compiled.
        index: Option<usize>,
        /// The event's name.
        name: String,
        /// The type of the event's value, if it has a value.
        carries: Option<ValueType>,
        /// The words that the event can carry, if its value is a game's enum.
        words: Vec<String>,
    },
}

/// A `Var("name")` that has been looked up.
#[derive(Clone, Debug, PartialEq)]
pub struct VarReference {
    /// The var's name in the file.
    pub name: String,
    /// The var's index among the file's vars.
    pub index: usize,
    /// The type of the var's value, or of a list's items.
    pub holds: ValueType,
    /// Whether the var is a list.
    pub is_list: bool,
    /// The allowed words, if the var is a `OneOf`.
    pub words: Option<Words>,
    /// Whether the node may write the var.
    pub is_output: bool,
}

impl DataKind {
    /// Returns the type of a constant, a var or an expression.
    pub fn value_type(&self) -> Option<ValueType> {
        match self {
            Self::Value(value) => Some(value.value_type()),
            Self::Var(var) => Some(var.holds),
            Self::Expression(expression) => Some(expression.value_type()),
            _ => None,
        }
    }

    /// Returns whether this is a list: a constant, a var or an expression.
    pub fn is_list(&self) -> bool {
        match self {
            Self::List(_) | Self::ListOperand(_) => true,
            Self::Var(var) => var.is_list,
            Self::Expression(expression) => expression.is_list(),
            _ => false,
        }
    }

    /// Returns the words of a `OneOf` var, or of an expression that only reads such a var or fact.
    pub fn words(&self) -> Option<Words> {
        match self {
            Self::Var(var) => var.words.clone(),
            Self::Expression(expression) => expression.words(),
            _ => None,
        }
    }
}

impl Data {
    /// Returns the record field or list item at `index`.
    pub fn item(&self, index: usize) -> &Data {
        &self.items()[index]
    }

    /// Returns the index of the chosen name.
    pub fn choice(&self) -> usize {
        if let DataKind::Choice(index) = self.kind { index } else { self.mismatch() }
    }

    /// Returns a list's items, or a record's fields.
    pub fn items(&self) -> &[Data] {
        if let DataKind::Items(items) = &self.kind { items } else { self.mismatch() }
    }

    pub(crate) fn value(&self) -> Value {
        if let DataKind::Value(value) = self.kind { value } else { self.mismatch() }
    }

    /// Returns the linked operand. Unlinked data gives a dummy, since a node built only for the checker never runs.
    pub(crate) fn operand(&self) -> Operand {
        match self.kind {
            DataKind::Operand(operand) | DataKind::ListOperand(operand) => operand,
            _ => Operand::Compiled(u32::MAX),
        }
    }

    pub(crate) fn mismatch(&self) -> ! {
        unreachable!("the checker let {self:?} through for another type")
    }

    /// Returns a copy in which each var, expression and constant list is the operand that `link` gives for it.
    #[must_use]
    pub fn linked(&self, link: &mut impl FnMut(&DataKind) -> Operand) -> Self {
        let kind = match &self.kind {
            list if list.is_list() => DataKind::ListOperand(link(list)),
            DataKind::Var(_) | DataKind::Expression(_) => DataKind::Operand(link(&self.kind)),
            DataKind::Items(items) => DataKind::Items(items.iter().map(|item| item.linked(link)).collect()),
            DataKind::Map(entries) => {
                DataKind::Map(entries.iter().map(|(key, item)| (key.clone(), item.linked(link))).collect())
            }
            other => other.clone(),
        };
        Self { span: self.span, kind }
    }
}

/// Hashes the value's meaning, and ignores its span and the numbering of vars.
impl Hash for Data {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(&self.kind).hash(state);
        match &self.kind {
            DataKind::Nothing => {}
            DataKind::Value(value) => value.hash_bits(state),
            DataKind::Whole(whole) => whole.hash(state),
            DataKind::Text(text) | DataKind::Event { name: text, .. } => text.hash(state),
            DataKind::Choice(index) => index.hash(state),
            DataKind::Items(items) => items.hash(state),
            DataKind::Map(entries) => entries.hash(state),
            DataKind::Var(var) => var.name.hash(state),
            DataKind::Expression(expression) => expression.hash(state),
            DataKind::List(items) => items.iter().for_each(|item| item.hash_bits(state)),
            DataKind::Operand(operand) | DataKind::ListOperand(operand) => operand.hash(state),
        }
    }
}
