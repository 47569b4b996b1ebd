//! A pilot's intentions, as points for a debug view to draw.

use glam::Vec3;
use sortie_drones::geometry::intercept_time;
use sortie_drones::{BodyId, LandingPhase, Threat};

use crate::Arena;

/// One pilot's intentions. Points are in world space, at the current time.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overlay {
    /// The threat that the ship is dodging.
    pub threat: Option<Threat>,
    /// The ship's waypoint round a hull.
    pub waypoint: Option<Vec3>,
    /// The ship's target.
    pub target: Option<BodyId>,
    /// The point to aim at for a shot to meet the target.
    pub lead_point: Option<Vec3>,
    /// The leader that the ship follows.
    pub leader: Option<BodyId>,
    /// The ship's formation slot behind its leader.
    pub slot: Option<Vec3>,
    /// The remaining points of the ship's landing.
    pub landing_path: Vec<Vec3>,
}

impl Arena {
    /// Returns a pilot's intentions, or `None` if no tree flies the ship.
    pub fn overlay(&self, id: BodyId) -> Option<Overlay> {
        let (ship, pilot) = (self.body(id)?.ship(), self.pilot(id)?);
        let living = |id| self.body(id).filter(|body| body.is_alive()).map(|body| body.contact());
        let (target, leader) = (pilot.target.and_then(living), pilot.leader().and_then(living));
        let lead_point = target.and_then(|target| {
            let mark = self.hull(target.id).map_or(target.at, |hull| hull.nearest_point(ship.body.at));
            let velocity = target.velocity - ship.body.velocity;
            Some(mark + velocity * intercept_time(mark - ship.body.at, velocity, ship.specs.shot_speed)?)
        });
        let zone = pilot.landing.and_then(|landing| self.hull(pilot.home?)?.zone(landing.zone));
        Some(Overlay {
            threat: pilot.threat,
            waypoint: pilot.detour().and_then(|(hull, point)| Some(living(hull)?.frame().to_world(point))),
            target: target.map(|target| target.id),
            lead_point,
            leader: leader.map(|leader| leader.id),
            // The pilot chose its destination before the last step moved its leader on.
            slot: leader
                .zip(pilot.destination())
                .map(|(leader, slot)| slot + leader.velocity * self.world.dt()),
            landing_path: match (zone, pilot.phase()) {
                (Some(zone), Some(LandingPhase::Inbound | LandingPhase::Queued { .. })) => {
                    vec![zone.approach, zone.touchdown]
                }
                (Some(zone), _) => vec![zone.touchdown],
                (None, _) => Vec::new(),
            },
        })
    }
}
