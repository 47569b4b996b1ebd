//! A game's own decorators and composites.
//!
//! They are written for one agent, as leaves are: a struct with `#[derive(Leaf)]`, one of the two traits
//! here, and a line in [`Leaves`](crate::Leaves). They only choose; the engine ticks and halts the children.
//!
//! ```
//! use sortie::control::{Children, Composite, Next};
//! use sortie::{Context, Leaf, Status, kit::Rig};
//! # struct Game;
//! # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
//!
//! /// Runs its next child each time.
//! #[derive(Leaf)]
//! struct RoundRobin;
//!
//! impl Composite<Game> for RoundRobin {
//!     type State = usize;
//!
//!     fn next(&self, turn: &mut usize, children: &Children, _: &mut Context<Game>) -> Next {
//!         match children.last() {
//!             None => Next::Tick(*turn % children.count()),
//!             Some((_, result)) => Next::Return(result),
//!         }
//!     }
//!
//!     fn finish(&self, turn: &mut usize, _: Status, _: &mut Context<Game>) {
//!         *turn += 1;
//!     }
//! }
//!
//! let mut rig = Rig::composite(RoundRobin, ["S", "F"]);
//! let results = [(); 3].map(|()| rig.tick((), &(), 0.1));
//! assert_eq!(results, [Status::Success, Status::Failure, Status::Success]);
//! ```

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Context, Host, Leaf, SerdeOrUnsaved, Status};

/// A node with a list of children.
///
/// Every `start` is followed by exactly one `finish` or one `halt`. Before either, the engine has
/// halted the children that were still running.
pub trait Composite<H: Host>: Leaf + SerdeOrUnsaved<Self::State> {
    /// What one agent remembers; `()` if nothing. The state is kept from one run to the next, and goes through
    /// reloads and into snapshots. Reset anything that belongs to a single run in [`start`](Self::start).
    type State: Clone + Default + Send + Serialize + DeserializeOwned + 'static;

    /// The exact number of children that the checker requires, or `None` for any number.
    const CHILDREN: Option<usize> = None;

    /// Whether several children may be running at once. If not, a running child is halted just before
    /// a task starts in another, or when another returns running.
    const CONCURRENT: bool = false;

    /// Begins a run.
    fn start(&self, state: &mut Self::State, cx: &mut Context<H>) {
        let _ = (state, cx);
    }

    /// Called as a visit begins and again after each child, until it returns the visit's result.
    ///
    /// No choice can hang a frame. A child that has started or returned running in this visit is not
    /// ticked again: asking for it ends the visit with running. Asking for a child that does not
    /// exist is a [fault](crate::Fault).
    fn next(&self, state: &mut Self::State, children: &Children, cx: &mut Context<H>) -> Next;

    /// Called when the run has ended with `result`.
    fn finish(&self, state: &mut Self::State, result: Status, cx: &mut Context<H>) {
        let _ = (state, result, cx);
    }

    /// Called when the run is cut short: by a parent, a reload, a change of tree or the agent's removal.
    fn halt(&self, state: &mut Self::State, cx: &mut Context<H>) {
        let _ = (state, cx);
    }
}

/// A node with one child. It starts, finishes and is halted as a [`Composite`] is.
pub trait Decorator<H: Host>: Leaf + SerdeOrUnsaved<Self::State> {
    /// What one agent remembers, as for a [`Composite`](Composite::State).
    type State: Clone + Default + Send + Serialize + DeserializeOwned + 'static;

    /// Begins a run.
    fn start(&self, state: &mut Self::State, cx: &mut Context<H>) {
        let _ = (state, cx);
    }

    /// Called on each visit. Returns a result to give without ticking the child, or `None` to tick the child.
    fn before(&self, state: &mut Self::State, cx: &mut Context<H>) -> Option<Status> {
        let _ = (state, cx);
        None
    }

    /// Turns the child's `result` into the decorator's result. If this returns running after the child has finished,
    /// the child starts again on the next visit.
    fn after(&self, state: &mut Self::State, result: Status, cx: &mut Context<H>) -> Status {
        let _ = (state, cx);
        result
    }

    /// Called when the run has ended with `result`.
    fn finish(&self, state: &mut Self::State, result: Status, cx: &mut Context<H>) {
        let _ = (state, result, cx);
    }

    /// Called when the run is cut short.
    fn halt(&self, state: &mut Self::State, cx: &mut Context<H>) {
        let _ = (state, cx);
    }
}

/// What a [`Composite`] does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// Tick the child of this index, and ask again.
    Tick(usize),
    /// End the visit with this result.
    Return(Status),
}

/// A [`Composite`]'s enabled children, numbered from 0.
pub struct Children<'c> {
    pub(crate) count: usize,
    pub(crate) last: Option<(usize, Status)>,
    pub(crate) is_running: &'c dyn Fn(usize) -> bool,
}

impl Children<'_> {
    /// Returns the number of children, which is at least one. A reload can change it during a run.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns the child that has just been ticked and its result, or `None` as a visit begins.
    pub fn last(&self) -> Option<(usize, Status)> {
        self.last
    }

    /// Returns the children that are running. Unlike an index kept in the state, this follows a child that a reload
    /// moves.
    pub fn running(&self) -> impl Iterator<Item = usize> {
        (0..self.count).filter(|&child| (self.is_running)(child))
    }
}

impl fmt::Debug for Children<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Children")
            .field("count", &self.count)
            .field("last", &self.last)
            .finish_non_exhaustive()
    }
}
