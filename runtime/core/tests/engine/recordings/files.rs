//! The file on disk: its limit, failures to write it, and what was at its path before.

use std::fs;
use std::time::{Duration, Instant};

use sortie::recording::Recording;

use super::{CHUNK_FRAMES, Spot, skip_frames, ticks, traces};
use crate::support::{Diary, Solo, sources};

/// Ticks once, and goes on to the next chunk.
fn play_a_chunk(solo: &mut Solo) {
    solo.tick("");
    skip_frames(&mut solo.engine, CHUNK_FRAMES);
}

#[test]
fn at_the_limit_the_oldest_part_goes_and_the_rest_opens_with_its_trees() {
    let (spot, mut solo) = (Spot::new(), Solo::among(&[("main", "Job"), ("lasting", "Hold")]));
    let (lasting, limit) = (solo.engine.spawn("lasting").unwrap(), 12_000);
    solo.engine.record(spot.options().with_limit(limit)).unwrap();
    solo.engine.observe([solo.id]);
    for round in 1..=100 {
        _ = solo
            .engine
            .load(&sources(&[("main", &format!("Job(ticks: {})", 1 + round / 3)), ("lasting", "Hold")]));
        solo.engine.tick(lasting, &mut Diary::new(), "", 1.0);
        play_a_chunk(&mut solo);
    }
    let (live, recording) = (Vec::from_iter(solo.engine.take_traces()), spot.finish(&mut solo.engine));
    let kept = traces(&recording, solo.id);
    assert!((5..60).contains(&kept.len()) && live.ends_with(&kept), "{} ticks are kept", kept.len());
    assert_eq!((traces(&recording, lasting).len(), recording.gaps()), (kept.len(), vec![]));
    let first = *recording.frames().start();
    assert!(recording.cast(first).unwrap().iter().all(|member| recording.tree_of(member, first).is_some()));
    assert!(recording.trees().count() < 25 && spot.path.metadata().unwrap().len() <= limit);
    assert_eq!(fs::read_dir(&spot.folder).unwrap().count(), 1);
}

/// A folder in the place of the file that trimming needs stands for a disk with no room for it.
#[test]
fn failure_to_write_is_reported_and_the_game_goes_on() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job(ticks: 3)"));
    let (obstacle, began) = (spot.folder.path().join("game.trimming.sortie"), Instant::now());
    fs::create_dir(&obstacle).unwrap();
    solo.engine.record(spot.options().with_limit(8000)).unwrap();
    solo.engine.observe([solo.id]);
    let error = loop {
        play_a_chunk(&mut solo);
        if let Some(error) = solo.engine.update().and_then(|report| report.recording_error) {
            break error.to_string();
        }
        assert!(began.elapsed() < Duration::from_secs(60), "no failure is reported");
    };
    assert!(error.contains("cannot write") && error.contains("game.sortie"), "{error}");
    let before = Recording::open(&spot.path).unwrap();
    assert_eq!((before.warning(), before.gaps()), (None, vec![]));
    let live = Vec::from_iter(solo.engine.take_traces());
    assert!(live.starts_with(&traces(&before, solo.id)) && traces(&before, solo.id).len() < live.len());
}

#[test]
fn earlier_recording_is_kept_beside_the_new_one() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job"));
    for frames in 1..=3 {
        solo.engine.record(spot.options()).unwrap();
        (0..frames).for_each(|_| _ = solo.tick(""));
    }
    assert_eq!(spot.finish(&mut solo.engine).frames(), 1..=3);
    assert_eq!(Recording::open(spot.folder.path().join("game.previous.sortie")).unwrap().frames(), 1..=2);
}

#[test]
fn another_kind_of_file_is_not_overwritten() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job"));
    let previous = spot.folder.path().join("game.previous.sortie");
    for precious in [&spot.path, &previous] {
        fs::write(precious, "my novel").unwrap();
        let error = solo.engine.record(&spot.path).unwrap_err().to_string();
        assert!(
            error.contains(&format!("{} is not a recording", precious.file_name().unwrap().display())),
            "{error}"
        );
        assert_eq!(fs::read_to_string(precious).unwrap(), "my novel");
        fs::remove_file(precious).unwrap();
        solo.engine.record(&spot.path).unwrap();
        solo.engine.stop_recording().unwrap();
    }
    for path in [spot.folder.path(), &spot.folder.path().join("no/such/folder.sortie")] {
        assert!(solo.engine.record(path).unwrap_err().to_string().contains("cannot record to"));
    }
    assert_eq!(solo.tick(""), "start job, job 1");
}

#[test]
fn dropping_the_engine_writes_the_last_tick() {
    let (spot, mut solo) = (Spot::new(), Solo::new("Job"));
    solo.engine.record(&spot.path).unwrap();
    solo.statuses(3);
    drop(solo.engine);
    assert_eq!(ticks(&Recording::open(&spot.path).unwrap(), solo.id, |tick| tick.frame), [1, 2, 3]);
}

#[test]
fn game_that_has_paused_is_written_without_another_tick() {
    let (spot, mut solo, began) = (Spot::new(), Solo::new("Job"), Instant::now());
    solo.engine.record(&spot.path).unwrap();
    solo.statuses(3);
    while !Recording::open(&spot.path).is_ok_and(|recording| recording.frames() == (1..=3)) {
        assert!(solo.engine.update().is_none() && began.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(20));
    }
}
