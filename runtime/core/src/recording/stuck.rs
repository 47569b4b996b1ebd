//! Finds the agents that look stuck, as their ticks go by.
//!
//! An **episode** is a row of setbacks with nothing achieved between them. A setback is a task that fails or times
//! out, for `failing`, and a task that is halted soon after its start, for `flicker`. An episode is listed once it has
//! enough setbacks over enough time. A list with false alarms is soon ignored, so any sign of useful work ends one:
//!
//! - one of the game's tasks, other than those that keep failing, runs for more than a moment;
//! - one of the game's leaves succeeds that is no mere step on the way to the failure, as it comes later in the tree.
//!
//! Built-in tasks, such as `Wait`, are not work. Conditions are never setbacks, however seldom they are true.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::format::Member;
use super::packet::TreeInfo;
use crate::{AgentId, HaltCause, Happening, NodeKind, Place, Status};

/// The fewest setbacks, and the shortest time in seconds, that are worth listing.
const FAILURES: u64 = 5;
const FLICKERS: u64 = 10;
const EPISODE_SECONDS: f64 = 3.0;
/// A run that is shorter than this many seconds has achieved nothing yet.
const MOMENT: f64 = 1.0;
/// An episode ends after so many seconds without a setback or a new try.
const FAILURE_GAP: f64 = 10.0;
const FLICKER_GAP: f64 = 2.0;

/// How an agent is stuck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StuckKind {
    /// The agent starts a task and fails it, again and again, and gets nothing else done.
    Failing,
    /// The agent's branches halt each other, again and again.
    Flicker,
    /// The agent has met a [fault](crate::Fault).
    Fault,
}

impl fmt::Display for StuckKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A stretch of time in which one agent looks stuck.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stuck {
    /// The agent.
    pub agent: AgentId,
    /// The name that the game gave it.
    pub name: Option<String>,
    /// How it is stuck.
    pub kind: StuckKind,
    /// The name of the node that is most at fault, or else its type.
    pub node: String,
    /// Where that node is written, in the trees of that time.
    pub place: Place,
    /// The frames of the first and the last setback.
    pub frames: [u64; 2],
    /// The times of those frames, in seconds.
    pub seconds: [f64; 2],
    /// The number of setbacks.
    pub count: u64,
    /// The message of the first fault, or the name of the other task of a flicker.
    pub detail: Option<String>,
}

/// A frame, with its time in seconds.
type Now = (u64, f64);

struct Episode {
    kind: StuckKind,
    from: Now,
    to: Now,
    /// The nodes that had setbacks, each with its count. The latest is last.
    nodes: Vec<(usize, u64)>,
    /// How it is listed, once it is, and whether that has changed since it was last taken.
    listed: Option<(Listed, bool)>,
}

/// The parts of a [`Stuck`] that need the tree, which may be gone when the list is taken.
struct Listed {
    node: String,
    place: Place,
    count: u64,
    detail: Option<String>,
}

#[derive(Default)]
pub(super) struct Detector {
    /// The running tasks, each with the time of its start.
    running: Vec<(usize, f64)>,
    open: Vec<Episode>,
    /// Episodes that have ended since the list was last taken.
    ended: Vec<Episode>,
}

fn name_of(tree: &TreeInfo, node: usize) -> String {
    let node = &tree.stored.outline.nodes[node];
    node.name.clone().unwrap_or_else(|| node.type_name.clone())
}

impl Detector {
    /// Ends all episodes, as after a change of tree.
    pub(super) fn reset(&mut self) {
        self.running.clear();
        self.end(|_| true);
    }

    fn end(&mut self, mut has_ended: impl FnMut(&Episode) -> bool) {
        let ended = self.open.extract_if(.., |episode| has_ended(episode));
        self.ended.extend(ended.filter(|episode| matches!(episode.listed, Some((_, true)))));
    }

    /// Ends the episodes that have had no setback for a while. A task that is on its next try may still fail, however
    /// long that takes.
    fn end_quiet_episodes(&mut self, now: Now) {
        let running = std::mem::take(&mut self.running);
        let is_running = |&(node, _): &(usize, u64)| running.iter().any(|&(own, _)| own == node);
        self.end(|episode| match episode.kind {
            StuckKind::Flicker => now.1 - episode.to.1 > FLICKER_GAP,
            _ => now.1 - episode.to.1 > FAILURE_GAP && !episode.nodes.iter().any(is_running),
        });
        self.running = running;
    }

    pub(super) fn see_tick(&mut self, tree: &TreeInfo, pattern: &[(u32, Happening)], now: Now) {
        let nodes = &tree.stored.outline.nodes;
        if !self.open.is_empty() {
            self.end_quiet_episodes(now);
        }
        for &(node, what) in pattern {
            let (node, kind) = (node as usize, nodes[node as usize].kind);
            let is_work = tree.is_own[node] && matches!(kind, NodeKind::Task | NodeKind::Action);
            if is_work && what == Happening::Result(Status::Success) && !self.open.is_empty() {
                self.end(|episode| match episode.kind {
                    StuckKind::Failing => episode.nodes.last().is_some_and(|&(failed, _)| failed <= node),
                    StuckKind::Flicker => kind == NodeKind::Task,
                    StuckKind::Fault => false,
                });
            }
            if kind == NodeKind::Task {
                self.see_task(tree, node, what, now);
            }
        }
    }

    fn see_task(&mut self, tree: &TreeInfo, node: usize, what: Happening, now: Now) {
        let index = self.running.iter().position(|&(running, _)| running == node);
        // A task that was running before the recording began has run for long.
        let (is_own, run) =
            (tree.is_own[node], index.map_or(f64::INFINITY, |index| now.1 - self.running[index].1));
        let is_timeout = |node: usize| tree.stored.outline.nodes[node].type_name == "Timeout";
        match what {
            Happening::Start => return self.running.push((node, now.1)),
            Happening::Result(Status::Running) if is_own && run > MOMENT && !self.open.is_empty() => {
                self.end(|episode| match episode.kind {
                    StuckKind::Failing => episode.nodes.iter().all(|&(failed, _)| failed != node),
                    other => other == StuckKind::Flicker,
                });
            }
            Happening::Result(Status::Failure) if is_own => {
                self.add_setback(StuckKind::Failing, tree, node, now)
            }
            Happening::Halt(HaltCause::Node(cause)) if is_timeout(cause) && is_own => {
                self.add_setback(StuckKind::Failing, tree, node, now)
            }
            Happening::Halt(HaltCause::Node(cause)) if !is_timeout(cause) && run < MOMENT => {
                self.add_setback(StuckKind::Flicker, tree, node, now)
            }
            _ => {}
        }
        if let Some(index) = index.filter(|_| what != Happening::Result(Status::Running)) {
            self.running.swap_remove(index);
        }
    }

    fn add_setback(&mut self, kind: StuckKind, tree: &TreeInfo, node: usize, now: Now) {
        let episode = self.episode(kind, now, |episode| episode.kind == kind);
        let known = episode.nodes.iter().position(|&(known, _)| known == node);
        let count = known.map_or(0, |index| episode.nodes.remove(index).1) + 1;
        episode.nodes.push((node, count));
        if now.1 - episode.from.1 < EPISODE_SECONDS {
            return;
        }
        // Of equals, `max_by_key` takes the last, which is the failure that decided the tick.
        let most_often =
            |skipped| episode.nodes.iter().filter(|own| Some(own.0) != skipped).max_by_key(|own| own.1);
        let Some(&(worst, count)) = most_often(None) else { return };
        // Tasks that run side by side are halted together, but do not halt each other.
        let outline = &tree.stored.outline;
        let is_rival = |&&(other, times): &&(usize, u64)| {
            let common =
                outline.ancestors(other).find(|&above| outline.ancestors(worst).any(|own| own == above));
            let is_beside = common.is_some_and(|above| {
                matches!(&*outline.nodes[above].type_name, "Parallel" | "Race" | "Service")
            });
            other != worst && !is_beside && times >= FLICKERS / 2
        };
        let detail = match kind {
            StuckKind::Flicker => match episode.nodes.iter().filter(is_rival).max_by_key(|own| own.1) {
                Some(&(rival, _)) => Some(rival),
                None => return,
            },
            _ if count >= FAILURES => None,
            _ => return,
        };
        match &mut episode.listed {
            Some((listed, is_news)) if listed.place == outline.nodes[worst].place => {
                (listed.count, *is_news) = (count, true)
            }
            listed => {
                let (node, place) = (name_of(tree, worst), outline.nodes[worst].place.clone());
                *listed = Some((
                    Listed { node, place, count, detail: detail.map(|rival| name_of(tree, rival)) },
                    true,
                ));
            }
        }
    }

    pub(super) fn see_fault(&mut self, tree: &TreeInfo, place: &Place, message: &str, now: Now) {
        let is_here = |episode: &Episode| {
            episode.kind == StuckKind::Fault
                && episode.listed.as_ref().is_some_and(|(listed, _)| listed.place == *place)
        };
        let (listed, is_news) =
            self.episode(StuckKind::Fault, now, is_here).listed.get_or_insert_with(|| {
                let node = tree.stored.outline.nodes.iter().position(|node| node.place == *place);
                let node = node.map_or_else(|| "a node".to_owned(), |node| name_of(tree, node));
                (Listed { node, place: place.clone(), count: 0, detail: Some(message.to_owned()) }, true)
            });
        (listed.count, *is_news) = (listed.count + 1, true);
    }

    /// Returns the open episode that `is_it` accepts, or else a new one, and makes it reach to `now`.
    fn episode(&mut self, kind: StuckKind, now: Now, is_it: impl Fn(&Episode) -> bool) -> &mut Episode {
        let index = self.open.iter().position(is_it).unwrap_or_else(|| {
            self.open.push(Episode { kind, from: now, to: now, nodes: Vec::new(), listed: None });
            self.open.len() - 1
        });
        self.open[index].to = now;
        &mut self.open[index]
    }

    /// Returns the listed episodes that have begun or grown since the last call.
    pub(super) fn take_news(&mut self, member: &Member) -> Vec<Stuck> {
        let news = self.ended.iter_mut().chain(&mut self.open).filter_map(
            |Episode { kind, from, to, listed, .. }| {
                let (listed, is_news) = listed.as_mut()?;
                std::mem::take(is_news).then(|| Stuck {
                    agent: member.agent,
                    name: member.name.clone(),
                    kind: *kind,
                    node: listed.node.clone(),
                    place: listed.place.clone(),
                    frames: [from.0, to.0],
                    seconds: [from.1, to.1],
                    count: listed.count,
                    detail: listed.detail.clone(),
                })
            },
        );
        let news = news.collect();
        self.ended.clear();
        news
    }
}
