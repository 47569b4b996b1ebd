//! `sortie test`

mod battle;
#[cfg(feature = "arena")]
mod flight;
mod trace;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use sortie::{Problem, Problems, Setting, Source};
use sortie_language::check::read_file;
use sortie_language::declare::Located;
use sortie_language::wording::nearest;

use self::battle::Battle;
use self::trace::Trace;
use crate::console::{Failure, Outcome, print_verdict, tell, tell_problems};
use crate::flags::FolderFlags;
use crate::folder::Folder;

#[derive(Args)]
pub(crate) struct Test {
    /// Files of `Tests(..)`, or folders with some
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folder: FolderFlags,
}

/// A file of tree tests.
#[derive(Setting)]
pub(crate) struct Tests {
    #[setting(default = 1, min = 1, max = 1)]
    #[expect(dead_code, reason = "the checker refuses newer versions")]
    version: u32,
    #[setting(default = [])]
    traces: Vec<Trace>,
    #[setting(default = [])]
    battles: Vec<Battle>,
}

/// A test's file, and the files around it.
#[derive(Clone, Copy)]
struct Surroundings<'f> {
    file: &'f Source,
    folder: &'f Folder,
}

impl Surroundings<'_> {
    /// An error unless `name` is among `known`.
    fn require<'k>(
        &self,
        what: &str,
        name: &Located<String>,
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Option<Problem> {
        known.clone().all(|known| known != name.value).then(|| {
            let help = match nearest(name, known.clone()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the {what}s are: {}", known.collect::<Vec<_>>().join(", ")),
            };
            Problem::error(self.file, name.span, format!("unknown {what} `{}`", name.value)).with_help(help)
        })
    }
}

/// Every mistake in a file of tests that shows without running them.
pub(crate) fn check(file: &Source, folder: &Folder) -> Problems {
    read_file(file).map_or_else(|problems| problems, |tests| mistakes(&tests, Surroundings { file, folder }))
}

fn mistakes(tests: &Located<Tests>, around: Surroundings) -> Problems {
    let nothing = (tests.traces.is_empty() && tests.battles.is_empty()).then(|| {
        Problem::error(around.file, tests.span, "there are no tests here")
            .with_help("add `traces` or `battles`")
    });
    let of_traces = tests.traces.iter().flat_map(|test| test.mistakes(around));
    let of_battles = tests.battles.iter().flat_map(|test| test.mistakes(around));
    of_traces.chain(of_battles).chain(nothing).collect()
}

#[derive(Default)]
struct Score {
    passed: usize,
    failed: usize,
}

impl Test {
    pub(crate) fn run(self) -> Outcome {
        let folders = self.folder.locate(&self.paths)?;
        let folders: Vec<Folder> =
            folders.iter().map(|folder| self.folder.read(folder)).collect::<Result<_, _>>()?;
        let given: BTreeSet<&Path> = self.paths.iter().map(PathBuf::as_path).collect();
        // A file that cannot be told from a spoilt test must not be passed over in silence.
        let is_meant = |Surroundings { file, .. }: &Surroundings| {
            file.path().is_some_and(|path| given.contains(path))
                || !matches!(file.kind(), Some("Tree" | "Scenario" | "Manifest" | "Snapshot"))
        };
        let all = folders
            .iter()
            .flat_map(|folder| folder.named.iter().map(move |file| Surroundings { file, folder }));
        let files: Vec<Surroundings> = all.filter(is_meant).collect();
        let has_tests = |folder: &Path| {
            files.iter().flat_map(|tests| tests.file.path()).any(|path| path.starts_with(folder))
        };
        if let Some(path) = self.paths.iter().find(|path| path.is_dir() && !has_tests(path)) {
            return Err(Failure::Input(format!("there is no `Tests(..)` file in {}", path.display())));
        }
        let mut score = Score::default();
        for around in files {
            score.run_file(around, self.folder.trees.given().is_some())?;
        }
        print_verdict(format_args!("{} passed, {} failed", score.passed, score.failed))?;
        if score.failed == 0 { Ok(()) } else { Err(Failure::Shown) }
    }
}

impl Score {
    fn run_file(&mut self, around: Surroundings, is_folder_given: bool) -> Outcome {
        const UNREAD: &str = "(the file has mistakes)";
        let Surroundings { file, folder } = around;
        let tests: Located<Tests> = match read_file(file) {
            Ok(tests) => tests,
            Err(problems) => return self.add(around, UNREAD, Err(problems.into())),
        };
        let trees = tests.traces.iter().map(|test| test.tree.as_str());
        let names: Vec<&str> = trees.chain(tests.battles.iter().map(|test| test.scenario.as_str())).collect();
        let wider = folder.with_files_beside(file, &names);
        let around = Surroundings { file, folder: wider.as_ref().unwrap_or(folder) };
        if !is_folder_given {
            around.folder.warn_of_trees_passed_over(file, &names);
        }
        let problems = mistakes(&tests, around);
        if problems.has_errors() {
            return self.add(around, UNREAD, Err(problems.into()));
        }
        tell_problems(&problems);
        tests.traces.iter().try_for_each(|test| self.add(around, &test.name, test.run(around)))?;
        tests.battles.iter().try_for_each(|test| self.add(around, &test.name, test.run(around)))
    }

    /// `outcome` is the differences from what was expected, unless the test could not run.
    fn add(&mut self, around: Surroundings, name: &str, outcome: Outcome<Vec<String>>) -> Outcome {
        let has_passed = outcome.as_ref().is_ok_and(Vec::is_empty);
        *(if has_passed { &mut self.passed } else { &mut self.failed }) += 1;
        print_verdict(format_args!(
            "{} {}: {name}",
            if has_passed { "ok    " } else { "FAILED" },
            around.file.name()
        ))?;
        match outcome {
            Ok(lines) => lines.iter().try_for_each(|line| print_verdict(format_args!("         {line}")))?,
            Err(Failure::Problems(problems)) => tell_problems(&around.folder.with_full_help(problems)),
            Err(Failure::Input(message) | Failure::Usage(message)) => tell(format_args!("error: {message}")),
            Err(other) => return Err(other),
        }
        Ok(())
    }
}

/// `file:line:column`, to click on.
fn place<T>(file: &Source, value: &Located<T>) -> String {
    let at = Problem::error(file, value.span, "");
    format!("{}:{}:{}", at.file(), at.line(), at.column())
}
