//! Shots and missiles, from the trigger to the hit.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_drones::geometry::intercept_time;
use sortie_drones::{BodyId, Controls, Kind, Space};

use super::{Body, Event, EventKind, Rules, Section, World, steps_in, sweep};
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

impl Body {
    /// Takes the pilot's pulls of the trigger, and fires the gun and the launcher if they can.
    pub(super) fn fire(&mut self, controls: &mut Controls, section: &mut Section, rules: Rules) {
        let (trigger, launch) = (controls.fire.take(), controls.launch.take());
        let can_fire = self.is_alive() && !self.ship.body.disabled && !controls.gear_down;
        let Some(class) = self.class.filter(|_| can_fire).map(|class| &rules.classes[class]) else { return };
        let ship = &mut self.ship;
        let (by, at, velocity) = (ship.body.id, ship.body.at, ship.body.velocity);
        if let Some(trigger) = trigger.filter(|_| ship.gun_ready && ship.ammo > 0) {
            ship.ammo -= 1;
            self.gun_ready_at = rules.now + steps_in(class.reload, rules.step);
            section.fired.push(Projectile {
                by,
                homing_on: None,
                at,
                velocity: velocity
                    + trigger.direction.normalize_or(ship.body.heading) * ship.specs.shot_speed,
                disables: class.disables,
                damage: class.damage,
                life: ship.specs.gun_range / ship.specs.shot_speed,
            });
            section.events.push(Event::new(EventKind::Shot, by, trigger.target, at));
        }
        if launch.is_some() && ship.launcher_ready && ship.missiles > 0 {
            ship.missiles -= 1;
            self.launcher_ready_at = rules.now + steps_in(class.missile_reload, rules.step);
            section.fired.push(Projectile {
                by,
                homing_on: launch,
                at,
                velocity: velocity + ship.body.heading * 0.2 * MISSILE_SPEED,
                disables: 0.0,
                damage: class.missile_damage,
                life: MISSILE_LIFE,
            });
            section.events.push(Event::new(EventKind::Missile, by, launch, at));
        }
    }
}

impl World {
    /// Takes over what a section has fired.
    pub(crate) fn launch(&mut self, section: &mut Section) {
        let missiles = section.fired.iter().filter(|projectile| projectile.homing_on.is_some()).count();
        self.totals.missiles += missiles as u64;
        self.totals.shots += (section.fired.len() - missiles) as u64;
        self.projectiles.append(&mut section.fired);
        self.events.append(&mut section.events);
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
    /// Moves it by one step, once the bodies have moved. A missile steers by where the step began.
    #[inline]
    pub(crate) fn fly(&mut self, picture: &Picture, dt: f32) {
        if let Some(mut target) = self.homing_on.and_then(|id| picture.contact(id)) {
            target.at -= target.velocity * dt;
            // The middle of a hull may be open space.
            let boxes = picture.shape(target.id).map_or(&[][..], |shape| &shape.boxes);
            let offsets = boxes.iter().map(|part| target.frame().to_world(part.centre) - self.at);
            let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let offset = offset.unwrap_or(target.at - self.at);
            let lead = intercept_time(offset, target.velocity, MISSILE_SPEED).unwrap_or(0.0);
            let wanted = (offset + target.velocity * lead).normalize_or_zero() * MISSILE_SPEED;
            self.velocity = self.velocity.move_towards(wanted, MISSILE_THRUST * dt);
        }
        self.at += self.velocity * dt;
        self.life -= dt;
    }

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
