//! Shows Arabic, Hebrew and other right-to-left text in its reading order.
//!
//! egui shapes each word correctly, but places the words from left to right. Reordering a string before it is laid
//! out would wrap its last words onto the first row, and every label in the editor would have to do it. So the text is
//! corrected after layout, for everything that was painted in a frame: each row that has right-to-left letters is laid
//! out again, as pieces in the order that the Unicode bidirectional algorithm gives.
//!
//! Each section of a text is ordered by itself, so a name never changes places with what follows it.

use std::ops::Range;
use std::sync::Arc;

use egui::epaint::FontsView;
use egui::epaint::text::{Glyph, PlacedRow, Row};
use egui::layers::ShapeIdx;
use egui::text::{LayoutJob, LayoutSection};
use egui::{Color32, Context, FontFamily, Galley, LayerId, Order, Shape, TextBuffer, TextFormat, Ui};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

fn is_rtl(letter: char) -> bool {
    !letter.is_ascii() && matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

pub(crate) fn has_rtl(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(is_rtl)
}

/// Returns true for a mark or a joiner, which belongs to the letter before it.
fn is_attached(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::NSM | BidiClass::BN)
}

/// Runs `paint`, and then corrects the text that it has painted in `ui`'s layer, and all text in popups and dialogs.
pub(crate) fn scope(ui: &mut Ui, paint: impl FnOnce(&mut Ui)) {
    let (ctx, own) = (ui.ctx().clone(), ui.layer_id());
    let first = ctx.graphics_mut(|layers| layers.entry(own).next_idx().0);
    paint(ui);
    reorder_layer(&ctx, own, first);
    let above = ctx
        .memory(|memory| Vec::from_iter(memory.layer_ids().filter(|layer| layer.order >= Order::Foreground)));
    above.into_iter().for_each(|layer| reorder_layer(&ctx, layer, 0));
}

fn reorder_layer(ctx: &Context, layer: LayerId, first: usize) {
    let texts: Vec<(usize, Arc<Galley>)> = ctx.graphics(|layers| {
        let shapes =
            layers.get(layer).into_iter().flat_map(|list| list.all_entries().enumerate().skip(first));
        let galleys = shapes.filter_map(|(index, clipped)| match &clipped.shape {
            Shape::Text(text) if has_rtl(text.galley.text()) => Some((index, Arc::clone(&text.galley))),
            _ => None,
        });
        galleys.collect()
    });
    for (index, galley) in texts {
        let galley = reordered(ctx, galley);
        ctx.graphics_mut(|layers| {
            layers.entry(layer).mutate_shape(ShapeIdx(index), |clipped| {
                if let Shape::Text(text) = &mut clipped.shape {
                    text.galley = galley;
                }
            });
        });
    }
}

/// Lays out a plain field's text. A field needs its text in order before it is painted, to place its cursor.
pub(crate) fn lay_out_field(ui: &Ui, text: &dyn TextBuffer, width: f32) -> Arc<Galley> {
    let font = egui::TextStyle::Body.resolve(ui.style());
    reordered(ui.ctx(), ui.painter().layout(text.as_str().to_owned(), font, Color32::PLACEHOLDER, width))
}

/// Returns `galley` with each row in reading order. Those rows have one glyph for each character, in the text's order.
pub(crate) fn reordered(ctx: &Context, galley: Arc<Galley>) -> Arc<Galley> {
    let text = galley.text();
    if !has_rtl(text) || galley.rows.iter().any(|row| is_reordered(row)) {
        return galley;
    }
    let (mut fixed, mut start) = (Galley::clone(&galley), 0);
    for (index, placed) in fixed.rows.iter_mut().enumerate() {
        let rest = text.get(start..).unwrap_or_default();
        let paragraph = rest.split(|c| c == '\n' && galley.job.break_on_newline).next().unwrap_or_default();
        let is_last = index + 1 == galley.rows.len();
        let ellipsis = galley.job.wrap.overflow_character.filter(|_| is_last && galley.elided);
        let is_whole = if is_last { !galley.elided } else { placed.ends_with_newline };
        let length =
            if is_whole { paragraph.len() } else { bytes_in_row(paragraph, placed, ellipsis.is_some()) };
        if has_rtl(&paragraph[..length]) {
            let row = ctx
                .fonts_mut(|fonts| lay_out_row(fonts, &galley.job, start..start + length, placed, ellipsis));
            fixed.mesh_bounds |= row.visuals.mesh_bounds.translate(placed.pos.to_vec2());
            placed.row = Arc::new(row);
        }
        start += length + usize::from(placed.ends_with_newline);
    }
    Arc::new(fixed)
}

/// Returns true for a row from [`lay_out_row`], whose glyphs point to no vertices.
fn is_reordered(row: &Row) -> bool {
    let vertices = &row.visuals.glyph_vertex_range;
    !vertices.is_empty()
        && row.glyphs.first().is_some_and(|glyph| glyph.first_vertex as usize == vertices.end)
}

/// Returns how much of `text` a wrapped or elided row shows.
///
/// egui's glyphs for a right-to-left word do not match its characters in number, so the spaces are counted instead.
fn bytes_in_row(text: &str, row: &Row, has_ellipsis: bool) -> usize {
    let glyphs = &row.glyphs[..row.glyphs.len().saturating_sub(usize::from(has_ellipsis))];
    let words = Vec::from_iter(glyphs.split(|glyph| glyph.chr.is_whitespace()));
    let whole: usize = text.split_inclusive(char::is_whitespace).take(words.len() - 1).map(str::len).sum();
    let (word, part) =
        (text[whole..].split(char::is_whitespace).next().unwrap_or_default(), words[words.len() - 1]);
    let end = match has_rtl(word) {
        true => {
            let shown = part.iter().filter(|glyph| glyph.advance_width > 0.0).count();
            word.char_indices().filter(|(_, letter)| !is_attached(*letter)).nth(shown)
        }
        false => word.char_indices().nth(part.len()),
    };
    whole + end.map_or(word.len(), |(at, _)| at)
}

/// A part of a row that egui shapes correctly by itself: a right-to-left word, one other character among such words,
/// or left-to-right text.
struct Piece {
    /// The index of its section and its offset there, which sort into the text's order.
    order: (usize, usize),
    text: String,
    /// The order of the first piece in its right-to-left run, or `None` if it is in no such run.
    run: Option<(usize, usize)>,
}

impl Piece {
    fn shown(&self) -> String {
        const BRACKETS: [char; 10] = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»'];
        let mirror =
            |c| BRACKETS.iter().position(|&bracket| bracket == c).map_or(c, |index| BRACKETS[index ^ 1]);
        if self.run.is_some() { self.text.chars().map(mirror).collect() } else { self.text.clone() }
    }
}

/// Splits one section's part of a row into pieces, from left to right.
fn pieces(section: usize, text: &str, base: Level) -> Vec<Piece> {
    let (words, mut pieces) = (text.trim_end(), Vec::new());
    let info = ParagraphBidiInfo::new(words, Some(base));
    let (levels, runs) = if words.is_empty() { Default::default() } else { info.visual_runs(0..words.len()) };
    for run in runs {
        let (is_reversed, first) = (levels[run.start].is_rtl(), pieces.len());
        let mut is_open = false;
        for (at, letter) in words[run.clone()].char_indices() {
            // The shaper would reverse a number in Arabic digits, so each digit is a piece.
            let is_digit = !letter.is_ascii() && matches!(bidi_class(letter), BidiClass::AN | BidiClass::EN);
            let joins = if is_reversed { is_rtl(letter) || is_attached(letter) } else { !is_digit };
            match pieces.last_mut().filter(|_| is_open && joins) {
                Some(Piece { text, .. }) => text.push(letter),
                None => pieces.push(Piece {
                    order: (section, run.start + at),
                    text: letter.into(),
                    run: is_reversed.then_some((section, run.start)),
                }),
            }
            is_open = joins;
        }
        if is_reversed {
            pieces[first..].reverse();
        }
    }
    let spaces = &text[words.len()..];
    pieces.extend((!spaces.is_empty()).then(|| Piece {
        order: (section, words.len()),
        text: spaces.into(),
        run: None,
    }));
    pieces
}

pub(crate) fn is_mostly_rtl(text: &str) -> bool {
    let others = text.chars().filter(|&letter| bidi_class(letter) == BidiClass::L).count();
    text.chars().filter(|&letter| is_rtl(letter)).count() > others
}

/// Returns the direction of a section. Code runs from left to right, and other text as most of its letters do.
fn base_level(text: &str, format: &TextFormat) -> Level {
    if format.font_id.family != FontFamily::Monospace && is_mostly_rtl(text) {
        Level::rtl()
    } else {
        Level::ltr()
    }
}

/// Lays out the `bytes` of `job` again, to replace the row `old`.
fn lay_out_row(
    fonts: &mut FontsView,
    job: &LayoutJob,
    bytes: Range<usize>,
    old: &PlacedRow,
    ellipsis: Option<char>,
) -> Row {
    let mut visual =
        LayoutJob { break_on_newline: false, first_row_min_height: old.size.y, ..LayoutJob::default() };
    let mut counted = Vec::new();
    let first = job.sections.partition_point(|section| section.byte_range.end.0 <= bytes.start);
    let sections = job.sections[first..].iter().take_while(|section| section.byte_range.start.0 < bytes.end);
    for (index, section) in sections.enumerate() {
        let whole = section.byte_range.start.0..section.byte_range.end.0;
        let mut text = job.text[whole.start.max(bytes.start)..whole.end.min(bytes.end)].to_owned();
        text.extend(ellipsis.filter(|_| whole.end >= bytes.end));
        let mut gap = if index == 0 {
            old.glyphs.first().map_or(0.0, |glyph| glyph.pos.x)
        } else {
            section.leading_space
        };
        for piece in pieces(index, &text, base_level(&job.text[whole], &section.format)) {
            let (shown, start) = (piece.shown(), visual.text.len());
            visual.text += &shown;
            let mut byte_range = section.byte_range.clone();
            (byte_range.start.0, byte_range.end.0) = (start, visual.text.len());
            visual.sections.push(LayoutSection {
                leading_space: std::mem::take(&mut gap),
                byte_range,
                ..section.clone()
            });
            let alone = LayoutJob {
                break_on_newline: false,
                ..LayoutJob::single_section(shown, section.format.clone())
            };
            counted.push((piece, fonts.layout_job(alone).rows.first().map_or(0, |row| row.glyphs.len())));
        }
    }
    let mut row = Row::clone(&fonts.layout_job(visual).rows.first().unwrap_or(old).row);
    (row.glyphs, row.size.y) = (glyphs_in_text_order(&row, counted), old.size.y);
    row
}

/// Returns a glyph for each character of `row`, placed where a cursor before that character belongs. `pieces` are
/// from left to right, each with its number of glyphs.
fn glyphs_in_text_order(row: &Row, pieces: Vec<(Piece, usize)>) -> Vec<Glyph> {
    let Some(&any) = row.glyphs.first() else { return Vec::new() };
    let left_of = |index: usize| row.glyphs.get(index).map_or(row.size.x, |glyph| glyph.pos.x);
    let (mut glyphs, mut next, mut run_left) = (Vec::new(), 0, (None, 0.0));
    for (piece, count) in pieces {
        let (left, right, length) = (left_of(next), left_of(next + count), piece.text.chars().count());
        if run_left.0 != piece.run {
            run_left = (piece.run, left);
        }
        for (nth, chr) in piece.text.chars().enumerate() {
            let first_vertex = row.visuals.glyph_vertex_range.end as u32;
            let mut glyph = row.glyphs.get(next + nth).copied().unwrap_or(any);
            (glyph.chr, glyph.first_vertex) = (chr, first_vertex);
            if piece.run.is_some() {
                // The cursor goes backwards within a run, but the run begins at its left, so a selection covers it.
                let is_first = nth == 0 && piece.run == Some(piece.order);
                glyph.pos.x =
                    if is_first { run_left.1 } else { right - (right - left) * nth as f32 / length as f32 };
                // A click picks the first glyph whose centre is to its right. With these, it picks the end of the run.
                glyph.advance_width = 2.0 * (run_left.1 - glyph.pos.x);
            }
            glyphs.push((piece.order, glyph));
        }
        next += count;
    }
    glyphs.sort_by_key(|(order, _)| *order);
    glyphs.into_iter().map(|(_, glyph)| glyph).collect()
}

#[test]
fn pieces_follow_the_bidirectional_algorithm() {
    let shown = |text, base| Vec::from_iter(pieces(0, text, base).iter().map(Piece::shown)).join("|");
    assert_eq!(shown("אב (גד) 12!", Level::rtl()), "!|12| |(|גד|)| |אב");
    assert_eq!(shown("go אב גד.ron ", Level::ltr()), "go |גד| |אב|.ron| ");
    assert_eq!(shown("عد ١٢", Level::rtl()), "١|٢| |عد");
}
