//! A V of formations.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Pace, Slot, Station, Vee, is_in_formation};
use crate::{BodyId, Pilot, Ship};

/// The sideways room between members, in metres.
const GAP: f32 = 60.0;
/// The share of a V's span that is sideways, at the usual sweep.
const SIDEWAYS_SHARE: f32 = 0.8;

/// Joins squadrons, single ships or other wings into one larger V, at the pace of the slowest.
///
/// A wing identifies each member by the ship that leads it. Once a step, after the members' own stations are
/// written, call [`update`](Self::update), and overwrite those ships' stations with the wing's
/// [`stations`](Self::stations).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wing {
    /// The greatest half-width that each member has had, in metres. It never shrinks, so losses do not move
    /// the others.
    widths: Vec<f32>,
    vee: Vee<usize>,
    /// The station of each member's leading ship, starting with the wing's leader.
    stations: Vec<(BodyId, Station)>,
}

impl Wing {
    /// Creates a wing of this many members. The first member leads.
    pub fn new(members: usize) -> Self {
        Self { widths: vec![0.0; members], vee: Vee::default(), stations: Vec::new() }
    }

    /// Returns whether the slots fit this many members. See
    /// [`Squadron::is_consistent`](super::Squadron::is_consistent).
    #[doc(hidden)]
    pub fn is_consistent(&self, members: usize) -> bool {
        self.widths.len() == members && self.vee.fits_roster(0..members)
    }

    /// Returns the ship at the head of the formation.
    pub fn leader(&self) -> Option<BodyId> {
        self.stations.first().map(|&(id, _)| id)
    }

    /// Returns the station of the leading ship of each member that is in formation.
    pub fn stations(&self) -> impl Iterator<Item = (BodyId, Station)> {
        self.stations.iter().copied()
    }

    /// Updates the members and their slots after a step of `dt` seconds. `find` must return the ship that
    /// leads the member with that index, or `None` if the member is gone or has orders of its own.
    pub fn update<'s>(&mut self, dt: f32, find: impl Fn(usize) -> Option<(&'s Ship, &'s Pilot)>) {
        let (member, before) = (|index| find(index).filter(is_in_formation), self.stations.first().copied());
        self.stations.clear();
        self.vee.update_members(0..self.widths.len(), |index| member(index).is_some());
        let Some((first, (leader, pilot))) = self.vee.leader.and_then(|index| Some((index, member(index)?)))
        else {
            return;
        };
        let frame = leader.body.frame();
        self.vee.arrange(false, |index| {
            member(index).map_or(Vec3::ZERO, |(ship, _)| frame.to_local(ship.body.at))
        });
        for (index, width) in self.widths.iter_mut().enumerate() {
            *width = width.max(member(index).map_or(0.0, |(ship, _)| half_width(ship)));
        }

        let before = before.as_ref().filter(|(id, _)| *id == leader.body.id).map(|(_, station)| station);
        let mut head = Station::of_leader(leader, pilot, before, dt);
        if let Some(own) = leader.station {
            head = Station { slot: None, pace: own.pace.or(head.pace), is_at_rest: head.is_at_rest, ..own };
        }
        self.stations.push((leader.body.id, head));
        let mut edges = [self.widths[first]; 2];
        for (index, rank) in self.vee.ranks() {
            let Some((ship, pilot)) = member(index) else { continue };
            let (own, edge) = (ship.station.unwrap_or_default(), &mut edges[usize::from(rank > 0)]);
            let side = *edge + GAP + self.widths[index];
            *edge = side + self.widths[index];
            let slot =
                Slot { side: Some(side.copysign(rank as f32)), ..Slot::new(leader.body.id, rank, None) };
            self.stations
                .push((ship.body.id, Station { slot: Some(slot), span: own.span, pace: own.pace, ..head }));
            if let Some(following) = pilot.following {
                let pace = own.pace.into_iter().fold(Pace::of_follower(ship), Pace::slowest);
                head.pace = head.pace.map(|ours| ours.slowest(pace));
                head.lag = head.lag.max(own.lag).max(following.error);
                head.span = head.span.max(following.reach + half_width(ship) / SIDEWAYS_SHARE);
            }
        }
        self.stations[0].1 = head;
    }
}

/// Returns how far a ship and all its followers reach to either side, in metres.
fn half_width(ship: &Ship) -> f32 {
    let station = ship.station.unwrap_or_default();
    SIDEWAYS_SHARE * station.span + station.radius.max(ship.body.radius)
}
