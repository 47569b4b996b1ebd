//! A game as the tools hold it: the type of a [`Simulation`], with what belongs to no one run.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};

use sortie::tools::ControlNodes;
use sortie::{
    Engine, Leaves, Manifest, Problem, Problems, Setting, SettingDeclaration, SettingType, Source, Sources,
    Span,
};
use sortie_language::check::{problems_in_file, read_file_as};

use crate::error::{check_range, guard};
use crate::formats::{AnyFormats, TypedFormats};
use crate::run::steps_in;
use crate::setup::MakeLeaves;
use crate::{AnyEngine, Description, Error, Formats, Launch, Run, Setup, Simulation};

pub(crate) const MAX_THREADS: f64 = 256.0;

/// A [`Simulation`] with options. Most games need none, and call [`main`](crate::main) instead.
///
/// ```no_run
/// # fn tools<Colony: sortie_sim::Simulation>() -> std::process::ExitCode {
/// sortie_sim::Game::<Colony>::new().with_folder("assets/trees").with_default_scenario("winter").main()
/// # }
/// ```
#[must_use]
pub struct Game<S: Simulation> {
    name: String,
    leaves: MakeLeaves<S::Host>,
    folder: Option<PathBuf>,
    files: Sources,
    default_scenario: Option<String>,
    scenario_tools: Option<ScenarioTools>,
    formats: Option<Box<dyn Formats<S>>>,
}

/// What a game knows of its scenarios beyond their type. They serve an editor that has the game built in.
#[derive(Clone, Copy, Debug)]
pub struct ScenarioTools {
    /// Returns every mistake in a scenario, given the trees.
    pub check: fn(scenario: &Source, trees: &Sources) -> Problems,
    /// Returns a scenario's fields for the editor's form, with the names that each may hold.
    pub fields: fn(scenario: &Source, files: &Sources) -> Option<Vec<SettingDeclaration>>,
    /// Returns the text of a new scenario, in which some agents run `tree`.
    pub template: fn(tree: Option<&str>) -> String,
}

impl<S: Simulation> Default for Game<S> {
    fn default() -> Self {
        let path = std::any::type_name::<S>().split('<').next().unwrap_or_default();
        Self {
            name: path.rsplit("::").next().unwrap_or_default().to_owned(),
            leaves: Arc::new(S::leaves),
            folder: None,
            files: Sources::new(),
            default_scenario: None,
            scenario_tools: None,
            formats: None,
        }
    }
}

impl<S: Simulation> Game<S> {
    /// Creates the game with no options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the name that the editor shows. The default is the name of `S`.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the tree folder that commands use when they are given none.
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Replaces [`Simulation::leaves`], as to add your own leaf to somebody else's game.
    pub fn with_leaves(self, leaves: impl Fn() -> Leaves<S::Host> + Send + Sync + 'static) -> Self {
        Self { leaves: Arc::new(leaves), ..self }
    }

    /// Sets trees and scenarios that are built in. A file in the tree folder replaces the one of its name.
    pub fn with_files(self, files: Sources) -> Self {
        Self { files, ..self }
    }

    /// Sets the scenario to run when none is named. The default is the first by name.
    pub fn with_default_scenario(self, name: impl Into<String>) -> Self {
        Self { default_scenario: Some(name.into()), ..self }
    }

    /// Sets the game's own check, form and template for scenarios.
    pub fn with_scenario_tools(self, tools: ScenarioTools) -> Self {
        Self { scenario_tools: Some(tools), ..self }
    }

    /// Sets the game's own output.
    pub fn with_formats(self, formats: impl Formats<S>) -> Self {
        Self { formats: Some(Box::new(formats)), ..self }
    }
}

impl<S: Simulation> fmt::Debug for Game<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What the editor needs of a game before any run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameInfo {
    /// The name to show.
    pub name: String,
    /// Its nodes, and the type of its scenarios.
    pub manifest: Manifest,
    /// Its built-in trees and scenarios.
    pub files: Sources,
    /// The scenario to run when none is named.
    pub default_scenario: Option<String>,
}

impl GameInfo {
    /// Returns the scenario among `files` to run when none is named: the game's default, or else the first.
    pub fn first_scenario<'f>(&self, files: impl Iterator<Item = &'f Source>) -> Option<&'f Source> {
        let scenarios = files.filter(|file| file.kind() == Some("Scenario"));
        scenarios.min_by_key(|file| {
            (Some(file.name()) != self.default_scenario.as_deref(), file.name().contains('/'))
        })
    }
}

/// A [`Game`] of any type. Clones share it.
#[derive(Clone)]
pub struct AnyGame(Arc<Shared>);

struct Shared {
    info: GameInfo,
    folder: Option<PathBuf>,
    scenario_tools: Option<ScenarioTools>,
    control_nodes: ControlNodes,
    factory: Box<dyn Factory>,
    formats: Option<Box<dyn AnyFormats>>,
}

/// The functions of a [`Simulation`] that need no run, without its types.
trait Factory: Send + Sync {
    fn engine(&self) -> Box<dyn AnyEngine>;
    fn describe(&self, scenario: &Source) -> Result<Description, Error>;
    fn start(&self, launch: &Launch) -> Result<Run, Error>;
}

struct TypedFactory<S: Simulation> {
    leaves: MakeLeaves<S::Host>,
    scenario_type: SettingType,
}

impl<S: Simulation> TypedFactory<S> {
    fn read(&self, file: &Source) -> Result<(S::Scenario, Description), Error> {
        let scenario = read_file_as(file, &self.scenario_type)?;
        let description = guard(|| "in `describe`".to_owned(), || Ok(S::describe(&scenario)))?;
        Ok((scenario, description))
    }
}

impl<S: Simulation> Factory for TypedFactory<S> {
    fn engine(&self) -> Box<dyn AnyEngine> {
        Box::new(Engine::new((self.leaves)()))
    }

    fn describe(&self, scenario: &Source) -> Result<Description, Error> {
        Ok(self.read(scenario)?.1)
    }

    fn start(&self, launch: &Launch) -> Result<Run, Error> {
        let (scenario, Description { seed, seconds, step, .. }) = self.read(&launch.scenario)?;
        let (seed, seconds) = (launch.seed.unwrap_or(seed), launch.seconds.unwrap_or(seconds));
        check_range("threads", launch.threads.unwrap_or(1) as f64, 1.0, MAX_THREADS)?;
        let (last_step, leaves) = (steps_in(seconds, step)?, Arc::clone(&self.leaves));
        let setup = Setup { launch: launch.clone(), leaves, seed, seconds, warnings: Arc::default() };
        let start = || S::start(&scenario, &setup).map(|game| (game.is_over(), Box::new(game)));
        let (has_ended, game) = guard(|| "to start".to_owned(), start)?;
        let warnings = setup.warnings.lock().unwrap_or_else(PoisonError::into_inner).drain(..).collect();
        Ok(Run { game, seed, steps: 0, last_step, step_seconds: step, has_ended, warnings })
    }
}

impl<S: Simulation> From<Game<S>> for AnyGame {
    fn from(game: Game<S>) -> Self {
        let Game { name, leaves, folder, files, default_scenario, scenario_tools, formats } = game;
        let mut scenario_type = S::Scenario::setting_type();
        // Tools tell a file's kind by its first word, so that is the same for every game.
        match &mut scenario_type {
            SettingType::Record { name, .. } => "Scenario".clone_into(name),
            other => panic!("`Simulation::Scenario` must be a struct or `()`, not {other}"),
        }
        let manifest = leaves().manifest().clone().with_scenario_type(scenario_type.clone());
        let with_leaves = |formats| Box::new(TypedFormats { formats, leaves: Arc::clone(&leaves) }) as _;
        Self(Arc::new(Shared {
            info: GameInfo { name, manifest, files, default_scenario },
            folder,
            scenario_tools,
            control_nodes: S::control_nodes,
            formats: formats.map(with_leaves),
            factory: Box::new(TypedFactory::<S> { leaves, scenario_type }),
        }))
    }
}

impl AnyGame {
    /// Returns the game's name, manifest and built-in files.
    pub fn info(&self) -> &GameInfo {
        &self.0.info
    }

    /// Starts a run.
    ///
    /// # Errors
    /// If the scenario or a tree that it needs has mistakes, or the game fails.
    pub fn start(&self, launch: &Launch) -> Result<Run, Error> {
        self.0.factory.start(launch)
    }

    /// Reads a scenario's seed, length, step and sides.
    ///
    /// # Errors
    /// If the file has mistakes.
    pub fn describe(&self, scenario: &Source) -> Result<Description, Error> {
        self.0.factory.describe(scenario)
    }

    /// Returns true if files that are checked with `manifest` are for this game, perhaps with more leaves.
    pub fn suits(&self, manifest: &Manifest) -> bool {
        let (own, other) = (self.info().manifest.vocabulary(), manifest.vocabulary());
        own.own_nodes().all(|node| other.get(&node.name).is_some())
            && (other.scenario.is_none() || other.scenario == own.scenario)
    }

    /// Returns the game's own check, form and template for scenarios.
    pub fn scenario_tools(&self) -> Option<ScenarioTools> {
        self.0.scenario_tools
    }

    /// Returns the mistakes in a scenario: by the own check of `game` if that [suits](Self::suits) `manifest`, or else
    /// by the type in the manifest.
    pub fn check_scenario(
        game: Option<&Self>,
        manifest: &Manifest,
        file: &Source,
        trees: &Sources,
    ) -> Problems {
        let game = game.filter(|game| game.suits(manifest));
        let manifest = game.map_or(manifest, |game| &game.info().manifest);
        match (game.and_then(Self::scenario_tools), &manifest.vocabulary().scenario) {
            (Some(tools), _) => (tools.check)(file, trees),
            (None, Some(takes)) => problems_in_file(file, takes),
            (None, None) => Problem::warning(file, Span::default(), "this scenario is not checked")
                .with_help("the manifest has no scenario type; write it with the game's `manifest` command")
                .into(),
        }
    }

    pub(crate) fn engine(&self) -> Box<dyn AnyEngine> {
        self.0.factory.engine()
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.0.folder.as_deref()
    }

    pub(crate) fn control_nodes(&self) -> ControlNodes {
        self.0.control_nodes
    }

    pub(crate) fn formats(&self) -> Option<&dyn AnyFormats> {
        self.0.formats.as_deref()
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyGame").field(&self.info().name).finish()
    }
}
