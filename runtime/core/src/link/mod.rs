//! The debug link between a game and the editor.
//!
//! MessagePack frames over TCP on loopback. Neither side ever waits for the other: sockets do not
//! block, and the game speaks only when asked, so a stalled editor causes no traffic at all.

mod announcement;
mod client;
mod connection;
mod inspect;
mod listener;
mod messages;
mod packing;
mod recording;
mod session;
#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;

use self::listener::Listener;
use self::session::Session;
use crate::engine::{Debugger, Pause};
use crate::{Engine, Error, Host, Report};

/// The editor's end of the link. It changes with the protocol.
pub mod editor {
    pub use super::announcement::{Announcement, announcements_folder, state_folder};
    pub use super::client::{Client, Update};
    pub use super::connection::{Connection, MESSAGE_BYTES};
    pub use super::inspect::{PlaceCensus, Watched, toggle_breakpoint};
    pub use super::listener::Listener;
    pub use super::messages::{AGENTS_LISTED, AgentLine, GameState, LiveRecording, Request, SentFault};
    pub use super::packing::{Packed, Packer};
}

/// An engine's end of the link.
struct Link {
    listener: Listener,
    session: Option<Session>,
}

impl<H: Host> Engine<H> {
    /// Lets `sortie edit --attach` find this game as `name`, watch its agents, pause them and
    /// change their trees. [`update`](Self::update) does the work, and never waits for the editor.
    ///
    /// It listens on loopback only, for a token that it leaves in a file which only this user can
    /// read. An attached editor takes over [`observe`](Self::observe), [`take_traces`](Self::take_traces),
    /// the breakpoints and profiling. Unless the game [records](Self::record), the editor may also start a
    /// recording, in a private file that is deleted when it leaves. This call replaces any earlier link.
    ///
    /// ```no_run
    /// # use sortie::{Engine, Host, Leaves, Sources};
    /// # struct Game;
    /// # impl Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # fn move_the_world() {}
    /// # fn main() -> Result<(), sortie::Error> {
    /// let mut engine = Engine::new(Leaves::<Game>::new());
    /// eprintln!("{}", engine.load(&Sources::read("trees")?));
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
        let link = Link { listener: Listener::open(name, folder)?, session: None };
        if self.debugger.replace(Box::new(link)).is_some_and(|old| old.is_attached()) {
            self.forget_editor();
        }
        Ok(())
    }

    /// The game goes on at full speed, with the trees as the editor left them.
    fn forget_editor(&mut self) {
        self.pause = Pause::Off;
        self.observer.forget_tools();
        recording::stop(self);
    }
}

impl<H: Host> Debugger<H> for Link {
    fn is_attached(&self) -> bool {
        self.session.is_some()
    }

    fn serve(&mut self, engine: &mut Engine<H>, report: &mut Option<Report>) {
        if let Some(connection) = self.listener.admit(self.session.is_some()) {
            self.session = Session::begin(connection, engine.leaves.manifest()).ok();
        }
        let posted = &self.listener.posted;
        if self.session.take_if(|session| session.serve(engine, posted, report).is_err()).is_some() {
            engine.forget_editor();
        }
    }
}
