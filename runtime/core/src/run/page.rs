//! Up to 64 agents of one program.

use std::sync::Arc;

use sortie_language::check::Contents;

use super::{Log, Memory, Outcome, Program, TickInput, Walk};
use crate::storage::{
    AgentData, Carried, ClaimKey, Membership, Message, Row, Rows, Serde, SharedVars, VarId,
};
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
    /// The ids, here and in the page, of each var that carried over.
    pub(crate) carried_vars: Vec<(VarId, VarId)>,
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
    pub(crate) fn add(&mut self, carried: Carried) -> Option<Row> {
        let row = (Rows::ALL - self.occupied).into_iter().next()?;
        self.occupied |= Rows::only(row);
        self.data.put(row, carried);
        self.memory.vars.reset(&self.program.bindings.vars, row);
        Some(row)
    }

    /// Frees `row`, and ends all that runs in it with no halts.
    pub(crate) fn remove(&mut self, row: Row) -> Carried {
        self.occupied -= Rows::only(row);
        self.memory.erase(row);
        self.pending_halts.retain_mut(|pending| {
            pending.rows -= Rows::only(row);
            !pending.rows.is_empty()
        });
        self.data.take(row)
    }

    /// Whether its rows must be ticked one by one, each with its [`Membership`].
    #[inline]
    pub(crate) fn needs_group(&self) -> bool {
        self.program.needs.group || self.pending_halts.iter().any(|pending| pending.program.needs.group)
    }

    pub(crate) fn receive(&mut self, row: Row, message: Message) {
        self.memory.drop_cursors(&self.program, Rows::only(row));
        self.data.inbox(row).receive(message);
    }

    pub(crate) fn set_interval(&mut self, row: Row, seconds: f64, agent_index: u32) {
        self.memory.drop_cursors(&self.program, Rows::only(row));
        self.data.interval(row).set(seconds, agent_index);
    }

    /// The page walk: ticks or halts the whole tree for `rows`, each of which has its agent in `input`.
    pub(crate) fn run(&mut self, work: Work, rows: Rows, mut input: TickInput<H>) -> Outcome {
        debug_assert!((rows - self.occupied).is_empty(), "an empty row is run");
        debug_assert!(
            !self.needs_group() || (input.membership.is_some() && rows.len() == 1),
            "a group is missing"
        );
        let disturbed =
            if self.pending_halts.is_empty() { Rows::NONE } else { self.run_pending_halts(rows, &mut input) };
        self.memory.drop_cursors(&self.program, rows);
        if rows == Rows::ALL {
            self.memory.fetch();
            self.data.clocks.iter_mut().for_each(|clock| *clock += input.dt);
        } else {
            rows.into_iter().for_each(|row| self.data.clocks[row.index()] += input.dt);
        }
        let is_unusual = !(rows & (self.data.with_events | self.data.with_interval)).is_empty();
        let due = if is_unusual && matches!(work, Work::Tick) {
            self.begin_tick(rows, disturbed, input.dt)
        } else {
            rows
        };
        let Self { program, memory, log, data, .. } = self;
        input.membership.iter_mut().for_each(|membership| membership.shared.bind(&program.bindings.vars));
        data.watched = log.as_ref().map_or(Rows::NONE, |log| log.watched);
        let outcome = Walk::new(program, memory, data, input, log.as_deref_mut()).work(work, due);
        data.watched = Rows::NONE;
        debug_assert_eq!(memory.validate(program, rows), Ok(()));
        if std::mem::take(&mut data.is_ticking) {
            self.end_tick(due);
        }
        Outcome { running: outcome.running | (rows - due), ..outcome }
    }

    /// Returns the rows whose tick is due, and lets their events arrive. An event or a reload wakes a row.
    #[inline(never)]
    fn begin_tick(&mut self, rows: Rows, disturbed: Rows, dt: f64) -> Rows {
        let Self { program, log, data, .. } = self;
        let resting = (rows & data.with_interval).keep(|row| {
            let has_news = data.inboxes.get(row.index()).is_some_and(|inbox| !inbox.incoming.is_empty());
            !data.intervals[row.index()].is_due(data.clocks[row.index()], dt, has_news || disturbed.has(row))
        });
        for row in (rows - resting) & data.with_events {
            let longest_wait = |event: usize| program.needs.longest_waits.get(&event).copied().unwrap_or(0.0);
            let tell = |message, fate| log.iter_mut().for_each(|log| log.record_fate(row, message, fate));
            data.inboxes[row.index()].begin_tick(data.clocks[row.index()], longest_wait, tell);
        }
        log.iter_mut().for_each(|log| log.watched -= resting);
        data.is_ticking = true;
        rows - resting
    }

    fn end_tick(&mut self, rows: Rows) {
        let data = &mut self.data;
        data.with_events -= (rows & data.with_events).keep(|row| data.inboxes[row.index()].is_empty());
        data.with_interval -= (rows & data.with_interval).keep(|row| {
            let interval = &mut data.intervals[row.index()];
            interval.skipped = 0.0;
            interval.length == 0.0
        });
    }

    /// Readies `row` for [`tick_alone`](Self::tick_alone). False if it needs more than that does.
    #[inline]
    pub(crate) fn give_cursor(&mut self, row: Row) -> bool {
        self.memory.cursors.rows.has(row)
            || (self.can_walk_alone(row) && self.memory.give_cursor(&self.program, row))
    }

    fn can_walk_alone(&self, row: Row) -> bool {
        !self.program.needs.group
            && !(self.data.with_events | self.data.with_interval).has(row)
            && self.pending_halts.iter().all(|pending| !pending.rows.has(row))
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

    /// `shared` are the vars of the row's group.
    pub(crate) fn var(&self, row: Row, id: VarId, shared: Option<&SharedVars>) -> Contents {
        self.memory.vars.get(&self.program.bindings.vars, row, id, shared)
    }

    /// The vars of `row` that are not lists, by name.
    pub(crate) fn values(&self, row: Row, shared: Option<&SharedVars>) -> Vec<(String, Value)> {
        let singles =
            self.program.named_vars().filter(|&(_, id)| !self.program.bindings.vars[id].key.1.is_list);
        singles
            .filter_map(|(name, id)| {
                if let Contents::Value(value) = self.var(row, id, shared) {
                    Some((name, value))
                } else {
                    None
                }
            })
            .collect()
    }

    pub(crate) fn lists(&self, row: Row, shared: Option<&SharedVars>) -> Vec<(String, Vec<Value>)> {
        let all = self.program.named_vars().map(|(name, id)| (name, self.var(row, id, shared)));
        all.filter_map(|(name, contents)| {
            if let Contents::List { items, .. } = contents { Some((name, items.to_vec())) } else { None }
        })
        .collect()
    }

    /// The keys that nodes hold in `row`, once for each node.
    pub(crate) fn claims(&self, row: Row) -> impl Iterator<Item = ClaimKey> {
        let pending = self.pending_halts.iter().filter(move |pending| pending.rows.has(row));
        let columns =
            pending.map(|pending| &pending.memory).chain([&self.memory]).flat_map(|memory| &memory.columns);
        columns.filter_map(move |column| column.get::<Serde<Option<ClaimKey>>>(row)?.0)
    }

    /// Returns the rows that had any.
    #[cold]
    fn run_pending_halts(&mut self, rows: Rows, input: &mut TickInput<H>) -> Rows {
        let (mut disturbed, own) = (Rows::NONE, &self.program.bindings.vars);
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
            let old = &program.bindings.vars;
            for (row, (there, here)) in carried() {
                memory.vars.set(row, there, &self.memory.vars.get(own, row, here, None));
            }
            let before: Vec<Contents> =
                carried().map(|(row, (there, _))| memory.vars.get(old, row, there, None)).collect();
            let mut membership = input.membership.as_mut().map(Membership::reborrow);
            membership.iter_mut().for_each(|membership| membership.shared.bind(old));
            let input = TickInput { agents: &mut *input.agents, world: input.world, dt: 0.0, membership };
            let mut walk = Walk::new(program, memory, &mut self.data, input, None);
            nodes.iter().for_each(|&node| walk.halt(node, due, HaltCause::ChangeOfTree));
            for ((row, (there, here)), before) in carried().zip(before) {
                // One old var may have become several, which may differ by now: only what a halt wrote goes back.
                let after = memory.vars.get(old, row, there, None);
                if after != before && own[here].can_hold(&after) {
                    self.memory.vars.set(row, here, &after);
                }
            }
            pending.rows -= due;
            disturbed |= due;
        }
        self.pending_halts.retain(|pending| !pending.rows.is_empty());
        disturbed
    }
}
