//! Describes a change to a tree in a few words.

use sortie_ide::changes::{Part, TreeChange, declared_at};
use sortie_ide::edit::{Difference, Key, Spot};
use sortie_language::view::{Holds, Label, Tree, words};
use sortie_language::wording::count;

use super::{ChangeKind, ListedChange};
use crate::project::excerpt;

/// The number of unchanged characters that are kept on each side of the change in a long value.
const CONTEXT: usize = 14;

pub(super) fn list(change: TreeChange, old: Tree, new: Tree) -> ListedChange {
    let with = |nodes: usize| {
        if nodes > 1 { format!(", with {}", count(nodes - 1, "more node")) } else { String::new() }
    };
    let (kind, subject, words) = match &change {
        TreeChange::Added { paths, around } => {
            let around =
                around.first().map(|first| format!(" around {}", title(new, first))).unwrap_or_default();
            (ChangeKind::Added, title(new, &paths[0]), format!("added{around}{}", with(paths.len())))
        }
        TreeChange::Removed { old_paths, .. } => {
            (ChangeKind::Removed, title(old, &old_paths[0]), format!("removed{}", with(old_paths.len())))
        }
        TreeChange::Moved { path, old_path, spot } => {
            let words = match spot.parent == Spot::of(path).parent {
                true if spot.path() > *path => "moved up".to_owned(),
                true => "moved down".to_owned(),
                false => format!("moved from {}", title(old, &Spot::of(old_path).parent)),
            };
            (ChangeKind::Moved, title(new, path), words)
        }
        TreeChange::Edited { path, part, old, new: now, .. } => {
            let (kind, words) = edit(part, path.is_empty(), [old.as_deref(), now.as_deref()]);
            (kind, title(new, path), words)
        }
    };
    ListedChange { change, kind, subject, words: words.replace(char::is_control, " ") }
}

/// Returns a node's title, or the tree's name for the empty path.
fn title(tree: Tree, path: &[usize]) -> String {
    match tree.node(path).filter(|node| !node.is_file()) {
        // A decorator's settings are most of its meaning.
        Some(node) if node.holds() == Holds::One && node.name().is_none() => {
            let Label { title, detail, .. } = Label::of(node);
            format!("{title} {detail:.40}").trim_end().to_owned()
        }
        Some(node) => Label::of(node).title,
        None => tree.source.name().to_owned(),
    }
}

fn edit(part: &Part, is_of_file: bool, texts: [Option<&str>; 2]) -> (ChangeKind, String) {
    let declared = |keys| declared_at(keys).filter(|_| is_of_file);
    let name_of = |keys| match (declared(keys), <[Key]>::last(keys)) {
        (Some((section, name)), _) => format!("{} {name}", section.noun()),
        (_, Some(Key::Field(name) | Key::Entry(name))) => words(name),
        _ => String::new(),
    };
    let (name, is_declared) = match part {
        Part::Type => ("type".to_owned(), false),
        Part::Comment(keys) if keys.is_empty() => ("comment".to_owned(), false),
        Part::Comment(keys) => (format!("comment on {}", name_of(keys)), false),
        Part::Value(keys) => (name_of(keys), declared(keys).is_some()),
    };
    let [old, new] = texts.map(Option::unwrap_or_default);
    let difference = Difference::between(old, new);
    let [old, new] = [(old, difference.old), (new, difference.new)]
        .map(|(text, changed)| excerpt(text, changed, CONTEXT).concat());
    match texts {
        [None, _] if is_declared => (ChangeKind::Added, format!("{name} added: {new}")),
        [_, None] if is_declared => (ChangeKind::Removed, format!("{name} removed (was {old})")),
        [None, _] => (ChangeKind::Edited, format!("{name}: {new} (was not set)")),
        [_, None] => (ChangeKind::Edited, format!("{name}: not set (was {old})")),
        _ => (ChangeKind::Edited, format!("{name}: {new} (was {old})")),
    }
}
