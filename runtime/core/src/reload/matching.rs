//! Matches each node of an old tree to its counterpart in the edited tree, so that a reload can keep agents' state.
//!
//! Nodes have no ids, so the edit must be inferred from the two trees. Matching by index fails as soon as a node is
//! inserted. Matching by content alone fails on a balance patch, where one node gets the very settings that another
//! had. So the passes use the surest evidence first: a `name`, then a node's place, and then its content. Each pass
//! sees only the nodes that are still unmatched.
//!
//! 1. Names that occur once in each tree are matched, wherever they are.
//! 2. From the roots down, the children of matched nodes are [matched among themselves](Matcher::pair_siblings). This
//!    also finds a child that has been wrapped or unwrapped.
//! 3. What is left has been moved, removed or added. Equal names are matched across the whole tree, in order.
//! 4. Branches with identical content are matched across the whole tree.
//! 5. Branches that are [mostly alike](super::similarity) are matched.
//! 6. Any remaining nodes with identical content are matched.
//!
//! After passes 4 and 5, pass 2 continues below each new pair. Only nodes of the same
//! [type](crate::run::Fingerprint::type_hash) are matched, except for the stand-ins of a save.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::similarity::most_similar;
use crate::run::{Op, Program};
use crate::{Host, NodeKind};

/// The fraction of their features that two nodes in different places must have in common.
const MOSTLY_ALIKE: f64 = 0.5;

/// Returns the match in `new` for each node of `old`. No two nodes have the same match.
pub(super) fn match_nodes<H: Host>(old: &Program<H>, new: &Program<H>) -> Vec<Option<usize>> {
    let mut matcher = Matcher {
        old,
        new,
        matches: vec![None; old.nodes.len()],
        is_taken: vec![false; new.nodes.len()],
        unvisited: VecDeque::new(),
    };
    let (movable, all) = (movable_nodes(old, new), (0..new.nodes.len()).collect::<Vec<usize>>());
    matcher.pair_by(&uniquely_named(old, &movable), &uniquely_named(new, &all), name_of);

    let root = |program: &Program<H>| (0..program.nodes.len().min(1)).collect::<Vec<usize>>();
    matcher.pair_siblings(&root(old), &root(new), &movable);
    matcher.descend(&movable);

    // Whole branches go first, so that the leaves in them are matched in their places.
    let (old_branches, new_branches) = (with_children(old, &movable), with_children(new, &all));
    matcher.pair_by(&movable, &all, name_of);
    matcher.pair_by(&old_branches, &new_branches, content_of);
    matcher.descend(&movable);
    matcher.pair_most_similar(&old_branches, &new_branches, MOSTLY_ALIKE);
    matcher.descend(&movable);
    matcher.pair_by(&movable, &all, content_of);
    matcher.matches
}

fn name_of<H: Host>(program: &Program<H>, node: usize) -> Option<(u64, &str)> {
    Some((program.fingerprints[node].type_hash, program.outline.nodes[node].name.as_deref()?))
}

fn content_of<H: Host>(program: &Program<H>, node: usize) -> Option<u64> {
    Some(program.fingerprints[node].content)
}

fn type_of<H: Host>(program: &Program<H>, node: usize) -> Option<u64> {
    Some(program.fingerprints[node].type_hash)
}

fn with_children<H: Host>(program: &Program<H>, nodes: &[usize]) -> Vec<usize> {
    nodes.iter().copied().filter(|&node| program.nodes[node].end > node + 1).collect()
}

/// Returns those of `nodes` whose name is unique among the nodes of their type.
fn uniquely_named<H: Host>(program: &Program<H>, nodes: &[usize]) -> Vec<usize> {
    let mut counts: HashMap<(u64, &str), usize> = HashMap::new();
    (0..program.nodes.len())
        .filter_map(|node| name_of(program, node))
        .for_each(|name| *counts.entry(name).or_default() += 1);
    nodes
        .iter()
        .copied()
        .filter(|&node| name_of(program, node).is_some_and(|name| counts[&name] == 1))
        .collect()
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

/// The matches so far. Each method that takes lists of old and new nodes skips the nodes that are matched already.
struct Matcher<'p, H: Host> {
    old: &'p Program<H>,
    new: &'p Program<H>,
    matches: Vec<Option<usize>>,
    /// For each new node, whether it is matched.
    is_taken: Vec<bool>,
    /// The matched pairs whose children have yet to be matched.
    unvisited: VecDeque<(usize, usize)>,
}

impl<'p, H: Host> Matcher<'p, H> {
    fn pair(&mut self, old: usize, new: usize) {
        // A leaf that is made at run time can choose its state's type by its settings.
        let (before, after) = (&self.old.nodes[old].op, &self.new.nodes[new].op);
        let state_type = |op: &Op<H>| op.state().map(|state| state.id);
        if !matches!((before, after), (Op::Task { .. }, Op::Task { .. }))
            || state_type(before) == state_type(after)
        {
            (self.matches[old], self.is_taken[new]) = (Some(new), true);
            self.unvisited.push_back((old, new));
        }
    }

    /// Returns the nodes of `olds` and of `news` that have no match yet.
    fn unmatched(&self, olds: &[usize], news: &[usize]) -> (Vec<usize>, Vec<usize>) {
        (
            olds.iter().copied().filter(|&node| self.matches[node].is_none()).collect(),
            news.iter().copied().filter(|&node| !self.is_taken[node]).collect(),
        )
    }

    fn descend(&mut self, movable: &[usize]) {
        while let Some((old, new)) = self.unvisited.pop_front() {
            let olds: Vec<usize> = self.old.children(old).collect();
            if !olds.is_empty() {
                self.pair_siblings(&olds, &self.new.children(new).collect::<Vec<usize>>(), movable);
            }
        }
    }

    /// Matches the children of two matched nodes, trying the surest evidence first.
    fn pair_siblings(&mut self, olds: &[usize], news: &[usize], movable: &[usize]) {
        self.pair_by(olds, news, name_of);
        self.pair_unchanged_ends(olds, news);
        self.pair_by(olds, news, content_of);
        if olds.iter().all(|&node| self.matches[node].is_some()) {
            return;
        }
        self.pair_wrapped(olds, news, movable);
        self.pair_most_similar(olds, news, 0.0);
        self.pair_by(olds, news, type_of);
        self.pair_decorated(olds, news);
        self.pair_stand_ins(olds, news);
    }

    /// Pairs nodes with equal keys, in order.
    fn pair_by<Key: Eq + Hash>(
        &mut self,
        olds: &[usize],
        news: &[usize],
        key: impl Fn(&'p Program<H>, usize) -> Option<Key>,
    ) {
        let (olds, news) = self.unmatched(olds, news);
        let mut waiting: HashMap<Key, VecDeque<usize>> = HashMap::new();
        for (key, node) in news.into_iter().filter_map(|node| Some((key(self.new, node)?, node))) {
            waiting.entry(key).or_default().push_back(node);
        }
        for node in olds {
            if let Some(partner) = key(self.old, node).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.pair(node, partner);
            }
        }
    }

    /// Pairs the common prefix and suffix of two sibling lists. This tells identical siblings apart by their
    /// neighbours.
    fn pair_unchanged_ends(&mut self, olds: &[usize], news: &[usize]) {
        let (old, new) = (self.old, self.new);
        let is_same = |&(a, b): &(usize, usize)| content_of(old, a) == content_of(new, b);
        let (olds, news) = self.unmatched(olds, news);
        let front: Vec<(usize, usize)> =
            std::iter::zip(olds.iter().copied(), news.iter().copied()).take_while(is_same).collect();
        let rest = |nodes: Vec<usize>| nodes.into_iter().skip(front.len()).rev();
        let back = std::iter::zip(rest(olds), rest(news)).take_while(is_same);
        front.iter().copied().chain(back).for_each(|(old, new)| self.pair(old, new));
    }

    /// Pairs a sibling on one side with an identical node inside a sibling on the other.
    fn pair_wrapped(&mut self, olds: &[usize], news: &[usize], movable: &[usize]) {
        let (olds, news) = self.unmatched(olds, news);
        let (inside_old, inside_new) =
            (inside((self.old, &olds), (self.new, &news)), inside((self.new, &news), (self.old, &olds)));
        // Content that is inside a sibling on both sides has not been wrapped or unwrapped.
        let only_in =
            |program: &Program<H>, nodes: &[usize], other: &Program<H>, others: &[usize]| -> Vec<usize> {
                let known: HashSet<u64> =
                    others.iter().map(|&node| other.fingerprints[node].content).collect();
                nodes
                    .iter()
                    .copied()
                    .filter(|&node| !known.contains(&program.fingerprints[node].content))
                    .collect()
            };
        let mut unwrapped = only_in(self.old, &inside_old, self.new, &inside_new);
        unwrapped.retain(|node| movable.binary_search(node).is_ok());
        self.pair_by(&olds, &only_in(self.new, &inside_new, self.old, &inside_old), content_of);
        self.pair_by(&unwrapped, &news, content_of);
    }

    fn pair_most_similar(&mut self, olds: &[usize], news: &[usize], least: f64) {
        let (olds, news) = self.unmatched(olds, news);
        // With just one sibling on each side, the next step matches them by type alone.
        let (candidates, are_siblings) = (olds.len() * news.len(), least == 0.0);
        let is_lone_sibling_pair = are_siblings && candidates == 1;
        if candidates > 0 && !is_lone_sibling_pair {
            let pairs = most_similar([(self.old, &olds), (self.new, &news)], least);
            pairs.into_iter().for_each(|(old, new)| self.pair(old, new));
        }
    }

    /// Looks through decorators and pairs the nodes below by type. This finds a node that was wrapped or unwrapped
    /// and also edited.
    fn pair_decorated(&mut self, olds: &[usize], news: &[usize]) {
        let cores = |program: &Program<H>, nodes: Vec<usize>| -> Vec<usize> {
            let is_core = |&node: &usize| program.outline.nodes[node].kind != NodeKind::Decorator;
            nodes.into_iter().filter_map(|node| (node..program.nodes[node].end).find(is_core)).collect()
        };
        let (olds, news) = self.unmatched(olds, news);
        self.pair_by(&cores(self.old, olds), &cores(self.new, news), type_of);
    }

    /// Pairs saved nodes whose type the game no longer has, as the type may have been renamed. A partner must have as
    /// many children, and the same `name` or else the same place among its siblings.
    fn pair_stand_ins(&mut self, olds: &[usize], news: &[usize]) {
        let (old, new) = (self.old, self.new);
        let stand_ins: Vec<usize> =
            olds.iter().copied().filter(|&node| old.fingerprints[node].is_stand_in).collect();
        self.pair_by(&stand_ins, news, |program, node| {
            Some((program.children(node).count(), program.outline.nodes[node].name.as_ref()?))
        });
        let mut next = news.first().copied();
        for &node in olds {
            let fits = |&place: &usize| {
                old.fingerprints[node].is_stand_in
                    && self.matches[node].is_none()
                    && !self.is_taken[place]
                    && old.children(node).count() == new.children(place).count()
            };
            if let Some(place) = next.filter(fits) {
                self.pair(node, place);
            }
            if let Some(nth) = self.matches[node].and_then(|partner| news.binary_search(&partner).ok()) {
                next = news.get(nth + 1).copied();
            }
        }
    }
}

/// Returns the descendants of each sibling whose shape none of the `others` has. A sibling that keeps its shape has
/// had only its settings changed, so nothing has moved into it or out of it.
fn inside<H: Host>(
    (program, siblings): (&Program<H>, &[usize]),
    (other, others): (&Program<H>, &[usize]),
) -> Vec<usize> {
    let shapes: HashSet<u64> = others.iter().map(|&node| other.fingerprints[node].shape).collect();
    let reshaped = siblings.iter().filter(|&&node| !shapes.contains(&program.fingerprints[node].shape));
    reshaped.flat_map(|&node| node + 1..program.nodes[node].end).collect()
}
