//! Tests of a game's own program: its command line, and its link with the editor.

mod commands;
#[path = "../../../runtime/sim/tests/sim/editor.rs"]
mod editor;
mod ending;
#[path = "../../../runtime/sim/tests/sim/files.rs"]
mod files;
mod link;
#[path = "../../../runtime/sim/tests/sim/toy.rs"]
mod toy;

const PROGRAM: &str = env!("CARGO_BIN_EXE_toy_game");
