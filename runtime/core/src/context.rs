//! What a leaf sees during one call.

use crate::clock::has_passed;
use crate::storage::{AgentData, Row, Table};
use crate::{Host, Input, Note, TreeCall, Value, Var, VarValue};

/// One agent's view of one tick. Write it as `Context<Game>`; the lifetimes can be left out.
pub struct Context<'t, 'a, 'w, H: Host> {
    /// The agent. Conditions get the context by `&`, and so cannot change it.
    pub agent: &'t mut H::Agent<'a>,
    /// The world, which is the same for every agent in the tick.
    pub world: &'t H::World<'w>,
    pub(crate) dt: f64,
    pub(crate) data: &'t mut AgentData<H::Command>,
    pub(crate) vars: &'t mut Table<Value>,
    pub(crate) row: Row,
}

impl<H: Host> Context<'_, '_, '_, H> {
    /// Seconds since the agent's last tick. Zero in a halt between ticks.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt as f32
    }

    /// The agent's clock in seconds: the sum of every `dt` that it has been ticked with.
    #[inline]
    pub fn time(&self) -> f64 {
        self.data.clocks[self.row.index()]
    }

    /// True once `seconds` have passed since the [`time`](Self::time) `since`. It allows 10
    /// microseconds, so that 90 steps of 1/30 s are 3 s.
    #[inline]
    pub fn has_passed(&self, since: f64, seconds: f64) -> bool {
        has_passed(self.time(), since, seconds)
    }

    /// The next number from the agent's own stream, at least 0 and below 1. The stream is the
    /// same on every platform and in every release.
    #[inline]
    pub fn random(&self) -> f64 {
        let cell = &self.data.streams[self.row.index()];
        let mut stream = cell.get();
        let draw = stream.fraction();
        cell.set(stream);
        draw
    }

    /// The value of an [`Input`] or a [`Var`].
    #[inline]
    pub fn get<T: VarValue>(&self, input: impl Into<Input<T>>) -> T {
        match input.into() {
            Input::Constant(value) => value,
            Input::Var(var) => T::from_value(self.vars[self.row][var.slot()]),
        }
    }

    /// Writes a var. A var keeps its type, so a [`Value`] of another type is ignored.
    #[inline]
    pub fn set<T: VarValue>(&mut self, var: Var<T>, value: T) {
        let (held, value) = (&mut self.vars[self.row][var.slot()], value.into());
        if held.value_type() == value.value_type() {
            *held = value;
        }
    }

    /// Asks the game to change the world. See [`Engine::take_commands`](crate::Engine::take_commands).
    #[inline]
    pub fn command(&mut self, command: H::Command) {
        self.data.outbox.commands.push((self.row, command));
    }

    /// Gives this agent another tree once the tick is over, as
    /// [`Engine::set_tree`](crate::Engine::set_tree) does. If that tree cannot be had, the agent
    /// keeps its own, and the next [`Engine::update`](crate::Engine::update) says why.
    pub fn switch_tree(&mut self, tree: impl Into<TreeCall>) {
        self.data.outbox.switches.push((self.row, tree.into()));
    }

    /// True if a debugger or a test will read what this leaf [explains](Self::explain).
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.data.watched.has(self.row)
    }

    /// Tells whoever watches this agent what the leaf saw. `note` runs only if somebody does, so
    /// it must not draw random numbers.
    #[inline]
    pub fn explain<N: Into<Note>>(&self, note: impl FnOnce() -> N) {
        if self.is_watched() {
            self.data.outbox.add_note(self.row, note().into());
        }
    }
}
