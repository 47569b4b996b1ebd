//! Reads a tree folder as it is in the last commit, by running the user's `git`.
//!
//! A repository's configuration can name programs for git to run, such as filters, pagers and file monitors. Only
//! plumbing commands that read objects are used, as those run none, and they change nothing in the repository. No
//! file's name is ever an argument.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread::JoinHandle;

use egui::Context;
use sortie::{Source, Sources};
use sortie_language::is_clutter_name;

/// Git is asked this often whether there is a new commit.
const POLL_SECONDS: f64 = 2.0;

/// The tree folder as it is in a commit.
pub(crate) struct Commit {
    id: String,
    /// The start of the commit's id, and the first line of its message.
    pub(super) title: String,
    pub(super) files: Sources,
    /// The files that are symbolic links, whose text the commit does not hold.
    pub(super) links: BTreeSet<String>,
}

/// A commit, or the reason why there is none.
type Reading = Result<Arc<Commit>, &'static str>;

const NO_COMMIT: &str = "this folder is not in a git repository that has a commit";
const UNREADABLE: &str = "git could not read the last commit";

impl Commit {
    /// Reads the last commit's version of `folder`. Returns `known` if that is still the last commit.
    pub(crate) fn last(folder: &Path, known: Option<Arc<Self>>) -> Reading {
        let id = git(folder, &["rev-parse", "--verify", "--quiet", "HEAD"], "")?.ok_or(NO_COMMIT)?;
        let id = String::from_utf8_lossy(&id).trim().to_owned();
        if let Some(known) = known.filter(|known| known.id == id) {
            return Ok(known);
        }
        let listing = git(folder, &["ls-tree", "-r", "-z", &id], "")?.ok_or(UNREADABLE)?;
        let listing = String::from_utf8_lossy(&listing);
        let (links, files): (Vec<_>, Vec<_>) =
            listing.split('\0').filter_map(ron_file).partition(|file| file.is_link);
        let wanted = std::iter::once(id.as_str()).chain(files.iter().map(|file| file.id));
        let wanted: String = wanted.flat_map(|id| [id, "\n"]).collect();
        let objects = git(folder, &["cat-file", "--batch"], &wanted)?.ok_or(UNREADABLE)?;
        let mut rest = objects.as_slice();
        let header = String::from_utf8_lossy(next_object(&mut rest).ok_or(UNREADABLE)?);
        let subject =
            header.split_once("\n\n").and_then(|(_, message)| message.lines().next()).unwrap_or_default();
        let source =
            |file: &ListedFile| Some(Source::from_bytes(file.name, next_object(&mut rest)?.to_vec()));
        let files = files.iter().map(source).collect::<Option<_>>().ok_or(UNREADABLE)?;
        let links = links.iter().map(|link| link.name.to_owned()).collect();
        Ok(Arc::new(Self { title: format!("{id:.7} {subject:.100}"), id, files, links }))
    }
}

struct ListedFile<'l> {
    name: &'l str,
    id: &'l str,
    is_link: bool,
}

/// Reads an entry of `git ls-tree`, if it is a file that the editor would open.
fn ron_file(entry: &str) -> Option<ListedFile<'_>> {
    let (about, path) = entry.split_once('\t')?;
    let ((mode, id), (name, extension)) = (about.split_once(" blob ")?, path.rsplit_once('.')?);
    let is_opened = extension.eq_ignore_ascii_case("ron") && !path.split('/').any(is_clutter_name);
    is_opened.then_some(ListedFile { name, id, is_link: mode == "120000" })
}

/// Takes the next object from the output of `git cat-file --batch`: a line that ends with its size, and its bytes.
fn next_object<'o>(output: &mut &'o [u8]) -> Option<&'o [u8]> {
    let (header, rest) = output.split_at(output.iter().position(|&byte| byte == b'\n')? + 1);
    let size = str::from_utf8(header).ok()?.trim_end().rsplit(' ').next()?.parse().ok()?;
    let (object, rest) = rest.split_at_checked(size)?;
    *output = rest.get(1..)?;
    Some(object)
}

/// Runs git in `folder`, and returns its output, or `None` if it reports a failure.
fn git(folder: &Path, arguments: &[&str], input: &str) -> Result<Option<Vec<u8>>, &'static str> {
    let mut command = Command::new("git");
    // A partial clone would otherwise fetch what it lacks.
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
    // Under a git hook, these would point to another repository than the folder's.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    command.args(["-c", "core.fsmonitor=false", "-C"]).arg(Path::new(".").join(folder)).args(arguments);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().map_err(|_| "git is not installed")?;
    let stdin = child.stdin.take();
    // Git answers while it reads, so writing everything first could leave both sides waiting on a full pipe.
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    });
    Ok(output.ok().filter(|output| output.status.success()).map(|output| output.stdout))
}

/// Keeps the last commit up to date on another thread, as git can be slow.
#[derive(Default)]
pub(super) struct CommitWatch {
    folder: Option<PathBuf>,
    reading: Option<Reading>,
    job: Option<JoinHandle<Reading>>,
    /// The time at which to ask git again.
    due: f64,
}

impl CommitWatch {
    /// Returns the last commit, or the reason why there is none.
    pub(super) fn commit(&self) -> Result<&Commit, &'static str> {
        match &self.reading {
            Some(reading) => reading.as_deref().map_err(|reason| *reason),
            None if self.folder.is_some() => Err("git has yet to answer"),
            None => Err("these trees are not in a folder"),
        }
    }

    pub(super) fn update(&mut self, folder: Option<&Path>, ctx: &Context) {
        if self.folder.as_deref() != folder {
            *self = Self { folder: folder.map(Path::to_owned), ..Self::default() };
        }
        let Some(folder) = self.folder.clone() else { return };
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            (self.reading, self.due) = (job.join().ok(), ctx.time() + POLL_SECONDS);
        }
        if self.job.is_none() && ctx.time() >= self.due {
            let known = self.reading.clone().and_then(Result::ok);
            self.job = Some(std::thread::spawn(move || Commit::last(&folder, known)));
        }
        ctx.request_repaint_after_secs(if self.job.is_some() { 0.1 } else { (self.due - ctx.time()) as f32 });
    }
}
