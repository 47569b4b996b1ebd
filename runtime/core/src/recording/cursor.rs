//! Plays one agent's stream in one chunk. Nothing in the stream is trusted.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::format::{Extra, Game, Op, PART_BYTES, Pattern, Rare, Reasons, Tick, Tree};
use crate::{
    AgentId, Event, EventFate, FateKind, HaltCause, Happening, Note, Outline, Place, Status, Trace, Value,
};

/// One tick of one agent, or a halt between ticks, as a [`Recording`](super::Recording) gives it.
pub struct RecordedTick<'r> {
    /// The frame that it is in.
    pub frame: u64,
    /// Whether the same happened to the same nodes as in the agent's last tick. Vars and reasons may still differ.
    pub is_like_last: bool,
    /// Whether the agent explained itself. If not, its trace has no facts, and no notes but its faults.
    pub has_reasons: bool,
    agent: AgentId,
    game: &'r Game,
    tree: &'r Tree,
    pattern: &'r Pattern,
    state: &'r State,
}

/// What the ops so far have left.
#[derive(Default)]
struct State {
    clock: f64,
    values: Vec<Value>,
    lists: Vec<Vec<Value>>,
    notes: Vec<(u32, Note)>,
    facts: Vec<(u32, Value)>,
    /// These three belong to one tick only.
    extra: Extra,
    rare: Rare,
    faults: Vec<(Place, String)>,
}

impl RecordedTick<'_> {
    /// Returns the tick as the first that a caller sees, who knows no last one.
    pub(super) fn as_first(&self) -> Self {
        Self { is_like_last: false, ..*self }
    }

    /// Returns the tree that the agent ran.
    pub fn outline(&self) -> &Arc<Outline> {
        &self.tree.outline
    }

    /// Returns true if the agent did not think, as its interval had not passed. Its running nodes went on.
    pub fn is_resting(&self) -> bool {
        self.pattern.is_empty() && self.state.rare.halted_by_reload.is_empty()
    }

    /// Returns the tick as [`Engine::take_traces`](crate::Engine::take_traces) would have, but for its breakpoints.
    pub fn trace(&self) -> Trace {
        let (state, tree) = (self.state, self.tree);
        let event = |&(node, what): &(u32, Happening)| Event { node: node as usize, what, notes: Vec::new() };
        let mut events: Vec<Event> = self.pattern.iter().map(event).collect();
        for (event, note) in if self.has_reasons { &state.notes } else { &state.extra.logs } {
            events.get_mut(*event as usize).into_iter().for_each(|event| event.notes.push(note.clone()));
        }
        for (place, message) in state.faults.iter().filter(|_| !self.has_reasons) {
            // A fault fails its node. The stream does not say in which visit, so the first that fits gets the note.
            let is_own = |event: &Event| tree.outline.nodes[event.node].place == *place;
            let fits =
                |event: &Event| event.what == Happening::Result(Status::Failure) && event.notes.is_empty();
            let own = events
                .iter()
                .position(|event| is_own(event) && fits(event))
                .or_else(|| events.iter().rposition(is_own));
            own.into_iter().for_each(|own| events[own].notes.push(Note::Fault(message.clone())));
        }
        let fates = state.rare.fates.iter().filter_map(|&(event, value, fate)| {
            Some(EventFate { event: event_name(self.game, &state.extra, event)?.clone(), value, fate })
        });
        let facts = state.facts.iter().filter(|_| self.has_reasons);
        Trace {
            agent: self.agent,
            time: state.clock,
            outline: Arc::clone(&tree.outline),
            halted_by_reload: state.rare.halted_by_reload.clone(),
            events,
            vars: named(&tree.values, &state.values),
            hits: Vec::new(),
            lists: named(&tree.lists, &state.lists),
            fates: fates.collect(),
            polled_facts: Vec::new(),
            facts: facts
                .filter_map(|&(fact, value)| Some((self.game.facts.get(fact as usize)?.clone(), value)))
                .collect(),
        }
    }
}

fn event_name<'n>(game: &'n Game, extra: &'n Extra, id: u32) -> Option<&'n String> {
    let own = || extra.event_names.binary_search_by_key(&id, |(id, _)| *id).ok();
    game.events.get(id as usize).or_else(|| Some(&extra.event_names[own()?].1))
}

fn named<T: Clone>(names: &[(String, u32)], columns: &[T]) -> Vec<(String, T)> {
    names
        .iter()
        .filter_map(|(name, column)| Some((name.clone(), columns.get(*column as usize)?.clone())))
        .collect()
}

/// Writes `changes` into `columns`. A change to the column after the last adds that column.
fn change<T>(columns: &mut Vec<T>, changes: Vec<(u32, T)>) -> Option<()> {
    for (column, value) in changes {
        match (column as usize).cmp(&columns.len()) {
            std::cmp::Ordering::Less => columns[column as usize] = value,
            std::cmp::Ordering::Equal => columns.push(value),
            std::cmp::Ordering::Greater => return None,
        }
    }
    Some(())
}

/// What a stream's ops refer to.
pub(super) struct Cursor<'r> {
    pub(super) agent: AgentId,
    pub(super) game: &'r Game,
    pub(super) trees: &'r BTreeMap<u32, Tree>,
    pub(super) patterns: &'r [Pattern],
    pub(super) first_frame: u64,
    pub(super) frames: &'r [(f64, f64)],
}

impl Cursor<'_> {
    /// Calls `visit` with each tick in `stream`, until it breaks. Returns `None` if the stream makes no sense.
    pub(super) fn play(
        &self,
        mut stream: &[u8],
        visit: &mut dyn FnMut(&RecordedTick) -> ControlFlow<()>,
    ) -> Option<ControlFlow<()>> {
        let (mut state, mut frame, mut tree) = (State::default(), 0_usize, None);
        let (mut last, mut has_reasons) = (None::<u32>, false);
        let mut extra = Extra::default();
        let nodes_needed: Vec<usize> = self.patterns.iter().map(nodes_needed).collect();
        while !stream.is_empty() {
            let op;
            (op, stream) = postcard::take_from_bytes(stream).ok()?;
            let (tick, count) = match op {
                Op::Tree(id) => {
                    (tree, last, state.values, state.lists) =
                        (Some(self.trees.get(&id)?), None, Vec::new(), Vec::new());
                    continue;
                }
                Op::Fault(frames, ..) => {
                    frame = frame.checked_add(frames as usize)?;
                    continue;
                }
                Op::Extra(more) => {
                    extra = more;
                    continue;
                }
                Op::Tick(tick) => (tick, 1),
                Op::Repeat(_) if extra != Extra::default() => return None,
                Op::Repeat(count) => {
                    let reasons = if has_reasons { Reasons::Same } else { Reasons::None };
                    (Tick { frames: 1, pattern: last?, reasons, ..Tick::default() }, count)
                }
            };
            let (tree, pattern) = (tree?, self.patterns.get(tick.pattern as usize)?);
            let mut is_like_last = last.replace(tick.pattern) == Some(tick.pattern);
            state.extra = std::mem::take(&mut extra);
            if nodes_needed[tick.pattern as usize] > tree.outline.nodes.len()
                || !self.has_sane_names(&tick, &state.extra)
            {
                return None;
            }
            has_reasons = tick.reasons != Reasons::None;
            let (frames, clock) = (tick.frames as usize, tick.clock);
            state.apply(tick, &tree.outline)?;
            for repeat in 1..=count {
                frame = frame.checked_add(frames)?;
                let (_, dt) = self.frames.get(frame)?;
                state.clock = clock.unwrap_or(state.clock + dt);
                state.faults = if repeat == count { faults_at_start(stream) } else { Vec::new() };
                let (agent, game, state) = (self.agent, self.game, &state);
                let frame = self.first_frame + frame as u64;
                if visit(&RecordedTick {
                    frame,
                    is_like_last,
                    has_reasons,
                    agent,
                    game,
                    tree,
                    pattern,
                    state,
                })
                .is_break()
                {
                    return Some(ControlFlow::Break(()));
                }
                is_like_last = true;
            }
        }
        Some(ControlFlow::Continue(()))
    }

    /// Returns false if the tick names an unknown event or fact, or names long ones so often that its trace would be
    /// huge.
    fn has_sane_names(&self, tick: &Tick, extra: &Extra) -> bool {
        let facts = if let Reasons::New { facts, .. } = &tick.reasons { &facts[..] } else { &[] };
        let facts = facts.iter().map(|&(fact, _)| self.game.facts.get(fact as usize));
        let events = tick
            .rare
            .iter()
            .flat_map(|rare| &rare.fates)
            .map(|&(event, ..)| event_name(self.game, extra, event));
        facts
            .chain(events)
            .try_fold(PART_BYTES, |room, name| room.checked_sub(name?.len() + size_of::<EventFate>()))
            .is_some()
    }
}

/// Returns the fewest nodes that a tree with this pattern can have.
fn nodes_needed(pattern: &Pattern) -> usize {
    let highest = pattern.iter().map(|&(node, what)| match what {
        Happening::Halt(HaltCause::Node(cause)) => cause.max(node as usize),
        _ => node as usize,
    });
    highest.max().map_or(0, |highest| highest.saturating_add(1))
}

/// Returns the faults that `stream` starts with, which are those of the tick before it.
fn faults_at_start(mut stream: &[u8]) -> Vec<(Place, String)> {
    /// The first byte of an [`Op::Fault`]. Testing it spares decoding every tick twice.
    const FAULT_TAG: u8 = 3;
    let mut faults = Vec::new();
    while stream.first() == Some(&FAULT_TAG)
        && let Ok((Op::Fault(0, place, message), rest)) = postcard::take_from_bytes(stream)
    {
        faults.push((place, message));
        stream = rest;
    }
    faults
}

impl State {
    fn apply(&mut self, Tick { values, reasons, rare, .. }: Tick, outline: &Outline) -> Option<()> {
        change(&mut self.values, values)?;
        self.rare = rare.map(|rare| *rare).unwrap_or_default();
        change(&mut self.lists, std::mem::take(&mut self.rare.lists))?;
        if self
            .rare
            .fates
            .iter()
            .any(|(.., fate)| matches!(fate, FateKind::Taken(node) if *node >= outline.nodes.len()))
        {
            return None;
        }
        if let Reasons::New { notes, facts } = reasons {
            let mut last = std::mem::take(&mut self.notes).into_iter();
            let notes = notes
                .into_iter()
                .map(|(event, note)| Some((event, note.or(last.next().map(|(_, last)| last))?)));
            (self.notes, self.facts) = (notes.collect::<Option<_>>()?, facts);
        }
        Some(())
    }
}
