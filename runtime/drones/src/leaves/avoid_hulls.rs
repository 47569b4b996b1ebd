//! Keeps small ships clear of the hulls of big ships.
//!
//! [`HullAhead`] casts the ship's path against each nearby hull. Dodging alone would leave the ship stuck
//! against a hull that lies across its course, so [`SkirtHull`] also picks a waypoint round it. The waypoint
//! is stored in the pilot, so it survives an interruption, and in the hull's frame, so it moves with the
//! hull.

use arrayvec::ArrayVec;
use glam::Vec3;
use sortie::{Condition, Context, Leaf, Status, Task};

use super::manoeuvre::{dodge_status, interrupted_course, ongoing_threat, steer_clear};
use crate::geometry::{Clearance, Hull, find_waypoint, insert_ranked, is_in_view};
use crate::pilot::Detour;
use crate::view::dimensions;
use crate::{BodyId, Cockpit, DroneHost, Space, Threat};

/// A waypoint counts as passed within this many seconds of flight, before the ship would brake for it.
const PASSING_TIME: f32 = 0.7;
const MAX_NEIGHBOURS: usize = 4;

/// Succeeds if the ship's path, padded by its radius and the margin, runs into a big ship, or if it
/// is on its way round one. With the gear down, the home carrier does not count. A big ship
/// leaves hulls to `CollisionAhead`.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Stay alive")]
#[non_exhaustive]
pub struct HullAhead {
    /// How far ahead to cast. A ship always looks far enough to stop.
    #[setting(default = 2, above = 0, max = 60, unit = "s")]
    pub horizon: f32,
    /// The least gap between ship and hull.
    #[setting(default = 6, min = 0, max = 10000, unit = "m")]
    pub margin: f32,
}

impl<H: DroneHost> Condition<H> for HullAhead {
    fn check(&self, cx: &Context<H>) -> bool {
        if let Some(id) =
            cx.agent.pilot().detour.map(|detour| detour.hull).or_else(|| Some(ongoing_threat(cx, false)?.id))
        {
            cx.explain(|| format!("still on the way round {id}"));
            return true;
        }
        let ship = cx.agent.ship();
        let clearance = Clearance { horizon: self.horizon, margin: self.margin }.for_ship(ship, cx.dt());
        let threat = cast(cx, ship.body.velocity, clearance);
        cx.explain(|| match threat {
            Some(threat) => format!("the hull of {} is {:.2} s ahead", threat.id, threat.seconds),
            None => format!("no hull within {} m of the next {:.1} s", self.margin, clearance.horizon),
        });
        threat.is_some()
    }
}

/// Picks a way round a big ship, remembers it through any dodge, and flies it.
///
/// Succeeds when the interrupted course is in plain view again and no hull is ahead.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Stay alive")]
#[non_exhaustive]
pub struct SkirtHull {
    /// How far ahead to cast.
    #[setting(default = 2.2, above = 0, max = 60, unit = "s")]
    pub horizon: f32,
    /// The gap to steer for. Keep it wider than that of `HullAhead`, or the ship dithers.
    #[setting(default = 10, min = 0, max = 10000, unit = "m")]
    pub margin: f32,
    /// Fails after this long, so that the rest of the tree has a tick to change course.
    #[setting(default = 5, above = 0, unit = "s")]
    pub rethink: f64,
}

impl<H: DroneHost> Task<H> for SkirtHull {
    /// The time at which the task started.
    type State = f64;

    fn start(&self, cx: &mut Context<H>) -> f64 {
        cx.time()
    }

    fn tick(&self, began: &mut f64, cx: &mut Context<H>) -> Status {
        let ship = cx.agent.ship();
        let clearance = Clearance { horizon: self.horizon, margin: self.margin }.for_ship(ship, cx.dt());
        let release = Clearance { margin: 0.8 * self.margin, ..clearance };
        let ahead = cast(cx, ship.body.velocity, release);
        // A ship at rest against a hull has nothing ahead, so fall back on the threat that it remembers.
        let threat = ahead.or_else(|| ongoing_threat(cx, false)).map(|threat| threat.id);
        let in_the_way = cx.agent.pilot().detour.map(|detour| detour.hull).or(threat);
        let detour = in_the_way.and_then(|id| self.plan(cx, id));
        cx.agent.split().1.detour = detour;

        let wanted = steer_clear(cx, clearance);
        let ahead = ahead.or_else(|| cast(cx, wanted, release));
        cx.agent.split().1.threat =
            ahead.or(detour.map(|detour| Threat { id: detour.hull, seconds: self.horizon }));
        cx.explain(|| match (detour, ahead) {
            (Some(detour), _) => {
                format!("going round {} by {:.0} in its frame", detour.hull, detour.waypoint)
            }
            (None, Some(threat)) => format!("keeping off {}, {:.2} s ahead", threat.id, threat.seconds),
            (None, None) => "the course is in plain view".to_owned(),
        });
        dodge_status(cx, *began, self.rethink)
    }

    fn halt(&self, _: &mut f64, cx: &mut Context<H>) {
        cx.agent.split().1.threat = None;
    }
}

impl SkirtHull {
    /// Returns the detour round one big ship, or `None` if none is needed or found. The remembered waypoint
    /// is reused while it is still ahead and in view.
    fn plan<H: DroneHost>(&self, cx: &mut Context<H>, id: BodyId) -> Option<Detour> {
        let course = interrupted_course(cx);
        let hull = cx.world.hull(&cx.world.contact(id)?)?;
        let body = &cx.agent.ship().body;
        let hulls = with_neighbours(cx, id, hull);
        let padding = body.radius + 1.5 * self.margin;
        let aim = course.destination(cx.time()) + (course.velocity - hull.velocity) * self.horizon;
        let remembered = cx.agent.pilot().detour.map(|detour| hull.frame.to_world(detour.waypoint));
        let stride = PASSING_TIME * course.speed + body.radius;
        let is_usable = |point: &Vec3| {
            point.distance(body.at) > stride && is_in_view(&hulls, body.at, *point, 0.5 * padding)
        };

        let waypoint = if hulls.iter().any(|hull| is_unreachable(hull, aim, body.radius)) {
            remembered.filter(is_usable)
        } else if is_in_view(&hulls, body.at, aim, padding) {
            None
        } else {
            remembered
                .filter(is_usable)
                .or_else(|| find_waypoint(&hulls, body.at, aim, padding, 1.5 * stride, dimensions(cx.world)))
        };
        waypoint.map(|point| Detour { hull: id, waypoint: hull.frame.to_local(point) })
    }
}

/// Returns the hull of `id`, followed by the nearest hulls whose bounding spheres overlap it. A neighbour may
/// block the way round the first hull.
fn with_neighbours<'w, H: DroneHost>(
    cx: &'w Context<H>,
    id: BodyId,
    hull: Hull<'w>,
) -> ArrayVec<Hull<'w>, { MAX_NEIGHBOURS + 1 }> {
    let (ship, mut neighbours) = (cx.agent.ship(), ArrayVec::<_, MAX_NEIGHBOURS>::new());
    cx.world.big_ships_near(ship, Clearance { horizon: 0.0, margin: 3.0 * hull.radius }, |other| {
        let distance = other.at.distance(hull.frame.origin);
        let is_near = distance < hull.radius + other.radius
            && other.at.distance(ship.body.at) < 3.0 * hull.radius + other.radius;
        if let Some(neighbour) =
            cx.world.hull(other).filter(|_| is_near && other.id != id && other.id != ship.body.id)
        {
            insert_ranked(&mut neighbours, ((distance, other.id), neighbour), |entry| entry.0);
        }
    });
    std::iter::once(hull).chain(neighbours.into_iter().map(|entry| entry.1)).collect()
}

/// Returns whether `point` is too close to the hull for a ship of `radius` to reach, so that no detour can help.
fn is_unreachable(hull: &Hull, point: Vec3, radius: f32) -> bool {
    hull.max_padding(point) < radius
}

/// Returns the first hull that the ship would come within the margin of, flying at `velocity`.
#[inline]
fn cast<H: DroneHost>(cx: &Context<H>, velocity: Vec3, clearance: Clearance) -> Option<Threat> {
    let (ship, pilot, mut soonest) = (cx.agent.ship(), cx.agent.pilot(), None);
    let exempt = pilot.home.filter(|_| pilot.controls.gear_down);
    if ship.is_big() {
        return None;
    }
    cx.world.big_ships_near(ship, clearance, |other| {
        if let Some(hull) = cx.world.hull(other).filter(|_| ![exempt, pilot.quarry].contains(&Some(other.id)))
        {
            let travel = (velocity - hull.velocity) * clearance.horizon;
            if let Some(fraction) = hull.cast(ship.body.at, travel, ship.body.radius + clearance.margin) {
                Threat { id: other.id, seconds: fraction * clearance.horizon }.keep_soonest(&mut soonest);
            }
        }
    });
    soonest
}
