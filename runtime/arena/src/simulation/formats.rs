//! What the commands write for a battle besides its metrics: a summary, more JSON keys, the log and
//! snapshots.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Value, json};
use sortie_language::wording::printable;
use sortie_sim::{Comparison, Formats, GameResult, Json, Resume, Resumed, Runs};

use super::{Battle, for_tools};
use crate::report::log;
use crate::{Arena, ArenaHost, Options, Snapshot, Summary};

/// With more bodies than this, a hash takes long enough to stall the editor.
const MAX_HASHED_BODIES: usize = 1000;
/// A longer team name does not widen its column.
const MAX_COLUMN_WIDTH: usize = 40;

pub(super) struct BattleFormats;

impl Formats<Battle> for BattleFormats {
    fn summary(&self, battle: &Battle, title: &str) -> (String, Json) {
        let summary = battle.arena.summary();
        (summary_text(title, &summary), keys_of(json!(summary)))
    }

    fn runs(&self, runs: &Runs) -> Json {
        let interval = |name: &str| runs.metric(name).map(|metric| metric.interval);
        // Allies win the same runs, so the draws are not what is left after every team's wins.
        let (mut teams, mut won_runs) = (Json::new(), BTreeSet::new());
        for won in &runs.metrics {
            let Some(team) = won.name.strip_suffix(".won") else { continue };
            let wins = won.values.iter().sum::<f64>() as u64;
            won_runs.extend((0..won.values.len()).filter(|&run| won.values[run] > 0.0));
            let results = json!({
                "wins": wins,
                "win_rate": won.interval,
                "losses": interval(&format!("{team}.destroyed")),
                "recovered": interval(&format!("{team}.recovered")),
            });
            teams.insert(team.to_owned(), results);
        }
        keys_of(json!({
            "draws": runs.runs - won_runs.len() as u64,
            "collisions": interval("collisions"),
            "crashed": interval("crashed"),
            "teams": teams,
        }))
    }

    fn comparison(&self, comparison: &Comparison) -> Json {
        let of_team = |name: &str| comparison.metric(&format!("{}.{name}", comparison.side()?));
        let (Some(won), Some(losses)) = (of_team("won"), of_team("destroyed")) else { return Json::new() };
        let seeds = (0..comparison.runs).map(|run| {
            json!({
                "seed": comparison.seed.wrapping_add(run),
                "won": won.values.each_ref().map(|values| values[run as usize] > 0.0),
                "losses": losses.values.each_ref().map(|values| values[run as usize] as u64),
            })
        });
        keys_of(
            json!({ "wins": won.difference, "losses": losses.difference, "seeds": Vec::from_iter(seeds) }),
        )
    }

    fn hash(&self, battle: &Battle) -> Option<u64> {
        (battle.arena.bodies().len() <= MAX_HASHED_BODIES).then(|| battle.arena.hash())
    }

    fn log_header(&self, battle: &Battle, out: &mut dyn Write) -> io::Result<()> {
        log::write_header(out, &battle.arena)
    }

    fn log_step(&self, battle: &Battle, out: &mut dyn Write) -> io::Result<()> {
        // JSON is written a few bytes at a time, which is slow through `dyn Write`.
        let mut line = Vec::new();
        log::write_step(&mut line, &battle.arena)?;
        out.write_all(&line)
    }

    fn snapshot(&self, battle: &Battle) -> Vec<u8> {
        battle.arena.snapshot().to_bytes()
    }

    fn resume(&self, request: Resume<ArenaHost>) -> GameResult<Resumed<Battle>> {
        let Resume { file, leaves, trees, seconds, threads, .. } = request;
        let snapshot = Snapshot::open(file).map_err(|cause| for_tools(cause.into()))?;
        let options = Options { seconds, threads, ..Options::default() };
        let (arena, report) =
            Arena::resume_with_leaves(&snapshot, trees, &options, leaves).map_err(for_tools)?;
        Ok(Resumed {
            report,
            seed: arena.seed(),
            steps: arena.steps(),
            last_step: arena.total_steps(),
            step_seconds: arena.step_seconds(),
            game: Battle::new(arena, Vec::new()),
        })
    }
}

fn keys_of(object: Value) -> Json {
    if let Value::Object(keys) = object { keys } else { Json::new() }
}

fn summary_text(title: &str, summary: &Summary) -> String {
    let Summary { seed, steps, seconds, hash, collisions, shots, missiles, hits, ms_per_step, .. } = summary;
    let mut rows = vec![["team", "alive", "destroyed", "recovered"].map(str::to_owned)];
    rows.extend(summary.teams.iter().map(|(name, team)| {
        [printable(name), team.alive.to_string(), team.destroyed.to_string(), team.recovered.to_string()]
    }));
    format!(
        "{}, seed {seed}: {seconds} s in {steps} steps of {ms_per_step:.2} ms\n\
         shots {shots}, missiles {missiles}, hits {hits}, collisions {collisions}\n\n{}\nhash {hash}",
        printable(title),
        table(&rows),
    )
}

/// Aligns the names to the left, and the figures to the right.
fn table(rows: &[[String; 4]]) -> String {
    let widths: [usize; 4] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max).min(MAX_COLUMN_WIDTH)
    });
    let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
        (0, width) => format!("{text:<width$}"),
        (_, width) => format!("  {text:>width$}"),
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>() + "\n").collect()
}
