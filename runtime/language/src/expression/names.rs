//! What an expression needs from its host: the meaning of names at load, and their values at run time.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{FactDeclaration, FaultSlot};
use crate::columns::ItemBuffer;
use crate::{Symbol, Value, ValueType, VarValue};

/// The most arguments that a fact takes.
pub const MOST_ARGS: usize = 4;

/// The name of the item, in a setting that is worked out for each item of a list.
pub const ITEM: &str = "it";

/// The index at which a var is stored. Lists are numbered separately from single values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

/// What one of a tree's names stands for.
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
    /// `it`, in a setting that is worked out for each item of a list.
    Item {
        /// The item's type.
        holds: ValueType,
        /// The words that it can be, if they are known.
        words: Option<Arc<[Symbol]>>,
    },
    /// A name that is declared but cannot be used in an expression, with the error message for using it.
    Unusable(String),
}

/// The names that an expression may use.
pub trait Names {
    /// Returns what `name` stands for, or `None` if the tree does not declare it.
    fn meaning(&self, name: &str) -> Option<Meaning>;

    /// Returns every known name, facts included, for suggesting a correction to a typo.
    fn all(&self) -> Vec<String>;

    /// Returns the game's facts. A fact's index here is the one to pass to [`Inputs::fact`].
    fn facts(&self) -> &[FactDeclaration] {
        &[]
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

    /// Computes a fact that is a list into `items`, which is empty. It may raise a fault.
    fn list_fact(&self, index: usize, args: &[Value], items: &mut ItemBuffer);

    /// Counts `items` that an operation goes through. Returns false, and raises a fault, if that is too much work.
    fn spend_items(&self, _items: usize) -> bool {
        true
    }

    /// Returns the value of [`ITEM`].
    fn item(&self) -> Value;

    /// Returns how many slots of `key` other agents hold.
    fn claims(&self, key: Value) -> u32;

    /// Returns the agent's clock, in seconds.
    fn time(&self) -> f64;

    /// Returns the slot that records a fault until the evaluation ends.
    fn fault(&self) -> &FaultSlot;
}
