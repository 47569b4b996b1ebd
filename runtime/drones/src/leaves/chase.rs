//! Dogfighting: follow the target, and shoot where it will be.

use std::ops::ControlFlow;

use glam::Vec3;
use sortie::{Context, Leaf, Status, Task};

use super::gunnery::{aim, aim_point, charge, fighting_speed, fire, gun_is_ready};
use super::passes::{PASSING_GAP, PULL_UP_TIME, fly_past, passing_distance, run_in, turn_away, way_round};
use super::{fly, range_to, target};
use crate::geometry::{Frame, closing_speed, intercept_time};
use crate::pilot::Extension;
use crate::squadron::chasing_speed;
use crate::{Cockpit, Contact, Course, DroneHost, Duty, Kind, Ship, Space, Specs};

/// Goes after the target with the nose on the point where a shot would meet it. Fails without a target.
///
/// It stays on the tail of a ship that flees. At any other target it makes one pass after another.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Attack")]
#[non_exhaustive]
pub struct Chase {
    /// How far to stay behind a small ship that flees. A pass breaks off up to 100 m nearer. It is for two
    /// stock fighters: a shorter gun or a smaller target brings it in, and larger ships add their radii.
    #[setting(default = 120, min = 0, max = 1000000, unit = "m")]
    pub behind: f32,
    /// How near to come to a big ship or hard point, as a share of gun range. A big ship stays there.
    #[setting(default = 0.5, min = 0, max = 1)]
    pub stand_off: f32,
    /// Stays at `stand_off` with the target off the nose, above the deck and to the right, where hard points can see
    /// it past the hull.
    #[setting(default = false)]
    pub broadside: bool,
}

impl<H: DroneHost> Task<H> for Chase {
    /// Nothing reads this. Stored snapshots hold a vector for a running chase, and would not open without it.
    type State = Vec3;

    fn tick(&self, _: &mut Vec3, cx: &mut Context<H>) -> Status {
        let Some(target) = target(cx) else { return Status::Failure };
        let range = range_to(cx, &target);
        let course = if self.broadside || cx.agent.ship().is_big() {
            self.stand_off(cx, &target)
        } else if let Some(course) = charge(cx, &target, range) {
            aim(cx, &target, course)
        } else {
            self.pass(cx, &target, range)
        };
        fly(cx, Duty::Attacking, course);
        cx.explain(|| {
            let phase =
                if cx.agent.pilot().extension.is_some() { ": drawing off for another pass" } else { "" };
            format!("{} is {range:.0} m away{phase}", target.id)
        });
        Status::Running
    }
}

impl Chase {
    fn stand_off<H: DroneHost>(&self, cx: &Context<H>, target: &Contact) -> Course {
        let (ship, body) = (cx.agent.ship(), &cx.agent.ship().body);
        let mark = cx.world.mark(target, body.at);
        let clear = 1.1 * (body.radius + target.radius) - mark.distance(target.at);
        let distance = (self.stand_off * ship.specs.gun_range).max(clear);
        let place = mark + (body.at - mark).normalize_or(-body.heading) * distance;
        let speed = (ship.specs.cruise + target.velocity.length()).min(chasing_speed(ship));
        let course = Course::to(place, speed).moving(target.velocity);
        if self.broadside {
            let sight_line = (target.at - body.at).normalize_or(body.heading);
            course.facing(Frame::level(body.at, sight_line).direction_to_world(BROADSIDE))
        } else {
            aim(cx, target, course)
        }
    }

    /// Returns the course for the present part of a pass, and starts or ends the extension between two passes.
    #[inline(always)]
    fn pass<H: DroneHost>(&self, cx: &mut Context<H>, target: &Contact, range: f32) -> Course {
        let now = cx.time();
        cx.agent.split().1.extension.take_if(|extension| now >= extension.until);
        let extension = match cx.agent.pilot().extension {
            Some(extension) => extension,
            None => match self.attack(cx, target, range) {
                ControlFlow::Continue(course) => return course,
                ControlFlow::Break(extension) => *cx.agent.split().1.extension.insert(extension),
            },
        };
        Course::along(cx.agent.ship(), extension.velocity)
    }

    /// Returns the course that goes on with a pass, or the extension if it is time to break off.
    #[inline(always)]
    fn attack<H: DroneHost>(
        &self,
        cx: &Context<H>,
        target: &Contact,
        range: f32,
    ) -> ControlFlow<Extension, Course> {
        let ship = cx.agent.ship();
        let (cruise, specs) = (fighting_speed(ship), &ship.specs);
        let sight_line = (target.at - ship.body.at).normalize_or(ship.body.heading);
        let receding = target.velocity.dot(sight_line);
        let fastest = cruise.max(receding + 0.4 * cruise);
        if target.kind != Kind::Drone {
            let nearest = (self.stand_off * specs.gun_range).max(PULL_UP_TIME * cruise + ship.body.radius);
            let run = (specs.gun_range - nearest).min(LONGEST_RUN * cruise).max(SHORTEST_RUN * cruise);
            return match way_round(cx, target, nearest + 0.5 * run) {
                Some(course) => ControlFlow::Continue(course),
                None if range < nearest => ControlFlow::Break(turn_away(cx, target, run)),
                None => ControlFlow::Continue(run_in(cx, target, fastest)),
            };
        }
        let (behind, abeam) = (self.trailing_distance(ship, target), passing_distance(ship, target));
        // Within 2.5 times `abeam`, slipping aside no longer takes a ship past, unless it is large and so slow.
        let nearest = (behind - PASS_DEPTH).max((2.5 * abeam).min(abeam + 0.7 * PASS_DEPTH));
        let is_near = nearest <= 5.0 * abeam;
        // A ship that keeps far off has room to turn onto its target first.
        if range < nearest && (is_near || sight_line.dot(ship.body.heading) > 0.7) {
            let run = (SHORTEST_RUN * cruise).max(nearest.min(2.5 * abeam) + PASS_DEPTH);
            return ControlFlow::Break(if is_near {
                fly_past(cx, target, range, run)
            } else {
                turn_away(cx, target, run)
            });
        }
        let closing = (0.5 * (range - behind)).min(closing_speed(
            (range - behind).max(0.0),
            specs.acceleration,
            cx.dt(),
        ));
        // Large ships cannot come as near, and clumsy ones take long to come round, so both make a pass last longer.
        let slowest = (SLOWEST_SHARE * cruise * (FIGHTER_PASS / abeam).min(1.0))
            .min(SLOW_TURN_RADIUS * specs.turn_rate);
        ControlFlow::Continue(run_in(cx, target, (receding + closing).min(fastest).max(slowest)))
    }

    /// Returns `behind`, fitted to the ship's gun and to the sizes of the two ships.
    #[inline]
    fn trailing_distance(&self, ship: &Ship, target: &Contact) -> f32 {
        let scale =
            (ship.specs.gun_range / Specs::FIGHTER.gun_range).min(target.radius / FIGHTER_RADIUS).min(1.0);
        self.behind * scale + extra_radii(ship, target)
    }
}

/// Returns by how many metres the radii of two ships exceed those of two stock fighters.
#[inline]
fn extra_radii(ship: &Ship, target: &Contact) -> f32 {
    (ship.body.radius + target.radius - 2.0 * FIGHTER_RADIUS).max(0.0)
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
    /// Within this range it fires as fast as the gun reloads, as a pass is soon over. On the tail of a ship that flees
    /// it has time, and waits as usual. The range is for two stock fighters: larger ships add their diameters.
    #[setting(default = 0, min = 0, unit = "m")]
    pub point_blank: f32,
}

impl<H: DroneHost> Task<H> for FireAtIntercept {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some(target) = target(cx) else { return Status::Failure };
        let is_due = || cx.has_passed(cx.agent.pilot().next_shot_at, 0.0) || self.is_point_blank(cx, &target);
        if !gun_is_ready(cx) || !is_due() {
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

impl FireAtIntercept {
    #[inline]
    fn is_point_blank<H: DroneHost>(&self, cx: &Context<H>, target: &Contact) -> bool {
        let ship = cx.agent.ship();
        let offset = target.at - ship.body.at;
        let is_on_its_tail = target.velocity.dot(offset) > 0.5 * ship.body.velocity.dot(offset).max(0.0);
        self.point_blank > 0.0
            && !is_on_its_tail
            && range_to(cx, target) < self.point_blank + 2.0 * extra_radii(ship, target)
    }
}

/// A pass at a small ship breaks off this many metres inside the trailing distance.
const PASS_DEPTH: f32 = 100.0;
/// The shortest and the longest run at a target, in seconds.
const SHORTEST_RUN: f32 = 2.5;
const LONGEST_RUN: f32 = 8.0;
/// A ship in a dogfight keeps at least this share of its cruising speed.
const SLOWEST_SHARE: f32 = 0.7;
/// But it may slow until it could fly a turn of this radius, in metres.
const SLOW_TURN_RADIUS: f32 = 60.0;
/// Where the nose points for a broadside, in axes along the line of sight.
const BROADSIDE: Vec3 = Vec3::new(1.0, -0.7, -0.7);
/// The radius of the stock fighter, in metres.
const FIGHTER_RADIUS: f32 = 4.0;
/// The distance between the centres of two stock fighters as they pass, in metres.
const FIGHTER_PASS: f32 = 2.0 * FIGHTER_RADIUS + PASSING_GAP;
/// The most of a target's radius that counts for lining up, in metres: a hull does not fill its sphere.
const MAX_AIM_RADIUS: f32 = 15.0;
