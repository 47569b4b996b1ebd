//! The part of a battle test that needs the arena.

use std::collections::BTreeMap;

use sortie::{Problem, Problems, Source};
use sortie_arena::{Arena, Error, Options, Scenario, Summary};
use sortie_language::declare::Located;
use sortie_language::folder::needed_by;

use super::battle::{Battle, Between};
use super::{Coverage, Miss, Surroundings, TestFolder, Verdict};

/// The figure that counts faults. A test that does not bound it allows none.
const FAULTS: &str = "faults";

impl TestFolder {
    fn scenario(&self, name: &str) -> Option<&Source> {
        self.scenarios.get(name).or(self.sources.get(name))
    }
}

impl Battle {
    /// An unknown scenario, or its warnings and the figures that it does not have.
    pub(super) fn unknown_names(&self, around: Surroundings) -> Vec<Problem> {
        if !around.folder.scenario(&self.scenario).is_some_and(Scenario::is_scenario) {
            let scenarios = around.folder.sources.iter().filter(|file| Scenario::is_scenario(file));
            return Vec::from_iter(around.require("scenario", &self.scenario, scenarios.map(Source::name)));
        }
        let Ok((scenario, arena)) = self.start(around) else { return Vec::new() };
        let figures = figures(&arena);
        let named =
            self.expect.iter().map(|(name, bounds)| Located { value: name.clone(), span: bounds.span });
        let unknown =
            named.filter_map(|name| around.require("figure", &name, figures.keys().map(String::as_str)));
        unknown.chain(scenario.warnings().iter().cloned()).collect()
    }

    fn start(&self, Surroundings { file, folder }: Surroundings) -> Result<(Scenario, Arena), Error> {
        let missing =
            || Error::Files(Problems::from(Problem::error(file, self.scenario.span, "unknown scenario")));
        let scenario =
            Scenario::read(folder.scenario(&self.scenario).ok_or_else(missing)?).map_err(Error::Files)?;
        let mut options = Options::default();
        (options.seed, options.seconds) = (self.seed, self.seconds);
        // If a tree is missing, all the others are needed to suggest a name.
        let is_whole = scenario.trees().all(|name| folder.sources.get(name).is_some_and(Source::is_tree));
        let trees =
            if is_whole { needed_by(&folder.sources, scenario.trees()) } else { folder.sources.clone() };
        let arena = Arena::new(&scenario, &trees, &options)?;
        Ok((scenario, arena))
    }

    /// It fails with the figures that are out of bounds.
    pub(super) fn run(
        &self,
        around: Surroundings,
        mut coverage: Option<&mut Coverage>,
        goes_on: &dyn Fn() -> bool,
    ) -> Verdict {
        let mut arena = match self.start(around) {
            Ok((_, arena)) => arena,
            Err(Error::Files(problems)) => return Verdict::Broken(problems),
            Err(other) => return Verdict::Refused(other.to_string()),
        };
        arena.engine_mut().set_profiling(coverage.is_some());
        while !arena.is_over() {
            if !goes_on() {
                return Verdict::Stopped;
            }
            arena.step();
            // On every step, as a tree leaves the census with its last ship.
            if let Some(coverage) = &mut coverage {
                for census in arena.engine().census() {
                    let visited =
                        census.outline.nodes.iter().zip(&census.nodes).filter(|(_, count)| count.visits > 0);
                    visited.for_each(|(node, _)| coverage.add(&node.place));
                }
            }
        }
        let figures = figures(&arena);
        let miss = |(name, bounds): (&String, &Located<Between>)| {
            let actual = Some(figures[name]).filter(|actual| !bounds.range().contains(actual))?;
            let summary = format!("{name}: expected {} | actual {actual}", bounds.describe());
            Some(Miss { span: bounds.span, summary, details: Vec::new() })
        };
        let unexpected = arena.engine().faults().filter(|_| !self.expect.contains_key(FAULTS));
        let of_faults =
            unexpected.map(|fault| Miss::of_fault(self.scenario.span, "", fault, "a bound on `\"faults\"`"));
        let misses: Vec<Miss> = of_faults.chain(self.expect.iter().filter_map(miss)).collect();
        if misses.is_empty() { Verdict::Passed } else { Verdict::Failed(misses) }
    }
}

impl Between {
    fn describe(&self) -> String {
        let limits = [("at least", self.at_least), ("at most", self.at_most)];
        limits
            .iter()
            .filter_map(|(words, limit)| Some(format!("{words} {}", (*limit)?)))
            .collect::<Vec<_>>()
            .join(" and ")
    }
}

fn figures(arena: &Arena) -> BTreeMap<String, u64> {
    let summary @ Summary { collisions, crashed, shots, missiles, hits, .. } = arena.summary();
    let totals = [
        ("collisions", collisions),
        ("crashed", crashed),
        ("shots", shots),
        ("missiles", missiles),
        ("hits", hits),
        (FAULTS, arena.engine().faults().map(|fault| fault.count).sum()),
    ];
    let of_teams = summary.teams.iter().flat_map(|(name, team)| {
        [("alive", team.alive), ("destroyed", team.destroyed), ("recovered", team.recovered)]
            .map(|(fate, ships)| (format!("{name}.{fate}"), ships))
    });
    totals.into_iter().map(|(name, total)| (name.to_owned(), total)).chain(of_teams).collect()
}
