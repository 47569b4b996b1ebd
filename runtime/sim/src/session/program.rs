//! Both ends of a session with a game's own program.
//!
//! The editor starts `PROGRAM serve FOLDER`, where the folder is private and temporary. The program announces a port
//! there, as a game does for `Engine::listen`, and the editor connects with the token. Standard output would not do,
//! because the game may print to it. Each end has a thread that only moves messages, so the program ends when the
//! editor does, even if the game hangs.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use sortie::tools::link::{Announcement, Connection, Listener, MESSAGE_BYTES};
use sortie_language::wording::printable;

use super::channel::Received;
use super::wire::{Codec, Sent};
use super::{Backend, Request};
use crate::{AnyGame, Progress};

/// How long each end waits for the other to appear.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long a program whose link has broken gets to exit, so that its status can be told.
const EXIT_WITHIN: Duration = Duration::from_secs(2);
/// How often the socket, which never blocks, is looked at.
const POLL: Duration = Duration::from_millis(1);
/// The last lines of the program's standard error that are shown after it has ended.
const LAST_LINES: usize = 6;

/// Each of the program's messages. An error is its last word.
type Answer = Result<Sent, String>;

/// Runs the program's end, until the editor leaves.
pub(crate) fn serve(game: &AnyGame, folder: &Path) -> io::Result<()> {
    let (mut listener, began) = (Listener::open(&game.info().name, folder)?, Instant::now());
    let mut connection = loop {
        match listener.admit(false) {
            Some(connection) => break connection,
            None if began.elapsed() > PATIENCE => return Err(io::Error::other("no editor has connected")),
            None => std::thread::sleep(POLL),
        }
    };
    drop(listener);
    let (server, mut codec) = (Backend::InProcess(Some(game.clone())).connect(), Codec::default());
    loop {
        match connection.flush().and_then(|_| connection.receive(MESSAGE_BYTES)) {
            Ok(Some(request)) => server.send(request),
            Ok(None) => match server.receive_within(POLL) {
                Ok(message) => {
                    message.map_or(Ok(()), |message| connection.send(&Answer::Ok(codec.encode(message))))?
                }
                Err(reason) => return connection.send(&Answer::Err(reason)),
            },
            Err(cause) if cause.kind() == io::ErrorKind::InvalidData => return Err(cause),
            Err(_) => return Ok(()),
        }
    }
}

/// Runs the editor's end, until the editor drops its channel or the program ends. Returns what happened.
pub(super) fn drive(
    path: &Path,
    inbox: &Receiver<Request>,
    outbox: &Sender<Received>,
    cancellation: &Progress,
) -> String {
    let started = tempfile::tempdir().and_then(|folder| {
        let mut command = Command::new(path);
        command.arg("serve").arg(folder.path()).stdin(Stdio::null()).stderr(Stdio::piped());
        Ok((command.spawn()?, folder))
    });
    let (mut child, folder) = match started {
        Ok(started) => started,
        Err(cause) => return format!("cannot start {}: {cause}", path.display()),
    };
    let last_lines = echo_errors(&mut child);
    let outcome = connect(&mut child, folder.path(), cancellation)
        .and_then(|connection| relay(connection, inbox, outbox));
    let began = Instant::now();
    while outcome.is_err() && began.elapsed() < EXIT_WITHIN && matches!(child.try_wait(), Ok(None)) {
        std::thread::sleep(POLL);
    }
    let status = child.try_wait().ok().flatten();
    _ = child.kill().and_then(|()| child.wait());
    let reason = match (outcome, status) {
        (Ok(last_word), _) => return last_word,
        (Err(_), Some(status)) => format!("the game's program has ended ({status})"),
        (Err(cause), None) => format!("the link to the game's program has failed: {cause}"),
    };
    let lines = last_lines.recv_timeout(EXIT_WITHIN).unwrap_or_default();
    Vec::from_iter([reason].into_iter().chain(lines)).join("\n")
}

/// Copies the program's standard error to this process's. The channel gives the last lines once the program has ended.
fn echo_errors(child: &mut Child) -> Receiver<VecDeque<String>> {
    let ((sender, receiver), errors) = (channel(), child.stderr.take());
    let echo = move || {
        let mut last = VecDeque::new();
        for line in
            errors.into_iter().flat_map(|errors| BufReader::new(errors).split(b'\n')).map_while(Result::ok)
        {
            _ = io::stderr().write_all(&[&line[..], b"\n"].concat());
            last.push_back(printable(&String::from_utf8_lossy(&line[..line.len().min(300)])));
            last.drain(..last.len().saturating_sub(LAST_LINES));
        }
        _ = sender.send(last);
    };
    // Without the thread the pipe closes, and only the program's messages are lost.
    _ = std::thread::Builder::new().name("sortie echo".to_owned()).spawn(echo);
    receiver
}

fn connect(child: &mut Child, folder: &Path, cancellation: &Progress) -> io::Result<Connection> {
    let began = Instant::now();
    while began.elapsed() < PATIENCE && child.try_wait()?.is_none() && cancellation.check().is_ok() {
        if let Some(announcement) = Announcement::read_all(folder).first() {
            return announcement.connect();
        }
        std::thread::sleep(5 * POLL);
    }
    Err(io::Error::other("it does not answer; does its `main` call `sortie_sim::main`?"))
}

/// Moves messages both ways. Returns the server's last word, which is empty if it was the editor that left.
fn relay(
    mut connection: Connection,
    inbox: &Receiver<Request>,
    outbox: &Sender<Received>,
) -> io::Result<String> {
    let mut codec = Codec::default();
    loop {
        connection.flush()?;
        match connection.receive::<Answer>(MESSAGE_BYTES)? {
            Some(Ok(sent)) => _ = outbox.send(Ok(codec.decode(sent)?)),
            Some(Err(last_word)) => return Ok(last_word),
            None => match inbox.recv_timeout(POLL) {
                Ok(request) => connection.send(&request)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(String::new()),
            },
        }
    }
}
