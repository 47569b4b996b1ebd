//! Tree tests: reading, checking and running them, with the results as data. See docs/tree-tests.md.
//!
//! A game calls [`run_tests`]. The rest is for the editor and the command, and may change from one release to the next.

mod coverage;
mod from_moment;
pub mod inputs;
mod lines;
mod naming;
mod plan;
mod scenario;
mod step;
mod story;
mod suite;
mod trace;
pub mod unused_scripts;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use sortie::tools::ControlNodes;
use sortie::{Fault, Manifest, Problem, Problems, Setting, Source, Sources, Span};
use sortie_language::check::read_file;
use sortie_language::declare::Located;
use sortie_language::wording::{abridge, nearest};

pub use self::coverage::{Coverage, Gap, TreeCoverage};
pub use self::from_moment::record;
use self::scenario::{Battle, Run};
pub use self::suite::{Results, Tested, Untested, is_tests, run_tests, run_tests_with_nodes};
use self::trace::Trace as TraceTest;
use crate::AnyGame;

/// What tests are run against.
#[derive(Clone)]
pub struct TestFolder {
    manifest: Manifest,
    /// Where names are looked up.
    sources: Sources,
    /// The user's files alone. A scenario with the name of a built-in tree is only here.
    own: Sources,
    /// The game that the files are for, if its code is at hand.
    game: Option<AnyGame>,
    control_nodes: ControlNodes,
    words: OnceCell<BTreeSet<String>>,
}

impl TestFolder {
    /// `game` is used only if it [suits](AnyGame::suits) `manifest`.
    pub fn new(manifest: Manifest, sources: Sources, own: Sources, game: Option<&AnyGame>) -> Self {
        let game = game.filter(|game| game.suits(&manifest)).cloned();
        let control_nodes = game.as_ref().map_or::<ControlNodes, _>(|none| none, AnyGame::control_nodes);
        Self { manifest, sources, own, game, control_nodes, words: OnceCell::new() }
    }

    /// Whether any tree has this word, as it would the name of a leaf.
    fn has_word(&self, word: &str) -> bool {
        let words = || self.sources.trees().flat_map(unused_scripts::words_in).map(str::to_owned).collect();
        self.words.get_or_init(words).contains(word)
    }
}

#[derive(Setting)]
struct Tests {
    #[setting(default = 1, min = 1, max = 1)]
    #[expect(dead_code, reason = "the checker refuses newer versions")]
    version: u32,
    #[setting(default = [])]
    traces: Vec<TraceTest>,
    #[setting(default = [])]
    runs: Vec<Run>,
    /// The same as `runs`, under the name that older files have.
    #[setting(default = [])]
    battles: Vec<Battle>,
}

/// A file of tree tests.
pub struct TestFile {
    source: Source,
    tests: Located<Tests>,
}

impl TestFile {
    /// The fields of such a file, for completion.
    pub fn file_type() -> sortie::SettingType {
        Tests::setting_type()
    }

    /// # Errors
    /// If it does not have the form of `Tests(..)`.
    pub fn read(source: &Source) -> Result<Self, Problems> {
        Ok(Self { source: source.clone(), tests: read_file(source)? })
    }

    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        let runs = self.tests.runs.iter().chain(self.tests.battles.iter().map(|Battle(run)| run));
        let kinds = self.tests.traces.iter().map(Kind::Trace).chain(runs.map(Kind::Run));
        kinds.map(|kind| Test { file: &self.source, kind })
    }

    /// Every mistake that shows without running the tests.
    pub fn mistakes(&self, folder: &TestFolder) -> Problems {
        let nothing = self.tests().next().is_none().then(|| {
            Problem::error(&self.source, self.tests.span, "there are no tests here")
                .with_help("add `traces` or `runs`")
        });
        self.tests().flat_map(|test| test.mistakes(folder)).chain(nothing).collect()
    }
}

/// One test of a file.
#[derive(Clone, Copy)]
pub struct Test<'f> {
    file: &'f Source,
    kind: Kind<'f>,
}

#[derive(Clone, Copy)]
enum Kind<'f> {
    Trace(&'f TraceTest),
    Run(&'f Run),
}

impl<'f> Test<'f> {
    pub fn name(self) -> &'f Located<String> {
        match self.kind {
            Kind::Trace(trace) => &trace.name,
            Kind::Run(run) => &run.name,
        }
    }

    /// The name of its tree or scenario.
    pub fn subject(self) -> &'f str {
        match self.kind {
            Kind::Trace(trace) => &trace.tree,
            Kind::Run(run) => run.scenario.as_ref().map_or("", |name| name),
        }
    }

    /// Returns true for a test of a scenario, which takes seconds where a trace takes next to no time.
    pub fn has_scenario(self) -> bool {
        matches!(self.kind, Kind::Run(_))
    }

    /// Every mistake that shows without running it.
    pub fn mistakes(self, folder: &TestFolder) -> Problems {
        let context = TestContext { file: self.file, folder };
        match self.kind {
            Kind::Trace(trace) => trace.mistakes(context).into_iter().collect(),
            Kind::Run(run) => run.mistakes(context).into_iter().collect(),
        }
    }

    /// Runs a test that has no errors among its [mistakes](Self::mistakes), and adds what it reaches to any
    /// `coverage`. It asks `goes_on` before each tick.
    pub fn run(
        self,
        folder: &TestFolder,
        coverage: Option<&mut Coverage>,
        goes_on: &dyn Fn() -> bool,
    ) -> Verdict {
        let context = TestContext { file: self.file, folder };
        match self.kind {
            Kind::Trace(trace) => trace.run(context, coverage, goes_on),
            Kind::Run(run) => run.run(context, coverage, goes_on),
        }
    }
}

/// How a test ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Passed,
    Failed(Vec<Miss>),
    /// The test, its tree or its scenario has these errors.
    Broken(Problems),
    /// It cannot run, for this reason.
    Refused(String),
    Stopped,
}

/// An expectation that was not met.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Miss {
    /// Where it is written, in the test's file.
    pub span: Span,
    pub summary: String,
    /// Lines to show below that, in a fixed-width font.
    pub details: Vec<String>,
}

/// Returns `file:line:column`, to click on.
pub(crate) fn place(file: &Source, span: Span) -> String {
    let at = Problem::error(file, span, "");
    format!("{}:{}:{}", at.file(), at.line(), at.column())
}

impl Miss {
    /// Returns the lines to print for a miss in `file`.
    pub(crate) fn lines(&self, file: &Source) -> Vec<String> {
        [&[format!("{}, at {}", self.summary, place(file, self.span))], &self.details[..]].concat()
    }

    /// A fault that the test did not expect. `expectation` is what the test would have to say to allow it.
    fn of_fault(span: Span, prefix: &str, fault: &Fault, expectation: &str) -> Self {
        let problem = fault.problem();
        Self {
            span,
            summary: format!("{prefix}{}", problem.message),
            details: vec![
                format!("  at {}:{}", problem.file(), problem.line()),
                format!("  if that is meant, expect it with {expectation}"),
            ],
        }
    }
}

/// A problem that has yet to be placed, in a file or in a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    message: String,
    help: Option<String>,
}

impl Mistake {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// With the nearest of `known`, or else a list of them.
    fn unknown<'k>(what: &str, name: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        const MOST_LISTED: usize = 60;
        let known: BTreeSet<&str> = known.into_iter().collect();
        let help = match nearest(name, known.iter().copied()) {
            Some(near) => Some(format!("did you mean `{near}`?")),
            None => (1..=MOST_LISTED)
                .contains(&known.len())
                .then(|| format!("the {what}s are: {}", Vec::from_iter(known.iter().copied()).join(", "))),
        };
        Self { message: format!("unknown {what} `{}`", abridge(name)), help }
    }

    fn at(self, file: &Source, span: Span) -> Problem {
        Problem::error(file, span, self.message).with_any_help(self.help)
    }
}

/// The first of some problems, without its place.
impl From<Problems> for Mistake {
    fn from(problems: Problems) -> Self {
        let (message, help) =
            problems.into_iter().next().map(|first| (first.message, first.help)).unwrap_or_default();
        Self { message, help }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

/// A test's file, and the files around it.
#[derive(Clone, Copy)]
struct TestContext<'f> {
    file: &'f Source,
    folder: &'f TestFolder,
}

impl TestContext<'_> {
    /// An error unless `name` is among `known`.
    fn require<'k>(
        &self,
        what: &str,
        name: &Located<String>,
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Option<Problem> {
        let is_unknown = known.clone().all(|known| known != name.value);
        is_unknown.then(|| Mistake::unknown(what, name, known).at(self.file, name.span))
    }
}
