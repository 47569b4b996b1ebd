//! Why the selected agent did what it did on the tick that is shown.

use egui::text::LayoutJob;
use egui::{
    CollapsingHeader, Color32, Frame, Grid, Label, RichText, ScrollArea, Sense, TextFormat, TextStyle, Ui,
};
use sortie::{Place, Trace};
use sortie_language::wording::count;
use sortie_sim::timeline::why::{
    IN_GAP, Line, Lines, NO_REASONS, Table, Topic, Why, heading, not_reached, visits,
};
use sortie_sim::timeline::{Loss, NodeKey, NodeStatus, Recorder, beginning, keys_at};

use crate::icons::dot;
use crate::live::game::{GameRequest, Overview};
use crate::theme;
use crate::widgets::as_sentence;

pub(super) fn why_ui(
    ui: &mut Ui,
    overview: &Overview,
    node: Option<&Place>,
    orders: &mut Vec<GameRequest>,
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
    // Damage makes a gap of some seconds in the timeline, and a moment among those may yet be whole.
    if overview.traces.is_empty() && overview.gaps.iter().any(|gap| gap.contains(&overview.now)) {
        ui.weak(IN_GAP);
        return;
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
    heading_ui(ui, overview, orders);
    let Why { reasons, others } = Why::new(overview.traces_now());
    lines_ui(ui, &reasons, topic_colour, overview, focus);
    if others.count() > 0 {
        let title = RichText::new(format!("{} that led nowhere", count(others.count(), "check")))
            .color(theme::muted());
        // These fail on every tick of a healthy agent, so they get no colour of alarm.
        let body = |ui: &mut Ui| lines_ui(ui, &others, |_| theme::faint(), overview, focus);
        CollapsingHeader::new(title).id_salt("other checks").show_unindented(ui, body);
    }
    if overview.lacks_reasons {
        ui.add(Label::new(RichText::new(NO_REASONS).weak()).wrap());
    }
}

fn topic_colour(topic: Topic) -> Color32 {
    match topic {
        Topic::Node(status) => theme::status_colour(status),
        Topic::UnreachedNode => theme::faint(),
        Topic::Event => theme::accent(),
    }
}

fn lines_ui(
    ui: &mut Ui,
    lines: &Lines,
    colour: fn(Topic) -> Color32,
    overview: &Overview,
    focus: &mut Option<Place>,
) {
    for (index, line) in lines.shown.iter().enumerate() {
        line_ui(ui, overview, (index, line), colour(line.topic), overview.is_paused, focus);
    }
    if lines.left_out > 0 {
        ui.weak(format!("and {} more; select a node to see its own", lines.left_out));
    }
}

fn loss_ui(ui: &mut Ui, overview: &Overview, loss: &Loss, orders: &mut Vec<GameRequest>) {
    let when =
        overview.seconds_at(loss.tick).map(|seconds| format!(" at {seconds:.2} s")).unwrap_or_default();
    let is_lost = overview.now >= loss.tick;
    let what = format!("{}{when} {}", loss.label, loss.cause);
    let text = if is_lost {
        RichText::new(as_sentence(&what)).color(theme::text())
    } else {
        RichText::new(format!("Later: {}.", what.trim_end())).color(theme::muted())
    };
    ui.add(Label::new(text).wrap());
    ui.add_space(3.0);
    if is_lost && overview.rewinds && ui.button("Go to the seconds before").clicked() {
        orders.push(GameRequest::Seek(loss.lead_up));
    }
}

/// The branch and its running tasks, and a way to the tick on which those tasks began.
fn heading_ui(ui: &mut Ui, overview: &Overview, orders: &mut Vec<GameRequest>) {
    let Some(heading) = overview.watched.as_ref().and_then(heading) else { return };
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(heading).color(theme::strong()));
        let Some(began) = beginning(&overview.history, overview.now) else { return };
        let (since, hint) = match began.is_exact {
            true => ("since", "Go to the tick on which it began"),
            false => ("since before", "It began before the first tick that is recorded. Go to that tick"),
        };
        if ui.link(format!("{since} {:.2} s", began.seconds)).on_hover_text(hint).clicked() {
            orders.push(GameRequest::Seek(began.tick));
        }
    });
}

/// The selected node on this tick, or else why it was not reached and its last visit.
fn node_ui(ui: &mut Ui, overview: &Overview, key: NodeKey, focus: &mut Option<Place>) {
    let mut recorder = Recorder::default();
    let mut index_in = |trace: &Trace| recorder.keys(&trace.outline).iter().position(|&other| other == key);
    let has_result = |trace: &Trace, node: usize| {
        trace.events.iter().any(|event| event.node == node && NodeStatus::after(event.what).is_some())
    };
    let reached = overview.traces.iter().filter_map(|(tick, trace)| {
        index_in(trace).filter(|&node| has_result(trace, node)).map(|node| (*tick, &**trace, node))
    });
    let reached = Vec::from_iter(reached);
    let last = reached.last().map(|&(tick, ..)| tick);
    if last != Some(overview.traced_tick()) {
        match overview.traces_now().find_map(|trace| Some((trace, index_in(trace)?))) {
            Some((trace, node)) => {
                line_ui(ui, overview, (0, &not_reached(trace, node)), theme::faint(), false, focus)
            }
            None => drop(ui.weak("The selected node was not in the tree on this tick.")),
        }
        if let Some(seconds) = last.and_then(|tick| overview.seconds_at(tick)) {
            ui.label(
                RichText::new(format!("Its last visit, at {seconds:.2} s:")).small().color(theme::muted()),
            );
        }
    }
    let of_last = reached.into_iter().filter(|&(tick, ..)| Some(tick) == last);
    for (index, line) in of_last.flat_map(|(_, trace, node)| visits(trace, node)).enumerate() {
        line_ui(ui, overview, (index, &line), topic_colour(line.topic), true, focus);
    }
}

/// Shows the line at `index` of its list. Tables would make the list jump about in play, so they wait for a
/// pause.
fn line_ui(
    ui: &mut Ui,
    overview: &Overview,
    (index, line): (usize, &Line),
    colour: Color32,
    has_tables: bool,
    focus: &mut Option<Place>,
) {
    if text_line(
        ui,
        colour,
        &overview.with_names(&line.name),
        &line.result,
        &overview.with_names(&line.reasons),
    ) && line.place.is_some()
    {
        *focus = line.place.cloned();
    }
    for (number, table) in line.tables.iter().enumerate().filter(|_| has_tables) {
        ui.push_id((index, number), |ui| table_ui(ui, overview, table));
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

fn table_ui(ui: &mut Ui, overview: &Overview, &Table { columns, rows }: &Table) {
    ScrollArea::horizontal().show(ui, |ui| {
        Grid::new("table").striped(true).min_col_width(8.0).spacing([12.0, 1.0]).show(ui, |ui| {
            let rows = rows.iter().map(|row| (row.as_slice(), theme::text()));
            for (cells, colour) in std::iter::once((columns, theme::muted())).chain(rows) {
                ui.label("");
                for cell in cells {
                    ui.add(
                        Label::new(RichText::new(overview.with_names(cell)).small().color(colour)).extend(),
                    );
                }
                ui.end_row();
            }
        });
    });
}
