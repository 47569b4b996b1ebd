//! Drag and drop on the canvas: the preview during a drag, and the edit that the drop makes.

use egui::{DragAndDrop, FontId, LayerId, Order, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use sortie_ide::edit::Spot;

use super::Canvas;
use super::drop_target::{self, Dragged};
use super::graph::Card;
use super::paint::CardPainter;
use crate::session::Session;
use crate::theme;

/// A drag within `SCROLL_MARGIN` points of the view's edge scrolls it by `SCROLL_SPEED` points a second.
const SCROLL_MARGIN: f32 = 22.0;
const SCROLL_SPEED: f32 = 500.0;

impl Canvas {
    /// Returns a predicate that is true for the cards being dragged.
    pub(super) fn is_in_drag(&self, ui: &Ui, session: &Session) -> impl Fn(&Card) -> bool + use<> {
        let is_dragged =
            DragAndDrop::payload::<Dragged>(ui.ctx()).is_some_and(|dragged| *dragged == Dragged::Selection);
        let branches = if is_dragged { session.branches() } else { Vec::new() };
        let tree = session.selection().tree.clone();
        move |card| branches.iter().any(|branch| card.path.starts_with(branch)) && *card.tree == *tree
    }

    pub(super) fn drag_ui(&mut self, ui: &Ui, brush: &CardPainter, area: Rect, session: &mut Session) {
        let Some((dragged, pointer)) =
            DragAndDrop::payload::<Dragged>(ui.ctx()).zip(ui.ctx().pointer_interact_pos())
        else {
            return;
        };
        let (to_screen, is_over, cards) =
            (self.view.camera.to_screen(area), area.contains(pointer), &self.graph.cards);
        let is_in_drag = self.is_in_drag(ui, session);
        // The cards of an unfolded subtree move with the dragged call.
        let is_dragged_card = |index| {
            std::iter::successors(Some(index), |&index: &usize| cards[index].parent)
                .any(|index| is_in_drag(&cards[index]))
        };
        let target = drop_target::target(&self.graph, to_screen.inverse() * pointer, is_dragged_card)
            .filter(|_| is_over);
        if let Some(target) = &target {
            let (mark, stroke) = (to_screen * target.mark, Stroke::new(2.5, theme::accent()));
            if let Some(parent) = target.parent.map(|parent| to_screen * cards[parent].rect) {
                brush.edge(
                    parent,
                    mark.translate(vec2(0.0, -14.0 * brush.zoom)),
                    Stroke::new(1.6, theme::accent()),
                );
            }
            brush.painter.line_segment([mark.min, mark.max], stroke);
            brush.painter.circle_filled(mark.min, 3.5, theme::accent());
        }
        let what = match &*dragged {
            Dragged::Selection => self.selected(session).map_or("", |index| &cards[index].label.title),
            Dragged::New(name) | Dragged::Call(name) => name,
        };
        tag(
            ui,
            pointer,
            &target.as_ref().map_or(what.to_owned(), |target| format!("{what}: {}", target.words)),
        );

        if ui.input(|input| input.pointer.primary_released()) {
            DragAndDrop::clear_payload(ui.ctx());
            let as_root = (is_over && cards.is_empty()).then(|| (self.tab.as_str().into(), Spot::of(&[0])));
            let Some((tree, spot)) = target.map(|target| (target.tree, target.spot)).or(as_root) else {
                return;
            };
            match &*dragged {
                Dragged::Selection => session.move_to(&tree, &spot),
                Dragged::New(type_name) => session.add(type_name, Some((&tree, spot))),
                Dragged::Call(called) => session.add_call(called, Some((&tree, spot))),
            }
        } else if is_over {
            self.scroll_at_edge(ui, area, pointer);
        }
    }

    /// Scrolls while the pointer is near an edge that has cards beyond it.
    pub(super) fn scroll_at_edge(&mut self, ui: &Ui, area: Rect, pointer: egui::Pos2) {
        let Some(bounds) = self.graph.bounds.map(|bounds| self.view.camera.to_screen(area) * bounds) else {
            return;
        };
        let (inner, mut push) = (area.shrink(SCROLL_MARGIN), Vec2::ZERO);
        for axis in 0..2 {
            let back = pointer[axis] < inner.min[axis] && bounds.min[axis] < area.min[axis];
            let on = pointer[axis] > inner.max[axis] && bounds.max[axis] > area.max[axis];
            push[axis] = f32::from(back) - f32::from(on);
        }
        if push != Vec2::ZERO {
            self.view.camera.pan(push * SCROLL_SPEED * ui.input(|input| input.stable_dt.min(0.1)));
            ui.ctx().request_repaint();
        }
    }
}

/// Draws a label beside the pointer that says what is being dragged and where it would land.
fn tag(ui: &Ui, pointer: egui::Pos2, words: &str) {
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, ui.unique_id().with("dragged")));
    let galley = painter.layout_no_wrap(words.to_owned(), FontId::proportional(13.0), theme::text());
    let galley = crate::bidi::reordered(ui.ctx(), galley);
    let rect = Rect::from_min_size(pointer + vec2(22.0, 16.0), galley.size());
    painter.rect(
        rect.expand2(vec2(8.0, 5.0)),
        5,
        theme::raised(),
        Stroke::new(1.0, theme::accent()),
        StrokeKind::Inside,
    );
    painter.galley(rect.min, galley, theme::text());
}
