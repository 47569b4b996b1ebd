//! Places ships for the test of a leaf.

use glam::Vec3;
use sortie::kit::Rig;
use sortie::{Host, Status};

use crate::geometry::{HullBox, LandingZone, Shape};
use crate::{BodyId, Contact, Drone, Kind, Pilot, Ship, Surroundings, Team};

/// The [`Host`] of a [`Scene`].
#[derive(Debug)]
pub struct SceneHost;

impl Host for SceneHost {
    type Agent<'a> = Drone<'a>;
    type World<'w> = Surroundings;
    type Command = ();
}

/// One ship and its surroundings, for ticking a leaf with no tree, file or arena.
///
/// ```
/// use sortie::{Leaf, Status, kit::Rig};
/// use sortie_drones::leaves::CollisionAhead;
/// use sortie_drones::kit::Scene;
///
/// let mut scene = Scene::flying([60.0, 0.0, 0.0]);
/// scene.enemy([150.0, 0.0, 0.0]).flying([-60.0, 0.0, 0.0]);
/// assert_eq!(scene.tick(&mut Rig::condition(CollisionAhead::defaults())), Status::Success);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The ship under test. The default is a [`Ship::fighter`].
    pub ship: Ship,
    /// The ship's pilot.
    pub pilot: Pilot,
    /// Everything else. Ids count from 1 in the order of placing.
    pub others: Surroundings,
    /// The length of a tick, in seconds. The default is 0.05.
    pub dt: f32,
}

impl Default for Scene {
    fn default() -> Self {
        Self { ship: Ship::fighter(), pilot: Pilot::default(), others: Surroundings::default(), dt: 0.05 }
    }
}

impl Scene {
    /// Creates a scene with a lone fighter at the origin, flying nose first at `velocity`.
    pub fn flying(velocity: impl Into<Vec3>) -> Self {
        let mut scene = Self::default();
        scene.ship.body.flying(velocity);
        scene
    }

    /// Places a body at rest.
    pub fn place(
        &mut self,
        kind: Kind,
        team: Option<Team>,
        at: impl Into<Vec3>,
        radius: f32,
    ) -> &mut Contact {
        let id = BodyId(self.others.contacts.last().map_or(1, |last| last.id.0 + 1));
        self.others.contacts.push_mut(Contact { team, at: at.into(), ..Contact::new(id, kind, radius) })
    }

    /// Places an enemy fighter.
    pub fn enemy(&mut self, at: impl Into<Vec3>) -> &mut Contact {
        self.place(Kind::Drone, Some(Team(1)), at, 4.0)
    }

    /// Places a friendly fighter.
    pub fn friend(&mut self, at: impl Into<Vec3>) -> &mut Contact {
        self.place(Kind::Drone, self.ship.body.team, at, 4.0)
    }

    /// Places an asteroid.
    pub fn asteroid(&mut self, at: impl Into<Vec3>, radius: f32) -> &mut Contact {
        self.place(Kind::Asteroid, None, at, radius)
    }

    /// Places an enemy big ship that is one box, with these half sizes.
    pub fn big_ship(&mut self, at: impl Into<Vec3>, half: impl Into<Vec3>) -> &mut Contact {
        self.hull(Some(Team(1)), at.into(), half.into(), Vec::new())
    }

    /// Places a friendly carrier, 300 by 40 by 80 m. Zone 0 is above it and zone 1 below, with
    /// approach points 200 m from its centre and final points 30 m from it.
    pub fn carrier(&mut self, at: impl Into<Vec3>) -> &mut Contact {
        let zones =
            [Vec3::Y, Vec3::NEG_Y].map(|out| LandingZone { approach: out * 200.0, touchdown: out * 30.0 });
        self.hull(self.ship.body.team, at.into(), Vec3::new(150.0, 20.0, 40.0), zones.into())
    }

    fn hull(&mut self, team: Option<Team>, at: Vec3, half: Vec3, zones: Vec<LandingZone>) -> &mut Contact {
        let (index, id) = (self.others.contacts.len(), self.place(Kind::BigShip, team, at, half.length()).id);
        self.others.shapes.insert(id, Shape { boxes: vec![HullBox { centre: Vec3::ZERO, half }], zones });
        &mut self.others.contacts[index]
    }

    /// Takes a body out of the game.
    pub fn remove(&mut self, id: BodyId) {
        self.others.contacts.retain(|contact| contact.id != id);
    }

    /// Ticks the leaf once, and moves nothing. To move the bodies too, use [`step`](Self::step).
    pub fn tick(&mut self, rig: &mut Rig<SceneHost>) -> Status {
        (self.pilot.controls.fire, self.pilot.controls.launch) = (None, None);
        self.pilot.salvo.clear();
        rig.tick(Drone { ship: &self.ship, pilot: &mut self.pilot }, &self.others, self.dt)
    }

    /// Halts the leaf, as a parent would.
    pub fn halt(&mut self, rig: &mut Rig<SceneHost>) {
        rig.halt(Drone { ship: &self.ship, pilot: &mut self.pilot }, &self.others);
    }

    /// Ticks the leaf once, then moves the ship by its controls and everything else straight on.
    pub fn step(&mut self, rig: &mut Rig<SceneHost>) -> Status {
        let status = self.tick(rig);
        self.ship.fly(&self.pilot.controls, self.dt);
        for other in &mut self.others.contacts {
            other.at += other.velocity * self.dt;
        }
        status
    }

    /// Calls [`step`](Self::step) until the leaf finishes or `seconds` have passed, and returns its last status.
    pub fn fly(&mut self, rig: &mut Rig<SceneHost>, seconds: f32) -> Status {
        let steps = if self.dt > 0.0 { (seconds / self.dt).round() as usize } else { 1 };
        (0..steps)
            .map(|_| self.step(rig))
            .find(|&status| status != Status::Running)
            .unwrap_or(Status::Running)
    }
}
