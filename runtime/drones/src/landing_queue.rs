//! Assigns landing zones, and orders the ships that wait for each zone.

use crate::{BodyId, LandingPhase, Pilot, Ship, Space};

/// About how long one landing occupies a zone, in seconds.
const LANDING_TIME: f32 = 8.0;
/// The extra seconds that it takes to reach a zone on the far side of the hull.
const FAR_SIDE_DELAY: f32 = 3.0;

/// Lines ships up for each landing zone, first come first served.
///
/// Call [`places`](Self::places) once a step and write each answer to
/// [`Ship::queue_place`](crate::Ship::queue_place). Otherwise all ships land at once. The queue keeps nothing
/// between steps but its buffers.
#[derive(Clone, Debug, Default)]
pub struct LandingQueue {
    /// Each waiting ship, as its carrier and zone, the time at which it joined, and its id.
    line: Vec<((BodyId, usize), f64, BodyId)>,
    /// The carrier and zone of each ship whose zone is final, sorted.
    taken: Vec<(BodyId, usize)>,
    assigned: Vec<(BodyId, usize)>,
}

impl LandingQueue {
    /// Spreads landings over each carrier's zones, and returns the new assignments as ship and zone index.
    ///
    /// Each of `ships` that has just turned for home gets the zone where it would land soonest. Pass that
    /// zone to [`Pilot::assign_zone`]. If a game never calls this, each ship takes its nearest zone.
    pub fn zones<'s>(
        &mut self,
        world: &impl Space,
        ships: impl Iterator<Item = (&'s Ship, &'s Pilot)> + Clone,
    ) -> &[(BodyId, usize)] {
        self.assigned.clear();
        if !ships.clone().any(|(_, pilot)| pilot.awaits_zone) {
            return &self.assigned;
        }
        let settled = ships.clone().filter(|(_, pilot)| !pilot.awaits_zone);
        self.taken.clear();
        self.taken.extend(settled.filter_map(|(_, pilot)| Some((pilot.home?, pilot.landing?.zone))));
        self.taken.sort_unstable();
        for (ship, pilot) in ships.filter(|(_, pilot)| pilot.awaits_zone) {
            let Some(home) = pilot.home.and_then(|id| world.contact(id)) else { continue };
            let Some(hull) = world.hull(&home) else { continue };
            let place = |zone| self.taken.partition_point(|&other| other < (home.id, zone));
            let at = hull.frame.to_local(ship.body.at);
            let waits = hull.shape.zones.iter().enumerate().map(|(index, zone)| {
                let is_behind = (zone.approach - zone.touchdown).dot(at - zone.touchdown) < 0.0;
                let flight = zone.approach.distance(at) / ship.specs.cruise.max(1.0);
                let ahead = (place(index + 1) - place(index)) as f32;
                (flight + LANDING_TIME * ahead + if is_behind { FAR_SIDE_DELAY } else { 0.0 }, index)
            });
            if let Some((_, zone)) = waits.min_by(|a, b| a.0.total_cmp(&b.0)) {
                self.taken.insert(place(zone), (home.id, zone));
                self.assigned.push((ship.body.id, zone));
            }
        }
        &self.assigned
    }

    /// Returns the id of each of `pilots` that is in line, with the number of ships ahead of it.
    pub fn places<'q, 'p, P>(&'q mut self, pilots: P) -> impl Iterator<Item = (BodyId, u32)> + use<'q, P>
    where
        P: Iterator<Item = (BodyId, &'p Pilot)>,
    {
        self.line.clear();
        self.line.extend(pilots.filter_map(|(id, pilot)| {
            let landing = pilot.landing?;
            let joined = match landing.phase {
                LandingPhase::Inbound | LandingPhase::Recovered => return None,
                LandingPhase::Queued { since } => since,
                LandingPhase::Final | LandingPhase::Touchdown { .. } => f64::NEG_INFINITY,
            };
            Some(((pilot.home?, landing.zone), joined, id))
        }));
        self.line.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        self.line.chunk_by(|a, b| a.0 == b.0).flat_map(|zone| zone.iter().map(|entry| entry.2).zip(0..))
    }
}
