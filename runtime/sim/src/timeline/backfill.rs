//! An agent's history from before it was selected, got by replaying the past on another thread.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use sortie::AgentId;
use sortie::draw::Subject;

use super::past::{Past, Stop};
use super::player::Player;
use super::{HistoryChange, Recorder, TickRecord};
use crate::Progress;

/// The steps that are replayed first. Each earlier stretch is twice as long as the one after it.
const FIRST_STRETCH: u64 = 200;
const RECORDS_A_MESSAGE: usize = 200;

/// Sends changes of history to the editor.
pub(crate) type HistorySink = Arc<dyn Fn(HistoryChange) + Send + Sync>;

/// A replay in progress. Dropping it stops the work.
pub(super) struct Backfill {
    life: Progress,
    stop: Arc<OnceLock<Stop>>,
}

struct Work {
    number: u64,
    past: Past,
    who: (Subject, Option<AgentId>),
    sink: HistorySink,
    life: Progress,
}

impl Backfill {
    /// Starts sending the records of `steps` under `number`, the latest stretch first.
    pub(super) fn start(
        number: u64,
        past: Past,
        who: (Subject, Option<AgentId>),
        steps: RangeInclusive<u64>,
        sink: &HistorySink,
    ) -> Self {
        let backfill = Self { life: Progress::default(), stop: Arc::default() };
        let work = Work { number, past, who, sink: Arc::clone(sink), life: backfill.life.clone() };
        let stop = Arc::clone(&backfill.stop);
        let fill = move || {
            _ = work.fill(steps).map_err(|cause| stop.set(cause));
            (work.sink)(HistoryChange::End(number));
        };
        let thread = std::thread::Builder::new().name("sortie history".to_owned()).stack_size(8 << 20);
        if thread.spawn(fill).is_err() {
            sink(HistoryChange::End(number));
        }
        backfill
    }

    /// Returns why the replay stopped short, if it has.
    pub(super) fn stop(&self) -> Option<Stop> {
        self.stop.get().cloned()
    }
}

impl Drop for Backfill {
    fn drop(&mut self) {
        self.life.cancel();
    }
}

impl Work {
    fn fill(&self, steps: RangeInclusive<u64>) -> Result<(), Stop> {
        let (mut end, mut length) = (*steps.end(), FIRST_STRETCH);
        let earliest = self.past.start_before(steps.start().saturating_sub(1));
        while end > earliest {
            let start = self.past.start_before(end.saturating_sub(length)).max(earliest);
            self.replay(start, *steps.start()..=end)?;
            (end, length) = (start, 2 * length);
        }
        Ok(())
    }

    fn replay(&self, start: u64, wanted: RangeInclusive<u64>) -> Result<(), Stop> {
        let (mut player, mut recorder) = (Player::before(&self.past, start, Some(1))?, Recorder::default());
        let mut records: Vec<(u64, TickRecord)> = Vec::new();
        while player.run.steps < *wanted.end() {
            self.life.check()?;
            let (stepped, step) = (player.replay(&self.past, self.who.1)?, player.run.steps);
            if wanted.contains(&step) {
                records.extend(player.record(&stepped, self.who, &mut recorder).map(|record| (step, record)));
            }
            // Records wait for a sampled step, which proves them true.
            if stepped.sample.is_some() && records.len() >= RECORDS_A_MESSAGE {
                (self.sink)(HistoryChange::Fill(self.number, std::mem::take(&mut records)));
            }
        }
        (self.sink)(HistoryChange::Fill(self.number, records));
        Ok(())
    }
}
