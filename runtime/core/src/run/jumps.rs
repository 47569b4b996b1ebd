//! Compiles a tree to jumps, for the walk that ticks one agent (the lone walk).
//!
//! For one agent, descending through every level costs more than the leaves do. So the lone walk visits only
//! **stops**: leaves, nodes with a tick of their own, and sequences, which must look up where to resume. All other
//! nodes [only pass control on](Passing), so the next stop after a success or a failure is known at compile time. The
//! same holds below a node that offers a [`Shortcut`]. Each stop has a [`Step`], which says how the walk gets past it.

use super::{Concurrency, Gate, Node, Op, Passing, Shortcut, siblings, tail};
use crate::{Host, Input, Status};

/// Where the lone walk is: at a node, or just after a node that has finished. The second kind sorts after all nodes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stop(u32);

impl Stop {
    /// The cursor of an agent in which nothing runs.
    pub(crate) const NONE: Self = Self(u32::MAX);

    const IS_AFTER: u32 = 1 << 31;
    const HAS_SUCCEEDED: u32 = 1 << 30;

    pub(crate) fn at(node: usize) -> Self {
        Self(node as u32)
    }

    /// The stop that hands the result of `node` to its parent, or out of the tree if it is the root.
    pub(crate) fn after(node: usize, has_succeeded: bool) -> Self {
        Self(node as u32 | Self::IS_AFTER | if has_succeeded { Self::HAS_SUCCEEDED } else { 0 })
    }

    /// Whether this is a node that comes later than the node `other`. All other stops are negative as signed numbers,
    /// so one comparison is enough. Two comparisons would be mispredicted.
    #[inline]
    pub(crate) fn is_node_later_than(self, other: Self) -> bool {
        self.0.cast_signed() > other.0.cast_signed()
    }

    /// The node that the stop is at. For any other stop, this is past the end of every tree.
    #[inline]
    pub(crate) fn node(self) -> usize {
        self.0 as usize
    }

    /// The node that the stop is at, or after.
    #[inline]
    pub(crate) fn subject(self) -> usize {
        (self.0 & !(Self::IS_AFTER | Self::HAS_SUCCEEDED)) as usize
    }

    /// The result that a stop [after](Self::after) a node hands on.
    #[inline]
    pub(crate) fn status(self) -> Status {
        (self.0 & Self::HAS_SUCCEEDED != 0).into()
    }
}

/// What the lone walk does at a stop that is not the cursor.
#[derive(Clone, Copy, Default)]
#[repr(u8)]
pub(crate) enum Step {
    /// The node is ticked.
    #[default]
    Tick,
    /// The node is a condition or an action, and is ticked with no page walk.
    Instant,
    /// The node's [`route`](super::Control::route) names the next stop.
    Route,
    /// If `when` holds, the next stop is `then`. Otherwise the node fails.
    If { when: Input<bool>, then: Stop },
    /// If a child is running, the walk goes to that child. If none is, the walk goes to `otherwise`, or ticks the node
    /// if `otherwise` is the node's own stop.
    Resume { otherwise: Stop },
    /// The walk makes the test of [`Gate::Resting`], on the timer in `column`.
    Resting { column: u32, seconds: f64 },
    /// The walk makes the test of [`Gate::Job`], on the timer in `column`. The first child begins at `job`.
    Job { column: u32, job: Stop, seconds: f64 },
}

/// Where control goes from one node. Nodes below one that offers no shortcut do not use their jumps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Jumps {
    /// The first stop when the node is entered.
    pub(crate) entry: Stop,
    pub(crate) on_success: Stop,
    pub(crate) on_failure: Stop,
    /// What the walk does when it comes to the node.
    pub(crate) step: Step,
    /// The first stop below the node, if the walk can go on to only one child. It is `NONE` if there is a choice.
    pub(crate) inside: Stop,
    /// The highest stop from which, while this node is running, the walk would come here with nothing to do on the way.
    pub(crate) resumes_from: Stop,
    /// The root is its own parent.
    pub(crate) parent: u32,
    /// Whether the lone walk can go into the node's children without the page walk.
    pub(crate) is_open: bool,
    /// Whether some ancestor has the shortcut [`Shortcut::Revisit`], and so must learn of a halt.
    pub(crate) is_enclosed: bool,
}

/// Fills in each node's jumps. Returns the tree's [tail], if it has one that begins at or after `group_end`.
pub(crate) fn link_jumps<H: Host>(nodes: &mut [Node<H>], group_end: Option<usize>) -> Option<usize> {
    // For each node, whether neither it nor a node below it can be running.
    let mut is_instant = vec![false; nodes.len()];
    for node in (0..nodes.len()).rev() {
        let Node { ref op, end, .. } = nodes[node];
        let children = || siblings(nodes, node + 1, end);
        is_instant[node] =
            matches!(op, Op::Instant(_) | Op::Passing(_)) && children().all(|child| is_instant[child]);
        // A cursor stands for one path, so only one child may be able to run.
        let has_one_path = op.concurrency() != Concurrency::Concurrent
            || children().all(|child| is_instant[child] || nodes[child].end == end);
        nodes[node].jumps = Jumps {
            on_success: Stop::after(node, true),
            on_failure: Stop::after(node, false),
            resumes_from: Stop::at(node),
            is_open: matches!(op.shortcut(), Shortcut::Direct | Shortcut::Revisit) && has_one_path,
            ..Jumps::default()
        };
    }
    let tail = group_end.and_then(|first| tail::find(nodes, first));
    let mut tail_branches: Vec<usize> = siblings(nodes, tail.unwrap_or(nodes.len()), nodes.len()).collect();
    for node in (0..nodes.len()).rev() {
        let is_stop = match nodes[node].op {
            // Each branch of the tail can be a cursor.
            _ if tail_branches.pop_if(|branch| *branch == node).is_some() => true,
            Op::Passing(passing) => matches!(passing, Passing::Sequence { .. }) && !is_instant[node],
            _ => true,
        };
        nodes[node].jumps.entry = if is_stop { Stop::at(node) } else { nodes[node + 1].jumps.entry };
    }
    for parent in 0..nodes.len() {
        (nodes[parent].jumps.step, nodes[parent].jumps.inside) = (step(nodes, parent), inside(nodes, parent));
        for child in siblings(nodes, parent + 1, nodes[parent].end).collect::<Vec<usize>>() {
            let (Node { op, end, jumps: outer, .. }, next) = (&nodes[parent], nodes[child].end);
            let (Jumps { mut on_success, mut on_failure, .. }, own) = (*outer, nodes[child].jumps);
            let is_revisited = op.shortcut() == Shortcut::Revisit;
            match *op {
                _ if is_revisited => (on_success, on_failure) = (own.on_success, own.on_failure),
                Op::Passing(Passing::Sequence { is_fallback } | Passing::Reactive { is_fallback })
                    if next < *end =>
                {
                    *(if is_fallback { &mut on_failure } else { &mut on_success }) = nodes[next].jumps.entry;
                }
                Op::Control { .. } if matches!(outer.step, Step::Job { .. }) && next < *end => {
                    (on_success, on_failure) = (outer.inside, outer.inside);
                }
                Op::Passing(Passing::Invert) => std::mem::swap(&mut on_success, &mut on_failure),
                Op::Passing(Passing::Force { is_success: true }) => on_failure = on_success,
                Op::Passing(Passing::Force { is_success: false }) => on_success = on_failure,
                _ => {}
            }
            let is_enclosed = outer.is_enclosed || is_revisited;
            let goes_straight_on = match op {
                Op::Passing(Passing::Reactive { .. }) => child == parent + 1,
                Op::Control { control, .. } => matches!(control.gate(), Gate::Running | Gate::RunningOrFail),
                _ => true,
            };
            let resumes_from = if goes_straight_on { outer.resumes_from } else { own.resumes_from };
            nodes[child].jumps =
                Jumps { on_success, on_failure, resumes_from, parent: parent as u32, is_enclosed, ..own };
        }
    }
    tail
}

/// Chooses the step at `node`, whose own jumps and whose children's entries are known.
fn step<H: Host>(nodes: &[Node<H>], node: usize) -> Step {
    let Node { ref op, jumps, .. } = nodes[node];
    let first_child = || nodes[node + 1].jumps.entry;
    match op {
        Op::Instant(leaf) => {
            leaf.condition().map_or(Step::Instant, |when| Step::If { when, then: jumps.on_success })
        }
        Op::Passing(_) => Step::Resume { otherwise: first_child() },
        Op::Control { control, column } if jumps.is_open => match control.gate() {
            Gate::Route => Step::Route,
            Gate::Running => Step::Resume { otherwise: Stop::at(node) },
            Gate::RunningOrFail => Step::Resume { otherwise: jumps.on_failure },
            Gate::Resting(seconds) => Step::Resting { column: *column as u32, seconds },
            Gate::Job(seconds) => Step::Job { column: *column as u32, job: first_child(), seconds },
            Gate::Holds(when) => Step::If { when, then: first_child() },
        },
        Op::Control { control, .. } if control.shortcut() == Shortcut::Refusal => Step::Route,
        Op::Control { .. } | Op::Task { .. } => Step::Tick,
    }
}

/// Where the walk goes on from `node` while that is running, unless this depends on which child runs.
fn inside<H: Host>(nodes: &[Node<H>], node: usize) -> Stop {
    let (op, mut children) = (&nodes[node].op, siblings(nodes, node + 1, nodes[node].end));
    let child = match op {
        Op::Passing(Passing::Reactive { .. }) => children.next(),
        _ if op.concurrency() == Concurrency::Concurrent || children.clone().count() == 1 => children.last(),
        _ => None,
    };
    child.map_or(Stop::NONE, |child| nodes[child].jumps.entry)
}
