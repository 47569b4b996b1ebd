//! The recording from which an attached editor reads the map and every agent's past.
//!
//! Only its path goes over the link. So the traffic stays small, and the past outlives a game that crashes.

use std::time::{Duration, Instant};

use super::announcement::Posted;
use super::messages::LiveRecording;
use crate::{Engine, Error, Host};

/// How often the recording is written while an editor is attached.
const WRITE_EVERY: Duration = Duration::from_millis(100);

/// Starts a recording beside the announcement, unless there is one already.
pub(super) fn start<H: Host>(engine: &mut Engine<H>, posted: &Posted) -> Result<(), Error> {
    if engine.observer.tap.is_none() {
        let path = posted.create_recording_file()?;
        engine.record(&path).inspect_err(|_| _ = std::fs::remove_file(&path))?;
        engine.observer.tap.iter_mut().for_each(|tap| tap.is_for_editor = true);
    }
    Ok(())
}

/// Ends and deletes a recording that [`start`] has begun.
pub(super) fn stop<H: Host>(engine: &mut Engine<H>) {
    if let Some(tap) = engine.observer.tap.take_if(|tap| tap.is_for_editor) {
        let path = tap.path.clone();
        drop(tap);
        // A temporary file that stays is swept away later, with those of games that have crashed.
        let _ = std::fs::remove_file(path);
    }
}

pub(super) fn describe<H: Host>(engine: &Engine<H>) -> Option<LiveRecording> {
    // A path that is not UTF-8 cannot be sent.
    let tap = engine.observer.tap.as_ref().filter(|tap| tap.path.to_str().is_some())?;
    Some(LiveRecording { path: tap.path.clone(), frame: tap.frame(), is_for_editor: tap.is_for_editor })
}

/// When the recording was last written for the editor, and up to which frame.
pub(super) struct Written {
    at: Instant,
    frame: u64,
}

impl Written {
    pub(super) fn new() -> Self {
        Self { at: Instant::now(), frame: 0 }
    }

    /// Has the recording written if that is due, or if the game has paused on a later frame.
    pub(super) fn keep_up<H: Host>(&mut self, engine: &mut Engine<H>) {
        let is_paused = engine.is_paused();
        let Some(tap) = &mut engine.observer.tap else { return };
        if self.at.elapsed() >= WRITE_EVERY || (is_paused && tap.frame() != self.frame) {
            tap.write_now();
            *self = Self { at: Instant::now(), frame: tap.frame() };
        }
    }
}
