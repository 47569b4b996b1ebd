//! A game's leaves.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::declare::Data;
use crate::run::BuiltLeaf;
use crate::{Action, Condition, Declaration, Host, Manifest, NodeKind, Task, nodes};

type Builder<H> = Arc<dyn Fn(&Data) -> BuiltLeaf<H> + Send + Sync>;

/// The leaves that a game's trees may use, starting with the built-in ones.
///
/// Each method adds one leaf under the name of its struct, and replaces any leaf of that name.
///
/// # Panics
/// The methods panic on a wrong declaration: a default that does not fit its setting, or the name
/// of a built-in composite or decorator.
pub struct Leaves<H: Host> {
    manifest: Manifest,
    builders: BTreeMap<String, Builder<H>>,
}

impl<H: Host> Leaves<H> {
    /// The built-in nodes.
    pub fn new() -> Self {
        nodes::register(Self { manifest: Manifest::of_controls(), builders: BTreeMap::new() })
    }

    /// Adds a condition.
    #[must_use]
    #[track_caller]
    pub fn condition<L: Condition<H>>(self) -> Self {
        self.with(L::declare(NodeKind::Condition), |data| BuiltLeaf::condition(L::build(data)))
    }

    /// Adds an action.
    #[must_use]
    #[track_caller]
    pub fn action<L: Action<H>>(self) -> Self {
        self.with(L::declare(NodeKind::Action), |data| BuiltLeaf::action(L::build(data)))
    }

    /// Adds a task.
    #[must_use]
    #[track_caller]
    pub fn task<L: Task<H>>(self) -> Self {
        self.with(L::declare(NodeKind::Task), |data| BuiltLeaf::task(L::build(data)))
    }

    /// The declarations of all these nodes, for the checker and for tools.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    #[track_caller]
    fn with(mut self, leaf: Declaration, build: fn(&Data) -> BuiltLeaf<H>) -> Self {
        if let Err(cause) = self.add(leaf, build) {
            panic!("cannot register a leaf: {cause}");
        }
        self
    }

    pub(crate) fn add(
        &mut self,
        leaf: Declaration,
        build: impl Fn(&Data) -> BuiltLeaf<H> + Send + Sync + 'static,
    ) -> Result<(), String> {
        let name = leaf.name.clone();
        self.manifest.add(leaf)?;
        self.builders.insert(name, Arc::new(build));
        Ok(())
    }

    /// The leaf `name`, which is in the manifest.
    pub(crate) fn build(&self, name: &str, settings: &Data) -> BuiltLeaf<H> {
        self.builders[name](settings)
    }
}

impl<H: Host> Default for Leaves<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> Clone for Leaves<H> {
    fn clone(&self) -> Self {
        Self { manifest: self.manifest.clone(), builders: self.builders.clone() }
    }
}

impl<H: Host> fmt::Debug for Leaves<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.builders.keys()).finish()
    }
}
