//! The files that a run writes: the flight log, the picture and snapshots.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use sortie::Source;
use sortie_arena::{Arena, FlightLog, Tracks};

use super::output::{Output, is_same_file};
use crate::arguments::{pair, seconds};
use crate::console::{Failure, Outcome, tell};

/// Seconds by which a step may fall short of the time of a snapshot.
const SLACK: f64 = 1e-5;

#[derive(Args)]
pub(super) struct OutputFlags {
    /// Write the flight log, as JSON Lines
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Draw the tracks from above and from the side
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    picture: Option<PathBuf>,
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
    let (time, file) = pair(text, "S=FILE, such as 30=battle.snapshot")?;
    Ok((seconds(time)?, file.into()))
}

impl OutputFlags {
    /// Refuses outputs that clash with one another, or with what the run has read.
    pub(super) fn check(
        &self,
        arena: &Arena,
        inputs: &[&Source],
        folder: Option<&Path>,
        resumed: Option<&Path>,
    ) -> Outcome {
        let refuse = |path: &Path, why: &str| Err(Failure::Usage(format!("{} {why}", path.display())));
        let reports = self.log.iter().chain(&self.picture);
        let paths: Vec<&PathBuf> = reports.clone().chain(self.save_at.iter().map(|(_, path)| path)).collect();
        for (index, path) in paths.iter().enumerate() {
            if paths[..index].iter().any(|earlier| is_same_file(earlier, path)) {
                return refuse(path, "is given for two outputs");
            }
            if let Some(kind @ ("Tree" | "Scenario" | "Tests" | "Manifest")) =
                Source::from_file("output", path).kind()
            {
                return refuse(path, &format!("is a `{kind}` file, and would be overwritten"));
            }
            if inputs.iter().filter_map(|input| input.path()).any(|input| is_same_file(input, path)) {
                return refuse(path, "is among the trees, and would be overwritten");
            }
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
                if folder.is_some_and(|folder| is_within(path, folder)) {
                    return refuse(
                        path,
                        "is in the tree folder, and would be overwritten or taken for a tree",
                    );
                } else if !(start_of(path).is_empty()
                    || [LOG, SNAPSHOT].iter().any(|own| start_of(path).starts_with(own)))
                {
                    return refuse(path, "is a RON file, and would be overwritten");
                }
            }
        }
        // A later snapshot may take its place, as that is how one file keeps a long battle's progress.
        if let Some(path) = reports.clone().find(|path| resumed.is_some_and(|file| is_same_file(file, path)))
        {
            return refuse(path, "is the snapshot to resume, and would be overwritten");
        }
        if let Some(path) = reports.into_iter().find(|path| start_of(path) == SNAPSHOT) {
            return refuse(path, "is a snapshot, and would be overwritten");
        }
        let (start, end) = (arena.time(), arena.total_steps() as f64 * arena.step_seconds());
        match self.save_at.iter().find(|(time, _)| !(start - SLACK..=end + SLACK).contains(time)) {
            Some((time, _)) => Err(Failure::Usage(format!(
                "cannot save at {time} s: this run goes from {start} s to {end:.2} s"
            ))),
            None => Ok(()),
        }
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
    log: Option<(FlightLog<File>, Output<'f>)>,
    picture: Option<(Tracks, Output<'f>)>,
    /// Those that are still to come, with their times.
    snapshots: Vec<(f64, &'f Path)>,
    /// Those that are in their places.
    written: Vec<Output<'f>>,
}

impl<'f> Outputs<'f> {
    /// Finds out now, rather than after a long flight, whether the files can be written.
    pub(super) fn open(flags: &'f OutputFlags, arena: &Arena, is_watched: bool) -> Outcome<Self> {
        let snapshots: Vec<(f64, &Path)> =
            flags.save_at.iter().map(|(time, path)| (*time, path.as_path())).collect();
        snapshots.iter().try_for_each(|(_, path)| Output::try_path(path).map_err(failure(path)))?;
        let open = |path: &'f PathBuf| Output::open(path).map_err(failure(path));
        let picture = flags.picture.as_ref().map(open).transpose()?.map(|file| (Tracks::new(arena), file));
        let mut outputs = Self { log: None, picture, snapshots, written: Vec::new() };
        if let Some(mut output) = flags.log.as_ref().map(open).transpose()? {
            let path = output.path;
            // Others may want to follow it as it grows.
            if is_watched || !path.exists() {
                output.publish().map_err(failure(path))?;
            }
            match output.file.try_clone().and_then(|file| FlightLog::new(file, arena)) {
                Ok(log) => outputs.log = Some((log, output)),
                Err(cause) => outputs.lose_log(&output, cause)?,
            }
        }
        outputs.save_due(arena)?;
        Ok(outputs)
    }

    /// Takes note of the step just flown.
    pub(super) fn record(&mut self, arena: &Arena) -> Outcome {
        self.with_log(|log| log.record(arena))?;
        if let Some((tracks, _)) = &mut self.picture {
            tracks.record(arena);
        }
        self.save_due(arena)
    }

    /// Lets others read the log so far.
    pub(super) fn flush(&mut self) -> Outcome {
        self.with_log(FlightLog::flush)
    }

    fn with_log(&mut self, write: impl FnOnce(&mut FlightLog<File>) -> io::Result<()>) -> Outcome {
        let Some((mut log, output)) = self.log.take() else { return Ok(()) };
        match write(&mut log) {
            Ok(()) => self.log = Some((log, output)),
            Err(cause) => self.lose_log(&output, cause)?,
        }
        Ok(())
    }

    /// A reader of the log may leave when it has seen enough. The run goes on if anything else is awaited.
    fn lose_log(&self, log: &Output, cause: io::Error) -> Outcome {
        if cause.kind() != ErrorKind::BrokenPipe {
            return Err(failure(log.path)(cause));
        }
        if log.is_standard_output()
            && self.picture.is_none()
            && self.snapshots.is_empty()
            && self.written.is_empty()
        {
            return Err(Failure::PipeClosed);
        }
        tell(format_args!("warning: the reader of {} has left, so the log stops", log.path.display()));
        Ok(())
    }

    fn save_due(&mut self, arena: &Arena) -> Outcome {
        let due: Vec<_> = self
            .snapshots
            .extract_if(.., |(time, _)| arena.time() >= *time - SLACK || arena.is_over())
            .collect();
        due.into_iter().try_for_each(|(_, path)| {
            self.write(Output::open(path).map_err(failure(path))?, &arena.snapshot().to_bytes())
        })
    }

    fn write(&mut self, mut output: Output<'f>, bytes: &[u8]) -> Outcome {
        output.file.write_all(bytes).and_then(|()| output.publish()).map_err(failure(output.path))?;
        self.written.push(output);
        Ok(())
    }

    /// Completes the files, and lets go of the old ones once the summary is printed too.
    pub(super) fn finish(
        mut self,
        arena: &Arena,
        title: &str,
        print_summary: impl FnOnce() -> Outcome,
    ) -> Outcome {
        self.flush()?;
        if let Some((_, output)) = self.log.take() {
            self.write(output, &[])?;
        }
        if let Some((tracks, output)) = self.picture.take() {
            self.write(output, tracks.to_svg(arena, title).as_bytes())?;
        }
        for (time, path) in &self.snapshots {
            tell(format_args!(
                "warning: {} is not saved, as the run stopped before {time} s",
                path.display()
            ));
        }
        let printed = print_summary();
        if matches!(printed, Ok(()) | Err(Failure::PipeClosed)) {
            self.written.into_iter().for_each(Output::keep);
        }
        printed
    }
}

/// Unlike on standard output, a closed pipe is an error here: a file that was asked for is missing.
fn failure(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::Input(format!("cannot write {}: {cause}", path.display()))
}
