//! The cost of the tree itself: `cargo bench --bench guard [-- --json]`. See docs/speed.md.

mod contenders;

use std::time::Duration;

use contenders::{CONTENDERS, TIMED_TICKS};
use sortie_tests::heap;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const ROUNDS: usize = 20;

fn main() {
    let is_json = std::env::args().any(|arg| arg == "--json");
    if !is_json {
        println!("{:<10}{:>8}{:>9}{:>9}{:>9}  checksum", "contender", "agents", "ns", "x hand", "bytes");
    }
    // The best time so far for each tick. A tick does the same work in every round.
    let mut best = [[[Duration::MAX; TIMED_TICKS]; CONTENDERS.len()]; SIZES.len()];
    let mut checksums = [const { [const { String::new() }; CONTENDERS.len()] }; SIZES.len()];
    // Contenders and sizes take turns, so that noise on the machine affects all of them equally.
    for round in 0..ROUNDS {
        for (size, agents) in SIZES.into_iter().enumerate() {
            for (index, (contender, new)) in CONTENDERS.iter().enumerate() {
                if should_sample(agents, contender, round) {
                    let (times, checksum) = contenders::play(&mut *new(agents), agents);
                    best[size][index].iter_mut().zip(times).for_each(|(best, time)| *best = time.min(*best));
                    checksums[size][index] = checksum;
                }
            }
        }
    }
    let best = best.map(|size| size.map(|ticks| ticks.iter().sum::<Duration>()));
    for (size, agents) in SIZES.into_iter().enumerate() {
        for (index, (contender, new)) in CONTENDERS.iter().enumerate() {
            let ns = best[size][index].as_nanos() as f64 / (agents * TIMED_TICKS) as f64;
            let (bytes, checksum) = (bytes_per_agent(*new, agents), &checksums[size][index]);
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

/// Returns whether to sample a contender in this round. Both sides of a ratio get equally many samples. Above
/// 10,000 agents the other libraries are in no ratio and take seconds, so they run once.
fn should_sample(agents: usize, contender: &str, round: usize) -> bool {
    agents <= 10_000 || round == 0 || !matches!(contender, "bonsai" | "bhv")
}

/// Returns the heap bytes per agent after a game, excluding the fixed cost measured with one agent.
fn bytes_per_agent(new: contenders::New, agents: usize) -> f64 {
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
