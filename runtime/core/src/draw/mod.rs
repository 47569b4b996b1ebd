//! A game's world as plain data: bodies, shapes and marks.
//!
//! One [`Drawing`] serves the editor's 3D view and flat map, the SVG picture, the link and recordings. The game
//! describes what is there, and knows nothing of how it is painted.
//!
//! ```
//! use sortie::draw::{Body, Color, Drawing, Shape};
//!
//! let mut drawing = Drawing::default();
//! drawing.shape(Shape::rect([0.0, 0.0], [20.0, 12.0]).color(Color::GRAY).outlined());
//! drawing.body(Body::thing(1, [4.0, 3.0]).name("the well").radius(1.0).color(Color::BLUE));
//! assert_eq!(drawing.bodies[0].at, [4.0, 3.0, 0.0]);
//! ```
//!
//! A point is anything that converts to two or three `f32`, such as an array, a tuple, or glam's `Vec2` and `Vec3`.

mod body;
mod mark;
mod shape;

use serde::{Deserialize, Serialize};

pub use self::body::{Body, Cuboid, Look, Subject};
pub use self::mark::{Ending, Flash, FlashStyle, Icon, Mark};
pub use self::shape::{Anchor, Form, Shape, Stroke};

/// A position or a direction, in the game's own units. A 2D point has a third part of zero.
pub type Point = [f32; 3];

fn point<const N: usize>(given: impl Into<[f32; N]>) -> Point {
    const { assert!(N == 2 || N == 3, "a point has two or three parts") };
    let given = given.into();
    std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(0.0))
}

/// Red, green, blue and opacity, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

#[expect(missing_docs, reason = "the names say it all")]
impl Color {
    pub const WHITE: Self = Self::rgb(226, 230, 238);
    pub const GRAY: Self = Self::rgb(140, 148, 162);
    pub const BROWN: Self = Self::rgb(170, 128, 88);
    pub const RED: Self = Self::rgb(255, 104, 92);
    pub const ORANGE: Self = Self::rgb(255, 150, 60);
    pub const YELLOW: Self = Self::rgb(240, 205, 80);
    pub const GREEN: Self = Self::rgb(98, 214, 140);
    pub const CYAN: Self = Self::rgb(90, 215, 220);
    pub const BLUE: Self = Self::rgb(84, 164, 255);
    pub const PURPLE: Self = Self::rgb(196, 140, 250);
}

impl Color {
    /// Creates an opaque colour. The named colours suit the editor's dark background.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, u8::MAX])
    }

    /// Returns the colour with an opacity from 0 to 1.
    #[must_use]
    pub const fn opacity(mut self, opacity: f32) -> Self {
        self.0[3] = (opacity * 255.0) as u8;
        self
    }
}

/// How a world is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum View {
    /// A flat map, with x to the right and y up.
    #[default]
    Flat,
    /// A flat map, with x to the right and y down, as on a screen.
    FlatYDown,
    /// A 3D world in which y is up, as a flat map from above: x to the right and z down.
    Above,
    /// A 3D view of open space, in which y is up.
    Space,
}

impl View {
    /// Returns the world's direction that points down a flat map.
    pub fn down(self) -> Point {
        match self {
            Self::Flat => [0.0, -1.0, 0.0],
            Self::FlatYDown => [0.0, 1.0, 0.0],
            Self::Above | Self::Space => [0.0, 0.0, 1.0],
        }
    }
}

/// One moment of a world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drawing {
    /// How the world is looked at.
    pub view: View,
    /// The agents and other things that can move, be selected or leave a trail.
    pub bodies: Vec<Body>,
    /// Everything else, in the order of painting.
    pub shapes: Vec<Shape>,
    /// Lines of text for a corner of the view, such as the score.
    pub legend: Vec<(String, Color)>,
    selected: Option<Subject>,
    is_bodies_only: bool,
}

impl Drawing {
    /// Creates an empty drawing for a viewer who has selected `selected`.
    pub fn with_selection(selected: Option<Subject>) -> Self {
        Self { selected, ..Self::default() }
    }

    /// Creates an empty drawing that keeps only bodies, for tracks and checksums.
    pub fn bodies_only() -> Self {
        Self { is_bodies_only: true, ..Self::default() }
    }

    /// Returns whom the viewer has selected, so that the game can draw more about them.
    pub fn selected(&self) -> Option<Subject> {
        self.selected
    }

    /// Returns true if shapes and the legend will be dropped. A game with many shapes can then skip that work.
    pub fn is_bodies_only(&self) -> bool {
        self.is_bodies_only
    }

    /// Adds a body.
    pub fn body(&mut self, body: Body) {
        self.bodies.push(body);
    }

    /// Adds a shape.
    pub fn shape(&mut self, shape: Shape) {
        if !self.is_bodies_only {
            self.shapes.push(shape);
        }
    }

    /// Adds a line of text to the legend.
    pub fn legend(&mut self, text: impl Into<String>, color: Color) {
        if !self.is_bodies_only {
            self.legend.push((text.into(), color));
        }
    }
}
