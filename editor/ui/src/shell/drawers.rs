//! The drawer's tabs, and its Tests and Compare panes.

use egui::{Context, Frame, Margin, Ui};
use sortie_sim::tree_tests::Untested;

use super::Editor;
use super::layout::Drawer;
use crate::compare;
use crate::live::Live;
use crate::widgets::doc_label;

fn padded(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::NONE.inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        contents(ui);
    });
}

impl Editor {
    /// Returns the drawer's tabs. While it is shut, Compare is among them only if a game can be compared.
    pub(super) fn drawers(&self, is_open: bool) -> Vec<(Drawer, &'static str)> {
        let mut drawers =
            vec![(Drawer::Source, "Source"), (Drawer::Problems, "Problems"), (Drawer::Tests, "Tests")];
        if is_open || self.live.as_ref().and_then(Live::runnable).is_some() {
            drawers.push((Drawer::Compare, "Compare"));
        }
        if self.has_unsaved_edits() || self.panes.drawer.is_some() {
            drawers.push((Drawer::Changes, "Changes"));
        }
        drawers.retain(|(drawer, _)| *drawer != Drawer::Compare || !self.commands.hides_compare);
        drawers
    }

    /// Moves the tests and the comparison on, whether or not their panes are open. Call it after the panels.
    pub(super) fn keep_drawers_up(&mut self, ctx: &Context) {
        self.testing.keep_up(&mut self.session.project, ctx);
        if let Some(knob) = compare::take_asked_range(ctx) {
            self.compare.try_range(knob);
            self.panes.drawer = Some(Drawer::Compare);
            ctx.request_repaint();
        }
        // A shortcut or the last visit to the folder may have opened it.
        self.panes.drawer.take_if(|drawer| *drawer == Drawer::Compare && self.commands.hides_compare);
        self.compare.keep_up(ctx);
    }

    /// Returns the nodes to shade as untested. There are none unless the pane that explains the shading is
    /// open.
    pub(super) fn untested(&self) -> Untested {
        if self.panes.drawer == Some(Drawer::Tests) { self.testing.untested() } else { Untested::default() }
    }

    pub(super) fn tests_ui(&mut self, ui: &mut Ui) {
        let has_agent = self.live.as_ref().and_then(Live::selected_tree).is_some();
        padded(ui, |ui| self.testing.ui(ui, &mut self.session, &mut self.commands, has_agent));
    }

    pub(super) fn changes_ui(&mut self, ui: &mut Ui) {
        padded(ui, |ui| self.review.ui(ui, &mut self.session, &mut self.commands));
    }

    pub(super) fn compare_ui(&mut self, ui: &mut Ui) {
        padded(ui, |ui| match self.live.as_mut().and_then(|live| Some((live.runnable()?, live))) {
            Some((game, live)) => self.compare.ui(ui, &mut self.session, live, &game),
            None => {
                doc_label(ui, "A game gets Compare by implementing `Simulation`. See docs/simulation.md.")
            }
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
