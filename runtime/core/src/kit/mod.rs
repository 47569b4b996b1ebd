//! For tests: tick one leaf alone with a [`Rig`], or one tree without its game in a [`DryRun`].

mod dry_run;
mod rig;
mod script;

pub use dry_run::{DryRun, DryTick};
pub use rig::{Rig, var};
pub use script::{LeafEvent, Script, ScriptError};
