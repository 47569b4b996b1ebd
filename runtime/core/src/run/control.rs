//! Decorators and composites that have a tick of their own.

use std::marker::PhantomData;

use super::jumps::Stop;
use super::{Op, Outcome, Walk};
use crate::storage::{Row, Rows, State, StateType};
use crate::{Context, Host, Input};

/// How many of a node's children can be running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Concurrency {
    /// One child runs, and the node ticks no other child meanwhile.
    InTurn,
    /// One child runs, but the node may try others with [`Walk::tick_preempting`]. A task that is about to start in
    /// another child halts the running child first.
    Preempting,
    /// Any number.
    Concurrent,
}

/// What a reload must know of a node's children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reloading {
    /// The node copes with any change to its children.
    Plain,
    /// The node runs its children in order. If the running child is deleted, the reload marks the child at which to
    /// resume.
    InOrder,
    /// The node's later children clean up after the first. If a reload deletes the first child along with its set-up,
    /// the whole node is halted.
    CleansUp,
}

/// What a node has to do with events.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EventRole {
    None,
    /// The node takes events of one kind, up to `within` seconds old.
    Listener {
        event: usize,
        within: f64,
    },
    /// The node only ticks its child if a condition holds.
    Guard,
}

/// How the [lone walk](super::walk) can go through a node without calling its `tick`. Most visits of a decorator only
/// tick its child, and the lone walk can jump there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shortcut {
    /// The node is always ticked.
    None,
    /// The node is ticked, unless it is starting and [`Control::route`] says that it fails.
    Refusal,
    /// The child to which the node's [`Gate`] leads gives the node's result. The node has no `halt`, and makes no marks.
    Direct,
    /// While the child runs, the node has nothing to do. Once the child finishes, the node is ticked, and gets that
    /// result in place of ticking the child again. So the node must come to the same child with no side effects.
    Revisit,
}

/// The test by which the lone walk finds its way at a node, with no call of the node's code.
#[derive(Clone, Copy)]
pub(crate) enum Gate {
    /// There is no such test, so each visit asks [`Control::route`].
    Route,
    /// The visit goes to the running child. If there is none, the node is ticked.
    Running,
    /// The visit goes to the running child. If there is none, the node fails.
    RunningOrFail,
    /// The visit goes to the running child, until this many seconds have passed on the node's timer. After that, or if
    /// no child is running, the node is ticked.
    Resting(f64),
    /// The visit goes to the second of two children. Unless the node is running and its timer rests for this many
    /// seconds, the visit first restarts the timer and ticks the first child, whose result does not matter.
    Job(f64),
    /// The visit goes to the child if the condition holds, and otherwise the node fails.
    Holds(Input<bool>),
}

/// What a visit for one agent comes to.
#[derive(Clone, Copy)]
pub(crate) enum Route {
    /// The visit needs the node's `tick`.
    Tick,
    /// The visit ticks this child, after halting any other.
    Child(usize),
    /// The node fails.
    Fail,
}

/// What a node with children does, for a set of rows at once.
///
/// The walk keeps track of what is running, and halts the children of a node that finishes.
pub(crate) trait Control<H: Host>: Sized + Send + Sync + 'static {
    const CONCURRENCY: Concurrency;

    /// One agent's state. It goes through reloads and snapshots.
    type State: State;

    /// One agent's state for each child. It stays with the child through a reload.
    type ChildState: State;

    const RELOADING: Reloading = Reloading::Plain;

    /// How many further visits the node can make to a child in one tick, over all its own visits. The
    /// [work limit](super::meter) relies on this.
    const MOST_REPEATS: u32 = 0;

    /// Whether the node marks its children. A page then has room for the marks from the start, so that no tick allocates.
    const MARKS_CHILDREN: bool = false;

    /// Whether the node needs its `ChildState` with these settings. Returning false saves the columns.
    fn has_child_state(&self) -> bool {
        true
    }

    /// Whether the node keeps its state from one run to the next.
    fn remembers(&self) -> bool {
        false
    }

    fn event_role(&self) -> EventRole {
        EventRole::None
    }

    /// Whether a visit now would still go to the node `child`. This method must have no side effects.
    fn still_selects(&self, _child: usize, _cx: &Context<H>) -> bool {
        true
    }

    fn shortcut(&self) -> Shortcut {
        Shortcut::None
    }

    /// How the lone walk finds the child, if the shortcut is `Direct` or `Revisit`. A node that decides in
    /// [`route`](Self::route) must return [`Gate::Route`].
    fn gate(&self) -> Gate {
        Gate::Running
    }

    /// Says what a visit for one row comes to, where the [gate](Self::gate) does not. The row has no events, is not
    /// observed, and has a running child unless it is starting. Side effects are allowed only on a direct route.
    #[inline]
    fn route(&self, _walk: &mut Walk<H>, _visit: Visit<Self::State, Self::ChildState>) -> Route {
        Route::Tick
    }

    /// Ticks the node for the visit's rows. The walk fails the rows in which the node meets a fault, and ticks no
    /// child for them.
    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Self::State, Self::ChildState>) -> Outcome;

    /// Called for a halt, once the children have been halted.
    fn halt(&self, _walk: &mut Walk<H>, _visit: Visit<Self::State, Self::ChildState>) {}
}

/// One visit of a node whose state is an `S`, and that keeps a `C` for each child.
pub(crate) struct Visit<S, C = ()> {
    pub(crate) node: usize,
    /// The rows to visit. Never empty.
    pub(crate) rows: Rows,
    /// The visited rows in which the node was not running.
    pub(crate) starting: Rows,
    /// The column of the node's own state. The columns of its child states follow.
    pub(super) column: usize,
    /// How many commands the page had queued as the tick or the halt of this node began.
    pub(super) first_command: usize,
    state: PhantomData<fn() -> (S, C)>,
}

impl<S, C> Visit<S, C> {
    #[inline]
    pub(super) fn new(node: usize, rows: Rows, starting: Rows, column: usize, first_command: usize) -> Self {
        Self { node, rows, starting, column, first_command, state: PhantomData }
    }

    /// A decorator's child, or a composite's first.
    #[inline]
    pub(crate) fn child(self) -> usize {
        self.node + 1
    }

    /// This visit, for some of its rows.
    #[inline]
    pub(crate) fn with_rows(self, rows: Rows) -> Self {
        Self::new(self.node, rows, self.starting & rows, self.column, self.first_command)
    }

    /// The row of a visit that has only one.
    #[inline]
    pub(crate) fn row(self) -> Row {
        self.rows.into_iter().next().unwrap_or(Row::FIRST)
    }

    #[inline]
    fn typed<T, U>(self) -> Visit<T, U> {
        Visit::new(self.node, self.rows, self.starting, self.column, self.first_command)
    }
}

impl<S, C> Copy for Visit<S, C> {}

impl<S, C> Clone for Visit<S, C> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A [`Control`] of any type.
pub(crate) trait RunControl<H: Host>: Send + Sync {
    fn concurrency(&self) -> Concurrency;

    fn reloading(&self) -> Reloading;

    fn most_repeats(&self) -> u32;

    fn marks_children(&self) -> bool;

    fn state(&self) -> Option<StateType>;

    fn child_state(&self) -> Option<StateType>;

    fn remembers(&self) -> bool;

    fn event_role(&self) -> EventRole;

    fn still_selects(&self, child: usize, cx: &Context<H>) -> bool;

    fn shortcut(&self) -> Shortcut;

    fn gate(&self) -> Gate;

    /// Follows the node's route. As with `visit`, the walk's part is inlined.
    fn route(&self, walk: &mut Walk<H>, node: usize, row: Row, running: Stop, column: usize) -> (Stop, Stop);

    /// Visits the node. The walk's own part is inlined into each type's, so that a visit is one call.
    fn visit(&self, walk: &mut Walk<H>, node: usize, rows: Rows, column: usize) -> Outcome;

    fn halt(&self, walk: &mut Walk<H>, visit: Visit<()>);
}

impl<H: Host, C: Control<H>> RunControl<H> for C {
    fn concurrency(&self) -> Concurrency {
        C::CONCURRENCY
    }

    fn reloading(&self) -> Reloading {
        C::RELOADING
    }

    fn most_repeats(&self) -> u32 {
        C::MOST_REPEATS
    }

    fn marks_children(&self) -> bool {
        C::MARKS_CHILDREN
    }

    fn state(&self) -> Option<StateType> {
        StateType::of::<C::State>()
    }

    fn child_state(&self) -> Option<StateType> {
        StateType::of::<C::ChildState>().filter(|_| self.has_child_state())
    }

    fn remembers(&self) -> bool {
        Control::remembers(self)
    }

    fn event_role(&self) -> EventRole {
        Control::event_role(self)
    }

    fn still_selects(&self, child: usize, cx: &Context<H>) -> bool {
        Control::still_selects(self, child, cx)
    }

    fn shortcut(&self) -> Shortcut {
        Control::shortcut(self)
    }

    fn gate(&self) -> Gate {
        Control::gate(self)
    }

    fn route(&self, walk: &mut Walk<H>, node: usize, row: Row, running: Stop, column: usize) -> (Stop, Stop) {
        walk.follow_route(self, node, row, running, column)
    }

    fn visit(&self, walk: &mut Walk<H>, node: usize, rows: Rows, column: usize) -> Outcome {
        walk.visit_control(self, node, rows, column)
    }

    fn halt(&self, walk: &mut Walk<H>, visit: Visit<()>) {
        Control::halt(self, walk, visit.typed());
    }
}

impl<H: Host> Op<H> {
    pub(crate) fn control(control: impl Control<H>) -> Self {
        Self::Control { control: Box::new(control), column: 0 }
    }
}
