//! The nodes that play scripts, and the world that they play in.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_language::check::Contents;
use sortie_language::declare::{Operand, Rules};

use super::facts::ScriptedFact;
use super::script::Step;
use super::{LeafEvent, Script, ScriptError};
use crate::dynamic::Behaviour;
use crate::nodes::Entry;
use crate::run::{Concurrency, Control, Op, Outcome, Visit, Walk};
use crate::storage::{Rows, Serde, VarId};
use crate::{Context, Declaration, Host, Leaves, ListVar, Manifest, NodeKind, Status, Value, Var};

/// The host of a [`DryRun`](super::DryRun), which has no agents or world of the game's.
pub enum DryHost {}

/// Adds the decorators and composites of a game that work with any host, so that a dry run uses their real code.
pub type ControlNodes = fn(Leaves<DryHost>) -> Leaves<DryHost>;

impl Host for DryHost {
    type Agent<'a> = ();
    type World<'w> = DryWorld;
    type Command = ();
}

/// What stand-ins read in place of a game. Leaves only read the world, hence the cells.
#[derive(Default)]
pub struct DryWorld {
    pub(super) tick: usize,
    /// The index of the agent that is ticked next, or now.
    pub(super) turn: usize,
    pub(super) facts: Vec<ScriptedFact>,
    /// The overrides of each directed node, by the node's index.
    pub(super) overrides: BTreeMap<usize, NodeOverride>,
    /// The events of this tick so far.
    pub(super) events: RefCell<Vec<(String, LeafEvent)>>,
    pub(super) starts: RefCell<BTreeMap<StartKey, usize>>,
    /// The first node of this tick that could not be played.
    pub(super) error: RefCell<Option<ScriptError>>,
}

impl DryWorld {
    /// Creates a world in which each fact of `manifest` is zero, its first word or an empty list.
    pub fn new(manifest: &Manifest) -> Self {
        Self {
            facts: manifest.vocabulary().facts().iter().map(ScriptedFact::new).collect(),
            ..Self::default()
        }
    }

    /// Returns the one value or the items of the fact at `index` in the manifest.
    pub fn fact(&self, index: usize) -> &[Value] {
        self.facts[index].values(&[])
    }

    /// Sets what the fact at `index` gives, whatever its arguments.
    pub fn set_fact(&mut self, index: usize, contents: Contents) {
        self.facts[index].set(None, contents);
    }
}

/// An agent's index, a script's name, and the tick at which the script was assigned.
type StartKey = (usize, String, Option<usize>);

/// What one node has been told to do.
#[derive(Default)]
pub(super) struct NodeOverride {
    /// The node's own script, with the tick at which it was assigned.
    pub(super) script: Option<(Script, usize)>,
    pub(super) writes: BTreeMap<VarId, Contents>,
}

/// How far one start has come in its script.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Progress {
    given_at: Option<usize>,
    earlier_starts: usize,
    ticks: usize,
}

#[derive(Clone)]
pub(super) struct ScriptedNode {
    /// The script for the node's type, which applies until the node is given its own.
    pub(super) script: Arc<Script>,
    pub(super) is_logged: bool,
    /// The node's index, if it can be given overrides.
    pub(super) node: Option<usize>,
}

impl ScriptedNode {
    pub(super) fn op(self) -> Op<DryHost> {
        match self.script.kind {
            NodeKind::Task => {
                let (start, halt) = (self.clone(), self.clone());
                let start = move |cx: &mut Context<DryHost>| {
                    start.log(cx.world, LeafEvent::Start);
                    None
                };
                Behaviour::<DryHost>::task(
                    start,
                    move |progress, cx| self.play(progress, cx),
                    move |_, cx| halt.log(cx.world, LeafEvent::Halt),
                )
                .op
            }
            NodeKind::Condition | NodeKind::Action => {
                Behaviour::<DryHost>::action(move |cx| self.play(&mut None, cx) == Status::Success).op
            }
            _ => Op::control(Branch(self)),
        }
    }

    fn log(&self, world: &DryWorld, event: LeafEvent) {
        if self.is_logged {
            world.events.borrow_mut().push((self.script.name().to_owned(), event));
        }
    }

    /// Plays the next letter of a leaf's script.
    fn play(&self, progress: &mut Option<Progress>, cx: &mut Context<DryHost>) -> Status {
        let step = self.advance(progress, cx);
        let status = self.result(step, cx.world);
        let event = match status {
            Status::Running => LeafEvent::Running,
            Status::Success => LeafEvent::Success,
            Status::Failure => LeafEvent::Failure,
        };
        self.log(cx.world, event);
        status
    }

    /// Returns the result of a letter that ticks no child. Any other letter ends the run with an error.
    fn result(&self, step: Step, world: &DryWorld) -> Status {
        let (name, kind) = (self.script.name(), self.script.kind);
        let message = match step {
            Step::Return(status) => return status,
            Step::Child(index) => format!("the script of `{name}` ticks child {}, which it lacks", index + 1),
            Step::Unknown => {
                format!("`{name}` is the game's own {kind}, and needs a script to run without it")
            }
        };
        world.error.borrow_mut().get_or_insert(ScriptError(message));
        Status::Failure
    }

    /// Writes the node's outputs, and returns the next letter of its script.
    fn advance(&self, progress: &mut Option<Progress>, cx: &mut Context<DryHost>) -> Step {
        let world: &DryWorld = cx.world;
        let node_override = self.node.and_then(|node| world.overrides.get(&node));
        let own = node_override.and_then(|node_override| node_override.script.as_ref());
        let (script, given_at) = own.map_or((&*self.script, None), |(script, tick)| (script, Some(*tick)));
        let now = progress.filter(|progress| progress.given_at == given_at).unwrap_or_else(|| {
            let (mut starts, key) =
                (world.starts.borrow_mut(), (world.turn, script.name().to_owned(), given_at));
            let earlier_starts = *starts.entry(key).and_modify(|starts| *starts += 1).or_default();
            Progress { given_at, earlier_starts, ticks: 0 }
        });
        *progress = Some(Progress { ticks: now.ticks + 1, ..now });
        for (&var, contents) in node_override.iter().flat_map(|node_override| &node_override.writes) {
            write(cx, var, contents);
        }
        script.step(now.earlier_starts, now.ticks, world.tick - given_at.unwrap_or(0))
    }
}

fn write(cx: &mut Context<DryHost>, var: VarId, contents: &Contents) {
    let operand = Operand::Var(cx.bindings.vars[var].column as u32);
    match contents {
        Contents::Value(value) => cx.set(Var::at(operand), *value),
        Contents::List { items, .. } => cx.set_list(ListVar::at(operand), items.iter().copied()),
    }
}

/// A scripted node with children. It is not built as a task, because a task that fails at once still
/// pre-empts its running siblings, and a branch does not.
struct Branch(ScriptedNode);

impl Control<DryHost> for Branch {
    const CONCURRENCY: Concurrency = Concurrency::Preempting;

    type State = Serde<Option<Progress>>;
    type ChildState = ();

    fn tick(&self, walk: &mut Walk<DryHost>, visit: Visit<Self::State>) -> Outcome {
        let (mut outcome, mut chosen) = (Outcome::default(), Vec::new());
        let children: Vec<usize> = walk.children(visit.node).collect();
        walk.each(visit, visit.starting, |progress, _| progress.0 = None);
        walk.each(visit, visit.rows, |progress, cx| match self.0.advance(&mut progress.0, cx) {
            Step::Child(index) if index < children.len() => chosen.push((cx.row, children[index])),
            step => outcome |= Outcome::of(cx.row, self.0.result(step, cx.world)),
        });
        for (row, child) in chosen {
            outcome |= walk.tick_preempting(visit.node, child, Rows::only(row));
        }
        walk.halt_children(visit.node, visit.rows - outcome.running);
        outcome
    }
}

/// Returns the nodes, facts and events of `manifest`, with `scripts` or defaults in place of the game's code.
pub(super) fn stand_ins(manifest: &Manifest, scripts: &[Script], real: ControlNodes) -> Leaves<DryHost> {
    let (mut leaves, vocabulary) = (Leaves::<DryHost>::new(), manifest.vocabulary());
    let (real, checked) = (real(Leaves::new()), "scripts and manifests are checked when they are made");
    for node in vocabulary.own_nodes().filter(|node| scripts.iter().all(|script| script.name() != node.name))
    {
        let stand_in = || stand_in(node, Script::silent(node.kind, &node.name));
        leaves.add(real.own_entry(&node.name).unwrap_or_else(stand_in)).expect(checked);
    }
    for script in scripts {
        // A scripted branch keeps its declaration, which says how its children are written.
        let branch =
            manifest.get(script.name()).filter(|node| !node.kind.is_leaf() && !script.kind.is_leaf());
        leaves
            .add(branch.map_or_else(|| scripted(script), |node| stand_in(node, script.clone())))
            .expect(checked);
    }
    for (index, fact) in vocabulary.facts().iter().enumerate() {
        let declared = match fact.is_list {
            true => leaves.declare_list_fact(fact.clone(), move |(), world, args, add| {
                world.facts[index].values(args).iter().copied().for_each(add);
            }),
            false => {
                leaves.declare_fact(fact.clone(), move |(), world, args| world.facts[index].values(args)[0])
            }
        };
        declared.expect(checked);
    }
    vocabulary.enums().iter().for_each(|declared| leaves.manifest.0.add_enum(declared.clone()));
    vocabulary.events().iter().try_for_each(|event| leaves.declare_event(event.clone())).expect(checked);
    leaves
}

/// Returns stand-ins for the nodes, facts and events of `manifest`, for a tree that is played by hand.
///
/// Until it is [forced](crate::tools::Force), a condition fails, an action succeeds, a task runs, and a game's own
/// decorator or composite ticks its first child.
pub fn hand_played(manifest: &Manifest) -> Leaves<DryHost> {
    let mut leaves = stand_ins(manifest, &[], |none| none);
    for node in manifest.vocabulary().own_nodes().filter(|node| !node.kind.is_leaf()) {
        let script =
            Script::of_node(node.kind, &node.name, "1").expect("a branch takes the number of a child");
        leaves.add(stand_in(node, script)).expect("manifests are checked when they are made");
    }
    leaves
}

/// The leaf that `script` stands for.
pub(super) fn scripted(script: &Script) -> Entry<DryHost> {
    let node = ScriptedNode { script: Arc::new(script.clone()), is_logged: true, node: None };
    Entry {
        declaration: Declaration::new(script.name(), script.kind),
        rules: Rules { takes_any_settings: true, ..Rules::default() },
        builder: Arc::new(move |_, _, _| Ok(node.clone().op())),
    }
}

/// A node with the game's own declaration, which follows `script` and logs no events.
fn stand_in(declaration: &Declaration, script: Script) -> Entry<DryHost> {
    let node = ScriptedNode { script: Arc::new(script), is_logged: false, node: None };
    Entry {
        declaration: declaration.clone(),
        rules: Rules::default(),
        builder: Arc::new(move |_, _, _| Ok(node.clone().op())),
    }
}
