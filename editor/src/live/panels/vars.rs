//! The selected agent's vars, which can be edited while paused.

use egui::{DragValue, Grid, Ui};
use sortie::{Symbol, Value};

use crate::field::{Field, read_number};
use crate::live::game::{Order, Overview};

pub(super) fn vars_ui(ui: &mut Ui, overview: &Overview, orders: &mut Vec<Order>) {
    let Some(watched) = &overview.watched else {
        ui.weak("Select an agent that runs a tree to see its vars.");
        return;
    };
    let can_edit = overview.is_paused && (overview.rewinds || !overview.is_in_past());
    if watched.vars.is_empty() {
        ui.weak(format!("The tree {} and its subtrees have no vars.", watched.outline.call.tree()));
    } else if !can_edit {
        ui.weak(if overview.is_paused { "A game's past cannot be edited." } else { "Pause to edit them." });
    }
    Grid::new("vars").num_columns(2).show(ui, |ui| {
        for (name, value) in &watched.vars {
            ui.label(name);
            ui.horizontal(|ui| {
                let edited = ui.add_enabled_ui(can_edit, |ui| value_ui(ui, name, *value)).inner;
                orders.extend(edited.map(|value| Order::SetVar(name.clone(), value)));
            });
            ui.end_row();
        }
    });
}

/// The new value, if it was edited.
fn value_ui(ui: &mut Ui, name: &str, mut value: Value) -> Option<Value> {
    let label = format!("Value of {name}");
    let is_edited = match &mut value {
        Value::Bool(flag) => ui.checkbox(flag, "").accessible_name(label).changed(),
        Value::Number(number) => number_ui(ui, &label, number),
        Value::Vector(vector) => std::iter::zip(["x", "y", "z"], vector)
            .fold(false, |any, (axis, number)| any | number_ui(ui, &format!("{label} {axis}"), number)),
        Value::Symbol(symbol) => {
            let parse = |text: &str| Symbol::new(text).map_err(|error| error.to_string());
            return text_ui(ui, &label, &symbol.to_string(), parse).map(Value::Symbol);
        }
        Value::Entity(entity) => {
            let text = entity.map_or("NoEntity".to_owned(), |id| id.to_string());
            return text_ui(ui, &label, &text, parse_entity).map(Value::Entity);
        }
        other => {
            ui.label(other.to_string());
            false
        }
    };
    is_edited.then_some(value)
}

fn number_ui<T: egui::emath::Numeric + ToString>(ui: &mut Ui, label: &str, number: &mut T) -> bool {
    let read = |typed: &str| {
        let number = T::from_f64(read_number(typed)?);
        if number.to_f64().is_finite() { Ok(number) } else { Err("That number is too large.".to_owned()) }
    };
    let (old, shown) = (*number, number.to_string());
    let (response, typed) =
        Field::new(ui, label, &shown).number(ui, DragValue::new(number).speed(0.05), read);
    *number = typed.unwrap_or(*number);
    (response.accessible_name(label).changed() || typed.is_some())
        && *number != old
        && number.to_f64().is_finite()
}

fn parse_entity(text: &str) -> Result<Option<u64>, String> {
    match text.trim() {
        "" | "NoEntity" => Ok(None),
        id => id.parse().map(Some).map_err(|_| "Give a whole number, or NoEntity.".to_owned()),
    }
}

fn text_ui<T>(ui: &mut Ui, label: &str, held: &str, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
    let (response, value) = Field::new(ui, label, held).line(ui, |edit| edit.desired_width(140.0), read);
    response.accessible_name(label);
    value
}
