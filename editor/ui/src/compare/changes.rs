//! The lines that differ between the two versions of a comparison.

use egui::Ui;
use sortie::Source;

use crate::project::{DiffLine, hunks};
use crate::widgets::diff_label;

const MAX_LINES: usize = 40;

pub(super) struct ChangedFile {
    pub(super) name: String,
    lines: Vec<DiffLine>,
}

impl ChangedFile {
    pub(super) fn new([old, new]: [&Source; 2]) -> Self {
        Self {
            name: new.name().to_owned(),
            lines: hunks(old.text(), new.text(), 0).into_iter().flatten().collect(),
        }
    }

    pub(super) fn ui(&self, ui: &mut Ui) {
        ui.label(format!("{}.ron", self.name));
        for line in self.lines.iter().take(MAX_LINES) {
            ui.add(diff_label(line));
        }
        if self.lines.len() > MAX_LINES {
            ui.weak(format!("and {} more", self.lines.len() - MAX_LINES));
        }
    }
}
