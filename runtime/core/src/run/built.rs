//! Leaves behind one indirect call a page: each is inlined into its own loop over the rows.

use std::any::{Any, TypeId};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Batch, PAGE_ROWS, Row, Rows};
use crate::{Action, Condition, Context, Host, Status, Task};

/// How a node ended for some rows. Those in neither set failed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outcome {
    pub(crate) success: Rows,
    pub(crate) running: Rows,
}

impl Outcome {
    #[inline]
    pub(crate) fn failure(self, of: Rows) -> Rows {
        of - self.success - self.running
    }

    /// Success and failure swapped, if `is_wanted`. It turns a sequence into a fallback.
    #[inline]
    pub(crate) fn mirrored(self, of: Rows, is_wanted: bool) -> Self {
        if is_wanted { Self { success: self.failure(of), ..self } } else { self }
    }

    #[inline]
    pub(crate) fn status(self, row: Row) -> Status {
        if self.running.has(row) { Status::Running } else { self.success.has(row).into() }
    }
}

/// A leaf with its settings.
pub(crate) enum BuiltLeaf<H: Host> {
    Instant(Box<dyn RunInstant<H>>),
    Task(Box<dyn RunTask<H>>),
}

impl<H: Host> BuiltLeaf<H> {
    pub(crate) fn condition(leaf: impl Condition<H>) -> Self {
        Self::Instant(Box::new(AsCondition(leaf)))
    }

    pub(crate) fn action(leaf: impl Action<H>) -> Self {
        Self::Instant(Box::new(AsAction(leaf)))
    }

    pub(crate) fn task(leaf: impl Task<H>) -> Self {
        Self::Task(Box::new(leaf))
    }
}

pub(crate) trait RunInstant<H: Host>: Send + Sync {
    /// The rows that succeed.
    fn tick(&self, batch: &mut Batch<H>, rows: Rows) -> Rows;

    fn tick_one(&self, cx: &mut Context<H>) -> bool;
}

struct AsCondition<L>(L);

impl<H: Host, L: Condition<H>> RunInstant<H> for AsCondition<L> {
    fn tick(&self, batch: &mut Batch<H>, rows: Rows) -> Rows {
        batch.keep(rows, |_, cx| self.0.check(cx))
    }

    fn tick_one(&self, cx: &mut Context<H>) -> bool {
        self.0.check(cx)
    }
}

struct AsAction<L>(L);

impl<H: Host, L: Action<H>> RunInstant<H> for AsAction<L> {
    fn tick(&self, batch: &mut Batch<H>, rows: Rows) -> Rows {
        batch.keep(rows, |_, cx| self.0.act(cx))
    }

    fn tick_one(&self, cx: &mut Context<H>) -> bool {
        self.0.act(cx)
    }
}

pub(crate) trait RunTask<H: Host>: Send + Sync {
    fn state_type(&self) -> TypeId;

    fn new_column(&self) -> Box<dyn Column>;

    /// Ticks `rows`, first starting those in `starting`.
    fn tick(&self, column: &mut dyn Column, batch: &mut Batch<H>, rows: Rows, starting: Rows) -> Outcome;

    fn tick_one(&self, column: &mut dyn Column, cx: &mut Context<H>, is_starting: bool) -> Status;

    fn halt(&self, column: &mut dyn Column, batch: &mut Batch<H>, rows: Rows);
}

impl<H: Host, L: Task<H>> RunTask<H> for L {
    fn state_type(&self) -> TypeId {
        TypeId::of::<L::State>()
    }

    fn new_column(&self) -> Box<dyn Column> {
        Box::new(States::<L::State> {
            states: std::array::from_fn(|_| L::State::default()),
            lost: Rows::NONE,
        })
    }

    fn tick(&self, column: &mut dyn Column, batch: &mut Batch<H>, rows: Rows, starting: Rows) -> Outcome {
        let column = States::<L::State>::within(column);
        let starting = starting | (rows & column.lost);
        column.lost -= rows;
        batch.each(starting, |row, cx| column.states[row.index()] = self.start(cx));
        let mut outcome = Outcome::default();
        batch.each(rows, |row, cx| {
            let status = Task::tick(self, &mut column.states[row.index()], cx);
            outcome.success |= Rows::only_if(row, status == Status::Success);
            outcome.running |= Rows::only_if(row, status == Status::Running);
        });
        column.release(rows - outcome.running);
        outcome
    }

    fn tick_one(&self, column: &mut dyn Column, cx: &mut Context<H>, is_starting: bool) -> Status {
        let column = States::<L::State>::within(column);
        let row = cx.row;
        if is_starting || column.lost.has(row) {
            column.lost -= Rows::only(row);
            column.states[row.index()] = self.start(cx);
        }
        let status = Task::tick(self, &mut column.states[row.index()], cx);
        column.release(Rows::only_if(row, status != Status::Running));
        status
    }

    fn halt(&self, column: &mut dyn Column, batch: &mut Batch<H>, rows: Rows) {
        let column = States::<L::State>::within(column);
        batch.each(rows - column.lost, |row, cx| Task::halt(self, &mut column.states[row.index()], cx));
        column.end(rows);
    }
}

/// One task state for each row of a page. Tasks that cannot run together share a column.
pub(crate) trait Column: Any + Send {
    /// Moves the states of `rows` here from a column of the same type.
    fn take_from(&mut self, other: &mut dyn Column, rows: Rows);

    /// Brings it into the cache.
    fn fetch(&self);

    /// Drops the states of `rows`.
    fn end(&mut self, rows: Rows);

    /// A state as RON, unless it cannot be saved.
    fn save(&self, row: Row) -> Option<String>;

    /// False if `saved` is missing or does not decode; the task will then start afresh.
    fn load(&mut self, row: Row, saved: Option<&str>) -> bool;
}

struct States<State> {
    states: [State; PAGE_ROWS],
    /// Rows that a snapshot left running without a state. They get a start, and no halt before it.
    lost: Rows,
}

impl<State: Default + 'static> States<State> {
    #[inline]
    fn within(column: &mut dyn Column) -> &mut Self {
        (column as &mut dyn Any)
            .downcast_mut()
            .expect("the compiler gives a task a column of its state's type")
    }

    /// Drops what ended runs hold, such as handles.
    #[inline]
    fn release(&mut self, rows: Rows) {
        if std::mem::needs_drop::<State>() {
            rows.into_iter().for_each(|row| self.states[row.index()] = State::default());
        }
    }
}

impl<State: Default + Send + Serialize + DeserializeOwned + 'static> Column for States<State> {
    fn take_from(&mut self, other: &mut dyn Column, rows: Rows) {
        let other = Self::within(other);
        self.lost |= other.lost & rows;
        for row in rows {
            std::mem::swap(&mut self.states[row.index()], &mut other.states[row.index()]);
        }
    }

    fn fetch(&self) {
        std::hint::black_box(self.lost);
    }

    fn end(&mut self, rows: Rows) {
        self.lost -= rows;
        self.release(rows);
    }

    fn save(&self, row: Row) -> Option<String> {
        ron::to_string(&self.states[row.index()]).ok().filter(|_| !self.lost.has(row))
    }

    fn load(&mut self, row: Row, saved: Option<&str>) -> bool {
        let state = saved.and_then(|text| ron::from_str(text).ok());
        self.lost |= Rows::only_if(row, state.is_none());
        self.states[row.index()] = state.unwrap_or_default();
        !self.lost.has(row)
    }
}
