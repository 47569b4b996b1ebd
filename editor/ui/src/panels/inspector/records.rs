//! The inspector for a game's own kind of file, such as a scenario: its settings, then its lists of records.

use egui::{CollapsingHeader, Label, RichText, ScrollArea, Sides, Ui};
use sortie::{SettingDeclaration, SettingType};
use sortie_ide::edit::{Change, Key, identifier, placeholder_of_type};
use sortie_language::syntax::{Call, Expr, ExprKind, quote};
use sortie_language::view::{Tree, words};

use super::form::{Edit, Form, RowTitle, Slot};
use crate::icons::Icon;
use crate::session::Session;
use crate::theme;
use crate::widgets::{doc_label, heading, problem_label};

/// Records beyond this many can only be edited as text.
const MAX_RECORDS: usize = 200;

/// Shows the selected file, whose declaration is `fields`. Returns true if the user clicks "Run it".
pub(crate) fn ui(ui: &mut Ui, session: &mut Session, fields: &[SettingDeclaration], can_run: bool) -> bool {
    let (project, name) = (&session.project, session.selection().tree.clone());
    let (sources, vocabulary) = (project.sources(), project.manifest().vocabulary());
    let Some(tree) = sources.get(&name).and_then(|file| Tree::of_any_record(file, vocabulary)) else {
        return false;
    };
    let mut form = Form::new(tree, sources, None);
    let area = ScrollArea::vertical().id_salt(("records", &name)).auto_shrink(false).show(ui, |ui| {
        let title =
            |ui: &mut Ui| ui.add(Label::new(RichText::new(&name).heading().color(theme::text())).truncate());
        let run =
            |ui: &mut Ui| can_run && ui.button("Run it").on_hover_text("Start it as it is now").clicked();
        let (_, is_to_run) = Sides::new().shrink_left().show(ui, title, run);
        let problems = project.problems().iter().filter(|problem| problem.source.name() == name);
        // Without the scope, a problem that appears during a drag would change the dragged widget's id.
        ui.scope(|ui| problems.take(3).for_each(|problem| problem_label(ui, problem)));
        if let Some(file) = tree.file().expr.as_call() {
            ui.push_id(&name, |ui| form.file_ui(ui, file, fields));
        }
        is_to_run
    });
    let Form { edits, range, .. } = form;
    if let Some((last, gesture)) = edits.last() {
        session.edit(&last.label(), Some(gesture.value()), |draft, _| {
            for (edit, _) in &edits {
                if let Edit::Value(keys, change) = edit {
                    draft.change_in_record(keys, change)?;
                }
            }
            Ok(Vec::new())
        });
    }
    range.into_iter().for_each(|range| range.send(ui.ctx(), session));
    area.inner
}

/// Returns the type name and the fields of the records, if `field` is a list of records.
fn records_of(field: &SettingDeclaration) -> Option<(&str, &[SettingDeclaration])> {
    let SettingType::List(item) = &field.takes else { return None };
    if let SettingType::Record { name, fields } = &**item { Some((name, fields)) } else { None }
}

/// Returns a title for a record: its name, or else its first few strings, or else its type and position.
fn summary(record: &Call, type_name: &str, index: usize) -> String {
    let texts: Vec<&str> = record.args.iter().filter_map(|arg| arg.value.as_text()).take(3).collect();
    match (record.field("name").and_then(Expr::as_text), texts.as_slice()) {
        (Some(name), _) if !name.is_empty() => name.to_owned(),
        (_, [] | [""]) => format!("{type_name} {}", index + 1),
        _ => texts.join(", "),
    }
}

impl<'t> Form<'t> {
    fn file_ui(&mut self, ui: &mut Ui, file: &'t Call, fields: &[SettingDeclaration]) {
        let whole = Slot { can_bind: false, ..Slot::new("", Vec::new(), None) };
        let mut lists = Vec::new();
        for field in fields {
            match (records_of(field), file.field(&field.name).map(|given| &given.kind)) {
                (Some(record), Some(ExprKind::List(items))) => lists.push((field, record, items.as_slice())),
                (Some(record), None) => lists.push((field, record, &[])),
                _ => self.row(ui, &whole.field(field), self.given(file.field(&field.name)), RowTitle::Fixed),
            }
        }
        for (field, record, items) in lists {
            ui.separator();
            ui.push_id(&field.name, |ui| self.list_ui(ui, whole.field(field), record, items));
        }
    }

    fn list_ui(
        &mut self,
        ui: &mut Ui,
        list: Slot,
        (type_name, fields): (&str, &[SettingDeclaration]),
        items: &'t [Expr],
    ) {
        let add = |ui: &mut Ui| Icon::PLUS.button(ui, &format!("Add to {}", list.name));
        let (_, add) = Sides::new().show(ui, |ui| heading(ui, &words(&list.name)), add);
        // A record that has just been added starts expanded.
        let added: Option<usize> = ui.data(|data| data.get_temp(add.id));
        for (index, item) in items.iter().enumerate().take(MAX_RECORDS) {
            let slot = list.part(&format!("{} {}", list.name, index + 1), Key::Index(index), None);
            let Some(record) = item.as_call().filter(|call| call.args.iter().all(|arg| arg.name.is_some()))
            else {
                self.row(ui, &slot, self.given(Some(item)), RowTitle::Item);
                continue;
            };
            let is_new = added == Some(index);
            if is_new {
                ui.data_mut(|data| data.remove_temp::<usize>(add.id));
            }
            let header = CollapsingHeader::new(summary(record, type_name, index)).id_salt(index);
            let header = header.wrap_mode(egui::TextWrapMode::Truncate).open(is_new.then_some(true));
            header.show(ui, |ui| self.record_ui(ui, &slot, record, fields));
        }
        if items.len() > MAX_RECORDS {
            doc_label(ui, &format!("{} more are in the text.", items.len() - MAX_RECORDS));
        }
        if add.clicked() {
            let is_wanted = |field: &&SettingDeclaration| {
                field.default.is_none() || list.field(field).takes_some() == Some(&SettingType::TreeName)
            };
            let given = fields.iter().filter(is_wanted);
            let given: Vec<_> = given
                .map(|field| format!("{}: {}", identifier(&field.name), self.starting_value(field)))
                .collect();
            let slot = Slot {
                enclosing_defaults: vec![(list.keys.clone(), "[]".to_owned())],
                ..list.part("", Key::Index(items.len()), None)
            };
            self.change(
                &slot,
                Change::Set(format!("{}({})", identifier(type_name), given.join(", "))),
                add.id,
            );
            ui.data_mut(|data| data.insert_temp(add.id, items.len()));
        }
    }

    /// Shows one record. Most records use few of their fields, so the omitted fields are offered in a menu.
    fn record_ui(&mut self, ui: &mut Ui, slot: &Slot, record: &'t Call, fields: &[SettingDeclaration]) {
        let (shown, spare): (Vec<_>, Vec<_>) =
            fields.iter().partition(|field| field.default.is_none() || record.field(&field.name).is_some());
        for field in shown {
            self.row(ui, &slot.field(field), self.given(record.field(&field.name)), RowTitle::Fixed);
        }
        ui.horizontal(|ui| {
            if !spare.is_empty() {
                ui.menu_button("Add a field", |ui| {
                    for field in spare {
                        let mut button = ui.button(words(&field.name));
                        if !field.doc.is_empty() {
                            button = button.on_hover_text(&field.doc);
                        }
                        if button.clicked() {
                            self.change(
                                &slot.field(field),
                                Change::Set(self.starting_value(field)),
                                button.id,
                            );
                        }
                    }
                });
            }
            let remove = ui.button("Remove").accessible_name(format!("Remove {}", slot.name));
            if remove.clicked() {
                self.change(slot, Change::Remove, remove.id);
            }
        });
    }

    fn starting_value(&self, field: &SettingDeclaration) -> String {
        let default = field.default.clone().filter(|default| default != "None");
        match (
            default.unwrap_or_else(|| placeholder_of_type(&field.takes, field.bounds, self.tree)),
            field.words.first(),
        ) {
            (ron, Some(word)) if ron == quote("") => quote(word),
            (ron, _) => ron,
        }
    }
}
