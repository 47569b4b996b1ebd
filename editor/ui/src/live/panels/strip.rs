//! Paints the timeline's lanes: the ruler, tasks, markers, events, the selected node and the ghost.

use egui::{Align2, Color32, FontId, Painter, Rangef, Rect, Shape, Stroke, pos2, vec2};
use sortie_sim::timeline::{Activity, History, NodeKey, TickRecord, continues};

use super::task_colours::TaskColours;
use crate::live::game::Overview;
use crate::live::marker::{Symbol, kinds_in};
use crate::theme;

pub(super) const HEIGHT: f32 = 66.0;
/// From the top of the strip, in points.
const RULER: Rangef = Rangef { min: 0.0, max: 14.0 };
const TASKS: Rangef = Rangef { min: 14.0, max: 30.0 };
const MARKERS: Rangef = Rangef { min: 31.0, max: 40.0 };
const EVENTS: Rangef = Rangef { min: 40.0, max: 48.0 };
const NODE: Rangef = Rangef { min: 49.0, max: 52.0 };
const GHOST: Rangef = Rangef { min: 53.0, max: 66.0 };
/// Room at each end for the playhead.
const MARGIN: f32 = 5.0;

/// The most sentences in a tooltip.
const MOST_NOTES: usize = 12;

/// Where ticks lie across the strip.
pub(super) struct Axis {
    pub(super) rect: Rect,
    pub(super) left: f64,
    pub(super) ticks: f64,
}

impl Axis {
    fn width(&self) -> f64 {
        f64::from(self.rect.width() - 2.0 * MARGIN).max(1.0)
    }

    fn x(&self, tick: u64) -> f32 {
        self.rect.left() + MARGIN + ((tick as f64 - self.left) / self.ticks * self.width()) as f32
    }

    pub(super) fn tick_at(&self, x: f32) -> u64 {
        (self.left + f64::from(x - self.rect.left() - MARGIN) / self.width() * self.ticks).round() as u64
    }

    fn records<'h>(&self, history: &'h History) -> impl Iterator<Item = (u64, &'h TickRecord)> + use<'h> {
        let in_view = (self.left as u64).saturating_sub(1)..=(self.left + self.ticks) as u64 + 1;
        history.range(in_view).map(|(&tick, record)| (tick, record))
    }

    /// At least a point wide, so that a single tick shows.
    fn block(&self, from: u64, to: u64, lane: Rangef) -> Rect {
        let (left, top) = (self.x(from), self.rect.top());
        Rect::from_x_y_ranges(left..=self.x(to).max(left + 1.0), top + lane.min..=top + lane.max)
    }
}

pub(super) fn paint(painter: &Painter, overview: &Overview, axis: &Axis, node: &[NodeKey]) {
    painter.rect_filled(axis.rect, 4.0, theme::backdrop());
    painter.rect_filled(axis.block(overview.first, overview.last, TASKS), 0.0, theme::panel());
    paint_ruler(painter, overview, axis);
    if overview.is_running && !overview.rewinds && overview.history.len() <= 1 {
        let (at, hint) =
            (axis.rect.center(), "This agent's past begins now. Tick Record to keep every agent's.");
        painter.text(at, Align2::CENTER_CENTER, hint, FontId::proportional(11.0), theme::muted());
    }
    let colours = TaskColours::of([&overview.history, &overview.ghost]);
    paint_tasks(painter, axis, (&overview.history, &colours), TASKS, 1.0);
    paint_tasks(painter, axis, (&overview.ghost, &colours), GHOST, 0.5);
    paint_gaps(painter, overview, axis);
    if overview.is_loading {
        let (at, hint) = (axis.rect.center_bottom(), "Loading this agent's timeline…");
        painter.text(at, Align2::CENTER_BOTTOM, hint, FontId::proportional(11.0), theme::text());
    }
    if let Some((&from, _)) = overview.ghost.first_key_value() {
        let at = axis.block(from, from, GHOST).left_center() - vec2(5.0, 0.0);
        let text =
            painter.layout_no_wrap("old future".to_owned(), FontId::proportional(11.0), theme::muted());
        if at.x - text.size().x > axis.rect.left() && at.x < axis.rect.right() {
            painter.galley(Align2::RIGHT_CENTER.anchor_size(at, text.size()).min, text, theme::muted());
        }
    }
    for marker in kinds_in(axis.records(&overview.history).map(|(_, record)| record)) {
        let ticks = axis.records(&overview.history).filter(|(_, record)| record.markers.contains(marker));
        let (symbol, lane) = (Symbol::of(marker), if marker.is_of_event() { EVENTS } else { MARKERS });
        for x in spaced(ticks.map(|(tick, _)| axis.x(tick)), symbol.room, |&x| x) {
            symbol.paint(painter, pos2(x, axis.rect.top() + lane.center()));
        }
    }
    let status = |record: &TickRecord| node.iter().find_map(|key| record.activity.statuses.get(key).copied());
    for (from, to, record) in runs(axis.records(&overview.history), |a, b| status(a) == status(b)) {
        if let Some(colour) = status(record).map(theme::status_colour) {
            painter.rect_filled(axis.block(from, to, NODE), 0.0, colour.gamma_multiply(0.8));
        }
    }
    for &(tick, _) in &overview.inputs {
        Symbol::input().paint(painter, pos2(axis.x(tick), axis.rect.top() + RULER.max));
    }
    let (x, top) = (axis.x(overview.now), axis.rect.top());
    let future = axis.block(overview.now, overview.last, Rangef::new(TASKS.min, NODE.max));
    painter.rect_filled(future, 0.0, theme::backdrop().gamma_multiply(0.35));
    painter.vline(x, axis.rect.y_range(), Stroke::new(1.5, theme::text()));
    let head = vec![pos2(x - 4.5, top), pos2(x + 4.5, top), pos2(x, top + 6.0)];
    painter.add(Shape::convex_polygon(head, theme::text(), Stroke::NONE));
}

/// Paints a band over each stretch that a recording lacks, or that is damaged.
fn paint_gaps(painter: &Painter, overview: &Overview, axis: &Axis) {
    for gap in &overview.gaps {
        let lanes = Rangef::new(TASKS.min, NODE.max);
        let block = axis.block(*gap.start(), gap.end().saturating_add(1), lanes).intersect(axis.rect);
        if block.is_positive() {
            painter.rect_filled(block, 0.0, theme::mix(theme::backdrop(), theme::warning(), 0.25));
        }
        if block.width() > 30.0 {
            painter.text(
                block.center(),
                Align2::CENTER_CENTER,
                "gap",
                FontId::proportional(11.0),
                theme::text(),
            );
        }
    }
}

/// Paints a bar for each run of a task. A task that starts again gets a new bar, but shares its label.
fn paint_tasks(
    painter: &Painter,
    axis: &Axis,
    (history, colours): (&History, &TaskColours),
    lane: Rangef,
    strength: f32,
) {
    for (from, to, record) in runs(axis.records(history), continues) {
        let block = axis.block(from, to, lane).intersect(axis.rect);
        // A seam parts two runs of one task.
        let fill = block.with_max_x(block.right() - if block.width() > 4.0 { 1.0 } else { 0.0 });
        painter.rect_filled(fill, 0.0, colours.of_bar(&record.activity).gamma_multiply(strength));
    }
    for (from, to, record) in
        runs(axis.records(history), |a, b| a.activity.task_nodes == b.activity.task_nodes)
    {
        let block = axis.block(from, to, lane).intersect(axis.rect);
        if block.width() > 24.0 {
            paint_label(painter, block, &record.activity, theme::text().gamma_multiply(strength.sqrt()));
        }
    }
}

/// Returns those of `items`, which go from left to right, that leave `room` after the one before.
fn spaced<T>(items: impl Iterator<Item = T>, room: f32, x_of: impl Fn(&T) -> f32) -> impl Iterator<Item = T> {
    let mut last = f32::NEG_INFINITY;
    items.filter(move |item| {
        let x = x_of(item);
        let is_clear = x - last >= room;
        last = if is_clear { x } else { last };
        is_clear
    })
}

/// Returns the stretches of ticks in which each record `goes_on` from the one before. Each has its first
/// tick, the tick after its last, and its last record.
fn runs<'h>(
    records: impl Iterator<Item = (u64, &'h TickRecord)>,
    goes_on: impl Fn(&TickRecord, &TickRecord) -> bool,
) -> Vec<(u64, u64, &'h TickRecord)> {
    let mut runs: Vec<(u64, u64, &TickRecord)> = Vec::new();
    for (tick, record) in records {
        match runs.last_mut() {
            Some((_, end, last)) if *end == tick && goes_on(last, record) => {
                (*end, *last) = (tick + 1, record)
            }
            _ => runs.push((tick, tick + 1, record)),
        }
    }
    runs
}

/// Returns the tasks, after their branch if that has a name.
fn label_of(Activity { tasks, branch, .. }: &Activity) -> String {
    if branch.is_empty() || branch == tasks { tasks.clone() } else { format!("{branch} › {tasks}") }
}

/// Paints the longest label that fits, or else nothing: the tooltip has it all.
fn paint_label(painter: &Painter, block: Rect, activity: &Activity, colour: Color32) {
    let lay_out = |text: &str| painter.layout_no_wrap(text.to_owned(), FontId::proportional(11.0), colour);
    let (whole, tasks) = (label_of(activity), activity.tasks.as_str());
    let texts = [whole.as_str(), tasks, tasks.split(" + ").next().unwrap_or(tasks)];
    if let Some(text) = texts.into_iter().map(lay_out).find(|text| text.size().x + 6.0 < block.width()) {
        painter.galley(block.left_center() + vec2(4.0, -text.size().y / 2.0), text, colour);
    }
}

fn paint_ruler(painter: &Painter, overview: &Overview, axis: &Axis) {
    for (tick, seconds) in ruler_marks(overview, axis) {
        let (x, top) = (axis.x(tick), axis.rect.top());
        painter.vline(x, top + 3.0..=top + RULER.max, Stroke::new(1.0, theme::line()));
        if x + 36.0 < axis.rect.right() {
            let (at, text) = (pos2(x + 3.0, top + 1.0), format!("{} s", (seconds * 1000.0).round() / 1000.0));
            painter.text(at, Align2::LEFT_TOP, text, FontId::proportional(10.0), theme::muted());
        }
    }
}

/// Round times, far enough apart for their labels, each with its tick.
fn ruler_marks(overview: &Overview, axis: &Axis) -> Vec<(u64, f64)> {
    let round_gap = |tick_seconds: f64| {
        let least = tick_seconds * (axis.ticks * 56.0 / axis.width()).max(1.0);
        let decade = 10_f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0]
            .map(|times| times * decade)
            .into_iter()
            .find(|&gap| gap >= least)
            .unwrap_or(10.0 * decade)
    };
    if let Some(unit) = overview.tick_seconds.filter(|_| !overview.is_recorded) {
        let gap = round_gap(unit);
        let marks = (axis.left * unit / gap).ceil() as u64..=((axis.left + axis.ticks) * unit / gap) as u64;
        return marks.map(|mark| ((mark as f64 * gap / unit).round() as u64, mark as f64 * gap)).collect();
    }
    // A game's ticks may be uneven, so a mark goes on the tick that passes its time.
    let times: Vec<(u64, f64)> =
        axis.records(&overview.history).map(|(tick, record)| (tick, record.time)).collect();
    // A game's clock jumps either way when it restores a save, and such a jump does not move the median.
    let mut lengths: Vec<f64> = times.windows(2).map(|pair| pair[1].1 - pair[0].1).collect();
    lengths.retain(|&length| length > 0.0);
    lengths.sort_by(f64::total_cmp);
    let Some(&median) = lengths.get(lengths.len() / 2) else { return Vec::new() };
    let gap = round_gap(median);
    let mark = |time: f64| (time / gap + 1e-6).floor();
    let passing = times.windows(2).filter(|pair| mark(pair[1].1) > mark(pair[0].1));
    let marks = passing.map(|pair| (pair[1].0, mark(pair[1].1) * gap));
    spaced(marks, 36.0, |(tick, _)| axis.x(*tick)).collect()
}

/// What happened within a few points of `x`.
pub(super) fn describe(overview: &Overview, axis: &Axis, x: f32) -> String {
    let (tick, near) = (axis.tick_at(x), axis.tick_at(x - 4.0)..=axis.tick_at(x + 4.0));
    let tasks = |history: &History| history.get(&tick).map(|record| label_of(&record.activity));
    let mut lines = Vec::new();
    if overview.gaps.iter().any(|gap| gap.contains(&tick)) {
        lines.push("A gap: the disk was full or fell behind, or the file is damaged here.".to_owned());
    } else if let Some(seconds) = overview.seconds_at(tick).filter(|_| overview.recorded().contains(&tick)) {
        lines.push(format!("{seconds:.2} s  {}", tasks(&overview.history).unwrap_or_default()));
    }
    let records = || overview.history.range(near.clone()).map(|(_, record)| record);
    for marker in kinds_in(records()).into_iter().filter(|marker| !marker.is_of_event()) {
        match records().flat_map(|record| &record.markers).filter(|&other| other == marker).count() {
            1 => lines.push(marker.label().to_owned()),
            times => lines.push(format!("{} {times} times", marker.label())),
        }
    }
    lines.extend(records().flat_map(|record| record.notes.iter().cloned()).take(MOST_NOTES));
    lines.extend(
        overview.inputs.iter().filter(|(tick, _)| near.contains(tick)).map(|(_, what)| what.to_string()),
    );
    lines.dedup();
    lines.extend(tasks(&overview.ghost).map(|tasks| format!("In the old future: {tasks}")));
    lines.push("Drag to go back, scroll to zoom.".to_owned());
    lines.join("\n")
}

#[test]
fn a_burst_of_marks_is_thinned_so_that_none_overlaps() {
    let burst = (0..20).map(|x| x as f32).chain([100.0]);
    assert_eq!(spaced(burst, 8.0, |&x| x).collect::<Vec<_>>(), [0.0, 8.0, 16.0, 100.0]);
}

#[test]
fn the_ruler_has_marks_on_both_sides_of_a_clock_that_goes_back() {
    let mut recorder = sortie_sim::timeline::Recorder::default();
    let seconds = |tick: u64| tick as f64 * 0.1 + if tick < 200 { 500.0 } else { 0.0 };
    let history = (0..400).map(|tick| (tick, recorder.record(seconds(tick), []))).collect();
    let axis =
        Axis { rect: Rect::from_min_size(pos2(0.0, 0.0), vec2(1000.0, HEIGHT)), left: 0.0, ticks: 400.0 };
    let marks = ruler_marks(&Overview { history, ..Overview::default() }, &axis);
    assert!(marks.contains(&(100, 510.0)) && marks.contains(&(300, 30.0)), "{marks:?}");
}

#[test]
fn a_recording_has_the_times_of_its_records_and_names_its_gaps() {
    let mut recorder = sortie_sim::timeline::Recorder::default();
    let history = [(10, 7.0), (300, 9.5)].map(|(tick, time)| (tick, recorder.record(time, []))).into();
    let (gaps, tick_seconds) = (vec![11..=299], Some(0.1));
    let overview =
        Overview { is_recorded: true, last: 300, history, gaps, tick_seconds, ..Overview::default() };
    let axis =
        Axis { rect: Rect::from_min_size(pos2(0.0, 0.0), vec2(1000.0, HEIGHT)), left: 0.0, ticks: 400.0 };
    assert!(describe(&overview, &axis, axis.x(150)).starts_with("A gap"));
    assert!(describe(&overview, &axis, axis.x(300)).starts_with("9.50 s"));
}
