//! What a var can hold.

use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::syntax::quote;

/// A short name, such as `"calm"`, that is copied without allocating.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Symbol {
    length: u8,
    bytes: [u8; Self::MAX_BYTES],
}

/// The text does not fit in a [`Symbol`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a symbol holds at most {} bytes", Symbol::MAX_BYTES)]
#[non_exhaustive]
pub struct SymbolTooLong;

impl Symbol {
    /// The most bytes of UTF-8 that a symbol holds.
    pub const MAX_BYTES: usize = 30;

    /// Creates the symbol for `text`.
    ///
    /// # Errors
    /// If `text` is longer than [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn new(text: &str) -> Result<Self, SymbolTooLong> {
        let mut bytes = [0; Self::MAX_BYTES];
        bytes.get_mut(..text.len()).ok_or(SymbolTooLong)?.copy_from_slice(text.as_bytes());
        Ok(Self { length: text.len() as u8, bytes })
    }

    /// Returns whether the two symbols are equal, without a branch.
    #[inline(always)]
    pub(crate) fn is(&self, other: &Self) -> bool {
        let halves = |Self { bytes, .. }: &Self| {
            [bytes.first_chunk(), bytes.last_chunk()]
                .map(|half| u128::from_ne_bytes(*half.unwrap_or(&[0; 16])))
        };
        let ([a, b], [c, d]) = (halves(self), halves(other));
        (a ^ c) | (b ^ d) | u128::from(self.length ^ other.length) == 0
    }

    /// Returns the symbol's text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..usize::from(self.length)]).unwrap_or_default()
    }
}

impl TryFrom<String> for Symbol {
    type Error = SymbolTooLong;

    fn try_from(text: String) -> Result<Self, SymbolTooLong> {
        Self::new(&text)
    }
}

impl From<Symbol> for String {
    fn from(symbol: Symbol) -> Self {
        symbol.as_str().to_owned()
    }
}

impl PartialEq<&str> for Symbol {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == *text
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

/// The contents of a var. It displays as a tree would write it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// `3` or `3.0`.
    Number(f64),
    /// `(0, 1, 0)`.
    Vector([f32; 3]),
    /// `"calm"`.
    Symbol(Symbol),
    /// The id of one of the game's entities, or `NoEntity`.
    Entity(Option<u64>),
}

/// Converts the declared `words` of a setting, a fact or an event to symbols.
pub(crate) fn symbols(words: &[String]) -> Vec<Symbol> {
    words.iter().flat_map(|word| Symbol::new(word)).collect()
}

/// Returns the first symbol among `values` that is not one of `words`, and its index. It takes linear time.
pub(crate) fn first_unknown_word<T: Copy + Into<Value>>(
    values: &[T],
    words: &[Symbol],
) -> Option<(usize, Symbol)> {
    let set: Option<HashSet<&Symbol>> = (values.len() > 16).then(|| words.iter().collect());
    let is_known =
        |word: &Symbol| set.as_ref().map_or_else(|| words.contains(word), |set| set.contains(word));
    values.iter().enumerate().find_map(|(index, &value)| match value.into() {
        Value::Symbol(word) if !is_known(&word) => Some((index, word)),
        _ => None,
    })
}

/// The type of a var, fixed by its initial value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "named as the variants of `Value`")]
pub enum ValueType {
    Bool,
    Number,
    Vector,
    Symbol,
    Entity,
}

impl ValueType {
    /// Every type.
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [Self::Bool, Self::Number, Self::Vector, Self::Symbol, Self::Entity];
}

impl Value {
    /// Maps the id, if the value is an entity other than `NoEntity`.
    #[doc(hidden)]
    pub fn map_entity(&mut self, map: &mut impl FnMut(u64) -> u64) {
        if let Self::Entity(Some(id)) = self {
            *id = map(*id);
        }
    }

    /// Hashes the value by its bits, so that `0.0` and `-0.0` differ.
    #[doc(hidden)]
    pub fn hash_bits(&self, state: &mut impl Hasher) {
        match self {
            Self::Bool(value) => value.hash(state),
            Self::Number(value) => value.to_bits().hash(state),
            Self::Vector(value) => value.map(f32::to_bits).hash(state),
            Self::Symbol(value) => value.hash(state),
            Self::Entity(value) => value.hash(state),
        }
    }

    /// Returns whether the value is a NaN, or a vector that contains a NaN.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_nan(&self) -> bool {
        match self {
            Self::Number(number) => number.is_nan(),
            Self::Vector([x, y, z]) => x.is_nan() | y.is_nan() | z.is_nan(),
            _ => false,
        }
    }

    /// Returns the value's type.
    pub fn value_type(&self) -> ValueType {
        match self {
            Self::Bool(_) => ValueType::Bool,
            Self::Number(_) => ValueType::Number,
            Self::Vector(_) => ValueType::Vector,
            Self::Symbol(_) => ValueType::Symbol,
            Self::Entity(_) => ValueType::Entity,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(value) => write!(f, "{value}"),
            Self::Vector([x, y, z]) => write!(f, "({x}, {y}, {z})"),
            Self::Symbol(symbol) => f.write_str(&quote(symbol.as_str())),
            Self::Entity(Some(id)) => write!(f, "Entity({id})"),
            Self::Entity(None) => f.write_str("NoEntity"),
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bool => "bool",
            Self::Number => "number",
            Self::Vector => "vector",
            Self::Symbol => "symbol",
            Self::Entity => "entity",
        })
    }
}
