//! The engine as a resource, fed with assets.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bevy_asset::{AssetEvent, AssetPath, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use sortie::{AgentId, Engine, Host, Report, Sources, TreeCall};
use sortie_language::check::survey;

use crate::TreeAsset;
use crate::roll::Roll;

/// Sent when trees have loaded or reloaded, or have failed to. It is also logged.
#[derive(Message, Clone, Debug)]
pub struct TreesLoaded(pub Report);

/// The engine of one [`SortiePlugin`](crate::SortiePlugin), and the assets that feed it.
#[derive(Resource)]
pub struct Trees<H: Host> {
    /// A resource must be `Sync`, and tasks' states need not be. It is never locked.
    engine: Mutex<Engine<H>>,
    folder: PathBuf,
    /// Every tree that has been asked for. `None` until its load begins.
    handles: BTreeMap<String, Option<Handle<TreeAsset>>>,
    /// Trees that have arrived, and wait for their subtrees.
    arrived: Sources,
    pub(crate) roll: Roll,
    /// Counts loads. A brain that was refused tries again after the next.
    pub(crate) loads: u64,
    /// The errors that have been logged since then, so that a crowd's is logged once.
    logged: BTreeSet<String>,
    /// Trees that are on their way to the engine.
    awaited: BTreeSet<String>,
}

impl<H: Host> Trees<H> {
    pub(crate) fn new(engine: Engine<H>, folder: &Path) -> Self {
        Self {
            engine: Mutex::new(engine),
            folder: folder.to_owned(),
            handles: BTreeMap::new(),
            arrived: Sources::new(),
            roll: Roll::default(),
            loads: 0,
            logged: BTreeSet::new(),
            awaited: BTreeSet::new(),
        }
    }

    /// The engine: for vars, observation, the debug link, and trees that are not assets.
    pub fn engine_mut(&mut self) -> &mut Engine<H> {
        self.engine.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts loading a tree and its subtrees. A [`Brain`](crate::Brain) does this for its own;
    /// call it for a tree that only the game's overrides name, or so that a leaf's `switch_tree` need not wait.
    pub fn preload(&mut self, tree: &str) {
        if !self.handles.contains_key(tree) && self.engine_mut().trees().get(tree).is_none() {
            self.handles.insert(tree.to_owned(), None);
            self.awaited.insert(tree.to_owned());
        }
    }

    /// Takes the switches that leaves have asked for, to trees that are not loaded yet but may be.
    pub(crate) fn take_early_switches(&mut self) -> Vec<(AgentId, TreeCall)> {
        let Self { engine, handles, awaited, .. } = self;
        let engine = engine.get_mut().unwrap_or_else(PoisonError::into_inner);
        let early = engine.take_refused_switches(|call, error| {
            matches!(error, sortie::Error::UnknownTree { .. })
                && (awaited.contains(call.tree()) || !handles.contains_key(call.tree()))
        });
        early.into_iter().map(|(agent, call, _)| (agent, call)).collect()
    }

    /// The entity of an agent, such as one that a trace or a report names.
    pub fn entity(&self, agent: AgentId) -> Option<Entity> {
        self.roll.entities.get(&agent).copied()
    }

    pub(crate) fn pair(&mut self, agent: AgentId, entity: Entity) {
        self.roll.waiting.remove(&entity);
        self.roll.entities.insert(agent, entity);
        self.roll.agents.insert(entity, agent);
        self.engine_mut().set_name(agent, entity.to_string());
    }

    /// Logs an error, unless the same has been logged since the last load.
    pub(crate) fn complain(&mut self, context: impl Display, error: &sortie::Error) {
        if self.logged.insert(error.to_string()) {
            log::error!("{context}: {error}");
        }
    }

    /// Whether the engine has all that there is to be had of this tree.
    pub(crate) fn is_settled(&self, tree: &str) -> bool {
        !self.awaited.contains(tree)
    }

    fn preload_subtrees(&mut self) {
        let mut all = self.engine_mut().trees().clone();
        all.extend(self.arrived.clone());
        let (_, graph) = survey(&all, self.engine_mut().leaves().manifest().vocabulary(), &[]);
        graph.calls().into_iter().for_each(|(_, called)| self.preload(called));
    }
}

/// Gives the engine the trees that have changed, together with any subtrees that they need.
pub(crate) fn load<H: Host>(
    mut trees: ResMut<Trees<H>>,
    (server, assets): (Res<AssetServer>, Res<Assets<TreeAsset>>),
    mut events: MessageReader<AssetEvent<TreeAsset>>,
    mut reports: MessageWriter<TreesLoaded>,
) where
    Engine<H>: Send,
{
    let trees = &mut *trees;
    let changed: Vec<_> = events
        .read()
        .filter_map(|event| match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
            _ => None,
        })
        .collect();
    let mut is_loading = false;
    let mut has_news = false;
    for (name, handle) in &mut trees.handles {
        let handle = handle.get_or_insert_with(|| {
            server.load(AssetPath::from_path_buf(trees.folder.join(format!("{name}.ron"))))
        });
        let is_first = trees.awaited.contains(name) && trees.arrived.get(name).is_none();
        match assets.get(&*handle) {
            Some(asset) if is_first || changed.contains(&handle.id()) => {
                trees.arrived.insert(asset.0.with_name(name));
                has_news = true;
            }
            Some(_) => {}
            None => is_loading |= server.load_state(&*handle).is_loading(),
        }
    }
    if has_news {
        trees.preload_subtrees();
    }
    let mut news = Vec::from_iter(trees.engine_mut().update());
    if !is_loading && trees.handles.values().all(Option::is_some) {
        trees.awaited.clear();
        let arrived = std::mem::take(&mut trees.arrived);
        news.extend(arrived.iter().next().map(|_| trees.engine_mut().load(&arrived)));
    }
    for report in news.into_iter().filter(|report| *report != Report::default()) {
        let is_trouble =
            !report.problems.is_empty() || !report.faults.is_empty() || !report.refused_switches.is_empty();
        log::log!(if is_trouble { log::Level::Warn } else { log::Level::Info }, "{report}");
        trees.loads += 1;
        trees.logged.clear();
        reports.write(TreesLoaded(report));
    }
}
