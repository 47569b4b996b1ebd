//! A timeline that is read from a recording, with a frame as a step.
//!
//! Nothing is run. Each moment is put together from the few chunks around it, which are kept until the moment
//! leaves them. Only the selected agent's history reads the whole file, and that is done on another thread.

mod directory;
mod records;
mod scene;
mod stuck;
mod ticks;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use sortie::draw::{Drawing, Subject};
use sortie::recording::{Member, Recording, RecordingError, StuckKind};
use sortie::{AgentId, Fault, Outline, Place, Sources};

pub(crate) use self::directory::{Directory, Identity};
pub(crate) use self::records::beginning_at;
use self::records::{Filling, Records};
use self::scene::Scene;
pub(crate) use self::stuck::{StuckList, StuckSearch, stuck_list};
pub(crate) use self::ticks::Ticks;
use super::cast::{Agents, Cast, LEAD_UP_SECONDS, neighbour};
use super::{HistoryChange, HistorySink, Lane, Moment};
use crate::Description;

/// If a recording has grown by more frames than this, the history is read afresh on another thread.
const MOST_NEW_FRAMES: u64 = 2000;

/// A recording that other threads read too. Each holds the lock only for a few chunks, so that it can be
/// refreshed.
#[derive(Clone)]
struct Shared(Arc<RwLock<Recording>>);

impl Shared {
    fn read(&self) -> RwLockReadGuard<'_, Recording> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The agents that exist after one frame, each with its tree.
struct Living<'r>(BTreeMap<AgentId, (&'r Member, &'r Arc<Outline>)>);

impl<'r> Living<'r> {
    fn new(recording: &'r Recording, members: &'r [Member], frame: u64) -> Self {
        let staying = members.iter().filter(|member| member.until != Some(frame));
        let with_tree =
            |member: &'r Member| Some((member.agent, (member, recording.tree_of(member, frame)?)));
        Self(staying.filter_map(with_tree).collect())
    }

    /// Returns the texts of their trees. If two ran different versions of a file, that of `selected` is
    /// taken.
    fn trees(&self, selected: Option<AgentId>) -> Sources {
        let outlines = self.0.values().map(|&(_, outline)| (Arc::as_ptr(outline), outline));
        let distinct = BTreeMap::from_iter(outlines).into_values();
        let all = distinct.chain(selected.and_then(|agent| self.tree(agent)));
        all.flat_map(|outline| outline.sources.iter().cloned()).collect()
    }
}

impl Agents for Living<'_> {
    fn all(&self) -> Vec<AgentId> {
        self.0.keys().copied().collect()
    }

    fn given_name(&self, agent: AgentId) -> Option<&str> {
        self.0.get(&agent)?.0.name.as_deref()
    }

    fn tree(&self, agent: AgentId) -> Option<&Arc<Outline>> {
        Some(self.0.get(&agent)?.1)
    }
}

/// What has been read for the frame that is shown.
#[derive(Default)]
struct Cache {
    /// The frames that `members` are of.
    stretch: Option<RangeInclusive<u64>>,
    members: Vec<Member>,
    scene: Scene,
    ticks: Option<Ticks>,
}

impl Cache {
    /// Reads the agents and the scene at `frame`. Returns the errors of any parts that are damaged, which
    /// stay empty.
    fn move_to(&mut self, recording: &Recording, frame: u64) -> Vec<RecordingError> {
        let (stretch, mut errors) = (recording.stretch_at(frame), Vec::new());
        if self.stretch.as_ref() != Some(&stretch) {
            self.members = recording.cast(frame).map_err(|error| errors.push(error)).unwrap_or_default();
            self.stretch = Some(stretch).filter(|_| errors.is_empty());
        }
        errors.extend(self.scene.move_to(recording, frame).err());
        errors
    }

    fn world<'r>(&'r self, recording: &'r Recording, frame: u64) -> (Drawing, Living<'r>) {
        let living = Living::new(recording, &self.members, frame);
        (self.scene.drawing(recording, frame, &living), living)
    }
}

pub(crate) struct Playback {
    recording: Shared,
    now: u64,
    cache: Cache,
    cast: Cast,
    /// The agent or thing that is shown, and all that are selected if they are several.
    selected: Option<Subject>,
    group: Vec<Subject>,
    filling: Option<Filling>,
    sink: HistorySink,
}

impl Playback {
    /// Call [`begin`](Self::begin) next.
    pub(crate) fn new(recording: Recording, sink: HistorySink) -> Self {
        let mut playback = Self {
            now: *recording.frames().start(),
            recording: Shared(Arc::new(RwLock::new(recording))),
            cache: Cache::default(),
            cast: Cast::default(),
            selected: None,
            group: Vec::new(),
            filling: None,
            sink,
        };
        playback.note_losses();
        playback
    }

    /// Shows the worst stuck agent as its trouble begins, or else the first agent in the first frame.
    pub(crate) fn begin(&mut self) {
        let worst = {
            let recording = self.recording.read();
            let worst = recording.stuck().first();
            worst.map(|stuck| (Directory::default().name_stuck(&recording, stuck).0, stuck.frames[0]))
        };
        // Nobody is ticked in frame 0.
        self.seek(worst.map_or(1, |(_, frame)| frame));
        let first = worst.map(|(subject, _)| subject).or_else(|| self.active().first().copied());
        self.group.clear();
        self.show(first);
    }

    fn note_losses(&mut self) {
        let recording = self.recording.read();
        for ending in recording.endings() {
            let lead_up = recording.frame_at(recording.seconds_at(ending.frame) - LEAD_UP_SECONDS);
            self.cast.note_loss(&ending.mark, ending.frame, lead_up);
            if let (Some(subject), Some(name)) = (ending.mark.subject, &ending.name) {
                self.cast.set_name(subject, name);
            }
        }
    }

    /// Shows the frame that is nearest to `frame`.
    pub(crate) fn seek(&mut self, frame: u64) {
        let frames = self.recording.read().frames();
        self.now = frame.clamp(*frames.start(), *frames.end());
    }

    /// Goes on by `steps` frames, and over any gap. Returns true at the last frame.
    pub(crate) fn advance(&mut self, steps: u64) -> bool {
        let frame = self.now.saturating_add(steps);
        let gap = self.recording.read().gaps().into_iter().find(|gap| gap.contains(&frame));
        self.seek(gap.map_or(frame, |gap| gap.end() + 1));
        self.now == *self.recording.read().frames().end()
    }

    /// Takes in what has been added to the file.
    pub(crate) fn refresh(&mut self) -> Result<(), RecordingError> {
        let old_last = *self.recording.read().frames().end();
        self.recording.0.write().unwrap_or_else(PoisonError::into_inner).refresh()?;
        let last = *self.recording.read().frames().end();
        self.cache = Cache::default();
        self.seek(if self.now == old_last { last } else { self.now });
        self.note_losses();
        let Some(subject) = self.selected else {
            let first = self.active().first().copied();
            self.show(first);
            return Ok(());
        };
        if last.checked_sub(old_last).is_none_or(|new_frames| new_frames > MOST_NEW_FRAMES) {
            self.show(self.selected);
            return Ok(());
        }
        // The old last frame is read again, as it may have been written only in part.
        let recording = self.recording.read();
        let mut records =
            Records::new(&recording, subject, self.cast.agent_of(subject), old_last..=last, last);
        while let Some(window) = records.read_next(&recording) {
            let history = window.map_err(|(_, error)| error)?;
            history.into_iter().for_each(|(frame, record)| (self.sink)(HistoryChange::Record(frame, record)));
        }
        Ok(())
    }

    /// Starts to list the agents that look stuck, for `send`.
    pub(crate) fn find_stuck(&self, send: impl Fn(StuckList) + Send + Sync + 'static) -> StuckSearch {
        let recording = self.recording.clone();
        StuckSearch::start(send, move |cancellation| {
            let (mut directory, all) = (Directory::default(), recording.read().stuck().to_vec());
            let name =
                |stuck| Ok(cancellation.check().map(|()| directory.name_stuck(&recording.read(), stuck))?);
            all.iter().map(name).collect()
        })
    }

    /// Returns those that are in the world and have an agent, in order.
    fn active(&mut self) -> Vec<Subject> {
        let recording = self.recording.read();
        // The next moment tells of any damage.
        self.cache.move_to(&recording, self.now);
        let (drawing, living) = self.cache.world(&recording, self.now);
        self.cast.active(&drawing, &living)
    }

    /// Selects `subjects`. The one that is shown stays so if it is among them, or if there are none.
    pub(crate) fn select(&mut self, subjects: Vec<Subject>) {
        let shown = self.selected.filter(|shown| subjects.contains(shown)).or(subjects.first().copied());
        self.group = if subjects.len() > 1 { subjects } else { Vec::new() };
        if shown.is_some() && shown != self.selected {
            self.show(shown);
        }
    }

    /// Shows the next or the previous agent, within the group if there is one.
    pub(crate) fn select_neighbour(&mut self, is_next: bool) {
        if let Some(neighbour) = neighbour(self.active(), &self.group, self.selected, is_next) {
            self.show(Some(neighbour));
        }
    }

    /// Selects the agents in which the node at `place` is running.
    pub(crate) fn select_at(&mut self, place: &Place) -> Result<(), RecordingError> {
        self.active();
        let (recording, mut subjects) = (self.recording.read(), Vec::new());
        for (agent, (_, outline)) in Living::new(&recording, &self.cache.members, self.now).0 {
            if outline.nodes.iter().any(|node| node.place == *place)
                && let Some(watched) = Ticks::read(&recording, agent, self.now..=self.now)?.watched(self.now)
                && watched.running.iter().any(|&node| watched.outline.nodes[node].place == *place)
            {
                subjects.push(self.cast.subject_of(agent));
            }
        }
        drop(recording);
        subjects.sort_unstable();
        self.select(subjects);
        Ok(())
    }

    fn show(&mut self, subject: Option<Subject>) {
        self.selected = subject;
        self.filling = None;
        (self.sink)(HistoryChange::Begin(Lane::Ghost, None));
        let Some(subject) = subject else { return (self.sink)(HistoryChange::Begin(Lane::Real, None)) };
        let recording = self.recording.read();
        let records =
            Records::new(&recording, subject, self.cast.agent_of(subject), recording.frames(), self.now);
        self.filling = Some(Filling::start(self.recording.clone(), records, &self.sink));
    }

    /// Returns all that the editor shows. A part of the file that is damaged becomes a warning.
    pub(crate) fn moment(&mut self) -> Moment {
        let (recording, now) = (self.recording.read(), self.now);
        let mut errors = self.cache.move_to(&recording, now);
        let (drawing, living) = self.cache.world(&recording, now);
        let roster = self.cast.roster(&drawing, &living);
        let agent = self.selected.and_then(|subject| {
            let body = scene::body_in(&drawing, subject);
            let of_scene =
                body.and_then(|body| body.agent).or_else(|| self.cache.scene.last_agent(subject, now));
            of_scene.or(self.cast.agent_of(subject))
        });
        let (trees, is_living) =
            (living.trees(agent), agent.is_some_and(|agent| living.tree(agent).is_some()));

        let stretch = recording.stretch_at(now);
        let agent = agent.filter(|_| stretch.contains(&now));
        self.cache.ticks.take_if(|ticks| Some(ticks.agent) != agent || !ticks.frames.contains(&now));
        if let Some(agent) = agent.filter(|_| self.cache.ticks.is_none()) {
            self.cache.ticks =
                Ticks::read(&recording, agent, stretch).map_err(|error| errors.push(error)).ok();
        }
        let damage = self.filling.as_ref().map(Filling::damage).unwrap_or_default();
        errors.extend(damage.first().filter(|_| errors.is_empty()).map(|(_, error)| error.clone()));
        let warnings = recording.warning().map(str::to_owned).into_iter();

        let (ticks, (first, last)) = (self.cache.ticks.as_ref(), recording.frames().into_inner());
        let mut moment = Moment {
            now,
            first,
            last,
            step_seconds: mean_step(&recording),
            gaps: recording.gaps().into_iter().chain(damage.into_iter().map(|(window, _)| window)).collect(),
            time: recording.seconds_at(now),
            is_at_end: now == last,
            can_rewind: true,
            warnings: warnings.chain(errors.into_iter().map(|error| error.cause)).collect(),
            drawing,
            trails: self.cache.scene.trails(&recording, now),
            roster,
            losses: self.cast.losses.clone(),
            selected: self.selected,
            group: self.group.clone(),
            lacks_reasons: ticks.is_some_and(|ticks| ticks.lacks_reasons(now)),
            watched: ticks.filter(|_| is_living).and_then(|ticks| ticks.watched(now)),
            traces: ticks.map(|ticks| ticks.traces(now)).unwrap_or_default(),
            inputs: recording.notes().map(|(frame, note)| (frame, note.into())).collect(),
            faults: faults(&recording, now, &trees),
            trees,
            memory: "The timeline is read from a recording.".to_owned(),
            ..Moment::default()
        };
        moment.name_entities(|_| None);
        moment.title = self.cast.title(&moment);
        moment
    }
}

/// Returns the mean length of a frame in seconds, which is never zero.
fn mean_step(recording: &Recording) -> f64 {
    let (first, last) = recording.frames().into_inner();
    let mean = (recording.seconds_at(last) - recording.seconds_at(first)) / (last - first) as f64;
    if mean > 0.0 { mean } else { Description::default().step }
}

/// Returns the faults that have been met in `trees` by `now`. Each count includes the whole of an episode.
fn faults(recording: &Recording, now: u64, trees: &Sources) -> Vec<Fault> {
    let mut faults = BTreeMap::<&Place, Fault>::new();
    for stuck in recording.stuck().iter().filter(|stuck| stuck.kind == StuckKind::Fault) {
        // After a reload of its file, a fault's place means nothing.
        let mut later = recording.notes().filter(|(frame, _)| (stuck.frames[1]..now).contains(frame));
        if stuck.frames[0] > now || later.any(|(_, note)| names_tree(note, &stuck.place.tree)) {
            continue;
        }
        match faults.get_mut(&stuck.place) {
            Some(fault) => fault.count = fault.count.saturating_add(stuck.count),
            None => faults.extend(Fault::of_stuck(stuck, trees).map(|fault| (&stuck.place, fault))),
        }
    }
    faults.into_values().collect()
}

/// Returns true if `note`, the summary of a reload, has `tree` as a whole name in one of its lists.
fn names_tree(note: &str, tree: &str) -> bool {
    let ends_name =
        |rest: &str| rest.is_empty() || rest.starts_with([',', ':', ';']) || rest.starts_with(" and ");
    note.split(&format!(" {tree}")).skip(1).any(ends_name)
}

#[cfg(test)]
mod tests {
    use super::names_tree;

    #[test]
    fn a_reload_concerns_only_the_trees_that_it_names_in_full() {
        let note = "reloaded bodyguard, guard_post, town/thief: 1 agent went on, 0 tasks halted";
        assert!(["bodyguard", "guard_post", "town/thief"].iter().all(|tree| names_tree(note, tree)));
        assert!(!["guard", "thief", "town", "agent", "task"].iter().any(|tree| names_tree(note, tree)));
        assert!(names_tree("loaded guard_post, guard", "guard"));
    }
}
