//! Brains that cannot tick, and the warnings that the plugin logs.

use std::sync::Mutex;

use bevy_ecs::entity_disabling::Disabled;
use sortie::{Action, Context, Leaf, Leaves};
use sortie_bevy::{Brain, Ecs, SortiePlugin, Trees};

use crate::pasture::{Game, Pasture};
use crate::support::{app, asset_plugin, folder, run_until};

/// Keeps the warnings of all tests, as a program has only one logger.
struct Warnings(Mutex<Vec<String>>);

static WARNINGS: Warnings = Warnings(Mutex::new(Vec::new()));

impl log::Log for Warnings {
    fn enabled(&self, about: &log::Metadata) -> bool {
        about.level() <= log::Level::Warn
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// Runs `play`, and counts the warnings that contain `words`.
fn count_warnings(words: &str, play: impl FnOnce()) -> usize {
    _ = log::set_logger(&WARNINGS);
    log::set_max_level(log::LevelFilter::Warn);
    play();
    WARNINGS.0.lock().unwrap().iter().filter(|warning| warning.contains(words)).count()
}

#[test]
fn disabled_brain_releases_its_claims() {
    let mut pasture =
        Pasture::new(r#"Tree(root: Claim(key: "den", child: Sequence([Tell(what: "rests"), Idle])))"#);
    let first = pasture.wolf("Akela", Brain::new("wolf"));
    pasture.wolf("Raksha", Brain::new("wolf"));
    assert_eq!(pasture.run(3), ["Akela rests"]);
    pasture.world().entity_mut(first).insert(Disabled);
    assert_eq!(pasture.run(3), ["Raksha rests"]);
    pasture.world().entity_mut(first).remove::<Disabled>();
    assert_eq!(pasture.run(3), [""; 0]);
}

#[test]
fn missing_component_is_logged_once() {
    let mut pasture = Pasture::new("Tree(root: Idle)");
    let warnings = count_warnings("lacks a component of `&mut app::pasture::Position`", || {
        pasture.world().spawn(Brain::<Game>::new("wolf"));
        pasture.run(5);
    });
    assert_eq!(warnings, 1);
}

#[test]
fn brain_without_its_plugin_is_logged_once() {
    let mut pasture = Pasture::new("Tree(root: Idle)");
    let warnings = count_warnings("will not run, as no `SortiePlugin` is for", || {
        pasture.world().spawn_batch([(); 2].map(|()| Brain::<Ecs<()>>::new("wolf")));
    });
    assert_eq!(warnings, 1);
}

#[test]
fn fault_is_logged_once() {
    let mut pasture = Pasture::new(r#"Tree(vars: {"dens": [1], "nth": 5}, root: If("dens[nth] > 0"))"#);
    let warnings = count_warnings("the index 5 is out of range", || {
        pasture.wolf("Akela", Brain::new("wolf"));
        pasture.run(5);
    });
    assert_eq!(warnings, 1);
}

#[test]
fn switch_to_a_tree_that_is_not_loaded_loads_it() {
    type Bare = Ecs<(), ()>;

    #[derive(Leaf)]
    struct GrowUp;

    impl Action<Bare> for GrowUp {
        fn act(&self, cx: &mut Context<Bare>) -> bool {
            cx.switch_tree("adult");
            true
        }
    }

    let assets = folder(&[
        ("trees/cub.ron", "Tree(root: Sequence([GrowUp, Idle]))"),
        ("trees/adult.ron", "Tree(root: Idle)"),
    ]);
    let mut app = app(asset_plugin(&assets));
    app.add_plugins(SortiePlugin::new(Leaves::<Bare>::new().action::<GrowUp>()));
    let cub = app.world_mut().spawn(Brain::<Bare>::new("cub")).id();
    run_until(&mut app, |app| {
        let agent = app.world().get::<Brain<Bare>>(cub).unwrap().agent();
        let engine = app.world_mut().resource_mut::<Trees<Bare>>().into_inner().engine_mut();
        agent.and_then(|agent| engine.tree(agent)).is_some_and(|call| call.tree() == "adult")
    });
}
