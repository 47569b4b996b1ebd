//! Widgets for values that fit on one row.

use egui::{Button, ComboBox, Response, RichText, Ui, vec2};
use sortie::{SettingType, ValueType};
use sortie_ide::edit::{Change, Key, identifier, placeholder_of_type};
use sortie_language::syntax::{self, ExprKind, quote};
use sortie_language::view::{Section, Tree};

use super::form::{Form, Given, Slot, WIDGET_WIDTH};
use super::number::number_ui;
use crate::field::Field;
use crate::theme;

/// Returns the type of the constant in a slot that may also hold `None` or a `Var`.
pub(super) fn plain_type(tree: Tree, slot: &Slot, value: Given) -> Option<SettingType> {
    match slot.takes_some()? {
        SettingType::Input(wanted) => setting_type(wanted.or(tree.type_of(value.expr))?),
        SettingType::ListInput(wanted) => {
            Some(SettingType::List(Box::new(setting_type(wanted.or(tree.item_type_of(value.expr))?)?)))
        }
        takes => Some(takes.clone()),
    }
}

pub(super) fn setting_type(of_var: ValueType) -> Option<SettingType> {
    match of_var {
        ValueType::Bool => Some(SettingType::Bool),
        ValueType::Number => Some(SettingType::Number),
        ValueType::Vector => Some(SettingType::Vector),
        ValueType::Symbol => Some(SettingType::Symbol),
        _ => None,
    }
}

impl Form<'_> {
    pub(super) fn scalar_ui(&mut self, ui: &mut Ui, slot: &Slot, value: Option<Given>) {
        let wide = |text: RichText| Button::new(text).truncate();
        let size = vec2(WIDGET_WIDTH, 21.0);
        let Some(value) = value else {
            let button = ui.add_sized(size, wide(RichText::new("Give a value").color(theme::error())));
            if let Some(takes) = slot.takes.as_ref().filter(|_| button.clicked()) {
                self.change(slot, Change::Set(placeholder_of_type(takes, slot.bounds, self.tree)), button.id);
            }
            return;
        };
        if let Some((section, name)) = self.tree.referred(value.expr) {
            let declared = self.tree.value_of(section, name).map(|value| self.tree.text_of(value));
            let text = RichText::new(if name.is_empty() { "Choose" } else { name })
                .color(if declared.is_some() { theme::accent() } else { theme::error() });
            let button = ui.add_sized(size, wide(text)).accessible_name(format!(
                "{} is the {} {name}",
                slot.name,
                section.noun()
            ));
            egui::Popup::menu(&button).show(|ui| self.bindings_ui(ui, slot, Some(value)));
            let first_value = declared.map_or("is not declared".to_owned(), |ron| match section {
                Section::Shared => format!("starts as {ron}"),
                _ => format!("is {ron}, unless a caller sets it"),
            });
            button.on_hover_text(format!("The {} {name} {first_value}", section.noun()));
            return;
        }
        if let Some(inner) = value.expr.unwrap_call("Some") {
            let mut part = slot.part(&slot.name, Key::Index(0), slot.takes.clone());
            // The `Some(..)` may be a default that the file omits.
            part.enclosing_defaults.push((slot.keys.clone(), value.ron().to_owned()));
            return self.scalar_ui(ui, &part, Some(value.with(inner)));
        }
        if let Some((words, first)) = self.tree.vocabulary.enum_of(value.expr) {
            let part = Slot {
                words: words.to_vec(),
                ..slot.part(&slot.name, Key::Index(0), Some(SettingType::Symbol))
            };
            return self.scalar_ui(ui, &part, Some(value.with(first)));
        }
        let word = value.expr.as_word();
        let (response, ron) = match (plain_type(self.tree, slot, value), &value.expr.kind) {
            (Some(takes), _) if is_no_value_word(slot, word) => {
                let button = ui
                    .add_sized(size, wide(RichText::new(word.unwrap_or_default())))
                    .on_hover_text("Click to give a value");
                let ron = button.clicked().then(|| placeholder_of_type(&takes, slot.bounds, self.tree));
                (button, ron)
            }
            (Some(SettingType::Bool), &ExprKind::Bool(mut is_on)) => {
                let checkbox = ui.add(egui::Checkbox::without_text(&mut is_on)).accessible_name(&slot.name);
                let ron = checkbox.changed().then(|| is_on.to_string());
                (checkbox, ron)
            }
            (
                Some(takes @ (SettingType::Number | SettingType::Whole { .. } | SettingType::Count(_))),
                ExprKind::Number(number),
            ) => {
                let (response, ron) = number_ui(ui, slot, &takes, number.value(), value.ron(), WIDGET_WIDTH);
                self.offer_range(ui, slot, value, &response);
                (response, ron)
            }
            (Some(SettingType::Choice(names)), _) if let Some(word) = word => {
                choice_ui(ui, word, names.iter().map(String::as_str), identifier)
            }
            (Some(SettingType::TreeName), ExprKind::Text(name)) => {
                choice_ui(ui, name, self.sources.trees().map(sortie::Source::name), quote)
            }
            (Some(SettingType::Event), ExprKind::Text(name)) => {
                let events = Vec::from_iter(self.tree.events());
                choice_ui(ui, name, events.iter().map(|event| event.name.as_str()), quote)
            }
            (Some(SettingType::Symbol), ExprKind::Text(word)) if !slot.words.is_empty() => {
                choice_ui(ui, word, slot.words.iter().map(String::as_str), quote)
            }
            (Some(SettingType::Text | SettingType::Symbol), ExprKind::Text(text)) => {
                let field = Field::new(ui, "text", text);
                field.line(ui, |edit| edit.desired_width(WIDGET_WIDTH), |typed| Ok(quote(typed)))
            }
            _ => Field::new(ui, "ron", value.ron()).line(
                ui,
                |edit| edit.desired_width(WIDGET_WIDTH).font(egui::TextStyle::Monospace),
                read_ron,
            ),
        };
        if let Some(ron) = ron {
            self.change(slot, Change::Set(ron), response.id);
        }
    }
}

/// Parses typed RON and returns only the value, because a trailing comment could swallow the rest of the line.
fn read_ron(typed: &str) -> Result<String, String> {
    let syntax = syntax::parse(typed).map_err(|error| format!("That is not RON: {}.", error.message))?;
    Ok(typed[syntax.root.span.range()].to_owned())
}

/// Returns true if `word` is the slot's [`no_value_word`].
fn is_no_value_word(slot: &Slot, word: Option<&str>) -> bool {
    word.is_some() && word == no_value_word(slot)
}

/// Returns the word that a slot accepts in place of a value: `None`, or a count's `forever` or `all`.
pub(super) fn no_value_word(slot: &Slot) -> Option<&str> {
    match slot.takes.as_ref()? {
        SettingType::Optional(_) => Some("None"),
        SettingType::Count(word) => Some(word),
        _ => None,
    }
}

/// Shows a drop-down list. If a choice is clicked, returns the result of `write` on it.
pub(super) fn choice_ui<'c>(
    ui: &mut Ui,
    current: &str,
    choices: impl Iterator<Item = &'c str>,
    write: fn(&str) -> String,
) -> (Response, Option<String>) {
    let mut chosen = None;
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let combo = ui.allocate_ui_with_layout(vec2(WIDGET_WIDTH + 20.0, 21.0), layout, |ui| {
        ComboBox::from_id_salt("choice")
            .selected_text(current)
            .width(WIDGET_WIDTH + 20.0)
            .truncate()
            .height(320.0)
            .show_ui(ui, |ui| {
                for choice in choices {
                    if ui.selectable_label(choice == current, choice).clicked() {
                        chosen = Some(write(choice));
                    }
                }
            })
    });
    (combo.inner.response, chosen)
}
