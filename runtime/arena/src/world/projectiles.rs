//! Shots and missiles, from firing to impact.
//!
//! A projectile can cross a whole ship in one step, so testing only its end position would miss hits. Each step
//! sweeps its path against the bodies' motion and takes the earliest contact. Ties go to the lower id, so the order
//! of the search does not matter.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_drones::geometry::intercept_time;
use sortie_drones::{BodyId, Contact, Controls, Hit, Kind, Shot, Space};

use super::{Body, Cause, Event, EventKind, Section, StepContext, World, steps_in, sweep};
use crate::Picture;
use crate::class::Class;

/// A missile's speed in m/s, its acceleration in m/s², and its lifetime in seconds.
const MISSILE_SPEED: f32 = 250.0;
const MISSILE_THRUST: f32 = 300.0;
const MISSILE_LIFE: f32 = 8.0;
/// A missile goes off this many metres from a surface.
const MISSILE_FUSE: f32 = 2.0;
/// A missile stops steering for good this many seconds before it would hit, so a hard turn can make it miss.
const MISSILE_BLIND: f32 = 0.5;
/// Disabling a ship takes one scrambler hit for each this many metres of its radius.
const RADIUS_PER_SCRAMBLER_HIT: f32 = 8.0;

/// A shot or missile in flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// The ship or hard point that fired it.
    pub by: BodyId,
    /// A missile's target, or `None` for a shot.
    pub homing_on: Option<BodyId>,
    /// The projectile's position.
    pub at: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// How long a hit disables its target, in seconds. This is 0 except for a scrambler's shot.
    pub disables: f64,
    pub(crate) damage: f32,
    /// The time left, in seconds. This is at or below 0 in the step in which the projectile expires.
    pub(crate) life: f32,
    #[serde(default)]
    pub(crate) is_blind: bool,
}

/// A projectile's index, the body that it hit, and the point of impact.
pub(crate) type Strike = (usize, BodyId, Vec3);

impl Body {
    /// Consumes the pilot's requests to fire, and fires the gun and the missile launcher if they are ready.
    pub(super) fn fire(&mut self, controls: &mut Controls, section: &mut Section, context: StepContext) {
        let (trigger, launch) = (controls.fire.take(), controls.launch.take());
        let can_fire = self.is_alive() && !self.ship.body.disabled && !controls.gear_down;
        let Some(class) = self.class.filter(|_| can_fire).map(|class| &context.classes[class]) else {
            return;
        };
        let ship = &mut self.ship;
        let (by, at, velocity) = (ship.body.id, ship.body.at, ship.body.velocity);
        if let Some(trigger) = trigger.filter(|_| ship.gun_ready && ship.ammo > 0) {
            ship.ammo -= 1;
            self.gun_ready_at = context.now + steps_in(class.reload, context.step);
            section.fired.push(Projectile::shot(class, &ship.body, at, trigger));
            section.events.push(Event::new(EventKind::Shot, by, trigger.target, at));
        }
        if launch.is_some() && ship.launcher_ready && ship.missiles > 0 {
            ship.missiles -= 1;
            self.launcher_ready_at = context.now + steps_in(class.missile_reload, context.step);
            section.fired.push(Projectile {
                by,
                homing_on: launch,
                at,
                velocity: velocity + ship.body.heading * 0.2 * MISSILE_SPEED,
                disables: 0.0,
                damage: class.missile_damage,
                life: MISSILE_LIFE,
                is_blind: false,
            });
            section.events.push(Event::new(EventKind::Missile, by, launch, at));
        }
    }
}

impl World {
    /// Moves a section's new projectiles and events into the world, and counts them.
    pub(crate) fn launch(&mut self, section: &mut Section) {
        let missiles = section.fired.iter().filter(|projectile| projectile.homing_on.is_some()).count();
        self.totals.missiles += missiles as u64;
        self.totals.shots += (section.fired.len() - missiles) as u64;
        self.projectiles.append(&mut section.fired);
        self.events.append(&mut section.events);
    }

    /// Consumes the salvo that a big ship's pilot requested, and fires the hard points that are ready.
    pub(crate) fn fire_turrets(&mut self, id: BodyId) {
        let owner = &self.bodies[id.0 as usize];
        let class = owner.class.filter(|_| !owner.ship.body.disabled).map(|class| &self.classes[class]);
        for (turret, shot) in self.pilots[id.0 as usize].salvo.drain(..) {
            let turret = usize::try_from(turret.0).ok().and_then(|index| self.bodies.get_mut(index));
            let (Some(class), Some(turret)) = (class, turret) else { continue };
            if turret.is_alive()
                && turret.mounted_on() == Some(id)
                && std::mem::take(&mut turret.ship.gun_ready)
            {
                turret.gun_ready_at = self.steps + steps_in(class.reload, self.step);
                let point = turret.contact();
                let muzzle = point.at + point.heading * point.radius;
                self.projectiles.push(Projectile::shot(class, point, muzzle, shot));
                self.events.push(Event::new(EventKind::Shot, point.id, shot.target, muzzle));
                self.totals.shots += 1;
            }
        }
    }

    /// Damages the bodies that were hit, and removes spent projectiles.
    pub(crate) fn strike(&mut self, strikes: &[Strike]) {
        for &(index, id, at) in strikes {
            self.projectiles[index].life = 0.0;
            let (projectile, body) = (self.projectiles[index], &mut self.bodies[id.0 as usize]);
            if body.ship.body.kind == Kind::Asteroid {
                continue;
            }
            let cause = if projectile.homing_on.is_some() { Cause::Missile } else { Cause::Shot };
            body.hurt(projectile.damage, cause, projectile.by);
            let hit = Event::new(EventKind::Hit, projectile.by, Some(id), at);
            self.events.push(Event { cause: Some(cause), damage: Some(projectile.damage), ..hit });
            self.totals.hits += 1;
            if projectile.disables > 0.0
                && body.is_ship()
                && body.scramble(projectile.disables, self.steps, self.step)
            {
                self.events.push(Event::new(EventKind::Disabled, id, None, at));
            }
            self.count_damage(id, &projectile);
            self.note_attacker(id, projectile.by);
        }
        self.projectiles.retain(|projectile| projectile.life > 0.0);
    }

    /// Adds a hit to the damage that the shooter's team has dealt, unless it struck a friend.
    fn count_damage(&mut self, victim: BodyId, projectile: &Projectile) {
        let [shooter, victim] = [projectile.by, victim].map(|id| self.bodies[id.0 as usize].contact());
        if let Some(team) = shooter.team.filter(|_| shooter.is_enemy_of(victim)) {
            self.damage[usize::from(team.0)] += f64::from(projectile.damage);
        }
    }

    /// Records which enemy hit a ship or its hard point. If the shooter is out of sight, the whole squadron learns
    /// of it.
    fn note_attacker(&mut self, victim: BodyId, by: BodyId) {
        let shooter = *self.bodies[by.0 as usize].contact();
        let (body, hit) = (&mut self.bodies[victim.0 as usize], Some(Hit { by, ago: 0.0 }));
        if !shooter.is_enemy_of(body.contact()) {
            return;
        }
        body.ship.struck = hit;
        if let Some(owner) = body.mounted_on() {
            return self.note_attacker(owner, by);
        }
        if shooter.at.distance(body.contact().at) > body.ship.specs.sight {
            body.ship.sniped = hit;
            let squadron = body.seat.and_then(|(squadron, _)| self.squadrons.get(squadron as usize));
            for mate in squadron.into_iter().flat_map(|squadron| squadron.roster()) {
                self.bodies[mate.0 as usize].ship.sniped = hit;
            }
        }
    }
}

impl Body {
    /// Applies a scrambler's hit, and returns whether it disabled a working ship. A larger ship needs more hits,
    /// and each hit fades in about `seconds`, which is also how long the ship stays disabled.
    fn scramble(&mut self, seconds: f64, now: u64, step: f64) -> bool {
        let (charge, since) = self.charge;
        let charge = 1.0 + charge * libm::exp(-(now.saturating_sub(since) as f64) * step / seconds) as f32;
        let is_enough = charge * RADIUS_PER_SCRAMBLER_HIT >= self.ship.body.radius;
        self.charge = (if is_enough { 0.0 } else { charge }, now);
        let was_working = self.disabled_until <= now + 1;
        if is_enough {
            self.disabled_until = self.disabled_until.max(now + 1 + steps_in(seconds, step));
        }
        is_enough && was_working
    }
}

impl Projectile {
    /// Creates a shot from the gun of `class`.
    #[inline]
    fn shot(class: &Class, shooter: &Contact, at: Vec3, trigger: Shot) -> Self {
        Self {
            by: shooter.id,
            homing_on: None,
            at,
            velocity: shooter.velocity
                + trigger.direction.normalize_or(shooter.heading) * class.specs.shot_speed,
            disables: class.disables,
            damage: class.damage,
            life: class.specs.gun_range / class.specs.shot_speed,
            is_blind: false,
        }
    }

    /// Moves the projectile by one step, after the bodies have moved. A missile steers by its target's position at
    /// the start of the step.
    #[inline]
    pub(crate) fn fly(&mut self, picture: &Picture, dt: f32) {
        if let Some(mut target) = self.homing_on.filter(|_| !self.is_blind).and_then(|id| picture.contact(id))
        {
            target.at -= target.velocity * dt;
            // The middle of a hull may be open space.
            let boxes = picture.shape(target.id).map_or(&[][..], |shape| &shape.boxes);
            let offsets = boxes.iter().map(|part| target.frame().to_world(part.centre) - self.at);
            let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let offset = offset.unwrap_or(target.at - self.at);
            let lead = intercept_time(offset, target.velocity, MISSILE_SPEED).unwrap_or(0.0);
            let wanted = (offset + target.velocity * lead).normalize_or_zero() * MISSILE_SPEED;
            self.velocity = self.velocity.move_towards(wanted, MISSILE_THRUST * dt);
            // A missile stops steering only once it is heading for its target.
            if lead < MISSILE_BLIND + 0.5 * dt && self.velocity.distance(wanted) < 0.02 * MISSILE_SPEED {
                (self.is_blind, self.life) = (true, self.life.min(2.0 * MISSILE_BLIND + dt));
            }
        }
        self.at += self.velocity * dt;
        self.life -= dt;
    }

    /// Returns the first body that the projectile hit in the last step, and the point of impact.
    #[inline]
    pub(crate) fn first_strike(&self, picture: &Picture, dt: f32) -> Option<(BodyId, Vec3)> {
        let fuse = if self.homing_on.is_some() { MISSILE_FUSE } else { 0.0 };
        let lived = 1.0 + self.life.min(0.0) / dt;
        let mut first: Option<(f32, BodyId)> = None;
        picture.bodies_swept(self.at, self.velocity, fuse, dt, |other| {
            let Some(mut fraction) = sweep::sphere(self.at, self.velocity, fuse, other, dt) else { return };
            if let Some(hull) = picture.hull(other) {
                let travel = (self.velocity - hull.velocity) * dt;
                fraction = hull.cast(self.at - travel, travel, fuse).unwrap_or(f32::INFINITY);
            }
            if other.id != self.by
                && fraction <= lived
                && first.is_none_or(|first| (fraction, other.id) < first)
            {
                first = Some((fraction, other.id));
            }
        });
        first.map(|(fraction, id)| (id, self.at - self.velocity * dt * (1.0 - fraction)))
    }
}
