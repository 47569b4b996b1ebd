//! Ships that are rearmed aboard a carrier, and launch again.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_drones::{BodyId, Contact, Space};

use super::{Body, Cause, Event, EventKind, Fate, World, steps_in};
use crate::Picture;
use crate::sense::Index;

/// A ship leaves the deck at this fraction of its cruising speed.
const LAUNCH_SPEED: f32 = 0.5;
/// The clear space that a launching ship needs round its lane, in metres.
const LANE: f32 = 25.0;
/// A ship with no goal is sent this many metres out along the lane, so that it does not stop in it.
const STAND_OFF: f32 = 500.0;

/// One ship's time aboard.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stay {
    pub(crate) ship: BodyId,
    pub(crate) carrier: BodyId,
    /// The step from which it may launch.
    pub(crate) until: u64,
}

impl World {
    /// Puts the ships that just landed in the hangar, if the carrier's class or else the ship's has a `rearm` time.
    /// Also destroys any ship aboard whose carrier is lost, or whose structure a cue has set to 0.
    pub(crate) fn stow(&mut self) {
        for event in self.events.iter().filter(|event| event.kind == EventKind::Recovered) {
            let Some(carrier) = event.target.filter(|&id| self.body(id).is_some_and(Body::is_ship)) else {
                continue;
            };
            let rearm = |id: BodyId| self.classes[self.bodies[id.0 as usize].class?].rearm;
            if let Some(seconds) = rearm(carrier).or(rearm(event.by)) {
                self.hangar.push(Stay {
                    ship: event.by,
                    carrier,
                    until: self.steps + steps_in(seconds, self.step),
                });
            }
        }
        self.hangar.retain(|stay| {
            let carrier = &self.bodies[stay.carrier.0 as usize];
            let (cause, killer) = if carrier.fate == Fate::Destroyed {
                (Cause::ShipLost, carrier.death_blow.map(|(_, killer)| killer))
            } else if self.bodies[stay.ship.0 as usize].ship.structure <= 0.0 {
                (Cause::Script, None)
            } else {
                return true;
            };
            let event = Event::new(EventKind::Destroyed, stay.ship, None, carrier.contact().at);
            self.events.push(Event { cause: Some(cause), killer, ..event });
            self.bodies[stay.ship.0 as usize].fate = Fate::Destroyed;
            false
        });
    }

    pub(crate) fn is_stowed(&self, id: BodyId) -> bool {
        self.hangar.iter().any(|stay| stay.ship == id)
    }

    /// Launches the ships that are ready and not recalled, each from a zone whose lane is clear.
    pub(crate) fn launch_rearmed(&mut self, index: &Index) {
        let (mut next, first_event) = (0, self.events.len());
        while let Some(&stay) = self.hangar.get(next) {
            let is_ready = stay.until <= self.steps && !self.bodies[stay.ship.0 as usize].ship.recalled;
            let launched = &self.events[first_event..];
            let Some(start) = is_ready.then(|| self.clear_lane(index, stay, launched)).flatten() else {
                next += 1;
                continue;
            };
            self.hangar.remove(next);
            let body = &mut self.bodies[stay.ship.0 as usize];
            if let Some(class) = body.class.map(|class| &self.classes[class]) {
                (body.ship.ammo, body.ship.missiles) = (class.ammo, class.missiles);
            }
            (body.ship.body, body.ship.fuel, body.ship.structure) = (start, 1.0, 1.0);
            body.ship.goal.get_or_insert(start.at + start.heading * (STAND_OFF + 4.0 * start.radius));
            (body.ship.struck, body.ship.sniped, body.ship.queue_place) = (None, None, 0);
            (body.fate, body.gear_down, body.touched_down, body.disabled_until) =
                (Fate::Alive, false, false, 0);
            self.events.push(Event::new(EventKind::Launched, stay.ship, Some(stay.carrier), start.at));
        }
    }

    /// Returns the ship's starting state on the first landing zone whose lane is clear, or `None` if all are
    /// blocked.
    #[expect(clippy::manual_clamp, reason = "`clamp` would pass a NaN on")]
    fn clear_lane(&self, index: &Index, stay: Stay, launched: &[Event]) -> Option<Contact> {
        let picture = Picture { bodies: &self.bodies, classes: &self.classes, index };
        let ship = &self.bodies[stay.ship.0 as usize].ship;
        let hull = picture.hull(&picture.contact(stay.carrier)?)?;
        let mut zones = (0..hull.shape.zones.len()).filter_map(|zone| hull.zone_for(zone, ship.body.radius));
        let zone = zones.find(|zone| {
            let (lane, room) = (zone.approach - zone.touchdown, LANE + ship.body.radius);
            let blocks = |other: &Contact| {
                let share = ((other.at - zone.touchdown).dot(lane) / lane.length_squared()).max(0.0).min(1.0);
                other.is_sphere() && other.at.distance(zone.touchdown + lane * share) < room + other.radius
            };
            let mut is_clear =
                !launched.iter().any(|event| blocks(self.bodies[event.by.0 as usize].contact()));
            picture.bodies_swept(zone.touchdown, Vec3::ZERO, lane.length() + room, self.dt(), |other| {
                is_clear &= !blocks(other);
            });
            is_clear
        })?;
        let mut start = ship.body;
        start.at(zone.touchdown).facing(zone.approach - zone.touchdown).disabled = false;
        let velocity = hull.velocity + start.heading * LAUNCH_SPEED * ship.specs.cruise;
        start.velocity = velocity.clamp_length_max(ship.specs.top_speed);
        Some(start)
    }
}
