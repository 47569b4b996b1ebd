//! Builds a node's label for a diagram, from its name and settings alone.

use super::{Node, Tree, expression_in, setting_named};
use crate::declare::{NodeKind, SettingDeclaration, SettingType};
use crate::syntax::{Expr, ExprKind};

/// The limit on a label's length. It is more than fits on a node, and keeps a huge setting cheap to label.
const MAX_CHARACTERS: usize = 120;

/// Settings with these names read as prepositions: the label always shows the name, with no comma before it.
const JOINING_WORDS: [&str; 14] =
    ["among", "at", "by", "every", "for", "from", "in", "into", "is", "on", "to", "up_to", "with", "within"];

/// A node's title and detail line, such as "Hunt" above "Sequence", or "Cooldown" above "6 s".
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Label {
    /// The node's name, or else its type.
    pub title: String,
    /// The settings in words, after the type if the title is a name.
    pub detail: String,
    /// Whether the detail continues the type's name as a sentence, as in "While health < nerve".
    pub is_sentence: bool,
}

impl Label {
    /// Returns the label of `node`.
    pub fn of(node: Node) -> Self {
        let (what, (detail, is_sentence)) = match (node.called_tree(), node.type_name()) {
            (Some(tree), _) => (tree.to_owned(), (String::new(), false)),
            (None, "") => (node.tree.text_of(node.expr).to_owned(), (String::new(), false)),
            (None, type_name) => (type_name.to_owned(), settings(node)),
        };
        let (title, detail) = match node.name().filter(|name| !name.trim().is_empty()) {
            Some(name) if detail.is_empty() => (name.to_owned(), what),
            Some(name) => (name.to_owned(), format!("{what} {detail}")),
            None if what.is_empty() => (node.type_name().to_owned(), detail),
            None => (what, detail),
        };
        Self { title: one_line(&title), detail: one_line(&detail), is_sentence }
    }
}

/// Describes the node's settings in words, and returns whether the words continue the type's name as a sentence.
fn settings(node: Node) -> (String, bool) {
    let declared = node.declaration().map_or(&[][..], |declaration| &declaration.settings);
    // A setting that may be `None`, such as `up_to`, is an extra beside the main one.
    let main: Vec<_> =
        declared.iter().filter(|setting| !matches!(setting.takes, SettingType::Optional(_))).collect();
    let is_only = |name: &str| declared.len() == 1 || matches!(main[..], [only] if only.name == name);
    // A required first setting is the node's subject and needs no name, like the `when` of a `While`.
    let subject = declared.first().filter(|first| first.default.is_none()).map(|first| first.name.as_str());
    let show = |name: &str, value: String, is_number: bool| {
        let unit = setting_named(declared, name).and_then(|setting| setting.unit.as_deref());
        let unit = unit.filter(|_| is_number).map(unit_suffix).unwrap_or_default();
        let is_self_explanatory = !unit.is_empty() || !is_number;
        let is_plain = (subject == Some(name) && is_self_explanatory)
            || (is_only(name) && is_self_explanatory && !["true", "false"].contains(&value.as_str()))
            || words(name) == words(&value)
            || (name, unit.as_str()) == ("seconds", " s");
        match is_plain && !JOINING_WORDS.contains(&name) {
            true => (format!("{value}{unit}"), true),
            false => (format!("{} {value}{unit}", words(name)), JOINING_WORDS.contains(&name)),
        }
    };
    let mut given: Vec<_> = node.settings().take(MAX_CHARACTERS).collect();
    given.sort_by_key(|(name, _)| Some(*name) != subject);
    let (mut text, mut is_sentence) = (String::new(), false);
    for (name, value) in given {
        let takes = setting_named(declared, name).and_then(|setting| setting.takes.value_type());
        let brief = expression_in(value, takes)
            .and_then(Expr::as_text)
            .map(one_line)
            .or_else(|| brief(node.tree, value));
        let (part, goes_on) = match brief {
            Some(brief) => show(name, brief, matches!(value.kind, ExprKind::Number(_))),
            None => (format!("{}…", words(name)), false),
        };
        match text.is_empty() {
            true => is_sentence = goes_on,
            false => text += if JOINING_WORDS.contains(&name) { " " } else { ", " },
        }
        text += &part;
    }
    match main.as_slice() {
        // A decorator's one setting is its whole meaning, so it is shown even at its default.
        [SettingDeclaration { name, default: Some(default), .. }]
            if text.is_empty() && node.kind() == Some(NodeKind::Decorator) =>
        {
            show(name, default.clone(), default.parse::<f64>().is_ok())
        }
        _ => (text, is_sentence),
    }
}

/// Returns a short text for `value`, or `None` for a record or a map, which is too long for a label.
fn brief(tree: Tree, value: &Expr) -> Option<String> {
    let reference = tree.referred(value).map(|(_, name)| name);
    match (reference, &value.kind) {
        (Some(""), _) => Some("?".into()),
        (Some(name), _) => Some(name.to_owned()),
        (_, ExprKind::Call(call)) if call.args.first().is_some_and(|arg| arg.name.is_some()) => None,
        (_, ExprKind::Text(text)) if crate::expression::is_name(text) => {
            Some(format!("'{}'", one_line(text)))
        }
        (_, ExprKind::Map(entries)) if !entries.is_empty() => None,
        _ => Some(one_line(tree.text_of(value))),
    }
}

fn one_line(text: &str) -> String {
    let start: String = text.chars().take(4 * MAX_CHARACTERS).collect();
    start.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_CHARACTERS).collect()
}

/// Returns the text to put after a number in this unit: a space and the unit, or just `°`.
pub fn unit_suffix(unit: &str) -> String {
    if unit == "°" { unit.to_owned() } else { format!(" {unit}") }
}

/// Replaces underscores with spaces, so that `low_fuel` reads "low fuel".
pub fn words(name: &str) -> String {
    name.replace('_', " ")
}
