//! Params and vars: where they are declared, and where they are used.

use std::collections::BTreeSet;

use super::{Change, Draft, Edited, Key, Refusal};
use crate::Sources;
use crate::declare::{SettingDeclaration, SettingType};
use crate::syntax::Expr;
use crate::view::{Section, Tree, entries};

/// `stem`, or `stem_2` and so on if that is taken.
pub fn free_name<'e>(stem: &str, taken: impl Iterator<Item = &'e str> + Clone) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| taken.clone().all(|taken| taken != name)).unwrap_or_default()
}

impl Tree<'_> {
    /// A name like `stem` that none of its params and vars has.
    pub fn free_name(self, stem: &str) -> String {
        free_name(
            stem,
            Section::ALL.into_iter().flat_map(|section| self.declared(section)).map(|(name, _)| name),
        )
    }
}

impl Draft<'_> {
    /// Adds a param or a var.
    pub fn declare(&mut self, section: Section, name: &str, ron: &str) -> Edited {
        refuse_taken(self.tree()?, name)?;
        let map = Key::field(section.field());
        self.change(&[], std::slice::from_ref(&map), &Change::Ensure("{}".into()))?;
        self.change(&[], &[map, Key::Entry(name.to_owned())], &Change::Set(ron.to_owned()))
    }
}

pub(super) fn refuse_taken(tree: Tree, name: &str) -> Edited {
    match Section::ALL.into_iter().find(|&section| tree.value_of(section, name).is_some()) {
        _ if name.trim().is_empty() => Err("It needs a name.".into()),
        Some(section) => Err(Refusal(format!("There is a {} called {name} already.", section.noun()))),
        None => Ok(()),
    }
}

/// A setting that a param ends up in, here or in a subtree. It tells the param's type, unit and range.
pub fn use_of_param<'t>(sources: &'t Sources, tree: Tree<'t>, param: &str) -> Option<&'t SettingDeclaration> {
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
                node.called_tree().and_then(|name| Tree::of(sources.get(name)?, tree.vocabulary))
            {
                let passed = entries(node.field("args")).filter(|(name, _, value)| {
                    is_ours(value) && called.value_of(Section::Params, name).is_some()
                });
                open.extend(passed.map(|(name, ..)| (called, name.to_owned())));
            }
        });
        let followed = uses.len() + open.len() - before;
        let all = Section::Params
            .references(tree.file().expr)
            .into_iter()
            .filter(|used| used.as_text() == Some(&param));
        uses.extend(all.skip(followed).map(|_| None));
    }
    uses
}
