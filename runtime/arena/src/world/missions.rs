//! Missions that concern a whole squadron, swarm or wing.
//!
//! A ship's mission is one body. When the mission is a unit, the world keeps that body up to date: an attack passes on
//! as each enemy leaves the game, and an escort stays with the greater part of its wards.

use serde::{Deserialize, Serialize};
use sortie_drones::{BodyId, Duty};

use super::{Body, Fate, Unit, World};

/// Some ships, and the unit that they attack or escort.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mission {
    pub(crate) ships: Vec<BodyId>,
    pub(crate) targets: Vec<BodyId>,
    /// The one of `targets` that the ships have as their mission now.
    pub(crate) current: BodyId,
}

impl World {
    /// Lets the mission of `ships`, which is `first`, pass on within `unit`. Where no unit was named, an escort's
    /// mission passes on within the squadron of its ward.
    pub(crate) fn track_mission(&mut self, ships: &[BodyId], first: BodyId, unit: Option<&Unit>) {
        let squadron = self.is_escort(ships, first).then(|| self.unit_of(first));
        let targets = unit.or(squadron.as_ref()).map_or_else(Vec::new, |unit| self.ships_in(unit));
        if targets.len() > 1 {
            self.missions.push(Mission { ships: ships.to_vec(), targets, current: first });
        }
    }

    /// Passes each mission on to another ship of its unit, if that is due.
    pub(crate) fn pass_missions_on(&mut self) {
        for index in 0..self.missions.len() {
            let Some(next) = self.successor(&self.missions[index]) else { continue };
            self.missions[index].current = next;
            for &id in self.missions[index].ships.iter().filter(|&&id| id != next) {
                self.bodies[id.0 as usize].ship.mission = Some(next);
            }
        }
    }

    /// Returns the ship that should take the place of a mission's current target, or `None` if that should stay.
    fn successor(&self, Mission { ships, targets, current }: &Mission) -> Option<BodyId> {
        let (last, is_escort) = (self.body(*current)?, self.is_escort(ships, *current));
        if last.fate == Fate::Expected || last.is_alive() && !is_escort {
            return None;
        }
        let flying = targets.iter().map(|id| &self.bodies[id.0 as usize]).filter(|body| body.is_alive());
        // To an attacker it makes no difference which of its enemies are going home.
        let is_leaving = |body: &Body| {
            is_escort && matches!(self.pilots[body.id().0 as usize].duty, Duty::Homing | Duty::Waiting)
        };
        let most_leave = 2 * flying.clone().filter(|body| is_leaving(body)).count() > flying.clone().count();
        if last.is_alive() && is_leaving(last) == most_leave {
            return None;
        }
        let distance = |body: &Body| body.contact().at.distance_squared(last.contact().at);
        let candidates = flying.filter(|body| is_leaving(body) == most_leave);
        candidates.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(Body::id)
    }

    fn is_escort(&self, ships: &[BodyId], target: BodyId) -> bool {
        let side = |id: BodyId| self.body(id).map(|body| body.contact().side());
        ships.first().is_some_and(|&ship| side(ship) == side(target))
    }
}
