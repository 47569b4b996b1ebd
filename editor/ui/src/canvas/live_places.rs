//! Maps each card to its node in the running game.
//!
//! The game names a node by its byte offset, but it may be running an older text, for example while the
//! edited text has errors. Offsets then differ, so nodes are matched by their [`Identity`] instead.
//!
//! The hot reload's matching cannot serve here. It compiles both texts, so it finds nothing while the edited
//! one has errors, and it would compile them again on each keystroke.

use std::collections::HashMap;
use std::sync::Arc;

use sortie::{Manifest, NodeKind, Place, Source};
use sortie_language::view::{Label, Node, Tree};
use sortie_sim::timeline::NodeStatus;

use super::graph::{Card, Graph, Identity, identified_children};
use crate::live::Overlay;
use crate::project::Project;

type Offsets = HashMap<Identity, usize>;

#[derive(Default)]
pub(super) struct LivePlaces {
    /// For each tree: the running text, and its nodes' offsets if that text differs from the canvas's.
    trees: HashMap<Arc<str>, (Option<Source>, Option<Offsets>)>,
}

impl LivePlaces {
    pub(super) fn new(graph: &Graph) -> Self {
        Self { trees: graph.cards.iter().map(|card| (Arc::clone(&card.tree), (None, None))).collect() }
    }

    pub(super) fn update(&mut self, overlay: &Overlay, project: &Project) {
        for (name, (running, offsets)) in &mut self.trees {
            if running.as_ref() != overlay.text(name) {
                *running = overlay.text(name).cloned();
                let shown = project.tree_to_show(name).map(|tree| tree.source);
                let differing = running.as_ref().filter(|&running| Some(running) != shown);
                *offsets = differing.map(|running| {
                    let mut offsets = HashMap::new();
                    Tree::of(running, project.manifest().vocabulary())
                        .into_iter()
                        .for_each(|tree| collect(tree.file(), 0, &mut offsets));
                    offsets
                });
            }
        }
    }

    /// Returns the card's place in the running tree, or `None` if the running tree has no such node.
    pub(super) fn place(&self, card: &Card) -> Option<Place> {
        let offset = match self.trees.get(&card.tree)? {
            (None, _) => return None,
            (_, Some(offsets)) => *offsets.get(&card.identity)?,
            (_, None) => card.offset,
        };
        Some(Place { tree: Arc::clone(&card.tree), offset })
    }
}

/// Returns the title of the running leaf below a node, looking through subtree calls.
pub(super) fn task_within(place: &Place, overlay: &Overlay, manifest: &Manifest) -> Option<String> {
    let tree_of = |name: &str| Tree::of(overlay.text(name)?, manifest.vocabulary());
    let is_running = |node: &Node| {
        let place = Place { tree: node.tree.source.name().into(), offset: node.expr.span.start };
        overlay.marks(&place).status == Some(NodeStatus::Running)
    };
    let tree = tree_of(&place.tree)?;
    let way_down = std::iter::successors(tree.node(&tree.path_at(place.offset)), |node| {
        node.called_tree().and_then(tree_of).map_or(*node, Tree::file).children().find(is_running)
    });
    // A param can redirect a call to another tree than the text suggests, so the limit guards against a
    // cycle.
    way_down
        .take(256)
        .last()
        .filter(|node| node.kind().is_some_and(NodeKind::is_leaf))
        .map(|leaf| Label::of(leaf).title)
}

fn collect(node: Node, identity: Identity, offsets: &mut Offsets) {
    for (child, identity) in identified_children(node, identity) {
        offsets.insert(identity, child.expr.span.start);
        collect(child, identity, offsets);
    }
}
