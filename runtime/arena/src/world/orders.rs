//! What ships are told before they think.

use sortie_drones::{BodyId, LandingQueue};

use super::{Fate, Section, Share, World};
use crate::sense::Blip;

impl World {
    /// Brings in the ships and plays the cues that are due.
    pub(crate) fn follow_script(&mut self) {
        let now = self.steps;
        let mut arrived = false;
        for (_, id) in self.arrivals.extract_if(.., |&mut (step, _)| step <= now) {
            self.bodies[id.0 as usize].fate = Fate::Alive;
            arrived = true;
        }
        if arrived {
            self.carry_hard_points();
        }
        while let Some(cue) = self.script.pop_if(|cue| cue.step <= now) {
            let bodies = &mut self.bodies[cue.ids.start as usize..cue.ids.end as usize];
            for body in bodies.iter_mut().filter(|body| matches!(body.fate, Fate::Alive | Fate::Expected)) {
                cue.change.apply(&mut body.ship);
            }
        }
    }

    /// Tells each of the `landing` ships its place in line.
    pub(crate) fn line_up<'a>(
        &mut self,
        queue: &mut LandingQueue,
        landing: impl Iterator<Item = &'a BodyId>,
    ) {
        for (id, place) in queue.places(landing.map(|&id| (id, &self.pilots[id.0 as usize]))) {
            self.bodies[id.0 as usize].ship.queue_place = place;
        }
    }
}

impl Share<'_> {
    /// Tells each ship its slot in its squadron.
    pub(crate) fn brief_squadrons(&mut self, section: &Section, dt: f32) {
        let index = |id: BodyId| id.0 as usize - section.first;
        for squadron in &mut *self.squadrons {
            squadron.update(dt, |id| {
                let body = &self.bodies[index(id)];
                (body.is_alive() && body.agent.is_some()).then(|| (&body.ship, &self.pilots[index(id)]))
            });
            squadron.roster().for_each(|id| self.bodies[index(id)].ship.station = None);
            squadron.stations().for_each(|(id, station)| self.bodies[index(id)].ship.station = Some(station));
        }
    }

    /// Notes what the index, the engine and the landing queue need, so that they need not read every body.
    pub(crate) fn survey(&mut self, section: &mut Section, dt: f32) {
        section.agents.clear();
        section.landing.clear();
        for ((body, pilot), blip) in self.bodies.iter().zip(&*self.pilots).zip(&mut *self.blips) {
            *blip = Blip::of(body, dt);
            section.agents.push(body.agent.filter(|_| body.is_alive()));
            if pilot.landing.is_some() {
                section.landing.push(body.id());
            }
        }
    }
}
