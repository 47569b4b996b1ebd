//! Dogfighting: follow the target, and shoot where it will be.

use glam::Vec3;
use sortie::{Context, Leaf, Status, Task};

use super::gunnery::{
    aim, aim_point, charge, fighting_speed, fire, firing_position, gun_is_ready, limit_to_trackable,
    turning_velocity,
};
use super::{fly, range_to, target};
use crate::geometry::{Frame, closing_speed, intercept_time};
use crate::{Cockpit, Contact, Course, DroneHost, Duty, Kind, Ship, Specs};

/// Goes after the target with the nose on the point where a shot would meet it. Fails without a target.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Attack")]
#[non_exhaustive]
pub struct Chase {
    /// How far to stay behind a small ship, or to circle one that does not flee. It is for two
    /// stock fighters: a shorter gun or a smaller target brings it in, and larger ships add their radii.
    #[setting(default = 120, min = 0, max = 1000000, unit = "m")]
    pub behind: f32,
    /// How far to stand off a big ship or hard point, as a share of gun range.
    #[setting(default = 0.5, min = 0, max = 1)]
    pub stand_off: f32,
    /// Keeps the target off the nose, above the deck and to the right, where hard points can see it past the hull.
    #[setting(default = false)]
    pub broadside: bool,
}

impl<H: DroneHost> Task<H> for Chase {
    /// The axis to circle about. It is random, so that no id or team has a built-in advantage.
    type State = Vec3;

    fn start(&self, cx: &mut Context<H>) -> Vec3 {
        Vec3::from([(); 3].map(|()| cx.random() as f32 - 0.5))
    }

    fn tick(&self, axis: &mut Vec3, cx: &mut Context<H>) -> Status {
        let Some(target) = target(cx) else { return Status::Failure };
        let (ship, range) = (cx.agent.ship(), range_to(cx, &target));
        let specs = &ship.specs;
        let course = if let Some(course) = charge(cx, &target, range).filter(|_| !ship.is_big()) {
            course
        } else if target.kind == Kind::Drone {
            self.dogfight(ship, &target, range, *axis, cx.dt())
        } else {
            let position = firing_position(cx, &target, self.stand_off * specs.gun_range);
            Course::to(position, specs.cruise + target.velocity.length()).moving(target.velocity)
        };
        let course = if self.broadside {
            let sight_line = (target.at - ship.body.at).normalize_or(ship.body.heading);
            course.facing(Frame::level(ship.body.at, sight_line).direction_to_world(BROADSIDE))
        } else {
            aim(cx, &target, course)
        };
        fly(cx, Duty::Attacking, course);
        cx.explain(|| format!("{} is {range:.0} m away", target.id));
        Status::Running
    }
}

impl Chase {
    /// Closes to the chosen range, and spends what is left of cruising speed on circling. Each ship
    /// circles about an axis of its own, so that several on one target neither hang still nor fly in line.
    fn dogfight(&self, ship: &Ship, target: &Contact, range: f32, axis: Vec3, dt: f32) -> Course {
        let (cruise, specs) = (fighting_speed(ship), &ship.specs);
        let scale = (specs.gun_range / Specs::FIGHTER.gun_range).min(target.radius / FIGHTER_RADIUS).min(1.0);
        let behind = self.behind * scale + (ship.body.radius + target.radius - 2.0 * FIGHTER_RADIUS).max(0.0);
        let sight_line = (target.at - ship.body.at).normalize_or(ship.body.heading);
        let receding = target.velocity.dot(sight_line);
        let fastest = cruise.max(receding + 0.4 * cruise);
        let closing =
            (0.5 * (range - behind)).min(closing_speed((range - behind).max(0.0), specs.acceleration, dt));
        let closing = (receding + closing).min(fastest).max(-0.3 * cruise);
        let circling = (cruise * cruise - closing * closing).max((0.1 * cruise).powi(2)).sqrt();
        // Circle no faster than the thrust allows, with some thrust left for aiming.
        let circling = circling.min((0.5 * specs.acceleration * range).sqrt());
        let round = axis.cross(sight_line).normalize_or_zero();
        let velocity = turning_velocity(ship, sight_line, sight_line * closing + round * circling);
        Course::along(ship, limit_to_trackable(ship, target, velocity))
    }
}

/// Fires at random intervals, whenever the target is in range and a shot along the nose would meet it.
///
/// It holds a shot that a friend, hull or asteroid would get. It does not steer: run it in parallel with `Chase`. Fails without a target.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Weapons")]
#[non_exhaustive]
pub struct FireAtIntercept {
    /// The shortest wait between shots.
    #[setting(default = 0.4, min = 0, max = 1000000, unit = "s")]
    pub min_interval: f64,
    /// The longest wait between shots.
    #[setting(default = 1.2, min = 0, max = 1000000, unit = "s")]
    pub max_interval: f64,
    /// The greatest random offset of a shot. Without one, battles end in seconds.
    #[setting(default = 3, min = 0, max = 45, unit = "°")]
    pub spread: f32,
    /// Lined up means that a true shot would pass within this many of the target's radii of its centre.
    #[setting(default = 0.8, above = 0)]
    pub tolerance: f32,
}

impl<H: DroneHost> Task<H> for FireAtIntercept {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some(target) = target(cx) else { return Status::Failure };
        if !gun_is_ready(cx) || !cx.has_passed(cx.agent.pilot().next_shot_at, 0.0) {
            cx.explain(|| "the gun is not ready".to_owned());
            return Status::Running;
        }
        let ship = cx.agent.ship();
        let (offset, velocity) =
            (aim_point(cx, &target) - ship.body.at, target.velocity - ship.body.velocity);
        let Some(seconds) = intercept_time(offset, velocity, ship.specs.shot_speed) else {
            cx.explain(|| format!("no shot can catch {}", target.id));
            return Status::Running;
        };
        let flown = seconds * ship.specs.shot_speed;
        let miss = (offset + velocity * seconds).distance(ship.body.heading * flown);
        let (range, allowed) =
            (flown.max(range_to(cx, &target)), self.tolerance * target.radius.min(MAX_AIM_RADIUS));
        cx.explain(|| {
            format!(
                "range {range:.0} m of {:.0} m; off by {miss:.1} m of {allowed:.1} m",
                ship.specs.gun_range
            )
        });
        if range <= ship.specs.gun_range && miss <= allowed {
            let next = cx.time() + self.min_interval + cx.random() * (self.max_interval - self.min_interval);
            cx.agent.split().1.next_shot_at = next;
            fire(cx, Some(&target), self.spread);
        }
        Status::Running
    }
}

/// Where the nose points for a broadside, in axes along the line of sight.
const BROADSIDE: Vec3 = Vec3::new(1.0, -0.7, -0.7);
/// The radius of the stock fighter, in metres.
const FIGHTER_RADIUS: f32 = 4.0;
/// The most of a target's radius that counts for lining up, in metres: a hull does not fill its sphere.
const MAX_AIM_RADIUS: f32 = 15.0;
