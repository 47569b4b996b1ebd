//! The events and enums that a game declares.

use serde::{Deserialize, Serialize};

use crate::{ValueType, VarValue};

/// Something that the game, or another agent, can tell an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Event", deny_unknown_fields)]
#[non_exhaustive]
pub struct EventDeclaration {
    /// The event's name in trees.
    pub name: String,
    /// The documentation, in Markdown.
    #[serde(default)]
    pub doc: String,
    /// The unit of its value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The type of its value, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carries: Option<ValueType>,
    /// The words that it can carry, if its value is a Rust enum.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
}

impl EventDeclaration {
    /// Creates an event with no doc or unit.
    pub fn new(name: impl Into<String>, carries: Option<ValueType>) -> Self {
        Self { name: name.into(), doc: String::new(), unit: None, carries, words: Vec::new() }
    }
}

/// One of the game's enums. A var or an event that is declared as `Name("word")` has its words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Enum", deny_unknown_fields)]
pub struct EnumDeclaration {
    /// The name of the Rust type.
    pub name: String,
    /// The words of its variants.
    pub words: Vec<String>,
}

impl EnumDeclaration {
    /// Returns the declaration of `T`, if it is an enum.
    pub fn of<T: VarValue>() -> Option<Self> {
        let words = T::WORDS.iter().map(|&word| word.to_owned());
        T::ENUM.map(|name| Self { name: name.to_owned(), words: words.collect() })
    }
}
