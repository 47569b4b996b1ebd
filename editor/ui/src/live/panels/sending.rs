//! Sending the game's events, and its trees' own, to the selected agent.

use std::collections::HashMap;

use egui::{Button, Grid, Ui};
use sortie::tools::AgentInput;
use sortie::{Manifest, Value};
use sortie_language::view::Tree;

use super::value::{first_value, value_ui};
use crate::live::game::{GameRequest, Overview};
use crate::widgets::heading;

#[derive(Default)]
pub(super) struct Sending {
    /// What each event is to carry, by its name.
    values: HashMap<String, Value>,
}

impl Sending {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        overview: &Overview,
        manifest: &Manifest,
        is_shown: impl Fn(&str) -> bool,
        orders: &mut Vec<GameRequest>,
    ) {
        let (vocabulary, mut events) = (manifest.vocabulary(), manifest.vocabulary().events().to_vec());
        let files = overview.watched.iter().flat_map(|watched| watched.outline.sources.trees());
        for own in files.filter_map(|file| Tree::of(file, vocabulary)).flat_map(Tree::own_events) {
            events.extend(events.iter().all(|known| known.name != own.name).then_some(own));
        }
        events.retain(|event| is_shown(&event.name));
        if events.is_empty() || overview.watched.is_none() || overview.is_read_only {
            return;
        }
        heading(ui, "Events");
        let can_send = overview.can_change();
        Grid::new("events")
            .num_columns(2)
            .min_col_width(if overview.is_by_hand { super::hand::NAME_WIDTH } else { 0.0 })
            .show(ui, |ui| {
                for event in events {
                    let label = ui.label(&event.name);
                    if !event.doc.is_empty() {
                        label.on_hover_text(&event.doc);
                    }
                    ui.horizontal(|ui| {
                        let value = event.carries.map(|carries| {
                            let held =
                                self.values.get(&event.name).filter(|held| held.value_type() == carries);
                            let words = Vec::from_iter(event.words.iter().map(String::as_str));
                            let held = held.copied().unwrap_or(first_value(carries, &words));
                            let value = value_ui(ui, &format!("the event {}", event.name), held, &words)
                                .unwrap_or(held);
                            self.values.insert(event.name.clone(), value);
                            value
                        });
                        let button = ui
                            .add_enabled(can_send, Button::new("Send"))
                            .accessible_name(format!("Send {}", event.name));
                        let button = button.on_hover_text("It arrives on the agent's next tick");
                        if button.on_disabled_hover_text("A game's past cannot be changed").clicked() {
                            orders.push(GameRequest::Tell(AgentInput::Send(event.name.clone(), value)));
                        }
                    });
                    ui.end_row();
                }
            });
    }
}
