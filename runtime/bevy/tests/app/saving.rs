//! Games that are saved in one app, and loaded in another.

use bevy_ecs::entity::{EntityHashMap, MapEntities, SceneEntityMapper};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Report, TreeCall, Value};
use sortie_bevy::{Brain, Job, RestoreError, Save, Trees};

use crate::pasture::{Digging, Game, PACK, Pasture, Position, Spotted};
use crate::support::run_until;

/// A tree that stores entities in every place that can hold them.
const WOLF: &str = r#"Tree(
    params: {"den": NoEntity},
    vars: {"prey": NoEntity, "flock": ListOf(Entity), "seen": NoEntity},
    shared: {"last": NoEntity, "caught": ListOf(Entity)},
    root: Sequence([
        ForEach(list: Var("flock"), item: Var("prey"), child: Fallback([
            Claim(key: Var("prey"), child: Sequence([
                Chase(who: Var("prey")),
                Tell(what: "caught", who: Var("prey")),
                Set(var: Var("last"), to: Var("prey")),
                Push(list: Var("caught"), value: Var("prey")),
                Dig(spadefuls: 3),
            ])),
            Sequence([Tell(what: "missed", who: Var("prey")), Wait(seconds: 0.02, up_to: 0.08)]),
        ])),
        ForceSuccess(On(event: "spotted", into: Var("seen"), within: 9, child: Tell(what: "saw", who: Var("seen")))),
        Tell(what: "last", who: Var("last")),
        Tell(what: "first", who: "caught[0]"),
        Tell(what: "den", who: Param("den")),
    ]),
)"#;

#[derive(Serialize, Deserialize)]
struct Creature {
    entity: u64,
    name: String,
    at: [f32; 2],
    job: Option<Job<Digging>>,
    is_disabled: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    creatures: Vec<Creature>,
    brains: Save,
}

fn creatures(world: &mut World) -> Vec<Creature> {
    let mut all = world.query::<(Entity, &Name, &Position, Option<&Job<Digging>>, Has<Disabled>)>();
    let all = all.iter(world).map(|(entity, name, at, job, is_disabled)| Creature {
        entity: entity.to_bits(),
        name: name.to_string(),
        at: at.0.to_array(),
        job: job.cloned(),
        is_disabled,
    });
    let mut all: Vec<Creature> = all.collect();
    all.sort_by(|a, b| b.name.cmp(&a.name));
    all
}

fn save(world: &mut World) -> String {
    let brains = Trees::<Game>::save(world);
    serde_json::to_string(&SavedGame { creatures: creatures(world), brains }).unwrap()
}

/// Loads a save into a new app whose tree is `tree`, and in which the saved ids belong to unrelated entities.
fn load(text: &str, tree: &str) -> (Pasture, Report) {
    let SavedGame { creatures, brains: mut save } = serde_json::from_str(text).unwrap();
    let mut pasture = Pasture::unloaded(tree);
    assert_eq!(Trees::<Game>::restore(pasture.world(), &save), Err(RestoreError::Loading));
    run_until(&mut pasture.app, |app| app.world_mut().resource_mut::<Trees<Game>>().is_ready_for(&save));
    let (world, mut new_ids) = (pasture.world(), EntityHashMap::new());
    world.spawn_batch(vec![Name::new("a stranger"); 100]);
    for Creature { entity, name, at, job, is_disabled } in creatures {
        let mut new = world.spawn((Name::new(name), Position(at.into())));
        job.map(|job| new.insert(job));
        is_disabled.then(|| new.insert(Disabled));
        assert_ne!(new.id().to_bits(), entity);
        new_ids.insert(Entity::from_bits(entity), new.id());
    }

    SceneEntityMapper::world_scope(&mut new_ids, world, |_, mapper| save.map_entities(mapper));
    let report = Trees::<Game>::restore(world, &save).unwrap();

    (pasture, report)
}

/// Performs the game's scripted actions that come before this tick.
fn run_script(pasture: &mut Pasture, tick: usize) {
    let mut wolf = |name, call: fn(Entity) -> TreeCall| {
        let [den, dolly, molly] = ["Den", "Dolly", "Molly"].map(|name| pasture.find(name));
        pasture.wolf(name, Brain::new(call(den)).with_list("flock", [dolly, molly]).with_group(PACK));
    };
    match tick {
        0 => {
            wolf("Akela", |den| TreeCall::new("wolf").with("den", Value::from(den)));
            wolf("Raksha", |den| TreeCall::new("wolf").with("den", den.to_bits()));
        }
        9 => wolf("Cub", |den| TreeCall::new("wolf").with("den", den.to_bits())),
        _ => {}
    }
    let event = [(3, "Akela", "Molly"), (9, "Cub", "Akela"), (20, "Raksha", "Cub")];
    for (_, by, prey) in event.into_iter().filter(|&(at, ..)| at == tick) {
        let spotted = Spotted { by: pasture.find(by), prey: pasture.find(prey) };
        pasture.world().write_message(spotted);
    }
    let mut change = |name, change: fn(EntityWorldMut)| {
        let entity = pasture.find(name);
        change(pasture.world().entity_mut(entity));
    };
    match tick {
        14 => change("Raksha", |mut wolf| _ = wolf.insert(Disabled)),
        18 => change("Raksha", |mut wolf| _ = wolf.remove::<Disabled>()),
        36 => change("Dolly", |sheep| sheep.despawn()),
        _ => {}
    }
}

fn new_game() -> Pasture {
    let mut pasture = Pasture::new(WOLF);
    for (name, x) in [("Den", 0.0), ("Dolly", 6.0), ("Molly", -4.0)] {
        pasture.place(name, x);
    }
    run_script(&mut pasture, 0);
    pasture
}

/// Runs this tick, and returns its transcript and the state of every creature.
fn play(pasture: &mut Pasture, tick: usize) -> Vec<String> {
    let mut seen = pasture.run(1);
    let all = creatures(pasture.world()).into_iter();
    seen.extend(all.map(|it| format!("{} at {:?}, {:?}", it.name, it.at, it.job.map(|job| job.left))));
    run_script(pasture, tick + 1);
    seen
}

#[test]
fn game_loaded_with_other_ids_matches_the_uninterrupted_game() {
    const TICKS: usize = 70;
    let mut uninterrupted = new_game();
    let (saves, story): (Vec<_>, Vec<_>) =
        (0..TICKS).map(|tick| (save(uninterrupted.world()), play(&mut uninterrupted, tick))).unzip();
    let expected_lines =
        ["Raksha missed Dolly", "Akela saw Molly", "Cub saw Akela", "Cub den Den", "Akela first a ghost"];
    for line in expected_lines {
        assert!(story.iter().flatten().any(|own| own == line), "no `{line}` in {story:#?}");
    }
    let mut unsaved = new_game();
    assert!((0..TICKS).all(|tick| play(&mut unsaved, tick) == story[tick]), "saving changes nothing");

    for (first, text) in saves.iter().enumerate().take(45) {
        let (mut loaded, report) = load(text, WOLF);
        assert_eq!(report, Report::default());
        for (tick, expected) in story.iter().enumerate().skip(first) {
            assert_eq!(&play(&mut loaded, tick), expected, "at tick {tick}, saved before {first}");
        }
    }
}

#[test]
fn patched_tree_applies_after_a_load() {
    let mut pasture = new_game();
    pasture.run(3);
    let (mut loaded, report) =
        load(&save(pasture.world()), &WOLF.replace(r#"what: "caught""#, r#"what: "got""#));
    assert_eq!((report.changed, report.halted), (vec!["wolf".to_owned()], 0));
    assert!(loaded.run(3).contains(&"Akela got Dolly".to_owned()));
    let akela = loaded.find("Akela");
    let agent = loaded.world().get::<Brain<Game>>(akela).unwrap().agent().unwrap();
    assert_eq!(loaded.engine().name(agent), Some("Akela"));
}

const COUNTER: &str = r#"Tree(params: {"den": NoEntity}, root: Sequence([
    Tell(what: "starts"), Wait(seconds: 0.03), Tell(what: "ends", who: Param("den")), Idle,
]))"#;

#[test]
fn respawned_entity_continues_and_unsaved_entity_restarts() {
    let mut pasture = Pasture::new(COUNTER);
    let [old, lost] = ["Akela", "Lost"].map(|name| pasture.wolf(name, Brain::new("wolf")));
    pasture.run(1);
    let mut save = Trees::<Game>::save(pasture.world());
    assert!(pasture.world().despawn(old) && pasture.world().despawn(lost));
    let [_, new] = ["Later", "Akela"].map(|name| pasture.wolf(name, Brain::new("wolf")));
    pasture.run(1);
    save.map_entities(&mut (old, new));
    _ = Trees::<Game>::restore(pasture.world(), &save).unwrap();
    assert_eq!(pasture.run(3), ["Later starts", "Akela ends nobody", "Later ends nobody"]);
    assert_eq!(pasture.engine().agents().count(), 2);
}

#[test]
fn overrides_may_be_mapped_to_one_entity_but_brains_may_not() {
    let mut pasture = Pasture::new(COUNTER);
    let dens = ["Cave", "Hollow"].map(|name| pasture.place(name, 0.0));
    let wolves =
        dens.map(|den| pasture.wolf("Wolf", Brain::new(TreeCall::new("wolf").with("den", Value::from(den)))));
    pasture.run(1);
    let mut save = Trees::<Game>::save(pasture.world());
    save.map_entities(&mut (dens[0], dens[1]));
    let (mut loaded, patch) =
        (save.clone(), sortie::Sources::new().with("wolf", format!("{COUNTER} // patched")));
    _ = pasture.engine().load(&patch);
    _ = Trees::<Game>::restore(pasture.world(), &save).unwrap();
    loaded.map_entities(&mut (wolves[0], wolves[1]));
    assert_eq!(Trees::<Game>::restore(pasture.world(), &loaded), Err(RestoreError::TwoBrains(wolves[1])));
    assert_eq!(pasture.run(2), ["Wolf ends Hollow"; 2]);
}

#[test]
fn restored_waiting_brain_drops_a_var_that_its_tree_lacks() {
    let mut pasture = Pasture::new(COUNTER);
    pasture.wolf("Akela", Brain::new("wolf").with_var("renamed", 1.0));
    let save = Trees::<Game>::save(pasture.world());
    assert_eq!(pasture.run(2), [""; 0]);
    _ = Trees::<Game>::restore(pasture.world(), &save).unwrap();
    assert_eq!(pasture.run(2), ["Akela starts"]);
}

#[test]
fn waiting_brain_keeps_any_value_through_json() {
    let mut pasture = Pasture::unloaded(COUNTER);
    pasture.wolf(
        "Akela",
        Brain::new("wolf").with_var("far", f64::INFINITY).with_var("id", Some(sortie::EntityId(u64::MAX))),
    );
    let save = Trees::<Game>::save(pasture.world());
    assert_eq!(serde_json::from_str::<Save>(&serde_json::to_string(&save).unwrap()).unwrap(), save);
}

#[test]
fn damaged_and_newer_saves_are_refused() {
    let mut pasture = new_game();
    pasture.run(1);
    let good = serde_json::to_value(Trees::<Game>::save(pasture.world())).unwrap();
    let brains = good["brains"].as_str().unwrap();
    for (field, value, cause) in [
        ("version", 2.into(), "newer than this release"),
        ("brains", brains[..brains.len() / 2].into(), "damaged"),
        ("brains", brains.replace("agent:", "afent:").into(), "damaged"),
        ("brains", brains.replace("generation:0", "generation:1").into(), "damaged"),
    ] {
        let mut bad = good.clone();
        bad[field] = value;
        let error = serde_json::from_value::<Save>(bad).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn version_1_of_saved_brains_round_trips() {
    let brains = concat!(
        r#"[(Entity(Some(4294967195)),(wanted:Some((tree:"wolf",args:{"den":"NoEntity"})),"#,
        r#"agent:Some((index:0,generation:0)),vars:[("far",Number(inf))],lists:[("flock",[Entity(None)])],"#,
        r#"group:(Some(1)),interval:0.5,mail:[(event:"howl",value:None)]))]"#,
    );
    let mut file = serde_json::to_value(Trees::<Game>::save(new_game().world())).unwrap();
    let hash = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(brains.as_bytes()));
    (file["version"], file["brains"], file["hash"]) = (1.into(), brains.into(), hash.into());
    assert_eq!(
        serde_json::to_value(serde_json::from_value::<Save>(file).unwrap()).unwrap()["brains"],
        brains
    );
}

#[test]
fn plain_entity_in_a_state_is_mapped() {
    use sortie::{Context, Engine, Host, Leaf, Leaves, Sources, Status, Task};

    struct Bare;

    impl Host for Bare {
        type Agent<'a> = &'a mut Vec<Entity>;
        type World<'w> = ();
        type Command = ();
    }

    /// Stores its agent's first entity both as an `Entity` and as a number, and writes both back on each tick.
    #[derive(Leaf)]
    struct Keep;

    impl Task<Bare> for Keep {
        type State = (Vec<Entity>, u64);

        fn start(&self, cx: &mut Context<Bare>) -> Self::State {
            (cx.agent.clone(), cx.agent[0].to_bits())
        }

        fn tick(&self, (entities, number): &mut Self::State, cx: &mut Context<Bare>) -> Status {
            **cx.agent = vec![entities[0], Entity::from_bits(*number)];
            Status::Running
        }
    }

    let mut world = World::new();
    let [old, new] = [(); 2].map(|()| world.spawn_empty().id());
    let mut engine = Engine::new(Leaves::<Bare>::new().task::<Keep>());
    _ = engine.load(&Sources::new().with("main", "Tree(root: Keep)"));
    let (id, mut entities) = (engine.spawn("main").unwrap(), vec![old]);
    engine.tick(id, &mut entities, &(), 1.0);
    let mut snapshot = engine.snapshot();
    snapshot.map_entities(|_| new.to_bits());
    _ = engine.restore(&snapshot).unwrap();
    engine.tick(id, &mut entities, &(), 1.0);
    assert_eq!(entities, [new, old]);
}
