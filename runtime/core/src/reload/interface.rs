//! Holds a mod's tree to the vars and params of the tree that it replaces.
//!
//! The game may set or read any of those by name. Noting which names it has used so far would not do: mods are added
//! at the start, before the first agent, and the same mod would load at one moment and be refused at another.

use sortie_language::check::{Checker, VarDeclaration};
use sortie_language::declare::Vocabulary;
use sortie_language::syntax::quote;
use sortie_language::view::{Section, Tree};
use sortie_language::wording::abridge;

use crate::{Problem, Source, Sources, Span};

/// Returns an error for each var or param that a tree of `base` has and its replacement among `files` lacks, or declares
/// with another type. `stack` has `files` and all that they call.
pub(super) fn dropped_names(
    base: &Sources,
    stack: &Sources,
    files: &Sources,
    vocabulary: &Vocabulary,
) -> Vec<Problem> {
    let (mut before, mut after) = (Checker::new(base, vocabulary), Checker::new(stack, vocabulary));
    let mut problems = Vec::new();
    for (old, new) in files.iter().filter_map(|new| Some((base.get(new.name())?, new))) {
        let (Some(old_tree), Some(new_tree)) = (Tree::of(old, vocabulary), Tree::of(new, vocabulary)) else {
            continue;
        };
        problems.extend(missing(old_tree, new_tree));
        let (Some(old_use), Some(new_use)) = (before.tree(old), after.tree(new)) else { continue };
        for var in &new_use.instance.vars {
            let old_var = old_use.instance.vars.iter().find(|old| old.name == var.name);
            problems.extend(old_var.and_then(|old_var| changed(old_var, var, new)));
        }
    }
    problems
}

fn missing(old: Tree, new: Tree) -> Vec<Problem> {
    let mut problems = Vec::new();
    for section in Section::ALL {
        let kept: std::collections::HashSet<&str> = new.declared(section).map(|(name, _)| name).collect();
        let start =
            new.file().field(section.field()).map_or_else(|| start_of(new.source), |map| map.span.start);
        for (name, value) in old.declared(section).filter(|(name, _)| !kept.contains(name)) {
            let message =
                format!("the mod drops the {} `{}`, which the game may set", section.noun(), abridge(name));
            let help =
                format!("keep `{}: {}` in `{}`", quote(name), abridge(old.text_of(value)), section.field());
            problems.push(Problem::error(new.source, Span::new(start, start + 1), message).with_help(help));
        }
    }
    problems
}

/// Returns the byte at which a file's `Tree(..)` starts.
fn start_of(file: &Source) -> usize {
    file.recovered_syntax().root.span.start
}

fn changed(old: &VarDeclaration, new: &VarDeclaration, file: &Source) -> Option<Problem> {
    let (name, old_type, new_type) = (abridge(new.name), old.initial.var_type(), new.initial.var_type());
    let cause = match (&old.words, &new.words) {
        _ if old_type != new_type => format!("makes the var `{name}` of type {new_type}, not {old_type}"),
        (_, None) => return None,
        (None, Some(_)) => format!("limits the var `{name}` to a `OneOf`"),
        (Some(old), Some(new)) => {
            format!(
                "drops the word `{}` from the var `{name}`",
                old.iter().find(|word| !new.contains(word))?.as_str()
            )
        }
    };
    let problem = Problem::error(file, new.span, format!("the mod {cause}"));
    Some(problem.with_help("the game may set this var, so declare it as the game's own tree does"))
}

/// Whether `problem` calls a name unused that a mod must keep, as the tree in `base` has it.
pub(super) fn is_kept_name(problem: &Problem, base: &Sources, vocabulary: &Vocabulary) -> bool {
    let is_in = |old: Tree| {
        Section::ALL.into_iter().any(|section| {
            let mut names = old.declared(section);
            names.any(|(name, _)| problem.message == format!("unused {} `{}`", section.noun(), abridge(name)))
        })
    };
    let old = base.get(problem.source.name()).filter(|&old| *old != problem.source);
    old.and_then(|old| Tree::of(old, vocabulary)).is_some_and(is_in)
}
