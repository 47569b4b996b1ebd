//! Checks that loading and reloading scale with a tree's size: `cargo bench --bench loading`. See docs/speed.md.

use std::time::{Duration, Instant};

use sortie::{Engine, Host, Leaves, Sources};
use sortie_tests::heap;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const REPETITIONS: usize = 7;

struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

/// Returns the text of a commented tree of just under `nodes` nodes, in branches of five. Branches are numbered
/// from `first`, so a different `first` changes every branch.
fn tree(nodes: usize, first: usize) -> String {
    let branch = |number: usize| {
        format!(
            "    // Branch {number}.\n    Sequence([Compare(left: Var(\"n\"), op: Less, right: {number}), \
             Cooldown(seconds: 2, child: Wait(seconds: {number})), Add(var: Var(\"n\"), amount: 1)]),\n"
        )
    };
    format!(
        "Tree(vars: {{\"n\": 0}}, root: Fallback([\n{}]))",
        (first..first + (nodes - 1) / 5).map(branch).collect::<String>()
    )
}

/// Parses, checks and compiles `text`, and starts an agent on it.
fn load(text: &str) -> Engine<Game> {
    let mut engine = Engine::new(Leaves::new());
    assert!(!engine.load(&Sources::new().with("main", text)).problems.has_errors());
    let id = engine.spawn("main").expect("the tree is valid");
    engine.tick(id, (), &(), 0.1);
    engine
}

fn main() {
    let mut best = [[Duration::MAX; 2]; SIZES.len()];
    for _ in 0..REPETITIONS {
        for (nodes, [loading, reloading]) in std::iter::zip(SIZES, &mut best) {
            let (old, new) = (tree(nodes, 1), tree(nodes, 1_000_000));
            let began = Instant::now();
            let mut engine = load(&old);
            *loading = began.elapsed().min(*loading);
            let began = Instant::now();
            let report = engine.load(&Sources::new().with("main", new));
            *reloading = began.elapsed().min(*reloading);
            assert_eq!(report.went_on, 1, "{report}");
        }
    }
    println!("{:>8}{:>10}{:>11}{:>10}", "nodes", "load ms", "reload ms", "peak MB");
    for (nodes, times) in std::iter::zip(SIZES, best) {
        let ([loading, reloading], text) = (times.map(|time| time.as_secs_f64() * 1e3), tree(nodes, 1));
        let megabytes = heap::measure(|| load(&text)).1.peak as f64 / 1e6;
        println!("{nodes:>8}{loading:>10.1}{reloading:>11.1}{megabytes:>10.1}");
    }
}
