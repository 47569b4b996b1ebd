//! The questions that pilots ask of the world.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{BodyId, Contact, Kind, Ship};
use crate::geometry::{Clearance, Dimensions, Hull, Shape, time_to_contact};

/// A crash that will happen unless somebody turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threat {
    /// The body that would be hit.
    pub id: BodyId,
    /// The seconds until the body comes within the margin, or 0 if it already has.
    pub seconds: f32,
}

impl Threat {
    /// Stores this threat in `soonest` if that is empty or holds a later threat. The lower id wins a tie.
    #[inline]
    pub fn keep_soonest(self, soonest: &mut Option<Threat>) {
        if soonest.is_none_or(|other| (self.seconds, self.id) < (other.seconds, other.id)) {
            *soonest = Some(self);
        }
    }
}

/// What a game knows of a ship or hard point, beyond its [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dossier {
    /// The body's health, from 0 to 1.
    pub structure: f32,
    /// The body's current target.
    pub target: Option<BodyId>,
    /// The ship that the body was sent to attack or escort.
    pub mission: Option<BodyId>,
    /// The body's [`Ship::leader`].
    pub leader: Option<BodyId>,
    /// The enemy that last hit the body.
    pub attacker: Option<BodyId>,
    /// The ship that a hard point is on.
    pub mounted_on: Option<BodyId>,
    /// Whether the body's gun has reloaded.
    pub gun_ready: bool,
}

impl Dossier {
    /// Creates a dossier from the instruments of `ship`. `target` and `mounted_on` are left as `None`.
    pub fn of(ship: &Ship) -> Self {
        Self {
            structure: ship.structure,
            target: None,
            mission: ship.mission,
            leader: ship.leader,
            attacker: ship.struck.map(|hit| hit.by),
            mounted_on: None,
            gun_ready: ship.gun_ready,
        }
    }
}

/// A frozen picture of the world, which all ships read during a step.
///
/// Only [`contact`](Self::contact) and [`contacts_near`](Self::contacts_near) are required, and
/// [`shape`](Self::shape) if there are big ships. A game with many ships should provide
/// [`top_speed`](Self::top_speed), and may override the searches to use its spatial index.
///
/// A search may visit bodies in any order, and may visit more than was asked for, including the ship that
/// asks, because the leaves filter the results. It must not visit a body twice.
pub trait Space {
    /// Returns the body with this id, or `None` if it has left the game.
    fn contact(&self, id: BodyId) -> Option<Contact>;

    /// Visits every body that has some part within `range` of `at`. The range may be infinite.
    fn contacts_near(&self, at: Vec3, range: f32, visit: impl FnMut(&Contact));

    /// Returns the hull and landing zones of a big ship.
    fn shape(&self, _id: BodyId) -> Option<&Shape> {
        None
    }

    /// Returns more details of a body. By default there are none, so trees see others as unhurt and idle, and
    /// no hard point fires.
    fn dossier(&self, _id: BodyId) -> Option<Dossier> {
        None
    }

    /// Returns how many ships had this body as their target when the step began. By default none has, so ships
    /// do not spread themselves over their enemies.
    fn pursuers(&self, _id: BodyId) -> u32 {
        0
    }

    /// Visits the ships within `range` of `at` that had `target` as their target when the step began. It may
    /// visit some that are further off, but none that had another target.
    fn pursuers_near(&self, target: BodyId, at: Vec3, range: f32, mut visit: impl FnMut(&Contact)) {
        self.contacts_near(at, range, |other| {
            if self.dossier(other.id).is_some_and(|dossier| dossier.target == Some(target)) {
                visit(other);
            }
        });
    }

    /// Returns whether the game is played in the plane y = 0. The stock leaves then never steer or shoot out of
    /// it. Every body, hull box and landing zone must be centred on that plane, with y as its up.
    fn is_flat(&self) -> bool {
        false
    }

    /// Visits the position and velocity of each missile that homes on a body. By default no missile is
    /// visited, so none is dodged.
    fn missiles_homing_on(&self, _id: BodyId, _visit: impl FnMut(Vec3, Vec3)) {}

    /// Returns the greatest speed that any body can have, in m/s, which narrows the searches for bodies that
    /// may come near. By default there is no limit, so those searches visit every body.
    fn top_speed(&self) -> f32 {
        f32::INFINITY
    }

    /// Visits every body that comes within `range` of a point that leaves `from` at `velocity`, in
    /// the next `seconds`, if nobody turns.
    fn contacts_along(
        &self,
        from: Vec3,
        velocity: Vec3,
        seconds: f32,
        range: f32,
        visit: impl FnMut(&Contact),
    ) {
        let half_way = 0.5 * seconds * velocity;
        self.contacts_near(
            from + half_way,
            half_way.length() + range + distance_flown(self.top_speed(), seconds),
            visit,
        );
    }

    /// Visits the enemies of `body` within `range` of it.
    fn enemies_near(&self, body: &Contact, range: f32, visit: impl FnMut(&Contact)) {
        self.contacts_near(body.at, range, visit);
    }

    /// Visits the big ships that could come within the clearance of `ship`, however it flies.
    fn big_ships_near(&self, ship: &Ship, clearance: Clearance, visit: impl FnMut(&Contact)) {
        self.contacts_near(ship.body.at, danger_range(ship, clearance, self.top_speed()), visit);
    }

    /// Visits the drones and asteroids that could come within the clearance of `ship`, however it flies.
    fn spheres_near(&self, ship: &Ship, clearance: Clearance, visit: impl FnMut(&Contact)) {
        self.contacts_near(ship.body.at, danger_range(ship, clearance, self.top_speed()), visit);
    }

    /// Returns the first drone or asteroid that will come within the clearance of `ship` if nobody turns.
    fn soonest_threat(&self, ship: &Ship, clearance: Clearance) -> Option<Threat> {
        let (body, mut soonest) = (&ship.body, None);
        self.spheres_near(ship, clearance, |other| {
            let reach = body.radius + other.radius + clearance.margin;
            if let Some(seconds) = time_to_contact(other.at - body.at, other.velocity - body.velocity, reach)
                && seconds <= clearance.horizon
                && other.id != body.id
                && other.is_sphere()
            {
                Threat { id: other.id, seconds }.keep_soonest(&mut soonest);
            }
        });
        soonest
    }

    /// Returns the nearest friend of `body` that has a landing zone, however far away.
    fn nearest_carrier(&self, body: &Contact) -> Option<BodyId> {
        let mut nearest = None;
        self.contacts_near(body.at, f32::INFINITY, |other| {
            let rank = (other.at.distance_squared(body.at), other.id);
            if other.is_friend_of(body)
                && self.hull(other).is_some_and(|hull| !hull.shape.zones.is_empty())
                && nearest.is_none_or(|best| rank < best)
            {
                nearest = Some(rank);
            }
        });
        nearest.map(|(_, id)| id)
    }

    /// Returns a big ship's shape at its current position, or `None` for any other body.
    #[inline]
    fn hull(&self, body: &Contact) -> Option<Hull<'_>> {
        let shape = if body.kind == Kind::BigShip { self.shape(body.id)? } else { return None };
        Some(Hull { frame: body.frame(), velocity: body.velocity, radius: body.radius, shape })
    }

    /// Returns the point of `body` to measure a range from `from` to: the nearest point of a big ship's hull,
    /// or the centre of any other body.
    #[inline]
    fn mark(&self, body: &Contact, from: Vec3) -> Vec3 {
        self.hull(body).map_or(body.at, |hull| hull.nearest_point(from))
    }
}

#[inline]
pub(crate) fn dimensions(world: &(impl Space + ?Sized)) -> Dimensions {
    if world.is_flat() { Dimensions::Two } else { Dimensions::Three }
}

/// Returns the range from which a body no faster than `top_speed` could come within the clearance of `ship`.
fn danger_range(ship: &Ship, Clearance { horizon, margin }: Clearance, top_speed: f32) -> f32 {
    ship.body.radius + margin + distance_flown(2.0 * top_speed, horizon)
}

/// Returns `speed * seconds`, but 0 rather than NaN for an infinite speed and no time.
fn distance_flown(speed: f32, seconds: f32) -> f32 {
    if seconds > 0.0 { speed * seconds } else { 0.0 }
}
