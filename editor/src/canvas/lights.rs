//! Finds each card in the trees that are running, which lag behind a text with errors.

use std::collections::HashMap;
use std::sync::Arc;

use sortie::{Place, Source};

use super::graph::{Card, Graph, Identity, identified_children};
use crate::live::Overlay;
use crate::project::Project;
use crate::text::{Node, Tree};

type Offsets = HashMap<Identity, usize>;

#[derive(Default)]
pub(super) struct Lights {
    /// By tree: the running text, and its nodes' offsets if it is not the text on the canvas.
    trees: HashMap<Arc<str>, (Option<Source>, Option<Offsets>)>,
}

impl Lights {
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
                    Tree::of(running, project.manifest())
                        .into_iter()
                        .for_each(|tree| collect(tree.file(), 0, &mut offsets));
                    offsets
                });
            }
        }
    }

    pub(super) fn place(&self, card: &Card) -> Option<Place> {
        let offset = match self.trees.get(&card.tree)? {
            (None, _) => return None,
            (_, Some(offsets)) => *offsets.get(&card.identity)?,
            (_, None) => card.offset,
        };
        Some(Place { tree: Arc::clone(&card.tree), offset })
    }
}

fn collect(node: Node, identity: Identity, offsets: &mut Offsets) {
    for (child, identity) in identified_children(node, identity) {
        offsets.insert(identity, child.expr.span.start);
        collect(child, identity, offsets);
    }
}
