//! Sizes and places the cards. A tree grows to the right, children run downwards, and a decorator sits on its
//! child.
//!
//! A parent is centred on its children, so it cannot be placed until they are measured. There are three passes:
//!
//! 1. `size_column` measures each card, and gives siblings the same width.
//! 2. `BranchLayout::of` finds the height of the horizontal band that each branch fills, from the leaves up.
//! 3. `place` assigns positions from the root down. Bands never overlap, so neither do cards.

use egui::epaint::FontsView;
use egui::{Color32, FontId, Pos2, Rect, pos2, vec2};

use super::graph::{Card, Gauge, Graph, RowCounts};

pub(super) const TITLE_SIZE: f32 = 13.5;
pub(super) const DETAIL_SIZE: f32 = 11.5;
/// The height of a card's first row, and of each row after it.
pub(super) const TITLE_ROW: f32 = 28.0;
pub(super) const DETAIL_ROW: f32 = 14.0;
/// The height of each extra row of a wrapped heading.
pub(super) const HEADING_ROW: f32 = TITLE_SIZE + 2.5;
/// The margin before the text, which holds the icon. `RIGHT` leaves room for the fold handle after the title.
pub(super) const LEFT: f32 = 29.0;
const RIGHT: f32 = 11.0;
/// The right margin of the rows below the title.
pub(super) const EDGE: f32 = 8.0;
pub(super) const COLUMN_GAP: f32 = 36.0;
pub(super) const ROW_GAP: f32 = 12.0;
const STACK_GAP: f32 = 2.0;
const MAX_WIDTH: f32 = 236.0;
/// A card grows no wider than this for the sake of its comment.
const MAX_COMMENT_WIDTH: f32 = 184.0;
const MAX_ROWS: usize = 3;
const MAX_NOTE_ROWS: usize = 6;
/// The room above and below the notes of a card.
pub(super) const NOTE_PADDING: f32 = 3.0;

/// Returns the height of the band at the foot of a card that holds its notes.
pub(super) fn notes_height(card: &Card) -> f32 {
    let rows: usize = card.notes.iter().map(|note| note.rows).sum();
    if rows == 0 { 0.0 } else { rows as f32 * DETAIL_ROW + 2.0 * NOTE_PADDING }
}

/// Returns the right margin of a card's heading, including the room for its gauge.
pub(super) fn right_margin(card: &Card) -> f32 {
    RIGHT + card.gauge.map_or(0.0, |gauge| if gauge == Gauge::Holders { 56.0 } else { 36.0 })
}

pub(super) fn lay_out(graph: &mut Graph, fonts: &mut FontsView) {
    if graph.cards.is_empty() {
        return;
    }
    size_column(graph, &[0], fonts);
    // Children come after their parents, so iterating backwards measures each child before its parent.
    let mut branches = vec![BranchLayout::default(); graph.cards.len()];
    for top in (0..graph.cards.len()).rev().filter(|&index| graph.top_of_stack(index) == index) {
        branches[top] = BranchLayout::of(graph, top, &branches);
    }
    place(graph, 0, Pos2::ZERO, &branches);
    graph.bounds = graph.cards.iter().map(|card| card.rect).reduce(Rect::union);
}

fn wanted_width(card: &Card, fonts: &mut FontsView) -> f32 {
    // Summing glyph widths is much faster than laying out the text, and the margin covers the difference.
    let mut measure = |text: &str, size| {
        let font = FontId::proportional(size);
        1.03 * text.chars().take(60).map(|c| fonts.glyph_width(&font, c)).sum::<f32>() + 2.0
    };
    // `size_column` wraps text slightly early, so a sentence needs extra width to stay on one line.
    let slack = if card.label.is_sentence { 1.02 } else { 1.0 };
    let title = LEFT + slack * measure(&card.heading, TITLE_SIZE) + right_margin(card);
    let detail = LEFT + slack * measure(&card.detail, DETAIL_SIZE) + EDGE;
    let comment = LEFT + measure(&card.comment, DETAIL_SIZE) + EDGE;
    let notes = card.notes.iter().map(|note| LEFT + 1.02 * measure(&note.words, DETAIL_SIZE) + EDGE);
    notes.fold(title, f32::max).max(detail).max(comment.min(MAX_COMMENT_WIDTH)).clamp(90.0, MAX_WIDTH).ceil()
}

/// Sizes the sibling stacks `tops`, which share one width, and all their descendants.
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
        let most = |wraps: bool| if wraps { MAX_ROWS } else { 1 };
        card.rows = RowCounts {
            heading: rows(
                &card.heading,
                TITLE_SIZE,
                right_margin(card),
                most(card.heading != card.label.title),
            )
            .max(1),
            detail: rows(&card.detail, DETAIL_SIZE, EDGE, most(card.label.is_sentence).min(2)),
            comment: rows(&card.comment, DETAIL_SIZE, EDGE, MAX_ROWS),
        };
        let RowCounts { heading, detail, comment } = card.rows;
        let height = TITLE_ROW + (heading - 1) as f32 * HEADING_ROW + (detail + comment) as f32 * DETAIL_ROW;
        card.notes
            .iter_mut()
            .for_each(|note| note.rows = rows(&note.words, DETAIL_SIZE, EDGE, MAX_NOTE_ROWS));
        card.rect = Rect::from_min_size(Pos2::ZERO, vec2(width, height + notes_height(card)));
        if card.stacked_child().is_none() {
            let children = card.children.clone();
            size_column(graph, &children, fonts);
        }
    }
}

/// The vertical layout of a stack and its descendants, measured from the top of the band that they fill.
#[derive(Clone, Copy, Default)]
struct BranchLayout {
    height: f32,
    stack_top: f32,
    children_top: f32,
}

impl BranchLayout {
    fn of(graph: &Graph, top: usize, branches: &[Self]) -> Self {
        let stack = graph.stack(top).map(|index| &graph.cards[index]);
        let stack_height = stack.clone().map(|card| card.rect.height() + STACK_GAP).sum::<f32>() - STACK_GAP;
        let bottom = stack.last().unwrap_or(&graph.cards[top]);
        let (Some(&first), Some(&last)) = (bottom.children.first(), bottom.children.last()) else {
            return Self { height: stack_height, ..Self::default() };
        };
        let children_height =
            bottom.children.iter().map(|&child| branches[child].height + ROW_GAP).sum::<f32>() - ROW_GAP;
        // Line up the edge that leaves the stack with the midpoint of the edges that enter its children.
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

fn place(graph: &mut Graph, top: usize, corner: Pos2, branches: &[BranchLayout]) {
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
