//! The outside of a tree file: its version, params and vars.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};

use super::Given;
use super::findings::{Findings, wrong_type};
use super::values::{Reader, Slot};
use crate::declare::SettingType;
use crate::syntax::{Call, Expr, ExprKind};
use crate::view::{Section, each_value};
use crate::wording::{abridge, nearest, thousands};
use crate::{OTHER_KINDS, Problem, Source, Value, ValueType, limits};

const VERSION: u32 = 1;

/// Refuses a file whose `version` is above `newest`. Nothing else in it can be trusted to mean
/// what it means here, so this is its only error.
pub(crate) fn refuse_newer(source: &Source, file: &Call, newest: f64) -> Result<(), Problem> {
    match file.field("version") {
        Some(Expr { span, kind: ExprKind::Number(version), .. }) if version.value() > newest => {
            let message = format!(
                "version {} is newer than this release of Sortie, which reads up to version {newest}",
                version.value()
            );
            Err(Problem::error(source, *span, message).with_help("update Sortie"))
        }
        _ => Ok(()),
    }
}

/// The `Tree(..)` of a file.
pub(super) fn tree_call(source: &Source) -> Result<&Call, Problem> {
    let root = &source.syntax()?.root;
    let not_a_tree = |span, cause: &str| {
        Problem::error(source, span, format!("expected `Tree(..)`{cause}"))
            .with_help("a tree file is `Tree(root: ..)`")
    };
    let call = root.as_call().ok_or_else(|| not_a_tree(root.span, ""))?;
    match &call.name {
        Some(name) if name.text == "Tree" => {}
        Some(name) if name.text.eq_ignore_ascii_case("Tree") => {
            return Err(not_a_tree(name.span, ": the letter case is wrong"));
        }
        Some(name) if let Some(kind) = nearest(&name.text, OTHER_KINDS) => {
            let cause = if kind.eq_ignore_ascii_case(&name.text) { ": the letter case is wrong" } else { "" };
            let message = format!("unknown kind of file `{}`{cause}", abridge(&name.text));
            return Err(
                Problem::error(source, name.span, message).with_help(format!("did you mean `{kind}`?"))
            );
        }
        Some(name) => return Err(not_a_tree(name.span, &format!(", found `{}`", abridge(&name.text)))),
        None => {}
    }
    refuse_newer(source, call, f64::from(VERSION))?;
    Ok(call)
}

/// The params and vars that one file's nodes may name.
pub(super) struct Scope<'s> {
    pub(super) source: &'s Source,
    /// `None` for one whose own value has been reported as wrong; likewise in `var_indices`.
    params: BTreeMap<&'s str, Option<Given<'s>>>,
    var_indices: BTreeMap<&'s str, Option<usize>>,
    pub(super) vars: Vec<(&'s str, Value)>,
    /// Whether a caller has overridden params, and the vars have the types that they have for any caller.
    pub(super) shares_nodes: bool,
    /// How often a param has been read, which tells whether a node depends on the caller.
    pub(super) params_read: Cell<usize>,
}

impl<'s> Scope<'s> {
    pub(super) fn empty(source: &'s Source) -> Self {
        Self {
            source,
            params: BTreeMap::new(),
            var_indices: BTreeMap::new(),
            vars: Vec::new(),
            shares_nodes: false,
            params_read: Cell::new(0),
        }
    }

    /// The scope of `tree`, with a caller's `overrides` of its params.
    pub(super) fn new(
        source: &'s Source,
        tree: &'s Call,
        overrides: &[(&'s str, Given<'s>)],
        findings: &mut Findings,
    ) -> Self {
        let errors = findings.errors;
        findings.check_names(source, tree, ["version", "params", "vars", "root"].into_iter());
        if let Some(expr) = tree.field("version") {
            let takes = SettingType::Whole { min: 1, max: VERSION.into() };
            Reader::new(findings, None).read(Given { source, expr }, &takes, Slot::open("version"));
        }
        let mut scope = Self::empty(source);
        for (name, _, expr) in
            tree.field("params").map(|map| findings.entries(source, map, "params")).unwrap_or_default()
        {
            let given = Given { source, expr };
            scope.params.insert(name, is_constant(given, findings).then_some(given));
        }
        scope.params.extend(overrides.iter().map(|&(name, given)| (name, Some(given))));
        for (name, _, expr) in
            tree.field("vars").map(|map| findings.entries(source, map, "vars")).unwrap_or_default()
        {
            let value =
                Reader::new(findings, Some(&scope)).constant(Given { source, expr }, None, Slot::open(name));
            findings.values += limits::VALUES_A_VAR - 1;
            scope.var_indices.insert(name, value.map(|_| scope.vars.len()));
            scope.vars.extend(value.map(|value| (name, value)));
        }
        let keeps_type = |(_, _, initial): (&str, &Expr, &Expr)| {
            Section::Params
                .named_by(initial)
                .is_none_or(|param| overrides.iter().all(|(name, _)| *name != param))
        };
        scope.shares_nodes = !overrides.is_empty()
            && findings.errors == errors
            && Section::Vars.declared(tree).all(keeps_type);
        scope
    }

    pub(super) fn has_param(&self, name: &str) -> bool {
        self.params.contains_key(name)
    }

    /// The value of `Param(name)`.
    pub(super) fn param(&self, name: &Expr, findings: &mut Findings) -> Option<Given<'s>> {
        self.params_read.update(|read| read + 1);
        self.look_up(
            name,
            "param",
            &self.params,
            self.var_indices.contains_key(name.as_text().unwrap_or_default()),
            findings,
        )
    }

    /// The index, name and type of `Var(name)`, which the setting `label` wants to be `wanted`.
    pub(super) fn var(
        &self,
        name: &Expr,
        wanted: Option<ValueType>,
        label: &str,
        findings: &mut Findings,
    ) -> Option<(usize, &'s str, ValueType)> {
        let index = self.look_up(
            name,
            "var",
            &self.var_indices,
            self.has_param(name.as_text().unwrap_or_default()),
            findings,
        )?;
        let (text, value) = self.vars[index];
        let found = value.value_type();
        if let Some(wanted) = wanted.filter(|&wanted| wanted != found) {
            let message = format!(
                "wrong type for `{}`: expected {wanted}, but the var `{}` is of type {found}",
                abridge(label),
                abridge(text)
            );
            return findings.fail(
                Problem::error(self.source, name.span, message)
                    .with_help("a var has the type of its initial value"),
            );
        }
        Some((index, text, found))
    }

    fn look_up<T: Copy>(
        &self,
        name: &Expr,
        what: &str,
        known: &BTreeMap<&str, Option<T>>,
        is_other_kind: bool,
        findings: &mut Findings,
    ) -> Option<T> {
        let Some(text) = name.as_text() else {
            return findings.fail(wrong_type(self.source, name, what, "a name in quotes"));
        };
        match known.get(text) {
            Some(found) => *found,
            None if is_other_kind => {
                let (other, text) = (if what == "var" { "Param" } else { "Var" }, abridge(text));
                let problem = Problem::error(self.source, name.span, format!("unknown {what} `{text}`"));
                findings.fail(problem.with_help(format!("did you mean `{other}(\"{text}\")`?")))
            }
            None => findings.unknown((self.source, name.span), what, text, known.keys().copied()),
        }
    }
}

/// Reports any `Param` or `Var` within a param's value.
pub(super) fn is_constant(Given { source, expr }: Given, findings: &mut Findings) -> bool {
    let mut is_constant = true;
    for section in [Section::Params, Section::Vars] {
        for name in section.references(expr) {
            let message =
                format!("a param is a constant, so its value cannot contain a `{}`", section.wrapper());
            findings.add(Problem::error(source, name.span, message));
            is_constant = false;
        }
    }
    is_constant
}

/// Checks what does not depend on how the tree is called.
pub(super) fn check_unused(source: &Source, findings: &mut Findings) {
    let (Ok(tree), Ok(file)) = (tree_call(source), source.syntax()) else { return };
    let mut unused_values = 0;
    for section in Section::ALL {
        let used: HashSet<&str> =
            section.references(&file.root).into_iter().filter_map(Expr::as_text).collect();
        for (name, key, value) in section.declared(tree).filter(|(name, ..)| !used.contains(name)) {
            let message = format!("unused {} `{}`", section.noun(), abridge(name));
            let help = format!("use it as `{}(..)`, or delete it", section.wrapper());
            // Values are counted as they are read, which these never are.
            let was_within_limit = unused_values <= limits::VALUES;
            each_value(value, &mut |_| unused_values += 1);
            if was_within_limit && unused_values > limits::VALUES {
                let message =
                    format!("{message} has too many values: the limit is {}", thousands(limits::VALUES));
                findings.add(Problem::error(source, key.span, message).with_help("delete it"));
            } else {
                findings.add(Problem::warning(source, key.span, message).with_help(help));
            }
        }
    }
    let params: HashSet<&str> = Section::Params.declared(tree).map(|(name, ..)| name).collect();
    for (name, key, _) in Section::Vars.declared(tree).filter(|(name, ..)| params.contains(name)) {
        let message = format!("`{}` is both a param and a var", abridge(name));
        findings.add(Problem::warning(source, key.span, message).with_help("rename one of the two"));
    }
}
