//! The flags that choose what to run, which `run`, `compare`, `tune` and `verify` share.

use std::path::{Path, PathBuf};

use clap::Args;
use sortie::Source;
use sortie_language::folder::TreeFolder;

use super::console::{CommandResult, Failure, tell};
use super::flags::{TreesFlag, seconds};
use super::folder::{Folder, unknown};
use super::{BuiltIn, Finder};
use crate::{AnyGame, Batch, Launch};

#[derive(Args)]
pub(super) struct ScenarioFlags {
    /// A scenario, by path or by name [default: the game's own choice, else the first]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    pub(super) trees: TreesFlag,
    /// Replaces the scenario's seed. Of many seeds it is the first
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replaces the scenario's length
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub(super) seconds: Option<f64>,
    /// How many threads to use. It never changes the result [default: one a core]
    #[arg(long, value_name = "N")]
    pub(super) threads: Option<usize>,
}

/// What the flags have led to.
pub(super) struct Chosen {
    pub(super) game: AnyGame,
    pub(super) launch: Launch,
    pub(super) folder: Folder,
    /// The tree folder, unless all is built in.
    pub(super) located: Option<TreeFolder>,
}

impl BuiltIn {
    pub(super) fn needed_game(&self) -> CommandResult<&AnyGame> {
        self.game().ok_or_else(|| Failure::needs_feature("running a scenario", "arena"))
    }
}

impl ScenarioFlags {
    pub(super) fn batch(&self, runs: u64) -> Batch {
        Batch { runs, threads: self.threads }
    }

    /// Reads the scenario and the trees.
    pub(super) fn choose(&self, built_in: &BuiltIn) -> CommandResult<Chosen> {
        let (game, finder) = (built_in.needed_game()?.clone(), self.trees.finder(built_in));
        let is_path = |given: &&Path| given.is_file() || (given.extension().is_some() && !given.is_dir());
        let path = self.scenario.as_deref().filter(is_path);
        let located = match path {
            Some(path) => Some(TreeFolder::of(path, finder.folder_of(&[path]))?),
            None => finder.default_folder()?,
        };
        refuse_other_game(&finder, &game, located.as_ref())?;
        let (scenario, folder) = match located.as_ref().filter(|_| path.is_some()) {
            Some(located) => read_by_path(&game, located)?,
            None => self.read_by_name(&game, &finder, located.as_ref())?,
        };
        let mut folder = folder.with_origin(finder.reason(located.as_ref()));
        folder.is_game_assumed = finder.assumes_game(located.as_ref());
        let mut launch = Launch::new(scenario.as_ref(), folder.sources.clone());
        (launch.seed, launch.seconds, launch.threads) = (self.seed, self.seconds, self.threads);
        if finder.given().is_none() {
            let description = game.describe(&launch.scenario).unwrap_or_default();
            folder.warn_of_trees_passed_over(&launch.scenario, &description.trees().unwrap_or_default());
        }
        Ok(Chosen { game, launch, folder, located })
    }

    fn read_by_name(
        &self,
        game: &AnyGame,
        finder: &Finder,
        located: Option<&TreeFolder>,
    ) -> CommandResult<(Option<Source>, Folder)> {
        let stock = game.info().files.iter().map(|file| format!("{}.ron", file.name()));
        if let Some(file) = stock.filter(|_| located.is_none()).find(|file| Path::new(file).is_file()) {
            tell(format_args!(
                "warning: the stock files run, and not those here, such as {file}; for these, add `--trees .`"
            ));
        }
        let own = located.map(TreeFolder::read_all).transpose()?.unwrap_or_default();
        let folder = finder.folder(game.info().manifest.clone(), own).with_origin(finder.reason(located));
        let given = self.scenario.as_ref().map(|name| name.to_string_lossy().into_owned());
        let Some(name) = given.or(game.info().default_scenario.clone()) else {
            return Ok((game.info().first_scenario(folder.sources.iter()).cloned(), folder));
        };
        let scenarios = folder.sources.iter().filter(|file| file.kind() == Some("Scenario"));
        match folder.scenario(&name) {
            Some(tree) if tree.kind() == Some("Tree") => Err(Failure::Input(format!(
                "`{name}` is a tree, not a scenario; `sortie trace` runs a tree alone"
            ))),
            Some(scenario) => Ok((Some(scenario.clone()), folder.clone())),
            None => Err(unknown("scenario", &name, scenarios, &folder)),
        }
    }
}

/// Reads no more of the folder than the scenario needs, as a lone file's folder may be huge.
fn read_by_path(game: &AnyGame, located: &TreeFolder) -> CommandResult<(Option<Source>, Folder)> {
    let folder = Folder::read(located, game.info().manifest.clone(), &[], Some(game));
    let scenario = folder.named[0].clone();
    let may_use_any_tree = game.describe(&scenario).is_ok_and(|description| description.trees().is_none());
    let is_own = game.folder().is_some() || game.info().files.iter().next().is_none();
    Ok((Some(scenario), if may_use_any_tree && is_own { folder.with_all_of(located)? } else { folder }))
}

/// Refuses a folder whose manifest is that of another simulation, as its files would only give puzzling errors.
fn refuse_other_game(finder: &Finder, game: &AnyGame, located: Option<&TreeFolder>) -> CommandResult {
    match (finder.manifest(located), located) {
        (Ok(manifest), Some(folder))
            if manifest.vocabulary().scenario.is_some() && !game.suits(&manifest) =>
        {
            let (folder, game) = (folder.path().display(), &game.info().name);
            Err(Failure::Noted(
                format!("the files in {folder} are for another game than {game}"),
                "that game's own program has this command, with the same flags".to_owned(),
            ))
        }
        _ => Ok(()),
    }
}
