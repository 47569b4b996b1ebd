//! Validates the declarations of nodes, facts, events and scenarios as they are added to a vocabulary.

use std::collections::HashSet;

use super::findings::Findings;
use super::standalone::has_scoped_default;
use super::values::Reader;
use crate::declare::{
    Bounds, Declaration, EnumDeclaration, EventDeclaration, FactDeclaration, NodeKind, NodeType, Rules,
    SettingDeclaration, SettingType, Vocabulary,
};
use crate::view::COMMON_SETTINGS;
use crate::{Span, Symbol, expression, syntax};

/// Names that a game's node may not have. Do not add to this list: a game may already use the name of a newer
/// built-in node, so its node hides the built-in instead.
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
    /// Adds a node, replacing any node of the same name.
    ///
    /// # Errors
    /// If the name is reserved or is not an identifier, or a setting's declaration is invalid.
    pub fn add(&mut self, mut declaration: Declaration, rules: Rules) -> Result<(), DeclarationError> {
        if !rules.is_built_in {
            check_node(&declaration).map_err(DeclarationError)?;
        }
        self.take_enums(&mut declaration.settings);
        self.renamed.extend(declaration.was.iter().map(|was| (was.clone(), declaration.name.clone())));
        self.nodes.insert(declaration.name.clone(), NodeType { declaration, rules });
        Ok(())
    }

    /// Adds the enums that `settings` use, at any depth.
    fn take_enums(&mut self, settings: &mut [SettingDeclaration]) {
        for setting in settings {
            setting.of_enum.take().into_iter().for_each(|declared| self.add_enum(declared));
            let mut takes = &mut setting.takes;
            while let SettingType::Optional(inner) | SettingType::List(inner) | SettingType::Map(inner) =
                takes
            {
                takes = inner;
            }
            if let SettingType::Record { fields, .. } = takes {
                self.take_enums(fields);
            }
        }
    }

    /// Adds an enum, unless it is there already. The enums are kept in order of name.
    pub fn add_enum(&mut self, declared: EnumDeclaration) {
        if !self.enums.contains(&declared) {
            self.enums.insert(self.enums.partition_point(|known| known.name <= declared.name), declared);
        }
    }

    /// Adds a fact, at the next index.
    ///
    /// # Errors
    /// If the name is not valid in an expression, another fact has the same name and types of arguments, or the fact
    /// takes too many arguments.
    pub fn add_fact(&mut self, fact: FactDeclaration) -> Result<(), DeclarationError> {
        if !expression::is_name(&fact.name) {
            return Err(DeclarationError(format!(
                "{:?} cannot be the name of a fact: use letters, digits and `_`",
                fact.name
            )));
        }
        if fact.takes.len() > expression::MOST_ARGS {
            return Err(DeclarationError(format!(
                "`{}` takes more than {} arguments",
                fact.name,
                expression::MOST_ARGS
            )));
        }
        if self.facts_named(&fact.name).any(|(_, other)| other.takes == fact.takes) {
            return Err(DeclarationError(format!("there is a fact called `{}` already", fact.signature())));
        }
        self.facts.push(fact);
        Ok(())
    }

    /// Removes the facts of this name. Later facts get new indices.
    pub fn remove_fact(&mut self, name: &str) {
        self.facts.retain(|fact| fact.name != name);
    }

    /// Removes the event of this name, if there is one. Later events get new indices.
    pub fn remove_event(&mut self, name: &str) {
        self.events.retain(|event| event.name != name);
    }

    /// Adds an event. Declaring it again with the same type changes nothing.
    ///
    /// # Errors
    /// If its name is empty, or is taken by an event of another type.
    pub fn add_event(&mut self, event: EventDeclaration) -> Result<(), DeclarationError> {
        if event.name.trim().is_empty() {
            return Err(DeclarationError("an event needs a name".to_owned()));
        }
        match self.event(&event.name) {
            None => self.events.push(event),
            Some((_, known)) if (known.carries, &known.words) == (event.carries, &event.words) => {}
            Some(_) => {
                return Err(DeclarationError(format!(
                    "there is an event {:?} of another type already",
                    event.name
                )));
            }
        }
        Ok(())
    }

    /// Sets the type of the game's scenario files, unless it is not a record called `Scenario` or the
    /// declaration of a field within it is invalid.
    pub(crate) fn set_scenario(&mut self, takes: SettingType) -> Result<(), DeclarationError> {
        if !matches!(&takes, SettingType::Record { name, .. } if name == "Scenario") {
            return Err(DeclarationError(
                "the scenario's type must be a record called `Scenario`".to_owned(),
            ));
        }
        check_file_type(&takes).map_err(DeclarationError)?;
        self.scenario = Some(takes);
        Ok(())
    }
}

/// Checks the fields of every record within `takes`, which is the type of a file or of a part of a file.
fn check_file_type(takes: &SettingType) -> Result<(), String> {
    match takes {
        SettingType::Optional(inner) | SettingType::List(inner) | SettingType::Map(inner) => {
            check_file_type(inner)
        }
        SettingType::Record { name, fields } => {
            fields.iter().try_for_each(|field| check_file_type(&field.takes))?;
            check_settings(fields)
                .and_then(|()| fields.iter().try_for_each(check_default))
                .map_err(|cause| format!("in `{name}`, {cause}"))
        }
        _ => Ok(()),
    }
}

fn check_node(Declaration { name, kind, children, settings, was, .. }: &Declaration) -> Result<(), String> {
    if *kind == NodeKind::Subtree {
        return Err(format!("`{name}` must be a condition, an action, a task, a decorator or a composite"));
    }
    if let Some(name) = was.iter().chain([name]).find(|name| RESERVED.contains(&name.as_str())) {
        return Err(format!("`{name}` is built in, and cannot be the name of a game's node"));
    }
    if !is_word(name) {
        return Err(format!("{name:?} cannot be the name of a node: use letters, digits and `_`"));
    }
    if children.is_some_and(|children| children == 0 || *kind != NodeKind::Composite) {
        return Err(format!("`{name}` cannot ask for that number of children"));
    }
    check_node_settings(settings).map_err(|cause| format!("in `{name}`, {cause}"))
}

fn check_node_settings(settings: &[SettingDeclaration]) -> Result<(), String> {
    for SettingDeclaration { name, .. } in settings {
        if COMMON_SETTINGS.contains(&name.as_str()) || name == "child" || name == "children" {
            return Err(format!("`{name}` belongs to the engine; call this setting something else"));
        }
    }
    check_settings(settings)?;
    // A default that uses a tree's names is checked in each tree that leaves the setting out.
    settings.iter().filter(|setting| !has_scoped_default(setting)).try_for_each(check_default)
}

fn is_word(name: &str) -> bool {
    syntax::parse(name).is_ok_and(|syntax| syntax.root.as_word() == Some(name))
}

fn check_settings(settings: &[SettingDeclaration]) -> Result<(), String> {
    let mut names = HashSet::new();
    for setting @ SettingDeclaration { name, .. } in settings {
        if !names.insert(name) {
            return Err(format!("the setting `{name}` is declared twice"));
        }
        if let Bounds { min, above, max: Some(max), .. } = setting.bounds
            && (min.is_some_and(|min| min > max) || above.is_some_and(|above| above >= max))
        {
            return Err(format!("no number fits `{name}`, which must be {}", setting.bounds));
        }
        if let Some(word) = setting.words.iter().find(|word| Symbol::new(word).is_err()) {
            return Err(format!("the word `{word}` of `{name}` is longer than {} bytes", Symbol::MAX_BYTES));
        }
    }
    Ok(())
}

fn check_default(setting: &SettingDeclaration) -> Result<(), String> {
    if setting.default.is_some() {
        Reader::new(&mut Findings::default(), None).default(setting, Span::default())?;
    }
    Ok(())
}
