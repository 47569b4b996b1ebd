//! The list of agents that look stuck.
//!
//! A simulation must play its whole timeline again to find them. So the list is asked for only while it is
//! shown, and then seldom.

use std::mem::take;
use std::time::{Duration, Instant};

use egui::{Context, Label, RichText, ScrollArea, Sense, Ui};
use sortie::Place;
use sortie::draw::Subject;
use sortie::recording::{Stuck, StuckKind};
use sortie_sim::session::Request;

use super::SimulatedGame;
use crate::icons::Icon;
use crate::live::game::{GameRequest, LiveGame};
use crate::theme;
use crate::widgets::Row;

/// The least time from one answer to the next request, while the list stays open.
const REST: Duration = Duration::from_secs(1);

/// The episodes, each with whom to select for it; or why they are not known.
type Found = Result<Vec<(Subject, Stuck)>, String>;

#[derive(Default)]
pub(super) struct StuckList {
    /// The last answer, and when it came.
    found: Option<(Found, Instant)>,
    /// True while a request is unanswered.
    is_asking: bool,
    /// The timeline's last step at the last request, or `None` if the list must be asked for at once.
    asked_up_to: Option<u64>,
    /// True if the list was drawn since the last call of `frame`.
    was_drawn: bool,
    /// True until the first answer on a recording that the user has opened.
    pub(super) is_first_look: bool,
    /// The node of the row that was clicked. It waits until its moment is shown, with the trees of that time.
    focus: Option<Place>,
}

impl StuckList {
    pub(super) fn count(&self) -> usize {
        self.found.as_ref().and_then(|(found, _)| found.as_ref().ok()).map_or(0, Vec::len)
    }

    /// Drops the list of a run that is over. A search of that run ends with it, and sends no answer.
    pub(super) fn forget(&mut self) {
        (self.found, self.is_asking, self.asked_up_to) = (None, false, None);
    }

    pub(super) fn take_focus(&mut self) -> Option<Place> {
        self.focus.take()
    }
}

impl SimulatedGame {
    pub(super) fn find_stuck(&mut self) {
        (self.stuck.is_asking, self.stuck.asked_up_to) = (true, Some(self.overview.last));
        self.ask(Request::FindStuck);
    }

    pub(super) fn take_stuck(&mut self, found: Found) {
        (self.stuck.found, self.stuck.is_asking) = (Some((found, Instant::now())), false);
        // A recording opens on the agent and the moment of its first row, so that row's node is selected too.
        if take(&mut self.stuck.is_first_look)
            && let Some((Ok(episodes), _)) = &self.stuck.found
            && let Some((_, first)) = episodes.first()
        {
            self.stuck.focus = Some(first.place.clone());
            self.notices.has_found_stuck = true;
        }
    }

    /// Asks for the list when it has just been opened, and again once the timeline has changed.
    pub(super) fn keep_stuck_up(&mut self, ctx: &Context) {
        let list = &mut self.stuck;
        if !take(&mut list.was_drawn) {
            list.asked_up_to = None;
        } else if !list.is_asking && self.overview.is_running && list.asked_up_to != Some(self.overview.last)
        {
            let has_rested = list.found.as_ref().is_none_or(|(_, answered)| answered.elapsed() >= REST);
            if has_rested || list.asked_up_to.is_none() {
                self.find_stuck();
            } else {
                ctx.request_repaint_after(REST);
            }
        }
        if self.stuck.is_asking && !self.has_failed() {
            ctx.request_repaint_after_secs(0.1);
        }
    }

    pub(super) fn episodes_ui(&mut self, ui: &mut Ui) {
        self.stuck.was_drawn = true;
        if self.stuck.asked_up_to.is_none() && !self.stuck.is_asking && self.overview.is_running {
            ui.ctx().request_repaint();
        }
        let mut clicked = None;
        match self.stuck.found.as_ref().map(|(found, _)| found) {
            None if self.overview.is_running => _ = ui.weak("Looking for agents that are stuck…"),
            None => _ = ui.weak("The game is not running."),
            Some(Err(reason)) => _ = ui.add(Label::new(RichText::new(reason).color(theme::warning())).wrap()),
            Some(Ok(episodes)) if episodes.is_empty() => _ = ui.weak("No agent looks stuck."),
            Some(Ok(episodes)) => {
                ui.spacing_mut().item_spacing.y = 0.0;
                let area = ScrollArea::vertical().id_salt("stuck").auto_shrink(false);
                area.show_rows(ui, Row::HEIGHT, episodes.len(), |ui, rows| {
                    for (subject, stuck) in &episodes[rows] {
                        if self.episode_ui(ui, *subject, stuck) {
                            clicked = Some((*subject, stuck.frames[0], stuck.place.clone()));
                        }
                    }
                });
            }
        }
        if let Some((subject, step, place)) = clicked {
            // The selection comes second, as the agent may not exist at the step that is shown.
            self.order(GameRequest::Seek(step));
            self.ask(Request::Select(vec![subject]));
            self.view.set_following(true);
            self.stuck.focus = Some(place);
        }
    }

    /// Returns true if the row was clicked.
    fn episode_ui(&self, ui: &mut Ui, subject: Subject, stuck: &Stuck) -> bool {
        let listed = self.moment.listed(subject).map(|listed| listed.name.to_string());
        let name = listed.or_else(|| stuck.name.clone()).unwrap_or_else(|| stuck.agent.to_string());
        let (detail, [from, to]) = (describe(stuck), stuck.frames);
        let row = Row {
            icon: Icon::ALERT,
            colour: if stuck.kind == StuckKind::Flicker { theme::halted() } else { theme::failed() },
            title: &name,
            detail: &detail,
            is_selected: self.moment.selected == Some(subject) && (from..=to).contains(&self.moment.now),
        };
        let words = format!("{name}: {detail}");
        row.show(ui, &words, Sense::click()).on_hover_text(&words).clicked()
    }
}

fn describe(Stuck { kind, node, seconds: [from, to], count, detail, .. }: &Stuck) -> String {
    let times = if *count == 1 { "once".to_owned() } else { format!("{count} times") };
    let detail = match detail {
        Some(other) if *kind == StuckKind::Flicker => format!(", with {other}"),
        Some(message) => format!(": {message}"),
        None => String::new(),
    };
    format!("{kind} at {node} from {from:.1} s to {to:.1} s, {times}{detail}")
}
