//! A moment as it is painted: between two steps, and without the numbers that cannot be painted.

use egui::Color32;
use glam::Vec3;
use sortie::draw::{Body, Color, Form, Look, Point, Subject};
use sortie_sim::timeline::{Loss, Moment};

/// Coordinates beyond this are taken for mistakes, as NaN is. Squares of smaller ones cannot overflow.
const WORLD_LIMIT: f32 = 1e9;

pub(crate) fn color32(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Returns false for a point that is huge, infinite or NaN.
pub(super) fn is_usable(point: Vec3) -> bool {
    point.abs().cmplt(Vec3::splat(WORLD_LIMIT)).all()
}

/// Returns a radius or a length, or zero if it is negative, huge or NaN.
pub(super) fn usable_size(size: f32) -> f32 {
    if (0.0..WORLD_LIMIT).contains(&size) { size } else { 0.0 }
}

/// Returns true for a pawn or a craft. These are painted larger than life, and simply in a crowd.
pub(super) fn is_figure(body: &Body) -> bool {
    matches!(body.look, Look::Pawn | Look::Craft(_))
}

/// Returns the corners of a box. Bit 0 of a corner's index chooses its x, bit 1 its y and bit 2 its z.
pub(super) fn box_corners(from: Point, to: Point) -> [Vec3; 8] {
    std::array::from_fn(|corner| {
        Vec3::from(std::array::from_fn(|axis| if corner >> axis & 1 == 0 { from[axis] } else { to[axis] }))
    })
}

pub(super) struct Scene<'m> {
    pub(super) moment: &'m Moment,
    /// The time that is painted, in seconds.
    pub(super) time: f64,
    /// How far that is past the moment's time, in seconds.
    lead: f32,
    /// Where the selected one was at this time, in the future that was last given up.
    pub(super) ghost: Option<Vec3>,
}

impl<'m> Scene<'m> {
    pub(super) fn new(moment: &'m Moment, lead: f32) -> Self {
        Self { moment, time: moment.time + f64::from(lead), lead, ghost: None }
    }

    /// Returns the bodies that are in the world.
    pub(super) fn bodies(&self) -> impl Iterator<Item = &'m Body> + use<'m> {
        self.moment.drawing.bodies.iter().filter(|body| is_present(body))
    }

    /// Returns the body of `subject`, if that is in the world.
    pub(super) fn body(&self, subject: Subject) -> Option<&'m Body> {
        self.moment.body(subject).filter(|body| is_present(body))
    }

    pub(super) fn selected_body(&self) -> Option<&'m Body> {
        self.body(self.moment.selected?)
    }

    /// Returns how the selected one ends, even if that is still to come.
    pub(super) fn selected_loss(&self) -> Option<&'m Loss> {
        self.moment.losses.get(&self.moment.selected?)
    }

    /// Returns where the selected one is, or where it left the world.
    pub(super) fn selected_place(&self) -> Option<Vec3> {
        let lost_at =
            self.selected_loss().filter(|loss| loss.tick <= self.moment.now).and_then(|loss| loss.at);
        let left_at = lost_at.or(self.moment.body(self.moment.selected?).map(|body| body.at));
        let place = self.selected_body().map(|body| self.place(body)).or(left_at.map(Vec3::from));
        place.filter(|&place| is_usable(place))
    }

    /// Returns how far something with `velocity` has moved since the moment.
    pub(super) fn drift(&self, velocity: Point) -> Vec3 {
        let drift = Vec3::from(velocity) * self.lead;
        if is_usable(drift) { drift } else { Vec3::ZERO }
    }

    pub(super) fn place(&self, body: &Body) -> Vec3 {
        Vec3::from(body.at) + self.drift(body.velocity)
    }

    pub(super) fn name(&self, subject: Subject) -> String {
        self.moment.listed(subject).map_or_else(|| subject.to_string(), |listed| listed.name.to_string())
    }

    /// Returns balls, each a center and a radius, that span the bodies, the shapes and the ghost.
    pub(super) fn extent(&self) -> Vec<(Vec3, f32)> {
        let mut balls = Vec::from_iter(self.bodies().map(|body| (body.at.into(), usable_size(body.radius))));
        for shape in &self.moment.drawing.shapes {
            match shape.form {
                Form::Circle { center, radius } => balls.push((center.into(), usable_size(radius))),
                Form::Box { from, to } => balls.extend(box_corners(from, to).map(|corner| (corner, 0.0))),
                _ => balls.extend(shape.extent().into_iter().map(|point| (Vec3::from(point), 0.0))),
            }
        }
        balls.extend(self.ghost.map(|at| (at, 0.0)));
        balls.retain(|&(center, _)| is_usable(center));
        balls
    }
}

fn is_present(body: &Body) -> bool {
    body.absence.is_none() && is_usable(body.at.into())
}
