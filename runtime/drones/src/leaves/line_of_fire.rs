//! What is in the way of a shot.

use glam::Vec3;

use crate::geometry::time_to_contact;
use crate::{BodyId, Contact, Kind, Space};

/// The room that a shot leaves anything, in metres.
const BERTH: f32 = 1.5;
/// How hard a friend is taken to swerve while the shot flies, in metres a second each second.
const SWERVE: f32 = 60.0;
/// The most that is allowed for that, in metres.
const WIDEST: f32 = 30.0;
/// A hull that is flown may have swung by this many metres, after that many seconds of a shot's flight.
const SWING: f32 = 6.0;
const SWINGS_AFTER: f32 = 0.15;

/// The straight flight of a shot.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub(super) from: Vec3,
    pub(super) velocity: Vec3,
    pub(super) seconds: f32,
}

impl Path {
    /// From `from` to where `target` is first touched, keeping pace with it.
    pub(super) fn to(world: &(impl Space + ?Sized), from: Vec3, target: &Contact, speed: f32) -> Self {
        let (direction, distance) = (world.mark(target, from) - from).normalize_and_length();
        let distance = if target.kind == Kind::BigShip { distance } else { distance - target.radius };
        Self { from, velocity: target.velocity + direction * speed, seconds: (distance / speed).max(0.0) }
    }

    /// When it comes within `padding` of `other`.
    fn meets(&self, world: &(impl Space + ?Sized), other: &Contact, padding: f32) -> Option<f32> {
        let velocity = self.velocity - other.velocity;
        let seconds = match world.hull(other) {
            Some(hull) => hull.cast(self.from, velocity * self.seconds, padding)? * self.seconds,
            None => time_to_contact(other.at - self.from, -velocity, other.radius + padding)?,
        };
        (seconds <= self.seconds).then_some(seconds)
    }

    /// Whether it passes so near to a small ship that a swerve could bring them together.
    fn endangers(&self, friend: &Contact) -> bool {
        let (offset, velocity) = (friend.at - self.from, self.velocity - friend.velocity);
        let seconds = (offset.dot(velocity) / velocity.length_squared()).max(0.0).min(self.seconds);
        let swerve = if friend.piloted { (0.5 * SWERVE * seconds * seconds).min(WIDEST) } else { 0.0 };
        offset.distance(velocity * seconds) <= friend.radius + BERTH + swerve
    }

    /// Whether it skims a big ship so closely that a turn could bring the hull into it.
    fn skims(&self, world: &(impl Space + ?Sized), other: &Contact) -> bool {
        let from = self.from + (self.velocity - other.velocity) * SWINGS_AFTER;
        let rest = Self { from, seconds: self.seconds - SWINGS_AFTER, ..*self };
        other.piloted && rest.seconds > 0.0 && rest.meets(world, other, SWING).is_some()
    }

    /// A friend, hull or asteroid within `padding` of it, but for `shooter` and `target`.
    pub(super) fn screen(
        &self,
        world: &(impl Space + ?Sized),
        shooter: &Contact,
        target: BodyId,
        padding: f32,
    ) -> Option<BodyId> {
        self.first(world, 2.0 * padding, |other| {
            // An enemy's hull gets no padding, as its hard points lie right on it.
            let padding = if other.is_enemy_of(shooter) { 0.0 } else { padding };
            (other.kind == Kind::BigShip || !other.is_enemy_of(shooter))
                && ![shooter.id, target].contains(&other.id)
                && self.meets(world, other, padding).is_some()
        })
    }

    /// What a shot that flies its whole life must not be fired for: a friend, hull or asteroid
    /// before `target`, or a friend or asteroid that a miss would strike.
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
        flown.first(world, BERTH + WIDEST, |other| {
            let hides_target = || sight_line.is_some_and(|line| line.meets(world, other, 0.0).is_some());
            match other.kind {
                _ if other.id == shooter.id || target.is_some_and(|target| target.id == other.id) => false,
                Kind::BigShip if other.is_enemy_of(shooter) => hides_target(),
                _ if other.is_enemy_of(shooter) => false,
                Kind::Drone => flown.endangers(other),
                _ => {
                    flown.meets(world, other, BERTH).is_some() || flown.skims(world, other) || hides_target()
                }
            }
        })
    }

    /// The lowest id among the bodies within `range` of it that pass `test`.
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
