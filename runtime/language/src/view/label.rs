//! What a node is called in a picture of its tree, made from its name and settings alone.

use super::{Node, Tree, expression_in, setting_named};
use crate::declare::{NodeKind, SettingDeclaration, SettingType};
use crate::syntax::{Expr, ExprKind};

/// More than fits on a node, so that a huge setting costs no time.
const MOST_CHARACTERS: usize = 120;

/// Such as "Hunt" over "Sequence", or "Cooldown" over "6 s".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// Its name, or else its type.
    pub title: String,
    /// What the title leaves out.
    pub detail: String,
}

impl Label {
    /// The label of `node`.
    pub fn of(node: Node) -> Self {
        let (what, detail) = match (node.called_tree(), node.type_name()) {
            (Some(tree), _) => (tree.to_owned(), String::new()),
            (None, "") => (node.tree.text_of(node.expr).to_owned(), String::new()),
            (None, type_name) => (type_name.to_owned(), settings(node)),
        };
        let (title, detail) = match node.name().filter(|name| !name.trim().is_empty()) {
            Some(name) if detail.is_empty() => (name.to_owned(), what),
            Some(name) => (name.to_owned(), format!("{what} {detail}")),
            None if what.is_empty() => (node.type_name().to_owned(), detail),
            None => (what, detail),
        };
        Self { title: one_line(&title), detail: one_line(&detail) }
    }
}

fn settings(node: Node) -> String {
    let declared = node.declaration().map_or(&[][..], |declaration| &declaration.settings);
    // A setting that may be `None`, such as `up_to`, is an extra beside the main one.
    let main: Vec<_> =
        declared.iter().filter(|setting| !matches!(setting.takes, SettingType::Optional(_))).collect();
    let is_only = |name: &str| declared.len() == 1 || matches!(main[..], [only] if only.name == name);
    let show = |name: &str, value: String, is_number: bool| {
        let unit =
            declared.iter().find(|setting| setting.name == name).and_then(|setting| setting.unit.as_deref());
        let unit = unit.filter(|_| is_number).map(unit_suffix).unwrap_or_default();
        let is_plain = (is_only(name)
            && (!unit.is_empty() || !is_number)
            && !["true", "false"].contains(&value.as_str()))
            || words(name) == words(&value)
            || (name, unit.as_str()) == ("seconds", " s");
        if is_plain { format!("{value}{unit}") } else { format!("{} {value}{unit}", words(name)) }
    };
    let brief = |name: &str, value: &Expr| {
        let takes = setting_named(declared, name).and_then(|setting| setting.takes.value_type());
        expression_in(value, takes).and_then(Expr::as_text).map(one_line).or_else(|| brief(node.tree, value))
    };
    let given = node.settings().take(MOST_CHARACTERS).map(|(name, value)| match brief(name, value) {
        Some(brief) => show(name, brief, matches!(value.kind, ExprKind::Number(_))),
        None => format!("{}…", words(name)),
    });
    match (given.collect::<Vec<_>>().join(", "), main.as_slice()) {
        // A decorator's one setting is its whole meaning, so it is shown even at its default.
        (given, [SettingDeclaration { name, default: Some(default), .. }])
            if given.is_empty() && node.kind() == Some(NodeKind::Decorator) =>
        {
            show(name, default.clone(), default.parse::<f64>().is_ok())
        }
        (given, _) => given,
    }
}

/// `None` for a record or a map, which is too much for a label.
fn brief(tree: Tree, value: &Expr) -> Option<String> {
    let reference = tree.referred(value).map(|(_, name)| name);
    match (reference, &value.kind) {
        (Some(""), _) => Some("?".into()),
        (Some(name), _) => Some(name.to_owned()),
        (_, ExprKind::Call(call)) if call.args.first().is_some_and(|arg| arg.name.is_some()) => None,
        (_, ExprKind::Map(entries)) if !entries.is_empty() => None,
        _ => Some(one_line(tree.text_of(value))),
    }
}

fn one_line(text: &str) -> String {
    let start: String = text.chars().take(4 * MOST_CHARACTERS).collect();
    start.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MOST_CHARACTERS).collect()
}

/// What follows a number in this unit.
pub fn unit_suffix(unit: &str) -> String {
    if unit == "°" { unit.to_owned() } else { format!(" {unit}") }
}

/// `low_fuel` as "low fuel".
pub fn words(name: &str) -> String {
    name.replace('_', " ")
}
