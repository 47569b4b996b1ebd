//! Patrols.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Duty, Pilot, Ship};

/// A point is passed within this many metres of a ship's surface.
const PASSED: f32 = 40.0;

/// Points to patrol, round and round, for one ship or one formation.
///
/// Once a step, show it each of its ships with [`advance`](Self::advance), and write its
/// [`goal`](Self::goal) to their [`Ship::goal`]. A fight does not move it on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    points: Vec<Vec3>,
    next: usize,
}

impl Route {
    /// A patrol that begins with the first of `points`.
    pub fn new(points: Vec<Vec3>) -> Self {
        Self { points, next: 0 }
    }

    /// Every point, in order.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The point to make for.
    pub fn goal(&self) -> Option<Vec3> {
        self.points.get(self.next).copied()
    }

    /// Goes on to the next point if this ship leads, and is at the present one or as near as there is room.
    pub fn advance(&mut self, ship: &Ship, pilot: &Pilot) {
        let Some(goal) = self.goal() else { return };
        let point = pilot.berth.filter(|berth| berth.goal == goal).map_or(goal, |berth| berth.at);
        let leads = pilot.duty == Duty::Cruising && pilot.following.is_none();
        if leads && point.distance(ship.body.at) <= PASSED + ship.body.radius {
            self.next = (self.next + 1) % self.points.len();
        }
    }
}
