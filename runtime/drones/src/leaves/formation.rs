//! Leading and following.

use glam::Vec3;
use sortie::{Condition, Context, Leaf, Status, Task};

use super::fly;
use crate::geometry::Frame;
use crate::pilot::Following;
use crate::{Cockpit, Course, DroneHost, Duty, Ship, Space, Station};

/// Within this many metres of its slot, a follower points the way that the squadron does.
const IN_FORMATION: f32 = 60.0;
/// A leader slows to [`WAITING_PACE`] as its worst follower falls this many metres behind.
const FAR_BEHIND: f32 = 200.0;
const WAITING_PACE: f32 = 0.5;
/// The share of top speed that a leader may use, so that followers always have more.
const LEADER_SHARE: f32 = 0.7;
const FLIGHT_LEADER_SHARE: f32 = 0.9;

/// Succeeds if the ship has a slot behind a leader.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Formation")]
#[non_exhaustive]
pub struct HasLeader;

impl<H: DroneHost> Condition<H> for HasLeader {
    fn check(&self, cx: &Context<H>) -> bool {
        let slot = cx.agent.ship().station.and_then(|station| station.slot);
        cx.explain(|| slot.map_or("its own leader".to_owned(), |slot| format!("follows {}", slot.leader)));
        slot.is_some()
    }
}

/// Flies in the ship's slot of the two-tier V. Fails if it has no leader.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Formation")]
#[non_exhaustive]
pub struct FollowLeader {
    /// The sideways gap between neighbours in a flight. Keep it well above the avoidance margins.
    #[setting(default = 20, min = 0, max = 10000, unit = "m")]
    pub gap: f32,
    /// The further room between one flight and the next.
    #[setting(default = 20, min = 0, max = 10000, unit = "m")]
    pub flight_gap: f32,
    /// How far the arms trail back for each metre to the side. 0 is line abreast.
    #[setting(default = 0.8, min = 0, max = 10)]
    pub sweep: f32,
}

impl FollowLeader {
    /// Where `slot` is from its leader, in the squadron's axes, for ships of this radius.
    #[doc(hidden)]
    pub fn offset(&self, slot: &crate::Slot, radius: f32) -> Vec3 {
        slot.offset(2.0 * radius + self.gap, self.flight_gap, self.sweep)
    }
}

impl<H: DroneHost> Task<H> for FollowLeader {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let ship = cx.agent.ship();
        let Some(station @ Station { slot: Some(slot), .. }) = ship.station else { return Status::Failure };
        let Some(leader) = cx.world.contact(slot.leader) else { return Status::Failure };
        let axes = Frame { origin: leader.at, forward: station.heading, up: station.up };
        let offset = axes.direction_to_world(self.offset(&slot, ship.body.radius));
        let error = ship.body.at.distance(leader.at + offset);

        let speed = ship.specs.top_speed * if slot.flight_arm.is_some() { FLIGHT_LEADER_SHARE } else { 1.0 };
        let course =
            Course::to(leader.at + offset, speed).moving(leader.velocity + station.spin.cross(offset));
        fly(cx, Duty::Cruising, if error < IN_FORMATION { course.facing(station.heading) } else { course });
        cx.agent.split().1.following = Some(Following { leader: leader.id, error, reach: offset.length() });
        let arm = if slot.rank < 0 { "left" } else { "right" };
        cx.explain(|| format!("{error:.1} m from slot {} on the {arm} of {}", slot.rank.abs(), leader.id));
        Status::Running
    }
}

/// Flies to the ship's goal and comes to rest there. A ship without a goal stops where it is.
///
/// A squadron leader flies and turns slowly enough for its followers to keep up.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Formation")]
#[non_exhaustive]
pub struct FlyToGoal {
    /// A multiple of cruising speed.
    #[setting(default = 1, above = 0, max = 100)]
    pub throttle: f32,
    /// Succeeds this near to the goal. Without it, the ship holds there and the task never ends.
    #[setting(min = 0, unit = "m")]
    pub within: Option<f32>,
}

impl<H: DroneHost> Task<H> for FlyToGoal {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let ship = cx.agent.ship();
        let (goal, speed) = (ship.goal.unwrap_or(ship.body.at), ship.specs.cruise * self.throttle);
        let distance = goal.distance(ship.body.at);
        let course = match ship.station.filter(|station| station.span > 0.0) {
            Some(station) => lead(ship, &station, goal, speed),
            None => Course::to(goal, speed),
        };
        fly(cx, Duty::Cruising, course);
        cx.explain(|| format!("{distance:.0} m to go, at up to {:.0} m/s", course.speed));
        if self.within.is_some_and(|within| distance <= within) { Status::Success } else { Status::Running }
    }
}

/// The course of a leader: a turn that the tips of the V can follow, at a pace that lets stragglers close up.
fn lead(ship: &Ship, station: &Station, goal: Vec3, speed: f32) -> Course {
    let (specs, heading) = (&ship.specs, ship.body.heading);
    let pace = 1.0 - (1.0 - WAITING_PACE) * (station.lag / FAR_BEHIND).min(1.0).powi(2);
    let speed = speed.min(LEADER_SHARE * specs.top_speed) * pace;
    let (direction, distance) = (goal - ship.body.at).normalize_and_length();
    if distance < IN_FORMATION {
        return Course::to(goal, speed).facing(heading).turning(0.0);
    }
    // The further off the nose the goal is, the more of the followers' speed goes into the turn.
    let lined_up = direction.dot(heading).max(0.0).powi(8);
    let speed = speed * (0.4 + 0.6 * lined_up);
    let spare = 0.8 * (FLIGHT_LEADER_SHARE * specs.top_speed - speed);
    let rate = (spare / station.span).min(0.3 * specs.acceleration / specs.top_speed);
    let has_room_to_wheel = distance * rate > 3.0 * speed;
    let way =
        if has_room_to_wheel { heading.lerp(direction, lined_up).normalize_or(heading) } else { direction };
    Course::to(ship.body.at + way * distance, speed).facing(direction).turning(rate)
}
