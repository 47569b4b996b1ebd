//! Places the cards. A tree grows to the right, children run down in their order, and a decorator
//! sits on top of its child.

use egui::epaint::FontsView;
use egui::{Color32, FontId, Pos2, Rect, pos2, vec2};

use super::graph::{Card, Gauge, Graph, Rows};

pub(super) const TITLE_SIZE: f32 = 13.5;
pub(super) const DETAIL_SIZE: f32 = 11.5;
/// The height of a card's first row, and of each row after it.
pub(super) const TITLE_ROW: f32 = 28.0;
pub(super) const DETAIL_ROW: f32 = 14.0;
/// A further row of a heading that is wrapped.
pub(super) const HEADING_ROW: f32 = TITLE_SIZE + 2.5;
/// The room for the icon before the text, and for the fold handle after the title.
pub(super) const LEFT: f32 = 29.0;
const RIGHT: f32 = 11.0;
/// The room after the rows below the title.
pub(super) const EDGE: f32 = 8.0;
pub(super) const COLUMN_GAP: f32 = 36.0;
pub(super) const ROW_GAP: f32 = 12.0;
const STACK_GAP: f32 = 2.0;
const WIDEST: f32 = 236.0;
/// A card grows no wider than this for the sake of its comment.
const WIDEST_FOR_COMMENT: f32 = 184.0;
const MOST_ROWS: usize = 3;

/// The room after a card's heading.
pub(super) fn right_of(card: &Card) -> f32 {
    RIGHT + card.gauge.map_or(0.0, |gauge| if gauge == Gauge::Holders { 56.0 } else { 36.0 })
}

pub(super) fn lay_out(graph: &mut Graph, fonts: &mut FontsView) {
    if graph.cards.is_empty() {
        return;
    }
    size_column(graph, &[0], fonts);
    // Children come after their parents, so going backwards meets every branch before its stack.
    let mut branches = vec![Branch::default(); graph.cards.len()];
    for top in (0..graph.cards.len()).rev().filter(|&index| graph.top_of_stack(index) == index) {
        branches[top] = Branch::of(graph, top, &branches);
    }
    place(graph, 0, Pos2::ZERO, &branches);
    graph.bounds = graph.cards.iter().map(|card| card.rect).reduce(Rect::union);
}

fn wanted_width(card: &Card, fonts: &mut FontsView) -> f32 {
    // Adding up the letters is much quicker than laying them out, and the margin covers the difference.
    let mut measure = |text: &str, size| {
        let font = FontId::proportional(size);
        1.03 * text.chars().take(60).map(|c| fonts.glyph_width(&font, c)).sum::<f32>() + 2.0
    };
    // A sentence wraps, and must not do so for want of the margin that wrapping leaves.
    let slack = if card.label.is_sentence { 1.02 } else { 1.0 };
    let title = LEFT + slack * measure(&card.heading, TITLE_SIZE) + right_of(card);
    let detail = LEFT + slack * measure(&card.detail, DETAIL_SIZE) + EDGE;
    let comment = LEFT + measure(&card.comment, DETAIL_SIZE) + EDGE;
    title.max(detail).max(comment.min(WIDEST_FOR_COMMENT)).clamp(90.0, WIDEST).ceil()
}

/// Sizes siblings, which share one width, and all below them.
fn size_column(graph: &mut Graph, tops: &[usize], fonts: &mut FontsView) {
    let column: Vec<usize> = tops.iter().flat_map(|&top| graph.stack(top)).collect();
    let width = column.iter().map(|&index| wanted_width(&graph.cards[index], fonts)).fold(0.0, f32::max);
    for index in column {
        let card = &mut graph.cards[index];
        let mut rows = |text: &str, size, margin: f32, most: usize| {
            // Wrapped a little early, as text does not scale exactly with the zoom.
            let (font, wrap) = (FontId::proportional(size), 0.96 * (width - LEFT - margin));
            match most {
                _ if text.is_empty() => 0,
                1 => 1,
                _ => fonts.layout(text.to_owned(), font, Color32::PLACEHOLDER, wrap).rows.len().min(most),
            }
        };
        let most = |wraps: bool| if wraps { MOST_ROWS } else { 1 };
        card.rows = Rows {
            heading: rows(&card.heading, TITLE_SIZE, right_of(card), most(card.heading != card.label.title))
                .max(1),
            detail: rows(&card.detail, DETAIL_SIZE, EDGE, most(card.label.is_sentence).min(2)),
            comment: rows(&card.comment, DETAIL_SIZE, EDGE, MOST_ROWS),
        };
        let Rows { heading, detail, comment } = card.rows;
        let height = TITLE_ROW + (heading - 1) as f32 * HEADING_ROW + (detail + comment) as f32 * DETAIL_ROW;
        card.rect = Rect::from_min_size(Pos2::ZERO, vec2(width, height));
        if card.stacked_child().is_none() {
            let children = card.children.clone();
            size_column(graph, &children, fonts);
        }
    }
}

/// A stack and all to its right, in distances from the top of the band that they fill.
#[derive(Clone, Copy, Default)]
struct Branch {
    height: f32,
    stack_top: f32,
    children_top: f32,
}

impl Branch {
    fn of(graph: &Graph, top: usize, branches: &[Self]) -> Self {
        let stack = graph.stack(top).map(|index| &graph.cards[index]);
        let stack_height = stack.clone().map(|card| card.rect.height() + STACK_GAP).sum::<f32>() - STACK_GAP;
        let bottom = stack.last().unwrap_or(&graph.cards[top]);
        let (Some(&first), Some(&last)) = (bottom.children.first(), bottom.children.last()) else {
            return Self { height: stack_height, ..Self::default() };
        };
        let children_height =
            bottom.children.iter().map(|&child| branches[child].height + ROW_GAP).sum::<f32>() - ROW_GAP;
        // The line out of the stack meets the middle of the lines into its children.
        let last_top = children_height - branches[last].height + branches[last].stack_top;
        let middle = (branches[first].stack_top.midpoint(last_top) + TITLE_ROW / 2.0).round();
        let outlet = stack_height - bottom.rect.height() + TITLE_ROW / 2.0;
        let (stack_top, children_top) = ((middle - outlet).max(0.0), (outlet - middle).max(0.0));
        Self {
            height: (stack_top + stack_height).max(children_top + children_height),
            stack_top,
            children_top,
        }
    }
}

fn place(graph: &mut Graph, top: usize, corner: Pos2, branches: &[Branch]) {
    let (mut y, mut bottom) = (corner.y + branches[top].stack_top, top);
    for index in graph.stack(top).collect::<Vec<_>>() {
        let rect = &mut graph.cards[index].rect;
        *rect = Rect::from_min_size(pos2(corner.x, y), rect.size());
        (y, bottom) = (rect.bottom() + STACK_GAP, index);
    }
    let mut next = pos2(graph.cards[bottom].rect.right() + COLUMN_GAP, corner.y + branches[top].children_top);
    for child in graph.cards[bottom].children.clone() {
        place(graph, child, next, branches);
        next.y += branches[child].height + ROW_GAP;
    }
}
