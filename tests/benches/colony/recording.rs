//! Measures what a recording costs the game's thread, and the size of its file.
//!
//! The timed games run at 60 frames a second, as the encoder's thread needs the rest of each frame. A recorded colony
//! and a plain one take turns, and the means are reported, so that a rare slow frame counts.

use std::path::Path;
use std::time::{Duration, Instant};

use sortie::recording::{RecordOptions, Recording};

use crate::world::ours::Sortie;
use crate::world::{Case, Contender};
use crate::{AGENTS, Row, is_wanted};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const TIMED_FRAMES: usize = 300;
/// The agents in the cases with reasons.
const EXPLAINED: usize = 200;
const TEN_MINUTES: usize = 10 * 60 * 60;

type Measure = fn(&'static str, &Path) -> Row;

pub(crate) fn rows() -> Vec<Row> {
    let all: [(&str, Measure); 3] = [
        ("recorded", |case, path| against_a_plain_game(case, path, AGENTS, true, 0)),
        ("recorded_why", |case, path| against_a_plain_game(case, path, EXPLAINED, false, EXPLAINED)),
        ("recorded_size", size),
    ];
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let wanted = all.into_iter().filter(|(case, _)| is_wanted(case));
    wanted.map(|(case, measure)| measure(case, &folder.path().join(case))).collect()
}

fn against_a_plain_game(
    case: &'static str,
    path: &Path,
    agents: usize,
    is_crowd: bool,
    reasons: usize,
) -> Row {
    let mut colonies = [(); 2].map(|()| Sortie::new(Case::Fresh, agents, is_crowd));
    colonies[0].engine.record(RecordOptions::new(path).with_reasons_for(reasons as u32)).expect("it records");
    let (mut times, mut next) = ([Duration::ZERO; 2], Instant::now());
    // The first half warms up.
    for frame in 0..2 * TIMED_FRAMES {
        // The first tick after a sleep finds the caches cold, so the two take turns at that.
        for side in [frame % 2, 1 - frame % 2] {
            let time = colonies[side].frame();
            times[side] += if frame < TIMED_FRAMES { Duration::ZERO } else { time };
        }
        next += FRAME;
        std::thread::sleep(next.saturating_duration_since(Instant::now()));
    }
    let [ns, baseline_ns] = times.map(|time| time.as_nanos() as f64 / (agents * TIMED_FRAMES) as f64);
    let (contender, checksum) =
        (if is_crowd { "crowd" } else { "single" }, Some(finish(&mut colonies[0], path)));
    Row { case, contender, agents, ns, baseline_ns, bytes: None, checksum }
}

/// Records ten minutes at 60 Hz, as fast as can be. Its bytes are for one agent and one second, and its time includes
/// waiting for the encoder.
fn size(case: &'static str, path: &Path) -> Row {
    let mut colonies = [(); 2].map(|()| Sortie::new(Case::Fresh, EXPLAINED, false));
    let options = RecordOptions::new(path).with_reasons_for(EXPLAINED as u32).without_gaps();
    colonies[0].engine.record(options).expect("it records");
    let [ns, baseline_ns] = colonies.each_mut().map(|colony| {
        let time: Duration = (0..TEN_MINUTES).map(|_| colony.frame()).sum();
        time.as_nanos() as f64 / (EXPLAINED * TEN_MINUTES) as f64
    });
    let checksum = Some(finish(&mut colonies[0], path));
    let bytes = Some(file_bytes(path) / (EXPLAINED * TEN_MINUTES / 60) as f64);
    Row { case, contender: "single", agents: EXPLAINED, ns, baseline_ns, bytes, checksum }
}

fn file_bytes(path: &Path) -> f64 {
    path.metadata().expect("the recording is there").len() as f64
}

/// Ends the recording, and returns its size and the frames that it lacks. A time with a gap is too good to be true.
fn finish(colony: &mut Sortie, path: &Path) -> String {
    colony.engine.stop_recording().expect("the recording is written");
    let recording = Recording::open(path).expect("the recording opens");
    let in_gaps: u64 = recording.gaps().iter().map(|gap| gap.end() + 1 - gap.start()).sum();
    let lost = in_gaps + recording.frames().start().saturating_sub(1);
    format!("{:.1} MB, {lost} frames lost", file_bytes(path) / 1e6)
}
