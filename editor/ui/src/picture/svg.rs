//! Writes the shapes that the canvas paints as SVG.

use egui::epaint::text::Glyph;
use egui::epaint::{CircleShape, ClippedShape, ColorMode, RectShape, TextShape};
use egui::{Color32, Pos2, Shape, Stroke, StrokeKind, Vec2};
use sortie_language::wording::is_unprintable;

use crate::bidi::is_mostly_rtl;

/// The editor's font, and then common ones of about its width.
const FONTS: &str =
    "Ubuntu, 'Segoe UI', Helvetica, Arial, 'Liberation Sans', 'Noto Sans', 'DejaVu Sans', sans-serif";

pub(super) fn document(title: &str, size: Vec2, background: Color32, shapes: &[ClippedShape]) -> String {
    let Vec2 { x: width, y: height } = size;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONTS}" stroke-linejoin="round" xml:space="preserve">"#
        ),
        format!("<title>{}</title>", escape(title)),
        format!(r#"<rect width="{width}" height="{height}"{}/>"#, style(background, Stroke::NONE)),
    ];
    shapes.iter().for_each(|clipped| add(&mut lines, &clipped.shape));
    lines.join("\n") + "\n</svg>\n"
}

fn add(lines: &mut Vec<String>, shape: &Shape) {
    match shape {
        Shape::Vec(shapes) => shapes.iter().for_each(|shape| add(lines, shape)),
        Shape::Rect(RectShape { rect, corner_radius, fill, stroke, stroke_kind, .. }) => {
            // SVG centres a stroke on the outline.
            let growth = stroke.width
                * match stroke_kind {
                    StrokeKind::Inside => -0.5,
                    StrokeKind::Middle => 0.0,
                    StrokeKind::Outside => 0.5,
                };
            let (rect, radius) = (rect.expand(growth), (f32::from(corner_radius.nw) + growth).max(0.0));
            let (x, y, width, height, style) =
                (rect.left(), rect.top(), rect.width(), rect.height(), style(*fill, *stroke));
            lines.push(format!(
                r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius:.1}"{style}/>"#
            ));
        }
        Shape::Circle(CircleShape { center: Pos2 { x, y }, radius, fill, stroke }) => {
            let radius = radius + stroke.width / 2.0;
            lines.push(format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"{}/>"#,
                style(*fill, *stroke)
            ));
        }
        Shape::LineSegment { points, stroke } => {
            lines.push(path("polyline", points, Color32::TRANSPARENT, *stroke))
        }
        Shape::Path(shape) => {
            let colour =
                if let ColorMode::Solid(colour) = shape.stroke.color { colour } else { Color32::TRANSPARENT };
            let element = if shape.closed { "polygon" } else { "polyline" };
            lines.push(path(element, &shape.points, shape.fill, Stroke::new(shape.stroke.width, colour)));
        }
        Shape::Text(text) => add_text(lines, text),
        // A still tree has no curves or meshes.
        _ => {}
    }
}

fn path(element: &str, points: &[Pos2], fill: Color32, stroke: Stroke) -> String {
    let points = Vec::from_iter(points.iter().map(|Pos2 { x, y }| format!("{x:.1},{y:.1}"))).join(" ");
    format!(r#"<{element} points="{points}"{}/>"#, style(fill, stroke))
}

/// Adds an element for each stretch of one colour in each row. Its `textLength` keeps it in its place if the viewer
/// lacks the editor's font. Simple viewers mishandle a `tspan`, so there are none.
fn add_text(lines: &mut Vec<String>, TextShape { pos, galley, fallback_color, .. }: &TextShape) {
    let job = &galley.job;
    let mut formats = job.sections.iter().flat_map(|section| {
        job.text[section.byte_range.start.0..section.byte_range.end.0].chars().map(|_| &section.format)
    });
    let Some(last) = job.sections.last() else { return };
    for row in &galley.rows {
        // An ellipsis can come after the last character.
        let letters =
            Vec::from_iter(row.glyphs.iter().map(|glyph| (glyph, formats.next().unwrap_or(&last.format))));
        let left_of =
            |letters: &[(&Glyph, _)]| letters.iter().map(|(glyph, _)| glyph.pos.x).fold(row.size.x, f32::min);
        let mut next = 0;
        for span in letters.chunk_by(|a, b| a.1.color == b.1.color) {
            let (text, format) = (String::from_iter(span.iter().map(|(glyph, _)| glyph.chr)), span[0].1);
            let start = next + text.chars().take_while(|letter| letter.is_whitespace()).count();
            let end = start + text.trim().chars().count();
            next += span.len();
            if start == end {
                continue;
            }
            let left = left_of(&letters[start..end]);
            let Pos2 { x, y } = *pos + row.pos.to_vec2() + Vec2::new(left, span[0].0.pos.y);
            let (size, length) = (format.font_id.size, left_of(&letters[end..]) - left);
            let colour = if format.color == Color32::PLACEHOLDER { *fallback_color } else { format.color };
            // These marks give a viewer the direction, which decides the side that punctuation goes on.
            let text = if is_mostly_rtl(&text) {
                format!("\u{202b}{}\u{202c}", text.trim())
            } else {
                text.trim().to_owned()
            };
            lines.push(format!(
                r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" textLength="{length:.1}" lengthAdjust="spacingAndGlyphs"{}>{}</text>"#,
                style(colour, Stroke::NONE),
                escape(&text)
            ));
        }
    }
}

fn style(fill: Color32, stroke: Stroke) -> String {
    match stroke.is_empty() {
        true => paint("fill", fill) + r#" stroke="none""#,
        false => format!(
            r#"{}{} stroke-width="{:.1}""#,
            paint("fill", fill),
            paint("stroke", stroke.color),
            stroke.width
        ),
    }
}

/// Returns the attributes that give `property` a colour, with a space before each.
fn paint(property: &str, colour: Color32) -> String {
    let [red, green, blue, alpha] = colour.to_srgba_unmultiplied();
    let solid = format!(r##" {property}="#{red:02x}{green:02x}{blue:02x}""##);
    match alpha {
        0 => format!(r#" {property}="none""#),
        u8::MAX => solid,
        _ => format!(r#"{solid} {property}-opacity="{:.2}""#, f32::from(alpha) / 255.0),
    }
}

/// Escapes a user's text for XML. The result is also safe to print to a terminal.
fn escape(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => {
            char::REPLACEMENT_CHARACTER.into()
        }
        _ if is_unprintable(letter) => format!("&#{};", u32::from(letter)),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}
