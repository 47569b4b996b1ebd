//! What `sortie run` prints for people.

use sortie_arena::{Comparison, Runs, Summary};
use sortie_editor::trial::{mean, repeats, share, verdicts};
use sortie_language::wording::count;

use crate::console::printable;

pub(super) fn of_battle(name: &str, summary: &Summary) -> String {
    let Summary { seed, steps, seconds, hash, collisions, shots, missiles, hits, ms_per_step, .. } = summary;
    let teams = summary.teams.iter().map(|(name, team)| {
        [printable(name), team.alive.to_string(), team.destroyed.to_string(), team.recovered.to_string()]
    });
    let name = printable(name);
    format!(
        "{name}, seed {seed}: {seconds} s in {steps} steps of {ms_per_step:.2} ms\n\
         shots {shots}, missiles {missiles}, hits {hits}, collisions {collisions}\n\n{}\n\nhash {hash}",
        table(["team", "alive", "destroyed", "recovered"], teams)
    )
}

pub(super) fn of_runs(name: &str, runs: &Runs) -> String {
    let teams = runs.teams.iter().map(|(name, team)| {
        [
            printable(name),
            team.wins.to_string(),
            share(team.win_rate),
            mean(team.losses),
            mean(team.recovered),
        ]
    });
    let name = printable(name);
    format!(
        "{name}, {} from seed {}, with 95 % confidence intervals\n\n{}\n\n\
         draws {}, collisions a run {}\nA run is won by the team that loses the smallest share of its ships.{}",
        count(runs.runs as usize, "run"),
        runs.seed,
        table(["team", "wins", "win rate", "losses a run", "recovered a run"], teams),
        runs.draws,
        mean(runs.collisions),
        line_on_repeats(runs.distinct, runs.runs),
    )
}

pub(super) fn of_comparison(name: &str, comparison: &Comparison) -> String {
    let Comparison { team, wins, losses, seeds, .. } = comparison;
    let rows = [("before", wins.before, losses.before), ("after", wins.after, losses.after)]
        .map(|(version, wins, losses)| [version.to_owned(), share(wins), mean(losses)]);
    format!(
        "{}, {} from {}, with 95 % confidence intervals\n\n{}\n\n{}{}",
        printable(name),
        count(seeds.len(), "seed"),
        seeds[0].seed,
        table([&printable(team), "win rate", "losses a run"], rows.into_iter()),
        verdicts(comparison).map(printable).join("\n"),
        line_on_repeats(comparison.distinct, seeds.len() as u64),
    )
}

fn line_on_repeats(distinct: u64, seeds: u64) -> String {
    repeats(distinct, seeds).map(|sentence| format!("\n{sentence}")).unwrap_or_default()
}

/// Names on the left, and figures on the right.
fn table<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> String {
    let rows: Vec<[String; COLUMNS]> = std::iter::once(headings.map(str::to_owned)).chain(rows).collect();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max).min(40)
    });
    let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
        (0, width) => format!("{text:<width$}"),
        (_, width) => format!("  {text:>width$}"),
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>()).collect::<Vec<_>>().join("\n")
}
