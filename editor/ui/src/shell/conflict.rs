//! The dialog for a file that has changed on disk while it has unsaved edits.

use egui::{Frame, ScrollArea, Ui};

use super::Editor;
use super::dialogs::ask_with_body;
use crate::project::{ConflictDiff, Diff, DiffLine};
use crate::theme;
use crate::widgets::{diff_label, heading};

const WIDTH: f32 = 640.0;
const MAX_LINES: usize = 200;

impl Editor {
    pub(super) fn conflict_ui(&mut self, ui: &Ui) {
        let last = self.comparison.take();
        if !self.asks_of_conflict(ui.ctx()) {
            return;
        }
        let project = &mut self.session.project;
        let Some(name) = project.conflicts().next().map(str::to_owned) else { return };
        let comparison = self.comparison.insert(project.compare(&name, last));
        let what = if project.on_disk().get(&name).is_some() { "changed" } else { "been removed" };
        let verdict = match (&comparison.merged, &comparison.changes) {
            (Some(_), _) => " They do not overlap, so you can have both.",
            (None, ConflictDiff::ThreeWay { .. }) => " The two cannot be merged.",
            (None, _) => "",
        };
        let body = |ui: &mut Ui| {
            ui.label(format!("{name}.ron has {what} on disk, and you have unsaved edits to it.{verdict}"));
            // The rest of the dialog takes about 270 points.
            let height = (ui.ctx().content_rect().height() - 270.0).clamp(80.0, 440.0);
            match &comparison.changes {
                ConflictDiff::ThreeWay { edits, on_disk } => {
                    diff_ui(ui, "Your edits", edits, height / 2.0);
                    diff_ui(ui, "On disk", on_disk, height / 2.0);
                }
                ConflictDiff::TwoWay(diff) => diff_ui(ui, "From the disk's text to yours", diff, height),
                ConflictDiff::Unavailable => {}
            }
            ui.weak(
                "If you keep yours, the next save replaces the disk's. Otherwise, Undo brings yours back.",
            );
            false
        };
        let answers = ["Merge both", "Keep my edits", "Take the disk's"];
        match ask_with_body(
            ui,
            "Changed on disk",
            WIDTH,
            body,
            &answers[usize::from(comparison.merged.is_none())..],
        ) {
            Some("Merge both") => {
                comparison.merged.clone().into_iter().for_each(|text| project.take_merged(text))
            }
            Some("Keep my edits") => project.keep_edits(&name),
            Some(_) => project.take_saved(&name),
            None => {}
        }
    }
}

fn diff_ui(ui: &mut Ui, title: &str, diff: &Diff, height: f32) {
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        heading(ui, title);
        Frame::new()
            .fill(theme::backdrop())
            .stroke((1.0, theme::line()))
            .corner_radius(4)
            .inner_margin(6)
            .show(ui, |ui| {
                let area = ScrollArea::vertical().id_salt(title).auto_shrink([false, true]);
                area.max_height(height).min_scrolled_height(height).show(ui, |ui| match diff.as_deref() {
                    None => _ = ui.weak("There are too many lines to compare."),
                    Some([]) => _ = ui.weak("Only the line endings differ."),
                    Some(hunks) => hunks_ui(ui, hunks),
                });
            });
    });
}

fn hunks_ui(ui: &mut Ui, hunks: &[Vec<DiffLine>]) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let lines = hunks.iter().flat_map(|hunk| hunk.iter().enumerate());
    for (shown, (within, line)) in lines.clone().take(MAX_LINES).enumerate() {
        if within == 0 && shown > 0 {
            ui.separator();
        }
        ui.add(diff_label(line));
    }
    if let Some(left @ 1..) = lines.count().checked_sub(MAX_LINES) {
        ui.weak(format!("and {left} more"));
    }
}
