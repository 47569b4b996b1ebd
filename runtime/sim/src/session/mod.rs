//! The editor's conversation with a simulation. It is for the editor, and may change from one release to the next.
//!
//! The editor sends [`Request`]s and receives [`Message`]s over a [`Channel`], and never waits. At the other end a
//! server owns the game: on a thread if the game is built into the editor, or else in the game's own program, so that
//! a crash or a hang there cannot cost the editor any work. Long work, such as a comparison, is a [`Job`] with a
//! channel of its own.

mod channel;
mod job;
mod playback;
mod program;
mod protocol;
mod server;
mod wire;

pub use self::channel::{Backend, Channel};
pub use self::job::{Job, JobHandle, JobResult};
pub(crate) use self::program::serve;
pub use self::protocol::{Frame, Message, Request};
