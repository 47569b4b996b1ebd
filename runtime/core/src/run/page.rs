//! Up to 64 agents of one program.

use std::sync::Arc;

use super::executor::Executor;
use super::memory::Flags;
use super::{Belongings, Lent, Memory, Outcome, Program, Row, Rows, Stream};
use crate::observe::Log;
use crate::{HaltCause, Host, Status, Value};

pub(crate) struct Page<H: Host> {
    pub(crate) program: Arc<Program<H>>,
    pub(crate) occupied: Rows,
    pub(crate) memory: Memory,
    /// Oldest first.
    pub(crate) leftovers: Vec<Leftover<H>>,
    /// Present for a tick that is observed.
    pub(crate) log: Option<Box<Log>>,
    pub(crate) belongings: Belongings<H::Command>,
}

/// Tasks that a reload took away. A halt needs the agent and the world, so they wait, with their
/// old settings and state, until the game next lends those.
pub(crate) struct Leftover<H: Host> {
    pub(crate) program: Arc<Program<H>>,
    /// Only those tasks are running in it.
    pub(crate) memory: Memory,
    pub(crate) tasks: Vec<usize>,
    pub(crate) rows: Rows,
    /// The slots, here and in the page, of each var that carried over.
    pub(crate) shared_vars: Vec<(usize, usize)>,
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
            leftovers: Vec::new(),
            log: None,
            belongings: Belongings::default(),
        }
    }

    /// Puts a new agent in the first free row, if there is one.
    pub(crate) fn admit(&mut self, clock: f64, stream: Stream) -> Option<Row> {
        let row = (Rows::ALL - self.occupied).into_iter().next()?;
        self.occupied |= Rows::only(row);
        self.belongings.clocks[row.index()] = clock;
        self.belongings.streams[row.index()].set(stream);
        self.memory.reset(&self.program, row);
        Some(row)
    }

    /// Ends all that runs in `row`, with no halts.
    pub(crate) fn erase(&mut self, row: Row) {
        let rows = Rows::only(row);
        self.memory.loners.rows -= rows;
        for flags in &mut self.memory.flags {
            *flags = Flags {
                running: flags.running - rows,
                marked: flags.marked - rows,
                succeeded: flags.succeeded - rows,
            };
        }
        self.memory.columns.iter_mut().for_each(|column| column.end(rows));
        self.leftovers.retain_mut(|leftover| {
            leftover.rows -= rows;
            !leftover.rows.is_empty()
        });
    }

    /// Ticks or halts the whole tree for `rows`, each of which has its agent in `lent`.
    pub(crate) fn run(&mut self, work: Work, rows: Rows, lent: Lent<H>) -> Outcome {
        if !self.leftovers.is_empty() {
            self.halt_leftovers(rows, lent.seats, lent.world);
        }
        let Self { program, memory, log, belongings, .. } = self;
        memory.rejoin(program, rows);
        if rows == Rows::ALL {
            memory.fetch();
            belongings.clocks.iter_mut().for_each(|clock| *clock += lent.dt);
        } else {
            rows.into_iter().for_each(|row| belongings.clocks[row.index()] += lent.dt);
        }
        match log {
            None => Executor::new(program, memory, belongings, lent, ()).work(work, rows),
            Some(log) => {
                belongings.watched = log.watched;
                let outcome = Executor::new(program, memory, belongings, lent, &mut **log).work(work, rows);
                belongings.watched = Rows::NONE;
                outcome
            }
        }
    }

    /// Readies `row` for [`tick_alone`](Self::tick_alone). False if it needs [`run`](Self::run) after a reload.
    #[inline]
    pub(crate) fn set_apart(&mut self, row: Row) -> bool {
        self.memory.loners.rows.has(row)
            || (self.leftovers.iter().all(|leftover| !leftover.rows.has(row))
                && self.memory.set_apart(&self.program, row))
    }

    /// Ticks a row that has been set apart, as [`run`](Self::run) would with no log.
    #[inline(always)]
    pub(crate) fn tick_alone(&mut self, row: Row, lent: Lent<H>) -> Status {
        let Self { program, memory, belongings, .. } = self;
        belongings.clocks[row.index()] += lent.dt;
        let running = memory.loners.stops[row.index()];
        let (status, running) = Executor::new(program, memory, belongings, lent, ()).tick_alone(row, running);
        memory.loners.stops[row.index()] = running;
        status
    }

    /// The nodes that run in `row`, in order.
    pub(crate) fn running_nodes(&self, row: Row) -> impl Iterator<Item = usize> {
        (0..self.program.nodes.len()).filter(move |&node| self.memory.is_running(&self.program, node, row))
    }

    #[cold]
    fn halt_leftovers(&mut self, rows: Rows, seats: &mut [Option<H::Agent<'_>>], world: &H::World<'_>) {
        for Leftover { program, memory, tasks, rows: waiting, shared_vars } in &mut self.leftovers {
            let due = rows & *waiting;
            let shared = || due.into_iter().flat_map(|row| shared_vars.iter().map(move |&pair| (row, pair)));
            for (row, (there, here)) in shared() {
                memory.vars[row][there] = self.memory.vars[row][here];
            }
            let before: Vec<Value> = shared().map(|(row, (there, _))| memory.vars[row][there]).collect();
            for &task in &*tasks {
                if let Some(log) = &mut self.log {
                    log.record_reload_halt(&program.outline.nodes[task], due & memory.flags[task].running);
                }
                let lent = Lent { seats: &mut *seats, world, dt: 0.0 };
                let mut executor = Executor::new(program, memory, &mut self.belongings, lent, ());
                executor.halt(task, due, HaltCause::ChangeOfTree);
            }
            for ((row, (there, here)), before) in shared().zip(before) {
                // One old var may have become several, which may differ by now: only what a halt wrote goes back.
                if memory.vars[row][there] != before {
                    self.memory.vars[row][here] = memory.vars[row][there];
                }
            }
            *waiting -= due;
        }
        self.leftovers.retain(|leftover| !leftover.rows.is_empty());
    }
}
