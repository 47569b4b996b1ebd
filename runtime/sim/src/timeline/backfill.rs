//! A ship's history from before it was selected, got by flying the past again on another thread.

use std::ops::RangeInclusive;
use std::sync::mpsc::{Receiver, Sender, channel};

use sortie::Trace;
use sortie_arena::{Arena, BodyId, Options};

use super::markers;
use super::recording::Recording;
use crate::live::history::{Recorder, TickRecord};

/// The steps that are flown first. Each earlier stretch is twice as long as the one after it.
const FIRST_STRETCH: u64 = 200;

/// Tick records by step, in no order. Dropping it stops the work.
pub(super) type Backfill = Receiver<(u64, Option<TickRecord>)>;

/// The record of the step that `arena` has just flown, unless `ship` had no part in it.
pub(super) fn record_of(
    arena: &Arena,
    ship: BodyId,
    traces: &[Trace],
    recorder: &mut Recorder,
) -> Option<TickRecord> {
    let (body, engine) = (arena.body(ship)?, arena.engine());
    let markers: Vec<_> = arena.events().iter().flat_map(|event| markers::of(event, ship, arena)).collect();
    if !body.is_alive() && traces.is_empty() && markers.is_empty() {
        return None;
    }
    let resting =
        body.agent().filter(|_| traces.is_empty()).and_then(|agent| Some((agent, engine.outline(agent)?)));
    let mut record = match resting {
        Some((agent, outline)) => recorder.record_rest(arena.time(), outline, engine.running_nodes(agent)),
        None => recorder.record(arena.time(), traces),
    };
    record.at = Some(body.contact().at.into());
    record.markers.extend(markers);
    Some(record)
}

/// The records of `steps`, the latest first.
pub(super) fn start(recording: Recording, ship: BodyId, steps: RangeInclusive<u64>) -> Backfill {
    let (sender, records) = channel();
    let work = move || {
        let (mut end, mut length) = (*steps.end(), FIRST_STRETCH);
        let earliest = recording.start_before(steps.start().saturating_sub(1));
        while end > earliest {
            let start = recording.start_before(end.saturating_sub(length)).max(earliest);
            fly(&recording, ship, start, (start + 1).max(*steps.start())..=end, &sender)?;
            (end, length) = (start, 2 * length);
        }
        Some(())
    };
    // Without a thread the strip merely starts at the selection.
    let _ = std::thread::Builder::new().name("sortie history".to_owned()).spawn(work);
    records
}

fn fly(
    recording: &Recording,
    ship: BodyId,
    start: u64,
    told: RangeInclusive<u64>,
    sender: &Sender<(u64, Option<TickRecord>)>,
) -> Option<()> {
    let mut arena = recording.arena_before(start, &Options::default().with_threads(1)).ok()?;
    let mut recorder = Recorder::default();
    while arena.steps() < *told.end() {
        let agent = arena.body(ship)?.agent();
        arena.engine_mut().observe(agent);
        arena.step();
        let traces: Vec<Trace> = arena.engine_mut().take_traces().collect();
        let record = told.contains(&arena.steps()).then(|| record_of(&arena, ship, &traces, &mut recorder));
        // A step with no record is sent too, to find out whether anybody still waits.
        sender.send((arena.steps(), record.flatten())).ok()?;
        recording.repeat_inputs(&mut arena);
    }
    Some(())
}
