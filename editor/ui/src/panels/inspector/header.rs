//! The inspector for a tree's params, vars, shared vars and events.

use egui::{Align, CollapsingHeader, Label, Layout, RichText, Ui};
use sortie::SettingType;
use sortie_ide::edit::{Key, free_name_in};
use sortie_ide::index::Index;
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Section, Tree};

use super::callers::{CallSite, calls_of, overrides};
use super::form::{Edit, Form, RowTitle, Slot};
use super::scalars::setting_type;
use crate::icons::Icon;
use crate::theme;
use crate::widgets::{doc_label, heading};

pub(super) fn title_ui(ui: &mut Ui, tree: Tree) {
    ui.add(Label::new(RichText::new(tree.source.name()).heading().color(theme::text())).truncate());
    doc_label(ui, &tree.file().comment());
}

/// Returns the slot for a param or var of `tree`. A param takes the type, unit and range of a setting that uses it.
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

/// Infers a type from how a value is written.
pub(super) fn type_by_shape(tree: Tree, value: &Expr) -> Option<SettingType> {
    match &value.kind {
        ExprKind::List(items) => Some(SettingType::List(Box::new(type_by_shape(tree, items.first()?)?))),
        ExprKind::Map(entries) => Some(SettingType::Map(Box::new(type_by_shape(tree, &entries.first()?.1)?))),
        _ => setting_type(tree.type_of(value)?),
    }
}

impl<'t> Form<'t> {
    /// Returns an unused name based on `stem`. A shared var or an event also avoids those of other trees, or it would
    /// join them.
    pub(super) fn free_name(&self, section: Section, stem: &str) -> String {
        let trees = self.sources.iter().filter_map(|source| Tree::recovered(source, self.tree.vocabulary));
        let shared = trees
            .filter(|_| matches!(section, Section::Shared | Section::Events))
            .flat_map(move |tree| tree.declared(section));
        free_name_in(self.tree, stem, shared.map(|(name, _)| name))
    }

    pub(super) fn header_ui(&mut self, ui: &mut Ui) {
        let (tree, calls) = (self.tree, calls_of(self.tree, self.sources));
        for section in Section::ALL {
            ui.separator();
            ui.horizontal(|ui| {
                heading(ui, section.field());
                let add = ui
                    .with_layout(Layout::right_to_left(Align::Center), |ui| {
                        Icon::PLUS.button(
                            ui,
                            &format!(
                                "Add {} {}",
                                if section == Section::Events { "an" } else { "a" },
                                section.noun()
                            ),
                        )
                    })
                    .inner;
                if add.clicked() {
                    let name = self.free_name(section, &section.noun().replace(' ', "_"));
                    let value = if section == Section::Events { "()" } else { "0" };
                    self.edits.push((Edit::Declare(section, name, value.into()), add.id));
                }
            });
            if tree.declared(section).next().is_none() {
                doc_label(ui, section.doc());
            }
            let mut names: Vec<_> = tree.declared(section).collect();
            let mut always_overridden = Vec::new();
            if section == Section::Params {
                // The least overridden params come first, because editing them affects the most agents.
                names.sort_by_key(|(name, _)| overrides(&calls, name));
                let is_always_overridden =
                    |(name, _): &(&str, &Expr)| !calls.is_empty() && overrides(&calls, name) == calls.len();
                always_overridden =
                    names.split_off(names.partition_point(|entry| !is_always_overridden(entry)));
            }
            names.iter().for_each(|&entry| self.declared_ui(ui, section, entry, &calls));
            if !always_overridden.is_empty() {
                let title = RichText::new(format!("{} set by every caller", always_overridden.len()))
                    .color(theme::muted());
                CollapsingHeader::new(title).id_salt("overridden").default_open(names.is_empty()).show_unindented(ui, |ui| {
                    doc_label(ui, "These values count only where the tree is run by itself. Change them in a caller.");
                    always_overridden.iter().for_each(|&entry| self.declared_ui(ui, section, entry, &calls));
                });
            }
        }
    }

    fn declared_ui(
        &mut self,
        ui: &mut Ui,
        section: Section,
        (name, value): (&'t str, &'t Expr),
        calls: &[CallSite],
    ) {
        let keys = vec![Key::field(section.field()), Key::Entry(name.to_owned())];
        let slot =
            Slot { can_bind: false, ..declared_slot(&self.index, self.tree, section, (name, value), keys) };
        self.row(ui, &slot, self.given(Some(value)), RowTitle::Declared(section));
        match section {
            Section::Params => self.overriders_ui(ui, calls, name),
            Section::Vars | Section::Events => {}
            Section::Shared => self.sharers_ui(ui, name),
        }
    }
}
