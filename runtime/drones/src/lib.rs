//! Space-fighter behaviour for Sortie: small leaves over pure flight geometry.
//!
//! The leaves fly in any game. The game passes each ship as a [`Cockpit`] (the ready-made [`Drone`]
//! will do) and its world as a [`Space`], ticks the trees, and then applies each pilot's
//! [`Controls`]. Units are metres, seconds and radians, but settings in trees take degrees.
//!
//! ```
//! use sortie::{Engine, Host, Sources};
//! use sortie_drones::{Drone, Pilot, Ship, Surroundings, Vec3};
//!
//! struct Game;
//! impl Host for Game {
//!     type Agent<'a> = Drone<'a>;
//!     type World<'w> = Surroundings;
//!     type Command = ();
//! }
//!
//! let mut engine = Engine::new(sortie_drones::leaves::<Game>());
//! engine.load(&Sources::new().with("courier", "Tree(root: FlyToGoal)"));
//! let agent = engine.spawn("courier").unwrap();
//!
//! let (mut ship, mut pilot) = (Ship::fighter(), Pilot::default());
//! ship.goal = Some(Vec3::new(0.0, 0.0, 500.0));
//! for _ in 0..300 {
//!     engine.tick(agent, Drone { ship: &ship, pilot: &mut pilot }, &Surroundings::default(), 0.05);
//!     ship.fly(&pilot.controls, 0.05);
//! }
//! assert!(ship.body.at.distance(Vec3::new(0.0, 0.0, 500.0)) < 1.0);
//! ```

mod berth;
mod course;
pub mod geometry;
mod helm;
pub mod kit;
mod landing_queue;
pub mod leaves;
mod pilot;
mod route;
mod squadron;
mod stall;
mod view;

pub use course::Course;
pub use glam::Vec3;
pub use landing_queue::LandingQueue;
pub use leaves::leaves;
pub use pilot::{Controls, Duty, Landing, LandingPhase, Pilot, Shot};
pub use route::Route;
pub use squadron::{Seat, Slot, Squadron, Station, Wing};
pub use view::{
    BodyId, Cockpit, Contact, Dossier, Drone, DroneHost, Hit, Kind, Ship, Space, Specs, Stance, Surroundings,
    Team, Threat,
};
