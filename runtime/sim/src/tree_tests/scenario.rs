//! A test that runs a scenario with the game's real leaves, and bounds its metrics.

use std::collections::BTreeMap;

use sortie::{Problem, Setting, SettingType, Source};
use sortie_language::declare::{Data, Located};
use sortie_language::folder::needed_by;

use super::{Coverage, Miss, TestContext, Verdict};
use crate::metric::FAULTS;
use crate::{AnyGame, Error, Launch};

const NEEDS_GAME: &str = "needs the game's code; use the `test` command of the game's own program";

/// A scenario, and bounds on its outcome.
#[derive(Setting)]
pub(super) struct Run {
    pub(super) name: Located<String>,
    /// The scenario's name. Without one, each of its fields has its default.
    pub(super) scenario: Option<Located<String>>,
    seed: Option<u64>,
    #[setting(min = 0, unit = "s")]
    seconds: Option<f64>,
    /// Bounds by metric, such as `collisions` or `blue.recovered`.
    expect: Located<BTreeMap<String, Located<Between>>>,
}

/// A [`Run`], under the name that stored files have for it.
pub(super) struct Battle(pub(super) Run);

impl Setting for Battle {
    fn setting_type() -> SettingType {
        match Run::setting_type() {
            SettingType::Record { fields, .. } => SettingType::Record { name: "Battle".to_owned(), fields },
            other => other,
        }
    }

    fn build(data: &Data) -> Self {
        Self(Run::build(data))
    }
}

#[derive(Setting)]
struct Between {
    at_least: Option<f64>,
    at_most: Option<f64>,
}

impl Between {
    fn range(&self) -> std::ops::RangeInclusive<f64> {
        self.at_least.unwrap_or(f64::NEG_INFINITY)..=self.at_most.unwrap_or(f64::INFINITY)
    }

    fn describe(&self) -> String {
        let limits = [("at least", self.at_least), ("at most", self.at_most)].into_iter();
        Vec::from_iter(limits.filter_map(|(words, limit)| Some(format!("{words} {}", limit?)))).join(" and ")
    }
}

impl Run {
    /// Returns the mistakes that show without running the scenario, and the scenario's warnings.
    pub(super) fn mistakes(&self, context @ TestContext { file, folder }: TestContext) -> Vec<Problem> {
        let mut problems = Vec::new();
        if self.expect.is_empty() {
            let nothing = Problem::error(file, self.expect.span, "this test expects nothing");
            problems.push(nothing.with_help("bound a metric: `\"collisions\": (at_most: 0)`"));
        }
        let scenarios =
            folder.own.iter().chain(folder.sources.iter()).filter(|file| file.kind() == Some("Scenario"));
        problems.extend(
            self.scenario
                .iter()
                .filter_map(|name| context.require("scenario", name, scenarios.clone().map(Source::name))),
        );
        let mut run = folder.game.as_ref().and_then(|game| self.start(game, context).ok());
        let metrics = run.as_mut().and_then(|run| run.metrics().ok());
        problems.extend(run.into_iter().flat_map(|run| run.warnings));
        if folder.game.is_none() {
            let unchecked = Problem::warning(file, self.name.span, "this test's metrics are not checked");
            problems.push(unchecked.with_help(format!("that {NEEDS_GAME}")));
        }
        for (name, bounds) in self.expect.iter() {
            let known = metrics.iter().flatten();
            let name = Located { value: name.clone(), span: bounds.span };
            problems.extend(metrics.as_ref().and_then(|_| {
                context.require("metric", &name, known.clone().map(|metric| metric.name.as_str()))
            }));
            let kind = known.clone().find(|metric| metric.name == name.value).map(|metric| metric.kind);
            let lowest = if kind.is_some_and(|kind| kind != crate::MetricKind::Number) {
                0.0
            } else {
                f64::NEG_INFINITY
            };
            if bounds.range().is_empty() || (bounds.range().contains(&lowest) && bounds.at_most.is_none()) {
                let useless = Problem::error(file, bounds.span, "these bounds allow everything or nothing");
                problems.push(useless.with_help("check `at_least` and `at_most`"));
            }
        }
        problems
    }

    fn start(&self, game: &AnyGame, TestContext { file, folder }: TestContext) -> Result<crate::Run, Error> {
        let find = |name: &Located<String>| {
            let found = folder.own.get(name).or(folder.sources.get(name));
            found.ok_or_else(|| Error::Files(Problem::error(file, name.span, "unknown scenario").into()))
        };
        let mut launch = Launch::new(self.scenario.as_ref().map(find).transpose()?, folder.sources.clone());
        (launch.seed, launch.seconds) = (self.seed, self.seconds);
        // If a tree is missing, all the others are needed to suggest a name.
        let is_whole = |names: &Vec<&str>| {
            names.iter().all(|name| folder.sources.get(name).is_some_and(Source::is_tree))
        };
        if let Some(names) = game.describe(&launch.scenario)?.trees().filter(is_whole) {
            launch.trees = needed_by(&folder.sources, names);
        }
        game.start(&launch)
    }

    /// Runs the scenario. A test that cannot run is refused, so that nobody takes it to have passed.
    pub(super) fn run(
        &self,
        context: TestContext,
        coverage: Option<&mut Coverage>,
        goes_on: &dyn Fn() -> bool,
    ) -> Verdict {
        let Some(game) = &context.folder.game else {
            return Verdict::Refused(format!("a test of a scenario {NEEDS_GAME}"));
        };
        match self.start(game, context).and_then(|run| self.misses(run, coverage, goes_on)) {
            Ok(misses) if misses.is_empty() => Verdict::Passed,
            Ok(misses) => Verdict::Failed(misses),
            Err(Error::Files(problems)) => Verdict::Broken(problems),
            Err(Error::Cancelled) => Verdict::Stopped,
            Err(other) => Verdict::Refused(other.to_string()),
        }
    }

    fn misses(
        &self,
        mut run: crate::Run,
        mut coverage: Option<&mut Coverage>,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Vec<Miss>, Error> {
        run.engine().set_profiling(coverage.is_some());
        while !run.is_over() {
            goes_on().then_some(()).ok_or(Error::Cancelled)?;
            run.step()?;
            // This is done on every step, as a tree leaves the census with its last agent.
            let Some(coverage) = &mut coverage else { continue };
            for census in run.engine().census() {
                let visited =
                    census.outline.nodes.iter().zip(&census.nodes).filter(|(_, count)| count.visits > 0);
                visited.for_each(|(node, _)| coverage.add(&node.place));
            }
        }
        let metrics = run.final_metrics()?;
        let miss = |(name, bounds): (&String, &Located<Between>)| {
            let actual = match metrics.iter().find(|metric| metric.name == *name) {
                Some(metric) if bounds.range().contains(&metric.value) => return None,
                Some(metric) => metric.value.to_string(),
                None => "missing".to_owned(),
            };
            let summary = format!("{name}: expected {} | actual {actual}", bounds.describe());
            Some(Miss { span: bounds.span, summary, details: Vec::new() })
        };
        // A test that does not bound the faults allows none.
        let unexpected = run.engine().faults().into_iter().filter(|_| !self.expect.contains_key(FAULTS));
        let span = self.scenario.as_ref().unwrap_or(&self.name).span;
        let of_faults = unexpected.map(|fault| Miss::of_fault(span, "", &fault, "a bound on `\"faults\"`"));
        Ok(of_faults.chain(self.expect.iter().filter_map(miss)).collect())
    }
}
