//! A scenario, and bounds on its outcome.

use std::collections::BTreeMap;

use sortie::__private::Located;
use sortie::{Problem, Problems, Setting, Source};
use sortie_arena::{Arena, Options, Scenario, Summary};

use super::{Surroundings, place};
use crate::console::Outcome;

#[derive(Setting)]
pub(super) struct Battle {
    pub(super) name: String,
    scenario: Located<String>,
    seed: Option<u64>,
    #[setting(min = 0, unit = "s")]
    seconds: Option<f64>,
    /// By figure, such as `collisions` or `blue.recovered`.
    expect: Located<BTreeMap<String, Located<Between>>>,
}

#[derive(Setting)]
struct Between {
    at_least: Option<u64>,
    at_most: Option<u64>,
}

impl Between {
    fn range(&self) -> std::ops::RangeInclusive<u64> {
        self.at_least.unwrap_or(0)..=self.at_most.unwrap_or(u64::MAX)
    }

    fn describe(&self) -> String {
        let limits = [("at least", self.at_least), ("at most", self.at_most)];
        limits
            .iter()
            .filter_map(|(words, limit)| Some(format!("{words} {}", (*limit)?)))
            .collect::<Vec<_>>()
            .join(" and ")
    }
}

impl Battle {
    pub(super) fn mistakes(&self, around: Surroundings) -> Vec<Problem> {
        let scenarios = around.sources.iter().filter(|file| Scenario::is_scenario(file)).map(Source::name);
        let mut problems: Vec<Problem> =
            around.require("scenario", &self.scenario, scenarios).into_iter().collect();
        if self.expect.is_empty() {
            problems.push(
                Problem::error(around.file, self.expect.span, "this test expects nothing")
                    .with_help("bound a figure: `\"collisions\": (at_most: 0)`"),
            );
        }
        for bounds in self.expect.values() {
            if bounds.range() == (0..=u64::MAX) || bounds.range().is_empty() {
                problems.push(
                    Problem::error(around.file, bounds.span, "these bounds allow everything or nothing")
                        .with_help("check `at_least` and `at_most`"),
                );
            }
        }
        if let Ok(arena) = self.start(around) {
            let figures = figures(&arena.summary());
            let named =
                self.expect.iter().map(|(name, bounds)| Located { value: name.clone(), span: bounds.span });
            problems.extend(
                named.filter_map(|name| around.require("figure", &name, figures.keys().map(String::as_str))),
            );
        }
        problems
    }

    fn start(&self, around: Surroundings) -> Outcome<Arena> {
        let missing = || Problems::from(Problem::error(around.file, self.scenario.span, "unknown scenario"));
        let scenario = Scenario::read(around.sources.get(&self.scenario).ok_or_else(missing)?)?;
        let mut options = Options::default();
        (options.seed, options.seconds) = (self.seed, self.seconds);
        Ok(Arena::new(&scenario, around.sources, &options)?)
    }

    /// The figures that are out of bounds.
    pub(super) fn run(&self, around: Surroundings) -> Outcome<Vec<String>> {
        let mut arena = self.start(around)?;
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
