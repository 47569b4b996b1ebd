//! The files that a run writes: the log, the picture, the recording and snapshots.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use sortie::Source;
use sortie::recording::Recording;

use super::output::{Output, is_same_file};
use super::{RecordingOutput, formats_for};
use crate::command::console::{CommandResult, Failure, tell};
use crate::command::flags::{pair, seconds};
use crate::formats::AnyFormats;
use crate::picture::Tracks;
use crate::{AnyGame, Run};

/// Seconds by which a step may fall short of the time of a snapshot.
const SLACK: f64 = 1e-5;

#[derive(Args, Default)]
pub(super) struct OutputFlags {
    /// Write the game's own log, such as the arena's flight log
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Draw where everybody went
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    picture: Option<PathBuf>,
    /// Record what every agent does, for `edit` and `why`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write a snapshot at S seconds
    #[arg(long, value_name = "S=FILE", value_parser = save_at)]
    save_at: Vec<(f64, PathBuf)>,
}

fn svg_path(text: &str) -> Result<PathBuf, String> {
    match Path::new(text).extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("svg") => {
            Err("the picture is SVG, so its name should end in .svg".into())
        }
        _ => Ok(text.into()),
    }
}

fn save_at(text: &str) -> Result<(f64, PathBuf), String> {
    let (time, file) = pair(text, "S=FILE, such as 30=half.snapshot")?;
    Ok((seconds(time)?, file.into()))
}

impl OutputFlags {
    /// Creates the flags of a command that writes only a recording.
    pub(super) fn recording(path: &Path) -> Self {
        Self { record: Some(path.to_owned()), ..Self::default() }
    }

    /// Refuses outputs that [clash](Self::check_paths), and snapshots outside the run's time.
    pub(super) fn check(
        &self,
        run: &Run,
        inputs: &[&Source],
        folder: Option<&Path>,
        resumed: Option<&Path>,
    ) -> CommandResult {
        self.check_paths(inputs, folder, resumed)?;
        let (start, end) = (run.time(), run.last_step as f64 * run.step_seconds);
        match self.save_at.iter().find(|(time, _)| !(start - SLACK..=end + SLACK).contains(time)) {
            Some((time, _)) => Err(Failure::Usage(format!(
                "cannot save at {time} s: this run goes from {start} s to {end:.2} s"
            ))),
            None => Ok(()),
        }
    }

    /// Refuses outputs that clash with one another, or with what the run has read.
    pub(super) fn check_paths(
        &self,
        inputs: &[&Source],
        folder: Option<&Path>,
        resumed: Option<&Path>,
    ) -> CommandResult {
        let refuse = |path: &Path, why: &str| Err(Failure::Usage(format!("{} {why}", path.display())));
        let reports = self.log.iter().chain(&self.picture).chain(&self.record);
        let paths: Vec<&PathBuf> = reports.clone().chain(self.save_at.iter().map(|(_, path)| path)).collect();
        for (index, path) in paths.iter().enumerate() {
            if paths[..index].iter().any(|earlier| is_same_file(earlier, path)) {
                return refuse(path, "is given for two outputs");
            }
            if let Some(kind @ ("Tree" | "Scenario" | "Tests" | "Manifest" | "Sketches")) =
                Source::from_file("output", path).kind()
            {
                return refuse(path, &format!("is a `{kind}` file, and would be overwritten"));
            }
            if inputs.iter().filter_map(|input| input.path()).any(|input| is_same_file(input, path)) {
                return refuse(path, "is among the trees, and would be overwritten");
            }
            if Recording::is_recording(path) && self.record.as_ref() != Some(path) {
                return refuse(path, "is a recording, and would be overwritten");
            }
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
                if folder.is_some_and(|folder| is_within(path, folder)) {
                    return refuse(
                        path,
                        "is in the tree folder, and would be overwritten or taken for a tree",
                    );
                } else if !(start_of(path).is_empty()
                    || Recording::is_recording(path)
                    || [LOG, SNAPSHOT].iter().any(|own| start_of(path).starts_with(own)))
                {
                    return refuse(path, "is a RON file, and would be overwritten");
                }
            }
        }
        // A later snapshot may take its place, as that is how one file keeps a long run's progress.
        if let Some(path) = reports.clone().find(|path| resumed.is_some_and(|file| is_same_file(file, path)))
        {
            return refuse(path, "is the snapshot to resume, and would be overwritten");
        }
        if let Some(path) = reports.into_iter().find(|path| start_of(path) == SNAPSHOT) {
            return refuse(path, "is a snapshot, and would be overwritten");
        }
        Ok(())
    }
}

/// How such files start.
const LOG: &[u8] = b"{";
const SNAPSHOT: &[u8] = b"Sortie snapshot";

/// Enough of a file to tell its kind. Nothing is read from a pipe or a device.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(SNAPSHOT.len() as u64).read_to_end(&mut start));
    }
    start
}

fn is_within(path: &Path, folder: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|path| path.ancestors().any(|above| is_same_file(above, folder)))
}

/// Unless it is [finished](Self::finish), every file that was there before is left as it was.
pub(super) struct Outputs<'f> {
    log: Option<Log<'f>>,
    picture: Option<(Tracks, Output<'f>)>,
    recording: Option<RecordingOutput<'f>>,
    /// The snapshots that are still to come, with their times.
    snapshots: Vec<(f64, &'f Path, &'f dyn AnyFormats)>,
    /// The files that are in their places.
    written: Vec<Output<'f>>,
}

struct Log<'f> {
    formats: &'f dyn AnyFormats,
    buffer: BufWriter<File>,
    output: Output<'f>,
}

impl<'f> Outputs<'f> {
    /// Finds out now, rather than after a long run, whether the files can be written.
    pub(super) fn open(
        flags: &'f OutputFlags,
        game: &'f AnyGame,
        run: &mut Run,
        is_watched: bool,
    ) -> CommandResult<Self> {
        let mut outputs =
            Self { log: None, picture: None, recording: None, snapshots: Vec::new(), written: Vec::new() };
        for (time, path) in &flags.save_at {
            outputs.snapshots.push((*time, path, formats_for(game, "--save-at")?));
            Output::try_path(path).map_err(failure(path))?;
        }
        if let Some(path) = &flags.picture {
            outputs.picture = Some((Tracks::new(run)?, Output::open(path).map_err(failure(path))?));
        }
        if let Some(path) = &flags.log {
            let (formats, mut output) =
                (formats_for(game, "--log")?, Output::open(path).map_err(failure(path))?);
            // Others may want to follow it as it grows.
            if is_watched || !path.exists() {
                output.publish().map_err(failure(path))?;
            }
            let buffer = BufWriter::new(output.file.try_clone().map_err(failure(path))?);
            outputs.log = Some(Log { formats, buffer, output });
            outputs.with_log(|log| log.formats.log_header(run, &mut log.buffer))?;
        }
        outputs.save_due(run)?;
        if let Some(path) = &flags.record {
            let recording = RecordingOutput::start(path, is_watched, |options| run.engine().record(options))?;
            outputs.recording = Some(recording);
        }
        Ok(outputs)
    }

    /// Takes note of the step just taken.
    pub(super) fn record(&mut self, run: &mut Run) -> CommandResult {
        self.with_log(|log| log.formats.log_step(run, &mut log.buffer))?;
        if let Some((tracks, _)) = &mut self.picture {
            let marks = run.engine().take_marks();
            tracks.record(run, &marks)?;
        }
        self.save_due(run)
    }

    /// Lets others read the log so far.
    pub(super) fn flush(&mut self) -> CommandResult {
        self.with_log(|log| log.buffer.flush())
    }

    fn with_log(&mut self, write: impl FnOnce(&mut Log) -> io::Result<()>) -> CommandResult {
        let Some(mut log) = self.log.take() else { return Ok(()) };
        match write(&mut log) {
            Ok(()) => self.log = Some(log),
            Err(cause) => self.lose_log(&log.output, cause)?,
        }
        Ok(())
    }

    /// A reader of the log may leave when it has seen enough. The run goes on if anything else is awaited.
    fn lose_log(&self, log: &Output, cause: io::Error) -> CommandResult {
        if cause.kind() != ErrorKind::BrokenPipe {
            return Err(failure(log.path)(cause));
        }
        if log.is_standard_output()
            && self.picture.is_none()
            && self.recording.is_none()
            && self.snapshots.is_empty()
            && self.written.is_empty()
        {
            return Err(Failure::PipeClosed);
        }
        tell(format_args!("warning: the reader of {} has left, so the log stops", log.path.display()));
        Ok(())
    }

    fn save_due(&mut self, run: &Run) -> CommandResult {
        let due = Vec::from_iter(
            self.snapshots.extract_if(.., |(time, ..)| run.time() >= *time - SLACK || run.is_over()),
        );
        due.into_iter().try_for_each(|(_, path, formats)| {
            self.write(Output::open(path).map_err(failure(path))?, &formats.snapshot(run))
        })
    }

    fn write(&mut self, mut output: Output<'f>, bytes: &[u8]) -> CommandResult {
        output.file.write_all(bytes).and_then(|()| output.publish()).map_err(failure(output.path))?;
        self.written.push(output);
        Ok(())
    }

    /// Completes only the recording, which is the best account of a game that has failed.
    pub(super) fn keep_recording(self, run: &mut Run) -> CommandResult {
        self.recording.map_or(Ok(()), |recording| recording.keep(run.engine().stop_recording()))
    }

    /// Completes the files, and lets go of the old ones once the summary is printed too.
    pub(super) fn finish(
        mut self,
        run: &mut Run,
        title: &str,
        print_summary: impl FnOnce(&mut Run) -> CommandResult,
    ) -> CommandResult {
        self.flush()?;
        if let Some(Log { output, .. }) = self.log.take() {
            self.write(output, &[])?;
        }
        if let Some((tracks, output)) = self.picture.take() {
            self.write(output, tracks.to_svg(run, title)?.as_bytes())?;
        }
        if let Some(recording) = self.recording.take() {
            self.written.push(recording.publish(run.engine().stop_recording())?);
        }
        for (time, path, _) in &self.snapshots {
            tell(format_args!(
                "warning: {} is not saved, as the run stopped before {time} s",
                path.display()
            ));
        }
        let printed = print_summary(run);
        if matches!(printed, Ok(()) | Err(Failure::PipeClosed)) {
            self.written.into_iter().for_each(Output::keep);
        }
        printed
    }
}

/// Unlike on standard output, a closed pipe is an error here: a file that was asked for is missing.
pub(super) fn failure(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::Input(format!("cannot write {}: {cause}", path.display()))
}
