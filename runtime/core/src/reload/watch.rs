//! Prepares the reloads of a watched folder on another thread, so that checking and compiling do not stall a frame.
//!
//! The engine publishes a [`Base`]: its library and the programs in use. When files change, the watching thread
//! prepares a reload against that base, and leaves it for the engine's next update. If the engine has changed
//! meanwhile, it updates the reload or prepares it again.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Library, Reload};
use crate::run::Program;
use crate::{Host, Leaves, Sources};
use sortie_language::FolderWatch;

/// Files that the engine has yet to take.
pub(crate) struct Change<H: Host> {
    pub(crate) sources: Sources,
    /// The prepared reload, with the base that it was prepared against.
    pub(crate) prepared: Option<(Arc<Base<H>>, Reload<H>)>,
}

/// The parts of the engine that a reload depends on.
pub(crate) struct Base<H: Host> {
    pub(crate) revision: u64,
    pub(crate) library: Arc<Library>,
    in_use: Vec<Arc<Program<H>>>,
}

/// The data that the two threads share. The lock is held only to put something in or take it out, so the game never
/// waits long.
struct Exchange<H: Host> {
    base: Option<Arc<Base<H>>>,
    change: Option<Change<H>>,
    /// A library that has been replaced. Freeing it is slow, so the watching thread does that.
    spent: Option<Arc<Base<H>>>,
}

pub(crate) struct Watcher<H: Host> {
    exchange: Arc<Mutex<Exchange<H>>>,
    published_revision: Option<u64>,
    _folder: FolderWatch,
}

fn lock<T>(exchange: &Mutex<T>) -> MutexGuard<'_, T> {
    exchange.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<H: Host> Watcher<H> {
    pub(crate) fn start(folder: &Path, known: Sources, leaves: Arc<Leaves<H>>) -> io::Result<Self> {
        let exchange = Arc::new(Mutex::new(Exchange { base: None, change: None, spent: None }));
        let shared = Arc::clone(&exchange);
        let mut other_files: BTreeSet<String> =
            known.iter().filter(|source| !source.is_tree()).map(|source| source.name().to_owned()).collect();
        let folder = FolderWatch::start(folder, known, move |changes| {
            // The engine ignores files that are not trees, such as scenarios, even when they are deleted.
            other_files.extend(
                changes.iter().filter(|source| !source.is_tree()).map(|source| source.name().to_owned()),
            );
            other_files.retain(|name| changes.get(name).is_none_or(|source| source.kind() != Some("Tree")));
            let trees: Vec<_> =
                changes.into_iter().filter(|source| !other_files.contains(source.name())).collect();
            if trees.is_empty() {
                return;
            }
            let (base, untaken, _spent) = {
                let mut exchange = lock(&shared);
                (exchange.base.clone(), exchange.change.take(), exchange.spent.take())
            };
            let mut sources = untaken.map(|change| change.sources).unwrap_or_default();
            sources.extend(trees);
            let prepared = base.map(|base| {
                (Arc::clone(&base), Reload::prepare(&leaves, &base.library, &base.in_use, &sources))
            });
            lock(&shared).change = Some(Change { sources, prepared });
        })?;
        Ok(Self { exchange, published_revision: None, _folder: folder })
    }

    pub(crate) fn take(&self) -> Option<Change<H>> {
        lock(&self.exchange).change.take()
    }

    pub(crate) fn publish_base(
        &mut self,
        revision: u64,
        library: &Arc<Library>,
        in_use: impl FnOnce() -> Vec<Arc<Program<H>>>,
    ) {
        if self.published_revision.replace(revision) != Some(revision) {
            let base = Arc::new(Base { revision, library: Arc::clone(library), in_use: in_use() });
            let mut exchange = lock(&self.exchange);
            if let Some(old) = exchange.base.replace(base).filter(|old| !Arc::ptr_eq(&old.library, library)) {
                exchange.spent = Some(old);
            }
        }
    }
}
