//! The plugin in real headless apps, with trees on disk.

mod assets;
mod inactive;
mod jobs;
mod lifecycle;
mod pasture;
mod recording;
mod saving;
mod sensing;
mod shipping;
mod simulation;
mod stored;
mod support;
