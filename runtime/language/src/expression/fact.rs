//! The declaration of a fact.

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
    /// The type of its value, or of a list's items.
    pub gives: ValueType,
    /// Whether its value is a list.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_list: bool,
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
        Self {
            name,
            doc,
            unit: None,
            takes,
            takes_words: Vec::new(),
            gives,
            is_list: false,
            words,
            takes_any: false,
        }
    }

    /// Returns the name with the types of any arguments, such as `distance_to(entity)`. No two facts have the same.
    pub fn signature(&self) -> String {
        match self.takes.iter().map(ValueType::to_string).collect::<Vec<_>>() {
            takes if takes.is_empty() => self.name.clone(),
            takes => format!("{}({})", self.name, takes.join(", ")),
        }
    }

    /// Describes the type of its value, such as "number" or "list of entity".
    pub fn result(&self) -> String {
        format!("{}{}", if self.is_list { "list of " } else { "" }, self.gives)
    }

    /// Returns whether a call with arguments of these types can mean this fact.
    #[doc(hidden)]
    pub fn accepts(&self, given: &[ValueType]) -> bool {
        self.takes == given || (self.takes_any && given.len() <= super::MOST_ARGS)
    }
}
