//! The release's stock files, and battles saved in mid-flight. `main` saved them, with the release.
//!
//! The way that drones fly may improve, so nothing here depends on how a battle turns out.

use std::fs;

use serde_json::{Value, json};
use sortie::{Manifest, Source, Sources};
use sortie_arena::{Arena, ArenaHost, EventKind, FlightLog, Options, Scenario, Snapshot};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Scenarios and steps. Between them they have every stock task running, every key of the flight
/// log, and every event but a collision.
const MOMENTS: [(&str, u64); 12] = [
    ("drills/attack_runs", 261),
    ("drills/carrier_lost", 74),
    ("drills/carrier_lost", 95),
    ("drills/carrier_lost", 121),
    ("drills/carrier_lost", 122),
    ("drills/carrier_lost", 960),
    ("drills/gunnery", 3),
    ("drills/mothership", 1),
    ("drills/target_choice", 186),
    ("drills/vee", 13),
    ("skirmish", 631),
    RELOADED,
];
/// Saved just after a reload, with its halts still to come.
const RELOADED: (&str, u64) = ("drills/landing", 200);

fn stock() -> Sources {
    Sources::read(format!("{FOLDER}/trees")).unwrap()
}

fn start(scenario: &Source) -> Arena {
    Arena::new(&Scenario::read(scenario).unwrap(), &stock(), &Options::default()).unwrap()
}

fn file((scenario, steps): (&str, u64), extension: &str) -> String {
    format!("{FOLDER}/battles/{}_{steps}.{extension}", scenario.trim_start_matches("drills/"))
}

fn read(path: &str) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The flight log of this moment, and what the API shows besides.
fn describe(arena: &Arena) -> Value {
    let mut bytes = Vec::new();
    FlightLog::new(&mut bytes, arena).unwrap().record(arena).unwrap();
    let log: Vec<Value> =
        serde_json::Deserializer::from_slice(&bytes).into_iter().map(Result::unwrap).collect();
    let bodies = arena.bodies().iter().map(|body| {
        let pilot = arena.pilot(body.id()).map(|pilot| {
            json!({ "duty": pilot.duty, "home": pilot.home, "landing": pilot.landing, "threat": pilot.threat })
        });
        let nodes = body.agent().map(|agent| arena.engine().running_nodes(agent).count());
        let ship = body.ship();
        json!({
            "fate": format!("{:?}", body.fate()), "missiles": ship.missiles, "goal": ship.goal,
            "mission": ship.mission, "pilot": pilot, "running_nodes": nodes,
        })
    });
    let projectiles =
        arena.projectiles().iter().map(|shot| json!([shot.by, shot.at, shot.velocity, shot.homing_on]));
    let summary = arena.summary();
    let description = json!({
        "log": log,
        "bodies": Vec::from_iter(bodies),
        "projectiles": Vec::from_iter(projectiles),
        "counts": [summary.seed, summary.steps, summary.shots, summary.missiles, summary.hits, summary.collisions],
    });
    // Through text, as the stored one has been.
    description.to_string().parse().unwrap()
}

fn scenarios() -> Value {
    let stock = stock();
    let facts = stock.iter().filter(|file| Scenario::is_scenario(file)).map(|file| {
        let arena = start(file);
        let facts = json!({
            "bodies": arena.bodies().len(), "agents": arena.engine().agents().count(), "teams": arena.teams(),
            "seed": arena.seed(), "steps": arena.total_steps(), "step": arena.step_seconds(),
        });
        (file.name().to_owned(), facts)
    });
    Value::Object(facts.collect())
}

fn main() {
    for moment in MOMENTS {
        let mut arena = start(stock().get(moment.0).unwrap());
        (0..moment.1).for_each(|_| arena.step());
        if moment == RELOADED {
            assert!(arena.engine_mut().load(&stock().with("land", "Tree(root: Stop)")).halted > 0);
        }
        arena.snapshot().save(file(moment, "snapshot")).unwrap();
        fs::write(file(moment, "json"), describe(&arena).to_string()).unwrap();
    }
    fs::write(format!("{FOLDER}/battles/scenarios.json"), scenarios().to_string()).unwrap();
    let manifest = sortie_drones::leaves::<ArenaHost>().manifest().to_ron();
    fs::write(format!("{FOLDER}/battles/nodes.ron"), manifest).unwrap();
}

/// Objects may have gained keys.
fn assert_holds(now: &Value, then: &Value, at: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                let now = now.get(key).unwrap_or_else(|| panic!("{at}.{key} is gone"));
                assert_holds(now, then, &format!("{at}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (index, (now, then)) in now.iter().zip(then).enumerate() {
                assert_holds(now, then, &format!("{at}[{index}]"));
            }
        }
        _ => assert_eq!(now, then, "{at}"),
    }
}

fn resume(moment: (&str, u64)) -> Arena {
    let snapshot = Snapshot::open(file(moment, "snapshot")).unwrap();
    let (arena, report) = Arena::resume(&snapshot, &Sources::new(), &Options::default()).unwrap();
    assert!(report.restarted == 0 && !report.problems.has_errors(), "{moment:?}: {report}");
    arena
}

#[test]
fn saved_battles_open_whole_and_log_the_same_keys() {
    for moment in MOMENTS {
        assert_holds(&describe(&resume(moment)), &read(&file(moment, "json")), &format!("{moment:?}"));
    }
    assert_eq!(json!(EventKind::Collision), "collision");
}

#[test]
fn saved_battles_fly_on_and_can_be_saved_again() {
    for moment in MOMENTS {
        let mut arena = resume(moment);
        let again = Snapshot::from_bytes(&arena.snapshot().to_bytes()).unwrap();
        let (mut twin, _) = Arena::resume(&again, &Sources::new(), &Options::default()).unwrap();
        for _ in 0..40 {
            arena.step();
            twin.step();
        }
        assert_eq!((arena.steps(), arena.hash()), (moment.1 + 40, twin.hash()), "{moment:?}");
    }
}

#[test]
fn stored_scenarios_set_up_the_same_fleets() {
    assert_holds(&scenarios(), &read(&format!("{FOLDER}/battles/scenarios.json")), "scenarios");
}

#[test]
fn stock_files_are_still_built_in() {
    let now = sortie_trees::sources();
    for then in stock().iter() {
        assert_eq!(now.get(then.name()).map(Source::is_tree), Some(then.is_tree()), "{}", then.name());
    }
}

#[test]
fn stock_leaves_take_the_settings_that_they_took() {
    let leaves = sortie_drones::leaves::<ArenaHost>();
    let stored =
        Manifest::from_ron(&Source::from_file("nodes", format!("{FOLDER}/battles/nodes.ron"))).unwrap();
    assert!(!sortie::check(&stock(), &stored).has_errors());
    let text = fs::read_to_string(format!("{FOLDER}/battles/nodes.ron")).unwrap();
    let names: Vec<_> = text.split("Node(").skip(1).map(|node| node.split('"').nth(1).unwrap()).collect();
    assert!(names.contains(&"Chase"));
    for then in names.iter().map(|name| stored.get(name).unwrap()) {
        let name = &then.name;
        assert_eq!(leaves.manifest().get(name).map(|now| now.kind), Some(then.kind), "{name}");
        let mut calls = vec![name.clone()];
        for setting in &then.settings {
            let limits = [setting.bounds.min, setting.bounds.max].into_iter().flatten();
            let is_number = setting.takes == sortie::SettingType::Number;
            let values =
                limits.filter(|_| is_number).map(|limit| limit.to_string()).chain(setting.default.clone());
            calls.extend(values.map(|value| format!("{name}({}: {value})", setting.name)));
        }
        for call in calls {
            let problems =
                sortie::check(&Sources::new().with("one", format!("Tree(root: {call})")), leaves.manifest());
            assert!(!problems.has_errors(), "{problems}");
        }
    }
}
