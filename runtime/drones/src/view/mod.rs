//! The narrow view that leaves have of a game.

mod contact;
mod ship;
mod space;
mod surroundings;

pub use contact::{BodyId, Contact, Kind, Team};
pub use ship::{Hit, Ship, Specs, Stance};
pub(crate) use space::dimensions;
pub use space::{Dossier, Space, Threat};
pub use surroundings::Surroundings;

use sortie::Host;

use crate::Pilot;

/// A game that can fly drones: any [`Host`] whose agent is a [`Cockpit`] and whose world is a
/// [`Space`]. There is nothing to implement.
pub trait DroneHost: for<'a> Host<Agent<'a>: Cockpit, World<'a>: Space> {}

impl<H: for<'a> Host<Agent<'a>: Cockpit, World<'a>: Space>> DroneHost for H {}

/// An agent that is a ship with a pilot. Implement it if your own leaves need more than a [`Drone`].
pub trait Cockpit {
    /// Returns the ship as it was when the step began.
    fn ship(&self) -> &Ship;
    /// Returns the pilot's memory and controls.
    fn pilot(&self) -> &Pilot;
    /// Borrows the ship and the pilot together, the pilot mutably.
    fn split(&mut self) -> (&Ship, &mut Pilot);
}

/// A ship and its pilot, borrowed for a tick.
#[derive(Debug)]
pub struct Drone<'a> {
    /// The ship as it was when the step began.
    pub ship: &'a Ship,
    /// The pilot's memory and controls.
    pub pilot: &'a mut Pilot,
}

impl Cockpit for Drone<'_> {
    #[inline]
    fn ship(&self) -> &Ship {
        self.ship
    }

    #[inline]
    fn pilot(&self) -> &Pilot {
        self.pilot
    }

    #[inline]
    fn split(&mut self) -> (&Ship, &mut Pilot) {
        (self.ship, self.pilot)
    }
}
