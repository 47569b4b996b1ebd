//! Moving ships within their limits, and their comings and goings.

use sortie_drones::{Controls, Kind, LandingPhase};

use super::{Body, Event, EventKind, Fate, World};

/// The share of the top burn rate that a ship uses at rest.
const IDLE_BURN: f32 = 0.25;
/// An empty ship limps on reserve cells, at this share of its cruising speed.
const RESERVE_SPEED: f32 = 0.75;

impl World {
    /// Moves every body by one step.
    pub(crate) fn fly(&mut self) {
        let dt = self.dt();
        for (body, pilot) in self.bodies.iter_mut().zip(&self.pilots).filter(|(body, _)| body.is_alive()) {
            match body.class.filter(|_| body.agent.is_some()) {
                Some(class) => body.fly(pilot.controls, self.classes[class].endurance, dt),
                None => body.ship.body.at += body.ship.body.velocity * dt,
            }
        }
        self.carry_hard_points();
    }

    pub(crate) fn carry_hard_points(&mut self) {
        let first = self.bodies.partition_point(|body| body.mount.is_none());
        let (owners, points) = self.bodies.split_at_mut(first);
        for point in points.iter_mut().filter(|point| point.fate != Fate::Destroyed) {
            let Some(mount) = point.mount else { continue };
            let owner = &owners[mount.on.0 as usize];
            mount.carry(&mut point.ship.body, &owner.ship.body);
            if owner.is_alive() {
                point.fate = Fate::Alive;
            }
        }
    }

    /// Ends the step: notes landings, takes out the destroyed and the recovered, and runs the timers.
    pub(crate) fn settle(&mut self) {
        let (now, next) = (self.steps, self.steps + 1);
        for index in 0..self.bodies.len() {
            let has_lost_owner =
                self.bodies[index].mount.is_some_and(|mount| !self.bodies[mount.on.0 as usize].is_alive());
            let (body, pilot) = (&mut self.bodies[index], &self.pilots[index]);
            if !body.is_alive() || body.ship.body.kind == Kind::Asteroid {
                continue;
            }
            let (id, at) = (body.id(), body.ship.body.at);
            let mut report = |kind, target| self.events.push(Event::new(kind, id, target, at));
            if !std::mem::replace(&mut body.gear_down, pilot.controls.gear_down) && body.gear_down {
                report(EventKind::Gear, pilot.home);
            }
            if !std::mem::replace(&mut body.touched_down, pilot.has_touched_down()) && body.touched_down {
                report(EventKind::Touchdown, pilot.home);
            }
            if body.ship.structure <= 0.0 || has_lost_owner {
                body.fate = Fate::Destroyed;
                self.totals.crashed += u64::from(body.crashed_at == Some(now));
                report(EventKind::Destroyed, None);
            } else if pilot.phase() == Some(LandingPhase::Recovered) {
                body.fate = Fate::Recovered;
                report(EventKind::Recovered, pilot.home);
            }
            body.ship.body.disabled = next < body.disabled_until;
            body.ship.gun_ready = next >= body.gun_ready_at;
            body.ship.launcher_ready = next >= body.launcher_ready_at;
        }
        self.steps = next;
    }
}

impl Body {
    #[inline]
    fn fly(&mut self, mut controls: Controls, endurance: f32, dt: f32) {
        let ship = &mut self.ship;
        if ship.fuel <= 0.0 {
            controls.velocity =
                controls.velocity.map(|wanted| wanted.clamp_length_max(RESERVE_SPEED * ship.specs.cruise));
        }
        ship.fly(&controls, dt);
        if !ship.body.disabled {
            let effort = IDLE_BURN + (1.0 - IDLE_BURN) * ship.body.velocity.length() / ship.specs.top_speed;
            ship.fuel = (ship.fuel - effort * dt / endurance).max(0.0);
        }
    }
}
