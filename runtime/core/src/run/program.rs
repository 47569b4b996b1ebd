//! A compiled tree: flat, immutable, and shared by its agents.

use std::any::TypeId;
use std::sync::Arc;

use super::control::RunControl;
use super::leaves::{RunInstant, RunTask};
use super::{Concurrency, Jumps};
use crate::storage::{Column, Rows};
use crate::{Host, Outline, Sources, TreeCall, Value};

/// Makes a page's column of default states.
pub(crate) type NewColumn = fn() -> Box<dyn Column>;

pub(crate) struct Program<H: Host> {
    /// In preorder, subtrees included. Empty if everything is disabled.
    pub(crate) nodes: Vec<Node<H>>,
    /// The same nodes, as tools see them.
    pub(crate) outline: Arc<Outline>,
    /// The same nodes, as a reload tells them apart.
    pub(crate) fingerprints: Vec<Fingerprint>,
    /// The root's scope, then each subtree's in preorder.
    pub(crate) scopes: Vec<Scope>,
    pub(crate) initial_vars: Vec<Value>,
    pub(crate) columns: Vec<NewColumn>,
}

pub(crate) struct Node<H: Host> {
    pub(crate) op: Op<H>,
    /// One past its last descendant, and so its next sibling if it has one.
    pub(crate) end: usize,
    /// The nearest one whose child is or holds this node.
    pub(crate) preemption: Option<Preemption>,
    pub(crate) jumps: Jumps,
}

impl<H: Host> Node<H> {
    /// A node that has yet to be laid out.
    pub(crate) fn new(op: Op<H>, end: usize) -> Self {
        Self { op, end, preemption: None, jumps: Jumps::default() }
    }
}

/// Before a task starts in `child`, the other children of `parent` are halted.
#[derive(Clone, Copy)]
pub(crate) struct Preemption {
    pub(crate) parent: u32,
    pub(crate) child: u32,
}

/// What a node does. `column` is where a page keeps its state.
pub(crate) enum Op<H: Host> {
    /// A condition or an action.
    Instant(Box<dyn RunInstant<H>>),
    /// It has a state only while it runs.
    Task {
        task: Box<dyn RunTask<H>>,
        column: usize,
    },
    Control {
        control: Box<dyn RunControl<H>>,
        column: usize,
    },
    Passing(Passing),
}

/// A node that only passes control on: its one state is which child is running. The walks run these
/// themselves, and the lone walk jumps over them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Passing {
    Sequence {
        is_fallback: bool,
    },
    Reactive {
        is_fallback: bool,
    },
    /// Gives its child's result as it is.
    Through,
    Invert,
    Force {
        is_success: bool,
    },
}

impl<H: Host> Op<H> {
    pub(crate) fn concurrency(&self) -> Concurrency {
        match self {
            Self::Control { control, .. } => control.concurrency(),
            Self::Passing(Passing::Reactive { .. }) => Concurrency::Preempting,
            Self::Passing(_) | Self::Instant(_) | Self::Task { .. } => Concurrency::InTurn,
        }
    }

    /// The type of its state, and how to make a column of it.
    pub(crate) fn state(&self) -> Option<(TypeId, NewColumn)> {
        match self {
            Self::Task { task, .. } => Some(task.state()),
            Self::Control { control, .. } => control.state(),
            Self::Instant(_) | Self::Passing(_) => None,
        }
    }

    /// Its column, and those of a page's rows that have a state there.
    pub(crate) fn column(&self, occupied: Rows, running: Rows) -> Option<(usize, Rows)> {
        match *self {
            Self::Task { column, .. } => Some((column, occupied & running)),
            Self::Control { ref control, column } => control.state().map(|_| (column, occupied)),
            Self::Instant(_) | Self::Passing(_) => None,
        }
    }
}

/// Hashes of a node. They are compared only within one process.
#[derive(Default)]
pub(crate) struct Fingerprint {
    /// Its type, and the tree that it calls. Only nodes of one sort can be matched.
    pub(crate) sort: u64,
    /// One for each of its settings.
    pub(crate) settings: Vec<u64>,
    /// Everything in and below it, but for its own name.
    pub(crate) content: u64,
}

/// The vars of the root or of one subtree call.
pub(crate) struct Scope {
    /// The `Subtree` node; `None` for the root.
    pub(crate) node: Option<usize>,
    pub(crate) tree: String,
    pub(crate) vars: Vec<ScopeVar>,
}

pub(crate) struct ScopeVar {
    pub(crate) name: String,
    pub(crate) slot: usize,
    /// The slot is the caller's.
    pub(crate) is_tied: bool,
}

/// The nodes from `first` to `end` that are not inside one another.
#[inline]
pub(crate) fn siblings<H: Host>(
    nodes: &[Node<H>],
    first: usize,
    end: usize,
) -> impl Iterator<Item = usize> + Clone {
    let mut next = first;
    std::iter::from_fn(move || {
        let node = Some(next).filter(|&node| node < end)?;
        next = nodes[node].end;
        Some(node)
    })
}

impl<H: Host> Program<H> {
    pub(crate) fn call(&self) -> &TreeCall {
        &self.outline.call
    }

    /// The files that it was compiled from.
    pub(crate) fn sources(&self) -> &Sources {
        &self.outline.sources
    }

    pub(crate) fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        siblings(&self.nodes, node + 1, self.nodes[node].end)
    }

    /// Each var with a slot of its own, by the name that the host uses: `name` for the root's, and
    /// `tree/name` for a subtree's, with `#2`, `#3` after the tree for its later calls.
    pub(crate) fn named_vars(&self) -> impl Iterator<Item = (String, usize)> {
        let mut calls = std::collections::BTreeMap::<&str, usize>::new();
        self.scopes.iter().flat_map(move |scope| {
            let call = *calls.entry(&scope.tree).and_modify(|call| *call += 1).or_insert(1);
            let prefix = match (scope.node, call) {
                (None, _) => String::new(),
                (_, 1) => format!("{}/", scope.tree),
                _ => format!("{}#{call}/", scope.tree),
            };
            scope
                .vars
                .iter()
                .filter(|var| !var.is_tied)
                .map(move |var| (format!("{prefix}{}", var.name), var.slot))
        })
    }

    /// The slot of a var by one of those names. The root's are found without allocating.
    pub(crate) fn slot_of(&self, name: &str) -> Option<usize> {
        let of_root = self.scopes[0].vars.iter().find(|var| var.name == name).map(|var| var.slot);
        of_root.or_else(|| self.named_vars().find(|(known, _)| known == name).map(|(_, slot)| slot))
    }
}
