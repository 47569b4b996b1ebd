//! The status bar: the latest notice, and the number of problems.

use egui::{Align, Button, Label, Layout, RichText, Ui};
use sortie_language::wording::count;

use crate::commands::{Command, Commands};
use crate::session::{Notice, Session};
use crate::theme;

/// Shows the status bar. `report` is the latest message from the running game.
pub(crate) fn ui(ui: &mut Ui, session: &Session, report: &str, commands: &mut Commands) {
    let problems = session.project.problems();
    let errors = problems.errors().count();
    let counts: Vec<String> = [(errors, "error"), (problems.len() - errors, "warning")]
        .into_iter()
        .filter(|&(number, _)| number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    let (summary, colour) = match problems.iter().map(|problem| problem.severity).min() {
        Some(severity) => (counts.join(", "), theme::severity_colour(severity)),
        None => ("No problems".to_owned(), theme::muted()),
    };
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let button = Button::new(RichText::new(summary).color(colour).size(12.0)).frame_when_inactive(false);
        commands.ask_if_clicked(
            ui.add(button).on_hover_text(Command::Problems.hint(ui.ctx())),
            Command::Problems,
        );
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 18.0;
            let mut say = |text: &str, colour| {
                if !text.is_empty() && ui.available_width() > 40.0 {
                    ui.add(
                        Label::new(crate::widgets::with_code(&text.replace('\n', " "), 12.0, colour))
                            .truncate(),
                    );
                }
            };
            match &session.notice {
                Some(Notice::Refused(reason)) => say(reason, theme::warning()),
                Some(Notice::Done(news)) => say(news, theme::text()),
                None if report.is_empty() => say(
                    "Drag a node to move it. Right-click it for more, or press A to add one.",
                    theme::muted(),
                ),
                None => {}
            }
            say(report, theme::muted());
        });
    });
}
