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
        let start = self.place.offset;
        let name = tokens(self.source.text().get(start..).unwrap_or_default()).next();
        let span = Span::new(start, start + name.map_or(0, |name| name.span.end));
        let times = count(usize::try_from(self.count).unwrap_or(usize::MAX), "time");
        Problem::error(&self.source, span, format!("fault: {}", self.message))
            .with_help(format!("it has been met {times}, first by {}", self.agent))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problem().fmt(f)
    }
}

/// One fault for each place, with whether it has been reported.
#[derive(Default)]
pub(crate) struct FaultLog(BTreeMap<Place, (Fault, bool)>);

impl FaultLog {
    #[cold]
    pub(crate) fn record(
        &mut self,
        outline: &Outline,
        node: usize,
        agent: AgentId,
        message: impl FnOnce() -> String,
    ) {
        let place = &outline.nodes[node].place;
        let Some(source) = outline.sources.get(&place.tree) else { return };
        let first = || {
            (
                Fault { place: place.clone(), message: message(), agent, count: 0, source: source.clone() },
                false,
            )
        };
        self.0.entry(place.clone()).or_insert_with(first).0.count += 1;
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.0.values().map(|(fault, _)| fault)
    }

    /// Returns the faults that have not been reported yet, and counts them as reported. Then it forgets those in
    /// files that are no longer among `trees`.
    pub(crate) fn report(&mut self, trees: &Sources) -> Vec<Fault> {
        let fresh = self.0.values_mut().filter_map(|(fault, is_reported)| {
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
        self.0.retain(|place, (fault, _)| trees.get(&place.tree) == Some(&fault.source));
    }
}
