//! Collisions between bodies. Both bodies take damage once per contact, and they do not bounce.

use sortie_drones::{BodyId, Contact, Kind, Space};

use super::{Body, Cause, Event, EventKind, World, sweep};
use crate::Picture;

/// The damage of the gentlest touch, and the extra damage per m/s of impact speed.
const BASE_DAMAGE: f32 = 5.0;
const DAMAGE_PER_SPEED: f32 = 0.5;
/// Hitting a hull or an asteroid does this many times the damage of hitting a drone.
const SOLID_FACTOR: f32 = 4.0;

/// Two bodies that touched in this step, the lower id first.
pub(crate) type Touch = (BodyId, BodyId);

impl Body {
    /// Finds the bodies that this body touched in the last step. Asteroids pass through each other, and a hard
    /// point counts as part of its hull.
    pub(crate) fn find_touches(&self, picture: &Picture, dt: f32, touches: &mut Vec<Touch>) {
        let ours = self.contact();
        if ours.kind == Kind::HardPoint {
            return;
        }
        picture.bodies_swept(ours.at, ours.velocity, ours.radius, dt, |theirs| {
            let has_ship = ours.kind != Kind::Asteroid || theirs.kind != Kind::Asteroid;
            // The pair is always tested in id order, so that both bodies get the same answer.
            let (first, second) = if ours.id < theirs.id { (ours, theirs) } else { (theirs, ours) };
            if ours.id != theirs.id
                && has_ship
                && theirs.kind != Kind::HardPoint
                && touched(picture, first, second, dt)
            {
                touches.push((first.id, second.id));
            }
        });
    }
}

#[inline]
fn touched(picture: &Picture, ours: &Contact, theirs: &Contact, dt: f32) -> bool {
    sweep::sphere(ours.at, ours.velocity, ours.radius, theirs, dt).is_some()
        && match (picture.hull(ours), picture.hull(theirs)) {
            (None, None) => true,
            (None, Some(hull)) => sweep::sphere_touched_hull(ours.at, ours.velocity, ours.radius, &hull, dt),
            (Some(hull), None) => {
                sweep::sphere_touched_hull(theirs.at, theirs.velocity, theirs.radius, &hull, dt)
            }
            (Some(ours), Some(theirs)) => sweep::hulls_touched(&ours, &theirs, dt),
        }
}

impl World {
    /// Counts and damages the pairs in `touches` that were not already touching in the previous step.
    pub(crate) fn collide(&mut self, touches: &mut Vec<Touch>) {
        touches.sort_unstable();
        touches.dedup();
        for &(first, second) in touches.iter().filter(|pair| self.touching.binary_search(pair).is_err()) {
            let [a, b] = [first, second].map(|id| self.bodies[id.0 as usize].ship.body);
            let impact = BASE_DAMAGE + DAMAGE_PER_SPEED * a.velocity.distance(b.velocity);
            for (ours, theirs) in [(a, b), (b, a)] {
                let [our_warhead, their_warhead] = [ours, theirs].map(|body| {
                    let class = self.bodies[body.id.0 as usize].class.filter(|_| a.is_enemy_of(&b));
                    class.map_or(0.0, |class| self.classes[class].warhead)
                });
                let body = &mut self.bodies[ours.id.0 as usize];
                let damage =
                    their_warhead + if theirs.kind == Kind::Drone { impact } else { SOLID_FACTOR * impact };
                body.hurt(
                    if our_warhead > 0.0 { body.strength } else { damage },
                    Cause::Collision,
                    theirs.id,
                );
                body.crashed_at = Some(self.steps);
            }
            let (by, target) = if a.kind == Kind::BigShip && b.kind == Kind::Drone { (b, a) } else { (a, b) };
            self.events.push(Event::new(EventKind::Collision, by.id, Some(target.id), by.at));
            self.totals.collisions += 1;
        }
        std::mem::swap(&mut self.touching, touches);
    }
}
