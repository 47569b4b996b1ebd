//! Nodes whose results are given as letters.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::actor::scripted;
use crate::{Leaves, NodeKind, Status};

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
    pub(super) kind: NodeKind,
    /// The results for each start. Neither it nor any of them is empty.
    starts: Vec<Vec<Status>>,
}

impl Script {
    /// `letters` are `S` for success, `F` for failure and, for a task, `R` for running. Letter k
    /// is the result on tick k; for a task, on the k-th tick since it started. With commas, as in
    /// `RF,RS`, part k is for the k-th start. The last letter and the last part repeat.
    ///
    /// # Errors
    /// If the name cannot be a leaf's, or the letters are wrong or missing.
    pub fn new(kind: NodeKind, name: &str, letters: &str) -> Result<Self, ScriptError> {
        let script = Self::of_node(kind, name, letters)?;
        Leaves::new().add(scripted(&script)).map_err(|cause| ScriptError(cause.0))?;
        Ok(script)
    }

    /// The same to [give to a node](super::DryRun::script), whatever that is called. A node with children
    /// takes the letters of a task.
    ///
    /// # Errors
    /// If the letters are wrong or missing.
    pub fn of_node(kind: NodeKind, name: &str, letters: &str) -> Result<Self, ScriptError> {
        let (lasts, has_parts) = (lasts(kind), letters.contains(','));
        let allowed = if lasts { "R, S or F" } else { "S or F" };
        let result = |letter: char| {
            Status::of_letter(letter).filter(|&result| lasts || result != Status::Running).ok_or_else(|| {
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

    /// For a node without one: a condition fails, an action succeeds, and a task runs.
    pub(super) fn silent(kind: NodeKind, name: &str) -> Self {
        let result = if lasts(kind) { Status::Running } else { (kind == NodeKind::Action).into() };
        Self { name: name.to_owned(), kind, starts: vec![vec![result]] }
    }

    /// The name of the leaf that it replaces.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The result after `starts` earlier starts, `ticks` into this one, when the script is `age` ticks old.
    pub(super) fn result(&self, starts: usize, ticks: usize, age: usize) -> Status {
        let results = &self.starts[starts.min(self.starts.len() - 1)];
        results[if lasts(self.kind) { ticks } else { age }.min(results.len() - 1)]
    }
}

fn lasts(kind: NodeKind) -> bool {
    !matches!(kind, NodeKind::Condition | NodeKind::Action)
}
