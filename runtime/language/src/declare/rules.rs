//! What the checker must know of a node beyond its settings.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::{Data, NodeKind};
use crate::{Severity, Span, ValueType};

/// Looks over one node whose settings and children are sound, and says what it can do.
pub type Inspect = Arc<dyn Fn(&mut Inspection) -> Flow + Send + Sync + RefUnwindSafe>;

/// The checker has no code for any particular node; each brings its own here.
#[derive(Clone, Default)]
pub struct Rules {
    /// Without it, every result that the node's kind allows is taken to be possible.
    pub inspect: Option<Inspect>,
    /// The built-in parent that gives this node its meaning, as `RandomChoice` does `Weighted`.
    pub parent: Option<&'static str>,
    /// The setting that a leaf may be given without its name, as `If("..")` is.
    pub short_setting: Option<&'static str>,
    /// It is the engine's, and so is left out of a game's manifest.
    pub is_built_in: bool,
    /// It stands in for any leaf of its name, whatever that is given.
    pub takes_any_settings: bool,
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("is_built_in", &self.is_built_in).finish_non_exhaustive()
    }
}

/// The results that are possible for a node. Where in doubt, a result is possible.
#[derive(Clone, Copy, Debug)]
pub struct Flow {
    /// It can succeed.
    pub succeeds: bool,
    /// It can fail.
    pub fails: bool,
    /// It can return running.
    pub runs: bool,
    /// It is or holds a task.
    pub has_task: bool,
    /// It starts a task whenever it starts, whatever any condition says.
    pub always_starts_task: bool,
    /// Each run that succeeds has started a task or returned running, and another follows at once.
    pub busy_to_succeed: bool,
    /// The same for each run that fails.
    pub busy_to_fail: bool,
}

impl Flow {
    /// Of a node with errors.
    pub const UNKNOWN: Self = Self {
        succeeds: true,
        fails: true,
        runs: true,
        has_task: false,
        always_starts_task: false,
        busy_to_succeed: false,
        busy_to_fail: false,
    };

    /// Of a node of which only its kind and its children are known.
    pub fn of_kind(kind: NodeKind, children: &[Child]) -> Self {
        let is_task = kind == NodeKind::Task;
        Self {
            runs: is_task || !kind.is_leaf(),
            has_task: is_task || children.iter().any(|child| child.flow.has_task),
            always_starts_task: is_task,
            ..Self::UNKNOWN
        }
    }

    /// With success and failure swapped.
    #[must_use]
    pub fn inverted(self) -> Self {
        let (busy_to_succeed, busy_to_fail) = (self.busy_to_fail, self.busy_to_succeed);
        Self { succeeds: self.fails, fails: self.succeeds, busy_to_succeed, busy_to_fail, ..self }
    }

    /// Behind a node that may skip it.
    #[must_use]
    pub fn sometimes(self) -> Self {
        Self { always_starts_task: false, busy_to_succeed: false, busy_to_fail: false, ..self }
    }

    /// Behind a node that may fail in its place.
    #[must_use]
    pub fn guarded(self) -> Self {
        Self { fails: true, ..self.sometimes() }
    }
}

/// An enabled child, as its parent's rules see it. A `Subtree` appears as the root that it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Child<'i> {
    /// What it can do.
    pub flow: Flow,
    /// `None` if it has errors.
    pub kind: Option<NodeKind>,
    /// Its type's name, if that is built in.
    pub built_in: Option<&'i str>,
    /// A record of its declared settings.
    pub settings: &'i Data,
}

/// One node under its [`Rules`].
#[derive(Debug)]
pub struct Inspection<'i> {
    /// A record of its declared settings.
    pub settings: &'i Data,
    /// The type that its settings of any type have settled on.
    pub settled: Option<ValueType>,
    /// A composite or a decorator has at least one.
    pub children: &'i [Child<'i>],
    /// What the rules have found.
    pub remarks: Vec<Remark>,
}

impl Inspection<'_> {
    /// Stops the tree from loading.
    pub fn error(&mut self, part: Part, message: impl Into<String>, help: Option<&str>) {
        let (message, help) = (message.into(), help.map(str::to_owned));
        self.remarks.push(Remark { severity: Severity::Error, part, message, help });
    }

    /// Tells of something that was probably not meant.
    pub fn warn(&mut self, part: Part, message: impl Into<String>, help: &str) {
        let (message, help) = (message.into(), Some(help.to_owned()));
        self.remarks.push(Remark { severity: Severity::Warning, part, message, help });
    }

    /// The flow of the first child.
    pub fn child(&self) -> Flow {
        self.children[0].flow
    }

    /// What any of the children can do, for a node that starts with the first.
    pub fn any_child(&self) -> Flow {
        let any = |can: fn(&Flow) -> bool| self.children.iter().any(|child| can(&child.flow));
        Flow {
            succeeds: any(|flow| flow.succeeds),
            fails: any(|flow| flow.fails),
            runs: any(|flow| flow.runs),
            has_task: any(|flow| flow.has_task),
            ..self.child()
        }
    }

    /// Warns of the children after the first that `blocks`, and returns the number of the others.
    pub fn reachable(&mut self, blocks: impl Fn(Flow) -> bool, reason: &str) -> usize {
        let all = self.children.len();
        let reached = self.children.iter().position(|child| blocks(child.flow)).map_or(all, |last| last + 1);
        if reached < all {
            let message = format!("unreachable: the node before this one {reason}");
            self.warn(Part::Child(reached), message, "move it earlier, or delete it");
        }
        reached
    }
}

/// A problem that the checker has yet to place in the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// Error or warning.
    pub severity: Severity,
    /// What it is about.
    pub part: Part,
    /// The cause.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
}

/// A part of a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// All of it.
    Node,
    /// The value of this setting, or the node if that is left out.
    Setting(String),
    /// The enabled child of this index.
    Child(usize),
    /// This place in that child, or all of it if the place is elsewhere.
    InChild(usize, Span),
}
