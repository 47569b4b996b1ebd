//! Matches the nodes of an old program to those of the edited one, with [`sortie_language::matching`].

use sortie_language::matching::{self, MatchNode};

use crate::run::{Op, Program};
use crate::{Host, NodeKind};

/// Returns the match in `new` for each node of `old`. No two nodes have the same match.
pub(super) fn match_nodes<H: Host>(old: &Program<H>, new: &Program<H>) -> Vec<Option<usize>> {
    // A leaf that is made at run time can choose its state's type by its settings.
    let can_pair = |before: usize, after: usize| {
        let (before, after) = (&old.nodes[before].op, &new.nodes[after].op);
        let state_type = |op: &Op<H>| op.state().map(|state| state.id);
        !matches!((before, after), (Op::Task { .. }, Op::Task { .. }))
            || state_type(before) == state_type(after)
    };
    matching::match_nodes(&nodes_of(old), &nodes_of(new), &movable_nodes(old, new), &can_pair)
}

fn nodes_of<H: Host>(program: &Program<H>) -> Vec<MatchNode<'_>> {
    let node = |index: usize| MatchNode {
        fingerprint: &program.fingerprints[index],
        name: program.outline.nodes[index].name.as_deref(),
        end: program.nodes[index].end,
        is_decorator: program.outline.nodes[index].kind == NodeKind::Decorator,
    };
    (0..program.nodes.len()).map(node).collect()
}

/// Returns the old nodes that may be matched away from their place, in order. When one subtree file replaces another,
/// a node that both happen to contain has not moved. A subtree's root stays movable, as its file may only have been
/// renamed.
fn movable_nodes<H: Host>(old: &Program<H>, new: &Program<H>) -> Vec<usize> {
    let has_new_file = new.sources().iter().any(|file| old.sources().get(file.name()).is_none());
    let is_movable = |&node: &usize| {
        !has_new_file
            || new.sources().get(&old.outline.nodes[node].place.tree).is_some()
            || old.parent(node).is_some_and(|parent| old.outline.nodes[parent].kind == NodeKind::Subtree)
    };
    (0..old.nodes.len()).filter(is_movable).collect()
}
