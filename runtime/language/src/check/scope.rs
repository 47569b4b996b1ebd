//! The names that one tree's nodes may use: its params and vars, and the game's facts.
//!
//! A name whose declaration is invalid stays in the scope, marked as broken. Otherwise every use would be reported
//! as an unknown name.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Given;
use super::checked::{Contents, Instance, VarDeclaration};
use super::events::OwnEvent;
use super::findings::{Findings, rewrapped, wrong_type};
use super::spelling::SearchBudget;
use super::values::{Field, Reader};
use crate::declare::{FactDeclaration, SettingType, Vocabulary};
use crate::expression::{Meaning, Names, Slot};
use crate::syntax::{Call, ExprKind, quote};
use crate::view::Section;
use crate::wording::abridge;
use crate::{Problem, Source, limits};

pub(super) const VERSION: u32 = 1;

pub(super) struct Scope<'s> {
    pub(super) source: &'s Source,
    pub(super) vocabulary: &'s Vocabulary,
    /// Each param's value, or `None` if the value was reported as invalid. `var_indices` uses `None` likewise.
    params: BTreeMap<&'s str, Option<Given<'s>>>,
    var_indices: BTreeMap<&'s str, Option<usize>>,
    /// The tree's own vars, followed by its shared vars. A check of a node that needs more than a var's type
    /// and words must use [`initial_contents`](Self::initial_contents).
    pub(super) vars: Vec<VarDeclaration<'s>>,
    /// The tree's own events. One that was reported as invalid is `None`.
    pub(super) events: BTreeMap<&'s str, Option<OwnEvent>>,
    used_events: RefCell<BTreeSet<String>>,
    /// A hash of the types of the vars and events, set only if a caller has overridden params. Scopes of one tree with equal
    /// signatures can share every checked node that reads no param.
    pub(super) signature: Option<u64>,
    /// Counts reads of params, so that the checker can tell whether a node depends on any.
    pub(super) params_read: Cell<usize>,
    /// The names that expressions and settings' defaults have looked up. The file's text alone does not show these
    /// uses.
    pub(super) used_names: RefCell<BTreeSet<String>>,
    /// Caches each param's meaning in expressions, because a long list is costly to read again.
    param_meanings: RefCell<HashMap<String, Meaning>>,
    budget: SearchBudget,
}

impl<'s> Scope<'s> {
    pub(super) fn empty(source: &'s Source, vocabulary: &'s Vocabulary, budget: &SearchBudget) -> Self {
        Self {
            source,
            vocabulary,
            params: BTreeMap::new(),
            var_indices: BTreeMap::new(),
            vars: Vec::new(),
            events: BTreeMap::new(),
            used_events: RefCell::default(),
            signature: None,
            params_read: Cell::new(0),
            used_names: RefCell::default(),
            param_meanings: RefCell::default(),
            budget: budget.clone(),
        }
    }

    /// Reads what `tree` declares, with a caller's `overrides` of its params.
    pub(super) fn declare(
        &mut self,
        tree: &'s Call,
        overrides: &[(&'s str, Given<'s>)],
        findings: &mut Findings,
    ) {
        let (source, errors) = (self.source, findings.errors);
        findings.check_settings(
            source,
            tree,
            &[],
            &["version", "params", "vars", "shared", "events", "root"],
        );
        if let Some(expr) = tree.field("version") {
            let takes = SettingType::Whole { min: 1, max: VERSION.into() };
            Reader::new(findings, None).read(Given::new(source, expr), &takes, Field::open("version"));
        }
        let entries = |section: Section, findings: &mut Findings| {
            tree.field(section.field())
                .map(|map| findings.entries(source, map, section.field()))
                .unwrap_or_default()
        };
        let overridden: BTreeMap<&str, Given> = overrides.iter().copied().collect();
        // Params are read in order, because an `Expr` may use earlier params.
        for (name, _, expr) in entries(Section::Params, findings) {
            let default = Reader::new(findings, Some(self)).param_value(Given::new(source, expr), name);
            self.params.insert(name, overridden.get(name).copied().or(default));
        }
        for section in [Section::Vars, Section::Shared] {
            for (name, span, expr) in entries(section, findings) {
                if self.var_indices.contains_key(name) {
                    let message = format!("`{}` is both a var and a shared var", abridge(name));
                    findings.add(
                        Problem::error(source, span, message).with_help("delete or rename one of the two"),
                    );
                    continue;
                }
                let initial = Reader::new(findings, Some(self)).initial(Given::new(source, expr), name);
                findings.values += limits::VALUES_A_VAR - 1;
                self.var_indices.insert(name, initial.as_ref().map(|_| self.vars.len()));
                let is_shared = section == Section::Shared;
                self.vars.extend(initial.map(|(initial, words)| VarDeclaration {
                    name,
                    span,
                    initial,
                    words,
                    is_shared,
                }));
            }
        }
        for (name, span, expr) in entries(Section::Events, findings) {
            let event = Reader::new(findings, Some(self)).own_event(name, span, expr);
            self.events.insert(name, event);
        }
        self.signature = (!overrides.is_empty() && findings.errors == errors).then(|| {
            let mut hasher = DefaultHasher::new();
            self.vars.iter().for_each(|var| (var.initial.var_type(), &var.words).hash(&mut hasher));
            for OwnEvent { declaration, .. } in self.events.values().flatten() {
                (declaration.carries, &declaration.words).hash(&mut hasher);
            }
            hasher.finish()
        });
    }

    /// Moves what the tree declares and uses to its `instance`.
    pub(super) fn finish(self, instance: &mut Instance<'s>) {
        (instance.vars, instance.events) = (self.vars, self.events.into_values().flatten().collect());
        (instance.used_names, instance.used_events) =
            (self.used_names.into_inner(), self.used_events.into_inner());
    }

    /// Returns the entry of `events` with this name, and counts it as used.
    pub(super) fn event(&self, name: &str) -> Option<&Option<OwnEvent>> {
        self.events.get(name).inspect(|_| _ = self.used_events.borrow_mut().insert(name.to_owned()))
    }

    pub(super) fn has_param(&self, name: &str) -> bool {
        self.params.contains_key(name)
    }

    pub(super) fn has_var(&self, name: &str) -> bool {
        self.var_indices.contains_key(name)
    }

    pub(super) fn is_list_var(&self, name: &str) -> bool {
        matches!(self.var_indices.get(name), Some(&Some(index)) if self.vars[index].initial.var_type().is_list)
    }

    /// Returns the text with which a setting would read `name`, such as `Var("name")`, if it is a var, param or fact.
    pub(super) fn reference(&self, name: &str) -> Option<String> {
        let section = [(Section::Vars, self.has_var(name)), (Section::Params, self.has_param(name))];
        let declared = section.into_iter().find_map(|(section, has)| has.then(|| section.reference(name)));
        let fact = || self.vocabulary.fact(name).filter(|(_, fact)| fact.takes.is_empty());
        declared.or_else(|| fact().map(|_| format!("Expr({})", quote(name))))
    }

    /// Returns whether the declaration of `name` was reported as invalid, so that its uses need no further error.
    pub(super) fn is_broken(&self, name: &str) -> bool {
        matches!(self.var_indices.get(name), Some(None)) || matches!(self.params.get(name), Some(None))
    }

    /// Returns the value of `Param(name)`.
    pub(super) fn param(&self, name: Given, findings: &mut Findings) -> Option<Given<'s>> {
        self.params_read.update(|read| read + 1);
        look_up(name, Section::Params, &self.params, |text| self.var_indices.contains_key(text), findings)
    }

    /// Returns what the var at `index` starts with. This counts as a read of a param, because a param may
    /// have given the contents and the signature covers only their type.
    pub(super) fn initial_contents(&self, index: usize) -> &Contents {
        self.params_read.update(|read| read + 1);
        &self.vars[index].initial
    }

    /// Returns the index of `Var(name)`.
    pub(super) fn var(&self, name: Given, findings: &mut Findings) -> Option<usize> {
        let text = name.expr.as_text().unwrap_or_default();
        if !std::ptr::eq(name.source, self.source) {
            self.used_names.borrow_mut().insert(text.to_owned());
        }
        if !self.var_indices.contains_key(text)
            && self.vocabulary.fact(text).is_some()
            && !self.has_param(text)
        {
            let problem = Problem::error(name.source, name.expr.span, format!("unknown var `{text}`"));
            let help = format!("`{text}` is a fact: read it with `Expr(\"{text}\")`");
            return findings.fail(problem.with_help(help).with_fixes(rewrapped(
                name.source,
                name.expr,
                "Expr",
            )));
        }
        look_up(name, Section::Vars, &self.var_indices, |text| self.has_param(text), findings)
    }

    fn meaning_of_param(&self, name: &str, value: Given<'s>) -> Meaning {
        let mut discarded = Findings::with_budget(&self.budget);
        let mut reader = Reader::new(&mut discarded, None);
        let is_list =
            matches!(value.expr.kind, ExprKind::List(_)) || value.expr.unwrap_call("ListOf").is_some();
        let meaning = if is_list {
            reader
                .list(value, None, Field::open(name))
                .map(|(holds, items)| Meaning::ConstantList { holds, items })
        } else {
            reader.constant(value, None, Field::open(name)).map(Meaning::Constant)
        };
        meaning.unwrap_or_else(|| {
            Meaning::Unusable(format!("the param `{name}` is not a value that a var could hold"))
        })
    }
}

impl Names for Scope<'_> {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        if !self.used_names.borrow().contains(name) {
            self.used_names.borrow_mut().insert(name.to_owned());
        }
        if let Some(&Some(index)) = self.var_indices.get(name) {
            let (var, slot) = (&self.vars[index], Slot(index as u32));
            return Some(match var.initial {
                Contents::Value(value) => {
                    Meaning::Var { slot, holds: value.value_type(), words: var.words.clone() }
                }
                Contents::List { holds, .. } => Meaning::List { slot, holds },
            });
        }
        if let Some(&Some(value)) = self.params.get(name) {
            self.params_read.update(|read| read + 1);
            let mut known = self.param_meanings.borrow_mut();
            return Some(
                known.entry(name.to_owned()).or_insert_with(|| self.meaning_of_param(name, value)).clone(),
            );
        }
        self.is_broken(name).then(|| Meaning::Unusable(format!("`{name}` is declared wrongly")))
    }

    fn facts(&self) -> &[FactDeclaration] {
        self.vocabulary.facts()
    }

    fn all(&self) -> Vec<String> {
        let facts = self.vocabulary.facts().iter().map(|fact| fact.name.as_str());
        let names = self.var_indices.keys().chain(self.params.keys()).copied().chain(facts);
        self.budget.spend(names).map(str::to_owned).collect()
    }
}

fn look_up<T: Copy>(
    Given { source, expr: name, .. }: Given,
    section: Section,
    known: &BTreeMap<&str, Option<T>>,
    is_other_kind: impl Fn(&str) -> bool,
    findings: &mut Findings,
) -> Option<T> {
    let what = section.noun();
    let Some(text) = name.as_text() else {
        return findings.fail(wrong_type(source, name, what, "a name in quotes"));
    };
    match known.get(text) {
        Some(found) => *found,
        None if is_other_kind(text) => {
            let (other, text) = (if section == Section::Params { "Var" } else { "Param" }, abridge(text));
            let problem = Problem::error(source, name.span, format!("unknown {what} `{text}`"));
            findings.fail(
                problem
                    .with_help(format!("did you mean `{other}(\"{text}\")`?"))
                    .with_fixes(rewrapped(source, name, other)),
            )
        }
        None => findings.unknown((source, name.span), what, text, known.keys().copied()),
    }
}
