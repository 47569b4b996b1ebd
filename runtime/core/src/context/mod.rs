//! What a leaf sees during one call.

mod items;
mod lists;
mod reader;
mod unset;
mod vars;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub(crate) use self::reader::{ColumnReader, PageInputs, RowsAre};
use crate::bindings::Bindings;
use crate::clock::has_passed;
use crate::draw::Shape;
use crate::storage::{AgentData, Generator, Membership, Row, Stream, Vars};
use crate::{Host, Note, TreeCall};

/// One agent's view of one tick. Write it as `Context<Game>`; the lifetimes can be left out.
pub struct Context<'t, 'a, 'w, H: Host> {
    /// The agent. Conditions get the context by `&`, and so cannot change it.
    pub agent: &'t mut H::Agent<'a>,
    /// The world, which is the same for every agent in the tick.
    pub world: &'t H::World<'w>,
    pub(crate) dt: f64,
    pub(crate) data: &'t mut AgentData<H::Command>,
    pub(crate) vars: &'t mut Vars,
    pub(crate) bindings: &'t Bindings<H>,
    pub(crate) membership: &'t Option<Membership<'t>>,
    pub(crate) row: Row,
}

impl<H: Host> Context<'_, '_, '_, H> {
    /// Returns the seconds since the agent's last tick, or zero in a halt between ticks.
    #[inline]
    pub fn dt(&self) -> f32 {
        let skipped = self.data.intervals.get(self.row.index()).filter(|_| self.data.is_ticking);
        (self.dt + skipped.map_or(0.0, |interval| interval.skipped)) as f32
    }

    /// Returns the agent's clock in seconds: the sum of every `dt` that it has been ticked with.
    #[inline]
    pub fn time(&self) -> f64 {
        self.data.clocks[self.row.index()]
    }

    /// Returns true once `seconds` have passed since the [`time`](Self::time) `since`. The test allows 10
    /// microseconds of rounding error, so that 90 steps of 1/30 s are 3 s.
    #[inline]
    pub fn has_passed(&self, since: f64, seconds: f64) -> bool {
        has_passed(self.time(), since, seconds)
    }

    /// Returns the next random number from the agent's own stream, at least 0 and below 1. The stream is the same on
    /// every platform and in every release.
    #[inline]
    pub fn random(&self) -> f64 {
        Generator(&self.data.streams[self.row.index()]).draw(Stream::fraction)
    }

    /// Returns the agent's stream as a generator for the `rand` crate's distributions and shuffles. Their results may
    /// change with the version of `rand`.
    #[inline]
    pub fn rng(&self) -> impl rand_core::Rng {
        Generator(&self.data.streams[self.row.index()])
    }

    /// Asks the game to change the world. See [`Engine::take_commands`](crate::Engine::take_commands).
    #[inline]
    pub fn command(&mut self, command: H::Command) {
        if !self.has_faulted() {
            self.data.outbox.commands.push((self.row, command));
        }
    }

    /// Gives this agent another tree once the tick is over, as [`Engine::set_tree`](crate::Engine::set_tree) does. If
    /// that tree is unknown or broken, the agent keeps its own, and the next
    /// [`Engine::update`](crate::Engine::update) says why.
    pub fn switch_tree(&mut self, tree: impl Into<TreeCall>) {
        if !self.has_faulted() {
            self.data.outbox.rare().switches.push((self.row, tree.into()));
        }
    }

    /// Reports a mistake that shows only in play, such as an error in a script, as a [fault](crate::Fault) at this
    /// node. The node fails whatever it returns, and nothing that it writes or queues after this takes effect. A task
    /// that returns [`Running`](crate::Status::Running) gets its halt.
    #[cold]
    pub fn fault(&self, message: impl Into<String>) {
        self.data.raise_fault(self.row, || message.into());
    }

    /// Whether this node has met a fault, and so must write and queue nothing more.
    #[inline(always)]
    pub(crate) fn has_faulted(&self) -> bool {
        self.data.faulted.get().has(self.row)
    }

    /// Calls the game's code. If that panics, the panic is put aside until the other agents have had their tick.
    #[inline(always)]
    pub(crate) fn guard<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> Option<T> {
        catch_unwind(AssertUnwindSafe(|| call(self))).map_err(|panic| keep_panic(self.data, panic)).ok()
    }

    /// Returns true if a debugger or a test will read what this leaf [explains](Self::explain).
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.data.watched.has(self.row)
    }

    /// Adds a note about what the leaf saw, for a debugger or a test. `note` runs only if the agent is observed, so
    /// it must not draw random numbers.
    #[inline]
    pub fn explain<N: Into<Note>>(&self, note: impl FnOnce() -> N) {
        if self.is_watched() {
            add_note(self.data, self.row, note);
        }
    }

    /// Adds a note as [`explain`](Self::explain) does, and also if the agent is only recorded.
    #[inline]
    pub(crate) fn record(&self, note: impl FnOnce() -> Note) {
        if self.is_watched() || self.data.is_recorded {
            add_note(self.data, self.row, note);
        }
    }

    /// Adds a shape to the editor's view while this agent is selected, such as the path that the leaf follows. As with
    /// [`explain`](Self::explain), `shape` runs only if the agent is observed.
    #[inline]
    pub fn draw(&self, shape: impl FnOnce() -> Shape) {
        self.explain(|| Note::Shape(Box::new(shape())));
    }
}

/// Adds a note. This is out of line, so that explaining does not make a leaf too large to inline.
#[cold]
#[inline(never)]
fn add_note<Command, N: Into<Note>>(data: &AgentData<Command>, row: Row, note: impl FnOnce() -> N) {
    let was_explaining = data.is_explaining.replace(true);
    data.outbox.add_note(row, note().into());
    data.is_explaining.set(was_explaining);
}

/// The panic payload of an abandoned call.
struct Abandoned;

/// Ends the game's call after a fault, by unwinding to its [guard](Context::guard) without running the panic hook. In
/// a build that cannot unwind, this function returns, and the call goes on with its writes and commands dropped.
#[cold]
fn abandon<Command>(data: &AgentData<Command>) {
    if cfg!(panic = "unwind") && !data.is_explaining.get() {
        resume_unwind(Box::new(Abandoned));
    }
}

#[cold]
fn keep_panic<Command>(data: &mut AgentData<Command>, panic: Box<dyn Any + Send>) {
    data.is_explaining.set(false);
    if !panic.is::<Abandoned>() {
        data.outbox.rare().panic.get_or_insert(panic);
    }
}
