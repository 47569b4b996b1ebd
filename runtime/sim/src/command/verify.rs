//! `verify`

use clap::Args;

use super::BuiltIn;
use super::console::{CommandResult, Failure, print, with_progress};
use super::scenario::{Chosen, ScenarioFlags};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Verify {
    #[command(flatten)]
    scenario: ScenarioFlags,
}

impl Verify {
    pub(super) fn run(self, built_in: &BuiltIn) -> CommandResult {
        let Chosen { game, launch, folder, .. } = self.scenario.choose(built_in)?;
        let found = with_progress("steps", |progress| game.verify(&launch, progress));
        if let Some(divergence) = found.map_err(|error| folder.refuse(error))? {
            return Err(Failure::Input(divergence.to_string()));
        }
        let saves = match game.start(&launch)?.checkpoint()? {
            Some(_) => ", and from its saves",
            None => ". The game has no saves, so a rewind replays from the start",
        };
        print(format_args!("{} repeats from its seed{saves}", launch.scenario.name()))
    }
}
