//! What one pilot has in mind, as points to draw.

use glam::Vec3;
use sortie_drones::geometry::intercept_time;
use sortie_drones::{BodyId, LandingPhase, Threat};

use crate::Arena;

/// What one pilot has in mind. Points are in the world, as it is now.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overlay {
    /// What it is dodging.
    pub threat: Option<Threat>,
    /// Its waypoint round a hull.
    pub waypoint: Option<Vec3>,
    /// Whom it is after.
    pub target: Option<BodyId>,
    /// Where its nose must point for a shot to meet the target.
    pub lead_point: Option<Vec3>,
    /// Whom it follows.
    pub leader: Option<BodyId>,
    /// Its slot behind that leader.
    pub slot: Option<Vec3>,
    /// The points of its landing that are still ahead of it.
    pub landing_path: Vec<Vec3>,
}

impl Arena {
    /// What a ship's pilot has in mind, if a tree flies it.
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
