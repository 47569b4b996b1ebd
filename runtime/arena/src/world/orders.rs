//! What ships are told before they think.

use sortie_drones::{BodyId, LandingQueue};

use super::{Fate, World};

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

    /// Tells each ship its slot in its squadron, and its place in line to land.
    pub(crate) fn brief_ships(&mut self, queue: &mut LandingQueue) {
        let (dt, bodies, pilots) = (self.dt(), &mut self.bodies, &self.pilots);
        for squadron in &mut self.squadrons {
            squadron.update(dt, |id| {
                let body = &bodies[id.0 as usize];
                (body.is_alive() && body.agent.is_some()).then(|| (&body.ship, &pilots[id.0 as usize]))
            });
            for id in squadron.roster() {
                bodies[id.0 as usize].ship.station = None;
            }
            for (id, station) in squadron.stations() {
                bodies[id.0 as usize].ship.station = Some(station);
            }
        }
        for (id, place) in queue.places((0..).map(BodyId).zip(pilots)) {
            bodies[id.0 as usize].ship.queue_place = place;
        }
    }
}
