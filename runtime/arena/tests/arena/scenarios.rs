use proptest::prelude::*;
use sortie::Source;
use sortie_arena::{Arena, ArenaHost, EventKind, Kind, Options, Scenario};

use crate::{arena, files, fly};

const SHIP: &str = r#"team: "a", class: "fighter", at: (0, 0, 0)"#;

fn mistakes(fields: &str) -> Vec<String> {
    let problems = Scenario::check(
        &Source::new("test", format!("Scenario({})", fields.replace("SHIP", SHIP))),
        &files(),
    );
    problems
        .iter()
        .map(|problem| format!("{} / {}", problem.message, problem.help.clone().unwrap_or_default()))
        .collect()
}

#[test]
fn the_stock_files_have_no_errors_or_warnings() {
    let stock = sortie_trees::sources();
    let problems = sortie::check(&stock, sortie_drones::leaves::<ArenaHost>().manifest());
    assert!(problems.is_empty(), "{problems}");
    for source in stock.iter().filter(|source| Scenario::is_scenario(source)) {
        assert!(Scenario::check(source, &stock).is_empty(), "{}", Scenario::check(source, &stock));
    }
}

#[test]
fn every_unknown_name_is_reported_at_once_with_its_place_and_the_nearest() {
    let text = "Scenario(ships: [\n  Ship(name: \"prize\", team: \"a\", class: \"figter\", at: (0, 0, 0)),\n  Ship(team: \"b\", class: \"bomber\", at: (90, 0, 0),\n       tree: \"bomer\", mission: \"prise\"),\n])";
    let problems = Scenario::check(&Source::new("test", text), &files());
    let found: Vec<_> = problems
        .iter()
        .map(|problem| (problem.line(), problem.column(), problem.help.as_deref().unwrap()))
        .collect();
    assert_eq!(
        found,
        [
            (2, 41, "did you mean `fighter`?"),
            (4, 14, "did you mean `bomber`?"),
            (4, 32, "did you mean `prize`?")
        ]
    );
}

#[test]
fn each_mistake_names_its_cause_or_limit() {
    let cases = [
        ("version: 2", "version"),
        ("step: 0", "0.001"),
        ("seconds: 1e9", "1000000"),
        ("seconds: 1e6, step: 0.001", "limit of 100000000 steps"),
        (r#"ships: [Ship(team: "a", class: "fighter")]"#, "`at`"),
        (r#"ships: [Ship(team: "a", class: "fighter", at: (1e30, 0, 0))]"#, "1000000"),
        ("ships: [Ship(SHIP, heading: (0, 0, 0))]", "points nowhere"),
        ("ships: [Ship(SHIP, speed: 101)]", "top speed"),
        ("ships: [Ship(SHIP, fule: 1)]", "`fuel`"),
        (r#"ships: [Ship(SHIP, tree: "skirmish")]"#, "unknown tree"),
        (r#"ships: [Ship(SHIP, name: "x"), Ship(SHIP, name: "x")]"#, "used twice"),
        (r#"ships: [Ship(SHIP, name: "x", mission: "x")]"#, "its own mission"),
        ("squadrons: [Squadron(SHIP, flights: 1000, flight_size: 1000)]", "limit of 250000"),
        ("squadrons: [Squadron(SHIP, flights: 0)]", "from 1 to 1000"),
        ("squadrons: [Squadron(SHIP, flights: 20, scatter: 10)]", "without touching"),
        ("swarms: [Swarm(SHIP, count: 100000, radius: 1)]", "limit of 1000 bodies"),
        ("swarms: [Swarm(SHIP, count: 2, radius: 100, goal: (0, 0, 0))]", "takes no `goal`"),
        ("asteroids: [Asteroid(at: (0, 0, 0), radius: -1)]", "radius"),
        ("fields: [Field(at: (0, 0, 0), half: (9, 9, 9), count: 1, max_radius: 1)]", "below `min_radius`"),
        (r#"classes: [Class(name: "x"), Class(name: "x")]"#, "given twice"),
        (r#"classes: [Class(name: "x", like: "bomer")]"#, "`bomber`"),
        (r#"classes: [Class(name: "x", shot_speed: 1)]"#, "limit of 60 s"),
        (r#"classes: [Class(name: "x", cruise: 500)]"#, "above its top speed"),
        (r#"classes: [Class(name: "x", hard_points: [HardPoint(at: (0, 0, 0))])]"#, "no hull"),
        (r#"classes: [Class(name: "a name that is far too long for a class")]"#, "30 bytes"),
        (r#"script: [Cue(after: 1, ship: "x", fuel: 0)]"#, "unknown ship"),
        (r#"ships: [Ship(SHIP, name: "x")], script: [Cue(after: 1, ship: "x")]"#, "changes nothing"),
        (
            r#"ships: [Ship(SHIP, name: "x")], script: [Cue(after: 1, ship: "x", member: 1, fuel: 0)]"#,
            "no member 1",
        ),
    ];
    for (fields, cause) in cases {
        let found = mistakes(fields);
        assert!(found.len() == 1 && found[0].contains(cause), "{fields}: {found:?}");
    }
}

#[test]
fn options_past_their_limits_are_refused() {
    let scenario = Scenario::read(&Source::new("empty", "Scenario()")).unwrap();
    let error = |options| Arena::new(&scenario, &files(), &options).unwrap_err().to_string();
    assert_eq!(
        error(Options::default().with_seconds(f64::NAN)),
        "seconds must be from 0 to 1000000, not NaN"
    );
    assert_eq!(error(Options::default().with_threads(0)), "threads must be from 1 to 256, not 0");
}

#[test]
fn a_broken_tree_stops_only_a_scenario_that_needs_it() {
    let files = files().with("prowl", "Tree(root: Chace)");
    let start =
        |name| Arena::new(&Scenario::read(files.get(name).unwrap()).unwrap(), &files, &Options::default());
    assert!(start("drills/pairs").unwrap().tree_problems().has_errors());
    assert!(start("skirmish").unwrap_err().to_string().contains("unknown node `Chace`"));
}

#[test]
fn ids_run_through_ships_squadrons_asteroids_and_hard_points() {
    let arena = arena(&format!(
        r#"asteroids: [Asteroid(at: (900, 0, 0), radius: 5)], squadrons: [Squadron({SHIP}, flights: 2, flight_size: 1)],
           ships: [Ship(team: "b", class: "mothership", at: (0, 900, 0))]"#
    ));
    let kinds: Vec<_> = arena.bodies().iter().map(|body| body.contact().kind).collect();
    assert_eq!(kinds[..5], [Kind::BigShip, Kind::Drone, Kind::Drone, Kind::Asteroid, Kind::HardPoint]);
    assert_eq!(arena.bodies()[2].squadron_and_flight(), Some((0, 1)));
}

#[test]
fn scattered_ships_stay_within_the_scatter_and_touch_nothing() {
    let mut arena = arena(&format!(
        "seconds: 0.05, asteroids: [Asteroid(at: (0, 0, 0), radius: 60)],
         squadrons: [Squadron({SHIP}, flights: 40, scatter: 100), Squadron({SHIP}, flights: 40, scatter: 100)]"
    ));
    assert!(arena.bodies().iter().all(|body| body.contact().at.length() <= 100.0));
    assert!(fly(&mut arena, EventKind::Collision).is_empty());
}

#[test]
fn a_squadron_without_scatter_starts_in_its_slots() {
    let mut arena = arena(&format!(
        r#"seconds: 3, squadrons: [Squadron({SHIP}, tree: "drone", heading: (1, 2, 3), flights: 4, flight_size: 6)]"#
    ));
    let start: Vec<_> = arena.bodies().iter().map(|body| body.contact().at).collect();
    fly(&mut arena, EventKind::Collision);
    assert!(arena.bodies().iter().zip(start).all(|(body, at)| body.contact().at.distance(at) < 0.1));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn extreme_numbers_within_the_limits_stay_finite(picks in prop::collection::vec(0usize..3, 12)) {
        let choices = [
            ["0.001", "0.05", "10"], ["0.01", "4", "10000"], ["0", "60", "10000"], ["0", "100", "100000"], ["0", "90", "100000"],
            ["0", "1000", "1000000"], ["0", "60", "100000"], ["2000", "10000", "100000"], ["0", "30", "1000000"], ["0", "60", "10000"],
            ["carrier", "fighter", "mothership"], ["drone", "interceptor", "bomber"],
        ];
        let [step, radius, cruise, thrust, turn, sight, range, shot, x, speed, like, tree] = std::array::from_fn(|index| choices[index][picks[index]]);
        let ship = format!(r#"class: "x", tree: "{tree}", speed: {speed}, goal: (0, 0, 0)"#);
        let mut arena = arena(&format!(
            r#"step: {step}, classes: [Class(name: "x", like: "{like}", radius: {radius}, cruise: {cruise}, top_speed: 10000, acceleration: {thrust},
               turn_rate: {turn}, sight: {sight}, gun_range: {range}, shot_speed: {shot}, strength: 1e9)],
               ships: [Ship(team: "a", class: "carrier", at: (0, 0, 0)), Ship(team: "a", {ship}, at: (0, 0, 0), fuel: 0), Ship(team: "b", {ship}, at: (0, 0, 0))],
               squadrons: [Squadron(team: "a", {ship}, at: ({x}, 0, 0), flights: 2, flight_size: 2)]"#
        ));
        (0..30).for_each(|_| arena.step());
        let pilots: Vec<_> = arena.bodies().iter().map(|body| arena.pilot(body.id())).collect();
        let state = format!("{:?} {:?} {pilots:?}", arena.bodies(), arena.projectiles());
        prop_assert!(!state.contains("NaN") && !state.contains("inf"), "{state}");
    }
}

#[test]
fn teams_that_look_alike_and_times_after_the_end_are_warned_of_and_still_fly() {
    let ship = |team: &str| {
        format!(r#"ships: [Ship(SHIP), Ship(team: "{team}", class: "fighter", at: (90, 0, 0))]"#)
    };
    let cue = |after: f64| {
        format!(
            r#"seconds: 2, ships: [Ship(name: "n", SHIP)], script: [Cue(after: {after}, ship: "n", fuel: 0)]"#
        )
    };
    let cases = [
        (ship("A"), r#""A" and "a" are different teams"#),
        (ship("a "), r#""a " and "a" are different teams"#),
        (ship(""), "no name"),
        (cue(2.0), "comes at 2 s, but the scenario ends at 2 s"),
        ("seconds: 2, ships: [Ship(SHIP, appears: 3)]".into(), "appears at 3 s"),
    ];
    for (fields, cause) in cases {
        assert!(matches!(&mistakes(&fields)[..], [only] if only.contains(cause)), "{:?}", mistakes(&fields));
        arena(&fields.replace("SHIP", SHIP)).step();
    }
    for fields in [ship("a"), ship("b"), cue(1.95)] {
        assert_eq!(mistakes(&fields), [""; 0]);
    }
}

#[test]
fn a_tree_that_weighs_an_unknown_class_is_warned_of_at_that_name() {
    let picker = r#"Tree(params: {"weights": {"dragon": 3}}, root: Sequence([
PickBestTarget(scoring: Scoring(classes: {"bomer": 2, "fighter": 1, "raider": 2, "hard_point": 2})),
KeepTarget(scoring: Scoring(classes: Param("weights")))]))"#;
    let trees = files().with("picker", picker).with("hunter", r#"Tree(root: Subtree(tree: "picker"))"#);
    let check = |tree: &str| {
        let text =
            format!(r#"Scenario(classes: [Class(name: "raider")], ships: [Ship({SHIP}, tree: "{tree}")])"#);
        Scenario::check(&Source::new("test", text), &trees)
    };
    let problems = check("hunter");
    assert!(!problems.has_errors(), "{problems}");
    let found =
        Vec::from_iter(problems.iter().map(|problem| (problem.source.name(), &picker[problem.span.range()])));
    assert_eq!(found, [("picker", r#""dragon""#), ("picker", r#""bomer""#)]);
    assert_eq!(problems[1].help.as_deref(), Some("did you mean `bomber`?"));
    assert!(check("gunner").is_empty());
}
