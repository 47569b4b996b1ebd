//! Matches each node of an old tree to its counterpart in the edited tree, so that a reload can keep agents' state
//! and the editor can show what has changed.
//!
//! Nodes have no ids, so the edit must be inferred from the two trees. Matching by index fails as soon as a node is
//! inserted. Matching by content alone fails on a balance patch, where one node gets the very settings that another
//! had. So the passes use the surest evidence first: a `name`, then a node's place, and then its content. Each pass
//! sees only the nodes that are still unmatched.
//!
//! 1. Names that occur once in each tree are matched, wherever they are.
//! 2. From the roots down, the children of matched nodes are matched among themselves. This
//!    also finds a child that has been wrapped or unwrapped.
//! 3. What is left has been moved, removed or added. Equal names are matched across the whole tree, in order.
//! 4. Branches with identical content are matched across the whole tree.
//! 5. Branches that are mostly alike are matched.
//! 6. Any remaining nodes with identical content are matched.
//!
//! After passes 4 and 5, pass 2 continues below each new pair. Only nodes of the same
//! [type](Fingerprint::type_hash) are matched, except for the stand-ins of a save.

mod fingerprint;
mod similarity;

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

pub use self::fingerprint::{Fingerprint, hash};
use self::similarity::most_similar;

/// The fraction of their features that two nodes in different places must have in common.
const MOSTLY_ALIKE: f64 = 0.5;

/// What matching needs to know of a node. A tree is a slice of these, in preorder.
#[derive(Clone, Copy)]
pub struct MatchNode<'t> {
    /// The node's hashes.
    pub fingerprint: &'t Fingerprint,
    /// The node's `name`.
    pub name: Option<&'t str>,
    /// The index after the node's last descendant.
    pub end: usize,
    /// Whether the node is a decorator.
    pub is_decorator: bool,
}

/// Returns the match in `new` for each node of `old`. No two nodes have the same match.
///
/// `movable` lists, in order, the old nodes that may be matched away from their place. `can_pair` may forbid the
/// match of an old node and a new one.
pub fn match_nodes(
    old: &[MatchNode],
    new: &[MatchNode],
    movable: &[usize],
    can_pair: &dyn Fn(usize, usize) -> bool,
) -> Vec<Option<usize>> {
    let mut matcher = Matcher {
        old,
        new,
        can_pair,
        matches: vec![None; old.len()],
        is_taken: vec![false; new.len()],
        unvisited: VecDeque::new(),
    };
    let all: Vec<usize> = (0..new.len()).collect();
    matcher.pair_by(&uniquely_named(old, movable), &uniquely_named(new, &all), name_of);

    let root = |tree: &[MatchNode]| (0..tree.len().min(1)).collect::<Vec<usize>>();
    matcher.pair_siblings(&root(old), &root(new), movable);
    matcher.descend(movable);

    // Whole branches go first, so that the leaves in them are matched in their places.
    let (old_branches, new_branches) = (with_children(old, movable), with_children(new, &all));
    matcher.pair_by(movable, &all, name_of);
    matcher.pair_by(&old_branches, &new_branches, content_of);
    matcher.descend(movable);
    matcher.pair_most_similar(&old_branches, &new_branches, MOSTLY_ALIKE);
    matcher.descend(movable);
    matcher.pair_by(movable, &all, content_of);
    matcher.matches
}

fn children<'t>(tree: &'t [MatchNode], node: usize) -> impl Iterator<Item = usize> + 't {
    let within = move |child: usize| (child < tree[node].end).then_some(child);
    std::iter::successors(within(node + 1), move |&child| within(tree[child].end))
}

fn name_of<'t>(tree: &[MatchNode<'t>], node: usize) -> Option<(u64, &'t str)> {
    Some((tree[node].fingerprint.type_hash, tree[node].name?))
}

fn content_of(tree: &[MatchNode], node: usize) -> Option<u64> {
    Some(tree[node].fingerprint.content)
}

fn type_of(tree: &[MatchNode], node: usize) -> Option<u64> {
    Some(tree[node].fingerprint.type_hash)
}

fn with_children(tree: &[MatchNode], nodes: &[usize]) -> Vec<usize> {
    nodes.iter().copied().filter(|&node| tree[node].end > node + 1).collect()
}

/// Returns those of `nodes` whose name is unique among the nodes of their type.
fn uniquely_named(tree: &[MatchNode], nodes: &[usize]) -> Vec<usize> {
    let mut counts: HashMap<(u64, &str), usize> = HashMap::new();
    (0..tree.len())
        .filter_map(|node| name_of(tree, node))
        .for_each(|name| *counts.entry(name).or_default() += 1);
    nodes.iter().copied().filter(|&node| name_of(tree, node).is_some_and(|name| counts[&name] == 1)).collect()
}

/// The matches so far. Each method that takes lists of old and new nodes skips the nodes that are matched already.
struct Matcher<'p> {
    old: &'p [MatchNode<'p>],
    new: &'p [MatchNode<'p>],
    can_pair: &'p dyn Fn(usize, usize) -> bool,
    matches: Vec<Option<usize>>,
    /// For each new node, whether it is matched.
    is_taken: Vec<bool>,
    /// The matched pairs whose children have yet to be matched.
    unvisited: VecDeque<(usize, usize)>,
}

impl<'p> Matcher<'p> {
    fn pair(&mut self, old: usize, new: usize) {
        if (self.can_pair)(old, new) {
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
            let olds: Vec<usize> = children(self.old, old).collect();
            if !olds.is_empty() {
                self.pair_siblings(&olds, &children(self.new, new).collect::<Vec<usize>>(), movable);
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
        key: impl Fn(&'p [MatchNode<'p>], usize) -> Option<Key>,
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
        let only_in = |tree: &[MatchNode],
                       nodes: &[usize],
                       other: &[MatchNode],
                       others: &[usize]|
         -> Vec<usize> {
            let known: HashSet<u64> = others.iter().map(|&node| other[node].fingerprint.content).collect();
            nodes.iter().copied().filter(|&node| !known.contains(&tree[node].fingerprint.content)).collect()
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
        let cores = |tree: &[MatchNode], nodes: Vec<usize>| -> Vec<usize> {
            let is_core = |&node: &usize| !tree[node].is_decorator;
            nodes.into_iter().filter_map(|node| (node..tree[node].end).find(is_core)).collect()
        };
        let (olds, news) = self.unmatched(olds, news);
        self.pair_by(&cores(self.old, olds), &cores(self.new, news), type_of);
    }

    /// Pairs saved nodes whose type the game no longer has, as the type may have been renamed. A partner must have as
    /// many children, and the same `name` or else the same place among its siblings.
    fn pair_stand_ins(&mut self, olds: &[usize], news: &[usize]) {
        let (old, new) = (self.old, self.new);
        let stand_ins: Vec<usize> =
            olds.iter().copied().filter(|&node| old[node].fingerprint.is_stand_in).collect();
        self.pair_by(&stand_ins, news, |tree, node| Some((children(tree, node).count(), tree[node].name?)));
        let mut next = news.first().copied();
        for &node in olds {
            let fits = |&place: &usize| {
                old[node].fingerprint.is_stand_in
                    && self.matches[node].is_none()
                    && !self.is_taken[place]
                    && children(old, node).count() == children(new, place).count()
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
fn inside(
    (tree, siblings): (&[MatchNode], &[usize]),
    (other, others): (&[MatchNode], &[usize]),
) -> Vec<usize> {
    let shapes: HashSet<u64> = others.iter().map(|&node| other[node].fingerprint.shape).collect();
    let reshaped = siblings.iter().filter(|&&node| !shapes.contains(&tree[node].fingerprint.shape));
    reshaped.flat_map(|&node| node + 1..tree[node].end).collect()
}
