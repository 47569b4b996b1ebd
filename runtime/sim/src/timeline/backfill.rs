//! An agent's history from before it was selected, got by replaying the past on another thread.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use sortie::AgentId;
use sortie::draw::Subject;

use super::past::{Past, ReplayError};
use super::player::Player;
use super::{HistoryChange, Recorder, TickRecord};
use crate::Progress;

/// The steps that are replayed first. Each earlier stretch is twice as long as the one after it.
const FIRST_STRETCH: u64 = 200;
const RECORDS_PER_MESSAGE: usize = 200;

/// Sends changes of history to the editor.
pub(crate) type HistorySink = Arc<dyn Fn(HistoryChange) + Send + Sync>;

/// A replay in progress. Dropping it stops the work.
pub(super) struct Backfill {
    cancellation: Progress,
    error: Arc<OnceLock<ReplayError>>,
}

struct BackfillThread {
    number: u64,
    past: Past,
    who: (Subject, Option<AgentId>),
    sink: HistorySink,
    cancellation: Progress,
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
        let backfill = Self { cancellation: Progress::default(), error: Arc::default() };
        let work = BackfillThread {
            number,
            past,
            who,
            sink: Arc::clone(sink),
            cancellation: backfill.cancellation.clone(),
        };
        let error = Arc::clone(&backfill.error);
        let fill = move || {
            _ = work.fill(steps).map_err(|cause| error.set(cause));
            (work.sink)(HistoryChange::End(number));
        };
        let thread = std::thread::Builder::new().name("sortie history".to_owned()).stack_size(8 << 20);
        if thread.spawn(fill).is_err() {
            sink(HistoryChange::End(number));
        }
        backfill
    }

    /// Returns why the replay stopped short, if it has.
    pub(super) fn error(&self) -> Option<ReplayError> {
        self.error.get().cloned()
    }
}

impl Drop for Backfill {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}

impl BackfillThread {
    fn fill(&self, steps: RangeInclusive<u64>) -> Result<(), ReplayError> {
        let (mut end, mut length) = (*steps.end(), FIRST_STRETCH);
        let earliest = self.past.start_before(steps.start().saturating_sub(1));
        while end > earliest {
            let start = self.past.start_before(end.saturating_sub(length)).max(earliest);
            self.replay(start, *steps.start()..=end)?;
            (end, length) = (start, 2 * length);
        }
        Ok(())
    }

    fn replay(&self, start: u64, wanted: RangeInclusive<u64>) -> Result<(), ReplayError> {
        let (mut player, mut recorder) = (Player::before(&self.past, start, Some(1))?, Recorder::default());
        let mut records: Vec<(u64, TickRecord)> = Vec::new();
        while player.run.steps < *wanted.end() {
            self.cancellation.check()?;
            let (stepped, step) = (player.replay(&self.past, self.who.1)?, player.run.steps);
            if wanted.contains(&step) {
                records.extend(player.record(&stepped, self.who, &mut recorder).map(|record| (step, record)));
            }
            // Records wait for a step whose hash shows that the replay matches the first run.
            if self.past.hash_at(step).is_some() && records.len() >= RECORDS_PER_MESSAGE {
                (self.sink)(HistoryChange::Fill(self.number, std::mem::take(&mut records)));
            }
        }
        (self.sink)(HistoryChange::Fill(self.number, records));
        Ok(())
    }
}
