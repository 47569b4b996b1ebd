//! Warns about things in a scenario that work but were probably not meant.

use std::collections::BTreeMap;

use sortie::{Problem, Problems, Source};
use sortie_language::declare::Located;

use super::file::{Scenario, Ship};
use super::mistakes::MAX_REPORTED;
use crate::world::steps_in;

pub(super) fn of(file: &Scenario, source: &Source) -> Problems {
    let alone = file.ships.iter().map(|ship| ship.ship());
    let squadrons = file.squadrons.iter().map(|squadron| squadron.ship());
    let mut ships: Vec<Ship> =
        alone.chain(squadrons).chain(file.swarms.iter().map(|swarm| swarm.ship())).collect();
    ships.sort_by_key(|ship| ship.team.span.start);

    let too_late = |time: &Located<f64>, what: &str| {
        // A cue runs at the start of a step, and no step starts at the scenario's end time.
        (time.value > 0.0 && steps_in(time.value, file.step) >= steps_in(*file.seconds, file.step)).then(
            || {
                let message =
                    format!("{what} at {} s, but the scenario ends at {} s", time.value, *file.seconds);
                Problem::warning(source, time.span, message)
                    .with_help("make it earlier, or raise the scenario's `seconds`")
            },
        )
    };
    let cues = file.script.iter().filter_map(|cue| too_late(&cue.after, "this cue comes"));
    let arrivals = ships.iter().filter_map(|ship| too_late(&ship.appears, "this appears"));
    of_teams(&ships, source).chain(cues).chain(arrivals).take(MAX_REPORTED).collect()
}

/// Warns about team names that are blank, or that differ from an earlier name only in letter case or spaces.
fn of_teams(ships: &[Ship], source: &Source) -> impl Iterator<Item = Problem> {
    let mut first_spellings = BTreeMap::new();
    ships.iter().filter_map(move |Ship { team, .. }| {
        let plain = team.split_whitespace().collect::<String>().to_lowercase();
        if plain.is_empty() {
            let problem = Problem::warning(
                source,
                team.span,
                "this team has no name, but is still every other team's enemy",
            );
            return Some(problem.with_help("give it a name, or that of the team that it belongs to"));
        }
        let first: &String = first_spellings.entry(plain).or_insert(&team.value);
        (*first != team.value).then(|| {
            let message = format!("{:?} and {first:?} are different teams, and so enemies", team.value);
            Problem::warning(source, team.span, message)
                .with_help(format!("letter case and spaces count; did you mean {first:?}?"))
        })
    })
}
