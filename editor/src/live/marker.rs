//! The markers on the timeline. Each has its own shape, as well as its colour.

use egui::{Color32, Painter, Pos2, RichText, Sense, Shape, Stroke, Ui, vec2};

use crate::theme;

/// A kind of event. A game adds its own to the two here.
pub(crate) struct Marker {
    /// What tells it from the others, and the user what it means.
    pub(crate) label: &'static str,
    /// Its shape around a centre, at most 9 points across.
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
        shape: |at| polygon(at, &[(0.0, -4.5), (3.0, 1.0), (-3.0, 1.0)], theme::halted()),
    };

    /// A reload, a var edit or a button press.
    pub(super) const INPUT: Self = Self {
        label: "edit",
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

fn polygon(at: Pos2, corners: &[(f32, f32)], colour: Color32) -> Shape {
    Shape::convex_polygon(corners.iter().map(|&(x, y)| at + vec2(x, y)).collect(), colour, Stroke::NONE)
}
