//! Messages in Godot's Output panel.

use std::fmt::Display;

use godot::global::{PrintLevel, PrintRecord, PrintSource, godot_print, print_custom};
use godot::obj::Singleton;
use sortie::{Problem, Report, Severity};

use crate::hints::Hints;

/// A line of a file, such as `res://ai/walk.gd`. Lines count from 1.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) file: String,
    pub(crate) number: usize,
}

impl Line {
    pub(crate) fn error(&self, message: impl Display) {
        self.print(PrintLevel::Error, message);
    }

    pub(crate) fn warning(&self, message: impl Display) {
        self.print(PrintLevel::Warn, message);
    }

    /// Repeats a message in the Output panel, if the editor has started this game. It shows a game's errors elsewhere.
    fn echo(&self, message: &str) {
        let debugger = godot::classes::Engine::singleton().get_singleton("EngineDebugger");
        if debugger.is_some_and(|mut debugger| debugger.call("is_active", &[]).booleanize()) {
            godot_print!("Sortie: {}:{}: {message}", self.file, self.number);
        }
    }

    fn print(&self, level: PrintLevel, message: impl Display) {
        let source = PrintSource { function: "", file: &self.file, line: self.number as u32 };
        print(level, &message.to_string(), source);
    }
}

/// Prints an error that is in no file. Godot adds the calls of scripts that led to it.
pub(crate) fn error(message: impl Display) {
    print(PrintLevel::Error, &message.to_string(), NOWHERE);
}

pub(crate) fn warning(message: impl Display) {
    print(PrintLevel::Warn, &message.to_string(), NOWHERE);
}

const NOWHERE: PrintSource = PrintSource { function: "", file: "Sortie", line: 0 };

fn print(level: PrintLevel, message: &str, source: PrintSource) {
    print_custom(PrintRecord { level, message, rationale: None, source: Some(source), editor_notify: false });
}

/// Prints a problem of a tree in `folder`.
pub(crate) fn problem(problem: &Problem, help: Option<&str>, folder: &str) {
    let line = Line { file: format!("{folder}/{}.ron", problem.source.name()), number: problem.line() };
    let level = if problem.severity == Severity::Error { PrintLevel::Error } else { PrintLevel::Warn };
    let message = match help {
        Some(help) => format!("{}; {help}", problem.message),
        None => problem.message.clone(),
    };
    line.print(level, &message);
    if message.starts_with("fault") {
        line.echo(&message);
    }
}

/// Prints all of a report but its faults.
pub(crate) fn report(report: &Report, folder: &str, hints: &Hints) {
    report.problems.iter().for_each(|found| problem(found, hints.help(found).as_deref(), folder));
    report.losses.iter().for_each(|loss| warning(format_args!("{loss}")));
    report.recording_error.iter().for_each(|cause| error(format_args!("the recording has a gap: {cause}")));
    if report.went_on + report.halted + report.held.len() + report.adopted.len() > 0 {
        godot_print!("Sortie: {}", report.summary());
    }
}
