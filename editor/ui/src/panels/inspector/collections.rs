//! Widgets for values that have parts: vectors, records, lists and maps.

use egui::Ui;
use sortie::SettingType;
use sortie_ide::edit::{Change, Key, free_name, placeholder_of_type};
use sortie_language::syntax::ExprKind;
use sortie_language::view::{Tree, entries};

use super::form::{Form, Given, RowTitle, Slot};
use super::number::number_ui;
use super::scalars::plain_type;

/// Parts beyond this many can only be edited in the source pane.
const MAX_PARTS: usize = 100;

pub(super) fn unwrapped(value: Given) -> Given {
    value.with(value.expr.unwrap_call("Some").unwrap_or(value.expr))
}

/// Returns true if the slot's type has parts, and the value is written in the shape of that type.
pub(super) fn is_compound(tree: Tree, slot: &Slot, value: Given) -> bool {
    let value = unwrapped(value);
    match (plain_type(tree, slot, value), &value.expr.kind) {
        (Some(SettingType::Vector), ExprKind::Call(call)) => {
            call.name.is_none() && matches!(call.args.len(), 2 | 3)
        }
        (Some(SettingType::Record { name, .. }), ExprKind::Call(call)) => {
            call.name().is_none_or(|given| given == name) && call.args.iter().all(|arg| arg.name.is_some())
        }
        (Some(SettingType::List(_)), ExprKind::List(_)) | (Some(SettingType::Map(_)), ExprKind::Map(_)) => {
            true
        }
        _ => false,
    }
}

impl Form<'_> {
    pub(super) fn parts_ui(&mut self, ui: &mut Ui, slot: &Slot, value: Given) {
        if value.expr.unwrap_call("Some").is_some() {
            return self.parts_ui(
                ui,
                &slot.part(&slot.name, Key::Index(0), slot.takes.clone()),
                unwrapped(value),
            );
        }
        match (plain_type(self.tree, slot, value), &value.expr.kind) {
            (Some(SettingType::Vector), ExprKind::Call(call)) => {
                self.vector_ui(ui, slot, call.args.iter().map(|arg| value.with(&arg.value)))
            }
            (Some(SettingType::Record { fields, .. }), ExprKind::Call(call)) => {
                for field in &fields {
                    self.row(
                        ui,
                        &slot.field(field),
                        call.field(&field.name).map(|expr| value.with(expr)),
                        RowTitle::Fixed,
                    );
                }
            }
            (Some(SettingType::List(item)), ExprKind::List(items)) => {
                for (index, expr) in items.iter().enumerate().take(MAX_PARTS) {
                    let part = slot.part(
                        &format!("{} {}", slot.name, index + 1),
                        Key::Index(index),
                        Some((*item).clone()),
                    );
                    self.row(ui, &part, Some(value.with(expr)), RowTitle::Item);
                }
                self.add_ui(ui, slot, Key::Index(items.len()), &item);
            }
            (Some(SettingType::Map(item)), _) => {
                let given = entries(Some(value.expr));
                for (key, _, expr) in given.clone().take(MAX_PARTS) {
                    self.row(
                        ui,
                        &slot.part(key, Key::Entry(key.to_owned()), Some((*item).clone())),
                        Some(value.with(expr)),
                        RowTitle::Key,
                    );
                }
                self.add_ui(ui, slot, Key::Entry(free_name("name", given.map(|(key, ..)| key))), &item);
            }
            _ => {}
        }
    }

    fn vector_ui<'g>(&mut self, ui: &mut Ui, slot: &Slot, parts: impl Iterator<Item = Given<'g>>) {
        let width = ((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0).floor();
        ui.horizontal(|ui| {
            for (index, (part, axis)) in parts.zip(["x", "y", "z"]).enumerate() {
                let slot = Slot {
                    unit: None,
                    ..slot.part(&format!("{} {axis}", slot.name), Key::Index(index), None)
                };
                let ExprKind::Number(number) = &part.expr.kind else {
                    ui.add_sized([width, 21.0], egui::Label::new(part.ron()).truncate());
                    continue;
                };
                let (response, ron) =
                    number_ui(ui, &slot, &SettingType::Number, number.value(), part.ron(), width);
                self.offer_range(ui, &slot, part, &response);
                if let Some(ron) = ron {
                    self.change(&slot, Change::Set(ron), response.id);
                }
            }
        });
    }

    fn add_ui(&mut self, ui: &mut Ui, slot: &Slot, key: Key, item: &SettingType) {
        let button = ui.small_button("Add").accessible_name(format!("Add to {}", slot.name));
        if button.clicked() {
            self.change(
                &slot.part("", key, None),
                Change::Set(placeholder_of_type(item, slot.bounds, self.tree)),
                button.id,
            );
        }
    }
}
