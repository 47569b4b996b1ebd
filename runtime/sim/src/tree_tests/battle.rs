//! A scenario, and bounds on its outcome.

use std::collections::BTreeMap;

use sortie::{Problem, Setting};
use sortie_language::declare::Located;

use super::Surroundings;

#[derive(Setting)]
#[cfg_attr(not(feature = "arena"), expect(dead_code, reason = "the file is still checked"))]
pub(super) struct Battle {
    pub(super) name: Located<String>,
    pub(super) scenario: Located<String>,
    pub(super) seed: Option<u64>,
    #[setting(min = 0, unit = "s")]
    pub(super) seconds: Option<f64>,
    /// By figure, such as `collisions` or `blue.recovered`.
    pub(super) expect: Located<BTreeMap<String, Located<Between>>>,
}

#[derive(Setting)]
pub(super) struct Between {
    pub(super) at_least: Option<u64>,
    pub(super) at_most: Option<u64>,
}

impl Between {
    pub(super) fn range(&self) -> std::ops::RangeInclusive<u64> {
        self.at_least.unwrap_or(0)..=self.at_most.unwrap_or(u64::MAX)
    }
}

impl Battle {
    pub(super) fn mistakes(&self, around: Surroundings) -> Vec<Problem> {
        let mut problems = self.unknown_names(around);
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
        problems
    }
}

#[cfg(not(feature = "arena"))]
const NEEDS_ARENA: &str = "needs the feature `arena`, which this `sortie` was built without";

#[cfg(not(feature = "arena"))]
impl Battle {
    fn unknown_names(&self, around: Surroundings) -> Vec<Problem> {
        let unchecked =
            Problem::warning(around.file, self.scenario.span, "this battle's names are not checked");
        vec![unchecked.with_help(format!("that {NEEDS_ARENA}"))]
    }

    /// A test that cannot run fails, so that nobody takes it to have passed.
    pub(super) fn run(
        &self,
        _: Surroundings,
        _: Option<&mut super::Coverage>,
        _: &dyn Fn() -> bool,
    ) -> super::Verdict {
        super::Verdict::Refused(format!("a battle test {NEEDS_ARENA}"))
    }
}
