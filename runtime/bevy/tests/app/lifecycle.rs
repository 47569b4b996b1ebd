//! How agents start, reload and end.

use std::fs;
use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_asset::AssetPlugin;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use sortie::{Context, Leaf, Leaves, Status, Task};
use sortie_bevy::{Brain, Ecs, SortiePlugin, Trees, TreesLoaded};

use crate::support::{app, asset_plugin, folder};

#[derive(Component, Default)]
struct Walked(f32);

#[derive(Component)]
struct Wind(f32);

#[derive(Resource)]
struct Pace(f32);

/// How far each walker had come when it was halted.
#[derive(Resource, Default)]
struct Halts(Vec<(Entity, f32)>);

#[derive(Resource, Default)]
struct Reports(String);

type Game = Ecs<&'static mut Walked, (Res<'static, Pace>, Query<'static, 'static, &'static Wind>)>;

#[derive(Leaf)]
struct Walk {
    #[setting(default = 1)]
    step: f32,
}

impl Task<Game> for Walk {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<Game>) -> Status {
        assert_eq!(cx.dt(), 1.0 / 64.0);
        let (pace, winds) = cx.world;
        cx.agent.0 += self.step * pace.0 + winds.iter().map(|wind| wind.0).sum::<f32>();
        Status::Running
    }

    fn halt(&self, (): &mut (), cx: &mut Context<Game>) {
        let walked = cx.agent.0;
        cx.command(Box::new(move |world, entity| world.resource_mut::<Halts>().0.push((entity, walked))));
    }
}

struct Scene {
    app: App,
    assets: tempfile::TempDir,
    walker: Entity,
}

impl Scene {
    /// Starts one walker on the tree `main`, which calls a subtree that a param names.
    fn new() -> Self {
        let assets = folder(&[
            ("trees/main.ron", r#"Tree(params: {"how": "moves/walk"}, root: Subtree(tree: Param("how")))"#),
            ("trees/moves/walk.ron", "Tree(root: Walk)"),
            ("trees/rest.ron", "Tree(root: Idle)"),
        ]);
        let mut app = app(AssetPlugin { watch_for_changes_override: Some(true), ..asset_plugin(&assets) });
        app.add_plugins(SortiePlugin::new(Leaves::<Game>::new().task::<Walk>()))
            .insert_resource(Pace(2.0))
            .init_resource::<Halts>()
            .init_resource::<Reports>()
            .add_systems(
                bevy_app::Last,
                |mut loads: MessageReader<TreesLoaded>, mut reports: ResMut<Reports>| {
                    loads.read().for_each(|load| reports.0 += &format!("{}\n", load.0));
                },
            );
        app.world_mut().spawn(Wind(0.5));
        let walker = app.world_mut().spawn((Walked::default(), Brain::<Game>::new("main"))).id();
        let mut scene = Self { app, assets, walker };
        scene.run_until(|scene| scene.walked() > 0.0);
        scene
    }

    /// Updates the app until `is_done`. The deadline only keeps a failing test from hanging.
    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "{}", self.reports());
            self.app.update();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn walked(&self) -> f32 {
        self.app.world().get::<Walked>(self.walker).unwrap().0
    }

    fn step(&mut self) -> f32 {
        let before = self.walked();
        self.app.update();
        self.walked() - before
    }

    fn halts(&self) -> &[(Entity, f32)] {
        &self.app.world().resource::<Halts>().0
    }

    fn reports(&self) -> &str {
        &self.app.world().resource::<Reports>().0
    }

    fn agents(&mut self) -> usize {
        self.app.world_mut().resource_mut::<Trees<Game>>().engine_mut().agents().count()
    }
}

#[test]
fn leaves_read_and_write_components_each_fixed_update() {
    let mut scene = Scene::new();
    assert_eq!([scene.step(), scene.step()], [2.5, 2.5]);
    assert_eq!(scene.reports(), "loaded main, moves/walk\n");
}

#[test]
fn saved_subtree_reloads_and_a_broken_one_is_reported() {
    let mut scene = Scene::new();
    let file = scene.assets.path().join("assets/trees/moves/walk.ron");
    fs::write(&file, "Tree(root: Wlak)").unwrap();
    scene.run_until(|scene| scene.reports().contains("did you mean `Walk`?"));
    assert_eq!(scene.step(), 2.5);
    fs::write(&file, "Tree(root: Walk(step: 5))").unwrap();
    scene.run_until(|scene| scene.reports().contains("1 agent went on"));
    assert_eq!((scene.step(), scene.halts()), (10.5, &[][..]));
}

#[test]
fn undoing_a_mistake_is_reported() {
    let mut scene = Scene::new();
    let file = scene.assets.path().join("assets/trees/moves/walk.ron");
    fs::write(&file, "Tree(root: Wlak)").unwrap();
    scene.run_until(|scene| scene.reports().contains("did you mean `Walk`?"));
    fs::write(&file, "Tree(root: Walk)").unwrap();
    scene.run_until(|scene| scene.reports().ends_with("no tree changed\n"));
}

#[test]
fn despawn_halts_with_the_entitys_components() {
    let mut scene = Scene::new();
    let walked = scene.walked();
    scene.app.world_mut().despawn(scene.walker);
    scene.app.update();
    assert_eq!(scene.halts(), [(scene.walker, walked)]);
    assert_eq!(scene.agents(), 0);
}

#[test]
fn entity_that_lost_its_components_leaves_no_agent() {
    let mut scene = Scene::new();
    scene.app.world_mut().entity_mut(scene.walker).remove::<Walked>();
    scene.app.update();
    scene.app.world_mut().despawn(scene.walker);
    assert_eq!(scene.agents(), 0);
}

#[test]
fn old_tree_runs_until_a_new_one_has_loaded() {
    let mut scene = Scene::new();
    scene.app.world_mut().get_mut::<Brain<Game>>(scene.walker).unwrap().set_tree("no#such/../tree");
    assert!((0..50).all(|_| scene.step() == 2.5));
    scene.app.world_mut().get_mut::<Brain<Game>>(scene.walker).unwrap().set_tree("rest");
    scene.run_until(|scene| scene.halts().len() == 1);
    assert_eq!((scene.step(), scene.agents()), (0.0, 1));
}

#[test]
fn disabled_entity_is_skipped_and_is_halted_once_when_despawned() {
    let mut scene = Scene::new();
    scene.app.world_mut().entity_mut(scene.walker).insert(Disabled);
    assert_eq!((scene.step(), scene.halts()), (0.0, &[][..]));
    scene.app.world_mut().entity_mut(scene.walker).remove::<Disabled>();
    assert_eq!(scene.step(), 2.5);
    let walked = scene.walked();
    scene.app.world_mut().entity_mut(scene.walker).insert(Disabled);
    scene.app.world_mut().despawn(scene.walker);
    scene.app.update();
    assert_eq!((scene.agents(), scene.halts()), (0, &[(scene.walker, walked)][..]));
}

#[test]
fn entity_with_a_custom_disabling_component_leaves_no_agent() {
    #[derive(Component)]
    struct Hidden;

    let mut app = app(AssetPlugin { watch_for_changes_override: Some(false), ..Default::default() });
    app.world_mut().register_disabling_component::<Hidden>();
    app.add_plugins(SortiePlugin::new(Leaves::<Game>::new())).insert_resource(Pace(1.0));
    let trees = sortie::Sources::new().with("rest", "Tree(root: Idle)");
    _ = app.world_mut().resource_mut::<Trees<Game>>().engine_mut().load(&trees);
    let walker = app.world_mut().spawn((Walked::default(), Brain::<Game>::new("rest"))).id();
    crate::support::run_until(&mut app, |app| {
        app.world().get::<Brain<Game>>(walker).unwrap().agent().is_some()
    });
    app.world_mut().entity_mut(walker).insert(Hidden);
    app.world_mut().despawn(walker);
    assert_eq!(app.world_mut().resource_mut::<Trees<Game>>().engine_mut().agents().count(), 0);
}

#[test]
fn agents_wait_for_a_missing_resource_and_can_be_despawned_without_it() {
    let mut scene = Scene::new();
    let pace = scene.app.world_mut().remove_resource::<Pace>().unwrap();
    assert_eq!(scene.step(), 0.0);
    scene.app.insert_resource(pace);
    assert_eq!(scene.step(), 2.5);
    scene.app.world_mut().remove_resource::<Pace>();
    scene.app.world_mut().despawn(scene.walker);
    scene.app.update();
    assert_eq!((scene.agents(), scene.halts()), (0, &[][..]));
}

#[test]
fn replacing_a_brain_halts_the_old_agent_and_starts_a_new_agent() {
    let mut scene = Scene::new();
    scene.app.world_mut().entity_mut(scene.walker).insert(Brain::<Game>::new("main"));
    assert_eq!((scene.step(), scene.halts().len(), scene.agents()), (2.5, 1, 1));
}
