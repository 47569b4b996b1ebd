//! The village under Sortie's tools.

use sortie::Sources;
use sortie::recording::{RecordOptions, Recording};
use sortie_sim::{AnyGame, Game, Launch, Progress};

use crate::TREES;
use crate::game::Village;

fn game() -> AnyGame {
    Game::<Village>::new().into()
}

fn launch(scenario: &str) -> Launch {
    let files = Sources::read(TREES).unwrap();
    Launch::new(Some(files.get(scenario).unwrap()), files.trees().cloned().collect())
}

#[test]
fn tree_tests_and_scenario_tests_pass() {
    Game::<Village>::new().run_tests(TREES);
}

#[test]
fn runs_repeat_from_the_seed_and_from_a_save() {
    for scenario in ["burglary", "close_call"] {
        assert_eq!(game().verify(&launch(scenario), &Progress::default()), Ok(None), "{scenario}");
    }
}

#[test]
fn seed_decides_whether_a_close_call_ends_in_a_catch() {
    let runs = game().runs(&launch("close_call"), 16, &Progress::default()).unwrap();
    let caught = &runs.metric("caught").unwrap().values;
    assert!(caught.contains(&0.0) && caught.contains(&1.0), "{:?}", runs.metrics);
}

#[test]
fn nobody_looks_stuck_in_a_recording() {
    let folder = tempfile::tempdir().unwrap();
    for scenario in ["burglary", "close_call"] {
        let (path, mut run) = (folder.path().join(scenario), game().start(&launch(scenario)).unwrap());
        run.engine().record(RecordOptions::new(&path).without_gaps()).unwrap();
        while !run.is_over() {
            run.step().unwrap();
        }
        run.engine().stop_recording().unwrap();
        let recording = Recording::open(&path).unwrap();
        assert_eq!((*recording.frames().end(), recording.stuck()), (run.steps(), &[][..]), "{scenario}");
    }
}

#[test]
fn manifest_is_current() {
    let (path, manifest) = (format!("{TREES}/nodes.ron"), game().info().manifest.to_ron());
    if std::env::var_os("UPDATE_MANIFEST").is_some() {
        std::fs::write(&path, &manifest).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == manifest, "run this test with UPDATE_MANIFEST=1");
}
