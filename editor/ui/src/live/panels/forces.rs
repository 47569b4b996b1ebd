//! Forcing a node's result from its menu, and the list of forces that are in effect.

use egui::{Label, RichText, Ui};
use sortie::Place;
use sortie::tools::{AgentInput, Force};

use crate::icons::Icon;
use crate::live::game::{GameRequest, Overview};
use crate::theme;

/// Shows the submenu for the node at `place`. Returns the change to make, if one was chosen.
pub(in crate::live) fn force_menu(ui: &mut Ui, overview: &Overview, place: &Place) -> Option<AgentInput> {
    let watched = overview.watched.as_ref().filter(|_| overview.can_change());
    let node = watched.and_then(|watched| watched.outline.nodes.iter().find(|node| node.place == *place));
    let mut chosen = None;
    ui.add_enabled_ui(node.is_some(), |ui| {
        ui.menu_button("Force for this agent", |ui| {
            let Some((watched, node)) = watched.zip(node) else { return };
            let is_running = watched.running.iter().any(|&node| watched.outline.nodes[node].place == *place);
            for (title, succeeds, is_once) in [
                ("Succeed now", true, true),
                ("Fail now", false, true),
                ("Always succeed", true, false),
                ("Always fail", false, false),
            ] {
                let force = Force {
                    type_name: node.type_name.clone(),
                    place: Some(place.clone()),
                    succeeds,
                    is_once,
                };
                let is_set = watched.forces.contains(&force);
                let button = ui.add_enabled(is_running || !is_once, egui::Button::selectable(is_set, title));
                if button.on_disabled_hover_text("The node is not running").clicked() {
                    chosen = Some(if is_set { AgentInput::Release(force) } else { AgentInput::Force(force) });
                    ui.close();
                }
            }
        });
    });
    chosen
}

/// Lists the forces on single nodes, so that none is forgotten. A try-out shows those on types of leaves itself.
pub(super) fn forces_ui(
    ui: &mut Ui,
    overview: &Overview,
    orders: &mut Vec<GameRequest>,
    focus: &mut Option<Place>,
) {
    for force in
        overview.watched.iter().flat_map(|watched| &watched.forces).filter(|force| force.place.is_some())
    {
        ui.horizontal(|ui| {
            let name = format!("Stop forcing {}", force.type_name);
            if Icon::CROSS.framed_button(ui, &name).on_hover_text(&name).clicked() {
                orders.push(GameRequest::Tell(AgentInput::Release(force.clone())));
            }
            let text = RichText::new(format!("Forcing {force}")).color(theme::warning());
            if ui.add(Label::new(text).truncate().sense(egui::Sense::click())).clicked() {
                focus.clone_from(&force.place);
            }
        });
    }
}
