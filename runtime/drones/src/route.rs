//! Patrol routes.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Duty, Pilot, Ship};

/// A point counts as passed once it is within this many metres of a ship's surface.
const PASSING_DISTANCE: f32 = 40.0;

/// A loop of points to patrol, for one ship or one formation.
///
/// Once a step, call [`advance`](Self::advance) for each ship on the route, and write the
/// [`goal`](Self::goal) to each [`Ship::goal`]. The route does not advance during a fight.
///
/// ```
/// use sortie_drones::{Pilot, Route, Ship, Vec3};
///
/// let far = Vec3::new(900.0, 0.0, 0.0);
/// let mut route = Route::new(vec![Vec3::ZERO, far]);
/// // The fighter starts at the origin, so it has reached the first point.
/// route.advance(&Ship::fighter(), &Pilot::default());
/// assert_eq!(route.goal(), Some(far));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    points: Vec<Vec3>,
    next: usize,
}

impl Route {
    /// Creates a patrol that begins with the first of `points`.
    pub fn new(points: Vec<Vec3>) -> Self {
        Self { points, next: 0 }
    }

    /// Returns every point, in order.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Returns the point to fly to next, or `None` if the route is empty.
    pub fn goal(&self) -> Option<Vec3> {
        self.points.get(self.next).copied()
    }

    /// Advances to the next point if this ship is cruising, follows no leader, and has reached the current
    /// point or come as near as there is room.
    pub fn advance(&mut self, ship: &Ship, pilot: &Pilot) {
        let Some(goal) = self.goal() else { return };
        let point = pilot.berth.filter(|berth| berth.goal == goal).map_or(goal, |berth| berth.at);
        let leads = pilot.duty == Duty::Cruising && pilot.following.is_none();
        if leads && point.distance(ship.body.at) <= PASSING_DISTANCE + ship.body.radius {
            self.next = (self.next + 1) % self.points.len();
        }
    }
}
