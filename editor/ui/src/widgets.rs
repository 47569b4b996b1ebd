//! Small widgets that the canvas and the panels share.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Galley, Response, RichText, Sense, TextFormat, Ui, WidgetInfo, vec2};
use sortie::Problem;

use crate::icons::Icon;
use crate::project::{DiffLine, LineChange, excerpt};
use crate::theme;

/// Shows a doc comment, with its paragraphs reflowed and text in backticks styled as code.
pub(crate) fn doc_label(ui: &mut Ui, markdown: &str) {
    if !markdown.trim().is_empty() {
        ui.add(egui::Label::new(with_code(markdown, 12.0, theme::muted())).wrap());
    }
}

/// Returns a line of a diff, with its number and its sign. The part that differs stands out, and a long line is cut
/// down to that part.
pub(crate) fn diff_label(DiffLine { change, number, text, changed }: &DiffLine) -> egui::Label {
    const CONTEXT: usize = 40;
    let (sign, colour) = match change {
        LineChange::Kept => (' ', theme::muted()),
        LineChange::Removed => ('-', theme::failed()),
        LineChange::Added => ('+', theme::succeeded()),
    };
    let [before, within, after] = excerpt(text, changed.clone().unwrap_or(0..text.len()), CONTEXT);
    let (mut job, plain) = (LayoutJob::default(), TextFormat::simple(FontId::monospace(12.0), colour));
    let background = if changed.is_some() { colour.gamma_multiply(0.22) } else { Color32::TRANSPARENT };
    job.append(&format!("{number:4} {sign} {before}"), 0.0, plain.clone());
    job.append(&within, 0.0, TextFormat { background, ..plain.clone() });
    job.append(&after, 0.0, plain);
    job.sections[0].wrap_indent = 64.0;
    egui::Label::new(job).wrap()
}

/// Lays out text with the parts in backticks styled as code. Code has a background, so that even a comma stands
/// out.
pub(crate) fn with_code(markdown: &str, size: f32, colour: Color32) -> LayoutJob {
    let paragraphs = markdown.trim().split("\n\n").map(|paragraph| paragraph.replace('\n', " "));
    let mut job = LayoutJob::default();
    for (index, part) in paragraphs.collect::<Vec<_>>().join("\n").split('`').enumerate() {
        let format = TextFormat {
            valign: egui::Align::Center,
            ..TextFormat::simple(FontId::proportional(size), colour)
        };
        let code = TextFormat {
            font_id: FontId::monospace(size - 1.0),
            color: theme::mix(colour, theme::strong(), 0.7),
            background: theme::hovered(),
            expand_bg: 1.0,
            ..format.clone()
        };
        job.append(part, if index == 0 { 0.0 } else { 2.0 }, if index % 2 == 1 { code } else { format });
    }
    job
}

/// Shows a problem's message and its help.
pub(crate) fn problem_label(ui: &mut Ui, problem: &Problem) {
    ui.add(
        egui::Label::new(with_code(&problem_words(problem), 12.0, theme::severity_colour(problem.severity)))
            .wrap(),
    );
}

pub(crate) fn problem_words(problem: &Problem) -> String {
    problem
        .help
        .as_ref()
        .map_or_else(|| problem.message.clone(), |help| format!("{}; {help}", problem.message))
}

/// Returns a message with a capital and a full stop. A path or a name in code at its start is left as it is.
pub(crate) fn as_sentence(message: &str) -> String {
    let mut sentence = message.trim_end().to_owned();
    let first_word = sentence.split(' ').next().unwrap_or_default();
    if let Some(first) = first_word.chars().next().filter(|_| first_word.chars().all(char::is_alphabetic)) {
        sentence.replace_range(..first.len_utf8(), &first.to_uppercase().to_string());
    }
    if !sentence.ends_with(['.', '!', '?']) {
        sentence.push('.');
    }
    sentence
}

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(0.8).color(theme::muted()));
}

/// One row of a list, as wide as the list.
pub(crate) struct Row<'r> {
    pub(crate) icon: Icon,
    pub(crate) colour: Color32,
    pub(crate) title: &'r str,
    /// Muted text after the title.
    pub(crate) detail: &'r str,
    pub(crate) is_selected: bool,
}

impl Row<'_> {
    pub(crate) const HEIGHT: f32 = 23.0;

    /// Shows the row. `name` is its name for screen readers.
    pub(crate) fn show(&self, ui: &mut Ui, name: &str, sense: Sense) -> Response {
        self.show_wrapped(ui, name, sense, 1)
    }

    /// Shows the row, which grows to at most `lines` lines if its text needs them.
    pub(crate) fn show_wrapped(&self, ui: &mut Ui, name: &str, sense: Sense, lines: usize) -> Response {
        let width = ui.available_width();
        let text_height = if lines > 1 { self.text(ui, width, lines).size().y } else { 0.0 };
        let (rect, response) =
            ui.allocate_exact_size(vec2(width, Self::HEIGHT.max(text_height + 6.0)), sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        if self.is_selected || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(
                rect,
                4,
                if self.is_selected { ui.visuals().selection.bg_fill } else { theme::raised() },
            );
        }
        self.icon.paint(ui.painter(), rect.left_center() + vec2(12.0, 0.0), 5.5, self.colour);
        let galley = self.text(ui, width, lines);
        ui.painter().galley(rect.left_center() + vec2(26.0, -galley.size().y / 2.0), galley, theme::text());
        response
    }

    /// Lays out the title and the detail for a row of `width` points.
    fn text(&self, ui: &Ui, width: f32, lines: usize) -> Arc<Galley> {
        let one_line = TextWrapping::truncate_at_width(width - 30.0);
        let wrap = TextWrapping { max_rows: lines, break_anywhere: lines == 1, ..one_line };
        let mut job = LayoutJob { wrap, ..LayoutJob::default() };
        let format = |size, colour| TextFormat {
            valign: egui::Align::Center,
            ..TextFormat::simple(FontId::proportional(size), colour)
        };
        job.append(self.title, 0.0, format(13.0, theme::text()));
        let detail = with_code(&self.detail.replace('\n', " "), 12.0, theme::muted());
        for (index, section) in detail.sections.iter().enumerate() {
            let gap = if index == 0 { 10.0 } else { section.leading_space };
            job.append(
                &detail.text[section.byte_range.start.0..section.byte_range.end.0],
                gap,
                section.format.clone(),
            );
        }
        ui.painter().layout_job(job)
    }
}

#[test]
fn sentence_gets_a_capital_and_a_full_stop_but_a_path_keeps_its_case() {
    assert_eq!(as_sentence("the game cannot be rewound"), "The game cannot be rewound.");
    assert_eq!(as_sentence("run.sortie is cut short."), "run.sortie is cut short.");
}
