//! A node's state for each row of a page. Reloads and snapshots handle all state through here.

use std::any::{Any, TypeId};
use std::ops::{Deref, DerefMut};

use sortie_language::columns::prefetch;

use super::state::exact_clone;
use super::{PAGE_ROWS, Row, Rows, SaveError, Saved, State, Timer};

/// A type of [`State`].
#[derive(Clone, Copy)]
pub(crate) struct StateType {
    pub(crate) id: TypeId,
    new_states: fn() -> BoxedStates,
}

impl StateType {
    /// `None` for `()`, which needs no column.
    pub(crate) fn of<S: State>() -> Option<Self> {
        let new_states = || BoxedStates::new((0..PAGE_ROWS).map(|_| S::default()).collect());
        (TypeId::of::<S>() != TypeId::of::<()>()).then_some(Self { id: TypeId::of::<S>(), new_states })
    }
}

/// The states of a column. Most visits read a timer, so timers are found without the virtual call of a downcast.
enum BoxedStates {
    Timers(Box<[Timer; PAGE_ROWS]>),
    Other(Box<dyn AnyStates>),
}

impl BoxedStates {
    /// A page's states are built on the heap, as 64 large ones would overflow a small stack.
    fn new<S: State>(states: Box<[S]>) -> Self {
        let states = Box::<[S; PAGE_ROWS]>::try_from(states).ok().expect("there is a state for each row");
        if TypeId::of::<S>() == TypeId::of::<Timer>() {
            Self::Timers((states as Box<dyn Any>).downcast().expect("the types are the same"))
        } else {
            Self::Other(states)
        }
    }

    #[inline(always)]
    fn typed<S: State>(&mut self) -> Option<&mut [S; PAGE_ROWS]> {
        match (self, TypeId::of::<S>() == TypeId::of::<Timer>()) {
            (Self::Timers(timers), true) => (&mut **timers as &mut dyn Any).downcast_mut(),
            (Self::Other(states), false) => (&mut **states as &mut dyn Any).downcast_mut(),
            _ => None,
        }
    }
}

impl Deref for BoxedStates {
    type Target = dyn AnyStates;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Timers(timers) => &**timers,
            Self::Other(states) => &**states,
        }
    }
}

impl DerefMut for BoxedStates {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Timers(timers) => &mut **timers,
            Self::Other(states) => &mut **states,
        }
    }
}

/// One state for each row, with the type erased. Cloning marks rows whose state is [`Unsaved`](crate::Unsaved) as
/// lost.
pub(crate) struct Column {
    /// Rows whose state a snapshot did not keep. A running node starts again in these rows, and gets no halt before
    /// that.
    pub(crate) lost: Rows,
    states: BoxedStates,
}

impl Clone for Column {
    fn clone(&self) -> Self {
        let (states, unsaved) = self.states.copy();
        Self { lost: self.lost | unsaved, states }
    }
}

/// A [`Column`] whose type is known.
pub(crate) struct States<'c, S> {
    pub(crate) lost: &'c mut Rows,
    pub(crate) states: &'c mut [S; PAGE_ROWS],
}

impl<S: State> States<'_, S> {
    /// Drops the states of finished runs, which may hold resources such as handles.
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

    #[inline(always)]
    pub(crate) fn typed<S: State>(&mut self) -> States<'_, S> {
        let states = if size_of::<S>() == 0 && !std::mem::needs_drop::<S>() {
            // States that hold nothing need not be found. This box allocates nothing.
            Some(Box::leak(Box::new(std::array::from_fn(|_| S::default()))))
        } else {
            self.states.typed()
        };
        States {
            lost: &mut self.lost,
            states: states.expect("the compiler gives a node a column of its state's type"),
        }
    }

    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch(&*self.states);
    }

    /// The state of `row`, if it is an `S`.
    pub(crate) fn get<S: State>(&self, row: Row) -> Option<&S> {
        (&*self.states as &dyn Any).downcast_ref::<[S; PAGE_ROWS]>().map(|states| &states[row.index()])
    }

    pub(crate) fn get_mut<S: State>(&mut self, row: Row) -> Option<&mut S> {
        Some(&mut self.states.typed()?[row.index()])
    }

    /// Moves the states of `rows` from `other`. If `other` has another type, they are converted by saving and
    /// loading.
    pub(crate) fn take_from(&mut self, other: &mut Self, rows: Rows) {
        if self.states.swap(&mut *other.states, rows) {
            self.lost |= other.lost & rows;
        } else {
            rows.into_iter().for_each(|row| _ = self.load(row, &other.save(row).unwrap_or_default()));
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

    pub(crate) fn save(&self, row: Row) -> Result<Saved, SaveError> {
        if self.lost.has(row) { Ok(Saved::Nothing) } else { self.states.save(row) }
    }

    /// Loads the state of `row`. Returns false, and marks the row as lost, if `saved` does not decode.
    pub(crate) fn load(&mut self, row: Row, saved: &Saved) -> bool {
        let is_loaded = self.states.load(row, Some(saved));
        self.lost |= Rows::only_if(row, !is_loaded);
        is_loaded
    }
}

trait AnyStates: Any + Send {
    /// Swaps the states of `rows`. Returns false if `other` is of another type.
    fn swap(&mut self, other: &mut dyn AnyStates, rows: Rows) -> bool;

    fn swap_row(&mut self, row: Row, other: &mut dyn AnyStates, from: Row);

    /// Returns a clone, and the rows whose state could not be cloned.
    fn copy(&self) -> (BoxedStates, Rows);

    fn save(&self, row: Row) -> Result<Saved, SaveError>;

    /// Loads the state of `row`. Returns false if the row gets the default state instead.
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

    fn copy(&self) -> (BoxedStates, Rows) {
        let mut unsaved = Rows::NONE;
        let states = exact_clone(|| self.as_slice().into()).unwrap_or_else(|| {
            let rows = Rows::ALL.into_iter().map(|row| {
                let state = exact_clone(|| self[row.index()].clone());
                unsaved |= Rows::only_if(row, state.is_none());
                state.unwrap_or_default()
            });
            rows.collect()
        });
        (BoxedStates::new(states), unsaved)
    }

    fn save(&self, row: Row) -> Result<Saved, SaveError> {
        self[row.index()].save()
    }

    fn load(&mut self, row: Row, saved: Option<&Saved>) -> bool {
        let state = saved.and_then(S::load);
        let is_loaded = state.is_some();
        self[row.index()] = state.unwrap_or_default();
        is_loaded
    }
}
