//! Files that are cut short, damaged, crafted or from a newer release.

use std::fs;
use std::ops::ControlFlow;

use sortie::draw::{Body, Mark, Shape};
use sortie::recording::{Recording, RecordingError};
use sortie::{AgentId, Trace};

use super::sections::{FILE_HEADER, block, read_all, seal, sections_of, varint};
use super::{CHUNK_FRAMES, Spot, skip_frames};
use crate::random_trees::leaves;
use crate::support::Solo;

const TREE: &str = r#"Tree(vars: {"n": 0, "xs": [1]}, root: ReactiveFallback([
    On(event: "ping", into: Var("n"), child: Push(list: Var("xs"), value: Var("n"))),
    If("a && xs[9] > 0"),
    Job(ticks: 4),
]))"#;

/// Records a small game with all sorts of contents, in at least so many chunks. Returns the file and the agent.
fn small_recording(spot: &Spot, chunks: usize) -> (Vec<u8>, AgentId) {
    let mut solo = Solo::with(leaves(), TREE);
    solo.engine.record(spot.options()).unwrap();
    for chunk in 0..chunks {
        skip_frames(&mut solo.engine, if chunk == 0 { 0 } else { CHUNK_FRAMES });
        for on in ["", "", "", "a", "c"] {
            crate::properties::ping(&mut solo.engine, on);
            solo.tick(on);
        }
        solo.engine.mark(|| Mark::new("died").on(solo.id).ending("of age", None));
        solo.engine.draw(|drawing| {
            drawing.body(Body::agent(solo.id, [1.0, 2.0]));
            drawing.shape(Shape::line([[0.0, 0.0], [1.0, 1.0]]));
        });
    }
    solo.engine.stop_recording().unwrap();
    (fs::read(&spot.path).unwrap(), solo.id)
}

/// Returns the sections of a small recording. A busy machine may end a chunk early, and then it tries again.
fn small_sections(spot: &Spot) -> Vec<Vec<u8>> {
    loop {
        let (file, _) = small_recording(spot, 1);
        let recording = open(spot, &file).unwrap();
        if recording.stretch_at(u64::MAX) == recording.frames()
            && recording.stretch_at(0) == recording.frames()
        {
            return sections_of(&file);
        }
    }
}

fn open(spot: &Spot, file: &[u8]) -> Result<Recording, RecordingError> {
    // Some file systems wait for the disk when a file is overwritten.
    _ = fs::remove_file(&spot.path);
    fs::write(&spot.path, file).unwrap();
    Recording::open(&spot.path)
}

/// Returns the agent's ticks up to any error, and whether there was one.
fn readable(recording: &Recording, agent: AgentId) -> (Vec<Trace>, bool) {
    let mut traces = Vec::new();
    let result = recording.ticks(agent, recording.frames(), |tick| {
        traces.push(tick.trace());
        ControlFlow::Continue(())
    });
    (traces, result.is_err())
}

#[test]
fn file_that_is_cut_at_any_byte_opens_up_to_the_cut() {
    let spot = Spot::new();
    let (file, agent) = small_recording(&spot, 2);
    let (whole, mut most, mut unwarned) = (readable(&open(&spot, &file).unwrap(), agent).0, 0, 0);
    for length in 0..file.len() {
        match open(&spot, &file[..length]) {
            Ok(recording) => {
                let (traces, has_failed) = readable(&recording, agent);
                assert!(!has_failed && whole.starts_with(&traces) && traces.len() >= most, "at {length}");
                assert!(recording.warning().is_none_or(|warning| warning.contains("cut short")));
                (most, unwarned) = (traces.len(), unwarned + usize::from(recording.warning().is_none()));
            }
            Err(error) => {
                let is_clear =
                    ["is empty", "cut short", "has no ticks"].iter().any(|words| error.cause.contains(words));
                assert!(is_clear && most == 0, "at {length}: {error}");
            }
        }
    }
    // Only a cut between two blocks goes unseen.
    assert!(whole.len() == 10 && most >= 5 && unwarned < 8, "{most} ticks, {unwarned} cuts with no warning");
}

#[test]
fn flipped_bit_is_noticed_and_never_gives_a_wrong_tick() {
    let spot = Spot::new();
    let (file, agent) = small_recording(&spot, 2);
    let whole = readable(&open(&spot, &file).unwrap(), agent).0;
    for at in 0..file.len() {
        let mut damaged = file.clone();
        damaged[at] ^= 1 << (at % 8);
        let Ok(recording) = open(&spot, &damaged) else { continue };
        let (traces, has_failed) = readable(&recording, agent);
        let has_bad_part = || {
            let mut stretches =
                recording.frames().filter(|frame| recording.stretch_at(*frame).end() == frame);
            recording.scene(recording.frames()).is_err()
                || stretches.any(|frame| recording.cast(frame).is_err())
        };
        assert!(whole.starts_with(&traces), "at {at}");
        assert!(recording.warning().is_some() || has_failed || has_bad_part(), "at {at}");
    }
}

#[test]
fn changed_byte_with_correct_checksums_never_panics() {
    let (spot, mut errors) = (Spot::new(), 0);
    let mut sections = small_sections(&spot);
    // The manifest is long, and has a reader of its own.
    sections[0] =
        postcard::to_allocvec(&(0_u8, "", ["bell", "ping"].as_slice(), ["a", "b", "c"].as_slice())).unwrap();
    read_all(&open(&spot, &seal(&sections).unwrap()).unwrap()).unwrap();
    for section in 0..sections.len() {
        for at in 0..sections[section].len() {
            let own = sections[section][at];
            sections[section][at] = [own.wrapping_add(1), 0x7f, own.wrapping_sub(1), 0xff][at % 4];
            let result = open(&spot, &seal(&sections).unwrap()).and_then(|recording| read_all(&recording));
            errors += usize::from(result.is_err());
            sections[section][at] = own;
        }
    }
    assert!(errors > 100);
}

#[test]
fn other_files_and_newer_versions_get_a_clear_message() {
    let spot = Spot::new();
    let (mut newer, _) = small_recording(&spot, 1);
    newer[16] = 2;
    let cause = |file: &[u8]| open(&spot, file).unwrap_err().cause;
    assert_eq!(cause(&newer), "the recording is of version 2, and this release of Sortie reads up to 1");
    assert_eq!(cause(b"Tree(root: Idle)"), "this is not a Sortie recording");
    assert_eq!(Recording::open(&spot.folder).unwrap_err().cause, "it is not a file");
}

/// Returns a list that has `item` so many times.
fn list(count: usize, item: &[u8]) -> Vec<u8> {
    [varint(count), item.repeat(count)].concat()
}

#[test]
fn deflate_bombs_and_huge_counts_are_refused_in_every_section() {
    let spot = Spot::new();
    let sections = small_sections(&spot);
    let huge_count = [&varint(usize::MAX / 2)[..], &[0; 50]].concat();
    for (hostile, words) in [(vec![0; 5 << 20], "at most 4 MiB"), (huge_count, "no sense")] {
        for section in 0..sections.len() {
            let mut sections = sections.clone();
            sections[section].clone_from(&hostile);
            let file = seal(&sections).unwrap();
            let error = open(&spot, &file).and_then(|recording| read_all(&recording)).unwrap_err();
            assert!(error.cause.contains(words), "in section {section}: {error}");
        }
    }
}

#[test]
fn index_is_capped_by_its_memory_and_not_by_its_stored_size() {
    // The head of a chunk with one frame, and a million empty notes.
    let head = [&[2, 0][..], &list(1, &[0; 16]), &list(1 << 20, &[0, 0]), &[0, 0, 0]].concat();
    let (spot, file) = (Spot::new(), [FILE_HEADER, &block(&head, &[]).repeat(40)].concat());
    let recording = open(&spot, &file).unwrap();
    assert!(recording.warning().unwrap().contains("its index passes 128 MiB"));
    assert!(recording.notes().count() * size_of::<(u64, String)>() <= 128 << 20);
}

#[test]
fn drawings_that_share_a_huge_shape_are_capped() {
    let spot = Spot::new();
    let (mut sections, none) = (small_sections(&spot), [""; 0].as_slice());
    let shapes = vec![Shape::text([0.0, 0.0], "x".repeat(3 << 20))];
    // Each is a frame, a view, bodies, shapes unless they are those of the drawing before, and a legend.
    let drawings =
        Vec::from_iter((0..1000).map(|nth| (1_u64, 0_u8, none, (nth == 0).then_some(&shapes), none)));
    let scene = sections.len() - 2;
    sections[scene] = postcard::to_allocvec(&(drawings, none)).unwrap();
    let error = open(&spot, &seal(&sections).unwrap()).unwrap().scene(1..=1).unwrap_err();
    assert!(error.cause.contains("more than 256 MiB"), "{error}");
}
