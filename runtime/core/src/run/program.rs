//! A compiled tree: flat, immutable, and shared by its agents.

use std::sync::Arc;

use sortie_language::matching::Fingerprint;

use super::control::RunControl;
use super::leaves::{RunInstant, RunTask};
use super::{Concurrency, EventRole, Jumps, Listeners, Reloading, Shortcut};
use crate::bindings::Bindings;
use crate::storage::{Rows, StateType, VarId};
use crate::{Host, Outline, Sources, TreeCall};

pub(crate) struct Program<H: Host> {
    /// In preorder, subtrees included. Empty if everything is disabled.
    pub(crate) nodes: Vec<Node<H>>,
    /// The same nodes, as tools see them.
    pub(crate) outline: Arc<Outline>,
    /// The same nodes, as a reload tells them apart.
    pub(crate) fingerprints: Vec<Fingerprint>,
    /// The root's scope, then each subtree's in preorder.
    pub(crate) scopes: Vec<Scope>,
    pub(crate) bindings: Bindings<H>,
    pub(crate) layout: Layout,
    pub(crate) needs: Needs,
    pub(crate) listeners: Listeners,
}

/// Where a page keeps the state of nodes.
pub(crate) struct Layout {
    pub(crate) columns: Vec<StateType>,
    /// For each node, the column of the state that its parent keeps for it.
    pub(crate) child_columns: Vec<Option<usize>>,
    /// For each node, whether it may have a state while it is not running, of its own or kept by its parent.
    pub(crate) remembers: Vec<bool>,
    /// The index just past the last node that its parent may mark.
    pub(crate) marked_end: usize,
    /// The first node of the [tail](super::tail) of a tree that needs its group, if it has one.
    pub(crate) tail: Option<usize>,
    /// The most nodes that one tick can visit, if every loop goes round as often as it may.
    pub(crate) most_work: u32,
}

/// What a program's nodes need of the engine.
#[derive(Default)]
pub(crate) struct Needs {
    /// The agents affect their groups, so two of one group are never ticked at once.
    pub(crate) group: bool,
    /// The agents also send events to their mates, whatever trees the mates have.
    pub(crate) mates: bool,
    /// The agents also affect other groups.
    pub(crate) everyone: bool,
}

pub(crate) struct Node<H: Host> {
    pub(crate) op: Op<H>,
    /// The index just past the node's last descendant, which is its next sibling if it has one.
    pub(crate) end: usize,
    /// The nearest ancestor whose other children must be halted before a task starts in this node.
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
    /// A task, which has a state only while it runs.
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

/// A node that only passes control on: its only state is which child is running. The walks run such nodes inline, and
/// the lone walk jumps over them.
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

    pub(crate) fn reloading(&self) -> Reloading {
        match self {
            Self::Control { control, .. } => control.reloading(),
            Self::Passing(Passing::Sequence { .. }) => Reloading::InOrder,
            Self::Passing(_) | Self::Instant(_) | Self::Task { .. } => Reloading::Plain,
        }
    }

    pub(crate) fn shortcut(&self) -> Shortcut {
        if let Self::Control { control, .. } = self { control.shortcut() } else { Shortcut::None }
    }

    pub(crate) fn most_repeats(&self) -> u32 {
        if let Self::Control { control, .. } = self { control.most_repeats() } else { 0 }
    }

    pub(crate) fn event_role(&self) -> EventRole {
        if let Self::Control { control, .. } = self { control.event_role() } else { EventRole::None }
    }

    pub(crate) fn state(&self) -> Option<StateType> {
        match self {
            Self::Task { task, .. } => task.state(),
            Self::Control { control, .. } => control.state(),
            Self::Instant(_) | Self::Passing(_) => None,
        }
    }

    /// Returns the node's column, and the rows of a page that have a state in it.
    pub(crate) fn column(&self, occupied: Rows, running: Rows) -> Option<(usize, Rows)> {
        match *self {
            Self::Task { column, .. } => Some((column, occupied & running)),
            Self::Control { ref control, column } => control
                .state()
                .map(|_| (column, if control.remembers() { occupied } else { occupied & running })),
            Self::Instant(_) | Self::Passing(_) => None,
        }
    }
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
    pub(crate) id: VarId,
    /// Whether this is the caller's var, passed to the subtree by reference.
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

    /// Whether any file that the program was compiled from differs in `trees`, or is missing there.
    pub(crate) fn is_outdated(&self, trees: &Sources) -> bool {
        self.sources().iter().any(|source| trees.get(source.name()) != Some(source))
    }

    pub(crate) fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        siblings(&self.nodes, node + 1, self.nodes[node].end)
    }

    pub(crate) fn parent(&self, node: usize) -> Option<usize> {
        self.outline.nodes[node].parent
    }

    /// Whether `inner` is `node`, or is below it.
    pub(crate) fn contains(&self, node: usize, inner: usize) -> bool {
        (node..self.nodes[node].end).contains(&inner)
    }

    /// Each ancestor of `node` from its parent up, with its child that leads to `node`.
    pub(crate) fn path_up(&self, node: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        let step = |child: usize| Some((self.parent(child)?, child));
        std::iter::successors(step(node), move |&(parent, _)| step(parent))
    }

    /// Returns each var once, with the name that the game uses: `name` for a root's var or a shared var, and
    /// `tree/name` for a subtree's own. Later calls of a subtree add `#2`, `#3` and so on after `tree`.
    pub(crate) fn named_vars(&self) -> impl Iterator<Item = (String, VarId)> {
        let (mut calls, mut shared) = (std::collections::BTreeMap::<&str, usize>::new(), 0);
        let all = self.scopes.iter().flat_map(move |scope| {
            let call = *calls.entry(&scope.tree).and_modify(|call| *call += 1).or_insert(1);
            let prefix = match (scope.node, call) {
                (None, _) => String::new(),
                (_, 1) => format!("{}/", scope.tree),
                _ => format!("{}#{call}/", scope.tree),
            };
            scope.vars.iter().filter(|var| !var.is_tied).map(move |var| match var.id {
                VarId::Shared(_) => (var.name.clone(), var.id),
                _ => (format!("{prefix}{}", var.name), var.id),
            })
        });
        // Shared vars are numbered as they are first met.
        all.filter(move |&(_, id)| {
            let is_new = id == VarId::Shared(shared);
            shared += usize::from(is_new);
            is_new || !matches!(id, VarId::Shared(_))
        })
    }

    /// Finds a var by a name from [`named_vars`](Self::named_vars). The root's vars are found without allocating.
    pub(crate) fn var_id(&self, name: &str) -> Option<VarId> {
        let of_root = self.scopes[0].vars.iter().find(|var| var.name == name).map(|var| var.id);
        of_root.or_else(|| self.named_vars().find(|(known, _)| known == name).map(|(_, id)| id))
    }
}
