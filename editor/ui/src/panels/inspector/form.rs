//! One row for each value: its name, a widget that fits its type, a menu and its doc.

use egui::{Align, Id, Label, Layout, RichText, Ui, vec2};
use sortie::{Bounds, SettingDeclaration, SettingType, Sources};
use sortie_ide::edit::{Change, Key};
use sortie_ide::index::Index;
use sortie_language::syntax::{self, Expr};
use sortie_language::view::{NodePath, Section, Tree, expression_in, words};

use crate::field::Field;
use crate::icons::Icon;
use crate::theme;
use crate::widgets::doc_label;

/// The width of a widget that shares its row with the name.
pub(super) const WIDGET_WIDTH: f32 = 96.0;

/// A change that a widget asks for, to the selected node or else to the file.
pub(super) enum Edit {
    Value(Vec<Key>, Change),
    Comment(String),
    Declare(Section, String, String),
    Rename(Section, String, String),
    /// A word of a `OneOf`, as it is and as it is to be.
    Word(Vec<Key>, String, String),
    /// Moves a name from one section to another.
    Redeclare(String, [Section; 2]),
    /// Changes nothing, and goes to a node of another tree.
    Show(String, NodePath),
}

impl Edit {
    /// Completes "Undo …".
    pub(super) fn label(&self) -> String {
        match self {
            Self::Value(keys, _) => {
                let name = keys.iter().rev().find_map(|key| {
                    if let Key::Field(name) | Key::Entry(name) = key { Some(name) } else { None }
                });
                format!("change {}", words(name.map_or("value", |name| name)))
            }
            Self::Comment(_) => "comment".into(),
            Self::Declare(section, ..) => format!("add {}", section.noun()),
            Self::Rename(section, ..) => format!("rename {}", section.noun()),
            Self::Redeclare(_, [_, section]) => format!("change to {}", section.noun()),
            Self::Word(..) => "rename word".into(),
            Self::Show(..) => String::new(),
        }
    }
}

/// Something that takes a value, and where that value is written.
#[derive(Clone)]
pub(super) struct Slot {
    pub(super) name: String,
    pub(super) doc: String,
    /// `None` if it is not known, so that the value is edited as RON.
    pub(super) takes: Option<SettingType>,
    pub(super) default: Option<String>,
    pub(super) unit: Option<String>,
    pub(super) bounds: Bounds,
    /// A count that takes a var too.
    pub(super) reads_vars: bool,
    /// The words that a symbol here is held to, if any.
    pub(super) words: Vec<String>,
    pub(super) keys: Vec<Key>,
    /// The values around it that are at their defaults, and must be written out before it can be.
    pub(super) around: Vec<(Vec<Key>, String)>,
    /// A param's own value cannot name another.
    pub(super) can_bind: bool,
}

impl Slot {
    pub(super) fn new(name: &str, keys: Vec<Key>, takes: Option<SettingType>) -> Self {
        let (doc, bounds) = (String::new(), Bounds::default());
        Self {
            name: name.to_owned(),
            doc,
            takes,
            default: None,
            unit: None,
            bounds,
            reads_vars: false,
            words: Vec::new(),
            keys,
            around: Vec::new(),
            can_bind: true,
        }
    }

    /// The same place, with a setting's type, unit, range and doc.
    pub(super) fn like(self, setting: &SettingDeclaration) -> Self {
        Self {
            doc: setting.doc.clone(),
            takes: Some(setting.takes.clone()),
            unit: setting.unit.clone(),
            bounds: setting.bounds,
            reads_vars: setting.reads_vars,
            words: setting.words.clone(),
            ..self
        }
    }

    /// What it takes, apart from any `None`.
    pub(super) fn takes_some(&self) -> Option<&SettingType> {
        let mut takes = self.takes.as_ref()?;
        while let SettingType::Optional(inner) = takes {
            takes = inner;
        }
        Some(takes)
    }

    /// The string, if `value` is an expression here.
    pub(super) fn expression<'e>(&self, value: &'e Expr) -> Option<&'e str> {
        expression_in(value, self.takes_some().and_then(SettingType::value_type))?.as_text()
    }

    /// A part of this value. It shares the unit and the range.
    pub(super) fn part(&self, name: &str, key: Key, takes: Option<SettingType>) -> Self {
        let keys = [self.keys.clone(), vec![key]].concat();
        Self { name: name.to_owned(), doc: String::new(), takes, default: None, keys, ..self.clone() }
    }

    pub(super) fn field(&self, setting: &SettingDeclaration) -> Self {
        Self {
            default: setting.default.clone(),
            ..self.part(&setting.name, Key::field(&setting.name), None).like(setting)
        }
    }
}

/// A value, and the text that its spans refer to.
#[derive(Clone, Copy)]
pub(super) struct Given<'g> {
    pub(super) expr: &'g Expr,
    pub(super) text: &'g str,
}

impl<'g> Given<'g> {
    pub(super) fn ron(self) -> &'g str {
        &self.text[self.expr.span.range()]
    }

    pub(super) fn with(self, expr: &'g Expr) -> Self {
        Self { expr, ..self }
    }
}

/// What stands at the start of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Title {
    /// A declared name.
    Fixed,
    /// The place of an item, which can be removed.
    Item,
    /// The key of an entry, which can be changed or removed.
    Key,
    /// A param or a var, whose uses follow its name.
    Declared(Section),
}

pub(super) struct Form<'t> {
    pub(super) tree: Tree<'t>,
    pub(super) sources: &'t Sources,
    pub(super) index: Index<'t>,
    /// Present if the selected agent runs the tree.
    pub(super) watch: Option<super::watch::Watch<'t>>,
    /// Each with the widget that made it, which marks its gesture.
    pub(super) edits: Vec<(Edit, Id)>,
}

impl<'t> Form<'t> {
    pub(super) fn given(&self, expr: Option<&'t Expr>) -> Option<Given<'t>> {
        expr.map(|expr| Given { expr, text: self.tree.source.text() })
    }

    pub(super) fn change(&mut self, slot: &Slot, change: Change, widget: Id) {
        let around =
            slot.around.iter().map(|(keys, ron)| Edit::Value(keys.clone(), Change::Ensure(ron.clone())));
        self.edits.extend(around.chain([Edit::Value(slot.keys.clone(), change)]).map(|edit| (edit, widget)));
    }

    pub(super) fn row(&mut self, ui: &mut Ui, slot: &Slot, given: Option<Given>, title: Title) {
        let default = slot.default.as_deref().and_then(|text| Some((syntax::parse(text).ok()?, text)));
        let value = given.or(default.as_ref().map(|(syntax, text)| Given { expr: &syntax.root, text }));
        let is_var = matches!(title, Title::Declared(Section::Vars | Section::Shared));
        let several = value.filter(|_| is_var).and_then(|value| self.several(value));
        let expression = value.and_then(|value| super::expression::text_of(slot, value));
        let is_compound = several.is_none()
            && value.is_some_and(|value| super::collections::is_compound(self.tree, slot, value));
        ui.push_id(&slot.keys, |ui| {
            ui.allocate_ui_with_layout(
                vec2(ui.available_width(), 22.0),
                Layout::right_to_left(Align::Center),
                |ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    self.menu_ui(ui, slot, value, given.is_some(), title);
                    if let Some(several) = several {
                        ui.name_inputs(&slot.name, |ui| self.several_head_ui(ui, slot, several));
                    } else if !is_compound && expression.is_none() {
                        ui.name_inputs(&slot.name, |ui| self.scalar_ui(ui, slot, value));
                    }
                    if given.is_some() && slot.default.is_some() && title == Title::Fixed {
                        let reset = Icon::UNDO.button(ui, &format!("Reset {}", slot.name));
                        if reset.clicked() {
                            self.change(slot, Change::Remove, reset.id);
                        }
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        self.title_ui(ui, slot, title, given.is_some())
                    });
                },
            );
            if !slot.doc.is_empty() {
                ui.add_space(-4.0);
                doc_label(ui, &slot.doc);
            }
            if let Some((value, text)) = value.zip(expression) {
                let mut slot = slot.clone();
                slot.around.extend(given.is_none().then(|| (slot.keys.clone(), value.ron().to_owned())));
                self.expression_ui(ui, &slot, value, text);
            }
            if let Some((value, several)) = value.zip(several) {
                ui.indent("items", |ui| self.several_ui(ui, slot, value, several));
            }
            if let Some(value) = value.filter(|_| is_compound) {
                let mut slot = slot.clone();
                slot.around.extend(given.is_none().then(|| (slot.keys.clone(), value.ron().to_owned())));
                ui.indent("parts", |ui| self.parts_ui(ui, &slot, value));
            }
            ui.add_space(if slot.doc.is_empty() { 0.0 } else { 3.0 });
        });
    }

    fn title_ui(&mut self, ui: &mut Ui, slot: &Slot, title: Title, is_given: bool) {
        if matches!(title, Title::Fixed | Title::Item) {
            let text =
                RichText::new(words(&slot.name)).color(if is_given { theme::text() } else { theme::muted() });
            ui.add(Label::new(text).truncate());
            return;
        }
        let (response, name) = Field::new(ui, "key", &slot.name).line(
            ui,
            |edit| edit.frame(egui::Frame::NONE).align(egui::Align2::LEFT_CENTER).text_color(theme::text()),
            |typed| Ok(typed.to_owned()),
        );
        let response =
            response.accessible_name(format!("Name of {}", slot.name)).on_hover_text("Click to rename");
        match (name, title) {
            (Some(name), Title::Declared(section)) => {
                self.edits.push((Edit::Rename(section, slot.name.clone(), name), response.id))
            }
            (Some(name), _) => self.change(slot, Change::Rekey(name), response.id),
            (None, _) => {}
        }
    }
}
