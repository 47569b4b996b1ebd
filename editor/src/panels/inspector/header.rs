//! A tree's params, vars and shared vars.

use egui::{Align, Label, Layout, RichText, Ui};
use sortie::SettingType;
use sortie_language::edit::Key;
use sortie_language::index::Index;
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Section, Tree};

use super::form::{Edit, Form, Slot, Title};
use super::scalars::setting_type;
use crate::icons::Icon;
use crate::theme;
use crate::widgets::{doc_label, heading};

pub(super) fn title_ui(ui: &mut Ui, tree: Tree) {
    ui.add(Label::new(RichText::new(tree.source.name()).heading().color(theme::text())).truncate());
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
        ..Slot::new(name, keys, type_by_shape(tree, tree.resolve(value)))
    };
    match (section == Section::Params).then(|| index.setting_of_param(tree.source.name(), name)).flatten() {
        Some(setting) => Slot { doc: slot.doc.clone(), ..slot.like(setting) },
        None => slot,
    }
}

pub(super) fn type_by_shape(tree: Tree, value: &Expr) -> Option<SettingType> {
    match &value.kind {
        ExprKind::List(items) => Some(SettingType::List(Box::new(type_by_shape(tree, items.first()?)?))),
        ExprKind::Map(entries) => Some(SettingType::Map(Box::new(type_by_shape(tree, &entries.first()?.1)?))),
        _ => setting_type(tree.type_of(value)?),
    }
}

impl Form<'_> {
    /// A name like `stem`. A new shared var must not join one of another tree by chance.
    pub(super) fn free_name(&self, section: Section, stem: &str) -> String {
        let trees = self.sources.iter().filter_map(|source| Tree::recovered(source, self.tree.vocabulary));
        let shared =
            trees.filter(|_| section == Section::Shared).flat_map(|tree| tree.declared(Section::Shared));
        self.tree.free_name(stem, shared.map(|(name, _)| name))
    }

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
                    let name = self.free_name(section, &section.noun().replace(' ', "_"));
                    self.edits.push((Edit::Declare(section, name, "0".into()), add.id));
                }
            });
            if tree.declared(section).next().is_none() {
                let about = match section {
                    Section::Params => "Constants that a caller can override.",
                    Section::Vars => "What each agent remembers.",
                    Section::Shared => "What the agents of a group remember together.",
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
