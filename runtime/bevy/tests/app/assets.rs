//! Loading trees through the asset processor and `load_folder`, and beside an editor.

use std::fs;

use bevy_app::App;
use bevy_asset::io::Reader;
use bevy_asset::processor::{AssetProcessor, FileTransactionLogFactory};
use bevy_asset::{
    Asset, AssetApp, AssetLoader, AssetMode, AssetPlugin, AssetServer, Assets, LoadContext, LoadedFolder,
};
use bevy_reflect::TypePath;
use sortie_bevy::{Brain, TreeAsset, Trees};
use tempfile::TempDir;

use crate::pasture::{Game, Position, plugin};
use crate::support::{app, asset_plugin, folder, run_until};

const TREES: [(&str, &str); 2] = [
    ("trees/wolf.ron", r#"Tree(root: Subtree(tree: "moves/rest"))"#),
    ("trees/moves/rest.ron", "Tree(root: Idle)"),
];

/// The `.meta` file that the manual shows.
const META: &str =
    r#"(meta_format_version: "1.0", asset: Load(loader: "sortie_bevy::asset::TreeLoader", settings: ()))"#;

#[derive(Asset, TypePath)]
struct Level;

#[derive(TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = Level;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(&self, _: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> std::io::Result<Level> {
        Ok(Level)
    }

    fn extensions(&self) -> &[&str] {
        &["ron"]
    }
}

fn processed(folder: &TempDir, has_processor: bool) -> App {
    let (mode, use_asset_processor_override) = (AssetMode::Processed, Some(has_processor));
    let app = app(AssetPlugin { mode, use_asset_processor_override, ..asset_plugin(folder) });
    if let Some(processor) = app.world().get_resource::<AssetProcessor>() {
        // The processor's log would otherwise go in the crate's folder.
        let log = FileTransactionLogFactory { file_path: folder.path().join("log") };
        processor.data().set_log_factory(Box::new(log)).unwrap();
    }
    app
}

#[track_caller]
fn assert_wolf_starts(app: &mut App) {
    let wolf = app.world_mut().spawn((Position::default(), Brain::<Game>::new("wolf"))).id();
    run_until(app, |app| app.world().get::<Brain<Game>>(wolf).unwrap().agent().is_some());
}

/// Loads a folder, and returns how many of its assets have the type `A`.
fn count<A: Asset>(app: &mut App, path: &'static str) -> usize {
    let folder = app.world().resource::<AssetServer>().load_folder(path);
    run_until(app, |app| {
        let server = app.world().resource::<AssetServer>();
        assert!(!server.load_state(&folder).is_failed());
        server.is_loaded_with_dependencies(&folder)
    });
    let handles = &app.world().resource::<Assets<LoadedFolder>>().get(&folder).unwrap().handles;
    handles.iter().filter(|handle| handle.type_id() == std::any::TypeId::of::<A>()).count()
}

#[test]
fn folder_of_trees_loads() {
    let folder = folder(&TREES);
    let mut app = app(asset_plugin(&folder));
    app.add_plugins(plugin()).finish();
    assert_eq!(count::<TreeAsset>(&mut app, "trees"), 2);
    assert_wolf_starts(&mut app);
}

#[test]
fn games_own_loader_keeps_its_extension() {
    let folder = folder(&[TREES[0], TREES[1], ("levels/one.ron", "()")]);
    let mut app = app(asset_plugin(&folder));
    app.init_asset::<Level>().register_asset_loader(LevelLoader).add_plugins(plugin()).finish();
    assert_eq!(count::<Level>(&mut app, "levels"), 1);
    assert_wolf_starts(&mut app);
}

#[test]
fn processed_trees_load_with_the_processor_and_as_shipped() {
    let plain = folder(&TREES);
    for has_processor in [true, false] {
        assert_wolf_starts(processed(&plain, has_processor).add_plugins(plugin()));
    }
    let marked =
        folder(&[TREES[0], TREES[1], ("trees/wolf.ron.meta", META), ("trees/moves/rest.ron.meta", META)]);
    let mut app = processed(&marked, true);
    assert_wolf_starts(app.add_plugins(plugin()).init_asset::<Level>().register_asset_loader(LevelLoader));
}

#[test]
#[should_panic(expected = "add `SortiePlugin` after `DefaultPlugins` or `AssetPlugin`")]
fn plugin_that_is_added_too_early_says_so() {
    App::new().add_plugins(plugin());
}

fn wolf_has(app: &mut App, text: &str) -> bool {
    let engine = app.world_mut().resource_mut::<Trees<Game>>().into_inner().engine_mut();
    engine.trees().get("wolf").is_some_and(|wolf| wolf.text().contains(text))
}

/// A watched folder stands in for the editor, as the trees of both arrive in `Engine::update`.
#[test]
fn tree_that_an_editor_sent_first_keeps_its_edits_and_then_follows_its_file() {
    let (editor, folder) = (folder(&[]), folder(&[("trees/wolf.ron", "Tree(root: Idle)")]));
    let mut app = app(asset_plugin(&folder));
    app.add_plugins(plugin());
    _ = app.world_mut().resource_mut::<Trees<Game>>().engine_mut().watch(editor.path()).unwrap();
    fs::write(editor.path().join("wolf.ron"), "Tree(root: Wait(seconds: 1))").unwrap();
    run_until(&mut app, |app| wolf_has(app, "seconds: 1"));
    assert_wolf_starts(&mut app);

    run_until(&mut app, |app| !app.world().resource::<Assets<TreeAsset>>().is_empty());
    (0..3).for_each(|_| app.update());
    assert!(wolf_has(&mut app, "seconds: 1"));

    fs::write(folder.path().join("assets/trees/wolf.ron"), "Tree(root: Wait(seconds: 2))").unwrap();
    app.world().resource::<AssetServer>().reload("trees/wolf.ron");
    run_until(&mut app, |app| wolf_has(app, "seconds: 2"));
}
