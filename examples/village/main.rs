//! A thief in a guarded village. Every decision is in `examples/village/trees`.
//!
//! `cargo run --example village -- edit` shows it on a map, with rewind. The other commands, such as `run`,
//! `compare`, `tune` and `test`, are listed by `--help`.
//!
//! `cargo run --example village [SECONDS] [SPEED]` plays it as a game with a loop of its own, and tells the
//! story. While that runs, save a tree, or watch and change anybody with `cargo run -- edit
//! examples/village/trees --attach`.

mod drawing;
mod game;
mod leaves;
mod map;
mod simulation;
mod world;

use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

use game::{STEP, Scenario, Village};
use sortie::Engine;

const TREES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/village/trees");

/// The night of the story. No blow is lucky, so the thief always wins.
const STORY: Scenario = Scenario { seed: 0, seconds: 600.0, guards: 5, thief_hit_points: 400.0, luck: 0.0 };

fn main() -> ExitCode {
    let is_command = std::env::args().nth(1).is_some_and(|first| first.parse::<f64>().is_err());
    if is_command {
        return sortie_sim::main::<Village>(TREES);
    }
    if let Err(error) = tell_story() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn tell_story() -> Result<(), Box<dyn Error>> {
    let argument = |nth, default| std::env::args().nth(nth).map_or(Ok(default), |text| text.parse::<f64>());
    let (seconds, speed) = (argument(1, STORY.seconds.into())?, argument(2, 1.0)?);
    let frame = Duration::try_from_secs_f64(STEP / speed).map_err(|_| "the speed must be above 0")?;

    let mut village = Village::new(Engine::new(leaves::all()).with_seed(STORY.seed.into()));
    eprintln!("{}", village.engine.watch(TREES)?);
    village.engine.listen("village")?;
    village.populate(&STORY)?;
    while village.time < seconds {
        std::thread::sleep(frame);
        if let Some(report) = village.engine.update() {
            eprintln!("{report}");
        }
        if !village.engine.is_paused() {
            for line in village.advance(STEP)? {
                println!("{:6.1} s  {line}", village.time);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    mod cookbook;
    mod limboai;
    mod simulation;
    mod story;
    mod walls;
}
