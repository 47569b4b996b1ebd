//! Up to 64 agents of one program.

use std::sync::Arc;

use super::{Log, Memory, Outcome, Program, TickInput, Walk};
use crate::storage::{AgentData, Row, Rows, Stream};
use crate::{HaltCause, Host, Status, Value};

pub(crate) struct Page<H: Host> {
    pub(crate) program: Arc<Program<H>>,
    pub(crate) occupied: Rows,
    pub(crate) memory: Memory,
    /// Oldest first.
    pub(crate) pending_halts: Vec<PendingHalts<H>>,
    /// Present for a tick that is observed.
    pub(crate) log: Option<Box<Log>>,
    pub(crate) data: AgentData<H::Command>,
}

/// Running nodes that a reload took away. A halt needs the agent and the world, so they wait, with
/// their old settings and state, until the game next lends those.
pub(crate) struct PendingHalts<H: Host> {
    pub(crate) program: Arc<Program<H>>,
    pub(crate) memory: Memory,
    /// In order, and none inside another.
    pub(crate) nodes: Vec<usize>,
    pub(crate) rows: Rows,
    /// The slots, here and in the page, of each var that carried over.
    pub(crate) carried_vars: Vec<(usize, usize)>,
}

impl<H: Host> PendingHalts<H> {
    /// Its nodes and all those below them, in order.
    pub(crate) fn all_nodes(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().flat_map(|&node| node..self.program.nodes[node].end)
    }

    /// Each task that is to be halted, and in which rows.
    pub(crate) fn tasks(&self) -> impl Iterator<Item = (usize, Rows)> {
        let tasks = self.all_nodes().filter(|&node| self.program.outline.nodes[node].kind.is_leaf());
        tasks.map(|task| (task, self.memory.flags[task].running & self.rows))
    }
}

/// What to do with some rows.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    Tick,
    Halt(HaltCause),
}

impl<H: Host> Page<H> {
    pub(crate) fn new(program: Arc<Program<H>>) -> Self {
        Self {
            memory: Memory::new(&program, Rows::NONE),
            program,
            occupied: Rows::NONE,
            pending_halts: Vec::new(),
            log: None,
            data: AgentData::default(),
        }
    }

    /// Puts a new agent in the first free row, if there is one.
    pub(crate) fn add(&mut self, clock: f64, stream: Stream) -> Option<Row> {
        let row = (Rows::ALL - self.occupied).into_iter().next()?;
        self.occupied |= Rows::only(row);
        self.data.clocks[row.index()] = clock;
        self.data.streams[row.index()].set(stream);
        self.memory.vars.reset(row, &self.program.initial_vars);
        Some(row)
    }

    /// Frees `row`, and ends all that runs in it with no halts.
    pub(crate) fn remove(&mut self, row: Row) {
        self.occupied -= Rows::only(row);
        self.memory.erase(row);
        self.pending_halts.retain_mut(|pending| {
            pending.rows -= Rows::only(row);
            !pending.rows.is_empty()
        });
    }

    /// The page walk: ticks or halts the whole tree for `rows`, each of which has its agent in `input`.
    pub(crate) fn run(&mut self, work: Work, rows: Rows, input: TickInput<H>) -> Outcome {
        debug_assert!((rows - self.occupied).is_empty(), "an empty row is run");
        if !self.pending_halts.is_empty() {
            self.run_pending_halts(rows, input.agents, input.world);
        }
        let Self { program, memory, log, data, .. } = self;
        memory.drop_cursors(program, rows);
        if rows == Rows::ALL {
            memory.fetch();
            data.clocks.iter_mut().for_each(|clock| *clock += input.dt);
        } else {
            rows.into_iter().for_each(|row| data.clocks[row.index()] += input.dt);
        }
        data.watched = log.as_ref().map_or(Rows::NONE, |log| log.watched);
        let outcome = Walk::new(program, memory, data, input, log.as_deref_mut()).work(work, rows);
        data.watched = Rows::NONE;
        debug_assert_eq!(memory.validate(program, rows), Ok(()));
        outcome
    }

    /// Readies `row` for [`tick_alone`](Self::tick_alone). False if it needs [`run`](Self::run) after a reload.
    #[inline]
    pub(crate) fn give_cursor(&mut self, row: Row) -> bool {
        self.memory.cursors.rows.has(row)
            || (self.pending_halts.iter().all(|pending| !pending.rows.has(row))
                && self.memory.give_cursor(&self.program, row))
    }

    /// The lone walk: ticks a row that has a cursor, as [`run`](Self::run) would with no log.
    #[inline(always)]
    pub(crate) fn tick_alone(&mut self, row: Row, input: TickInput<H>) -> Status {
        let Self { program, memory, data, .. } = self;
        debug_assert!(memory.cursors.rows.has(row), "a row without a cursor is ticked alone");
        data.clocks[row.index()] += input.dt;
        let cursor = memory.cursors.stops[row.index()];
        let (status, cursor) = Walk::new(program, memory, data, input, None).tick_alone(row, cursor);
        memory.cursors.stops[row.index()] = cursor;
        status
    }

    /// The nodes that run in `row`, in order.
    pub(crate) fn running_nodes(&self, row: Row) -> impl Iterator<Item = usize> {
        (0..self.program.nodes.len()).filter(move |&node| self.memory.is_running(&self.program, node, row))
    }

    #[cold]
    fn run_pending_halts(&mut self, rows: Rows, agents: &mut [Option<H::Agent<'_>>], world: &H::World<'_>) {
        for pending in &mut self.pending_halts {
            let due = rows & pending.rows;
            if let Some(log) = &mut self.log {
                for (task, rows) in pending.tasks() {
                    log.record_reload_halt(&pending.program.outline.nodes[task], rows & due);
                }
            }
            let PendingHalts { program, memory, nodes, carried_vars, .. } = pending;
            let carried =
                || due.into_iter().flat_map(|row| carried_vars.iter().map(move |&pair| (row, pair)));
            for (row, (there, here)) in carried() {
                memory.vars[row][there] = self.memory.vars[row][here];
            }
            let before: Vec<Value> = carried().map(|(row, (there, _))| memory.vars[row][there]).collect();
            let input = TickInput { agents: &mut *agents, world, dt: 0.0 };
            let mut walk = Walk::new(program, memory, &mut self.data, input, None);
            nodes.iter().for_each(|&node| walk.halt(node, due, HaltCause::ChangeOfTree));
            for ((row, (there, here)), before) in carried().zip(before) {
                // One old var may have become several, which may differ by now: only what a halt wrote goes back.
                if memory.vars[row][there] != before {
                    self.memory.vars[row][here] = memory.vars[row][there];
                }
            }
            pending.rows -= due;
        }
        self.pending_halts.retain(|pending| !pending.rows.is_empty());
    }
}
