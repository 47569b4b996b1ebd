//! What can go wrong when a game asks something of the engine.

use std::{fmt, io};

use sortie_language::wording::printable;

use crate::{AgentId, Problems, TreeCall, ValueType};

/// Why the engine refused a request. Nothing has changed.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No tree of this name has been loaded.
    #[error("unknown tree `{}`{}", printable(.name), suggestion(.nearest))]
    #[non_exhaustive]
    UnknownTree {
        /// The name that was asked for.
        name: String,
        /// The loaded tree that was probably meant.
        nearest: Option<String>,
    },
    /// The tree has never loaded without errors, or the overrides do not fit it.
    #[error("the tree `{}` has errors:\n{problems}", printable(.name))]
    #[non_exhaustive]
    BrokenTree {
        /// The tree's name.
        name: String,
        /// What is wrong with it or its subtrees.
        problems: Problems,
    },
    /// The mod has errors, breaks a tree that it does not replace, or drops a var or a param.
    #[error("the mod `{}` has errors, and was left out:\n{problems}", printable(.name))]
    #[non_exhaustive]
    BrokenMod {
        /// The mod's name.
        name: String,
        /// The errors, each with its file and line.
        problems: Problems,
    },
    /// No mod of this name is on.
    #[error("unknown mod `{}`{}", printable(.name), suggestion(.nearest))]
    #[non_exhaustive]
    UnknownMod {
        /// The name that was asked for.
        name: String,
        /// The mod that was probably meant.
        nearest: Option<String>,
    },
    /// Agents would be left with no tree, as their tree or their overrides exist only with the mod as it is.
    #[error(
        "agents on `{}` need the mod `{}` as it is; despawn them or give them another tree first",
        printable(&.tree.to_string()),
        printable(.name)
    )]
    #[non_exhaustive]
    ModInUse {
        /// The mod's name.
        name: String,
        /// The agents' tree, as [`Engine::tree`](crate::Engine::tree) returns it.
        tree: TreeCall,
    },
    /// The agent has been removed.
    #[error("{0} is gone")]
    UnknownAgent(AgentId),
    /// The agent's tree has no var of this name.
    #[error("unknown var `{}`{}", printable(.name), suggestion(.nearest))]
    #[non_exhaustive]
    UnknownVar {
        /// The name that was asked for.
        name: String,
        /// The var that was probably meant.
        nearest: Option<String>,
    },
    /// The value has another type than the var, which keeps the type of its initial value.
    #[error("the var `{}` is of type {expected}, not {found}", printable(.name))]
    #[non_exhaustive]
    WrongVarType {
        /// The var's name.
        name: String,
        /// Its type.
        expected: ValueType,
        /// The type of the value that was given.
        found: ValueType,
    },
    /// A value is of the var's type, but cannot be written to it.
    #[error("cannot write the var `{}`: {}", printable(.name), printable(.reason))]
    #[non_exhaustive]
    UnfitValue {
        /// The var's name.
        name: String,
        /// Why the value does not fit, such as a word that a `OneOf` lacks.
        reason: String,
    },
    /// Neither the game nor a loaded tree declares an event of this name.
    #[error("unknown event `{}`{}", printable(.name), suggestion(.nearest))]
    #[non_exhaustive]
    UnknownEvent {
        /// The name that was asked for.
        name: String,
        /// The event that was probably meant.
        nearest: Option<String>,
    },
    /// The value does not match the event's declaration.
    #[error("the event `{}` carries {}, but was given {}", printable(.name), carried(.expected), carried(.found))]
    #[non_exhaustive]
    WrongEventValue {
        /// The event's name.
        name: String,
        /// The type of its value, if it has one.
        expected: Option<ValueType>,
        /// The type of what was given.
        found: Option<ValueType>,
    },
    /// A value is of the event's type, but cannot be sent with it.
    #[error("cannot send the event `{}`: {reason}", printable(.name))]
    #[non_exhaustive]
    UnfitEventValue {
        /// The event's name.
        name: String,
        /// Why the value does not fit, such as a word that the game's enum lacks.
        reason: String,
    },
    /// A snapshot contradicts itself, for this reason.
    #[error("the snapshot is damaged: {}", printable(.0))]
    DamagedSnapshot(String),
    /// The system refused a folder, a thread or a port.
    #[error("{}", printable(.message))]
    #[non_exhaustive]
    Io {
        /// The sort of refusal.
        kind: io::ErrorKind,
        /// What was refused, and why.
        message: String,
    },
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Io { kind: cause.kind(), message: cause.to_string() }
    }
}

fn carried(value: &Option<ValueType>) -> String {
    value.map_or("no value".to_owned(), |of| format!("a value of type {of}"))
}

fn suggestion(nearest: &Option<String>) -> String {
    nearest.as_ref().map(|name| format!("; did you mean `{}`?", printable(name))).unwrap_or_default()
}

/// Prints as `Display` does, so that `unwrap` and `?` in `main` print something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
