//! Why an agent did what it did in one tick, as lines of text. The editor's Why and `sortie why` show them.

use std::collections::BTreeMap;
use std::fmt;

use sortie::tools::link::Watched;
use sortie::{Event, FateKind, HaltCause, Happening, NodeKind, Note, Outline, Place, Trace};

use super::repeats::{counted, with_times};
use super::{NodeStatus, event_words, fate_words, name_of, statuses};

/// The most lines in one list, and rows in one table, so that a huge tree costs no frames.
pub const MOST_LINES: usize = 200;
/// The most fates of events listed for one tick.
const MOST_FATES: usize = 8;
/// The most results of one node in a list. A loop or a flood of events visits a node many times in a tick.
const MOST_VISITS: usize = 8;
/// The most sentences in one line, apart from faults.
const MOST_SENTENCES: usize = 12;

/// What to say of an agent that was recorded without its reasons.
pub const NO_REASONS: &str = "Its results were recorded, but not its reasons. \
    `RecordOptions::with_reasons_for` gives them to more agents.";
/// What to say of a moment that a recording lacks.
pub const IN_GAP: &str = "This moment lies in a gap of the recording, as the disk was full or fell behind, or the file is damaged.";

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
        let mut visits = BTreeMap::new();
        let has_room = |result: &&NodeResult| {
            *visits.entry(result.event().node).and_modify(|count| *count += 1).or_insert(1) <= MOST_VISITS
        };
        let lines = Vec::from_iter(results.iter().filter(has_room).take(MOST_LINES).map(NodeResult::line));
        self.left_out += results.len() - lines.len();
        self.shown.extend(lines);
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
    /// What bears on what the agent now does, the tasks that failed, and the logs.
    pub reasons: Lines<'t>,
    /// The checks that led nowhere.
    pub others: Lines<'t>,
}

impl<'t> Why<'t> {
    /// `traces` are those of one agent in one tick, in order.
    pub fn new(traces: impl DoubleEndedIterator<Item = &'t Trace>) -> Self {
        let mut why = Self::default();
        for trace in traces.rev() {
            // An event that is pushed out is a fault, which the rest of the flood must not bury.
            why.reasons.shown.extend(fate_lines(trace, |fate| fate == FateKind::PushedOut));
            let statuses = statuses(trace);
            let is_told = |result: &NodeResult| {
                let event = result.event();
                trace.outline.nodes[event.node].kind.is_leaf() || event.notes.iter().any(is_shown)
            };
            let told = Vec::from_iter(results(trace).rev().filter(is_told));
            // If the whole tree failed, the last to fail had the last word.
            let has_reason = told.iter().any(|result| result.is_reason(&statuses));
            let last_word = told.first().filter(|_| !has_reason).map(|result| result.event);
            let (reasons, rest): (Vec<_>, Vec<_>) = told.into_iter().partition(|result| {
                result.is_reason(&statuses)
                    || result.is_failed_task()
                    || result.is_log()
                    || Some(result.event) == last_word
            });
            why.reasons.add(&reasons);
            why.others.add(&rest);
            for task in &trace.halted_by_reload {
                let topic = Topic::Node(NodeStatus::Halted);
                why.reasons.shown.push(Line::new(topic, name_of(task), "halted", "a reload took it away"));
            }
            why.reasons.shown.extend(fate_lines(trace, |fate| fate != FateKind::PushedOut));
        }
        why
    }
}

/// Returns words such as "In Work, running Carry", or `None` if no task is running. They name the branches
/// that lead down to the tasks, or else the tree. They end with the tasks, as the time that follows them is
/// the tasks' [`beginning`](super::beginning) and not the branch's.
pub fn heading(Watched { outline, running, .. }: &Watched) -> Option<String> {
    let mut tasks =
        Vec::from_iter(running.iter().copied().filter(|&node| outline.nodes[node].kind.is_leaf()));
    tasks.sort_unstable();
    let above = outline.ancestors(*tasks.last()?);
    let mut names = Vec::from_iter(above.filter_map(|node| outline.nodes[node].name.as_deref()));
    names.reverse();
    let branch = if names.is_empty() { outline.call.tree().to_owned() } else { names.join(" › ") };
    let tasks = Vec::from_iter(tasks.iter().map(|&task| name_of(&outline.nodes[task])));
    Some(format!("In {branch}, running {}", tasks.join(" + ")))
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
            Some(&child) => {
                format!(
                    "{parent} stopped at {}{}",
                    outcome(&trace.outline, child, statuses[&child]),
                    last_words(trace, child)
                )
            }
            None => format!("{parent} did not tick its child{}", last_words(trace, ancestor)),
        }
    });
    Line::new(Topic::UnreachedNode, name_of(&nodes[node]), "not reached", &reason.unwrap_or_default())
}

/// Returns, after a semicolon, the last sentence from `node` or from below it. It has the values that decided the result.
fn last_words(trace: &Trace, node: usize) -> String {
    let is_within =
        |event: &&Event| event.node == node || trace.outline.ancestors(event.node).any(|above| above == node);
    let mut events = trace.events.iter().rev().filter(is_within);
    let said = events.find_map(|event| event.notes.iter().find(|note| note.is_sentence()));
    said.map(|said| format!("; {said}")).unwrap_or_default()
}

/// Returns a line for each distinct fate of an event that `is_wanted`, the latest first.
fn fate_lines(trace: &Trace, is_wanted: fn(FateKind) -> bool) -> impl Iterator<Item = Line<'_>> {
    let fates = counted(trace.fates.iter().rev().filter(|event| is_wanted(event.fate)));
    fates.into_iter().take(MOST_FATES).map(|(event, times)| {
        let name = format!("The event {}", event_words(&event.event, event.value));
        Line::new(Topic::Event, &name, &with_times(fate_words(event.fate, &trace.outline), times), "")
    })
}

/// Returns the sentences among `notes`, each once. No fault is left out.
fn sentences(notes: &[Note]) -> Vec<String> {
    let (mut shown, mut left_out) = (Vec::new(), 0);
    for (note, times) in counted(notes.iter().filter(|note| note.is_sentence())) {
        if shown.len() < MOST_SENTENCES || matches!(note, Note::Fault(_)) {
            shown.push(with_times(note.to_string(), times));
        } else {
            left_out += times;
        }
    }
    shown.extend((left_out > 0).then(|| format!("and {left_out} more")));
    shown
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

    fn is_log(&self) -> bool {
        self.event().notes.iter().any(|note| matches!(note, Note::Log(_)))
    }

    fn line(&self) -> Line<'t> {
        let (notes, node) = (&self.event().notes, &self.trace.outline.nodes[self.event().node]);
        let reasons = Vec::from_iter(self.cause().into_iter().chain(sentences(notes))).join("; ");
        let reasons = if reasons.is_empty() { self.whereabouts().unwrap_or_default() } else { reasons };
        let tables = notes.iter().filter_map(|note| match note {
            Note::Table { columns, rows } => {
                Some(Table { columns, rows: &rows[..rows.len().min(MOST_LINES)] })
            }
            _ => None,
        });
        let line = Line::new(Topic::Node(self.status), name_of(node), self.status.word(), &reasons);
        Line { place: Some(&node.place), tables: tables.collect(), ..line }
    }

    /// Returns where the node is written, if its name alone does not tell it from another node.
    fn whereabouts(&self) -> Option<String> {
        let outline = &*self.trace.outline;
        let node = &outline.nodes[self.event().node];
        outline.nodes.iter().find(|other| other.place != node.place && name_of(other) == name_of(node))?;
        let (line, _) = outline.sources.get(&node.place.tree)?.position(node.place.offset);
        Some(format!("on line {line} of {}", node.place.tree))
    }

    fn is_failed_task(&self) -> bool {
        self.status == NodeStatus::Failed
            && self.trace.outline.nodes[self.event().node].kind == NodeKind::Task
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

#[cfg(test)]
mod tests {
    use sortie::{Engine, Host, Leaves, Sources};

    use super::*;

    struct Bistro;

    impl Host for Bistro {
        type Agent<'a> = ();
        type World<'w> = ();
        type Command = ();
    }

    #[test]
    fn log_is_among_the_reasons_and_on_the_timeline_and_a_pick_has_its_table() {
        let tree = r#"Tree(vars: {"table": 0}, root: Fallback([
            Sequence([Log("the tables are {2 + 1}"), Fail]),
            Sequence([Pick(list: [1, 2, 3], into: Var("table"), score: "it"), Idle]),
        ]))"#;
        let mut engine = Engine::new(Leaves::<Bistro>::new());
        _ = engine.load(&Sources::new().with("waiter", tree));
        let waiter = engine.spawn("waiter").unwrap();
        engine.observe(Some(waiter));
        _ = engine.tick(waiter, (), &(), 0.1);
        let traces = Vec::from_iter(engine.take_traces());
        let shown = Why::new(traces.iter()).reasons.shown;
        assert!(shown.iter().any(|line| line.to_string() == "Log succeeded: the tables are 3"), "{shown:?}");
        assert_eq!(shown.iter().find(|line| line.name == "Pick").unwrap().tables[0].rows.len(), 3);
        let record = crate::timeline::Recorder::default().record(0.1, &traces);
        assert_eq!(
            (record.markers, record.notes),
            (vec![crate::timeline::Marker::Log], vec!["the tables are 3".into()])
        );
    }

    #[test]
    fn flood_of_events_takes_few_lines_and_its_loss_comes_first() {
        let tree =
            r#"Tree(vars: {"tips": 0}, root: On(event: "tip", child: Add(var: Var("tips"), amount: 1)))"#;
        let mut engine = Engine::new(Leaves::<Bistro>::new().event(("tip", "A guest has left a coin.")));
        _ = engine.load(&Sources::new().with("waiter", tree));
        let waiter = engine.spawn("waiter").unwrap();
        engine.observe(Some(waiter));
        (0..100).for_each(|_| engine.send(waiter, "tip").unwrap());
        _ = engine.tick(waiter, (), &(), 0.1);
        let traces = Vec::from_iter(engine.take_traces());
        let Lines { shown, left_out } = Why::new(traces.iter()).reasons;
        let lines = Vec::from_iter(shown.iter().map(Line::to_string));
        assert_eq!(lines[0], "The event tip was pushed out by newer events (36 times)");
        assert!(lines[1].ends_with("; took tip (64 times)"), "{lines:?}");
        assert!(lines.contains(&"The event tip was taken by On (64 times)".to_owned()), "{lines:?}");
        assert_eq!(left_out, 64 - MOST_VISITS);
    }
}
