//! Messages in Godot's Output panel.

use std::fmt::Display;

use godot::global::{PrintLevel, PrintRecord, PrintSource, godot_print, print_custom};
use sortie::{Problem, Report, Severity};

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
pub(crate) fn problem(problem: &Problem, folder: &str) {
    let line = Line { file: format!("{folder}/{}.ron", problem.source.name()), number: problem.line() };
    let level = if problem.severity == Severity::Error { PrintLevel::Error } else { PrintLevel::Warn };
    match &problem.help {
        Some(help) => line.print(level, format_args!("{}; {help}", problem.message)),
        None => line.print(level, &problem.message),
    }
}

/// Prints all of a report but its faults.
pub(crate) fn report(report: &Report, folder: &str) {
    report.problems.iter().for_each(|found| problem(found, folder));
    report.losses.iter().for_each(|loss| warning(format_args!("the save has changed: {loss}")));
    report.recording_error.iter().for_each(|cause| error(format_args!("the recording has a gap: {cause}")));
    if report.went_on + report.halted + report.held.len() + report.adopted.len() > 0 {
        godot_print!("Sortie: {}", report.summary());
    }
}
