//! Who lands next.

use crate::{BodyId, LandingPhase, Pilot};

/// Lines ships up for each landing zone, first come first served.
///
/// Call [`places`](Self::places) once a step and write each answer to
/// [`Ship::queue_place`](crate::Ship::queue_place). A game that does not lets all ships land at once.
/// It keeps nothing between steps but its buffer.
#[derive(Clone, Debug, Default)]
pub struct LandingQueue {
    /// Carrier and zone, time of joining, ship.
    line: Vec<((BodyId, usize), f64, BodyId)>,
}

impl LandingQueue {
    /// For each of `pilots` that is in line, the number of ships ahead of it.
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
