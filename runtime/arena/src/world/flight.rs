//! Moves ships within their limits, and removes those that are destroyed or have landed.

use sortie_drones::{BodyId, Controls, Kind, LandingPhase};

use super::{Body, Cause, Event, EventKind, Fate, Section, StepContext, World, WorldSlice};
use crate::prefetch::prefetch;

/// The fraction of its top fuel consumption that a ship uses at rest.
const IDLE_BURN: f32 = 0.25;
/// A ship without fuel is limited to this fraction of its cruising speed.
const RESERVE_SPEED: f32 = 0.75;
/// A hit from out of sight reveals the shooter for this many seconds.
const EXPOSURE: f32 = 30.0;

impl WorldSlice<'_> {
    /// Fires the weapons that pilots triggered, from the ships' starting positions, and then moves every body by
    /// one step.
    pub(crate) fn fire_and_fly(self, section: &mut Section, context: StepContext) {
        let dt = context.dt();
        for index in 0..self.bodies.len() {
            if let Some((body, pilot)) = self.ahead_of(index, context) {
                prefetch(body);
                prefetch(&pilot.controls);
                prefetch(&pilot.target);
                prefetch(&pilot.landing);
            }
            let (body, pilot) = (&mut self.bodies[index], &mut self.pilots[index]);
            if context.flat {
                flatten(&mut pilot.controls);
            }
            if pilot.controls.fire.is_some() || pilot.controls.launch.is_some() {
                body.fire(&mut pilot.controls, section, context);
            }
            if !body.is_alive() {
                continue;
            }
            match body.class.filter(|_| body.agent.is_some()) {
                Some(class) => body.fly(pilot.controls, context.classes[class].endurance, dt),
                None => body.ship.body.at += body.ship.body.velocity * dt,
            }
            body.run_timers(context.now + 1);
            body.age_hits(dt);
            body.target = pilot.target;
            let is_landing =
                body.gear_down || body.touched_down || pilot.controls.gear_down || pilot.has_touched_down();
            if is_landing || body.ship.structure <= 0.0 || body.ship.body.kind == Kind::HardPoint {
                section.to_check.push(body.id());
            }
        }
    }
}

/// Takes out of the controls whatever would leave the plane y = 0, as a game's own leaf may ask for anything.
fn flatten(controls: &mut Controls) {
    let aim = controls.fire.as_mut().map(|shot| &mut shot.direction);
    [controls.velocity.as_mut(), controls.heading.as_mut(), aim]
        .into_iter()
        .flatten()
        .for_each(|vector| vector.y = 0.0);
    controls.up = None;
}

impl World {
    pub(crate) fn move_hard_points(&mut self) {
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

    /// Ends the step: reports landings, and removes destroyed and recovered bodies from the game. Only the bodies
    /// in `to_check` are examined, so it must hold every body that is landing, damaged or a hard point. It is left
    /// empty.
    pub(crate) fn finish_step(&mut self, to_check: &mut Vec<BodyId>) {
        let (now, next) = (self.steps, self.steps + 1);
        to_check.sort_unstable();
        to_check.dedup();
        for index in to_check.drain(..).map(|id| id.0 as usize) {
            let has_lost_owner =
                self.bodies[index].mount.is_some_and(|mount| !self.bodies[mount.on.0 as usize].is_alive());
            let owner =
                self.bodies[index].mount.and_then(|mount| self.bodies[mount.on.0 as usize].death_blow);
            let owners_killer = owner.map(|(_, killer)| killer);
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
                let otherwise = if has_lost_owner { Cause::ShipLost } else { Cause::Script };
                let (cause, killer) = body.death_blow.unzip();
                let event = Event::new(EventKind::Destroyed, id, None, at);
                self.events.push(Event {
                    cause: cause.or(Some(otherwise)),
                    killer: killer.or(owners_killer),
                    ..event
                });
            } else if pilot.phase() == Some(LandingPhase::Recovered) {
                body.fate = Fate::Recovered;
                report(EventKind::Recovered, pilot.home);
            }
            body.run_timers(next);
        }
        self.steps = next;
    }
}

impl Body {
    #[inline]
    fn age_hits(&mut self, dt: f32) {
        for hit in [&mut self.ship.struck, &mut self.ship.sniped].into_iter().flatten() {
            hit.ago += dt;
        }
        self.ship.sniped.take_if(|hit| hit.ago > EXPOSURE);
    }

    #[inline]
    fn run_timers(&mut self, step: u64) {
        self.ship.body.disabled = step < self.disabled_until;
        self.ship.gun_ready = step >= self.gun_ready_at;
        self.ship.launcher_ready = step >= self.launcher_ready_at;
    }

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
