//! The `sortie` command.

mod arguments;
mod check;
mod console;
mod edit;
mod folder;
mod graph;
mod init;
mod nodes;
mod run;
mod test;
mod trace;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};

fn main() -> ExitCode {
    let Arguments { command, edit } = Arguments::parse();
    console::exit(match command.unwrap_or_else(|| Command::Edit(edit.into())) {
        Command::Edit(edit) => edit.run(),
        Command::Init(init) => init.run(),
        Command::Check(check) => check.run(),
        Command::Run(run) => run.run(),
        Command::Trace(trace) => trace.run(),
        Command::Test(test) => test.run(),
        Command::Nodes(nodes) => nodes.run(),
        Command::Graph(graph) => graph.run(),
    })
}
