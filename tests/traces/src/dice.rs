//! Random choices that are the same on every target.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub(crate) struct Dice(Pcg32);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub(crate) fn pick<'t>(&mut self, all: &[&'t str]) -> &'t str {
        all[self.below(all.len())]
    }

    /// Returns the text of a random node at most `depth` deep. In each of `parents`, an `@` stands for a child.
    pub(crate) fn node(&mut self, depth: usize, parents: &[&str], leaves: &[&str]) -> String {
        if depth == 0 || self.below(8) == 0 {
            return self.pick(leaves).to_owned();
        }
        let mut parts = self.pick(parents).split('@');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |text, part| text + &self.node(depth - 1, parents, leaves) + part)
    }
}
