//! An app that takes one fixed step in each update.

use std::fs;
use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use tempfile::TempDir;

/// Creates a temporary folder with these files under `assets`.
pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join("assets").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub(crate) fn asset_plugin(folder: &TempDir) -> AssetPlugin {
    let path = |name| folder.path().canonicalize().unwrap().join(name).display().to_string();
    AssetPlugin {
        file_path: path("assets"),
        processed_file_path: path("processed"),
        watch_for_changes_override: Some(false),
        ..Default::default()
    }
}

pub(crate) fn app(assets: AssetPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 64));
    app
}

/// Updates the app until `is_done`. The deadline only keeps a failing test from hanging.
#[track_caller]
pub(crate) fn run_until(app: &mut App, mut is_done: impl FnMut(&mut App) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done(app) {
        assert!(Instant::now() < deadline, "timed out waiting for the condition");
        app.update();
        std::thread::sleep(Duration::from_millis(1));
    }
}
