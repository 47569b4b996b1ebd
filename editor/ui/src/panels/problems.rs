//! The list of the folder's problems. A click goes to a problem, and a button applies a fix.

use egui::{Align, Button, Layout, ScrollArea, Sense, Ui, vec2};
use sortie::Problem;
use sortie_ide::assist::Fix;

use crate::icons::Icon;
use crate::session::Session;
use crate::theme;
use crate::widgets::{Row, problem_label, problem_words, with_code};

/// A row shows more than one fix only while this many points remain for the message.
const MIN_MESSAGE: f32 = 420.0;
/// A long message wraps to this many lines. The tooltip has the rest.
const MAX_LINES: usize = 3;

/// Shows a button for the first fix, and for further fixes while `has_room`. Returns the fix that is clicked.
pub(super) fn fixes_ui(
    ui: &mut Ui,
    session: &Session,
    problem: &Problem,
    has_room: impl Fn(&Ui) -> bool,
) -> Option<(Problem, Fix)> {
    let mut chosen = None;
    for (index, fix) in session.fixes(problem, ui.ctx().text_edit_focused()).iter().enumerate() {
        if index == 0 || has_room(ui) {
            let button = ui.add(Button::new(with_code(&fix.title, 12.0, theme::text())));
            chosen = chosen.or(button.clicked().then(|| (problem.clone(), fix.clone())));
        }
    }
    chosen
}

/// Returns true if the user has asked to sketch every unknown name.
fn sketch_all_ui(ui: &mut Ui) -> bool {
    let button = ui.add(Button::new("Sketch them all").fill(theme::primary_fill()));
    ui.add(egui::Label::new(egui::RichText::new("The game does not have these names.").weak()).truncate());
    button
        .on_hover_text(
            "Declares each unknown leaf, fact and event as the trees use it, so that you can try them",
        )
        .clicked()
}

/// Shows the list. Returns true if the user clicked a problem that has no node, which only the source pane can
/// show.
pub(crate) fn ui(ui: &mut Ui, session: &mut Session) -> bool {
    let (problems, mut chosen, mut fixed) = (session.project.problems(), None, None);
    if problems.is_empty() {
        ui.weak("Every file passes the checker.");
    }
    let assistant = session.assistant();
    let has_several_unknown =
        problems.iter().filter(|problem| assistant.can_sketch(problem)).nth(1).is_some();
    let sketches_all = has_several_unknown && ui.horizontal(sketch_all_ui).inner;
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
                let line = ui.allocate_ui_with_layout(
                    vec2(ui.available_width(), Row::HEIGHT),
                    Layout::right_to_left(Align::Center),
                    |ui| {
                        fixed = fixed
                            .take()
                            .or(fixes_ui(ui, session, problem, |ui| ui.available_width() > MIN_MESSAGE));
                        row.show_wrapped(ui, &format!("{place} {words}"), Sense::click(), MAX_LINES)
                    },
                );
                if line.inner.on_hover_ui(|ui| problem_label(ui, problem)).clicked() {
                    chosen = Some(problem.clone());
                }
            }
        },
    );
    fixed.into_iter().for_each(|(problem, fix)| session.fix(&problem, &fix));
    if sketches_all {
        session.sketch_all();
    }
    chosen.is_some_and(|problem| {
        session.show_bytes(problem.source.name(), problem.span.range());
        session.node().is_none()
    })
}
