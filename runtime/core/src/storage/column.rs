//! A node's state for each row of a page. Reloads and snapshots handle all state through here.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{PAGE_ROWS, Row, Rows};

/// What one agent remembers of one node.
pub(crate) trait State: Default + Send + 'static {
    fn save(&self) -> Saved;

    /// `None` if `saved` is not such a state.
    fn load(saved: &Saved) -> Option<Self>;
}

/// A state as snapshots hold it. Where it is the default, they leave it out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Saved {
    pub(crate) time: f64,
    pub(crate) count: u32,
    /// As RON, which lets it be refused alone if its type has changed.
    pub(crate) text: Option<String>,
}

/// No state, and so no column.
impl State for () {
    fn save(&self) -> Saved {
        Saved::default()
    }

    fn load(_: &Saved) -> Option<Self> {
        Some(())
    }
}

/// A count.
impl State for u32 {
    fn save(&self) -> Saved {
        Saved { count: *self, ..Saved::default() }
    }

    fn load(saved: &Saved) -> Option<Self> {
        Some(saved.count)
    }
}

/// A state of any type that serde can write, such as a game's.
#[derive(Default)]
pub(crate) struct Serde<T>(pub(crate) T);

impl<T: Default + Send + Serialize + DeserializeOwned + 'static> State for Serde<T> {
    fn save(&self) -> Saved {
        Saved { text: ron::to_string(&self.0).ok(), ..Saved::default() }
    }

    fn load(saved: &Saved) -> Option<Self> {
        ron::from_str(saved.text.as_deref()?).ok().map(Self)
    }
}

/// [`States`] of any type.
pub(crate) trait Column: Any + Send {
    /// Moves the states of `rows` here from a column of the same type.
    fn take_from(&mut self, other: &mut dyn Column, rows: Rows);

    /// Brings it into the cache.
    fn fetch(&self);

    /// Gives `row` the default state.
    fn reset(&mut self, row: Row);

    fn save(&self, row: Row) -> Saved;

    /// False if `saved` does not decode; the row is then [lost](States::lost).
    fn load(&mut self, row: Row, saved: &Saved) -> bool;
}

pub(crate) struct States<S> {
    pub(crate) states: [S; PAGE_ROWS],
    /// Rows that a snapshot left without their state. If running, they get a start, and no halt before it.
    pub(crate) lost: Rows,
}

impl<S: State> States<S> {
    pub(crate) fn new_column() -> Box<dyn Column> {
        Box::new(Self { states: std::array::from_fn(|_| S::default()), lost: Rows::NONE })
    }

    #[inline]
    pub(crate) fn within(column: &mut dyn Column) -> &mut Self {
        (column as &mut dyn Any)
            .downcast_mut()
            .expect("the compiler gives a node a column of its state's type")
    }

    /// Drops what ended runs hold, such as handles.
    #[inline]
    pub(crate) fn release(&mut self, rows: Rows) {
        if std::mem::needs_drop::<S>() {
            rows.into_iter().for_each(|row| self.states[row.index()] = S::default());
        }
    }
}

impl<S: State> Column for States<S> {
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

    fn reset(&mut self, row: Row) {
        self.lost -= Rows::only(row);
        self.states[row.index()] = S::default();
    }

    fn save(&self, row: Row) -> Saved {
        if self.lost.has(row) { Saved::default() } else { self.states[row.index()].save() }
    }

    fn load(&mut self, row: Row, saved: &Saved) -> bool {
        let state = S::load(saved);
        self.lost |= Rows::only_if(row, state.is_none());
        self.states[row.index()] = state.unwrap_or_default();
        !self.lost.has(row)
    }
}
