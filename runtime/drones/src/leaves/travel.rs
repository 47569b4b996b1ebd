//! Helpers for the travelling leaves: leading a formation, and coming to rest.

use glam::Vec3;
use sortie::Context;

use super::fly;
use crate::berth::Berth;
use crate::helm::{creep_speed, sharpen};
use crate::squadron::Pace;
use crate::view::dimensions;
use crate::{Cockpit, Course, DroneHost, Duty, Ship, Station};

/// Within this many metres of its place, a ship points the way that its formation does.
pub(super) const ALIGN_DISTANCE: f32 = 60.0;
/// A place that moves counts as that near if it covers the rest of the distance in this many seconds.
const ALIGN_TIME: f32 = 2.0;
/// The share of their thrust that followers may need for a turn.
const TURNING_THRUST: f32 = 0.4;
/// A ship that is slower than this, in metres a second, is at rest.
pub(super) const REST_SPEED: f32 = 1.0;
/// A leader slows to [`WAITING_PACE`] of its speed as its worst follower falls this many metres behind.
const FAR_BEHIND: f32 = 200.0;
const WAITING_PACE: f32 = 0.5;
/// The share of top speed that a leader may use, so that followers always have more.
const LEADER_SHARE: f32 = 0.7;
pub(super) const FLIGHT_LEADER_SHARE: f32 = 0.9;

/// Flies to `goal`, or as near as there is room, with any followers. Returns the metres still to go.
pub(super) fn travel<H: DroneHost>(cx: &mut Context<H>, goal: Vec3, throttle: f32) -> f32 {
    let (berth, ship) = (berth(cx, goal, false), cx.agent.ship());
    let course = match LeaderLimits::of(ship) {
        Some(limits) => limits.lead(ship, berth.at, throttle),
        None => Course::to(berth.at, ship.specs.cruise * throttle),
    };
    let distance = berth.at.distance(ship.body.at);
    fly_to_berth(cx, course, berth);
    cx.explain(|| {
        let beside = if berth.at == berth.goal { "" } else { " to the nearest room" };
        format!("{distance:.0} m to go{beside}, at up to {:.0} m/s", course.speed)
    });
    distance
}

pub(super) fn berth<H: DroneHost>(cx: &Context<H>, goal: Vec3, steady: bool) -> Berth {
    Berth::find(
        cx.world,
        (cx.agent.ship(), cx.agent.pilot()),
        dimensions(cx.world).confine(goal),
        steady,
        cx.time(),
    )
}

/// Flies a course that leads to `berth`, and remembers both.
pub(super) fn fly_to_berth<H: DroneHost>(cx: &mut Context<H>, course: Course, berth: Berth) {
    fly(cx, Duty::Cruising, Course { easing: berth.easing, ..course });
    cx.agent.split().1.berth = Some(berth);
}

/// Returns `course`, which leads to a place in a formation. A ship that is near the place does not turn to it, but
/// edges into it with its nose along the place's motion, or along `heading` if the place hardly moves.
#[inline]
pub(super) fn fall_in(ship: &Ship, course: Course, heading: Vec3) -> Course {
    let speed = course.velocity.length();
    if course.at.distance(ship.body.at) >= ALIGN_DISTANCE + ALIGN_TIME * speed {
        return course;
    }
    course.pointing(if speed > creep_speed(ship) { course.velocity } else { heading })
}

/// The limits on a leader's speed and turns that let its followers keep up.
pub(super) struct LeaderLimits {
    station: Station,
    pace: Pace,
}

impl LeaderLimits {
    /// Returns the limits for `ship`, or `None` if it has no followers.
    #[inline]
    pub(super) fn of(ship: &Ship) -> Option<Self> {
        let station = ship.station.filter(|station| station.span > 0.0)?;
        Some(Self { station, pace: station.pace.unwrap_or(Pace::of_leader(ship)) })
    }

    /// Returns the cruising speed of the slowest ship.
    pub(super) fn cruise(&self) -> f32 {
        self.pace.cruise
    }

    /// Returns the greatest speed that leaves the followers a reserve to catch up with.
    pub(super) fn top_speed(&self) -> f32 {
        LEADER_SHARE * self.pace.top_speed
    }

    /// Returns the greatest speed that every ship of the formation can fly at.
    pub(super) fn chasing_speed(&self) -> f32 {
        self.pace.top_speed
    }

    /// Returns the fastest turn that the tips of the V can follow at `speed`, in radians a second.
    pub(super) fn turn_rate(&self, speed: f32) -> f32 {
        let pace = &self.pace;
        let spare = 0.8 * (FLIGHT_LEADER_SHARE * pace.top_speed - speed).max(0.0);
        // The outer tip needs a thrust of `rate * (speed + rate * span)`, which this solves for the rate.
        let (thrust, span) = (TURNING_THRUST * pace.acceleration, self.station.span);
        let by_thrust = 2.0 * thrust / (speed + (speed * speed + 4.0 * span * thrust).sqrt());
        (spare / span).min(by_thrust).min(0.8 * pace.turn_rate)
    }

    /// Returns a course to `goal` with turns that the followers can keep up with, at a pace that lets
    /// stragglers close up.
    fn lead(&self, ship: &Ship, goal: Vec3, throttle: f32) -> Course {
        let heading = ship.body.heading;
        let lag = (self.station.lag / FAR_BEHIND).min(1.0);
        let waiting = 1.0 - (1.0 - WAITING_PACE) * (lag * lag);
        let speed = (self.pace.cruise * throttle).min(self.top_speed()) * waiting;
        // Fly no faster than lets the slowest ship stop at the goal.
        let (direction, distance) = (goal - ship.body.at).normalize_and_length();
        let speed = speed.min((self.pace.acceleration * distance).sqrt());
        if distance < ALIGN_DISTANCE || self.station.is_at_rest {
            return Course::to(goal, speed).pointing(heading).turning(0.0);
        }
        // The further off the nose the goal is, the more of the followers' speed goes into the turn.
        let lined_up = sharpen(direction.dot(heading));
        let speed = speed * (0.4 + 0.6 * lined_up);
        // The turn must be tight enough to end before the goal. The speed that this costs goes into creeping there.
        let turning = speed.min(distance * self.turn_rate(speed) / 3.0);
        let ahead = turning + (speed - turning) * lined_up;
        let velocity = heading.lerp(direction, lined_up).normalize_or(heading) * ahead
            + direction * (speed - ahead).min(creep_speed(ship));
        let (way, speed) = velocity.normalize_and_length();
        let rate = self.turn_rate(speed.min(ship.body.velocity.length()));
        Course::to(ship.body.at + way * distance, speed).pointing(direction).turning(rate)
    }
}
