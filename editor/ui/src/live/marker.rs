//! The markers on the timeline. Each has its own shape, as well as its colour.

use egui::{Color32, Painter, Pos2, RichText, Sense, Shape, Stroke, Ui, vec2};

use crate::theme;

/// A kind of event. A game adds its own.
pub(crate) struct Marker {
    /// What tells it from the others, and the user what it means.
    pub(crate) label: &'static str,
    /// The least distance between two of them, in points. Those that come closer are drawn as one.
    pub(crate) room: f32,
    /// Its shape around a centre, at most 11 points across.
    pub(crate) shape: fn(Pos2) -> Shape,
}

impl PartialEq for Marker {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label
    }
}

impl Marker {
    pub(super) const HALT: Self = Self {
        label: "halt",
        room: 7.0,
        shape: |at| polygon(at, &[(0.0, -4.5), (3.0, 1.0), (-3.0, 1.0)], theme::halted()),
    };

    /// Something that the user did: a reload, a var edit, an order.
    pub(super) const INPUT: Self = Self {
        label: "edit",
        room: 5.0,
        shape: |at| polygon(at, &[(0.0, -4.0), (4.0, 0.0), (0.0, 4.0), (-4.0, 0.0)], theme::warning()),
    };

    pub(super) fn paint(&self, painter: &Painter, at: Pos2) {
        painter.add((self.shape)(at));
    }

    /// The marker, and what it means.
    pub(super) fn key_ui(&self, ui: &mut Ui) {
        ui.add_space(8.0);
        let (rect, _) = ui.allocate_exact_size(vec2(8.0, 10.0), Sense::hover());
        self.paint(ui.painter(), rect.center());
        ui.label(RichText::new(self.label).small().color(theme::muted()));
    }
}

pub(crate) fn polygon(at: Pos2, corners: &[(f32, f32)], colour: Color32) -> Shape {
    Shape::convex_polygon(corners.iter().map(|&(x, y)| at + vec2(x, y)).collect(), colour, Stroke::NONE)
}
