//! Which nodes the tests have reached.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie::{Manifest, Place, Source, Span};
use sortie_language::view::{Label, Node, Tree};

/// The nodes that have been ticked, wherever their trees were called from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// The bytes at which they start, by tree.
    reached: BTreeMap<Arc<str>, BTreeSet<usize>>,
}

/// How much of one file has been reached. Disabled nodes do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TreeCoverage {
    pub nodes: usize,
    pub reached: usize,
    pub gaps: Vec<Gap>,
}

/// A node that no test reached, though one reached its parent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    /// The node with all below it.
    pub span: Span,
    pub label: Label,
    /// How many nodes are below it in this file.
    pub below: usize,
}

impl Coverage {
    pub(super) fn add(&mut self, place: &Place) {
        self.reached.entry(Arc::clone(&place.tree)).or_default().insert(place.offset);
    }

    /// The trees that tests have entered.
    pub fn trees(&self) -> impl Iterator<Item = &str> {
        self.reached.keys().map(|tree| &**tree)
    }

    /// `file` must have the text that the tests ran.
    pub fn of(&self, file: &Source, manifest: &Manifest) -> TreeCoverage {
        let (mut coverage, none) = (TreeCoverage::default(), BTreeSet::new());
        if let Some(tree) = Tree::of(file, manifest.vocabulary()) {
            coverage.add_children(tree.file(), self.reached.get(file.name()).unwrap_or(&none));
        }
        coverage
    }
}

impl TreeCoverage {
    fn add_children(&mut self, parent: Node, reached: &BTreeSet<usize>) {
        for node in parent.children() {
            let span = node.expr.span;
            if reached.contains(&span.start) {
                (self.nodes, self.reached) = (self.nodes + 1, self.reached + 1);
                self.add_children(node, reached);
            } else if let size @ 1.. = size(node) {
                self.nodes += size;
                self.gaps.push(Gap { span, label: Label::of(node), below: size - 1 });
            }
        }
    }
}

/// The nodes in and below `node` that can run. A parent whose children are all disabled is as if absent.
fn size(node: Node) -> usize {
    let below: usize = node.children().map(size).sum();
    if node.is_enabled() && (below > 0 || node.child_count() == 0) { below + 1 } else { 0 }
}
