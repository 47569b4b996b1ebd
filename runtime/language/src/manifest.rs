//! A game's vocabulary as a file.

use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};

use crate::declare::{Declaration, Rules, Vocabulary};
use crate::syntax::{ExprKind, Span};
use crate::{Problem, Problems, Source, check};

/// Version 1 has only leaves.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Manifest", deny_unknown_fields)]
struct ManifestFile {
    version: u32,
    nodes: Vec<Declaration>,
}

impl Vocabulary {
    /// What is not built in, as a RON file of the lowest version that can hold it.
    pub fn to_ron(&self) -> String {
        let nodes: Vec<Declaration> = self.own_nodes().cloned().collect();
        let version = if nodes.iter().all(|node| node.kind.is_leaf()) { 1 } else { VERSION };
        let style = ron::ser::PrettyConfig::new().struct_names(true).depth_limit(4).new_line("\n");
        let options = ron::Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME)
            .without_recursion_limit();
        let text = options.to_string_pretty(&ManifestFile { version, nodes }, style);
        text.expect("declarations are plain data") + "\n"
    }

    /// Adds what [`to_ron`](Self::to_ron) wrote.
    ///
    /// # Errors
    /// If the file is not a manifest, is damaged, or comes from a newer release.
    pub fn with_ron(mut self, source: &Source) -> Result<Self, Problems> {
        let root = &source.whole_syntax()?.root;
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
        let problems: Problems = std::iter::zip(file.nodes, entries)
            .filter_map(|(node, entry)| {
                Some(Problem::error(source, entry.span, self.add(node, Rules::default()).err()?.0))
            })
            .collect();
        if problems.is_empty() { Ok(self) } else { Err(problems) }
    }
}

fn offset_of(text: &str, position: ron::error::Position) -> usize {
    let line: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
    line + text[line..].chars().take(position.col.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}
