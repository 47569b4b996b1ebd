//! A small game that uses every feature of the plugin.

use bevy_app::{App, FixedUpdate};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use serde::{Deserialize, Serialize};
use sortie::{Action, Context, Engine, GroupId, Input, Leaf, Leaves, Status, Task};
use sortie_bevy::{
    Brain, BySystem, Ecs, Job, SavedEntity, Seen, Signal, SortiePlugin, SortieSystems, SystemTask, Trees,
    on_entity,
};
use tempfile::TempDir;

use crate::support::{app, asset_plugin, folder, run_until};

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Position(pub(crate) Vec2);

#[derive(Component)]
pub(crate) struct Running;

pub(crate) type Game = Ecs<&'static mut Position, Query<'static, 'static, &'static Seen<Position>>>;

pub(crate) const PACK: GroupId = GroupId::new(1);

/// Runs to somebody, at a metre a tick.
#[derive(Leaf)]
struct Chase {
    who: Input<Entity>,
}

impl Task<Game> for Chase {
    type State = SavedEntity;

    fn start(&self, cx: &mut Context<Game>) -> SavedEntity {
        cx.command(on_entity(|mut wolf| _ = wolf.insert(Running)));
        SavedEntity(cx.get(self.who))
    }

    fn tick(&self, prey: &mut SavedEntity, cx: &mut Context<Game>) -> Status {
        let Ok(prey) = cx.world.get(prey.0) else { return Status::Failure };
        cx.agent.0 = cx.agent.0.move_towards(prey.0, 1.0);
        if cx.agent.0 == prey.0 { Status::Success } else { Status::Running }
    }

    fn halt(&self, _: &mut SavedEntity, cx: &mut Context<Game>) {
        cx.command(on_entity(|mut wolf| _ = wolf.remove::<Running>()));
    }
}

/// Digs a hole.
#[derive(Leaf)]
struct Dig {
    spadefuls: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Digging {
    pub(crate) left: u32,
}

impl SystemTask<Game> for Dig {
    type Work = Digging;

    fn start(&self, _: &mut Context<Game>) -> Digging {
        Digging { left: self.spadefuls }
    }
}

fn dig(mut jobs: Query<&mut Job<Digging>>) {
    for mut job in &mut jobs {
        job.left = job.left.saturating_sub(1);
        if job.left == 0 {
            job.finish(true);
        }
    }
}

/// Adds a line to the transcript, with names in place of entities.
#[derive(Leaf)]
struct Tell {
    what: String,
    who: Option<Input<Entity>>,
}

#[derive(Resource, Default)]
struct Transcript(Vec<String>);

impl Action<Game> for Tell {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        let (what, who) = (self.what.clone(), self.who.map(|who| cx.get(who)));
        cx.command(Box::new(move |world, own| {
            let name = |entity| match world.get::<Name>(entity) {
                Some(name) => name.as_str(),
                None if entity == Entity::PLACEHOLDER => "nobody",
                None => "a ghost",
            };
            let words: Vec<&str> = [name(own), &what].into_iter().chain(who.map(name)).collect();
            let line = words.join(" ");
            world.resource_mut::<Transcript>().0.push(line);
        }));
        true
    }
}

#[derive(Message)]
pub(crate) struct Spotted {
    pub(crate) by: Entity,
    pub(crate) prey: Entity,
}

#[derive(Event)]
pub(crate) struct Howl;

pub(crate) fn plugin() -> SortiePlugin<Game> {
    let leaves = Leaves::<Game>::new()
        .task::<Chase>()
        .task::<BySystem<Dig>>()
        .action::<Tell>()
        .fact_with(("distance_to", "How far off somebody is.", "m"), |own, others, who: Entity| {
            others.get(who).map_or(f32::INFINITY, |other| own.0.distance(other.0))
        })
        .event_with::<Entity>(("spotted", "Prey has come into view."))
        .event(("howl", "The pack is called."));

    SortiePlugin::new(leaves)
        .with_seen::<Position, ()>()
        .with_messages(|spotted: &Spotted| Signal::to(spotted.by, "spotted").with(spotted.prey))
        .with_observer(|_: &Howl| Signal::to_group(PACK, "howl"))
}

pub(crate) struct Pasture {
    pub(crate) app: App,
    _folder: TempDir,
}

impl Pasture {
    /// Creates a game whose only tree file, `wolf`, has not been requested yet.
    pub(crate) fn unloaded(tree: &str) -> Self {
        let folder = folder(&[("trees/wolf.ron", tree)]);
        let mut app = app(asset_plugin(&folder));
        app.add_plugins(plugin()).init_resource::<Transcript>();
        app.add_systems(FixedUpdate, dig.after(SortieSystems));
        // The first update takes no fixed step.
        app.update();
        Self { app, _folder: folder }
    }

    /// Creates a game, and waits until `tree` has loaded as `wolf`.
    pub(crate) fn new(tree: &str) -> Self {
        let mut pasture = Self::unloaded(tree);
        pasture.world().resource_mut::<Trees<Game>>().preload("wolf");
        run_until(&mut pasture.app, |app| {
            let engine = app.world_mut().resource_mut::<Trees<Game>>().into_inner().engine_mut();
            assert_eq!(engine.problems().errors().count(), 0, "{}", engine.problems());
            engine.trees().get("wolf").is_some()
        });
        pasture
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub(crate) fn engine(&mut self) -> &mut Engine<Game> {
        self.world().resource_mut::<Trees<Game>>().into_inner().engine_mut()
    }

    pub(crate) fn place(&mut self, name: &'static str, x: f32) -> Entity {
        self.world().spawn((Name::new(name), Position(Vec2::new(x, 0.0)))).id()
    }

    pub(crate) fn wolf(&mut self, name: &'static str, brain: Brain<Game>) -> Entity {
        self.world().spawn((Name::new(name), Position::default(), brain)).id()
    }

    pub(crate) fn find(&mut self, name: &str) -> Entity {
        let mut named = self.world().query_filtered::<(Entity, &Name), Allow<Disabled>>();
        named.iter(self.world()).find(|(_, own)| own.as_str() == name).unwrap().0
    }

    /// Runs some ticks, and returns the lines that they added to the transcript.
    pub(crate) fn run(&mut self, ticks: usize) -> Vec<String> {
        (0..ticks).for_each(|_| self.app.update());
        std::mem::take(&mut self.world().resource_mut::<Transcript>().0)
    }
}
