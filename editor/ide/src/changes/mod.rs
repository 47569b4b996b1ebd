//! Lists what differs between two versions of a tree, node by node.
//!
//! A diff of lines cannot tell a move from a removal and an addition, and shows a wrapped branch as all new. So the
//! nodes are [paired](sortie_language::matching) as a hot reload pairs them, and each pair is compared. Every change can
//! be undone alone, with [`Draft::revert`](crate::edit::Draft::revert).

mod pairing;

use std::collections::{HashMap, HashSet};

use sortie_language::syntax::{Expr, ExprKind, on_one_line};
use sortie_language::view::{Node, NodePath, Section, Tree, entries};

use self::pairing::{Pairing, Side};
use crate::edit::{Key, Spot};

/// One difference between an old tree and a new one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TreeChange {
    /// A new node, together with the new nodes that are joined to it from below.
    Added {
        /// The new nodes in preorder, so the first is the outermost.
        paths: Vec<NodePath>,
        /// The older nodes that they were put around.
        around: Vec<NodePath>,
    },
    /// A node that is gone, together with the nodes below it that are gone too.
    Removed {
        /// The nodes in the old tree, in preorder.
        old_paths: Vec<NodePath>,
        /// Where the outermost node would be in the new tree.
        spot: Spot,
        /// The old path of each child that outlived them, with its new path unless it has moved elsewhere.
        survivors: Vec<(NodePath, Option<NodePath>)>,
    },
    /// A node that has another parent, or another place among its siblings.
    Moved {
        /// The node in the new tree.
        path: NodePath,
        /// The node in the old tree.
        old_path: NodePath,
        /// Where the node would be in the new tree if it had not moved.
        spot: Spot,
    },
    /// A part of a node that differs. With empty paths, it is a part of the file, such as a param.
    Edited {
        /// The node in the new tree.
        path: NodePath,
        /// The node in the old tree.
        old_path: NodePath,
        /// What was edited.
        part: Part,
        /// The old text on one line, or `None` if there was none.
        old: Option<String>,
        /// The new text on one line, or `None` if there is none.
        new: Option<String>,
    },
}

/// A part of a node or of a file that can be edited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// The node's type, together with its settings.
    Type,
    /// A setting, or one entry of a setting that is a map.
    Value(Vec<Key>),
    /// The comment on the entry that the keys lead to. With no keys, it is the node's own comment.
    Comment(Vec<Key>),
}

impl TreeChange {
    /// Returns the node of the new tree that shows the change. For a removal, this is the first node that took the
    /// removed node's place, or else the parent.
    pub fn path(&self) -> &[usize] {
        match self {
            Self::Added { paths, .. } => &paths[0],
            Self::Removed { spot, survivors, .. } => {
                survivors.iter().find_map(|(_, path)| path.as_ref()).unwrap_or(&spot.parent)
            }
            Self::Moved { path, .. } | Self::Edited { path, .. } => path,
        }
    }
}

/// Returns the changes that lead from `old` to `new`, in the order of the new text. Layout is no change, and nor is a
/// comment that belongs to no node or entry.
pub fn changes(old: Tree, new: Tree) -> Vec<TreeChange> {
    let pairing = Pairing::new(old, new);
    let (old, new, mut changes) = (&pairing.old, &pairing.new, Vec::new());
    for (after, entry) in new.nodes.iter().enumerate() {
        if let Some(before) = entry.partner {
            if pairing.has_moved(before) {
                let (path, old_path) = (entry.path.clone(), old.nodes[before].path.clone());
                changes.push(TreeChange::Moved { path, old_path, spot: pairing.spot_of(before) });
            }
            changes.extend(edits([(old, before), (new, after)]));
        } else if let Some((group, below)) = new.unpaired_group(after) {
            changes.push(TreeChange::Added { paths: new.paths(&group), around: new.paths(&below) });
        }
    }
    for (group, below) in (0..old.nodes.len()).filter_map(|before| old.unpaired_group(before)) {
        let survivor = |&before: &usize| {
            let after = old.nodes[before].partner.filter(|_| !pairing.has_moved(before));
            (
                old.nodes[before].path.clone(),
                after.map(|after| new.nodes[new.with_wrappers(after)].path.clone()),
            )
        };
        changes.push(TreeChange::Removed {
            old_paths: old.paths(&group),
            spot: pairing.spot_of(group[0]),
            survivors: below.iter().map(survivor).collect(),
        });
    }
    changes.sort_by_cached_key(|change| match change {
        TreeChange::Removed { spot, .. } => (spot.path(), false),
        _ => (change.path().to_vec(), true),
    });
    changes
}

/// Compares an old node with its partner.
fn edits(pair: [(&Side, usize); 2]) -> Vec<TreeChange> {
    let [before, after] = pair.map(|(side, index)| &side.nodes[index]);
    let (nodes, mut edits) = ([before.node, after.node], Vec::new());
    let mut compare = |part, [old, new]: [Option<String>; 2]| {
        if old != new {
            let (path, old_path) = (after.path.clone(), before.path.clone());
            edits.push(TreeChange::Edited { path, old_path, part, old, new });
        }
    };
    let words = |comment: String| Some(comment.replace('\n', " ")).filter(|words| !words.is_empty());
    if !after.node.is_file() && type_of(before.node) != type_of(after.node) {
        compare(Part::Type, nodes.map(|node| Some(heading(node))));
    } else {
        let (values, mut seen) = (nodes.map(values), HashSet::new());
        let by_keys = values.each_ref().map(|values| values.iter().rev().cloned().collect::<HashMap<_, _>>());
        for (keys, _) in values[1].iter().chain(&values[0]).filter(|(keys, _)| seen.insert(keys)) {
            let texts = by_keys.each_ref().map(|values| values.get(keys).cloned());
            let is_in_both = texts.iter().all(Option::is_some);
            compare(Part::Value(keys.clone()), texts);
            if let Some((section, name)) = declared_at(keys).filter(|_| is_in_both && after.node.is_file()) {
                compare(
                    Part::Comment(keys.clone()),
                    nodes.map(|node| words(node.tree.comment_on(section, name))),
                );
            }
        }
    }
    // A decorator that is put on a node takes over the comment above it, and hands it back when it is deleted.
    let [old, new] = pair.map(|(side, index)| {
        let stack = side.nodes[side.with_wrappers(index)..=index].iter();
        Vec::from_iter(stack.filter_map(|entry| words(entry.node.comment()))).join(" ")
    });
    if old != new {
        compare(Part::Comment(Vec::new()), nodes.map(|node| words(node.comment())));
    }
    edits
}

/// Returns the section and the name, if `keys` lead from a file to a param, a var or an event.
pub fn declared_at(keys: &[Key]) -> Option<(Section, &str)> {
    let [Key::Field(field), Key::Entry(name)] = keys else { return None };
    Some((Section::ALL.into_iter().find(|section| section.field() == field)?, name))
}

/// Returns the name of the node's type, or the text of a value that is no node.
fn type_of(node: Node<'_>) -> &str {
    if node.shape().is_some() || node.is_file() { node.type_name() } else { node.tree.text_of(node.expr) }
}

/// Returns a node's arguments by name, apart from its children.
fn arguments(node: Node<'_>) -> Vec<(&str, &Expr)> {
    let children = node.children_arg().map(|(index, _)| index);
    let short = node.shape().and_then(|shape| shape.short_setting()).map(|(name, _)| name);
    let args = node.call().into_iter().flat_map(|call| call.args.iter().enumerate());
    args.filter(|(index, _)| Some(*index) != children)
        .filter_map(|(_, arg)| {
            Some((arg.name.as_ref().map(|name| name.text.as_str()).or(short)?, &arg.value))
        })
        .collect()
}

/// Returns the text of each of a node's arguments. A map gives a value for each of its entries.
fn values(node: Node) -> Vec<(Vec<Key>, String)> {
    let (text, mut values) = (|value| on_one_line(node.tree.text_of(value)), Vec::new());
    for (name, value) in arguments(node) {
        if matches!(&value.kind, ExprKind::Map(all) if all.len() == entries(Some(value)).count()) {
            let keys = |key: &str| vec![Key::field(name), Key::Entry(key.to_owned())];
            values.extend(entries(Some(value)).map(|(key, _, value)| (keys(key), text(value))));
        } else {
            values.push((vec![Key::field(name)], text(value)));
        }
    }
    values
}

/// Returns a node's text on one line, without its children.
fn heading(node: Node) -> String {
    let text = |(name, value)| format!("{name}: {}", on_one_line(node.tree.text_of(value)));
    match Vec::from_iter(arguments(node).into_iter().map(text)).join(", ") {
        arguments if arguments.is_empty() || node.shape().is_none() => on_one_line(type_of(node)),
        arguments => format!("{}({arguments})", node.type_name()),
    }
}
