//! The spatial queries that leaves and the collision code run against the index. Each query searches the grids with
//! a SIMD test, and passes the bodies that it finds to a visitor.
//!
//! The bodies that a leaf's query visits depend only on the bodies, never on the grid's cells or lookahead.
//! Otherwise a resumed battle, whose index starts afresh, would differ from an uninterrupted one.

use std::sync::atomic::Ordering::Relaxed;

use glam::Vec3;
use sortie_drones::geometry::{Clearance, Shape, time_to_contact};
use sortie_drones::{BodyId, Contact, Dossier, Ship, Space, Threat};
use sortie_language::columns::PAGE_ROWS;
use wide::f32x8;

use super::Index;
use super::grid::{Ball, Grid, ROUNDING};
use super::lanes::{Lanes, Vectors};
use crate::class::Class;
use crate::prefetch::prefetch;
use crate::world::Body;

/// Among more pursuers of one body than this, they are found by place. If each walked down their whole list, the cost
/// would grow by the square of their number.
const MAX_PURSUERS_LISTED: usize = 32;

/// The arena as leaves see it: a [`Space`].
#[derive(Clone, Copy, Debug)]
pub struct Picture<'w> {
    pub(crate) bodies: &'w [Body],
    pub(crate) classes: &'w [Class],
    pub(crate) index: &'w Index,
}

impl<'w> Picture<'w> {
    /// Returns all bodies in id order, including those that have left the game or have yet to appear.
    pub fn bodies(&self) -> &'w [Body] {
        self.bodies
    }

    /// Starts to load what a ship's leaves read of other bodies: its target, which may lie anywhere in memory, and
    /// the mates that are after the same target, which may be in the engine's next page.
    #[inline(always)]
    pub(crate) fn prefetch_for(&self, id: usize) {
        self.index.sensed_bodies.get(id + PAGE_ROWS).into_iter().for_each(prefetch);
        if let Some(target) = self.index.sensed_bodies[id].target
            && let Some(body) = self.bodies.get(target as usize)
        {
            prefetch(body.contact());
            prefetch(&body.fate);
            self.index.pursuers.prefetch(target, id);
        }
    }

    /// Visits the bodies that a sphere, now at `at`, may have touched during the last step.
    #[inline]
    pub(crate) fn bodies_swept(
        &self,
        at: Vec3,
        velocity: Vec3,
        radius: f32,
        dt: f32,
        mut visit: impl FnMut(&Contact),
    ) {
        let from = at - velocity * dt;
        let rounding = (at.abs() + from.abs()).element_sum() * ROUNDING;
        let (middle, half_way) = (Vectors::splat(0.5 * (from + at)), 0.5 * dt * velocity.length());
        for grid in self.grids() {
            // A step is short, so one ball round the whole path gives few false positives and is fast to test.
            let range = radius + rounding + grid.maxima.deviation;
            let reach = range + half_way + grid.maxima.speed * dt;
            grid.search(
                [Ball { at: from, range, seconds: 0.0 }, Ball { at, range, seconds: dt }],
                |other| (other.at - middle).are_within(other.radius + reach),
                |ids| self.visit_all(ids, &mut visit),
            );
        }
    }

    #[inline(always)]
    fn grids(&self) -> [&Grid; 4] {
        [&self.index.crowd, &self.index.oversized, &self.index.big_ships, &self.index.hard_points]
    }

    #[inline(always)]
    fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(usize::try_from(id.0).ok()?)
    }

    #[inline(always)]
    fn visit_all(&self, ids: &[u32], visit: &mut impl FnMut(&Contact)) {
        let contacts = || ids.iter().map(|&id| self.bodies[id as usize].contact());
        // Asking for every body first lets the cache misses overlap. Behind the visitor's branches they would happen
        // one at a time.
        contacts().for_each(prefetch);
        contacts().for_each(visit);
    }

    /// Visits the bodies that pass `test` and have some part within `range` of `at`.
    #[inline(always)]
    fn around(&self, at: Vec3, range: f32, test: impl Fn(Lanes) -> f32x8, mut visit: impl FnMut(&Contact)) {
        // Leaves measure the distance again and may round differently, so the range is widened a little.
        let (centre, range) = (Vectors::splat(at), range * (1.0 + ROUNDING));
        for grid in self.grids() {
            grid.search(
                [Ball { at, range, seconds: 0.0 }],
                |other| (other.at - centre).are_within(other.radius + range) & test(other),
                |ids| self.visit_all(ids, &mut visit),
            );
        }
    }

    /// Visits the bodies that come within `range` of a moving point in the next `seconds`, if nothing turns.
    #[inline(always)]
    fn along_path(
        &self,
        grid: &Grid,
        at: Vec3,
        velocity: Vec3,
        range: f32,
        seconds: f32,
        visit: &mut impl FnMut(&Contact),
    ) {
        let (ours, our_velocity) = (Vectors::splat(at), Vectors::splat(velocity));
        grid.search(
            [Ball { at, range, seconds: 0.0 }, Ball { at: at + velocity * seconds, range, seconds }],
            |other| {
                (other.at - ours).come_within(other.velocity - our_velocity, seconds, other.radius + range)
            },
            |ids| self.visit_all(ids, visit),
        );
    }

    /// Visits the bodies that `ship` could steer to within its clearance, if they fly straight on.
    #[inline(always)]
    fn within_reach(&self, grid: &Grid, ship: &Ship, clearance: Clearance, visit: &mut impl FnMut(&Contact)) {
        let (at, Clearance { horizon, margin }) = (ship.body.at, clearance);
        let (ours, reach, top_speed) = (Vectors::splat(at), ship.body.radius + margin, ship.specs.top_speed);
        // Any body that the ship can reach is, at the horizon, within this distance of the ship's current position.
        let can_be_met = |other: Lanes| {
            let speed = other.velocity.dot(other.velocity).sqrt().fast_max(f32x8::splat(top_speed));
            (other.at - ours + other.velocity * f32x8::splat(horizon))
                .are_within(other.radius + reach + speed * horizon)
        };
        let range = reach + top_speed.max(grid.maxima.speed) * horizon;
        grid.search([Ball { at, range, seconds: horizon }], can_be_met, |ids| self.visit_all(ids, visit));
    }

    /// Returns whether what the index has noted about `ship` holds. A leaf may ask about a modified copy of its ship.
    #[inline(always)]
    fn is_indexed(&self, ship: &Ship) -> bool {
        self.body(ship.body.id).is_some_and(|body| std::ptr::eq(&body.ship, ship))
    }

    /// Returns whether every big ship is known to be too far off for [`within_reach`](Self::within_reach) to find.
    #[inline(always)]
    fn is_clear_of_hulls(&self, ship: &Ship, Clearance { horizon, margin }: Clearance) -> bool {
        let fastest = self.index.big_ships.maxima.speed;
        let reach = ship.body.radius + margin + (ship.specs.top_speed.max(fastest) + fastest) * horizon;
        // The gap and the search round differently.
        self.is_indexed(ship) && 1.01 * reach + 1.0 < self.index.hull_gaps[ship.body.id.0 as usize]
    }

    /// Returns whether the pass over pairs has already shown that no body in `crowd` comes within the clearance of
    /// `ship`.
    #[inline(always)]
    fn is_clear_of_crowd(&self, ship: &Ship, clearance: Clearance) -> bool {
        self.is_indexed(ship)
            && self.index.lookahead.covers(clearance)
            && !self.index.marks[ship.body.id.0 as usize].threatened.load(Relaxed)
    }

    fn search_for_threat(&self, grids: &[&Grid], ship: &Ship, clearance: Clearance) -> Option<Threat> {
        let (body, mut soonest) = (&ship.body, None);
        for grid in grids {
            let range = body.radius + clearance.margin + grid.maxima.deviation;
            self.along_path(grid, body.at, body.velocity, range, clearance.horizon, &mut |other| {
                let reach = body.radius + other.radius + clearance.margin;
                if other.id != body.id
                    && let Some(seconds) =
                        time_to_contact(other.at - body.at, other.velocity - body.velocity, reach)
                    && seconds <= clearance.horizon
                {
                    Threat { id: other.id, seconds }.keep_soonest(&mut soonest);
                }
            });
        }
        soonest
    }
}

impl Space for Picture<'_> {
    #[inline]
    fn contact(&self, id: BodyId) -> Option<Contact> {
        self.body(id).filter(|body| body.is_alive()).map(|body| *body.contact())
    }

    fn contacts_near(&self, at: Vec3, range: f32, visit: impl FnMut(&Contact)) {
        self.around(at, range, |_| !f32x8::ZERO, visit);
    }

    #[inline]
    fn shape(&self, id: BodyId) -> Option<&Shape> {
        let shape = &self.classes[self.body(id)?.class?].shape;
        (!shape.boxes.is_empty()).then_some(shape)
    }

    fn dossier(&self, id: BodyId) -> Option<Dossier> {
        let body = self.body(id).filter(|body| body.is_alive())?;
        let mut dossier = Dossier::of(&body.ship);
        (dossier.target, dossier.mounted_on) = (body.target, body.mounted_on());
        Some(dossier)
    }

    #[inline]
    fn pursuers(&self, id: BodyId) -> u32 {
        self.index.pursuers.of(id).len() as u32
    }

    #[inline]
    fn pursuers_near(&self, target: BodyId, at: Vec3, range: f32, mut visit: impl FnMut(&Contact)) {
        let pursuers = self.index.pursuers.of(target);
        if pursuers.len() > MAX_PURSUERS_LISTED {
            return self.contacts_near(at, range, |other| {
                if self.bodies[other.id.0 as usize].target == Some(target) {
                    visit(other);
                }
            });
        }
        for id in pursuers {
            let other = &self.index.sensed_bodies[id];
            let reach = other.radius + range * (1.0 + ROUNDING);
            if other.at.distance_squared(at) <= reach * reach {
                visit(self.bodies[id].contact());
            }
        }
    }

    #[inline]
    fn is_flat(&self) -> bool {
        self.index.flat
    }

    #[inline]
    fn missiles_homing_on(&self, id: BodyId, mut visit: impl FnMut(Vec3, Vec3)) {
        let missiles = &self.index.missiles[self.index.missiles.partition_point(|missile| missile.0 < id)..];
        missiles
            .iter()
            .take_while(|missile| missile.0 == id)
            .for_each(|&(.., at, velocity)| visit(at, velocity));
    }

    fn contacts_along(
        &self,
        from: Vec3,
        velocity: Vec3,
        seconds: f32,
        range: f32,
        mut visit: impl FnMut(&Contact),
    ) {
        for grid in self.grids() {
            self.along_path(grid, from, velocity, range, seconds, &mut visit);
        }
    }

    fn enemies_near(&self, body: &Contact, range: f32, visit: impl FnMut(&Contact)) {
        let Some(ours) = body.side().map(|side| f32x8::splat(side.0.into())) else { return };
        self.around(
            body.at,
            range,
            |other| other.side.simd_ne(ours) & other.side.simd_ge(f32x8::ZERO),
            visit,
        );
    }

    #[inline]
    fn big_ships_near(&self, ship: &Ship, clearance: Clearance, mut visit: impl FnMut(&Contact)) {
        if !self.is_clear_of_hulls(ship, clearance) {
            self.within_reach(&self.index.big_ships, ship, clearance, &mut visit);
        }
    }

    #[inline]
    fn spheres_near(&self, ship: &Ship, clearance: Clearance, mut visit: impl FnMut(&Contact)) {
        for grid in [&self.index.crowd, &self.index.oversized] {
            self.within_reach(grid, ship, clearance, &mut visit);
        }
    }

    #[inline]
    fn soonest_threat(&self, ship: &Ship, clearance: Clearance) -> Option<Threat> {
        let Index { crowd, oversized, .. } = self.index;
        match (self.is_clear_of_crowd(ship, clearance), oversized.len()) {
            (true, 0) => None,
            (true, _) => self.search_for_threat(&[oversized], ship, clearance),
            (false, _) => self.search_for_threat(&[crowd, oversized], ship, clearance),
        }
    }

    fn nearest_carrier(&self, body: &Contact) -> Option<BodyId> {
        let carriers = self.index.carriers.get(usize::from(body.side()?.0))?.iter().copied();
        let distance = |id: &BodyId| self.index.sensed_bodies[id.0 as usize].at.distance_squared(body.at);
        carriers.filter(|&id| id != body.id).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
