//! A battle at one moment, to go back to or to go on from in another process.

mod file;
mod sanity;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie::{Engine, GroupId, Leaves, Report, Sources};

pub use file::SnapshotError;

use crate::world::World;
use crate::{Arena, ArenaHost, Error, Options};

/// About what the engine's snapshot holds for an agent on a stock tree, in bytes.
const AGENT_BYTES: usize = 200;
/// About what a squadron holds for each of its ships, in bytes.
const SEAT_BYTES: usize = 40;

/// A whole battle between two steps: its world, its agents and the text of its trees. Clones share it.
///
/// ```
/// use sortie_arena::{Arena, Options, Scenario, Snapshot};
///
/// let (files, options) = (sortie_trees::sources(), Options::default());
/// let mut arena = Arena::new(&Scenario::read(files.get("skirmish").unwrap())?, &files, &options)?;
/// let bytes = arena.snapshot().to_bytes();
/// arena.step();
///
/// let (mut resumed, _report) = Arena::resume(&Snapshot::from_bytes(&bytes)?, &files, &options)?;
/// resumed.step();
/// assert_eq!(resumed.hash(), arena.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Snapshot(Arc<State>);

/// The names of its fields, and of all the fields within them, are a stored format: see [`mod@file`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct State {
    world: World,
    agents: sortie::Snapshot,
    /// False before version 3, when the ships of all teams were in the common group.
    #[serde(default)]
    has_team_groups: bool,
}

impl State {
    /// Puts the saved agents in `engine`, each in the group of its team.
    fn restore_agents(&self, engine: &mut Engine<ArenaHost>) -> Result<Report, SnapshotError> {
        let report = engine.restore(&self.agents).map_err(SnapshotError::Agents)?;
        if !self.has_team_groups {
            for body in &self.world.bodies {
                if let Some(agent) = body.agent.filter(|&agent| engine.group(agent) == Some(GroupId::COMMON))
                {
                    engine.carry_to_group(agent, body.group()).map_err(SnapshotError::Agents)?;
                }
            }
        }
        Ok(report)
    }
}

impl Snapshot {
    /// The steps that had been flown.
    pub fn steps(&self) -> u64 {
        self.0.world.steps
    }

    /// The seconds that had been flown.
    pub fn time(&self) -> f64 {
        self.0.world.time()
    }

    /// The trees as they were.
    pub fn trees(&self) -> &Sources {
        self.0.agents.trees()
    }

    /// An estimate of the memory that it holds. The trees' text is shared with the arena, and not counted.
    #[doc(hidden)]
    pub fn bytes_in_memory(&self) -> usize {
        let world = &self.0.world;
        let agents = world.bodies.iter().filter(|body| body.agent.is_some()).count();
        let seats = world.bodies.iter().filter(|body| body.seat.is_some()).count();
        size_of::<State>()
            + agents * AGENT_BYTES
            + seats * SEAT_BYTES
            + size_of_val(&*world.classes)
            + size_of_val(&*world.bodies)
            + size_of_val(&*world.pilots)
            + size_of_val(&*world.squadrons)
            + size_of_val(&*world.projectiles)
            + size_of_val(&*world.touching)
            + size_of_val(&*world.script)
            + size_of_val(&*world.dispatches)
            + size_of_val(&*world.arrivals)
            + size_of_val(&*world.events)
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("time", &self.time()).finish_non_exhaustive()
    }
}

impl Arena {
    /// The battle as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(Arc::new(State {
            world: self.world.clone(),
            agents: self.engine.snapshot(),
            has_team_groups: true,
        }))
    }

    /// Goes to the moment of `snapshot`, and keeps the trees that the arena has now. Where they
    /// differ from the snapshot's, a hot reload follows, and the report tells of it.
    ///
    /// Breakpoints, watches and the number of threads stay. After an error nothing has changed.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Report, Error> {
        let report = snapshot.0.restore_agents(&mut self.engine)?;
        self.replace_world(snapshot.0.world.clone());
        Ok(report)
    }

    /// A new arena that goes on from `snapshot`. Each of `trees` that differs from the snapshot's
    /// is then hot-reloaded, and the report tells of it; give none to go on exactly as before.
    ///
    /// Of the options, only `threads` and `seconds`, the scenario's whole length, can still change.
    pub fn resume(snapshot: &Snapshot, trees: &Sources, options: &Options) -> Result<(Self, Report), Error> {
        Self::resume_with_leaves(snapshot, trees, options, sortie_drones::leaves())
    }

    /// The same with other leaves, as in [`with_leaves`](Self::with_leaves).
    pub fn resume_with_leaves(
        snapshot: &Snapshot,
        trees: &Sources,
        options: &Options,
        leaves: Leaves<ArenaHost>,
    ) -> Result<(Self, Report), Error> {
        let mut world = snapshot.0.world.clone();
        options.apply_in_flight(&mut world)?;

        // The saved trees go in first, so that one of `trees` with errors falls back on them.
        let mut engine = Engine::new(leaves);
        _ = engine.load(snapshot.trees());
        let loaded = engine.load(trees);
        let mut report = snapshot.0.restore_agents(&mut engine)?;
        (report.held, report.problems) = (loaded.held, loaded.problems);
        if !world.bodies.iter().filter_map(|body| body.agent).all(|agent| engine.tree(agent).is_some()) {
            return Err(SnapshotError::Damaged("a ship's agent is missing".into()).into());
        }
        Ok((Self::assemble(world, engine, options)?, report))
    }
}
