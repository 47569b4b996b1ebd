//! Notices changes to the RON files of a folder, however they are saved.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Thread};
use std::time::{Duration, Instant, SystemTime};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::folder::is_foreign_file;
use crate::sources::ron_files;
use crate::{Source, Sources};

/// Events miss a replaced folder and a link's target, so the folder is also looked over this often.
const POLL: Duration = Duration::from_millis(100);
/// The pause after an event, in which an ordinary save completes.
const SETTLE: Duration = Duration::from_millis(15);
/// A file that is missing or does not parse is probably being written, so it gets this long.
const GRACE: Duration = Duration::from_millis(100);
/// A file's time may be this coarse, so until it is this old, it proves nothing.
const STAMP_GRAIN: Duration = Duration::from_secs(3);

/// Watches a folder from a thread of its own, until it is dropped.
///
/// Games use `Engine::watch`, which is built on this; it is for tools.
#[derive(Debug)]
pub struct FolderWatch {
    is_dropped: Arc<AtomicBool>,
    thread: Thread,
}

impl FolderWatch {
    /// Calls `on_change`, on the watching thread, with the files that have come to differ from
    /// `known`. A file that has vanished comes as one that [is not readable](Source::is_readable).
    /// A new file is reported once it has contents, unless those are another program's.
    ///
    /// # Errors
    /// If the working directory is unknown, or no thread can be started. A folder that is missing is waited for.
    pub fn start(
        folder: impl AsRef<Path>,
        known: Sources,
        mut on_change: impl FnMut(Sources) + Send + 'static,
    ) -> io::Result<Self> {
        let is_dropped = Arc::new(AtomicBool::new(false));
        let mut scanner = Scanner {
            folder: std::path::absolute(folder)?,
            known,
            stamps: BTreeMap::new(),
            unsound_since: BTreeMap::new(),
        };
        let stop = Arc::clone(&is_dropped);
        let watching = thread::Builder::new().name("sortie-watch".into()).spawn(move || {
            let mut _events = listen(&scanner.folder);
            while !stop.load(Ordering::Relaxed) {
                let began = Instant::now();
                let changes = scanner.changes();
                // A huge folder is polled less often, so that the polling stays a small load.
                let pause =
                    if scanner.unsound_since.is_empty() { POLL.max(began.elapsed() * 10) } else { SETTLE };
                if changes.iter().next().is_some() {
                    on_change(changes);
                    _events = listen(&scanner.folder);
                }
                thread::park_timeout(pause.min(STAMP_GRAIN));
                thread::sleep(SETTLE);
            }
        })?;
        Ok(Self { is_dropped, thread: watching.thread().clone() })
    }
}

impl Drop for FolderWatch {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
        self.thread.unpark();
    }
}

/// Wakes this thread on any change in `folder`. Where that fails, polling does the job alone.
fn listen(folder: &Path) -> Option<RecommendedWatcher> {
    let watching = thread::current();
    // The default mask includes reads, which would make each scan cause the next.
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(move |_| watching.unpark(), config).ok()?;
    watcher.watch(folder, RecursiveMode::Recursive).ok()?;
    Some(watcher)
}

/// What a file looks like from outside. While this stays the same, it is not read again.
type Stamp = (u64, SystemTime, Option<SystemTime>);

struct Scanner {
    folder: PathBuf,
    known: Sources,
    stamps: BTreeMap<String, Stamp>,
    /// Changed files that are within their grace.
    unsound_since: BTreeMap<String, Instant>,
}

impl Scanner {
    fn changes(&mut self) -> Sources {
        let mut paths: BTreeMap<String, PathBuf> = self
            .known
            .iter()
            .filter_map(|source| Some((source.name().to_owned(), source.path()?.to_owned())))
            .collect();
        paths.extend(ron_files(&self.folder).unwrap_or_default());
        let unsound_before = std::mem::take(&mut self.unsound_since);
        let mut changes = Sources::new();
        for (name, path) in paths {
            let stamp = settled_stamp(&path);
            if stamp.is_some() && stamp.as_ref() == self.stamps.get(&name) {
                continue;
            }
            self.stamps.remove(&name);
            // An empty file may yet turn out to be another program's.
            let is_empty = || path.metadata().is_ok_and(|file| file.len() == 0);
            if self.known.get(&name).is_none() && (is_empty() || is_foreign_file(&path)) {
                self.stamps.extend(stamp.map(|stamp| (name, stamp)));
                continue;
            }
            let source = Source::from_file(name.as_str(), path);
            if self.known.get(&name) != Some(&source) {
                let since = unsound_before.get(&name).copied().unwrap_or_else(Instant::now);
                if source.syntax().is_err() && since.elapsed() < GRACE {
                    self.unsound_since.insert(name, since);
                    continue;
                }
                self.known.insert(source.clone());
                changes.insert(source);
            }
            self.stamps.extend(stamp.map(|stamp| (name, stamp)));
        }
        changes
    }
}

fn settled_stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    let modified = metadata.modified().ok()?;
    let touched = last_touched(&metadata);
    (touched.unwrap_or(modified).elapsed().ok()? > STAMP_GRAIN).then_some((metadata.len(), modified, touched))
}

/// A time that copying a file over another cannot preserve, as it can the time of modification.
#[cfg(unix)]
fn last_touched(metadata: &std::fs::Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    SystemTime::UNIX_EPOCH
        .checked_add(Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?))
}

#[cfg(not(unix))]
fn last_touched(metadata: &std::fs::Metadata) -> Option<SystemTime> {
    metadata.modified().ok().max(metadata.created().ok())
}
