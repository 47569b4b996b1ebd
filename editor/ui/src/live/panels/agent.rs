//! The selected agent: its name, its gauges, and a tab each for "why", vars, its fellows, those
//! that are stuck, and breakpoints.

use egui::{Label, RichText, ScrollArea, Sides, TextEdit, Ui};
use sortie::{Manifest, Place};

use super::breakpoints::breakpoints_ui;
use super::facts::{facts_ui, is_found};
use super::forces::forces_ui;
use super::sending::Sending;
use super::vars::vars_ui;
use super::why::why_ui;
use crate::icons::Icon;
use crate::live::game::{GameRequest, LiveGame};
use crate::theme;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tab {
    #[default]
    Why,
    Vars,
    Roster,
    Stuck,
    Breakpoints,
}

#[derive(Default)]
pub(in crate::live) struct AgentPanel {
    tab: Tab,
    sending: Sending,
    /// What is being looked for among the vars, events and facts.
    query: String,
}

impl AgentPanel {
    pub(in crate::live) fn ui(
        &mut self,
        ui: &mut Ui,
        game: &mut dyn LiveGame,
        node: Option<&Place>,
        manifest: &Manifest,
    ) {
        let (mut orders, mut focus) = (Vec::new(), None);
        if std::mem::take(&mut game.notices().has_found_stuck) {
            self.tab = Tab::Stuck;
        }
        // The tab that is being left is shown once more, so that a field in it can apply what was typed.
        let tab = self.tab;
        self.header_ui(ui, game, &mut orders);
        game.gauges_ui(ui);
        forces_ui(ui, game.overview(), &mut orders, &mut focus);
        let (overview, area) = (game.overview(), ScrollArea::vertical().id_salt(tab).auto_shrink(false));
        match tab {
            Tab::Why => _ = area.show(ui, |ui| why_ui(ui, overview, node, &mut orders, &mut focus)),
            Tab::Vars => {
                area.show(ui, |ui| {
                    if overview.watched.is_some() && !manifest.vocabulary().facts().is_empty() {
                        let search = TextEdit::singleline(&mut self.query)
                            .hint_text("Search vars, events and facts")
                            .desired_width(f32::INFINITY);
                        ui.add(search).accessible_name("Search vars, events and facts");
                    }
                    let (query, width) = (self.query.trim(), ui.available_width());
                    vars_ui(ui, overview, manifest, query, &mut orders);
                    // A try-out has its events in its own controls.
                    let is_shown = |event: &str| !overview.is_by_hand && is_found(query, &[event]);
                    self.sending.ui(ui, overview, manifest, is_shown, &mut orders);
                    // A wide row of vars must not push the ends of the docs out of sight.
                    ui.set_max_width(width);
                    facts_ui(ui, overview, manifest, query);
                });
            }
            Tab::Roster => game.roster_ui(ui),
            Tab::Stuck => game.stuck_ui(ui),
            Tab::Breakpoints => _ = area.show(ui, |ui| breakpoints_ui(ui, overview, &mut orders, &mut focus)),
        }
        orders.into_iter().for_each(|order| game.order(order));
        if focus.is_some() {
            game.notices().focus = focus;
            ui.ctx().request_repaint();
        }
    }

    fn header_ui(&mut self, ui: &mut Ui, game: &dyn LiveGame, orders: &mut Vec<GameRequest>) {
        let overview = game.overview();
        let title = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (is_next, name) in [(false, "Previous agent"), (true, "Next agent")] {
                let icon = if is_next { Icon::NEXT } else { Icon::NEXT.mirrored() };
                if icon.framed_button(ui, name).on_hover_text(name).clicked() {
                    orders.push(GameRequest::SelectNeighbour { is_next });
                }
            }
            ui.add_space(3.0);
            let title = overview.title.as_deref().unwrap_or("No agent is selected");
            ui.add(Label::new(RichText::new(title).color(theme::text())).truncate());
        };
        let counted = |title: &str, count: usize| match count {
            0 => title.to_owned(),
            count => format!("{title} ({count})"),
        };
        let tabs = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if !overview.is_read_only || !overview.breakpoints.is_empty() {
                let title = counted("Breakpoints", overview.breakpoints.len());
                ui.selectable_value(&mut self.tab, Tab::Breakpoints, title);
            }
            ui.selectable_value(&mut self.tab, Tab::Stuck, counted("Stuck", game.stuck_count()))
                .on_hover_text("The agents that look stuck, the worst first");
            if let Some(title) = game.roster_title() {
                ui.selectable_value(&mut self.tab, Tab::Roster, title);
            }
            ui.selectable_value(&mut self.tab, Tab::Vars, "Vars").on_hover_text(if overview.is_read_only {
                "Its vars and facts"
            } else {
                "Its vars and facts, and events to send it"
            });
            ui.selectable_value(&mut self.tab, Tab::Why, "Why");
        };
        Sides::new().shrink_left().show(ui, title, tabs);
    }
}
