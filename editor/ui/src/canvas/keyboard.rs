//! Moves the selection between cards with the keyboard.

use super::Canvas;
use super::graph::Fold;
use crate::commands::Arrow;
use crate::project::Selection;
use crate::session::Session;

impl Canvas {
    pub(super) fn select_card(&mut self, index: usize, session: &mut Session) {
        let card = &self.graph.cards[index];
        self.cursor = Some(card.key);
        session.select_in_view(Selection::new(&card.tree, vec![card.path.clone()]));
        session.reveal_on_canvas = true;
    }

    /// Moves the selection to the next card in the arrow's direction. Right opens a closed fold.
    pub(crate) fn move_selection(&mut self, arrow: Arrow, session: &mut Session) {
        let graph = &self.graph;
        let Some(from) = self.selected(session) else {
            if !graph.cards.is_empty() {
                self.select_card(0, session);
            }
            return;
        };
        let top = graph.top_of_stack(from);
        let (parent, bottom) = (graph.cards[top].parent, graph.stack(top).last().unwrap_or(top));
        let siblings = parent.map_or(std::slice::from_ref(&top), |parent| &graph.cards[parent].children);
        let column: Vec<usize> = siblings.iter().flat_map(|&sibling| graph.stack(sibling)).collect();
        let row = column.iter().position(|&index| index == from).unwrap_or_default();
        let to = match arrow {
            Arrow::Up => row.checked_sub(1).map(|row| column[row]),
            Arrow::Down => column.get(row + 1).copied(),
            Arrow::Left => parent,
            Arrow::Right if graph.cards[bottom].fold == Fold::Closed => return self.toggle_fold(bottom),
            Arrow::Right => graph.cards[bottom].children.first().copied(),
        };
        to.into_iter().for_each(|index| self.select_card(index, session));
    }

    pub(crate) fn fold_selection(&mut self, session: &Session) {
        self.selected(session).into_iter().for_each(|index| self.toggle_fold(index));
    }
}
