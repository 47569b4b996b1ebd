//! A comparison as a picture: each metric with its intervals, and a pair of cells for each seed.

use std::ops::Range;

use egui::{
    Align2, Color32, CursorIcon, FontId, Rect, RichText, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    pos2, vec2,
};
use sortie_sim::{Better, Comparison, Difference, MetricComparison, MetricKind};

use super::RunToWatch;
use super::axis::{Axis, drawn_ends};
use crate::theme;
use crate::widgets::{doc_label, heading};

const VERSIONS: [&str; 2] = ["Saved", "Edited"];
const ROW: f32 = 14.0;
/// The room for "Saved" and "Edited", and for the figures after a plot.
const MARGINS: (f32, f32) = (44.0, 160.0);
const CELL: f32 = 11.0;

pub(super) fn ui(ui: &mut Ui, comparison: &Comparison) -> Option<RunToWatch> {
    if let Some(note) = Comparison::note_on_repeats(comparison.distinct, comparison.runs) {
        doc_label(ui, &note);
    }
    comparison.chosen().for_each(|metric| metric_ui(ui, metric));
    heading(ui, "Seeds: click one to watch it");
    let in_a_row = (((ui.available_width() - MARGINS.0) / CELL) as usize).max(1);
    let mut clicked = None;
    for metric in comparison.chosen() {
        let legend = match metric.kind {
            MetricKind::Flag => "filled is yes",
            _ => "green did better with the edits, and red did worse",
        };
        doc_label(ui, &format!("`{}`: {legend}", metric.name));
        let runs = metric.values[0].len().min(metric.values[1].len());
        for first in (0..runs).step_by(in_a_row) {
            clicked = cells_ui(ui, metric, comparison.seed, first..runs.min(first + in_a_row)).or(clicked);
        }
    }
    let (seed, version) = clicked?;
    let caption = match (version, comparison.side()) {
        (0, _) => "All as saved".to_owned(),
        (_, Some(side)) => format!("Only {side} has the edits"),
        (_, None) => "With the edits".to_owned(),
    };
    Some(RunToWatch { launch: comparison.launches[version].clone().with_seed(seed), caption })
}

fn verdict_colour(difference: &Difference) -> Color32 {
    match difference.is_beyond_chance() {
        true if difference.is_gain() => theme::succeeded(),
        true => theme::failed(),
        false => theme::text(),
    }
}

fn version_colour(version: usize) -> Color32 {
    if version == 0 { theme::muted() } else { theme::accent() }
}

fn name_version(ui: &Ui, row: Rect, version: usize) {
    let font = FontId::proportional(11.5);
    ui.painter().text(row.left_center(), Align2::LEFT_CENTER, VERSIONS[version], font, theme::muted());
}

/// Shows a metric's verdict, and its two intervals over one axis.
fn metric_ui(ui: &mut Ui, metric: &MetricComparison) {
    ui.label(RichText::new(metric.verdict()).color(verdict_colour(&metric.difference)));
    let intervals = [metric.difference.before, metric.difference.after];
    let axis = Axis::of_metric(metric.kind, intervals.into_iter());
    let (width, left) = (ui.available_width().min(700.0), ui.cursor().left() + MARGINS.0);
    let track = left..=left + (width - MARGINS.0 - MARGINS.1).max(1.0);
    let (x, line) = (|share: f32| egui::lerp(track.clone(), share), Stroke::new(1.0, theme::line()));
    for (version, interval) in intervals.into_iter().enumerate() {
        let (row, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
        let words = interval.show(metric.kind);
        let name = format!("{}, {}: {words}", metric.name, VERSIONS[version].to_lowercase());
        response.widget_info(|| WidgetInfo::labeled(Role::Meter, true, &name));
        response.on_hover_text("The mean, and its 95 % confidence interval");
        let at = |value: f64| pos2(x(axis.share(value)), row.center().y);
        let (painter, ink) = (ui.painter(), version_colour(version));
        name_version(ui, row, version);
        painter.hline(track.clone(), row.center().y, line);
        for (share, _) in axis.ticks() {
            painter.vline(x(share), row.y_range().shrink(4.0), line);
        }
        painter.line_segment(
            drawn_ends(interval).map(at),
            Stroke::new(3.0, theme::mix(theme::panel(), ink, 0.6)),
        );
        painter.circle_filled(at(interval.mean), 4.0, ink);
        let after = pos2(x(1.0) + 10.0, row.center().y);
        painter.text(after, Align2::LEFT_CENTER, words, FontId::proportional(11.5), theme::text());
    }
    let (row, _) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
    // A narrow pane has room only for the labels at the ends.
    let has_room = |share: f32| x(1.0) - x(0.0) > 260.0 || !(0.01..0.99).contains(&share);
    for (share, label) in axis.ticks().filter(|(share, _)| has_room(*share)) {
        let (at, font) = (pos2(x(share), row.top() - 3.0), FontId::proportional(10.0));
        ui.painter().text(at, Align2::CENTER_TOP, label, font, theme::muted());
    }
}

/// Shows a row of cells for each version. Returns the seed and the version that were clicked.
fn cells_ui(
    ui: &mut Ui,
    metric: &MetricComparison,
    first_seed: u64,
    runs: Range<usize>,
) -> Option<(u64, usize)> {
    let height = CELL + 2.0;
    let (block, _) = ui.allocate_exact_size(vec2(ui.available_width(), 2.0 * height + 3.0), Sense::hover());
    let mut clicked = None;
    for version in [0, 1] {
        let row =
            Rect::from_min_size(block.min + vec2(0.0, version as f32 * height), vec2(block.width(), height));
        name_version(ui, row, version);
        for (column, run) in runs.clone().enumerate() {
            let corner = row.min + vec2(MARGINS.0 + column as f32 * CELL, 0.0);
            let (cell, seed) =
                (Rect::from_min_size(corner, vec2(CELL, height)), first_seed.wrapping_add(run as u64));
            let value = metric.kind.show(metric.values[version][run]);
            let name = format!("Seed {seed}, {}: {} {value}", VERSIONS[version].to_lowercase(), metric.name);
            let response =
                ui.interact(cell, ui.unique_id().with((&metric.name, run, version)), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
            let edge = if response.hovered() || response.has_focus() {
                theme::text()
            } else {
                theme::mix(theme::panel(), version_colour(version), 0.6)
            };
            let fill = cell_colour(metric, version, run);
            ui.painter().rect(cell.shrink(1.0), 2.0, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
            if response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(name).clicked() {
                clicked = Some((seed, version));
            }
        }
    }
    clicked
}

fn cell_colour(metric: &MetricComparison, version: usize, run: usize) -> Color32 {
    if metric.kind == MetricKind::Flag {
        return if metric.values[version][run] > 0.0 { version_colour(version) } else { theme::panel() };
    }
    let rise = metric.values[version][run] - metric.values[0][run];
    match if metric.better == Better::Higher { rise } else { -rise } {
        gain if gain > 0.0 => theme::succeeded(),
        gain if gain < 0.0 => theme::failed(),
        _ => theme::panel(),
    }
}
