//! Results go to standard output, and progress and problems to standard error. Neither panics on a
//! closed pipe, and only a terminal gets colour.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use sortie::Problems;

/// Why a command stopped.
pub(crate) enum Failure {
    /// Flags that make no sense: status 2.
    Usage(String),
    /// Input that is wrong or out of reach: status 1.
    Input(String),
    /// Mistakes in files: status 1.
    Problems(Problems),
    /// Errors or failed tests that have been shown: status 1.
    Shown,
    /// Whoever read the output has seen enough: status 0.
    PipeClosed,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    /// For `map_err`, when writing to `path` fails.
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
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

impl From<sortie_arena::Error> for Failure {
    fn from(error: sortie_arena::Error) -> Self {
        match error {
            sortie_arena::Error::Files(problems) => Self::Problems(problems),
            sortie_arena::Error::OutOfRange { .. } => Self::Usage(error.to_string()),
            other => Self::Input(other.to_string()),
        }
    }
}

pub(crate) fn exit(outcome: Outcome) -> ExitCode {
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    match &failure {
        Failure::Usage(message) | Failure::Input(message) => tell(format_args!("error: {message}")),
        Failure::Problems(problems) => tell(problems),
        Failure::Shown => {}
        Failure::PipeClosed => return ExitCode::SUCCESS,
    }
    ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
}

/// Writes a line of the result.
pub(crate) fn print(line: impl Display) -> Outcome {
    writeln!(io::stdout(), "{line}").map_err(Failure::writing(Path::new("to standard output")))
}

/// The same where the exit status is the verdict, which a closed pipe must not turn into success.
pub(crate) fn print_verdict(line: impl Display) -> Outcome {
    print(line).or_else(|failure| if matches!(failure, Failure::PipeClosed) { Ok(()) } else { Err(failure) })
}

pub(crate) fn print_json(value: &impl serde::Serialize) -> Outcome {
    print(serde_json::to_string(value).map_err(io::Error::from)?)
}

/// Writes progress or problems. There is nowhere left to report a failure to do so.
pub(crate) fn tell(text: impl Display) {
    let is_coloured =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let text = if is_coloured { format!("{text:#}\n") } else { format!("{text}\n") };
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(crate) fn tell_problems(problems: &Problems) {
    problems.iter().for_each(|problem| {
        tell(problem);
        tell("");
    });
}

/// A bar that shows only on a terminal, and clears itself when dropped.
pub(crate) fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"));
    ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
