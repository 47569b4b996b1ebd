//! Results go to standard output, and progress and problems to standard error. Neither panics on a
//! closed pipe, only a terminal gets colour, and no name can give the terminal orders.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value as Json;
use sortie::{Problems, Value};
use sortie_language::wording::{self, is_unprintable};

use crate::{Divergence, Progress};

/// Why a command stopped.
pub enum Failure {
    /// Flags that make no sense: status 2.
    Usage(String),
    /// Input that is wrong or out of reach: status 1.
    Input(String),
    /// The same, with a note below it.
    Noted(String, String),
    /// Mistakes in files: status 1.
    Problems(Problems),
    /// Errors or failed tests that have been shown: status 1.
    Shown,
    /// Whoever read the output has seen enough: status 0.
    PipeClosed,
}

pub type CommandResult<T = ()> = Result<T, Failure>;

impl Failure {
    /// Returns the failure of a command that this build of `sortie` has left out.
    pub fn needs_feature(what: &str, feature: &str) -> Self {
        Self::Input(format!("{what} needs the feature `{feature}`, which this `sortie` was built without"))
    }

    /// For `map_err`, when writing to `path` fails.
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::Input(format!("cannot write {}: {cause}", path.display())),
        }
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self::Problems(problems)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Input(cause.to_string())
    }
}

impl From<sortie::Error> for Failure {
    fn from(error: sortie::Error) -> Self {
        match error {
            sortie::Error::BrokenTree { problems, .. } => Self::Problems(problems),
            other => Self::Input(other.to_string()),
        }
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        match error {
            crate::Error::Files(problems) => Self::Problems(problems),
            crate::Error::OutOfRange(message) => Self::Usage(message),
            other => Self::Input(other.to_string()),
        }
    }
}

pub fn exit(outcome: CommandResult) -> ExitCode {
    conclude(outcome).into()
}

/// Tells any failure, and returns the exit status: 0, 1 or 2.
pub(super) fn conclude(outcome: CommandResult) -> u8 {
    let Err(failure) = outcome else { return 0 };
    tell_failure(&failure);
    match failure {
        Failure::PipeClosed => 0,
        Failure::Usage(_) => 2,
        _ => 1,
    }
}

pub fn tell_failure(failure: &Failure) {
    match failure {
        Failure::Usage(message) | Failure::Input(message) => tell(format_args!("error: {message}")),
        Failure::Noted(message, note) => {
            tell(format_args!("error: {message}"));
            tell(format_args!("note: {note}"));
        }
        Failure::Problems(problems) => tell_styled(problems),
        Failure::Shown | Failure::PipeClosed => {}
    }
}

/// Text on one line, with control characters as they are written in RON.
pub fn printable(text: impl Display) -> String {
    wording::printable(&text.to_string())
}

/// Writes a line of the result.
pub fn print(line: impl Display) -> CommandResult {
    print_lines([line])
}

pub fn print_lines(lines: impl IntoIterator<Item = impl Display>) -> CommandResult {
    let text: String = lines.into_iter().map(|line| printable(line) + "\n").collect();
    io::stdout().write_all(text.as_bytes()).map_err(Failure::writing(Path::new("to standard output")))
}

/// The same where the exit status is the verdict, which a closed pipe must not turn into success.
pub fn print_verdict(line: impl Display) -> CommandResult {
    print(line).or_else(|failure| if matches!(failure, Failure::PipeClosed) { Ok(()) } else { Err(failure) })
}

pub fn print_json(value: &impl serde::Serialize) -> CommandResult {
    print(json(value)?)
}

/// JSON allows some control characters as they are, so those are escaped here, in its own way.
pub fn json(value: &impl serde::Serialize) -> io::Result<String> {
    let escape = |c: char| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    Ok(serde_json::to_string(value)?.chars().map(escape).collect())
}

/// Converts a var's value. What JSON has no form for, such as an entity or infinity, is a string of its RON.
pub fn value_as_json(value: &Value) -> Json {
    let number = |text: String| text.parse().unwrap_or(Json::String(text));
    match value {
        Value::Bool(value) => Json::Bool(*value),
        Value::Number(value) => number(value.to_string()),
        Value::Vector(parts) => parts.iter().map(|part| number(part.to_string())).collect(),
        Value::Symbol(symbol) => symbol.as_str().into(),
        other => other.to_string().into(),
    }
}

/// Writes a line of progress, a warning or an error.
pub fn tell(line: impl Display) {
    tell_styled(printable(line));
}

/// Writes problems or a report, which lay themselves out and escape what they quote. There is nowhere
/// left to report a failure to do so.
pub fn tell_styled(text: impl Display) {
    // `anstream` removes the colours where they are not wanted.
    let _ = anstream::stderr().write_all(format!("{text:#}\n").as_bytes());
}

pub fn tell_problems(problems: &Problems) {
    problems.iter().for_each(|problem| {
        tell_styled(problem);
        tell("");
    });
}

/// Returns a bar that shows only on a terminal, and clears itself when it is dropped.
pub(super) fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"));
    let bar = ProgressBar::new(total).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Does `work` under a bar that counts in `unit`.
pub(super) fn with_progress<T>(unit: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let bar = progress_bar(0, unit);
    work(&Progress::default().with_listener(move |done, all| {
        bar.set_length(all);
        bar.set_position(done);
    }))
}

/// Prints the faults of many runs, and where the game was not deterministic.
pub(super) fn tell_findings(faults: &Problems, divergence: Option<&Divergence>) {
    tell_problems(faults);
    divergence.into_iter().for_each(|divergence| tell(format_args!("warning: {divergence}")));
}
