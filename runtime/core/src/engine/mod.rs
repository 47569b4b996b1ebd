//! The engine: a game's trees, and the state of all its agents.

mod agents;
mod batches;
mod compaction;
mod crowd;
mod entities;
mod events;
mod ids;
mod input;
mod inspect;
mod loading;
mod mail;
mod mods;
mod options;
mod pause;
mod prefetch;
mod recording;
mod requests;
mod roster;
mod shared_vars;
mod survivors;
mod ticking;
mod vars;
mod waves;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use events::Recipient;
pub(crate) use ids::{Address, Ids};
pub use input::AgentInput;
pub use options::AgentOptions;
pub(crate) use pause::{Debugger, Pause};
pub(crate) use roster::Roster;

use self::crowd::Scratch;
use self::requests::Requests;
use crate::fault::FaultLog;
use crate::observer::Observer;
use crate::reload::Library;
use crate::{AgentId, Error, Host, Leaves, TreeCall};

/// Holds a game's trees and each agent's place in them. The game owns its agents and its world, and the engine
/// borrows them for each tick.
///
/// ```
/// use sortie::{Engine, Host, Leaves, Sources, Status};
///
/// struct Game;
///
/// impl Host for Game {
///     type Agent<'a> = ();
///     type World<'w> = ();
///     type Command = ();
/// }
///
/// let mut engine = Engine::new(Leaves::<Game>::new());
/// eprintln!("{}", engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 1))")));
/// let agent = engine.spawn("rest")?;
/// assert_eq!(engine.tick(agent, (), &(), 0.5), Some(Status::Running));
/// assert_eq!(engine.tick(agent, (), &(), 1.0), Some(Status::Success));
/// # Ok::<(), sortie::Error>(())
/// ```
pub struct Engine<H: Host> {
    pub(crate) leaves: Arc<Leaves<H>>,
    pub(crate) library: Arc<Library>,
    pub(crate) roster: Roster<H>,
    pub(crate) observer: Observer,
    /// The names that the game has given to agents.
    pub(crate) names: BTreeMap<AgentId, String>,
    pub(crate) faults: FaultLog,
    requests: Requests<H::Command>,
    /// The calls that failed to compile against the current library, cached so that asking again is cheap.
    compile_errors: BTreeMap<TreeCall, Error>,
    scratch: Scratch<H::Agent<'static>>,
    /// Increases whenever the library or the programs in use change, so that the thread which prepares reloads can be
    /// kept up to date.
    pub(crate) revision: u64,
    pub(crate) pause: Pause,
    work_limit: u32,
    pub(crate) debugger: Option<Box<dyn Debugger<H>>>,
    #[cfg(feature = "watch")]
    watcher: Option<crate::reload::Watcher<H>>,
}

impl<H: Host> Engine<H> {
    /// Creates an engine with no trees or agents, and a seed of 0.
    pub fn new(leaves: Leaves<H>) -> Self {
        Self::sharing(Arc::new(leaves))
    }

    pub(crate) fn sharing(leaves: Arc<Leaves<H>>) -> Self {
        Self {
            leaves,
            library: Arc::default(),
            roster: Roster::default(),
            observer: Observer::default(),
            names: BTreeMap::new(),
            faults: FaultLog::default(),
            compile_errors: BTreeMap::new(),
            requests: Requests::default(),
            scratch: Scratch::default(),
            revision: 0,
            pause: Pause::Off,
            work_limit: crate::storage::DEFAULT_WORK_LIMIT,
            debugger: None,
            #[cfg(feature = "watch")]
            watcher: None,
        }
    }

    /// Sets the random seed. Each agent that is spawned later derives its stream from the seed and its order of
    /// spawning.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.roster.ids.seed = seed;
        self
    }

    /// Replaces the engine's trees and agents, at the end of a restore.
    pub(crate) fn adopt(&mut self, library: Arc<Library>, roster: Roster<H>) {
        (self.library, self.roster) = (library, roster);
        self.set_work_limit(self.work_limit);
        self.drop_observed_cursors();
        self.names.retain(|&id, _| self.roster.ids.address(id).is_some());
        self.observer
            .tap
            .iter_mut()
            .for_each(|tap| tap.add_restore(self.roster.ids.agents().map(|(id, _)| id).collect()));
        self.take_commands().for_each(drop);
        self.requests.refusals.clear();
        self.compile_errors.clear();
        self.revision += 1;
    }

    /// Returns the leaves that the engine was created with.
    pub fn leaves(&self) -> &Leaves<H> {
        &self.leaves
    }
}

impl<H: Host> fmt::Debug for Engine<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let trees: Vec<&str> = self.trees().iter().map(crate::Source::name).collect();
        f.debug_struct("Engine")
            .field("trees", &trees)
            .field("agents", &self.agents().count())
            .finish_non_exhaustive()
    }
}
