//! Turns packets, which are by page, into chunks, which have a stream for each agent.
//!
//! The rows of a walk fall into a few classes that did the same. Each class is looked up once in the chunk's list of
//! patterns. An agent's stream then gets only what differs from its last tick, and a tick with no difference only
//! raises a count.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::format::{
    CHUNK_FRAMES, Chunk, Ending, Extra, Member, Op, PART_BYTES, Part, Pattern, Rare, Reasons, Scene, Tick,
    pack, stored_bytes,
};
use super::packet::{Item, Packet, TreeInfo, Walk};
use super::stuck::Detector;
use super::writer::Writer;
use crate::draw::{Drawing, Mark, Subject};
use crate::storage::{List, Row, Rows};
use crate::{AgentId, Happening, Note, Place, Value, ValueType};

/// A chunk is ended once its streams and scene take about this much before compression.
const CHUNK_BYTES: usize = 8 << 20;
/// The most bytes in the drawings of a chunk. The rest of their part is left for marks.
const DRAWING_BYTES: usize = PART_BYTES - (64 << 10);
/// The most stuck agents in a chunk, so that its head stays under its cap when a fault strikes a whole crowd.
const CHUNK_STUCK: usize = 5000;

pub(super) struct Encoder {
    writer: Writer,
    outcome: Option<io::Result<()>>,
    trees: FxHashMap<u32, Arc<TreeInfo>>,
    agents: FxHashMap<AgentId, Agent>,
    /// The names of agents that have yet to be ticked, and those of the things in the last drawing.
    early_names: FxHashMap<AgentId, String>,
    thing_names: FxHashMap<Subject, Arc<str>>,
    /// The names of the trees' own events, by id.
    event_names: FxHashMap<u32, String>,
    /// The current frame's number, time and `dt`.
    frame: (u64, f64, f64),
    chunk: Chunk,
    patterns: Vec<Pattern>,
    pattern_ids: FxHashMap<Pattern, u32>,
    scene: Scene,
    sizes: Sizes,
    has_left_out_a_drawing: bool,
}

/// About how many bytes the chunk holds, before compression. What goes in its head counts as [`Part::Cast`].
#[derive(Default)]
struct Sizes {
    /// It is zero while there is nothing to write.
    all: usize,
    parts: FxHashMap<Part, usize>,
    is_full: bool,
}

impl Sizes {
    fn add(&mut self, part: Part, bytes: usize) {
        let of_part = self.parts.entry(part).or_default();
        (self.all, *of_part) = (self.all + bytes, *of_part + bytes);
        self.is_full |= self.all > CHUNK_BYTES || *of_part > PART_BYTES / 2;
    }
}

struct Agent {
    member: Member,
    tree: Arc<TreeInfo>,
    /// The last list that the game has sent for each column.
    lists: Vec<List>,
    detector: Detector,
    stream: Stream,
}

/// An agent's ops in the current chunk, and the state that they leave a reader in.
#[derive(Default)]
struct Stream {
    bytes: Vec<u8>,
    /// The repeats that have yet to be written.
    repeats: u32,
    /// The frame of the last op, counted from the chunk's first.
    frame: u32,
    /// These are `None` or empty until the first tick on the current tree.
    pattern: Option<u32>,
    clock: Option<f64>,
    values: Vec<Value>,
    lists: Vec<List>,
    has_reasons: bool,
    notes: Vec<(u32, Note)>,
    facts: Vec<(u32, Value)>,
}

impl Stream {
    /// Appends `op`, and returns the bytes that it took.
    fn write(&mut self, op: &Op) -> usize {
        let before = self.bytes.len();
        self.end_repeats();
        self.append(op);
        self.bytes.len() - before
    }

    fn end_repeats(&mut self) {
        if let count @ 1.. = std::mem::take(&mut self.repeats) {
            self.append(&Op::Repeat(count));
        }
    }

    fn append(&mut self, op: &Op) {
        self.bytes = postcard::to_extend(op, std::mem::take(&mut self.bytes)).expect("an op is plain data");
    }

    /// Returns how the reasons of a tick differ from the last, and remembers them.
    fn reasons(&mut self, notes: Vec<(u32, Note)>, facts: Vec<(u32, Value)>) -> Reasons {
        if notes == self.notes && facts == self.facts {
            return Reasons::Same;
        }
        let stored = notes.iter().enumerate().map(|(index, (event, note))| {
            (*event, self.notes.get(index).is_none_or(|(_, last)| last != note).then(|| note.clone()))
        });
        let reasons = Reasons::New { notes: stored.collect(), facts: facts.clone() };
        (self.notes, self.facts) = (notes, facts);
        reasons
    }
}

/// Compares as bits do, so that 0 and -0 differ and a NaN equals itself.
fn is_identical(a: Value, b: Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits(),
        (Value::Vector(a), Value::Vector(b)) => a.map(f32::to_bits) == b.map(f32::to_bits),
        _ => a == b,
    }
}

/// Puts `list` in its `column`, which may be the one after the last.
fn keep(lists: &mut Vec<List>, column: usize, list: &List) {
    match lists.get_mut(column) {
        Some(last) => *last = Arc::clone(list),
        None => lists.push(Arc::clone(list)),
    }
}

/// How far the walks so far have come in each of a packet's lists.
#[derive(Default)]
struct Offsets {
    agents: usize,
    /// One for each type of value.
    values: [usize; ValueType::ALL.len()],
    lists: usize,
    entries: usize,
    notes: usize,
    facts: usize,
    fates: usize,
    reload_halts: usize,
}

fn next<'l, T>(list: &'l [T], offset: &mut usize, count: usize) -> &'l [T] {
    *offset += count;
    &list[*offset - count..*offset]
}

impl Encoder {
    pub(super) fn new(writer: Writer) -> Self {
        Self {
            writer,
            outcome: None,
            trees: FxHashMap::default(),
            agents: FxHashMap::default(),
            early_names: FxHashMap::default(),
            thing_names: FxHashMap::default(),
            event_names: FxHashMap::default(),
            frame: (0, 0.0, 0.0),
            chunk: Chunk { frames: vec![(0.0, 0.0)], ..Chunk::default() },
            patterns: Vec::new(),
            pattern_ids: FxHashMap::default(),
            scene: Scene::default(),
            sizes: Sizes::default(),
            has_left_out_a_drawing: false,
        }
    }

    /// Returns the first failure since the last call, or else success if any chunk has been written since.
    pub(super) fn take_outcome(&mut self) -> Option<io::Result<()>> {
        self.outcome.take()
    }

    pub(super) fn take_in(&mut self, packet: &mut Packet) {
        let (mut items, mut offsets) = (std::mem::take(&mut packet.items), Offsets::default());
        for item in items.drain(..) {
            // A fault stays in the chunk of its tick.
            if self.sizes.is_full && !matches!(item, Item::Fault(_)) {
                self.end_chunk();
            }
            match item {
                Item::Frame { number, time, dt } => self.begin_frame(number, time, dt),
                Item::Walk(walk) => self.add_walk(&walk, packet, &mut offsets),
                Item::Tree(tree) => _ = self.trees.insert(tree.stored.id, tree.into()),
                Item::TreeDropped(id) => _ = self.trees.remove(&id),
                Item::Name(agent, name) => match self.agents.get_mut(&agent) {
                    Some(known) if known.member.until.is_none() => known.member.name = Some(name),
                    _ => _ = self.early_names.insert(agent, name),
                },
                Item::EventName(id, name) => _ = self.event_names.insert(id as u32, name),
                Item::Removed(agent) => self.remove(agent),
                Item::Restored(left) => self.restore(left),
                Item::Note(note) => self.add_note(note),
                Item::Fault(fault) => self.add_fault(fault.0, fault.1, fault.2),
                Item::Mark(mark) => self.add_mark(*mark),
                Item::Drawing(drawing) => self.add_drawing(*drawing),
            }
        }
        packet.items = items;
    }

    fn begin_frame(&mut self, number: u64, time: f64, dt: f64) {
        let is_next = number == self.frame.0 + 1;
        if !is_next || self.chunk.frames.len() == CHUNK_FRAMES {
            self.end_chunk();
        }
        if !is_next {
            // What an agent did in the gap is not known, so no episode runs through it.
            self.agents.values_mut().for_each(|agent| agent.detector.reset());
        }
        if self.sizes.all == 0 {
            (self.chunk.first_frame, self.chunk.frames) = (number, Vec::new());
        }
        self.frame = (number, time, dt);
        self.chunk.frames.push((time, dt));
        // A frame is stored even if nobody is ticked in it, or it would read as a gap. Frame 0 is before all ticks.
        self.sizes.all += usize::from(number > 0);
    }

    fn remove(&mut self, agent: AgentId) {
        self.early_names.remove(&agent);
        if let Some(known) = self.agents.get_mut(&agent) {
            known.member.until.get_or_insert(self.frame.0);
            self.sizes.all += 1;
        }
    }

    fn restore(&mut self, left: Vec<AgentId>) {
        let left = BTreeSet::from_iter(left);
        let gone = Vec::from_iter(self.agents.keys().filter(|agent| !left.contains(agent)).copied());
        gone.into_iter().for_each(|agent| self.remove(agent));
        self.early_names.retain(|agent, _| left.contains(agent));
        self.agents.values_mut().for_each(|agent| agent.detector.reset());
        self.add_note("restored a snapshot".to_owned());
    }

    fn add_note(&mut self, note: String) {
        self.sizes.add(Part::Cast, note.len() + 8);
        self.chunk.notes.push((self.frame.0, note));
    }

    fn add_drawing(&mut self, drawing: Drawing) {
        self.thing_names.clear();
        self.thing_names
            .extend(drawing.bodies.iter().filter_map(|body| Some((body.subject, body.name.clone()?))));
        let bytes = stored_bytes(&drawing) + 8;
        if bytes > DRAWING_BYTES {
            if !std::mem::replace(&mut self.has_left_out_a_drawing, true) {
                self.add_note(format!("drawings of more than {} MiB are left out", PART_BYTES >> 20));
            }
            return;
        }
        if self.sizes.parts.get(&Part::Scene).is_some_and(|scene| scene + bytes > DRAWING_BYTES) {
            self.end_chunk();
        }
        self.sizes.add(Part::Scene, bytes);
        self.scene.add(self.frame.0, drawing);
    }

    fn add_mark(&mut self, mark: Mark) {
        let bytes = stored_bytes(&mark) + 8;
        if let Some(subject) = mark.subject.filter(|_| mark.ending.is_some()) {
            let of_agent = || match subject {
                Subject::Agent(agent) => self.agents.get(&agent)?.member.name.clone(),
                Subject::Thing(_) => None,
            };
            let name = self.thing_names.get(&subject).map(ToString::to_string).or_else(of_agent);
            self.sizes.add(Part::Cast, bytes + stored_bytes(&name));
            self.chunk.endings.push(Ending { frame: self.frame.0, name, mark: mark.clone() });
        }
        self.sizes.add(Part::Scene, bytes);
        self.scene.marks.push((self.frame.0, mark));
    }

    fn add_fault(&mut self, id: AgentId, place: Place, message: String) {
        let (Some(agent), now) = (self.agents.get_mut(&id), self.chunk.frames.len() as u32 - 1) else {
            return;
        };
        agent.detector.see_fault(&agent.tree, &place, &message, (self.frame.0, self.frame.1));
        // A repeat stands for the frame after the last op, so none may follow a fault in a later frame.
        agent.stream.pattern = agent.stream.pattern.filter(|_| agent.stream.frame == now);
        self.sizes
            .add(Part::of(id), agent.stream.write(&Op::Fault(now - agent.stream.frame, place, message)));
        agent.stream.frame = now;
    }

    /// Returns the index of each row's pattern, by the row's index.
    fn classify(&mut self, mut rows: Rows, entries: &[(usize, Happening, Rows)]) -> [u32; 64] {
        let (mut ids, mut pattern) = ([0; 64], Pattern::new());
        while let Some(first) = rows.into_iter().next() {
            let mut alike = rows;
            pattern.clear();
            for &(node, what, of) in entries {
                if of.has(first) {
                    pattern.push((node as u32, what));
                    alike = alike & of;
                } else {
                    alike -= of;
                }
            }
            let id = self.pattern_ids.get(&pattern).copied().unwrap_or_else(|| {
                self.sizes.add(Part::Patterns, stored_bytes(&pattern));
                self.pattern_ids.insert(pattern.clone(), self.patterns.len() as u32);
                self.patterns.push(pattern.clone());
                self.patterns.len() as u32 - 1
            });
            alike.into_iter().for_each(|row| ids[row.index()] = id);
            rows -= alike;
        }
        ids
    }

    fn add_walk(&mut self, walk: &Walk, packet: &Packet, offsets: &mut Offsets) {
        let (tree, count) = (Arc::clone(&self.trees[&walk.tree]), walk.rows.len());
        let clocks = &packet.clocks[offsets.agents..];
        let agents = next(&packet.agents, &mut offsets.agents, count);
        let lists = next(&packet.lists, &mut offsets.lists, walk.lists);
        let entries = next(&packet.entries, &mut offsets.entries, walk.entries);
        let notes = next(&packet.notes, &mut offsets.notes, walk.notes);
        let facts = next(&packet.facts, &mut offsets.facts, walk.facts);
        let fates = next(&packet.fates, &mut offsets.fates, walk.fates);
        let reload_halts = next(&packet.reload_halts, &mut offsets.reload_halts, walk.reload_halts);
        let column_start = |&of: &ValueType| {
            offsets.values[of as usize] += count;
            (of, offsets.values[of as usize] - count)
        };
        let columns: smallvec::SmallVec<[_; 16]> = tree.columns.iter().map(column_start).collect();
        let (patterns, now) = (self.classify(walk.rows, entries), self.chunk.frames.len() as u32 - 1);
        let (frame, time, dt) = self.frame;

        for (index, row) in walk.rows.into_iter().enumerate() {
            let (id, pattern) = (agents[index], patterns[row.index()]);
            let agent = self.agents.entry(id).or_insert_with(|| Agent {
                member: Member {
                    agent: id,
                    name: self.early_names.remove(&id),
                    since: frame,
                    until: None,
                    trees: Vec::new(),
                },
                tree: Arc::clone(&tree),
                lists: Vec::new(),
                detector: Detector::default(),
                stream: Stream::default(),
            });
            // A restore can bring an agent back, or let its id be given again.
            if agent.member.until.take().is_some() {
                agent.member.name = self.early_names.remove(&id).or(agent.member.name.take());
            }
            if agent.stream.clock.is_none() || agent.tree.stored.id != walk.tree {
                // The cast names the old tree too, even if the agent has not run that in this chunk.
                self.writer.need_tree(&agent.tree);
                self.writer.need_tree(&tree);
                self.sizes.add(Part::of(id), agent.change_tree(&tree, frame));
            }
            for (_, column, list) in lists.iter().filter(|(own, ..)| *own == row) {
                keep(&mut agent.lists, *column, list);
            }
            agent.detector.see_tick(&tree, &self.patterns[pattern as usize], (frame, time));

            let stream = &mut agent.stream;
            let mut tick = Tick { frames: now - stream.frame, pattern, ..Tick::default() };
            let expected = stream.clock.replace(clocks[index]).map(|last| last + dt);
            tick.clock = Some(clocks[index]).filter(|&clock| expected != Some(clock));
            for (column, &(of, start)) in columns.iter().enumerate() {
                let value = packet.values.get(of, start + index);
                match stream.values.get_mut(column) {
                    Some(last) if is_identical(*last, value) => continue,
                    Some(last) => *last = value,
                    None => stream.values.push(value),
                }
                tick.values.push((column as u32, value));
            }
            let mut rare = Rare::default();
            for (column, list) in agent.lists[..tree.list_columns].iter().enumerate() {
                let last = stream.lists.get(column);
                if last.is_some_and(|last| Arc::ptr_eq(last, list)) {
                    continue;
                }
                let has_same_items = |last: &List| {
                    last.len() == list.len() && last.iter().zip(&**list).all(|(&a, &b)| is_identical(a, b))
                };
                if !last.is_some_and(has_same_items) {
                    rare.lists.push((column as u32, list.iter().copied().collect()));
                }
                keep(&mut stream.lists, column, list);
            }
            let own_fates = fates.iter().filter(|(own, ..)| *own == row);
            rare.fates
                .extend(own_fates.map(|&(_, message, fate)| (message.event as u32, message.value, fate)));
            rare.halted_by_reload
                .extend(reload_halts.iter().filter(|(_, of)| of.has(row)).map(|(task, _)| task.clone()));
            let mut extra = Extra::default();
            let named =
                rare.fates.iter().filter_map(|(id, ..)| Some((*id, self.event_names.get(id)?.clone())));
            extra.event_names.extend(named);
            extra.event_names.sort_unstable();
            extra.event_names.dedup();
            tick.rare = (rare != Rare::default()).then(|| Box::new(rare));
            if walk.explained.has(row) {
                let facts = facts.iter().filter(|((own, _), _)| *own == row.index());
                let facts = facts.map(|&((_, fact), value)| (fact as u32, value)).collect();
                tick.reasons = stream.reasons(notes_of(row, notes, entries), facts);
            } else if !notes.is_empty() {
                extra.logs = notes_of(row, notes, entries);
            }
            if extra != Extra::default() {
                self.sizes.add(Part::of(id), stream.write(&Op::Extra(extra)));
                // A repeat has nothing extra.
                stream.pattern = None;
            }

            let is_plain =
                tick.frames == 1 && tick.clock.is_none() && tick.values.is_empty() && tick.rare.is_none();
            let has_same_reasons =
                tick.reasons == if stream.has_reasons { Reasons::Same } else { Reasons::None };
            (stream.frame, stream.has_reasons) = (now, tick.reasons != Reasons::None);
            if stream.pattern.replace(pattern) == Some(pattern) && is_plain && has_same_reasons {
                stream.repeats += 1;
            } else {
                self.sizes.add(Part::of(id), stream.write(&Op::Tick(tick)));
            }
        }
    }

    /// Writes the chunk, unless it is empty, and begins another at the current frame.
    pub(super) fn end_chunk(&mut self) {
        if std::mem::take(&mut self.sizes).all == 0 {
            return;
        }
        let (number, time, dt) = self.frame;
        let next = Chunk { first_frame: number, frames: vec![(time, dt)], ..Chunk::default() };
        let (mut chunk, mut cast) = (std::mem::replace(&mut self.chunk, next), Vec::new());
        let mut shards = BTreeMap::<Part, Vec<(AgentId, Vec<u8>)>>::new();
        let mut agents = Vec::from_iter(self.agents.values_mut());
        agents.sort_unstable_by_key(|agent| agent.member.agent);
        for Agent { member, tree, detector, stream, .. } in agents {
            stream.end_repeats();
            shards
                .entry(Part::of(member.agent))
                .or_default()
                .push((member.agent, std::mem::take(stream).bytes));
            let news = detector.take_news(member);
            chunk.stuck.extend(news.into_iter().take(CHUNK_STUCK - chunk.stuck.len()));
            cast.push(member.clone());
            member.trees = vec![(number, tree.stored.id)];
            self.writer.need_tree(tree);
        }
        self.agents.retain(|_, agent| agent.member.until.is_none());
        self.pattern_ids.clear();
        let (patterns, scene) = (std::mem::take(&mut self.patterns), std::mem::take(&mut self.scene));
        let common =
            [(Part::Cast, pack(&cast)), (Part::Patterns, pack(&patterns)), (Part::Scene, pack(&scene))];
        let parts = common.into_iter().chain(shards.iter().map(|(&part, streams)| (part, pack(streams))));
        let outcome = self.writer.write_chunk(chunk, parts);
        self.outcome = self.outcome.take().filter(Result::is_err).or(Some(outcome));
    }
}

impl Agent {
    /// Begins the stream on `tree`, and returns the bytes that this took.
    fn change_tree(&mut self, tree: &Arc<TreeInfo>, frame: u64) -> usize {
        if self.member.trees.last().is_none_or(|&(_, last)| last != tree.stored.id) {
            self.member.trees.push((frame, tree.stored.id));
            self.detector.reset();
        }
        let stream = &mut self.stream;
        (self.tree, stream.pattern, stream.values, stream.lists) =
            (Arc::clone(tree), None, Vec::new(), Vec::new());
        stream.write(&Op::Tree(tree.stored.id))
    }
}

/// Returns the notes of `row`, each with the index of its event among the row's own. A note belongs to the next entry
/// for its row.
fn notes_of(
    row: Row,
    notes: &[(usize, Row, Note)],
    entries: &[(usize, Happening, Rows)],
) -> Vec<(u32, Note)> {
    let (mut passed, mut events) = (0, 0);
    let own = notes.iter().filter(|(_, own, _)| *own == row).map(|(before, _, note)| {
        events += entries[passed..*before].iter().filter(|(.., rows)| rows.has(row)).count() as u32;
        passed = *before;
        (events, note.clone())
    });
    own.collect()
}
