//! Real trees, after hours of play: `cargo bench --bench colony [-- [--json] [CASE..]]`. See docs/speed.md.

mod query;
mod recording;
mod services;
mod world;

use std::time::Duration;

use sortie_tests::heap;
use world::hand::Hand;
use world::ours::Sortie;
use world::{Case, Contender, TIMED_TICKS};

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

const AGENTS: usize = 10_000;
const ROUNDS: usize = 7;
const CONTENDERS: [&str; 3] = ["hand", "crowd", "single"];

struct Row {
    case: &'static str,
    contender: &'static str,
    agents: usize,
    /// Nanoseconds per agent.
    ns: f64,
    /// The `ns` of the baseline that this row is compared with.
    baseline_ns: f64,
    bytes: Option<f64>,
    /// For a recording, its size and the frames that it lacks.
    checksum: Option<String>,
}

/// Returns whether to run a case. All cases run unless the command line names some.
fn is_wanted(case: &str) -> bool {
    let named: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    named.is_empty() || named.iter().any(|named| named == case)
}

fn main() {
    let is_json = std::env::args().any(|arg| arg == "--json");
    if !is_json {
        println!("{:<16}{:<10}{:>9}{:>8}{:>8}  checksum", "case", "contender", "ns", "ratio", "bytes");
    }
    for Row { case, contender, agents, ns, baseline_ns, bytes, checksum } in
        ticks().into_iter().chain(queries()).chain(services::rows()).chain(recording::rows())
    {
        let ratio = ns / baseline_ns;
        if is_json {
            let row = serde_json::json!({
                "case": case, "contender": contender, "agents": agents, "ns": ns, "ratio": ratio, "bytes": bytes, "checksum": checksum,
            });
            println!("{row}");
        } else {
            let (bytes, checksum) =
                (bytes.map(|bytes| format!("{bytes:.0}")).unwrap_or_default(), checksum.unwrap_or_default());
            println!("{case:<16}{contender:<10}{ns:>9.1}{ratio:>8.2}{bytes:>8}  {checksum}");
        }
    }
}

/// Plays one game. Returns its tick times, its checksum, and the heap bytes held afterwards.
fn play(case: Case, contender: &str, agents: usize) -> ([Duration; TIMED_TICKS], String, isize) {
    fn play<C: Contender>(new: impl FnOnce() -> C) -> ([Duration; TIMED_TICKS], String, isize) {
        let (((times, checksum), _contender), heap) = heap::measure(|| {
            let mut contender = new();
            (contender.play(), contender)
        });
        (times, checksum, heap.kept)
    }
    if contender == "hand" {
        play(|| Hand::new(case, agents))
    } else {
        play(|| Sortie::new(case, agents, contender == "crowd"))
    }
}

fn ticks() -> Vec<Row> {
    let all: Vec<_> = Case::ALL
        .into_iter()
        .filter(|case| is_wanted(case.0))
        .flat_map(|case| CONTENDERS.map(|contender| (case, contender)))
        .collect();
    let mut best = vec![([Duration::MAX; TIMED_TICKS], String::new(), 0); all.len()];
    // Contenders take turns, so that noise affects all of them equally. A tick does the same work in every round.
    for _ in 0..ROUNDS {
        for (&((_, case), contender), best) in std::iter::zip(&all, &mut best) {
            let (times, checksum, bytes) = play(case, contender, AGENTS);
            *best = (std::array::from_fn(|tick| times[tick].min(best.0[tick])), checksum, bytes);
        }
    }
    let ns =
        |row: usize| best[row].0.iter().sum::<Duration>().as_nanos() as f64 / (AGENTS * TIMED_TICKS) as f64;
    let rows = all.iter().enumerate().map(|(row, &((name, case), contender))| {
        let (hand, (_, checksum, bytes)) = (row - row % CONTENDERS.len(), best[row].clone());
        assert_eq!(checksum, best[hand].1, "{contender} disagrees with the hand-written code on {name}");
        // Subtracts the fixed cost of the trees, and the bodies, which belong to the game.
        let bytes =
            (bytes - play(case, contender, 3).2) as f64 / AGENTS as f64 - size_of::<world::Body>() as f64;
        Row {
            case: name,
            contender,
            agents: AGENTS,
            ns: ns(row),
            baseline_ns: ns(hand),
            bytes: Some(bytes),
            checksum: Some(checksum),
        }
    });
    rows.collect()
}

fn queries() -> Vec<Row> {
    if !is_wanted("query") {
        return Vec::new();
    }
    let mut all = CONTENDERS.map(|contender| (query::Query::new(contender, AGENTS), Vec::new()));
    // Contenders take turns, so that noise affects all of them equally.
    for _ in 0..TIMED_TICKS {
        all.iter_mut().for_each(|(query, times)| times.push(query.frame()));
    }
    let results = all.map(|(query, mut times)| {
        times.sort();
        (times[times.len() / 2].as_nanos() as f64 / AGENTS as f64, query.checksum())
    });
    let (baseline_ns, by_hand) = results[0].clone();
    let rows = std::iter::zip(CONTENDERS, results).map(|(contender, (ns, checksum))| {
        assert_eq!(checksum, by_hand, "{contender} disagrees with the hand-written code on query");
        Row {
            case: "query",
            contender,
            agents: AGENTS,
            ns,
            baseline_ns,
            bytes: None,
            checksum: Some(checksum),
        }
    });
    rows.collect()
}
