//! The files that a run writes: the flight log, the picture and snapshots.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use sortie::Source;
use sortie_arena::{Arena, FlightLog, Tracks};

use crate::arguments::{pair, seconds};
use crate::console::{Failure, Outcome};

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

pub(super) struct Outputs<'f> {
    log: Option<(FlightLog<File>, &'f Path)>,
    picture: Option<(Tracks, File, &'f Path)>,
    /// Those that are still to come.
    snapshots: Vec<&'f (f64, PathBuf)>,
}

impl<'f> Outputs<'f> {
    /// Finds out now, rather than after a long flight, whether the files can be written.
    pub(super) fn open(flags: &'f OutputFlags, arena: &Arena) -> Outcome<Self> {
        let paths: Vec<&PathBuf> = flags
            .log
            .iter()
            .chain(&flags.picture)
            .chain(flags.save_at.iter().map(|(_, path)| path))
            .collect();
        for (index, path) in paths.iter().enumerate() {
            if paths[..index].contains(path) {
                return Err(Failure::Usage(format!("{} is given for two outputs", path.display())));
            }
            if let Some(kind @ ("Tree" | "Scenario" | "Tests" | "Manifest")) =
                Source::from_file("output", path).kind()
            {
                return Err(Failure::Usage(format!(
                    "{} is a `{kind}` file, and would be overwritten",
                    path.display()
                )));
            }
        }
        let (start, end) = (arena.time(), arena.total_steps() as f64 * arena.step_seconds());
        if let Some((time, _)) =
            flags.save_at.iter().find(|(time, _)| !(start - SLACK..=end + SLACK).contains(time))
        {
            return Err(Failure::Usage(format!(
                "cannot save at {time} s: this run goes from {start} s to {end:.2} s"
            )));
        }
        let create = |path: &Path| File::create(path).map_err(Failure::writing(path));
        let mut outputs = Self { log: None, picture: None, snapshots: flags.save_at.iter().collect() };
        if let Some(path) = &flags.log {
            outputs.log = Some((FlightLog::new(create(path)?, arena).map_err(Failure::writing(path))?, path));
        }
        if let Some(path) = &flags.picture {
            outputs.picture = Some((Tracks::new(arena), create(path)?, path));
        }
        outputs.save_due(arena)?;
        Ok(outputs)
    }

    /// Takes note of the step just flown.
    pub(super) fn record(&mut self, arena: &Arena) -> Outcome {
        if let Some((log, path)) = &mut self.log {
            log.record(arena).map_err(Failure::writing(path))?;
        }
        if let Some((tracks, ..)) = &mut self.picture {
            tracks.record(arena);
        }
        self.save_due(arena)
    }

    fn save_due(&mut self, arena: &Arena) -> Outcome {
        let mut due =
            self.snapshots.extract_if(.., |(time, _)| arena.time() >= time - SLACK || arena.is_over());
        due.try_for_each(|(_, path)| arena.snapshot().save(path))
            .map_err(|cause| Failure::Input(cause.to_string()))
    }

    /// Lets others read the log so far.
    pub(super) fn flush(&mut self) -> Outcome {
        self.log.iter_mut().try_for_each(|(log, path)| log.flush().map_err(Failure::writing(path)))
    }

    pub(super) fn finish(mut self, arena: &Arena, title: &str) -> Outcome {
        self.flush()?;
        let Some((tracks, mut file, path)) = self.picture else { return Ok(()) };
        file.write_all(tracks.to_svg(arena, title).as_bytes()).map_err(Failure::writing(path))
    }
}
