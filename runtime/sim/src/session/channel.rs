//! The editor's end of a session.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use super::{Job, JobHandle, Message, Request, program, server};
use crate::{AnyGame, Progress};

/// Where a game's code runs.
#[derive(Clone, Debug)]
pub enum Backend {
    /// On threads of this process. With no game, only tree tests can run.
    InProcess(Option<AnyGame>),
    /// In this program, which calls [`main`](crate::main). Each channel starts the program anew.
    Program(PathBuf),
    /// Nowhere: the server plays this recording. It can seek and select, but refuses any change.
    Recording(PathBuf),
}

/// A message, or last of all the reason why there will be no more.
pub(super) type Received = Result<Message, String>;

impl Backend {
    /// Starts a server. If that fails, the channel says why.
    pub fn connect(&self) -> Channel {
        let ((requests, inbox), (outbox, messages)) = (channel(), channel());
        let (backend, cancellation, last_word) = (self.clone(), Progress::default(), outbox.clone());
        let work = {
            let cancellation = cancellation.clone();
            move || match backend {
                Self::InProcess(game) => server::run(game.as_ref(), &inbox, &outbox, &cancellation),
                Self::Recording(path) => super::playback::run(&path, &inbox, &outbox, &cancellation),
                Self::Program(path) => {
                    _ = outbox.send(Err(program::drive(&path, &inbox, &outbox, &cancellation)))
                }
            }
        };
        let thread = std::thread::Builder::new().name("sortie game".to_owned()).stack_size(8 << 20);
        if let Err(cause) = thread.spawn(work) {
            _ = last_word.send(Err(format!("cannot start a thread: {cause}")));
        }
        Channel { requests, messages, cancellation }
    }

    /// Starts `job` on a server of its own.
    pub fn start_job(&self, job: Job) -> JobHandle {
        let channel = self.connect();
        channel.send(Request::Job(Box::new(job)));
        JobHandle { channel, progress: (0, 0) }
    }
}

/// A connection to one server. Dropping it stops the server, and ends a game's program even if that hangs.
pub struct Channel {
    requests: Sender<Request>,
    messages: Receiver<Received>,
    cancellation: Progress,
}

impl Channel {
    /// Queues a request. If the server has gone, [`try_receive`](Self::try_receive) says so.
    pub fn send(&self, request: Request) {
        _ = self.requests.send(request);
    }

    /// Returns the next message, if one has come.
    ///
    /// # Errors
    /// Why the server has gone, such as "the game's program ended (exit status: 3)", perhaps followed by lines of
    /// what it last printed. Only the first error has the true reason.
    pub fn try_receive(&self) -> Result<Option<Message>, String> {
        self.receive_within(Duration::ZERO)
    }

    /// Returns the next message as [`try_receive`](Self::try_receive) does, but waits up to `patience` for it.
    pub fn receive_within(&self, patience: Duration) -> Result<Option<Message>, String> {
        match self.messages.recv_timeout(patience) {
            Ok(received) => received.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err("the game has stopped".to_owned()),
        }
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}
