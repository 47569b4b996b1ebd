//! `sortie check`

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use sortie::__private::count;
use sortie::__private::{CallGraph, survey};
use sortie::{Manifest, Problem, Problems, Severity, Source};
use sortie_arena::Scenario;

use crate::arguments::NodesFlag;
use crate::console::{Failure, Outcome, print_verdict, tell_problems};
use crate::folder::Folder;
use crate::test;

#[derive(Args)]
pub(crate) struct Check {
    /// Trees, scenarios, tests, manifests, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a line of JSON for each problem
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    nodes: NodesFlag,
}

impl Check {
    pub(crate) fn run(self) -> Outcome {
        let (mut found, mut files) = (Vec::new(), 0);
        for path in &self.paths {
            match self.nodes.manifest(Some(path)) {
                Ok(manifest) => {
                    let folder = Folder::open(path, &manifest)?;
                    found.extend(problems_of(&folder, &manifest).0);
                    files += folder.named.len();
                }
                Err(problems) => {
                    found.extend(problems);
                    files += 1;
                }
            }
        }
        let problems: Problems = found.into_iter().collect();
        if self.json {
            problems.iter().try_for_each(|problem| print_verdict(as_json(problem)))?;
        } else {
            tell_problems(&problems);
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
pub(crate) fn problems_of(folder: &Folder, manifest: &Manifest) -> (Problems, CallGraph) {
    let named: BTreeSet<&str> = folder.named.iter().map(Source::name).collect();
    let scenarios: Vec<Scenario> =
        folder.named.iter().filter(|file| Scenario::is_scenario(file)).flat_map(Scenario::read).collect();
    let (problems, graph) = survey(&folder.sources, manifest, &[]);
    let needed = graph.called_from(named.iter().copied().chain(scenarios.iter().flat_map(Scenario::trees)));
    let callers = graph.callers_of(named.iter().copied());
    let of_trees = problems.into_iter().filter_map(|mut problem| {
        let (name, is_error) = (problem.source.name(), problem.severity == Severity::Error);
        if named.contains(name) || (is_error && needed.contains(name)) {
            return Some(problem);
        }
        // The user may never fly the stock tree that a file of theirs has upset.
        (is_error && problem.source.path().is_none() && callers.contains(name)).then(|| {
            problem.severity = Severity::Warning;
            problem.message += " (in a stock tree that calls yours)";
            problem
        })
    });
    let of_others = folder.named.iter().flat_map(|file| match file.kind() {
        Some("Scenario") => Scenario::check(file, &folder.sources),
        Some("Manifest") => Manifest::from_ron(file).err().unwrap_or_default(),
        Some("Tests") => test::read(file, &folder.sources).err().unwrap_or_default(),
        _ => Problems::default(),
    });
    (of_trees.chain(of_others).collect(), graph)
}
