//! The game's pane: how the game is, and its map. A game that draws none gets a list of its agents, of which
//! only the part in view is sent.

use std::time::Duration;

use egui::{Align, Button, Checkbox, Frame, Label, Layout, RichText, ScrollArea, Sides, Ui, vec2};
use sortie::AgentId;
use sortie::tools::link::{AGENTS_LISTED, Request};
use sortie_language::wording::count;

use super::AttachedGame;
use crate::icons::dot;
use crate::live::game::LiveGame;
use crate::theme;

/// A game that takes longer than this over a poll is said not to answer.
const PROMPT: Duration = Duration::from_secs(1);

impl AttachedGame {
    pub(super) fn pane_ui(&mut self, ui: &mut Ui) {
        let margin = Frame::new().inner_margin(8);
        if let (Err(reason), None) = (&self.link, self.player()) {
            margin.show(ui, |ui| waiting_ui(ui, reason));
            return;
        }
        let has_map = self.player().is_some_and(|player| player.has_map() || self.link.is_err());
        margin.show(ui, |ui| {
            self.title_ui(ui);
            ui.horizontal(|ui| self.bar_ui(ui, has_map));
            if !has_map && let Some(agent) = self.rows_ui(ui) {
                self.choose(agent);
            }
        });
        if let Some(player) = self.player_mut().filter(|_| has_map) {
            let overview = player.overview();
            let ago = overview.seconds_at(overview.last).unwrap_or_default() - overview.time;
            let caption = overview.is_in_past().then(|| format!("{ago:.2} s in the past"));
            player.world_ui(ui, caption.as_deref());
        }
    }

    /// Shows how the game is, and the switches for what slows it.
    fn title_ui(&mut self, ui: &mut Ui) {
        let (words, colour) = match (&self.link, self.polled) {
            (Err(reason), _) => (reason.clone(), theme::warning()),
            (Ok(name), Some(polled)) if polled.elapsed() > PROMPT => {
                (format!("{name} is not answering"), theme::warning())
            }
            (Ok(name), _) if self.state.is_paused => (format!("{name} is paused"), theme::running()),
            (Ok(name), _) => (format!("{name} is running"), theme::succeeded()),
        };
        let title = |ui: &mut Ui| {
            dot(ui, colour);
            ui.add(Label::new(RichText::new(words).color(theme::text())).truncate());
        };
        Sides::new().shrink_left().show(ui, title, |ui| {
            if self.link.is_ok() {
                self.switches_ui(ui);
            }
        });
    }

    fn switches_ui(&mut self, ui: &mut Ui) {
        let hint = "Each node's share of visits and time, and nodes never reached. It slows each tick.";
        if ui.checkbox(&mut self.is_counting, "Count visits").on_hover_text(hint).changed() {
            self.ask(Request::Profile(self.is_counting));
        }
        let recording = self.state.recording.as_ref();
        let (mut is_on, is_ours) = (recording.is_some(), recording.is_none_or(|own| own.is_for_editor));
        let switch = ui.add_enabled(is_ours, Checkbox::new(&mut is_on, "Record"));
        let switch =
            switch.on_hover_text("The map, every agent's past, and who is stuck. It slows each tick.");
        if switch.on_disabled_hover_text("The game records by itself").changed() {
            self.ask(Request::Record(is_on));
        }
    }

    fn bar_ui(&mut self, ui: &mut Ui, has_map: bool) {
        let is_narrowed = self.state.is_narrowed && !has_map;
        if !has_map {
            ui.weak(count(self.state.list_length, "agent") + if is_narrowed { " selected" } else { "" });
        }
        if is_narrowed && ui.button("Show all").clicked() {
            self.ask(Request::Narrow(None));
        }
        let Some(past) = self.past.as_mut().filter(|past| past.is_shown()) else { return };
        if ui.button("Save the recording…").clicked() {
            self.notices.recording_to_save = Some(past.recording.path.clone());
        }
        if has_map {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| past.player.camera_ui(ui));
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
                let button = Button::selectable(Some(line.id) == self.selected(), text)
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
    ui.set_min_size(ui.available_size());
    ui.add_space(ui.available_height() * 0.3);
    ui.vertical_centered(|ui| {
        ui.label(RichText::new(reason).heading().color(theme::text()));
        ui.add_space(6.0);
        ui.weak("A game needs Sortie's \"link\" feature, and this line:");
        ui.label(RichText::new("engine.listen(\"my game\")?;").monospace().color(theme::value()));
    });
}
