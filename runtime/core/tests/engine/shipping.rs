//! Embedded trees, and the manifest in their folder.

use std::fs;

use sortie::{Embedded, Engine, Leaves, Manifest, Setting, Source, Sources};

use crate::support::{Game, leaves};

const FILES: &[(&str, &[u8])] = &[("built_in", b"Tree(root: Idle)")];

#[test]
#[expect(deprecated, reason = "this crate has no build script, so the macro must warn")]
fn embedding_finds_the_files_that_reading_does() {
    let embedded = sortie::embed!("tests/engine/embedded").sources();
    assert_eq!(embedded.iter().map(Source::name).collect::<Vec<_>>(), ["main", "parts/rest.v2"]);
    assert_eq!(
        embedded,
        Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/embedded")).unwrap()
    );
}

#[test]
fn embedded_trees_load_where_there_is_no_folder() {
    for folder in [None, Some("no/such/folder")] {
        let report = Engine::new(leaves()).load_or_watch(Embedded::new(folder, FILES));
        assert_eq!(report.to_string(), "loaded built_in");
    }
}

#[test]
#[cfg(feature = "watch")]
fn debug_build_watches_the_folder_and_writes_its_manifest() {
    use std::time::{Duration, Instant};

    let folder = tempfile::tempdir().unwrap();
    let trees = Embedded::new(Some(folder.path().to_str().unwrap().to_owned().leak()), FILES);
    fs::write(folder.path().join("on_disk.ron"), "Tree(root: Idle)").unwrap();
    let mut engine = Engine::new(leaves());
    assert_eq!(engine.load_or_watch(trees).to_string(), "loaded on_disk");
    assert_eq!(fs::read_to_string(folder.path().join("nodes.ron")).unwrap(), leaves().manifest().to_ron());

    fs::write(folder.path().join("later.ron"), "Tree(root: Idle)").unwrap();
    let deadline = Instant::now() + Duration::from_secs(30);
    while engine.update().is_none_or(|report| report.changed != ["later"]) {
        assert!(Instant::now() < deadline, "no reload came");
        std::thread::sleep(Duration::from_millis(5));
    }

    let tree = "Tree(root: Succeed)";
    fs::write(folder.path().join("nodes.ron"), tree).unwrap();
    let report = Engine::new(leaves()).load_or_watch(trees);
    assert!(report.to_string().contains("its nodes.ron is not a manifest"), "{report}");
    assert_eq!(report.changed, ["later", "nodes", "on_disk"]);
    assert_eq!(fs::read_to_string(folder.path().join("nodes.ron")).unwrap(), tree);
}

#[derive(Setting)]
#[expect(dead_code)]
struct Scenario {
    guards: u32,
}

#[test]
fn manifest_is_rewritten_only_when_stale_and_keeps_its_name_and_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ron");
    let simulated =
        |manifest: &Manifest| manifest.clone().with_scenario_type(Scenario::setting_type()).to_ron();
    fs::write(&path, simulated(Leaves::<Game>::new().manifest())).unwrap();
    leaves().manifest().write_in(&folder).unwrap();
    let current = simulated(leaves().manifest());
    assert_eq!(fs::read_to_string(&path).unwrap(), current);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    fs::write(&path, current.replace('\n', "\r\n")).unwrap();
    leaves().manifest().write_in(&folder).unwrap();
    assert!(fs::read_to_string(&path).unwrap().contains('\r'));
}
