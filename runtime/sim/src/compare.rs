//! Putting an edit on trial: the battles with and without it, and the verdict in words.

use std::collections::BTreeSet;

use sortie::{Source, Sources};
use sortie_arena::{Comparison, Difference, Error, Interval, Options, Scenario};
use sortie_language::edit::rename_tree;
use sortie_language::folder::needed_by;
use sortie_language::syntax::{Expr, quote};
use sortie_language::view::each_value;
use sortie_language::wording::count;

/// One scenario in two versions, each a whole set of files.
#[derive(Clone, Debug)]
pub struct Trial {
    pub scenario: String,
    pub team: String,
    /// Before the edit, and after. Teams often share trees, and an edit that both sides got would prove nothing,
    /// so in the second the other teams fly renamed copies of the old trees.
    pub versions: [Sources; 2],
    /// The scenario of each. It may have a tree's name, and so is kept apart.
    pub scenarios: [Source; 2],
}

/// Each `team:` in a scenario, with the `tree:` values of its ships.
fn crews(scenario: &Source) -> Vec<(&str, Vec<&Expr>)> {
    let mut crews = Vec::new();
    each_value(&scenario.recovered_syntax().root, &mut |group| {
        if let Some(team) = text_field(group, "team").and_then(Expr::as_text) {
            let mut trees = Vec::new();
            each_value(group, &mut |inner| trees.extend(text_field(inner, "tree")));
            crews.push((team, trees));
        }
    });
    crews
}

fn text_field<'e>(record: &'e Expr, name: &str) -> Option<&'e Expr> {
    let value = record.as_call()?.field(name)?;
    Some(value.unwrap_call("Some").unwrap_or(value)).filter(|value| value.as_text().is_some())
}

/// The teams of a scenario, in the order of its text.
pub fn teams(scenario: &Source) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    crews(scenario).into_iter().map(|(team, _)| team).filter(|&team| seen.insert(team)).collect()
}

fn old_name(tree: &str) -> String {
    format!("{tree} (before)")
}

impl Trial {
    /// `scenarios` and the files are those before the edit and after. What `before` lacks is taken from `after`.
    ///
    /// # Errors
    /// Why there is nothing to compare.
    pub fn new(
        scenarios: [&Source; 2],
        before: &Sources,
        after: &Sources,
        team: &str,
    ) -> Result<Self, String> {
        let before: Sources = after.iter().chain(before.iter()).cloned().collect();
        let differs = |tree: &str| needed_by(&before, [tree]) != needed_by(after, [tree]);
        let (own, others): (Vec<_>, Vec<_>) =
            crews(scenarios[1]).into_iter().partition(|(name, _)| *name == team);
        if own.is_empty() {
            let (name, teams) = (scenarios[1].name(), teams(scenarios[1]).join(", "));
            return Err(format!("there is no team `{team}` in {name}; the teams are: {teams}"));
        }
        let mut flown = own.iter().flat_map(|(_, trees)| trees).filter_map(|tree| tree.as_text());
        if scenarios[0].text() == scenarios[1].text() && !flown.any(differs) {
            return Err(format!(
                "neither {} nor any tree that {team} flies in it has changed",
                scenarios[1].name()
            ));
        }
        let mut others: Vec<&Expr> = others.into_iter().flat_map(|(_, trees)| trees).collect();
        others.retain(|tree| tree.as_text().is_some_and(differs));
        let mut old = needed_by(&before, others.iter().filter_map(|tree| tree.as_text()));
        let changed: Vec<String> =
            old.trees().map(Source::name).filter(|name| differs(name)).map(str::to_owned).collect();
        let manifest = sortie_drones::leaves::<sortie_arena::ArenaHost>().manifest().clone();
        for name in &changed {
            let rewrites = rename_tree(&old, manifest.vocabulary(), [name, &old_name(name)])
                .map_err(|refusal| refusal.0)?;
            for (name, new) in rewrites {
                old.remove(&name);
                old.extend(new);
            }
        }
        let mut text = scenarios[1].text().to_owned();
        others.sort_by_key(|tree| std::cmp::Reverse(tree.span));
        for tree in others {
            text.replace_range(tree.span.range(), &quote(&old_name(tree.as_text().unwrap_or_default())));
        }
        let copies = changed.iter().filter_map(|name| old.get(&old_name(name)));
        let mixed = after.iter().chain(copies).cloned().collect();
        Ok(Self {
            scenario: scenarios[1].name().to_owned(),
            team: team.to_owned(),
            scenarios: [scenarios[0].clone(), scenarios[1].with_text(text)],
            versions: [before, mixed],
        })
    }

    /// See [`Comparison::fly`].
    ///
    /// # Errors
    /// If a version cannot be flown.
    pub fn fly(
        &self,
        options: &Options,
        runs: u64,
        goes_on: impl Fn(bool) -> bool + Sync,
    ) -> Result<Option<Comparison>, Error> {
        let (before, after) = (Scenario::read(&self.scenarios[0])?, Scenario::read(&self.scenarios[1])?);
        Comparison::fly(
            [(&before, &self.versions[0]), (&after, &self.versions[1])],
            &self.team,
            options,
            runs,
            goes_on,
        )
    }
}

/// Such as "55 % (40 to 69)".
pub fn share(Interval { mean, low, high }: Interval) -> String {
    format!("{:.0} % ({:.0} to {:.0})", mean * 100.0, low * 100.0, high * 100.0)
}

/// Such as "5.2 (4.1 to 6.3)", or "5.0 (one battle)" where there is no interval.
pub fn mean(Interval { mean, low, high }: Interval) -> String {
    if high.is_finite() {
        format!("{mean:.1} ({low:.1} to {high:.1})")
    } else {
        format!("{mean:.1} (one battle)")
    }
}

/// Explains why the figures rest on only `distinct` battles, if that is fewer than the `seeds` that were flown.
pub fn repeats(distinct: u64, seeds: u64) -> Option<String> {
    let finding = match distinct {
        _ if distinct == seeds => return None,
        1 => format!("The seed does not change this battle, so the {seeds} seeds count as one."),
        _ => format!("The {seeds} seeds give only {distinct} different battles, and each counts once."),
    };
    Some(format!("{finding} A squadron's `scatter` makes them differ."))
}

/// A sentence on the wins, and one on the losses.
pub fn verdicts(Comparison { team, wins, losses, .. }: &Comparison) -> [String; 2] {
    [
        verdict(wins, "Wins", [&format!("{team} wins more"), &format!("{team} wins less")]),
        verdict(
            losses,
            "Ships lost",
            [&format!("{team} loses fewer ships"), &format!("{team} loses more ships")],
        ),
    ]
}

fn verdict(difference: &Difference, figure: &str, [gain, harm]: [&str; 2]) -> String {
    let Difference { better, worse, p_value, .. } = *difference;
    let finding = match difference.is_beyond_chance() {
        _ if better + worse == 0 => return format!("{figure}: the same on every seed."),
        true => format!("{}, beyond chance", if better > worse { gain } else { harm }),
        false => "the difference could be chance".to_owned(),
    };
    let p = if p_value < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p_value:.3}") };
    format!("{figure}: {finding}. Better on {}, worse on {worse} ({p}).", count(better as usize, "seed"))
}
