//! Leading and following.

use glam::Vec3;
use sortie::{Condition, Context, EntityId, Input, Leaf, Status, Task};

use super::travel::{FLIGHT_LEADER_SHARE, LeaderLimits, REST_SPEED, berth, fall_in, fly_to_berth, travel};
use super::{KeepStation, fly};
use crate::pilot::Following;
use crate::squadron::chasing_speed;
use crate::{Cockpit, Course, DroneHost, Duty, Space, Stance, Station};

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
    /// Returns the offset of `slot` from its leader, in the squadron's axes, for ships of this radius.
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
        let axes = station.frame(leader.at);
        let offset = axes.direction_to_world(self.offset(&slot, ship.body.radius.max(station.radius)));
        let berth = station.is_at_rest.then(|| berth(cx, leader.at + offset, true));
        let place = berth.map_or(leader.at + offset, |berth| berth.at);
        let error = ship.body.at.distance(place);

        let speed = chasing_speed(ship) * if slot.flight_arm.is_some() { FLIGHT_LEADER_SHARE } else { 1.0 };
        let velocity =
            if berth.is_some() { Vec3::ZERO } else { leader.velocity + station.spin.cross(offset) };
        let mut course = fall_in(ship, Course::to(place, speed).moving(velocity), station.heading);
        // In a wing this ship may lead a formation of its own, which must be able to keep up.
        let limits = LeaderLimits::of(ship).filter(|_| slot.side.is_some());
        course.speed =
            limits.as_ref().map_or(speed, |limits| speed.min(FLIGHT_LEADER_SHARE * limits.chasing_speed()));
        // A hull turns too slowly to point at its slot. The nose of a single ship lays out any wing that it leads.
        if ship.is_big() || limits.is_some() && ship.seat.is_none() {
            course = course.facing(station.heading);
            course.turn_rate = limits.map(|limits| limits.turn_rate(0.0).max(1.2 * station.spin.length()));
        }
        match berth {
            Some(berth) => fly_to_berth(cx, course, berth),
            None => fly(cx, Duty::Cruising, course),
        }
        let (ship, pilot) = cx.agent.split();
        pilot.following = Some(Following { leader: leader.id, error, reach: offset.length() });
        // Roll with the leader, so that this ship's own followers lie in the same plane.
        pilot.controls.up = Some(station.up);
        pilot.advance_post(ship);
        let arm = if slot.rank < 0 { "left" } else { "right" };
        cx.explain(|| format!("{error:.1} m from slot {} on the {arm} of {}", slot.rank.abs(), leader.id));
        Status::Running
    }
}

/// Flies to the ship's goal and comes to rest there, or as near as there is room. A ship without a
/// goal stops where it is, or if it is defensive, where it was.
///
/// A leader flies and turns slowly enough for its followers to keep up.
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
    /// A ship without a goal holds its heading and speed, and does not stop.
    #[setting(default = false)]
    pub hold_course: bool,
    /// Stays beside this ship instead, as `KeepStation` does, and fails when it is gone.
    pub beside: Option<Input<Option<EntityId>>>,
}

impl<H: DroneHost> Task<H> for FlyToGoal {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        if let Some(on) = self.beside {
            return KeepStation { on, gap: 100.0.into(), offset: None, throttle: self.throttle.into() }
                .tick(&mut (), cx);
        }
        let (ship, pilot) = cx.agent.split();
        pilot.advance_post(ship);
        let post = pilot.post.filter(|_| ship.stance == Stance::Defensive && !self.hold_course);
        // A leader that has stopped takes a berth there, so that its followers come to rest too.
        let stopped = match pilot.berth {
            Some(berth) if berth.is_reached => Some(berth.goal),
            _ => (ship.body.velocity.length() < REST_SPEED).then_some(ship.body.at),
        };
        let leads = LeaderLimits::of(ship).is_some() && !self.hold_course;
        let distance = match ship.goal.or(post).or(stopped.filter(|_| leads)) {
            Some(goal) => travel(cx, goal, self.throttle),
            None => {
                // A dodge changes the velocity, but not the course.
                let held = pilot.course.map_or(ship.body.velocity, |course| course.velocity).length();
                let speed = if self.hold_course { held } else { 0.0 };
                let course = Course::to(ship.body.at, speed.max(ship.specs.cruise * self.throttle));
                let course = course.moving(ship.body.heading * speed).facing(ship.body.heading);
                fly(cx, Duty::Cruising, course);
                // A hull that rolled level would sweep through the ships that rest or land beside it.
                let (ship, pilot) = cx.agent.split();
                pilot.controls.up = ship.is_big().then_some(ship.body.up);
                cx.explain(|| format!("no goal: going on at {speed:.0} m/s"));
                0.0
            }
        };
        if self.within.is_some_and(|within| distance <= within) { Status::Success } else { Status::Running }
    }
}
