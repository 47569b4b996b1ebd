//! The `sortie` command.

mod edit;
mod graph;
mod init;
mod nodes;
mod trace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use sortie_sim::command::flags::read_arguments;
use sortie_sim::command::{BuiltIn, SharedCommand, console};

/// Behaviour trees for games: edit them, check them, test them and run them.
///
/// With no command, opens the editor. Stock trees and scenarios are built in, and a file in your
/// folder replaces the stock one of its name.
#[derive(Parser)]
#[command(name = "sortie", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    edit: edit::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Opens the editor, on trees or on a recording
    Edit(edit::Edit),
    /// Writes the stock trees and scenarios, or a new game's first files, into a folder, and overwrites nothing
    Init(init::Init),
    #[command(flatten)]
    Shared(SharedCommand),
    /// Dry-runs one tree with scripted leaves
    Trace(trace::TraceCommand),
    /// Prints the node reference, or Rust code for the sketches
    Nodes(nodes::Nodes),
    /// Prints a tree, or a folder's subtree calls, as Graphviz DOT, or a tree as SVG
    Graph(graph::Graph),
    /// Serves a text editor as a language server, over standard input and output
    Lsp(sortie_lsp::Lsp),
}

fn main() -> ExitCode {
    let (Arguments { command, edit }, built_in) =
        (read_arguments(), &BuiltIn::Stock(sortie_editor::stock_game()));
    console::exit(match command.unwrap_or_else(|| Command::Edit(edit.into())) {
        Command::Edit(edit) => edit.run(built_in),
        Command::Init(init) => init.run(built_in),
        Command::Shared(command) => command.run(built_in),
        Command::Trace(trace) => trace.run(built_in),
        Command::Nodes(nodes) => nodes.run(built_in),
        Command::Graph(graph) => graph.run(built_in),
        Command::Lsp(lsp) => lsp.run(built_in),
    })
}
