//! Setting breakpoints from a node's menu, and the list of them.

use egui::{Checkbox, Label, RichText, Sense, Ui};
use sortie::{Breakpoint, Place};
use sortie_language::syntax::tokens;

use crate::icons::{Icon, dot};
use crate::live::game::{GameRequest, Overview};
use crate::live::trigger::{TRIGGERS, occasion};
use crate::theme;

/// The breakpoint to set or clear, if an entry was chosen.
pub(in crate::live) fn breakpoint_menu(
    ui: &mut Ui,
    overview: &Overview,
    place: &Place,
) -> Option<Breakpoint> {
    let mut chosen = None;
    let mut submenu = |ui: &mut Ui, title: &str, agent| {
        ui.menu_button(title, |ui| {
            for trigger in TRIGGERS {
                let breakpoint = Breakpoint::new(place.clone(), trigger, agent);
                let mut is_set = overview.breakpoints.contains(&breakpoint);
                let (first, rest) = occasion(trigger).split_at(1);
                if ui.add(Checkbox::new(&mut is_set, first.to_uppercase() + rest)).changed() {
                    chosen = Some(breakpoint);
                    ui.close();
                }
            }
        });
    };
    let agent = overview.watched.as_ref().map(|watched| watched.agent);
    ui.add_enabled_ui(overview.is_running, |ui| submenu(ui, "Break for any agent", None));
    ui.add_enabled_ui(agent.is_some(), |ui| submenu(ui, "Break for this agent", agent));
    chosen
}

pub(super) fn breakpoints_ui(
    ui: &mut Ui,
    overview: &Overview,
    orders: &mut Vec<GameRequest>,
    focus: &mut Option<Place>,
) {
    if overview.breakpoints.is_empty() {
        ui.weak("Right-click a node to pause when it begins to run, succeeds, fails or is halted.");
    }
    for breakpoint in &overview.breakpoints {
        ui.horizontal(|ui| {
            if Icon::CROSS.framed_button(ui, "Clear breakpoint").on_hover_text("Clear").clicked() {
                orders.push(GameRequest::Toggle(breakpoint.clone()));
            }
            dot(ui, theme::breakpoint());
            let text = RichText::new(describe(breakpoint, overview)).color(theme::text());
            if ui.add(Label::new(text).truncate().sense(Sense::click())).clicked() {
                *focus = Some(breakpoint.place.clone());
            }
        });
    }
}

fn describe(Breakpoint { place, trigger, agent, .. }: &Breakpoint, overview: &Overview) -> String {
    let written = overview.trees.get(&place.tree).and_then(|source| {
        let text = source.text().get(place.offset..)?;
        let name = text.get(tokens(text).next()?.span.range())?;
        Some(format!("{name} ({}.ron:{})", place.tree, source.position(place.offset).0))
    });
    let whom = match agent {
        None => "any agent".to_owned(),
        Some(agent) if overview.watched.as_ref().is_some_and(|watched| watched.agent == *agent) => {
            "this agent".to_owned()
        }
        Some(agent) => agent.to_string(),
    };
    format!("{} {}, for {whom}", written.as_deref().unwrap_or(&place.tree), occasion(*trigger))
}
