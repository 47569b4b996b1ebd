//! The game's side of a recording. It copies, and leaves all other work to the encoder's thread.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::RecordOptions;
use super::encoder::Encoder;
use super::format::{Game, Tree};
use super::packet::{Item, Packet, TreeInfo, Values, Walk, gather};
use super::writer::Writer;
use crate::draw::{Body, Drawing, Mark, Shape};
use crate::run::{Log, Page};
use crate::storage::{Row, Rows};
use crate::{AgentId, Host, Manifest, Outline, Place};

/// A packet is sent once it is this large or this old. Waking the other thread for less would cost more than the tick.
const PACKET_BYTES: usize = 256 << 10;
const PACKET_AGE: Duration = Duration::from_millis(50);
/// The most memory in packets that the encoder has yet to take in. Past it, play is dropped, and leaves a gap.
const QUEUE_BYTES: usize = 64 << 20;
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
    /// It is `None` once the recording has ended.
    to_encoder: Option<Sender<Packet>>,
    /// The packets that the encoder has emptied, each with the bytes that it had. The mutex only makes this `Sync`.
    returned: Mutex<Receiver<(Packet, usize)>>,
    queued_bytes: usize,
    thread: Option<JoinHandle<()>>,
    failure: Failure,
    /// The number and the time of the current frame. The first tick begins frame 1.
    frame: u64,
    time: f64,
    /// For each agent's index, the last frame in which it was ticked.
    ticked_in: Vec<u64>,
    next_drawing: f64,
    /// The id of each outline, by its address. Holding the outline keeps that address from being used again.
    trees: FxHashMap<usize, (Arc<Outline>, u32)>,
    next_tree: u32,
}

impl Tap {
    pub(crate) fn start(options: RecordOptions, manifest: &Manifest) -> io::Result<Self> {
        let vocabulary = manifest.vocabulary();
        let game = Game {
            manifest: manifest.to_ron(),
            events: vocabulary.events().iter().map(|event| event.name.clone()).collect(),
            facts: vocabulary.facts().iter().map(|fact| fact.name.clone()).collect(),
        };
        let (writer, failure) = (Writer::create(&options.path, options.limit, game)?, Failure::default());
        let ((to_encoder, packets), (back, returned)) = (channel(), channel());
        let work = {
            let failure = Arc::clone(&failure);
            move || encode(Encoder::new(writer), &packets, &back, &failure)
        };
        let thread = std::thread::Builder::new().name("sortie recording".to_owned()).spawn(work)?;
        let mut tap = Self {
            options,
            manifest: manifest.clone(),
            packet: Packet::default(),
            sent_at: Instant::now(),
            to_encoder: Some(to_encoder),
            returned: Mutex::new(returned),
            queued_bytes: 0,
            thread: Some(thread),
            failure,
            frame: 0,
            time: 0.0,
            ticked_in: Vec::new(),
            next_drawing: 0.0,
            trees: FxHashMap::default(),
            next_tree: 0,
        };
        tap.packet.items.push(Item::Frame { number: 0, time: 0.0, dt: 0.0 });
        Ok(tap)
    }

    /// Returns the `rows` whose agents are to explain themselves.
    #[inline]
    pub(crate) fn explained(&self, rows: Rows, agent_in: impl Fn(Row) -> AgentId) -> Rows {
        rows.keep(|row| agent_in(row).index < self.options.reasons)
    }

    /// Ends the current frame, and begins one at `time`.
    pub(crate) fn begin_frame(&mut self, time: f64, dt: f64) {
        // Play is dropped only in whole frames, so that the numbers of the frames show the gap.
        if self.is_due() && !self.send() {
            self.packet.drop_play();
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
        agent_in: impl Fn(Row) -> AgentId,
    ) {
        if let Some(dt) = log.dt {
            self.note_tick(rows.into_iter().map(&agent_in), dt);
        }
        let (tree, packet) = (self.tree_id(page), &mut self.packet);
        packet.items.push(Item::Walk(Walk {
            tree,
            rows,
            explained: log.watched,
            entries: log.entries.len(),
            notes: log.notes.len(),
            facts: log.facts.len(),
            fates: log.fates.len(),
            reload_halts: log.reload_halts.len(),
        }));
        packet.agents.extend(rows.into_iter().map(agent_in));
        gather(&mut packet.clocks, &page.data.clocks, rows);
        page.memory.vars.values.iter().for_each(|column| packet.values.add(column, rows));
        page.memory.vars.lists.iter().for_each(|column| gather(&mut packet.lists, column, rows));
        packet.entries.extend_from_slice(&log.entries);
        packet.notes.append(&mut log.notes);
        packet.facts.extend(log.facts.iter().map(|(&key, &value)| (key, value)));
        packet.fates.extend_from_slice(&log.fates);
        packet.reload_halts.append(&mut log.reload_halts);
    }

    /// Begins a frame if one of `agents` has been ticked in the current one.
    fn note_tick(&mut self, agents: impl Iterator<Item = AgentId>, dt: f64) {
        let (mut is_new_frame, mut indices, mut count) = (self.frame == 0, [0; 64], 0);
        for agent in agents {
            let index = agent.index as usize;
            if index >= self.ticked_in.len() {
                self.ticked_in.resize(index + 1, 0);
            }
            is_new_frame |= self.ticked_in[index] == self.frame;
            (indices[count], count) = (index, count + 1);
        }
        if is_new_frame {
            self.begin_frame(self.time + dt, dt);
        }
        indices[..count].iter().for_each(|&index| self.ticked_in[index] = self.frame);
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
        let mut stored = Tree { id, outline: Arc::new(Outline::clone(outline)), values: Vec::new(), lists: Vec::new() };
        for (name, var) in program.named_vars() {
            let var = &program.bindings.vars[var];
            let named = if var.key.1.is_list { &mut stored.lists } else { &mut stored.values };
            named.push((name, var.column as u32));
        }
        let is_own = |name: &str| self.manifest.vocabulary().node(name).is_some_and(|node| !node.rules.is_built_in);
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
        self.ticked_in.get_mut(agent.index as usize).into_iter().for_each(|frame| *frame = 0);
        self.add(Item::Removed(agent), 0);
    }

    /// `agents` are all that the restore has left.
    pub(crate) fn add_restore(&mut self, agents: Vec<AgentId>) {
        // The next tick begins a frame, even if it is of an agent that the restore has brought back.
        for agent in &agents {
            self.ticked_in.resize(self.ticked_in.len().max(agent.index as usize + 1), 0);
            self.ticked_in[agent.index as usize] = self.frame;
        }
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
        if self.packet.boxed_bytes > QUEUE_BYTES / 4 && !self.send() {
            self.packet.drop_play();
            self.packet.items.push(Item::Frame { number: self.frame, time: self.time, dt: 0.0 });
        }
    }

    fn is_due(&self) -> bool {
        self.packet.bytes() >= PACKET_BYTES || (!self.packet.items.is_empty() && self.sent_at.elapsed() >= PACKET_AGE)
    }

    /// Sends what a game that has paused would otherwise keep back.
    pub(crate) fn send_if_due(&mut self) {
        if self.is_due() {
            self.send();
        }
    }

    /// Returns false, and keeps the packet, if the encoder is too far behind.
    fn send(&mut self) -> bool {
        let (returned, mut spare) = (self.returned.get_mut().unwrap_or_else(PoisonError::into_inner), None);
        loop {
            let must_wait = self.options.waits && self.queued_bytes > QUEUE_BYTES / 8;
            // One packet is enough to go on with. Others that have come back are left for later.
            let wanted = must_wait || spare.is_none() || self.queued_bytes > QUEUE_BYTES;
            let next = if must_wait { returned.recv().ok() } else { wanted.then(|| returned.try_recv().ok()).flatten() };
            let Some((packet, bytes)) = next else { break };
            (spare, self.queued_bytes) = (Some(packet), self.queued_bytes - bytes);
        }
        self.sent_at = Instant::now();
        if self.queued_bytes > QUEUE_BYTES {
            return false;
        }
        self.queued_bytes += self.packet.bytes();
        let packet = std::mem::replace(&mut self.packet, spare.unwrap_or_default());
        // If the encoder has gone, it has left its reason.
        _ = self.to_encoder.as_ref().map(|encoder| encoder.send(packet));
        true
    }

    /// Returns why some of the recording could not be written, once.
    pub(crate) fn take_failure(&self) -> Option<io::Error> {
        let cause = self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        Some(io::Error::new(cause.kind(), format!("cannot write {}: {cause}", self.options.path.display())))
    }

    /// Waits until all has been written.
    pub(crate) fn finish(&mut self) -> io::Result<()> {
        self.options.waits = true;
        self.send();
        self.to_encoder = None;
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            return Err(io::Error::other("the recording has stopped by a fault of Sortie's"));
        }
        self.take_failure().map_or(Ok(()), Err)
    }
}

/// A game that panics unwinds through here, so its recording has its last tick.
impl Drop for Tap {
    fn drop(&mut self) {
        // Nobody is left to tell of a failure.
        _ = self.finish();
    }
}

/// The encoder's thread.
fn encode(mut encoder: Encoder, packets: &Receiver<Packet>, back: &Sender<(Packet, usize)>, failure: &Failure) {
    let (mut written_at, mut has_failed) = (Instant::now(), false);
    loop {
        let received = packets.recv_timeout(CHUNK_AGE / 4);
        let is_over = matches!(received, Err(RecvTimeoutError::Disconnected));
        if let Ok(mut packet) = received {
            let bytes = packet.bytes();
            encoder.take_in(&mut packet);
            packet.drop_play();
            _ = back.send((packet, bytes));
        }
        if is_over || written_at.elapsed() >= CHUNK_AGE {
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
