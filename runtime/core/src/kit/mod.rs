//! For tests: one node in a [`Rig`], with no tree around it.

mod children;

use std::fmt;
use std::sync::Arc;

use sortie_language::columns::ValueColumn;
use sortie_language::declare::Operand;

use crate::bindings::Bindings;
use crate::clock::sanitize_dt;
use crate::compile::lay_out;
use crate::control::{Composite, Decorator};
use crate::dynamic::Behaviour;
use crate::nodes::custom::{AsComposite, Custom};
use crate::run::{Log, Node, Op, Page, Program, TickInput, Work};
use crate::storage::{Carried, ListColumn, Row, Rows, Stream, Vars};
use crate::{
    Action, Condition, HaltCause, Happening, Host, ListVar, Note, Outline, Sources, Status, Task, TreeCall,
    Var, VarValue,
};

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
///
/// # Panics
/// If `index` is over 65,535.
#[track_caller]
pub const fn var<T: VarValue>(index: usize) -> Var<T> {
    Var::at(operand_at(index))
}

/// Returns a list for a leaf under test. Lists are numbered apart from vars. Give it items with [`Rig::set_list`].
///
/// # Panics
/// If `index` is over 65,535.
#[track_caller]
pub const fn list<T: VarValue>(index: usize) -> ListVar<T> {
    ListVar::at(operand_at(index))
}

#[track_caller]
const fn operand_at(index: usize) -> Operand {
    assert!(index <= u16::MAX as usize, "the vars and the lists of a rig are numbered from 0 to 65,535");
    Operand::Var(index as u32)
}

#[track_caller]
fn index_of(operand: Operand) -> u32 {
    let Operand::Var(index) = operand else { panic!("a rig takes only what `kit::var` or `kit::list` made") };
    index
}

/// Runs one node as the engine would, for an agent and a world that the test makes up.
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
    page: Page<H>,
    notes: Vec<Note>,
    children_events: Vec<String>,
}

impl<H: Host> Rig<H> {
    /// A rig for a condition.
    pub fn condition(leaf: impl Condition<H>) -> Self {
        Self::new(Op::condition(leaf), &[])
    }

    /// A rig for an action.
    pub fn action(leaf: impl Action<H>) -> Self {
        Self::new(Op::action(leaf), &[])
    }

    /// A rig for a task.
    pub fn task(leaf: impl Task<H>) -> Self {
        Self::new(Op::task(leaf), &[])
    }

    /// A rig for a leaf that has no Rust type.
    pub fn behaviour(leaf: Behaviour<H>) -> Self {
        Self::new(leaf.op, &[])
    }

    /// A rig for a decorator, over a child that is scripted as for a [`composite`](Self::composite).
    #[track_caller]
    pub fn decorator(decorator: impl Decorator<H>, child: &str) -> Self {
        Self::composite(AsComposite(decorator), [child])
    }

    /// A rig for a composite, with a script for each child, such as `"RRS"`. Each time that a child is
    /// ticked it gives its next letter: `R` for running, `S` for success or `F` for failure. The last repeats.
    ///
    /// # Panics
    /// If a script is empty or has another letter, or the composite cannot have that many children.
    #[track_caller]
    pub fn composite<'s, C: Composite<H>>(composite: C, children: impl IntoIterator<Item = &'s str>) -> Self {
        let children: Vec<&str> = children.into_iter().collect();
        assert_eq!(children.len(), C::CHILDREN.unwrap_or(children.len().max(1)), "the number of children");
        Self::new(Op::control(Custom::new(composite, 1..=children.len())), &children)
    }

    #[track_caller]
    fn new(op: Op<H>, children: &[&str]) -> Self {
        let mut nodes = vec![Node::new(op, children.len() + 1)];
        for script in children {
            nodes.push(Node::new(children::scripted(script), nodes.len() + 1));
        }
        let outline =
            Arc::new(Outline { call: TreeCall::new("rig"), nodes: Vec::new(), sources: Sources::new() });
        let (layout, bindings) = (lay_out(&mut nodes, None), Bindings::new(Arc::new([])));
        let program = Program {
            nodes,
            outline,
            fingerprints: Vec::new(),
            scopes: Vec::new(),
            bindings,
            layout,
            needs: Default::default(),
            listeners: Default::default(),
        };
        let mut page = Page::new(Arc::new(program), 0);
        page.add(Carried { stream: Stream::new(0, 0), ..Carried::default() });
        Self { page, notes: Vec::new(), children_events: Vec::new() }
    }

    /// Gives the node another random stream.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        self.page.data.streams[0].set(Stream::new(seed, 0));
        self
    }

    /// Adds `dt` seconds to the clock and ticks the node. One that is not running is started first.
    ///
    /// # Panics
    /// If the node uses a [`var`] or a [`list`] that has not been set. The message names the call to add.
    pub fn tick(&mut self, agent: H::Agent<'_>, world: &H::World<'_>, dt: impl Into<f64>) -> Status {
        self.run(Work::Tick, TickInput::new(&mut [Some(agent)], world, sanitize_dt(dt.into())))
    }

    /// Halts the node, if it is running.
    pub fn halt(&mut self, agent: H::Agent<'_>, world: &H::World<'_>) {
        self.run(Work::Halt(HaltCause::Removal), TickInput::new(&mut [Some(agent)], world, 0.0));
    }

    fn run(&mut self, work: Work, input: TickInput<H>) -> Status {
        self.page.log = Some(Box::new(Log { watched: Rows::ALL, ..Log::default() }));
        let status = self.page.run(work, Rows::only(Row::FIRST), input).status(Row::FIRST);
        let events = self.page.log.take().map(|log| log.events(Row::FIRST)).unwrap_or_default();
        let of_children = events.iter().filter(|event| event.node > 0).map(|event| match event.what {
            Happening::Start => format!("{} start", event.node - 1),
            Happening::Result(status) => format!("{} {status}", event.node - 1),
            Happening::Halt(_) => format!("{} halt", event.node - 1),
        });
        self.children_events = of_children.collect();
        self.notes = events.into_iter().flat_map(|event| event.notes).collect();
        let rare = self.page.data.outbox.rare();
        rare.faults.clear();
        if let Some(panic) = rare.panic.take() {
            std::panic::resume_unwind(panic);
        }
        status
    }

    /// What the scripted children did in the last tick or halt, each by its index: such as
    /// `"0 halt, 1 start, 1 running"`.
    pub fn children_events(&self) -> String {
        self.children_events.join(", ")
    }

    /// Gives a [`var`] a value, and with it its type.
    pub fn set<T: VarValue>(&mut self, var: Var<T>, value: T) {
        let (values, index) = (&mut self.page.memory.vars.values, index_of(var.operand()) as usize);
        let mut column = ValueColumn::new(value.into().value_type());
        column.make_room(Row::FIRST);
        column.set(Row::FIRST, value.into());
        values.resize(values.len().max(index + 1), Vars::UNSET);
        values[index] = column;
    }

    /// Gives a [`list`] its items.
    pub fn set_list<T: VarValue>(&mut self, list: ListVar<T>, items: impl IntoIterator<Item = T>) {
        let (lists, index) = (&mut self.page.memory.vars.lists, index_of(list.operand()) as usize);
        lists.resize(lists.len().max(index + 1), ListColumn::default());
        lists[index] = ListColumn::new(Arc::new(items.into_iter().map(Into::into).collect()), true);
    }

    /// The items of a [`list`].
    ///
    /// # Panics
    /// If it has not been [set](Self::set_list).
    #[track_caller]
    pub fn items<T: VarValue>(&self, list: ListVar<T>) -> Vec<T> {
        let items = self.page.memory.vars.list(index_of(list.operand()), Row::FIRST);
        items.iter().copied().map(T::from_value).collect()
    }

    /// The value of a [`var`].
    ///
    /// # Panics
    /// If it has not been [`set`](Self::set), or was set with another type.
    #[track_caller]
    pub fn get<T: VarValue>(&self, var: Var<T>) -> T {
        let index = index_of(var.operand());
        let value = self.page.memory.vars.value(index).get(Row::FIRST, None);
        if let Some(wanted) = T::TYPE.filter(|&wanted| wanted != value.value_type()) {
            panic!("`kit::var({index})` is of type {}, not {wanted}", value.value_type());
        }
        T::from_value(value)
    }

    /// Takes the commands that the leaf has queued.
    pub fn take_commands(&mut self) -> Vec<H::Command> {
        self.page.data.outbox.commands.drain(..).map(|(_, command)| command).collect()
    }

    /// The tree that the leaf last asked to switch to.
    pub fn requested_tree(&self) -> Option<&TreeCall> {
        self.page.data.outbox.rare.as_ref()?.switches.last().map(|(_, call)| call)
    }

    /// What the leaf explained in its last tick or halt, and any [fault](Note::Fault) that it met.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

impl<H: Host> fmt::Debug for Rig<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rig")
            .field("time", &self.page.data.clocks[0])
            .field("is_running", &self.page.running_nodes(Row::FIRST).next().is_some())
            .finish_non_exhaustive()
    }
}
