//! A ship's history from before it was selected, got by flying the past again on another thread.

use std::ops::RangeInclusive;
use std::sync::mpsc::{Receiver, Sender, channel};

use sortie::Trace;
use sortie_arena::{Arena, BodyId, EventKind, Options};

use super::recording::Recording;
use crate::live::history::{Beat, Scribe};

/// The steps that are flown first. Each earlier stretch is twice as long as the one after it.
const FIRST_STRETCH: u64 = 200;

/// Beats by step, in no order. Dropping it stops the work.
pub(super) type Biography = Receiver<(u64, Option<Beat>)>;

/// The beat of the step that `arena` has just flown, unless `ship` had no part in it.
pub(super) fn beat_of(arena: &Arena, ship: BodyId, traces: &[Trace], scribe: &mut Scribe) -> Option<Beat> {
    let body = arena.body(ship).filter(|body| body.is_alive() || !traces.is_empty())?;
    let mut beat = Beat { at: Some(body.contact().at), ..scribe.beat(arena.time(), traces) };
    for event in arena.events() {
        let (is_by, is_target) = (event.by == ship, event.target == Some(ship));
        match event.kind {
            EventKind::Shot | EventKind::Missile => beat.deeds.fired |= is_by,
            EventKind::Hit => {
                beat.deeds.scored |= is_by;
                beat.deeds.was_hit |= is_target;
            }
            EventKind::Collision => beat.deeds.was_hit |= is_by || is_target,
            _ => {}
        }
    }
    Some(beat)
}

/// The beats of `steps`, the latest first.
pub(super) fn write(recording: Recording, ship: BodyId, steps: RangeInclusive<u64>) -> Biography {
    let (sender, beats) = channel();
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
    beats
}

fn fly(
    recording: &Recording,
    ship: BodyId,
    start: u64,
    told: RangeInclusive<u64>,
    sender: &Sender<(u64, Option<Beat>)>,
) -> Option<()> {
    let mut arena = recording.arena_before(start, &Options::default().with_threads(1)).ok()?;
    let mut scribe = Scribe::default();
    while arena.steps() < *told.end() {
        let agent = arena.body(ship)?.agent();
        arena.engine_mut().observe(agent);
        arena.step();
        let traces: Vec<Trace> = arena.engine_mut().take_traces().collect();
        let beat = told.contains(&arena.steps()).then(|| beat_of(&arena, ship, &traces, &mut scribe));
        // A step with no beat is sent too, to find out whether anybody still waits.
        sender.send((arena.steps(), beat.flatten())).ok()?;
        recording.repeat_inputs(&mut arena);
    }
    Some(())
}
