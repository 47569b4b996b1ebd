//! Lists, for each body, the ships that have it as their target.

use sortie_drones::BodyId;

use super::SensedBody;
use crate::prefetch::prefetch;

/// The lists are linked, so that filling them takes one pass and no allocation.
#[derive(Debug)]
pub(super) struct Pursuers {
    /// Indexed by the target's id.
    lists: Vec<List>,
    /// The next ship in each pursuer's list, indexed by the pursuer's id.
    next: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct List {
    len: u32,
    first: u32,
}

impl Pursuers {
    pub(super) fn new(bodies: usize) -> Self {
        Self { lists: vec![List::default(); bodies], next: vec![0; bodies] }
    }

    pub(super) fn fill(&mut self, sensed_bodies: &[SensedBody]) {
        self.lists.fill(List::default());
        for ((id, sensed), next) in (0..).zip(sensed_bodies).zip(&mut self.next) {
            if let Some(list) = sensed.target.and_then(|target| self.lists.get_mut(target as usize)) {
                (*next, *list) = (list.first, List { len: list.len + 1, first: id });
            }
        }
    }

    /// Starts to load the head of `target`'s list, and the link of `pursuer`.
    #[inline(always)]
    pub(super) fn prefetch(&self, target: u32, pursuer: usize) {
        prefetch(&self.lists[target as usize]);
        prefetch(&self.next[pursuer]);
    }

    /// Returns the ids of the ships that are after `target`.
    #[inline]
    pub(super) fn of(&self, target: BodyId) -> impl ExactSizeIterator<Item = usize> {
        let list = usize::try_from(target.0).ok().and_then(|index| self.lists.get(index));
        let List { len, first: mut id } = list.copied().unwrap_or_default();
        (0..len).map(move |_| {
            let next = self.next[id as usize];
            std::mem::replace(&mut id, next) as usize
        })
    }
}
