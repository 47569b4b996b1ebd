//! Flight geometry as pure functions, in metres, seconds and radians.

mod approach;
mod cone;
mod detour;
mod dimensions;
mod dodge;
mod frame;
mod hull;
mod lanes;
mod spheres;
mod steering;
mod way_out;

pub use approach::{intercept_time, time_to_contact};
pub use cone::Cone;
pub(crate) use detour::{find_waypoint, is_in_view};
pub(crate) use dimensions::Dimensions;
pub use dodge::Clearance;
pub(crate) use dodge::{Dodge, insert_ranked};
pub use frame::Frame;
pub use hull::{Hull, HullBox, LandingZone, Shape};
pub use steering::{arrive, sin_cos, turn_towards};
pub(crate) use steering::{closing_speed, roll_towards};
