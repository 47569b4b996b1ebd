//! Setting breakpoints from a node's menu, and the list of them.

use egui::{Checkbox, Label, RichText, Sense, Ui};
use sortie::{Breakpoint, Place, Trigger};
use sortie_language::syntax::tokens;

use crate::icons::{Icon, dot};
use crate::live::subject::{Order, Sight};
use crate::theme;

const TRIGGERS: [(Trigger, &str, &str); 4] = [
    (Trigger::Start, "start", "started"),
    (Trigger::Success, "success", "succeeded"),
    (Trigger::Failure, "failure", "failed"),
    (Trigger::Halt, "halt", "was halted"),
];

fn words(trigger: Trigger) -> (&'static str, &'static str) {
    let known = TRIGGERS.iter().find(|(known, ..)| *known == trigger);
    known.map_or(("event", "was reached"), |&(_, noun, verb)| (noun, verb))
}

pub(in crate::live) fn past_tense(trigger: Trigger) -> &'static str {
    words(trigger).1
}

/// The breakpoint to set or clear, if an entry was chosen.
pub(in crate::live) fn breakpoint_menu(ui: &mut Ui, sight: &Sight, place: &Place) -> Option<Breakpoint> {
    let mut chosen = None;
    let mut submenu = |ui: &mut Ui, title: &str, agent| {
        ui.menu_button(title, |ui| {
            for (trigger, noun, _) in TRIGGERS {
                let breakpoint = Breakpoint::new(place.clone(), trigger, agent);
                let mut is_set = sight.breakpoints.contains(&breakpoint);
                if ui.add(Checkbox::new(&mut is_set, format!("On {noun}"))).changed() {
                    chosen = Some(breakpoint);
                    ui.close();
                }
            }
        });
    };
    let agent = sight.watched.as_ref().map(|watched| watched.agent);
    ui.add_enabled_ui(sight.is_running, |ui| submenu(ui, "Break for any agent", None));
    ui.add_enabled_ui(agent.is_some(), |ui| submenu(ui, "Break for this agent", agent));
    chosen
}

pub(super) fn breakpoints_ui(ui: &mut Ui, sight: &Sight, orders: &mut Vec<Order>, focus: &mut Option<Place>) {
    if sight.breakpoints.is_empty() {
        ui.weak("Right-click a node to pause when it starts, succeeds, fails or is halted.");
    }
    for breakpoint in &sight.breakpoints {
        ui.horizontal(|ui| {
            if Icon::CROSS.framed_button(ui, "Clear breakpoint").on_hover_text("Clear").clicked() {
                orders.push(Order::Toggle(breakpoint.clone()));
            }
            dot(ui, theme::BREAKPOINT);
            let text = RichText::new(describe(breakpoint, sight)).color(theme::TEXT);
            if ui.add(Label::new(text).truncate().sense(Sense::click())).clicked() {
                *focus = Some(breakpoint.place.clone());
            }
        });
    }
}

fn describe(Breakpoint { place, trigger, agent, .. }: &Breakpoint, sight: &Sight) -> String {
    let written = sight.trees.get(&place.tree).and_then(|source| {
        let text = source.text().get(place.offset..)?;
        let name = text.get(tokens(text).next()?.span.range())?;
        Some(format!("{name} ({}.ron:{})", place.tree, source.position(place.offset).0))
    });
    let whom = match agent {
        None => "any agent".to_owned(),
        Some(agent) if sight.watched.as_ref().is_some_and(|watched| watched.agent == *agent) => {
            "this agent".to_owned()
        }
        Some(agent) => agent.to_string(),
    };
    format!("{} on {}, for {whom}", written.as_deref().unwrap_or(&place.tree), words(*trigger).0)
}
