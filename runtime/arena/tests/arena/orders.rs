use sortie::dynamic::Behaviour;
use sortie::{Declaration, NodeKind, Source, Sources, Value};
use sortie_arena::{Arena, BodyId, EventKind, Options, Order, Scenario, Snapshot, Stance, Vec3};

use crate::{arena, files, fly, stock};

const FLEET: &str = r#"
    ships: [Ship(name: "flag", team: "a", class: "carrier", tree: "capital", at: (0, 0, 0)),
            Ship(name: "prize", team: "b", class: "fighter", at: (0, 0, -3000), structure: 0.1)],
    squadrons: [Squadron(name: "one", team: "a", class: "fighter", tree: "fighter", at: (-300, 0, 400), flight_size: 3),
                Squadron(name: "two", team: "a", class: "bomber", tree: "bomber", at: (-300, 0, -400), flight_size: 3)]"#;

fn problems(rest: &str) -> Vec<String> {
    let source = Source::new("test", format!("Scenario({FLEET}, {rest})"));
    Scenario::check(&source, &files()).iter().map(|problem| problem.message.clone()).collect()
}

fn leader(arena: &Arena, id: u64) -> Option<u64> {
    arena.pilot(BodyId(id))?.leader().map(|leader| leader.0)
}

#[test]
fn mistakes_in_wings_and_orders_are_named() {
    for (fields, message) in [
        (r#"wings: [Wing(name: "w", members: ["onee"])]"#, "unknown member `onee`"),
        (r#"wings: [Wing(name: "w", members: [])]"#, "a wing has 1 to 64 members, not 0"),
        (r#"wings: [Wing(name: "one", members: ["two"])]"#, "the name `one` is used twice"),
        (r#"wings: [Wing(name: "w", members: ["one", "one"])]"#, "`one` is already in a wing"),
        (r#"wings: [Wing(name: "w", members: ["one", "prize"])]"#, "`prize` is of another team"),
        (r#"wings: [Wing(name: "w", members: ["w"])]"#, "`w` lies within itself"),
        (r#"wings: [Wing(name: "w", members: ["one"], mission: "one")]"#, "`one` is its own mission target"),
        (r#"script: [Cue(after: 1, ship: "one", route: [])]"#, "a route has 1 to 1000 points, not 0"),
        (
            r#"script: [Cue(after: 1, ship: "one", goal: (0, 0, 0), route: [(1, 1, 1)])]"#,
            "both a `goal` and a `route`",
        ),
    ] {
        let found = problems(fields);
        assert!(found.len() == 1 && found[0].contains(message), "{fields}: {found:?}");
    }
}

#[test]
fn check_warns_of_an_order_that_will_not_be_obeyed() {
    let cue = |fields: &str| problems(&format!("script: [Cue(after: 1, {fields})]"));
    assert_eq!(
        cue(r#"ship: "flag", recall: true"#),
        ["the tree `capital` will not land when it is recalled"]
    );
    assert_eq!(cue(r#"ship: "prize", goal: (0, 0, 0)"#), ["a ship without a tree will not fly to its goal"]);
    assert!(cue(r#"ship: "one", member: 1, goal: (0, 0, 0)"#)[0].starts_with("a follower keeps to its slot"));
    assert!(cue(r#"ship: "one", mission: "prize", stance: Defensive, recall: true"#).is_empty());
    let courier =
        format!("Scenario({})", FLEET.replace(r#"tree: "bomber""#, r#"tree: "courier", mission: "prize""#));
    let warnings = Scenario::check(&Source::new("test", courier), &files()).to_string();
    assert!(warnings.contains("the tree `courier` will not attack its mission"), "{warnings}");
}

#[test]
fn a_member_with_a_mission_leaves_its_wing_and_rejoins_it_afterwards() {
    let mut arena = arena(&format!(
        r#"seconds: 10, {FLEET}, wings: [Wing(name: "w", members: ["flag", "one", "two"], goal: (9000, 0, 0))]"#
    ));
    fly(&mut arena, EventKind::Shot);
    assert_eq!([2, 5].map(|id| leader(&arena, id)), [Some(0); 2]);
    assert!(arena.order(BodyId(3), &Order::Mission(Some(BodyId(1)))));
    (0..100).for_each(|_| arena.step());
    assert_eq!([2, 3, 5].map(|id| leader(&arena, id)), [None, Some(2), Some(0)]);
    (0..3000).for_each(|_| arena.step());
    assert!(!arena.bodies()[1].is_alive() && (2..5).any(|id| leader(&arena, id) == Some(0)));
    assert!(
        (2..5).all(|id| arena.bodies()[id].contact().at.distance(arena.bodies()[0].contact().at) < 700.0)
    );
}

#[test]
fn the_api_orders_a_whole_wing_and_refuses_invalid_orders() {
    let mut arena =
        arena(&format!(r#"{FLEET}, wings: [Wing(name: "w", members: ["one", "two"], mission: "prize")]"#));
    assert!(
        arena.order_wing("w", &Order::Stance(Stance::Passive))
            && arena.order_wing("w", &Order::Goal(Vec3::Y))
    );
    let is_told = |id: usize| {
        let ship = arena.bodies()[id].ship();
        (ship.stance, ship.goal, ship.mission) == (Stance::Passive, Some(Vec3::Y), None)
    };
    assert!((2..8).all(is_told) && !is_told(0));
    for order in [Order::Goal(Vec3::NAN), Order::Route(Vec::new()), Order::Mission(Some(BodyId(99)))] {
        assert!(!arena.order(BodyId(2), &order));
    }
    assert!(!arena.order_wing("one", &Order::Recall(true)) && !arena.order(BodyId(99), &Order::Recall(true)));
}

#[test]
fn a_patrol_goes_on_to_the_same_point_after_a_fight() {
    let mut arena = arena(
        r#"ships: [Ship(team: "a", class: "fighter", tree: "fighter", at: (0, 0, 0), route: [(300, 0, 0), (3000, 0, 0), (0, 0, 3000)]),
                   Ship(team: "b", class: "fighter", at: (1800, 0, 700), structure: 0.3)]"#,
    );
    while arena.bodies()[1].is_alive() && !arena.is_over() {
        arena.step();
    }
    assert_eq!(arena.bodies()[0].ship().goal, Some(Vec3::X * 3000.0));
    fly(&mut arena, EventKind::Shot);
    assert_eq!(arena.bodies()[0].ship().goal, Some(Vec3::Z * 3000.0));
}

#[test]
fn an_escort_stays_with_the_squadron_when_its_first_ship_is_lost() {
    let mut arena = arena(&format!(
        r#"seconds: 1, {FLEET}, script: [Cue(after: 0, ship: "one", mission: "two"), Cue(after: 0.5, ship: "two", member: 0, structure: 0)]"#
    ));
    fly(&mut arena, EventKind::Shot);
    assert_eq!(arena.bodies()[2].ship().mission, Some(BodyId(6)));
}

#[test]
fn a_fleet_action_resumes_exactly_from_a_snapshot() {
    let mut arena = stock("fleet_action", &Options::default().with_step(0.1));
    while !arena.events().iter().any(|event| event.kind == EventKind::Recovered) {
        arena.step();
    }
    let snapshot = Snapshot::from_bytes(&arena.snapshot().to_bytes()).unwrap();
    let (mut twin, _) = Arena::resume(&snapshot, &Sources::new(), &Options::default()).unwrap();
    for _ in 0..300 {
        arena.step();
        twin.step();
    }
    assert_eq!(arena.hash(), twin.hash());
}

/// Runs a bomber on `tree` for 2 s, during which it is shot once and gets an order at 1 s. Returns its vars.
fn vars_after_a_hit_and_an_order(think: f64, tree: &str) -> Vec<(String, Value)> {
    let scene = format!(
        r#"Scenario(seconds: 2, think: {think}, script: [Cue(after: 1, ship: "us", stance: Passive)], ships: [
            Ship(name: "us", team: "a", class: "bomber", tree: "own", at: (0, 0, 0)),
            Ship(team: "b", class: "fighter", tree: "gunner", at: (-100, 0, 0), ammo: 1)])"#
    );
    let scenario = Scenario::read(&Source::new("test", scene)).unwrap();
    let mut arena = Arena::new(&scenario, &files().with("own", tree), &Options::default()).unwrap();
    fly(&mut arena, EventKind::Hit);
    arena.engine().vars(arena.bodies()[0].agent().unwrap())
}

#[test]
fn a_hit_and_an_order_reach_the_tree_at_once_however_slowly_it_thinks() {
    let tree = r#"Tree(vars: {"by": NoEntity, "hit_at": 0, "told_at": 0}, root: Fallback([
        On(event: "hit", into: Var("by"), child: Set(var: Var("hit_at"), to: Expr("round(time * 100)"))),
        On(event: "ordered", child: Set(var: Var("told_at"), to: Expr("round(time * 100)"))),
    ]))"#;
    let vars = vars_after_a_hit_and_an_order(0.0, tree);
    assert!(
        vars.contains(&("by".into(), sortie::EntityId(1).into()))
            && vars.contains(&("told_at".into(), 105.0.into())),
        "{vars:?}"
    );
    assert_eq!(vars, vars_after_a_hit_and_an_order(5.0, tree));
}

#[test]
fn think_sets_how_often_a_tree_is_ticked() {
    let tree = r#"Tree(vars: {"ticks": 0}, root: Sequence([
        Set(var: Var("ticks"), to: Expr("ticks + 1")),
        Fallback([On(event: "hit", child: Succeed), On(event: "ordered", child: Succeed)]),
    ]))"#;
    let ticks = |think| vars_after_a_hit_and_an_order(think, tree)[0].1;
    assert_eq!(ticks(0.0), 40.0.into());
    // Eight scheduled ticks, perhaps one more at the start, and one each for the hit and the order.
    assert!([10.0, 11.0].map(Value::from).contains(&ticks(0.25)), "{:?}", ticks(0.25));
}

#[test]
fn the_skirmish_runs_when_a_games_leaves_hide_newer_stock_leaves() {
    let mut leaves = sortie_drones::leaves();
    for name in ["FlyTo", "Flee", "SetTarget", "KeepStation", "Ram", "DodgeMissile", "FireTurrets"] {
        let own = Declaration::new(name, NodeKind::Condition);
        leaves.declare(own, |_| Ok(Behaviour::condition(|_| true))).unwrap();
    }
    let scenario = Scenario::read(files().get("skirmish").unwrap()).unwrap();
    let options = Options::default().with_seconds(40.0);
    let mut arena = Arena::with_leaves(&scenario, &files(), &options, leaves).unwrap();
    assert!(arena.engine_mut().spawn("courier").is_ok());
    assert_eq!(fly(&mut arena, EventKind::Hit), fly(&mut stock("skirmish", &options), EventKind::Hit));
}
