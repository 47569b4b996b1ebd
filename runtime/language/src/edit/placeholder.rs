//! First values for settings that must be given.

use super::Fragment;
use super::values::identifier;
use crate::ValueType;
use crate::declare::{Bounds, Declaration, SettingDeclaration, SettingType};
use crate::syntax::{Expr, ExprKind};
use crate::view::{Section, Tree};

/// A node with only its required settings.
pub fn new_node(declaration: &Declaration, tree: Tree) -> Fragment {
    let settings = required(&declaration.settings, tree);
    Fragment::new(if settings.is_empty() {
        declaration.name.clone()
    } else {
        format!("{}({settings})", declaration.name)
    })
}

fn required(settings: &[SettingDeclaration], tree: Tree) -> String {
    let required = settings.iter().filter(|setting| setting.default.is_none());
    let given =
        required.map(|setting| format!("{}: {}", identifier(&setting.name), placeholder(setting, tree)));
    given.collect::<Vec<_>>().join(", ")
}

/// The setting's default, or else the plainest RON that it takes.
pub(super) fn placeholder(setting: &SettingDeclaration, tree: Tree) -> String {
    setting.default.clone().unwrap_or_else(|| placeholder_of_type(&setting.takes, setting.bounds, tree))
}

/// The plainest RON of a type, other than `None`.
pub fn placeholder_of_type(takes: &SettingType, bounds: Bounds, tree: Tree) -> String {
    let between = bounds.above.map(|above| bounds.max.map_or(above + 1.0, |max| above.midpoint(max)));
    let candidates = [Some(0.0), Some(1.0), bounds.min, bounds.max, between];
    let number = candidates.into_iter().flatten().find(|&number| bounds.contains(number)).unwrap_or_default();
    match takes {
        SettingType::Bool | SettingType::Input(Some(ValueType::Bool)) => "false".into(),
        SettingType::Vector | SettingType::Input(Some(ValueType::Vector)) => {
            format!("({number}, {number}, {number})")
        }
        SettingType::Input(Some(ValueType::Entity)) => "NoEntity".into(),
        SettingType::Text
        | SettingType::Symbol
        | SettingType::TreeName
        | SettingType::Input(Some(ValueType::Symbol)) => "\"\"".into(),
        SettingType::Whole { .. } => number.ceil().to_string(),
        SettingType::Count(_) => "1".into(),
        SettingType::Choice(names) => names.first().map_or("()".into(), |name| identifier(name)),
        SettingType::Optional(inner) => placeholder_of_type(inner, bounds, tree),
        SettingType::List(_) => "[]".into(),
        SettingType::Map(_) | SettingType::Args => "{}".into(),
        SettingType::Record { name, fields } => format!("{}({})", identifier(name), required(fields, tree)),
        SettingType::Output(wanted) => {
            let fits =
                |(_, value): &(&str, &Expr)| wanted.is_none() || value_type(tree.resolve(value)) == *wanted;
            Section::Vars.reference(tree.declared(Section::Vars).find(fits).map_or("", |(name, _)| name))
        }
        _ => number.to_string(),
    }
}

/// The type that a var with this first value has.
pub fn value_type(value: &Expr) -> Option<ValueType> {
    match &value.kind {
        ExprKind::Bool(_) => Some(ValueType::Bool),
        ExprKind::Number(_) => Some(ValueType::Number),
        ExprKind::Text(_) => Some(ValueType::Symbol),
        ExprKind::Call(call) => match call.name() {
            None if call.args.len() == 3 && call.args[0].name.is_none() => Some(ValueType::Vector),
            Some("NoEntity" | "Entity") => Some(ValueType::Entity),
            _ => None,
        },
        _ => None,
    }
}
