//! The data of a page's agents that does not depend on their tree: clocks, random streams, inboxes and requests.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use sortie_language::expression::Fault;

use super::{GroupSlot, Inbox, Inboxes, Interval, ItemBudget, Message, PAGE_ROWS, Row, Rows, Stream};
use crate::{AgentId, Note, Outline, TreeCall};

pub(crate) const DEFAULT_WORK_LIMIT: u32 = 250_000;

pub(crate) struct AgentData<Command> {
    pub(crate) outbox: Outbox<Command>,
    /// The rows whose nodes are asked to explain themselves.
    pub(crate) watched: Rows,
    /// Whether the walk is being recorded, so that a `Log` is wanted of every row.
    pub(crate) is_recorded: bool,
    /// The rows in which the node that is being run has met a fault. They write nothing more, and the walk fails the node.
    pub(crate) faulted: Cell<Rows>,
    /// Whether a note is being built. Reads for a note are not part of the tick, and so raise no fault.
    pub(crate) is_explaining: Cell<bool>,
    pub(crate) with_interval: Rows,
    /// Whether a tick, rather than a halt, is under way for rows that have an interval or events.
    pub(crate) is_ticking: bool,
    /// The engine's work limit.
    pub(crate) work_limit: u32,
    pub(crate) item_budget: ItemBudget,
    pub(crate) inboxes: Inboxes,
    /// `intervals` and `groups` stay empty until a row needs an entry.
    pub(crate) intervals: Box<[Interval]>,
    groups: Box<[GroupSlot]>,
    /// Each row's clock, in seconds.
    pub(crate) clocks: [f64; PAGE_ROWS],
    /// The streams are in cells, because conditions draw random numbers through a shared reference.
    pub(crate) streams: [Cell<Stream>; PAGE_ROWS],
}

/// One row of [`AgentData`]: what an agent takes along to another page.
#[derive(Default)]
pub(crate) struct Carried {
    pub(crate) clock: f64,
    pub(crate) stream: Stream,
    pub(crate) inbox: Inbox,
    pub(crate) interval: Interval,
    pub(crate) group: GroupSlot,
}

/// [`AgentData`] as a checkpoint holds it.
pub(crate) struct FrozenData {
    inboxes: Vec<(Row, Inbox)>,
    with_interval: Rows,
    intervals: Box<[Interval]>,
    groups: Box<[GroupSlot]>,
    clocks: [f64; PAGE_ROWS],
    streams: [Stream; PAGE_ROWS],
}

impl FrozenData {
    pub(crate) fn thaw<Command>(&self) -> AgentData<Command> {
        let mut data = AgentData {
            with_interval: self.with_interval,
            intervals: self.intervals.clone(),
            groups: self.groups.clone(),
            clocks: self.clocks,
            streams: self.streams.map(Cell::new),
            ..AgentData::default()
        };
        self.inboxes.iter().for_each(|(row, inbox)| data.inboxes.get_or_add(*row).clone_from(inbox));
        data
    }
}

impl<Command> Default for AgentData<Command> {
    fn default() -> Self {
        Self {
            outbox: Outbox { commands: Vec::new(), rare: None, remarks: OnceCell::new() },
            watched: Rows::NONE,
            is_recorded: false,
            faulted: Cell::default(),
            is_explaining: Cell::default(),
            with_interval: Rows::NONE,
            is_ticking: false,
            work_limit: DEFAULT_WORK_LIMIT,
            item_budget: ItemBudget::default(),
            inboxes: Inboxes::default(),
            intervals: Box::default(),
            groups: Box::default(),
            clocks: [0.0; PAGE_ROWS],
            streams: std::array::from_fn(|_| Cell::default()),
        }
    }
}

impl<Command> AgentData<Command> {
    pub(crate) fn put(&mut self, row: Row, Carried { clock, stream, inbox, interval, group }: Carried) {
        self.set_group(row, group);
        self.clocks[row.index()] = clock;
        self.streams[row.index()].set(stream);
        if !inbox.is_empty() {
            *self.inboxes.get_or_add(row) = inbox;
        }
        if interval != Interval::default() {
            *self.interval(row) = interval;
        }
    }

    pub(crate) fn take(&mut self, row: Row) -> Carried {
        self.with_interval -= Rows::only(row);
        Carried {
            clock: self.clocks[row.index()],
            stream: self.streams[row.index()].get(),
            inbox: self.inboxes.take(row),
            interval: self.intervals.get_mut(row.index()).map(std::mem::take).unwrap_or_default(),
            group: self.group(row),
        }
    }

    pub(crate) fn freeze(&self) -> FrozenData {
        FrozenData {
            inboxes: self
                .inboxes
                .rows()
                .into_iter()
                .filter_map(|row| Some((row, self.inboxes.get(row)?.clone())))
                .collect(),
            with_interval: self.with_interval,
            intervals: self.intervals.clone(),
            groups: self.groups.clone(),
            clocks: self.clocks,
            streams: self.streams.each_ref().map(Cell::get),
        }
    }

    #[inline]
    pub(crate) fn group(&self, row: Row) -> GroupSlot {
        self.groups.get(row.index()).copied().unwrap_or_default()
    }

    /// Returns false only if all rows are in the common group.
    #[inline]
    pub(crate) fn may_have_groups(&self) -> bool {
        !self.groups.is_empty()
    }

    pub(crate) fn set_group(&mut self, row: Row, group: GroupSlot) {
        if group != self.group(row) {
            *cell_of(&mut self.groups, row) = group;
        }
    }

    pub(crate) fn move_groups(&mut self, moved: impl Fn(GroupSlot) -> GroupSlot) {
        self.groups.iter_mut().for_each(|group| *group = moved(*group));
    }

    /// Counts `items` of a list towards the work limit of `row`, unless they are read only for a note.
    #[inline]
    pub(crate) fn spend_items(&self, row: Row, items: usize) -> Result<(), Fault> {
        if self.is_explaining.get() {
            return Ok(());
        }
        self.item_budget.spend(row, items, self.work_limit).map_err(|limit| Fault::TooManyItems { limit })
    }

    /// Notes that the node which is being run has met a fault in `row`, unless it has met one already.
    #[cold]
    pub(crate) fn raise_fault(&self, row: Row, message: impl FnOnce() -> String) {
        if self.is_explaining.get() || self.faulted.get().has(row) {
            return;
        }
        let message = message();
        self.faulted.set(self.faulted.get() | Rows::only(row));
        if self.watched.has(row) {
            self.outbox.add_note(row, Note::Fault(message.clone()));
        }
        self.outbox.remarks().raised.borrow_mut().push((row, message));
    }

    /// Attributes the faults raised in `rows` to `node`, and returns the rows that had one.
    #[inline(always)]
    pub(crate) fn take_faults(&mut self, outline: &Arc<Outline>, node: usize, rows: Rows) -> Rows {
        let faulted = self.faulted.get() & rows;
        if !faulted.is_empty() {
            self.file_faults(outline, node, faulted);
        }
        faulted
    }

    #[cold]
    #[inline(never)]
    fn file_faults(&mut self, outline: &Arc<Outline>, node: usize, rows: Rows) {
        self.faulted.set(self.faulted.get() - rows);
        let raised = Vec::from_iter(
            self.outbox.remarks().raised.borrow_mut().extract_if(.., |(row, _)| rows.has(*row)),
        );
        let faults = raised.into_iter().map(|(row, message)| RaisedFault {
            row,
            outline: Arc::clone(outline),
            node,
            message,
        });
        self.outbox.rare.get_or_insert_default().faults.extend(faults);
    }

    /// Returns the row's interval for writing, and marks the row as having one.
    pub(crate) fn interval(&mut self, row: Row) -> &mut Interval {
        self.with_interval |= Rows::only(row);
        cell_of(&mut self.intervals, row)
    }
}

fn cell_of<T: Default>(cells: &mut Box<[T]>, row: Row) -> &mut T {
    if cells.is_empty() {
        *cells = (0..PAGE_ROWS).map(|_| T::default()).collect();
    }
    &mut cells[row.index()]
}

/// What nodes have asked for or explained. The engine empties it after each tick.
pub(crate) struct Outbox<Command> {
    pub(crate) commands: Vec<(Row, Command)>,
    /// Present once a node of the page has used it.
    pub(crate) rare: Option<Box<RareRequests>>,
    remarks: OnceCell<Box<Remarks>>,
}

/// What nodes have said about a tick. It is in cells, because conditions speak through a shared reference.
#[derive(Default)]
pub(crate) struct Remarks {
    pub(crate) notes: RefCell<Vec<(Row, Note)>>,
    /// The first value of each fact that a watched row has read, by row and the fact's index.
    pub(crate) facts: RefCell<std::collections::BTreeMap<(usize, usize), crate::Value>>,
    /// The message for each row that has [faulted](AgentData::faulted).
    raised: RefCell<Vec<(Row, String)>>,
}

/// A fault that one agent has met at one node.
pub(crate) struct RaisedFault {
    pub(crate) row: Row,
    pub(crate) outline: Arc<Outline>,
    pub(crate) node: usize,
    pub(crate) message: String,
}

/// Whom a node has sent an event to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Itself,
    Mates,
    Agent(AgentId),
}

#[derive(Default)]
pub(crate) struct RareRequests {
    pub(crate) switches: Vec<(Row, TreeCall)>,
    pub(crate) sends: Vec<(Row, Message, Audience)>,
    pub(crate) faults: Vec<RaisedFault>,
    /// Waiting events that later ones have pushed out.
    pub(crate) pushed_out: Vec<(Row, Message)>,
    /// The first panic in the game's code. It resumes once all agents have been ticked.
    pub(crate) panic: Option<Box<dyn Any + Send>>,
}

impl<Command> Outbox<Command> {
    #[inline]
    pub(crate) fn may_have_requests(&self) -> bool {
        !self.commands.is_empty() || self.rare.is_some()
    }

    #[inline]
    pub(crate) fn remarks(&self) -> &Remarks {
        self.remarks.get_or_init(Box::default)
    }

    #[cold]
    pub(crate) fn rare(&mut self) -> &mut RareRequests {
        self.rare.get_or_insert_default()
    }

    /// Adds a note unless the node has just made the same one, as when it reads an expression several times.
    #[cold]
    pub(crate) fn add_note_once(&self, row: Row, note: Note) {
        let is_said = self
            .remarks()
            .notes
            .borrow()
            .iter()
            .rev()
            .take_while(|said| said.0 == row)
            .any(|said| said.1 == note);
        if !is_said {
            self.add_note(row, note);
        }
    }

    #[cold]
    pub(crate) fn add_note(&self, row: Row, note: Note) {
        self.remarks().notes.borrow_mut().push((row, note));
    }
}
