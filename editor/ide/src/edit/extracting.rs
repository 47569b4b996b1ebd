//! Makes a subtree of some nodes.

use std::collections::BTreeSet;

use super::parents::Keep;
use super::{Draft, Edited, Fragment, Spot};
use crate::index::{Name, Role, mentions_in};
use sortie_language::syntax::{Expr, quote};
use sortie_language::view::{NodePath, Section, Tree};
use sortie_language::{Source, Sources};

/// Moves sibling nodes to a new tree called `name`, and replaces them with a call of that tree. The call passes on
/// the params and vars that they use, and shared vars are declared in both trees. Returns the call's path and the
/// new file.
pub fn extract(
    draft: &mut Draft,
    paths: &[NodePath],
    name: &str,
    sources: &Sources,
) -> Edited<(NodePath, Source)> {
    let path = draft.group_siblings(paths, Keep::Trace)?;
    let (tree, node) = (draft.tree()?, draft.node(&path)?);
    let empty = Source::new(name, draft.layout.lay("Tree(\n\tversion: 1,\n)", "") + draft.layout.line_break);
    let (mut new, mut args) = (Draft::new(&empty, draft.vocabulary)?, Vec::new());
    let needed = needed_by(tree, node.expr, sources);
    for section in Section::ALL {
        for (name, _) in
            tree.declared(section).filter(|(name, _)| needed.contains(&Name::declared(tree, section, name)))
        {
            new.bring(tree, &[(section, name.to_owned())], sources)?;
            args.extend(
                matches!(section, Section::Params | Section::Vars)
                    .then(|| format!("{}: {}", quote(name), section.reference(name))),
            );
        }
    }
    let body = draft.copy(std::slice::from_ref(&path))?.remove(0).body;
    new.insert(&Spot::of(&[0]), &[Fragment::new(body)])?;

    let label = node.name().map_or(String::new(), |label| format!("name: {}, ", quote(label)));
    let args = match args.as_slice() {
        [] => String::new(),
        [only] => format!(", args: {{{only}}}"),
        several => format!(", args: {{\n\t{},\n}}", several.join(",\n\t")),
    };
    draft.replace(&draft.route(&path)?, &format!("Subtree({label}tree: {}{args})", quote(name)))?;
    Ok((path, new.finish()))
}

/// Returns the names that `value` uses, and those that their declarations use in turn.
fn needed_by<'t>(tree: Tree<'t>, value: &'t Expr, sources: &'t Sources) -> BTreeSet<Name<'t>> {
    let mut uses = mentions_in(tree, sources);
    uses.retain(|used| !matches!(used.role, Role::Arg | Role::Definition));
    let (mut open, mut needed) = (vec![value], BTreeSet::new());
    while let Some(value) = open.pop() {
        for used in uses.iter().filter(|used| value.span.range().contains(&used.span.start)) {
            if needed.insert(used.name) {
                open.extend(used.name.section().and_then(|section| tree.value_of(section, used.name.text())));
            }
        }
    }
    needed
}
