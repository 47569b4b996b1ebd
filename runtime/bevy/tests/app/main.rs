//! The plugin in real headless apps, with trees on disk.

mod assets;
mod jobs;
mod lifecycle;
mod pasture;
mod resting;
mod saving;
mod sensing;
mod stored;
mod support;
