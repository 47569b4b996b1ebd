//! A thief in a guarded village: `cargo run --example village [SECONDS] [SPEED]`.
//!
//! Every decision is in `examples/village/trees`. While it runs, save a file there, or watch and change
//! anybody with `cargo run -- edit examples/village/trees --attach`.

mod game;
mod leaves;
mod world;

use std::time::Duration;

use game::{Game, STEP};

const TREES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/village/trees");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |nth, default| std::env::args().nth(nth).map_or(Ok(default), |text| text.parse::<f64>());
    let (seconds, speed) = (argument(1, 600.0)?, argument(2, 1.0)?);
    let frame = Duration::try_from_secs_f64(STEP / speed).map_err(|_| "the speed must be above 0")?;

    let mut game = Game::new();
    eprintln!("{}", game.engine.watch(TREES)?);
    game.engine.listen("village")?;
    game.populate()?;
    while game.time < seconds {
        std::thread::sleep(frame);
        if let Some(report) = game.engine.update() {
            eprintln!("{report}");
        }
        if !game.engine.is_paused() {
            for line in game.step()? {
                println!("{:6.1} s  {line}", game.time);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    mod cookbook;
    mod limboai;
    mod story;
}
