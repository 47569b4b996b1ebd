//! How the selected agent's history reaches the editor: as changes, some of them from other threads.

use serde::{Deserialize, Serialize};

use super::{History, Recorder, TickRecord};

/// Which of the selected agent's two histories a change is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lane {
    /// What has happened.
    Real,
    /// The future that was last given up.
    Ghost,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum HistoryChange {
    /// The record of a step that was taken for the first time.
    Record(u64, TickRecord),
    /// The steps after this one no longer happen.
    Cut(u64),
    /// The lane starts afresh. If there is a number, the backfill of that number will fill it.
    Begin(Lane, Option<u64>),
    /// Records from the backfill of this number. One that has been replaced may still send some.
    Fill(u64, Vec<(u64, TickRecord)>),
    /// The backfill of this number has ended. Ask for a frame then, as it may have found that the game is not
    /// deterministic.
    End(u64),
}

/// Applies [`HistoryChange`]s.
#[derive(Default)]
pub struct HistoryFeed {
    /// For each lane, its backfill's number and the last step that the backfill may tell of.
    backfills: [Option<(u64, u64)>; 2],
    recorder: Recorder,
}

impl HistoryFeed {
    /// Returns true while a backfill has more to send.
    pub fn is_busy(&self) -> bool {
        self.backfills.iter().any(Option::is_some)
    }

    /// `lanes` are the real history and the ghost.
    pub fn apply(&mut self, change: HistoryChange, lanes: [&mut History; 2]) {
        let lane_of =
            |number| self.backfills.iter().position(|own| own.is_some_and(|(own, _)| own == number));
        // Records that came over the link share nothing yet.
        let mut shared =
            |record: TickRecord| TickRecord { activity: self.recorder.share(record.activity), ..record };
        match change {
            HistoryChange::Record(step, record) => _ = lanes[0].insert(step, shared(record)),
            HistoryChange::Cut(step) => {
                lanes[0].split_off(&(step + 1));
                self.backfills[0].iter_mut().for_each(|(_, last)| *last = step.min(*last));
            }
            HistoryChange::Begin(lane, number) => {
                lanes[lane as usize].clear();
                self.backfills[lane as usize] = number.zip(Some(u64::MAX));
            }
            HistoryChange::Fill(number, records) => {
                let Some(lane) = lane_of(number) else { return };
                let last = self.backfills[lane].map_or(0, |(_, last)| last);
                let records = records.into_iter().filter(|(step, _)| *step <= last);
                lanes[lane].extend(records.map(|(step, record)| (step, shared(record))));
            }
            HistoryChange::End(number) => {
                lane_of(number).into_iter().for_each(|lane| self.backfills[lane] = None)
            }
        }
    }
}
