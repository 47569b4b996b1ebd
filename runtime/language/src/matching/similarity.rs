//! Pairs nodes by how much they have in common.
//!
//! A node's **traits** are its settings, and the type, settings and content of each node below it. The similarity of
//! two nodes is the fraction of their traits that both have. Comparing every pair would take quadratic time, so nodes
//! are indexed by trait, and only pairs that share a trait are scored. The best pairs are then taken greedily.

use std::collections::{BTreeMap, HashMap};

use super::MatchNode;

/// A trait is ignored if more pairs than this share it. Such a trait tells no nodes apart, and counting it would take
/// quadratic time.
const MOST_PAIRS_A_TRAIT: usize = 4096;

/// The most descendants that add to a node's traits. Using all would cost the tree's size times its depth.
const MOST_BELOW: usize = 512;

/// Pairs the most similar old and new node of the same type, then the next most similar, and so on. Skips pairs that
/// share less than `least` of their traits, from 0 to 1.
pub(super) fn most_similar(sides: [(&[MatchNode], &[usize]); 2], least: f64) -> Vec<(usize, usize)> {
    let mut holders: HashMap<(u64, Trait), [Vec<usize>; 2]> = HashMap::new();
    let mut sizes: [HashMap<usize, usize>; 2] = Default::default();
    for (side, (tree, nodes)) in sides.into_iter().enumerate() {
        for &node in nodes {
            let traits = traits(tree, node);
            sizes[side].insert(node, traits.len());
            traits.into_iter().for_each(|found| {
                holders.entry((tree[node].fingerprint.type_hash, found)).or_default()[side].push(node)
            });
        }
    }
    let mut shared: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    for [olds, news] in holders.values().filter(|[olds, news]| olds.len() * news.len() <= MOST_PAIRS_A_TRAIT)
    {
        for pair in olds.iter().flat_map(|&old| news.iter().map(move |&new| (old, new))) {
            *shared.entry(pair).or_default() += 1;
        }
    }
    let similarity = |((old, new), shared): ((usize, usize), usize)| {
        (2.0 * shared as f64 / (sizes[0][&old] + sizes[1][&new]) as f64, old, new)
    };
    let mut ranked: Vec<(f64, usize, usize)> =
        shared.into_iter().map(similarity).filter(|pair| pair.0 >= least).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [mut olds, mut news] = sizes;
    let both_free = |&(_, old, new): &(f64, usize, usize)| {
        news.contains_key(&new) && olds.remove(&old).is_some() && news.remove(&new).is_some()
    };
    ranked.into_iter().filter(both_free).map(|(_, old, new)| (old, new)).collect()
}

/// A hash of something in a node, and a counter that tells equal hashes within the node apart.
type Trait = (u64, usize);

/// The settings of `node`, and the type, settings and whole content of each node below it.
fn traits(tree: &[MatchNode], node: usize) -> Vec<Trait> {
    let below = &tree[node + 1..tree[node].end];
    let of_below = below.iter().take(MOST_BELOW).flat_map(|MatchNode { fingerprint, .. }| {
        fingerprint.settings.iter().copied().chain([fingerprint.type_hash, fingerprint.content])
    });
    let mut hashes: Vec<u64> = tree[node].fingerprint.settings.iter().copied().chain(of_below).collect();
    hashes.sort_unstable();
    hashes.chunk_by(|a, b| a == b).flat_map(|equal| equal.iter().copied().zip(0..)).collect()
}
