//! Box selection: dragging the background with Shift or Ctrl selects the cards that the box touches.

use egui::{Pos2, Rect, Response, Stroke, StrokeKind, Ui};

use super::Canvas;
use crate::project::Selection;
use crate::session::Session;
use crate::theme;

pub(super) struct BoxSelection {
    /// Where the drag began, in canvas coordinates, so that the corner stays with the cards as the view scrolls.
    corner: Pos2,
    /// The earlier selection, which a drag with Ctrl adds to.
    kept: Option<Selection>,
}

impl Canvas {
    pub(super) fn begin_box(&mut self, ui: &Ui, area: Rect, background: &Response, session: &Session) {
        let (held, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        if background.drag_started_by(egui::PointerButton::Primary) && (held.shift || held.command) {
            let kept =
                Some(session.selection().clone()).filter(|kept| held.command && !kept.paths.is_empty());
            self.box_selection = origin.map(|origin| BoxSelection {
                corner: self.view.camera.to_screen(area).inverse() * origin,
                kept,
            });
        }
        self.box_selection.take_if(|_| !background.dragged());
    }

    /// Draws the box and selects the cards that it touches.
    ///
    /// A selection lies within one tree, and a selected node includes its descendants, so other cards are left out.
    pub(super) fn box_ui(&mut self, ui: &Ui, area: Rect, session: &mut Session) {
        let Some((BoxSelection { corner, kept }, pointer)) =
            self.box_selection.as_ref().zip(ui.ctx().pointer_interact_pos())
        else {
            return;
        };
        let to_screen = self.view.camera.to_screen(area);
        let boxed = Rect::from_two_pos(*corner, to_screen.inverse() * pointer);
        ui.painter().rect(
            to_screen * boxed,
            2,
            theme::accent().gamma_multiply(0.1),
            Stroke::new(1.0, theme::accent()),
            StrokeKind::Inside,
        );
        let mut touched = self.graph.cards.iter().filter(|card| boxed.intersects(card.rect)).peekable();
        let first = Selection::new(touched.peek().map_or(self.tab.as_str(), |card| &*card.tree), Vec::new());
        let mut selection = kept.clone().unwrap_or(first);
        let tree = selection.tree.clone();
        selection.paths.extend(touched.filter(|card| *card.tree == *tree).map(|card| card.path.clone()));
        selection.paths.sort();
        selection.paths.dedup_by(|later, earlier| later.starts_with(earlier));
        session.select_in_view(selection);
        self.scroll_at_edge(ui, area, pointer);
    }
}
