//! Assigns the slots of a two-tier V: the ships of each flight form a V, and the flights form a wider V.
//!
//! If each ship picked its own slot, two could pick the same. So [`Squadron`] assigns all slots once a step.
//! It drops and adds members, measures how far the followers lag and what the slowest can do, and reorders
//! the slots if needed. Each ship gets the result as a [`Station`].

mod pace;
mod vee;
mod wing;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::geometry::Frame;
use crate::{BodyId, Duty, Pilot, Ship};
pub(crate) use pace::{Pace, chasing_speed};
use vee::Vee;
pub use wing::Wing;

/// While any follower is further than this many metres from its slot, the squadron may reassign its slots.
const UNSETTLED_LAG: f32 = 100.0;

/// A ship's numbers on its squadron's roster. They count from 0, and do not change as ships are lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seat {
    /// The ship's number in its flight.
    pub in_flight: u32,
    /// The ship's number in its squadron, through all the flights.
    pub in_squadron: u32,
}

/// A place behind a leader.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Slot {
    /// The ship to follow.
    pub leader: BodyId,
    /// The position in the V: 1 is next to the leader on the right, and -2 is the second on the left.
    pub rank: i32,
    /// The number of ships in the longest arm of any flight. It is set only for the leader of a flight, which
    /// flies in the wider V.
    pub flight_arm: Option<u32>,
    /// The distance to the right of the leader, in metres. It is set only in a [`Wing`], whose members differ
    /// in width.
    #[serde(default)]
    pub(crate) side: Option<f32>,
}

impl Slot {
    /// Creates a slot from its fields.
    pub fn new(leader: BodyId, rank: i32, flight_arm: Option<u32>) -> Self {
        Self { leader, rank, flight_arm, side: None }
    }

    /// Returns the slot's offset from the ship to follow, in the squadron leader's axes.
    ///
    /// `pitch` is the sideways step between neighbours, `flight_gap` the extra room between flights, and
    /// `sweep` the step back for each metre to the side.
    pub fn offset(&self, pitch: f32, flight_gap: f32, sweep: f32) -> Vec3 {
        let step = self.flight_arm.map_or(pitch, |arm| (2 * arm + 1) as f32 * pitch + flight_gap);
        let side = self.side.unwrap_or(self.rank as f32 * step);
        Vec3::new(-sweep * side.abs(), 0.0, side)
    }
}

/// What a ship knows of its squadron in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Station {
    /// The ship's slot. The squadron leader has none.
    pub slot: Option<Slot>,
    /// The heading of the squadron's leader, or of its wing's, by which both tiers are laid out.
    pub heading: Vec3,
    /// That leader's up axis.
    pub up: Vec3,
    /// The angular velocity of the leader's axes, as an axis times radians a second.
    pub spin: Vec3,
    /// The furthest that a follower is from its slot, in metres.
    pub lag: f32,
    /// An upper bound on the distance from the squadron leader to the furthest slot, in metres.
    pub span: f32,
    /// The radius of the largest ship, by which slots are spaced.
    #[serde(default)]
    pub(crate) radius: f32,
    /// The limits of the slowest ship.
    #[serde(default)]
    pub(crate) pace: Option<Pace>,
    /// Whether the leader has come to its goal.
    #[serde(default)]
    pub(crate) is_at_rest: bool,
}

impl Station {
    /// Creates the station of a leader with no followers. `before` is the same ship's station `dt` seconds ago.
    fn of_leader(ship: &Ship, pilot: &Pilot, before: Option<&Self>, dt: f32) -> Self {
        let frame = ship.body.frame();
        Self {
            heading: frame.forward,
            up: frame.up,
            spin: before.map_or(Vec3::ZERO, |before| before.spin_to(&frame, dt)),
            radius: ship.body.radius,
            pace: Some(Pace::of_leader(ship)),
            is_at_rest: pilot.berth.is_some_and(|berth| berth.is_reached),
            ..Self::default()
        }
    }

    /// Returns the axes by which slots are laid out, at `origin`.
    #[inline]
    pub(crate) fn frame(&self, origin: Vec3) -> Frame {
        Frame { origin, forward: self.heading, up: self.up }
    }

    /// Returns the angular velocity that turns this station's axes to `frame` in `dt`. The rotation must be small.
    fn spin_to(&self, frame: &Frame, dt: f32) -> Vec3 {
        let Self { heading, up, .. } = *self;
        let turned =
            heading.cross(frame.forward) + up.cross(frame.up) + heading.cross(up).cross(frame.right());
        if dt > 0.0 { turned / (2.0 * dt) } else { Vec3::ZERO }
    }
}

/// Returns whether a ship counts as flying in its formation.
#[inline]
fn is_in_formation((ship, pilot): &(&Ship, &Pilot)) -> bool {
    pilot.duty == Duty::Cruising && !ship.body.disabled
}

/// Assigns the slots of a squadron for all its ships together, so that no two hold the same slot.
///
/// Call [`update`](Self::update) once a step, and write each of the [`stations`](Self::stations)
/// to its [`Ship::station`]. Slots are kept until members change or they are clearly out of order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Squadron {
    /// The roster of each flight, and the V of its ships that are in formation.
    flights: Vec<(Vec<BodyId>, Vee<BodyId>)>,
    /// The wider V, of indices into `flights`.
    wing: Vee<usize>,
    flight_arm: u32,
    shared: Station,
}

impl Squadron {
    /// Creates a squadron from the roster of each flight. The first ship of a flight leads it, and the first
    /// flight leads the squadron.
    pub fn new(flights: impl IntoIterator<Item = Vec<BodyId>>) -> Self {
        let flights: Vec<_> = flights.into_iter().map(|roster| (roster, Vee::default())).collect();
        let flight_arm = flights.iter().map(|(roster, _)| roster.len() as u32 / 2).max().unwrap_or(0);
        Self { flights, flight_arm, ..Self::default() }
    }

    /// Returns every ship that belongs to the squadron, whether or not it is in formation.
    pub fn roster(&self) -> impl Iterator<Item = BodyId> {
        self.flights.iter().flat_map(|(roster, _)| roster).copied()
    }

    /// Returns each ship of the [`roster`](Self::roster) with its numbers. Write them once, to [`Ship::seat`].
    pub fn seats(&self) -> impl Iterator<Item = (BodyId, Seat)> {
        let ships = self.flights.iter().flat_map(|(roster, _)| roster.iter().zip(0..));
        ships.zip(0..).map(|((&id, in_flight), in_squadron)| (id, Seat { in_flight, in_squadron }))
    }

    /// Returns whether the slots fit the roster. A squadron that was deserialised from a damaged file may
    /// fail this check, and must then not be used.
    #[doc(hidden)]
    pub fn is_consistent(&self) -> bool {
        let longest_arm = self.flights.iter().map(|(roster, _)| roster.len() / 2).max().unwrap_or(0);
        self.flight_arm as usize == longest_arm
            && self.wing.fits_roster(0..self.flights.len())
            && self.flights.iter().all(|(roster, vee)| vee.fits_roster(roster.iter().copied()))
    }

    /// Returns the ship at the head of the formation.
    pub fn leader(&self) -> Option<BodyId> {
        self.flights.get(self.wing.leader?)?.1.leader
    }

    /// Returns a function that gives each ship's [`Ship::leader`]. Call it for each ship of the
    /// [`roster`](Self::roster) in turn, and pass whether that ship is still in the game.
    ///
    /// A ship's leader is the first ship of its flight that is in the game. The leader of that first ship is
    /// the first ship of the squadron. Unlike a slot, this does not change when ships leave the formation to
    /// fight.
    pub fn leaders(&self) -> impl FnMut(bool) -> Option<BodyId> {
        let mut seats = self.flights.iter().flat_map(|(roster, _)| roster.iter().enumerate());
        let (mut head, mut first) = (None, None);
        move |is_in_game| {
            let (seat, &id) = seats.next()?;
            first = first.filter(|_| seat > 0);
            let leader = first.or(head);
            if is_in_game {
                (head, first) = (head.or(Some(id)), first.or(Some(id)));
            }
            leader
        }
    }

    /// Updates the members and their slots after a step of `dt` seconds. `find` must return `None` for a ship
    /// that has left the game.
    pub fn update<'s>(&mut self, dt: f32, find: impl Fn(BodyId) -> Option<(&'s Ship, &'s Pilot)>) {
        let member = |id| find(id).filter(is_in_formation);
        let last_leader = self.leader();
        for (roster, vee) in &mut self.flights {
            vee.update_members(roster.iter().copied(), |id| member(id).is_some());
        }
        let flight_leader = |index: usize| self.flights.get(index).and_then(|(_, vee)| vee.leader);
        self.wing.update_members(0..self.flights.len(), |index| flight_leader(index).is_some());
        let Some((leader, pilot)) = self.leader().and_then(member) else { return };

        let before = (last_leader == Some(leader.body.id)).then_some(&self.shared);
        let mut shared = Station::of_leader(leader, pilot, before, dt);
        // A squadron in a wing is laid out by the wing's axes, which leaves its leader free to point where it flies.
        if let Some(wing) = leader.station.filter(|own| own.slot.is_some_and(|slot| slot.side.is_some())) {
            (shared.heading, shared.up, shared.spin) = (wing.heading, wing.up, wing.spin);
        }
        let frame = shared.frame(leader.body.at);
        let (mut lag, mut reach) = (0f32, [0f32; 2]);
        for (id, slot) in self.slots() {
            let Some((ship, pilot)) = member(id) else { continue };
            shared.radius = shared.radius.max(ship.body.radius);
            if let Some(following) = pilot.following {
                let tier = usize::from(slot.flight_arm.is_some());
                (lag, reach[tier]) = (lag.max(following.error), reach[tier].max(following.reach));
                shared.pace = shared.pace.map(|pace| pace.slowest(Pace::of_follower(ship)));
            }
        }
        self.shared = Station { lag, span: reach[0] + reach[1], ..shared };

        let place = |id| member(id).map_or(Vec3::ZERO, |(ship, _)| frame.to_local(ship.body.at));
        self.wing.arrange(lag > UNSETTLED_LAG, |index| flight_leader(index).map_or(Vec3::ZERO, place));
        for (_, vee) in &mut self.flights {
            vee.arrange(lag > UNSETTLED_LAG, place);
        }
    }

    /// Returns the station of each ship that is in formation. The rest of the [`roster`](Self::roster) have none.
    pub fn stations(&self) -> impl Iterator<Item = (BodyId, Station)> {
        let followers = self.slots().map(|(id, slot)| (id, Station { slot: Some(slot), ..self.shared }));
        self.leader().map(|id| (id, self.shared)).into_iter().chain(followers)
    }

    fn slots(&self) -> impl Iterator<Item = (BodyId, Slot)> {
        let flight_leaders = self.wing.ranks().filter_map(|(index, rank)| {
            let slot = Slot::new(self.leader()?, rank, Some(self.flight_arm));
            Some((self.flights.get(index)?.1.leader?, slot))
        });
        let wingmen = self.flights.iter().flat_map(|(_, vee)| {
            vee.ranks().filter_map(|(id, rank)| Some((id, Slot::new(vee.leader?, rank, None))))
        });
        flight_leaders.chain(wingmen)
    }
}
