//! What an expression needs from its host: the meaning of names at load, and their values at run time.

use std::collections::VecDeque;
use std::sync::Arc;

use super::FaultSlot;
use crate::{Symbol, Value, ValueType, VarValue};

/// The most arguments that a fact takes.
pub const MOST_ARGS: usize = 4;

/// The index at which a var is stored. Lists are numbered separately from single values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

/// What a name stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// A param.
    Constant(Value),
    /// A param that is a list.
    ConstantList {
        /// The type of its items.
        holds: ValueType,
        /// The items.
        items: Arc<[Value]>,
    },
    /// A var that holds one value.
    Var {
        /// Where the var is stored.
        slot: Slot,
        /// The var's type.
        holds: ValueType,
        /// The allowed words, if the var is a `OneOf`.
        words: Option<Arc<[Symbol]>>,
    },
    /// A var that holds a list.
    List {
        /// Where the list is stored.
        slot: Slot,
        /// The type of its items.
        holds: ValueType,
    },
    /// One of the game's facts.
    Fact {
        /// The index to pass to [`Inputs::fact`].
        index: usize,
        /// The types of its arguments.
        takes: Vec<ValueType>,
        /// The type of its value.
        gives: ValueType,
        /// The words that it can give, if they are known.
        words: Option<Arc<[Symbol]>>,
    },
    /// A name that is declared but cannot be used in an expression, with the error message for using it.
    Unusable(String),
}

/// The names that an expression may use.
pub trait Names {
    /// Returns what `name` stands for, or `None` if it is unknown.
    fn meaning(&self, name: &str) -> Option<Meaning>;

    /// Returns every known name, for suggesting a correction to a typo.
    fn all(&self) -> Vec<String>;

    /// Returns the allowed words of the `nth` argument of the fact `name`. An empty list allows any word.
    fn argument_words(&self, _name: &str, _nth: usize) -> Vec<Symbol> {
        Vec::new()
    }

    /// Returns whether the fact `name` is a placeholder, which accepts any arguments.
    fn takes_any(&self, _name: &str) -> bool {
        false
    }
}

/// The values that an expression reads.
pub trait Inputs {
    /// Returns the value of a var.
    fn var<T: VarValue>(&self, slot: Slot) -> T;

    /// Returns the items of a list.
    fn list(&self, slot: Slot) -> &VecDeque<Value>;

    /// Computes a fact, from at most [`MOST_ARGS`] arguments. It may raise a fault.
    fn fact(&self, index: usize, args: &[Value]) -> Value;

    /// Returns the agent's clock, in seconds.
    fn time(&self) -> f64;

    /// Returns the slot that records a fault until the evaluation ends.
    fn fault(&self) -> &FaultSlot;
}
