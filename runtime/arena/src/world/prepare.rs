//! Prepares ships for their trees' tick: runs the script, and assigns formation slots and landing queues.

use sortie_drones::{BodyId, Kind, LandingQueue};

use super::{Fate, Intervention, Order, Section, StepContext, Unit, World, WorldSlice};
use crate::Picture;
use crate::prefetch::prefetch;
use crate::sense::{Index, SensedBody};

impl World {
    /// Adds the ships and runs the cues that are due. Appends the ships that received an order to `ordered`.
    pub(crate) fn follow_script(&mut self, ordered: &mut Vec<BodyId>) {
        let now = self.steps;
        let mut arrived = false;
        for (_, id) in self.arrivals.extract_if(.., |&mut (step, _)| step <= now) {
            self.bodies[id.0 as usize].fate = Fate::Alive;
            arrived = true;
        }
        if arrived {
            self.move_hard_points();
        }
        while let Some(cue) = self.script.pop_if(|cue| cue.step <= now) {
            if let Intervention::Goal(goal) = cue.change {
                ordered.extend(self.order(&Unit::Ships(cue.ids), &Order::Goal(goal)));
                continue;
            }
            for id in cue.ids {
                let is_in_play = matches!(self.bodies[id as usize].fate, Fate::Alive | Fate::Expected);
                if is_in_play || self.is_stowed(BodyId(id)) {
                    cue.change.apply(&mut self.bodies[id as usize].ship);
                }
            }
        }
        while let Some(dispatch) = self.dispatches.pop_if(|dispatch| dispatch.step <= now) {
            ordered.extend(self.dispatch(&dispatch));
        }
    }

    /// Tells each of the `landing` ships its zone, and its place in line there.
    pub(crate) fn update_landing_queues<'a>(
        &mut self,
        queue: &mut LandingQueue,
        index: &Index,
        landing: impl Iterator<Item = &'a BodyId> + Clone,
    ) {
        let picture = Picture { bodies: &self.bodies, classes: &self.classes, index };
        let ships = landing.clone().map(|id| (&self.bodies[id.0 as usize].ship, &self.pilots[id.0 as usize]));
        for &(id, zone) in queue.zones(&picture, ships) {
            self.pilots[id.0 as usize].assign_zone(zone);
        }
        for (id, place) in queue.places(landing.map(|&id| (id, &self.pilots[id.0 as usize]))) {
            self.bodies[id.0 as usize].ship.queue_place = place;
        }
    }
}

impl WorldSlice<'_> {
    /// Tells each ship its slot in its squadron, and its leader.
    pub(crate) fn assign_squadron_slots(&mut self, section: &Section, dt: f32) {
        let index = |id: BodyId| id.0 as usize - section.first;
        for squadron in &mut *self.squadrons {
            squadron.update(dt, |id| {
                let body = &self.bodies[index(id)];
                (body.is_alive() && body.agent.is_some()).then(|| (&body.ship, &self.pilots[index(id)]))
            });
            let mut chain = squadron.leaders();
            for id in squadron.roster() {
                let body = &mut self.bodies[index(id)];
                (body.ship.station, body.ship.leader) = (None, chain(body.is_alive()));
            }
            squadron.stations().for_each(|(id, station)| self.bodies[index(id)].ship.station = Some(station));
        }
    }

    /// Collects what the index, the engine and the landing queue need, so that none of them has to read every body.
    pub(crate) fn collect_step_inputs(&mut self, section: &mut Section, context: StepContext) {
        section.agents.clear();
        section.landing.clear();
        section.big_ships.clear();
        for index in 0..self.bodies.len() {
            if let Some((body, pilot)) = self.ahead_of(index, context) {
                prefetch(body);
                prefetch(&pilot.landing);
                // The squadrons read each pilot's duty next.
                prefetch(&pilot.duty);
            }
            let (body, pilot) = (&self.bodies[index], &self.pilots[index]);
            self.sensed_bodies[index] = SensedBody::of(body, context.dt());
            section.agents.push(body.agent.filter(|_| body.is_alive()));
            if pilot.landing.is_some() {
                section.landing.push(body.id());
            }
            if body.contact().kind == Kind::BigShip && body.is_alive() {
                section.big_ships.push(body.id());
            }
        }
    }
}
