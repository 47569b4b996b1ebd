//! The channel to a simulation's server, and whether that server is still fit to use.

use std::time::{Duration, Instant, SystemTime};

use sortie_sim::GameInfo;
use sortie_sim::session::{Backend, Channel, Message, Request};

/// How long a game's program has to introduce itself when the editor opens.
const HELLO_WITHIN: Duration = Duration::from_secs(10);
/// A game that leaves a request unanswered for this long is said not to answer.
const ANSWER_WITHIN: Duration = Duration::from_secs(3);

pub(crate) struct Connection {
    pub(super) backend: Backend,
    /// The channel, or the reason why it failed.
    channel: Result<Channel, String>,
    /// The [`program_stamp`] from just before the program was started.
    stamp: Option<(SystemTime, u64)>,
    /// The number of requests that no frame has answered yet.
    awaited: usize,
    /// When the wait for the next frame began.
    waiting_since: Instant,
}

impl Connection {
    pub(crate) fn open(backend: Backend) -> Self {
        let stamp = program_stamp(&backend);
        Self { channel: Ok(backend.connect()), backend, stamp, awaited: 0, waiting_since: Instant::now() }
    }

    /// Waits for the server's first message, which describes its game.
    pub(crate) fn wait_for_hello(&self) -> Result<GameInfo, String> {
        match self.channel.as_ref()?.receive_within(HELLO_WITHIN)? {
            Some(Message::Hello(info)) => Ok(*info),
            Some(_) => Err("it did not say which game it is".to_owned()),
            None => Err(format!(
                "it has not answered in {} s; does it call `sortie_sim::main`?",
                HELLO_WITHIN.as_secs()
            )),
        }
    }

    /// Sends a request, unless the channel has failed.
    pub(super) fn send(&mut self, request: Request) {
        let Ok(channel) = &self.channel else { return };
        channel.send(request);
        if self.awaited == 0 {
            self.waiting_since = Instant::now();
        }
        self.awaited += 1;
    }

    /// Returns the next message, if one has come. After the last there may be a [`failure`](Self::failure).
    pub(super) fn receive(&mut self) -> Option<Message> {
        let message = self.channel.as_ref().ok()?.try_receive().unwrap_or_else(|reason| {
            (self.channel, self.awaited) = (Err(reason), 0);
            None
        });
        if let Some(Message::Frame(frame)) = &message {
            self.awaited = self.awaited.saturating_sub(frame.served);
            self.waiting_since = Instant::now();
        }
        message
    }

    /// Returns true while a request is unanswered.
    pub(super) fn is_waiting(&self) -> bool {
        self.awaited > 0
    }

    /// Returns the reason why the server has gone, if it has.
    pub(super) fn failure(&self) -> Option<&str> {
        self.channel.as_ref().err().map(String::as_str)
    }

    /// Returns how long the server has owed an answer, if that is too long.
    pub(super) fn silence(&self) -> Option<Duration> {
        Some(self.waiting_since.elapsed()).filter(|&silence| self.is_waiting() && silence >= ANSWER_WITHIN)
    }

    /// Returns true if a restart needs a new server: this one has gone, hangs, or is an older build of the
    /// program.
    pub(super) fn needs_replacing(&self) -> bool {
        // A build removes the program's file for a while, and the running program is better than none.
        let is_rebuilt = program_stamp(&self.backend).is_some_and(|stamp| Some(stamp) != self.stamp);
        self.failure().is_some() || self.silence().is_some() || is_rebuilt
    }
}

/// Returns the time and size of the program's file, which change when the program is built again.
fn program_stamp(backend: &Backend) -> Option<(SystemTime, u64)> {
    let Backend::Program(path) = backend else { return None };
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}
