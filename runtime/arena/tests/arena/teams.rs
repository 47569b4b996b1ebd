//! Groups, which share vars, claims and `Send`, and alliances between teams.

use sortie::{Source, Value};
use sortie_arena::{Arena, EventKind, Options, Scenario, Snapshot, Team};

use crate::{files, fly};

/// A tree that adds 1 to a shared var, sends an event to its team, and counts the steps in which it receives that
/// event.
const ROLL_CALL: &str = r#"Tree(vars: {"heard": 0}, shared: {"present": 0}, root: Sequence([
    Add(var: Var("present"), amount: 1),
    Send(event: "ordered", to: Mates),
    Repeat(ForceSuccess(On(event: "ordered", child: Add(var: Var("heard"), amount: 1)))),
]))"#;

/// Only three ships attack at once.
const CLAIMER: &str = r#"Tree(shared: {"attacks": 0}, root: ReactiveFallback([
    Subtree(tree: "parts/stay_fit"),
    Claim(key: "attack", slots: 3, child: Sequence([
        Add(var: Var("attacks"), amount: 1),
        Send(event: "ordered", to: Mates),
        Subtree(tree: "prowl"),
    ])),
    On(event: "ordered", child: Drift),
    Subtree(tree: "parts/follow_orders"),
]))"#;

const POST: &str = r#"Tree(root: Fallback([Claim(key: "post", slots: 3, child: Drift), Stop]))"#;

fn start(fields: &str, threads: usize) -> Arena {
    let trees = files().with("roll_call", ROLL_CALL).with("claimer", CLAIMER).with("post", POST).with(
        "lander",
        r#"Tree(shared: {"present": 0}, root: Sequence([Add(var: Var("present"), amount: 1), Subtree(tree: "fighter")]))"#,
    );
    let scenario = Scenario::read(&Source::new("test", format!("Scenario({fields})"))).unwrap();
    Arena::new(&scenario, &trees, &Options::default().with_threads(threads)).unwrap()
}

/// Returns the number var `name` of each ship that has a tree.
fn numbers(arena: &Arena, name: &str) -> Vec<f64> {
    let number = |agent| match arena.engine().var(agent, name) {
        Some(Value::Number(number)) => number,
        other => panic!("`{name}` is {other:?}"),
    };
    arena.bodies().iter().filter_map(|body| body.agent()).map(number).collect()
}

#[test]
fn shared_vars_and_sends_stay_within_a_team() {
    let mut arena = start(
        r#"seconds: 1, ships: [
            Ship(team: "blue", class: "fighter", tree: "roll_call", at: (0, 0, 0)),
            Ship(team: "red", class: "fighter", tree: "roll_call", at: (0, 0, 100)),
            Ship(team: "blue", class: "fighter", tree: "roll_call", at: (0, 0, 200)),
        ]"#,
        1,
    );
    fly(&mut arena, EventKind::Shot);
    assert_eq!(numbers(&arena, "present"), [2.0, 1.0, 2.0]);
    assert_eq!(numbers(&arena, "heard"), [1.0, 0.0, 1.0]);
}

#[test]
fn each_team_has_all_the_slots_of_a_claim() {
    let mut arena = start(
        r#"squadrons: [Squadron(team: "blue", class: "fighter", tree: "post", at: (-800, 0, 0)),
                       Squadron(team: "red", class: "fighter", tree: "post", at: (800, 0, 0))]"#,
        1,
    );
    arena.step();
    let tasks = arena.bodies().iter().flat_map(|body| arena.engine().running_tasks(body.agent().unwrap()));
    assert_eq!(Vec::from_iter(tasks), ["Drift", "Drift", "Drift", "Stop", "Stop"].repeat(2));
}

#[test]
fn ships_that_appear_or_launch_later_are_in_their_teams_group() {
    let mut arena = start(
        r#"seconds: 40, classes: [Class(name: "carrier", rearm: 1)], ships: [
            Ship(team: "blue", class: "carrier", at: (0, 0, 0)),
            Ship(team: "blue", class: "fighter", tree: "lander", at: (100, 400, 0), fuel: 0.05),
            Ship(team: "blue", class: "fighter", tree: "roll_call", at: (0, 0, 5000), appears: 30),
            Ship(team: "red", class: "fighter", tree: "roll_call", at: (0, 0, -5000), appears: 30),
        ]"#,
        1,
    );
    assert_eq!(fly(&mut arena, EventKind::Launched).len(), 1);
    // The ship that landed has started its tree twice.
    assert_eq!(numbers(&arena, "present"), [3.0, 3.0, 1.0]);
}

#[test]
fn a_ship_that_gets_a_new_tree_stays_in_its_teams_group() {
    let mut arena = start(
        r#"squadrons: [Squadron(team: "blue", class: "fighter", tree: "post", at: (-800, 0, 0), flight_size: 2),
                       Squadron(team: "red", class: "fighter", tree: "post", at: (800, 0, 0), flight_size: 3)]"#,
        1,
    );
    arena.step();
    _ = arena.engine_mut().load(&files().with("post", ROLL_CALL));
    arena.step();
    assert_eq!(numbers(&arena, "present"), [2.0, 2.0, 3.0, 3.0, 3.0]);
}

/// The battle has enough ships to be flown on several threads.
#[test]
fn a_battle_with_claims_has_one_hash_on_any_threads_and_through_a_snapshot() {
    let fields = r#"seconds: 12, step: 0.1, squadrons: [
        Squadron(team: "blue", class: "fighter", tree: "claimer", at: (-400, 0, 0), goal: (0, 0, 0), flights: 14, scatter: 350),
        Squadron(team: "red", class: "fighter", tree: "claimer", at: (400, 0, 0), goal: (0, 0, 0), flights: 14, scatter: 350),
    ]"#;
    let finish = |mut arena: Arena| {
        fly(&mut arena, EventKind::Hit);
        assert!(arena.summary().hits > 0);
        arena.hash()
    };
    let mut broken = start(fields, 2);
    (0..60).for_each(|_| broken.step());
    let snapshot = Snapshot::from_bytes(&broken.snapshot().to_bytes()).unwrap();
    let (resumed, _) = Arena::resume(&snapshot, &files(), &Options::default().with_threads(3)).unwrap();
    assert_eq!([finish(broken), finish(resumed)], [finish(start(fields, 1)); 2]);
}

#[test]
fn with_groups_by_squadron_each_squadron_and_single_ship_is_a_group() {
    let fleet = r#"seconds: 1,
        ships: [Ship(team: "blue", class: "fighter", tree: "roll_call", at: (0, 0, 0))],
        squadrons: [Squadron(team: "blue", class: "fighter", tree: "roll_call", at: (0, 0, 500), flight_size: 2),
                    Squadron(team: "blue", class: "fighter", tree: "roll_call", at: (0, 0, 900), flight_size: 3)]"#;
    for (groups, present) in [("Team", [6.0; 6]), ("Squadron", [1.0, 2.0, 2.0, 3.0, 3.0, 3.0])] {
        let mut arena = start(&format!("groups: {groups}, {fleet}"), 1);
        fly(&mut arena, EventKind::Shot);
        assert_eq!(numbers(&arena, "present"), present);
        assert_eq!(numbers(&arena, "heard"), present.map(|ships| ships - 1.0));
    }
}

const ALLIED: &str = r#"seconds: 30, ships: [
    Ship(name: "foe", team: "red", class: "carrier", at: (9000, 0, 0)),
    Ship(team: "green", class: "carrier", at: (0, 0, 0)),
    Ship(team: "blue", class: "fighter", tree: "fighter", at: (100, 400, 0), fuel: 0.05),
    Ship(name: "lost", team: "blue", class: "fighter", at: (0, 0, 900)),
    Ship(name: "other", team: "red", class: "fighter", at: (9000, 0, 900)),
]"#;

#[test]
fn allies_share_carriers_and_losses_and_win_together() {
    let fought = |rest: &str| {
        let mut arena = start(&format!(r#"{ALLIED}, allies: [["blue", "green"]], {rest}"#), 1);
        (fly(&mut arena, EventKind::Recovered).len(), arena.winner(), arena.winners())
    };
    let lose = |name: &str| format!("Cue(after: 20, ship: {name:?}, structure: 0),");
    let together = (1, Some(Team(2)), vec![Team(1), Team(2)]);
    assert_eq!(fought(""), (1, None, vec![]));
    // Blue alone has lost as large a share as red.
    assert_eq!(fought(&format!("script: [{}{}]", lose("lost"), lose("other"))), together);
    assert_eq!(fought(&format!("decisive: true, script: [{}]", lose("foe"))), together);
}

#[test]
fn mistakes_in_allies_and_flat_carriers_are_named_at_their_place() {
    let deck = "zones: [Zone(approach: (0, 190, 0), touchdown: (0, 32, 0))]";
    for (fields, message) in [
        (r#"allies: [["blue", "gren"]]"#.to_owned(), "unknown team `gren`"),
        (
            r#"allies: [["blue", "green"], ["green", "red"]]"#.to_owned(),
            "the team `green` is in `allies` twice",
        ),
        (r#"allies: [["blue"]]"#.to_owned(), "the team `blue` has no ally in its list"),
        (
            format!(r#"flat: true, classes: [Class(name: "carrier", {deck})]"#),
            "`carrier` has no landing zone at y = 0",
        ),
    ] {
        let problems =
            Scenario::check(&Source::new("test", format!("Scenario({fields}, {ALLIED})")), &files());
        let text = problems.to_string();
        assert!(problems.iter().count() == 1 && text.contains(message) && text.contains(":1:"), "{text}");
    }
}
