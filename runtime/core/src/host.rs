//! The types of a game, and the result of a tick.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names the types that a game's leaves work with.
///
/// ```
/// # struct Guard; struct Level; enum Order {}
/// struct Game;
///
/// impl sortie::Host for Game {
///     type Agent<'a> = &'a mut Guard;
///     type World<'w> = Level;
///     type Command = Order;
/// }
/// ```
pub trait Host: Sized + 'static {
    /// One agent, as the engine borrows it for a tick: a `&mut`, or a row of an ECS.
    type Agent<'a>;
    /// What all agents share. Leaves only read it.
    type World<'w>: ?Sized;
    /// A change to the world that a leaf asks for. Use `()` if there are none.
    type Command;
}

/// The result of ticking a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The node goes on at the next tick.
    Running,
    /// The node has finished, and succeeded.
    Success,
    /// The node has finished, and failed.
    Failure,
}

impl Status {
    /// The result that `letter` stands for in a script.
    pub(crate) fn of_letter(letter: char) -> Option<Self> {
        match letter {
            'R' => Some(Self::Running),
            'S' => Some(Self::Success),
            'F' => Some(Self::Failure),
            _ => None,
        }
    }
}

/// `Success` for true, `Failure` for false.
impl From<bool> for Status {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
