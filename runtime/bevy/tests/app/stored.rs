//! A game that was saved with commit 3c3d059 must load with no losses. Never edit or regenerate its file.

use bevy_app::{App, FixedUpdate};
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use sortie::{Action, Context, Input, Leaf, Leaves, Status, Task};
use sortie_bevy::{BySystem, Ecs, Job, Save, SavedEntity, SortiePlugin, SortieSystems, SystemTask, Trees};
use tempfile::TempDir;

use crate::support::{app, asset_plugin, folder, run_until};

type Game = Ecs<&'static Name, ()>;

const SAVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/save_1.json");

const WOLF: &str = r#"Tree(
    params: {"den": NoEntity},
    vars: {"delay": 0, "flock": ListOf(Entity), "prey": NoEntity, "seen": NoEntity},
    shared: {"first": NoEntity},
    root: Sequence([
        Wait(seconds: Var("delay")),
        ForEach(list: Var("flock"), item: Var("prey"), child: Retry(Claim(key: Var("prey"), child: Sequence([
            Fallback([If("first != NoEntity"), Set(var: Var("first"), to: Var("prey"))]),
            Follow(who: Var("prey")),
        ])))),
        Dig,
        ForceSuccess(On(event: "spotted", into: Var("seen"), within: 9, child: Tell(what: "saw", who: Var("seen")))),
        Tell(what: "remembers", who: Var("first")),
        Tell(what: "sleeps in", who: Param("den")),
        Idle,
    ]),
)"#;

#[derive(Resource, Default)]
struct Transcript(Vec<String>);

fn tell(cx: &mut Context<Game>, what: String, who: Entity) {
    cx.command(Box::new(move |world, own| {
        let [own, who] = [own, who].map(|entity| world.get::<Name>(entity).map_or("nobody", Name::as_str));
        let line = format!("{own} {what} {who}");
        world.resource_mut::<Transcript>().0.push(line);
    }));
}

/// Adds a line to the transcript.
#[derive(Leaf)]
struct Tell {
    what: String,
    who: Input<Entity>,
}

impl Action<Game> for Tell {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        tell(cx, self.what.clone(), cx.get(self.who));
        true
    }
}

/// Follows somebody for twenty ticks.
#[derive(Leaf)]
struct Follow {
    who: Input<Entity>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Trail {
    prey: SavedEntity,
    ticks: u32,
}

impl Task<Game> for Follow {
    type State = Trail;

    fn start(&self, cx: &mut Context<Game>) -> Trail {
        let prey = cx.get(self.who);
        tell(cx, "follows".into(), prey);
        Trail { prey: SavedEntity(prey), ticks: 0 }
    }

    fn tick(&self, trail: &mut Trail, cx: &mut Context<Game>) -> Status {
        trail.ticks += 1;
        if trail.ticks < 20 {
            return Status::Running;
        }
        tell(cx, "catches".into(), trail.prey.0);
        Status::Success
    }
}

/// Has a system dig for twenty ticks.
#[derive(Leaf)]
struct Dig;

impl SystemTask<Game> for Dig {
    /// The ticks that are left.
    type Work = u32;

    fn start(&self, cx: &mut Context<Game>) -> u32 {
        tell(cx, "digs for".into(), Entity::PLACEHOLDER);
        20
    }
}

fn dig(mut jobs: Query<&mut Job<u32>>) {
    for mut job in &mut jobs {
        **job = job.saturating_sub(1);
        if **job == 0 {
            job.finish(true);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    creatures: Vec<(u64, String, Option<Job<u32>>)>,
    brains: Save,
}

fn new_app(folder: &TempDir) -> App {
    let leaves = Leaves::<Game>::new()
        .action::<Tell>()
        .task::<Follow>()
        .task::<BySystem<Dig>>()
        .event_with::<Entity>(("spotted", "Somebody has come into view."));
    let mut app = app(asset_plugin(folder));
    app.add_plugins(SortiePlugin::new(leaves)).init_resource::<Transcript>();
    app.add_systems(FixedUpdate, dig.after(SortieSystems));
    app.update();
    app
}

/// At the save, Akela follows Dolly and holds her claim, which Raksha waits for. Grey digs, and has an event
/// waiting. Cub has just been spawned, and has no agent yet. Only Cub is outside the pack's group.
#[test]
fn save_of_version_1_continues_with_other_entity_ids() {
    let SavedGame { creatures, mut brains } = serde_json::from_slice(&std::fs::read(SAVE).unwrap()).unwrap();
    let folder = folder(&[("trees/wolf.ron", WOLF)]);
    let mut app = new_app(&folder);
    run_until(&mut app, |app| app.world_mut().resource_mut::<Trees<Game>>().is_ready_for(&brains));

    let (world, mut new_ids) = (app.world_mut(), EntityHashMap::new());
    world.spawn_batch(vec![Name::new("a stranger"); 200]);
    for (old_id, name, job) in creatures {
        let mut creature = world.spawn(Name::new(name));
        job.map(|job| creature.insert(job));
        assert_ne!(creature.id().to_bits(), old_id);
        new_ids.insert(Entity::from_bits(old_id), creature.id());
    }
    brains.map_entities(&mut new_ids);
    let report = Trees::<Game>::restore(world, &brains).unwrap();
    assert!(report.losses.is_empty() && report.restarted == 0, "{report}");

    let has_caught = |_: &u32| {
        app.update();
        app.world().resource::<Transcript>().0.contains(&"Akela catches Dolly".to_owned())
    };
    assert_eq!((1..=20).find(has_caught), Some(10), "ten of the twenty ticks were left");

    (0..100).for_each(|_| app.update());
    let transcript = &app.world().resource::<Transcript>().0;
    let story =
        |wolf: &str| Vec::from_iter(transcript.iter().filter_map(|line| line.strip_prefix(wolf))).join(",");
    assert_eq!(
        story("Akela"),
        " catches Dolly, follows Molly, catches Molly, digs for nobody, remembers Dolly, sleeps in Cave"
    );
    assert_eq!(
        story("Raksha"),
        " follows Dolly, catches Dolly, digs for nobody, remembers Dolly, sleeps in nobody"
    );
    assert_eq!(story("Grey"), " saw Molly, remembers Dolly, sleeps in nobody");
    assert_eq!(
        story("Cub"),
        " follows Molly, catches Molly, digs for nobody, remembers Molly, sleeps in Cave"
    );
    let line = |text: &str| transcript.iter().position(|line| line == text).unwrap();
    assert!(line("Akela catches Dolly") < line("Raksha follows Dolly"), "the claim was kept");
}
