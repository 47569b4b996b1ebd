//! Finds a number again after its file has been edited.
//!
//! Any edit above a number moves its span, so the number is found by the names and positions that lead to
//! it. Writing into the wrong number would be worse than refusing, so the search gives up when in doubt.

use sortie::{Source, Span};
use sortie_language::syntax::{Expr, ExprKind};
use sortie_sim::Knob;

use crate::project::Project;

/// Moves `knob` to its number in the project's present text, or returns why it cannot.
pub(super) fn follow(knob: &mut Knob, project: &Project) -> Result<(), String> {
    let name = knob.file().name();
    let found = project.resolved().get(name).and_then(|file| find_in(file, knob));
    *knob = found.ok_or_else(|| {
        format!("{name}.ron has changed, and the number cannot be found in it. Undo, or ask for a new range")
    })?;
    Ok(())
}

fn find_in(file: &Source, knob: &Knob) -> Option<Knob> {
    if file == knob.file() {
        return Some(knob.clone());
    }
    let (mut old, mut new) = (&knob.file().syntax().ok()?.root, &file.syntax().ok()?.root);
    let holds_it = |span: Span| span.start <= knob.span().start && knob.span().end <= span.end;
    while old.span != knob.span() {
        let (label, old_part) = parts(old).into_iter().find(|(_, part)| holds_it(part.span))?;
        let (_, new_part) = parts(new).into_iter().find(|(other, _)| *other == label)?;
        (old, new) = (old_part, new_part);
    }
    // If the value and the rest of the file have both changed, a similar node may have taken its place.
    let is_same = |found: &Knob| {
        found.value() == knob.value() || found.file_with(0.0).text() == knob.file_with(0.0).text()
    };
    Knob::at(file, new.span).filter(is_same)
}

/// Returns each value inside `holder`, with a label that says where it is.
fn parts(holder: &Expr) -> Vec<(String, &Expr)> {
    match &holder.kind {
        ExprKind::Call(call) => {
            let parts = call.args.iter().enumerate().map(|(index, arg)| {
                let key = arg.name.as_ref().map_or(index.to_string(), |name| name.text.clone());
                (format!("{key} of {}", call.name().unwrap_or_default()), &arg.value)
            });
            parts.collect()
        }
        ExprKind::List(items) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (format!("{index} of {}", items.len()), item))
            .collect(),
        ExprKind::Map(entries) => {
            entries.iter().map(|(key, value)| (key.as_text().unwrap_or_default().to_owned(), value)).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TREE: &str = "Tree(root: Sequence([Wait(seconds: 1), Wait(seconds: 2)]))";

    /// Finds the 2 of [`TREE`] in `edited`, and returns that text with a 9 in its place.
    fn with_nine(edited: &str) -> Option<String> {
        let start = TREE.find('2').unwrap();
        let knob = Knob::at(&Source::new("tree", TREE), Span::new(start, start + 1)).unwrap();
        Some(find_in(&Source::new("tree", edited), &knob)?.file_with(9.0).text().to_owned())
    }

    #[test]
    fn number_is_found_after_an_edit_to_it_or_to_the_rest() {
        assert_eq!(with_nine(&TREE.replace('2', "2.5")), Some(TREE.replace('2', "9")));
        let edited = format!("// Waits.\n{}", TREE.replace('1', "100"));
        assert_eq!(with_nine(&edited), Some(edited.replace('2', "9")));
    }

    #[test]
    fn number_is_not_confused_with_one_that_takes_its_place() {
        assert_eq!(with_nine("Tree(root: Sequence([Wait(seconds: 2), Wait(seconds: 1)]))"), None);
        assert_eq!(with_nine(&TREE.replace("[", "[Wait(seconds: 5), Wait(seconds: 2), ")), None);
        assert_eq!(with_nine(&TREE.replace('2', "Param(\"pause\")")), None);
        assert_eq!(with_nine("Tree(root: "), None);
    }
}
