//! Flying to, from and beside whatever a tree names.

use glam::Vec3;
use sortie::{Context, EntityId, Input, Leaf, Status, Task};

use super::travel::{LeaderLimits, REST_SPEED, berth, fall_in, fly_to_berth, travel};
use super::{fly, named_body, throttle};
use crate::squadron::chasing_speed;
use crate::view::dimensions;
use crate::{Cockpit, Contact, Course, DroneHost, Duty, Space};

/// Beyond this many metres from the origin, the squares of distances would overflow.
const MAX_COORDINATE: f32 = 1e12;
/// The most ships in a ring of escorts that is noticed.
const MAX_RING: usize = 16;

/// Flies to a point, and succeeds there or as near as there is room. A leader takes its formation along.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Flight")]
#[non_exhaustive]
pub struct FlyTo {
    /// Where to.
    #[setting(unit = "m")]
    pub point: Input<[f32; 3]>,
    /// The distance at which the ship has arrived. At 0 it comes to rest, and the task never ends.
    #[setting(default = 30, min = 0, unit = "m")]
    pub within: Input<f32>,
    /// A multiple of cruising speed.
    #[setting(default = 1, min = 0, max = 100)]
    pub throttle: Input<f32>,
}

impl<H: DroneHost> Task<H> for FlyTo {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some(point) = point(cx, self.point) else { return Status::Failure };
        let distance = travel(cx, point, throttle(cx, self.throttle));
        if distance < cx.get(self.within) { Status::Success } else { Status::Running }
    }
}

/// Flies straight away from a point, and gives up any target. Succeeds when it is far enough.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Flight")]
#[non_exhaustive]
pub struct Flee {
    /// What to get away from.
    #[setting(unit = "m")]
    pub from: Input<[f32; 3]>,
    /// How far is far enough. Without it the task never ends.
    #[setting(min = 0, unit = "m")]
    pub beyond: Option<Input<f32>>,
    /// A multiple of cruising speed.
    #[setting(default = 1.5, min = 0, max = 100)]
    pub throttle: Input<f32>,
}

impl<H: DroneHost> Task<H> for Flee {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some(from) = point(cx, self.from) else { return Status::Failure };
        let ship = cx.agent.ship();
        let (offset, speed) = (ship.body.at - from, throttle(cx, self.throttle) * ship.specs.cruise);
        cx.explain(|| format!("{:.0} m away", offset.length()));
        if self.beyond.is_some_and(|beyond| offset.length() >= cx.get(beyond)) {
            return Status::Success;
        }
        let velocity = offset.normalize_or(ship.body.heading) * speed.min(ship.specs.top_speed);
        fly(cx, Duty::Fleeing, Course::along(ship, velocity));
        Status::Running
    }
}

/// Flies beside another ship and matches its velocity. A leader takes its formation along. Fails when that ship is gone.
///
/// Ships whose missions are to escort each other come together, and rest.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Flight")]
#[non_exhaustive]
pub struct KeepStation {
    /// The ship to stay with.
    pub on: Input<Option<EntityId>>,
    /// The gap between the two. Each ship takes a bearing of its own, above or below the other's formation.
    #[setting(default = 100, min = 0, max = 1000000, unit = "m")]
    pub gap: Input<f32>,
    /// An exact place instead, in the other's axes: forward, up and right.
    #[setting(unit = "m")]
    pub offset: Option<Input<[f32; 3]>>,
    /// How much faster than the other it may fly, as a multiple of cruising speed.
    #[setting(default = 1, min = 0, max = 100)]
    pub throttle: Input<f32>,
}

impl<H: DroneHost> Task<H> for KeepStation {
    type State = ();

    fn start(&self, cx: &mut Context<H>) {
        cx.agent.split().1.last_offset = None;
    }

    #[expect(clippy::manual_clamp, reason = "`clamp` would pass a NaN on")]
    fn tick(&self, (): &mut (), cx: &mut Context<H>) -> Status {
        let Some(mut escorted) = named_body(cx, self.on) else { return Status::Failure };
        let offset = self.offset.map(|offset| point(cx, offset));
        // A place that moves is followed as a moving ship is, or the ship would stop and start all the way.
        if let (Some(Input::Var(_)), Some(Some(offset))) = (self.offset, offset) {
            escorted.velocity += escorted.frame().direction_to_world(drift(cx, offset));
        }
        let ship = cx.agent.ship();
        let reach = escorted.radius + ship.body.radius + cx.get(self.gap).max(0.0).min(MAX_COORDINATE);
        // In a ring each place moves as the ship makes for it, so the ring would fly off at top speed.
        if self.offset.is_none() && is_in_ring(cx.world, &escorted) {
            if escorted.at.distance(ship.body.at) < 2.0 * reach {
                fly(cx, Duty::Cruising, Course::along(ship, Vec3::ZERO));
                cx.explain(|| format!("{} is in a ring of escorts, so there is nowhere to go", escorted.id));
                return Status::Running;
            }
            escorted.velocity = Vec3::ZERO;
        }
        let place = match offset {
            Some(Some(offset)) => escorted.frame().to_world(offset),
            Some(None) => return Status::Failure,
            None => {
                // The bearing is mostly fixed in the world's axes, so that it hardly swings as the other ship
                // turns.
                let dimensions = dimensions(cx.world);
                let side = dimensions.direction_from_id(ship.body.id);
                let bearing = side + 0.5 * escorted.up * 1f32.copysign(side.dot(escorted.up));
                escorted.at + dimensions.confine(bearing).normalize_or(side) * reach
            }
        };
        let berth = (escorted.velocity.length() < REST_SPEED).then(|| berth(cx, place, true));
        let place = berth.map_or(place, |berth| berth.at);
        let (distance, escorted_speed) = (place.distance(ship.body.at), escorted.velocity.length());
        let speed =
            (escorted_speed + throttle(cx, self.throttle) * ship.specs.cruise).min(chasing_speed(ship));
        let velocity = if berth.is_some() { Vec3::ZERO } else { escorted.velocity };
        let mut course = fall_in(ship, Course::to(place, speed).moving(velocity), escorted.heading);
        if let Some(limits) = LeaderLimits::of(ship) {
            let pace = escorted_speed + throttle(cx, self.throttle) * limits.cruise();
            course.speed = speed.min(pace).min(limits.top_speed().max(1.2 * escorted_speed));
            course = course.turning(limits.turn_rate(0.5 * course.speed));
        }
        match berth {
            Some(berth) => fly_to_berth(cx, course, berth),
            None => fly(cx, Duty::Cruising, course),
        }
        cx.explain(|| match berth.filter(|berth| berth.at != berth.goal) {
            Some(berth) => {
                let aside = berth.at.distance(berth.goal);
                format!(
                    "its place beside {} is crowded, so it makes do with room {aside:.0} m from there",
                    escorted.id
                )
            }
            None => format!("{distance:.0} m from its place beside {}", escorted.id),
        });
        Status::Running
    }
}

/// Returns how fast `offset` has changed since the last tick. A jump to another place counts as no motion.
fn drift<H: DroneHost>(cx: &mut Context<H>, offset: Vec3) -> Vec3 {
    let (dt, (ship, pilot)) = (cx.dt(), cx.agent.split());
    let velocity = pilot.last_offset.replace(offset).map(|last| (offset - last) / dt);
    velocity.filter(|velocity| velocity.length() <= ship.specs.top_speed).unwrap_or_default()
}

/// Returns whether `first` escorts a friend that escorts a friend, and so on, back to `first`.
fn is_in_ring(world: &(impl Space + ?Sized), first: &Contact) -> bool {
    let ward_of = |escort: &Contact| {
        world.contact(world.dossier(escort.id)?.mission?).filter(|ward| ward.is_friend_of(escort))
    };
    std::iter::successors(ward_of(first), ward_of).take(MAX_RING).any(|ward| ward.id == first.id)
}

/// Reads a point from a setting. Returns `None` if it is NaN or too far away, as a var may hold anything.
fn point<H: DroneHost>(cx: &Context<H>, input: Input<[f32; 3]>) -> Option<Vec3> {
    let point = dimensions(cx.world).confine(Vec3::from(cx.get(input)));
    let is_valid = point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
    if !is_valid {
        cx.explain(|| format!("{point} is no place"));
    }
    is_valid.then_some(point)
}
