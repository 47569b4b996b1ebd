//! Scenario files: reading, checking, and laying out the first state of the world.

mod classes;
mod file;
mod flat;
mod ignored_orders;
mod layout;
mod mistakes;
mod orders;
mod placement;
mod plan;
mod warnings;
mod weighed_classes;
mod wings;

use std::sync::Arc;

use sortie::{Problems, Source, Sources};
use sortie_language::declare::Located;

use crate::world::World;
use crate::{Error, Options};
pub use file::Scenario as ScenarioFile;
use mistakes::Mistakes;
use plan::ScenarioPlan;

/// A scenario file that has been read and has no errors of its own. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Scenario {
    source: Source,
    plan: Arc<ScenarioPlan>,
    warnings: Problems,
}

impl Scenario {
    /// Returns whether a file starts with `Scenario`. The rest of the file is not checked.
    pub fn is_scenario(source: &Source) -> bool {
        source.kind() == Some("Scenario")
    }

    /// Reads a scenario file. This does not check that the trees it names exist; [`check`](Self::check) and
    /// [`Arena::new`](crate::Arena::new) do.
    pub fn read(source: &Source) -> Result<Self, Problems> {
        let mut mistakes = Mistakes::new(source);
        let file = sortie_language::check::read_file(source)?;
        let warnings = warnings::of(&file, source);
        let plan = ScenarioPlan::new(file, &mut mistakes);
        mistakes.into_result(Self { source: source.clone(), plan: Arc::new(plan), warnings })
    }

    /// Returns every error and warning in a scenario file without running it, including orders that a ship's tree
    /// will not obey, and classes that it weighs in vain. Other mistakes inside `trees` are not reported. Use
    /// [`read`](Self::read) to get a scenario to run.
    ///
    /// ```
    /// use sortie::Source;
    /// use sortie_arena::Scenario;
    ///
    /// let text = r#"Scenario(ships: [Ship(team: "blue", class: "figter", at: (0, 0, 0))])"#;
    /// let problems = Scenario::check(&Source::new("typo", text), &sortie_trees::sources());
    /// assert!(problems.to_string().contains("unknown class `figter`"));
    /// ```
    pub fn check(source: &Source, trees: &Sources) -> Problems {
        let file = match sortie_language::check::read_file(source) {
            Ok(file) => file,
            Err(problems) => return problems,
        };
        let mut mistakes = Mistakes::new(source);
        let warnings = warnings::of(&file, source);
        let plan = ScenarioPlan::new(file, &mut mistakes);
        if mistakes.is_empty() {
            layout::lay_out(&plan, &Options::default(), &mut mistakes);
        }
        check_trees(&plan, trees, &mut mistakes);
        let mut of_trees = Vec::new();
        if mistakes.is_empty() {
            of_trees.extend(ignored_orders::warnings(&plan, source, trees));
            of_trees.extend(weighed_classes::warnings(&plan, source, trees));
        }
        mistakes.into_problems().into_iter().chain(warnings).chain(of_trees).collect()
    }

    /// Returns warnings about things that work but were probably not meant. [`check`](Self::check) returns these
    /// too.
    pub fn warnings(&self) -> &Problems {
        &self.warnings
    }

    /// Returns a warning for each class that the ships' trees weigh, and that the scenario lacks.
    #[cfg(feature = "simulation")]
    pub(crate) fn unknown_classes_in(&self, trees: &Sources) -> Problems {
        weighed_classes::warnings(&self.plan, &self.source, trees).into_iter().collect()
    }

    /// Returns the file that the scenario was read from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Returns the seed written in the file, or the default seed.
    pub fn seed(&self) -> u64 {
        self.plan.seed
    }

    /// Returns the names of the trees that the ships use, with repeats: first for `ships`, then `squadrons`, then
    /// `swarms`.
    pub fn trees(&self) -> impl Iterator<Item = &str> {
        self.plan.trees().map(|tree| tree.as_str())
    }

    /// Returns the time between ticks of each tree, in seconds.
    pub(crate) fn think(&self) -> f64 {
        self.plan.think
    }

    /// Returns the team, the tree and the body id of each ship that has a tree, in id order.
    pub(crate) fn ships_with_trees(&self) -> impl Iterator<Item = (&str, &Located<String>, u64)> {
        self.plan.groups.iter().flat_map(|group| {
            let ships = group.classes_and_trees().zip(group.ids.clone());
            ships.filter_map(|((_, tree), id)| Some((group.ship.team.as_str(), tree?, id)))
        })
    }

    pub(crate) fn lay_out(&self, trees: &Sources, options: &Options) -> Result<World, Error> {
        options.check()?;
        let mut mistakes = Mistakes::new(&self.source);
        check_trees(&self.plan, trees, &mut mistakes);
        let world = layout::lay_out(&self.plan, options, &mut mistakes);
        crate::options::within(
            "the number of steps",
            Some(world.last_step as f64),
            0.0,
            crate::limits::MAX_STEPS as f64,
        )?;
        Ok(mistakes.into_result(world)?)
    }
}

fn check_trees(plan: &ScenarioPlan, trees: &Sources, mistakes: &mut Mistakes) {
    for name in plan.trees().filter(|name| !trees.get(name).is_some_and(Source::is_tree)) {
        mistakes.unknown("tree", name, trees.trees().map(Source::name));
    }
}
