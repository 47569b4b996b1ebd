//! Recordings: what comes back, files in bad shape, and the list of agents that look stuck.

mod contents;
mod damage;
mod files;
mod random_games;
mod sections;
mod stuck;

use std::ops::ControlFlow;
use std::path::PathBuf;

use sortie::recording::{RecordOptions, RecordedTick, Recording};
use sortie::{AgentId, Engine, Trace};
use tempfile::TempDir;

use crate::support::Game;

/// The frames after which a chunk ends, however fast they come.
const CHUNK_FRAMES: usize = 600;

/// A path for a recording, in a folder that lasts as long as this does.
struct Spot {
    folder: TempDir,
    path: PathBuf,
}

impl Spot {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: folder.path().join("game.sortie"), folder }
    }

    fn options(&self) -> RecordOptions {
        RecordOptions::new(&self.path).without_gaps()
    }

    /// Ends the engine's recording, and opens it.
    fn finish(&self, engine: &mut Engine<Game>) -> Recording {
        engine.stop_recording().unwrap();
        let recording = Recording::open(&self.path).unwrap();
        assert_eq!(recording.warning(), None);
        recording
    }
}

/// Returns what `read` makes of each of the agent's ticks.
fn ticks<T>(recording: &Recording, agent: AgentId, mut read: impl FnMut(&RecordedTick) -> T) -> Vec<T> {
    let mut all = Vec::new();
    let visit = |tick: &RecordedTick| {
        all.push(read(tick));
        ControlFlow::Continue(())
    };
    recording.ticks(agent, recording.frames(), visit).unwrap();
    all
}

fn traces(recording: &Recording, agent: AgentId) -> Vec<Trace> {
    ticks(recording, agent, |tick| tick.trace())
}

/// Lets `frames` go by in which nobody is ticked and no time passes. It is a quick way to a chunk's end.
fn skip_frames(engine: &mut Engine<Game>, frames: usize) {
    (0..frames).for_each(|_| engine.begin_frame(0.0, 0.0));
}
