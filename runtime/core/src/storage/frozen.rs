//! Columns as a checkpoint holds them: fixed, and fit to share between threads.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::tape::Tape;
use super::{Column, PAGE_ROWS, Row, Rows, Serde, State, StateType};

pub(crate) trait FrozenStates: Send + Sync {
    fn thaw(&self) -> Column;
}

pub(crate) struct FrozenColumn {
    pub(super) lost: Rows,
    pub(super) states: Box<dyn FrozenStates>,
}

impl FrozenColumn {
    pub(crate) fn thaw(&self) -> Column {
        let mut column = self.states.thaw();
        column.lost |= self.lost;
        column
    }
}

impl<S: State + Clone + Sync> FrozenStates for [S; PAGE_ROWS] {
    fn thaw(&self) -> Column {
        Column::of(Box::new(self.clone()))
    }
}

/// States that cannot be cloned.
pub(super) struct Taped<T> {
    tape: Tape,
    /// Where each row's state starts, unless it refused to be written.
    starts: Vec<(Row, Option<usize>)>,
    state: PhantomData<fn() -> T>,
}

impl<T: Serialize> Taped<T> {
    pub(super) fn new(states: &[Serde<T>; PAGE_ROWS], rows: Rows) -> Self {
        let (mut tape, mut starts) = (Tape::default(), Vec::with_capacity(rows.len()));
        for row in rows {
            starts.push((row, tape.write(&states[row.index()].0)));
            if starts.len() == 1 {
                tape.expect(rows.len());
            }
        }
        Self { tape, starts, state: PhantomData }
    }
}

impl<T: Default + Send + Serialize + DeserializeOwned + 'static> FrozenStates for Taped<T> {
    fn thaw(&self) -> Column {
        let mut column = Column::new(StateType::of::<Serde<T>>().expect("it is not `()`"));
        let typed = column.typed::<Serde<T>>();
        for &(row, start) in &self.starts {
            match start.and_then(|start| self.tape.read(start)) {
                Some(state) => typed.states[row.index()].0 = state,
                None => *typed.lost |= Rows::only(row),
            }
        }
        column
    }
}
