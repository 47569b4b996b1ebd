//! The command line, and the kinds of value that several flags take.

use clap::{Parser, Subcommand};

use crate::console::printable;
use crate::{check, edit, graph, init, lsp, nodes, run, test, trace};

/// Behaviour trees for games: edit them, check them, test them and fly them.
///
/// With no command, opens the editor. Stock trees and scenarios are built in, and a file in your
/// folder replaces the stock one of its name.
#[derive(Parser)]
#[command(name = "sortie", version, args_conflicts_with_subcommands = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) edit: edit::Flags,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Opens the editor
    Edit(edit::Edit),
    /// Writes the stock trees and scenarios into a folder, and overwrites nothing
    Init(init::Init),
    /// Reports every mistake in files or folders
    Check(check::Check),
    /// Flies a scenario without a window, and prints a summary
    Run(run::Run),
    /// Flies many seeds with and without a change, and says whether a team does better
    Compare(run::Compare),
    /// Dry-runs one tree with scripted leaves
    Trace(trace::Trace),
    /// Runs tree tests written in RON
    Test(test::Test),
    /// Prints the node reference
    Nodes(nodes::Nodes),
    /// Prints a tree, or a folder's subtree calls, as Graphviz DOT
    Graph(graph::Graph),
    /// Serves a text editor as a language server, over standard input and output
    Lsp(lsp::Lsp),
}

impl Arguments {
    /// Parses the command line, or exits with the reason.
    pub(crate) fn read() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            // The message quotes the arguments, so it is made again from ones that a terminal can show.
            let shown = std::env::args_os().map(|argument| printable(argument.to_string_lossy()));
            Self::try_parse_from(shown).err().unwrap_or(error).exit()
        })
    }
}

/// Parses a time that is finite and not negative.
pub(crate) fn seconds(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(seconds) if (0.0..=f32::MAX.into()).contains(&seconds) => Ok(seconds),
        Ok(_) => Err("seconds must be finite, and at least 0".into()),
        Err(_) if text.replace(',', ".").parse::<f64>().is_ok() => {
            Err("write a decimal point, not a comma".into())
        }
        Err(_) => Err("expected a number of seconds".into()),
    }
}

/// Splits `LEFT=RIGHT`, of which `shape` is the form to show if it is not that.
pub(crate) fn pair<'t>(text: &'t str, shape: &str) -> Result<(&'t str, &'t str), String> {
    text.split_once('=')
        .filter(|(left, right)| !left.is_empty() && !right.is_empty())
        .ok_or_else(|| format!("expected {shape}"))
}
