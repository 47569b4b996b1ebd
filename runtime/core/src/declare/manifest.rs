//! The nodes that a game's trees may use, without the game's code.

use std::collections::BTreeMap;

use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};

use super::Declaration;
use crate::nodes::{self, Control};
use crate::syntax::{ExprKind, Span};
use crate::{Leaves, Problem, Problems, Source, check};

const VERSION: u32 = 1;

/// Every node that a game's trees may use: the built-in ones and its own leaves.
///
/// Get it from [`Leaves::manifest`]. Saved with [`to_ron`](Self::to_ron), it lets the editor and
/// the `sortie` command work with that game's trees. The default has only the built-in nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    nodes: BTreeMap<String, Declaration>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Manifest", deny_unknown_fields)]
struct ManifestFile {
    version: u32,
    nodes: Vec<Declaration>,
}

impl Default for Manifest {
    fn default() -> Self {
        Leaves::<nodes::NoGame>::new().manifest().clone()
    }
}

impl Manifest {
    /// Composites, decorators and `Subtree`, but no leaves.
    pub(crate) fn of_controls() -> Self {
        Self { nodes: Control::declarations().map(|node| (node.name.clone(), node)).collect() }
    }

    /// Adds a leaf, replacing any of its name, or says what is wrong with it.
    pub(crate) fn add(&mut self, leaf: Declaration) -> Result<(), String> {
        let name = &leaf.name;
        if !leaf.kind.is_leaf() {
            return Err(format!("`{name}` must be a condition, an action or a task"));
        }
        if Control::named(name).is_some() || ["Param", "Var"].contains(&name.as_str()) {
            return Err(format!("`{name}` is built in, and cannot be the name of a leaf"));
        }
        if !crate::syntax::parse(name).is_ok_and(|syntax| syntax.root.as_word() == Some(name)) {
            return Err(format!("{name:?} cannot be the name of a leaf: use letters, digits and `_`"));
        }
        check::check_declared(&leaf.settings).map_err(|cause| format!("in `{name}`, {cause}"))?;
        self.nodes.insert(name.clone(), leaf);
        Ok(())
    }

    /// The node of this name.
    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.nodes.get(name)
    }

    /// Every node, in order of name.
    pub fn nodes(&self) -> impl Iterator<Item = &Declaration> + Clone {
        self.nodes.values()
    }

    /// The game's own leaves as a versioned RON file, for `sortie --nodes`.
    pub fn to_ron(&self) -> String {
        let built_in = Self::default();
        let nodes = self.nodes().filter(|node| built_in.get(&node.name) != Some(node)).cloned().collect();
        let style = ron::ser::PrettyConfig::new().struct_names(true).depth_limit(4).new_line("\n");
        let options = ron::Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME)
            .without_recursion_limit();
        let text = options.to_string_pretty(&ManifestFile { version: VERSION, nodes }, style);
        text.expect("declarations are plain data") + "\n"
    }

    /// Reads what [`to_ron`](Self::to_ron) wrote.
    ///
    /// # Errors
    /// If the file is not a manifest, is damaged, or comes from a newer release.
    pub fn from_ron(source: &Source) -> Result<Self, Problems> {
        let root = &source.syntax()?.root;
        let Some(call) = root.as_call().filter(|call| call.name() == Some("Manifest")) else {
            let problem = Problem::error(source, root.span, "expected `Manifest(..)`");
            return Err(problem
                .with_help("a game writes its manifest with `leaves.manifest().to_ron()`")
                .into());
        };
        check::refuse_newer(source, call, f64::from(VERSION))?;
        let text = &source.text()[root.span.range()];
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let file: ManifestFile = options.from_str(text).map_err(|error| {
            let at = root.span.start + offset_of(text, error.span.start);
            Problem::error(source, Span::new(at, at), error.code.to_string())
        })?;
        let entries = match call.field("nodes").map(|nodes| &nodes.kind) {
            Some(ExprKind::List(entries)) => entries.as_slice(),
            _ => &[],
        };
        let mut manifest = Self::default();
        let problems: Problems = std::iter::zip(file.nodes, entries)
            .filter_map(|(leaf, entry)| Some(Problem::error(source, entry.span, manifest.add(leaf).err()?)))
            .collect();
        if problems.is_empty() { Ok(manifest) } else { Err(problems) }
    }
}

fn offset_of(text: &str, position: ron::error::Position) -> usize {
    let line: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
    line + text[line..].chars().take(position.col.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}
