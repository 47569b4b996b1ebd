//! Live readings on some cards: a score, the active case, or the number of agents that hold a claim.

use std::collections::HashMap;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{CursorIcon, Rect, Sense, Ui, WidgetInfo};
use sortie::{AgentId, Note, Outline, Place};
use sortie_language::wording::count;
use sortie_sim::timeline::NodeStatus;

use super::Canvas;
use super::graph::Gauge;
use super::paint::CardPainter;
use crate::live::game::Overview;
use crate::live::{Live, Marks};
use crate::theme;

#[derive(Clone, Copy)]
struct Score {
    value: f32,
    /// The bar's length, from 0 to 1. A full bar is the highest score among the siblings, or 1 if that is
    /// higher.
    share: f32,
}

/// The selected agent's scores from the last time that each `Best` evaluated its children, which may be long
/// ago.
#[derive(Default)]
pub(super) struct Scores {
    /// The agent and the outline that the scores belong to, and the last tick that has been read.
    of: Option<(AgentId, Arc<Outline>, u64)>,
    by_place: HashMap<Place, Score>,
}

impl Scores {
    pub(super) fn update(&mut self, overview: &Overview) {
        let Some(((last, trace), outline)) = overview.traces.last().zip(overview.outline()) else {
            return *self = Self::default();
        };
        let is_same = |other: &Arc<Outline>| Arc::ptr_eq(other, outline) || other == outline;
        let known = self.of.replace((trace.agent, Arc::clone(outline), *last));
        let since = known
            .filter(|(agent, then, tick)| *agent == trace.agent && tick <= last && is_same(then))
            .map(|(.., tick)| tick);
        if since.is_none() {
            self.by_place.clear();
        }
        for (_, trace) in
            overview.traces.iter().filter(|(tick, trace)| Some(*tick) >= since && is_same(&trace.outline))
        {
            for (best, note) in
                trace.events.iter().flat_map(|event| event.notes.iter().map(|note| (event.node, note)))
            {
                self.read(outline, best, note);
            }
        }
    }

    /// Reads the scores from a `Best` node's note, which is a table with a row for each child.
    fn read(&mut self, outline: &Outline, best: usize, note: &Note) {
        let Note::Table { columns, rows } = note else { return };
        let Some(column) = columns.iter().position(|column| column == "score") else { return };
        let values: Vec<f32> = rows
            .iter()
            .map(|row| row.get(column).and_then(|cell| cell.parse().ok()).unwrap_or(0.0))
            .collect();
        let longest = values.iter().copied().fold(1.0, f32::max).min(f32::MAX);
        for (child, value) in outline.nodes.iter().filter(|node| node.parent == Some(best)).zip(values) {
            let share = if value > 0.0 { (value / longest).min(1.0) } else { 0.0 };
            self.by_place.insert(child.place.clone(), Score { value, share });
        }
    }
}

impl Canvas {
    pub(super) fn gauge_ui(
        &self,
        ui: &Ui,
        brush: &CardPainter,
        index: usize,
        (rect, marks): (Rect, Marks),
        live: &mut Live,
    ) {
        let card = &self.graph.cards[index];
        let Some((gauge, place)) = card.gauge.and_then(|gauge| Some((gauge, self.live_places.place(card)?)))
        else {
            return;
        };
        let is_running = marks.status == Some(NodeStatus::Running);
        let is_visited = |marks: Marks| marks.status.is_some_and(|status| status != NodeStatus::Halted);
        let colour = if is_running { theme::running() } else { theme::muted() };
        let words = match gauge {
            Gauge::Score => {
                let is_looked_at = card.parent.is_some_and(|best| is_visited(self.marks(best, Some(&*live))));
                let Some(score) = self.scores.by_place.get(&place).filter(|_| is_looked_at) else { return };
                brush.bar(rect, score.share, colour);
                if score.value.abs() < 1e4 {
                    format!("{:.2}", score.value)
                } else {
                    format!("{:.0e}", score.value)
                }
            }
            Gauge::Case if is_visited(marks) => "active".to_owned(),
            Gauge::Holders if marks.agents > 0 => count(marks.agents, "holder"),
            _ => return,
        };
        let (written, is_button) = (brush.reading(rect, &words, colour), gauge == Gauge::Holders);
        let response = ui.interact(
            written,
            ui.unique_id().with((card.key, "gauge")),
            if is_button { Sense::CLICK } else { Sense::hover() },
        );
        let role = if is_button { Role::Button } else { Role::Label };
        response.widget_info(|| WidgetInfo::labeled(role, true, format!("{}: {words}", card.heading)));
        if is_button {
            let whose = if is_running { "The selected agent is among them. " } else { "" };
            if response
                .on_hover_cursor(CursorIcon::PointingHand)
                .on_hover_text(format!("{whose}Click to select them."))
                .clicked()
            {
                live.select_agents_at(&place);
            }
        }
    }
}
