//! The debug link between a game and the editor.
//!
//! MessagePack frames over TCP on loopback. Neither side ever waits for the other: sockets do not
//! block, and the game speaks only when asked, so a stalled editor causes no traffic at all.

mod announcement;
mod client;
mod door;
mod glance;
mod messages;
mod session;
#[cfg(test)]
mod tests;
mod wire;

use std::io;
use std::path::Path;

use self::door::Door;
use self::session::Session;
use crate::{Engine, Error, Host, Report};

/// The editor's end of the link. It changes with the protocol, and is not part of the API.
pub mod editor {
    pub use super::announcement::{Announcement, announcements_folder, state_folder};
    pub use super::client::{Client, News};
    pub use super::glance::{Fleet, Watched, toggle_breakpoint};
    pub use super::messages::{AGENTS_LISTED, AgentLine, Request, Standing};
}

/// An engine's end of the link.
#[derive(Default)]
pub(crate) struct Link {
    pub(crate) gate: Gate,
    door: Option<Door>,
    session: Option<Session>,
}

/// Whether ticks run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Gate {
    #[default]
    Open,
    Closed,
    /// Open for one frame that has ticks, which in a game with a fixed step may not be the next.
    Ajar,
    /// That frame has begun; the next update closes the gate.
    Passed,
}

impl Gate {
    /// Whether a tick must do nothing.
    #[inline]
    pub(crate) fn holds_tick(&mut self) -> bool {
        *self != Self::Open && self.holds_or_passes()
    }

    #[cold]
    fn holds_or_passes(&mut self) -> bool {
        if *self == Self::Ajar {
            *self = Self::Passed;
        }
        *self == Self::Closed
    }
}

impl<H: Host> Engine<H> {
    /// Lets `sortie edit --attach` find this game as `name`, watch its agents, pause them and
    /// change their trees. [`update`](Self::update) does the work, and never waits for the editor.
    ///
    /// It listens on loopback only, for a token that it leaves in a file which only this user can
    /// read. An attached editor takes over [`observe`](Self::observe), [`take_traces`](Self::take_traces),
    /// the breakpoints and profiling. It replaces any earlier link.
    ///
    /// ```no_run
    /// # use sortie::{Engine, Host, Leaves, Sources};
    /// # struct Game;
    /// # impl Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # fn move_the_world() {}
    /// # fn main() -> Result<(), sortie::Error> {
    /// let mut engine = Engine::new(Leaves::<Game>::new());
    /// engine.load(&Sources::read("trees")?);
    /// engine.listen("bakery")?; // The one line.
    /// let baker = engine.spawn("baker")?;
    /// loop {
    ///     // This serves the editor, so call it on every frame, also while paused.
    ///     if let Some(report) = engine.update() {
    ///         eprintln!("{report}");
    ///     }
    ///     if !engine.is_paused() {
    ///         engine.tick(baker, (), &(), 0.016);
    ///         move_the_world();
    ///     }
    /// }
    /// # }
    /// ```
    ///
    /// # Errors
    /// If no port can be opened, or that file cannot be written.
    pub fn listen(&mut self, name: &str) -> Result<(), Error> {
        let folder = announcement::announcements_folder(announcement::state_folder().as_deref())?;
        Ok(self.listen_in(name, &folder)?)
    }

    /// [`listen`](Self::listen), announced in another folder.
    fn listen_in(&mut self, name: &str, folder: &Path) -> io::Result<()> {
        self.link.door = Some(Door::open(name, folder)?);
        if self.link.session.take().is_some() {
            self.forget_editor();
        }
        Ok(())
    }

    /// `report` is that of this update so far, and gets that of an edit.
    pub(crate) fn serve_link(&mut self, report: &mut Option<Report>) {
        let Some(door) = &mut self.link.door else { return };
        if let Some(wire) = door.admit(self.link.session.is_some()) {
            self.link.session = Session::begin(wire, self.leaves.manifest()).ok();
        }
        let Some(mut session) = self.link.session.take() else { return };
        match session.serve(self, report) {
            Ok(()) => self.link.session = Some(session),
            Err(_) => self.forget_editor(),
        }
    }

    /// The game goes on at full speed, with the trees as the editor left them.
    fn forget_editor(&mut self) {
        self.link.gate = Gate::Open;
        self.observer = Default::default();
    }
}
