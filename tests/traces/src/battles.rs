//! The stock scenarios, and short battles between the stock trees and random trees of drone leaves.

use glam::Quat;
use sortie::{Source, Sources};
use sortie_arena::{Arena, Options, Scenario, Snapshot};
use xxhash_rust::xxh3::xxh3_64;

use crate::dice::{Dice, Rule};
use crate::record::{Recorder, print};

const PARENTS: &[&str] = &[
    "Sequence([@, @])",
    "Fallback([@, @, @])",
    "Race([@, @])",
    "RandomChoice([@, @])",
    "ReactiveFallback([@, @])",
    "Timeout(seconds: 2, child: @)",
];

const LEAVES: &[&str] = &[
    "Sequence([PickBestTarget, Parallel([Chase, FireAtIntercept])])",
    "Sequence([PickWeightedTarget, CloseIn, FlyAway])",
    "FlyToGoal(within: 50)",
    "FlyTo(point: (0, 200, 0))",
    "Flee(from: (0, 0, 0), beyond: 500)",
    "FollowLeader",
    "DodgeMissile",
    "EnemyInCone",
    "Sequence([ChooseHome, ChooseLandingZone, FlyToApproach])",
];

const SCENARIO: &str = r#"Scenario(
    version: 1, step: 0.05, seconds: 10,
    ships: [Ship(name: "carrier", team: "red", class: "carrier", at: (500, -250, 300), heading: (1, 0, 1), speed: 5)],
    squadrons: [
        Squadron(team: "blue", class: "fighter", tree: "STOCK", at: (-400, 0, 0), goal: (400, 0, 0), flight_size: 3, scatter: 80),
        Squadron(team: "red", class: "fighter", tree: "random", at: (400, 0, 0), goal: (-400, 0, 0), flight_size: 3, scatter: 80),
    ],
    asteroids: [Asteroid(at: (-200, 10, 0), radius: 60)],
)"#;

pub(crate) fn fly(seed: u64, record: &mut Recorder) {
    print(&format!("battle {seed}"));
    let mut dice = Dice::new(seed);
    let root = dice.expand("@", &[Rule { mark: '@', nestings: PARENTS, ends: LEAVES }], 3);
    let random = format!(r#"Tree(root: ReactiveFallback([Subtree(tree: "stay_alive"), {root}]))"#);
    let stock = ["fighter", "bomber", "interceptor", "scrambler"][seed as usize % 4];
    let scenario =
        Scenario::read(&Source::new("battle", SCENARIO.replace("STOCK", stock))).expect("it is sound");
    let trees = sortie_trees::sources().with("random", random);
    let options = Options::default().with_seed(seed).with_rotation(Quat::from_xyzw(0.1, 0.7, -0.1, 0.7));
    let mut arena = Arena::new(&scenario, &trees, &options).expect("its trees are sound");
    let engine = arena.engine_mut();
    engine.observe(engine.agents().collect::<Vec<_>>());
    engine.set_profiling(true);
    while !arena.is_over() {
        arena.step();
        record.traces(arena.engine_mut());
    }
    record.profile(arena.engine());
}

/// A stock scenario other than the default stops once its bodies have taken this many steps in all.
const MAX_BODY_STEPS: u64 = 150_000;

/// Flies a stock scenario, and prints its hash as it goes. Halfway, it goes on from a saved snapshot. Platforms that
/// print the same have saved the same bytes, so each has in effect gone on from the others' snapshot.
pub(crate) fn fly_stock(source: &Source) {
    let (scenario, options) = (Scenario::read(source).expect("it is sound"), Options::default());
    let mut arena = Arena::new(&scenario, &sortie_trees::sources(), &options).expect("its trees are sound");
    let is_whole = source.name() == sortie_trees::DEFAULT_SCENARIO;
    let limit = if is_whole { u64::MAX } else { MAX_BODY_STEPS / arena.bodies().len() as u64 };
    let steps = arena.total_steps().min(limit);
    while !arena.is_over() && arena.steps() < steps {
        arena.step();
        let now = arena.steps();
        if now == steps / 2 {
            let bytes = arena.snapshot().to_bytes();
            print(&format!("{} saves {} bytes: {:016x}", source.name(), bytes.len(), xxh3_64(&bytes)));
            let saved = Snapshot::from_bytes(&bytes).expect("it is whole");
            arena = Arena::resume(&saved, &Sources::new(), &options).expect("it is sound").0;
        }
        if now.is_multiple_of(steps.div_ceil(10)) || now == steps {
            print(&format!(
                "{} at step {now} of {}: {:016x}",
                source.name(),
                arena.total_steps(),
                arena.hash()
            ));
        }
    }
}
