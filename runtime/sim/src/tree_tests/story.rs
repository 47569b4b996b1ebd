//! What a test's agent has done so far: to check it, and to tell why a check failed.

use std::collections::BTreeSet;

use sortie::tools::{DryRun, DryTick, LeafEvent};
use sortie::{Happening, Note, Status, Trace};
use sortie_language::check::Contents;
use sortie_language::expression::equal;
use sortie_language::syntax::quote;

use super::naming::label;
use super::plan::{Check, Nodes};

/// How many changes of what is running a failure shows.
const MOST_CHAPTERS: usize = 5;

#[derive(Default)]
pub(super) struct Story {
    /// Each change of what is running, with its tick.
    chapters: Vec<(usize, String)>,
}

impl Story {
    pub(super) fn add(&mut self, tick: usize, trace: &Trace) {
        let doing = doing(trace);
        if self.chapters.last().is_none_or(|(_, before)| *before != doing) {
            self.chapters.push((tick, doing));
        }
    }

    /// A line for each of the last chapters, up to the tick `now`.
    pub(super) fn lines(&self, now: usize) -> Vec<String> {
        let ends = self.chapters.iter().skip(1).map(|(next, _)| next - 1).chain([now]);
        let lines = self.chapters.iter().zip(ends).map(|((first, doing), last)| match *first == last {
            true => format!("  tick {first}: {doing}"),
            false => format!("  ticks {first} to {last}: {doing}"),
        });
        let recent = lines.skip(self.chapters.len().saturating_sub(MOST_CHAPTERS));
        std::iter::once("  what was running".to_owned())
            .chain(recent.map(|line| format!("  {line}")))
            .collect()
    }
}

/// The nodes that are running after a tick.
pub(super) fn running(trace: &Trace) -> BTreeSet<usize> {
    let mut running = BTreeSet::new();
    for event in &trace.events {
        match event.what {
            Happening::Result(Status::Running) => running.insert(event.node),
            _ => running.remove(&event.node),
        };
    }
    running
}

/// Those with no running child.
pub(super) fn innermost(trace: &Trace) -> Vec<usize> {
    let running = running(trace);
    let parents: BTreeSet<usize> =
        running.iter().filter_map(|&node| trace.outline.nodes[node].parent).collect();
    running.difference(&parents).copied().collect()
}

/// Such as `Patrol > WalkTo`.
fn doing(trace: &Trace) -> String {
    let outline = &*trace.outline;
    let path = |node: usize| {
        let named = outline.ancestors(node).filter(|&above| outline.nodes[above].name.is_some());
        let mut labels: Vec<&str> =
            [node].into_iter().chain(named).map(|node| label(outline, node)).collect();
        labels.reverse();
        labels.join(" > ")
    };
    let paths: Vec<String> = innermost(trace).into_iter().map(path).collect();
    if paths.is_empty() { "nothing".to_owned() } else { paths.join(", and ") }
}

fn event_of(what: Happening) -> Option<LeafEvent> {
    Some(match what {
        Happening::Start => LeafEvent::Start,
        Happening::Result(Status::Running) => LeafEvent::Running,
        Happening::Result(Status::Success) => LeafEvent::Success,
        Happening::Result(Status::Failure) => LeafEvent::Failure,
        Happening::Halt(_) => LeafEvent::Halt,
        _ => return None,
    })
}

fn past_tense(event: LeafEvent) -> &'static str {
    match event {
        LeafEvent::Start => "started",
        LeafEvent::Success => "succeeded",
        LeafEvent::Failure => "failed",
        LeafEvent::Halt => "was halted",
        _ => "is running",
    }
}

/// What became of the first of `nodes` that was visited, or else of the nearest node above them that was.
fn reason(trace: &Trace, nodes: &Nodes) -> Vec<String> {
    let outline = &*trace.outline;
    let last_of = |node: usize| trace.events.iter().rposition(|event| event.node == node);
    let above = outline.ancestors(nodes.indices[0]);
    let Some(last) = nodes.indices.iter().copied().chain(above).find_map(last_of) else { return Vec::new() };
    let node = trace.events[last].node;
    // The events just before a node's last are those of the children that decided it.
    let is_within = |inner: usize| inner == node || outline.ancestors(inner).any(|above| above == node);
    let earlier = trace.events[..=last].iter().rev().take_while(|event| is_within(event.node));
    let telling = earlier.filter(|event| event.node == node || outline.nodes[event.node].kind.is_leaf());
    let mut lines: Vec<String> = Vec::new();
    for event in telling.filter(|event| event.what != Happening::Start).take(3) {
        let notes: Vec<String> =
            event.notes.iter().filter(|note| note.is_sentence()).map(Note::to_string).collect();
        let notes = if notes.is_empty() { String::new() } else { format!(": {}", notes.join("; ")) };
        lines.extend(
            event_of(event.what)
                .map(|what| format!("  `{}` {}{notes}", label(outline, event.node), past_tense(what))),
        );
    }
    lines.reverse();
    if !nodes.indices.contains(&node) {
        lines.insert(0, format!("  `{}` was not visited", nodes.name));
    }
    lines
}

/// Unless `check` holds after a tick: what was expected, and lines on what came instead.
pub(super) fn difference(
    check: &Check,
    run: &DryRun,
    tick: &DryTick,
    trace: &Trace,
) -> Option<(String, Vec<String>)> {
    let not = |is_wanted: bool| if is_wanted { "" } else { "not " };
    match check {
        Check::Running { nodes, is_wanted } => {
            let running = running(trace);
            let summary = || format!("expected `{}` {}to be running", nodes.name, not(*is_wanted));
            (nodes.indices.iter().any(|node| running.contains(node)) != *is_wanted)
                .then(|| (summary(), reason(trace, nodes)))
        }
        Check::Happens { nodes, what, is_wanted } => {
            let mut events = trace.events.iter().filter(|event| nodes.indices.contains(&event.node));
            let summary = || format!("expected `{} {what}` {}to happen", nodes.name, not(*is_wanted));
            (events.any(|event| event_of(event.what) == Some(*what)) != *is_wanted)
                .then(|| (summary(), reason(trace, nodes)))
        }
        Check::Var { name, contents } => {
            let actual = run.contents(name).filter(|actual| !are_equal(actual, contents))?;
            Some((format!("expected `{name}` to be {contents}, but it is {actual}"), Vec::new()))
        }
        Check::Result(expected) => (tick.status != *expected)
            .then(|| (format!("expected the result {expected}, but it is {}", tick.status), Vec::new())),
        Check::Fault(words) => (!tick.faults.iter().any(|fault| fault.message.contains(words)))
            .then(|| (format!("expected a fault that says {}", quote(words)), Vec::new())),
    }
}

/// As expressions compare them.
pub(super) fn are_equal(a: &Contents, b: &Contents) -> bool {
    match (a, b) {
        (Contents::Value(a), Contents::Value(b)) => equal(*a, *b),
        (Contents::List { items: a, .. }, Contents::List { items: b, .. }) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| equal(*a, *b))
        }
        _ => false,
    }
}
