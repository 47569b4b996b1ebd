//! Shots and missiles, from the trigger to the hit.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_drones::geometry::intercept_time;
use sortie_drones::{BodyId, Kind, Space};

use super::{Event, EventKind, World, steps_in, sweep};
use crate::Picture;

/// In metres a second, metres a second each second, and seconds.
const MISSILE_SPEED: f32 = 250.0;
const MISSILE_THRUST: f32 = 300.0;
const MISSILE_LIFE: f32 = 8.0;
/// A missile goes off this many metres from a surface.
const MISSILE_FUSE: f32 = 2.0;

/// A shot or missile in flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// Who fired it.
    pub by: BodyId,
    /// What a missile homes on; a shot has nothing.
    pub homing_on: Option<BodyId>,
    /// Where it is.
    pub at: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// How long it disables for, in seconds; 0 unless it is a scrambler's.
    pub disables: f64,
    pub(crate) damage: f32,
    /// In seconds. It is at or below 0 in the step in which it expires.
    pub(crate) life: f32,
}

/// A projectile's index, what it struck, and where.
pub(crate) type Strike = (usize, BodyId, Vec3);

impl World {
    /// Fires the guns and launchers that were asked for and can, from where the step began.
    pub(crate) fn fire(&mut self) {
        for (body, pilot) in self.bodies.iter_mut().zip(&mut self.pilots) {
            let (trigger, launch) = (pilot.controls.fire.take(), pilot.controls.launch.take());
            if trigger.is_none() && launch.is_none() {
                continue;
            }
            let can_fire = body.is_alive() && !body.ship.body.disabled && !pilot.controls.gear_down;
            let Some(class) = body.class.filter(|_| can_fire).map(|class| &self.classes[class]) else {
                continue;
            };
            let ship = &mut body.ship;
            let (by, at, velocity) = (ship.body.id, ship.body.at, ship.body.velocity);
            if let Some(trigger) = trigger.filter(|_| ship.gun_ready && ship.ammo > 0) {
                ship.ammo -= 1;
                body.gun_ready_at = self.steps + steps_in(class.reload, self.step);
                self.projectiles.push(Projectile {
                    by,
                    homing_on: None,
                    at,
                    velocity: velocity
                        + trigger.direction.normalize_or(ship.body.heading) * ship.specs.shot_speed,
                    disables: class.disables,
                    damage: class.damage,
                    life: ship.specs.gun_range / ship.specs.shot_speed,
                });
                self.events.push(Event::new(EventKind::Shot, by, trigger.target, at));
                self.totals.shots += 1;
            }
            if launch.is_some() && ship.launcher_ready && ship.missiles > 0 {
                ship.missiles -= 1;
                body.launcher_ready_at = self.steps + steps_in(class.missile_reload, self.step);
                self.projectiles.push(Projectile {
                    by,
                    homing_on: launch,
                    at,
                    velocity: velocity + ship.body.heading * 0.2 * MISSILE_SPEED,
                    disables: 0.0,
                    damage: class.missile_damage,
                    life: MISSILE_LIFE,
                });
                self.events.push(Event::new(EventKind::Missile, by, launch, at));
                self.totals.missiles += 1;
            }
        }
    }

    /// Steers the missiles by where the step began, and moves every projectile.
    pub(crate) fn fly_projectiles(&mut self) {
        let dt = self.dt();
        for projectile in &mut self.projectiles {
            let target = projectile
                .homing_on
                .and_then(|id| self.bodies.get(id.0 as usize))
                .filter(|body| body.is_alive());
            if let Some(target) = target {
                // The middle of a hull may be open space.
                let boxes = target.class.map_or(&[][..], |class| &self.classes[class].shape.boxes);
                let target = target.contact();
                let offsets = boxes.iter().map(|part| target.frame().to_world(part.centre) - projectile.at);
                let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
                let offset = offset.unwrap_or(target.at - projectile.at);
                let lead = intercept_time(offset, target.velocity, MISSILE_SPEED).unwrap_or(0.0);
                let wanted = (offset + target.velocity * lead).normalize_or_zero() * MISSILE_SPEED;
                projectile.velocity = projectile.velocity.move_towards(wanted, MISSILE_THRUST * dt);
            }
            projectile.at += projectile.velocity * dt;
            projectile.life -= dt;
        }
    }

    /// Hurts what was struck, and clears away the projectiles that are spent.
    pub(crate) fn strike(&mut self, strikes: &[Strike]) {
        for &(index, id, at) in strikes {
            let (projectile, body) = (&mut self.projectiles[index], &mut self.bodies[id.0 as usize]);
            projectile.life = 0.0;
            if body.ship.body.kind == Kind::Asteroid {
                continue;
            }
            body.hurt(projectile.damage);
            self.events.push(Event::new(EventKind::Hit, projectile.by, Some(id), at));
            self.totals.hits += 1;
            if projectile.disables > 0.0 && body.is_ship() {
                let next = self.steps + 1;
                if body.disabled_until <= next {
                    self.events.push(Event::new(EventKind::Disabled, id, None, at));
                }
                body.disabled_until =
                    body.disabled_until.max(next + steps_in(projectile.disables, self.step));
            }
        }
        self.projectiles.retain(|projectile| projectile.life > 0.0);
    }
}

impl Projectile {
    /// The first body that it met in the step just flown, and where.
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
