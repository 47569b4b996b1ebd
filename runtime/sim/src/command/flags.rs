//! The flags and the kinds of value that several commands take.

use std::path::PathBuf;

use clap::{Args, Parser};

use super::console::printable;
use super::{BuiltIn, Finder};

#[derive(Args)]
pub struct TreesFlag {
    /// The tree folder [default: the nearest above a file that is called `trees` or holds a manifest, else the file's own]
    #[arg(long, value_name = "DIR")]
    pub(super) trees: Option<PathBuf>,
}

impl TreesFlag {
    pub fn finder(&self, built_in: &BuiltIn) -> Finder {
        Finder { trees: self.trees.clone(), nodes: None, built_in: built_in.clone() }
    }
}

#[derive(Args)]
pub struct FolderFlags {
    #[command(flatten)]
    trees: TreesFlag,
    /// Use a game's own leaves, from the manifest that it exports [default: one in the tree folder]
    #[arg(long, value_name = "MANIFEST")]
    nodes: Option<PathBuf>,
}

impl FolderFlags {
    pub fn finder(&self, built_in: &BuiltIn) -> Finder {
        Finder { nodes: self.nodes.clone(), ..self.trees.finder(built_in) }
    }
}

/// Parses the command line, or exits with the reason.
pub fn read_arguments<A: Parser>() -> A {
    A::try_parse().unwrap_or_else(|error| {
        // The message quotes the arguments, so it is made again from ones that a terminal can show.
        let shown = std::env::args_os().map(|argument| printable(argument.to_string_lossy()));
        A::try_parse_from(shown).err().unwrap_or(error).exit()
    })
}

/// Parses a number. `what` completes "expected …".
pub(super) fn number(text: &str, what: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(number) => Ok(number),
        Err(_) if text.replace(',', ".").parse::<f64>().is_ok() => {
            Err("write a decimal point, not a comma".into())
        }
        Err(_) => Err(format!("expected {what}")),
    }
}

/// Parses a time that is finite and not negative.
pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = Some(number(text, "a number of seconds")?);
    let is_valid = |seconds: &f64| (0.0..=f32::MAX.into()).contains(seconds);
    seconds.filter(is_valid).ok_or_else(|| "seconds must be finite, and at least 0".into())
}

/// Splits `LEFT=RIGHT`. `shape` is the form to show if `text` is not like that.
pub fn pair<'t>(text: &'t str, shape: &str) -> Result<(&'t str, &'t str), String> {
    text.split_once('=')
        .filter(|(left, right)| !left.is_empty() && !right.is_empty())
        .ok_or_else(|| format!("expected {shape}"))
}
