//! Adapts leaves to the walks. Each leaf is inlined into its own loop over the rows, so it costs one indirect call
//! for each page rather than for each agent.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::contexts::Contexts;
use super::{Op, Outcome};
use crate::storage::{Column, Row, Rows, Serde, StateType};
use crate::{Action, Condition, Context, Host, Input, Status, Task};

impl<H: Host> Op<H> {
    pub(crate) fn condition(leaf: impl Condition<H>) -> Self {
        Self::instant(move |cx| leaf.check(cx))
    }

    /// A condition that only reads `when`, and so can do that for many rows at once.
    pub(crate) fn holds(when: Input<bool>) -> Self {
        Self::Instant(Box::new(Holds(when)))
    }

    pub(crate) fn action(leaf: impl Action<H>) -> Self {
        Self::instant(move |cx| leaf.act(cx))
    }

    /// Makes an action that always succeeds. For rows that are not observed, `together` is tried first, and returns
    /// whether it has done the work.
    pub(crate) fn action_by_column<L: Send + Sync + 'static>(
        leaf: L,
        alone: impl Fn(&L, &mut Context<H>) -> bool + Send + Sync + 'static,
        together: fn(&L, &mut Contexts<H>, Rows) -> bool,
    ) -> Self {
        Self::Instant(Box::new(ByColumn { leaf, alone, together }))
    }

    pub(crate) fn instant(act: impl Fn(&mut Context<H>) -> bool + Send + Sync + 'static) -> Self {
        Self::Instant(Box::new(act))
    }

    pub(crate) fn task<L: Task<H>>(leaf: L) -> Self {
        Self::task_of(leaf, L::start, L::tick, L::halt)
    }

    /// A task whose three functions each get `leaf`.
    pub(crate) fn task_of<
        L: Send + Sync + 'static,
        S: Clone + Default + Send + Serialize + DeserializeOwned + 'static,
    >(
        leaf: L,
        start: impl Fn(&L, &mut Context<H>) -> S + Send + Sync + 'static,
        tick: impl Fn(&L, &mut S, &mut Context<H>) -> Status + Send + Sync + 'static,
        halt: impl Fn(&L, &mut S, &mut Context<H>) + Send + Sync + 'static,
    ) -> Self {
        Self::Task { task: Box::new(TaskFunctions { leaf, start, tick, halt }), column: 0 }
    }
}

/// A condition or an action.
pub(crate) trait RunInstant<H: Host>: Send + Sync {
    /// Ticks `rows`, and returns the rows that succeed.
    fn tick(&self, contexts: &mut Contexts<H>, rows: Rows) -> Rows;

    fn tick_one(&self, contexts: &mut Contexts<H>, row: Row) -> bool;

    /// Returns the leaf's condition, if the leaf does nothing but read it.
    fn condition(&self) -> Option<Input<bool>> {
        None
    }
}

impl<H: Host, F: Fn(&mut Context<H>) -> bool + Send + Sync> RunInstant<H> for F {
    fn tick(&self, contexts: &mut Contexts<H>, rows: Rows) -> Rows {
        contexts.keep(rows, |cx| self(cx))
    }

    fn tick_one(&self, contexts: &mut Contexts<H>, row: Row) -> bool {
        contexts.context(row).guard(|cx| self(cx)).unwrap_or(false)
    }
}

struct Holds(Input<bool>);

impl<H: Host> RunInstant<H> for Holds {
    fn tick(&self, contexts: &mut Contexts<H>, rows: Rows) -> Rows {
        contexts.holding(self.0, rows)
    }

    fn tick_one(&self, contexts: &mut Contexts<H>, row: Row) -> bool {
        self.tick(contexts, Rows::only(row)).has(row)
    }

    fn condition(&self) -> Option<Input<bool>> {
        Some(self.0)
    }
}

struct ByColumn<L, Alone, H: Host> {
    leaf: L,
    alone: Alone,
    together: fn(&L, &mut Contexts<H>, Rows) -> bool,
}

impl<H: Host, L: Send + Sync, Alone> RunInstant<H> for ByColumn<L, Alone, H>
where
    Alone: Fn(&L, &mut Context<H>) -> bool + Send + Sync,
{
    fn tick(&self, contexts: &mut Contexts<H>, rows: Rows) -> Rows {
        let unwatched = rows - contexts.data.watched;
        let done = if (self.together)(&self.leaf, contexts, unwatched) { unwatched } else { Rows::NONE };
        done | contexts.keep(rows - done, |cx| (self.alone)(&self.leaf, cx))
    }

    fn tick_one(&self, contexts: &mut Contexts<H>, row: Row) -> bool {
        (self.together)(&self.leaf, contexts, Rows::only(row))
            || contexts.context(row).guard(|cx| (self.alone)(&self.leaf, cx)).unwrap_or(false)
    }
}

pub(crate) trait RunTask<H: Host>: Send + Sync {
    fn state(&self) -> Option<StateType>;

    /// Ticks `rows`, first starting those in `starting`. A run that a fault has cut short is reported as running, so
    /// that the walk halts it.
    fn tick(&self, column: &mut Column, contexts: &mut Contexts<H>, rows: Rows, starting: Rows) -> Outcome;

    fn tick_one(
        &self,
        column: &mut Column,
        contexts: &mut Contexts<H>,
        row: Row,
        is_starting: bool,
    ) -> Status;

    fn halt(&self, column: &mut Column, contexts: &mut Contexts<H>, rows: Rows);
}

struct TaskFunctions<L, Start, Tick, Halt> {
    leaf: L,
    start: Start,
    tick: Tick,
    halt: Halt,
}

impl<H: Host, L: Send + Sync, S, Start, Tick, Halt> RunTask<H> for TaskFunctions<L, Start, Tick, Halt>
where
    S: Clone + Default + Send + Serialize + DeserializeOwned + 'static,
    Start: Fn(&L, &mut Context<H>) -> S + Send + Sync,
    Tick: Fn(&L, &mut S, &mut Context<H>) -> Status + Send + Sync,
    Halt: Fn(&L, &mut S, &mut Context<H>) + Send + Sync,
{
    fn state(&self) -> Option<StateType> {
        StateType::of::<Serde<S>>()
    }

    fn tick(&self, column: &mut Column, contexts: &mut Contexts<H>, rows: Rows, starting: Rows) -> Outcome {
        let mut column = column.typed::<Serde<S>>();
        let starting = starting | (rows & *column.lost);
        *column.lost -= rows;
        let unstarted =
            contexts.each(starting, |cx| column.states[cx.row.index()].0 = (self.start)(&self.leaf, cx));
        let (mut outcome, live) = (Outcome::default(), rows - unstarted);
        let skipped = live & contexts.data.faulted.get();
        let cut_short = contexts.each(live - skipped, |cx| {
            let row = cx.row;
            outcome |= Outcome::of(row, (self.tick)(&self.leaf, &mut column.states[row.index()].0, cx));
        });
        outcome.running |= skipped | (cut_short & contexts.data.faulted.get());
        column.release(rows - outcome.running);
        outcome
    }

    fn tick_one(
        &self,
        column: &mut Column,
        contexts: &mut Contexts<H>,
        row: Row,
        is_starting: bool,
    ) -> Status {
        let mut column = column.typed::<Serde<S>>();
        let cx = &mut contexts.context(row);
        let state = &mut column.states[row.index()].0;
        if is_starting || column.lost.has(row) {
            *column.lost -= Rows::only(row);
            let Some(started) = cx.guard(|cx| (self.start)(&self.leaf, cx)) else { return Status::Failure };
            *state = started;
            if cx.has_faulted() {
                return Status::Running;
            }
        }
        let status = cx.guard(|cx| (self.tick)(&self.leaf, state, cx));
        let status =
            status.unwrap_or_else(|| if cx.has_faulted() { Status::Running } else { Status::Failure });
        column.release(Rows::only_if(row, status != Status::Running));
        status
    }

    fn halt(&self, column: &mut Column, contexts: &mut Contexts<H>, rows: Rows) {
        let mut column = column.typed::<Serde<S>>();
        contexts.each(rows - *column.lost, |cx| {
            (self.halt)(&self.leaf, &mut column.states[cx.row.index()].0, cx)
        });
        *column.lost -= rows;
        column.release(rows);
    }
}
