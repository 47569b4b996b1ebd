//! The arena's rules, files and reports.

mod battles;
mod big_ships;
mod damaged_snapshots;
mod orders;
mod reports;
mod rules;
mod scenarios;
#[cfg(feature = "simulation")]
mod simulation;
mod snapshots;
mod teams;

use sortie::{Source, Sources};
use sortie_arena::{Arena, Event, EventKind, Options, Scenario};

/// Returns the stock files, plus the tree `gunner`, which fires straight ahead once an enemy is in its cone.
fn files() -> Sources {
    sortie_trees::sources()
        .with("gunner", "Tree(root: Sequence([EnemyInCone, FireBurst(shots: 1000, spread: 0)]))")
}

/// Builds an arena from the fields of a scenario.
fn arena(fields: &str) -> Arena {
    let scenario = Scenario::read(&Source::new("test", format!("Scenario({fields})"))).unwrap();
    Arena::new(&scenario, &files(), &Options::default()).unwrap()
}

fn stock(name: &str, options: &Options) -> Arena {
    Arena::new(&Scenario::read(files().get(name).unwrap()).unwrap(), &files(), options).unwrap()
}

/// Runs the battle to its end, and returns the events of one kind with their times.
fn fly(arena: &mut Arena, kind: EventKind) -> Vec<(f64, Event)> {
    let mut events = Vec::new();
    while !arena.is_over() {
        arena.step();
        events.extend(
            arena.events().iter().filter(|event| event.kind == kind).map(|event| (arena.time(), *event)),
        );
    }
    events
}
