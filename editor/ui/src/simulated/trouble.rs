//! What the game pane says when the game cannot start, has gone, hangs or is not deterministic.

use egui::{Color32, Frame, Label, Margin, RichText, ScrollArea, Ui};

use super::SimulatedGame;
use crate::theme;
use crate::widgets::as_sentence;

/// The most height, in points, that one banner takes from the view. Longer text scrolls.
const MOST_BANNER_HEIGHT: f32 = 110.0;

impl SimulatedGame {
    /// Shows a banner for each thing that is wrong with the game.
    pub(super) fn warnings_ui(&self, ui: &mut Ui) {
        if let Some(failure) = self.connection.failure().filter(|_| self.is_recording()) {
            banner_ui(ui, theme::error(), failure, "");
        } else if let Some(failure) = self.connection.failure() {
            // The game may have taken more steps than the last frame told of.
            let reached = self.overview.seconds_at(self.overview.now);
            let when = reached.map(|seconds| format!(" after {seconds:.2} s")).unwrap_or_default();
            let (reason, output) = failure.split_once('\n').unwrap_or((failure, ""));
            let reason = reason.trim_end_matches(['.', ':']);
            let words =
                format!("Stopped{when}: {reason}. Your edits are safe. Restart starts the game again.");
            banner_ui(ui, theme::error(), &words, output);
        }
        if let Some(silence) = self.connection.silence().filter(|_| !self.is_recording()) {
            let words = format!(
                "The game has not answered for {} s. Your edits are safe. Restart starts the game again.",
                silence.as_secs()
            );
            banner_ui(ui, theme::warning(), &words, "");
        }
        for (index, warning) in self.moment.warnings.iter().enumerate() {
            ui.push_id(index, |ui| banner_ui(ui, theme::warning(), warning, ""));
        }
    }
}

/// Shows a sentence, and below it what the game last printed.
fn banner_ui(ui: &mut Ui, colour: Color32, words: &str, output: &str) {
    let frame =
        Frame::new().fill(theme::mix(theme::panel(), colour, 0.15)).inner_margin(Margin::symmetric(10, 6));
    frame.show(ui, |ui| {
        let area = ScrollArea::vertical().id_salt(colour).max_height(MOST_BANNER_HEIGHT);
        area.auto_shrink([false, true]).show(ui, |ui| {
            ui.add(Label::new(RichText::new(as_sentence(words)).color(theme::text())).wrap());
            if !output.trim().is_empty() {
                ui.add_space(4.0);
                ui.add(Label::new(RichText::new(output.trim_end()).monospace().color(theme::muted())).wrap());
            }
        });
    });
}

/// Fills `ui` with the reason why the scenario cannot start.
pub(super) fn cannot_start_ui(ui: &mut Ui, scenario: &str, trouble: &str) {
    Frame::new().fill(theme::backdrop()).inner_margin(12).show(ui, |ui| {
        ui.colored_label(
            theme::error(),
            format!("Cannot run {scenario}. It starts as soon as this is mended:"),
        );
        ui.add_space(8.0);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| ui.label(RichText::new(trouble).monospace()));
    });
}
