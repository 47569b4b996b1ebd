//! Works out where a dragged node would be inserted.

use std::sync::Arc;

use egui::{Pos2, Rect, pos2, vec2};
use sortie_ide::edit::Spot;
use sortie_language::view::Holds;

use super::graph::Graph;
use super::layout::{COLUMN_GAP, ROW_GAP, TITLE_ROW};

/// A drop further than this from every card does nothing. In canvas coordinates.
const REACH: f32 = 130.0;

/// What can be dropped on the canvas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Dragged {
    Selection,
    /// A type of node, from the palette.
    New(String),
    /// A tree, from the list of files.
    Call(String),
}

pub(super) struct DropTarget {
    pub(super) tree: Arc<str>,
    pub(super) spot: Spot,
    /// The line that marks the insertion point.
    pub(super) mark: Rect,
    /// The card that would be the parent.
    pub(super) parent: Option<usize>,
    /// A description, such as "before Prowl".
    pub(super) words: String,
}

/// Returns where a drop at `pointer` would land: inside, before or after the nearest stack of cards.
///
/// `is_dragged_card` is true for the cards that are being dragged, which cannot be targets.
pub(super) fn target(
    graph: &Graph,
    pointer: Pos2,
    is_dragged_card: impl Fn(usize) -> bool,
) -> Option<DropTarget> {
    let distance = |index: &usize| graph.cards[*index].rect.distance_to_pos(pointer);
    let nearest = (0..graph.cards.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    if distance(&nearest) > REACH || is_dragged_card(nearest) {
        return None;
    }
    let top = graph.top_of_stack(nearest);
    let (stack, bottom) = (graph.stack_rect(top), graph.stack(top).last()?);
    let (first, last) = (&graph.cards[top], &graph.cards[bottom]);
    let has_room = last.holds == Holds::Many || (last.holds == Holds::One && last.child_count == 0);
    let is_on_middle = last.rect.shrink2(vec2(0.0, last.rect.height() * 0.28)).y_range().contains(pointer.y);
    if has_room && (first.parent.is_none() || is_on_middle) {
        let mark = match last.children.last() {
            Some(&child) => line(graph.stack_rect(child), false),
            None => Rect::from_min_size(
                last.rect.right_top() + vec2(COLUMN_GAP / 2.0, TITLE_ROW / 2.0),
                vec2(70.0, 0.0),
            ),
        };
        let spot = Spot { parent: last.path.clone(), index: last.child_count };
        let words = format!("into {}", last.label.title);
        return (!is_dragged_card(bottom)).then(|| DropTarget {
            tree: Arc::clone(&last.tree),
            spot,
            mark,
            parent: Some(bottom),
            words,
        });
    }
    let is_before = pointer.y < stack.center().y;
    Some(DropTarget {
        tree: Arc::clone(&first.tree),
        spot: if is_before { Spot::of(&first.path) } else { Spot::after(&first.path) },
        mark: line(stack, is_before),
        parent: first.parent,
        words: format!("{} {}", if is_before { "before" } else { "after" }, first.label.title),
    })
}

fn line(stack: Rect, is_above: bool) -> Rect {
    let y = if is_above { stack.top() - ROW_GAP / 2.0 } else { stack.bottom() + ROW_GAP / 2.0 };
    Rect::from_two_pos(pos2(stack.left(), y), pos2(stack.right(), y))
}
