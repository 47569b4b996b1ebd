//! Which agent a timeline shows, and the history that is fetched for it.

use sortie::draw::{Drawing, Subject};
use sortie::{AgentId, Place};

use super::backfill::Backfill;
use super::cast::neighbour;
use super::{HistoryChange, Lane, Timeline, next_backfill};
use crate::Error;

impl Timeline {
    pub(crate) fn selected(&self) -> Option<Subject> {
        self.selected
    }

    /// Returns all that are selected, be they one or several.
    pub(crate) fn selection(&self) -> Vec<Subject> {
        if self.group.is_empty() { Vec::from_iter(self.selected) } else { self.group.clone() }
    }

    pub(crate) fn agent(&self) -> Option<AgentId> {
        self.cast.agent_of(self.selected?)
    }

    /// Returns those that are in the world and have an agent, in order.
    pub(super) fn active(&mut self) -> Result<Vec<Subject>, Error> {
        let run = &mut self.replay.as_mut().unwrap_or(&mut self.head).run;
        let drawing = run.draw(Drawing::bodies_only())?;
        Ok(self.cast.active(&drawing, run.engine()))
    }

    /// Selects `subjects`. The one that is shown stays so if it is among them, or if there are none.
    pub(crate) fn select(&mut self, subjects: Vec<Subject>) {
        let shown = self.selected.filter(|shown| subjects.contains(shown)).or(subjects.first().copied());
        self.group = if subjects.len() > 1 { subjects } else { Vec::new() };
        if shown.is_some() && shown != self.selected {
            self.show(shown);
        }
    }

    pub(crate) fn select_at(&mut self, place: &Place) {
        let agents = self.run().engine().agents_at(place);
        let mut subjects = Vec::from_iter(agents.into_iter().map(|agent| self.cast.subject_of(agent)));
        subjects.sort_unstable();
        self.select(subjects);
    }

    /// Shows the next or the previous agent, within the group if there is one.
    pub(crate) fn select_neighbour(&mut self, is_next: bool) -> Result<(), Error> {
        if let Some(neighbour) = neighbour(self.active()?, &self.group, self.selected, is_next) {
            self.show(Some(neighbour));
        }
        Ok(())
    }

    pub(super) fn show(&mut self, subject: Option<Subject>) {
        (self.selected, self.has_replayed_for_traces) = (subject, false);
        self.replay.iter_mut().chain([&mut self.head]).for_each(|player| player.traces.clear());
        self.restart_backfill(Lane::Real);
        self.restart_backfill(Lane::Ghost);
    }

    /// Clears one of the selected agent's histories, and starts to write it again.
    pub(super) fn restart_backfill(&mut self, lane: Lane) {
        let source = match lane {
            Lane::Real => Some((&self.past, self.past.first())),
            Lane::Ghost => self.ghost.as_ref().map(|(future, from)| (future, *from)),
        };
        let work = source.filter(|(past, _)| self.can_rewind && past.last() > 0).zip(self.selected);
        let number = work.map(|_| next_backfill());
        (self.sink)(HistoryChange::Begin(lane, number));
        self.backfills[lane as usize] = work.zip(number).map(|(((past, from), subject), number)| {
            Backfill::start(number, past.clone(), (subject, self.agent()), from..=past.last(), &self.sink)
        });
    }
}
