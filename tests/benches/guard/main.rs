//! The cost of the tree itself: `cargo bench --bench guard [-- --json]`. See docs/speed.md.

mod contenders;

use std::time::Duration;

use contenders::{CONTENDERS, TIMED_TICKS};
use sortie_tests::heap;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

/// Each size with its repetitions.
const SIZES: [(usize, usize); 3] = [(1_000, 40), (10_000, 12), (100_000, 3)];

fn main() {
    let is_json = std::env::args().any(|arg| arg == "--json");
    if !is_json {
        println!("{:<10}{:>8}{:>9}{:>9}{:>9}  checksum", "contender", "agents", "ns", "x hand", "bytes");
    }
    let mut best = [[Duration::MAX; CONTENDERS.len()]; SIZES.len()];
    let mut checksums = [const { [const { String::new() }; CONTENDERS.len()] }; SIZES.len()];
    // Contenders and sizes take turns, so that a noisy spell on the machine falls on all alike.
    let rounds = SIZES[0].1;
    for round in 0..rounds {
        for (size, (agents, _)) in
            SIZES.into_iter().enumerate().filter(|(_, (_, repetitions))| round % (rounds / repetitions) == 0)
        {
            for (index, (_, new)) in CONTENDERS.iter().enumerate() {
                let (time, checksum) = contenders::play(&mut *new(agents), agents);
                (best[size][index], checksums[size][index]) = (time.min(best[size][index]), checksum);
            }
        }
    }
    for (size, (agents, _)) in SIZES.into_iter().enumerate() {
        for (index, (contender, new)) in CONTENDERS.iter().enumerate() {
            let ns = best[size][index].as_nanos() as f64 / (agents * TIMED_TICKS) as f64;
            let (bytes, checksum) = (bytes_an_agent(*new, agents), &checksums[size][index]);
            assert_eq!(checksum, &checksums[size][0], "{contender} disagrees with the hand-written code");
            if is_json {
                println!(
                    "{}",
                    serde_json::json!({"contender": contender, "agents": agents, "ns": ns, "bytes": bytes, "checksum": checksum})
                );
            } else {
                let ratio = best[size][index].div_duration_f64(best[size][0]);
                println!("{contender:<10}{agents:>8}{ns:>9.1}{ratio:>9.2}{bytes:>9.1}  {checksum}");
            }
        }
    }
}

/// The heap that the agents hold after a game, beyond what a single agent needs.
fn bytes_an_agent(new: contenders::New, agents: usize) -> f64 {
    let held = |agents: usize| {
        let (_, heap) = heap::measure(|| {
            let mut contender = new(agents);
            contenders::play(&mut *contender, agents);
            contender
        });
        heap.kept
    };
    (held(agents) - held(1)) as f64 / (agents - 1) as f64
}
