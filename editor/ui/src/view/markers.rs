//! Rings that point things out, and the words that go with them.

use egui::{Color32, Pos2, Rect};
use glam::Vec3;
use sortie::draw::{Anchor, Color, Form, Shape, Stroke, Subject};

use super::bodies::radius_on_screen;
use super::brush::{Brush, spokes};
use super::effects::GHOST;
use super::legend::Tag;
use super::lens::{Lens, edges};
use super::scene::{Scene, color32, usable_size};
use crate::live::game::Overview;
use crate::theme;

/// How many ticks from now the ghost's place is looked for.
const GHOST_REACH: u64 = 32;
/// The radius of a pin on a point, in screen points.
const PIN_RADIUS: f32 = 4.5;
/// On a flat map, an area that is narrower than this many screen points has its label above it.
const LEAST_LABELLED_WIDTH: f32 = 80.0;

/// Paints the markers, and returns their tags and the labels of `shapes`, most important first.
pub(super) fn paint_markers(
    brush: &mut Brush,
    scene: &Scene,
    overview: &Overview,
    shapes: &[&Shape],
) -> Vec<Tag> {
    let mut markers = Markers { brush, scene, tags: Vec::new() };
    markers.selection(overview);
    shapes.iter().for_each(|shape| markers.pin(shape));
    for (_, mark) in scene.moment.trails.flashes.iter().rev() {
        if let Some(at) = mark.at.filter(|_| !mark.is_minor && mark.ending.is_none()) {
            markers.ring(markers.at_point(at.into(), 8.0), 16, color32(mark.color), Some(&mark.label));
        }
    }
    // A leaf's shapes come last, and its labels matter more than the scenery's.
    let is_flat = markers.brush.lens.is_flat;
    shapes.iter().rev().filter(|shape| !(is_flat && is_area(shape))).for_each(|shape| markers.label(shape));
    markers.tags
}

/// Returns the labels of the areas on a flat map, most important first. Each has one place, whoever is there.
pub(super) fn area_labels(lens: &Lens, scene: &Scene, shapes: &[&Shape]) -> Vec<Tag> {
    let label = |shape: &&Shape| {
        let (text, drift) = (shape.label.clone()?, scene.drift(shape.velocity));
        let project = |point| lens.project(Vec3::from(point) + drift);
        let area = match shape.form {
            Form::Circle { center, radius } => {
                let diameter = 2.0 * usable_size(radius) * lens.scale(center.into());
                Rect::from_center_size(project(center)?, egui::Vec2::splat(diameter))
            }
            _ => Rect::from_points(&Vec::from_iter(shape.extent().into_iter().filter_map(project))),
        };
        let above = area.center_top() - egui::vec2(0.0, 10.0);
        let at = if area.width() < LEAST_LABELLED_WIDTH { above } else { area.center() };
        lens.rect.contains(at).then(|| Tag { at, radius: 0.0, text, color: label_color(shape) })
    };
    shapes.iter().rev().filter(|shape| lens.is_flat && is_area(shape)).filter_map(label).collect()
}

fn is_area(shape: &Shape) -> bool {
    matches!(shape.form, Form::Circle { .. } | Form::Box { .. } | Form::Polygon(_) | Form::Mesh(_))
}

/// Scenery is often too dark for its own colour to be read as text.
fn label_color(shape: &Shape) -> Color32 {
    theme::mix(opaque(shape.color), theme::DARK.text, 0.4)
}

/// The center and the radius of a ring on the screen.
type Spot = (Pos2, f32);

struct Markers<'b, 'l, 'm> {
    brush: &'b mut Brush<'l>,
    scene: &'b Scene<'m>,
    tags: Vec<Tag>,
}

impl Markers<'_, '_, '_> {
    fn selection(&mut self, overview: &Overview) {
        let (scene, moment) = (self.scene, self.scene.moment);
        for &subject in &moment.group {
            self.ring(self.round_body(subject), 16, theme::DARK.accent.gamma_multiply(0.7), None);
        }
        let Some(selected) = moment.selected else { return };
        let tasks = overview.history.get(&overview.now).map(|record| record.activity.tasks.as_str());
        self.ring(self.round_body(selected), 28, theme::DARK.text, tasks);
        if let Some(at) = scene.ghost {
            self.ring(self.at_point(at, 6.0), 20, GHOST, Some("ghost"));
        }
        let Some(loss) = scene.selected_loss() else { return };
        if let Some(at) = loss.at.filter(|_| loss.tick <= moment.now) {
            let text = format!("{} here", loss.label);
            self.ring(self.at_point(at.into(), 9.0), 4, theme::DARK.error, Some(&text));
        }
        if let Some(killer) = loss.by {
            let text = format!("killer: {}", scene.name(killer));
            self.ring(self.round_body(killer), 28, theme::DARK.error, Some(&text));
        }
    }

    /// Paints `shape` if it is a pin.
    fn pin(&mut self, shape: &Shape) {
        let Form::Pin { on, corners, is_tethered } = shape.form else { return };
        let (scene, color, sides) = (self.scene, color32(shape.color), u32::from(corners.max(3)));
        // A body that is known by the game's id may have an agent too.
        let of_agent = |subject| {
            let Subject::Agent(agent) = subject else { return None };
            scene.moment.drawing.bodies.iter().find(|body| body.agent == Some(agent)).map(|body| body.subject)
        };
        let on_body = |subject| (scene.body(subject).map(|body| scene.place(body)), self.round_body(subject));
        let (place, spot) = match on {
            Anchor::Body(subject) => on_body(of_agent(subject).unwrap_or(subject)),
            Anchor::Entity(entity) => on_body(Subject::Thing(entity.0)),
            Anchor::Point(point) => {
                let place = Vec3::from(point) + scene.drift(shape.velocity);
                (Some(place), self.at_point(place, PIN_RADIUS))
            }
        };
        if is_tethered && let (Some(body), Some(place)) = (scene.selected_body(), place) {
            self.brush.dashes(
                self.brush.lens.segment(scene.place(body), place),
                1.0,
                color.gamma_multiply(0.55),
            );
        }
        match spot {
            Some((at, radius)) if shape.stroke == Stroke::Dashed => {
                let rim = Vec::from_iter(spokes(sides).map(|spoke| at + spoke * radius));
                self.brush.dashes(edges(&rim), 1.2, color);
            }
            _ => self.ring(spot, sides, color, None),
        }
        self.tag(spot, opaque(shape.color), shape.label.as_deref());
    }

    /// Adds the label of `shape`, unless that is a pin. It goes at a line's end, or in an area's middle.
    fn label(&mut self, shape: &Shape) {
        let Some(text) = &shape.label else { return };
        let (point, radius) = match &shape.form {
            Form::Line(points) => (points.last().map(|&point| Vec3::from(point)), PIN_RADIUS),
            Form::Streak { at, .. } => (Some(Vec3::from(*at)), PIN_RADIUS),
            _ => {
                let points = shape.extent();
                let sum: Vec3 = points.iter().map(|&point| Vec3::from(point)).sum();
                ((!points.is_empty()).then(|| sum / points.len() as f32), 0.0)
            }
        };
        let spot = point.and_then(|point| self.at_point(point + self.scene.drift(shape.velocity), radius));
        self.tag(spot, label_color(shape), Some(text));
    }

    fn round_body(&self, subject: Subject) -> Option<Spot> {
        let (lens, body) = (self.brush.lens, self.scene.body(subject)?);
        let at = self.scene.place(body);
        let radius = 1.3 * radius_on_screen(lens, body, at) + 5.0;
        self.at_point(at, radius.min(if lens.is_flat { 200.0 } else { 60.0 }))
    }

    fn at_point(&self, point: Vec3, radius: f32) -> Option<Spot> {
        Some((self.brush.lens.project_within(point, radius)?, radius))
    }

    fn ring(&mut self, spot: Option<Spot>, sides: u32, color: Color32, text: Option<&str>) {
        if let Some((at, radius)) = spot {
            self.brush.ring(at, radius, sides, color.gamma_multiply(0.85));
        }
        self.tag(spot, color, text);
    }

    fn tag(&mut self, spot: Option<Spot>, color: Color32, text: Option<&str>) {
        if let (Some((at, radius)), Some(text)) = (spot, text.filter(|text| !text.is_empty())) {
            self.tags.push(Tag { at, radius, text: text.to_owned(), color });
        }
    }
}

fn opaque(color: Color) -> Color32 {
    color32(color.opacity(1.0))
}

/// Returns the ghost's place at the nearest tick that has one.
pub(super) fn ghost_place(overview: &Overview) -> Option<Vec3> {
    let now = overview.now;
    let near = overview.ghost.range(now.saturating_sub(GHOST_REACH)..=now.saturating_add(GHOST_REACH));
    let places = near.filter_map(|(tick, record)| Some((tick.abs_diff(now), record.at?)));
    let (_, at) = places.min_by_key(|&(ticks_away, _)| ticks_away)?;
    overview.ghost.contains_key(&now).then_some(at.into())
}
