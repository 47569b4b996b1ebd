//! The engine's interface to a debugger, and the pause that a debugger controls.

use super::Engine;
use crate::{Host, Report};

/// Whether ticks run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pause {
    #[default]
    Off,
    On,
    /// Ticks run for one frame, namely the next frame that has any. In a game with a fixed step, some frames have
    /// none.
    StepAsked,
    /// The stepped frame has begun, and the next update pauses again.
    StepTaken,
}

impl Pause {
    /// Whether the tick that is about to run must do nothing.
    #[inline]
    pub(super) fn skips_tick(&mut self) -> bool {
        cfg!(feature = "link") && *self != Self::Off && self.skips_or_steps()
    }

    #[cold]
    fn skips_or_steps(&mut self) -> bool {
        if *self == Self::StepAsked {
            *self = Self::StepTaken;
        }
        *self == Self::On
    }
}

/// A debugger, which [`Engine::update`] serves once a frame.
pub(crate) trait Debugger<H: Host>: Send {
    /// Whether the debugger has taken control of the pause and the observer.
    #[cfg(feature = "link")]
    fn is_attached(&self) -> bool;

    /// Handles the debugger's requests. `report` holds this update's report so far, and receives the report of any
    /// edit.
    fn serve(&mut self, engine: &mut Engine<H>, report: &mut Option<Report>);
}
