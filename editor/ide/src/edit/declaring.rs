//! New params and vars, and the names that they may have.

use super::{Change, Draft, Edited, Key, Refusal};
use crate::index::{Name, mentions_in};
use sortie_language::Sources;
use sortie_language::expression::ITEM;
use sortie_language::view::{Section, Tree};

/// Returns `stem`, or the first of `stem_2`, `stem_3` and so on that is not `taken`.
pub fn free_name<'e>(stem: &str, taken: impl Iterator<Item = &'e str> + Clone) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| taken.clone().all(|taken| taken != name)).unwrap_or_default()
}

/// Returns a name like `stem` that `tree` does not declare, that is not a fact, and that is not among
/// `others`.
pub fn free_name_in<'t>(tree: Tree<'t>, stem: &str, others: impl Iterator<Item = &'t str> + Clone) -> String {
    let declared = Section::ALL.into_iter().flat_map(|section| tree.declared(section)).map(|(name, _)| name);
    free_name(stem, declared.chain(facts(tree)).chain(others))
}

/// Returns the names that an expression can use without a declaration: the game's facts, `time` and `it`.
fn facts(tree: Tree<'_>) -> impl Iterator<Item = &str> + Clone {
    tree.vocabulary.facts().iter().map(|fact| fact.name.as_str()).chain(["time", ITEM])
}

impl Draft<'_> {
    /// Adds a param, a var, a shared var or an event.
    pub fn declare(&mut self, section: Section, name: &str, ron: &str, sources: &Sources) -> Edited {
        match section {
            Section::Events => refuse_taken_event(self.tree()?, name)?,
            _ => refuse_taken(self.tree()?, name, sources)?,
        }
        let map = Key::field(section.field());
        self.change(&[], std::slice::from_ref(&map), &Change::Ensure("{}".into()))?;
        self.change(&[], &[map, Key::Entry(name.to_owned())], &Change::Set(ron.to_owned()))
    }
}

/// Refuses a name that `tree` declares already, or that would hide a fact from its expressions.
pub(super) fn refuse_taken(tree: Tree, name: &str, sources: &Sources) -> Edited {
    let is_read = || mentions_in(tree, sources).iter().any(|used| used.name == Name::Fact(name));
    match tree.section_of(name) {
        _ if name.trim().is_empty() => Err("It needs a name.".into()),
        Some(section) => Err(Refusal(format!("There is a {} called {name} already.", section.noun()))),
        None if name == ITEM && is_read() => {
            Err("A Pick here has an item called it, which would hide this name.".into())
        }
        None if facts(tree).any(|fact| fact == name) && is_read() => {
            Err(Refusal(format!("An expression reads the fact {name}, which this name would hide.")))
        }
        None => Ok(()),
    }
}

/// Refuses the name of an event that `tree` or the game has already.
pub(super) fn refuse_taken_event(tree: Tree, name: &str) -> Edited {
    match tree.event(name) {
        _ if name.trim().is_empty() => Err("It needs a name.".into()),
        Some(_) => Err(Refusal(format!("There is an event called {name} already."))),
        None => Ok(()),
    }
}
