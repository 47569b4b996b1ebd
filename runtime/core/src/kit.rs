//! For tests: one leaf in a [`Rig`], with no tree around it.

use std::fmt;

use crate::run::{Backdrop, Batch, Belongings, BuiltLeaf, Column, Row, Rows, Stream, Table, sound_dt};
use crate::{Action, Condition, Host, Note, Status, Task, TreeCall, Value, Var, VarValue};

/// A var for a leaf under test: the `index`-th of its [`Rig`]. Give it a value with [`Rig::set`]
/// before the leaf uses it.
///
/// ```
/// # use sortie::{Action, Context, Host, Input, Leaf, Var, kit::{self, Rig}};
/// # struct Game;
/// # impl Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
/// #[derive(Leaf)]
/// struct Fill {
///     sack: Var<f32>,
///     weight: Input<f32>,
/// }
///
/// # impl Action<Game> for Fill {
/// #     fn act(&self, cx: &mut Context<Game>) -> bool {
/// #         cx.set(self.sack, cx.get(self.sack) + cx.get(self.weight));
/// #         cx.explain(|| format!("the sack holds {} kg", cx.get(self.sack)));
/// #         true
/// #     }
/// # }
/// let sack = kit::var(0);
/// let mut rig = Rig::action(Fill { sack, weight: 2.0.into() });
/// rig.set(sack, 1.0);
/// rig.tick((), &(), 0.1);
/// assert_eq!(rig.get(sack), 3.0);
/// assert_eq!(rig.notes(), ["the sack holds 3 kg"]);
/// ```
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
    belongings: Belongings<H::Command>,
    vars: Table<Value>,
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
        let belongings = Belongings { watched: Rows::ALL, ..Belongings::default() };
        Self { leaf, column: None, belongings, vars: Table::new(&[], Rows::NONE), notes: Vec::new() }
            .with_seed(0)
    }

    /// Gives the leaf another random stream.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        self.belongings.streams[0].set(Stream::new(seed, 0));
        self
    }

    /// Adds `dt` seconds to the clock and ticks the leaf. A task that is not running is started first.
    pub fn tick(&mut self, agent: H::Agent<'_>, world: &H::World<'_>, dt: impl Into<f64>) -> Status {
        let dt = sound_dt(dt.into());
        self.belongings.clocks[0] += dt;
        self.run(agent, world, dt, |leaf, column, batch| match leaf {
            BuiltLeaf::Instant(leaf) => leaf.tick_one(&mut batch.context(Row::FIRST)).into(),
            BuiltLeaf::Task(task) => {
                let is_starting = column.is_none();
                let state = column.get_or_insert_with(|| task.new_column());
                let status = task.tick_one(&mut **state, &mut batch.context(Row::FIRST), is_starting);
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
        let Self { leaf, column, belongings, vars, notes } = self;
        let backdrop = Backdrop { world, dt, belongings, vars };
        let result = call(leaf, column, &mut Batch { seats: &mut [Some(agent)], backdrop });
        *notes = belongings.outbox.take_notes().into_iter().map(|(_, note)| note).collect();
        result
    }

    /// Gives a [`var`] a value, and with it its type.
    pub fn set<T: VarValue>(&mut self, var: Var<T>, value: T) {
        let mut vars = self.vars[Row::FIRST].to_vec();
        vars.resize(vars.len().max(var.slot + 1), value.into());
        vars[var.slot] = value.into();
        self.vars = Table::new(&vars, Rows::only(Row::FIRST));
    }

    /// The value of a [`var`].
    ///
    /// # Panics
    /// If it has not been [`set`](Self::set).
    pub fn get<T: VarValue>(&self, var: Var<T>) -> T {
        T::from_value(self.vars[Row::FIRST][var.slot])
    }

    /// Takes the commands that the leaf has queued.
    pub fn take_commands(&mut self) -> Vec<H::Command> {
        self.belongings.outbox.commands.drain(..).map(|(_, command)| command).collect()
    }

    /// The tree that the leaf last asked to switch to.
    pub fn requested_tree(&self) -> Option<&TreeCall> {
        self.belongings.outbox.switches.last().map(|(_, call)| call)
    }

    /// What the leaf explained in its last tick or halt.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

impl<H: Host> fmt::Debug for Rig<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rig")
            .field("time", &self.belongings.clocks[0])
            .field("is_running", &self.column.is_some())
            .finish_non_exhaustive()
    }
}
