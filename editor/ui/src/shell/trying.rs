//! Starts and ends a try-out, which takes the place of any game in the panels.

use egui::Context;

use super::Editor;
use crate::live::Live;
use crate::simulated::SimulatedGame;

impl Editor {
    pub(super) fn is_trying(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.overview().is_by_hand)
    }

    /// Plays the open tree by hand. Any game is set aside until that ends.
    pub(super) fn try_it(&mut self) {
        let project = &self.session.project;
        let game = SimulatedGame::by_hand(project.manifest(), project.resolved(), self.session.tab());
        let was_trying = self.is_trying();
        if let Some(mut old) = self.live.replace(Live::new(game)).filter(|_| !was_trying) {
            old.set_aside();
            self.set_aside = Some(old);
        }
        self.panes.hides_live = false;
        self.report = None;
    }

    /// Keeps a game that is set aside in touch, and brings it back when the try-out is closed.
    pub(super) fn keep_try_out_up(&mut self, ctx: &Context) {
        self.set_aside.iter_mut().for_each(|game| game.frame_unseen(ctx));
        if self.live.as_mut().is_some_and(Live::take_close) {
            self.live = self.set_aside.take();
            self.live.iter_mut().for_each(|live| live.load(&self.session.project));
            self.report = None;
        }
        let has_sketches = sortie_language::sketches::files_in(self.sources()).next().is_some();
        self.commands.offers_try_it = self.live.is_none() || self.is_trying() || has_sketches;
    }
}
