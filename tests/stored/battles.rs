//! Arena snapshots taken in mid-battle, and the first release's stock files.
//!
//! Beside each `NAME_STEPS.snapshot` is a `.json` file with what [`describe`] gave at that moment. The way that
//! drones fly may improve, so nothing here depends on how a battle turns out.

use serde_json::{Value, json};
use sortie::{Manifest, Source, Sources};
use sortie_arena::{Arena, ArenaHost, FlightLog, Options, Scenario, Snapshot};

use crate::{path, read};

/// The first release's battles together have each of its stock tasks running.
const BATTLES: [&str; 16] = [
    "release_1/battles/attack_runs_261",
    "release_1/battles/carrier_lost_74",
    "release_1/battles/carrier_lost_95",
    "release_1/battles/carrier_lost_121",
    "release_1/battles/carrier_lost_122",
    "release_1/battles/carrier_lost_960",
    "release_1/battles/gunnery_3",
    // This one was saved just after a reload, with its halts still to come.
    "release_1/battles/landing_200",
    "release_1/battles/mothership_1",
    "release_1/battles/skirmish_631",
    "release_1/battles/target_choice_186",
    "release_1/battles/vee_13",
    // Ships are aboard a carrier to rearm.
    "release_2/battles/fleet_action_4100",
    // Trees tick at an interval, and a `hit` event is on its way.
    "release_2/battles/melee_156",
    "release_2/battles/posts_200",
    // A flat battle with allies, a group for each squadron, and a mission that passes from ship to ship.
    "release_3/battles/alliance_260",
];

fn stock() -> Sources {
    Sources::read(path("release_1/trees")).unwrap()
}

fn start(scenario: &Source) -> Arena {
    Arena::new(&Scenario::read(scenario).unwrap(), &stock(), &Options::default()).unwrap()
}

fn read_json(name: &str) -> Value {
    serde_json::from_slice(&read(&format!("{name}.json"))).unwrap()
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
    // The stored description went through text, which changes how an `f32` compares.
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

/// Asserts that `now` equals `then`, except that its objects may have gained keys.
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

fn resume(battle: &str) -> Arena {
    let snapshot = Snapshot::open(path(&format!("{battle}.snapshot"))).unwrap();
    let (arena, report) = Arena::resume(&snapshot, &Sources::new(), &Options::default()).unwrap();
    assert!(
        report.restarted == 0 && report.losses.is_empty() && !report.problems.has_errors(),
        "{battle}: {report}"
    );
    arena
}

#[test]
fn saved_battles_open_whole_and_log_the_same_keys() {
    for battle in BATTLES {
        assert_holds(&describe(&resume(battle)), &read_json(battle), battle);
    }
}

#[test]
fn saved_battles_fly_on_and_can_be_saved_again() {
    for battle in BATTLES {
        let mut arena = resume(battle);
        let again = Snapshot::from_bytes(&arena.snapshot().to_bytes()).unwrap();
        let (mut twin, _) = Arena::resume(&again, &Sources::new(), &Options::default()).unwrap();
        let steps = arena.steps();
        for _ in 0..40 {
            arena.step();
            twin.step();
        }
        assert_eq!((arena.steps(), arena.hash()), (steps + 40, twin.hash()), "{battle}");
    }
}

#[test]
fn stored_scenarios_set_up_the_same_fleets() {
    assert_holds(&scenarios(), &read_json("release_1/battles/scenarios"), "scenarios");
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
    let file = Source::from_file("nodes", path("release_1/battles/nodes.ron"));
    let stored = Manifest::from_ron(&file).unwrap();
    assert!(!sortie::check(&stock(), &stored).has_errors());
    let names: Vec<_> =
        file.text().split("Node(").skip(1).map(|node| node.split('"').nth(1).unwrap()).collect();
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

/// The ids of the ships that are running `task`.
fn ships_in(arena: &Arena, task: &str) -> Vec<u64> {
    let runs_task = |agent| arena.engine().running_tasks(agent).any(|running| running == task);
    arena.bodies().iter().filter(|body| body.agent().is_some_and(runs_task)).map(|body| body.id().0).collect()
}

/// The battle is `release_2/battles/files/posts.ron`. Its two teams of five were saved in one group.
#[test]
fn teams_that_were_saved_in_one_group_keep_their_shared_vars_and_claims() {
    let snapshot = Snapshot::open(path("release_2/battles/posts_200.snapshot")).unwrap();
    let resume = |snapshot| Arena::resume(snapshot, &Sources::new(), &Options::default()).unwrap().0;
    let rewritten = Snapshot::from_bytes(&snapshot.to_bytes()).unwrap();
    let saved_again = Snapshot::from_bytes(&resume(&snapshot).snapshot().to_bytes()).unwrap();
    let mut restored = resume(&snapshot);
    assert_eq!(restored.restore(&snapshot).unwrap().losses, []);

    for mut arena in [resume(&snapshot), resume(&rewritten), resume(&saved_again), restored] {
        assert_eq!((ships_in(&arena, "Drift"), ships_in(&arena, "Idle")), (vec![3, 4, 8], vec![9]));
        (0..5).for_each(|_| arena.step());
        // Each team fills the rest of its own three posts. The flag is still claimed among everyone.
        assert_eq!((ships_in(&arena, "Drift"), ships_in(&arena, "Idle")), (vec![0, 3, 4, 5, 6, 8], vec![9]));

        let agents = Vec::from_iter(arena.bodies().iter().map(|body| body.agent().unwrap()));
        arena.engine_mut().set_var(agents[0], "ships", 5).unwrap();
        for (id, &agent) in agents.iter().enumerate() {
            assert_eq!(arena.engine().var(agent, "ships"), Some(if id < 5 { 5.0 } else { 10.0 }.into()));
            assert_eq!(arena.engine().list(agent, "starts").unwrap().len(), 10);
        }
    }
}
