//! Scenery and annotations: the parts of a drawing that have no identity.

use serde::{Deserialize, Serialize};

use super::{Color, Point, Subject, point};
use crate::EntityId;

/// The geometry of a [`Shape`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// A line through these points.
    Line(Vec<Point>),
    /// A circle on a flat map, and a ball in 3D.
    Circle {
        /// The middle.
        center: Point,
        /// The radius.
        radius: f32,
    },
    /// A box along the axes. With no depth it is a rectangle.
    Box {
        /// One corner.
        from: Point,
        /// The opposite corner.
        to: Point,
    },
    /// A polygon, all of which can be seen from its first corner. Any convex polygon and any cone of sight is one.
    Polygon(Vec<Point>),
    /// Any triangles.
    Mesh(Vec<[Point; 3]>),
    /// Only the shape's label, at this point.
    Label(Point),
    /// A ring that keeps its size on the screen, to point something out.
    Pin {
        /// What it points out.
        on: Anchor,
        /// The number of its corners. Many make it round.
        corners: u8,
        /// Whether a dashed line joins it to the selected body.
        is_tethered: bool,
    },
    /// A projectile, with a tail that points against the shape's velocity.
    Streak {
        /// Its head.
        at: Point,
        /// The length of its tail.
        length: f32,
        /// Whether its head glows, as a rocket's does.
        has_flame: bool,
    },
}

/// What a [pin](Form::Pin) points out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Anchor {
    /// A body, wherever it is.
    Body(Subject),
    /// A point.
    Point(Point),
    /// The body of an entity, if it has one: that of the agent that is [tied](crate::Engine::set_entity) to it, or else
    /// the [thing](super::Body::thing) with its id.
    Entity(EntityId),
}

/// How a [`Shape`] is painted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stroke {
    /// Filled, or for a line, unbroken.
    #[default]
    Solid,
    /// Only the edge.
    Outline,
    /// Only the edge, in dashes.
    Dashed,
}

/// A wall, a route, a cone of sight, a label or the like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use = "add it to a drawing"]
pub struct Shape {
    /// Its geometry.
    pub form: Form,
    /// Its colour.
    pub color: Color,
    /// How it is painted.
    pub stroke: Stroke,
    /// Its velocity in units a second, with which the view moves it smoothly between steps.
    pub velocity: Point,
    /// Text to show beside it.
    pub label: Option<String>,
}

impl From<Form> for Shape {
    fn from(form: Form) -> Self {
        Self { form, color: Color::GRAY, stroke: Stroke::Solid, velocity: [0.0; 3], label: None }
    }
}

impl Shape {
    /// Creates a line through `points`.
    pub fn line<const N: usize>(points: impl IntoIterator<Item: Into<[f32; N]>>) -> Self {
        Form::Line(points.into_iter().map(point).collect()).into()
    }

    /// Creates a circle, which is a ball in 3D.
    pub fn circle<const N: usize>(center: impl Into<[f32; N]>, radius: f32) -> Self {
        Form::Circle { center: point(center), radius }.into()
    }

    /// Creates a rectangle between two opposite corners, or with 3D corners a box.
    pub fn rect<const N: usize>(from: impl Into<[f32; N]>, to: impl Into<[f32; N]>) -> Self {
        Form::Box { from: point(from), to: point(to) }.into()
    }

    /// Creates a [polygon](Form::Polygon). Use [`mesh`](Self::mesh) for any other outline.
    pub fn polygon<const N: usize>(corners: impl IntoIterator<Item: Into<[f32; N]>>) -> Self {
        Form::Polygon(corners.into_iter().map(point).collect()).into()
    }

    /// Creates a mesh of triangles.
    pub fn mesh<const N: usize, P: Into<[f32; N]>>(triangles: impl IntoIterator<Item = [P; 3]>) -> Self {
        Form::Mesh(triangles.into_iter().map(|corners| corners.map(point)).collect()).into()
    }

    /// Creates a piece of text at a point.
    pub fn text<const N: usize>(at: impl Into<[f32; N]>, text: impl Into<String>) -> Self {
        Self::from(Form::Label(point(at))).label(text)
    }

    /// Creates a small diamond at a point, joined to the selected body by a dashed line. It suits a destination.
    pub fn pin<const N: usize>(at: impl Into<[f32; N]>) -> Self {
        Form::Pin { on: Anchor::Point(point(at)), corners: 4, is_tethered: true }.into()
    }

    /// Creates a diamond round a body, joined to the selected body by a dashed line. It suits a target.
    pub fn pin_on(body: impl Into<Subject>) -> Self {
        Form::Pin { on: Anchor::Body(body.into()), corners: 4, is_tethered: true }.into()
    }

    /// Sets the [`color`](#structfield.color).
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Paints only the edge.
    pub fn outlined(self) -> Self {
        Self { stroke: Stroke::Outline, ..self }
    }

    /// Paints only the edge, in dashes.
    pub fn dashed(self) -> Self {
        Self { stroke: Stroke::Dashed, ..self }
    }

    /// Sets the [`velocity`](#structfield.velocity).
    pub fn velocity<const N: usize>(self, velocity: impl Into<[f32; N]>) -> Self {
        Self { velocity: point(velocity), ..self }
    }

    /// Sets the [`label`](#structfield.label).
    pub fn label(self, text: impl Into<String>) -> Self {
        Self { label: Some(text.into()), ..self }
    }

    /// Returns points that span the shape, for fitting it into a view. Pins and streaks have none.
    pub fn extent(&self) -> Vec<Point> {
        match &self.form {
            Form::Line(points) | Form::Polygon(points) => points.clone(),
            Form::Circle { center, radius } => {
                vec![center.map(|part| part - radius), center.map(|part| part + radius)]
            }
            Form::Box { from, to } => vec![*from, *to],
            Form::Mesh(triangles) => triangles.as_flattened().to_vec(),
            Form::Label(at) => vec![*at],
            Form::Pin { .. } | Form::Streak { .. } => Vec::new(),
        }
    }
}
