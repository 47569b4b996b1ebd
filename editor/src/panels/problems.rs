//! Every problem in the folder. A click goes to its place.

use egui::{ScrollArea, Sense, Ui};

use crate::icons::Icon;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, problem_label, problem_words};

/// True if the problem that was clicked has no node, and so can only be seen in the source.
pub(crate) fn ui(ui: &mut Ui, session: &mut Session) -> bool {
    let (problems, mut chosen) = (session.project.problems(), None);
    if problems.is_empty() {
        ui.weak("Every file passes the checker.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("problems").auto_shrink(false).show_rows(
        ui,
        Row::HEIGHT,
        problems.len(),
        |ui, visible| {
            for problem in &problems[visible] {
                let (place, words) =
                    (format!("{}.ron:{}", problem.source.name(), problem.line()), problem_words(problem));
                let row = Row {
                    icon: Icon::ALERT,
                    colour: theme::severity_colour(problem.severity),
                    title: &place,
                    detail: &words,
                    is_selected: false,
                };
                if row
                    .show(ui, &format!("{place} {words}"), Sense::click())
                    .on_hover_ui(|ui| problem_label(ui, problem))
                    .clicked()
                {
                    chosen = Some(problem.clone());
                }
            }
        },
    );
    chosen.is_some_and(|problem| {
        session.show_bytes(problem.source.name(), problem.span.range());
        session.node().is_none()
    })
}
