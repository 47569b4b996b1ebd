//! The selected node's settings, or with none selected, the tree's params and vars.
//!
//! Every widget comes from a declaration, so there is no code here for any particular leaf.

mod binding;
mod collections;
mod form;
mod header;
mod node;
mod number;
mod scalars;

use egui::{ScrollArea, Ui};
use sortie_language::index::Index;

use self::form::{Edit, Form};
use crate::commands::Commands;
use crate::session::Session;
use crate::widgets::{doc_label, problem_label};

/// A field of the inspector that a key can jump to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Name,
    Comment,
}

pub(crate) fn ui(ui: &mut Ui, session: &mut Session, commands: &mut Commands, focus: Option<Wanted>) {
    let selection = session.selection().clone();
    let edits = ScrollArea::vertical()
        .id_salt(("inspector", &selection.tree, selection.paths.last()))
        .auto_shrink(false)
        .show(ui, |ui| {
            let problems =
                session.project.problems().iter().filter(|problem| problem.source.name() == selection.tree);
            let Some(tree) = session.tree() else {
                problems.take(5).for_each(|problem| problem_label(ui, problem));
                if let Some(file) =
                    session.project.sources().get(&selection.tree).filter(|file| !file.is_tree())
                {
                    doc_label(
                        ui,
                        &format!("This `{}` file is edited as text.", file.kind().unwrap_or_default()),
                    );
                }
                return Vec::new();
            };
            let path = session.node().map(|(path, _)| path.clone()).unwrap_or_default();
            let sources = session.project.sources();
            let mut form =
                Form { tree, sources, index: Index::new(sources, tree.vocabulary), edits: Vec::new() };
            let own_problems = |ui: &mut Ui| {
                let own = problems.filter(|problem| tree.path_at(problem.span.start) == path);
                // In a scope, or a problem that a drag brings about would give the dragged widget another id.
                ui.scope(|ui| own.take(5).for_each(|problem| problem_label(ui, problem)));
            };
            ui.push_id((&selection.tree, &path), |ui| match session.node() {
                Some((_, node)) => {
                    if selection.paths.len() > 1 {
                        doc_label(ui, &format!("The last of {} selected nodes:", selection.paths.len()));
                    }
                    node::title_ui(ui, node, commands);
                    own_problems(ui);
                    form.node_ui(ui, node, commands, focus);
                }
                None => {
                    header::title_ui(ui, tree);
                    own_problems(ui);
                    form.header_ui(ui);
                }
            });
            form.edits
        });
    apply(edits.inner, session);
}

/// Makes one frame's edits as one step, and then any rename, which the others must not see.
fn apply(edits: Vec<(Edit, egui::Id)>, session: &mut Session) {
    change(&edits, session);
    for (edit, _) in &edits {
        if let Edit::Rename(section, old, new) = edit {
            session.rename_entry(*section, old, new);
        }
    }
}

fn change(edits: &[(Edit, egui::Id)], session: &mut Session) {
    let Some((last, gesture)) = edits.iter().rfind(|(edit, _)| !matches!(edit, Edit::Rename(..))) else {
        return;
    };
    let path = session.node().map(|(path, _)| path.clone()).unwrap_or_default();
    let sources = session.project.sources().clone();
    session.edit(&last.label(), Some(gesture.value()), |draft, selected| {
        for (edit, _) in edits {
            match edit {
                Edit::Value(keys, change) => draft.change(&path, keys, change)?,
                Edit::Comment(words) => draft.set_comment(&path, words)?,
                Edit::Declare(section, name, ron) => draft.declare(*section, name, ron, &sources)?,
                Edit::Rename(..) => {}
            }
        }
        Ok(selected.to_vec())
    });
}
