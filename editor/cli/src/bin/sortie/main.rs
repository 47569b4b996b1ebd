//! The `sortie` command.

#[cfg(not(all(feature = "window", feature = "arena")))]
mod absent;
mod arguments;
mod check;
mod console;
#[cfg(feature = "window")]
mod edit;
mod flags;
mod folder;
mod graph;
#[cfg(feature = "arena")]
mod init;
mod lsp;
mod nodes;
#[cfg(feature = "arena")]
mod run;
#[cfg(feature = "arena")]
#[path = "../../arena/stock.rs"]
mod stock;
mod test;
mod trace;

use std::process::ExitCode;

#[cfg(not(feature = "window"))]
use crate::absent::edit;
#[cfg(not(feature = "arena"))]
use crate::absent::{init, run, stock};
use crate::arguments::{Arguments, Command};

fn main() -> ExitCode {
    let Arguments { command, edit } = Arguments::read();
    console::exit(match command.unwrap_or_else(|| Command::Edit(edit.into())) {
        Command::Edit(edit) => edit.run(),
        Command::Init(init) => init.run(),
        Command::Check(check) => check.run(),
        Command::Run(run) => run.run(),
        Command::Compare(compare) => compare.run(),
        Command::Trace(trace) => trace.run(),
        Command::Test(test) => test.run(),
        Command::Nodes(nodes) => nodes.run(),
        Command::Graph(graph) => graph.run(),
        Command::Lsp(lsp) => lsp.run(),
    })
}
