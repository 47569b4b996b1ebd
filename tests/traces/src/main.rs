//! Prints what seeded random trees and expressions do, and how the stock battles go. `.ci/targets` runs it on each
//! platform, and compares the outputs.

mod battles;
mod dice;
mod formulas;
mod games;
mod record;

use record::Recorder;

const GAMES: u64 = 100;
const FORMULA_ROUNDS: u64 = 12;
const BATTLES: u64 = 6;

fn main() {
    std::panic::set_hook(Box::new(|panic| record::print(&panic.to_string())));
    let mut record = Recorder::default();
    (0..FORMULA_ROUNDS).for_each(|seed| formulas::work_out(seed, &mut record));
    (0..GAMES).for_each(|seed| games::play(seed, &mut record));
    let unused = record.unvisited(&sortie::Leaves::<games::Game>::new());
    assert!(unused.is_empty(), "no random tree has visited {unused:?}");
    (0..BATTLES).for_each(|seed| battles::fly(seed, &mut record));
    let stock = sortie_trees::sources();
    let scenarios: Vec<_> = stock.iter().filter(|file| sortie_arena::Scenario::is_scenario(file)).collect();
    scenarios.iter().for_each(|scenario| battles::fly_stock(scenario));
    record::print(&format!(
        "{GAMES} games, {BATTLES} battles, {} stock scenarios, {record}",
        scenarios.len()
    ));
}
