//! Mistakes in a tree that show only in play.

use std::collections::BTreeMap;
use std::fmt;

use sortie_language::syntax::tokens;
use sortie_language::wording::count;

use crate::{AgentId, Outline, Place, Problem, Source, Sources, Span};

/// A mistake that agents have met at one node while they ran: an index past the end of a list, a NaN that leaves an
/// expression, a word that a `OneOf` or an enum lacks, or an event that a flood has pushed out.
///
/// A node that meets a fault fails, and writes nothing. Get faults from [`Engine::update`](crate::Engine::update) as
/// they appear, or from [`Engine::faults`](crate::Engine::faults). A fault displays as an error at its line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The node. For an event that was pushed out, it is the first `On` that names the event.
    pub place: Place,
    /// The cause, with the values from the first time that it happened.
    pub message: String,
    /// The first agent that met it.
    pub agent: AgentId,
    /// How often it has been met, by any agent.
    pub count: u64,
    /// The text that `place` refers to.
    pub(crate) source: Source,
}

impl Fault {
    /// Returns the fault as an error in its file.
    pub fn problem(&self) -> Problem {
        self.problem_naming(self.agent)
    }

    /// Returns the [problem](Self::problem), with `agent` as the name of the first agent that met the fault.
    pub fn problem_naming(&self, agent: impl fmt::Display) -> Problem {
        let start = self.place.offset;
        let name = tokens(self.source.text().get(start..).unwrap_or_default()).next();
        let span = Span::new(start, start + name.map_or(0, |name| name.span.end));
        let times = count(usize::try_from(self.count).unwrap_or(usize::MAX), "time");
        Problem::error(&self.source, span, format!("fault: {}", self.message))
            .with_help(format!("it has been met {times}, first by {agent}"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problem().fmt(f)
    }
}

/// One fault for each place.
#[derive(Default)]
pub(crate) struct FaultLog {
    entries: BTreeMap<Place, Entry>,
    /// Counts the calls that have ticked a crowd. Outside them, every agent is at position 0.
    call: u64,
}

struct Entry {
    fault: Fault,
    is_reported: bool,
    /// The call in which the fault was first met, and the agent's position in that call.
    first_met: (u64, u32),
}

impl FaultLog {
    #[inline]
    pub(crate) fn next_call(&mut self) {
        self.call += 1;
    }

    /// Counts `count` faults of `agent`, which is at position `order` in the current call. A crowd's pages run in any order,
    /// so the first agent to meet a fault may be recorded after others.
    #[cold]
    pub(crate) fn record(
        &mut self,
        outline: &Outline,
        node: usize,
        (agent, order): (AgentId, u32),
        count: u64,
        message: impl FnOnce() -> String,
    ) {
        let place = &outline.nodes[node].place;
        let Some(source) = outline.sources.get(&place.tree) else { return };
        let met = (self.call, order);
        if let Some(Entry { fault, first_met, .. }) = self.entries.get_mut(place) {
            fault.count += count;
            if met < *first_met {
                (fault.agent, fault.message, *first_met) = (agent, message(), met);
            }
            return;
        }
        let fault = Fault { place: place.clone(), message: message(), agent, count, source: source.clone() };
        self.entries.insert(place.clone(), Entry { fault, is_reported: false, first_met: met });
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.entries.values().map(|entry| &entry.fault)
    }

    /// Returns the faults that have not been reported yet, and counts them as reported. Then it forgets those in
    /// files that are no longer among `trees`.
    pub(crate) fn report(&mut self, trees: &Sources) -> Vec<Fault> {
        let fresh = self.entries.values_mut().filter_map(|Entry { fault, is_reported, .. }| {
            (!std::mem::replace(is_reported, true)).then(|| fault.clone())
        });
        let fresh: Vec<Fault> = fresh.collect();
        if !fresh.is_empty() {
            self.forget_outdated(trees);
        }
        fresh
    }

    /// Forgets the faults in files that are no longer among `trees`, so that a fault which survives an edit is
    /// reported again.
    pub(crate) fn forget_outdated(&mut self, trees: &Sources) {
        self.entries.retain(|place, entry| trees.get(&place.tree) == Some(&entry.fault.source));
    }
}
