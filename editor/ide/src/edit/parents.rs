//! Decides which children can be grouped, wrapped or unwrapped without changing what their built-in parent does.
//!
//! Grouping is harmless under a `Sequence`, but other parents count their children, draw among them, or give each
//! position a role. Such an edit would still pass the checker, so it is refused here with the reason.

use std::ops::Range;

use super::layout::lifted;
use super::{Edited, Refusal};
use sortie_language::Sources;
use sortie_language::declare::Declaration;
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Holds, Node, Tree};

/// How much of their parent's behaviour a group of siblings must keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// Keep how the results combine: "and" stays "and", and "or" stays "or".
    Logic,
    /// Keep the logic, and also the order of every start, tick and halt.
    Trace,
}

/// Returns the settings for a new node of `parent`'s type that groups some of its children, starting at the index
/// `first`. Refuses if the group would not preserve what `keep` asks for.
pub(super) fn settings_of_group(
    parent: Node,
    first: usize,
    keep: Keep,
) -> Edited<Vec<(&'static str, String)>> {
    let type_name = parent.type_name();
    let refuse =
        |reason: &str| Err(Refusal(format!("{reason}. Select one node, or the {type_name} itself.")));
    let copy = |name| Vec::from_iter(parent.field(name).map(|value| (name, lifted(parent.tree, value))));
    match (parent.built_in().unwrap_or_default(), parent.field("need")) {
        ("Sequence", _) => return Ok(copy("resume")),
        ("Fallback" | "ReactiveSequence" | "ReactiveFallback", _) => return Ok(Vec::new()),
        ("Race" | "Parallel", None) => {}
        ("Parallel", Some(need)) if need.as_word() == Some("all") => {}
        ("Parallel", Some(Expr { kind: ExprKind::Number(need), .. })) if need.value() == 1.0 => {}
        ("Parallel", _) => return refuse("A group would count as one child towards the Parallel's need"),
        ("RandomChoice", _) => return refuse("A group would be drawn as one child, which changes the odds"),
        ("Switch" | "Best", _) => return refuse("A group would be picked as one child"),
        ("Service" | "Finally", _) => return refuse("Each of these children has a part of its own"),
        _ => return refuse("It is not known what a group would mean here"),
    }
    // A group that finishes halts its own children first, and only then does its parent halt the others.
    if keep == Keep::Trace && first > 0 {
        return refuse("As a group, these would be halted before the children above them, and not after");
    }
    Ok(copy("need"))
}

/// Refuses to put `wrapper` around the `chosen` children of `parent`, if they would lose their role there.
pub(super) fn refuse_wrap(
    parent: Node,
    chosen: Range<usize>,
    wrapper: &Declaration,
    sources: &Sources,
) -> Edited {
    for child in parent.children().take(chosen.end).skip(chosen.start) {
        if let Some((marker, reader)) = marker_read_by(parent, child, sources) {
            return Err(Refusal(format!(
                "A {marker} counts only directly under its {reader}. Put the {} round the node below it.",
                wrapper.name
            )));
        }
    }
    let mut enabled =
        parent.children().enumerate().filter(|(_, child)| child.is_enabled()).map(|(index, _)| index);
    match parent.built_in() {
        Some("Finally") if enabled.next().is_some_and(|work| chosen.end > work + 1) => {
            Err("A Finally's clean-up must be plain actions. Only its first child can be wrapped.".into())
        }
        Some("Service") if chosen.len() > 1 && enabled.last().is_some_and(|work| chosen.contains(&work)) => {
            Err("That would make the Service's jobs a part of its work, which is its last child.".into())
        }
        _ => Ok(()),
    }
}

/// Refuses to replace `node` with its children, if they would gain or lose a role as a result.
pub(super) fn refuse_unwrap(parent: Node, node: Node, sources: &Sources) -> Edited {
    if node.holds() != Holds::Many {
        return Ok(());
    }
    for child in node.children() {
        match (marker_read_by(node, child, sources), marker_read_by(parent, child, sources)) {
            // Without its weight, a child still runs as it did.
            (None, None) | (Some(("Weighted", _)), _) => {}
            (Some((marker, reader)), _) => {
                return Err(Refusal(format!("A {marker} needs its {reader}. Unwrap each {marker} first.")));
            }
            (None, Some((marker, reader))) => {
                let change =
                    if marker == "Weighted" { "the odds".into() } else { format!("what a {reader} picks") };
                return Err(Refusal(format!(
                    "The {marker} below it has no effect now, and would then change {change}."
                )));
            }
        }
    }
    let resume = |node: Node| {
        let given = node.field("resume").filter(|_| node.built_in() == Some("Sequence"));
        given.filter(|resume| resume.kind != ExprKind::Bool(false)).map(|resume| lifted(node.tree, resume))
    };
    let reason = match (parent.built_in(), node.built_in()) {
        _ if node.child_count() < 2 => return Ok(()),
        (_, Some("Service")) => "Its jobs would become steps like any other. Move or delete them first.",
        (_, Some("Finally")) => "Its clean-up would no longer run after a halt. Move or delete that first.",
        (Some("Service" | "Finally" | "Switch" | "Best"), _) => {
            "Each of its children would take a part of its own here."
        }
        (_, Some("Sequence")) if resume(node) != resume(parent) => {
            "It and its parent differ in `resume`, so its children would start again from another place."
        }
        _ => return Ok(()),
    };
    Err(reason.into())
}

/// Returns the type names of a marker and its reader, if `node` may be a marker that `parent` reads. A marker is a
/// node such as `Case`, which has an effect only directly under its reader, such as `Switch`. Subtree calls are
/// followed to their roots.
fn marker_read_by<'t>(parent: Node, node: Node<'t>, sources: &'t Sources) -> Option<(&'t str, &'t str)> {
    let root_of = |source| Tree::of(source, node.tree.vocabulary)?.node(&[0]);
    let read = |node: Node<'t>| {
        let reader = node.shape()?.node_type?.rules.parent?;
        // A file's root may be called from under any parent, so assume that its reader is there.
        (parent.is_file() || parent.built_in() == Some(reader)).then(|| (node.type_name(), reader))
    };
    let roots = std::iter::successors(Some(node), |call| root_of(sources.get(call.called_tree()?)?));
    // The bound ends a cycle of calls.
    roots.take(sources.iter().count() + 1).find_map(|root| {
        let may_call_any = root.built_in() == Some("Subtree")
            && root.field("tree").is_some_and(|tree| tree.as_text().is_none());
        read(root).or_else(|| sources.trees().filter(|_| may_call_any).filter_map(root_of).find_map(read))
    })
}
