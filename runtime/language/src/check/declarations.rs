//! Checks declarations, as they are added to a vocabulary.

use std::collections::HashSet;

use super::standalone::default_of;
use crate::declare::{Bounds, Declaration, NodeKind, NodeType, Rules, SettingDeclaration, Vocabulary};
use crate::view::COMMON_SETTINGS;
use crate::{Span, syntax};

/// Names that no game can have taken. The list never grows: a game's node hides any later built-in.
const RESERVED: [&str; 20] = [
    "Param",
    "Var",
    "Subtree",
    "Sequence",
    "Fallback",
    "ReactiveSequence",
    "ReactiveFallback",
    "Parallel",
    "Race",
    "RandomChoice",
    "Weighted",
    "Invert",
    "ForceSuccess",
    "ForceFailure",
    "Repeat",
    "Retry",
    "Timeout",
    "Cooldown",
    "Every",
    "Once",
];

/// Why a declaration was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DeclarationError(#[doc(hidden)] pub String);

impl Vocabulary {
    /// Adds a node, in place of any of its name.
    ///
    /// # Errors
    /// If its name is reserved or cannot be written, or a setting is declared wrongly.
    pub fn add(&mut self, declaration: Declaration, rules: Rules) -> Result<(), DeclarationError> {
        if !rules.is_built_in {
            check_node(&declaration).map_err(DeclarationError)?;
        }
        self.nodes.insert(declaration.name.clone(), NodeType { declaration, rules });
        Ok(())
    }
}

fn check_node(Declaration { name, kind, children, settings, .. }: &Declaration) -> Result<(), String> {
    if *kind == NodeKind::Subtree {
        return Err(format!("`{name}` must be a condition, an action, a task, a decorator or a composite"));
    }
    if RESERVED.contains(&name.as_str()) {
        return Err(format!("`{name}` is built in, and cannot be the name of a game's node"));
    }
    if !is_word(name) {
        return Err(format!("{name:?} cannot be the name of a node: use letters, digits and `_`"));
    }
    if children.is_some_and(|children| children == 0 || *kind != NodeKind::Composite) {
        return Err(format!("`{name}` cannot ask for that number of children"));
    }
    check_settings(settings).map_err(|cause| format!("in `{name}`, {cause}"))
}

fn is_word(name: &str) -> bool {
    syntax::parse(name).is_ok_and(|syntax| syntax.root.as_word() == Some(name))
}

fn check_settings(settings: &[SettingDeclaration]) -> Result<(), String> {
    let mut names = HashSet::new();
    for setting @ SettingDeclaration { name, .. } in settings {
        if COMMON_SETTINGS.contains(&name.as_str()) || name == "child" || name == "children" {
            return Err(format!("`{name}` belongs to the engine; call this setting something else"));
        }
        if !names.insert(name) {
            return Err(format!("the setting `{name}` is declared twice"));
        }
        if let Bounds { min, above, max: Some(max), .. } = setting.bounds
            && (min.is_some_and(|min| min > max) || above.is_some_and(|above| above >= max))
        {
            return Err(format!("no number fits `{name}`, which must be {}", setting.bounds));
        }
        if setting.default.is_some() {
            default_of(setting, Span::default())?;
        }
    }
    Ok(())
}
