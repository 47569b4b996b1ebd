//! The files that a command works on: the user's, laid over the stock ones.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use sortie::{Manifest, Problem, Problems, Source, Sources};
use sortie_language::folder::{TreeFolder, lay_over, needed_by};
use sortie_language::wording::nearest;

use super::console::{Failure, tell, tell_problems};
use crate::AnyGame;
use crate::tree_tests::TestFolder;

/// A tree folder that has been read.
#[derive(Clone)]
pub struct Folder {
    pub manifest: Manifest,
    /// The files that the command line stands for.
    pub named: Vec<Source>,
    /// Where trees are looked up.
    pub sources: Sources,
    /// The user's files alone. A scenario with a stock tree's name is only here, as it hides no tree.
    pub own: Sources,
    /// The built-in game, if the files are for it.
    pub game: Option<AnyGame>,
    problems: OnceCell<Problems>,
    for_tests: OnceCell<TestFolder>,
    /// Which tree folder and which leaves were taken, and why.
    pub origin: String,
    /// Whether the files are taken to be the stock game's, only because no manifest says whose they are.
    pub(super) is_game_assumed: bool,
}

impl Folder {
    pub(super) fn new(manifest: Manifest, named: Vec<Source>, own: Sources, game: Option<&AnyGame>) -> Self {
        let game = game.filter(|game| game.suits(&manifest)).cloned();
        // A manifest of the built-in game's leaves, written by an ordinary `Leaves`, lacks its scenario type.
        let scenario = game.as_ref().and_then(|game| game.info().manifest.vocabulary().scenario.clone());
        let manifest = scenario.into_iter().fold(manifest, Manifest::with_scenario_type).with_sketches(&own);
        let sources = lay_over(game.as_ref().map(|game| game.info().files.clone()).unwrap_or_default(), &own);
        Self {
            manifest,
            named,
            sources,
            own,
            game,
            problems: OnceCell::new(),
            for_tests: OnceCell::new(),
            origin: String::new(),
            is_game_assumed: false,
        }
    }

    /// Reads the files that were asked for, and what they and `names` need.
    pub(super) fn read(
        folder: &TreeFolder,
        manifest: Manifest,
        names: &[String],
        game: Option<&AnyGame>,
    ) -> Self {
        let stock =
            game.into_iter().filter(|game| game.suits(&manifest)).flat_map(|game| game.info().files.iter());
        let files = folder.read(stock.map(Source::name).chain(names.iter().map(String::as_str)));
        Self::new(manifest, files.asked, files.sources, game)
    }

    /// Adds the rest of the folder's files, for a game that may give its agents any tree.
    pub(super) fn with_all_of(self, folder: &TreeFolder) -> std::io::Result<Self> {
        let own = folder.read_all()?.into_iter().chain(self.own).collect();
        Ok(Self::new(self.manifest, self.named, own, self.game.as_ref()).with_origin(self.origin))
    }

    /// Takes new text for one of the user's files, which must be of the kind that it was.
    pub fn replace(&mut self, file: &Source) {
        self.own.insert(file.clone());
        if sortie_language::sketches::is_sketches(file) {
            self.manifest = self.manifest.with_sketches(&self.own);
        }
        self.sources = lay_over(std::mem::take(&mut self.sources), &Sources::from_iter([file.clone()]));
        (self.problems, self.for_tests) = Default::default();
    }

    /// The file of this name, where a scenario is wanted.
    pub fn scenario(&self, name: &str) -> Option<&Source> {
        self.own.get(name).or(self.sources.get(name))
    }

    /// The trees of `names` with all that they may call. Loading no more keeps a test's cost apart
    /// from the size of its folder.
    pub fn needed_by<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Sources {
        needed_by(&self.sources, names)
    }

    /// Problems that were found among a few trees, with suggestions of names from among all.
    pub fn with_full_help(&self, problems: Problems) -> Problems {
        let in_full = |problem: &Problem| {
            problem.source.text().get(problem.span.range()).filter(|text| text.ends_with('"'))?;
            let all = self.problems.get_or_init(|| sortie::check(&self.sources, &self.manifest));
            let is_same = |other: &&Problem| {
                (other.span, &other.message, &other.source)
                    == (problem.span, &problem.message, &problem.source)
            };
            all.errors().find(is_same).cloned()
        };
        let is_error = |problem: &&Problem| problem.severity == sortie::Severity::Error;
        let help = |problem: Problem| Some(&problem).filter(is_error).and_then(in_full).unwrap_or(problem);
        problems.into_iter().map(help).collect()
    }

    pub fn for_tests(&self) -> &TestFolder {
        self.for_tests.get_or_init(|| {
            TestFolder::new(self.manifest.clone(), self.sources.clone(), self.own.clone(), self.game.as_ref())
        })
    }

    /// Says where names were looked up, if any of `problems` may come of that.
    pub fn explain(&self, problems: &Problems) {
        let starts = [
            "unknown tree",
            "unknown node",
            "unknown scenario",
            "unknown event",
            "unknown name",
            "unknown function",
        ];
        if problems.errors().any(|problem| starts.iter().any(|start| problem.message.starts_with(start))) {
            tell(format_args!("note: {}", self.origin));
        }
        let is_unknown_field = |problem: &Problem| {
            problem.source.kind() == Some("Scenario") && problem.message.starts_with("unknown setting")
        };
        if self.is_game_assumed && problems.errors().any(is_unknown_field) {
            tell(
                "note: with no manifest, a scenario is taken to be the arena's. If it is your game's, use this \
                 command of the game's own program, or have that program write `manifest TREE_FOLDER/nodes.ron`",
            );
        }
    }

    /// Shows a failure's problems now, and [explains](Self::explain) them.
    pub fn refuse(&self, failure: impl Into<Failure>) -> Failure {
        match failure.into() {
            Failure::Problems(problems) => {
                tell_problems(&problems);
                self.explain(&problems);
                Failure::Shown
            }
            other => other,
        }
    }

    pub fn with_origin(self, origin: String) -> Self {
        Self { origin, ..self }
    }

    /// Warns of each stock tree that `names` need while the user has another of its name near `file`.
    pub fn warn_of_trees_passed_over(&self, file: &Source, names: &[&str]) {
        let Some(own) = file.path().and_then(Path::parent) else { return };
        let above = own.parent().filter(|_| own.file_name().is_some()).map_or(own.join(".."), Path::to_owned);
        let near = [own.to_owned(), above, PathBuf::from("trees")];
        for stock in self.needed_by(names.iter().copied()).trees().filter(|tree| tree.path().is_none()) {
            let name = stock.name();
            let differs = |path: &PathBuf| {
                let other = Source::from_file(name, path);
                other.kind() == Some("Tree") && other != *stock
            };
            if let Some(path) = near.iter().map(|folder| folder.join(format!("{name}.ron"))).find(differs) {
                tell(format_args!(
                    "warning: the stock `{name}` is used, not {}; `--trees` chooses the tree folder",
                    path.display()
                ));
            }
        }
    }
}

/// The error for a `name` that is neither a file nor among `known`.
pub fn unknown<'s>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'s Source> + Clone,
    folder: &Folder,
) -> Failure {
    let names = known.map(Source::name);
    let help = match nearest(name, names.clone()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if names.clone().next().is_none() => String::new(),
        None => format!("; the {what}s are: {}", names.collect::<Vec<_>>().join(", ")),
    };
    Failure::Noted(format!("`{name}` is neither a file nor a known {what}{help}"), folder.origin.clone())
}
