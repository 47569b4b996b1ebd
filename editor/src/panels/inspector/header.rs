//! A tree's params and vars.

use egui::{Align, Label, Layout, RichText, Ui};
use sortie::SettingType;
use sortie_language::edit::{Key, value_type};
use sortie_language::index::Index;
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Section, Tree};

use super::form::{Edit, Form, Slot, Title};
use super::scalars::setting_type;
use crate::icons::Icon;
use crate::theme;
use crate::widgets::{doc_label, heading};

pub(super) fn title_ui(ui: &mut Ui, tree: Tree) {
    ui.add(Label::new(RichText::new(tree.source.name()).heading().color(theme::TEXT)).truncate());
    doc_label(ui, &tree.file().comment());
}

/// A slot for a param or var of `tree`. A param borrows the type, unit and range of a setting that uses it.
pub(super) fn declared_slot<'t>(
    index: &Index<'t>,
    tree: Tree<'t>,
    section: Section,
    (name, value): (&'t str, &Expr),
    keys: Vec<Key>,
) -> Slot {
    let slot = Slot {
        doc: tree.comment_on(section, name),
        ..Slot::new(name, keys, type_by_shape(tree.resolve(value)))
    };
    match (section == Section::Params).then(|| index.setting_of_param(tree.source.name(), name)).flatten() {
        Some(setting) => Slot { doc: slot.doc.clone(), ..slot.like(setting) },
        None => slot,
    }
}

pub(super) fn type_by_shape(value: &Expr) -> Option<SettingType> {
    match &value.kind {
        ExprKind::List(items) => Some(SettingType::List(Box::new(type_by_shape(items.first()?)?))),
        ExprKind::Map(entries) => Some(SettingType::Map(Box::new(type_by_shape(&entries.first()?.1)?))),
        _ => setting_type(value_type(value)?),
    }
}

impl Form<'_> {
    pub(super) fn header_ui(&mut self, ui: &mut Ui) {
        let tree = self.tree;
        for section in Section::ALL {
            ui.separator();
            ui.horizontal(|ui| {
                heading(ui, section.field());
                let add = ui
                    .with_layout(Layout::right_to_left(Align::Center), |ui| {
                        Icon::PLUS.button(ui, &format!("Add a {}", section.noun()))
                    })
                    .inner;
                if add.clicked() {
                    let name = tree.free_name(section.noun());
                    self.edits.push((Edit::Declare(section, name, "0".into()), add.id));
                }
            });
            if tree.declared(section).next().is_none() {
                let about = if section == Section::Params {
                    "Constants that a caller can override."
                } else {
                    "What each agent remembers."
                };
                doc_label(ui, about);
            }
            for (name, value) in tree.declared(section) {
                let keys = vec![Key::field(section.field()), Key::Entry(name.to_owned())];
                let slot = Slot {
                    can_bind: false,
                    ..declared_slot(&self.index, tree, section, (name, value), keys)
                };
                self.row(ui, &slot, self.given(Some(value)), Title::Declared(section));
            }
        }
    }
}
