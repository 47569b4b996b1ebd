//! The list of agents that look stuck. Only a recording has one, so a running game's past is recorded to get
//! it.

use std::sync::Arc;

use sortie::draw::Subject;
use sortie::recording::{RecordOptions, Recording, Stuck};

use super::Directory;
use crate::error::guard;
use crate::timeline::past::{Past, ReplayError};
use crate::timeline::player::Player;
use crate::{GameResult, Progress};

/// The episodes, the worst first, each with whom to select for it; or why they are not known.
pub(crate) type StuckList = Result<Vec<(Subject, Stuck)>, String>;

/// Returns the recording's episodes, each with whom to select for it.
pub(crate) fn stuck_list(recording: &Recording) -> Vec<(Subject, Stuck)> {
    let mut directory = Directory::default();
    recording.stuck().iter().map(|stuck| directory.name_stuck(recording, stuck)).collect()
}

/// A thread that makes a [`StuckList`]. Dropping this stops it, and then no list is sent.
pub(crate) struct StuckSearch(Progress);

impl StuckSearch {
    pub(super) fn start(
        send: impl Fn(StuckList) + Send + Sync + 'static,
        search: impl FnOnce(&Progress) -> GameResult<Vec<(Subject, Stuck)>> + Send + 'static,
    ) -> Self {
        let (cancellation, send) = (Progress::default(), Arc::new(send));
        let work = {
            let (cancellation, send) = (cancellation.clone(), Arc::clone(&send));
            move || {
                let found =
                    guard(|| "in the search for stuck agents".to_owned(), || Ok(search(&cancellation)));
                if cancellation.check().is_ok() {
                    send(found.unwrap_or_else(|panic| Err(panic.into())).map_err(|error| error.to_string()));
                }
            }
        };
        let thread = std::thread::Builder::new().name("sortie stuck".to_owned()).stack_size(8 << 20);
        if let Err(cause) = thread.spawn(work) {
            send(Err(format!("cannot start a thread: {cause}")));
        }
        Self(cancellation)
    }

    /// Starts to search a running game's `past`. The frames in the list are its steps.
    pub(in crate::timeline) fn in_past(past: Past, send: impl Fn(StuckList) + Send + Sync + 'static) -> Self {
        Self::start(send, move |cancellation| search_past(&past, cancellation))
    }
}

impl Drop for StuckSearch {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn search_past(past: &Past, cancellation: &Progress) -> GameResult<Vec<(Subject, Stuck)>> {
    if past.last() == 0 {
        return Ok(Vec::new());
    }
    let explain = |stop| match stop {
        ReplayError::Mismatch { at, .. } => {
            format!("the game does not repeat: step {at} went another way in a replay")
        }
        ReplayError::Failed(error) => format!("in a replay, {error}"),
    };
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("past.sortie");
    let mut player = Player::before(past, past.first(), Some(1)).map_err(explain)?;
    let options = RecordOptions::new(&path).with_reasons_for(0).with_drawing_every(0.5).without_gaps();
    player.run.engine().record(options)?;
    while player.run.steps < past.last() {
        cancellation.check()?;
        player.replay(past, None).map_err(explain)?;
    }
    player.run.engine().stop_recording()?;
    let mut list = stuck_list(&Recording::open(&path)?);
    for (_, stuck) in &mut list {
        stuck.frames = stuck.seconds.map(|seconds| (seconds / player.run.step_seconds).round() as u64);
    }
    Ok(list)
}
