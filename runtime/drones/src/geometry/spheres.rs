//! Turns the drones and asteroids around a ship into bounds on its velocity, four at a time with SIMD.
//!
//! [`NearbySpheres`] gathers the results of a search and keeps the most urgent, which caps the cost in a
//! crowd. [`SphereBatch`] then computes a half-space of allowed velocities for each sphere. If both bodies
//! have a working pilot, each does half of the dodge.
//!
//! The smallest change that avoids a collision is often to brake, but that only puts the collision off. So a
//! ship on a collision course always passes to the side. The two ships of a pair do not communicate: they
//! derive opposite sides from their geometry, and from their ids where that is symmetric.

use arrayvec::ArrayVec;
use glam::Vec3;
use wide::f32x4;

use super::lanes::Vec3x4;
use super::{Clearance, Dimensions};
use crate::{BodyId, Contact, Ship};

/// How many spheres a dodge takes into account.
pub(super) const MAX_SPHERES: usize = 16;
/// How many spheres are gathered before the least urgent are dropped.
const MAX_GATHERED: usize = 64;
/// The seconds in which a ship that is inside the margin should get back out.
const RECOVERY_TIME: f32 = 0.5;
/// How far the passing side is rotated for a head-on collision, in radians at most.
const MAX_TWIST: f32 = 0.5;

/// A drone or asteroid, as the ship sees it.
#[derive(Clone, Copy)]
struct Sphere {
    id: BodyId,
    /// The offset from the ship in the first three lanes, and the sum of the two radii in the last.
    place: f32x4,
    /// The velocity in the first three lanes, and this ship's share of the dodge in the last.
    motion: f32x4,
}

/// The spheres that a search has found so far.
pub(super) struct NearbySpheres<'a> {
    ship: &'a Ship,
    wanted: Vec3,
    horizon: f32,
    dimensions: Dimensions,
    spheres: ArrayVec<Sphere, MAX_GATHERED>,
}

impl<'a> NearbySpheres<'a> {
    #[inline]
    pub(super) fn new(ship: &'a Ship, wanted: Vec3, horizon: f32, dimensions: Dimensions) -> Self {
        Self { ship, wanted, horizon, dimensions, spheres: ArrayVec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, other: &Contact) {
        if self.spheres.is_full() {
            self.keep_most_urgent();
        }
        let body = &self.ship.body;
        let share = if other.piloted & !other.disabled { 0.5 } else { 1.0 };
        self.spheres.push(Sphere {
            id: other.id,
            place: (other.at - body.at).extend(body.radius + other.radius).to_array().into(),
            motion: other.velocity.extend(share).to_array().into(),
        });
    }

    /// Returns the most urgent spheres in batches, most urgent first, whatever order they were added in.
    pub(super) fn most_urgent(&mut self) -> impl Iterator<Item = SphereBatch> {
        self.keep_most_urgent();
        self.spheres.chunks(4).map(|spheres| SphereBatch::new(self.ship.body.id, spheres, self.dimensions))
    }

    fn keep_most_urgent(&mut self) {
        // Integers sort fastest, so each key packs the urgency into its high half and the index into its low half.
        let mut keys = [0i64; MAX_GATHERED];
        for (first, spheres) in (0..).step_by(4).zip(self.spheres.chunks(4)) {
            for (index, urgency) in (first..).zip(self.urgencies(spheres).to_array()) {
                let bits = urgency.to_bits().cast_signed();
                keys[index] = i64::from(if bits < 0 { bits ^ i32::MAX } else { bits }) << 32 | index as i64;
            }
        }
        let (keys, sphere) =
            (&mut keys[..self.spheres.len()], |key: &i64| self.spheres[*key as u32 as usize]);
        keys.sort_unstable();
        for tied in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|run| run.len() > 1) {
            tied.sort_unstable_by_key(|key| sphere(key).id);
        }
        let kept: ArrayVec<Sphere, MAX_SPHERES> = keys.iter().take(MAX_SPHERES).map(sphere).collect();
        self.spheres.truncate(kept.len());
        self.spheres.copy_from_slice(&kept);
    }

    /// Returns a rank for each sphere, where lower is more urgent: the smallest gap at the current or the
    /// wanted velocity, plus 10 m for each second until that gap.
    #[inline]
    fn urgencies(&self, spheres: &[Sphere]) -> f32x4 {
        let ((offset, radii), (velocity, _)) = in_lanes(spheres);
        let urgency = |ours: Vec3| {
            let closing = Vec3x4::splat(ours) - velocity;
            let seconds = offset.dot(closing) / closing.dot(closing).fast_max(f32x4::splat(1e-6));
            let seconds = seconds.fast_max(f32x4::ZERO).fast_min(f32x4::splat(self.horizon));
            (offset - closing * seconds).length() - radii + seconds * 10.0
        };
        urgency(self.ship.body.velocity).fast_min(urgency(self.wanted))
    }
}

/// Transposes one to four spheres into `((offsets, radii), (velocities, shares))`. The last sphere fills any
/// spare lanes.
#[inline(always)]
fn in_lanes(spheres: &[Sphere]) -> ((Vec3x4, f32x4), (Vec3x4, f32x4)) {
    let [a, b, c, d] = [0, 1, 2, 3].map(|lane: usize| &spheres[lane.min(spheres.len() - 1)]);
    let split = |[x, y, z, last]: [f32x4; 4]| (Vec3x4([x, y, z]), last);
    let places = f32x4::transpose([a.place, b.place, c.place, d.place]);
    (split(places), split(f32x4::transpose([a.motion, b.motion, c.motion, d.motion])))
}

/// One to four spheres, with a SIMD lane each.
pub(super) struct SphereBatch {
    pub(super) ids: ArrayVec<BodyId, 4>,
    direction: Vec3x4,
    distance: f32x4,
    velocity: Vec3x4,
    radii: f32x4,
    share: f32x4,
    dimensions: Dimensions,
}

impl SphereBatch {
    #[inline]
    fn new(ours: BodyId, spheres: &[Sphere], dimensions: Dimensions) -> Self {
        let ((offset, radii), (velocity, share)) = in_lanes(spheres);
        let (ids, distance) = (spheres.iter().map(|sphere| sphere.id).collect(), offset.length());
        let mut batch = Self {
            ids,
            direction: offset * (f32x4::ONE / distance),
            distance,
            velocity,
            radii,
            share,
            dimensions,
        };
        let is_coincident = distance.simd_le(f32x4::splat(1e-3));
        if is_coincident.any() {
            batch.direction =
                batch.pair_direction(ours, is_coincident).only_if(is_coincident, batch.direction);
        }
        batch
    }

    /// Returns a mask of the spheres that the ship would meet at `velocity`, and the seconds until each
    /// meeting, as in [`time_to_contact`](super::time_to_contact).
    #[inline(always)]
    pub(super) fn meeting(&self, velocity: Vec3, clearance: Clearance) -> (f32x4, f32x4) {
        let (closing, reach) = (Vec3x4::splat(velocity) - self.velocity, self.radii + clearance.margin);
        let (offset, is_inside) = (self.direction * self.distance, self.distance.simd_le(reach));
        let (nearing, passing) = (offset.dot(closing), offset.cross(closing));
        let discriminant = closing.dot(closing) * reach * reach - passing.dot(passing);
        // For a sphere that the ship misses this is NaN, which fails every comparison.
        let seconds = (self.distance * self.distance - reach * reach) / (nearing + discriminant.sqrt());
        let will_meet = nearing.simd_gt(f32x4::ZERO) & seconds.simd_le(f32x4::splat(clearance.horizon));
        (is_inside | will_meet, is_inside.select(f32x4::ZERO, seconds))
    }

    /// Returns how many of the spheres leave the whole dodge to the ship.
    #[inline]
    pub(super) fn count_unyielding(&self) -> usize {
        self.share.as_array()[..self.ids.len()].iter().filter(|&&share| share >= 1.0).count()
    }

    /// Returns the least gaps to the spheres that leave the whole dodge to the ship, and to the others, between two
    /// times from now. The ship is then at `start + velocity * time`, measured from where it is now.
    pub(super) fn least_gaps(&self, start: Vec3, velocity: Vec3, [from, to]: [f32; 2]) -> [f32; 2] {
        let offset = self.direction * self.distance - Vec3x4::splat(start);
        let closing = Vec3x4::splat(velocity) - self.velocity;
        let nearest = offset.dot(closing) / closing.dot(closing).fast_max(f32x4::splat(1e-6));
        let nearest = nearest.fast_max(f32x4::splat(from)).fast_min(f32x4::splat(to));
        let gaps = (offset - closing * nearest).length() - self.radii;
        let (yields, none) = (self.share.simd_lt(f32x4::ONE), f32x4::splat(f32::INFINITY));
        [yields.select(none, gaps), yields.select(gaps, none)]
            .map(|gaps| gaps.to_array().into_iter().fold(f32::INFINITY, f32::min))
    }

    /// Returns a bound for each sphere: a normal, and the least velocity that the ship should have along it.
    #[inline]
    pub(super) fn bounds(&self, ship: &Ship, wanted: Vec3, clearance: Clearance) -> (Vec3x4, f32x4) {
        let Self { direction, distance, .. } = *self;
        let (velocity, rate) = (Vec3x4::splat(ship.body.velocity), 1.0 / clearance.horizon);
        let (closing, reach) = (velocity - self.velocity, self.radii + clearance.margin);
        let (off_tip, sin) = ((closing - direction * (distance * rate)).normalize(), reach / distance);
        // The forbidden velocities form a cone with a rounded tip. A ship that is too slow to reach the
        // sphere within the horizon is bounded by the tip, and any other ship by the cone's side.
        let meets = self.meeting(ship.body.velocity, clearance).0 | self.meeting(wanted, clearance).0;
        let falls_short = off_tip.dot(direction).simd_lt(-sin) & !meets;

        let (mut normal, mut least) = (off_tip, (off_tip.dot(direction) * distance + reach) * rate);
        if !falls_short.all() {
            // Always pass to the side: braking only puts the meeting off.
            let side = self.passing_side(ship, closing, reach, !falls_short);
            normal = normal.only_if(falls_short, side * (f32x4::ONE - sin * sin).sqrt() - direction * sin);
            least &= falls_short;
            let is_inside = distance.simd_le(reach);
            if is_inside.any() {
                // Push a little to the side as well as away, or two ships could lean on each other for ever.
                normal = (side * f32x4::splat(0.15) - direction).normalize().only_if(is_inside, normal);
                least = is_inside.select((reach - distance) / RECOVERY_TIME, least);
            }
        }
        (normal, normal.dot(velocity) + self.share * (least - normal.dot(closing)))
    }

    /// Returns the side on which the ship would pass at its current velocity, for the lanes set in `need`.
    /// The other ship finds the opposite side, even when the two are exactly in line.
    #[inline(always)]
    fn passing_side(&self, ship: &Ship, closing: Vec3x4, reach: f32x4, need: f32x4) -> Vec3x4 {
        let (across, speed) = (closing.across(self.direction), closing.length());
        let drift = across.length();
        let mut side = across * (f32x4::ONE / drift);
        let is_in_line = need & (drift * drift).simd_le(speed * speed * 1e-7 + 1e-4);
        if is_in_line.any() {
            let is_level = self.direction.0[1].abs().simd_lt(f32x4::splat(0.9));
            let axis = Vec3x4::splat(Vec3::Y).only_if(is_level, Vec3x4::splat(Vec3::X));
            side = self.direction.cross(axis).normalize().only_if(is_in_line, side);
        }
        // Twist the side of a nearly head-on pair, or a crowd that starts in a plane would never leave that plane.
        let head_on = f32x4::ONE - drift * self.distance * 2.0 / (reach * speed).fast_max(f32x4::splat(1e-6));
        let is_twisted = need & head_on.simd_gt(f32x4::ZERO) & self.share.simd_lt(f32x4::ONE);
        if self.dimensions == Dimensions::Three && is_twisted.any() {
            let twist = self.pair_direction(ship.body.id, is_twisted).across(self.direction);
            side = (side + twist * (head_on * MAX_TWIST)).normalize().only_if(is_twisted, side);
        }
        side
    }

    /// Returns a direction that differs from pair to pair, for the lanes set in `need`. The other ship of a
    /// pair gets the reverse direction.
    fn pair_direction(&self, ours: BodyId, need: f32x4) -> Vec3x4 {
        let mut directions = [Vec3::X; 4];
        for (lane, &theirs) in
            self.ids.iter().enumerate().filter(|(lane, _)| need.to_bitmask() >> lane & 1 != 0)
        {
            let by_id = if ours < theirs { Vec3::X } else { Vec3::NEG_X };
            let [ours, theirs] = [ours, theirs].map(|id| self.dimensions.direction_from_id(id));
            directions[lane] = (theirs - ours).normalize_or(by_id);
        }
        Vec3x4::from_array(directions)
    }
}
