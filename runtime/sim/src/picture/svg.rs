//! Draws tracks and a drawing as SVG.
//!
//! The output uses only what ImageMagick's built-in renderer gets right. That renderer fills any shape that has an
//! `opacity`, outlines any shape without a `stroke`, and gives up at a shape with too few points.
//! It also drops a path that begins with two moves.

use glam::{Mat3, Vec2, Vec3};
use sortie::draw::{Body, Color, Cuboid, Drawing, Form, Icon, Look, Mark, Shape, Stroke, View};

use super::Tracks;

const WIDTH: f32 = 1200.0;
const MARGIN: f32 = 30.0;
const HEADER: f32 = 76.0;
/// The minimum and maximum height of a projection's contents, in pixels.
const VIEW_HEIGHT: (f32, f32) = (90.0, 700.0);
/// The most shapes, bodies without a track, and kinds of mark in the key.
const MAX_SHAPES: usize = 5000;
const MAX_KINDS: usize = 8;
/// If more bodies than this have names, no name is shown.
const MAX_NAMES: usize = 24;
/// The height of a line of a label, and the rough width of a letter, in pixels.
const LINE: f32 = 12.0;
const LETTER: f32 = 6.0;

/// A view along one axis, with x to the right.
struct Projection {
    label: &'static str,
    /// The world's direction that is down on the page.
    down: Vec3,
    centre: Vec3,
    scale: f32,
    top: f32,
    height: f32,
}

impl Projection {
    /// Returns a finite point on or near the page, whatever the game has drawn.
    fn project(&self, point: impl Into<Vec3>) -> Vec2 {
        let offset = (point.into() - self.centre) * self.scale;
        let at = Vec2::new(WIDTH / 2.0 + offset.x, self.top + self.height / 2.0 + offset.dot(self.down));
        at.max(Vec2::splat(-1e4)).min(Vec2::splat(1e4))
    }

    fn length(&self, length: f32) -> f32 {
        (length * self.scale).abs().min(1e4)
    }

    /// Returns the coordinates of `points`, without any that would overlap the previous point on the page.
    fn line(&self, points: impl IntoIterator<Item: Into<Vec3>>) -> Option<String> {
        let mut points: Vec<_> = points.into_iter().map(|point| self.project(point)).collect();
        points.dedup_by(|a, b| a.distance(*b) < 1.5);
        (points.len() > 1).then(|| coordinates(&points))
    }
}

fn coordinates(points: &[Vec2]) -> String {
    points.iter().map(|point| format!("{:.1},{:.1} ", point.x, point.y)).collect()
}

/// Returns a colour for the editor's dark view as ink for white paper.
fn ink(Color([red, green, blue, _]): Color) -> String {
    let is_pale = red.min(green).min(blue) > 200;
    let [red, green, blue] =
        [red, green, blue].map(|part| (f32::from(part) * if is_pale { 0.3 } else { 0.76 }) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn draw(tracks: &Tracks, drawing: &Drawing, title: &str, subtitle: &str) -> String {
    let is_shown = |body: &&Body| body.absence.is_none() && Vec3::from(body.at).is_finite();
    let is_kept = |body: &&Body| tracks.keeps(body.subject) || matches!(body.look, Look::Boxes(_));
    let bodies: Vec<&Body> =
        drawing.bodies.iter().filter(is_shown).filter(is_kept).take(MAX_SHAPES).collect();
    let shapes = &drawing.shapes[..drawing.shapes.len().min(MAX_SHAPES)];
    let mut sides = vec![("", drawing.view.down().into())];
    if drawing.view == View::Space {
        sides = vec![
            ("From above: x to the right, z down", Vec3::Z),
            ("From the side: x to the right, y up", Vec3::NEG_Y),
        ];
    }
    let (low, high) = bounds(tracks, &bodies, shapes);
    let size = (high - low).max(Vec3::splat(1.0));
    let tallest = sides.iter().map(|(_, down)| size.dot(down.abs())).fold(0.0, f32::max);
    let scale = ((WIDTH - 4.0 * MARGIN) / size.x).min(VIEW_HEIGHT.1 / tallest);

    let (mut svg, mut top) = (header(tracks, drawing, title, subtitle), HEADER);
    for (label, down) in sides {
        let height = (size.dot(down.abs()) * scale).max(VIEW_HEIGHT.0) + 2.0 * MARGIN;
        let view = Projection { label, down, centre: low.midpoint(high), scale, top, height };
        svg += &panel(&view);
        svg.extend(shapes.iter().filter_map(|own| shape(&view, own)));
        let (width, opacity) = if tracks.tracks.len() > 30 { (0.7, 0.55) } else { (1.3, 0.8) };
        for track in tracks.tracks.values() {
            svg.extend(view.line(track.points.iter().copied()).map(|points| {
                format!(
                    "<polyline fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\" stroke-opacity=\"{opacity}\" \
                     stroke-linejoin=\"round\" points=\"{points}\"/>\n",
                    ink(track.color)
                )
            }));
        }
        svg.extend(bodies.iter().map(|own| body(&view, own)));
        svg.extend(tracks.marks.iter().filter_map(|mark| Some(symbol(mark, view.project(mark.at?)))));
        svg += &labels(&view, shapes, &bodies);
        top += height + 10.0;
    }
    let height = (top + MARGIN - 10.0).ceil();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\">\n\
         <style>text{{font:14px sans-serif;fill:#333}}</style>\n\
         <g stroke=\"none\"><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{svg}</g></svg>\n"
    )
}

fn bounds(tracks: &Tracks, bodies: &[&Body], shapes: &[Shape]) -> (Vec3, Vec3) {
    let of_bodies =
        bodies.iter().flat_map(|body| [-body.radius, body.radius].map(|reach| Vec3::from(body.at) + reach));
    let others = tracks.marks.iter().filter_map(|mark| mark.at).chain(shapes.iter().flat_map(Shape::extent));
    let points = tracks.tracks.values().flat_map(|track| track.points.iter().copied());
    let points = points
        .chain(of_bodies)
        .chain(others.map(Vec3::from))
        .filter(|point| point.abs().cmplt(Vec3::splat(1e15)).all());
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

fn header(tracks: &Tracks, drawing: &Drawing, title: &str, subtitle: &str) -> String {
    let mut caption = format!("{}: {subtitle}", escape(title, 60));
    for (stride, what) in [(tracks.body_stride, "body"), (tracks.mark_stride, "mark")] {
        if stride > 1 {
            caption += &format!(", one {what} in {stride}");
        }
    }
    let mut svg =
        format!("<text x=\"{MARGIN}\" y=\"32\" style=\"font-size:18px;font-weight:bold\">{caption}</text>\n");
    let mut kinds: Vec<&Mark> = Vec::new();
    for mark in &tracks.marks {
        if kinds.len() < MAX_KINDS && kinds.iter().all(|known| known.label != mark.label) {
            kinds.push(mark);
        }
    }
    let mut x = MARGIN;
    // A line of the legend may be a score as well as a key, so it has its colour and no symbol.
    for (line, color) in drawing.legend.iter().take(MAX_KINDS) {
        let (line, ink) = (escape(line, 40), ink(*color));
        svg += &format!("<text x=\"{x:.0}\" y=\"60\" style=\"fill:{ink}\">{line}</text>\n");
        x += 26.0 + 7.2 * line.chars().count() as f32;
    }
    for mark in kinds {
        let (symbol, label) = (symbol(mark, Vec2::new(8.0, 0.0)), escape(&mark.label, 20));
        svg += &format!(
            "<g transform=\"translate({x:.0} 55)\">{symbol}<text x=\"22\" y=\"5\">{label}</text></g>\n"
        );
        x += 40.0 + 7.2 * label.chars().count() as f32;
    }
    svg
}

/// Draws a projection's background, label and scale bar.
fn panel(view: &Projection) -> String {
    let rough = 150.0 / view.scale;
    let power = libm::powf(10.0, libm::log10f(rough).floor());
    let units =
        [5.0, 2.0].into_iter().map(|step| step * power).find(|&length| length <= rough).unwrap_or(power);
    let (top, right, length) = (view.top, WIDTH - MARGIN - 10.0, units * view.scale);
    format!(
        "<rect x=\"{MARGIN}\" y=\"{top:.1}\" width=\"{}\" height=\"{:.1}\" rx=\"6\" fill=\"#f5f6f8\"/>\n\
         <text x=\"{}\" y=\"{label:.1}\">{}</text>\n\
         <path d=\"M{right} {:.1}h-{length:.1}\" stroke=\"#333\" stroke-width=\"2\"/>\
         <text x=\"{:.1}\" y=\"{label:.1}\" text-anchor=\"end\">{}</text>\n",
        WIDTH - 2.0 * MARGIN,
        view.height,
        MARGIN + 10.0,
        view.label,
        top + 15.0,
        right - length - 8.0,
        crate::metric::round_to_digits(units.into(), 1),
        label = top + 20.0,
    )
}

fn symbol(mark: &Mark, at: Vec2) -> String {
    let ink = ink(mark.color);
    let (start, path, is_filled) = match mark.icon {
        Icon::Bar => ([0.0, -4.0], "v8", false),
        Icon::Cross | Icon::Death => ([-4.0, -4.0], "l8 8m-8 0l8-8", false),
        Icon::Down => ([-4.0, -3.0], "h8l-4 7z", true),
        Icon::Forward => ([-3.0, -4.0], "l7 4l-7 4z", true),
        Icon::Ring => ([-6.0, 0.0], "a6 6 0 1 0 12 0a6 6 0 1 0-12 0", false),
        _ => ([0.0, -4.0], "l4 4l-4 4l-4-4z", true),
    };
    let paint = match (is_filled, mark.icon) {
        (true, _) => format!("fill=\"{ink}\""),
        (_, Icon::Death) => "fill=\"none\" stroke=\"#111\" stroke-width=\"1.8\"".to_owned(),
        _ => format!("fill=\"none\" stroke=\"{ink}\" stroke-width=\"1.8\""),
    };
    let Vec2 { x, y } = at + Vec2::from(start);
    format!("<path d=\"M{x:.1} {y:.1}{path}\" {paint}/>\n")
}

fn text(Vec2 { x, y }: Vec2, text: &str) -> String {
    let style = "text-anchor=\"middle\" style=\"font-size:11px\"";
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{}</text>\n", escape(text, 40))
}

/// Writes the labels of shapes, and the names of bodies if there are few. They come last, so that nothing covers them.
fn labels(view: &Projection, shapes: &[Shape], bodies: &[&Body]) -> String {
    let mut labels: Vec<(Vec2, &str)> = Vec::new();
    for own in shapes {
        let Some(label) = own.label.as_deref().filter(|_| shape(view, own).is_some()) else { continue };
        let extent = own.extent();
        let middle = extent.iter().copied().map(Vec3::from).sum::<Vec3>() / extent.len() as f32;
        labels.push((view.project(middle) + Vec2::Y * 4.0, label));
    }
    let painted = bodies.iter().filter(|body| body.look != Look::Lamp);
    let named = Vec::from_iter(painted.filter_map(|body| Some((body, body.name.as_deref()?))));
    for &(body, name) in named.iter().filter(|_| named.len() <= MAX_NAMES) {
        let is_free = |at: &Vec2| {
            labels.iter().all(|(other, label)| {
                let reach = (name.chars().count() + label.chars().count()) as f32 * LETTER / 2.0;
                (at.x - other.x).abs() > reach || (at.y - other.y).abs() >= LINE - 1.0
            })
        };
        // A name moves down by a line or two to be clear of others, and is left out if that is not enough.
        let below = view.project(body.at) + Vec2::Y * (view.length(body.radius).max(2.5) + LINE);
        let at = [0.0, 1.0, 2.0].map(|lines| below + Vec2::Y * lines * LINE).into_iter().find(is_free);
        labels.extend(at.map(|at| (at, name)));
    }
    labels.into_iter().map(|(at, label)| text(at, label)).collect()
}

/// Draws a piece of scenery. Pins and streaks belong to one moment, and are left out.
fn shape(view: &Projection, shape: &Shape) -> Option<String> {
    let (ink, opacity) = (ink(shape.color), f32::from(shape.color.0[3]) / 255.0);
    let dashes = if shape.stroke == Stroke::Dashed { " stroke-dasharray=\"5 4\"" } else { "" };
    let edge = format!(
        "fill=\"none\" stroke=\"{ink}\" stroke-opacity=\"{opacity:.2}\" stroke-width=\"1.5\"{dashes}"
    );
    let fill = format!("fill=\"{ink}\" fill-opacity=\"{:.2}\"", 0.45 * opacity);
    let paint = if shape.stroke == Stroke::Solid { &fill } else { &edge };
    let polygon = |corners: &[Vec2]| format!("<polygon {paint} points=\"{}\"/>\n", coordinates(corners));
    Some(match &shape.form {
        Form::Line(points) => {
            format!("<polyline {edge} points=\"{}\"/>\n", view.line(points.iter().copied())?)
        }
        Form::Circle { center, radius } => {
            let Vec2 { x, y } = view.project(*center);
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{:.1}\" {paint}/>\n", view.length(*radius))
        }
        Form::Box { from, to } => {
            let (a, b) = (view.project(*from), view.project(*to));
            polygon(&[a, a.with_x(b.x), b, b.with_x(a.x)])
        }
        Form::Polygon(corners) if corners.len() > 2 => {
            polygon(&Vec::from_iter(corners.iter().map(|&corner| view.project(corner))))
        }
        Form::Mesh(triangles) => {
            triangles.iter().map(|corners| polygon(&corners.map(|at| view.project(at)))).collect()
        }
        Form::Label(_) => String::new(),
        _ => return None,
    })
}

fn body(view: &Projection, body: &Body) -> String {
    let (at, ink) = (view.project(body.at), ink(body.color));
    let (smallest, opacity) = match &body.look {
        Look::Lamp => return String::new(),
        Look::Boxes(boxes) => {
            let faces: String = boxes.iter().map(|part| faces(view, body, part)).collect();
            return format!(
                "<path fill=\"{ink}\" fill-opacity=\"0.35\" fill-rule=\"nonzero\" d=\"{faces}\"/>\n"
            );
        }
        Look::Rock => (1.0, 0.35),
        _ => (2.5, 1.0),
    };
    let radius = view.length(body.radius).max(smallest);
    format!(
        "<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"{radius:.1}\" fill=\"{ink}\" fill-opacity=\"{opacity}\"/>\n",
        at.x, at.y
    )
}

/// Draws the three faces of a box that point at the viewer, which together fill its outline.
fn faces(view: &Projection, body: &Body, part: &Cuboid) -> String {
    let (forward, up) = (Vec3::from(body.facing).normalize_or(Vec3::X), Vec3::from(body.up));
    let frame = Mat3::from_cols(forward, up, forward.cross(up));
    let towards = frame.transpose() * Vec3::X.cross(view.down);
    let face = |axis: usize| {
        let [out, along, across] =
            [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * Vec3::from(part.half));
        let middle = Vec3::from(part.center) + out * 1f32.copysign(towards[axis]);
        let corners = [along + across, along - across, -along - across, across - along];
        let mut corners = corners.map(|corner| view.project(Vec3::from(body.at) + frame * (middle + corner)));
        // Faces that wind opposite ways would cancel where they overlap.
        if (corners[1] - corners[0]).perp_dot(corners[2] - corners[1]) < 0.0 {
            corners.reverse();
        }
        format!("M{}L{}z", coordinates(&corners[..1]), coordinates(&corners[1..]))
    };
    (0..3).map(face).collect()
}

/// Escapes a user's text for XML, and truncates it to `max_chars` characters.
fn escape(text: &str, max_chars: usize) -> String {
    let mut escaped = String::new();
    for character in text.chars().take(max_chars) {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                escaped.push(char::REPLACEMENT_CHARACTER)
            }
            _ => escaped.push(character),
        }
    }
    if text.chars().nth(max_chars).is_some() { escaped + "…" } else { escaped }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_at_one_place_move_down_and_are_left_out_when_there_is_no_room() {
        let view =
            Projection { label: "", down: Vec3::Y, centre: Vec3::ZERO, scale: 1.0, top: 0.0, height: 100.0 };
        let body = |id: u64| {
            Body::thing(id, [if id < 5 { 0.0 } else { 300.0 }, 0.0]).radius(3.0).name(format!("ship {id}"))
        };
        let bodies = Vec::from_iter((0..6).map(body));
        let kept = [
            (600.0, 65.0, "ship 0"),
            (600.0, 77.0, "ship 1"),
            (600.0, 89.0, "ship 2"),
            (900.0, 65.0, "ship 5"),
        ];
        let expected = kept.map(|(x, y, name)| text(Vec2::new(x, y), name)).concat();
        assert_eq!(labels(&view, &[], &Vec::from_iter(&bodies)), expected);
    }
}
