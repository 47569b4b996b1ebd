//! Params and vars: where they are declared, and where they are used.

use std::collections::BTreeSet;

use sortie::{SettingDeclaration, SettingType, Sources};
use sortie_language::syntax::{Expr, ExprKind, quote};

use super::{Change, Draft, Edited, Key, Refusal, Tree, entries};

/// The two kinds of name that a tree declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Section {
    Params,
    Vars,
}

impl Section {
    pub(crate) const BOTH: [Self; 2] = [Self::Params, Self::Vars];

    pub(crate) fn field(self) -> &'static str {
        if self == Self::Params { "params" } else { "vars" }
    }

    pub(crate) fn noun(self) -> &'static str {
        if self == Self::Params { "param" } else { "var" }
    }

    pub(super) fn wrapper(self) -> &'static str {
        if self == Self::Params { "Param" } else { "Var" }
    }

    /// Such as `Param("name")`.
    pub(crate) fn reference(self, name: &str) -> String {
        format!("{}({})", self.wrapper(), quote(name))
    }

    /// The name, if `value` is a [reference](Self::reference).
    pub(crate) fn named_by(self, value: &Expr) -> Option<&str> {
        value.unwrap_call(self.wrapper())?.as_text()
    }

    /// Each [reference](Self::reference) within `value`.
    pub(super) fn references(self, value: &Expr) -> Vec<&Expr> {
        let mut found = Vec::new();
        each_value(value, &mut |inner| found.extend(self.named_by(inner).map(|_| inner)));
        found
    }
}

pub(super) fn each_value<'e>(value: &'e Expr, visit: &mut impl FnMut(&'e Expr)) {
    visit(value);
    match &value.kind {
        ExprKind::Call(call) => call.args.iter().for_each(|arg| each_value(&arg.value, visit)),
        ExprKind::List(items) => items.iter().for_each(|item| each_value(item, visit)),
        ExprKind::Map(entries) => entries.iter().for_each(|(_, inner)| each_value(inner, visit)),
        _ => {}
    }
}

/// `stem`, or `stem_2` and so on if that is taken.
pub(crate) fn free_name<'e>(stem: &str, taken: impl Iterator<Item = (&'e str, &'e Expr)> + Clone) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| taken.clone().all(|(taken, _)| taken != name)).unwrap_or_default()
}

impl Tree<'_> {
    /// A name like `stem` that none of its params and vars has.
    pub(crate) fn free_name(self, stem: &str) -> String {
        free_name(stem, self.declared(Section::Params).chain(self.declared(Section::Vars)))
    }
}

impl Draft<'_> {
    /// Adds a param or a var.
    pub(crate) fn declare(&mut self, section: Section, name: &str, ron: &str) -> Edited {
        refuse_taken(self.tree()?, name)?;
        let map = Key::field(section.field());
        self.change(&[], std::slice::from_ref(&map), &Change::Ensure("{}".into()))?;
        self.change(&[], &[map, Key::Entry(name.to_owned())], &Change::Set(ron.to_owned()))
    }
}

pub(super) fn refuse_taken(tree: Tree, name: &str) -> Edited {
    match Section::BOTH.into_iter().find(|&section| tree.value_of(section, name).is_some()) {
        _ if name.trim().is_empty() => Err("It needs a name.".into()),
        Some(section) => Err(Refusal(format!("There is a {} called {name} already.", section.noun()))),
        None => Ok(()),
    }
}

/// A setting that a param ends up in, here or in a subtree. It tells the param's type, unit and range.
pub(crate) fn use_of_param<'t>(
    sources: &'t Sources,
    tree: Tree<'t>,
    param: &str,
) -> Option<&'t SettingDeclaration> {
    uses_of_param(sources, tree, param).into_iter().flatten().next()
}

/// Each place that a param ends up in, here or in a subtree, with its setting if it is a whole one.
pub(super) fn uses_of_param<'t>(
    sources: &'t Sources,
    tree: Tree<'t>,
    param: &str,
) -> Vec<Option<&'t SettingDeclaration>> {
    fn among<'d>(
        settings: &'d [SettingDeclaration],
        holder: &Expr,
        param: &str,
    ) -> Vec<&'d SettingDeclaration> {
        let given =
            settings.iter().filter_map(|setting| Some((setting, holder.as_call()?.field(&setting.name)?)));
        let taking = given.flat_map(|(setting, value)| match &setting.takes {
            _ if Section::Params.named_by(value) == Some(param) => vec![setting],
            SettingType::Record { fields, .. } => among(fields, value, param),
            _ => Vec::new(),
        });
        taking.collect()
    }
    let (mut open, mut seen, mut uses) = (vec![(tree, param.to_owned())], BTreeSet::new(), Vec::new());
    while let Some((tree, param)) = open.pop() {
        if !seen.insert((tree.source.name(), param.clone())) {
            continue;
        }
        let is_ours = |value: &Expr| Section::Params.named_by(value) == Some(&param);
        let before = uses.len() + open.len();
        tree.walk(&mut |_, node| {
            let settings = node.declaration().map_or(&[][..], |declaration| &declaration.settings);
            uses.extend(among(settings, node.expr, &param).into_iter().map(Some));
            if let Some(called) =
                node.called_tree().and_then(|name| Tree::of(sources.get(name)?, tree.manifest))
            {
                let passed = entries(node.field("args")).filter(|(name, value)| {
                    is_ours(value) && called.value_of(Section::Params, name).is_some()
                });
                open.extend(passed.map(|(name, _)| (called, name.to_owned())));
            }
        });
        let followed = uses.len() + open.len() - before;
        let all = Section::Params.references(tree.file().expr).into_iter().filter(|used| is_ours(used));
        uses.extend(all.skip(followed).map(|_| None));
    }
    uses
}
