//! A game's state between two steps, kept in memory so that a rewind need not replay from the start.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie::{Engine, Host, Snapshot};

use crate::GameResult;

/// Estimates of a snapshot's size in memory: for each agent, and for the first page of each tree.
const AGENT_BYTES: usize = 200;
const BASE_BYTES: usize = 16 << 10;

/// What [`Simulation::save`](crate::Simulation::save) returns. It never leaves the process. Clones share the data.
#[derive(Clone)]
pub struct Save {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

struct EngineAndWorld {
    agents: Snapshot,
    world: Result<Vec<u8>, String>,
}

impl Save {
    /// Saves the engine's agents, and all else that a step can change. A tuple of references works as `world`.
    pub fn new<H: Host>(engine: &Engine<H>, world: &impl Serialize) -> Self {
        let world = rmp_serde::to_vec_named(world).map_err(|cause| cause.to_string());
        let bytes = BASE_BYTES + AGENT_BYTES * engine.agents().count() + world.as_ref().map_or(0, Vec::len);
        Self::of_value(EngineAndWorld { agents: engine.snapshot(), world }, bytes)
    }

    /// Puts the agents back into `engine`, and returns the world that [`new`](Self::new) was given.
    ///
    /// # Errors
    /// If the world or a task's state could not be written, or cannot be read as a `W`.
    pub fn restore<H: Host, W: DeserializeOwned>(&self, engine: &mut Engine<H>) -> GameResult<W> {
        let EngineAndWorld { agents, world } = self.value()?;
        let world = rmp_serde::from_slice(world.as_ref().map_err(String::as_str)?)?;
        // The engine has the trees that were saved, so the report has nothing to say.
        _ = engine.restore(agents)?;
        Ok(world)
    }

    /// Wraps a snapshot of the game's own kind, which takes about `bytes` of memory and includes the agents. Use it
    /// in place of [`new`](Self::new) if the game has no serde, or clones faster than it serialises.
    pub fn of_value(value: impl Any + Send + Sync, bytes: usize) -> Self {
        Self { value: Arc::new(value), bytes }
    }

    /// Returns what [`of_value`](Self::of_value) was given.
    ///
    /// # Errors
    /// If that was of another type.
    pub fn value<T: Any>(&self) -> GameResult<&T> {
        Ok(self.value.downcast_ref().ok_or("`save` and `restore` disagree on the type of the save")?)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save").field("bytes", &self.bytes).finish_non_exhaustive()
    }
}
