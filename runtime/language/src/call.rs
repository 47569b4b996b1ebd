//! How a game names a tree.

use std::collections::BTreeMap;
use std::fmt;

use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};

use crate::source::GAMES_CALL;
use crate::syntax::quote;
use crate::{Source, Sources, Value};

/// A tree's name, with any overrides of its params and of its vars' initial values.
///
/// A plain `&str` converts to one. Agents share a compiled tree, and tick as one crowd, only if
/// their calls are equal; what differs from agent to agent belongs in vars.
///
/// ```
/// # use sortie_language as sortie;
/// let patient = sortie::TreeCall::new("guard").with("patience", 10.0);
/// assert_eq!(patient.to_string(), "guard(patience: 10.0)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TreeCall {
    tree: String,
    /// Each value as RON.
    args: BTreeMap<String, String>,
}

impl TreeCall {
    /// The tree with its defaults.
    pub fn new(tree: impl Into<String>) -> Self {
        Self { tree: tree.into(), args: BTreeMap::new() }
    }

    /// Overrides one param. The value is checked like one in a file, when an agent is given the tree.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, value: impl Serialize) -> Self {
        // A newtype stands for what it wraps, and a `Value` is written as a tree would write it.
        let text =
            ron::Options::default().with_default_extension(Extensions::UNWRAP_NEWTYPES).to_string(&value);
        let text = text.unwrap_or_else(|cause| format!("Unwritable({})", quote(&cause.to_string())));
        let text = ron::from_str::<Value>(&text).map_or(text, |value| value.to_string());
        self.args.insert(name.into(), text);
        self
    }

    /// The same with a value that is written in RON already.
    #[doc(hidden)]
    #[must_use]
    pub fn with_ron(mut self, name: impl Into<String>, ron: impl Into<String>) -> Self {
        self.args.insert(name.into(), ron.into());
        self
    }

    /// Each override, with its value as RON.
    #[doc(hidden)]
    pub fn args(&self) -> impl Iterator<Item = (&str, &str)> {
        self.args.iter().map(|(name, ron)| (name.as_str(), ron.as_str()))
    }

    /// The tree's name.
    pub fn tree(&self) -> &str {
        &self.tree
    }

    /// The names that it overrides.
    #[doc(hidden)]
    pub fn overrides(&self) -> impl Iterator<Item = &str> {
        self.args.keys().map(String::as_str)
    }

    /// With only those of its overrides that `is_kept`.
    #[doc(hidden)]
    #[must_use]
    pub fn keeping(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let args = self.args.iter().filter(|(name, _)| is_kept(name));
        Self {
            tree: self.tree.clone(),
            args: args.map(|(name, value)| (name.clone(), value.clone())).collect(),
        }
    }

    /// Replaces the id of each entity in its overrides. `trees` say which bare numbers are entities.
    #[doc(hidden)]
    pub fn map_entities(&mut self, trees: &Sources, map: &mut impl FnMut(u64) -> u64) {
        for (name, text) in &mut self.args {
            *text = crate::entities::map_override(text, name, trees.get(&self.tree), map);
        }
    }

    /// True if it overrides anything.
    #[doc(hidden)]
    pub fn has_args(&self) -> bool {
        !self.args.is_empty()
    }

    /// This call as a tree would write it, for the checker.
    #[doc(hidden)]
    pub fn to_source(&self) -> Source {
        let args: Vec<String> =
            self.args.iter().map(|(name, value)| format!("{}: {value}", quote(name))).collect();
        let text = format!("Subtree(tree: {}, args: {{{}}})", quote(&self.tree), args.join(", "));
        Source::new(format!("{GAMES_CALL} {})", self.tree), text)
    }
}

impl From<&str> for TreeCall {
    fn from(tree: &str) -> Self {
        Self::new(tree)
    }
}

impl From<String> for TreeCall {
    fn from(tree: String) -> Self {
        Self::new(tree)
    }
}

impl fmt::Display for TreeCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args: Vec<String> = self.args.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        if args.is_empty() {
            f.write_str(&self.tree)
        } else {
            write!(f, "{}({})", self.tree, args.join(", "))
        }
    }
}
