//! Works out what kind of value belongs at a cursor.
//!
//! A half-typed file has no reliable syntax tree. So this walks the open brackets from the outermost inwards: what
//! is wanted at one bracket, with the name before it, decides what the next bracket may contain.

use super::Assistant;
use super::cursor::Open;
use sortie_language::Source;
use sortie_language::declare::{Also, Declaration, SettingDeclaration, SettingType};
use sortie_language::syntax::{Call, Expr};
use sortie_language::view::{Holds, Section, Tree, each_value, entries};

/// The kind of value that belongs at a position.
#[derive(Clone, Default)]
pub(super) enum Expected {
    #[default]
    Nothing,
    File,
    Node,
    Nodes,
    /// The map of a section.
    Section(Section),
    /// The value with which a name in that section is declared.
    Declared(Section),
    /// The item type in a `ListOf(..)`.
    ItemType,
    /// The name in a `Param(..)` or a `Var(..)`.
    Reference(Section, SettingDeclaration),
    /// The string in an `Expr(..)`.
    Expression(SettingDeclaration),
    Value(SettingDeclaration),
}

/// A name or key that an item may have.
pub(super) struct LabelOption {
    pub(super) name: String,
    pub(super) detail: String,
    pub(super) doc: String,
    pub(super) value: Expected,
}

impl LabelOption {
    fn new(name: &str, doc: &str, value: Expected) -> Self {
        Self { name: name.to_owned(), detail: String::new(), doc: doc.to_owned(), value }
    }

    fn of(setting: SettingDeclaration) -> Self {
        let detail = summary(&setting);
        Self { detail, ..Self::new(&setting.name.clone(), &setting.doc.clone(), Expected::Value(setting)) }
    }
}

/// Describes a setting's type, unit, range and default on one line.
pub(super) fn summary(setting: &SettingDeclaration) -> String {
    let parts = [
        Some(setting.takes.to_string().replace('`', "")),
        setting.unit.as_ref().map(|unit| format!("in {unit}")),
        (!setting.bounds.is_open()).then(|| setting.bounds.to_string()),
        setting.default.as_ref().map(|default| format!("default {default}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// What a pair of brackets may hold.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) labels: Vec<LabelOption>,
    /// What is wanted of an item that has none of those labels.
    pub(super) other: Expected,
}

impl From<Expected> for Contents {
    fn from(other: Expected) -> Self {
        Self { labels: Vec::new(), other }
    }
}

impl Contents {
    /// Returns what is wanted as the value of the current item of `open`.
    pub(super) fn value(&self, open: &Open) -> Expected {
        let label = self.labels.iter().find(|label| Some(label.name.as_str()) == open.label);
        match (label, open.bracket, open.label) {
            (Some(label), ..) => label.value.clone(),
            (_, '{', None) | (_, '(', Some(_)) => Expected::Nothing,
            (_, '(', None) if !open.is_first && !self.labels.is_empty() => Expected::Nothing,
            _ => self.other.clone(),
        }
    }
}

/// One file that is being typed.
#[derive(Clone, Copy)]
pub(super) struct Typed<'a> {
    pub(super) assistant: Assistant<'a>,
    pub(super) source: &'a Source,
    /// The cursor's byte offset.
    pub(super) offset: usize,
    /// The file as a tree, or `None` for another kind of file.
    pub(super) tree: Option<Tree<'a>>,
}

impl<'a> Typed<'a> {
    /// Returns what the innermost of the `open` brackets may contain.
    pub(super) fn contents(self, open: &[Open]) -> Contents {
        let (mut contents, mut wanted) = (Contents::from(Expected::File), Expected::File);
        for (depth, inner) in open.iter().enumerate() {
            contents = self.within(wanted, inner, open[..depth].last());
            wanted = contents.value(inner);
        }
        contents
    }

    /// Returns the names and keys that are already between the brackets, except the name being typed at byte `typing`.
    pub(super) fn given(self, open: &Open, typing: usize) -> Vec<&'a str> {
        let Some(holder) = self.holder(open) else { return Vec::new() };
        let names =
            holder.as_call().into_iter().flat_map(|call| &call.args).filter_map(|arg| arg.name.as_ref());
        let keys = entries(Some(holder)).map(|(name, key, _)| (name, key.span));
        let all = names.map(|name| (name.text.as_str(), name.span)).chain(keys);
        all.filter(|(_, span)| !span.range().contains(&typing)).map(|(name, _)| name).collect()
    }

    fn holder(self, open: &Open) -> Option<&'a Expr> {
        let mut found = None;
        each_value(&self.source.recovered_syntax().root, &mut |value| {
            let brackets = value.as_call().map_or(Some(value.span), |call: &Call| call.parens);
            found = found.or(brackets.filter(|brackets| brackets.start == open.at).map(|_| value));
        });
        found
    }

    fn within(self, wanted: Expected, open: &Open, outer: Option<&Open>) -> Contents {
        let node = open.name.and_then(|name| self.tree?.vocabulary.get(name));
        let any = |name: &str| SettingDeclaration::new(name, SettingType::Input(None));
        match (wanted, open.bracket, open.name) {
            (Expected::File, '(', _) if self.tree.is_some() => tree_fields(),
            (Expected::File, '(', name) => self
                .assistant
                .file_type(name)
                .map(|takes| self.parts(SettingDeclaration::new("", takes.clone()), open, outer))
                .unwrap_or_default(),
            (wanted, _, Some("Some")) => wanted.into(),
            (Expected::Declared(_), '(', Some(name))
                if let Some(known) = self.assistant.vocabulary.enums_named(name).next() =>
            {
                let mut word = SettingDeclaration::new("", SettingType::Symbol);
                word.words.clone_from(&known.words);
                Expected::Value(word).into()
            }
            (_, _, Some("ListOf")) => Expected::ItemType.into(),
            (wanted, _, Some(form @ ("Param" | "Var" | "Expr"))) if self.tree.is_some() => {
                let setting = match wanted {
                    Expected::Value(setting) => setting,
                    Expected::Declared(_) => SettingDeclaration::new("", SettingType::Args),
                    _ => any(""),
                };
                Contents::from(match form {
                    "Param" => Expected::Reference(Section::Params, setting),
                    "Var" => Expected::Reference(Section::Vars, setting),
                    _ => Expected::Expression(setting),
                })
            }
            (Expected::Value(setting), ..)
                if node.is_none() || matches!(some(&setting.takes), SettingType::Record { .. }) =>
            {
                self.parts(setting, open, outer)
            }
            // A known node is recognised anywhere, so that an unknown node or a missing bracket above it does no harm.
            _ if let Some(node) = node => self.node_fields(node, open),
            (Expected::Node, '(', _) => {
                let labels = vec![
                    LabelOption::new("child", "", Expected::Node),
                    LabelOption::new("children", "", Expected::Nodes),
                ];
                Contents { labels, other: Expected::Nodes }
            }
            (Expected::Nodes | Expected::Node, '[', _) => Expected::Node.into(),
            (Expected::Section(section), '{', _) => Expected::Declared(section).into(),
            (Expected::Declared(_), '[', _) => Expected::Declared(Section::Params).into(),
            _ => Contents::default(),
        }
    }

    fn node_fields(self, node: &Declaration, open: &Open) -> Contents {
        let written = self.tree.and_then(|tree| tree.node(&tree.path_at(open.at)));
        let with_words = |setting: &SettingDeclaration| {
            let mut copy = setting.clone();
            copy.words = written.map(|node| node.words_for(setting)).unwrap_or_default();
            copy
        };
        let mut labels: Vec<LabelOption> =
            node.settings.iter().map(with_words).map(LabelOption::of).collect();
        let short = self.assistant.vocabulary.node(&node.name).and_then(|node| node.rules.short_setting);
        let (below, doc) = match Holds::of(node.kind) {
            Holds::One => (Expected::Node, "The node below it."),
            Holds::Many => (Expected::Nodes, "The nodes below it, in order."),
            Holds::Nothing => {
                (short.and(labels.first()).map(|only| only.value.clone()).unwrap_or_default(), "")
            }
        };
        labels.extend(Holds::of(node.kind).field().map(|name| LabelOption::new(name, doc, below.clone())));
        let common = [
            ("name", SettingType::Text, "What the editor and traces call it. A reload finds it by this."),
            ("enabled", SettingType::Bool, "With `false`, it is as if absent."),
        ];
        labels.extend(
            common.map(|(name, takes, doc)| {
                LabelOption::of(SettingDeclaration::new(name, takes).with_doc(doc))
            }),
        );
        Contents { labels, other: below }
    }

    /// Returns what may go inside a compound value: a record, a list, a map or a vector.
    fn parts(self, setting: SettingDeclaration, open: &Open, outer: Option<&Open>) -> Contents {
        let item = |takes: SettingType| {
            let mut item = setting.clone();
            item.takes = takes;
            Expected::Value(item)
        };
        match (some(&setting.takes), open.bracket) {
            (SettingType::Record { fields, .. }, '(') => Contents {
                labels: fields.iter().cloned().map(LabelOption::of).collect(),
                other: Expected::Nothing,
            },
            (SettingType::List(of), '[') => item((**of).clone()).into(),
            (SettingType::Map(of), '{') => {
                let keys = self.keys_in_test(&setting.name);
                let labels = keys.iter().map(|(name, doc)| LabelOption::new(name, doc, item((**of).clone())));
                Contents { labels: labels.collect(), other: item((**of).clone()) }
            }
            (SettingType::Args, '{') => {
                let labels = outer.and_then(|call| self.args(call)).unwrap_or_default();
                Contents { labels, other: item(SettingType::Input(None)) }
            }
            (takes, '(') if takes.value_type() == Some(sortie_language::ValueType::Vector) => {
                item(SettingType::Number).into()
            }
            _ => Contents::default(),
        }
    }

    /// Returns the params and vars of the tree that is called by the `Subtree` whose parenthesis is `call`.
    fn args(self, call: &Open) -> Option<Vec<LabelOption>> {
        let name = self.tree?.resolve(self.holder(call)?.as_call()?.field("tree")?).as_text()?;
        let called = Tree::recovered(self.assistant.sources.get(name)?, self.assistant.vocabulary)?;
        let labels = [Section::Params, Section::Vars].into_iter().flat_map(|section| {
            called.declared(section).map(move |(name, value)| {
                let takes = match (section, called.type_of(value)) {
                    (Section::Vars, None) => SettingType::ListInput(called.item_type_of(value)),
                    (Section::Vars, holds) => SettingType::Input(holds),
                    (_, Some(sortie_language::ValueType::Bool)) => SettingType::Bool,
                    (_, Some(sortie_language::ValueType::Number)) => SettingType::Number,
                    _ => SettingType::Text,
                };
                let mut setting = SettingDeclaration::new(name, takes);
                setting.words = called.words_of(value).into_iter().map(str::to_owned).collect();
                let label =
                    LabelOption::new(name, &called.comment_on(section, name), Expected::Value(setting));
                LabelOption { detail: called.describe(section, value), ..label }
            })
        });
        Some(labels.collect())
    }
}

/// Returns `takes` with every `Optional` wrapper removed.
pub(super) fn some(mut takes: &SettingType) -> &SettingType {
    while let SettingType::Optional(inner) = takes {
        takes = inner;
    }
    takes
}

/// Returns whether `setting` can read a var or an expression in play.
pub(super) fn is_live(setting: &SettingDeclaration) -> bool {
    matches!(some(&setting.takes), SettingType::Input(_) | SettingType::ListInput(_))
        || setting.reads_vars
        || matches!(setting.also, Some(Also::Entity | Also::Expressions))
}

fn tree_fields() -> Contents {
    let sections = Section::ALL
        .map(|section| LabelOption::new(section.field(), section.doc(), Expected::Section(section)));
    let others = [
        LabelOption::new("root", "The node that each tick starts at.", Expected::Node),
        LabelOption::new("version", "The version of the file's format.", Expected::Nothing),
    ];
    Contents { labels: sections.into_iter().chain(others).collect(), other: Expected::Nothing }
}
