//! How a game names a tree.

use std::fmt;

use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};

use crate::source::GAME_CALL_PREFIX;
use crate::syntax::quote;
use crate::{Source, Sources, Value};

/// A tree's name, with any overrides of its params and of its vars' initial values.
///
/// A plain `&str` converts to one. Each distinct set of params is compiled apart, and its agents tick as a crowd of
/// their own. So what differs from agent to agent belongs in vars.
///
/// ```
/// # use sortie_language as sortie;
/// let patient = sortie::TreeCall::new("guard").with("patience", 10.0);
/// assert_eq!(patient.to_string(), "guard(patience: 10.0)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TreeCall {
    tree: String,
    /// Each name with its value as RON, sorted by name. A map would take 500 bytes more, and each agent may have a call.
    #[serde(with = "as_map")]
    args: Box<[(String, String)]>,
}

mod as_map {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serializer};

    type Args = Box<[(String, String)]>;

    pub(super) fn serialize<S: Serializer>(args: &Args, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(args.iter().map(|(name, ron)| (name, ron)))
    }

    pub(super) fn deserialize<'d, D: Deserializer<'d>>(deserializer: D) -> Result<Args, D::Error> {
        Ok(BTreeMap::deserialize(deserializer)?.into_iter().collect())
    }
}

impl TreeCall {
    /// Creates a call of `tree` with no overrides.
    pub fn new(tree: impl Into<String>) -> Self {
        Self { tree: tree.into(), args: Box::default() }
    }

    /// Overrides one param, or one var's initial value. The value is checked when an agent is given the tree, by
    /// the same rules as a value in a file.
    #[must_use]
    pub fn with(self, name: impl Into<String>, value: impl Serialize) -> Self {
        // Unwrap newtypes, and spell a `Value` as a tree file would.
        let text =
            ron::Options::default().with_default_extension(Extensions::UNWRAP_NEWTYPES).to_string(&value);
        let text = text.unwrap_or_else(|cause| format!("Unwritable({})", quote(&cause.to_string())));
        let text = ron::from_str::<Value>(&text).map_or(text, |value| value.to_string());
        self.with_ron(name, text)
    }

    /// Overrides a name like [`with`](Self::with), but takes a value that is already RON text.
    #[doc(hidden)]
    #[must_use]
    pub fn with_ron(self, name: impl Into<String>, ron: impl Into<String>) -> Self {
        let (name, mut args) = (name.into(), self.args.into_vec());
        match args.binary_search_by(|(other, _)| other.cmp(&name)) {
            Ok(index) => args[index].1 = ron.into(),
            Err(index) => args.insert(index, (name, ron.into())),
        }
        Self { args: args.into(), ..self }
    }

    /// Returns the call that a leaf in the tree `caller` means by this one. See [`BEFORE_PREFIX`].
    #[doc(hidden)]
    #[must_use]
    pub fn as_called_from(self, caller: &str) -> Self {
        Self { tree: name_as_called_from(caller, self.tree), ..self }
    }

    /// Returns each override, with its value as RON.
    #[doc(hidden)]
    pub fn args(&self) -> impl Iterator<Item = (&str, &str)> {
        self.args.iter().map(|(name, ron)| (name.as_str(), ron.as_str()))
    }

    /// Returns the tree's name.
    pub fn tree(&self) -> &str {
        &self.tree
    }

    /// Returns the names of the overridden params and vars.
    #[doc(hidden)]
    pub fn overrides(&self) -> impl Iterator<Item = &str> {
        self.args().map(|(name, _)| name)
    }

    /// Returns a copy with only the overrides whose name passes `is_kept`.
    #[doc(hidden)]
    #[must_use]
    pub fn keeping(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let args = self.args.iter().filter(|(name, _)| is_kept(name));
        Self { tree: self.tree.clone(), args: args.cloned().collect() }
    }

    /// Maps the id of each entity in the overrides. The declarations in `trees` tell which bare numbers are entities.
    #[doc(hidden)]
    pub fn map_entities(&mut self, trees: &Sources, map: &mut impl FnMut(u64) -> u64) {
        for (name, text) in &mut self.args {
            *text = crate::entities::map_override(text, name, trees.get(&self.tree), map);
        }
    }

    /// Returns true if the call overrides anything.
    #[doc(hidden)]
    pub fn has_args(&self) -> bool {
        !self.args.is_empty()
    }

    /// Writes the call as a `Subtree(..)` node, so that the checker can check it like a call in a file.
    #[doc(hidden)]
    pub fn to_source(&self) -> Source {
        let args: Vec<String> =
            self.args.iter().map(|(name, value)| format!("{}: {value}", quote(name))).collect();
        let text = format!("Subtree(tree: {}, args: {{{}}})", quote(&self.tree), args.join(", "));
        Source::new(format!("{GAME_CALL_PREFIX} {})", self.tree), text)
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

/// The start of the name of a tree's earlier version, which other sides run while one side tries an edit.
///
/// A tree with such a name calls only trees with such names, so both versions of a folder can be loaded at once.
pub const BEFORE_PREFIX: &str = "(before) ";

/// Returns the name of the tree that `caller` means by `name`. See [`BEFORE_PREFIX`].
pub(crate) fn name_as_called_from(caller: &str, name: String) -> String {
    if caller.starts_with(BEFORE_PREFIX) && !name.starts_with(BEFORE_PREFIX) {
        format!("{BEFORE_PREFIX}{name}")
    } else {
        name
    }
}
