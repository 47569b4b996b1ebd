//! `sortie test`

mod battle;
mod trace;

use std::path::PathBuf;

use clap::Args;
use sortie::__private::{Located, nearest};
use sortie::{Manifest, Problem, Problems, Setting, Source, Sources};

use self::battle::Battle;
use self::trace::Trace;
use crate::arguments::NodesFlag;
use crate::console::{Failure, Outcome, print_verdict, tell, tell_problems};
use crate::folder::Folder;

#[derive(Args)]
pub(crate) struct Test {
    /// Files of `Tests(..)`, or folders with some
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    nodes: NodesFlag,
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
    sources: &'f Sources,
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

/// Reads a file of tests, with every mistake that shows without running them.
pub(crate) fn read(file: &Source, sources: &Sources) -> Result<Tests, Problems> {
    let (tests, around) =
        (sortie::__private::read_file::<Located<Tests>>(file)?, Surroundings { file, sources });
    let is_empty = tests.traces.is_empty() && tests.battles.is_empty();
    let nothing = is_empty.then(|| {
        Problem::error(file, tests.span, "there are no tests here").with_help("add `traces` or `battles`")
    });
    let of_traces = tests.traces.iter().flat_map(|test| test.mistakes(around));
    let of_battles = tests.battles.iter().flat_map(|test| test.mistakes(around));
    let problems: Problems = of_traces.chain(of_battles).chain(nothing).collect();
    if problems.is_empty() { Ok(tests.value) } else { Err(problems) }
}

#[derive(Default)]
struct Score {
    passed: usize,
    failed: usize,
}

impl Test {
    pub(crate) fn run(self) -> Outcome {
        let mut score = Score::default();
        for path in &self.paths {
            let manifest = self.nodes.manifest(Some(path))?;
            let folder = Folder::open(path, &manifest)?;
            // A file that cannot be told from a spoilt test must not be passed over in silence.
            let is_meant = |file: &&Source| {
                !path.is_dir() || !matches!(file.kind(), Some("Tree" | "Scenario" | "Manifest" | "Snapshot"))
            };
            let files: Vec<&Source> = folder.named.iter().filter(is_meant).collect();
            if files.is_empty() {
                return Err(Failure::Input(format!("there is no `Tests(..)` file in {}", path.display())));
            }
            for file in files {
                score.run_file(Surroundings { file, sources: &folder.sources }, &manifest)?;
            }
        }
        print_verdict(format_args!("{} passed, {} failed", score.passed, score.failed))?;
        if score.failed == 0 { Ok(()) } else { Err(Failure::Shown) }
    }
}

impl Score {
    fn run_file(&mut self, around: Surroundings, manifest: &Manifest) -> Outcome {
        let tests = match read(around.file, around.sources) {
            Ok(tests) => tests,
            Err(problems) => return self.add(around, "(the file has mistakes)", Err(problems.into())),
        };
        tests.traces.iter().try_for_each(|test| self.add(around, &test.name, test.run(around, manifest)))?;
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
            Err(Failure::Problems(problems)) => tell_problems(&problems),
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
