//! Recordings: what every agent did, in a file that opens without the game.
//!
//! Start one with [`Engine::record`](crate::Engine::record). `sortie edit FILE` and `sortie why FILE` read it, and so
//! can your own tools, through [`Recording`].
//!
//! A recording holds what happened, and not inputs to run again, so the game need not be deterministic. Its time is
//! counted in **frames**. A frame begins when an agent is ticked that has been ticked in the last one already, and
//! lasts the `dt` of that tick. So the time goes on through a restore.
//!
//! The work has three stages. On the game's thread, the `tap` copies each page's log and vars into a packet, in bulk.
//! On a thread of its own, the `encoder` turns pages into one stream for each agent, in which a tick that repeats the
//! last costs nothing. About once a second the `writer` compresses those streams and appends them as one chunk. A
//! chunk needs no other, so a file that is cut short opens up to the cut, and its oldest chunks can be dropped.

mod cursor;
mod encoder;
mod format;
mod packet;
mod reader;
mod stuck;
mod tap;
mod writer;

use std::path::{Path, PathBuf};

pub use self::cursor::RecordedTick;
pub use self::format::{Ending, Member};
pub use self::reader::{Recording, RecordingError};
pub use self::stuck::{Stuck, StuckKind};
pub(crate) use self::tap::Tap;

/// How to record. A path converts to the default options.
///
/// ```
/// use sortie::recording::RecordOptions;
///
/// let options = RecordOptions::new("last_game.sortie").with_limit(2 << 30).with_reasons_for(1000);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct RecordOptions {
    path: PathBuf,
    limit: u64,
    reasons: u32,
    drawing_seconds: f64,
    waits: bool,
}

impl RecordOptions {
    /// Creates the default options for a recording at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), limit: 512 << 20, reasons: 256, drawing_seconds: 0.2, waits: false }
    }

    /// Sets the most bytes in the file; the default is 512 MiB. At the limit, the older half is dropped.
    pub fn with_limit(self, bytes: u64) -> Self {
        Self { limit: bytes, ..self }
    }

    /// Sets how many agents explain themselves; the default is 256. Explaining costs far more than all the rest.
    ///
    /// The agents that were spawned first get reasons, and then those that take their places. An
    /// [observed](crate::Engine::observe) agent has them too.
    pub fn with_reasons_for(self, agents: u32) -> Self {
        Self { reasons: agents, ..self }
    }

    /// Sets the game time between two [drawings](crate::Engine::draw), in seconds; the default is 0.2.
    pub fn with_drawing_every(self, seconds: f64) -> Self {
        Self { drawing_seconds: seconds, ..self }
    }

    /// Makes the game wait when the disk falls behind. By default the game goes on, and the recording gets a gap.
    /// Use this for a game that runs faster than real time.
    pub fn without_gaps(self) -> Self {
        Self { waits: true, ..self }
    }
}

impl<P: AsRef<Path>> From<P> for RecordOptions {
    fn from(path: P) -> Self {
        Self::new(path.as_ref())
    }
}
