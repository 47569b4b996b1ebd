//! What the checker must know of a node beyond its settings.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::{Data, NodeKind};
use crate::{Severity, Span, ValueType};

/// A check of one node whose settings and children are valid. It reports problems, and returns the node's [`Flow`].
pub type Inspect = Arc<dyn Fn(&mut Inspection) -> Flow + Send + Sync + RefUnwindSafe>;

/// The extra checks and properties of one node type. The checker has no code for any particular node.
#[derive(Clone, Default)]
pub struct Rules {
    /// The node's own check. Without it, every result that the node's kind allows is assumed possible.
    pub inspect: Option<Inspect>,
    /// The built-in parent without which this node has no effect, such as `RandomChoice` for `Weighted`.
    pub parent: Option<&'static str>,
    /// The setting whose name a leaf may omit, as in `If("..")`.
    pub short_setting: Option<&'static str>,
    /// Whether the node belongs to the engine, and so is left out of a game's manifest.
    pub is_built_in: bool,
    /// Whether this is a placeholder for a game's leaf, which accepts any settings.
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
    /// Whether the node can succeed.
    pub succeeds: bool,
    /// Whether the node can fail.
    pub fails: bool,
    /// Whether the node can return running.
    pub runs: bool,
    /// Whether the node is a task or has a task below it.
    pub has_task: bool,
    /// Whether the node starts a task every time it starts, regardless of any condition.
    pub always_starts_task: bool,
    /// Whether every run that succeeds has started a task or returned running, and another run follows at once.
    pub busy_to_succeed: bool,
    /// The same as `busy_to_succeed`, for every run that fails.
    pub busy_to_fail: bool,
}

impl Flow {
    /// The flow that is assumed for a node with errors.
    pub const UNKNOWN: Self = Self {
        succeeds: true,
        fails: true,
        runs: true,
        has_task: false,
        always_starts_task: false,
        busy_to_succeed: false,
        busy_to_fail: false,
    };

    /// Returns the flow that follows from a node's kind and children alone.
    pub fn of_kind(kind: NodeKind, children: &[Child]) -> Self {
        let is_task = kind == NodeKind::Task;
        Self {
            runs: is_task || !kind.is_leaf(),
            has_task: is_task || children.iter().any(|child| child.flow.has_task),
            always_starts_task: is_task,
            ..Self::UNKNOWN
        }
    }

    /// Returns this flow with success and failure swapped.
    #[must_use]
    pub fn inverted(self) -> Self {
        let (busy_to_succeed, busy_to_fail) = (self.busy_to_fail, self.busy_to_succeed);
        Self { succeeds: self.fails, fails: self.succeeds, busy_to_succeed, busy_to_fail, ..self }
    }

    /// Returns this flow as seen through a parent that may skip the node.
    #[must_use]
    pub fn sometimes(self) -> Self {
        Self { always_starts_task: false, busy_to_succeed: false, busy_to_fail: false, ..self }
    }

    /// Returns this flow as seen through a parent that may skip the node and fail instead.
    #[must_use]
    pub fn guarded(self) -> Self {
        Self { fails: true, ..self.sometimes() }
    }
}

/// An enabled child, as its parent's rules see it. A `Subtree` appears as the root that it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Child<'i> {
    /// The results that the child can have.
    pub flow: Flow,
    /// The child's kind, or `None` if it has errors.
    pub kind: Option<NodeKind>,
    /// The name of the child's type, if that type is built in.
    pub built_in: Option<&'i str>,
    /// A record of its declared settings.
    pub settings: &'i Data,
}

/// The node that an [`Inspect`] function is checking, and the problems found so far.
#[derive(Debug)]
pub struct Inspection<'i> {
    /// A record of its declared settings.
    pub settings: &'i Data,
    /// The type inferred for the node's settings that accept any type.
    pub settled: Option<ValueType>,
    /// The enabled children. A composite or a decorator has at least one child.
    pub children: &'i [Child<'i>],
    /// The problems that the rules have found.
    pub remarks: Vec<Remark>,
}

impl Inspection<'_> {
    /// Reports an error, which stops the tree from loading.
    pub fn error(&mut self, part: Part, message: impl Into<String>, help: Option<&str>) {
        let (message, help) = (message.into(), help.map(str::to_owned));
        self.remarks.push(Remark { severity: Severity::Error, part, message, help });
    }

    /// Reports a warning, for something that was probably not meant.
    pub fn warn(&mut self, part: Part, message: impl Into<String>, help: &str) {
        let (message, help) = (message.into(), Some(help.to_owned()));
        self.remarks.push(Remark { severity: Severity::Warning, part, message, help });
    }

    /// Returns the flow of the first child.
    pub fn child(&self) -> Flow {
        self.children[0].flow
    }

    /// Returns the union of the children's possible results. What is certain to happen comes from the first child.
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

    /// Returns how many children are reachable: those up to and including the first whose flow `blocks`. Warns if
    /// any child comes after that.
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
    /// The part of the node that the problem is about.
    pub part: Part,
    /// The cause.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
}

/// A part of a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// The whole node.
    Node,
    /// The value of this setting, or the whole node if the setting is left out.
    Setting(String),
    /// The enabled child of this index.
    Child(usize),
    /// This span within the enabled child of this index, or the whole child if the span lies outside it.
    InChild(usize, Span),
}
