//! The Changes pane: each change in words, with a button that reverts it.

use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2};

use super::{ChangedFile, ListedChange, Review};
use crate::commands::{Command, Commands};
use crate::icons::Icon;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, diff_label, doc_label};

/// The most changes or lines that are listed for one file.
const MAX_ROWS: usize = 300;

impl Review {
    pub(crate) fn ui(&mut self, ui: &mut Ui, session: &mut Session, commands: &mut Commands) {
        ui.horizontal(|ui| {
            self.baseline_ui(ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let export = ui.add_enabled(Command::Export.is_possible(session), Button::new("Picture…"));
                commands
                    .ask_if_clicked(export.on_hover_text(Command::Export.hint(ui.ctx())), Command::Export);
            });
        });
        let files = self.files(&session.project, ui.ctx());
        if files.is_empty() {
            return doc_label(ui, &format!("Nothing has changed since {}.", self.baseline()));
        }
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.set_max_width(ui.available_width() - 8.0);
            // The open file comes first.
            let mut files = Vec::from_iter(files.iter());
            files.sort_by_key(|(name, _)| *name != session.tab());
            for (name, file) in files {
                ui.push_id(name, |ui| file_ui(ui, name, file, session));
            }
        });
    }

    fn baseline_ui(&mut self, ui: &mut Ui) {
        let (commit, is_commit) = (self.watch.commit(), self.commit().is_some());
        ui.weak("Since");
        let save = ui.selectable_label(!is_commit, "last save");
        let button = ui.add_enabled(commit.is_ok(), Button::selectable(is_commit, "last commit"));
        let button = match commit {
            Ok(commit) => button.on_hover_text(&commit.title),
            Err(reason) => button.on_disabled_hover_text(crate::widgets::as_sentence(reason)),
        };
        if save.clicked() || button.clicked() {
            self.wants_commit = button.clicked();
        }
    }
}

fn file_ui(ui: &mut Ui, name: &str, file: &ChangedFile, session: &mut Session) {
    let state = match (&file.old, &file.new) {
        (None, _) => " is new",
        (_, None) => " is deleted",
        _ => "",
    };
    let title = |ui: &mut Ui| {
        ui.add(
            Label::new(RichText::new(format!("{name}.ron{state}")).size(12.0).color(theme::muted()))
                .truncate(),
        );
    };
    // A file whose changes are not told apart is reverted whole.
    let revert_all =
        (file.changes.is_empty() && file.old.is_some()).then(|| format!("Revert all of {name}.ron"));
    if with_revert_button(ui, revert_all.as_deref(), title) {
        session.revert_file(name, file);
    }
    for (index, ListedChange { change, kind, subject, words }) in
        file.changes.iter().enumerate().take(MAX_ROWS)
    {
        let selection = session.selection();
        let is_selected = selection.tree == name && selection.paths.iter().any(|path| path == change.path());
        let row =
            Row { icon: kind.icon(), colour: kind.colour(), title: subject, detail: words, is_selected };
        let show = |ui: &mut Ui| {
            if row.show_wrapped(ui, &format!("{subject}: {words}"), Sense::CLICK, 3).clicked() {
                match change.path() {
                    [] => session.show_tree(name),
                    path => session.show(name, path.to_vec()),
                }
            }
        };
        // A new file has no older text to go back to.
        let revert = file.old.is_some().then(|| format!("Revert {subject}: {words}"));
        if with_revert_button(ui, revert.as_deref(), show) {
            session.revert(name, file, index);
        }
    }
    let Some(lines) = &file.lines else { return doc_label(ui, "There are too many lines to compare.") };
    lines.iter().flatten().take(MAX_ROWS).for_each(|line| _ = ui.add(diff_label(line)));
    if let Some(left @ 1..) = (file.changes.len() + lines.iter().flatten().count()).checked_sub(MAX_ROWS) {
        ui.weak(format!("and {left} more"));
    }
}

/// Shows `contents`, and after them a button if it has a `name`. Returns true if the button is clicked.
fn with_revert_button(ui: &mut Ui, name: Option<&str>, contents: impl FnOnce(&mut Ui)) -> bool {
    let row = |ui: &mut Ui| {
        let is_clicked = name.is_some_and(|name| Icon::UNDO.button(ui, name).clicked());
        ui.with_layout(Layout::left_to_right(Align::Center), contents);
        is_clicked
    };
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), Row::HEIGHT),
        Layout::right_to_left(Align::Center),
        row,
    )
    .inner
}
