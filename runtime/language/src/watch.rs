//! Notices changes to the RON files of a folder, however they are saved.
//!
//! A thread finds changes by scanning the folder and comparing contents. File system events would miss a replaced
//! folder or a change to a link's target, and on Windows a listener holds the folder open, so that other programs
//! cannot replace it. A file whose size and times are unchanged is not read again. A file that does not parse is held
//! back briefly, in case it is still being written.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Thread};
use std::time::{Duration, Instant, SystemTime};

use crate::folder::is_foreign_file;
use crate::sources::ron_files;
use crate::{Source, Sources};

/// The least interval between scans.
const POLL: Duration = Duration::from_millis(50);
/// The greatest interval between scans.
const MAX_PAUSE: Duration = Duration::from_secs(1);
/// How long a missing or unparsable file is held back, because it is probably still being written.
const GRACE: Duration = Duration::from_millis(100);
/// The coarsest resolution of file times. A newer timestamp cannot prove that a file is unchanged.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(3);

/// Watches a folder from a thread of its own, until it is dropped.
///
/// This type is for tools. Games use `Engine::watch`, which is built on it.
#[derive(Debug)]
pub struct FolderWatch {
    is_dropped: Arc<AtomicBool>,
    thread: Thread,
}

impl FolderWatch {
    /// Starts watching `folder`. The watching thread calls `on_change` with the files that differ from `known`, or
    /// from what it last reported. A deleted file is reported as a source that [is not
    /// readable](Source::is_readable). A new file is reported once it has contents, unless it belongs to another
    /// program.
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
            unparsable_since: BTreeMap::new(),
        };
        let stop = Arc::clone(&is_dropped);
        let watching = thread::Builder::new().name("sortie-watch".into()).spawn(move || {
            while !stop.load(Ordering::Relaxed) {
                let began = Instant::now();
                let changes = scanner.changes();
                // A huge folder is scanned less often, so that the scans stay a small load.
                let pause = (began.elapsed() * 10).clamp(POLL, MAX_PAUSE);
                if changes.iter().next().is_some() {
                    on_change(changes);
                }
                thread::park_timeout(pause);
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

/// A file's size, modification time and change time. While the stamp stays the same, the file is not read again.
type Stamp = (u64, SystemTime, Option<SystemTime>);

struct Scanner {
    folder: PathBuf,
    known: Sources,
    stamps: BTreeMap<String, Stamp>,
    /// The changed files that do not parse, with when each was first seen. They are held back for `GRACE`.
    unparsable_since: BTreeMap<String, Instant>,
}

impl Scanner {
    fn changes(&mut self) -> Sources {
        let mut paths: BTreeMap<String, PathBuf> = self
            .known
            .iter()
            .filter_map(|source| Some((source.name().to_owned(), source.path()?.to_owned())))
            .collect();
        paths.extend(ron_files(&self.folder).unwrap_or_default());
        let unparsable_before = std::mem::take(&mut self.unparsable_since);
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
                let since = unparsable_before.get(&name).copied().unwrap_or_else(Instant::now);
                if source.syntax().is_err() && since.elapsed() < GRACE {
                    self.unparsable_since.insert(name, since);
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

/// Returns the file's stamp, or `None` if the file is missing or changed too recently for its times to be trusted.
fn settled_stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    let modified = metadata.modified().ok()?;
    let touched = last_touched(&metadata);
    (touched.unwrap_or(modified).elapsed().ok()? > TIMESTAMP_RESOLUTION).then_some((
        metadata.len(),
        modified,
        touched,
    ))
}

/// Returns the inode's change time. Unlike the modification time, copying a file over another cannot preserve it.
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
