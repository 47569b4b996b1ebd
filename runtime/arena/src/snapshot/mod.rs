//! Snapshots of a battle, for rewinding it or for resuming it in another process.

mod file;
mod validate;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie::{Engine, GroupId, Leaves, Report, Sources};

pub use file::SnapshotError;

use crate::world::World;
use crate::{Arena, ArenaHost, Error, Options};

/// A whole battle between two steps: its world, its agents and the text of its trees. Clones share the data.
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

/// The contents of a snapshot. All field names, at every depth, are part of the stored format: see [`mod@file`].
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
    /// Returns the number of steps run before the snapshot was taken.
    pub fn steps(&self) -> u64 {
        self.0.world.steps
    }

    /// Returns the simulated time of the snapshot, in seconds.
    pub fn time(&self) -> f64 {
        self.0.world.time()
    }

    /// Returns the trees as they were when the snapshot was taken.
    pub fn trees(&self) -> &Sources {
        self.0.agents.trees()
    }

    /// Estimates the snapshot's size in memory. The trees' text is shared with the arena, and is not counted.
    pub fn bytes_in_memory(&self) -> usize {
        /// The approximate size of an agent on a stock tree in the engine's snapshot.
        const AGENT_BYTES: usize = 200;
        /// The approximate size of a squadron's data for each of its ships.
        const SEAT_BYTES: usize = 40;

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
    /// Takes a snapshot of the battle, for [`restore`](Self::restore) or [`resume`](Self::resume).
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(Arc::new(State {
            world: self.world.clone(),
            agents: self.engine.snapshot(),
            has_team_groups: true,
        }))
    }

    /// Resets this arena to `snapshot`, but keeps its current trees. Trees that differ from the snapshot's are
    /// hot-reloaded, and the report lists them. Use [`resume`](Self::resume) to build a new arena instead.
    ///
    /// Breakpoints, watches and the number of threads are kept. After an error nothing has changed.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Report, Error> {
        let report = snapshot.0.restore_agents(&mut self.engine)?;
        self.replace_world(snapshot.0.world.clone());
        Ok(report)
    }

    /// Builds a new arena that continues from `snapshot`. Each of `trees` that differs from the snapshot's is
    /// hot-reloaded, and the report lists it. Pass no trees to continue exactly as before.
    ///
    /// Only two options can still change: `threads`, and `seconds`, which is the scenario's whole length.
    pub fn resume(snapshot: &Snapshot, trees: &Sources, options: &Options) -> Result<(Self, Report), Error> {
        Self::resume_with_leaves(snapshot, trees, options, sortie_drones::leaves())
    }

    /// Resumes like [`resume`](Self::resume), but with the given leaves, as in [`with_leaves`](Self::with_leaves).
    pub fn resume_with_leaves(
        snapshot: &Snapshot,
        trees: &Sources,
        options: &Options,
        leaves: Leaves<ArenaHost>,
    ) -> Result<(Self, Report), Error> {
        let mut world = snapshot.0.world.clone();
        options.apply_to_resumed(&mut world)?;

        // The saved trees are loaded first, so that a tree in `trees` with errors falls back to its saved version.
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
