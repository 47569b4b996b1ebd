//! Where one stretch of work ends and the next begins, in an agent's history.
//!
//! The strip's bars, "since" and the buttons for the previous and next change must agree on this.

use super::{History, TickRecord};

/// Returns true if `record` goes on with the work of the tick `before`: the same task nodes, none of them
/// restarted.
pub fn continues(before: &TickRecord, record: &TickRecord) -> bool {
    !record.has_started && before.activity.task_nodes == record.activity.task_nodes
}

/// The earliest record of a stretch of work.
#[derive(Debug, PartialEq)]
pub struct Beginning {
    pub tick: u64,
    pub seconds: f64,
    /// False if the work began before the history does.
    pub is_exact: bool,
}

/// Returns the beginning of the work that the agent does on the tick `now`.
pub fn beginning(history: &History, now: u64) -> Option<Beginning> {
    let (mut tick, mut record) = (now, history.get(&now)?);
    for (&earlier_tick, earlier) in history.range(..now).rev() {
        if !continues(earlier, record) {
            return Some(Beginning { tick, seconds: record.time, is_exact: true });
        }
        (tick, record) = (earlier_tick, earlier);
    }
    Some(Beginning { tick, seconds: record.time, is_exact: record.has_started })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timeline::Recorder;

    #[test]
    fn work_begins_at_its_last_start_or_else_before_the_history() {
        let record =
            |tick: u64| TickRecord { has_started: tick == 7, ..Recorder::default().record(tick as f64, []) };
        let history: History = (5..10).map(|tick| (tick, record(tick))).collect();
        assert_eq!(beginning(&history, 9), Some(Beginning { tick: 7, seconds: 7.0, is_exact: true }));
        assert_eq!(beginning(&history, 6), Some(Beginning { tick: 5, seconds: 5.0, is_exact: false }));
        assert_eq!(beginning(&history, 10), None);
    }
}
