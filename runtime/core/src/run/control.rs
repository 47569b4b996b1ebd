//! Decorators and composites that have a tick of their own.

use std::any::TypeId;
use std::marker::PhantomData;

use super::{NewColumn, Op, Outcome, Walk};
use crate::Host;
use crate::storage::{Rows, State, States};

/// How many of a node's children can be running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Concurrency {
    /// One, and the node ticks no other while that runs.
    InTurn,
    /// One, but the node may try others with [`Walk::tick_preempting`]. A task that is about to start
    /// in one of those halts the running child first.
    Preempting,
    /// Any number.
    Concurrent,
}

/// What a node with children does, for a set of rows at once.
///
/// The walk keeps track of what is running, and halts the children of a node that finishes.
pub(crate) trait Control<H: Host>: Sized + Send + Sync + 'static {
    const CONCURRENCY: Concurrency;

    /// One agent's state. It is kept from run to run, through halts, reloads and snapshots.
    type State: State;

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Self::State>) -> Outcome;

    /// Called for a halt, once the children have been halted.
    fn halt(&self, _walk: &mut Walk<H>, _visit: Visit<Self::State>) {}
}

/// One visit of a node whose state is an `S`.
pub(crate) struct Visit<S> {
    pub(crate) node: usize,
    /// At least one.
    pub(crate) rows: Rows,
    /// Those of the rows in which the node was not running.
    pub(crate) starting: Rows,
    pub(super) column: usize,
    state: PhantomData<fn() -> S>,
}

impl<S> Visit<S> {
    #[inline]
    pub(super) fn new(node: usize, rows: Rows, starting: Rows, column: usize) -> Self {
        Self { node, rows, starting, column, state: PhantomData }
    }

    /// A decorator's child, or a composite's first.
    #[inline]
    pub(crate) fn child(self) -> usize {
        self.node + 1
    }

    #[inline]
    fn typed<T>(self) -> Visit<T> {
        Visit::new(self.node, self.rows, self.starting, self.column)
    }
}

impl<S> Copy for Visit<S> {}

impl<S> Clone for Visit<S> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A [`Control`] of any type.
pub(crate) trait RunControl<H: Host>: Send + Sync {
    fn concurrency(&self) -> Concurrency;

    fn state(&self) -> Option<(TypeId, NewColumn)>;

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome;

    fn halt(&self, walk: &mut Walk<H>, visit: Visit<()>);
}

impl<H: Host, C: Control<H>> RunControl<H> for C {
    fn concurrency(&self) -> Concurrency {
        C::CONCURRENCY
    }

    fn state(&self) -> Option<(TypeId, NewColumn)> {
        let state = TypeId::of::<C::State>();
        (state != TypeId::of::<()>()).then_some((state, States::<C::State>::new_column))
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        Control::tick(self, walk, visit.typed())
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
