//! The built-in nodes.

mod controls;
mod leaves;

pub(crate) use controls::{Control, Cooldown, Every, Parallel, Repeat, Retry, Timeout, Weighted};
pub(crate) use leaves::{refuse_type, register, results};

use crate::Host;

/// A host for when only declarations matter.
pub(crate) enum NoGame {}

impl Host for NoGame {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}
