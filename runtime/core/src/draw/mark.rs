//! Things that happen at one moment, such as a hit or a death.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Color, Point, Subject, point};

/// The symbol of a [`Mark`], on the timeline and in a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Icon {
    /// A dot.
    #[default]
    Dot,
    /// A thin upright line, for something that happens often.
    Bar,
    /// A ring.
    Ring,
    /// A cross.
    Cross,
    /// A cross on a disc.
    Death,
    /// A triangle that points down.
    Down,
    /// A triangle that points to the right.
    Forward,
}

/// How a [`Flash`] looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FlashStyle {
    /// A glow that fades.
    Glow,
    /// An explosion, with sparks.
    Blast,
    /// A ring that spreads, as a noise does.
    Ripple,
}

/// How a mark shows in the view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flash {
    /// How it looks.
    pub style: FlashStyle,
    /// How far it spreads.
    pub radius: f32,
    /// How long it lasts, in seconds.
    pub seconds: f32,
}

/// How the subject of a mark left the game for good.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// Words that follow the mark's label, such as "by a shot from the tower".
    pub cause: String,
    /// Who did it.
    pub by: Option<Subject>,
}

/// Something that happened. Give it to [`Engine::mark`](crate::Engine::mark).
///
/// A mark with a subject shows on that subject's timeline. One with a place shows in pictures, and one with a flash
/// in the view too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use = "give it to `Engine::mark`"]
pub struct Mark {
    /// What happened, such as "was hit". Marks with one label are one kind.
    pub label: Cow<'static, str>,
    /// To whom it happened.
    pub subject: Option<Subject>,
    /// Where it happened.
    pub at: Option<Point>,
    /// Its colour.
    pub color: Color,
    /// Its symbol.
    pub icon: Icon,
    /// How it shows in the view.
    pub flash: Option<Flash>,
    /// Present if it was the end of its subject.
    pub ending: Option<Box<Ending>>,
    /// Whether it is too common to be named in the view or shown in a picture.
    pub is_minor: bool,
}

impl Mark {
    /// Creates a mark that says what happened, such as "was hit".
    pub fn new(label: impl Into<Cow<'static, str>>) -> Self {
        Self {
            label: label.into(),
            subject: None,
            at: None,
            color: Color::YELLOW,
            icon: Icon::Dot,
            flash: None,
            ending: None,
            is_minor: false,
        }
    }

    /// Sets the [`subject`](#structfield.subject).
    pub fn on(self, subject: impl Into<Subject>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    /// Sets the [place](#structfield.at).
    pub fn at<const N: usize>(self, at: impl Into<[f32; N]>) -> Self {
        Self { at: Some(point(at)), ..self }
    }

    /// Sets the [`color`](#structfield.color).
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the [`icon`](#structfield.icon).
    pub fn icon(self, icon: Icon) -> Self {
        Self { icon, ..self }
    }

    /// Shows the mark in the view for `seconds`, spreading to `radius`. It needs a [place](Self::at).
    pub fn flash(self, style: FlashStyle, radius: f32, seconds: f32) -> Self {
        Self { flash: Some(Flash { style, radius, seconds }), ..self }
    }

    /// Makes the mark the end of its subject, in red with [`Icon::Death`]. `cause` follows the label, as in "died" and
    /// "of hunger". The editor lists such subjects first, and a click goes to the seconds before.
    pub fn ending(self, cause: impl Into<String>, by: Option<Subject>) -> Self {
        let ending = Some(Box::new(Ending { cause: cause.into(), by }));
        Self { ending, icon: Icon::Death, color: Color::RED, ..self }
    }

    /// Sets [`is_minor`](#structfield.is_minor).
    pub fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }
}
