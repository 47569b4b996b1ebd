//! What a var can hold.

use std::fmt;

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

    /// The symbol for `text`.
    ///
    /// # Errors
    /// If `text` is longer than [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn new(text: &str) -> Result<Self, SymbolTooLong> {
        let mut bytes = [0; Self::MAX_BYTES];
        bytes.get_mut(..text.len()).ok_or(SymbolTooLong)?.copy_from_slice(text.as_bytes());
        Ok(Self { length: text.len() as u8, bytes })
    }

    /// Its text.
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
    /// An id of the game's, or `NoEntity`.
    Entity(Option<u64>),
}

/// The type of a var, fixed by its initial value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "named as the variants of `Value`")]
pub enum ValueType {
    Bool,
    Number,
    Vector,
    Symbol,
    Entity,
}

impl Value {
    /// Its type.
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

/// A Rust type that a var is read or written as: `bool`, `f32`, `f64`, `[f32; 3]`, [`Symbol`],
/// `Option<u64>` for an entity, or [`Value`] for any of them.
///
/// All the `Value` settings of one leaf must be given the same type.
#[diagnostic::on_unimplemented(
    message = "a var cannot hold a `{Self}`",
    note = "use `bool`, `f32`, `f64`, `[f32; 3]`, `Symbol`, `Option<u64>` for an entity, or `Value`"
)]
pub trait VarValue: Copy + Into<Value> + Send + Sync + 'static {
    #[doc(hidden)]
    const TYPE: Option<ValueType>;

    /// The checker has matched the types, so the fallback for a mismatch is met only by unset vars
    /// in the test kit.
    #[doc(hidden)]
    fn from_value(value: Value) -> Self;
}

impl VarValue for Value {
    const TYPE: Option<ValueType> = None;

    fn from_value(value: Value) -> Self {
        value
    }
}

macro_rules! var_value {
    ($($rust:ty => $variant:ident),*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self::$variant(value as _)
            }
        }

        impl VarValue for $rust {
            const TYPE: Option<ValueType> = Some(ValueType::$variant);

            #[inline]
            fn from_value(value: Value) -> Self {
                if let Value::$variant(inner) = value { inner as _ } else { Self::default() }
            }
        }
    )*};
}

var_value!(bool => Bool, f32 => Number, f64 => Number, [f32; 3] => Vector, Symbol => Symbol, Option<u64> => Entity);
