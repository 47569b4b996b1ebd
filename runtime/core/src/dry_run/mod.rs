//! One tree, with scripts in place of its game.

mod breakpoints;
mod directing;
mod facts;
mod script;
mod scripted_nodes;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use sortie_language::check::Contents;

pub use self::breakpoints::follow_breakpoints;
use self::facts::NamedFact;
pub use self::script::{LeafEvent, Script, ScriptError};
pub use self::scripted_nodes::{ControlNodes, DryHost, DryWorld, hand_played};
use self::scripted_nodes::{ScriptedNode, stand_ins};
use crate::recording::{RecordOptions, Stuck};
use crate::{
    AgentId, AgentOptions, Engine, EntityId, Error, EventDeclaration, FactDeclaration, Fault, GroupId,
    Leaves, Manifest, NodeInfo, Problems, Report, Severity, Sources, Status, TreeCall, Value,
};

/// What one tick of one agent in a [`DryRun`] did. As JSON, it is a line of `sortie trace --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DryTick {
    /// Its number, from 0.
    pub tick: usize,
    /// The root's result.
    pub status: Status,
    /// What the scripted leaves did, by name and in order.
    pub events: Vec<(String, LeafEvent)>,
    /// The faults that the agent met, one for each place. JSON has their messages.
    #[serde(serialize_with = "serialize_messages")]
    pub faults: Vec<Fault>,
}

fn serialize_messages<S: serde::Serializer>(faults: &[Fault], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(faults.iter().map(|fault| &fault.message))
}

/// As a timeline shows it and tree tests expect it: `running: Walk halt, Chase start`.
impl fmt::Display for DryTick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.status)?;
        for (index, (name, event)) in self.events.iter().enumerate() {
            write!(f, "{} {name} {event}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}

/// Runs agents on one tree, with [`Script`]s in place of the game's leaves.
///
/// ```
/// use sortie::tools::{DryRun, Script};
/// use sortie::{Manifest, NodeKind, Sources, Status};
///
/// let sources = Sources::new().with("walk", "Tree(root: Timeout(seconds: 1, child: Walk))");
/// let scripts = [Script::new(NodeKind::Task, "Walk", "R")?];
/// let mut run = DryRun::new("walk", &sources, &Manifest::default(), &scripts, 0)?;
/// assert_eq!(run.tick(1.0)?.status, Status::Running);
/// assert_eq!(run.tick(1.0)?.status, Status::Failure);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DryRun {
    engine: Engine<DryHost>,
    /// The agents, all in the common group. Never empty.
    agents: Vec<AgentId>,
    world: DryWorld,
    unscripted: BTreeSet<String>,
}

impl Manifest {
    /// For tools: removes the fact of this name, if there is one.
    #[doc(hidden)]
    pub fn remove_fact(&mut self, name: &str) {
        self.0.remove_fact(name);
    }

    /// For tools: removes the event of this name, if there is one.
    #[doc(hidden)]
    pub fn remove_event(&mut self, name: &str) {
        self.0.remove_event(name);
    }

    /// For tools: adds a fact that the game does not have.
    ///
    /// # Errors
    /// If the declaration is wrong.
    #[doc(hidden)]
    pub fn add_fact(&mut self, fact: FactDeclaration) -> Result<(), crate::dynamic::DeclarationError> {
        self.0.add_fact(fact)
    }

    /// For tools: adds an event that the game does not have.
    ///
    /// # Errors
    /// If the declaration is wrong.
    #[doc(hidden)]
    pub fn add_event(&mut self, event: EventDeclaration) -> Result<(), crate::dynamic::DeclarationError> {
        self.0.add_event(event)
    }
}

impl Fault {
    /// For tools: returns the fault that a recording lists, if its place is in `trees`.
    #[doc(hidden)]
    pub fn of_stuck(stuck: &Stuck, trees: &Sources) -> Option<Self> {
        let source =
            trees.get(&stuck.place.tree).filter(|file| file.text().is_char_boundary(stuck.place.offset))?;
        let (place, message) = (stuck.place.clone(), stuck.detail.clone()?);
        Some(Self { place, message, agent: stuck.agent, count: stuck.count, source: source.clone() })
    }
}

fn nth_agent(nth: usize) -> AgentOptions {
    AgentOptions::new().with_entity(EntityId(nth as u64))
}

impl DryRun {
    /// Starts one agent on `tree`. Nodes of `manifest` that have no script are [stood in for](Self::unscripted),
    /// and its facts are zero, their first word or an empty list, until they are set.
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
        Self::directing(tree, sources, manifest, scripts, seed, BTreeSet::new(), |none| none)
    }

    /// Starts a run as [`new`](Self::new) does, in which the `directed` nodes do no work of their own. They are
    /// indices into the [outline](Self::outline), and can be given a [script](Self::script) or [values to
    /// write](Self::write). Such a run must not be reloaded. The nodes that `real` adds run their own code, unless
    /// they have a script.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn directing(
        tree: impl Into<TreeCall>,
        sources: &Sources,
        manifest: &Manifest,
        scripts: &[Script],
        seed: u64,
        directed: BTreeSet<usize>,
        real: ControlNodes,
    ) -> Result<Self, Error> {
        let (mut leaves, vocabulary) = (stand_ins(manifest, scripts, real), manifest.vocabulary());
        let of_types = scripts.to_vec();
        leaves.code.replace = Some(Arc::new(move |index: usize, node: &NodeInfo| {
            directed.contains(&index).then(|| {
                let of_type = of_types.iter().find(|script| script.name() == node.type_name);
                let script = of_type.cloned().unwrap_or_else(|| Script::silent(node.kind, &node.type_name));
                ScriptedNode { script: Arc::new(script), is_logged: of_type.is_some(), node: Some(index) }
                    .op()
            })
        }));
        let mut engine = Engine::new(leaves).with_seed(seed);
        // A tree with errors is refused by `spawn`, with those errors.
        _ = engine.load(sources);
        let agents = vec![engine.spawn_with(tree, &nth_agent(1))?];
        let world = DryWorld::new(manifest);
        let real = real(Leaves::new());
        let own = vocabulary.own_nodes().map(|node| node.name.clone());
        let own = own.filter(|name| real.own_entry(name).is_none());
        let unscripted = own.filter(|name| scripts.iter().all(|script| script.name() != name)).collect();
        Ok(Self { engine, agents, world, unscripted })
    }

    /// Adds another agent on the same tree. The agents are tied to `Entity(1)`, `Entity(2)` and so on.
    pub fn add_agent(&mut self) {
        let (tree, options) = (self.engine.tree(self.agent()).cloned(), nth_agent(self.agents.len() + 1));
        self.agents.extend(tree.and_then(|tree| self.engine.spawn_with(tree, &options).ok()));
    }

    /// The agent that was ticked last, or else the last to be added.
    fn agent(&self) -> AgentId {
        self.agents[self.world.turn.checked_sub(1).unwrap_or(self.agents.len() - 1)]
    }

    /// Sets a var of the root in every agent, or else a fact. A fact keeps the value whatever its arguments, unless
    /// `name` is a call such as `health_of(Entity(3))`, which sets it for those arguments alone.
    ///
    /// # Errors
    /// If there is neither, or it is of another type.
    pub fn set(&mut self, name: &str, value: Value) -> Result<(), Error> {
        self.put(name, &Contents::Value(value))
    }

    /// Sets a var or a fact as [`set`](Self::set) does, but accepts lists too.
    ///
    /// # Errors
    /// If nothing of that name can hold `contents`.
    pub fn put(&mut self, name: &str, contents: &Contents) -> Result<(), Error> {
        let result = self.agents.iter().try_for_each(|&agent| match contents {
            Contents::Value(value) => self.engine.set_var(agent, name, *value),
            Contents::List { items, .. } => self.engine.set_list(agent, name, items.iter().copied()),
        });
        let (found, vocabulary) = (contents.var_type(), self.engine.leaves().manifest().vocabulary());
        match (result, NamedFact::find(vocabulary, name)) {
            (Err(Error::UnknownVar { .. }), Some(named)) if named.fact.is_list == found.is_list => {
                if named.fact.gives != found.holds {
                    let (name, expected) = (name.to_owned(), named.fact.gives);
                    return Err(Error::WrongVarType { name, expected, found: found.holds });
                }
                self.world.facts[named.index].set(named.args, contents.clone());
                Ok(())
            }
            (result, _) => result,
        }
    }

    /// Returns the events that the game and the trees declare. Those of the trees may share a name.
    pub fn events(&self) -> impl Iterator<Item = &EventDeclaration> + Clone {
        self.engine.declared_events()
    }

    /// Sends an event to every agent.
    ///
    /// # Errors
    /// If neither the manifest nor a tree has such an event.
    pub fn send(&mut self, event: &str, value: Option<Value>) -> Result<(), Error> {
        match value {
            Some(value) => self.engine.send_with(GroupId::COMMON, event, value),
            None => self.engine.send(GroupId::COMMON, event),
        }
    }

    /// The game's nodes that the tree uses without a script. Conditions fail, actions succeed and tasks run
    /// for ever, all without events. Ticking a decorator or a composite is an [error](Self::tick).
    pub fn unscripted(&self) -> BTreeSet<&str> {
        let nodes = self.engine.outline(self.agent()).into_iter().flat_map(|outline| &outline.nodes);
        nodes.map(|node| node.type_name.as_str()).filter(|name| self.unscripted.contains(*name)).collect()
    }

    /// The warnings in the tree and its subtrees.
    pub fn warnings(&self) -> Problems {
        let is_used = |name: &str| {
            self.engine.outline(self.agent()).is_some_and(|outline| outline.sources.get(name).is_some())
        };
        let problems = self.engine.problems().iter().filter(|problem| problem.severity == Severity::Warning);
        problems.filter(|problem| is_used(problem.source.name())).cloned().collect()
    }

    /// Ticks the next agent, `dt` seconds after its last tick. A tick ends when all have had their turn.
    ///
    /// # Errors
    /// If the tick reached one of the game's own decorators or composites that has no script, or a script
    /// names a child that does not exist. The agent's state means nothing after that.
    pub fn tick(&mut self, dt: f64) -> Result<DryTick, ScriptError> {
        let status = self
            .engine
            .tick(self.agents[self.world.turn], (), &self.world, dt)
            .expect("no agent is ever removed");
        let faults = std::mem::take(&mut self.engine.faults).iter().cloned().collect();
        let tick = DryTick { tick: self.world.tick, status, events: self.world.events.take(), faults };
        self.world.turn = (self.world.turn + 1) % self.agents.len();
        self.world.tick += usize::from(self.world.turn == 0);
        self.world.error.take().map_or(Ok(tick), Err)
    }

    /// Hot-reloads `sources`. Halts that this causes come first in the next tick.
    pub fn load(&mut self, sources: &Sources) -> Report {
        self.engine.load(sources)
    }

    /// Records the ticks from now on.
    ///
    /// # Errors
    /// As for [`Engine::record`].
    pub fn record(&mut self, options: RecordOptions) -> Result<(), Error> {
        self.engine.record(options)
    }

    /// Ends any recording, and waits until it is written.
    ///
    /// # Errors
    /// As for [`Engine::stop_recording`].
    pub fn stop_recording(&mut self) -> Result<(), Error> {
        self.engine.stop_recording()
    }

    /// The type names of the running tasks, scripted or not, of the agent that was ticked last.
    pub fn running_tasks(&self) -> impl Iterator<Item = &str> {
        self.engine.running_tasks(self.agent())
    }

    /// Returns the vars of the agent that was ticked last.
    pub fn vars(&self) -> Vec<(String, Value)> {
        self.engine.vars(self.agent())
    }

    /// Returns the lists of the agent that was ticked last.
    pub fn lists(&self) -> Vec<(String, Vec<Value>)> {
        self.engine.lists(self.agent())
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
