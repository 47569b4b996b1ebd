//! Battles of any size at the density of the stock `armada`.

use std::fmt::Write;

use sortie_arena::{Arena, Options, Scenario, Snapshot};

/// Ships in a squadron, its carrier included if it has one.
const SQUADRON: usize = 50;
/// Metres between neighbouring squadrons.
const PITCH: i32 = 800;
/// By now the fleets have closed, most ships are in a dogfight, and nearly all are still alive.
const MID_FIGHT_SECONDS: f64 = 15.0;

/// Returns the text of a scenario with two walls of squadrons, face to face. `ships` must be a multiple of 100.
pub(crate) fn scenario(ships: usize) -> String {
    let squadrons = (ships / (2 * SQUADRON)) as i32;
    let columns = (1..).find(|columns| columns * columns >= squadrons).unwrap();
    let (mut carriers, mut fighters) = (String::new(), String::new());
    for (team, side) in [("blue", -1), ("red", 1)] {
        for index in 0..squadrons {
            let [y, z] =
                [index / columns, index % columns].map(|place| (2 * place + 1 - columns) * PITCH / 2);
            let (class, size) = if index % 10 == (index / 10 * 3 + 4) % 10 {
                let at = (side * 1800, y, z);
                writeln!(carriers, r#"        Ship(team: "{team}", class: "carrier", at: {at:?}),"#).unwrap();
                ("scrambler", "flights: 7, flight_size: 7")
            } else {
                ("fighter", "flights: 10")
            };
            let (at, goal) = ((side * 600, y, z), (-side * 300, y, z));
            let place = format!("at: {at:?}, goal: {goal:?}, speed: 60, scatter: 400");
            writeln!(
                fighters,
                r#"        Squadron(team: "{team}", class: "{class}", tree: "{class}", {place}, {size}),"#
            )
            .unwrap();
        }
    }
    let header = "version: 1, seed: 7, step: 0.05, seconds: 90";
    format!(
        "Scenario(\n    {header},\n    ships: [\n{carriers}    ],\n    squadrons: [\n{fighters}    ],\n)\n"
    )
}

pub(crate) fn start(scenario: &str, options: &Options) -> Arena {
    let files = sortie_trees::sources().with("battle", scenario);
    Arena::new(&Scenario::read(files.get("battle").unwrap()).unwrap(), &files, options).unwrap()
}

pub(crate) fn mid_fight(ships: usize) -> Snapshot {
    let mut arena = start(&scenario(ships), &Options::default());
    while arena.time() < MID_FIGHT_SECONDS {
        arena.step();
    }
    arena.snapshot()
}

pub(crate) fn resume(snapshot: &Snapshot, threads: usize) -> Arena {
    Arena::resume(snapshot, &sortie::Sources::new(), &Options::default().with_threads(threads)).unwrap().0
}
