//! The names that a tree declares.

use crate::syntax::{Call, Expr, ExprKind, quote};

/// A part of a tree file that declares names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    /// Constants that a caller can override.
    Params,
    /// One agent's memory.
    Vars,
    /// Vars that have one value for a group.
    Shared,
    /// Events that the tree adds to the game's. Their names are apart from those of the other sections.
    Events,
}

impl Section {
    /// Every section, in the order that a file lists them.
    pub const ALL: [Self; 4] = [Self::Params, Self::Vars, Self::Shared, Self::Events];

    /// The sections whose names stand for values, which settings and expressions can read.
    pub const OF_VALUES: [Self; 3] = [Self::Params, Self::Vars, Self::Shared];

    /// Returns the section's field name in `Tree(..)`.
    pub fn field(self) -> &'static str {
        match self {
            Self::Params => "params",
            Self::Vars => "vars",
            Self::Shared => "shared",
            Self::Events => "events",
        }
    }

    /// Returns the word for one entry of the section, for messages.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Params => "param",
            Self::Vars => "var",
            Self::Shared => "shared var",
            Self::Events => "event",
        }
    }

    /// Returns a one-line description of the section.
    pub fn doc(self) -> &'static str {
        match self {
            Self::Params => "Constants that a caller can override.",
            Self::Vars => "What each agent remembers.",
            Self::Shared => "What the agents of a group remember together.",
            Self::Events => "Events of the trees' own. Each carries `()`, or a value like the one given.",
        }
    }

    /// Returns the name before the parentheses of a [reference](Self::reference).
    pub fn wrapper(self) -> &'static str {
        if self == Self::Params { "Param" } else { "Var" }
    }

    /// Returns the text that refers to `name`, such as `Param("name")`.
    pub fn reference(self, name: &str) -> String {
        format!("{}({})", self.wrapper(), quote(name))
    }

    /// Returns the name, if `value` is a [reference](Self::reference).
    pub fn named_by(self, value: &Expr) -> Option<&str> {
        value.unwrap_call(self.wrapper())?.as_text()
    }

    /// Returns the argument of each [reference](Self::reference) anywhere within `value`.
    pub fn references(self, value: &Expr) -> Vec<&Expr> {
        let mut found = Vec::new();
        each_value(value, &mut |inner| found.extend(inner.unwrap_call(self.wrapper())));
        found
    }

    /// Returns each name that the file's `tree` declares here, with its key and its value.
    pub fn declared(self, tree: &Call) -> impl Iterator<Item = (&str, &Expr, &Expr)> + Clone {
        entries(tree.field(self.field()))
    }
}

/// Returns the entries whose keys are strings, if `map` is a map: each name, its key and its value.
pub fn entries(map: Option<&Expr>) -> impl Iterator<Item = (&str, &Expr, &Expr)> + Clone {
    let entries = match map.map(|map| &map.kind) {
        Some(ExprKind::Map(entries)) => entries.as_slice(),
        _ => &[],
    };
    entries.iter().filter_map(|(key, value)| Some((key.as_text()?, key, value)))
}

/// Calls `visit` with `value` and all the values within it, but not with the keys of maps.
pub fn each_value<'e>(value: &'e Expr, visit: &mut impl FnMut(&'e Expr)) {
    visit(value);
    match &value.kind {
        ExprKind::Call(call) => call.args.iter().for_each(|arg| each_value(&arg.value, visit)),
        ExprKind::List(items) => items.iter().for_each(|item| each_value(item, visit)),
        ExprKind::Map(entries) => entries.iter().for_each(|(_, inner)| each_value(inner, visit)),
        _ => {}
    }
}
