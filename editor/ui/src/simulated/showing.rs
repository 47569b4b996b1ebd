//! Flying other files than the open ones for a while, as for one seed of a comparison.

use super::worker::Request;
use super::{Battle, Motion};
use crate::live::game::Showing;

impl Battle {
    pub(super) fn begin_showing(&mut self, Showing { files, scenario, seed, caption }: Showing) {
        (self.scenario, self.motion, self.showing) = (scenario, Motion::Playing, None);
        self.ask(Request::Load(files));
        self.start(Some(seed));
        self.showing = Some(caption);
    }

    pub(super) fn full_caption(&self) -> Option<String> {
        self.showing
            .iter()
            .cloned()
            .chain(self.caption())
            .reduce(|showing, caption| format!("{showing}. {caption}"))
    }

    /// Goes back to the open files.
    pub(super) fn end_showing(&mut self) {
        if self.showing.take().is_some() {
            self.ask(Request::Load(self.files.clone()));
        }
    }
}
