//! A comparison as a picture: each figure with its intervals, and a pair of marks for each seed.

use egui::{
    Align2, Color32, CursorIcon, FontId, Rect, RichText, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    pos2, vec2,
};
use sortie_arena::{Comparison, Difference, Interval, SeedPair};
use sortie_language::wording::count;

use super::VERSIONS;
use crate::theme;
use crate::trial::{mean, repeats, share, verdicts};
use crate::widgets::{doc_label, heading};

const ROW: f32 = 17.0;
/// The room for "Saved" and "Edited", and for the figures after a plot.
const MARGINS: (f32, f32) = (44.0, 104.0);
const CELL: f32 = 11.0;

/// Returns the seed and the version that were clicked.
pub(super) fn ui(ui: &mut Ui, comparison: &Comparison) -> Option<(u64, usize)> {
    let Comparison { wins, losses, seeds, .. } = comparison;
    let most_lost =
        [losses.before, losses.after].map(drawn).iter().fold(1.0, |most, lost| lost.high.ceil().max(most));
    let [of_wins, of_losses] = verdicts(comparison);
    ui.spacing_mut().item_spacing.y = 3.0;
    if let Some(sentence) = repeats(comparison.distinct, seeds.len() as u64) {
        doc_label(ui, &sentence);
    }
    figure_ui(ui, wins, &of_wins, 1.0, share);
    figure_ui(ui, losses, &of_losses, most_lost, mean);
    heading(ui, "Seeds: filled is a win; click one to watch it");
    let in_a_row = (((ui.available_width() - MARGINS.0) / CELL) as usize).max(1);
    seeds.chunks(in_a_row).filter_map(|pairs| seeds_ui(ui, pairs)).last()
}

/// An unbounded interval is drawn as its mean alone.
fn drawn(interval: Interval) -> Interval {
    if interval.high.is_finite() {
        interval
    } else {
        Interval { low: interval.mean, high: interval.mean, ..interval }
    }
}

fn colour_of(difference: &Difference) -> Color32 {
    match difference.is_beyond_chance() {
        true if difference.better > difference.worse => theme::succeeded(),
        true => theme::failed(),
        false => theme::text(),
    }
}

fn name_version(ui: &Ui, row: Rect, version: usize) {
    ui.painter().text(
        row.left_center(),
        Align2::LEFT_CENTER,
        VERSIONS[version],
        FontId::proportional(11.5),
        theme::muted(),
    );
}

/// The axis runs from 0 to `most`.
fn figure_ui(ui: &mut Ui, difference: &Difference, verdict: &str, most: f64, words: fn(Interval) -> String) {
    ui.label(RichText::new(verdict).color(colour_of(difference)));
    for (version, interval) in [difference.before, difference.after].into_iter().enumerate() {
        let (row, response) =
            ui.allocate_exact_size(vec2(ui.available_width().min(640.0), ROW - 3.0), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Meter, true, format!("{} {}", VERSIONS[version], words(interval)))
        });
        response.on_hover_text("The mean, and its 95 % confidence interval");
        let (left, right) =
            (row.left() + MARGINS.0, (row.right() - MARGINS.1).max(row.left() + MARGINS.0 + 1.0));
        let at = |value: f64| pos2(egui::lerp(left..=right, (value / most) as f32), row.center().y);
        let (painter, ink) = (ui.painter(), if version == 0 { theme::muted() } else { theme::accent() });
        name_version(ui, row, version);
        painter.hline(left..=right, row.center().y, Stroke::new(1.0, theme::line()));
        for quarter in 0..=4 {
            painter.vline(
                at(most * f64::from(quarter) / 4.0).x,
                row.y_range().shrink(4.0),
                Stroke::new(1.0, theme::line()),
            );
        }
        painter.line_segment(
            [at(drawn(interval).low), at(drawn(interval).high)],
            Stroke::new(3.0, theme::mix(theme::panel(), ink, 0.6)),
        );
        painter.circle_filled(at(interval.mean), 4.0, ink);
        painter.text(
            pos2(right + 10.0, row.center().y),
            Align2::LEFT_CENTER,
            words(interval),
            FontId::proportional(11.5),
            theme::text(),
        );
    }
    ui.add_space(3.0);
}

fn seeds_ui(ui: &mut Ui, pairs: &[SeedPair]) -> Option<(u64, usize)> {
    let (block, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), 2.0 * (CELL + 2.0) + 3.0), Sense::hover());
    let mut clicked = None;
    for version in [0, 1] {
        let row = Rect::from_min_size(
            block.min + vec2(0.0, version as f32 * (CELL + 2.0)),
            vec2(block.width(), CELL + 2.0),
        );
        name_version(ui, row, version);
        for (column, pair) in pairs.iter().enumerate() {
            let cell = Rect::from_min_size(
                row.min + vec2(MARGINS.0 + column as f32 * CELL, 0.0),
                vec2(CELL, CELL + 2.0),
            );
            let (has_won, lost) = (pair.won[version], count(pair.losses[version] as usize, "ship"));
            let name = format!(
                "Seed {}, {}: {}, {lost} lost",
                pair.seed,
                VERSIONS[version].to_lowercase(),
                if has_won { "won" } else { "not won" }
            );
            let response = ui.interact(cell, ui.unique_id().with((pair.seed, version)), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
            let ink = if version == 0 { theme::muted() } else { theme::accent() };
            let edge = if response.hovered() || response.has_focus() {
                theme::text()
            } else {
                theme::mix(theme::panel(), ink, 0.6)
            };
            let fill = if has_won { ink } else { theme::panel() };
            ui.painter().rect(cell.shrink(1.0), 2.0, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
            if response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(name).clicked() {
                clicked = Some((pair.seed, version));
            }
        }
    }
    clicked
}
