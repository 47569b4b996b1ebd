//! Flight geometry as pure functions, in metres, seconds and radians.

mod approach;
mod detour;
mod dodge;
mod frame;
mod hull;
mod lanes;
mod spheres;
mod steering;

pub use approach::{in_cone, intercept_time, time_to_contact};
pub(crate) use detour::{find_waypoint, is_in_view, spiral_directions};
pub use dodge::Clearance;
pub(crate) use dodge::{Dodge, insert_ranked};
pub use frame::Frame;
pub use hull::{Hull, HullBox, LandingZone, Shape};
pub use steering::{arrive, turn_towards};
pub(crate) use steering::{closing_speed, direction_from_id, roll_towards};
