//! The marks on the timeline. Each has its own shape, as well as its colour.

use egui::{Painter, Pos2, RichText, Sense, Shape, Stroke, Ui, vec2};

use crate::live::history::Deeds;
use crate::theme;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Fired,
    Scored,
    WasHit,
    Halted,
    /// A reload, a var edit or a button press.
    Input,
}

impl Mark {
    pub(super) const ALL: [Self; 5] = [Self::Fired, Self::Scored, Self::WasHit, Self::Halted, Self::Input];

    pub(super) fn is_among(self, deeds: Deeds) -> bool {
        match self {
            Self::Fired => deeds.fired,
            Self::Scored => deeds.scored,
            Self::WasHit => deeds.was_hit,
            Self::Halted => deeds.halted,
            Self::Input => false,
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Fired => "fired",
            Self::Scored => "scored",
            Self::WasHit => "was hit",
            Self::Halted => "halt",
            Self::Input => "edit",
        }
    }

    pub(super) fn paint(self, painter: &Painter, at: Pos2) {
        let polygon = |corners: &[(f32, f32)], colour| {
            Shape::convex_polygon(
                corners.iter().map(|&(x, y)| at + vec2(x, y)).collect(),
                colour,
                Stroke::NONE,
            )
        };
        let slash =
            |y: f32| Shape::line_segment([at + vec2(-3.0, y), at + vec2(3.0, -y)], (1.5, theme::FAILED));
        painter.add(match self {
            Self::Fired => Shape::vline(at.x, at.y - 3.5..=at.y + 3.5, (1.0, theme::MUTED)),
            Self::Scored => Shape::circle_filled(at, 2.5, theme::SUCCEEDED),
            Self::WasHit => Shape::Vec(vec![slash(3.0), slash(-3.0)]),
            Self::Halted => polygon(&[(0.0, -4.5), (3.0, 1.0), (-3.0, 1.0)], theme::HALTED),
            Self::Input => polygon(&[(0.0, -4.0), (4.0, 0.0), (0.0, 4.0), (-4.0, 0.0)], theme::WARNING),
        });
    }

    /// The mark, and what it means.
    pub(super) fn key_ui(self, ui: &mut Ui) {
        ui.add_space(8.0);
        let (rect, _) = ui.allocate_exact_size(vec2(8.0, 10.0), Sense::hover());
        self.paint(ui.painter(), rect.center());
        ui.label(RichText::new(self.words()).small().color(theme::MUTED));
    }
}
