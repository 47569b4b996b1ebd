//! Why an agent did what it did in one tick, as lines of text. The editor's Why and `sortie why` show them.

use std::collections::BTreeMap;
use std::fmt;

use sortie::tools::link::Watched;
use sortie::{Event, HaltCause, Happening, NodeKind, Note, Outline, Place, Trace};

use super::{NodeStatus, event_words, fate_words, name_of, statuses};

/// The most lines in one list, and rows in one table, so that a huge tree costs no frames.
pub const MOST_LINES: usize = 200;
/// The most fates of events listed for one tick.
const MOST_FATES: usize = 8;

/// What to say of an agent that was recorded without its reasons.
pub const NO_REASONS: &str = "Its results were recorded, but not its reasons. \
    `RecordOptions::with_reasons_for` gives them to more agents.";
/// What to say of a moment that a recording lacks.
pub const IN_GAP: &str = "This moment lies in a gap of the recording, as the disk was full or fell behind.";

/// What a line tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Node(NodeStatus),
    UnreachedNode,
    Event,
}

/// What became of one node or event. It displays as `name result: reasons`.
#[derive(Debug)]
pub struct Line<'t> {
    pub topic: Topic,
    pub name: String,
    pub result: String,
    /// It may be empty.
    pub reasons: String,
    /// Where the node is written, if it can be gone to.
    pub place: Option<&'t Place>,
    pub tables: Vec<Table<'t>>,
}

#[derive(Debug)]
pub struct Table<'t> {
    pub columns: &'t [String],
    pub rows: &'t [Vec<String>],
}

impl Line<'_> {
    fn new(topic: Topic, name: &str, result: &str, reasons: &str) -> Self {
        let (name, result, reasons) = (name.to_owned(), result.to_owned(), reasons.to_owned());
        Self { topic, name, result, reasons, place: None, tables: Vec::new() }
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.reasons.is_empty() { "" } else { ": " };
        write!(f, "{} {}{colon}{}", self.name, self.result, self.reasons)
    }
}

#[derive(Debug, Default)]
pub struct Lines<'t> {
    pub shown: Vec<Line<'t>>,
    /// How many more there are.
    pub left_out: usize,
}

impl<'t> Lines<'t> {
    fn add(&mut self, results: &[NodeResult<'t>]) {
        self.shown.extend(results.iter().take(MOST_LINES).map(NodeResult::line));
        self.left_out += results.len().saturating_sub(MOST_LINES);
    }

    /// Returns how many there are, shown or not.
    pub fn count(&self) -> usize {
        self.shown.len() + self.left_out
    }
}

/// The lines of one tick. The last thing that happened comes first, as it is the outcome, and the rest led to
/// it.
#[derive(Debug, Default)]
pub struct Why<'t> {
    /// What bears on what the agent now does.
    pub reasons: Lines<'t>,
    /// The checks that led nowhere.
    pub others: Lines<'t>,
}

impl<'t> Why<'t> {
    /// `traces` are those of one agent in one tick, in order.
    pub fn new(traces: impl DoubleEndedIterator<Item = &'t Trace>) -> Self {
        let mut why = Self::default();
        for trace in traces.rev() {
            let statuses = statuses(trace);
            let is_told = |result: &NodeResult| {
                let event = result.event();
                trace.outline.nodes[event.node].kind.is_leaf() || event.notes.iter().any(is_shown)
            };
            let told = results(trace).rev().filter(is_told);
            let (mut reasons, mut rest): (Vec<_>, Vec<_>) =
                told.partition(|result| result.is_reason(&statuses));
            // The whole tree failed, and the last to fail had the last word.
            if reasons.is_empty() && !rest.is_empty() {
                reasons.push(rest.remove(0));
            }
            why.reasons.add(&reasons);
            why.others.add(&rest);
            for task in &trace.halted_by_reload {
                let topic = Topic::Node(NodeStatus::Halted);
                why.reasons.shown.push(Line::new(topic, name_of(task), "halted", "a reload took it away"));
            }
            for event in trace.fates.iter().rev().take(MOST_FATES) {
                let name = format!("The event {}", event_words(&event.event, event.value));
                why.reasons.shown.push(Line::new(
                    Topic::Event,
                    &name,
                    &fate_words(event.fate, &trace.outline),
                    "",
                ));
            }
        }
        why
    }
}

/// Returns the named branches that lead down to what is running, or else the tree's name. Returns `None` if
/// no leaf is running.
pub fn branch(Watched { outline, running, .. }: &Watched) -> Option<String> {
    let &task = running.iter().filter(|&&node| outline.nodes[node].kind.is_leaf()).max()?;
    let mut names =
        Vec::from_iter(outline.ancestors(task).filter_map(|node| outline.nodes[node].name.as_deref()));
    names.reverse();
    Some(if names.is_empty() { outline.call.tree().to_owned() } else { names.join(" › ") })
}

/// Returns a line for each result that `node` gave in `trace`.
pub fn visits(trace: &Trace, node: usize) -> impl Iterator<Item = Line<'_>> {
    results(trace).filter(move |result| result.event().node == node).map(|result| result.line())
}

/// Returns the line that says why `trace` did not come to `node`.
pub fn not_reached(trace: &Trace, node: usize) -> Line<'_> {
    let (statuses, nodes) = (statuses(trace), &trace.outline.nodes);
    let visited = |node: &usize| statuses.get(node).is_some_and(|&status| status != NodeStatus::Halted);
    let reason = trace.outline.ancestors(node).find(visited).map(|ancestor| {
        let last_child =
            statuses.keys().rfind(|&child| nodes[*child].parent == Some(ancestor) && visited(child));
        let parent = name_of(&nodes[ancestor]);
        match last_child {
            Some(child) => {
                format!("{parent} stopped at {}", outcome(&trace.outline, *child, statuses[child]))
            }
            None => format!("{parent} did not tick its child"),
        }
    });
    Line::new(Topic::UnreachedNode, name_of(&nodes[node]), "not reached", &reason.unwrap_or_default())
}

/// Returns false for the notes that are for the view to draw.
fn is_shown(note: &Note) -> bool {
    note.is_sentence() || matches!(note, Note::Table { .. })
}

fn outcome(outline: &Outline, node: usize, status: NodeStatus) -> String {
    let verb = match status {
        NodeStatus::Running => "is running",
        NodeStatus::Halted => "was halted",
        other => other.word(),
    };
    format!("{}, which {verb}", name_of(&outline.nodes[node]))
}

/// One node's result or halt in a trace.
struct NodeResult<'t> {
    trace: &'t Trace,
    /// An index into the trace's events.
    event: usize,
    status: NodeStatus,
}

fn results(trace: &Trace) -> impl DoubleEndedIterator<Item = NodeResult<'_>> {
    let events = trace.events.iter().enumerate();
    events.filter_map(move |(event, what)| {
        Some(NodeResult { trace, event, status: NodeStatus::after(what.what)? })
    })
}

impl<'t> NodeResult<'t> {
    fn event(&self) -> &'t Event {
        &self.trace.events[self.event]
    }

    fn line(&self) -> Line<'t> {
        let (notes, node) = (&self.event().notes, &self.trace.outline.nodes[self.event().node]);
        let texts = notes.iter().filter(|note| note.is_sentence()).map(Note::to_string);
        let reasons = Vec::from_iter(self.cause().into_iter().chain(texts)).join("; ");
        let tables = notes.iter().filter_map(|note| match note {
            Note::Table { columns, rows } => {
                Some(Table { columns, rows: &rows[..rows.len().min(MOST_LINES)] })
            }
            _ => None,
        });
        let line = Line::new(Topic::Node(self.status), name_of(node), self.status.word(), &reasons);
        Line { place: Some(&node.place), tables: tables.collect(), ..line }
    }

    /// Whether it bears on what the agent now does: it is a halt, or no failure at or above it stands.
    fn is_reason(&self, statuses: &BTreeMap<usize, NodeStatus>) -> bool {
        let (outline, node) = (&*self.trace.outline, self.event().node);
        // A decorator, such as `Invert`, can make a reason of a failure.
        let is_turned = |node: usize| {
            outline.nodes[node].parent.is_some_and(|parent| {
                outline.nodes[parent].kind == NodeKind::Decorator
                    && statuses.get(&parent) == Some(&NodeStatus::Succeeded)
            })
        };
        let stands = |node: usize, status: Option<&NodeStatus>| {
            status == Some(&NodeStatus::Failed) && !is_turned(node)
        };
        self.status == NodeStatus::Halted
            || !(stands(node, Some(&self.status))
                || outline.ancestors(node).any(|above| stands(above, statuses.get(&above))))
    }

    /// What halted it, or the child that gave it its result.
    fn cause(&self) -> Option<String> {
        let (outline, node) = (&*self.trace.outline, self.event().node);
        match self.event().what {
            Happening::Halt(HaltCause::Node(other)) if outline.nodes[other].kind == NodeKind::Task => {
                let branch = outline
                    .ancestors(other)
                    .take_while(|&above| outline.ancestors(node).all(|own| own != above));
                let branch = branch.filter_map(|above| outline.nodes[above].name.as_ref()).last();
                let within = branch.map(|name| format!(" in {name}")).unwrap_or_default();
                Some(format!("pre-empted by {}{within}", name_of(&outline.nodes[other])))
            }
            Happening::Halt(HaltCause::Node(ancestor)) => {
                let above = name_of(&outline.nodes[ancestor]);
                Some(match self.last_leaf_under(ancestor) {
                    Some(leaf) => format!("{above} went on without it, after {leaf}"),
                    None => format!("{above} went on without it"),
                })
            }
            Happening::Halt(HaltCause::Removal) => Some("the agent left the game".to_owned()),
            Happening::Halt(_) => Some("the agent was given another tree".to_owned()),
            _ if outline.nodes[node].kind.is_leaf() => None,
            _ => self.last_leaf_under(node).map(|leaf| format!("after {leaf}")),
        }
    }

    /// The last leaf below `node` to give a result before this one, with what it said.
    fn last_leaf_under(&self, node: usize) -> Option<String> {
        let outline = &*self.trace.outline;
        let mut earlier = results(self.trace).rev().skip_while(|result| result.event >= self.event);
        let leaf = earlier.find(|result| {
            let leaf = result.event().node;
            result.status != NodeStatus::Halted
                && outline.nodes[leaf].kind.is_leaf()
                && outline.ancestors(leaf).any(|above| above == node)
        })?;
        let outcome = outcome(outline, leaf.event().node, leaf.status);
        let notes = &leaf.event().notes;
        let fault = notes.iter().find(|note| matches!(note, Note::Fault(_)));
        Some(match fault.or_else(|| notes.iter().find(|note| note.is_sentence())) {
            Some(said) => format!("{outcome} ({said})"),
            None => outcome,
        })
    }
}
