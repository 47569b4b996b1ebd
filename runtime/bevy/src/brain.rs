//! The component that gives an entity a tree.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::Once;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use serde::{Deserialize, Serialize};
use sortie::{AgentId, AgentOptions, Error, GroupId, Host, Sources, TreeCall, Value};

use crate::signal::{MessageReaders, Payload};

/// The most events of one kind that are queued for a brain that has not started. This is one more than the engine
/// queues for an agent, so if any were dropped, the engine reports a fault once the brain starts.
const MAX_QUEUED_EVENTS: usize = 65;

/// Gives its entity a tree, from the first fixed update at which that tree has loaded.
///
/// Running tasks are halted when the entity is despawned, or when this component is removed or replaced.
#[derive(Component)]
#[component(on_add = warn_without_plugin::<H>)]
pub struct Brain<H: Host> {
    pub(crate) data: BrainData,
    /// The value of `Trees::load_count` when the engine last refused the wanted tree. The brain retries once the
    /// count changes.
    pub(crate) refused_at: Option<u64>,
    host: PhantomData<fn(H)>,
}

/// Warns of a brain that no plugin will run, as when its `Ecs` type differs from the plugin's. Only the first such
/// brain is logged.
fn warn_without_plugin<H: Host>(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    static WARNING: Once = Once::new();
    // Unlike `Trees`, this resource is never taken out of the world for a while.
    if !world.contains_resource::<MessageReaders<H>>() {
        let host = std::any::type_name::<H>();
        WARNING.call_once(|| {
            log::warn!("the brain of {entity} will not run, as no `SortiePlugin` is for `{host}`")
        });
    }
}

/// The part of a brain that a [`Save`](crate::Save) stores. Its serialised names are a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Mind")]
pub(crate) struct BrainData {
    /// The tree to start or switch to, once it has loaded.
    pub(crate) wanted: Option<TreeCall>,
    pub(crate) agent: Option<AgentId>,
    vars: Vec<(String, Value)>,
    lists: Vec<(String, Vec<Value>)>,
    pub(crate) group: GroupId,
    interval: f64,
    /// The events that arrived before the brain had an agent.
    #[serde(rename = "mail")]
    pub(crate) queued_events: VecDeque<Payload>,
    /// Whether the brain came from a save, in which case its vars may belong to an older version of the tree.
    #[serde(skip)]
    pub(crate) is_restored: bool,
}

impl<H: Host> Brain<H> {
    /// Creates a brain that runs `tree`. Pass the tree's path in the tree folder without `.ron`, or a [`TreeCall`]
    /// with overrides. To change the tree of an existing brain, use [`set_tree`](Self::set_tree).
    ///
    /// ```
    /// # use sortie_bevy::{Brain, Ecs};
    /// # type Game = Ecs<()>;
    /// let brain = Brain::<Game>::new("animals/wolf").with_var("hunger", 0.5).with_interval(0.25);
    /// // The agent starts in a fixed update, once `trees/animals/wolf.ron` has loaded.
    /// assert!(brain.agent().is_none());
    /// ```
    pub fn new(tree: impl Into<TreeCall>) -> Self {
        Self::from_data(BrainData { wanted: Some(tree.into()), ..BrainData::default() })
    }

    pub(crate) fn from_data(data: BrainData) -> Self {
        Self { data, refused_at: None, host: PhantomData }
    }

    /// Sets a var before the first tick. If the tree has no such var, or the value does not fit it, an error is
    /// logged and the brain does not start until the tree is fixed.
    #[must_use]
    pub fn with_var(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.data.vars.push((name.into(), value.into()));
        self
    }

    /// Sets a list before the first tick, as [`with_var`](Self::with_var) sets a var.
    #[must_use]
    pub fn with_list(mut self, name: impl Into<String>, items: impl IntoIterator<Item: Into<Value>>) -> Self {
        self.data.lists.push((name.into(), items.into_iter().map(Into::into).collect()));
        self
    }

    /// Starts the agent in `group`, whose members share vars, claims and events.
    #[must_use]
    pub fn with_group(mut self, group: GroupId) -> Self {
        self.data.group = group;
        self
    }

    /// Ticks the tree only once every `seconds`. See [`Engine::set_interval`](sortie::Engine::set_interval).
    #[must_use]
    pub fn with_interval(mut self, seconds: impl Into<f64>) -> Self {
        self.data.interval = seconds.into();
        self
    }

    /// Switches to `tree` once it has loaded, as [`Engine::set_tree`](sortie::Engine::set_tree) does. The old tree
    /// runs until then.
    pub fn set_tree(&mut self, tree: impl Into<TreeCall>) {
        (self.data.wanted, self.refused_at) = (Some(tree.into()), None);
    }

    /// Returns the brain's agent in [the engine](crate::Trees::engine_mut), or `None` if it has not started.
    pub fn agent(&self) -> Option<AgentId> {
        self.data.agent
    }
}

impl BrainData {
    pub(crate) fn options(&self) -> AgentOptions {
        let options = AgentOptions::new().with_group(self.group).with_interval(self.interval);
        let options = self.vars.iter().fold(options, |options, (name, value)| options.with_var(name, *value));
        self.lists
            .iter()
            .fold(options, |options, (name, items)| options.with_list(name, items.iter().copied()))
    }

    /// Removes the var or list that `error` names, if the brain came from a save. Returns whether anything was
    /// removed.
    pub(crate) fn drop_stale_var(&mut self, error: &Error) -> bool {
        let (Error::UnknownVar { name, .. }
        | Error::WrongVarType { name, .. }
        | Error::UnfitValue { name, .. }) = error
        else {
            return false;
        };
        let is_stale = |var: &String| self.is_restored && var == name;
        self.vars.extract_if(.., |var| is_stale(&var.0)).count()
            + self.lists.extract_if(.., |list| is_stale(&list.0)).count()
            > 0
    }

    /// Queues an event until the agent starts. If too many of its kind are queued, the oldest is dropped.
    pub(crate) fn queue_event(&mut self, payload: Payload) {
        let mut of_kind =
            (0..self.queued_events.len()).filter(|&index| self.queued_events[index].event == payload.event);
        if let Some(oldest) = of_kind.next().filter(|_| 1 + of_kind.count() >= MAX_QUEUED_EVENTS) {
            self.queued_events.remove(oldest);
        }
        self.queued_events.push_back(payload);
    }

    pub(crate) fn map_entities(&mut self, trees: &Sources, map: &mut impl FnMut(u64) -> u64) {
        self.wanted.iter_mut().for_each(|call| call.map_entities(trees, map));
        let vars = self.vars.iter_mut().map(|(_, value)| value);
        let items = self.lists.iter_mut().flat_map(|(_, items)| items);
        let event_values = self.queued_events.iter_mut().flat_map(|payload| &mut payload.value);
        vars.chain(items).chain(event_values).for_each(|value| value.map_entity(map));
    }
}

impl<H: Host> std::fmt::Debug for Brain<H> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Brain").field("agent", &self.data.agent).field("wanted", &self.data.wanted).finish()
    }
}
