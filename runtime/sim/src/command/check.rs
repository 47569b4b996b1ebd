//! `sortie check`

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use sortie::{Manifest, Problem, Problems, Severity, Source};
use sortie_language::check::{CallGraph, survey};
use sortie_language::wording::{count, printable};

use super::console::{CommandResult, Failure, json, print_verdict, tell, tell_problems};
use super::flags::FolderFlags;
use super::folder::Folder;
use super::{BuiltIn, test};
use crate::AnyGame;

#[derive(Args)]
pub struct Check {
    /// Trees, scenarios, tests, manifests, sketches, or folders of them
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a line of JSON for each problem
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folder: FolderFlags,
}

impl Check {
    pub(super) fn run(self, built_in: &BuiltIn) -> CommandResult {
        let finder = self.folder.finder(built_in);
        let (mut found, mut files, mut checked) = (Vec::new(), 0, Vec::new());
        let mut sketched = BTreeSet::new();
        let folders = match finder.locate(&finder.paths_or_default(self.paths)?) {
            Err(Failure::Problems(problems)) => {
                found.extend(problems);
                Vec::new()
            }
            located => located?,
        };
        for folder in folders {
            files += folder.asked().count();
            match finder.read(&folder) {
                Ok(read) => {
                    let problems = problems_of(&read).0;
                    sketched.extend(
                        read.manifest.vocabulary().sketches().iter().map(|sketch| sketch.name().to_owned()),
                    );
                    found.extend(problems.iter().cloned());
                    checked.extend(problems.has_errors().then_some((read, problems)));
                }
                Err(problems) => found.extend(problems),
            }
        }
        let problems: Problems = found.into_iter().collect();
        if self.json {
            problems.iter().try_for_each(|problem| print_verdict(json(&as_json(problem))?))?;
        } else {
            tell_problems(&problems);
            checked.iter().for_each(|(folder, problems)| folder.explain(problems));
            if !sketched.is_empty() {
                let names = printable(&Vec::from_iter(sketched).join("`, `"));
                tell(format_args!("note: the game cannot load a tree that uses a sketch: `{names}`"));
            }
            let errors = problems.errors().count();
            let (files, warnings) = (count(files, "file"), count(problems.len() - errors, "warning"));
            print_verdict(format_args!("checked {files}: {}, {warnings}", count(errors, "error")))?;
        }
        if problems.has_errors() { Err(Failure::Shown) } else { Ok(()) }
    }
}

fn as_json(problem: &Problem) -> serde_json::Value {
    // Tools that show only the message should still show the fix.
    let message = match &problem.help {
        Some(help) => format!("{}; {help}", problem.message),
        None => problem.message.clone(),
    };
    json!({
        "severity": problem.severity.to_string(),
        "file": problem.file(),
        "line": problem.line(),
        "column": problem.column(),
        "message": message,
    })
}

/// The problems of the named files, and the errors of the trees that they need; and the calls among those.
pub fn problems_of(folder: &Folder) -> (Problems, CallGraph) {
    let named: BTreeSet<&str> = folder.named.iter().filter(|file| file.is_tree()).map(Source::name).collect();
    let run: Vec<String> = folder.named.iter().flat_map(|file| trees_run_by(file, folder)).collect();
    let wanted = named.iter().copied().chain(run.iter().map(String::as_str));
    let stock = folder.sources.trees().filter(|tree| tree.path().is_none()).map(Source::name);
    let (problems, graph) =
        survey(&folder.needed_by(wanted.clone().chain(stock)), folder.manifest.vocabulary(), &[]);
    let needed = graph.called_from(wanted);
    let callers = graph.callers_of(named.iter().copied());
    let of_trees = problems.into_iter().filter_map(|mut problem| {
        let (name, is_error) = (problem.source.name(), problem.severity == Severity::Error);
        if named.contains(name) || (is_error && needed.contains(name)) {
            return Some(problem);
        }
        // The user may never run the stock tree that a file of theirs has upset.
        (is_error && problem.source.path().is_none() && callers.contains(name)).then(|| {
            problem.severity = Severity::Warning;
            problem.message += " (in a stock tree that calls yours)";
            problem
        })
    });
    let of_others = folder.named.iter().flat_map(|file| problems_of_other_kind(file, folder));
    (folder.with_full_help(of_trees.collect()).into_iter().chain(of_others).collect(), graph)
}

/// Those of a file that is not a tree.
pub fn problems_of_other_kind(file: &Source, folder: &Folder) -> Problems {
    match file.kind() {
        Some("Scenario") => {
            AnyGame::check_scenario(folder.game.as_ref(), &folder.manifest, file, &folder.sources)
        }
        Some("Manifest") => Manifest::from_ron(file).err().unwrap_or_default(),
        Some("Sketches") => {
            let mut files = folder.own.clone();
            files.insert(file.clone());
            let problems = folder.manifest.vocabulary().with_sketches(&files).1;
            problems.into_iter().filter(|problem| problem.source == *file).collect()
        }
        Some("Tests") => test::check(file, folder),
        _ => Problems::default(),
    }
}

/// Returns the trees that `file` gives to its agents, if it is a sound scenario of a game that says so.
fn trees_run_by(file: &Source, folder: &Folder) -> Vec<String> {
    let game = folder.game.as_ref().filter(|_| file.kind() == Some("Scenario"));
    let description = game.and_then(|game| game.describe(file).ok()).unwrap_or_default();
    description.trees().into_iter().flatten().map(str::to_owned).collect()
}
