//! The hashes by which a node is found again.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Hashes of a node. They are compared only within one process.
#[derive(Default)]
pub struct Fingerprint {
    /// The node's type, and the tree that it calls. Only nodes with equal type hashes can be matched.
    pub type_hash: u64,
    /// The types of the node and all its descendants. A change of settings does not affect this hash.
    pub shape: u64,
    /// One hash for each of the node's settings.
    pub settings: Vec<u64>,
    /// The node and all its descendants, except for the node's own name.
    pub content: u64,
    /// Whether the node comes from a save, and no longer fits the game's nodes.
    pub is_stand_in: bool,
}

impl Fingerprint {
    /// Computes a node's fingerprint from its own hashes, and from the name and fingerprint of each child.
    pub fn new<'c>(
        type_hash: u64,
        settings: Vec<u64>,
        children: impl Iterator<Item = (Option<&'c str>, &'c Self)>,
    ) -> Self {
        let (shapes, contents): (Vec<_>, Vec<_>) =
            children.map(|(name, child)| (child.shape, (name, child.content))).unzip();
        let (shape, content) = (hash((type_hash, shapes)), hash((type_hash, &settings, contents)));
        Self { type_hash, shape, settings, content, is_stand_in: false }
    }
}

/// Hashes a part of a node, for its [`Fingerprint`].
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
