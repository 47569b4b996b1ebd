//! Why the selected agent did what it did on the tick that is shown.

use egui::text::LayoutJob;
use egui::{Color32, Frame, Grid, Label, RichText, ScrollArea, Sense, TextFormat, TextStyle, Ui};
use sortie::{Event, HaltCause, Happening, NodeKind, Note, Outline, Place, Trace};

use crate::icons::dot;
use crate::live::game::Overview;
use crate::live::history::NodeStatus;
use crate::live::history::{NodeKey, Recorder, keys_at, name_of, statuses};
use crate::theme;

/// The most lines listed for one tick, so that a huge tree costs no frames.
const MOST_LINES: usize = 200;

/// One node's result, with its reasons.
struct Line<'t> {
    trace: &'t Trace,
    /// An index into the trace's events.
    event: usize,
    status: NodeStatus,
}

pub(super) fn why_ui(ui: &mut Ui, overview: &Overview, node: Option<&Place>, focus: &mut Option<Place>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 15.0;
    if overview.traces_now().next().is_none() {
        ui.weak(match (&overview.title, &overview.watched) {
            (None, _) => "Select an agent to see what it does, and why.",
            (_, None) => "It runs no tree on this tick.",
            _ => "It has not been ticked yet. Step or play.",
        });
        return;
    }
    let keys = overview.outline().zip(node).map(|(outline, place)| keys_at(outline, place));
    for key in keys.into_iter().flatten() {
        Frame::new().fill(theme::raised()).corner_radius(4).inner_margin(6).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.push_id(key, |ui| node_ui(ui, overview, key, focus));
        });
        ui.add_space(3.0);
    }
    // The last thing that happened comes first, as it is the outcome, and the rest led to it.
    for trace in overview.traces_now().rev() {
        for task in &trace.halted_by_reload {
            text_line(ui, NodeStatus::Halted.colour(), name_of(task), "halted", "a reload took it away");
        }
        let is_leaf = |line: &Line| trace.outline.nodes[line.event().node].kind.is_leaf();
        let mut lines = lines(trace).rev().filter(|line| is_leaf(line) || !line.event().notes.is_empty());
        lines.by_ref().take(MOST_LINES).for_each(|line| line.ui(ui, overview.is_paused, focus));
        if let more @ 1.. = lines.count() {
            ui.weak(format!("and {more} more; select a node to see its own"));
        }
    }
}

/// The selected node on this tick, or else why it was not reached and its last visit.
fn node_ui(ui: &mut Ui, overview: &Overview, key: NodeKey, focus: &mut Option<Place>) {
    let mut recorder = Recorder::default();
    let mut index_in = |trace: &Trace| recorder.keys(&trace.outline).iter().position(|&other| other == key);
    let mut visits = Vec::new();
    for (tick, trace) in &overview.traces {
        let node = index_in(trace);
        visits.extend(lines(trace).filter(|line| Some(line.event().node) == node).map(|line| (*tick, line)));
    }
    let last = visits.last().map(|(tick, _)| *tick);
    if last != Some(overview.now) {
        match overview.traces_now().find_map(|trace| Some((trace, index_in(trace)?))) {
            Some((trace, node)) => {
                let name = name_of(&trace.outline.nodes[node]);
                text_line(ui, theme::faint(), name, "not reached", &why_not_reached(trace, node));
            }
            None => drop(ui.weak("The selected node was not in the tree on this tick.")),
        }
        if let Some(seconds) = last.and_then(|tick| overview.seconds_at(tick)) {
            ui.label(
                RichText::new(format!("Its last visit, at {seconds:.2} s:")).small().color(theme::muted()),
            );
        }
    }
    visits.iter().filter(|(tick, _)| Some(*tick) == last).for_each(|(_, line)| line.ui(ui, true, focus));
}

fn why_not_reached(trace: &Trace, node: usize) -> String {
    let (statuses, nodes) = (statuses(trace), &trace.outline.nodes);
    let visited = |node: &usize| statuses.get(node).is_some_and(|&status| status != NodeStatus::Halted);
    let Some(ancestor) = ancestors(&trace.outline, node).find(visited) else { return String::new() };
    let last_child = statuses.keys().rfind(|&child| nodes[*child].parent == Some(ancestor) && visited(child));
    let parent = name_of(&nodes[ancestor]);
    match last_child {
        Some(child) => format!("{parent} stopped at {}", outcome(&trace.outline, *child, statuses[child])),
        None => format!("{parent} did not tick its child"),
    }
}

fn ancestors(outline: &Outline, node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(outline.nodes[node].parent, |&node| outline.nodes[node].parent)
}

fn outcome(outline: &Outline, node: usize, status: NodeStatus) -> String {
    let verb = match status {
        NodeStatus::Running => "is running",
        NodeStatus::Halted => "was halted",
        other => other.word(),
    };
    format!("{}, which {verb}", name_of(&outline.nodes[node]))
}

fn lines(trace: &Trace) -> impl DoubleEndedIterator<Item = Line<'_>> {
    let events = trace.events.iter().enumerate();
    events.filter_map(move |(event, what)| Some(Line { trace, event, status: NodeStatus::after(what.what)? }))
}

impl Line<'_> {
    fn event(&self) -> &Event {
        &self.trace.events[self.event]
    }

    /// Tables would make the list jump about in play, so they wait for a pause.
    fn ui(&self, ui: &mut Ui, has_tables: bool, focus: &mut Option<Place>) {
        let (event, node) = (self.event(), &self.trace.outline.nodes[self.event().node]);
        let texts = event.notes.iter().filter_map(|note| match note {
            Note::Text(text) => Some(text.clone()),
            _ => None,
        });
        let reasons: Vec<String> = self.cause().into_iter().chain(texts).collect();
        if text_line(ui, self.status.colour(), name_of(node), self.status.word(), &reasons.join("; ")) {
            *focus = Some(node.place.clone());
        }
        for (index, note) in event.notes.iter().enumerate().filter(|_| has_tables) {
            if let Note::Table { columns, rows } = note {
                ui.push_id((self.event, index), |ui| table_ui(ui, columns, rows));
            }
        }
    }

    /// What halted it, or the child that gave it its result.
    fn cause(&self) -> Option<String> {
        let (outline, node) = (&*self.trace.outline, self.event().node);
        match self.event().what {
            Happening::Halt(HaltCause::Node(other)) if outline.nodes[other].kind == NodeKind::Task => {
                let branch = ancestors(outline, other)
                    .take_while(|&above| ancestors(outline, node).all(|own| own != above));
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

    /// The last leaf below `node` to give a result before this line, with what it said.
    fn last_leaf_under(&self, node: usize) -> Option<String> {
        let outline = &*self.trace.outline;
        let mut earlier = lines(self.trace).rev().skip_while(|line| line.event >= self.event);
        let leaf = earlier.find(|line| {
            let leaf = line.event().node;
            line.status != NodeStatus::Halted
                && outline.nodes[leaf].kind.is_leaf()
                && ancestors(outline, leaf).any(|above| above == node)
        })?;
        let outcome = outcome(outline, leaf.event().node, leaf.status);
        Some(match leaf.event().notes.first() {
            Some(Note::Text(said)) => format!("{outcome} ({said})"),
            _ => outcome,
        })
    }
}

/// True if it was clicked.
fn text_line(ui: &mut Ui, colour: Color32, name: &str, result: &str, reasons: &str) -> bool {
    let (font, mut text) = (TextStyle::Body.resolve(ui.style()), LayoutJob::default());
    text.append(&format!("{name} "), 0.0, TextFormat::simple(font.clone(), theme::text()));
    text.append(result, 0.0, TextFormat::simple(font.clone(), theme::mix(colour, theme::muted(), 0.3)));
    if !reasons.is_empty() {
        text.append(&format!(": {reasons}"), 0.0, TextFormat::simple(font, theme::muted()));
    }
    let line = ui.horizontal_top(|ui| {
        dot(ui, colour);
        ui.add(Label::new(text).wrap().sense(Sense::CLICK)).on_hover_cursor(egui::CursorIcon::PointingHand)
    });
    line.inner.clicked()
}

fn table_ui(ui: &mut Ui, columns: &[String], rows: &[Vec<String>]) {
    ScrollArea::horizontal().show(ui, |ui| {
        Grid::new("table").striped(true).min_col_width(8.0).spacing([12.0, 1.0]).show(ui, |ui| {
            let rows = rows.iter().take(MOST_LINES).map(|row| (row.as_slice(), theme::text()));
            for (cells, colour) in std::iter::once((columns, theme::muted())).chain(rows) {
                ui.label("");
                for cell in cells {
                    ui.add(Label::new(RichText::new(cell).small().color(colour)).extend());
                }
                ui.end_row();
            }
        });
    });
}
