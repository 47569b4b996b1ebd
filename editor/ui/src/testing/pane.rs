//! The Tests pane: each test with its verdict, the failures first.

use egui::{Button, Frame, Label, Margin, RichText, ScrollArea, Sense, Ui};
use sortie_language::wording::count;
use sortie_sim::tree_tests::{Tested, Verdict};

use super::Testing;
use crate::commands::{Command, Commands};
use crate::icons::Icon;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, doc_label, problem_label};

fn has_failed(test: &Tested) -> bool {
    !matches!(test.verdict, None | Some(Verdict::Passed))
}

impl Testing {
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        commands: &mut Commands,
        has_agent: bool,
    ) {
        let tests = &self.results.tests;
        let number = |is_counted: fn(&Tested) -> bool| tests.iter().filter(|test| is_counted(test)).count();
        let (failed, waiting) = (number(has_failed), number(|test| test.verdict.is_none()));
        ui.horizontal_wrapped(|ui| {
            let make = ui.add_enabled(has_agent, Button::new("Make a test from this moment"));
            let make = make.on_hover_text(
                "Writes a test of what the selected agent is doing at the timeline's tick, and why",
            );
            commands.ask_if_clicked(make.on_disabled_hover_text("Select an agent first"), Command::MakeTest);
            if waiting > 0
                && ui
                    .add_enabled(
                        self.job.is_none(),
                        Button::new(format!("Run {}", count(waiting, "scenario test"))),
                    )
                    .clicked()
            {
                self.wants_scenarios = true;
                ui.ctx().request_repaint();
            }
            if !tests.is_empty() {
                let colour = if failed > 0 { theme::failed() } else { theme::text() };
                ui.colored_label(
                    colour,
                    format!("{} passed, {failed} failed", tests.len() - failed - waiting),
                );
            }
            if self.job.is_some() {
                ui.weak("testing…");
            }
        });
        if let Some(failure) = &self.failure {
            ui.colored_label(theme::error(), format!("The tests did not finish: {failure}"));
            return;
        }
        if tests.is_empty() {
            return doc_label(
                ui,
                "There are no tests yet. A test keeps a tree doing what it does now: they all run again after each edit.",
            );
        }
        if let Some(coverage) = self.results.untested.of(session.tab()) {
            let rest = if coverage.reached < coverage.nodes { " The rest are shaded." } else { "" };
            let (reached, nodes) = (coverage.reached, count(coverage.nodes, "node"));
            ui.weak(format!("Tests reach {reached} of {nodes} in {}.{rest}", session.tab()));
        }
        ScrollArea::vertical().id_salt("tests").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let (failures, others): (Vec<&Tested>, Vec<&Tested>) =
                tests.iter().partition(|test| has_failed(test));
            failures.into_iter().chain(others).for_each(|test| test_ui(ui, test, session));
        });
    }
}

fn test_ui(ui: &mut Ui, test: &Tested, session: &mut Session) {
    let (icon, colour, word) = match &test.verdict {
        None => (Icon::MINUS, theme::faint(), "not run"),
        Some(Verdict::Passed) => (Icon::TICK, theme::succeeded(), "passed"),
        Some(Verdict::Failed(_)) => (Icon::CROSS, theme::failed(), "failed"),
        Some(_) => (Icon::ALERT, theme::error(), "cannot run"),
    };
    let row = Row { icon, colour, title: &test.name, detail: &test.file, is_selected: false };
    if row.show(ui, &format!("{}: {word}", test.name), Sense::click()).clicked() {
        let span = if let Some(Verdict::Failed(misses)) = &test.verdict { misses[0].span } else { test.span };
        session.show_bytes(&test.file, span.range());
    }
    if has_failed(test) {
        Frame::NONE.inner_margin(Margin { left: 26, right: 0, top: 0, bottom: 6 }).show(ui, |ui| match &test
            .verdict
        {
            Some(Verdict::Failed(misses)) => {
                for miss in misses {
                    doc_label(ui, &miss.summary);
                    if !miss.details.is_empty() {
                        ui.add(
                            Label::new(
                                RichText::new(miss.details.join("\n")).monospace().color(theme::muted()),
                            )
                            .wrap(),
                        );
                    }
                }
            }
            Some(Verdict::Broken(problems)) => {
                problems.errors().take(3).for_each(|problem| problem_label(ui, problem))
            }
            Some(Verdict::Refused(reason)) => doc_label(ui, reason),
            _ => {}
        });
    }
}
