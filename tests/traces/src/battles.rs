//! Short battles between the stock trees and random trees of drone leaves.

use sortie::Source;
use sortie_arena::{Arena, Options, Scenario};

use crate::dice::Dice;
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
    let root = dice.node(3, PARENTS, LEAVES);
    let random = format!(r#"Tree(root: ReactiveFallback([Subtree(tree: "stay_alive"), {root}]))"#);
    let stock = ["fighter", "bomber", "interceptor", "scrambler"][seed as usize % 4];
    let scenario =
        Scenario::read(&Source::new("battle", SCENARIO.replace("STOCK", stock))).expect("it is sound");
    let (trees, options) =
        (sortie_trees::sources().with("random", random), Options::default().with_seed(seed));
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
