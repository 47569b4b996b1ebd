//! One run of all the tests in a folder. There is no UI here.

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie::{Manifest, Problem, Source, Sources, Span};

use crate::tree_tests::{Coverage, Test, TestFile, TestFolder, TreeCoverage, Verdict};

#[derive(Default)]
pub(super) struct Results {
    pub(super) tests: Vec<Tested>,
    /// Failures as warnings, and the mistakes in the tests themselves.
    pub(super) problems: Vec<Problem>,
    pub(super) untested: Untested,
}

pub(super) struct Tested {
    pub(super) file: String,
    pub(super) name: String,
    pub(super) span: Span,
    /// `None` for a battle that was not flown.
    pub(super) verdict: Option<Verdict>,
}

/// By tree: the text that was tested, and how much of it.
#[derive(Clone, Default)]
pub(crate) struct Untested(Arc<BTreeMap<String, (Source, TreeCoverage)>>);

impl Untested {
    pub(super) fn of(&self, tree: &str) -> Option<&TreeCoverage> {
        self.0.get(tree).map(|(_, coverage)| coverage)
    }

    pub(crate) fn is_known(&self) -> bool {
        !self.0.is_empty()
    }

    /// Whether no test reaches the node that starts at `offset`. Nothing is known of a text that has yet to be tested.
    pub(crate) fn has(&self, tree: &Source, offset: usize) -> bool {
        let tested = self.0.get(tree.name()).filter(|(tested, _)| tested == tree);
        tested.is_some_and(|(_, coverage)| coverage.gaps.iter().any(|gap| gap.span.range().contains(&offset)))
    }
}

pub(super) fn is_tests(file: &Source) -> bool {
    file.kind() == Some("Tests")
}

impl Results {
    /// `None` if `goes_on` has stopped it.
    pub(super) fn of(
        manifest: &Manifest,
        sources: &Sources,
        resolved: &Sources,
        has_battles: bool,
        goes_on: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let folder = TestFolder::new(manifest.clone(), resolved.clone(), sources.clone());
        let (mut results, mut coverage) = (Self::default(), Coverage::default());
        for file in sources.iter().filter(|file| is_tests(file)) {
            let tests = match TestFile::read(file) {
                Ok(tests) => tests,
                Err(problems) => {
                    results.problems.extend(problems.iter().cloned());
                    let (name, verdict) = (format!("{}.ron", file.name()), Some(Verdict::Broken(problems)));
                    results.tests.push(Tested {
                        file: file.name().to_owned(),
                        name,
                        span: Span::default(),
                        verdict,
                    });
                    continue;
                }
            };
            for test in tests.tests() {
                goes_on().then_some(())?;
                let mistakes = test.mistakes(&folder);
                results.problems.extend(mistakes.iter().filter(|problem| problem.source == *file).cloned());
                let verdict = match mistakes.has_errors() {
                    true => Some(Verdict::Broken(mistakes)),
                    false => (has_battles || !test.is_battle())
                        .then(|| test.run(&folder, Some(&mut coverage), goes_on)),
                };
                results.add(file, test, verdict);
            }
        }
        let of_trees =
            sources.trees().map(|tree| (tree.name().to_owned(), (tree.clone(), coverage.of(tree, manifest))));
        results.untested = Untested(Arc::new(of_trees.collect()));
        goes_on().then_some(results)
    }

    fn add(&mut self, file: &Source, test: Test, verdict: Option<Verdict>) {
        let name = test.name();
        if let Some(Verdict::Failed(misses)) = &verdict {
            let failures = misses.iter().map(|miss| {
                Problem::warning(
                    file,
                    miss.span,
                    format!("the test `{}` fails: {}", name.value, miss.summary),
                )
            });
            self.problems.extend(failures);
        }
        self.tests.push(Tested {
            file: file.name().to_owned(),
            name: name.value.clone(),
            span: name.span,
            verdict,
        });
    }
}
