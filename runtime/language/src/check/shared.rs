//! Warns where two trees disagree on a shared var.

use std::collections::BTreeMap;

use super::checked::{Contents, Instance, VarDeclaration};
use super::findings::Findings;
use crate::wording::abridge;
use crate::{Problem, Source};

/// Each declaration of each shared var, by name.
#[derive(Default)]
pub(super) struct SharedVars<'s>(BTreeMap<&'s str, Vec<(&'s Source, VarDeclaration<'s>)>>);

impl<'s> SharedVars<'s> {
    pub(super) fn add(&mut self, tree: &Instance<'s>) {
        for var in tree.vars.iter().filter(|var| var.is_shared) {
            self.0.entry(var.name).or_default().push((tree.source, var.clone()));
        }
    }

    pub(super) fn warn(self, findings: &mut Findings) {
        for (name, all) in self.0 {
            for (source, var) in &all {
                let differs = |(_, other): &&(_, VarDeclaration)| {
                    (&other.initial, &other.words) != (&var.initial, &var.words)
                };
                let Some((other_source, other)) = all.iter().find(differs) else { break };
                let (own_type, other_type) = (var.initial.var_type(), other.initial.var_type());
                let (cause, result) = match &other.initial {
                    _ if own_type != other_type => {
                        (format!("is of type {other_type}"), "they are two separate vars")
                    }
                    _ if var.words != other.words => {
                        ("has other words".to_owned(), "each tree may meet words that it lacks")
                    }
                    Contents::Value(value) => (format!("starts as {value}"), "a group's first agent decides"),
                    Contents::List { .. } => {
                        ("starts with other items".to_owned(), "a group's first agent decides")
                    }
                };
                let message = format!(
                    "the shared var `{}` {cause} in the tree `{}`",
                    abridge(name),
                    other_source.name()
                );
                findings.add(
                    Problem::warning(source, var.span, message)
                        .with_help(format!("declare it alike in both, or else {result}")),
                );
            }
        }
    }
}
