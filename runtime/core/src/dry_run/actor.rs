//! The nodes that play scripts, and the world that they play in.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_language::check::Contents;
use sortie_language::declare::{Operand, Rules};

use super::{LeafEvent, Script};
use crate::dynamic::Behaviour;
use crate::nodes::Entry;
use crate::run::{Concurrency, Control, Op, Outcome, Passing, Visit, Walk};
use crate::storage::{Serde, VarId};
use crate::{Context, Declaration, Host, ListVar, NodeKind, Status, Value, Var};

pub(super) enum DryHost {}

impl Host for DryHost {
    type Agent<'a> = ();
    type World<'w> = DryWorld;
    type Command = ();
}

/// Leaves only read the world, hence the cells.
#[derive(Default)]
pub(super) struct DryWorld {
    pub(super) tick: usize,
    /// The index of the agent that is ticked next, or now.
    pub(super) turn: usize,
    pub(super) facts: Vec<Value>,
    /// By node.
    pub(super) directions: BTreeMap<usize, Direction>,
    /// Those of this tick so far.
    pub(super) events: RefCell<Vec<(String, LeafEvent)>>,
    pub(super) starts: RefCell<BTreeMap<Player, usize>>,
}

/// An agent's index, a script's name, and the tick at which that was given.
type Player = (usize, String, Option<usize>);

/// What one node has been told to do.
#[derive(Default)]
pub(super) struct Direction {
    /// With the tick at which it was given.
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
pub(super) struct Actor {
    /// That of its type, which holds until it is given its own.
    pub(super) script: Arc<Script>,
    pub(super) is_logged: bool,
    /// Its index, if it takes directions.
    pub(super) node: Option<usize>,
}

impl Actor {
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

    fn play(&self, progress: &mut Option<Progress>, cx: &mut Context<DryHost>) -> Status {
        let world: &DryWorld = cx.world;
        let direction = self.node.and_then(|node| world.directions.get(&node));
        let own = direction.and_then(|direction| direction.script.as_ref());
        let (script, given_at) = own.map_or((&*self.script, None), |(script, tick)| (script, Some(*tick)));
        let now = progress.filter(|progress| progress.given_at == given_at).unwrap_or_else(|| {
            let (mut starts, key) =
                (world.starts.borrow_mut(), (world.turn, script.name().to_owned(), given_at));
            let earlier_starts = *starts.entry(key).and_modify(|starts| *starts += 1).or_default();
            Progress { given_at, earlier_starts, ticks: 0 }
        });
        *progress = Some(Progress { ticks: now.ticks + 1, ..now });
        let status = script.result(now.earlier_starts, now.ticks, world.tick - given_at.unwrap_or(0));
        for (&var, contents) in direction.iter().flat_map(|direction| &direction.writes) {
            write(cx, var, contents);
        }
        let event = match status {
            Status::Running => LeafEvent::Running,
            Status::Success => LeafEvent::Success,
            Status::Failure => LeafEvent::Failure,
        };
        self.log(world, event);
        status
    }
}

fn write(cx: &mut Context<DryHost>, var: VarId, contents: &Contents) {
    let operand = Operand::Var(cx.bindings.vars[var].column as u32);
    match contents {
        Contents::Value(value) => cx.set(Var::at(operand), *value),
        Contents::List { items, .. } => {
            let list = ListVar::<Value>::at(operand);
            cx.clear(list);
            items.iter().for_each(|&item| _ = cx.push(list, item));
        }
    }
}

/// A scripted node with children, which it never ticks. It is no task, as one that failed at once would
/// still pre-empt its running siblings, and a branch does not.
struct Branch(Actor);

impl Control<DryHost> for Branch {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = Serde<Option<Progress>>;
    type ChildState = ();

    fn tick(&self, walk: &mut Walk<DryHost>, visit: Visit<Self::State>) -> Outcome {
        let mut outcome = Outcome::default();
        walk.each(visit, visit.starting, |progress, _| progress.0 = None);
        walk.each(visit, visit.rows, |progress, cx| {
            outcome |= Outcome::of(cx.row, self.0.play(&mut progress.0, cx))
        });
        outcome
    }
}

/// The leaf that `script` stands for.
pub(super) fn scripted(script: &Script) -> Entry<DryHost> {
    let actor = Actor { script: Arc::new(script.clone()), is_logged: true, node: None };
    Entry {
        declaration: Declaration::new(script.name(), script.kind),
        rules: Rules { takes_any_settings: true, ..Rules::default() },
        builder: Arc::new(move |_, _, _| Ok(actor.clone().op())),
    }
}

/// A game's node that has no script. A decorator gives its child's result, and a composite is a sequence.
pub(super) fn stand_in(declaration: &Declaration) -> Entry<DryHost> {
    let kind = declaration.kind;
    let actor =
        Actor { script: Arc::new(Script::silent(kind, &declaration.name)), is_logged: false, node: None };
    let op = move || match kind {
        NodeKind::Decorator => Op::Passing(Passing::Through),
        NodeKind::Composite => Op::Passing(Passing::Sequence { is_fallback: false }),
        _ => actor.clone().op(),
    };
    Entry {
        declaration: declaration.clone(),
        rules: Rules::default(),
        builder: Arc::new(move |_, _, _| Ok(op())),
    }
}
