//! A whole tree as the canvas shows it at rest, for a picture.

use egui::emath::TSTransform;
use egui::{Context, Painter, Rect, Vec2};

use super::graph::{Fold, Folds, Graph};
use super::paint::{CardPainter, CardState};
use crate::project::Project;
use crate::review::ChangedFiles;

const MARGIN: f32 = 20.0;

pub(crate) struct Still {
    graph: Graph,
    /// The part of the canvas that the picture covers.
    area: Rect,
}

impl Still {
    /// Lays out `tree`. Returns `None` if it has no nodes.
    pub(crate) fn new(
        ctx: &Context,
        project: &Project,
        tree: &str,
        folds: &Folds,
        changes: &ChangedFiles,
    ) -> Option<Self> {
        let graph = Graph::laid_out(ctx, project, tree, folds, changes);
        Some(Self { area: graph.bounds?.expand(MARGIN), graph })
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.area.size().ceil()
    }

    /// Paints the tree, with the picture's corner at the origin.
    pub(crate) fn paint(&self, painter: &Painter) {
        let (brush, cards) = (CardPainter { painter: painter.clone(), zoom: 1.0 }, &self.graph.cards);
        let to_picture = TSTransform::from_translation(-self.area.min.to_vec2());
        let rects = Vec::from_iter(cards.iter().map(|card| to_picture * card.rect));
        self.graph.paint_removed(&brush, to_picture);
        self.graph.paint_edges(&brush, &rects, |_| false);
        for (card, &rect) in cards.iter().zip(&rects) {
            brush.card(card, rect, CardState { is_faded: !card.is_enabled, ..CardState::default() }, None);
        }
        for (card, &rect) in cards.iter().zip(&rects) {
            brush.markers(card, rect, CardState::default());
            if card.fold == Fold::Closed {
                brush.handle(brush.handle_centre(rect), card.fold, false);
            }
        }
    }
}
