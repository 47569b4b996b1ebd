//! Declarations: what tools know of a node, a fact or an event, as plain data. The derives write them from Rust types.

mod data;
mod game;
mod other_words;
mod rules;
mod setting;
mod vars;
mod vocabulary;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use data::{Data, DataKind, VarReference, Words};
pub use game::{EnumDeclaration, EventDeclaration};
pub use rules::{Child, Flow, Inspect, Inspection, Part, Remark, Rules};
pub use setting::{Located, Setting, Verbatim};
pub use vars::{Input, ListInput, ListVar, Operand, Var};
pub use vocabulary::{NodeType, Vocabulary};

use crate::ValueType;
pub use crate::expression::FactDeclaration;

/// The role that a node plays in a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NodeKind {
    /// Has a list of children.
    Composite,
    /// Has one child.
    Decorator,
    /// Stands for another tree.
    Subtree,
    /// A leaf that tests something, and changes nothing.
    Condition,
    /// A leaf that is done within the tick.
    Action,
    /// A leaf that may run for many ticks.
    Task,
}

impl NodeKind {
    /// Returns true for conditions, actions and tasks.
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Condition | Self::Action | Self::Task)
    }
}

impl fmt::Display for NodeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One type of node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Node", deny_unknown_fields)]
#[non_exhaustive]
pub struct Declaration {
    /// The node's name in trees.
    pub name: String,
    /// The node's role in a tree.
    pub kind: NodeKind,
    /// The heading that the node is listed under, in the palette and the reference.
    #[serde(default)]
    pub group: String,
    /// The documentation, in Markdown.
    #[serde(default)]
    pub doc: String,
    /// The settings, apart from `name` and `enabled`, which every node has.
    #[serde(default)]
    pub settings: Vec<SettingDeclaration>,
    /// The exact number of children that a composite must have. `None` allows any number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub children: Option<usize>,
    /// The node's former names. A tree that uses a former name loads with a warning, and saves that use it still load.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub was: Vec<String>,
}

impl Declaration {
    /// Creates a node in the group "Game", with no settings. The derive does this for a Rust type.
    pub fn new(name: impl Into<String>, kind: NodeKind) -> Self {
        let (group, doc) = ("Game".into(), String::new());
        Self { name: name.into(), kind, group, doc, settings: Vec::new(), children: None, was: Vec::new() }
    }

    /// Sets the documentation, in Markdown.
    #[must_use]
    pub fn with_doc(self, doc: impl Into<String>) -> Self {
        Self { doc: doc.into(), ..self }
    }

    /// Adds a setting.
    #[must_use]
    pub fn with_setting(mut self, setting: SettingDeclaration) -> Self {
        self.settings.push(setting);
        self
    }
}

/// One setting of a node, or field of a record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Setting", deny_unknown_fields)]
#[non_exhaustive]
pub struct SettingDeclaration {
    /// The setting's name in trees.
    pub name: String,
    /// The documentation, in Markdown.
    #[serde(default)]
    pub doc: String,
    /// The type of value that the setting accepts.
    pub takes: SettingType,
    /// The value when the setting is left out, as RON. `None` makes the setting required.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// The unit of the setting's numbers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The bounds on every number in the setting.
    #[serde(default, skip_serializing_if = "Bounds::is_open")]
    pub bounds: Bounds,
    /// The allowed words, if the setting reads or writes a var as a Rust enum.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    /// Whether a [count](SettingType::Count) also accepts a var or an expression.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reads_vars: bool,
    /// The setting's former names. A tree that uses a former name loads with a warning.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub was: Vec<String>,
    /// Whether the setting's vectors have two parts, as a `Vec2` has. They may then be written `(x, y)`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_flat: bool,
    /// The Rust enum that the words are from, until a vocabulary takes it into its list of enums.
    #[serde(skip)]
    pub(crate) of_enum: Option<EnumDeclaration>,
    /// What a built-in node's setting accepts beyond its type. A manifest has no built-in nodes, and so omits this.
    #[doc(hidden)]
    #[serde(skip)]
    pub also: Option<Also>,
}

/// What a built-in node's setting accepts beyond its [`SettingType`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Also {
    /// An output may be a list var. An input is a list if the output before it is.
    List,
    /// An expression may read `it`, an item of the list before it.
    Item,
    /// A choice may be an entity's var or expression.
    Entity,
    /// A text may have expressions in braces.
    Expressions,
}

impl SettingDeclaration {
    /// Creates a setting with no bounds. The setting is required, unless its type is [optional](SettingType::Optional).
    pub fn new(name: impl Into<String>, takes: SettingType) -> Self {
        let default = matches!(takes, SettingType::Optional(_)).then(|| "None".to_owned());
        Self {
            name: name.into(),
            doc: String::new(),
            takes,
            default,
            unit: None,
            bounds: Bounds::default(),
            words: Vec::new(),
            reads_vars: false,
            was: Vec::new(),
            is_flat: false,
            of_enum: None,
            also: None,
        }
    }

    /// Creates a setting like [`new`](Self::new), with the type, words and bounds that the Rust type `T` implies.
    pub fn of<T: Setting>(name: impl Into<String>) -> Self {
        let mut setting = Self::new(name, T::setting_type());
        T::narrow(&mut setting);
        setting
    }

    /// Sets the documentation, in Markdown.
    #[must_use]
    pub fn with_doc(self, doc: impl Into<String>) -> Self {
        Self { doc: doc.into(), ..self }
    }

    /// Sets the value that is used when the setting is left out, as RON.
    #[must_use]
    pub fn with_default(self, ron: impl Into<String>) -> Self {
        Self { default: Some(ron.into()), ..self }
    }
}

/// What a setting may be given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SettingType {
    /// `true` or `false`.
    Bool,
    /// A finite number.
    Number,
    /// A whole number that fits the Rust type behind it.
    Whole {
        /// The smallest value that fits.
        min: i64,
        /// The largest value that fits.
        max: u64,
    },
    /// A whole number from 1, or this word, such as `forever`.
    Count(String),
    /// A string.
    Text,
    /// A string that fits a [`Symbol`](crate::Symbol).
    Symbol,
    /// `(x, y, z)`.
    Vector,
    /// One of these names.
    Choice(Vec<String>),
    /// `None`, or the value with or without `Some(..)`.
    Optional(Box<SettingType>),
    /// `[a, b]`.
    List(Box<SettingType>),
    /// `{"name": value}`.
    Map(Box<SettingType>),
    /// `Name(field: value)`; the name may be left out.
    Record {
        /// The name before the parentheses.
        name: String,
        /// The record's fields.
        fields: Vec<SettingDeclaration>,
    },
    /// A constant, or a `Var` that is read. `None` is any type, the same for all such settings of a node.
    Input(Option<ValueType>),
    /// A `Var` that is written.
    Output(Option<ValueType>),
    /// The name of a tree.
    TreeName,
    /// A subtree's params and vars by name.
    Args,
    /// A constant list, a list `Var` that is read, or an `Expr` that gives a list. The type is that of its items.
    ListInput(Option<ValueType>),
    /// A list `Var` that is changed.
    ListOutput(Option<ValueType>),
    /// The name of an event: the game's, or one that the tree declares.
    Event,
}

impl SettingType {
    /// Returns true for a list of records of this name.
    #[doc(hidden)]
    pub fn is_list_of(&self, record: &str) -> bool {
        matches!(self, Self::List(item) if matches!(&**item, Self::Record { name, .. } if name == record))
    }

    /// Returns the type of the setting's value, if it takes a single value of a declared type.
    #[doc(hidden)]
    pub fn value_type(&self) -> Option<ValueType> {
        match self {
            Self::Bool => Some(ValueType::Bool),
            Self::Number | Self::Whole { .. } | Self::Count(_) => Some(ValueType::Number),
            Self::Vector => Some(ValueType::Vector),
            Self::Symbol => Some(ValueType::Symbol),
            Self::Input(value) | Self::Output(value) => *value,
            _ => None,
        }
    }
}

/// Describes the type in words that can follow "expected".
impl fmt::Display for SettingType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("`true` or `false`"),
            Self::Number => f.write_str("a number"),
            Self::Whole { .. } => f.write_str("a whole number"),
            Self::Count(word) => write!(f, "a whole number from 1, or `{word}`"),
            Self::Text => f.write_str("a string"),
            Self::Symbol => f.write_str("a short string"),
            Self::Vector => f.write_str("a vector `(x, y, z)`"),
            Self::Choice(names) => write!(f, "one of `{}`", names.join("`, `")),
            Self::Optional(inner) => write!(f, "{inner}, or `None`"),
            Self::List(item) => write!(f, "a list `[..]`, each item {item}"),
            Self::Map(item) => write!(f, "a map `{{\"name\": ..}}`, each value {item}"),
            Self::Record { name, .. } => write!(f, "`{name}(..)`"),
            Self::Input(Some(ValueType::Entity)) => f.write_str("`NoEntity` or a `Var`"),
            Self::Input(Some(value)) => write!(f, "a {value} or a `Var`"),
            Self::Input(None) => f.write_str("a value or a `Var`"),
            Self::Output(Some(value)) => write!(f, "a `Var` of type {value} to write"),
            Self::Output(None) => f.write_str("a `Var` to write"),
            Self::ListInput(Some(item)) => write!(f, "a list or a list `Var`, each item a {item}"),
            Self::ListInput(None) => f.write_str("a list or a list `Var`"),
            Self::ListOutput(Some(item)) => write!(f, "a list `Var` of type {item} to change"),
            Self::ListOutput(None) => f.write_str("a list `Var` to change"),
            Self::Event => f.write_str("an event's name in quotes"),
            Self::TreeName => f.write_str("a tree's name in quotes"),
            Self::Args => f.write_str("a map of the tree's params and vars"),
        }
    }
}

/// Limits on a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Bounds {
    /// The smallest number that is allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// The number must be greater than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub above: Option<f64>,
    /// The largest number that is allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// Whether the number must be whole.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub whole: bool,
}

impl Bounds {
    /// Returns true if the bounds allow any number.
    #[doc(hidden)]
    pub fn is_open(&self) -> bool {
        *self == Self::default()
    }

    /// Returns true if the bounds allow `number`.
    pub fn contains(&self, number: f64) -> bool {
        self.min.is_none_or(|min| number >= min)
            && self.above.is_none_or(|above| number > above)
            && self.max.is_none_or(|max| number <= max)
            && (!self.whole || number.fract() == 0.0)
    }
}

/// Describes the bounds in words that can follow "it must be".
impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.whole {
            let rest = Self { whole: false, ..*self };
            return write!(f, "a whole number{}{rest}", if rest.is_open() { "" } else { ", " });
        }
        if let Self { min: Some(min), above: None, max: Some(max), .. } = self {
            return write!(f, "from {min} to {max}");
        }
        let limits = [("at least", self.min), ("above", self.above), ("at most", self.max)];
        let parts: Vec<String> =
            limits.iter().filter_map(|(words, limit)| Some(format!("{words} {}", (*limit)?))).collect();
        f.write_str(&parts.join(" and "))
    }
}
