//! The outline: the canvas's tree as an indented list, with a row for each stack of cards.
//!
//! Only the top branches are listed at first. The way to the selection opens by itself, and so does the way to the
//! running node while the canvas follows it or nothing is selected. Each closes again when the next one opens.

use std::collections::HashSet;

use egui::accesskit::Role;
use egui::{Align, Layout, Rect, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, vec2};

use super::Canvas;
use super::graph::{Fold, Identity};
use super::live_places::task_within;
use crate::commands::{Command, Commands};
use crate::icons::Icon;
use crate::live::Live;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, heading};

const INDENT: f32 = 11.0;
/// The width of the arrow that opens a row.
const ARROW: f32 = 14.0;

#[derive(Default)]
pub(super) struct Outline {
    /// The cards whose children the user has asked to see.
    opened: HashSet<Identity>,
    /// The cards that are open because they lead to the selected card or to the running card.
    revealed: HashSet<Identity>,
    /// The selected card and the running card, when they were last followed.
    followed: [Option<Identity>; 2],
}

/// A stack of cards in the list.
struct OutlineRow {
    top: usize,
    bottom: usize,
    depth: usize,
    is_open: bool,
}

impl Canvas {
    pub(crate) fn outline_ui(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        live: Option<&Live>,
        commands: &mut Commands,
    ) {
        ui.horizontal(|ui| {
            heading(ui, "Outline");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                commands.ask_if_clicked(Icon::CROSS.button(ui, "Hide the outline"), Command::Outline);
            });
        });
        // The canvas comes later in the frame, and has yet to catch up.
        if self.tab != session.tab() || self.revision != Some(session.project.revision()) {
            ui.ctx().request_repaint();
        }
        let running = self.running(live);
        let target =
            self.follow_in_outline(ui.rect_contains_pointer(ui.max_rect()), running.last().copied(), session);
        let rows = self.outline_rows();
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().id_salt("outline").auto_shrink(false).min_scrolled_height(0.0);
        list.show_rows(ui, Row::HEIGHT, rows.len(), |ui, visible| {
            if let Some(nth) = target.and_then(|target| rows.iter().position(|row| row.top == target)) {
                let corner = ui.cursor().min + vec2(0.0, (nth as f32 - visible.start as f32) * Row::HEIGHT);
                ui.scroll_to_rect(
                    Rect::from_min_size(corner, vec2(1.0, Row::HEIGHT)).expand(Row::HEIGHT),
                    None,
                );
            }
            for row in &rows[visible] {
                let is_running = running.contains(&row.top);
                let task = live.filter(|_| {
                    is_running && !row.is_open && self.graph.cards[row.bottom].fold != Fold::Fixed
                });
                let task = task.and_then(|live| {
                    let place = self.live_places.place(&self.graph.cards[row.bottom])?;
                    task_within(&place, live.overlay(), session.project.manifest())
                });
                self.outline_row_ui(ui, row, is_running, task, session);
            }
        });
    }

    /// Opens the way to the selected card or the running card if that has changed, and returns the top of its stack.
    /// No row moves from under the pointer.
    fn follow_in_outline(
        &mut self,
        is_hovered: bool,
        running: Option<usize>,
        session: &Session,
    ) -> Option<usize> {
        let (cards, selected) = (&self.graph.cards, self.selected(session));
        let running = running.filter(|_| !is_hovered && (session.follows_running || selected.is_none()));
        let keys = [selected, running].map(|index| index.map(|index| cards[index].key));
        let before = std::mem::replace(&mut self.outline.followed, keys);
        let target = selected.filter(|_| keys[0] != before[0]).or(running.filter(|_| keys[1] != before[1]))?;
        if !is_hovered {
            self.outline.revealed.clear();
        }
        let top = self.graph.top_of_stack(target);
        let ancestors = std::iter::successors(cards[top].parent, |&index| cards[index].parent);
        self.outline.revealed.extend(ancestors.map(|index| cards[index].key));
        Some(top)
    }

    fn outline_rows(&self) -> Vec<OutlineRow> {
        let (Outline { opened, revealed, .. }, graph) = (&self.outline, &self.graph);
        let first_branch = graph.top_branches().first().copied().unwrap_or(usize::MAX);
        let (mut rows, mut waiting) = (Vec::new(), Vec::from_iter(graph.bounds.map(|_| (0, 0))));
        while let Some((top, depth)) = waiting.pop() {
            let bottom = graph.stack(top).last().unwrap_or(top);
            let card = &graph.cards[bottom];
            let is_open = !card.children.is_empty()
                && (bottom < first_branch || opened.contains(&card.key) || revealed.contains(&card.key));
            rows.push(OutlineRow { top, bottom, depth, is_open });
            waiting.extend(card.children.iter().rev().filter(|_| is_open).map(|&child| (child, depth + 1)));
        }
        rows
    }

    /// Shows one row. `task` is the title of the running leaf, if the row hides it.
    fn outline_row_ui(
        &mut self,
        ui: &mut Ui,
        row: &OutlineRow,
        is_running: bool,
        task: Option<String>,
        session: &mut Session,
    ) {
        let (cards, stack) = (&self.graph.cards, Vec::from_iter(self.graph.stack(row.top)).into_iter());
        // A name says more than a type, and a subtree's name counts as one.
        let is_named = |&index: &usize| {
            let node = session
                .project
                .tree_to_show(&cards[index].tree)
                .and_then(|tree| tree.node(&cards[index].path));
            node.is_some_and(|node| node.name().or(node.called_tree()).is_some())
        };
        let main = stack.clone().find(is_named).unwrap_or(row.bottom);
        let (card, bottom) = (&cards[main], &cards[row.bottom]);
        let others = Vec::from_iter(
            stack.clone().filter(|&index| index != main).map(|index| cards[index].heading.as_str()),
        );
        let detail =
            task.unwrap_or_else(|| if others.is_empty() { card.detail.clone() } else { others.join(", ") });

        let (id, (rect, _)) = (
            ui.unique_id().with(card.key),
            ui.allocate_exact_size(vec2(ui.available_width(), Row::HEIGHT), Sense::hover()),
        );
        let left = rect.left() + (row.depth as f32 * INDENT).min(rect.width() / 2.0);
        if is_running {
            ui.painter().rect_filled(rect, 0, theme::running().gamma_multiply(0.12));
            ui.painter().rect_filled(rect.with_max_x(rect.left() + 2.0), 0, theme::running());
        }
        let problem = stack.clone().filter_map(|index| cards[index].severity()).min();
        let note = stack.clone().find_map(|index| cards[index].notes.first());
        let (icon, colour) = match (problem, note) {
            (Some(severity), _) => (Icon::ALERT, theme::severity_colour(severity)),
            (_, Some(note)) => (note.kind.icon(), note.kind.colour()),
            _ => (card.icon, if is_running { theme::running() } else { theme::kind_colour(card.kind) }),
        };
        let is_selected =
            stack.clone().any(|index| super::cards::is_selected(&cards[index], session.selection()));
        let name =
            format!("{} in the outline{}", card.label.title, if is_running { ", running" } else { "" });
        let mut label = ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect.with_min_x(left + ARROW)));
        if !card.is_enabled {
            label.multiply_opacity(0.45);
        }
        let label = Row { icon, colour, title: &card.heading, detail: &detail, is_selected }.show(
            &mut label,
            &name,
            Sense::CLICK,
        );

        let mut is_toggled = label.double_clicked();
        let is_always_open =
            self.graph.top_branches().first().is_none_or(|&first| row.bottom < first) && row.is_open;
        if bottom.fold != Fold::Fixed && !is_always_open {
            let arrow =
                ui.interact(rect.with_min_x(left).with_max_x(left + ARROW), id.with("arrow"), Sense::CLICK);
            let verb = if row.is_open { "Collapse" } else { "Expand" };
            arrow.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{verb} {}", card.label.title))
            });
            let ink = if arrow.hovered() { theme::text() } else { theme::muted() };
            if row.is_open { Icon::MORE } else { Icon::NEXT }.paint(
                ui.painter(),
                arrow.rect.center(),
                4.5,
                ink,
            );
            is_toggled |= arrow.clicked();
        }
        let (key, is_folded) = (bottom.key, bottom.fold == Fold::Closed);
        if is_toggled && row.is_open {
            self.outline.opened.remove(&key);
            self.outline.revealed.remove(&key);
        } else if is_toggled {
            self.outline.opened.insert(key);
            if is_folded {
                self.toggle_fold(row.bottom);
            }
        } else if label.clicked() {
            self.select_card(main, session);
            session.has_jumped = true;
        }
    }
}
