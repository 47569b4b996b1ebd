//! The part of a battle test that needs the arena.

use std::collections::BTreeMap;

use sortie::{Problem, Problems, Source};
use sortie_arena::{Arena, Options, Scenario, Summary};
use sortie_language::declare::Located;

use super::battle::{Battle, Between};
use super::{Surroundings, place};
use crate::console::{Outcome, tell_problems};

impl Battle {
    /// An unknown scenario, or figures that it does not have.
    pub(super) fn unknown_names(&self, around: Surroundings) -> Vec<Problem> {
        if !around.folder.scenario(&self.scenario).is_some_and(Scenario::is_scenario) {
            let scenarios = around.folder.sources.iter().filter(|file| Scenario::is_scenario(file));
            return Vec::from_iter(around.require("scenario", &self.scenario, scenarios.map(Source::name)));
        }
        let Ok((_, arena)) = self.start(around) else { return Vec::new() };
        let figures = figures(&arena.summary());
        let named =
            self.expect.iter().map(|(name, bounds)| Located { value: name.clone(), span: bounds.span });
        named.filter_map(|name| around.require("figure", &name, figures.keys().map(String::as_str))).collect()
    }

    fn start(&self, Surroundings { file, folder }: Surroundings) -> Outcome<(Scenario, Arena)> {
        let missing = || Problems::from(Problem::error(file, self.scenario.span, "unknown scenario"));
        let scenario = Scenario::read(folder.scenario(&self.scenario).ok_or_else(missing)?)?;
        let mut options = Options::default();
        (options.seed, options.seconds) = (self.seed, self.seconds);
        // If a tree is missing, all the others are needed to suggest a name.
        let is_whole = scenario.trees().all(|name| folder.sources.get(name).is_some_and(Source::is_tree));
        let trees = if is_whole { folder.needed_by(scenario.trees()) } else { folder.sources.clone() };
        let arena = Arena::new(&scenario, &trees, &options)?;
        Ok((scenario, arena))
    }

    /// The figures that are out of bounds.
    pub(super) fn run(&self, around: Surroundings) -> Outcome<Vec<String>> {
        let (scenario, mut arena) = self.start(around)?;
        tell_problems(scenario.warnings());
        while !arena.is_over() {
            arena.step();
        }
        let figures = figures(&arena.summary());
        let missed = self
            .expect
            .iter()
            .map(|(name, bounds)| (name, bounds, figures[name]))
            .filter(|(_, bounds, actual)| !bounds.range().contains(actual));
        Ok(missed
            .map(|(name, bounds, actual)| {
                format!(
                    "{name}: expected {} | actual {actual}, at {}",
                    bounds.describe(),
                    place(around.file, bounds)
                )
            })
            .collect())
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

fn figures(summary: &Summary) -> BTreeMap<String, u64> {
    let Summary { collisions, crashed, shots, missiles, hits, .. } = *summary;
    let totals = [
        ("collisions", collisions),
        ("crashed", crashed),
        ("shots", shots),
        ("missiles", missiles),
        ("hits", hits),
    ];
    let of_teams = summary.teams.iter().flat_map(|(name, team)| {
        [("alive", team.alive), ("destroyed", team.destroyed), ("recovered", team.recovered)]
            .map(|(fate, ships)| (format!("{name}.{fate}"), ships))
    });
    totals.into_iter().map(|(name, total)| (name.to_owned(), total)).chain(of_teams).collect()
}
