//! Copies declarations to another tree, or moves them to another section, with their comments.

use std::collections::BTreeSet;

use super::draft::gone;
use super::layout::lifted;
use super::{Change, Draft, Edited, Key};
use crate::index::{Role, mentions_in};
use sortie_language::Sources;
use sortie_language::view::{NodePath, Section, Tree};

/// Returns the params, vars and events that the nodes of `tree` at `paths` use, directly or through other
/// declarations, in file order.
pub fn used_by(tree: Tree, paths: &[NodePath], sources: &Sources) -> Vec<(Section, String)> {
    let mut mentions = mentions_in(tree, sources);
    mentions.retain(|used| !matches!(used.role, Role::Arg | Role::Definition));
    let mut open: Vec<_> = paths.iter().filter_map(|path| Some(tree.node(path)?.expr.span)).collect();
    let mut found = BTreeSet::new();
    while let Some(span) = open.pop() {
        for used in mentions.iter().filter(|used| span.range().contains(&used.span.start)) {
            let Some(section) = used.name.section() else { continue };
            let Some(value) = tree.value_of(section, used.name.text()) else { continue };
            open.extend(found.insert((section, value.span, used.name.text())).then_some(value.span));
        }
    }
    found.into_iter().map(|(section, _, name)| (section, name.to_owned())).collect()
}

impl Draft<'_> {
    /// Copies the declarations of `names` from the tree `from`, with their comments.
    pub fn bring(&mut self, from: Tree, names: &[(Section, String)], sources: &Sources) -> Edited {
        names
            .iter()
            .try_for_each(|(section, name)| self.declare_like(*section, name, (from, *section), sources))
    }

    /// Moves the declaration of `name` from the section `old` to `new`, to make a var shared or private.
    pub fn redeclare(&mut self, name: &str, [old, new]: [Section; 2], sources: &Sources) -> Edited {
        let before = self.clone();
        self.change(&[], &[Key::field(old.field()), Key::Entry(name.to_owned())], &Change::Remove)?;
        self.declare_like(new, name, (before.tree()?, old), sources)
    }

    fn declare_like(
        &mut self,
        section: Section,
        name: &str,
        (from, there): (Tree, Section),
        sources: &Sources,
    ) -> Edited {
        self.declare(section, name, &lifted(from, from.value_of(there, name).ok_or_else(gone)?), sources)?;
        let map = self.items(&[])?.named(section.field()).ok_or_else(gone)?;
        let entry = self.items(&[map])?.named(name).ok_or_else(gone)?;
        let comment = from.comment_on(there, name);
        let lines: Vec<String> =
            comment.lines().map(|line| format!("// {line}").trim_end().to_owned()).collect();
        self.add_comments(&[map, entry], &lines)
    }
}
