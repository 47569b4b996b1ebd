//! Finds what is in the way of a shot.
//!
//! A ray to the target is not enough: bodies move while the shot flies, friends swerve, and a shot that
//! misses flies on. So each body is tested in relative motion, with padding for what a pilot might do
//! meanwhile. [`ShotPath::obstruction`] checks only the line to a target, for planning. [`ShotPath::hazard`]
//! checks an actual shot over its whole range, before it is fired.

use glam::Vec3;

use crate::geometry::time_to_contact;
use crate::{BodyId, Contact, Kind, Space};

/// The least gap between a shot and anything that it must not hit, in metres.
const SHOT_MARGIN: f32 = 1.5;
/// How hard a friend is assumed to swerve while the shot flies, in metres a second each second.
const SWERVE_ACCELERATION: f32 = 60.0;
/// The most room that is allowed for a swerve, in metres.
const MAX_SWERVE: f32 = 30.0;
/// How far a piloted hull is assumed to swing while the shot flies, in metres.
const HULL_SWING: f32 = 6.0;
/// The allowance for a swing applies only after this many seconds of the shot's flight.
const SWING_DELAY: f32 = 0.15;

/// The straight flight of a shot.
#[derive(Clone, Copy)]
pub(super) struct ShotPath {
    pub(super) from: Vec3,
    pub(super) velocity: Vec3,
    pub(super) seconds: f32,
}

impl ShotPath {
    /// Creates the path from `from` to the surface of `target`. The path moves along with the target.
    pub(super) fn to(world: &(impl Space + ?Sized), from: Vec3, target: &Contact, speed: f32) -> Self {
        let (direction, distance) = (world.mark(target, from) - from).normalize_and_length();
        let distance = if target.kind == Kind::BigShip { distance } else { distance - target.radius };
        Self { from, velocity: target.velocity + direction * speed, seconds: (distance / speed).max(0.0) }
    }

    /// Returns the seconds until the shot comes within `padding` of `other`, if it does so during its flight.
    fn meets(&self, world: &(impl Space + ?Sized), other: &Contact, padding: f32) -> Option<f32> {
        let velocity = self.velocity - other.velocity;
        let seconds = match world.hull(other) {
            Some(hull) => hull.cast(self.from, velocity * self.seconds, padding)? * self.seconds,
            None => time_to_contact(other.at - self.from, -velocity, other.radius + padding)?,
        };
        (seconds <= self.seconds).then_some(seconds)
    }

    /// Returns whether the shot passes so near to a small ship that a swerve could bring them together.
    fn endangers(&self, friend: &Contact) -> bool {
        let (offset, velocity) = (friend.at - self.from, self.velocity - friend.velocity);
        let seconds = (offset.dot(velocity) / velocity.length_squared()).max(0.0).min(self.seconds);
        let swerve = if friend.piloted {
            (0.5 * SWERVE_ACCELERATION * seconds * seconds).min(MAX_SWERVE)
        } else {
            0.0
        };
        offset.distance(velocity * seconds) <= friend.radius + SHOT_MARGIN + swerve
    }

    /// Returns whether the shot passes so near to a big ship that a turn could swing the hull into it.
    fn skims(&self, world: &(impl Space + ?Sized), other: &Contact) -> bool {
        let from = self.from + (self.velocity - other.velocity) * SWING_DELAY;
        let rest = Self { from, seconds: self.seconds - SWING_DELAY, ..*self };
        other.piloted && rest.seconds > 0.0 && rest.meets(world, other, HULL_SWING).is_some()
    }

    /// Returns a friend, hull or asteroid within `padding` of the path, other than `shooter` and `target`.
    pub(super) fn obstruction(
        &self,
        world: &(impl Space + ?Sized),
        shooter: &Contact,
        target: BodyId,
        padding: f32,
    ) -> Option<BodyId> {
        self.first(world, 2.0 * padding, |other| {
            self.is_obstructed_by(world, other, shooter, target, padding)
        })
    }

    /// Returns whether a hull or asteroid is within `padding` of the path. Small ships do not count, as they soon
    /// move out of the way.
    pub(super) fn is_screened(
        &self,
        world: &(impl Space + ?Sized),
        shooter: &Contact,
        target: BodyId,
        padding: f32,
    ) -> bool {
        let screens = |other: &Contact| {
            other.kind != Kind::Drone && self.is_obstructed_by(world, other, shooter, target, padding)
        };
        self.first(world, 2.0 * padding, screens).is_some()
    }

    fn is_obstructed_by(
        &self,
        world: &(impl Space + ?Sized),
        other: &Contact,
        shooter: &Contact,
        target: BodyId,
        padding: f32,
    ) -> bool {
        // An enemy's hull gets no padding, as its hard points lie right on it.
        let padding = if other.is_enemy_of(shooter) { 0.0 } else { padding };
        (other.kind == Kind::BigShip || !other.is_enemy_of(shooter))
            && ![shooter.id, target].contains(&other.id)
            && self.meets(world, other, padding).is_some()
    }

    /// Returns a body that makes this shot unsafe to fire: a friend, hull or asteroid in front of `target`,
    /// or a friend or asteroid that a miss would strike. The path must cover the shot's whole range.
    pub(super) fn hazard(
        &self,
        world: &(impl Space + ?Sized),
        shooter: &Contact,
        target: Option<&Contact>,
    ) -> Option<BodyId> {
        let sure_hit = target
            .filter(|target| target.kind != Kind::Drone || !target.piloted || target.disabled)
            .and_then(|target| self.meets(world, target, 0.0));
        let flown = Self { seconds: sure_hit.unwrap_or(self.seconds), ..*self };
        let speed = (self.velocity - shooter.velocity).length();
        let sight_line = target.map(|target| Self::to(world, self.from, target, speed));
        flown.first(world, SHOT_MARGIN + MAX_SWERVE, |other| {
            let hides_target = || sight_line.is_some_and(|line| line.meets(world, other, 0.0).is_some());
            match other.kind {
                _ if other.id == shooter.id || target.is_some_and(|target| target.id == other.id) => false,
                Kind::BigShip if other.is_enemy_of(shooter) => hides_target(),
                _ if other.is_enemy_of(shooter) => false,
                Kind::Drone => flown.endangers(other),
                _ => {
                    flown.meets(world, other, SHOT_MARGIN).is_some()
                        || flown.skims(world, other)
                        || hides_target()
                }
            }
        })
    }

    /// Returns the lowest id among the bodies within `range` of the path that pass `test`.
    fn first(
        &self,
        world: &(impl Space + ?Sized),
        range: f32,
        test: impl Fn(&Contact) -> bool,
    ) -> Option<BodyId> {
        let mut first = None;
        world.contacts_along(self.from, self.velocity, self.seconds, range, |other| {
            if first.is_none_or(|first| other.id < first) && test(other) {
                first = Some(other.id);
            }
        });
        first
    }
}
