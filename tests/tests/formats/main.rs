//! Files as earlier releases wrote them. They are never edited: a release that cannot open one is at fault.

use sortie::Sources;
use sortie_arena::{Arena, Fate, Options, Scenario, Snapshot};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats");

fn start() -> Arena {
    let mut files = sortie_trees::sources();
    files.extend(Sources::read(FOLDER).unwrap());
    Arena::new(&Scenario::read(files.get("scenario_1").unwrap()).unwrap(), &files, &Options::default())
        .unwrap()
}

fn fly_to_the_end(mut arena: Arena) {
    let before = arena.summary();
    let late =
        |arena: &Arena| arena.bodies().iter().find(|body| body.name() == Some("late")).unwrap().clone();
    assert_eq!(late(&arena).fate(), Fate::Expected);
    while !arena.is_over() {
        arena.step();
    }
    assert_eq!(arena.steps(), 400);
    assert!(arena.summary().hits > before.hits, "the fight goes on");
    assert!(late(&arena).fate() != Fate::Expected && late(&arena).ship().ammo <= 7, "the script goes on");
}

#[test]
fn a_tree_and_a_scenario_of_format_1_open_and_fly() {
    fly_to_the_end(start());
}

/// It is `scenario_1` after five seconds.
#[test]
fn a_snapshot_of_format_1_opens_and_flies_on() {
    let snapshot = Snapshot::open(format!("{FOLDER}/battle_1.snapshot")).unwrap();
    let (arena, report) = Arena::resume(&snapshot, &Sources::new(), &Options::default()).unwrap();
    assert_eq!((report.restarted, report.problems.errors().count()), (0, 0), "{report}");
    assert_eq!((arena.time(), arena.bodies().len()), (5.0, 20));
    assert!(
        arena.engine().agents().any(|agent| arena.engine().running_tasks(agent).any(|task| task == "Chase"))
    );
    fly_to_the_end(arena);
}
