//! Widgets for values that fit on one row.

use egui::{Button, ComboBox, DragValue, Rect, Response, RichText, TextEdit, Ui, vec2};
use sortie::__private::syntax::{self, ExprKind, quote};
use sortie::{SettingType, ValueType};

use super::form::{Form, Given, Slot, WIDGET_WIDTH};
use crate::text::{Change, Key, Section, identifier, placeholder_of_type, unit_suffix, value_type};
use crate::theme;

/// A wider range than this gets no bar, which would never be seen to move.
const WIDEST_BAR: f64 = 10_000.0;

/// The type of the constant in a slot that may also hold `None` or a `Var`.
pub(super) fn plain_type(slot: &Slot, value: Given) -> Option<SettingType> {
    let mut takes = slot.takes.as_ref()?;
    while let SettingType::Optional(inner) = takes {
        takes = inner;
    }
    match takes {
        SettingType::Input(wanted) => setting_type(wanted.or(value_type(value.expr))?),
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
            let button = ui.add_sized(size, wide(RichText::new("Give a value").color(theme::ERROR)));
            if let Some(takes) = slot.takes.as_ref().filter(|_| button.clicked()) {
                self.change(slot, Change::Set(placeholder_of_type(takes, slot.bounds, self.tree)), button.id);
            }
            return;
        };
        if let Some((section, name)) =
            Section::BOTH.into_iter().find_map(|section| Some((section, section.named_by(value.expr)?)))
        {
            let declared = self.tree.value_of(section, name).map(|value| self.tree.text_of(value));
            let text = RichText::new(if name.is_empty() { "Choose" } else { name })
                .color(if declared.is_some() { theme::ACCENT } else { theme::ERROR });
            let button = ui.add_sized(size, wide(text)).accessible_name(format!(
                "{} is the {} {name}",
                slot.name,
                section.noun()
            ));
            egui::Popup::menu(&button).show(|ui| self.bindings_ui(ui, slot, Some(value)));
            let first_value = declared
                .map_or("is not declared".to_owned(), |ron| format!("is {ron}, unless a caller sets it"));
            button.on_hover_text(format!("The {} {name} {first_value}", section.noun()));
            return;
        }
        if let Some(inner) = value.expr.unwrap_call("Some") {
            return self.scalar_ui(
                ui,
                &slot.part(&slot.name, Key::Index(0), slot.takes.clone()),
                Some(value.with(inner)),
            );
        }
        let word = value.expr.as_word();
        let (response, ron) = match (plain_type(slot, value), &value.expr.kind) {
            (Some(takes), _) if is_word_for_no_number(slot, word) => {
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
            ) => number_ui(ui, slot, &takes, number.value(), value.ron(), WIDGET_WIDTH),
            (Some(SettingType::Choice(names)), _) if let Some(word) = word => {
                choice_ui(ui, word, names.iter().map(String::as_str), identifier)
            }
            (Some(SettingType::TreeName), ExprKind::Text(name)) => {
                choice_ui(ui, name, self.sources.trees().map(sortie::Source::name), quote)
            }
            (Some(SettingType::Text | SettingType::Symbol), ExprKind::Text(text)) => {
                let typing = text_field(ui, "text", text, |field| field.desired_width(WIDGET_WIDTH));
                (typing.response, typing.changed.as_deref().map(quote))
            }
            _ => {
                let typing = text_field(ui, "ron", value.ron(), |field| {
                    field.desired_width(WIDGET_WIDTH).font(egui::TextStyle::Monospace)
                });
                // What is not RON yet is left in the field, and what is has any comment after it cut off.
                let ron = typing
                    .changed
                    .and_then(|typed| Some(typed[syntax::parse(&typed).ok()?.root.span.range()].to_owned()));
                (typing.response, ron)
            }
        };
        if let Some(ron) = ron {
            self.change(slot, Change::Set(ron), response.id);
        }
    }
}

/// True for `None` where that is allowed, and for a count's `forever` or `all`.
fn is_word_for_no_number(slot: &Slot, word: Option<&str>) -> bool {
    word.is_some() && word == word_for_no_number(slot)
}

pub(super) fn word_for_no_number(slot: &Slot) -> Option<&str> {
    match slot.takes.as_ref()? {
        SettingType::Optional(_) => Some("None"),
        SettingType::Count(word) => Some(word),
        _ => None,
    }
}

/// A number to drag or type, written with a point if it had one. A bar shows where it lies in its range.
pub(super) fn number_ui(
    ui: &mut Ui,
    slot: &Slot,
    takes: &SettingType,
    old: f64,
    literal: &str,
    width: f32,
) -> (Response, Option<String>) {
    let (least, most, step) = match *takes {
        SettingType::Whole { min, max } => (min as f64, max as f64, 1.0),
        SettingType::Count(_) => (1.0, u32::MAX.into(), 1.0),
        _ => (f32::MIN.into(), f32::MAX.into(), 0.001),
    };
    let bounds = slot.bounds;
    let least =
        [bounds.min, bounds.above.map(|above| above + step)].into_iter().flatten().fold(least, f64::max);
    let most = bounds.max.map_or(most, |max| max.min(most)).max(least);
    let has_bar = bounds.max.is_some() && most > least && most - least <= WIDEST_BAR;
    let is_whole = step == 1.0;
    // In proportion to the number, as a range may be only a guard that lies far from any useful value.
    let speed = (old.abs().min(1e30) / 50.0).max(0.01).min((most - least) / 200.0);
    let mut number = old;
    let drag = DragValue::new(&mut number)
        .range(least..=most)
        .clamp_existing_to_range(false)
        .custom_parser(|typed| {
            typed.trim().replace('_', "").parse().ok().filter(|number: &f64| number.is_finite())
        })
        .speed(if is_whole { speed.max(0.1) } else { speed })
        .custom_formatter(
            |number, _| if number.abs() < 1e12 { number.to_string() } else { format!("{number:e}") },
        )
        .suffix(slot.unit.as_deref().map(unit_suffix).unwrap_or_default());
    let drag = if is_whole { drag.max_decimals(0) } else { drag };
    let response = ui.add_sized(vec2(width, 21.0), drag.clip_text(true)).accessible_name(&slot.name);
    if has_bar && !response.has_focus() {
        let (track, share) =
            (response.rect.shrink2(vec2(3.0, 0.0)), ((old - least) / (most - least)).clamp(0.0, 1.0));
        let bar = |share: f32| {
            Rect::from_min_size(track.left_bottom() - vec2(0.0, 2.0), vec2(track.width() * share, 2.0))
        };
        ui.painter().rect_filled(bar(1.0), 1, theme::HOVERED);
        ui.painter().rect_filled(bar(share as f32), 1, theme::ACCENT);
    }
    let range = (!bounds.is_open()).then(|| format!(" It must be {bounds}."));
    let default = slot.default.as_ref().map(|default| format!(" The default is {default}."));
    let response = response.on_hover_text(format!(
        "Drag, or click to type.{}{}",
        range.unwrap_or_default(),
        default.unwrap_or_default()
    ));
    let number = if is_whole { number.round() } else { number };
    let has_changed = response.changed() && number != old;
    (
        response,
        has_changed.then(|| {
            if literal.contains('.') || number.abs() >= 1e15 {
                format!("{number:?}")
            } else {
                number.to_string()
            }
        }),
    )
}

fn choice_ui<'c>(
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

pub(super) struct Typing {
    pub(super) response: Response,
    /// The text, on each key.
    pub(super) changed: Option<String>,
    /// The text, if it is new, once the field is left.
    pub(super) finished: Option<String>,
}

/// A field that shows `current`, except that it keeps exactly what is typed while it has the focus.
pub(super) fn text_field(
    ui: &mut Ui,
    salt: &str,
    current: &str,
    style: impl FnOnce(TextEdit) -> TextEdit,
) -> Typing {
    field(ui, salt, current, |text, ui, id| {
        ui.add(style(TextEdit::singleline(text).id(id).desired_width(f32::INFINITY)))
    })
}

pub(super) fn field(
    ui: &mut Ui,
    salt: &str,
    current: &str,
    show: impl FnOnce(&mut String, &mut Ui, egui::Id) -> Response,
) -> Typing {
    let id = ui.make_persistent_id(salt);
    let typed: Option<String> = ui
        .data_mut(|data| data.remove_temp(id))
        .filter(|_| ui.memory(|memory| memory.has_focus(id) || memory.had_focus_last_frame(id)));
    let mut text = typed.unwrap_or_else(|| current.to_owned());
    let response = show(&mut text, ui, id);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let is_finished =
        response.lost_focus() && text != current && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    Typing {
        changed: response.changed().then(|| text.clone()),
        finished: is_finished.then_some(text),
        response,
    }
}
