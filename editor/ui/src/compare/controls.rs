//! The controls in the pane's bar.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Checkbox, ComboBox, DragValue, PopupCloseBehavior, Response, ScrollArea, Ui};
use sortie_language::wording::count;
use sortie_sim::{Better, Metric};

use crate::field::Field;

const MAX_SEEDS: u64 = 1000;

/// Shows a whole number from 2 to `max`, such as "40 seeds". `name` is "Seeds" there.
pub(super) fn count_ui(ui: &mut Ui, name: &str, number: &mut u64, max: u64) -> Response {
    let (field, noun) = (Field::new(ui, name, &number.to_string()), name.to_lowercase());
    let drag = DragValue::new(number).range(2..=max).suffix(format!(" {noun}"));
    let (response, typed) = field.number(ui, drag, |typed| {
        let number = typed.trim().parse::<u64>().ok().filter(|number| (2..=max).contains(number));
        number.ok_or_else(|| format!("The {noun} are a whole number from 2 to {max}."))
    });
    *number = typed.unwrap_or(*number);
    response.accessible_name(name)
}

pub(super) fn seeds_ui(ui: &mut Ui, seeds: &mut u64) {
    count_ui(ui, "Seeds", seeds, MAX_SEEDS).on_hover_text("More seeds can show a smaller difference");
}

/// Shows the choice of a side, if the game has sides. Returns true if the choice changed.
pub(super) fn side_ui(ui: &mut Ui, side: &mut Option<String>, sides: &[String]) -> bool {
    let Some(before) = side.clone() else { return false };
    ui.weak("for");
    let list = ComboBox::from_id_salt("side").width(70.0).selected_text(&before).show_ui(ui, |ui| {
        for name in sides {
            ui.selectable_value(side, Some(name.clone()), name);
        }
    });
    list.response.accessible_name("Side").on_hover_text("The side that gets the changed trees");
    *side != Some(before)
}

/// Shows a menu that ticks the `chosen` metrics, of which one always stays. Returns true after a change.
pub(super) fn metrics_ui(ui: &mut Ui, chosen: &mut Vec<String>, metrics: &[Metric]) -> bool {
    let mut has_changed = false;
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (button, _) = MenuButton::new(count(chosen.len(), "metric")).config(config).ui(ui, |ui| {
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for metric in metrics {
                let mut is_chosen = chosen.contains(&metric.name);
                let can_change = !is_chosen || chosen.len() > 1;
                let tick = ui.add_enabled(can_change, Checkbox::new(&mut is_chosen, &metric.name));
                if tick.on_hover_text(direction(metric.better)).changed() {
                    chosen.retain(|name| *name != metric.name);
                    chosen.extend(is_chosen.then(|| metric.name.clone()));
                    has_changed = true;
                }
            }
        });
    });
    button.accessible_name("Metrics");
    has_changed
}

pub(super) fn direction(better: Better) -> &'static str {
    if better == Better::Higher { "Higher is better" } else { "Lower is better" }
}
