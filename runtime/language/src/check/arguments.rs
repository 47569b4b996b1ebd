//! Checks the `args` of a subtree call.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::checked::{Contents, Instance, VarDeclaration, VarUse};
use super::header::tree_call;
use super::per_agent::is_given_per_agent;
use super::scope::Scope;
use super::values::{Field, Reader};
use super::vars::Access;
use super::{Checker, Given};
use crate::declare::{Data, DataKind};
use crate::source::GAME_CALL_PREFIX;
use crate::view::Section;
use crate::wording::{abridge, word_list};
use crate::{Problem, Source};

pub(super) type Arguments<'s> = Vec<(&'s str, Given<'s>)>;

impl<'s> Checker<'s> {
    /// Splits `args` into those for the params of `target`, and those for its vars.
    pub(super) fn split_args(
        &mut self,
        scope: &Scope<'s>,
        target: &'s Source,
        args: Given<'s>,
    ) -> (Arguments<'s>, Arguments<'s>) {
        let source = args.source;
        let entries = self.findings.entries(source, args.expr, "args");
        let (mut for_params, mut for_vars) = (Vec::new(), Vec::new());
        let Ok(tree) = tree_call(target) else { return (for_params, for_vars) };
        let [params, vars, shared] =
            Section::OF_VALUES.map(|section| section.declared(tree).map(|(name, ..)| name));
        let [is_param, is_var, is_shared] =
            [params.clone(), vars.clone(), shared].map(HashSet::<&str>::from_iter);
        for (name, span, expr) in entries {
            let (given, is_tie) = (Given::new(source, expr), expr.unwrap_call("Var").is_some());
            let (short, target) = (abridge(name), target.name());
            if is_var.contains(name) && (is_tie || !is_param.contains(name)) {
                for_vars.push((name, given));
            } else if !is_param.contains(name) && is_shared.contains(name) {
                let message = format!("`{short}` is a shared var of `{target}`, so a caller cannot give it");
                self.findings.add(
                    Problem::error(source, span, message).with_help("declare it under `shared` here too"),
                );
            } else if !is_param.contains(name) {
                self.findings.unknown::<()>(
                    (source, span),
                    "param or var",
                    name,
                    params.clone().chain(vars.clone()),
                );
            } else if is_tie {
                let message = format!("`{short}` is a param of `{target}`, so it cannot be tied to a `Var`");
                self.findings.add(
                    Problem::error(source, expr.span, message)
                        .with_help("declare it under `vars` in that tree"),
                );
            } else {
                let mut reader = Reader::new(&mut self.findings, Some(scope));
                let value = if expr.unwrap_call("Param").is_some() {
                    reader.resolve(given)
                } else {
                    reader.param_value(given, name)
                };
                for_params.extend(value.map(|value| (name, value)));
            }
        }
        (for_params, for_vars)
    }

    /// Returns how the caller's `args` initialise or tie each var of `instance`.
    pub(super) fn var_uses(
        &mut self,
        scope: &Scope<'s>,
        instance: &Instance<'s>,
        args: Arguments<'s>,
    ) -> Vec<VarUse> {
        let args: HashMap<&str, Given> = args.into_iter().collect();
        let uses = instance.vars.iter().map(|var| {
            let given = args
                .get(var.name)
                .and_then(|&given| Reader::new(&mut self.findings, Some(scope)).var_use(given, var));
            given.unwrap_or_else(|| VarUse::Own(var.initial.clone()))
        });
        uses.collect()
    }
}

impl<'s> Reader<'_, 's> {
    fn var_use(&mut self, given: Given<'s>, var: &VarDeclaration) -> Option<VarUse> {
        if is_given_per_agent(given) {
            return self.per_agent(given, var);
        }
        let (given, field, of) = (self.resolve(given)?, Field::open(var.name), var.initial.var_type());
        self.words = var.words.clone().unwrap_or_default();
        let expression = self.expression_text(given, Some(of.holds).filter(|_| !of.is_list));
        let kind = match expression {
            _ if given.expr.unwrap_call("Var").is_some() => {
                self.var(given, Some(of.holds), of.is_list, Access::Read, field)?
            }
            // A game's own call has no `Subtree` node to assign the var at each start, so its expression must be
            // constant.
            Some(literal) if !given.source.name().starts_with(GAME_CALL_PREFIX) => {
                let read = if of.is_list { Self::list_expression } else { Self::expression };
                DataKind::Expression(Arc::new(read(self, literal, Some(of.holds), field)?))
            }
            _ if of.is_list => DataKind::List(self.list(given, Some(of.holds), field)?.1),
            _ => {
                if var.words.is_none() && expression.is_none() {
                    self.warn_of_quoted_name(given, Some(of.holds));
                }
                DataKind::Value(self.constant(given, Some(of.holds), field)?)
            }
        };
        match (&var.words, &kind) {
            (Some(words), _) => self.check_words(given, &kind, words)?,
            (None, DataKind::Var(tied)) if let Some(words) = &tied.words => {
                let message = format!(
                    "`{}` is a `OneOf`, but the subtree's `{}` takes any word",
                    abridge(&tied.name),
                    abridge(var.name)
                );
                let problem = Problem::error(given.source, given.expr.span, message);
                return self
                    .findings
                    .fail(problem.with_help(format!("declare it there as `OneOf({})`", word_list(words))));
            }
            (None, _) => {}
        }
        Some(match kind {
            DataKind::Var(tied) => VarUse::Tied(tied.index),
            DataKind::Value(value) => VarUse::Own(Contents::Value(value)),
            DataKind::List(items) => VarUse::Own(Contents::List { holds: of.holds, items }),
            kind => VarUse::Assigned(Data { span: given.expr.span, kind }),
        })
    }
}
