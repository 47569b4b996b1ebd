//! Pairs the nodes of two versions of a tree, and finds which of the pairs have moved.
//!
//! The reload's matching is run on the text and not on compiled trees, so it also works on a tree that has errors. It
//! pairs only nodes of one type, so a second round follows in which each node that seems to have been retyped has its
//! new type.
//!
//! A node's **anchor** is its nearest ancestor that has a partner. Moves are judged by anchors and not by parents, so
//! wrapping or unwrapping a node does not move it.

use std::collections::HashMap;

use sortie_language::matching::{Fingerprint, MatchNode, hash, match_nodes};
use sortie_language::view::{Holds, Node, NodePath, Tree};

use super::{type_of, values};
use crate::edit::{Key, Spot};

pub(super) struct Entry<'t> {
    pub(super) node: Node<'t>,
    pub(super) path: NodePath,
    /// The same node's index on the other side.
    pub(super) partner: Option<usize>,
    /// The file is its own parent.
    parent: usize,
    children: Vec<usize>,
    /// The index after the node's last descendant.
    end: usize,
    type_hash: u64,
}

/// The nodes of one version in preorder. The first is the file's `Tree(..)`.
pub(super) struct Side<'t> {
    pub(super) nodes: Vec<Entry<'t>>,
}

impl<'t> Side<'t> {
    fn new(tree: Tree<'t>) -> Self {
        let mut side = Self { nodes: Vec::new() };
        side.add(tree.file(), NodePath::new(), 0);
        side
    }

    fn add(&mut self, node: Node<'t>, path: NodePath, parent: usize) {
        let (index, type_hash) = (self.nodes.len(), hash((!node.is_file()).then(|| type_of(node))));
        self.nodes.push(Entry { node, path, partner: None, parent, children: Vec::new(), end: 0, type_hash });
        for (position, child) in node.children().enumerate() {
            let next = self.nodes.len();
            self.nodes[index].children.push(next);
            self.add(child, [self.nodes[index].path.as_slice(), &[position]].concat(), index);
        }
        self.nodes[index].end = self.nodes.len();
    }

    fn fingerprints(&self) -> Vec<Fingerprint> {
        let mut all = Vec::from_iter(self.nodes.iter().map(|_| Fingerprint::default()));
        for (index, entry) in self.nodes.iter().enumerate().rev() {
            let settings = values(entry.node).into_iter().filter(|(keys, _)| keys[0] != Key::field("name"));
            let children = entry.children.iter().map(|&child| (self.nodes[child].node.name(), &all[child]));
            let settings = settings.map(|setting| hash((entry.type_hash, setting))).collect();
            all[index] = Fingerprint::new(entry.type_hash, settings, children);
        }
        all
    }

    fn for_matching<'s>(&'s self, fingerprints: &'s [Fingerprint]) -> Vec<MatchNode<'s>> {
        let node = |(entry, fingerprint): (&'s Entry, _)| MatchNode {
            fingerprint,
            name: entry.node.name(),
            end: entry.end,
            is_decorator: entry.node.holds() == Holds::One,
        };
        self.nodes.iter().zip(fingerprints).map(node).collect()
    }

    fn is_paired(&self, index: usize) -> bool {
        self.nodes[index].partner.is_some()
    }

    fn anchor(&self, index: usize) -> usize {
        let parent = self.nodes[index].parent;
        if parent == 0 || self.is_paired(parent) { parent } else { self.anchor(parent) }
    }

    /// Returns the outermost of the unpaired decorators on a node, or the node if it has none.
    pub(super) fn with_wrappers(&self, index: usize) -> usize {
        let parent = &self.nodes[self.nodes[index].parent];
        let is_wrapped =
            parent.partner.is_none() && parent.node.holds() == Holds::One && parent.children.len() == 1;
        if is_wrapped { self.with_wrappers(index - 1) } else { index }
    }

    /// Splits the nodes below `top` into the unpaired ones that are joined to it, and the paired ones whose anchor is
    /// `top` or above it.
    fn split_below(&self, top: usize) -> (Vec<usize>, Vec<usize>) {
        let (mut unpaired, mut paired, mut next) = (Vec::new(), Vec::new(), top + 1);
        while next < self.nodes[top].end {
            if self.is_paired(next) {
                paired.push(next);
                next = self.nodes[next].end;
            } else {
                unpaired.push(next);
                next += 1;
            }
        }
        (unpaired, paired)
    }

    /// If `top` is an unpaired child of a paired node, returns its group of unpaired nodes and their paired children.
    pub(super) fn unpaired_group(&self, top: usize) -> Option<(Vec<usize>, Vec<usize>)> {
        let is_top = !self.is_paired(top) && self.is_paired(self.nodes[top].parent);
        is_top
            .then(|| self.split_below(top))
            .map(|(unpaired, paired)| ([vec![top], unpaired].concat(), paired))
    }

    pub(super) fn paths(&self, nodes: &[usize]) -> Vec<NodePath> {
        nodes.iter().map(|&index| self.nodes[index].path.clone()).collect()
    }

    fn position(&self, index: usize) -> usize {
        self.nodes[index].path.last().copied().unwrap_or(0)
    }
}

pub(super) struct Pairing<'t> {
    pub(super) old: Side<'t>,
    pub(super) new: Side<'t>,
    /// For each old node, whether it is paired, and has kept its anchor and its order there.
    has_stayed: Vec<bool>,
    /// For each old node, the last node before it that has its anchor and has stayed.
    previous: Vec<Option<usize>>,
}

impl<'t> Pairing<'t> {
    pub(super) fn new(old: Tree<'t>, new: Tree<'t>) -> Self {
        let (old, new) = (Side::new(old), Side::new(new));
        let mut pairing = Self { old, new, has_stayed: Vec::new(), previous: Vec::new() };
        pairing.pair();
        let retyped =
            Vec::from_iter((0..pairing.old.nodes.len()).filter_map(|old| Some((old, pairing.retyped(old)?))));
        if !retyped.is_empty() {
            for (old, new) in retyped {
                pairing.old.nodes[old].type_hash = pairing.new.nodes[new].type_hash;
            }
            pairing.pair();
        }
        if pairing.unpair_emptied() {
            pairing.find_moves();
        }
        pairing
    }

    fn pair(&mut self) {
        let fingerprints = [self.old.fingerprints(), self.new.fingerprints()];
        let (old, new) = (self.old.for_matching(&fingerprints[0]), self.new.for_matching(&fingerprints[1]));
        let matches =
            match_nodes(&old, &new, &Vec::from_iter(0..old.len()), &|old, new| (old == 0) == (new == 0));
        self.new.nodes.iter_mut().for_each(|entry| entry.partner = None);
        for (old, new) in matches.into_iter().enumerate() {
            let new = if old == 0 { Some(0) } else { new };
            self.old.nodes[old].partner = new;
            new.into_iter().for_each(|new| self.new.nodes[new].partner = Some(old));
        }
        self.find_moves();
    }

    /// Returns the unpaired new node that an unpaired old node seems to have become. It holds one of the old node's
    /// children, or else it is in the old node's place and has as many children.
    fn retyped(&self, old: usize) -> Option<usize> {
        let entry = Some(&self.old.nodes[old]).filter(|entry| entry.partner.is_none())?;
        let is_free = |new: &usize| !self.new.is_paired(*new);
        let mut children = entry.children.iter().filter_map(|&child| self.old.nodes[child].partner);
        children.find_map(|child| Some(self.new.nodes[child].parent).filter(is_free)).or_else(|| {
            let siblings = &self.new.nodes[self.old.nodes[entry.parent].partner?].children;
            let in_place = *siblings.get(self.spot_of(old).index)?;
            Some(in_place)
                .filter(is_free)
                .filter(|&new| self.new.nodes[new].children.len() == entry.children.len())
        })
    }

    /// Unpairs each parent that has moved without any of its children, as a decorator does that is deleted and put on
    /// another node. Returns true if there was one.
    fn unpair_emptied(&mut self) -> bool {
        let is_emptied = |&old: &usize| {
            let Some(new) = self.old.nodes[old].partner.filter(|_| self.has_moved(old)) else { return false };
            let children = self.old.split_below(old).1;
            !(children.is_empty() || self.new.nodes[new].children.is_empty())
                && children.iter().all(|&child| !self.has_stayed[child])
        };
        let emptied = Vec::from_iter((0..self.old.nodes.len()).filter(is_emptied));
        for &old in &emptied {
            self.old.nodes[old].partner.take().into_iter().for_each(|new| self.new.nodes[new].partner = None);
        }
        !emptied.is_empty()
    }

    /// Of the nodes that have kept their anchor, takes as many as possible to have stayed. The rest have moved.
    fn find_moves(&mut self) {
        let count = self.old.nodes.len();
        self.has_stayed = Vec::from_iter((0..count).map(|old| old == 0));
        for (anchor, entry) in self.old.nodes.iter().enumerate().filter(|(_, entry)| entry.partner.is_some())
        {
            let pairs = self.old.split_below(anchor).1.into_iter();
            let pairs = pairs.filter_map(|old| Some((old, self.old.nodes[old].partner?)));
            let (olds, news): (Vec<_>, Vec<_>) =
                pairs.filter(|&(_, new)| Some(self.new.anchor(new)) == entry.partner).unzip();
            longest_increasing(&news).for_each(|index| self.has_stayed[olds[index]] = true);
        }
        let mut last_of_anchor = HashMap::new();
        let previous = |old| match self.old.anchor(old) {
            anchor if old > 0 && self.has_stayed[old] => last_of_anchor.insert(anchor, old),
            anchor => last_of_anchor.get(&anchor).copied(),
        };
        self.previous = (0..count).map(previous).collect();
    }

    pub(super) fn has_moved(&self, old: usize) -> bool {
        self.old.is_paired(old) && !self.has_stayed[old]
    }

    /// Returns the place in the new tree that corresponds to an old node's place.
    pub(super) fn spot_of(&self, old: usize) -> Spot {
        let anchor = self.old.nodes[self.old.anchor(old)].partner.unwrap_or(0);
        let previous = self.previous[old].and_then(|previous| self.old.nodes[previous].partner);
        let index = previous.map_or(0, |mut new| {
            while self.new.nodes[new].parent != anchor {
                new = self.new.nodes[new].parent;
            }
            self.new.position(new) + 1
        });
        Spot { parent: self.new.nodes[anchor].path.clone(), index }
    }
}

/// Returns the indices of a longest increasing subsequence of `values`, last first.
fn longest_increasing(values: &[usize]) -> impl Iterator<Item = usize> + use<> {
    // `ends[n]` is the index of the least value that ends a subsequence of `n + 1` values.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (index, &value) in values.iter().enumerate() {
        let length = ends.partition_point(|&end| values[end] < value);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    std::iter::successors(ends.last().copied(), move |&index| before[index])
}
