//! A game's agents as a list, of which only the part in view is sent.

use std::time::Duration;

use egui::{Button, Label, RichText, ScrollArea, Sides, Ui, vec2};
use sortie::AgentId;
use sortie::tools::link::{AGENTS_LISTED, Request};
use sortie_language::wording::count;

use super::AttachedGame;
use crate::icons::dot;
use crate::theme;

/// A game that takes longer than this over a poll is said not to answer.
const PROMPT: Duration = Duration::from_secs(1);

impl AttachedGame {
    pub(super) fn list_ui(&mut self, ui: &mut Ui) {
        ui.set_min_size(ui.available_size());
        let name = match &self.link {
            Ok(name) => name,
            Err(reason) => return waiting_ui(ui, reason),
        };
        let (words, colour) = match self.polled {
            Some(polled) if polled.elapsed() > PROMPT => ("is not answering", theme::warning()),
            _ if self.state.is_paused => ("is paused", theme::running()),
            _ => ("is running", theme::succeeded()),
        };
        let title = |ui: &mut Ui| {
            dot(ui, colour);
            ui.add(Label::new(RichText::new(format!("{name} {words}")).color(theme::text())).truncate());
        };
        let counting = |ui: &mut Ui| {
            let hint = "Each node's share of visits and time, and nodes never reached. It slows each tick.";
            ui.checkbox(&mut self.is_counting, "Count visits").on_hover_text(hint).changed()
        };
        if Sides::new().shrink_left().show(ui, title, counting).1 {
            self.ask(Request::Profile(self.is_counting));
        }
        ui.horizontal(|ui| {
            let is_narrowed = self.state.is_narrowed;
            ui.weak(count(self.state.list_length, "agent") + if is_narrowed { " selected" } else { "" });
            if is_narrowed && ui.button("Show all").clicked() {
                self.ask(Request::Narrow(None));
            }
        });
        if let Some(agent) = self.rows_ui(ui) {
            self.choose(agent);
        }
    }

    /// Returns the agent that was clicked.
    fn rows_ui(&self, ui: &mut Ui) -> Option<AgentId> {
        let mut clicked = None;
        let (state, height) = (&self.state, ui.spacing().interact_size.y);
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, state.list_length, |ui, rows| {
            let spare = AGENTS_LISTED.saturating_sub(rows.len()) / 2;
            let first = rows.start.saturating_sub(spare).min(state.list_length.saturating_sub(AGENTS_LISTED));
            if first != state.first_listed {
                self.ask(Request::ListFrom(first));
            }
            for row in rows {
                let size = vec2(ui.available_width(), height);
                let Some(line) = row.checked_sub(state.first_listed).and_then(|row| state.agents.get(row))
                else {
                    ui.allocate_space(size);
                    continue;
                };
                let text = (line.name.as_str(), RichText::new(&line.tree).color(theme::muted()));
                let button = Button::selectable(Some(line.id) == self.recent.agent, text)
                    .right_text(RichText::new(line.tasks.join(" + ")).color(theme::running()));
                if ui.add(button.truncate().min_size(size)).clicked() {
                    clicked = Some(line.id);
                }
            }
        });
        clicked
    }
}

fn waiting_ui(ui: &mut Ui, reason: &str) {
    ui.add_space(ui.available_height() * 0.3);
    ui.vertical_centered(|ui| {
        ui.label(RichText::new(reason).heading().color(theme::text()));
        ui.add_space(6.0);
        ui.weak("A game needs Sortie's \"link\" feature, and this line:");
        ui.label(RichText::new("engine.listen(\"my game\")?;").monospace().color(theme::value()));
    });
}
