//! Shows a timeline's earlier steps by replaying them, and falls back when a replay differs from the first
//! run.

use super::backfill::Backfill;
use super::past::ReplayError;
use super::player::Player;
use super::{HistoryChange, Lane, RECENT_STEPS, Timeline};
use crate::DivergenceCause;

impl Timeline {
    /// Shows the kept step that is nearest to `step`. If no replay matches the first run, it shows the head.
    pub(crate) fn seek(&mut self, step: u64) {
        let (step, shown) = (step.clamp(self.past.first(), self.past.last()), self.replay.take());
        if step < self.past.last() {
            self.replay = self.replay_to(step, shown);
        } else if shown.is_some() {
            self.has_replayed_for_traces = false;
        }
    }

    /// Returns a replay that stands at `step`, and whose hashes match the first run's. It goes on from
    /// `nearby` if that is quicker.
    pub(super) fn replay_to(&mut self, step: u64, mut nearby: Option<Player>) -> Option<Player> {
        while self.can_rewind {
            let lead = self.head.trails.steps_to_fill(self.head.run.step_seconds);
            let start = self.past.start_before(step.saturating_sub(lead));
            let nearby = nearby.take().filter(|player| (start..=step).contains(&player.run.steps));
            let replay = || {
                let mut player = nearby.map_or_else(|| Player::before(&self.past, start, None), Ok)?;
                while player.run.steps < step {
                    self.cancellation.check()?;
                    let observed = self.agent().filter(|_| step - player.run.steps <= RECENT_STEPS);
                    let stepped = player.replay(&self.past, observed)?;
                    player.remember(stepped);
                }
                Ok(player)
            };
            match replay() {
                Ok(player) => return Some(player),
                Err(error) => self.handle_replay_error(error, Lane::Real),
            }
        }
        None
    }

    /// Finds why a replay stopped. From then on no save is used, or if that is not the cause, nothing is
    /// replayed.
    fn handle_replay_error(&mut self, error: ReplayError, lane: Lane) {
        let past =
            self.ghost.as_ref().filter(|_| lane == Lane::Ghost).map_or(&self.past, |(future, _)| future);
        let (may_be_save, cause) = match error {
            ReplayError::Mismatch { from, at } => match past.diagnose(from, at, &self.cancellation) {
                Ok(found) => (found.cause != DivergenceCause::Seed, found.to_string()),
                Err(error) => (true, format!("in a replay, {error}")),
            },
            ReplayError::Failed(error) => (true, format!("in a replay, {error}")),
        };
        let past_had_saves = self.past.drop_saves();
        let ghost_had_saves = self.ghost.as_mut().is_some_and(|(future, _)| future.drop_saves());
        self.can_rewind = may_be_save && (past_had_saves || ghost_had_saves);
        let remedy =
            if self.can_rewind { "Rewinds now replay from the start" } else { "It cannot be rewound" };
        self.divergence = Some(format!("{cause}. {remedy}"));
        if self.can_rewind {
            self.restart_backfill(Lane::Real);
        } else {
            (self.replay, self.backfills[Lane::Real as usize]) = (None, None);
        }
        self.restart_backfill(Lane::Ghost);
    }

    /// Does what can wait until play has paused: it gets the traces of an agent that was selected after its
    /// last step, and looks into any backfill that failed.
    pub(crate) fn do_deferred_work(&mut self, is_paused: bool) {
        for lane in [Lane::Real, Lane::Ghost] {
            if let Some(error) = self.backfills[lane as usize].as_ref().and_then(Backfill::error) {
                self.handle_replay_error(error, lane);
            }
        }
        let (step, is_missing) =
            (self.run().steps, self.player().traces.is_empty() && self.agent().is_some());
        if is_paused && is_missing && step > 0 && !self.has_replayed_for_traces {
            self.has_replayed_for_traces = true;
            self.player().traces = self.replay_to(step, None).map(|player| player.traces).unwrap_or_default();
        }
    }

    /// Makes the step that is shown the head. What came after it becomes the ghost.
    pub(crate) fn give_up_future(&mut self) {
        let Some(replay) = self.replay.take() else { return };
        let now = replay.run.steps;
        self.replace_head(replay);
        (self.ghost, self.failure) = (Some((self.past.cut(now), now)), None);
        self.cast.cut(now);
        (self.sink)(HistoryChange::Cut(now));
        self.restart_backfill(Lane::Ghost);
    }

    pub(super) fn replace_head(&mut self, player: Player) {
        self.earlier_visits = (self.head.run.engine().trees().clone(), self.head_census());
        self.head = player;
    }
}
