//! `sortie test`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use sortie::{Problems, Source};
use sortie_language::wording::count;

use super::BuiltIn;
use super::console::{CommandResult, Failure, print_verdict, tell, tell_problems};
use super::flags::FolderFlags;
use super::folder::Folder;
use crate::tree_tests::{Coverage, Gap, TestFile, Verdict, place};

#[derive(Args)]
pub struct Test {
    /// Files of `Tests(..)`, or folders with some
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also name the nodes that no test reached
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    folder: FolderFlags,
}

/// Every mistake in a file of tests that shows without running them.
pub(super) fn check(file: &Source, folder: &Folder) -> Problems {
    TestFile::read(file).map_or_else(|problems| problems, |tests| tests.mistakes(folder.for_tests()))
}

#[derive(Default)]
struct Score {
    passed: usize,
    failed: usize,
}

impl Test {
    pub(super) fn run(mut self, built_in: &BuiltIn) -> CommandResult {
        let finder = self.folder.finder(built_in);
        self.paths = finder.paths_or_default(self.paths)?;
        // A game's own code may give its agents any tree, named in no test or scenario.
        let read = |located| match (finder.read(located)?, built_in) {
            (folder, BuiltIn::Own(_)) => Ok(folder.with_all_of(located)?),
            (folder, BuiltIn::Stock(_)) => Ok(folder),
        };
        let folders: Vec<Folder> =
            finder.locate(&self.paths)?.iter().map(read).collect::<CommandResult<_>>()?;
        let given: BTreeSet<&Path> = self.paths.iter().map(PathBuf::as_path).collect();
        // A file that cannot be told from a spoilt test must not be passed over in silence.
        let is_meant = |file: &&Source| {
            file.path().is_some_and(|path| given.contains(path))
                || !matches!(file.kind(), Some("Tree" | "Scenario" | "Manifest" | "Sketches" | "Snapshot"))
        };
        let has_tests = |path: &Path| {
            let files = folders.iter().flat_map(|folder| &folder.named).filter(is_meant);
            files.flat_map(Source::path).any(|file| file.starts_with(path))
        };
        if let Some(path) = self.paths.iter().find(|path| path.is_dir() && !has_tests(path)) {
            return Err(Failure::Input(format!("there is no `Tests(..)` file in {}", path.display())));
        }
        let (mut score, mut covered) = (Score::default(), Vec::new());
        for folder in &folders {
            let mut coverage = self.coverage.then(Coverage::default);
            for file in folder.named.iter().filter(is_meant) {
                Self::run_file(file, folder, finder.given().is_some(), &mut score, coverage.as_mut())?;
            }
            covered.extend(coverage.map(|coverage| (folder, coverage)));
        }
        covered.iter().try_for_each(|(folder, coverage)| print_coverage(folder, coverage))?;
        print_verdict(format_args!("{} passed, {} failed", score.passed, score.failed))?;
        if score.failed == 0 { Ok(()) } else { Err(Failure::Shown) }
    }

    fn run_file(
        file: &Source,
        folder: &Folder,
        is_folder_given: bool,
        score: &mut Score,
        mut coverage: Option<&mut Coverage>,
    ) -> CommandResult {
        const UNREAD: &str = "(the file has mistakes)";
        let tests = match TestFile::read(file) {
            Ok(tests) => tests,
            Err(problems) => return score.add(file, folder, UNREAD, Verdict::Broken(problems)),
        };
        let names: Vec<&str> = tests.tests().map(|test| test.subject()).collect();
        if !is_folder_given {
            folder.warn_of_trees_passed_over(file, &names);
        }
        let problems = tests.mistakes(folder.for_tests());
        if problems.has_errors() {
            return score.add(file, folder, UNREAD, Verdict::Broken(problems));
        }
        tell_problems(&problems);
        for test in tests.tests() {
            score.add(
                file,
                folder,
                test.name(),
                test.run(folder.for_tests(), coverage.as_deref_mut(), &|| true),
            )?;
        }
        Ok(())
    }
}

impl Score {
    fn add(&mut self, file: &Source, folder: &Folder, name: &str, verdict: Verdict) -> CommandResult {
        let has_passed = verdict == Verdict::Passed;
        *(if has_passed { &mut self.passed } else { &mut self.failed }) += 1;
        print_verdict(format_args!(
            "{} {}: {name}",
            if has_passed { "ok    " } else { "FAILED" },
            file.name()
        ))?;
        match verdict {
            Verdict::Passed | Verdict::Stopped => {}
            Verdict::Failed(misses) => {
                let mut lines = misses.iter().flat_map(|miss| miss.lines(file));
                lines.try_for_each(|line| print_verdict(format_args!("         {line}")))?;
            }
            Verdict::Broken(problems) => _ = folder.refuse(folder.with_full_help(problems)),
            Verdict::Refused(reason) => tell(format_args!("error: {reason}")),
        }
        Ok(())
    }
}

/// For the trees that were asked for, and those that the tests entered.
fn print_coverage(folder: &Folder, coverage: &Coverage) -> CommandResult {
    let names: BTreeSet<&str> = folder.named.iter().map(Source::name).chain(coverage.trees()).collect();
    let (mut nodes, mut reached) = (0, 0);
    for tree in names.into_iter().filter_map(|name| folder.sources.get(name)).filter(|file| file.is_tree()) {
        let own = coverage.of(tree, &folder.manifest);
        (nodes, reached) = (nodes + own.nodes, reached + own.reached);
        for Gap { span, label, below } in own.gaps {
            let what = match (own.reached, label.detail.as_str()) {
                (0, _) => "the whole tree".to_owned(),
                (_, "") => label.title,
                (_, detail) => format!("{} ({detail})", label.title),
            };
            let below = if below == 0 || own.reached == 0 {
                String::new()
            } else {
                format!(", and {} below", count(below, "node"))
            };
            print_verdict(format_args!("not reached: {}: {what}{below}", place(tree, span)))?;
        }
    }
    print_verdict(format_args!("reached {reached} of {}", count(nodes, "node")))
}
