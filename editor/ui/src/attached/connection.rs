//! The thread that finds a game and stays connected. A window that is hidden draws no frames, and
//! the game must not take that for a vanished editor.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use sortie::Manifest;
use sortie::tools::link::{Announcement, Client, Request, Update, announcements_folder};

use super::Attach;

const LOOK_EVERY: Duration = Duration::from_millis(250);
const PING_EVERY: Duration = Duration::from_millis(500);
const READ_EVERY: Duration = Duration::from_millis(5);
/// How long a game has to let the editor in, before others are tried.
const WELCOME_WITHIN: Duration = Duration::from_secs(3);

pub(super) enum LinkEvent {
    /// There is no connection, for this reason.
    Waiting(String),
    Connected(String, Manifest),
    Update(Box<Update>),
}

/// The thread ends when these are dropped.
pub(super) fn connect(
    attach: Attach,
    state_folder: Option<PathBuf>,
) -> (Sender<Request>, Receiver<LinkEvent>) {
    let ((orders, requests), (tell, events)) = (channel(), channel());
    let mut connection =
        Connection { attach, state_folder, requests, tell: tell.clone(), last_reason: String::new() };
    let thread = std::thread::Builder::new().name("sortie link".to_owned());
    if let Err(cause) = thread.spawn(move || while connection.look_for_games().is_some() {}) {
        let _ = tell.send(LinkEvent::Waiting(format!("Cannot start a thread: {cause}")));
    }
    (orders, events)
}

struct Connection {
    attach: Attach,
    state_folder: Option<PathBuf>,
    requests: Receiver<Request>,
    tell: Sender<LinkEvent>,
    last_reason: String,
}

impl Connection {
    /// Tries each game that fits. `None` when the editor has closed.
    fn look_for_games(&mut self) -> Option<()> {
        let reason = match announcements_folder(self.state_folder.as_deref()) {
            Ok(folder) => self.try_games(&Announcement::read_all(&folder))?,
            Err(cause) => format!("Cannot look for games: {cause}"),
        };
        if reason != self.last_reason {
            self.last_reason.clone_from(&reason);
            self.tell.send(LinkEvent::Waiting(reason)).ok()?;
        }
        std::thread::sleep(LOOK_EVERY);
        self.drop_requests()
    }

    /// Why there is no connection afterwards.
    fn try_games(&mut self, games: &[Announcement]) -> Option<String> {
        let wanted = match &self.attach {
            Attach::Latest => None,
            Attach::Named(name) => Some(name.clone()),
        };
        let names: Vec<&str> = games.iter().map(|game| game.name.as_str()).collect();
        let mut reason = match &wanted {
            Some(name) if names.is_empty() => format!("Waiting for {name} to start"),
            Some(name) => format!("Waiting for {name} to start. Running now: {}", names.join(", ")),
            None => "Waiting for a game to start".to_owned(),
        };
        for game in games.iter().filter(|game| wanted.as_ref().is_none_or(|name| *name == game.name)) {
            match welcome(game) {
                Ok((client, manifest)) => return self.stay(client, &game.name, manifest),
                Err(cause) => reason = format!("Cannot attach to {}: {cause}", game.name),
            }
        }
        Some(reason)
    }

    /// Why the connection ended.
    fn stay(&mut self, mut client: Client, name: &str, manifest: Manifest) -> Option<String> {
        // After a restart it is this game that is wanted, whatever else has started since.
        self.attach = Attach::Named(name.to_owned());
        self.last_reason.clear();
        self.drop_requests()?;
        self.tell.send(LinkEvent::Connected(name.to_owned(), manifest)).ok()?;
        let mut last_sent = Instant::now();
        loop {
            let request = match self.requests.recv_timeout(READ_EVERY) {
                Ok(request) => Some(request),
                Err(RecvTimeoutError::Timeout) => (last_sent.elapsed() > PING_EVERY).then_some(Request::Ping),
                Err(RecvTimeoutError::Disconnected) => return None,
            };
            let sent = request.map_or(Ok(()), |request| {
                last_sent = Instant::now();
                client.send(&request)
            });
            match sent.and_then(|()| client.receive()) {
                Ok(None) => {}
                Ok(Some(update)) => self.tell.send(LinkEvent::Update(Box::new(update))).ok()?,
                Err(cause) if is_hang_up(&cause) => return Some(format!("Waiting for {name} to start")),
                Err(cause) => return Some(format!("Lost {name}: {cause}")),
            }
        }
    }

    /// Requests made with no game there are not for the next one.
    fn drop_requests(&self) -> Option<()> {
        self.requests.try_iter().for_each(drop);
        (self.requests.try_recv().err() != Some(TryRecvError::Disconnected)).then_some(())
    }
}

fn welcome(game: &Announcement) -> io::Result<(Client, Manifest)> {
    let (mut client, began) = (Client::connect(game)?, Instant::now());
    while began.elapsed() < WELCOME_WITHIN {
        client.receive()?;
        if let Some(manifest) = client.manifest().cloned() {
            return Ok((client, manifest));
        }
        std::thread::sleep(READ_EVERY);
    }
    Err(io::Error::other("it does not answer; does it call `engine.update()` on each frame?"))
}

fn is_hang_up(error: &io::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe)
}
