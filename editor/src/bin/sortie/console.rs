//! Results go to standard output, and progress and problems to standard error. Neither panics on a
//! closed pipe, only a terminal gets colour, and no name can give the terminal orders.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use sortie::Problems;

/// Why a command stopped.
pub(crate) enum Failure {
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

#[cfg(feature = "arena")]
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
        Failure::Noted(message, note) => {
            tell(format_args!("error: {message}"));
            tell(format_args!("note: {note}"));
        }
        Failure::Problems(problems) => tell_styled(problems),
        Failure::Shown => {}
        Failure::PipeClosed => return ExitCode::SUCCESS,
    }
    ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
}

/// Whether a terminal would act on a character rather than show it. The ranges reorder a line.
fn is_order(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escaped(text: impl Display, escape: impl Fn(char) -> String) -> String {
    let mut shown = String::new();
    for character in text.to_string().chars() {
        if is_order(character) { shown += &escape(character) } else { shown.push(character) }
    }
    shown
}

/// Text on one line, with control characters as they are written in RON.
pub(crate) fn printable(text: impl Display) -> String {
    escaped(text, |character| character.escape_default().to_string())
}

/// Writes a line of the result.
pub(crate) fn print(line: impl Display) -> Outcome {
    print_lines([line])
}

pub(crate) fn print_lines(lines: impl IntoIterator<Item = impl Display>) -> Outcome {
    let text: String = lines.into_iter().map(|line| printable(line) + "\n").collect();
    io::stdout().write_all(text.as_bytes()).map_err(Failure::writing(Path::new("to standard output")))
}

/// The same where the exit status is the verdict, which a closed pipe must not turn into success.
pub(crate) fn print_verdict(line: impl Display) -> Outcome {
    print(line).or_else(|failure| if matches!(failure, Failure::PipeClosed) { Ok(()) } else { Err(failure) })
}

pub(crate) fn print_json(value: &impl serde::Serialize) -> Outcome {
    print(json(value)?)
}

/// JSON allows some control characters as they are, so those are escaped here, in its own way.
pub(crate) fn json(value: &impl serde::Serialize) -> io::Result<String> {
    Ok(escaped(serde_json::to_string(value)?, |character| format!("\\u{:04x}", u32::from(character))))
}

/// Writes a line of progress, a warning or an error.
pub(crate) fn tell(line: impl Display) {
    tell_styled(printable(line));
}

/// Writes problems or a report, which lay themselves out and escape what they quote. There is nowhere
/// left to report a failure to do so.
pub(crate) fn tell_styled(text: impl Display) {
    let is_coloured =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let text = if is_coloured { format!("{text:#}\n") } else { format!("{text}\n") };
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(crate) fn tell_problems(problems: &Problems) {
    problems.iter().for_each(|problem| {
        tell_styled(problem);
        tell("");
    });
}
