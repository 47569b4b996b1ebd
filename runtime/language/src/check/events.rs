//! Checks the events that a tree declares, and the settings that name an event.

use std::collections::BTreeMap;

use super::Given;
use super::checked::{Contents, Instance};
use super::findings::{Findings, unknown_name, wrong_type};
use super::values::{Field, Reader};
use crate::declare::{DataKind, EventDeclaration, SettingType};
use crate::syntax::Expr;
use crate::value::symbols;
use crate::wording::abridge;
use crate::{Problem, Source, Span};

/// One entry of a tree's `events`.
#[derive(Clone, Debug)]
pub(super) struct OwnEvent {
    /// The event's name, type and words.
    pub(super) declaration: EventDeclaration,
    /// The place of the name in the file.
    pub(super) span: Span,
}

impl<'s> Reader<'_, 's> {
    /// Reads an entry of `events`, whose value is `()` or an example of what the event carries.
    pub(super) fn own_event(&mut self, name: &str, span: Span, example: &'s Expr) -> Option<OwnEvent> {
        let (scope, mut declaration) = (self.scope?, EventDeclaration::new(name, None));
        if !example.as_call().is_some_and(|call| call.name.is_none() && call.args.is_empty()) {
            let (Contents::Value(value), words) = self.initial(Given::new(scope.source, example), name)?
            else {
                return self.findings.fail(wrong_type(scope.source, example, name, "`()` or a single value"));
            };
            declaration.carries = Some(value.value_type());
            declaration.words =
                words.iter().flat_map(|words| words.iter().map(ToString::to_string)).collect();
        }
        let message = match scope.vocabulary.event(name) {
            _ if name.trim().is_empty() => "an event needs a name".to_owned(),
            Some((_, known)) if known.carries != declaration.carries => {
                format!("the game has an event `{}` that carries {}", abridge(name), carried(known))
            }
            _ => return Some(OwnEvent { declaration, span }),
        };
        self.findings.fail(Problem::error(scope.source, span, message).with_help("rename it, or delete it"))
    }

    /// Reads the name of an event. The event's value then fixes the type of the node's untyped settings.
    pub(super) fn event(&mut self, given: Given<'s>, field: Field) -> Option<DataKind> {
        let (scope, name) = (self.scope?, self.text(given, &SettingType::Event, field)?);
        let (own, place) = (scope.event(&name), (given.source, given.expr.span));
        let (index, event) = match (scope.vocabulary.event(&name), own) {
            (Some((index, event)), _) => (Some(index), event),
            // An entry with errors has been reported.
            (None, Some(own)) => (None, &own.as_ref()?.declaration),
            (None, None) => {
                let of_game = scope.vocabulary.events().iter().map(|event| event.name.as_str());
                let known = scope.events.keys().copied().chain(of_game);
                if known.clone().next().is_some() {
                    return self.findings.unknown(place, "event", &name, known);
                }
                let help = "declare it under `events`; or a game declares its events in `Leaves`, and gives them to the `sortie` command in its manifest";
                return self.findings.fail(unknown_name(place, "event", &name).with_help(help));
            }
        };
        (self.settled, self.words) = (event.carries, symbols(&event.words).into());
        Some(DataKind::Event { index, name, carries: event.carries, words: event.words.clone() })
    }
}

fn carried(event: &EventDeclaration) -> String {
    event.carries.map_or("nothing".to_owned(), |holds| format!("a value of type {holds}"))
}

/// Each declaration of each tree's own event, by name.
#[derive(Default)]
pub(super) struct OwnEvents<'s>(BTreeMap<String, Vec<(&'s Source, OwnEvent)>>);

impl<'s> OwnEvents<'s> {
    pub(super) fn add(&mut self, tree: &Instance<'s>) {
        for event in &tree.events {
            self.0.entry(event.declaration.name.clone()).or_default().push((tree.source, event.clone()));
        }
    }

    /// Warns where two trees give one name different types.
    pub(super) fn warn(self, findings: &mut Findings) {
        for (name, all) in self.0 {
            for (source, event) in &all {
                let differs =
                    |(_, other): &&(_, OwnEvent)| other.declaration.carries != event.declaration.carries;
                let Some((other_source, other)) = all.iter().find(differs) else { break };
                let (name, carries) = (abridge(&name), carried(&other.declaration));
                let message =
                    format!("the event `{name}` carries {carries} in the tree `{}`", other_source.name());
                let help = "declare it alike in both, or else they are two separate events";
                findings.add(Problem::warning(source, event.span, message).with_help(help));
            }
        }
    }
}
