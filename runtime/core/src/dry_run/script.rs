//! Nodes whose results are given as letters.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::scripted_nodes::scripted;
use crate::{Leaves, NodeKind, Status};

/// Why a [`Script`] cannot be made, or why a dry run cannot go on with the scripts that it has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ScriptError(pub(super) String);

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

/// One letter of a script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    /// Return this result.
    Return(Status),
    /// Tick the child of this index, and return its result.
    Child(usize),
    /// The node is a game's own decorator or composite with no script, so its behaviour is unknown.
    Unknown,
}

/// A stand-in for the nodes of one type. A scripted leaf accepts any settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    name: String,
    pub(super) kind: NodeKind,
    /// The letters for each start. There is at least one start, and each has at least one letter.
    starts: Vec<Vec<Step>>,
}

impl Script {
    /// `letters` are `S` for success, `F` for failure and, for a task, `R` for running. Letter k
    /// is the result on tick k; for a task, on the k-th tick since it started. With commas, as in
    /// `RF,RS`, part k is for the k-th start. The last letter and the last part repeat.
    ///
    /// A decorator or a composite takes the letters of a task, and also the digits `1` to `9`, which tick
    /// that child and give its result.
    ///
    /// # Errors
    /// If the name cannot be a leaf's, or the letters are wrong or missing.
    pub fn new(kind: NodeKind, name: &str, letters: &str) -> Result<Self, ScriptError> {
        let script = Self::of_node(kind, name, letters)?;
        Leaves::new().add(scripted(&script)).map_err(|cause| ScriptError(cause.0))?;
        Ok(script)
    }

    /// Makes a script to [give to one node](super::DryRun::script), whose `name` may be any text.
    ///
    /// # Errors
    /// If the letters are wrong or missing.
    pub fn of_node(kind: NodeKind, name: &str, letters: &str) -> Result<Self, ScriptError> {
        let (lasts, has_parts) = (lasts(kind), letters.contains(','));
        let has_children = matches!(kind, NodeKind::Decorator | NodeKind::Composite);
        let allowed = match (has_children, lasts) {
            (true, _) => "R, S, F or the number of a child",
            (false, true) => "R, S or F",
            (false, false) => "S or F",
        };
        let result = |letter: char| {
            let status = Status::of_letter(letter).filter(|&result| lasts || result != Status::Running);
            let child = letter.to_digit(10).filter(|_| has_children).and_then(|nth| nth.checked_sub(1));
            status.map(Step::Return).or(child.map(|index| Step::Child(index as usize))).ok_or_else(|| {
                ScriptError(format!("`{letter}` is not a result of the {kind} `{name}`: use {allowed}"))
            })
        };
        let start = |part: &str| {
            let part = if has_parts { part.trim() } else { part };
            match part.chars().map(result).collect::<Result<Vec<_>, _>>()? {
                results if results.is_empty() => {
                    let each = if has_parts { " for each start" } else { "" };
                    Err(ScriptError(format!(
                        "the {kind} `{name}` needs at least one letter{each}: {allowed}"
                    )))
                }
                results if results.len() > 1 && has_parts && !lasts => Err(ScriptError(format!(
                    "the {kind} `{name}` ends as it starts, so it takes one letter between commas"
                ))),
                results => Ok(results),
            }
        };
        Ok(Self {
            name: name.to_owned(),
            kind,
            starts: letters.split(',').map(start).collect::<Result<_, _>>()?,
        })
    }

    /// The default for a node without a script: a condition fails, an action succeeds, and a task runs.
    pub(super) fn silent(kind: NodeKind, name: &str) -> Self {
        let step = match kind {
            NodeKind::Condition => Step::Return(Status::Failure),
            NodeKind::Action => Step::Return(Status::Success),
            NodeKind::Task => Step::Return(Status::Running),
            _ => Step::Unknown,
        };
        Self { name: name.to_owned(), kind, starts: vec![vec![step]] }
    }

    /// The type name of the nodes that this script replaces.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the step to play after `starts` earlier starts and `ticks` ticks of this start, when the script is
    /// `age` ticks old.
    pub(super) fn step(&self, starts: usize, ticks: usize, age: usize) -> Step {
        let results = &self.starts[starts.min(self.starts.len() - 1)];
        results[if lasts(self.kind) { ticks } else { age }.min(results.len() - 1)]
    }
}

fn lasts(kind: NodeKind) -> bool {
    !matches!(kind, NodeKind::Condition | NodeKind::Action)
}
