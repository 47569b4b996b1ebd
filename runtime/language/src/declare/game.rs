//! The facts and events that a game declares.

use serde::{Deserialize, Serialize};

use crate::ValueType;

/// Something that expressions can ask of the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Fact", deny_unknown_fields)]
#[non_exhaustive]
pub struct FactDeclaration {
    /// The fact's name in expressions.
    pub name: String,
    /// The documentation, in Markdown.
    #[serde(default)]
    pub doc: String,
    /// The unit of its value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The types of its arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub takes: Vec<ValueType>,
    /// The words that each argument can be, if any is a Rust enum. An empty list allows every word.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub takes_words: Vec<Vec<String>>,
    /// The type of its value.
    pub gives: ValueType,
    /// The words that it can give, if its value is a Rust enum.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    /// Whether this is a placeholder for an undeclared fact, which accepts any arguments.
    #[doc(hidden)]
    #[serde(skip)]
    pub takes_any: bool,
}

impl FactDeclaration {
    /// Creates a fact with no doc, unit or words.
    pub fn new(name: impl Into<String>, takes: Vec<ValueType>, gives: ValueType) -> Self {
        let (name, doc, words) = (name.into(), String::new(), Vec::new());
        Self { name, doc, unit: None, takes, takes_words: Vec::new(), gives, words, takes_any: false }
    }
}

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
