//! One leaf, with no tree around it.

use std::fmt;

use crate::run::{Backdrop, Batch, BuiltLeaf, Column, Outbox, PAGE_ROWS, Row, Rows, Stream, sound_dt};
use crate::{Action, Condition, Host, Note, Status, Task, TreeCall, Value, Var, VarValue};

/// A var for a leaf under test: the `index`-th of its [`Rig`]. Give it a value with [`Rig::set`]
/// before the leaf uses it.
pub const fn var<T: VarValue>(index: usize) -> Var<T> {
    Var::at(index)
}

/// Runs one leaf as the engine would, for an agent and a world that the test makes up.
///
/// ```
/// use sortie::{Context, Host, Leaf, Status, Task, kit::Rig};
/// # struct Game;
/// # impl Host for Game { type Agent<'a> = &'a mut f32; type World<'w> = (); type Command = (); }
///
/// /// Heals to full health.
/// #[derive(Leaf)]
/// struct Heal {
///     #[setting(default = 10)]
///     rate: f32,
/// }
///
/// impl Task<Game> for Heal {
///     type State = ();
///
///     fn tick(&self, _: &mut (), cx: &mut Context<Game>) -> Status {
///         **cx.agent += self.rate * cx.dt();
///         if **cx.agent >= 100.0 { Status::Success } else { Status::Running }
///     }
/// }
///
/// let (mut rig, mut health) = (Rig::task(Heal::defaults()), 80.0);
/// assert_eq!(rig.tick(&mut health, &(), 1.0), Status::Running);
/// assert_eq!(rig.tick(&mut health, &(), 1.0), Status::Success);
/// ```
pub struct Rig<H: Host> {
    leaf: BuiltLeaf<H>,
    /// Present while a task is running.
    column: Option<Box<dyn Column>>,
    clocks: [f64; PAGE_ROWS],
    streams: [Stream; PAGE_ROWS],
    vars: Vec<Value>,
    outbox: Outbox<H::Command>,
    notes: Vec<Note>,
}

impl<H: Host> Rig<H> {
    /// A rig for a condition.
    pub fn condition(leaf: impl Condition<H>) -> Self {
        Self::new(BuiltLeaf::condition(leaf))
    }

    /// A rig for an action.
    pub fn action(leaf: impl Action<H>) -> Self {
        Self::new(BuiltLeaf::action(leaf))
    }

    /// A rig for a task.
    pub fn task(leaf: impl Task<H>) -> Self {
        Self::new(BuiltLeaf::task(leaf))
    }

    fn new(leaf: BuiltLeaf<H>) -> Self {
        let (clocks, streams) = ([0.0; PAGE_ROWS], [Stream::new(0, 0); PAGE_ROWS]);
        Self {
            leaf,
            column: None,
            clocks,
            streams,
            vars: Vec::new(),
            outbox: Outbox::default(),
            notes: Vec::new(),
        }
    }

    /// Gives the leaf another random stream.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.streams[0] = Stream::new(seed, 0);
        self
    }

    /// Adds `dt` seconds to the clock and ticks the leaf. A task that is not running is started first.
    pub fn tick(&mut self, agent: H::Agent<'_>, world: &H::World<'_>, dt: impl Into<f64>) -> Status {
        let dt = sound_dt(dt.into());
        self.clocks[0] += dt;
        self.run(agent, world, dt, |leaf, column, batch| match leaf {
            BuiltLeaf::Instant(leaf) => {
                let (agent, backdrop) = batch.split(Row::FIRST);
                leaf.tick_one(agent, backdrop, Row::FIRST).into()
            }
            BuiltLeaf::Task(task) => {
                let is_starting = column.is_none();
                let state = column.get_or_insert_with(|| task.new_column());
                let (agent, backdrop) = batch.split(Row::FIRST);
                let status = task.tick_one(&mut **state, agent, backdrop, Row::FIRST, is_starting);
                column.take_if(|_| status != Status::Running);
                status
            }
        })
    }

    /// Halts the task, if it is running.
    pub fn halt(&mut self, agent: H::Agent<'_>, world: &H::World<'_>) {
        self.run(agent, world, 0.0, |leaf, column, batch| {
            if let (BuiltLeaf::Task(task), Some(mut state)) = (leaf, column.take()) {
                task.halt(&mut *state, batch, Rows::only(Row::FIRST));
            }
        });
    }

    fn run<T>(
        &mut self,
        agent: H::Agent<'_>,
        world: &H::World<'_>,
        dt: f64,
        call: impl FnOnce(&BuiltLeaf<H>, &mut Option<Box<dyn Column>>, &mut Batch<H>) -> T,
    ) -> T {
        let Self { leaf, column, clocks, streams, vars, outbox, notes } = self;
        let backdrop =
            Backdrop { world, dt, clocks, streams, vars, vars_per_row: 0, outbox, watched: Rows::ALL };
        let result = call(leaf, column, &mut Batch { seats: &mut [Some(agent)], backdrop });
        *notes = outbox.take_notes().into_iter().map(|(_, note)| note).collect();
        result
    }

    /// Gives a [`var`] a value, and with it its type.
    pub fn set<T: VarValue>(&mut self, var: Var<T>, value: T) {
        self.vars.resize(self.vars.len().max(var.slot + 1), value.into());
        self.vars[var.slot] = value.into();
    }

    /// The value of a [`var`].
    ///
    /// # Panics
    /// If it has not been [`set`](Self::set).
    pub fn get<T: VarValue>(&self, var: Var<T>) -> T {
        T::from_value(self.vars[var.slot])
    }

    /// Takes the commands that the leaf has queued.
    pub fn commands(&mut self) -> Vec<H::Command> {
        self.outbox.commands.drain(..).map(|(_, command)| command).collect()
    }

    /// The tree that the leaf last asked to switch to.
    pub fn switch(&self) -> Option<&TreeCall> {
        self.outbox.switches.last().map(|(_, call)| call)
    }

    /// What the leaf explained in its last tick or halt.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

impl<H: Host> fmt::Debug for Rig<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rig")
            .field("time", &self.clocks[0])
            .field("is_running", &self.column.is_some())
            .finish_non_exhaustive()
    }
}
