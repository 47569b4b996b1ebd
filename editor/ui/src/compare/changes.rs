//! The lines that differ between the two versions of a comparison.

use diffy::{DiffOptions, Line};
use egui::{Label, RichText, Ui};
use sortie::Source;

use crate::theme;

const MAX_LINES: usize = 40;
const MAX_CHARACTERS: usize = 300;

pub(super) struct ChangedFile {
    pub(super) name: String,
    lines: Vec<ChangedLine>,
}

struct ChangedLine {
    is_added: bool,
    /// The line number, from 1: in the new text if the line was added, or else in the old text.
    number: usize,
    text: String,
}

impl ChangedFile {
    pub(super) fn new([old, new]: [&Source; 2]) -> Self {
        let patch = DiffOptions::new().set_context_len(0).create_patch(old.text(), new.text());
        let mut lines = Vec::new();
        for hunk in patch.hunks() {
            let (mut in_old, mut in_new) = (hunk.old_range().start(), hunk.new_range().start());
            for line in hunk.lines() {
                let (is_added, number, text) = match line {
                    Line::Delete(text) => (false, &mut in_old, text),
                    Line::Insert(text) => (true, &mut in_new, text),
                    Line::Context(_) => continue,
                };
                lines.push(ChangedLine { is_added, number: *number, text: text.trim().to_owned() });
                *number += 1;
            }
        }
        Self { name: new.name().to_owned(), lines }
    }

    pub(super) fn ui(&self, ui: &mut Ui) {
        ui.label(format!("{}.ron", self.name));
        for ChangedLine { is_added, number, text } in self.lines.iter().take(MAX_LINES) {
            let (sign, colour) = if *is_added { ('+', theme::succeeded()) } else { ('-', theme::failed()) };
            let line = RichText::new(format!("{number:4} {sign} {text:.MAX_CHARACTERS$}"));
            ui.add(Label::new(line.monospace().color(colour)).wrap());
        }
        if self.lines.len() > MAX_LINES {
            ui.weak(format!("and {} more", self.lines.len() - MAX_LINES));
        }
    }
}
