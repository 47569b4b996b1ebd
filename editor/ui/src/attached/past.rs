//! The map and every agent's past, which are read from the recording that the game is writing.
//!
//! The recording says what happened, and whom the user has selected. The link says what only the game knows:
//! whether it is paused, its breakpoints, and the vars that have been edited since the last tick.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sortie::tools::link::{LiveRecording, Watched};
use sortie::{AgentId, Trace};

use crate::live::game::{GameRequest, LiveGame, Overview};
use crate::simulated::SimulatedGame;

/// How often the file is read while it is known to be behind the game, and otherwise.
const REFRESH_BEHIND: Duration = Duration::from_millis(30);
const REFRESH_IDLE: Duration = Duration::from_millis(500);
/// A recording does not open until its first chunk has been written, so it is tried this often.
const OPEN_EVERY: Duration = Duration::from_millis(150);

#[derive(PartialEq)]
enum Stage {
    Opening,
    /// The agent that the link watches is being selected.
    Selecting,
    Shown,
}

pub(super) struct Past {
    /// The recording, as the game last told of it.
    pub(super) recording: LiveRecording,
    pub(super) player: SimulatedGame,
    stage: Stage,
    read_at: Instant,
    /// The last trace that met a breakpoint, with its frame. A recording does not know of breakpoints.
    hit: Option<(u64, Arc<Trace>)>,
    /// True until the file has reached that hit, and it has been selected.
    is_hit_new: bool,
}

impl Past {
    pub(super) fn open(recording: LiveRecording) -> Self {
        Self {
            player: SimulatedGame::following(&recording.path),
            recording,
            stage: Stage::Opening,
            read_at: Instant::now(),
            hit: None,
            is_hit_new: false,
        }
    }

    pub(super) fn is_shown(&self) -> bool {
        self.stage == Stage::Shown
    }

    /// Returns the selected agent, unless a breakpoint is about to select another.
    pub(super) fn agent(&self) -> Option<AgentId> {
        self.player.overview().watched.as_ref().map(|watched| watched.agent).filter(|_| !self.is_hit_new)
    }

    /// Notes the first of `traces` that met a breakpoint. They are one agent's, up to the current frame.
    pub(super) fn look_for_hit(&mut self, traces: &[Trace]) {
        if let Some(index) = traces.iter().position(|trace| !trace.hits.is_empty()) {
            // A game with a fixed step may tick again before it comes to pause.
            let frame = self.recording.frame.saturating_sub((traces.len() - 1 - index) as u64);
            (self.hit, self.is_hit_new) = (Some((frame, Arc::new(traces[index].clone()))), true);
        }
    }

    /// Reads on. `watched` is the agent to begin with. Returns true if the overview has changed.
    pub(super) fn frame(&mut self, ctx: &egui::Context, watched: Option<AgentId>) -> bool {
        let has_changed = self.player.frame(ctx);
        if self.player.has_failed() {
            if self.read_at.elapsed() >= OPEN_EVERY {
                (self.player, self.read_at) =
                    (SimulatedGame::following(&self.recording.path), Instant::now());
            }
            return std::mem::replace(&mut self.stage, Stage::Opening) == Stage::Shown;
        }
        if !self.player.is_settled() {
            return has_changed;
        }
        if self.stage == Stage::Opening {
            watched.into_iter().for_each(|agent| self.player.select_agent(agent));
            self.stage = Stage::Selecting;
            return false;
        }
        self.catch_up();
        std::mem::replace(&mut self.stage, Stage::Shown) != Stage::Shown || has_changed
    }

    fn catch_up(&mut self) {
        let is_behind = self.player.overview().last < self.recording.frame;
        if let Some((frame, trace)) = self.hit.as_ref().filter(|_| self.is_hit_new && !is_behind) {
            self.player.order(GameRequest::Seek(*frame));
            if self.player.overview().watched.as_ref().is_none_or(|shown| shown.agent != trace.agent) {
                self.player.select_agent(trace.agent);
            }
            self.is_hit_new = false;
        } else if self.read_at.elapsed() >= if is_behind { REFRESH_BEHIND } else { REFRESH_IDLE } {
            self.player.refresh();
            self.read_at = Instant::now();
        }
    }

    /// Adds to the overview what the link knows: its own overview, and the watched agent as it is now.
    pub(super) fn add_present(&mut self, link: &Overview, present: Option<&Watched>) {
        // A game that has been let go on must not be brought back to its breakpoint.
        self.is_hit_new &= link.is_paused || !link.is_running;
        let overview = self.player.overview_mut();
        overview.is_read_only = !link.is_running;
        if link.is_running || !link.breakpoints.is_empty() {
            (overview.trees, overview.breakpoints) = (link.trees.clone(), link.breakpoints.clone());
            (overview.census, overview.faults) = (link.census.clone(), link.faults.clone());
        }
        let shown = overview.watched.as_ref().map(|watched| watched.agent);
        if link.is_paused && !overview.is_in_past() && present.is_some_and(|now| Some(now.agent) == shown) {
            overview.watched = present.cloned();
        }
        // A recording has neither the forces nor the polled facts.
        let present =
            present.filter(|now| Some(now.agent) == shown && !(link.is_paused && overview.is_in_past()));
        overview.live_trace = present.and(link.traces.last()).map(|(_, trace)| Arc::clone(trace));
        if let Some((watched, now)) = overview.watched.as_mut().zip(present) {
            watched.forces.clone_from(&now.forces);
        }
        if let Some((frame, hit)) = &self.hit {
            let own =
                overview.traces.iter_mut().find(|(tick, trace)| tick == frame && trace.agent == hit.agent);
            own.into_iter().for_each(|(_, trace)| *trace = Arc::clone(hit));
        }
    }
}
