//! How a debugger holds the agents still. The engine knows it only through this.

use super::Engine;
use crate::{Host, Report};

/// Whether ticks run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pause {
    #[default]
    Off,
    On,
    /// Off for one frame that has ticks, which in a game with a fixed step may not be the next.
    StepAsked,
    /// That frame has begun; the next update pauses again.
    StepTaken,
}

impl Pause {
    /// Whether the tick that is about to run must do nothing.
    #[inline]
    pub(super) fn holds_tick(&mut self) -> bool {
        cfg!(feature = "link") && *self != Self::Off && self.holds_or_steps()
    }

    #[cold]
    fn holds_or_steps(&mut self) -> bool {
        if *self == Self::StepAsked {
            *self = Self::StepTaken;
        }
        *self == Self::On
    }
}

/// Served once a frame, from [`Engine::update`].
pub(crate) trait Debugger<H: Host>: Send {
    /// Whether it has taken over the pause and the observer.
    #[cfg(feature = "link")]
    fn is_attached(&self) -> bool;

    /// `report` is that of this update so far, and gets that of an edit.
    fn serve(&mut self, engine: &mut Engine<H>, report: &mut Option<Report>);
}
