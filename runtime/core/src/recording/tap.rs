//! The game's side of a recording. It copies, and leaves all other work to the encoder's thread.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::RecordOptions;
use super::encoder::Encoder;
use super::format::{Game, Tree};
use super::packet::{Item, Packet, TreeInfo, Values, Walk, gather};
use super::writer::Writer;
use crate::draw::{Body, Drawing, Mark, Shape};
use crate::run::{Log, Page};
use crate::storage::{Groups, List, Message, Row, Rows};
use crate::{AgentId, Host, Leaves, Manifest, Outline, Place, Value};

/// A packet is sent once it is this large or this old. Waking the other thread for less would cost more than the tick.
const PACKET_BYTES: usize = 256 << 10;
const PACKET_AGE: Duration = Duration::from_millis(50);
/// The most that a packet grows to while the encoder is busy. Past it, play is dropped, and leaves a gap.
const MOST_PACKET_BYTES: usize = 32 << 20;
/// The wall-clock time after which a chunk is written, which bounds what a crash can lose.
const CHUNK_AGE: Duration = Duration::from_secs(1);
/// The trees that are no longer used are looked for whenever this many more have been met.
const TREES_A_SWEEP: u32 = 64;

/// The first failure that has yet to be told.
type Failure = Arc<Mutex<Option<io::Error>>>;

pub(crate) struct Tap {
    options: RecordOptions,
    manifest: Manifest,
    packet: Packet,
    sent_at: Instant,
    /// Whether the encoder is to write a chunk as soon as it has the packet.
    is_urgent: bool,
    /// It takes each packet with its urgency, and is `None` once the recording has ended.
    to_encoder: Option<SyncSender<(Packet, bool)>>,
    /// It holds the other packet, once the encoder has emptied that. The mutex only makes this `Sync`.
    returned: Mutex<Receiver<Packet>>,
    thread: Option<JoinHandle<()>>,
    failure: Failure,
    /// The number and the time of the current frame. The first tick begins frame 1.
    frame: u64,
    time: f64,
    /// For each agent's index, the last frame in which it was ticked.
    ticked_in: Vec<u64>,
    /// For each column of lists and each agent's index, the list that was last sent. While it is held here, the engine
    /// copies it to change it, so a list at the same address has the same items.
    sent_lists: Vec<Vec<Option<List>>>,
    next_drawing: f64,
    /// The id of each outline, by its address. Holding the outline keeps that address from being used again.
    trees: FxHashMap<usize, (Arc<Outline>, u32)>,
    next_tree: u32,
    /// The ids of the trees' own events whose names have been sent.
    named_events: FxHashSet<usize>,
    /// The file, as another process can find it.
    #[cfg(feature = "link")]
    pub(crate) path: std::path::PathBuf,
    /// Whether an attached editor has started the recording, which then ends when that editor leaves.
    #[cfg(feature = "link")]
    pub(crate) is_for_editor: bool,
}

impl Tap {
    pub(crate) fn start(options: RecordOptions, manifest: &Manifest) -> io::Result<Self> {
        let vocabulary = manifest.vocabulary();
        let game = Game {
            manifest: manifest.to_ron(),
            events: vocabulary.events().iter().map(|event| event.name.clone()).collect(),
            facts: (0..vocabulary.facts().len()).map(|fact| vocabulary.fact_label(fact)).collect(),
        };
        let (writer, failure) = (Writer::create(&options.path, options.limit, game)?, Failure::default());
        // A bounded channel allocates nothing to send. These two never fill, as there are only two packets.
        let ((to_encoder, packets), (back, returned)) = (sync_channel(1), sync_channel(1));
        _ = back.send(Packet::default());
        let work = {
            let failure = Arc::clone(&failure);
            move || encode(Encoder::new(writer), &packets, &back, &failure)
        };
        let thread = std::thread::Builder::new().name("sortie recording".to_owned()).spawn(work)?;
        let mut tap = Self {
            #[cfg(feature = "link")]
            path: std::path::absolute(&options.path)?,
            #[cfg(feature = "link")]
            is_for_editor: false,
            options,
            manifest: manifest.clone(),
            packet: Packet::default(),
            sent_at: Instant::now(),
            is_urgent: false,
            to_encoder: Some(to_encoder),
            returned: Mutex::new(returned),
            thread: Some(thread),
            failure,
            frame: 0,
            time: 0.0,
            ticked_in: Vec::new(),
            sent_lists: Vec::new(),
            next_drawing: 0.0,
            trees: FxHashMap::default(),
            next_tree: 0,
            named_events: FxHashSet::default(),
        };
        tap.packet.items.push(Item::Frame { number: 0, time: 0.0, dt: 0.0 });
        Ok(tap)
    }

    /// Returns the `rows` whose agents are to explain themselves.
    #[inline]
    pub(crate) fn explained(&self, rows: Rows, agent_in: impl Fn(Row) -> AgentId) -> Rows {
        match self.options.reasons {
            0 => Rows::NONE,
            reasons => rows.keep(|row| agent_in(row).index < reasons),
        }
    }

    /// Ends the current frame, and begins one at `time`.
    pub(crate) fn begin_frame(&mut self, time: f64, dt: f64) {
        // Play is dropped only in whole frames, so that the numbers of the frames show the gap.
        self.send_if_due();
        if self.packet.bytes() > MOST_PACKET_BYTES {
            self.drop_play();
        }
        (self.frame, self.time) = (self.frame + 1, time.max(self.time));
        self.packet.items.push(Item::Frame { number: self.frame, time: self.time, dt });
    }

    /// Copies a walk over `rows`, and takes the notes out of its `log`.
    pub(crate) fn add_walk<H: Host>(
        &mut self,
        page: &Page<H>,
        log: &mut Log,
        rows: Rows,
        (leaves, groups): (&Leaves<H>, &Groups),
        agent_in: impl Fn(Row) -> AgentId,
    ) {
        for &(_, Message { event, .. }, _) in &log.fates {
            if event >= self.manifest.vocabulary().events().len() && self.named_events.insert(event) {
                self.packet.items.push(Item::EventName(event, leaves.event_name(event)));
            }
        }
        if let Some(dt) = log.dt {
            self.note_tick(rows, &agent_in, dt);
        }
        let (tree, lists) = (self.tree_id(page), self.add_changed_lists(page, rows, groups, &agent_in));
        let packet = &mut self.packet;
        packet.items.push(Item::Walk(Walk {
            tree,
            rows,
            explained: log.watched,
            lists,
            entries: log.entries.len(),
            notes: log.notes.len(),
            facts: log.facts.len(),
            fates: log.fates.len(),
            reload_halts: log.reload_halts.len(),
        }));
        packet.agents.extend(rows.into_iter().map(agent_in));
        gather(&mut packet.clocks, &page.data.clocks, rows);
        page.memory.vars.values.iter().for_each(|column| packet.values.add(column, rows));
        packet.entries.extend_from_slice(&log.entries);
        packet.notes.append(&mut log.notes);
        packet.facts.extend(log.facts.iter().map(|(&key, &value)| (key, value)));
        packet.fates.extend_from_slice(&log.fates);
        packet.reload_halts.append(&mut log.reload_halts);
    }

    /// Adds the lists that have changed, and returns their number. Sending every list would cost two atomic writes
    /// for each, on memory that both threads want.
    fn add_changed_lists<H: Host>(
        &mut self,
        page: &Page<H>,
        rows: Rows,
        groups: &Groups,
        agent_in: impl Fn(Row) -> AgentId,
    ) -> usize {
        let (columns, before) = (&page.memory.vars.lists, self.packet.lists.len());
        for (column, lists) in columns.iter().enumerate() {
            let sent = cell(&mut self.sent_lists, column);
            // A shared list is in the page only during a walk, and then goes back to its group.
            let shared = page
                .program
                .bindings
                .vars
                .shared
                .iter()
                .find(|var| var.key.1.is_list && var.column == column);
            for row in rows {
                let of_group = shared.and_then(|var| groups[page.data.group(row)].shared.list(&var.key));
                let list = of_group.unwrap_or(&lists[row]);
                let sent = cell(sent, agent_in(row).index as usize);
                if !sent.as_ref().is_some_and(|sent| Arc::ptr_eq(sent, list)) {
                    *sent = Some(Arc::clone(list));
                    self.packet.lists.push((row, column, Arc::clone(list)));
                    self.packet.boxed_bytes += list.len() * size_of::<Value>();
                }
            }
        }
        self.packet.lists.len() - before
    }

    /// Begins a frame if an agent in `rows` has been ticked in the current one.
    fn note_tick(&mut self, rows: Rows, agent_in: impl Fn(Row) -> AgentId, dt: f64) {
        let indices = || rows.into_iter().map(|row| agent_in(row).index as usize);
        if self.frame == 0 || indices().any(|index| self.ticked_in.get(index) == Some(&self.frame)) {
            self.begin_frame(self.time + dt, dt);
        }
        indices().for_each(|index| *cell(&mut self.ticked_in, index) = self.frame);
    }

    #[inline]
    fn tree_id<H: Host>(&mut self, page: &Page<H>) -> u32 {
        match self.trees.get(&Arc::as_ptr(&page.program.outline).addr()) {
            Some(&(_, id)) => id,
            None => self.add_tree(page),
        }
    }

    #[cold]
    fn add_tree<H: Host>(&mut self, Page { program, memory, .. }: &Page<H>) -> u32 {
        let (id, outline) = (self.next_tree, &program.outline);
        self.next_tree += 1;
        if id.is_multiple_of(TREES_A_SWEEP) {
            let unused = self.trees.extract_if(|_, (outline, _)| Arc::strong_count(outline) == 1);
            self.packet.items.extend(unused.map(|(_, (_, id))| Item::TreeDropped(id)));
        }
        // The encoder gets a copy, so that the count above tells whether the engine still has the tree.
        let mut stored =
            Tree { id, outline: Arc::new(Outline::clone(outline)), values: Vec::new(), lists: Vec::new() };
        for (name, var) in program.named_vars() {
            let var = &program.bindings.vars[var];
            let named = if var.key.1.is_list { &mut stored.lists } else { &mut stored.values };
            named.push((name, var.column as u32));
        }
        let is_own =
            |name: &str| self.manifest.vocabulary().node(name).is_some_and(|node| !node.rules.is_built_in);
        self.packet.items.push(Item::Tree(Box::new(TreeInfo {
            stored,
            columns: memory.vars.values.iter().map(Values::type_of).collect(),
            list_columns: memory.vars.lists.len(),
            is_own: outline.nodes.iter().map(|node| is_own(&node.type_name)).collect(),
        })));
        self.trees.insert(Arc::as_ptr(outline).addr(), (Arc::clone(outline), id));
        id
    }

    pub(crate) fn add_name(&mut self, agent: AgentId, name: &str) {
        self.add(Item::Name(agent, name.to_owned()), name.len());
    }

    pub(crate) fn add_removal(&mut self, agent: AgentId) {
        let index = agent.index as usize;
        *cell(&mut self.ticked_in, index) = 0;
        self.sent_lists.iter_mut().filter_map(|sent| sent.get_mut(index)).for_each(|sent| *sent = None);
        self.add(Item::Removed(agent), 0);
    }

    /// `agents` are all that the restore has left.
    pub(crate) fn add_restore(&mut self, agents: Vec<AgentId>) {
        // The next tick begins a frame, even if it is of an agent that the restore has brought back.
        agents.iter().for_each(|agent| *cell(&mut self.ticked_in, agent.index as usize) = self.frame);
        self.sent_lists.iter_mut().for_each(Vec::clear);
        let bytes = size_of_val(&*agents);
        self.add(Item::Restored(agents), bytes);
    }

    pub(crate) fn add_note(&mut self, note: String) {
        self.add(Item::Note(note), 100);
    }

    pub(crate) fn add_fault(&mut self, agent: AgentId, place: &Place, message: String) {
        self.add(Item::Fault(Box::new((agent, place.clone(), message))), 200);
    }

    pub(crate) fn add_mark(&mut self, mark: Mark) {
        self.add(Item::Mark(Box::new(mark)), size_of::<Mark>());
    }

    pub(crate) fn wants_drawing(&self) -> bool {
        self.time >= self.next_drawing
    }

    pub(crate) fn add_drawing(&mut self, drawing: Drawing) {
        // A little slack keeps rounding errors from putting a drawing off by a frame.
        self.next_drawing = self.time + (0.999 * self.options.drawing_seconds).max(1e-9);
        let bytes = drawing.bodies.len() * size_of::<Body>() + 2 * drawing.shapes.len() * size_of::<Shape>();
        self.add(Item::Drawing(Box::new(drawing)), bytes);
    }

    fn add(&mut self, item: Item, boxed_bytes: usize) {
        self.packet.items.push(item);
        self.packet.boxed_bytes += boxed_bytes;
        // A game that ticks nobody begins no frames.
        if self.packet.boxed_bytes > MOST_PACKET_BYTES && !self.send() {
            self.drop_play();
            self.packet.items.push(Item::Frame { number: self.frame, time: self.time, dt: 0.0 });
        }
    }

    fn drop_play(&mut self) {
        self.packet.drop_play();
        self.sent_lists.iter_mut().for_each(Vec::clear);
    }

    fn is_due(&self) -> bool {
        self.is_urgent
            || self.packet.bytes() >= PACKET_BYTES
            || (!self.packet.items.is_empty() && self.sent_at.elapsed() >= PACKET_AGE)
    }

    /// Sends what a game that has paused would otherwise keep back.
    pub(crate) fn send_if_due(&mut self) {
        if self.is_due() {
            self.send();
        }
    }

    /// Returns the number of the current frame.
    #[cfg(feature = "link")]
    pub(crate) fn frame(&self) -> u64 {
        self.frame
    }

    /// Has all play so far written as soon as can be, for an attached editor to read. It does not wait for the disk.
    #[cfg(feature = "link")]
    pub(crate) fn write_now(&mut self) {
        self.is_urgent = true;
        self.send();
    }

    /// Trades the packet for the empty one. Returns false, and keeps the packet, if the encoder still has the other.
    fn send(&mut self) -> bool {
        let returned = self.returned.get_mut().unwrap_or_else(PoisonError::into_inner);
        let must_wait = self.options.waits && self.packet.bytes() >= PACKET_BYTES;
        let Some(empty) = (if must_wait { returned.recv().ok() } else { returned.try_recv().ok() }) else {
            return false;
        };
        let packet = std::mem::replace(&mut self.packet, empty);
        // If the encoder has gone, `finish` says so.
        if let Some(encoder) = &self.to_encoder {
            _ = encoder.send((packet, std::mem::take(&mut self.is_urgent)));
        }
        self.sent_at = Instant::now();
        true
    }

    /// Returns why some of the recording could not be written, once.
    pub(crate) fn take_failure(&self) -> Option<io::Error> {
        let cause = self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        Some(io::Error::new(cause.kind(), format!("cannot write {}: {cause}", self.options.path.display())))
    }

    /// Waits until all has been written.
    pub(crate) fn finish(&mut self) -> io::Result<()> {
        if let Some(encoder) = self.to_encoder.take() {
            _ = encoder.send((std::mem::take(&mut self.packet), true));
        }
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            return Err(io::Error::other("the recording has stopped by a fault of Sortie's"));
        }
        self.take_failure().map_or(Ok(()), Err)
    }
}

/// Returns the item at `index`, after growing `list` to hold it.
#[inline]
fn cell<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index >= list.len() {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}

/// A game that panics unwinds through here, so its recording has its last tick.
impl Drop for Tap {
    fn drop(&mut self) {
        // Nobody is left to tell of a failure.
        _ = self.finish();
    }
}

/// The encoder's thread.
fn encode(
    mut encoder: Encoder,
    packets: &Receiver<(Packet, bool)>,
    back: &SyncSender<Packet>,
    failure: &Failure,
) {
    let (mut written_at, mut has_failed) = (Instant::now(), false);
    loop {
        let received = packets.recv_timeout(CHUNK_AGE / 4);
        let is_over = matches!(received, Err(RecvTimeoutError::Disconnected));
        let is_urgent = matches!(received, Ok((_, true)));
        if let Ok((mut packet, _)) = received {
            encoder.take_in(&mut packet);
            packet.drop_play();
            // There is no room for the last packet, which the game gave without a trade.
            _ = back.try_send(packet);
        }
        if is_over || is_urgent || written_at.elapsed() >= CHUNK_AGE {
            encoder.end_chunk();
            written_at = Instant::now();
        }
        // A disk that stays full is told of once, and not every second.
        match encoder.take_outcome() {
            Some(Err(cause)) if !std::mem::replace(&mut has_failed, true) => {
                *failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(cause);
            }
            Some(Ok(())) => has_failed = false,
            _ => {}
        }
        if is_over {
            return;
        }
    }
}

#[cfg(test)]
mod tests;
