//! A picture of a whole run: where everybody went, and what happened on the way.

mod svg;
mod tracks;

pub(crate) use tracks::Tracks;
