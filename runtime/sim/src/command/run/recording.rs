//! The recording that `run` or `trace` writes.
//!
//! The engine is given an empty file, and so keeps no earlier recording beside it.

use std::io;
use std::path::Path;

use sortie::Source;
use sortie::recording::RecordOptions;

use super::output::Output;
use super::outputs::{OutputFlags, failure};
use crate::command::console::CommandResult;

/// Unless it is [kept](Self::keep), any file that was there before is left as it was.
pub struct RecordingOutput<'p>(Output<'p>);

impl<'p> RecordingOutput<'p> {
    /// Refuses a path that `run` would refuse. `inputs` are the files that were read, from the tree folder
    /// `folder`.
    pub fn check(path: &Path, inputs: &[&Source], folder: Option<&Path>) -> CommandResult {
        OutputFlags::recording(path).check_paths(inputs, folder, None)
    }

    /// Opens the file, and has `record` start the engine's recording.
    pub fn start(
        path: &'p Path,
        is_watched: bool,
        record: impl FnOnce(RecordOptions) -> Result<(), sortie::Error>,
    ) -> CommandResult<Self> {
        let needs_file = || failure(path)(io::Error::other("a recording needs a file of its own"));
        let is_new = !path.exists();
        // Opening a pipe could block.
        if !is_new && !path.is_file() {
            return Err(needs_file());
        }
        let mut output = Output::open(path).map_err(failure(path))?;
        let mut place = output.draft_path().ok_or_else(needs_file)?.to_owned();
        // Others may want to follow it as it grows, and a process that is killed then leaves it under its
        // name.
        if is_watched || is_new {
            output.publish().map_err(failure(path))?;
            path.clone_into(&mut place);
        }
        record(RecordOptions::new(place).without_gaps())?;
        Ok(Self(output))
    }

    /// Puts the file in its place, and keeps the old one aside. `stopped` is the result of ending the
    /// recording.
    pub(super) fn publish(mut self, stopped: Result<(), sortie::Error>) -> CommandResult<Output<'p>> {
        stopped?;
        self.0.publish().map_err(failure(self.0.path))?;
        Ok(self.0)
    }

    /// Puts the file in its place for good. `stopped` is the result of ending the recording.
    pub fn keep(self, stopped: Result<(), sortie::Error>) -> CommandResult {
        self.publish(stopped).map(Output::keep)
    }
}
