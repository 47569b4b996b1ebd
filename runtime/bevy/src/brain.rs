//! The component that gives an entity a tree.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use sortie::{AgentId, Host, TreeCall};

/// Gives its entity a tree, from the first fixed update at which that tree has loaded.
///
/// Running tasks are halted when the entity is despawned, or this is removed or replaced.
#[derive(Component)]
pub struct Brain<H: Host> {
    /// The tree that the agent is yet to be given.
    pub(crate) wanted: Option<TreeCall>,
    pub(crate) agent: Option<AgentId>,
    host: PhantomData<fn(H)>,
}

impl<H: Host> Brain<H> {
    /// On `tree`: its path in the tree folder without `.ron`, or a [`TreeCall`] with overrides.
    pub fn new(tree: impl Into<TreeCall>) -> Self {
        Self { wanted: Some(tree.into()), agent: None, host: PhantomData }
    }

    /// Changes the tree as [`Engine::set_tree`](sortie::Engine::set_tree) does, once it has loaded.
    pub fn set_tree(&mut self, tree: impl Into<TreeCall>) {
        self.wanted = Some(tree.into());
    }

    /// Its agent in [the engine](crate::Trees::engine_mut), once it has started.
    pub fn agent(&self) -> Option<AgentId> {
        self.agent
    }
}

impl<H: Host> std::fmt::Debug for Brain<H> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Brain").field("agent", &self.agent).field("wanted", &self.wanted).finish()
    }
}
