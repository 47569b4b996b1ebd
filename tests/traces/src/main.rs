//! Prints what seeded random trees do, in a small game and in battles. `.ci/targets` runs it natively and
//! under Node, and compares the two.

mod battles;
mod dice;
mod games;
mod record;

use record::Recorder;

const GAMES: u64 = 100;
const BATTLES: u64 = 6;

fn main() {
    std::panic::set_hook(Box::new(|panic| record::print(&panic.to_string())));
    let mut record = Recorder::default();
    (0..GAMES).for_each(|seed| games::play(seed, &mut record));
    let unused = record.unvisited(&sortie::Leaves::<games::Game>::new());
    assert!(unused.is_empty(), "no random tree has visited {unused:?}");
    (0..BATTLES).for_each(|seed| battles::fly(seed, &mut record));
    record::print(&format!("{GAMES} games, {BATTLES} battles, {record}"));
}
