//! Up to 64 agents of one program.

use std::sync::Arc;

use super::executor::Executor;
use super::memory::Flags;
use super::{Backdrop, Batch, Lent, Memory, Outbox, Outcome, PAGE_ROWS, Program, Row, Rows, Stream};
use crate::observe::{Log, Recorder};
use crate::{HaltCause, Host};

pub(crate) struct Page<H: Host> {
    pub(crate) program: Arc<Program<H>>,
    pub(crate) occupied: Rows,
    pub(crate) memory: Memory,
    /// Oldest first.
    pub(crate) leftovers: Vec<Leftover<H>>,
    pub(crate) outbox: Outbox<H::Command>,
    /// Present for a tick that is observed.
    pub(crate) log: Option<Box<Log>>,
    pub(crate) clocks: [f64; PAGE_ROWS],
    pub(crate) streams: [Stream; PAGE_ROWS],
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
            outbox: Outbox::default(),
            log: None,
            clocks: [0.0; PAGE_ROWS],
            streams: [Stream::default(); PAGE_ROWS],
        }
    }

    /// Puts a new agent in the first free row, if there is one.
    pub(crate) fn admit(&mut self, clock: f64, stream: Stream) -> Option<Row> {
        let row = (Rows::ALL - self.occupied).into_iter().next()?;
        self.occupied |= Rows::only(row);
        (self.clocks[row.index()], self.streams[row.index()]) = (clock, stream);
        self.memory.reset(&self.program, row);
        Some(row)
    }

    /// Ends all that runs in `row`, with no halts.
    pub(crate) fn erase(&mut self, row: Row) {
        let rows = Rows::only(row);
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
    #[inline(always)]
    pub(crate) fn run(&mut self, work: Work, rows: Rows, lent: Lent<H>) -> Outcome {
        let Lent { seats, world, dt } = lent;
        if !self.leftovers.is_empty() {
            self.halt_leftovers(rows, seats, world);
        }
        if rows == Rows::ALL {
            self.clocks.iter_mut().for_each(|clock| *clock += dt);
        } else {
            rows.into_iter().for_each(|row| self.clocks[row.index()] += dt);
        }
        if self.log.is_some() {
            return self.run_logged(work, rows, Lent { seats, world, dt });
        }
        let shared = Shared { clocks: &self.clocks, streams: &mut self.streams, outbox: &mut self.outbox };
        shared.executor(&self.program, &mut self.memory, Lent { seats, world, dt }, ()).work(work, rows)
    }

    #[cold]
    fn run_logged(&mut self, work: Work, rows: Rows, lent: Lent<H>) -> Outcome {
        let shared = Shared { clocks: &self.clocks, streams: &mut self.streams, outbox: &mut self.outbox };
        let log: &mut Log = self.log.get_or_insert_default();
        shared.executor(&self.program, &mut self.memory, lent, log).work(work, rows)
    }

    #[cold]
    fn halt_leftovers(&mut self, rows: Rows, seats: &mut [Option<H::Agent<'_>>], world: &H::World<'_>) {
        for leftover in &mut self.leftovers {
            let (old, due) = (&*leftover.program, rows & leftover.rows);
            for (row, &(there, here)) in
                due.into_iter().flat_map(|row| leftover.shared_vars.iter().map(move |pair| (row, pair)))
            {
                leftover.memory.vars_mut(old, row)[there] = self.memory.vars(&self.program, row)[here];
            }
            let before = leftover.memory.vars.clone();
            for &task in &leftover.tasks {
                if let Some(log) = &mut self.log {
                    log.record_reload_halt(
                        &old.outline.nodes[task],
                        due & leftover.memory.flags[task].running,
                    );
                }
                let shared =
                    Shared { clocks: &self.clocks, streams: &mut self.streams, outbox: &mut self.outbox };
                let lent = Lent { seats: &mut *seats, world, dt: 0.0 };
                shared.executor(old, &mut leftover.memory, lent, ()).halt(task, due, HaltCause::ChangeOfTree);
            }
            for (row, &(there, here)) in
                due.into_iter().flat_map(|row| leftover.shared_vars.iter().map(move |pair| (row, pair)))
            {
                // One old var may have become several, which may differ by now: only what a halt wrote goes back.
                let value = leftover.memory.vars(old, row)[there];
                if value != before[row.index() * old.initial_vars.len() + there] {
                    self.memory.vars_mut(&self.program, row)[here] = value;
                }
            }
            leftover.rows -= due;
        }
        self.leftovers.retain(|leftover| !leftover.rows.is_empty());
    }
}

/// The parts of a page that do not depend on its program.
struct Shared<'t, Command> {
    clocks: &'t [f64; PAGE_ROWS],
    streams: &'t mut [Stream; PAGE_ROWS],
    outbox: &'t mut Outbox<Command>,
}

impl<'t, Command> Shared<'t, Command> {
    #[inline(always)]
    fn executor<'a, 'w, H: Host<Command = Command>, R: Recorder>(
        self,
        program: &'t Program<H>,
        memory: &'t mut Memory,
        lent: Lent<'t, 'a, 'w, H>,
        recorder: R,
    ) -> Executor<'t, 'a, 'w, H, R> {
        let (Self { clocks, streams, outbox }, Lent { seats, world, dt }) = (self, lent);
        let (vars_per_row, watched) = (program.initial_vars.len(), recorder.watched());
        Executor {
            nodes: &program.nodes,
            flags: &mut memory.flags,
            columns: &mut memory.columns,
            tallies: &mut memory.tallies,
            tallies_per_row: program.tallies,
            batch: Batch {
                seats,
                backdrop: Backdrop {
                    world,
                    dt,
                    clocks,
                    streams,
                    vars: &mut memory.vars,
                    vars_per_row,
                    outbox,
                    watched,
                },
            },
            recorder,
        }
    }
}

impl<H: Host, R: Recorder> Executor<'_, '_, '_, H, R> {
    #[inline(always)]
    fn work(&mut self, work: Work, rows: Rows) -> Outcome {
        match work {
            // A tree with nothing left in it fails.
            _ if self.nodes.is_empty() => {}
            Work::Tick => {
                return match rows.single().filter(|_| !R::IS_ON && self.nodes[0].jumps.is_top) {
                    Some(row) => self.tick_alone(0, row),
                    None => self.tick(0, rows),
                };
            }
            Work::Halt(cause) => self.halt(0, rows, cause),
        }
        Outcome::default()
    }
}
