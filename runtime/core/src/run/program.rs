//! A compiled tree: flat, immutable, and shared by its agents.

use std::sync::Arc;

use super::built::{RunInstant, RunTask};
use super::jumps::Jumps;
use super::memory::Tally;
use crate::{Host, Input, Outline, Sources, TreeCall, Value};

pub(crate) struct Program<H: Host> {
    /// In preorder, subtrees included. Empty if everything is disabled.
    pub(crate) nodes: Vec<Node<H>>,
    /// The same nodes, as tools see them.
    pub(crate) outline: Arc<Outline>,
    /// The same nodes, as a reload tells them apart.
    pub(crate) prints: Vec<Print>,
    /// The root's scope, then each subtree's in preorder.
    pub(crate) scopes: Vec<Scope>,
    pub(crate) initial_vars: Vec<Value>,
    pub(crate) initial_loops: Vec<u32>,
    pub(crate) initial_tallies: Vec<Tally>,
    /// For each column of task states, a task that uses it.
    pub(crate) columns: Vec<usize>,
}

pub(crate) struct Node<H: Host> {
    pub(crate) op: Op<H>,
    /// One past its last descendant, and so its next sibling if it has one.
    pub(crate) end: usize,
    /// The nearest earlier child of a reactive node that is or holds this node.
    pub(crate) rival: Option<Rival>,
    pub(crate) jumps: Jumps,
}

/// A child of a reactive node that has later siblings. Those are halted before a task starts in it.
#[derive(Clone, Copy)]
pub(crate) struct Rival {
    pub(crate) parent: u32,
    pub(crate) child: u32,
}

/// `is_fallback` and `is_retry` mean the mirror image. `loops` and `tally` index an agent's memory.
pub(crate) enum Op<H: Host> {
    Instant(Box<dyn RunInstant<H>>),
    Task {
        task: Box<dyn RunTask<H>>,
        column: usize,
    },
    Sequence {
        is_fallback: bool,
    },
    Reactive {
        is_fallback: bool,
    },
    Parallel {
        need: u32,
        children: u32,
    },
    Race,
    RandomChoice,
    Weighted {
        weight: Input<f64>,
    },
    Subtree,
    Invert,
    Force {
        is_success: bool,
    },
    Repeat {
        is_retry: bool,
        times: Option<u32>,
        loops: usize,
    },
    Timeout {
        seconds: Input<f64>,
        tally: usize,
    },
    Cooldown {
        seconds: Input<f64>,
        tally: usize,
    },
    /// `Once` is `Every` with no end to its `seconds`.
    Every {
        seconds: Input<f64>,
        tally: usize,
    },
}

impl<H: Host> Op<H> {
    pub(crate) fn has_tally(&self) -> bool {
        matches!(self, Self::Repeat { .. }) || self.timer().is_some()
    }

    /// Its tally, if it keeps time.
    pub(super) fn timer(&self) -> Option<usize> {
        match *self {
            Self::Timeout { tally, .. } | Self::Cooldown { tally, .. } | Self::Every { tally, .. } => {
                Some(tally)
            }
            _ => None,
        }
    }
}

/// Hashes of a node. They are compared only within one process.
#[derive(Default)]
pub(crate) struct Print {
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
