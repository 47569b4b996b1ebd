//! The inspector's rows. Each shows a value's name, a widget that fits its type, a menu and its doc.
//!
//! A [`Slot`] describes a value and where it is written. Widgets borrow the file's syntax tree, so they cannot
//! change the text as they draw. They queue [`Edit`]s in the [`Form`], which are applied afterwards.

use egui::{Align, Id, Label, Layout, RichText, Ui, vec2};
use sortie::{Bounds, SettingDeclaration, SettingType, Sources};
use sortie_ide::edit::{Change, Key};
use sortie_ide::index::Index;
use sortie_language::declare::Also;
use sortie_language::syntax::{self, Expr};
use sortie_language::view::{NodePath, Section, Tree, expression_in, words};

use super::FocusField;
use super::range::RangeRequest;
use super::watch::LiveValues;
use crate::field::Field;
use crate::icons::Icon;
use crate::theme;
use crate::widgets::doc_label;

/// The width of a widget that shares its row with the name.
pub(super) const WIDGET_WIDTH: f32 = 96.0;

/// A change that a widget requests. It applies to the selected node, or to the file if no node is selected.
pub(super) enum Edit {
    Value(Vec<Key>, Change),
    Comment(String),
    Declare(Section, String, String),
    Rename(Section, String, String),
    /// Renames a word of a `OneOf`. The strings are the old word and the new word.
    Word(Vec<Key>, String, String),
    /// Moves a name from one section to another.
    Redeclare(String, [Section; 2]),
    /// Changes nothing, and goes to a node of another tree.
    Show(String, NodePath),
}

impl Edit {
    /// Returns the words that follow "Undo" in the menu.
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

/// A place that takes a value: its type and limits, and where the value is written.
#[derive(Clone)]
pub(super) struct Slot {
    pub(super) name: String,
    pub(super) doc: String,
    /// The value's type. If this is `None`, the value is edited as RON.
    pub(super) takes: Option<SettingType>,
    pub(super) default: Option<String>,
    pub(super) unit: Option<String>,
    pub(super) bounds: Bounds,
    /// True for a count that also accepts a var.
    pub(super) reads_vars: bool,
    pub(super) also: Option<Also>,
    /// The words that a symbol here is limited to. Empty if any word is allowed.
    pub(super) words: Vec<String>,
    /// The path to the value from its node or file.
    pub(super) keys: Vec<Key>,
    /// The enclosing values that the file omits, each with its default RON. They must be written before this value
    /// can be.
    pub(super) enclosing_defaults: Vec<(Vec<Key>, String)>,
    /// False if the value cannot refer to a param or var, as in a param's own declaration.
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
            also: None,
            words: Vec::new(),
            keys,
            enclosing_defaults: Vec::new(),
            can_bind: true,
        }
    }

    /// Returns this slot with the type, unit, range and doc of `setting`.
    pub(super) fn like(self, setting: &SettingDeclaration) -> Self {
        Self {
            doc: setting.doc.clone(),
            takes: Some(setting.takes.clone()),
            unit: setting.unit.clone(),
            bounds: setting.bounds,
            reads_vars: setting.reads_vars,
            also: setting.also,
            words: setting.words.clone(),
            ..self
        }
    }

    /// Returns the slot's type with any `Optional` removed.
    pub(super) fn takes_some(&self) -> Option<&SettingType> {
        let mut takes = self.takes.as_ref()?;
        while let SettingType::Optional(inner) = takes {
            takes = inner;
        }
        Some(takes)
    }

    /// Returns the expression's text, if this slot reads `value` as an expression.
    pub(super) fn expression<'e>(&self, value: &'e Expr) -> Option<&'e str> {
        expression_in(value, self.takes_some().and_then(SettingType::value_type))?.as_text()
    }

    /// Returns the slot for a part of this value, which shares its unit and range.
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

/// The kind of title at the start of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowTitle {
    /// A declared name, which cannot be edited.
    Fixed,
    /// The position of a list item. The item can be removed.
    Item,
    /// The key of a map entry, which can be renamed or removed.
    Key,
    /// The name of a param or var. Renaming it also renames its uses.
    Declared(Section),
}

/// Draws one frame's rows and collects the edits that they request.
pub(super) struct Form<'t> {
    pub(super) tree: Tree<'t>,
    pub(super) sources: &'t Sources,
    pub(super) index: Index<'t>,
    /// The live values, if the selected agent runs this tree.
    pub(super) watch: Option<LiveValues<'t>>,
    /// Each edit with the id of the widget that made it. The id identifies the gesture for undo.
    pub(super) edits: Vec<(Edit, Id)>,
    pub(super) range: Option<RangeRequest>,
    /// The field to focus in this frame.
    pub(super) focus: Option<FocusField>,
    /// The expression that `edits` make, to focus in the next frame.
    pub(super) wanted_expression: Option<Vec<Key>>,
}

impl<'t> Form<'t> {
    pub(super) fn new(tree: Tree<'t>, sources: &'t Sources, watch: Option<LiveValues<'t>>) -> Self {
        let index = Index::new(sources, tree.vocabulary);
        Self {
            tree,
            sources,
            index,
            watch,
            edits: Vec::new(),
            range: None,
            focus: None,
            wanted_expression: None,
        }
    }

    pub(super) fn given(&self, expr: Option<&'t Expr>) -> Option<Given<'t>> {
        expr.map(|expr| Given { expr, text: self.tree.source.text() })
    }

    /// Queues a change to a slot, after writing out any enclosing defaults.
    pub(super) fn change(&mut self, slot: &Slot, change: Change, widget: Id) {
        let enclosing_defaults = slot
            .enclosing_defaults
            .iter()
            .map(|(keys, ron)| Edit::Value(keys.clone(), Change::Ensure(ron.clone())));
        self.edits.extend(
            enclosing_defaults.chain([Edit::Value(slot.keys.clone(), change)]).map(|edit| (edit, widget)),
        );
    }

    /// Shows the row of one value, and the rows of its parts. `given` is `None` if the file omits the value.
    pub(super) fn row(&mut self, ui: &mut Ui, slot: &Slot, given: Option<Given>, title: RowTitle) {
        let default = slot.default.as_deref().and_then(|text| Some((syntax::parse(text).ok()?, text)));
        let value = given.or(default.as_ref().map(|(syntax, text)| Given { expr: &syntax.root, text }));
        let is_var = matches!(title, RowTitle::Declared(section) if section != Section::Params);
        let multi_value = value.filter(|_| is_var).and_then(|value| self.multi_value(value));
        let expression = value.and_then(|value| super::expression::text_of(slot, value));
        let is_compound = multi_value.is_none()
            && value.is_some_and(|value| super::collections::is_compound(self.tree, slot, value));
        ui.push_id(&slot.keys, |ui| {
            ui.allocate_ui_with_layout(
                vec2(ui.available_width(), 22.0),
                Layout::right_to_left(Align::Center),
                |ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    self.menu_ui(ui, slot, value, given.is_some(), title);
                    if let Some(multi_value) = multi_value {
                        ui.name_inputs(&slot.name, |ui| self.multi_value_head_ui(ui, slot, multi_value));
                    } else if !is_compound && expression.is_none() {
                        ui.name_inputs(&slot.name, |ui| self.scalar_ui(ui, slot, value));
                    }
                    if given.is_some() && slot.default.is_some() && title == RowTitle::Fixed {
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
                slot.enclosing_defaults
                    .extend(given.is_none().then(|| (slot.keys.clone(), value.ron().to_owned())));
                self.expression_ui(ui, &slot, value, text);
            }
            if let Some((value, multi_value)) = value.zip(multi_value) {
                ui.indent("items", |ui| self.multi_value_ui(ui, slot, value, multi_value));
            }
            if let Some(value) = value.filter(|_| is_compound) {
                let mut slot = slot.clone();
                slot.enclosing_defaults
                    .extend(given.is_none().then(|| (slot.keys.clone(), value.ron().to_owned())));
                ui.indent("parts", |ui| self.parts_ui(ui, &slot, value));
            }
            ui.add_space(if slot.doc.is_empty() { 0.0 } else { 3.0 });
        });
    }

    fn title_ui(&mut self, ui: &mut Ui, slot: &Slot, title: RowTitle, is_given: bool) {
        if matches!(title, RowTitle::Fixed | RowTitle::Item) {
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
            (Some(name), RowTitle::Declared(section)) => {
                self.edits.push((Edit::Rename(section, slot.name.clone(), name), response.id))
            }
            (Some(name), _) => self.change(slot, Change::Rekey(name), response.id),
            (None, _) => {}
        }
    }
}
