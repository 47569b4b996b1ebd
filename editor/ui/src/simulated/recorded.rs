//! What is particular to a recording, be it a file that the user has opened or an attached game's past.

use std::path::Path;

use sortie::AgentId;
use sortie::draw::Subject;
use sortie_sim::GameInfo;
use sortie_sim::session::{Backend, Request};

use super::{Connection, Motion, SimulatedGame};
use crate::live::game::Overview;

impl SimulatedGame {
    /// Shows a recording that the user has opened, paused.
    pub(crate) fn of_recording(connection: Connection, info: &GameInfo) -> Self {
        let mut game = Self::paused(connection, info.manifest.clone(), info.files.clone());
        game.ask(Request::Start { scenario: None, seed: None });
        game.stuck.is_first_look = true;
        game.find_stuck();
        game
    }

    /// Shows the last frame of a recording that a game is writing.
    pub(crate) fn following(path: &Path) -> Self {
        let connection = Connection::open(Backend::Recording(path.to_owned()));
        let mut game = Self::paused(connection, Default::default(), Default::default());
        game.ask(Request::Start { scenario: None, seed: None });
        game.ask(Request::Seek(u64::MAX));
        game
    }

    pub(super) fn recording_path(&self) -> Option<&Path> {
        let Backend::Recording(path) = &self.connection.backend else { return None };
        Some(path)
    }

    pub(super) fn is_recording(&self) -> bool {
        self.recording_path().is_some()
    }

    /// Marks the overview as a recording's, and hands the shell the new moment's trees if they differ.
    pub(super) fn take_recorded_moment(&mut self) {
        let overview = &mut self.overview;
        (overview.rewinds, overview.is_recorded, overview.is_read_only) = (true, true, true);
        let mut files = self.files.clone();
        files.extend(overview.trees.iter().cloned());
        files.extend(overview.outline().into_iter().flat_map(|outline| outline.sources.iter().cloned()));
        if files != self.files {
            self.files = files.clone();
            self.notices.remote_trees = Some((self.manifest.clone(), files));
        }
    }

    /// Plays on, or from the start if the end is shown.
    pub(super) fn play_recording(&mut self) {
        if !self.overview.is_in_past() {
            self.ask(Request::Seek(self.overview.first));
        }
        self.motion = Motion::Replaying;
    }

    /// Takes in what the game has added to the file.
    pub(crate) fn refresh(&mut self) {
        self.ask(Request::Refresh);
    }

    /// Selects `agent`, by the body that it decides for if it has one.
    pub(crate) fn select_agent(&mut self, agent: AgentId) {
        let body = self.moment.drawing.bodies.iter().find(|body| body.agent == Some(agent));
        let subject = body.map_or(Subject::Agent(agent), |body| body.subject);
        self.ask(Request::Select(vec![subject]));
    }

    /// Returns true if the game has drawn anything at the moment that is shown.
    pub(crate) fn has_map(&self) -> bool {
        !(self.moment.drawing.bodies.is_empty() && self.moment.drawing.shapes.is_empty())
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.connection.failure().is_some()
    }

    /// Returns true if every request has been answered.
    pub(crate) fn is_settled(&self) -> bool {
        self.overview.is_running && !self.connection.is_waiting()
    }

    /// Lets an attached game add what only it knows. The next frame from the server undoes that.
    pub(crate) fn overview_mut(&mut self) -> &mut Overview {
        &mut self.overview
    }
}
