//! Holds the engine as a resource, and loads tree assets into it.
//!
//! Assets arrive one at a time, and a tree's subtrees are known only once its text has arrived. Loading each file
//! on arrival would report subtrees as missing when they are only late. So `load` collects the arrivals, requests
//! the subtrees that they call, and passes them all to the engine once nothing is still loading.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use bevy_asset::{AssetEvent, AssetPath, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use sortie::{AgentId, Embedded, Engine, Host, Report, Source, Sources, TreeCall};
use sortie_language::check::survey;

use crate::TreeAsset;
use crate::agent_map::AgentMap;

/// The message that is sent when trees have loaded or reloaded, or have failed to. Its report is also logged.
#[derive(Message, Clone, Debug)]
pub struct TreesLoaded(pub Report);

/// The engine of one [`SortiePlugin`](crate::SortiePlugin), and the assets that feed it.
#[derive(Resource)]
pub struct Trees<H: Host> {
    /// The mutex is never locked. It only makes the resource `Sync`, which tasks' states need not be.
    engine: Mutex<Engine<H>>,
    /// The asset folder, or `None` if the engine is given all its trees: embedded, or by a simulation.
    folder: Option<PathBuf>,
    /// Every tree that has been requested. A handle is `None` until its load begins.
    handles: BTreeMap<String, Option<Handle<TreeAsset>>>,
    /// The trees whose assets have arrived, held until their subtrees arrive too.
    arrived: Sources,
    /// The trees that an editor sent before their assets were requested, until those have loaded or failed to.
    sent_first: BTreeSet<String>,
    pub(crate) agent_map: AgentMap,
    /// How many loads have been reported. A brain that the engine refused retries when this changes.
    pub(crate) load_count: u64,
    /// Why the engine last refused a brain its tree. A simulation takes this, and stops.
    pub(crate) refusal: Option<sortie::Error>,
    /// The errors logged since the last load, so that an error that many agents share is logged once.
    logged: BTreeSet<String>,
    /// The requested trees whose first load has not finished.
    loading: BTreeSet<String>,
}

impl<H: Host> Trees<H> {
    pub(crate) fn new(engine: Engine<H>, folder: Option<PathBuf>) -> Self {
        Self {
            engine: Mutex::new(engine),
            folder,
            handles: BTreeMap::new(),
            arrived: Sources::new(),
            sent_first: BTreeSet::new(),
            agent_map: AgentMap::default(),
            load_count: 0,
            refusal: None,
            logged: BTreeSet::new(),
            loading: BTreeSet::new(),
        }
    }

    /// Returns the engine, for access to vars, observation and the debug link, and to load trees that are not
    /// assets.
    pub fn engine_mut(&mut self) -> &mut Engine<H> {
        self.engine.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts loading a tree and its subtrees. A [`Brain`](crate::Brain) does this for its own tree. Call this for
    /// a tree that only the game's overrides name, or so that a leaf's `switch_tree` need not wait.
    pub fn preload(&mut self, tree: &str) {
        let is_new = !self.handles.contains_key(tree) && self.engine_mut().trees().get(tree).is_none();
        if is_new && self.uses_assets() {
            self.handles.insert(tree.to_owned(), None);
            self.loading.insert(tree.to_owned());
        }
    }

    /// Lays a mod over the trees, as [`Engine::add_mod`] does. Brains that lacked their tree then try again.
    ///
    /// The game's own trees must have loaded, as [embedded](crate::SortiePlugin::with_embedded) trees always have.
    ///
    /// # Errors
    /// If the mod is broken. Nothing has then changed.
    pub fn add_mod(&mut self, name: &str, files: &Sources) -> Result<Report, sortie::Error> {
        self.engine_mut().add_mod(name, files).inspect(|report| self.note_load(report))
    }

    /// Takes a mod off, as [`Engine::remove_mod`] does.
    ///
    /// # Errors
    /// If no such mod is on, or agents need it. Nothing has then changed.
    pub fn remove_mod(&mut self, name: &str) -> Result<Report, sortie::Error> {
        self.engine_mut().remove_mod(name).inspect(|report| self.note_load(report))
    }

    /// Logs the report of a load, and lets refused brains try again.
    pub(crate) fn note_load(&mut self, report: &Report) {
        let has_problems = !report.problems.is_empty()
            || !report.faults.is_empty()
            || !report.losses.is_empty()
            || !report.refused_switches.is_empty()
            || report.recording_error.is_some()
            || report.folder_error.is_some();
        log::log!(if has_problems { log::Level::Warn } else { log::Level::Info }, "{report}");
        self.load_count += 1;
        self.logged.clear();
    }

    pub(crate) fn uses_assets(&self) -> bool {
        self.folder.is_some()
    }

    /// Takes the tree switches that the engine refused only because the tree is still loading or was never
    /// requested.
    pub(crate) fn take_switches_to_unloaded(&mut self) -> Vec<(AgentId, TreeCall)> {
        if !self.uses_assets() {
            return Vec::new();
        }
        let Self { engine, handles, loading, .. } = self;
        let engine = engine.get_mut().unwrap_or_else(PoisonError::into_inner);
        let switches = engine.take_refused_switches(|call, error| {
            matches!(error, sortie::Error::UnknownTree { .. })
                && (loading.contains(call.tree()) || !handles.contains_key(call.tree()))
        });
        switches.into_iter().map(|(agent, call, _)| (agent, call)).collect()
    }

    /// Returns the entity of an agent, such as an agent that a trace or a report names.
    pub fn entity(&self, agent: AgentId) -> Option<Entity> {
        self.agent_map.entities.get(&agent).copied()
    }

    pub(crate) fn bind(&mut self, agent: AgentId, entity: Entity) {
        self.agent_map.waiting.remove(&entity);
        self.agent_map.entities.insert(agent, entity);
        self.agent_map.agents.insert(entity, agent);
        self.engine_mut().set_name(agent, entity.to_string());
        // This fails only for an agent that is gone, which nothing can send to.
        _ = self.engine_mut().set_entity(agent, sortie::EntityId(entity.to_bits()));
    }

    /// Logs an error, unless the same error has been logged since the last load.
    pub(crate) fn log_error_once(&mut self, context: impl Display, error: &sortie::Error) {
        if self.logged.insert(error.to_string()) {
            log::error!("{context}: {error}");
        }
    }

    /// Returns false while a requested tree is still loading, and true once it has loaded or failed to.
    pub(crate) fn is_done_loading(&self, tree: &str) -> bool {
        !self.loading.contains(tree)
    }

    /// Updates the engine, and requests the assets of the trees that this brings in.
    ///
    /// An attached editor sends every tree in its folder. `preload` passes over a tree that the engine has, so
    /// nothing else would make those trees follow their files.
    fn update_and_request(&mut self) -> Option<Report> {
        let engine = self.engine.get_mut().unwrap_or_else(PoisonError::into_inner);
        let names = engine.trees().iter().map(Source::name);
        let not_assets: Vec<_> =
            names.filter(|name| !self.handles.contains_key(*name)).map(str::to_owned).collect();
        let report = engine.update()?;
        for name in &report.changed {
            if !self.handles.contains_key(name) && !not_assets.contains(name) {
                self.handles.insert(name.clone(), None);
                self.sent_first.insert(name.clone());
            }
        }
        Some(report)
    }

    fn preload_subtrees(&mut self) {
        let mut all = self.engine_mut().trees().clone();
        all.extend(self.arrived.clone());
        let (_, graph) = survey(&all, self.engine_mut().leaves().manifest().vocabulary(), &[]);
        graph.calls().into_iter().for_each(|(_, called)| self.preload(called));
    }
}

/// Loads embedded trees at once, and returns the message that says so.
pub(crate) fn load_embedded<H: Host>(trees: &mut Trees<H>, embedded: Embedded) -> TreesLoaded {
    let report = trees.engine_mut().load_or_watch(embedded);
    trees.note_load(&report);
    TreesLoaded(report)
}

/// Lets in the reloads of embedded trees, and reports faults.
pub(crate) fn update<H: Host>(mut trees: ResMut<Trees<H>>, mut reports: MessageWriter<TreesLoaded>)
where
    Engine<H>: Send,
{
    if let Some(report) = trees.engine_mut().update() {
        trees.note_load(&report);
        reports.write(TreesLoaded(report));
    }
}

/// Passes new and changed trees to the engine, together with any subtrees that they need.
pub(crate) fn load<H: Host>(
    mut trees: ResMut<Trees<H>>,
    (server, assets): (Res<AssetServer>, Res<Assets<TreeAsset>>),
    mut events: MessageReader<AssetEvent<TreeAsset>>,
    mut reports: MessageWriter<TreesLoaded>,
) where
    Engine<H>: Send,
{
    let trees = &mut *trees;
    let Some(folder) = &trees.folder else { return };
    let changed: Vec<_> = events
        .read()
        .filter_map(|event| match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
            _ => None,
        })
        .collect();
    let mut is_loading = false;
    let mut has_arrivals = false;
    for (name, handle) in &mut trees.handles {
        let handle = handle
            .get_or_insert_with(|| server.load(AssetPath::from_path_buf(folder.join(format!("{name}.ron")))));
        let is_first_load = trees.loading.contains(name) && trees.arrived.get(name).is_none();
        match assets.get(&*handle) {
            // The editor's text may have edits that are not saved, so only a later change of the file replaces it.
            Some(_) if changed.contains(&handle.id()) && trees.sent_first.remove(name) => {}
            Some(asset) if is_first_load || changed.contains(&handle.id()) => {
                trees.arrived.insert(asset.0.with_name(name));
                has_arrivals = true;
            }
            Some(_) => {}
            None if server.load_state(&*handle).is_failed() => _ = trees.sent_first.remove(name),
            None => is_loading |= server.load_state(&*handle).is_loading(),
        }
    }
    if has_arrivals {
        trees.preload_subtrees();
    }
    let mut new_reports =
        Vec::from_iter(trees.update_and_request().filter(|report| *report != Report::default()));
    if !is_loading && trees.handles.values().all(Option::is_some) {
        trees.loading.clear();
        let arrived = std::mem::take(&mut trees.arrived);
        if arrived.iter().next().is_some() {
            let engine = trees.engine_mut();
            let old_problems = engine.problems().clone();
            let report = engine.load(&arrived);
            // Undoing a mistake changes no tree, but the game must hear that the error is gone.
            if report != Report::default() || *engine.problems() != old_problems {
                new_reports.push(report);
            }
        }
    }
    for report in new_reports {
        trees.note_load(&report);
        reports.write(TreesLoaded(report));
    }
}
