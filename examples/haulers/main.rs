//! A colony whose leaves change the world at once. It ships as one file, and takes mods:
//! `cargo run --example haulers [MOD_FOLDER]...`, such as `examples/haulers/mods/tea_break`.

mod colony;

use colony::{Colony, Game, Hauler, Turn};
use sortie::{AgentId, AgentOptions, Engine, Error, Report, Sources};

/// A mod can keep the haulers from ever finishing, so the day has an end.
const SECONDS_A_DAY: u32 = 600;

fn main() -> Result<(), Error> {
    let mut engine = Engine::new(colony::leaves());
    eprintln!("{}", engine.load_or_watch(sortie::embed!("haulers/trees")));
    for folder in std::env::args().skip(1) {
        match add_mod(&mut engine, &folder) {
            Ok(report) => eprintln!("{report}"),
            Err(error) => eprintln!("{error}"),
        }
    }

    let (ids, mut colony) = settle(&mut engine)?;
    for second in 1..=SECONDS_A_DAY {
        if let Some(report) = engine.update() {
            eprintln!("{report}");
        }
        step(&mut engine, &ids, &mut colony);
        if colony.items.iter().all(Option::is_none) {
            println!("after {second} s, all are stored");
            return Ok(());
        }
    }
    println!("the day ends with {} items out", colony.items.iter().flatten().count());
    Ok(())
}

fn add_mod(engine: &mut Engine<Game>, folder: &str) -> Result<Report, Error> {
    engine.add_mod(folder, &Sources::read(folder)?)
}

/// Creates three haulers at the store, each with its own pace, and the items that they are to bring in.
fn settle(engine: &mut Engine<Game>) -> Result<(Vec<AgentId>, Colony), Error> {
    let mut colony = Colony { items: [3.0, -4.0, 7.0, 9.0, -12.0].map(Some).into(), ..Colony::default() };
    let mut ids = Vec::new();
    for pace in [1.0, 1.5, 2.0] {
        ids.push(engine.spawn_with("hauler", &AgentOptions::new().with_var("pace", pace))?);
        colony.haulers.push(Hauler { at: 0.0, item: None, is_carrying: false });
    }
    Ok((ids, colony))
}

/// Gives each hauler a turn of one second, in order.
fn step(engine: &mut Engine<Game>, ids: &[AgentId], colony: &mut Colony) {
    for (me, &id) in ids.iter().enumerate() {
        engine.tick(id, Turn { me, colony }, &(), 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start() -> (Engine<Game>, Vec<AgentId>, Colony) {
        let mut engine = Engine::new(colony::leaves());
        assert!(engine.load(&sortie::embed!("haulers/trees").sources()).problems.is_empty());
        let (ids, colony) = settle(&mut engine).unwrap();
        (engine, ids, colony)
    }

    fn reserved(colony: &Colony) -> Vec<usize> {
        colony.haulers.iter().filter_map(|hauler| hauler.item).collect()
    }

    #[test]
    fn each_hauler_sees_what_the_last_did_in_the_order_given() {
        for (order, expected) in [([0, 1, 2], [0, 1, 2]), ([2, 0, 1], [1, 2, 0])] {
            let (mut engine, ids, mut colony) = start();
            for me in order {
                engine.tick(ids[me], Turn { me, colony: &mut colony }, &(), 1.0);
            }
            assert_eq!(reserved(&colony), expected);
        }
    }

    #[test]
    fn no_two_haulers_share_an_item_as_a_mod_comes_and_goes() {
        let (mut engine, ids, mut colony) = start();
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/haulers/mods/tea_break");
        for second in 0..40 {
            match second {
                2 => assert_eq!(add_mod(&mut engine, folder).unwrap().went_on, 3),
                12 => assert_eq!(engine.remove_mod(folder).unwrap().changed, ["hauler"]),
                _ => {}
            }
            step(&mut engine, &ids, &mut colony);
            let items = reserved(&colony);
            assert!(items.iter().all(|item| items.iter().filter(|other| *other == item).count() == 1));
        }
        assert_eq!(colony.items, [None; 5]);
    }
}
