//! What the leaves that go somewhere share: leading a formation, and coming to rest.

use glam::Vec3;
use sortie::Context;

use super::fly;
use crate::berth::Berth;
use crate::squadron::Pace;
use crate::{Cockpit, Course, DroneHost, Duty, Ship, Station};

/// Within this many metres of its place, a ship points the way that its formation does.
pub(super) const IN_FORMATION: f32 = 60.0;
/// A ship that is slower than this, in metres a second, is at rest.
pub(super) const AT_REST: f32 = 1.0;
/// A leader slows to [`WAITING_PACE`] as its worst follower falls this many metres behind.
const FAR_BEHIND: f32 = 200.0;
const WAITING_PACE: f32 = 0.5;
/// The share of top speed that a leader may use, so that followers always have more.
const LEADER_SHARE: f32 = 0.7;
pub(super) const FLIGHT_LEADER_SHARE: f32 = 0.9;

/// Flies to `goal`, or as near as there is room, with any followers. Gives the metres still to go.
pub(super) fn travel<H: DroneHost>(cx: &mut Context<H>, goal: Vec3, throttle: f32) -> f32 {
    let (berth, ship) = (berth(cx, goal, false), cx.agent.ship());
    let course = match Command::of(ship) {
        Some(command) => command.lead(ship, berth.at, throttle),
        None => Course::to(berth.at, ship.specs.cruise * throttle),
    };
    let distance = berth.at.distance(ship.body.at);
    moor(cx, course, berth);
    cx.explain(|| {
        let beside = if berth.at == goal { "" } else { " to the nearest room" };
        format!("{distance:.0} m to go{beside}, at up to {:.0} m/s", course.speed)
    });
    distance
}

pub(super) fn berth<H: DroneHost>(cx: &Context<H>, goal: Vec3, steady: bool) -> Berth {
    Berth::find(cx.world, (cx.agent.ship(), cx.agent.pilot()), goal, steady, cx.time())
}

/// Flies a course that leads to `berth`, and remembers both.
pub(super) fn moor<H: DroneHost>(cx: &mut Context<H>, course: Course, berth: Berth) {
    fly(cx, Duty::Cruising, Course { easing: berth.easing, ..course });
    cx.agent.split().1.berth = Some(berth);
}

/// What a ship with followers must allow for.
pub(super) struct Command {
    station: Station,
    pace: Pace,
}

impl Command {
    #[inline]
    pub(super) fn of(ship: &Ship) -> Option<Self> {
        let station = ship.station.filter(|station| station.span > 0.0)?;
        Some(Self { station, pace: station.pace.unwrap_or(Pace::of_leader(ship)) })
    }

    /// That of the slowest.
    pub(super) fn cruise(&self) -> f32 {
        self.pace.cruise
    }

    /// The most that leaves the followers something to catch up with.
    pub(super) fn top_speed(&self) -> f32 {
        LEADER_SHARE * self.pace.top_speed
    }

    /// The most that all of them can fly at.
    pub(super) fn chasing_speed(&self) -> f32 {
        self.pace.top_speed
    }

    /// The fastest turn that the tips of the V can follow at `speed`.
    pub(super) fn turn_rate(&self, speed: f32) -> f32 {
        let pace = &self.pace;
        let spare = 0.8 * (FLIGHT_LEADER_SHARE * pace.top_speed - speed).max(0.0);
        (spare / self.station.span).min(0.3 * pace.acceleration / pace.top_speed).min(0.8 * pace.turn_rate)
    }

    /// A turn that the followers can keep up with, at a pace that lets stragglers close up.
    fn lead(&self, ship: &Ship, goal: Vec3, throttle: f32) -> Course {
        let heading = ship.body.heading;
        let waiting = 1.0 - (1.0 - WAITING_PACE) * (self.station.lag / FAR_BEHIND).min(1.0).powi(2);
        let speed = (self.pace.cruise * throttle).min(self.top_speed()) * waiting;
        // No faster than the slowest can stop from.
        let (direction, distance) = (goal - ship.body.at).normalize_and_length();
        let speed = speed.min((self.pace.acceleration * distance).sqrt());
        if distance < IN_FORMATION || self.station.is_at_rest {
            return Course::to(goal, speed).facing(heading).turning(0.0);
        }
        // The further off the nose the goal is, the more of the followers' speed goes into the turn.
        let lined_up = direction.dot(heading).max(0.0).powi(8);
        let speed = speed * (0.4 + 0.6 * lined_up);
        let rate = self.turn_rate(speed);
        let has_room_to_wheel = distance * rate > 3.0 * speed;
        let way = if has_room_to_wheel {
            heading.lerp(direction, lined_up).normalize_or(heading)
        } else {
            direction
        };
        Course::to(ship.body.at + way * distance, speed).facing(direction).turning(rate)
    }
}
