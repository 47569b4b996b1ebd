//! Wings: formations of ships, squadrons and other wings.

use serde::{Deserialize, Serialize};
use sortie_drones::{BodyId, Wing};

use super::{Body, World};

/// A wing and its members.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Formation {
    pub(crate) name: String,
    pub(crate) members: Vec<Member>,
    /// The number of wings that enclose this wing.
    pub(crate) depth: u8,
    pub(crate) vee: Wing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Member {
    Ship(BodyId),
    /// An index into the world's squadrons.
    Squadron(usize),
    /// An index into the world's wings.
    Wing(usize),
}

impl World {
    pub(crate) fn ships_of(&self, member: Member) -> Vec<BodyId> {
        match member {
            Member::Ship(id) => vec![id],
            Member::Squadron(index) => self.squadrons[index].roster().collect(),
            Member::Wing(index) => {
                self.wings[index].members.iter().flat_map(|&member| self.ships_of(member)).collect()
            }
        }
    }

    /// Assigns each member's leader its slot in the wing. The squadrons' slots must be assigned first.
    pub(crate) fn assign_wing_slots(&mut self) {
        let dt = self.dt();
        for index in 0..self.wings.len() {
            let (inner, rest) = self.wings.split_at_mut(index);
            let Formation { members, depth, vee, .. } = &mut rest[0];
            for member in &*members {
                if let Member::Ship(id) = member {
                    self.bodies[id.0 as usize].ship.station = None;
                }
            }
            vee.update(dt, |member| {
                let id = match members[member] {
                    Member::Ship(id) => id,
                    Member::Squadron(index) => self.squadrons[index].leader()?,
                    Member::Wing(index) => inner[index].vee.leader()?,
                };
                let body = &self.bodies[id.0 as usize];
                let is_with_wing =
                    body.is_alive() && body.agent.is_some() && rank(body, &self.bodies) <= *depth;
                is_with_wing.then(|| (&body.ship, &self.pilots[id.0 as usize]))
            });
            vee.stations().for_each(|(id, station)| self.bodies[id.0 as usize].ship.station = Some(station));
        }
    }
}

/// Returns the rank of the order that a ship is following: see [`Unit`](super::Unit).
fn rank(body: &Body, bodies: &[Body]) -> u8 {
    let mission = body.ship.mission.and_then(|id| bodies.get(usize::try_from(id.0).ok()?));
    if mission.is_some_and(Body::is_alive) { body.mission_rank } else { body.goal_rank }
}
