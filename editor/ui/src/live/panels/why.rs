//! Why the selected agent did what it did on the tick that is shown.

use std::collections::BTreeMap;

use egui::text::LayoutJob;
use egui::{
    CollapsingHeader, Color32, Frame, Grid, Label, RichText, ScrollArea, Sense, TextFormat, TextStyle, Ui,
};
use sortie::{Event, HaltCause, Happening, NodeKind, Note, Outline, Place, Trace};
use sortie_language::wording::count;
use sortie_sim::timeline::{
    Loss, NodeKey, NodeStatus, Recorder, event_words, fate_words, keys_at, name_of, statuses,
};

use crate::icons::dot;
use crate::live::game::{Order, Overview};
use crate::live::stretches::beginning;
use crate::theme;

/// The most lines listed for one tick, so that a huge tree costs no frames.
const MOST_LINES: usize = 200;

/// The most fates of events listed for one tick.
const MOST_FATES: usize = 8;

/// One node's result, with its reasons.
struct Line<'t> {
    trace: &'t Trace,
    /// An index into the trace's events.
    event: usize,
    status: NodeStatus,
}

pub(super) fn why_ui(
    ui: &mut Ui,
    overview: &Overview,
    node: Option<&Place>,
    orders: &mut Vec<Order>,
    focus: &mut Option<Place>,
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 15.0;
    if let Some(loss) = &overview.loss {
        loss_ui(ui, overview, loss, orders);
        if overview.now >= loss.tick {
            return;
        }
    }
    if overview.traces_now().next().is_none() {
        ui.weak(match (&overview.title, &overview.watched) {
            (None, _) => "Select an agent to see what it does, and why.",
            (_, None) => "It runs no tree on this tick.",
            _ if overview.now == overview.first => "It has not been ticked yet. Step or play.",
            _ => "It has not been ticked lately.",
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
    branch_ui(ui, overview, orders);
    // The last thing that happened comes first, as it is the outcome, and the rest led to it.
    let mut others = Vec::new();
    for trace in overview.traces_now().rev() {
        let statuses = statuses(trace);
        let is_leaf = |line: &Line| trace.outline.nodes[line.event().node].kind.is_leaf();
        let told = lines(trace).rev().filter(|line| is_leaf(line) || line.event().notes.iter().any(is_shown));
        let (mut reasons, mut rest): (Vec<_>, Vec<_>) = told.partition(|line| line.is_reason(&statuses));
        // The whole tree failed, and the last to fail had the last word.
        if reasons.is_empty() && !rest.is_empty() {
            reasons.push(rest.remove(0));
        }
        lines_ui(ui, &reasons, |line| theme::status_colour(line.status), overview.is_paused, focus);
        for task in &trace.halted_by_reload {
            text_line(ui, theme::halted(), name_of(task), "halted", "a reload took it away");
        }
        for event in trace.fates.iter().rev().take(MOST_FATES) {
            let name = format!("The event {}", event_words(&event.event, event.value));
            text_line(ui, theme::accent(), &name, &fate_words(event.fate, &trace.outline), "");
        }
        others.append(&mut rest);
    }
    if !others.is_empty() {
        let title =
            RichText::new(format!("{} that led nowhere", count(others.len(), "check"))).color(theme::muted());
        // These fail on every tick of a healthy agent, so they get no colour of alarm.
        let body = |ui: &mut Ui| lines_ui(ui, &others, |_| theme::faint(), overview.is_paused, focus);
        CollapsingHeader::new(title).id_salt("other checks").show_unindented(ui, body);
    }
}

/// Returns false for the notes that are for the view to draw.
fn is_shown(note: &Note) -> bool {
    note.is_sentence() || matches!(note, Note::Table { .. })
}

fn lines_ui(
    ui: &mut Ui,
    lines: &[Line],
    colour: fn(&Line) -> Color32,
    has_tables: bool,
    focus: &mut Option<Place>,
) {
    lines.iter().take(MOST_LINES).for_each(|line| line.ui(ui, colour(line), has_tables, focus));
    if lines.len() > MOST_LINES {
        ui.weak(format!("and {} more; select a node to see its own", lines.len() - MOST_LINES));
    }
}

fn loss_ui(ui: &mut Ui, overview: &Overview, loss: &Loss, orders: &mut Vec<Order>) {
    let when =
        overview.seconds_at(loss.tick).map(|seconds| format!(" at {seconds:.2} s")).unwrap_or_default();
    let is_lost = overview.now >= loss.tick;
    let what = format!("{}{when} {}", loss.label, loss.cause);
    let text = if is_lost {
        let mut letters = what.trim_end().chars();
        let capital: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
        RichText::new(format!("{capital}{}.", letters.as_str())).color(theme::text())
    } else {
        RichText::new(format!("Later: {}.", what.trim_end())).color(theme::muted())
    };
    ui.add(Label::new(text).wrap());
    ui.add_space(3.0);
    if is_lost && overview.rewinds && ui.button("Go to the seconds before").clicked() {
        orders.push(Order::Seek(loss.lead_up));
    }
}

/// The named branches that lead down to what is running, and a way to the tick on which that began.
fn branch_ui(ui: &mut Ui, overview: &Overview, orders: &mut Vec<Order>) {
    let Some(watched) = &overview.watched else { return };
    let nodes = &watched.outline.nodes;
    let Some(&task) = watched.running.iter().filter(|&&node| nodes[node].kind.is_leaf()).max() else {
        return;
    };
    let mut names: Vec<&str> =
        ancestors(&watched.outline, task).filter_map(|node| nodes[node].name.as_deref()).collect();
    names.reverse();
    let branch = if names.is_empty() { watched.outline.call.tree().to_owned() } else { names.join(" › ") };
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(format!("In {branch}")).color(theme::strong()));
        let Some(began) = beginning(&overview.history, overview.now) else { return };
        let (since, hint) = match began.is_exact {
            true => ("since", "Go to the tick on which it began"),
            false => ("since before", "It began before the first tick that is recorded. Go to that tick"),
        };
        if ui.link(format!("{since} {:.2} s", began.seconds)).on_hover_text(hint).clicked() {
            orders.push(Order::Seek(began.tick));
        }
    });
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
    if last != Some(overview.traced_tick()) {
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
    visits
        .iter()
        .filter(|(tick, _)| Some(*tick) == last)
        .for_each(|(_, line)| line.ui(ui, theme::status_colour(line.status), true, focus));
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
                || ancestors(outline, node).any(|above| stands(above, statuses.get(&above))))
    }

    /// Tables would make the list jump about in play, so they wait for a pause.
    fn ui(&self, ui: &mut Ui, colour: Color32, has_tables: bool, focus: &mut Option<Place>) {
        let (event, node) = (self.event(), &self.trace.outline.nodes[self.event().node]);
        let texts = event.notes.iter().filter(|note| note.is_sentence()).map(Note::to_string);
        let reasons: Vec<String> = self.cause().into_iter().chain(texts).collect();
        if text_line(ui, colour, name_of(node), self.status.word(), &reasons.join("; ")) {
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
        let notes = &leaf.event().notes;
        let fault = notes.iter().find(|note| matches!(note, Note::Fault(_)));
        Some(match fault.or_else(|| notes.iter().find(|note| note.is_sentence())) {
            Some(said) => format!("{outcome} ({said})"),
            None => outcome,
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
