//! The drones and asteroids round a ship, and the velocities that they forbid, four at a time.

use arrayvec::ArrayVec;
use glam::Vec3;
use wide::f32x4;

use super::lanes::Vectors;
use super::{Clearance, own_side};
use crate::{BodyId, Contact, Ship};

/// How many spheres a dodge heeds.
pub(super) const MAX_SPHERES: usize = 16;
/// How many are gathered before the least pressing are dropped.
const MAX_GATHERED: usize = 64;
/// Seconds in which a broken margin is won back.
const RECOVERY: f32 = 0.5;
/// How far the side of a square hit is turned, in radians at most.
const TWIST: f32 = 0.5;

/// A drone or asteroid, as the ship sees it.
#[derive(Clone, Copy)]
struct Sphere {
    id: BodyId,
    /// Its offset, and the sum of the two radii.
    place: f32x4,
    /// Its velocity, and how much of the dodge falls to this ship.
    motion: f32x4,
}

/// The spheres that a search has found so far.
pub(super) struct Crowd<'a> {
    ship: &'a Ship,
    wanted: Vec3,
    horizon: f32,
    spheres: ArrayVec<Sphere, MAX_GATHERED>,
}

impl<'a> Crowd<'a> {
    #[inline]
    pub(super) fn new(ship: &'a Ship, wanted: Vec3, horizon: f32) -> Self {
        Self { ship, wanted, horizon, spheres: ArrayVec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, other: &Contact) {
        if self.spheres.is_full() {
            self.keep_most_pressing();
        }
        let body = &self.ship.body;
        let share = if other.piloted & !other.disabled { 0.5 } else { 1.0 };
        self.spheres.push(Sphere {
            id: other.id,
            place: (other.at - body.at).extend(body.radius + other.radius).to_array().into(),
            motion: other.velocity.extend(share).to_array().into(),
        });
    }

    /// The most pressing first. The order in which they were added cannot matter.
    pub(super) fn most_pressing(&mut self) -> impl Iterator<Item = Quartet> {
        self.keep_most_pressing();
        self.spheres.chunks(4).map(|spheres| Quartet::new(self.ship.body.id, spheres))
    }

    fn keep_most_pressing(&mut self) {
        // Each key is an urgency above an index, as whole numbers sort fastest.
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

    /// The least gap at the present velocity or the wanted one, and 10 m for each second until then.
    #[inline]
    fn urgencies(&self, spheres: &[Sphere]) -> f32x4 {
        let ((offset, radii), (velocity, _)) = in_lanes(spheres);
        let urgency = |ours: Vec3| {
            let closing = Vectors::splat(ours) - velocity;
            let seconds = offset.dot(closing) / closing.dot(closing).fast_max(f32x4::splat(1e-6));
            let seconds = seconds.fast_max(f32x4::ZERO).fast_min(f32x4::splat(self.horizon));
            (offset - closing * seconds).length() - radii + seconds * 10.0
        };
        urgency(self.ship.body.velocity).fast_min(urgency(self.wanted))
    }
}

/// The places and the motions of one to four spheres. The last fills any spare lanes.
#[inline(always)]
fn in_lanes(spheres: &[Sphere]) -> ((Vectors, f32x4), (Vectors, f32x4)) {
    let [a, b, c, d] = [0, 1, 2, 3].map(|lane: usize| &spheres[lane.min(spheres.len() - 1)]);
    let split = |[x, y, z, last]: [f32x4; 4]| (Vectors([x, y, z]), last);
    let places = f32x4::transpose([a.place, b.place, c.place, d.place]);
    (split(places), split(f32x4::transpose([a.motion, b.motion, c.motion, d.motion])))
}

/// One to four spheres, with a lane each.
pub(super) struct Quartet {
    pub(super) ids: ArrayVec<BodyId, 4>,
    direction: Vectors,
    distance: f32x4,
    velocity: Vectors,
    radii: f32x4,
    share: f32x4,
}

impl Quartet {
    #[inline]
    fn new(ours: BodyId, spheres: &[Sphere]) -> Self {
        let ((offset, radii), (velocity, share)) = in_lanes(spheres);
        let (ids, distance) = (spheres.iter().map(|sphere| sphere.id).collect(), offset.length());
        let mut quartet =
            Self { ids, direction: offset * (f32x4::ONE / distance), distance, velocity, radii, share };
        let are_twins = distance.simd_le(f32x4::splat(1e-3));
        if are_twins.any() {
            quartet.direction = quartet.between(ours, are_twins).only_if(are_twins, quartet.direction);
        }
        quartet
    }

    /// A mask of those that the ship would meet at `velocity`, and how soon, as in
    /// [`time_to_contact`](super::time_to_contact).
    #[inline(always)]
    pub(super) fn meeting(&self, velocity: Vec3, clearance: Clearance) -> (f32x4, f32x4) {
        let (closing, reach) = (Vectors::splat(velocity) - self.velocity, self.radii + clearance.margin);
        let (offset, is_inside) = (self.direction * self.distance, self.distance.simd_le(reach));
        let (nearing, passing) = (offset.dot(closing), offset.cross(closing));
        let discriminant = closing.dot(closing) * reach * reach - passing.dot(passing);
        // Where they miss this is not a number, which fails every test.
        let seconds = (self.distance * self.distance - reach * reach) / (nearing + discriminant.sqrt());
        let will_meet = nearing.simd_gt(f32x4::ZERO) & seconds.simd_le(f32x4::splat(clearance.horizon));
        (is_inside | will_meet, is_inside.select(f32x4::ZERO, seconds))
    }

    /// For each, a normal and the least that the ship's velocity should have along it.
    #[inline]
    pub(super) fn bounds(&self, ship: &Ship, wanted: Vec3, clearance: Clearance) -> (Vectors, f32x4) {
        let Self { direction, distance, .. } = *self;
        let (velocity, rate) = (Vectors::splat(ship.body.velocity), 1.0 / clearance.horizon);
        let (closing, reach) = (velocity - self.velocity, self.radii + clearance.margin);
        let (off_tip, sin) = ((closing - direction * (distance * rate)).normalize(), reach / distance);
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
                // A little to the side as well, or two ships could lean on each other for ever.
                normal = (side * f32x4::splat(0.15) - direction).normalize().only_if(is_inside, normal);
                least = is_inside.select((reach - distance) / RECOVERY, least);
            }
        }
        (normal, normal.dot(velocity) + self.share * (least - normal.dot(closing)))
    }

    /// The side on which the ship would pass as it flies now, for the lanes that `need` it. The other
    /// ship finds the opposite side, also when they are dead in line.
    #[inline(always)]
    fn passing_side(&self, ship: &Ship, closing: Vectors, reach: f32x4, need: f32x4) -> Vectors {
        let (across, speed) = (closing.across(self.direction), closing.length());
        let drift = across.length();
        let mut side = across * (f32x4::ONE / drift);
        let is_in_line = need & (drift * drift).simd_le(speed * speed * 1e-7 + 1e-4);
        if is_in_line.any() {
            let is_level = self.direction.0[1].abs().simd_lt(f32x4::splat(0.9));
            let axis = Vectors::splat(Vec3::Y).only_if(is_level, Vectors::splat(Vec3::X));
            side = self.direction.cross(axis).normalize().only_if(is_in_line, side);
        }
        // Nearly square hits get a twist of their own, or a crowd that starts in a plane would never leave it.
        let squareness =
            f32x4::ONE - drift * self.distance * 2.0 / (reach * speed).fast_max(f32x4::splat(1e-6));
        let is_twisted = need & squareness.simd_gt(f32x4::ZERO) & self.share.simd_lt(f32x4::ONE);
        if is_twisted.any() {
            let twist = self.between(ship.body.id, is_twisted).across(self.direction);
            side = (side + twist * (squareness * TWIST)).normalize().only_if(is_twisted, side);
        }
        side
    }

    /// For the lanes that `need` one, a direction that differs from pair to pair, and is reversed
    /// for the other ship of the pair.
    fn between(&self, ours: BodyId, need: f32x4) -> Vectors {
        let mut directions = [Vec3::X; 4];
        for (lane, &theirs) in
            self.ids.iter().enumerate().filter(|(lane, _)| need.to_bitmask() >> lane & 1 != 0)
        {
            let by_id = if ours < theirs { Vec3::X } else { Vec3::NEG_X };
            directions[lane] = (own_side(theirs) - own_side(ours)).normalize_or(by_id);
        }
        Vectors::from_array(directions)
    }
}
