//! One run of all the tests in a folder.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie::tools::ControlNodes;
use sortie::{Manifest, Problem, Problems, Source, Sources, Span};
use sortie_language::folder::lay_over;

use super::{Coverage, Test, TestFile, TestFolder, TreeCoverage, Verdict};
use crate::{AnyGame, Game, Simulation};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Results {
    pub tests: Vec<Tested>,
    /// Failures as warnings, and the mistakes in the tests themselves.
    pub problems: Vec<Problem>,
    pub untested: Untested,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Tested {
    pub file: String,
    pub name: String,
    pub span: Span,
    /// `None` for a scenario test that was not run.
    pub verdict: Option<Verdict>,
}

/// For each tree, the text that was tested, and how much of it the tests reached.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Untested(Arc<BTreeMap<String, (Source, TreeCoverage)>>);

impl Untested {
    pub fn of(&self, tree: &str) -> Option<&TreeCoverage> {
        self.0.get(tree).map(|(_, coverage)| coverage)
    }

    pub fn is_known(&self) -> bool {
        !self.0.is_empty()
    }

    /// Returns true if no test reaches the node that starts at `offset`. It is false for a text that has yet to be
    /// tested.
    pub fn has(&self, tree: &Source, offset: usize) -> bool {
        let tested = self.0.get(tree.name()).filter(|(tested, _)| tested == tree);
        tested.is_some_and(|(_, coverage)| coverage.gaps.iter().any(|gap| gap.span.range().contains(&offset)))
    }
}

pub fn is_tests(file: &Source) -> bool {
    file.kind() == Some("Tests")
}

impl Results {
    /// Runs the tests among the folder's own files. Returns `None` if `goes_on` has stopped it.
    pub(crate) fn of(folder: &TestFolder, has_scenarios: bool, goes_on: &dyn Fn() -> bool) -> Option<Self> {
        let (mut results, mut coverage) = (Self::default(), Coverage::default());
        for file in folder.own.iter().filter(|file| is_tests(file)) {
            let tests = match TestFile::read(file) {
                Ok(tests) => tests,
                Err(problems) => {
                    results.problems.extend(problems.iter().cloned());
                    let (name, verdict) = (format!("{}.ron", file.name()), Some(Verdict::Broken(problems)));
                    let (file, span) = (file.name().to_owned(), Span::default());
                    results.tests.push(Tested { file, name, span, verdict });
                    continue;
                }
            };
            for test in tests.tests() {
                goes_on().then_some(())?;
                let mistakes = test.mistakes(folder);
                results.problems.extend(mistakes.iter().filter(|problem| problem.source == *file).cloned());
                let verdict = match mistakes.has_errors() {
                    true => Some(Verdict::Broken(mistakes)),
                    false => (has_scenarios || !test.has_scenario())
                        .then(|| test.run(folder, Some(&mut coverage), goes_on)),
                };
                results.add(file, test, verdict);
            }
        }
        let covered =
            |tree: &Source| (tree.name().to_owned(), (tree.clone(), coverage.of(tree, &folder.manifest)));
        results.untested = Untested(Arc::new(folder.own.trees().map(covered).collect()));
        goes_on().then_some(results)
    }

    fn add(&mut self, file: &Source, test: Test, verdict: Option<Verdict>) {
        let (name, span) = (test.name().value.clone(), test.name().span);
        if let Some(Verdict::Failed(misses)) = &verdict {
            self.problems.extend(misses.iter().map(|miss| {
                Problem::warning(file, miss.span, format!("the test `{name}` fails: {}", miss.summary))
            }));
        }
        self.tests.push(Tested { file: file.name().to_owned(), name, span, verdict });
    }
}

/// Checks every tree in `folder` and runs every `Tests(..)` file there, for `cargo test`.
///
/// ```no_run
/// # fn leaves() -> sortie::Leaves<Game> { sortie::Leaves::new() }
/// # struct Game;
/// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
/// sortie_sim::run_tests("assets/trees", leaves().manifest());
/// ```
///
/// A [`Simulation`] calls [`Game::run_tests`] instead, which also runs scenario tests.
///
/// # Panics
/// With a report, if a tree has errors, a test fails, or there are no tests.
#[track_caller]
pub fn run_tests(folder: impl AsRef<Path>, manifest: &Manifest) {
    run_tests_with_nodes(folder, manifest, |none| none);
}

/// Runs tests as [`run_tests`] does, with the real code of the decorators and composites that `nodes` adds. Pass a
/// function that is generic over the host, as [`Simulation::control_nodes`] is.
///
/// # Panics
/// As [`run_tests`] does.
#[track_caller]
pub fn run_tests_with_nodes(folder: impl AsRef<Path>, manifest: &Manifest, nodes: ControlNodes) {
    assert_pass(folder.as_ref(), |own| TestFolder {
        control_nodes: nodes,
        ..TestFolder::new(manifest.clone(), own.clone(), own, None)
    });
}

impl<S: Simulation> Game<S> {
    /// Checks every tree in `folder` and runs every test there, scenario tests too, for `cargo test`.
    ///
    /// # Panics
    /// With a report, if a tree has errors, a test fails, or there are no tests.
    #[track_caller]
    pub fn run_tests(self, folder: impl AsRef<Path>) {
        let game = AnyGame::from(self);
        let (manifest, files) = (game.info().manifest.clone(), game.info().files.clone());
        assert_pass(folder.as_ref(), |own| {
            TestFolder::new(manifest, lay_over(files, &own), own, Some(&game))
        });
    }
}

#[track_caller]
fn assert_pass(path: &Path, folder_of: impl FnOnce(Sources) -> TestFolder) {
    let folder = match Sources::read(path) {
        Ok(own) => folder_of(own),
        Err(cause) => panic!("{cause}"),
    };
    let errors: Problems = sortie::check(&folder.sources, &folder.manifest).errors().cloned().collect();
    assert!(errors.is_empty(), "the trees have errors:\n\n{errors}");
    let (tests, mut report) = (Results::of(&folder, true, &|| true).unwrap_or_default().tests, String::new());
    assert!(!tests.is_empty(), "there is no test in {}", path.display());
    for Tested { file, name, verdict, .. } in tests {
        let lines = match (verdict, folder.own.get(&file)) {
            (Some(Verdict::Failed(misses)), Some(file)) => {
                misses.iter().flat_map(|miss| miss.lines(file)).collect()
            }
            (Some(Verdict::Broken(problems)), _) => vec![problems.to_string()],
            (Some(Verdict::Refused(reason)), _) => vec![reason],
            _ => continue,
        };
        _ = writeln!(report, "\nFAILED {file}: {name}\n    {}", lines.join("\n    "));
    }
    assert!(report.is_empty(), "{report}");
}
