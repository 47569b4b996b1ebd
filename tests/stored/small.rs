//! One small file of each format and version, with its contents spelled out in the test.

use sortie::{Engine, Host, Leaves, Manifest, Source, Sources, Value};
use sortie_arena::{Arena, BodyId, Fate, Options, Scenario, Snapshot, Stance, Vec3};

use crate::{path, read};

fn start() -> Arena {
    let mut files = sortie_trees::sources();
    files.extend(Sources::read(path("release_1/small")).unwrap());
    Arena::new(&Scenario::read(files.get("scenario_1").unwrap()).unwrap(), &files, &Options::default())
        .unwrap()
}

fn fly_to_the_end(mut arena: Arena) {
    let before = arena.summary();
    let late =
        |arena: &Arena| arena.bodies().iter().find(|body| body.name() == Some("late")).unwrap().clone();
    assert_eq!(late(&arena).fate(), Fate::Expected);
    while !arena.is_over() {
        arena.step();
    }
    assert_eq!(arena.steps(), 400);
    assert!(arena.summary().hits > before.hits, "the fight goes on");
    assert!(late(&arena).fate() != Fate::Expected && late(&arena).ship().ammo <= 7, "the script goes on");
}

#[test]
fn a_tree_and_a_scenario_of_format_1_open_and_fly() {
    fly_to_the_end(start());
}

/// The snapshot is of `scenario_1` after five seconds.
#[test]
fn a_snapshot_of_format_1_opens_and_flies_on() {
    let snapshot = Snapshot::open(path("release_1/small/battle_1.snapshot")).unwrap();
    let (arena, report) = Arena::resume(&snapshot, &Sources::new(), &Options::default()).unwrap();
    assert_eq!((report.restarted, report.problems.errors().count()), (0, 0), "{report}");
    assert_eq!((arena.time(), arena.bodies().len()), (5.0, 20));
    assert!(
        arena.engine().agents().any(|agent| arena.engine().running_tasks(agent).any(|task| task == "Chase"))
    );
    fly_to_the_end(arena);
}

/// The snapshot is of `fleet_1` after twenty seconds.
#[test]
fn a_snapshot_of_format_2_keeps_its_wings_orders_and_hangar() {
    let snapshot = Snapshot::open(path("release_2/small/battle_2.snapshot")).unwrap();
    let (mut arena, report) = Arena::resume(&snapshot, &Sources::new(), &Options::default()).unwrap();
    assert_eq!((report.restarted, report.problems.errors().count()), (0, 0), "{report}");
    assert_eq!((arena.time(), arena.bodies()[1].fate()), (20.0, Fate::Recovered));
    (0..10).for_each(|_| arena.step());
    let ship = *arena.bodies()[5].ship();
    assert_eq!((ship.stance, ship.goal), (Stance::Defensive, Some(Vec3::new(800.0, 0.0, 3000.0))));
    assert_eq!(arena.pilot(BodyId(5)).unwrap().leader(), Some(BodyId(3)), "the wing holds");
    while !arena.is_over() {
        arena.step();
    }
    let ship = |id: usize| arena.bodies()[id].ship();
    assert!(arena.bodies()[1].is_alive() && ship(1).fuel > 0.9, "the rearmed ship launches");
    assert!(ship(3).mission == Some(BodyId(0)) && ship(5).recalled, "the script goes on");
}

#[test]
fn a_scenario_with_a_fleet_opens_without_a_warning() {
    let source = Source::from_file("fleet_1", path("release_2/small/fleet_1.ron"));
    let problems = Scenario::check(&source, &sortie_trees::sources());
    assert!(problems.is_empty(), "{problems}");
}

#[test]
fn a_manifest_of_format_1_opens_and_checks_trees() {
    let manifest =
        Manifest::from_ron(&Source::from_file("nodes", path("release_1/manifest/nodes.ron"))).unwrap();
    let errors = |root: &str| {
        let tree = format!(r#"Tree(vars: {{"seen": NoEntity, "mood": "calm"}}, root: {root})"#);
        sortie::check(&Sources::new().with("guard", tree), &manifest).errors().count()
    };
    let good = r#"Sequence([Sees(who: Var("seen")), Shout(mood: Var("mood"), text: "halt"),
        Patrol(gait: Run, laps: 2, routes: [Route(to: (1, 2, 3))], costs: {"mud": 3})])"#;
    assert_eq!(errors(good), 0);
    for (right, wrong) in
        [("laps: 2", "laps: 256"), ("Run", "Fly"), ("3})", "0})"), (r#"Var("seen")"#, "NoEntity")]
    {
        assert_eq!(errors(&good.replace(right, wrong)), 1, "{wrong}");
    }
    let speed = &manifest.get("Patrol").unwrap().settings[0];
    assert_eq!((speed.doc.as_str(), speed.unit.as_deref()), ("How fast.", Some("m/s")));
}

struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

/// The snapshot holds three agents on the tree `main`, with the seed 5, after seven ticks of a second.
#[test]
fn an_engines_snapshot_of_format_1_goes_on_as_if_unbroken() {
    let saved: sortie::Snapshot = serde_json::from_slice(&read("release_1/small/engine_1.json")).unwrap();
    let [mut resumed, mut unbroken] = [(); 2].map(|()| Engine::new(Leaves::<Game>::new()).with_seed(5));
    assert_eq!(resumed.restore(&saved).unwrap().restarted, 0);
    assert!(!unbroken.load(saved.trees()).problems.has_errors());
    let ids = [(); 3].map(|()| unbroken.spawn("main").unwrap());
    (0..7).for_each(|_| unbroken.tick_all(ids.map(|id| (id, ())), &(), 1.0));
    for id in ids.repeat(50) {
        let [resumed, unbroken] =
            [&mut resumed, &mut unbroken].map(|engine| (engine.tick(id, (), &(), 1.0), engine.vars(id)));
        assert_eq!(resumed, unbroken);
    }
}

const SQUAD: &str = r#"Tree(
    vars: { "n": 0, "xs": [1, 2, 3], "mood": OneOf(["calm", "cross"]) },
    shared: { "pot": 0, "seen": ListOf(Number) },
    root: Service(every: 1, up_to: 3, children: [
        Sequence([Add(var: Var("pot"), amount: 1), Push(list: Var("seen"), value: Var("n"))]),
        Best(every: 2, children: [
            Scored(score: "pot % 3", child: Claim(key: "post", child: Sequence([Set(var: Var("mood"), to: "cross"), Wait(seconds: 2, up_to: 5)]))),
            Scored(score: 1.5, child: On(event: "ping", into: Var("n"), within: 20, restart: false, child: Wait(seconds: 3))),
            Scored(score: 0.5, child: ForEach(list: Var("xs"), item: Var("n"), resume: true, child: Wait(seconds: 2))),
        ]),
    ]),
)"#;

/// The six survivors of 600 agents in two groups, seven seconds in, with claims and intervals.
fn squads() -> (Engine<Game>, Vec<sortie::AgentId>) {
    let mut engine = Engine::new(Leaves::<Game>::new().event_with::<f32>(("ping", ""))).with_seed(5);
    assert!(!engine.load(&Sources::new().with("main", SQUAD)).problems.has_errors());
    let options = |nth: u64| {
        sortie::AgentOptions::new()
            .with_group(sortie::GroupId::new(nth / 300))
            .with_interval((nth % 3) as f64)
    };
    let all: Vec<_> = (0..600).map(|nth| engine.spawn_with("main", &options(nth)).unwrap()).collect();
    let ids: Vec<_> = all.iter().copied().step_by(100).collect();
    all.iter().filter(|id| !ids.contains(id)).for_each(|&id| _ = engine.forget(id));
    (0..7).for_each(|_| engine.tick_all(ids.iter().map(|&id| (id, ())), &(), 1.0));
    (engine, ids)
}

/// The snapshot is of `squads`, but its first two agents also got the pings 0 to 6 in turn. The release that saved it
/// took those at other times, so only the second group has an unbroken twin.
#[test]
fn an_engines_snapshot_of_format_2_goes_on_as_if_unbroken() {
    let (mut unbroken, ids) = squads();
    let saved = serde_json::from_slice(&read("release_2/small/engine_2.json")).unwrap();
    let mut resumed = Engine::new(unbroken.leaves().clone());
    assert_eq!(resumed.restore(&saved).unwrap().losses, []);
    for id in ids[3..].repeat(50) {
        let [resumed, unbroken] = [&mut resumed, &mut unbroken]
            .map(|engine| (engine.tick(id, (), &(), 1.0), engine.vars(id), engine.lists(id)));
        assert_eq!(resumed, unbroken);
    }

    assert_eq!(resumed.list(ids[0], "seen").unwrap(), [0, 0, 0, 0, 1, 1, 1, 2, 0, 1].map(Value::from));
    // Both agents began a wait of three seconds at the save. The pings 4 and 5 were waiting, and 6 was on its way.
    for (first, second, pot) in [(2, 3, 10), (2, 3, 12), (4, 5, 13), (4, 5, 14), (4, 5, 16), (6, 5, 16)] {
        ids[..2].iter().for_each(|&id| _ = resumed.tick(id, (), &(), 1.0));
        let found = [(ids[0], "n"), (ids[1], "n"), (ids[1], "pot")].map(|(id, var)| resumed.var(id, var));
        assert_eq!(found, [first, second, pot].map(|number| Some(Value::from(number))));
        resumed.tick(ids[2], (), &(), 1.0);
    }
}

#[test]
fn a_manifest_of_format_2_opens_with_its_facts_and_events() {
    let manifest =
        Manifest::from_ron(&Source::from_file("nodes", path("release_2/manifest/nodes.ron"))).unwrap();
    let errors = |root: &str| {
        let tree = format!(r#"Tree(vars: {{"foe": NoEntity, "at": (0, 0, 0)}}, root: {root})"#);
        sortie::check(&Sources::new().with("guard", tree), &manifest).errors().count()
    };
    let good = r#"On(event: "noise", into: Var("at"), child: While(when: "distance_to(foe) < health", child: WalkTo(spot: "place_of(foe)")))"#;
    assert_eq!(errors(good), 0);
    for (right, wrong) in [
        ("noise", "nose"),
        (r#"Var("at")"#, r#"Var("foe")"#),
        ("to(foe)", "to(at)"),
        ("place_of", "distance_to"),
    ] {
        assert_eq!(errors(&good.replace(right, wrong)), 1, "{wrong}");
    }
}

/// The manifest is the village's.
#[test]
fn a_manifest_of_format_3_opens_with_its_type_of_scenario() {
    let file = Source::from_file("nodes", path("release_3/manifest/nodes.ron"));
    let manifest = Manifest::from_ron(&file).unwrap();
    assert_eq!(manifest.get("Heal").unwrap().doc, "Restores all health.");
    let scenario = &manifest.vocabulary().scenario;
    let Some(sortie::SettingType::Record { fields, .. }) = scenario else { panic!("{scenario:?}") };
    let luck = fields.iter().find(|field| field.name == "luck").unwrap();
    assert_eq!((luck.default.as_deref(), luck.bounds.max), (Some("0.3"), Some(1.0)));
}

#[test]
fn sketches_of_format_1_open_and_check_trees() {
    let tree = r#"Tree(vars: {"purse": 0}, root: On(event: "paid", into: Var("purse"), child: Sequence([
        If("stock > count(near(5))"), Greet, Sell(manner: Curt),
    ])))"#;
    let files = Sources::read(path("release_3/sketches")).unwrap().with("shop", tree);
    let (vocabulary, problems) = Manifest::default().vocabulary().with_sketches(&files);
    assert!(problems.is_empty(), "{problems}");
    let sell = vocabulary.get("Sell").unwrap();
    assert_eq!(
        (sell.doc.as_str(), sell.settings[0].unit.as_deref()),
        ("Hands over the goods.", Some("coins"))
    );
    assert!(!sortie::check(&files, &Manifest::default().with_sketches(&files)).has_errors());
    assert!(sortie::check(&files, &Manifest::default()).has_errors(), "a game never runs a sketch");
}
