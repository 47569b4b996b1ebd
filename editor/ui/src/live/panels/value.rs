//! The widget for a value in a running agent.

use egui::{ComboBox, DragValue, Ui};
use sortie::{Symbol, Value, ValueType};

use crate::field::{Field, read_number};

/// Returns the first of `words`, or else the zero of the type.
pub(super) fn first_value(holds: ValueType, words: &[&str]) -> Value {
    let word = words.first().and_then(|word| Symbol::new(word).ok());
    word.map_or(sortie_language::expression::zero(holds), Value::Symbol)
}

/// The new value, if it was edited. A symbol must be one of `words`, if there are any.
pub(super) fn value_ui(ui: &mut Ui, name: &str, mut value: Value, words: &[&str]) -> Option<Value> {
    let label = format!("Value of {name}");
    let is_edited = match &mut value {
        Value::Bool(flag) => ui.checkbox(flag, "").accessible_name(label).changed(),
        Value::Number(number) => number_ui(ui, &label, number),
        Value::Vector(vector) => std::iter::zip(["x", "y", "z"], vector)
            .fold(false, |any, (axis, number)| any | number_ui(ui, &format!("{label} {axis}"), number)),
        Value::Symbol(symbol) if !words.is_empty() => {
            return word_ui(ui, &label, *symbol, words).map(Value::Symbol);
        }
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

fn word_ui(ui: &mut Ui, label: &str, held: Symbol, words: &[&str]) -> Option<Symbol> {
    let mut chosen = None;
    let menu = ComboBox::from_id_salt(label).selected_text(held.as_str()).show_ui(ui, |ui| {
        for &word in words {
            if ui.selectable_label(held == word, word).clicked() {
                chosen = Symbol::new(word).ok();
            }
        }
    });
    menu.response.accessible_name(label);
    chosen.filter(|&word| word != held)
}
