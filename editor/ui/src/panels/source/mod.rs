//! The source pane, which edits the selected file as text. Its cursor and the canvas's selection follow each
//! other.

mod mirror;

use std::ops::Range;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::text_edit::TextEditOutput;
use egui::{
    Align, Align2, Frame, Id, Key, Margin, Rect, ScrollArea, Sense, Shape, Stroke, TextBuffer, TextEdit, Ui,
    pos2, vec2,
};
use sortie_sim::tree_tests::TestFile;

use self::mirror::{Mirror, indent_after_enter};
use super::highlight::{FONT, highlight};
use crate::field::Completer;
use crate::session::{Reveal, Session};
use crate::theme;
use crate::widgets::problem_label;

const GUTTER: i8 = 44;
/// Typing after a pause of this many seconds starts a new undo step.
const PAUSE: f64 = 1.0;
/// Only this many problems are underlined, because locating each on screen takes a pass over the text.
const MAX_UNDERLINES: usize = 50;

#[derive(Default)]
pub(crate) struct SourcePane {
    file: Option<(Mirror, LayoutJob)>,
    /// True if `file` was highlighted for the dark theme.
    was_dark: bool,
    /// The project's revision when `file` was highlighted. A new manifest changes the colours of the same
    /// text.
    revision: u64,
    cursor: Option<CCursor>,
    typed_at: f64,
    /// The id of the text box.
    pub(crate) id: Option<Id>,
}

impl SourcePane {
    pub(crate) fn has_keyboard(&self, ui: &Ui) -> bool {
        self.id.is_some_and(|id| ui.memory(|memory| memory.has_focus(id)))
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(source) = session.project.sources().get(&session.selection().tree) else { return };
        let is_new_theme = std::mem::replace(&mut self.was_dark, ui.visuals().dark_mode) != self.was_dark;
        let is_new_revision =
            std::mem::replace(&mut self.revision, session.project.revision()) != self.revision;
        if is_new_theme
            || is_new_revision
            || self.file.as_ref().is_none_or(|(mirror, _)| mirror.source != *source)
        {
            let mirror = Mirror::of(source);
            let job = highlight(&mirror.shown, session.project.manifest());
            self.file = Some((mirror, job));
        }
        let id = *self.id.insert(ui.make_persistent_id(source.name()));
        ui.painter().rect_filled(
            ui.available_rect_before_wrap(),
            0,
            theme::mix(theme::backdrop(), theme::panel(), 0.35),
        );
        ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| self.text_ui(ui, id, session));
    }

    fn text_ui(&mut self, ui: &mut Ui, id: Id, session: &mut Session) {
        let Some((mirror, job)) = &self.file else { return };
        let behind = ui.painter().add(Shape::Noop);
        let (mut typed, mut fixed) = (mirror.shown.clone(), mirror.shown.as_str());
        let buffer: &mut dyn TextBuffer = if mirror.source.is_readable() { &mut typed } else { &mut fixed };
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = if text.as_str() == job.text {
                job.clone()
            } else {
                highlight(text.as_str(), session.project.manifest())
            };
            wrap(ui, &mut job, width);
            crate::bidi::reordered(ui.ctx(), ui.painter().layout_job(job))
        };
        let frame = Frame::NONE.inner_margin(Margin { left: GUTTER, right: 12, top: 6, bottom: 6 });
        let text_box = TextEdit::multiline(buffer).id(id).code_editor().frame(frame).layouter(&mut layouter);
        let completer = Completer::before(ui, id);
        let mut output = text_box.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        let response = output.response.response.clone().accessible_name("Source text");
        line_numbers(ui, &output);

        let completed = mirror.source.is_readable().then(|| {
            completer.after(ui, &output, &mut typed, |typed, cursor| {
                let scenario_type = session.project.scenario_type().cloned();
                let file_types: Vec<_> = scenario_type.into_iter().chain([TestFile::file_type()]).collect();
                session
                    .assistant()
                    .with_file_types(&file_types)
                    .complete(&mirror.source.with_text(typed), cursor)
            })
        });
        let cursor = completed.flatten().map(CCursor::new).or(output.cursor_range.map(|range| range.primary));
        let has_moved = std::mem::replace(&mut self.cursor, cursor) != cursor;
        if typed != mirror.shown {
            let mut index = cursor.map_or(0, |cursor| cursor.index.0);
            let at = typed.char_indices().nth(index).map_or(typed.len(), |(at, _)| at);
            if let Some(indent) = indent_after_enter(&typed, at)
                .filter(|_| ui.input(|input| input.key_pressed(Key::Enter)))
                .map(str::to_owned)
            {
                typed.insert_str(at, &indent);
                index += indent.len();
                output.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(index))));
                output.state.store(ui.ctx(), id);
            }
            let now = ui.input(|input| input.time);
            if now - std::mem::replace(&mut self.typed_at, now) > PAUSE {
                session.project.end_gesture();
            }
            let text = mirror.to_file_text(&typed);
            let offset = Mirror::of(&mirror.source.with_text(&text)).offset_of_character(index);
            session.type_text(text, id.value());
            return session.select_at(offset);
        }
        if let Some(cursor) = cursor.filter(|_| response.has_focus() && (has_moved || response.clicked())) {
            session.select_at(mirror.offset_of_character(cursor.index.0));
        }

        let corners = |bytes: Range<usize>| {
            let at = |offset| {
                output
                    .galley
                    .pos_from_cursor(CCursor::new(mirror.characters_before(offset)))
                    .translate(output.galley_pos.to_vec2())
            };
            (at(bytes.start), at(bytes.end))
        };
        let selected = session.node().map(|(_, node)| corners(node.expr.span.range()));
        if let Some((first, last)) = selected {
            let rect = if first.top() == last.top() {
                (first | last).expand2(vec2(2.0, 0.0))
            } else {
                Rect::from_x_y_ranges(
                    output.galley_pos.x - 4.0..=response.rect.right(),
                    first.top()..=last.bottom(),
                )
            };
            ui.painter().set(behind, Shape::rect_filled(rect, 3, theme::accent().gamma_multiply(0.13)));
        }
        let problems =
            session.project.problems().iter().filter(|problem| problem.source.name() == mirror.source.name());
        for (index, problem) in problems.take(MAX_UNDERLINES).enumerate() {
            let (first, last) = corners(problem.span.range());
            let right = if first.top() == last.top() { last.right() } else { first.left() + 60.0 };
            let (rect, colour) =
                (first.with_max_x(right.max(first.left() + 7.0)), theme::severity_colour(problem.severity));
            let wave = (0..=(rect.width() / 2.0).min(2000.0) as usize)
                .map(|step| pos2(rect.left() + 2.0 * step as f32, rect.bottom() - 2.0 * (step % 2) as f32));
            ui.painter().line(wave.collect(), Stroke::new(1.0, colour));
            ui.painter().circle_filled(pos2(response.rect.left() + 7.0, rect.center().y), 3.0, colour);
            ui.interact(rect, id.with(index), Sense::hover()).on_hover_ui(|ui| problem_label(ui, problem));
        }

        let wanted = match session.reveal_in_source.take() {
            Some(Reveal::Bytes(bytes)) => {
                let [start, end] =
                    [bytes.start, bytes.end].map(|offset| CCursor::new(mirror.characters_before(offset)));
                output.state.cursor.set_char_range(Some(CCursorRange::two(end, start)));
                let first = corners(bytes).0;
                output.state.store(ui.ctx(), id);
                response.request_focus();
                Some(first)
            }
            Some(Reveal::Selection) => selected.map(|(first, _)| first),
            None => None,
        };
        if let Some(first) = wanted.filter(|first| !ui.clip_rect().shrink(12.0).contains_rect(*first)) {
            ui.scroll_to_rect(first, Some(Align::Center));
        }
    }
}

/// Makes long lines wrap at `width`. The further rows of a line start a little to the right of its indent.
fn wrap(ui: &Ui, job: &mut LayoutJob, width: f32) {
    let space = ui.ctx().fonts_mut(|fonts| fonts.glyph_width(&FONT, ' '));
    job.wrap.max_width = width;
    // egui takes a line's indent from the section that holds the line break before it.
    for section in &mut job.sections {
        let (start, end) = (section.byte_range.start.0, section.byte_range.end.0);
        let line = job.text[start..end].rfind('\n').map_or("", |at| &job.text[start + at + 1..]);
        let blanks =
            line.chars().map_while(|blank| [(' ', 1), ('\t', 4)].into_iter().find(|(c, _)| *c == blank));
        let columns: usize = blanks.map(|(_, columns)| columns).sum();
        section.wrap_indent = ((columns + 2) as f32 * space).min(width / 2.0);
    }
}

fn line_numbers(ui: &Ui, output: &TextEditOutput) {
    let in_view = ui.clip_rect().expand(20.0).y_range();
    let lines = output.galley.rows.split_inclusive(|row| row.ends_with_newline);
    for (index, row) in lines.map(|rows| &rows[0]).enumerate() {
        let at = pos2(output.galley_pos.x - 10.0, output.galley_pos.y + row.pos.y);
        if in_view.contains(at.y) {
            ui.painter().text(at, Align2::RIGHT_TOP, index + 1, FONT, theme::faint());
        }
    }
}
