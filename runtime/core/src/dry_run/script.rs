//! Nodes whose results are given as letters.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_language::declare::Rules;

use crate::dynamic::{Behaviour, DeclarationError};
use crate::nodes::Entry;
use crate::run::{Op, Passing};
use crate::{Context, Declaration, Host, Leaves, NodeKind, Status};

/// Why a [`Script`] cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ScriptError(String);

/// Something that a scripted leaf did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LeafEvent {
    /// A task started.
    Start,
    /// A task went on.
    Running,
    /// It succeeded.
    Success,
    /// It failed.
    Failure,
    /// A task was halted.
    Halt,
}

impl fmt::Display for LeafEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A stand-in for the leaf of its name. It accepts any settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    name: String,
    kind: NodeKind,
    /// Never empty.
    results: Vec<Status>,
    is_logged: bool,
}

impl Script {
    /// `letters` are `S` for success, `F` for failure and, for a task, `R` for running. Letter k
    /// is the result on tick k; for a task, on the k-th tick since it started. The last repeats.
    ///
    /// # Errors
    /// If the name cannot be a leaf's, or the letters are wrong or missing.
    pub fn new(kind: NodeKind, name: &str, letters: &str) -> Result<Self, ScriptError> {
        let allowed = if kind == NodeKind::Task { "R, S or F" } else { "S or F" };
        let results = letters.chars().map(|letter| {
            let result = Status::of_letter(letter)
                .filter(|&result| result != Status::Running || kind == NodeKind::Task);
            result.ok_or_else(|| {
                ScriptError(format!("`{letter}` is not a result of the {kind} `{name}`: use {allowed}"))
            })
        });
        let script = Self {
            name: name.to_owned(),
            kind,
            results: results.collect::<Result<_, _>>()?,
            is_logged: true,
        };
        if script.results.is_empty() {
            return Err(ScriptError(format!("the {kind} `{name}` needs at least one letter: {allowed}")));
        }
        script.add_to(&mut Leaves::new()).map_err(|cause| ScriptError(cause.0))?;
        Ok(script)
    }

    /// The name of the leaf that it replaces.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn add_to(&self, leaves: &mut Leaves<DryHost>) -> Result<(), DeclarationError> {
        let (script, rules) =
            (Arc::new(self.clone()), Rules { takes_any_settings: true, ..Rules::default() });
        let builder =
            Arc::new(move |_: &_, _: &[crate::compile::Child], _: &mut _| Ok(script.behaviour().op));
        leaves.add(Entry { declaration: Declaration::new(&self.name, self.kind), rules, builder })
    }

    fn behaviour(self: &Arc<Self>) -> Behaviour<DryHost> {
        let [start, script, halt] = [self, self, self].map(Arc::clone);
        let tick = move |ticks: &mut usize, cx: &mut Context<DryHost>| {
            *ticks += 1;
            script.play(cx.world, *ticks - 1)
        };
        match self.kind {
            NodeKind::Task => Behaviour::task(
                move |cx| {
                    start.log(cx.world, LeafEvent::Start);
                    0
                },
                tick,
                move |_, cx| halt.log(cx.world, LeafEvent::Halt),
            ),
            _ => {
                Behaviour::<DryHost>::action(move |cx| start.play(cx.world, cx.world.tick) == Status::Success)
            }
        }
    }

    fn log(&self, world: &DryWorld, event: LeafEvent) {
        if self.is_logged {
            world.events.borrow_mut().push((self.name.clone(), event));
        }
    }

    fn play(&self, world: &DryWorld, step: usize) -> Status {
        let status = self.results[step.min(self.results.len() - 1)];
        let event = match status {
            Status::Running => LeafEvent::Running,
            Status::Success => LeafEvent::Success,
            Status::Failure => LeafEvent::Failure,
        };
        self.log(world, event);
        status
    }
}

/// A game's node that has no script: a condition fails, an action succeeds, a task runs, a decorator gives
/// its child's result, and a composite is a sequence.
pub(super) fn stand_in(declaration: &Declaration) -> Entry<DryHost> {
    let (name, kind) = (declaration.name.clone(), declaration.kind);
    let result = if kind == NodeKind::Task { Status::Running } else { (kind == NodeKind::Action).into() };
    let script = Arc::new(Script { name, kind, results: vec![result], is_logged: false });
    let op = move || match kind {
        NodeKind::Decorator => Op::Passing(Passing::Through),
        NodeKind::Composite => Op::Passing(Passing::Sequence { is_fallback: false }),
        _ => script.behaviour().op,
    };
    Entry {
        declaration: declaration.clone(),
        rules: Rules::default(),
        builder: Arc::new(move |_, _, _| Ok(op())),
    }
}

pub(super) enum DryHost {}

/// The number of the tick, and its events so far. Leaves only read the world, hence the cell.
#[derive(Default)]
pub(super) struct DryWorld {
    pub(super) tick: usize,
    pub(super) facts: Vec<crate::Value>,
    pub(super) events: RefCell<Vec<(String, LeafEvent)>>,
}

impl Host for DryHost {
    type Agent<'a> = ();
    type World<'w> = DryWorld;
    type Command = ();
}
