//! The events that a game declares.

use serde::{Deserialize, Serialize};

use crate::ValueType;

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
