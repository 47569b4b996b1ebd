//! Tests of the index and the assistant, in one binary so that they link once.

mod changes;
mod fixes;
mod game;
mod index;
mod queries;
mod scenarios;
mod sketches;
