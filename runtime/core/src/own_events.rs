//! The ids of the events that trees declare for themselves.
//!
//! A waiting event outlives a reload and a change of tree, and goes from one tree to another. So its id cannot be an
//! index into one program. Each pair of a name and a type gets an id when it is first met, and keeps it for as long as
//! the game's `Leaves` last. The order of ids depends on what was loaded, and so must never touch a decision or a save.

use std::sync::{Arc, PoisonError, RwLock};

use crate::ValueType;

/// Ids below this are the game's events, by their index in the vocabulary.
const FIRST_ID: usize = 1 << 24;

type Key = (Arc<str>, Option<ValueType>);

/// Clones share their ids. There is a lock because reloads are compiled on another thread.
#[derive(Clone, Default)]
pub(crate) struct OwnEvents(Arc<RwLock<Vec<Key>>>);

impl OwnEvents {
    pub(crate) fn id(&self, name: &str, carries: Option<ValueType>) -> usize {
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let known = all.iter().position(|key| (&*key.0, key.1) == (name, carries));
        FIRST_ID
            + known.unwrap_or_else(|| {
                all.push((name.into(), carries));
                all.len() - 1
            })
    }

    /// Returns the name of the event `id`, or `None` if it is one of the game's.
    pub(crate) fn name(&self, id: usize) -> Option<Arc<str>> {
        let index = id.checked_sub(FIRST_ID)?;
        Some(Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner)[index].0))
    }
}
