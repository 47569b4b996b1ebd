//! Finds each old node again in the new tree.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::Hash;

use crate::Host;
use crate::run::Program;

/// A trait that more pairs of siblings share than this tells none of them apart, and counting it
/// would take quadratic time.
const MOST_PAIRS_A_TRAIT: usize = 4096;

/// For each node of `old`, its match in `new`. A node is matched only if its parent is.
pub(super) fn match_nodes<H: Host>(old: &Program<H>, new: &Program<H>) -> Vec<Option<usize>> {
    let mut matches = vec![None; old.nodes.len()];
    if old.fingerprints.first().zip(new.fingerprints.first()).is_some_and(|(old, new)| old.sort == new.sort) {
        matches[0] = Some(0);
    }
    // Preorder puts each parent before its children.
    for node in 0..matches.len() {
        let Some(partner) = matches[node] else { continue };
        let mut siblings = Siblings {
            old,
            new,
            olds: old.children(node).collect(),
            news: new.children(partner).collect(),
            matches: &mut matches,
        };
        if !siblings.olds.is_empty() {
            siblings.pair_all();
        }
    }
    matches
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
    let of_below = below.iter().flat_map(|fingerprint| {
        fingerprint.settings.iter().copied().chain([fingerprint.sort, fingerprint.content])
    });
    let mut hashes: Vec<u64> = program.fingerprints[node].settings.iter().copied().chain(of_below).collect();
    hashes.sort_unstable();
    hashes.chunk_by(|a, b| a == b).flat_map(|equal| equal.iter().copied().zip(0..)).collect()
}
