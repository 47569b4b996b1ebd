//! How an editor finds a game: by a file that only their user can read, with the port and token.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::connection::Connection;
use super::messages::{Hello, VERSION, version_clash};

const CONNECT_WITHIN: Duration = Duration::from_secs(1);
const EXTENSION: &str = "link";
const RECORDING_EXTENSION: &str = "sortie";
/// The temporary recording of a game that has crashed stays this long, so that the crash can be looked into.
const RECORDING_LIFE: Duration = Duration::from_secs(24 * 60 * 60);
const MOST_BYTES: u64 = 64 << 10;

/// What Sortie keeps for the user goes here: `SORTIE_STATE_DIR`, or else a folder of their own.
pub fn state_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("SORTIE_STATE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("sortie")))
}

/// Where games announce themselves.
///
/// # Errors
/// If there is no `state_folder`.
pub fn announcements_folder(state_folder: Option<&Path>) -> io::Result<PathBuf> {
    let missing = || io::Error::other("this user has no home folder; set SORTIE_STATE_DIR");
    Ok(state_folder.ok_or_else(missing)?.join("links"))
}

/// A game that is listening. Later releases may only add fields.
#[derive(Clone, Serialize, Deserialize)]
pub struct Announcement {
    /// As given to `Engine::listen`.
    pub name: String,
    pub(super) version: u32,
    pub(super) port: u16,
    pub(super) token: String,
}

/// An announcement's file. It is locked while the game lives, which tells it from that of a game
/// that was killed, whose port may be another program's by now.
pub(super) struct Posted {
    path: PathBuf,
    _lock: File,
}

impl Announcement {
    /// Calls the game, and gives it the token.
    ///
    /// # Errors
    /// If the game is of another release, or is not listening.
    pub fn connect(&self) -> io::Result<Connection> {
        if self.version != VERSION {
            return Err(io::Error::other(version_clash(self.version, VERSION)));
        }
        let stream = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, self.port).into(), CONNECT_WITHIN)?;
        let mut connection = Connection::new(stream)?;
        connection.send(&Hello { version: VERSION, token: self.token.clone() })?;
        Ok(connection)
    }

    pub(super) fn post(&self, folder: &Path) -> io::Result<Posted> {
        let path = folder.join(format!("{}-{}.{EXTENSION}", std::process::id(), self.port));
        let draft = path.with_extension("draft");
        let write = || {
            let _ = fs::remove_file(&draft);
            let mut file = create_private(folder, &draft)?;
            file.write_all(ron::to_string(self).map_err(io::Error::other)?.as_bytes())?;
            file.lock_shared()?;
            fs::rename(&draft, &path)?;
            Ok(file)
        };
        let file = write().map_err(|cause: io::Error| {
            io::Error::new(cause.kind(), format!("cannot announce the game in {}: {cause}", folder.display()))
        })?;
        Ok(Posted { path, _lock: file })
    }

    /// The games that are running, the last to start first. It clears away the files of dead ones.
    pub fn read_all(folder: &Path) -> Vec<Self> {
        let paths = || fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths().filter(|path| is_abandoned_recording(path)).for_each(|path| _ = fs::remove_file(path));
        let read = |path: PathBuf| {
            let (file, mut text) = (File::open(&path).ok()?, String::new());
            (&file).take(MOST_BYTES).read_to_string(&mut text).ok()?;
            let announcement: Self = ron::from_str(&text).ok()?;
            if file.try_lock().is_ok() {
                let _ = fs::remove_file(&path);
                return None;
            }
            Some((file.metadata().ok()?.modified().ok(), announcement))
        };
        let is_ours = |path: &PathBuf| path.extension().is_some_and(|end| end == EXTENSION) && path.is_file();
        let mut games: Vec<_> = paths().filter(is_ours).filter_map(read).collect();
        games.sort_by_key(|(started, _)| std::cmp::Reverse(*started));
        games.into_iter().map(|(_, game)| game).collect()
    }
}

fn is_abandoned_recording(path: &Path) -> bool {
    let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
    path.extension().is_some_and(|end| end == RECORDING_EXTENSION)
        && !path.with_extension(EXTENSION).exists()
        && age().is_some_and(|age| age > RECORDING_LIFE)
}

/// On Windows, the user's own folders are private already.
fn create_private(folder: &Path, path: &Path) -> io::Result<File> {
    let (mut folders, mut options) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        options.mode(0o600);
    }
    folders.recursive(true).create(folder)?;
    options.read(true).write(true).create_new(true).open(path)
}

impl Posted {
    /// Creates an empty private file beside the announcement, for a recording, and returns its path.
    pub(super) fn create_recording_file(&self) -> io::Result<PathBuf> {
        let path = self.path.with_extension(RECORDING_EXTENSION);
        let _ = fs::remove_file(&path);
        create_private(path.parent().unwrap_or(&path), &path)?;
        Ok(path)
    }
}

impl Drop for Posted {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
