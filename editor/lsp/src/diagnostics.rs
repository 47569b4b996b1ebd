//! Finds problems, as `sortie check` does, and keeps the client's lists of them up to date.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use gen_lsp_types::{Diagnostic, DiagnosticSeverity, Message, PublishDiagnosticsParams};
use lsp_server::Notification;
use sortie::{Problem, Severity, Source};
use sortie_language::check::Checker;

use super::client::send;
use super::names::first_word;
use super::positions::{Encoding, Lines};
use super::workspace::{Root, Workspace};
use sortie_sim::command::check::{problems_of, problems_of_other_kind};
use sortie_sim::command::console::CommandResult;

/// What the check of a whole folder found.
pub(super) struct Report {
    pub(super) root: PathBuf,
    /// When the files that it looked at had last changed.
    pub(super) changed: Instant,
    pub(super) problems: Vec<Problem>,
}

/// Those in one file that show without a look at its callers.
pub(super) fn of_file(root: &Root, file: &Source) -> Vec<Problem> {
    let problems = if !root.manifest_problems.is_empty() && file.kind() != Some("Manifest") {
        let cause =
            format!("only the syntax is checked, until {} is mended", root.manifest_problems[0].file());
        file.syntax_problems().into_iter().chain([Problem::warning(file, first_word(file), cause)]).collect()
    } else if file.is_tree() {
        let mut checker = Checker::new(&root.folder.sources, root.folder.manifest.vocabulary());
        checker.tree(file);
        checker.finish().0
    } else {
        problems_of_other_kind(file, &root.folder)
    };
    problems.into_iter().filter(|problem| problem.source == *file).chain(as_saved(root, file)).collect()
}

fn as_saved(root: &Root, file: &Source) -> Option<Problem> {
    let saved = root.unreadable.iter().find(|problem| problem.source.name() == file.name())?;
    let problem = Problem::error(file, first_word(file), format!("as it is saved, {}", saved.message));
    Some(problem.with_any_help(saved.help.clone()))
}

pub(super) fn of_folder(mut root: Root) -> Vec<Problem> {
    let own = root.folder.own.clone();
    if !root.manifest_problems.is_empty() {
        let of_files: Vec<Problem> = own.iter().flat_map(|file| of_file(&root, file)).collect();
        let is_untold = |problem: &&Problem| of_files.iter().all(|told| told.message != problem.message);
        return root.manifest_problems.iter().filter(is_untold).chain(&of_files).cloned().collect();
    }
    root.folder.named = own.iter().cloned().collect();
    let (problems, calls) = problems_of(&root.folder);
    // A stock tree has no file to show a problem in, so it goes to the user's trees that it calls.
    let place = |problem: Problem| {
        let name = problem.source.name();
        if problem.source.path().is_some() {
            return vec![problem];
        }
        let message = format!("the stock `{name}` calls this tree, and has a problem: {}", problem.message);
        let called = calls.called_from([name]);
        let files = own.trees().filter(|file| called.contains(file.name()));
        files.map(|file| Problem::warning(file, first_word(file), &message)).collect()
    };
    problems.into_iter().flat_map(place).chain(own.iter().filter_map(|file| as_saved(&root, file))).collect()
}

pub(super) fn diagnostic(problem: &Problem, lines: &Lines) -> Diagnostic {
    let help = problem.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
    Diagnostic {
        range: lines.range(problem.span),
        severity: Some(match problem.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
        }),
        source: Some("sortie".into()),
        message: Message::String(problem.message.clone() + &help),
        ..Diagnostic::default()
    }
}

/// The problems that the client has been sent, by file.
#[derive(Default)]
pub(super) struct Published(BTreeMap<PathBuf, Vec<Problem>>);

impl Published {
    /// Sends the lists that have changed, and those of the `edited` files in any case.
    pub(super) fn update(
        &mut self,
        workspace: &Workspace,
        edited: &[PathBuf],
        encoding: Encoding,
    ) -> CommandResult {
        let mut lists: BTreeMap<&Path, Vec<&Problem>> =
            self.0.keys().chain(edited).map(|path| (path.as_path(), Vec::new())).collect();
        for problem in workspace.roots.values().flat_map(|root| &root.problems) {
            if let Some(path) = problem.source.path() {
                lists.entry(path).or_default().push(problem);
            }
        }
        let is_news = |path: &Path, list: &[&Problem]| {
            edited.iter().any(|edited| edited == path)
                || !self.0.get(path).into_iter().flatten().eq(list.iter().copied())
        };
        let news = lists.into_iter().filter(|(path, list)| is_news(path, list));
        let news: Vec<(PathBuf, Vec<Problem>)> =
            news.map(|(path, list)| (path.to_owned(), list.into_iter().cloned().collect())).collect();
        for (path, list) in news {
            if let Some((uri, version)) = workspace.uri_of(&path) {
                let lines = encoding.lines(list.first().map_or("", |problem| problem.source.text()));
                let diagnostics = list.iter().map(|problem| diagnostic(problem, &lines)).collect();
                let params = PublishDiagnosticsParams { uri, version, diagnostics };
                send(Notification::new("textDocument/publishDiagnostics".into(), params))?;
            }
            if list.is_empty() {
                self.0.remove(&path)
            } else {
                self.0.insert(path, list)
            };
        }
        Ok(())
    }
}
