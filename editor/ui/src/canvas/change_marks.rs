//! Marks on the cards for what has changed: a note on each changed card, and a faded card for each removed node.

use std::collections::HashMap;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::emath::TSTransform;
use egui::{Popup, Sense, Stroke, Ui, WidgetInfo};
use sortie_ide::changes::TreeChange;
use sortie_ide::edit::Spot;
use sortie_language::view::{Holds, NodePath, Tree};
use sortie_language::wording::count;

use super::Canvas;
use super::graph::{Card, Fold, Graph};
use super::paint::{CardPainter, CardState};
use crate::project::Project;
use crate::review::{ChangeKind, ChangedFile, ChangedFiles, ListedChange};
use crate::session::Session;
use crate::theme;

/// A card has at most this many notes. The last then counts the rest.
const MAX_NOTES: usize = 5;

/// A line at the foot of a card.
pub(super) struct ChangeNote {
    pub(super) kind: ChangeKind,
    pub(super) words: String,
    /// The index among its file's changes, if the change can be reverted from this note.
    pub(super) change: Option<usize>,
    /// The number of lines that the words take.
    pub(super) rows: usize,
}

impl ChangeNote {
    fn new(kind: ChangeKind, words: impl Into<String>, change: Option<usize>) -> Self {
        Self { kind, words: words.into(), change, rows: 1 }
    }
}

/// The cards that show one call of a file, by path.
type CardsByPath = HashMap<NodePath, usize>;

impl Graph {
    /// Gives the cards their notes, and appends a card for each removed node.
    pub(super) fn mark_changes(&mut self, changes: &ChangedFiles, project: &Project) {
        let mut hidden = vec![0; self.cards.len()];
        for index in 0..hidden.len() {
            let card = &self.cards[index];
            if let Some(file) = card
                .called_tree
                .as_ref()
                .filter(|_| card.fold == Fold::Closed)
                .and_then(|name| changes.get(name))
            {
                hidden[index] += file.changes.len();
            }
            if let Some(file) = changes.get(&*card.tree).filter(|_| card.path == [0]) {
                self.mark_file(index, file, project, &mut hidden);
            }
        }
        for (card, hidden) in self.cards.iter_mut().zip(hidden) {
            if card.notes.len() > MAX_NOTES {
                let rest = card.notes.split_off(MAX_NOTES - 1).len();
                card.notes.push(ChangeNote::new(
                    ChangeKind::Edited,
                    format!("and {rest} more changes"),
                    None,
                ));
            }
            let inside =
                || ChangeNote::new(ChangeKind::Edited, format!("{} inside", count(hidden, "change")), None);
            card.notes.extend((hidden > 0).then(inside));
        }
    }

    /// Marks the cards of one file from its `root` down. `hidden` counts the changes that each card's fold hides.
    fn mark_file(&mut self, root: usize, file: &ChangedFile, project: &Project, hidden: &mut [usize]) {
        let (mut by_path, mut open) = (CardsByPath::from([(NodePath::new(), root)]), vec![root]);
        while let Some(index) = open.pop() {
            let card = &self.cards[index];
            by_path.insert(card.path.clone(), index);
            open.extend(card.children.iter().filter(|_| card.called_tree.is_none()));
        }
        let old = file.old_or_empty();
        let Some(old) = Tree::of(&old, project.manifest().vocabulary()) else { return };
        for (index, ListedChange { change, kind, subject, words }) in file.changes.iter().enumerate() {
            let path = change.path();
            let (depth, card) = (0..=path.len())
                .rev()
                .find_map(|depth| Some((depth, *by_path.get(&path[..depth])?)))
                .unwrap_or((0, root));
            let note = |words: &str| ChangeNote::new(*kind, words, file.old.is_some().then_some(index));
            let has_room = |card: &Card| {
                card.holds == Holds::Many || (card.holds == Holds::One && card.children.is_empty())
            };
            match change {
                _ if depth < path.len() => hidden[card] += 1,
                TreeChange::Added { paths, .. } => {
                    let cards = paths.iter().filter_map(|path| by_path.get(path));
                    cards.for_each(|&card| self.cards[card].notes.push(note("added")));
                }
                TreeChange::Removed { spot, .. } if spot.parent != path => {
                    self.cards[card].notes.push(note(&format!("no longer in {subject}")));
                }
                TreeChange::Removed { .. } if self.cards[card].fold == Fold::Closed => hidden[card] += 1,
                TreeChange::Removed { old_paths, spot, .. }
                    if !path.is_empty() && has_room(&self.cards[card]) =>
                {
                    let next = by_path.get(&spot.path()).copied();
                    self.add_removed(old, old_paths, (card, next), index);
                }
                TreeChange::Removed { .. } => {
                    self.cards[card].notes.push(note(&format!("{subject} {words}")))
                }
                TreeChange::Moved { .. } | TreeChange::Edited { .. } => {
                    self.cards[card].notes.push(note(words))
                }
            }
        }
    }

    /// Appends cards for the nodes of `old` at `paths`, as a branch of `parent` that comes before its child `next`.
    fn add_removed(
        &mut self,
        old: Tree,
        paths: &[NodePath],
        (parent, next): (usize, Option<usize>),
        change: usize,
    ) {
        let (tree, mut by_path) = (Arc::clone(&self.cards[parent].tree), CardsByPath::new());
        for (path, node) in paths.iter().filter_map(|path| Some((path, old.node(path)?))) {
            let (index, parent) =
                (self.cards.len(), by_path.get(&Spot::of(path).parent).copied().unwrap_or(parent));
            let siblings = &mut self.cards[parent].children;
            siblings.insert(
                siblings.iter().position(|&child| Some(child) == next).unwrap_or(siblings.len()),
                index,
            );
            let notes = vec![ChangeNote::new(ChangeKind::Removed, "removed", Some(change))];
            let card = Card::new(node, Arc::clone(&tree), path.clone());
            self.cards.push(Card { parent: Some(parent), is_enabled: false, notes, ..card });
            by_path.insert(path.clone(), index);
        }
    }

    pub(super) fn paint_removed(&self, brush: &CardPainter, to_screen: TSTransform) {
        for (card, parent) in self.removed.iter().filter_map(|card| Some((card, card.parent?))) {
            let parent = self.cards.get(parent).unwrap_or_else(|| &self.removed[parent - self.cards.len()]);
            let [from, rect] = [parent, card].map(|card| to_screen * card.rect);
            if parent.holds == Holds::Many && brush.painter.clip_rect().intersects(from | rect) {
                brush.dashed_edge(
                    from,
                    rect,
                    Stroke::new(1.3, theme::mix(theme::backdrop(), theme::failed(), 0.6)),
                );
            }
            if brush.painter.clip_rect().intersects(rect) {
                brush.card(card, rect, CardState { is_faded: true, ..CardState::default() }, None);
            }
        }
    }
}

impl Canvas {
    /// Sets the changes to mark from now on.
    pub(crate) fn mark_changes(&mut self, changes: Option<Arc<ChangedFiles>>) {
        if self.changes.as_ref().map(Arc::as_ptr) != changes.as_ref().map(Arc::as_ptr) {
            (self.changes, self.has_new_marks, self.needs_framing) = (changes, true, true);
        }
    }

    /// Shows a menu entry to revert each of the card's changes.
    pub(super) fn revert_menu(&self, ui: &mut Ui, card: &Card, session: &mut Session) {
        let Some(file) = self.changes.as_ref().and_then(|changes| changes.get(&*card.tree)) else { return };
        for index in card.notes.iter().filter_map(|note| note.change) {
            let ListedChange { subject, words, .. } = &file.changes[index];
            if ui.add(egui::Button::new(format!("Revert {subject}: {words}")).truncate()).clicked() {
                session.revert(&card.tree, file, index);
            }
        }
    }

    /// Paints the removed nodes. A click on one offers to bring it back.
    pub(super) fn removed_ui(
        &self,
        ui: &Ui,
        brush: &CardPainter,
        to_screen: TSTransform,
        session: &mut Session,
    ) {
        self.graph.paint_removed(brush, to_screen);
        for (index, card) in self.graph.removed.iter().enumerate() {
            let rect = to_screen * card.rect;
            if ui.is_rect_visible(rect) {
                let response = ui.interact(rect, ui.unique_id().with(("removed", index)), Sense::CLICK);
                response.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("Removed {}", card.label.title))
                });
                let is_asked = response.clicked() || response.secondary_clicked();
                let menu = Popup::context_menu(&response).open_memory(is_asked.then_some(true.into()));
                menu.show(|ui| self.revert_menu(ui, card, session));
            }
        }
    }
}
