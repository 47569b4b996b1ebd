//! Leaves whose results are given as letters.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::declare::{Data, declaration};
use crate::run::BuiltLeaf;
use crate::{Action, Condition, Context, Declaration, Host, Leaf, Leaves, NodeKind, Status, Task};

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
        let results = letters.chars().map(|letter| match letter {
            'S' => Ok(Status::Success),
            'F' => Ok(Status::Failure),
            'R' if kind == NodeKind::Task => Ok(Status::Running),
            _ => {
                Err(ScriptError(format!("`{letter}` is not a result of the {kind} `{name}`: use {allowed}")))
            }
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
        script.add_to(&mut Leaves::new(), None).map_err(ScriptError)?;
        Ok(script)
    }

    /// The name of the leaf that it replaces.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What a game's leaf does when it has no script: a condition fails, an action succeeds and a task runs.
    pub(super) fn idle(leaf: &Declaration) -> Self {
        let result = if leaf.kind == NodeKind::Task {
            Status::Running
        } else {
            (leaf.kind == NodeKind::Action).into()
        };
        Self { name: leaf.name.clone(), kind: leaf.kind, results: vec![result], is_logged: false }
    }

    /// Registers it, with the settings of `declared` or else with any.
    pub(super) fn add_to(
        &self,
        leaves: &mut Leaves<Stage>,
        declared: Option<&Declaration>,
    ) -> Result<(), String> {
        let open = || Declaration {
            takes_any_settings: true,
            ..declaration(&self.name, self.kind, "Scripted", "", Vec::new())
        };
        let script = std::sync::Arc::new(self.clone());
        leaves.add(declared.cloned().unwrap_or_else(open), move |_| {
            match (script.kind, Actor(script.clone())) {
                (NodeKind::Condition, actor) => BuiltLeaf::condition(actor),
                (NodeKind::Action, actor) => BuiltLeaf::action(actor),
                (_, actor) => BuiltLeaf::task(actor),
            }
        })
    }
}

/// The host of a dry run.
pub(super) enum Stage {}

/// The number of the tick, and its events so far. Conditions must log too, hence the cell.
#[derive(Default)]
pub(super) struct Cue {
    pub(super) tick: usize,
    pub(super) events: std::cell::RefCell<Vec<(String, LeafEvent)>>,
}

impl Host for Stage {
    type Agent<'a> = ();
    type World<'w> = Cue;
    type Command = ();
}

struct Actor(std::sync::Arc<Script>);

impl Actor {
    fn log(&self, cue: &Cue, event: LeafEvent) {
        if self.0.is_logged {
            cue.events.borrow_mut().push((self.0.name.clone(), event));
        }
    }

    fn play(&self, cue: &Cue, step: usize) -> Status {
        let status = self.0.results[step.min(self.0.results.len() - 1)];
        let event = match status {
            Status::Running => LeafEvent::Running,
            Status::Success => LeafEvent::Success,
            Status::Failure => LeafEvent::Failure,
        };
        self.log(cue, event);
        status
    }
}

impl Leaf for Actor {
    fn declare(_: NodeKind) -> Declaration {
        unreachable!("`Script::add_to` declares it")
    }

    fn build(_: &Data) -> Self {
        unreachable!("`Script::add_to` builds it")
    }
}

impl Condition<Stage> for Actor {
    fn check(&self, cx: &Context<Stage>) -> bool {
        self.play(cx.world, cx.world.tick) == Status::Success
    }
}

impl Action<Stage> for Actor {
    fn act(&self, cx: &mut Context<Stage>) -> bool {
        self.check(cx)
    }
}

impl Task<Stage> for Actor {
    /// Its ticks so far.
    type State = usize;

    fn start(&self, cx: &mut Context<Stage>) -> usize {
        self.log(cx.world, LeafEvent::Start);
        0
    }

    fn tick(&self, ticks: &mut usize, cx: &mut Context<Stage>) -> Status {
        *ticks += 1;
        self.play(cx.world, *ticks - 1)
    }

    fn halt(&self, _: &mut usize, cx: &mut Context<Stage>) {
        self.log(cx.world, LeafEvent::Halt);
    }
}
