//! The steps of a landing. Each remembers its progress in the pilot, so after a dodge the steps
//! that are done succeed at once.

use glam::Vec3;
use sortie::{Action, Condition, Context, Input, Leaf, Status, Task};

use super::gunnery::corkscrew;
use super::home::home_hull;
use super::travel::REST_SPEED;
use super::{fly, is_or_not, throttle};
use crate::geometry::{Hull, LandingZone};
use crate::{Cockpit, Course, DroneHost, Duty, LandingPhase, Space};

/// A ship joins the line this many metres from the approach point, so that a distant ship holds nobody up.
const JOINING_DISTANCE: f32 = 300.0;
/// The gap between waiting ships, in metres.
const QUEUE_GAP: f32 = 24.0;

/// Flies to the approach point of the chosen zone, and waits in line beside it while the zone is busy.
///
/// Succeeds when the ship is there and it is its turn. Fails without a zone.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct FlyToApproach {
    /// The distance at which the ship has arrived.
    #[setting(default = 50, above = 0, unit = "m")]
    pub within: f32,
    /// A multiple of cruising speed, until the ship is in line.
    #[setting(default = 1, min = 0, max = 100)]
    pub throttle: Input<f32>,
    /// Flies a corkscrew that spoils a pursuer's aim, until the ship is in line.
    #[setting(default = false)]
    pub jink: Input<bool>,
}

impl<H: DroneHost> Task<H> for FlyToApproach {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some((hull, zone, phase)) = landing(cx.world, cx.agent.ship(), cx.agent.pilot()) else {
            return Status::Failure;
        };
        let ship = cx.agent.ship();
        let distance = ship.body.at.distance(zone.approach);
        let ahead = match phase {
            LandingPhase::Inbound => None,
            LandingPhase::Queued { .. } => Some(ship.queue_place),
            _ => return Status::Success,
        };
        let point = ahead.filter(|&ahead| ahead > 0).map_or(zone.approach, |ahead| {
            waiting_point(&hull, &zone, ahead, ship.body.radius, cx.world.is_flat())
        });
        let throttle = if ahead.is_none() { throttle(cx, self.throttle) } else { 1.0 };
        let mut course = course_home(ship, point, hull.velocity, throttle);
        // A dodge needs the true destination to find its way round a hull.
        let is_in_the_open = ship.body.at.distance(hull.frame.origin) > hull.radius + JOINING_DISTANCE;
        if ahead.is_none() && is_in_the_open && cx.get(self.jink) {
            let (direction, speed) = course.velocity_for(ship, cx.dt()).normalize_and_length();
            course = corkscrew(cx, direction, speed);
        }
        fly(cx, Duty::Homing, course);
        if ahead.is_none()
            && distance <= JOINING_DISTANCE.max(self.within) + 4.0 * cx.agent.ship().body.radius
        {
            let since = cx.time();
            cx.agent.split().1.set_phase(LandingPhase::Queued { since });
        }
        cx.explain(|| {
            format!("{distance:.0} m from the approach point, with {} ahead in line", ahead.unwrap_or(0))
        });
        if ahead == Some(0) && distance <= self.within { Status::Success } else { Status::Running }
    }
}

/// Lowers the gear, which claims the zone and turns the weapons off. Fails without a zone.
///
/// The gear comes up by itself if the landing is abandoned.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct LowerGear;

impl<H: DroneHost> Action<H> for LowerGear {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let pilot = cx.agent.split().1;
        if pilot.landing.is_some() && !pilot.has_touched_down() {
            pilot.set_phase(LandingPhase::Final);
            (pilot.controls.gear_down, pilot.detour) = (true, None);
        }
        let has_zone = pilot.landing.is_some();
        cx.explain(|| if has_zone { "the gear is down" } else { "no zone to land on" }.to_owned());
        has_zone
    }
}

/// Flies from the approach point to the zone's final point.
///
/// Fails if the gear is up, and goes around if a dodge has left the hull in the way.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct FlyToFinal {
    /// The distance at which the ship has arrived.
    #[setting(default = 50, above = 0, unit = "m")]
    pub within: f32,
}

impl<H: DroneHost> Task<H> for FlyToFinal {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some((hull, zone, LandingPhase::Final)) = landing(cx.world, cx.agent.ship(), cx.agent.pilot())
        else {
            return if cx.agent.pilot().has_touched_down() { Status::Success } else { Status::Failure };
        };
        let ship = cx.agent.ship();
        let offset = zone.touchdown - ship.body.at;
        let open_way = offset - offset.clamp_length_max(self.within.min(2.0 * ship.body.radius));
        if hull.cast(ship.body.at, open_way, ship.body.radius).is_some() {
            cx.agent.split().1.go_around();
            cx.explain(|| "the hull is in the way: going around".to_owned());
            return Status::Failure;
        }
        fly(cx, Duty::Homing, course_home(ship, zone.touchdown, hull.velocity, 1.0));
        cx.explain(|| format!("{:.0} m from the final point", offset.length()));
        if offset.length() <= self.within { Status::Success } else { Status::Running }
    }
}

/// Brakes to the carrier's velocity, and succeeds when the ship is recovered and leaves the game.
///
/// Fails, with the gear up, if the carrier is lost.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct TouchDown {
    /// From the start of the braking to recovery.
    #[setting(default = 5, min = 0, unit = "s")]
    pub seconds: f64,
}

impl<H: DroneHost> Task<H> for TouchDown {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some((hull, _, phase)) = landing(cx.world, cx.agent.ship(), cx.agent.pilot()) else {
            cx.agent.split().1.set_home(None);
            return Status::Failure;
        };
        let since = match phase {
            LandingPhase::Final => cx.time(),
            LandingPhase::Touchdown { since } => since,
            LandingPhase::Recovered => return Status::Success,
            _ => return Status::Failure,
        };
        let (ship, pilot) = cx.agent.split();
        // Once at rest, the ship keeps its place over the deck. Otherwise a turning carrier would swing into it.
        let has_stopped = ship.body.velocity.distance(hull.velocity) < REST_SPEED;
        pilot.on_deck = pilot.on_deck.filter(|_| phase != LandingPhase::Final);
        pilot.on_deck = pilot.on_deck.or(has_stopped.then(|| hull.frame.to_local(ship.body.at)));
        let place = pilot.on_deck.map_or(ship.body.at, |place| hull.frame.to_world(place));
        let course = Course::to(place, ship.specs.top_speed).moving(hull.velocity);
        fly(cx, Duty::Homing, course.facing(hull.frame.forward));
        let recovered = cx.has_passed(since, self.seconds);
        cx.agent.split().1.set_phase(if recovered {
            LandingPhase::Recovered
        } else {
            LandingPhase::Touchdown { since }
        });
        cx.explain(|| format!("{:.1} s of {} s since touchdown", cx.time() - since, self.seconds));
        if recovered { Status::Success } else { Status::Running }
    }
}

/// Succeeds once the last braking of a landing has begun.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct HasTouchedDown;

impl<H: DroneHost> Condition<H> for HasTouchedDown {
    fn check(&self, cx: &Context<H>) -> bool {
        let down = cx.agent.pilot().has_touched_down();
        cx.explain(|| format!("the ship {} in its last braking", is_or_not(down)));
        down
    }
}

/// Returns the home carrier's hull, the chosen zone fitted to this ship, and the phase of the landing.
fn landing<'w>(
    world: &'w (impl Space + ?Sized),
    ship: &crate::Ship,
    pilot: &crate::Pilot,
) -> Option<(Hull<'w>, LandingZone, LandingPhase)> {
    let (hull, landing) = (home_hull(world, pilot)?, pilot.landing?);
    Some((hull, hull.zone_for(landing.zone, ship.body.radius)?, landing.phase))
}

/// Returns a course to a point that moves with the carrier. The ship's speed comes on top of the carrier's own, so
/// that a moving carrier is caught.
fn course_home(ship: &crate::Ship, point: Vec3, velocity: Vec3, throttle: f32) -> Course {
    let own = (throttle * ship.specs.cruise).min(ship.specs.top_speed);
    let closing = (point - ship.body.at).normalize_or_zero() * own;
    Course::to(point, (velocity + closing).length().max(own).max(1.1 * velocity.length())).moving(velocity)
}

/// Returns where to wait with `ahead` ships in front. The line leads outwards, beside the approach path.
fn waiting_point(hull: &Hull, zone: &LandingZone, ahead: u32, radius: f32, is_flat: bool) -> Vec3 {
    let outward = (zone.approach - zone.touchdown).normalize_or(hull.frame.up);
    let beside = outward
        .cross(if is_flat { hull.frame.up } else { hull.frame.forward })
        .try_normalize()
        .unwrap_or(hull.frame.up);
    zone.approach + (beside + outward * (ahead - 1) as f32) * (2.0 * radius + QUEUE_GAP)
}
