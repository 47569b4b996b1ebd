//! What an expression asks of its surroundings: the meaning of names at load, and their values in play.

use std::collections::VecDeque;
use std::sync::Arc;

use super::FaultSlot;
use crate::{Symbol, Value, ValueType, VarValue};

/// The most arguments that a fact takes.
pub const MOST_ARGS: usize = 4;

/// Where a var is kept. Lists are numbered apart from single values.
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
        /// Where it is kept.
        slot: Slot,
        /// Its type.
        holds: ValueType,
        /// Its words, if it is a `OneOf`.
        words: Option<Arc<[Symbol]>>,
    },
    /// A var that holds a list.
    List {
        /// Where it is kept.
        slot: Slot,
        /// The type of its items.
        holds: ValueType,
    },
    /// One of the game's facts.
    Fact {
        /// What [`Inputs::fact`] knows it by.
        index: usize,
        /// The types of its arguments.
        takes: Vec<ValueType>,
        /// The type of its value.
        gives: ValueType,
        /// The words that it can give, if they are known.
        words: Option<Arc<[Symbol]>>,
    },
    /// Declared, but no expression can use it. This is the error's message.
    Unusable(String),
}

/// The names that an expression may use.
pub trait Names {
    /// What `name` stands for, if anything.
    fn meaning(&self, name: &str) -> Option<Meaning>;

    /// Every name that has a meaning, to suggest one for a slip.
    fn all(&self) -> Vec<String>;

    /// The words that the `nth` argument of the fact `name` can be. Empty if it takes any.
    fn argument_words(&self, _name: &str, _nth: usize) -> Vec<Symbol> {
        Vec::new()
    }

    /// Whether the fact `name` is a stand-in, which takes any arguments.
    fn takes_any(&self, _name: &str) -> bool {
        false
    }
}

/// The values that an expression reads.
pub trait Inputs {
    /// The value of a var.
    fn var<T: VarValue>(&self, slot: Slot) -> T;

    /// The items of a list.
    fn list(&self, slot: Slot) -> &VecDeque<Value>;

    /// Computes a fact, from at most [`MOST_ARGS`] arguments. It may raise a fault.
    fn fact(&self, index: usize, args: &[Value]) -> Value;

    /// The agent's clock, in seconds.
    fn time(&self) -> f64;

    /// Where a fault is kept until the evaluation ends.
    fn fault(&self) -> &FaultSlot;
}
