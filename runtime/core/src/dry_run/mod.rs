//! One tree, with scripts in place of its game.

mod script;

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use self::script::{DryHost, DryWorld, stand_in};
pub use self::script::{LeafEvent, Script, ScriptError};
use crate::{
    AgentId, Engine, Error, Leaves, Manifest, Problems, Report, Severity, Sources, Status, TreeCall, Value,
};

/// What one tick of a [`DryRun`] did. As JSON, it is a line of `sortie trace --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DryTick {
    /// Its number, from 0.
    pub tick: usize,
    /// The root's result.
    pub status: Status,
    /// What the scripted leaves did, by name and in order.
    pub events: Vec<(String, LeafEvent)>,
}

/// Runs one agent on one tree, with [`Script`]s in place of the game's leaves.
///
/// ```
/// use sortie::tools::{DryRun, Script};
/// use sortie::{Manifest, NodeKind, Sources, Status};
///
/// let sources = Sources::new().with("walk", "Tree(root: Timeout(seconds: 1, child: Walk))");
/// let scripts = [Script::new(NodeKind::Task, "Walk", "R")?];
/// let mut run = DryRun::new("walk", &sources, &Manifest::default(), &scripts, 0)?;
/// assert_eq!(run.tick(1.0).status, Status::Running);
/// assert_eq!(run.tick(1.0).status, Status::Failure);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DryRun {
    engine: Engine<DryHost>,
    agent: AgentId,
    world: DryWorld,
    unscripted: BTreeSet<String>,
}

impl DryRun {
    /// Starts `tree`. Leaves of `manifest` that have no script are [stood in for](Self::unscripted).
    ///
    /// # Errors
    /// If the tree is not among `sources`, or it or a subtree has errors.
    pub fn new(
        tree: impl Into<TreeCall>,
        sources: &Sources,
        manifest: &Manifest,
        scripts: &[Script],
        seed: u64,
    ) -> Result<Self, Error> {
        let mut leaves = Leaves::new();
        let is_scripted = |name: &str| scripts.iter().any(|script| script.name() == name);
        let unscripted = manifest.vocabulary().own_nodes().filter(|node| !is_scripted(&node.name));
        let checked = "scripts and manifests are checked when they are made";
        unscripted.clone().try_for_each(|node| leaves.add(stand_in(node))).expect(checked);
        scripts.iter().try_for_each(|script| script.add_to(&mut leaves)).expect(checked);
        let mut engine = Engine::new(leaves).with_seed(seed);
        engine.load(sources);
        let agent = engine.spawn(tree)?;
        Ok(Self {
            engine,
            agent,
            world: DryWorld::default(),
            unscripted: unscripted.map(|leaf| leaf.name.clone()).collect(),
        })
    }

    /// The game's nodes that the tree uses without a script. Conditions fail, actions succeed and tasks run
    /// for ever, all without events; decorators give their child's result, and composites are sequences.
    pub fn unscripted(&self) -> BTreeSet<&str> {
        let nodes = self.engine.outline(self.agent).into_iter().flat_map(|outline| &outline.nodes);
        nodes.map(|node| node.type_name.as_str()).filter(|name| self.unscripted.contains(*name)).collect()
    }

    /// The warnings in the tree and its subtrees.
    pub fn warnings(&self) -> Problems {
        let is_used = |name: &str| {
            self.engine.outline(self.agent).is_some_and(|outline| outline.sources.get(name).is_some())
        };
        let problems = self.engine.problems().iter().filter(|problem| problem.severity == Severity::Warning);
        problems.filter(|problem| is_used(problem.source.name())).cloned().collect()
    }

    /// Runs the next tick, `dt` seconds after the last.
    pub fn tick(&mut self, dt: f64) -> DryTick {
        let status = self.engine.tick(self.agent, (), &self.world, dt).expect("the agent is never removed");
        self.world.tick += 1;
        DryTick { tick: self.world.tick - 1, status, events: self.world.events.take() }
    }

    /// Hot-reloads `sources`. Halts that this causes come first in the next tick.
    pub fn load(&mut self, sources: &Sources) -> Report {
        self.engine.load(sources)
    }

    /// The type names of the running tasks, scripted or not.
    pub fn running_tasks(&self) -> impl Iterator<Item = &str> {
        self.engine.running_tasks(self.agent)
    }

    /// The agent's vars.
    pub fn vars(&self) -> Vec<(String, Value)> {
        self.engine.vars(self.agent)
    }
}

impl fmt::Debug for DryRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DryRun")
            .field("engine", &self.engine)
            .field("tick", &self.world.tick)
            .finish_non_exhaustive()
    }
}
