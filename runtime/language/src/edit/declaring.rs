//! New params and vars, and the names that they may have.

use super::{Change, Draft, Edited, Key, Refusal};
use crate::view::{Section, Tree};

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
