//! A server that plays a recording.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use sortie::recording::{Recording, RecordingError};

use super::channel::Received;
use super::{Frame, Message, Request};
use crate::error::guard;
use crate::timeline::recorded::{Playback, StuckSearch};
use crate::{GameInfo, GameResult, Progress};

/// Serves until the editor drops its channel.
pub(super) fn run(
    path: &Path,
    inbox: &Receiver<Request>,
    outbox: &Sender<Received>,
    cancellation: &Progress,
) {
    let served = guard(|| "in Sortie's own code".to_owned(), || Ok(serve(path, inbox, outbox, cancellation)));
    if let Err(error) = served.unwrap_or_else(|panic| Err(panic.into())) {
        _ = outbox.send(Err(error.to_string()));
    }
}

fn serve(
    path: &Path,
    inbox: &Receiver<Request>,
    outbox: &Sender<Received>,
    cancellation: &Progress,
) -> GameResult {
    let recording = Recording::open(path)?;
    let info = GameInfo {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        manifest: recording.manifest()?,
        files: recording.trees().flat_map(|outline| outline.sources.iter().cloned()).collect(),
        default_scenario: None,
    };
    // A send fails only when the editor has gone, and then the inbox ends too.
    _ = outbox.send(Ok(Message::Hello(Box::new(info))));
    let history = outbox.clone();
    let playback =
        Playback::new(recording, Arc::new(move |change| _ = history.send(Ok(Message::History(change)))));
    let mut server = Server { playback, has_begun: false, search: None, outbox: outbox.clone() };
    while let Ok(first) = inbox.recv() {
        let answer = match first {
            Request::Job(job) => Message::Done(Box::new(job.run(None, cancellation))),
            first => Message::Frame(Box::new(server.serve_all([first].into_iter().chain(inbox.try_iter())))),
        };
        _ = outbox.send(Ok(answer));
    }
    Ok(())
}

struct Server {
    playback: Playback,
    has_begun: bool,
    search: Option<StuckSearch>,
    outbox: Sender<Received>,
}

impl Server {
    fn serve_all(&mut self, batch: impl Iterator<Item = Request>) -> Frame {
        let mut frame = Frame::default();
        for request in batch {
            frame.served += 1;
            if !std::mem::replace(&mut self.has_begun, true) || matches!(request, Request::Start { .. }) {
                self.playback.begin();
                (frame.has_begun, frame.has_stopped) = (true, false);
            }
            if let Err(error) = self.serve(request, &mut frame) {
                frame.report = Some(error.to_string());
            }
        }
        Frame { moment: Some(self.playback.moment()), ..frame }
    }

    fn serve(&mut self, request: Request, frame: &mut Frame) -> Result<(), RecordingError> {
        match request {
            Request::Advance { steps, .. } => frame.has_stopped = self.playback.advance(steps),
            Request::Step => frame.has_stopped = self.playback.advance(1),
            Request::Seek(step) => self.playback.seek(step),
            Request::Select(subjects) => self.playback.select(subjects),
            Request::SelectNeighbour { is_next } => self.playback.select_neighbour(is_next),
            Request::SelectAt(place) => self.playback.select_at(&place)?,
            Request::Refresh => self.playback.refresh()?,
            Request::FindStuck => {
                let outbox = self.outbox.clone();
                self.search =
                    Some(self.playback.find_stuck(move |list| _ = outbox.send(Ok(Message::Stuck(list)))));
            }
            Request::Toggle(_) => frame.report = Some("a recording has no breakpoints".to_owned()),
            Request::Tell(_)
            | Request::SetFact(..)
            | Request::Order(_)
            | Request::Press(_)
            | Request::Show(_) => {
                frame.report = Some("a recording cannot be changed".to_owned());
            }
            // The others need only their frame.
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
