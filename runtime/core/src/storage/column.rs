//! A node's state for each row of a page. Reloads and snapshots handle all state through here.

use std::any::{Any, TypeId};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::frozen::Taped;
use super::{FrozenColumn, FrozenStates, PAGE_ROWS, Row, Rows};

/// What one agent remembers of one node.
pub(crate) trait State: Default + Send + 'static {
    fn save(&self) -> Saved;

    /// `None` if `saved` is not such a state.
    fn load(saved: &Saved) -> Option<Self>;

    /// A copy of the states of `rows`, or of more.
    fn freeze(states: &[Self; PAGE_ROWS], rows: Rows) -> Box<dyn FrozenStates>;
}

/// A state as snapshots hold it. Where it is the default, they leave it out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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

    fn freeze(states: &[Self; PAGE_ROWS], _: Rows) -> Box<dyn FrozenStates> {
        Box::new(*states)
    }
}

/// The state of a node that can no longer read it.
impl State for Saved {
    fn save(&self) -> Saved {
        self.clone()
    }

    fn load(saved: &Saved) -> Option<Self> {
        Some(saved.clone())
    }

    fn freeze(states: &[Self; PAGE_ROWS], _: Rows) -> Box<dyn FrozenStates> {
        Box::new(states.clone())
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

    fn freeze(states: &[Self; PAGE_ROWS], _: Rows) -> Box<dyn FrozenStates> {
        Box::new(*states)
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

    fn freeze(states: &[Self; PAGE_ROWS], rows: Rows) -> Box<dyn FrozenStates> {
        Box::new(Taped::new(states, rows))
    }
}

/// A type of [`State`].
#[derive(Clone, Copy)]
pub(crate) struct StateType {
    pub(crate) id: TypeId,
    new_states: fn() -> Box<dyn AnyStates>,
}

impl StateType {
    /// `None` for `()`, which needs no column.
    pub(crate) fn of<S: State>() -> Option<Self> {
        // Built on the heap, as 64 large states would overflow a small stack.
        let new_states = || {
            let states: Box<[S]> = (0..PAGE_ROWS).map(|_| S::default()).collect();
            Box::<[S; PAGE_ROWS]>::try_from(states).ok().expect("that is a page's rows") as Box<dyn AnyStates>
        };
        (TypeId::of::<S>() != TypeId::of::<()>()).then_some(Self { id: TypeId::of::<S>(), new_states })
    }
}

pub(crate) struct Column {
    /// Rows that a snapshot left without their state. If running, they get a start, and no halt before it.
    pub(crate) lost: Rows,
    states: Box<dyn AnyStates>,
}

/// A [`Column`] whose type is known.
pub(crate) struct States<'c, S> {
    pub(crate) lost: &'c mut Rows,
    pub(crate) states: &'c mut [S; PAGE_ROWS],
}

impl<S: State> States<'_, S> {
    /// Drops what ended runs hold, such as handles.
    #[inline]
    pub(crate) fn release(&mut self, rows: Rows) {
        if std::mem::needs_drop::<S>() {
            rows.into_iter().for_each(|row| self.states[row.index()] = S::default());
        }
    }
}

impl Column {
    pub(crate) fn new(of: StateType) -> Self {
        Self { lost: Rows::NONE, states: (of.new_states)() }
    }

    pub(super) fn of<S: State>(states: Box<[S; PAGE_ROWS]>) -> Self {
        Self { lost: Rows::NONE, states }
    }

    /// A copy of `rows`. Other rows may come back with the default state.
    pub(crate) fn freeze(&self, rows: Rows) -> FrozenColumn {
        FrozenColumn { lost: self.lost, states: self.states.freeze(rows - self.lost) }
    }

    #[inline]
    pub(crate) fn typed<S: State>(&mut self) -> States<'_, S> {
        let states = (&mut *self.states as &mut dyn Any).downcast_mut();
        States {
            lost: &mut self.lost,
            states: states.expect("the compiler gives a node a column of its state's type"),
        }
    }

    /// The state of `row`, if it is an `S`.
    pub(crate) fn get<S: State>(&self, row: Row) -> Option<&S> {
        (&*self.states as &dyn Any).downcast_ref::<[S; PAGE_ROWS]>().map(|states| &states[row.index()])
    }

    pub(crate) fn get_mut<S: State>(&mut self, row: Row) -> Option<&mut S> {
        let states = (&mut *self.states as &mut dyn Any).downcast_mut::<[S; PAGE_ROWS]>()?;
        Some(&mut states[row.index()])
    }

    /// Moves the states of `rows` here. If `other` is of another type, they go as through a snapshot.
    pub(crate) fn take_from(&mut self, other: &mut Self, rows: Rows) {
        if self.states.swap(&mut *other.states, rows) {
            self.lost |= other.lost & rows;
        } else {
            rows.into_iter().for_each(|row| _ = self.load(row, &other.save(row)));
        }
    }

    /// Gives `row` the state of the row `from` of `other`, which is of the same type.
    pub(crate) fn take_row(&mut self, row: Row, other: &mut Self, from: Row) {
        self.lost |= Rows::only_if(row, other.lost.has(from));
        self.states.swap_row(row, &mut *other.states, from);
    }

    /// Gives `row` the default state.
    pub(crate) fn reset(&mut self, row: Row) {
        self.lost -= Rows::only(row);
        self.states.load(row, None);
    }

    pub(crate) fn save(&self, row: Row) -> Saved {
        if self.lost.has(row) { Saved::default() } else { self.states.save(row) }
    }

    /// False if `saved` does not decode; the row is then lost.
    pub(crate) fn load(&mut self, row: Row, saved: &Saved) -> bool {
        let is_loaded = self.states.load(row, Some(saved));
        self.lost |= Rows::only_if(row, !is_loaded);
        is_loaded
    }
}

trait AnyStates: Any + Send {
    /// False if `other` is of another type.
    fn swap(&mut self, other: &mut dyn AnyStates, rows: Rows) -> bool;

    fn swap_row(&mut self, row: Row, other: &mut dyn AnyStates, from: Row);

    fn freeze(&self, rows: Rows) -> Box<dyn FrozenStates>;

    fn save(&self, row: Row) -> Saved;

    /// False if the row gets the default state.
    fn load(&mut self, row: Row, saved: Option<&Saved>) -> bool;
}

impl<S: State> AnyStates for [S; PAGE_ROWS] {
    fn swap(&mut self, other: &mut dyn AnyStates, rows: Rows) -> bool {
        let Some(other) = (other as &mut dyn Any).downcast_mut::<Self>() else { return false };
        rows.into_iter().for_each(|row| std::mem::swap(&mut self[row.index()], &mut other[row.index()]));
        true
    }

    fn swap_row(&mut self, row: Row, other: &mut dyn AnyStates, from: Row) {
        let other: &mut Self = (other as &mut dyn Any).downcast_mut().expect("both pages have one program");
        std::mem::swap(&mut self[row.index()], &mut other[from.index()]);
    }

    fn freeze(&self, rows: Rows) -> Box<dyn FrozenStates> {
        S::freeze(self, rows)
    }

    fn save(&self, row: Row) -> Saved {
        self[row.index()].save()
    }

    fn load(&mut self, row: Row, saved: Option<&Saved>) -> bool {
        let state = saved.and_then(S::load);
        let is_loaded = state.is_some();
        self[row.index()] = state.unwrap_or_default();
        is_loaded
    }
}
