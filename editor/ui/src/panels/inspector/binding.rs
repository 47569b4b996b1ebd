//! The menu of a row, which binds its value to a constant, a param, a var or an expression.

use egui::{Popup, Ui};
use sortie::{SettingType, Value, ValueType};
use sortie_ide::edit::{Change, placeholder_of_type};
use sortie_language::declare::Also;
use sortie_language::expression::{is_name, zero};
use sortie_language::syntax::{Expr, quote};
use sortie_language::view::{Section, Tree};

use super::form::{Edit, Form, Given, RowTitle, Slot};
use super::scalars::no_value_word;
use crate::icons::Icon;

/// Returns true if the slot accepts a var.
fn takes_var(slot: &Slot) -> bool {
    slot.reads_vars
        || slot.also == Some(Also::Entity)
        || matches!(slot.takes_some(), Some(SettingType::Input(_) | SettingType::ListInput(_)))
        || written(slot).is_some()
}

/// If the slot writes to a var, returns the type of that var's initial value.
fn written(slot: &Slot) -> Option<SettingType> {
    match slot.takes_some()? {
        SettingType::Output(wanted) => Some(SettingType::Input(*wanted)),
        SettingType::ListOutput(wanted) => Some(SettingType::ListInput(*wanted)),
        _ => None,
    }
}

/// Returns false if a param or var declared as `value` certainly has the wrong type for the slot.
fn fits<'t>(tree: Tree<'t>, slot: &Slot, section: Section, value: &'t Expr) -> bool {
    slot.takes.as_ref().map_or(section == Section::Params, |takes| {
        tree.suits(section, value, takes, (slot.reads_vars, slot.also))
    })
}

/// Returns the RON of the initial value for a new var or param of the type `takes`.
fn first_value(takes: &SettingType, slot: &Slot, tree: Tree) -> String {
    match takes {
        SettingType::ListInput(item) => format!("ListOf({:?})", item.unwrap_or(ValueType::Number)),
        _ => placeholder_of_type(takes, slot.bounds, tree),
    }
}

/// Returns an expression equal to `value`, if there is a simple one.
fn as_expression(tree: Tree, value: Given) -> Option<String> {
    if let Some((section, name)) = tree.referred(value.expr) {
        return (is_name(name) && tree.section_of(name) == Some(section)).then(|| name.to_owned());
    }
    in_expression(tree.constant(value.expr, None)?)
}

/// Returns `value` as an expression spells it, if one can.
fn in_expression(value: Value) -> Option<String> {
    Some(match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Vector([x, y, z]) => format!("vec({x}, {y}, {z})"),
        Value::Symbol(word) if !word.as_str().contains('\'') => format!("'{}'", word.as_str()),
        Value::Entity(None) => "NoEntity".to_owned(),
        _ => return None,
    })
}

impl Form<'_> {
    pub(super) fn menu_ui(
        &mut self,
        ui: &mut Ui,
        slot: &Slot,
        value: Option<Given>,
        is_given: bool,
        title: RowTitle,
    ) {
        let button = Icon::MORE.button(ui, &format!("Options for {}", slot.name));
        let tree = self.tree;
        Popup::menu(&button).show(|ui| {
            if let Some(value) = value {
                self.range_item_ui(ui, slot, value);
            }
            if slot.can_bind && !matches!(title, RowTitle::Declared(_)) {
                self.bindings_ui(ui, slot, value);
            }
            if let Some(word) = no_value_word(slot) {
                self.offer(ui, slot, &format!("Set to {word}"), Change::Set(word.to_owned()));
            }
            if matches!(title, RowTitle::Declared(_)) || slot.takes == Some(SettingType::Input(None)) {
                for wanted in ValueType::ALL
                    .into_iter()
                    .filter(|&wanted| value.and_then(|value| tree.type_of(value.expr)) != Some(wanted))
                {
                    let ron = placeholder_of_type(&SettingType::Input(Some(wanted)), slot.bounds, self.tree);
                    self.offer(ui, slot, &format!("Change to {wanted}"), Change::Set(ron));
                }
            }
            if title == RowTitle::Declared(Section::Events) {
                self.offer(ui, slot, "Carry nothing", Change::Set("()".into()));
            }
            if matches!(title, RowTitle::Declared(section) if section != Section::Params) {
                for known in tree.vocabulary.enums() {
                    let ron =
                        format!("{}({})", known.name, quote(known.words.first().map_or("", String::as_str)));
                    self.offer(ui, slot, &format!("Change to {}", known.name), Change::Set(ron));
                }
            }
            if let RowTitle::Declared(section @ (Section::Vars | Section::Shared)) = title {
                let holds = value.and_then(|value| tree.type_of(value.expr)).unwrap_or(ValueType::Number);
                self.offer(ui, slot, "Change to list", Change::Set(format!("ListOf({holds:?})")));
                self.offer(
                    ui,
                    slot,
                    "Change to one of some words",
                    Change::Set(r#"OneOf(["on", "off"])"#.into()),
                );
                let (text, other) = match section {
                    Section::Vars => ("Share with the group", Section::Shared),
                    _ => ("Make it each agent's own", Section::Vars),
                };
                if let Some(button) = Some(ui.button(text)).filter(egui::Response::clicked) {
                    self.edits.push((Edit::Redeclare(slot.name.clone(), [section, other]), button.id));
                }
            }
            match (&slot.default, title) {
                (Some(_), RowTitle::Fixed) if is_given => {
                    self.offer(ui, slot, "Reset to default", Change::Remove)
                }
                (None, RowTitle::Fixed) if slot.takes.is_some() => {}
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
        let (tree, written) = (self.tree, written(slot));
        let bound = value.and_then(|value| tree.referred(value.expr));
        let is_expression = value.is_some_and(|value| slot.expression(value.expr).is_some());
        // The slot's current value, written as a constant.
        let constant = match bound {
            Some((section, name)) => {
                tree.value_of(section, name).map(|value| tree.text_of(tree.first_value(value)))
            }
            None => value
                .filter(|value| !is_expression && (written.is_none() || value.expr.as_word().is_none()))
                .map(Given::ron),
        };
        let is_constant = |ron: &&str| !ron.contains("Var(") && *ron != "None";
        let constant = constant
            .or(slot.default.as_deref().filter(is_constant))
            .map(str::to_owned)
            .or_else(|| Some(first_value(written.as_ref().or(slot.takes.as_ref())?, slot, tree)));
        let mut constant = constant.unwrap_or("0".into());
        if (bound.is_some() || is_expression) && written.is_none() {
            self.offer(ui, slot, "Use a constant", Change::Set(constant.clone()));
        }
        if slot.also == Some(Also::Entity) {
            // A new var or param stands for an entity, and not for one of the choices.
            constant = "NoEntity".into();
        }
        if matches!(slot.takes_some(), Some(SettingType::ListInput(_)))
            || slot.also == Some(Also::List) && written.is_none()
        {
            for fact in tree.vocabulary.facts().iter().filter(|fact| fact.is_list) {
                let args = fact.takes.iter().flat_map(|&takes| in_expression(zero(takes)));
                let text = match Vec::from_iter(args).join(", ") {
                    args if args.is_empty() => fact.name.clone(),
                    args => format!("{}({args})", fact.name),
                };
                let ron = format!("Expr({})", quote(&text));
                self.offer(ui, slot, &format!("Use the fact {}", fact.signature()), Change::Set(ron));
            }
        }
        let can_compute = takes_var(slot) && written.is_none() && !is_expression;
        if let Some(text) = value.filter(|_| can_compute).and_then(|value| as_expression(tree, value)) {
            let button = ui.button("Use an expression");
            if button.clicked() {
                self.change(slot, Change::Set(format!("Expr({})", quote(&text))), button.id);
                self.wanted_expression = Some(slot.keys.clone());
            }
        }
        for section in Section::OF_VALUES {
            let fitting = tree.declared(section).filter(|&(name, value)| {
                bound != Some((section, name)) && fits(tree, slot, section, tree.resolve(value))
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
                _ => takes_var(slot) && no_value_word(slot) != Some(&constant),
            };
            if let Some(button) = is_allowed
                .then(|| ui.button(format!("Make a new {}", section.noun())))
                .filter(egui::Response::clicked)
            {
                let name = self.free_name(section, &slot.name);
                self.edits.push((Edit::Declare(section, name.clone(), constant.clone()), button.id));
                self.change(slot, Change::Set(section.reference(&name)), button.id);
            }
        }
    }
}
