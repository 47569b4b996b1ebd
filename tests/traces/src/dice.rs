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

    /// Replaces each mark in `form` with a random text of its rule.
    pub(crate) fn expand(&mut self, form: &str, rules: &[Rule], depth: usize) -> String {
        let replace = |letter: char| match rules.iter().find(|rule| rule.mark == letter) {
            Some(rule) => {
                let forms = if depth == 0 || self.below(8) == 0 { rule.ends } else { rule.nestings };
                let form = self.pick(forms);
                self.expand(form, rules, depth.saturating_sub(1))
            }
            None => letter.to_string(),
        };
        form.chars().map(replace).collect()
    }
}

/// The forms that a mark may stand for.
pub(crate) struct Rule {
    pub(crate) mark: char,
    pub(crate) nestings: &'static [&'static str],
    /// The forms that lead to no more of this mark.
    pub(crate) ends: &'static [&'static str],
}
