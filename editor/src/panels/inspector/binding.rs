//! The menu of a row: what stands for the value, such as a param or a var.

use egui::{Popup, Ui};
use sortie::{SettingType, ValueType};
use sortie_language::edit::{Change, placeholder_of_type, value_type};
use sortie_language::syntax::Expr;
use sortie_language::view::Section;

use super::form::{Edit, Form, Given, Slot, Title};
use super::scalars::word_for_no_number;
use crate::icons::Icon;

const TYPES: [ValueType; 5] =
    [ValueType::Number, ValueType::Bool, ValueType::Vector, ValueType::Symbol, ValueType::Entity];

/// False if a param or var with this first value is sure to be of the wrong type for the slot.
fn fits(takes: Option<&SettingType>, section: Section, value: &Expr) -> bool {
    let found = value_type(value);
    match (takes, section) {
        (Some(SettingType::Input(wanted)), _) | (Some(SettingType::Output(wanted)), Section::Vars) => {
            wanted.is_none() || found == *wanted
        }
        (_, Section::Vars) | (Some(SettingType::Output(_)), _) => false,
        (Some(SettingType::Optional(inner)), _) => {
            value.as_word() == Some("None") || fits(Some(inner), section, value)
        }
        (Some(SettingType::Bool), _) => found == Some(ValueType::Bool),
        (Some(SettingType::Number | SettingType::Whole { .. }), _) => found == Some(ValueType::Number),
        (Some(SettingType::Count(word)), _) => {
            found == Some(ValueType::Number) || value.as_word() == Some(word)
        }
        (Some(SettingType::Vector), _) => found == Some(ValueType::Vector),
        (Some(SettingType::Text | SettingType::Symbol | SettingType::TreeName), _) => {
            found == Some(ValueType::Symbol)
        }
        (Some(_), _) => found.is_none(),
        (None, _) => true,
    }
}

impl Form<'_> {
    pub(super) fn menu_ui(
        &mut self,
        ui: &mut Ui,
        slot: &Slot,
        value: Option<Given>,
        is_given: bool,
        title: Title,
    ) {
        let button = Icon::MORE.button(ui, &format!("Options for {}", slot.name));
        Popup::menu(&button).show(|ui| {
            if slot.can_bind && !matches!(title, Title::Declared(_)) {
                self.bindings_ui(ui, slot, value);
            }
            if let Some(word) = word_for_no_number(slot) {
                self.offer(ui, slot, &format!("Set to {word}"), Change::Set(word.to_owned()));
            }
            if matches!(title, Title::Declared(_)) || slot.takes == Some(SettingType::Input(None)) {
                for wanted in TYPES
                    .into_iter()
                    .filter(|&wanted| value.and_then(|value| value_type(value.expr)) != Some(wanted))
                {
                    let ron = placeholder_of_type(&SettingType::Input(Some(wanted)), slot.bounds, self.tree);
                    self.offer(ui, slot, &format!("Change to {wanted}"), Change::Set(ron));
                }
            }
            match (&slot.default, title) {
                (Some(_), Title::Fixed) if is_given => {
                    self.offer(ui, slot, "Reset to default", Change::Remove)
                }
                (None, Title::Fixed) if slot.takes.is_some() => {}
                _ if is_given => self.offer(ui, slot, "Remove", Change::Remove),
                _ => {}
            }
        });
    }

    fn offer(&mut self, ui: &mut Ui, slot: &Slot, text: &str, change: Change) {
        let button = ui.button(text);
        if button.clicked() {
            self.change(slot, change, button.id);
        }
    }

    pub(super) fn bindings_ui(&mut self, ui: &mut Ui, slot: &Slot, value: Option<Given>) {
        let (tree, takes) = (self.tree, slot.takes.as_ref());
        let bound = value.and_then(|value| {
            Section::ALL.into_iter().find_map(|section| Some((section, section.named_by(value.expr)?)))
        });
        let written = match takes {
            Some(SettingType::Output(wanted)) => Some(SettingType::Input(*wanted)),
            _ => None,
        };
        // What the slot amounts to now, as a constant.
        let constant = match bound {
            Some((section, name)) => tree
                .value_of(section, name)
                .map(|value| tree.text_of(tree.resolve(value)))
                .or(slot.default.as_deref()),
            None => value.map(Given::ron),
        };
        let constant = constant
            .map(str::to_owned)
            .or_else(|| Some(placeholder_of_type(written.as_ref().or(takes)?, slot.bounds, tree)));
        let constant = constant.unwrap_or("0".into());
        if bound.is_some() && written.is_none() {
            self.offer(ui, slot, "Use a constant", Change::Set(constant.clone()));
        }
        for section in Section::ALL {
            let fitting = tree.declared(section).filter(|&(name, value)| {
                bound != Some((section, name)) && fits(takes, section, tree.resolve(value))
            });
            for (name, _) in fitting.take(30) {
                self.offer(
                    ui,
                    slot,
                    &format!("Use the {} {name}", section.noun()),
                    Change::Set(section.reference(name)),
                );
            }
            let is_allowed = match section {
                Section::Params => {
                    written.is_none() && !constant.contains("Param(") && !constant.contains("Var(")
                }
                Section::Vars | Section::Shared => {
                    matches!(takes, Some(SettingType::Input(_) | SettingType::Output(_)))
                }
            };
            if let Some(button) = is_allowed
                .then(|| ui.button(format!("Make a new {}", section.noun())))
                .filter(egui::Response::clicked)
            {
                let name = tree.free_name(&slot.name);
                self.edits.push((Edit::Declare(section, name.clone(), constant.clone()), button.id));
                self.change(slot, Change::Set(section.reference(&name)), button.id);
            }
        }
    }
}
