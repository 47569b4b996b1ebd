//! The commands that `sortie` and a game's own program share, and what they need to find files and print.
//!
//! A game calls [`main`]. The rest is for the `sortie` command, and may change from one release to the next.

pub mod check;
mod child;
mod compare;
pub mod console;
mod finder;
pub mod flags;
pub mod folder;
mod program;
mod run;
mod scenario;
mod table;
mod test;
mod tune;
mod verify;
mod why;

use clap::Subcommand;

use self::console::CommandResult;
pub use self::finder::{BuiltIn, Finder};
pub use self::program::main;
pub use self::run::RecordingOutput;

#[derive(Subcommand)]
pub enum SharedCommand {
    /// Reports every mistake in files or folders
    Check(check::Check),
    /// Runs a scenario without a window, and prints a summary
    Run(run::RunCommand),
    /// Runs many seeds with and without a change, and says whether it does better
    Compare(compare::Compare),
    /// Tries a range of values for one number, and confirms the best on fresh seeds
    Tune(tune::Tune),
    /// Runs tree tests written in RON
    Test(test::Test),
    /// Checks that a scenario repeats from its seed and from its saves
    Verify(verify::Verify),
    /// Lists the agents that look stuck in a recording, or says why one did what it did
    Why(why::WhyCommand),
}

impl SharedCommand {
    pub fn run(self, built_in: &BuiltIn) -> CommandResult {
        match self {
            Self::Check(check) => check.run(built_in),
            Self::Run(run) => run.run(built_in),
            Self::Compare(compare) => compare.run(built_in),
            Self::Tune(tune) => tune.run(built_in),
            Self::Test(test) => test.run(built_in),
            Self::Verify(verify) => verify.run(built_in),
            Self::Why(why) => why.run(),
        }
    }
}
