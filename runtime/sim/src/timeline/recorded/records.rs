//! One subject's history, read from a recording a window at a time, outward from the frame that is shown.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use sortie::AgentId;
use sortie::draw::Subject;
use sortie::recording::{Recording, RecordingError};

use super::scene::body_in;
use super::ticks::Tick;
use super::{Living, Shared, Ticks};
use crate::Progress;
use crate::timeline::{
    Beginning, History, HistoryChange, HistorySink, Lane, Marker, Recorder, TickRecord, beginning,
    next_backfill,
};

/// A window has at least this many frames, unless it meets a gap. Each reads its neighbours' chunks too.
const WINDOW_FRAMES: u64 = 400;
/// A thing's agent is looked for in the drawings of so many seconds before a window, as it may end before the
/// next.
const AGENT_SECONDS: f64 = 1.0;

/// Returns the window that ends at `frame`, or else at the last recorded frame before it. A window has no
/// gap.
fn window_to(recording: &Recording, frame: u64) -> RangeInclusive<u64> {
    let (mut start, end) = recording.stretch_at(frame).into_inner();
    let end = end.min(frame);
    while end.saturating_sub(start) < WINDOW_FRAMES && start > 0 {
        let earlier = recording.stretch_at(start - 1);
        if !earlier.contains(&(start - 1)) {
            break;
        }
        start = *earlier.start();
    }
    start..=end
}

/// Returns a record for each frame of `window` in which `agent` exists.
fn records_of(
    recording: &Recording,
    agent: AgentId,
    window: RangeInclusive<u64>,
    recorder: &mut Recorder,
) -> Result<History, RecordingError> {
    let (ticks, end) = (Ticks::read(recording, agent, window.clone())?, *window.end());
    let last_frame = match ticks.until(end).last() {
        None => return Ok(History::new()),
        Some(tick) if tick.frame == end => end,
        // An agent that the game no longer ticks goes on with what it was doing.
        Some(_) if Living::new(recording, &recording.cast(end)?, end).0.contains_key(&agent) => end,
        Some(tick) => tick.frame,
    };
    // `repeatable` is the last record, if it was made of one thought that met no event and no reload.
    let (mut history, mut repeatable) = (History::new(), None::<TickRecord>);
    for frame in *window.start()..=last_frame {
        let (past, time) = (ticks.until(frame), recording.seconds_at(frame));
        let Some(last) = past.last() else { continue };
        let own = &past[past.partition_point(|tick| tick.frame < frame)..];
        let is_plain = |tick: &Tick| tick.trace.fates.is_empty() && tick.trace.halted_by_reload.is_empty();
        let is_repeatable = own.len() == 1 && is_plain(last);
        let record = match repeatable.take() {
            Some(before) if is_repeatable && last.is_like_last => TickRecord { time, ..before },
            _ if own.iter().all(|tick| tick.is_resting) => {
                recorder.record_rest(time, &last.trace.outline, &last.running)
            }
            _ => recorder.record(time, own.iter().filter(|tick| !tick.is_resting).map(|tick| &*tick.trace)),
        };
        repeatable = is_repeatable.then(|| record.clone());
        history.insert(frame, record);
    }
    Ok(history)
}

/// Returns the beginning of the work that `agent` does in `frame`. Damage ends the search, and then the
/// beginning is not exact.
pub(crate) fn beginning_at(recording: &Recording, agent: AgentId, mut frame: u64) -> Option<Beginning> {
    let (mut recorder, mut earliest) = (Recorder::default(), None);
    loop {
        let mut read = |window| records_of(recording, agent, window, &mut recorder);
        // A window may span several chunks, of which the last may be whole.
        let history =
            read(window_to(recording, frame)).or_else(|_| read(*recording.stretch_at(frame).start()..=frame));
        match history.ok().and_then(|history| beginning(&history, frame)) {
            Some(began) if !began.is_exact && began.tick < frame => {
                frame = began.tick;
                earliest = Some(began);
            }
            found => return found.or(earliest),
        }
    }
}

/// A window that cannot be read, and why.
pub(super) type Damage = (RangeInclusive<u64>, RecordingError);

/// The part of a subject's history that has yet to be read.
pub(super) struct Records {
    subject: Subject,
    /// The agent that the subject is known to have had, if any. Drawings may name others.
    agent: Option<AgentId>,
    /// The last is read first.
    windows: Vec<RangeInclusive<u64>>,
    recorder: Recorder,
}

impl Records {
    /// The windows that are nearest to the frame `now` will be read first.
    pub(super) fn new(
        recording: &Recording,
        subject: Subject,
        agent: Option<AgentId>,
        frames: RangeInclusive<u64>,
        now: u64,
    ) -> Self {
        let (mut windows, mut last) = (Vec::new(), Some(*frames.end()));
        while let Some(frame) = last {
            let (start, end) = window_to(recording, frame).into_inner();
            let window = start.max(*frames.start())..=end;
            if window.is_empty() {
                break;
            }
            windows.push(window);
            last = start.checked_sub(1);
        }
        windows.sort_by_key(|window| Reverse(now.abs_diff(now.clamp(*window.start(), *window.end()))));
        Self { subject, agent, windows, recorder: Recorder::default() }
    }

    /// Returns the records of the next window, with the subject's places and marks.
    pub(super) fn read_next(&mut self, recording: &Recording) -> Option<Result<History, Damage>> {
        let window = self.windows.pop()?;
        Some(self.read(recording, window.clone()).map_err(|error| (window, error)))
    }

    fn read(
        &mut self,
        recording: &Recording,
        window: RangeInclusive<u64>,
    ) -> Result<History, RecordingError> {
        let from =
            recording.frame_at(recording.seconds_at(*window.start()) - AGENT_SECONDS).min(*window.start());
        let (drawings, marks) = recording.scene(from..=*window.end())?;
        let bodies =
            drawings.iter().filter_map(|(frame, drawing)| Some((*frame, body_in(drawing, self.subject)?)));
        let mut agents = BTreeSet::from_iter(bodies.clone().filter_map(|(_, body)| body.agent));
        agents.extend(self.agent);
        self.agent = bodies.clone().find_map(|(_, body)| body.agent).or(self.agent);

        let mut history = History::new();
        for agent in agents {
            history.append(&mut records_of(recording, agent, window.clone(), &mut self.recorder)?);
        }
        let mut empty = |frame| self.recorder.record(recording.seconds_at(frame), []);
        for (frame, body) in bodies.filter(|(frame, body)| window.contains(frame) && body.absence.is_none()) {
            history.entry(frame).or_insert_with(|| empty(frame)).at = Some(body.at);
        }
        for (frame, mark) in &marks {
            if window.contains(frame) && mark.subject == Some(self.subject) {
                history.entry(*frame).or_insert_with(|| empty(*frame)).markers.push(Marker::from(mark));
            }
        }
        Ok(history)
    }
}

/// A thread that sends a history. Dropping this stops it.
pub(super) struct Filling {
    cancellation: Progress,
    damage: Arc<Mutex<Vec<Damage>>>,
}

impl Filling {
    pub(super) fn start(recording: Shared, mut records: Records, sink: &HistorySink) -> Self {
        let (filling, number) =
            (Self { cancellation: Progress::default(), damage: Arc::default() }, next_backfill());
        sink(HistoryChange::Begin(Lane::Real, Some(number)));
        let (cancellation, damage, send) =
            (filling.cancellation.clone(), Arc::clone(&filling.damage), Arc::clone(sink));
        let fill = move || {
            while cancellation.check().is_ok() {
                let Some(window) = records.read_next(&recording.read()) else { break };
                match window {
                    Ok(history) => send(HistoryChange::Fill(number, history.into_iter().collect())),
                    Err(found) => damage.lock().unwrap_or_else(PoisonError::into_inner).push(found),
                }
            }
            send(HistoryChange::End(number));
        };
        if std::thread::Builder::new().name("sortie history".to_owned()).spawn(fill).is_err() {
            sink(HistoryChange::End(number));
        }
        filling
    }

    /// Returns the windows that have been found to be damaged so far.
    pub(super) fn damage(&self) -> Vec<Damage> {
        self.damage.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Filling {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}
