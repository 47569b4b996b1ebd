//! The inspector: the selected node's settings, or the tree's params and vars if no node is selected.
//!
//! Every widget comes from a declaration, so there is no code here for any particular leaf.

mod binding;
mod callers;
mod collections;
mod expression;
mod form;
mod header;
mod node;
mod number;
mod range;
pub(crate) mod records;
mod scalars;
mod sketch;
mod vars;
mod watch;

use egui::{ScrollArea, Ui};
use sortie_ide::edit::Key;

use self::form::{Edit, Form};
use self::watch::LiveValues;
use super::problems::fixes_ui;
use crate::commands::Commands;
use crate::live::Live;
use crate::session::Session;
use crate::widgets::{doc_label, problem_label};

/// An inspector field that a shortcut or an edit can focus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FocusField {
    Name,
    Comment,
    /// The expression that these keys lead to.
    Expression(Vec<Key>),
}

pub(crate) fn ui(
    ui: &mut Ui,
    session: &mut Session,
    commands: &mut Commands,
    focus: Option<FocusField>,
    live: Option<&Live>,
) {
    let (selection, mut fixed, mut wanted_expression) = (session.selection().clone(), None, None);
    let mut of_sketch = None;
    let area = ScrollArea::vertical()
        .id_salt(("inspector", &selection.tree, selection.paths.last()))
        .auto_shrink(false)
        .show(ui, |ui| {
            let problems =
                session.project.problems().iter().filter(|problem| problem.source.name() == selection.tree);
            let mut problem_ui = |ui: &mut Ui, problem: &sortie::Problem| {
                problem_label(ui, problem);
                if !session.fixes(problem, ui.ctx().text_edit_focused()).is_empty() {
                    fixed = fixed
                        .take()
                        .or(ui.horizontal_wrapped(|ui| fixes_ui(ui, session, problem, |_| true)).inner);
                }
            };
            let Some(tree) = session.tree() else {
                problems.take(5).for_each(|problem| problem_ui(ui, problem));
                if let Some(file) =
                    session.project.sources().get(&selection.tree).filter(|file| !file.is_tree())
                {
                    doc_label(
                        ui,
                        &format!("This `{}` file is edited as text.", file.kind().unwrap_or_default()),
                    );
                }
                return (Vec::new(), None);
            };
            let path = session.node().map(|(path, _)| path.clone()).unwrap_or_default();
            let sources = session.project.sources();
            let watch = live.and_then(|live| LiveValues::of(live.overview(), tree));
            let mut form = Form { focus, ..Form::new(tree, sources, watch) };
            let own_problems = |ui: &mut Ui| {
                let own = problems.filter(|problem| tree.path_at(problem.span.start) == path);
                // Without the scope, a problem that appears during a drag would change the dragged widget's id.
                ui.scope(|ui| own.take(5).for_each(|problem| problem_ui(ui, problem)));
            };
            ui.push_id((&selection.tree, &path), |ui| match session.node() {
                Some((_, node)) => {
                    if selection.paths.len() > 1 {
                        doc_label(ui, &format!("The last of {} selected nodes:", selection.paths.len()));
                    }
                    node::title_ui(ui, node, commands);
                    own_problems(ui);
                    form.node_ui(ui, node, commands);
                    of_sketch = sketch::ui(ui, node, commands);
                }
                None => {
                    header::title_ui(ui, tree);
                    own_problems(ui);
                    form.header_ui(ui);
                }
            });
            wanted_expression = form.wanted_expression;
            (form.edits, form.range)
        });
    let (edits, range) = area.inner;
    apply(edits, session);
    session.wanted_expression = wanted_expression;
    of_sketch.into_iter().for_each(|request| request.apply(session));
    range.into_iter().for_each(|range| range.send(ui.ctx(), session));
    fixed.into_iter().for_each(|(problem, fix)| session.fix(&problem, &fix));
}

/// Applies one frame's edits as one undo step. Renames come last, because the other edits use the old names.
fn apply(edits: Vec<(Edit, egui::Id)>, session: &mut Session) {
    change(&edits, session);
    for (edit, _) in &edits {
        match edit {
            Edit::Rename(section, old, new) => session.rename_entry(*section, old, new),
            Edit::Show(tree, path) if path.is_empty() => session.open(tree),
            Edit::Show(tree, path) => session.show(tree, path.clone()),
            _ => {}
        }
    }
}

fn change(edits: &[(Edit, egui::Id)], session: &mut Session) {
    let Some((last, gesture)) =
        edits.iter().rfind(|(edit, _)| !matches!(edit, Edit::Rename(..) | Edit::Show(..)))
    else {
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
                Edit::Word(keys, old, new) => {
                    draft.rename_word(keys, [old.as_str(), new.as_str()], &sources)?
                }
                Edit::Redeclare(name, sections) => draft.redeclare(name, *sections, &sources)?,
                Edit::Rename(..) | Edit::Show(..) => {}
            }
        }
        Ok(selected.to_vec())
    });
}
