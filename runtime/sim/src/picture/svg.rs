//! Draws tracks as SVG.
//!
//! The output uses only what ImageMagick's built-in renderer gets right. That renderer fills any shape that has an
//! `opacity`, outlines any shape without a `stroke`, and gives up at a shape with too few points.

use glam::{Vec2, Vec3};
use sortie_drones::geometry::{Frame, HullBox};
use sortie_drones::{Kind, Team};

use super::Tracks;
use crate::{Arena, Body, EventKind};

const WIDTH: f32 = 1200.0;
const MARGIN: f32 = 30.0;
const HEADER: f32 = 76.0;
/// The minimum and maximum height of a projection's contents, in pixels.
const VIEW_HEIGHT: (f32, f32) = (90.0, 700.0);
const PALETTE: [&str; 6] = ["#2f74d0", "#d6453d", "#2c9a5b", "#b8860b", "#8a56c2", "#128f9c"];
const MARKS: [(EventKind, &str); 3] = [
    (EventKind::Destroyed, "destroyed"),
    (EventKind::Collision, "collision"),
    (EventKind::Recovered, "recovered"),
];
const PREAMBLE: &str = r##"<style>text{font:14px sans-serif;fill:#333}</style>
<defs><path id="destroyed" d="M-4-4 4 4M-4 4 4-4" stroke="#111" stroke-width="1.8"/>
<circle id="collision" r="6" fill="none" stroke="#f08c00" stroke-width="2.2"/>
<path id="recovered" d="M0-4 4 0 0 4-4 0z" fill="#2c9a5b" stroke="#fff" stroke-width=".6"/></defs>
<g stroke="none"><rect width="100%" height="100%" fill="#fff"/>
"##;

/// One of the two projections. Both have x to the right, at one scale.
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
    fn project(&self, point: Vec3) -> Vec2 {
        let offset = (point - self.centre) * self.scale;
        Vec2::new(WIDTH / 2.0 + offset.x, self.top + self.height / 2.0 + offset.dot(self.down))
    }

    /// Projects `points`, and skips any that would overlap the previous point on the page.
    fn line(&self, points: impl Iterator<Item = Vec3>) -> Vec<Vec2> {
        let mut points: Vec<_> = points.map(|point| self.project(point)).collect();
        points.dedup_by(|a, b| a.distance(*b) < 1.5);
        points
    }
}

fn coordinates(points: &[Vec2]) -> String {
    points.iter().map(|point| format!("{:.1},{:.1} ", point.x, point.y)).collect()
}

pub(super) fn draw(tracks: &Tracks, arena: &Arena, title: &str) -> String {
    let (low, high) = bounds(tracks, arena);
    let size = (high - low).max(Vec3::splat(50.0));
    let scale = ((WIDTH - 4.0 * MARGIN) / size.x).min(VIEW_HEIGHT.1 / size.y.max(size.z));
    let view = |label, down: Vec3, top| {
        let height = (size.dot(down.abs()) * scale).max(VIEW_HEIGHT.0) + 2.0 * MARGIN;
        Projection { label, down, centre: low.midpoint(high), scale, top, height }
    };
    let above = view("From above: x to the right, z down", Vec3::Z, HEADER);
    let side = view("From the side: x to the right, y up", Vec3::NEG_Y, above.top + above.height + 10.0);
    let height = (side.top + side.height + MARGIN).ceil();

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\">\n{PREAMBLE}"
    );
    svg += &header(tracks, arena, title);
    for view in [above, side] {
        svg += &panel(&view);
        for (body, points) in tracks.tracks.iter().filter_map(|(id, points)| Some((arena.body(*id)?, points)))
        {
            if !points.is_empty() {
                svg += &track(&view, arena, body, points, tracks.tracks.len());
            }
        }
        for (kind, name) in MARKS {
            for at in tracks.marks.iter().filter(|mark| mark.kind == kind).map(|mark| view.project(mark.at)) {
                svg += &format!("<use href=\"#{name}\" x=\"{:.1}\" y=\"{:.1}\"/>\n", at.x, at.y);
            }
        }
    }
    svg + "</g></svg>\n"
}

fn bounds(tracks: &Tracks, arena: &Arena) -> (Vec3, Vec3) {
    let spheres = tracks.tracks.iter().filter(|(_, points)| !points.is_empty()).flat_map(|(id, points)| {
        let last = arena.body(*id).map(|body| (body.contact().at, body.contact().radius));
        let is_rock = arena.body(*id).is_some_and(|body| body.contact().kind == Kind::Asteroid);
        points.iter().filter(move |_| !is_rock).map(|&point| (point, 0.0)).chain(last)
    });
    let boxes = spheres
        .chain(tracks.marks.iter().map(|mark| (mark.at, 0.0)))
        .map(|(at, radius)| (at - radius, at + radius));
    boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

fn header(tracks: &Tracks, arena: &Arena, title: &str) -> String {
    let (count, total) =
        (tracks.tracks.len(), arena.bodies().iter().filter(|body| body.mounted_on().is_none()).count());
    let mut caption = format!("{}: {} s, seed {}", escape(title, 60), arena.time(), arena.seed());
    if count < total {
        caption += &format!(", {count} of {total} bodies");
    }
    if tracks.mark_stride > 1 {
        caption += &format!(", one mark in {}", tracks.mark_stride);
    }
    let mut svg =
        format!("<text x=\"{MARGIN}\" y=\"32\" style=\"font-size:18px;font-weight:bold\">{caption}</text>\n");
    let mut x = MARGIN;
    let mut key = |symbol: String, label: String| {
        svg += &format!(
            "<g transform=\"translate({:.0} 55)\">{symbol}<text x=\"14\" y=\"5\">{label}</text></g>\n",
            x + 8.0
        );
        x += 44.0 + 8.0 * label.chars().count().min(14) as f32;
    };
    for (team, name) in (0..PALETTE.len() as u16).map(Team).zip(arena.teams()) {
        key(
            format!("<path d=\"M-8 0H8\" stroke=\"{}\" stroke-width=\"3\"/>", colour(arena, Some(team))),
            escape(name, 12),
        );
    }
    for (_, name) in MARKS {
        key(format!("<use href=\"#{name}\"/>"), name.to_owned());
    }
    svg
}

/// Draws a projection's background, label and scale bar.
fn panel(view: &Projection) -> String {
    let rough = 150.0 / view.scale;
    let power = 10f32.powf(rough.log10().floor());
    let metres =
        [5.0, 2.0].into_iter().map(|step| step * power).find(|&length| length <= rough).unwrap_or(power);
    let (top, right, length) = (view.top, WIDTH - MARGIN - 10.0, metres * view.scale);
    format!(
        "<rect x=\"{MARGIN}\" y=\"{top:.1}\" width=\"{}\" height=\"{:.1}\" rx=\"6\" fill=\"#f5f6f8\"/>\n\
         <text x=\"{}\" y=\"{label:.1}\">{}</text>\n\
         <path d=\"M{right} {:.1}h-{length:.1}\" stroke=\"#333\" stroke-width=\"2\"/>\
         <text x=\"{:.1}\" y=\"{label:.1}\" text-anchor=\"end\">{metres:.0} m</text>\n",
        WIDTH - 2.0 * MARGIN,
        view.height,
        MARGIN + 10.0,
        view.label,
        top + 15.0,
        right - length - 8.0,
        label = top + 20.0,
    )
}

fn track(view: &Projection, arena: &Arena, body: &Body, points: &[Vec3], track_count: usize) -> String {
    let (contact, colour) = (body.contact(), colour(arena, body.contact().team));
    let (at, radius) = (view.project(contact.at), contact.radius * view.scale);
    let disc = |radius: f32, opacity: f32| {
        format!(
            "<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"{radius:.1}\" fill=\"{colour}\" fill-opacity=\"{opacity}\"/>\n",
            at.x, at.y
        )
    };
    if contact.kind == Kind::Asteroid {
        return disc(radius.max(1.0), 0.35);
    }
    let (width, opacity) = if track_count > 30 { (0.7, 0.55) } else { (1.3, 0.8) };
    let line = view.line(points.iter().copied().chain([contact.at]));
    let mut svg = String::new();
    if line.len() > 1 {
        svg += &format!(
            "<polyline fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" stroke-opacity=\"{opacity}\" \
             stroke-linejoin=\"round\" points=\"{}\"/>\n",
            coordinates(&line)
        );
    }
    if let Some(hull) = arena.hull(contact.id) {
        let faces: String = hull.shape.boxes.iter().map(|part| faces(view, &hull.frame, part)).collect();
        svg += &format!(
            "<path fill=\"{colour}\" fill-opacity=\"{}\" fill-rule=\"nonzero\" d=\"{faces}\"/>\n",
            if body.is_alive() { 0.35 } else { 0.12 }
        );
    } else if body.is_alive() {
        svg += &disc(radius.max(2.5), 1.0);
    }
    svg
}

/// Draws the three faces of a box that point at the viewer, which together fill its outline.
fn faces(view: &Projection, frame: &Frame, part: &HullBox) -> String {
    let towards = frame.direction_to_local(Vec3::X.cross(view.down));
    let face = |axis: usize| {
        let [out, along, across] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * part.half);
        let middle = part.centre + out * 1f32.copysign(towards[axis]);
        let corners = [along + across, along - across, -along - across, across - along];
        let mut corners = corners.map(|corner| view.project(frame.to_world(middle + corner)));
        // Faces that wind opposite ways would cancel where they overlap.
        if (corners[1] - corners[0]).perp_dot(corners[2] - corners[1]) < 0.0 {
            corners.reverse();
        }
        format!("M{}L{}z", coordinates(&corners[..1]), coordinates(&corners[1..]))
    };
    (0..3).map(face).collect()
}

/// Returns a team's colour. A team that is named after a colour gets that colour.
fn colour(arena: &Arena, team: Option<Team>) -> &'static str {
    let Some(team) = team else { return "#6b7078" };
    let named = |name: &String| {
        ["blue", "red", "green", "gold", "purple", "teal"].iter().position(|colour| colour == name)
    };
    let mut free =
        (0..PALETTE.len()).filter(|&index| !arena.teams().iter().any(|name| named(name) == Some(index)));
    let (before, rest) = arena.teams().split_at(usize::from(team.0));
    let unnamed_before = before.iter().filter(|name| named(name).is_none()).count();
    PALETTE[rest
        .first()
        .and_then(named)
        .or_else(|| free.nth(unnamed_before))
        .unwrap_or(unnamed_before % PALETTE.len())]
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
