//! Finds each old node again in the new tree.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::Hash;

use crate::Host;
use crate::run::{Op, Program, Reloading};

/// A trait that more pairs of siblings share than this tells none of them apart, and counting it
/// would take quadratic time.
const MOST_PAIRS_A_TRAIT: usize = 4096;

/// A node is told from its siblings by so many of the nodes below it. Counting all would take its depth times their number.
const MOST_BELOW: usize = 512;

/// For each node of `old`, its match in `new`. A node is matched only if its parent is.
pub(super) fn match_nodes<H: Host>(old: &Program<H>, new: &Program<H>) -> Vec<Option<usize>> {
    let mut matches = vec![None; old.nodes.len()];
    let roots = |program: &Program<H>| (0..program.nodes.len().min(1)).collect();
    Siblings { old, new, olds: roots(old), news: roots(new), matches: &mut matches }.pair_all();
    // Preorder puts each parent before its children.
    for node in 0..matches.len() {
        let Some(partner) = matches[node] else { continue };
        let (olds, news): (Vec<usize>, _) = (old.children(node).collect(), new.children(partner).collect());
        if !olds.is_empty() {
            Siblings { old, new, olds, news, matches: &mut matches }.pair_all();
        }
        if !survives(old, node, new, partner, &matches) {
            old.children(node).chain([node]).for_each(|gone| matches[gone] = None);
        }
    }
    matches
}

/// Whether `node`, whose children have been matched, can go on as `partner`.
fn survives<H: Host>(
    old: &Program<H>,
    node: usize,
    new: &Program<H>,
    partner: usize,
    matches: &[Option<usize>],
) -> bool {
    let (before, after) = (&old.nodes[node].op, &new.nodes[partner].op);
    match (before, after) {
        // A leaf that is made at run time can choose its state's type by its settings.
        (Op::Task { .. }, Op::Task { .. }) => {
            before.state().map(|state| state.id) == after.state().map(|state| state.id)
        }
        _ if before.reloading() == Reloading::WithFirstChild => matches[node + 1] == Some(partner + 1),
        _ => true,
    }
}

/// The children of two matched nodes that are still without a partner, in order.
struct Siblings<'p, H: Host> {
    old: &'p Program<H>,
    new: &'p Program<H>,
    olds: Vec<usize>,
    news: Vec<usize>,
    matches: &'p mut [Option<usize>],
}

impl<'p, H: Host> Siblings<'p, H> {
    fn pair_all(&mut self) {
        self.pair_by(|program, node| {
            Some((program.fingerprints[node].sort, program.outline.nodes[node].name.as_ref()?))
        });
        self.pair_unchanged_ends();
        self.pair_by(|program, node| Some(program.fingerprints[node].content));
        self.pair_most_similar();
        self.pair_by(|program, node| Some(program.fingerprints[node].sort));
        self.pair_stand_ins();
    }

    /// A saved node of a type that the game no longer has may have been renamed. It is paired with a
    /// node that has as many children, and the same `name` or else the same place among its siblings.
    fn pair_stand_ins(&mut self) {
        let (old, new) = (self.old, self.new);
        self.olds.retain(|&node| old.fingerprints[node].is_stand_in);
        if self.olds.is_empty() {
            return;
        }
        self.pair_by(|program, node| {
            Some((program.children(node).count(), program.outline.nodes[node].name.as_ref()?))
        });
        let mut pairs = Vec::new();
        for &node in &self.olds {
            let parent = old.outline.nodes[node].parent;
            let before =
                parent.into_iter().flat_map(|parent| old.children(parent)).take_while(|&other| other < node);
            let partner_of = |other: usize| {
                self.matches[other]
                    .or_else(|| pairs.iter().find(|&&(own, _)| own == other).map(|&(_, new)| new))
            };
            let first = parent.and_then(|parent| self.matches[parent]).map_or(0, |parent| parent + 1);
            let next = before.filter_map(partner_of).last().map_or(first, |partner| new.nodes[partner].end);
            if self.news.contains(&next)
                && pairs.iter().all(|&(_, taken)| taken != next)
                && old.children(node).count() == new.children(next).count()
            {
                pairs.push((node, next));
            }
        }
        self.pair(pairs);
    }

    fn pair(&mut self, pairs: Vec<(usize, usize)>) {
        let mut taken: Vec<usize> = pairs.iter().map(|&(_, new)| new).collect();
        taken.sort_unstable();
        pairs.into_iter().for_each(|(old, new)| self.matches[old] = Some(new));
        self.olds.retain(|&old| self.matches[old].is_none());
        self.news.retain(|new| taken.binary_search(new).is_err());
    }

    /// Pairs nodes with equal keys, in order.
    fn pair_by<Key: Eq + Hash>(&mut self, key: impl Fn(&'p Program<H>, usize) -> Option<Key>) {
        let mut waiting: HashMap<Key, VecDeque<usize>> = HashMap::new();
        for (key, node) in self.news.iter().filter_map(|&node| Some((key(self.new, node)?, node))) {
            waiting.entry(key).or_default().push_back(node);
        }
        let pairs = self
            .olds
            .iter()
            .filter_map(|&node| Some((node, waiting.get_mut(&key(self.old, node)?)?.pop_front()?)));
        self.pair(pairs.collect());
    }

    /// Of identical siblings, those whose neighbours are unchanged belong together.
    fn pair_unchanged_ends(&mut self) {
        let (old, new) = (self.old, self.new);
        let is_same = |&(a, b): &(usize, usize)| old.fingerprints[a].content == new.fingerprints[b].content;
        self.pair(self.olds.iter().copied().zip(self.news.iter().copied()).take_while(is_same).collect());
        self.pair(
            self.olds
                .iter()
                .rev()
                .copied()
                .zip(self.news.iter().rev().copied())
                .take_while(is_same)
                .collect(),
        );
    }

    /// Pairs the nodes that share the largest part of their traits, then the next, and so on.
    fn pair_most_similar(&mut self) {
        if self.olds.len() * self.news.len() < 2 {
            return;
        }
        let mut holders: HashMap<(u64, Trait), [Vec<usize>; 2]> = HashMap::new();
        let mut sizes: [HashMap<usize, usize>; 2] = Default::default();
        for (side, (program, nodes)) in
            [(self.old, &self.olds), (self.new, &self.news)].into_iter().enumerate()
        {
            for &node in nodes {
                let traits = traits(program, node);
                sizes[side].insert(node, traits.len());
                traits.into_iter().for_each(|found| {
                    holders.entry((program.fingerprints[node].sort, found)).or_default()[side].push(node)
                });
            }
        }
        let mut shared: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        for [olds, news] in
            holders.values().filter(|[olds, news]| olds.len() * news.len() <= MOST_PAIRS_A_TRAIT)
        {
            for pair in olds.iter().flat_map(|&old| news.iter().map(move |&new| (old, new))) {
                *shared.entry(pair).or_default() += 1;
            }
        }
        let likeness = |((old, new), shared): ((usize, usize), usize)| {
            (shared as f64 / (sizes[0][&old] + sizes[1][&new]) as f64, old, new)
        };
        let mut ranked: Vec<(f64, usize, usize)> = shared.into_iter().map(likeness).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let [mut olds, mut news] = sizes;
        let both_free = |&(_, old, new): &(f64, usize, usize)| {
            news.contains_key(&new) && olds.remove(&old).is_some() && news.remove(&new).is_some()
        };
        self.pair(ranked.into_iter().filter(both_free).map(|(_, old, new)| (old, new)).collect());
    }
}

/// A hash of something in a node, and how many equal ones come before it there.
type Trait = (u64, usize);

/// The settings of `node`, and the type, settings and whole content of each node below it.
fn traits<H: Host>(program: &Program<H>, node: usize) -> Vec<Trait> {
    let below = &program.fingerprints[node + 1..program.nodes[node].end];
    let of_below = below.iter().take(MOST_BELOW).flat_map(|fingerprint| {
        fingerprint.settings.iter().copied().chain([fingerprint.sort, fingerprint.content])
    });
    let mut hashes: Vec<u64> = program.fingerprints[node].settings.iter().copied().chain(of_below).collect();
    hashes.sort_unstable();
    hashes.chunk_by(|a, b| a == b).flat_map(|equal| equal.iter().copied().zip(0..)).collect()
}
