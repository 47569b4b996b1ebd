//! The panes that ask whether the trees are right, and whether they are better.

use egui::{Context, Frame, Margin, Ui};

use super::Editor;
use super::layout::Drawer;
use crate::live::Live;
use crate::testing::{Testing, Untested};

#[derive(Default)]
pub(super) struct Judging {
    testing: Testing,
    #[cfg(feature = "arena")]
    compare: crate::arena::compare::ComparePane,
}

impl Editor {
    pub(super) fn keep_testing(&mut self, ctx: &Context) {
        self.judging.testing.keep_up(&mut self.session.project, ctx);
    }

    /// Nodes are shaded only while the pane that explains it is open.
    pub(super) fn untested(&self) -> Untested {
        if self.panes.drawer == Some(Drawer::Tests) {
            self.judging.testing.untested()
        } else {
            Untested::default()
        }
    }

    /// The drawer's tabs. These two wait until it is open, to keep the first screen calm.
    pub(super) fn drawers(&self, is_open: bool) -> Vec<(Drawer, &'static str)> {
        let mut drawers = vec![(Drawer::Source, "Source"), (Drawer::Problems, "Problems")];
        drawers.extend(is_open.then_some((Drawer::Tests, "Tests")));
        #[cfg(feature = "arena")]
        drawers.extend(
            self.live
                .as_ref()
                .and_then(Live::scenario)
                .filter(|_| is_open)
                .map(|_| (Drawer::Compare, "Compare")),
        );
        drawers
    }

    pub(super) fn judging_ui(&mut self, ui: &mut Ui, drawer: Drawer) {
        Frame::NONE.inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            if drawer == Drawer::Tests {
                let has_agent = self.live.as_ref().and_then(Live::selected_tree).is_some();
                return self.judging.testing.ui(ui, &mut self.session, &mut self.commands, has_agent);
            }
            #[cfg(feature = "arena")]
            if let Some(live) = self.live.as_mut().filter(|live| live.scenario().is_some()) {
                return self.judging.compare.ui(ui, &self.session.project, live);
            }
            ui.weak("Only battles in the arena can be compared.");
        });
    }

    pub(super) fn make_test(&mut self) {
        let outcome =
            self.session.make_test(&self.live.as_ref().map(Live::recent_traces).unwrap_or_default());
        if self.session.report(outcome).is_some() {
            self.panes.drawer = Some(Drawer::Tests);
        }
    }
}
