//! A page holds up to 64 agents of one program, one in each row. This file has the entry points of both walks.

use std::sync::Arc;

use sortie_language::check::Contents;

use super::{Log, Memory, Meter, Needs, Outcome, PendingHalts, Program, TickInput, Walk};
use crate::storage::{AgentData, Carried, ClaimKey, Groups, Membership, Message, Row, Rows, VarId};
use crate::{FateKind, HaltCause, Host, Status, Value};

pub(crate) struct Page<H: Host> {
    pub(crate) program: Arc<Program<H>>,
    /// The [turn](crate::storage::TURNS) that the page's agents had in their groups when they were added.
    pub(crate) turn: usize,
    pub(crate) occupied: Rows,
    pub(crate) memory: Memory,
    /// Halts left by reloads, oldest first.
    pub(crate) pending_halts: Vec<PendingHalts<H>>,
    /// Present for a tick that is observed.
    pub(crate) log: Option<Box<Log>>,
    pub(crate) data: AgentData<H::Command>,
}

/// What to do with some rows.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    Tick,
    Halt(HaltCause),
}

impl<H: Host> Page<H> {
    pub(crate) fn new(program: Arc<Program<H>>, turn: usize) -> Self {
        Self {
            memory: Memory::new(&program, Rows::NONE),
            program,
            turn,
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

    /// Moves the agent in the row `from` of `other`, a page of the same program, to the first free row.
    pub(crate) fn take_row(&mut self, other: &mut Self, from: Row) -> Option<Row> {
        let row = self.add(Carried::default())?;
        other.memory.drop_cursors(&other.program, Rows::only(from));
        self.memory.take_row(row, &mut other.memory, from);
        for pending in other.pending_halts.iter_mut().filter(|pending| pending.rows.has(from)) {
            let mut memory = Memory::new(&pending.program, Rows::only(row));
            memory.take_row(row, &mut pending.memory, from);
            self.pending_halts.push(PendingHalts::new(
                &pending.program,
                memory,
                pending.carried_vars.clone(),
            ));
        }
        self.data.put(row, other.remove(from));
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

    /// Whether `need` is true of the page's program, or of an old program whose halts are pending.
    #[inline]
    pub(crate) fn needs(&self, need: impl Fn(&Needs) -> bool) -> bool {
        need(&self.program.needs) || self.pending_halts.iter().any(|pending| need(&pending.program.needs))
    }

    /// Whether the page must be run with a [`Membership`].
    #[inline]
    pub(crate) fn needs_group(&self) -> bool {
        self.needs(|needs| needs.group)
    }

    /// Queues an event for `row`, unless its tree has no `On` for the event. Returns any older event that this pushes
    /// out.
    pub(crate) fn receive(&mut self, row: Row, message: Message) -> Option<Message> {
        self.program.listeners.of(message.event).first()?;
        self.memory.drop_cursors(&self.program, Rows::only(row));
        self.data.inboxes.get_or_add(row).receive(message)
    }

    pub(crate) fn set_interval(&mut self, row: Row, seconds: f64, agent_index: u32) {
        self.memory.drop_cursors(&self.program, Rows::only(row));
        let now = self.data.clocks[row.index()];
        self.data.interval(row).set(seconds, agent_index, now);
    }

    /// The page walk: ticks or halts the whole tree for `rows`, each of which has its agent in `input`.
    pub(crate) fn run(&mut self, work: Work, rows: Rows, mut input: TickInput<H>) -> Outcome {
        debug_assert!((rows - self.occupied).is_empty(), "an empty row is run");
        debug_assert!(!self.needs_group() || input.membership.is_some(), "a group is missing");
        if let Some(log) = &mut self.log {
            match work {
                Work::Tick => log.begin_tick(&self.program.bindings.facts, rows, &input),
                Work::Halt(_) => log.dt = None,
            }
        }
        let disturbed =
            if self.pending_halts.is_empty() { Rows::NONE } else { self.run_pending_halts(rows, &mut input) };
        self.memory.drop_cursors(&self.program, rows);
        self.data.item_budget.begin_tick(rows);
        if rows == Rows::ALL {
            self.data.clocks.iter_mut().for_each(|clock| *clock += input.dt);
        } else {
            rows.into_iter().for_each(|row| self.data.clocks[row.index()] += input.dt);
        }
        let is_unusual = !(rows & (self.data.inboxes.rows() | self.data.with_interval)).is_empty();
        let due = if is_unusual && matches!(work, Work::Tick) {
            self.begin_tick(rows, disturbed, input.dt)
        } else {
            rows
        };
        let mut meter =
            (self.program.layout.most_work > self.data.work_limit).then(|| Meter::new(self.data.work_limit));
        let Self { program, memory, log, data, .. } = self;
        data.watched = log.as_ref().map_or(Rows::NONE, |log| log.watched);
        data.is_recorded = log.as_ref().is_some_and(|log| log.is_recorded);
        let outcome = with_shared_vars(program, memory, data, input, rows, |memory, data, input| {
            Walk::new(program, memory, data, input, log.as_deref_mut()).work(work, due, meter.as_mut())
        });
        (data.watched, data.is_recorded) = (Rows::NONE, false);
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
            let should_wake = data.inboxes.get(row).is_some_and(|inbox| inbox.should_wake());
            !data.intervals[row.index()].is_due(
                data.clocks[row.index()],
                dt,
                should_wake || disturbed.has(row),
            )
        });
        for row in (rows - resting) & data.inboxes.rows() {
            program.begin_events(data.inboxes.get_or_add(row), data.clocks[row.index()], |message, fate| {
                log.iter_mut().for_each(|log| log.record_fate(row, message, fate));
                if fate == FateKind::PushedOut {
                    data.outbox.rare().pushed_out.push((row, message));
                }
            });
        }
        log.iter_mut().for_each(|log| log.watched -= resting);
        data.is_ticking = true;
        rows - resting
    }

    fn end_tick(&mut self, rows: Rows) {
        let Self { program, log, data, .. } = self;
        for row in rows & data.inboxes.rows() {
            let report_fate =
                |message, fate| log.iter_mut().for_each(|log| log.record_fate(row, message, fate));
            program.end_events(data.inboxes.get_or_add(row), data.clocks[row.index()], report_fate);
        }
        data.inboxes.release(rows);
        data.with_interval -= (rows & data.with_interval).keep(|row| {
            let interval = &mut data.intervals[row.index()];
            interval.skipped = 0.0;
            interval.length == 0.0
        });
    }

    /// Whether `row` is ready for [`tick_alone`](Self::tick_alone).
    #[inline]
    pub(crate) fn has_cursor(&self, row: Row) -> bool {
        self.memory.cursors.rows.has(row)
    }

    /// Prepares `row` for the lone walk. Returns false if the row needs the page walk.
    pub(crate) fn give_cursor(&mut self, row: Row) -> bool {
        self.can_walk_alone(row) && self.memory.give_cursor(&self.program, row)
    }

    fn can_walk_alone(&self, row: Row) -> bool {
        !(self.data.inboxes.rows() | self.data.with_interval).has(row)
            && self.pending_halts.iter().all(|pending| !pending.rows.has(row))
    }

    /// The lone walk: ticks a row that has a cursor, as [`run`](Self::run) would with no log. If it
    /// `may_leave_tail` and returns `None`, [`tick_tail`](Self::tick_tail) must finish the tick.
    #[inline(always)]
    pub(crate) fn tick_alone(
        &mut self,
        row: Row,
        input: TickInput<H>,
        may_leave_tail: bool,
    ) -> Option<Status> {
        let Self { program, memory, data, .. } = self;
        debug_assert!(memory.cursors.rows.has(row), "a row without a cursor is ticked alone");
        data.clocks[row.index()] += input.dt;
        data.item_budget.begin_tick(Rows::only(row));
        let (cursor, tail) =
            (memory.cursors.stops[row.index()], program.layout.tail.filter(|_| may_leave_tail));
        let (status, cursor) = with_shared_vars(
            program,
            memory,
            data,
            input,
            Rows::only(row),
            #[inline(always)]
            |memory, data, input| Walk::new(program, memory, data, input, None).tick_alone(row, cursor, tail),
        );
        memory.cursors.stops[row.index()] = cursor;
        status
    }

    /// The nodes that run in `row`, in order.
    pub(crate) fn running_nodes(&self, row: Row) -> impl Iterator<Item = usize> {
        (0..self.program.nodes.len()).filter(move |&node| self.memory.is_running(&self.program, node, row))
    }

    /// Returns a var's contents. A shared var that the group does not hold yet has its initial value.
    pub(crate) fn var(&self, row: Row, id: VarId, groups: &Groups) -> Contents {
        let var = &self.program.bindings.vars[id];
        let VarId::Shared(_) = id else { return self.memory.vars.get(row, var) };
        groups[self.data.group(row)].shared.get(&var.key).unwrap_or_else(|| var.initial.clone())
    }

    /// The vars of `row` that are not lists, by name.
    pub(crate) fn values(&self, row: Row, groups: &Groups) -> Vec<(String, Value)> {
        let singles =
            self.program.named_vars().filter(|&(_, id)| !self.program.bindings.vars[id].var_type().is_list);
        singles
            .filter_map(|(name, id)| {
                if let Contents::Value(value) = self.var(row, id, groups) {
                    Some((name, value))
                } else {
                    None
                }
            })
            .collect()
    }

    pub(crate) fn lists(&self, row: Row, groups: &Groups) -> Vec<(String, Vec<Value>)> {
        let all = self.program.named_vars().map(|(name, id)| (name, self.var(row, id, groups)));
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
        columns.filter_map(move |column| *column.get::<Option<ClaimKey>>(row)?)
    }

    /// Makes the nodes in `row` forget the keys that they hold, so that each claims anew in its next visit.
    pub(crate) fn forget_claims(&mut self, row: Row) {
        let pending = self.pending_halts.iter_mut().map(|pending| &mut pending.memory);
        let columns = pending.chain([&mut self.memory]).flat_map(|memory| &mut memory.columns);
        columns
            .filter(|column| column.get::<Option<ClaimKey>>(row).is_some())
            .for_each(|column| column.reset(row));
    }

    /// The same keys as [`claims`](Self::claims), to change in place.
    pub(crate) fn claims_mut(&mut self, row: Row) -> impl Iterator<Item = &mut ClaimKey> {
        let pending = self.pending_halts.iter_mut().filter(move |pending| pending.rows.has(row));
        let memories = pending.map(|pending| &mut pending.memory).chain([&mut self.memory]);
        let columns = memories.flat_map(|memory| &mut memory.columns);
        columns.filter_map(move |column| column.get_mut::<Option<ClaimKey>>(row)?.as_mut())
    }
}

/// Copies each row's shared vars from its group into `memory`, calls `walk`, and copies them back.
#[inline(always)]
pub(super) fn with_shared_vars<'a, 'w, H: Host, T>(
    program: &Program<H>,
    memory: &mut Memory,
    data: &mut AgentData<H::Command>,
    TickInput { agents, world, dt, mut membership }: TickInput<'_, 'a, 'w, H>,
    rows: Rows,
    walk: impl for<'t> FnOnce(&'t mut Memory, &'t mut AgentData<H::Command>, TickInput<'t, 'a, 'w, H>) -> T,
) -> T {
    let layout = &program.bindings.vars;
    if let Some(Membership { groups, .. }) = membership.as_mut().filter(|_| !layout.shared.is_empty()) {
        groups.check_out(layout, &mut memory.vars, rows, |row| data.group(row));
    }
    let result = walk(
        memory,
        data,
        TickInput { agents, world, dt, membership: membership.as_mut().map(Membership::reborrow) },
    );
    if let Some(Membership { groups, .. }) = membership.filter(|_| !layout.shared.is_empty()) {
        groups.check_in(layout, &mut memory.vars, rows, |row| data.group(row));
    }
    result
}
