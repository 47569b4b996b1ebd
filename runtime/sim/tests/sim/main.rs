//! Tests of the tools for a simulation, on one tiny game that can be told to misbehave.

mod compare;
mod editor;
mod files;
mod picture;
mod session;
mod toy;
mod tree_tests;
mod tune;
mod verify;

use sortie::{Source, Sources};
use sortie_sim::{AnyGame, Game, Launch};

fn game() -> AnyGame {
    Game::<toy::Toy>::new().into()
}

/// Returns a launch of a scenario with these `fields`, in which the agents run the tree `walker`.
fn launch(fields: &str, walker: &str) -> Launch {
    let scenario = Source::new("walk", format!("Scenario({fields})"));
    Launch::new(Some(&scenario), Sources::new().with("walker", walker))
}

#[track_caller]
fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
