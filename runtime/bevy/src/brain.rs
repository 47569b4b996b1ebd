//! The component that gives an entity a tree.

use std::collections::VecDeque;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{AgentId, AgentOptions, Error, GroupId, Host, Sources, TreeCall, Value};

use crate::signal::Letter;

/// The most events of one kind that are kept for a brain that has not started. It is one more than can wait for an
/// agent, so the engine reports any loss as a fault once the brain starts.
const MOST_LETTERS: usize = 65;

/// Gives its entity a tree, from the first fixed update at which that tree has loaded.
///
/// Running tasks are halted when the entity is despawned, or this is removed or replaced.
#[derive(Component)]
pub struct Brain<H: Host> {
    pub(crate) mind: Mind,
    /// The count of loads at which the engine last refused what it wants.
    pub(crate) refused_at: Option<u64>,
    host: PhantomData<fn(H)>,
}

/// What a [`Save`](crate::Save) holds of a brain, and so a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mind {
    /// The tree that the agent is yet to be given.
    pub(crate) wanted: Option<TreeCall>,
    pub(crate) agent: Option<AgentId>,
    vars: Vec<(String, Value)>,
    lists: Vec<(String, Vec<Value>)>,
    pub(crate) group: GroupId,
    interval: f64,
    /// Events that came before it had an agent.
    pub(crate) mail: VecDeque<Letter>,
    /// It comes from a save, so its vars may be those of an older tree.
    #[serde(skip)]
    pub(crate) is_restored: bool,
}

impl<H: Host> Brain<H> {
    /// On `tree`: its path in the tree folder without `.ron`, or a [`TreeCall`] with overrides.
    pub fn new(tree: impl Into<TreeCall>) -> Self {
        Self::of(Mind { wanted: Some(tree.into()), ..Mind::default() })
    }

    pub(crate) fn of(mind: Mind) -> Self {
        Self { mind, refused_at: None, host: PhantomData }
    }

    /// Sets a var before the first tick. If the tree has none that can hold it, that is logged, and the
    /// brain does not start until the tree is mended.
    #[must_use]
    pub fn with_var(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.mind.vars.push((name.into(), value.into()));
        self
    }

    /// The same for a list.
    #[must_use]
    pub fn with_list(mut self, name: impl Into<String>, items: impl IntoIterator<Item: Into<Value>>) -> Self {
        self.mind.lists.push((name.into(), items.into_iter().map(Into::into).collect()));
        self
    }

    /// Starts in this group, whose shared vars, claims and events it has.
    #[must_use]
    pub fn with_group(mut self, group: GroupId) -> Self {
        self.mind.group = group;
        self
    }

    /// Ticks only once in `seconds`, as with [`Engine::set_interval`](sortie::Engine::set_interval).
    #[must_use]
    pub fn with_interval(mut self, seconds: impl Into<f64>) -> Self {
        self.mind.interval = seconds.into();
        self
    }

    /// Changes the tree as [`Engine::set_tree`](sortie::Engine::set_tree) does, once it has loaded.
    pub fn set_tree(&mut self, tree: impl Into<TreeCall>) {
        (self.mind.wanted, self.refused_at) = (Some(tree.into()), None);
    }

    /// Its agent in [the engine](crate::Trees::engine_mut), once it has started.
    pub fn agent(&self) -> Option<AgentId> {
        self.mind.agent
    }
}

impl Mind {
    pub(crate) fn options(&self) -> AgentOptions {
        let options = AgentOptions::new().with_group(self.group).with_interval(self.interval);
        let options = self.vars.iter().fold(options, |options, (name, value)| options.with_var(name, *value));
        self.lists
            .iter()
            .fold(options, |options, (name, items)| options.with_list(name, items.iter().copied()))
    }

    /// Drops the var that `error` is about, if that comes from a save. False if there is none.
    pub(crate) fn drop_stale_var(&mut self, error: &Error) -> bool {
        let (Error::UnknownVar { name, .. }
        | Error::WrongVarType { name, .. }
        | Error::UnfitValue { name, .. }) = error
        else {
            return false;
        };
        let is_stale = |own: &String| self.is_restored && own == name;
        self.vars.extract_if(.., |var| is_stale(&var.0)).count()
            + self.lists.extract_if(.., |list| is_stale(&list.0)).count()
            > 0
    }

    pub(crate) fn keep(&mut self, letter: Letter) {
        let mut of_kind = (0..self.mail.len()).filter(|&index| self.mail[index].event == letter.event);
        if let Some(oldest) = of_kind.next().filter(|_| 1 + of_kind.count() >= MOST_LETTERS) {
            self.mail.remove(oldest);
        }
        self.mail.push_back(letter);
    }

    pub(crate) fn map_entities(&mut self, trees: &Sources, map: &mut impl FnMut(u64) -> u64) {
        self.wanted.iter_mut().for_each(|call| call.map_entities(trees, map));
        let vars = self.vars.iter_mut().map(|(_, value)| value);
        let items = self.lists.iter_mut().flat_map(|(_, items)| items);
        let carried = self.mail.iter_mut().flat_map(|letter| &mut letter.value);
        vars.chain(items).chain(carried).for_each(|value| value.map_entity(map));
    }
}

impl<H: Host> std::fmt::Debug for Brain<H> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Brain").field("agent", &self.mind.agent).field("wanted", &self.mind.wanted).finish()
    }
}
