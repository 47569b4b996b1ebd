//! What can go wrong while an expression is evaluated.

use std::cell::Cell;
use std::fmt;

use crate::wording::{count, printable};
use crate::{Symbol, Value, ValueType};

/// Why there is no value to give, or why a value cannot be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// A list has no item at an index.
    OutOfRange {
        /// The index that was asked for.
        index: f64,
        /// How many items the list has.
        items: usize,
    },
    /// A NaN was about to leave an expression, or to be stored.
    NotANumber,
    /// A `OneOf` or a game's enum lacks this word.
    UnknownWord(Symbol),
    /// One tick has gone through too many items of lists.
    TooManyItems {
        /// The most that it may.
        limit: usize,
    },
    /// Code that is typed only at run time gave a value of another type than it declared.
    WrongType {
        /// The declared type.
        expected: ValueType,
        /// The value that was given.
        found: ValueType,
    },
    /// The code of a fact has failed, as a script can.
    FactFailed,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OutOfRange { index, items } => {
                write!(f, "the index {index} is out of range, as the list has {}", count(items, "item"))
            }
            Self::NotANumber => f.write_str("the value is not a number (NaN)"),
            Self::UnknownWord(word) => {
                write!(f, "'{}' is not one of the words that fit here", printable(word.as_str()))
            }
            Self::TooManyItems { limit } => {
                write!(f, "one tick went through more than {limit} items of lists, which is the work limit")
            }
            Self::WrongType { expected, found } => write!(f, "the value is of type {found}, not {expected}"),
            Self::FactFailed => f.write_str("a fact has failed"),
        }
    }
}

/// Checks `value` against the words of a fact's or an event's declaration. With no words, any value fits.
///
/// # Errors
/// If `value` is a symbol that is not among `words`.
pub fn check_word(words: &[String], value: Value) -> Result<(), Fault> {
    match value {
        Value::Symbol(word) if !words.is_empty() && !words.iter().any(|known| word == known.as_str()) => {
            Err(Fault::UnknownWord(word))
        }
        _ => Ok(()),
    }
}

/// Holds the first fault of an evaluation.
///
/// After a fault, evaluation continues with a zero, so that no operation has to return a `Result`. That zero is
/// never passed to a fact, and the final value is discarded.
#[derive(Debug, Default)]
pub struct FaultSlot(Cell<Option<Fault>>);

impl FaultSlot {
    /// Stores `fault`, unless there is an earlier one.
    #[cold]
    pub fn raise(&self, fault: Fault) {
        self.0.set(self.0.get().or(Some(fault)));
    }

    /// Returns whether a fault has been raised.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.get().is_some()
    }

    /// Returns `value` if no fault has been raised, and otherwise takes the fault out.
    #[inline]
    pub(super) fn finish<T>(&self, value: T) -> Result<T, Fault> {
        if self.is_raised() { self.0.take().map_or(Ok(value), Err) } else { Ok(value) }
    }

    /// Passes on a value that leaves an expression, and raises a fault if it is NaN.
    #[inline(always)]
    pub(super) fn refuse_nan(&self, value: Value) -> Value {
        if value.is_nan() {
            self.raise(Fault::NotANumber);
        }
        value
    }
}
