//! The inspector for one node: its type, name, comment and settings.

use egui::{Align, Label, Layout, RichText, Ui};
use sortie::SettingType;
use sortie_ide::edit::{Change, Key};
use sortie_language::syntax::{ExprKind, quote};
use sortie_language::view::{Node, Section, Tree, entries};

use super::FocusField;
use super::form::{Edit, Form, RowTitle, Slot};
use super::header::{declared_slot, type_by_shape};
use crate::commands::{Command, Commands};
use crate::field::{self, Field};
use crate::icons::Icon;
use crate::theme;
use crate::widgets::{doc_label, heading};

pub(super) fn title_ui(ui: &mut Ui, node: Node, commands: &mut Commands) {
    ui.horizontal(|ui| {
        Icon::of_node(node.kind(), node.type_name()).show(ui, theme::kind_colour(node.kind()));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands.ask_if_clicked(
                Icon::MORE.button(ui, &Command::ChangeType.hint(ui.ctx())),
                Command::ChangeType,
            );
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(node.type_name()).heading().color(theme::text())).truncate());
                if let Some(kind) =
                    node.kind().filter(|_| node.called_tree().is_none() && ui.available_width() > 62.0)
                {
                    ui.label(RichText::new(kind.to_string()).small().color(theme::kind_colour(Some(kind))));
                }
            });
        });
    });
    doc_label(
        ui,
        node.declaration()
            .map_or("This type is not declared. It is kept as it is written.", |node| &node.doc),
    );
}

impl<'t> Form<'t> {
    pub(super) fn node_ui(&mut self, ui: &mut Ui, node: Node<'t>, commands: &mut Commands) {
        self.identity_ui(ui, node);
        let declared = node.declaration().map_or(&[][..], |node| &node.settings);
        let undeclared: Vec<_> = node
            .settings()
            .filter(|(name, _)| {
                declared.iter().all(|setting| node.given(setting).is_none_or(|(key, _)| key != *name))
            })
            .collect();
        if !(declared.is_empty() && undeclared.is_empty()) {
            ui.separator();
            heading(ui, "Settings");
        }
        let whole = Slot::new("", Vec::new(), None);
        for setting in declared {
            let (key, given) = node.given(setting).unzip();
            let slot = Slot {
                keys: vec![Key::field(key.unwrap_or(&setting.name))],
                words: node.words_for(setting),
                ..whole.field(setting)
            };
            let called =
                node.called_tree().and_then(|name| Tree::of(self.sources.get(name)?, self.tree.vocabulary));
            let is_map = given.is_none_or(|args| matches!(args.kind, ExprKind::Map(_)));
            match called.filter(|_| setting.takes == SettingType::Args && is_map) {
                Some(called) => {
                    commands.ask_if_clicked(
                        ui.button(format!("Open {}", called.source.name())),
                        Command::OpenSubtree,
                    );
                    self.args_ui(ui, slot, node, called);
                }
                None => self.row(ui, &slot, self.given(given), RowTitle::Fixed),
            }
        }
        for (name, value) in undeclared {
            self.row(ui, &whole.part(name, Key::field(name), None), self.given(Some(value)), RowTitle::Fixed);
        }
    }

    fn identity_ui(&mut self, ui: &mut Ui, node: Node<'t>) {
        let slot = |name: &str, takes| Slot::new(name, vec![Key::field(name)], Some(takes));
        ui.horizontal(|ui| {
            let mut is_enabled = node.is_enabled();
            let checkbox = ui.checkbox(&mut is_enabled, "Enabled");
            if checkbox.changed() {
                self.change(
                    &slot("enabled", SettingType::Bool),
                    if is_enabled { Change::Remove } else { Change::Set("false".into()) },
                    checkbox.id,
                );
            }
            let field = Field::new(ui, "name", node.name().unwrap_or_default());
            let (response, name) =
                field.line(ui, |edit| edit.hint_text("Name"), |typed| Ok(typed.to_owned()));
            let response = response.accessible_name("Node name");
            if let Some(name) = name {
                self.change(
                    &slot("name", SettingType::Text),
                    if name.is_empty() { Change::Remove } else { Change::Set(quote(&name)) },
                    response.id,
                );
            }
            if self.focus == Some(FocusField::Name) {
                field::focus(&response, node.name().unwrap_or_default());
            }
        });
        let (response, comment) = Field::new(ui, "comment", &node.comment())
            .lines(ui, |edit| edit.hint_text("Comment").text_color(theme::comment()));
        let response =
            response.accessible_name("Node comment").on_hover_text("Shift+Enter starts a new line");
        self.edits.extend(comment.map(|words| (Edit::Comment(words), response.id)));
        if self.focus == Some(FocusField::Comment) {
            response.request_focus();
        }
        if let Some(bound) =
            node.field("enabled").filter(|enabled| !matches!(enabled.kind, ExprKind::Bool(_)))
        {
            self.row(
                ui,
                &Slot { default: Some("true".into()), ..slot("enabled", SettingType::Bool) },
                self.given(Some(bound)),
                RowTitle::Fixed,
            );
        }
        if let Some(name) = node.field("name").filter(|_| node.name().is_none()) {
            self.row(
                ui,
                &Slot::new("name", vec![Key::field("name")], None),
                self.given(Some(name)),
                RowTitle::Fixed,
            );
        }
    }

    /// Shows a row for each param and var of the called tree, and for any other arg that the call passes.
    fn args_ui(&mut self, ui: &mut Ui, mut args: Slot, node: Node<'t>, called: Tree<'t>) {
        args.enclosing_defaults.push((args.keys.clone(), "{}".into()));
        let mut given: Vec<_> =
            entries(node.field(&args.name)).map(|(name, _, value)| (name, value)).collect();
        for section in [Section::Params, Section::Vars] {
            for (index, (name, value)) in called.declared(section).enumerate() {
                if index == 0 {
                    ui.separator();
                    heading(ui, &format!("Its {}", section.field()));
                }
                let mut slot = declared_slot(
                    &self.index,
                    called,
                    section,
                    (name, value),
                    args.part(name, Key::Entry(name.to_owned()), None).keys,
                );
                (slot.default, slot.enclosing_defaults) = (
                    Some(called.text_of(called.first_value(value)).to_owned()),
                    args.enclosing_defaults.clone(),
                );
                slot.takes = match (section, slot.takes) {
                    (Section::Vars, _) if let Some(item) = called.item_type_of(value) => {
                        Some(SettingType::ListInput(Some(item)))
                    }
                    (Section::Vars, _) => Some(SettingType::Input(called.type_of(value))),
                    // A param cannot be bound to a var, even if the setting that uses the param could be.
                    (_, Some(SettingType::Input(_) | SettingType::ListInput(_))) => {
                        type_by_shape(called, value)
                    }
                    (_, takes) => takes,
                };
                slot.reads_vars = false;
                slot.words = called.words_named(name);
                let arg = given.iter().position(|(key, _)| *key == name).map(|index| given.remove(index).1);
                self.row(ui, &slot, self.given(arg), RowTitle::Fixed);
            }
        }
        for (name, value) in given {
            self.row(
                ui,
                &args.part(name, Key::Entry(name.to_owned()), None),
                self.given(Some(value)),
                RowTitle::Key,
            );
        }
    }
}
