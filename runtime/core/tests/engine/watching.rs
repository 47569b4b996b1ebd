//! Every way of saving a file reaches the running agent.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sortie::{Engine, Report, Status};

use crate::support::{Solo, leaves};

struct Watched {
    root: tempfile::TempDir,
    solo: Solo,
    ticks: usize,
}

fn job(id: &str) -> String {
    format!(r#"Tree(root: Job(id: "{id}", ticks: 1000000))"#)
}

impl Watched {
    fn new(prepare: impl FnOnce(&std::path::Path)) -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("trees")).unwrap();
        fs::write(root.path().join("trees/main.ron"), job("a")).unwrap();
        prepare(root.path());
        let mut engine = Engine::new(leaves());
        _ = engine.watch(root.path().join("trees")).unwrap();
        let id = engine.spawn("main").unwrap();
        let mut solo = Solo { engine, id, status: Status::Running };
        solo.tick("");
        Self { root, solo, ticks: 1 }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// The deadline only keeps a failure from hanging.
    fn wait_for(&mut self, is_awaited: impl Fn(&Report) -> bool) -> Report {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            match self.solo.engine.update() {
                Some(report) if is_awaited(&report) => return report,
                _ => assert!(Instant::now() < deadline, "no reload came"),
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// The task has never been halted, and now has this id.
    #[track_caller]
    fn assert_goes_on_as(&mut self, id: &str) {
        self.ticks += 1;
        assert_eq!(self.solo.tick(""), format!("{id} {}", self.ticks));
    }

    #[track_caller]
    fn assert_reloads_as(&mut self, id: &str) {
        _ = self.wait_for(|report| report.changed.contains(&"main".to_owned()));
        self.assert_goes_on_as(id);
    }
}

#[test]
fn saves_in_place_and_by_rename_reload_again_and_again() {
    let mut game = Watched::new(|_| ());
    for id in ["b", "c"] {
        fs::write(game.path("trees/main.ron"), job(id)).unwrap();
        game.assert_reloads_as(id);
        fs::write(game.path("trees/.main.tmp"), job("z")).unwrap();
        fs::rename(game.path("trees/.main.tmp"), game.path("trees/main.ron")).unwrap();
        game.assert_reloads_as("z");
    }
}

#[test]
fn slow_save_is_reported_and_then_taken() {
    let mut game = Watched::new(|_| ());
    let mut file = fs::File::create(game.path("trees/main.ron")).unwrap();
    file.write_all(&job("b").as_bytes()[..15]).unwrap();
    _ = game.wait_for(|report| report.held == ["main"]);
    game.assert_goes_on_as("a");
    file.write_all(&job("b").as_bytes()[15..]).unwrap();
    game.assert_reloads_as("b");
}

#[test]
fn removed_file_is_reported_and_may_come_back() {
    let mut game = Watched::new(|_| ());
    fs::remove_file(game.path("trees/main.ron")).unwrap();
    assert!(game.wait_for(|report| report.held == ["main"]).to_string().contains("missing"));
    game.assert_goes_on_as("a");
    fs::write(game.path("trees/main.ron"), job("b")).unwrap();
    game.assert_reloads_as("b");
}

#[test]
fn replaced_folder_is_watched_on() {
    let mut game = Watched::new(|_| ());
    fs::create_dir(game.path("next")).unwrap();
    fs::write(game.path("next/main.ron"), job("b")).unwrap();
    fs::remove_dir_all(game.path("trees")).unwrap();
    fs::rename(game.path("next"), game.path("trees")).unwrap();
    game.assert_reloads_as("b");
    fs::write(game.path("trees/main.ron"), job("c")).unwrap();
    game.assert_reloads_as("c");
}

#[cfg(unix)]
#[test]
fn edit_to_a_links_target_reloads() {
    let mut game = Watched::new(|root| {
        fs::rename(root.join("trees/main.ron"), root.join("elsewhere.ron")).unwrap();
        std::os::unix::fs::symlink("../elsewhere.ron", root.join("trees/main.ron")).unwrap();
    });
    fs::write(game.path("elsewhere.ron"), job("b")).unwrap();
    game.assert_reloads_as("b");
}

#[test]
fn new_tree_in_a_new_folder_loads_and_a_vanished_scenario_is_no_problem() {
    let mut game = Watched::new(|root| fs::write(root.join("trees/battle.ron"), "Scenario()").unwrap());
    fs::remove_file(game.path("trees/battle.ron")).unwrap();
    std::thread::sleep(Duration::from_millis(300));
    fs::create_dir(game.path("trees/more")).unwrap();
    fs::write(game.path("trees/more/rest.ron"), job("b")).unwrap();
    _ = game.wait_for(|report| report.changed == ["more/rest"]);
    assert!(game.solo.engine.spawn("more/rest").is_ok());
    assert_eq!(game.solo.engine.problems().to_string(), "");
}

#[test]
fn missing_folder_is_an_error_that_names_it() {
    let error = Engine::new(leaves()).watch("no_such_folder").unwrap_err();
    assert!(error.to_string().contains("no_such_folder"));
}

#[test]
fn deleting_an_unused_tree_is_no_problem_but_deleting_a_called_one_is() {
    let mut game = Watched::new(|root| {
        fs::write(root.join("trees/spare.ron"), r#"Tree(root: Subtree(tree: "part"))"#).unwrap();
        fs::write(root.join("trees/part.ron"), job("b")).unwrap();
    });
    fs::remove_file(game.path("trees/part.ron")).unwrap();
    assert!(game.wait_for(|report| report.held == ["part"]).problems.has_errors());
    fs::remove_file(game.path("trees/spare.ron")).unwrap();
    assert_eq!(game.wait_for(|_| true).to_string(), "removed part, spare");
    assert_eq!(game.solo.engine.problems().to_string(), "");
    game.assert_goes_on_as("a");
}

#[test]
fn another_programs_files_are_left_alone_but_a_tree_that_is_spoilt_is_not() {
    let mut game = Watched::new(|root| fs::write(root.join("trees/cave.ron"), "Level(tiles: [])").unwrap());
    fs::write(game.path("trees/cave.ron"), "Level(tiles: [").unwrap();
    fs::write(game.path("trees/font.ron"), "(size: 3)").unwrap();
    fs::write(game.path("trees/main.ron"), job("b")).unwrap();
    game.assert_reloads_as("b");
    assert_eq!(game.solo.engine.problems().to_string(), "");
    fs::write(game.path("trees/slip.ron"), "Tre(root: Idle)").unwrap();
    _ = game.wait_for(|report| report.held == ["slip"]);
    fs::write(game.path("trees/main.ron"), "Level()").unwrap();
    assert!(game.wait_for(|report| report.held == ["main"]).to_string().contains("found `Level`"));
}

/// All tests share one working directory, so this one runs again in a process of its own.
#[test]
fn relative_folder_is_watched_on_after_a_change_of_directory() {
    const IS_ALONE: &str = "SORTIE_TEST_IS_ALONE";
    if std::env::var_os(IS_ALONE).is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone.arg("after_a_change_of_directory").env(IS_ALONE, "1").output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(said.contains("1 passed"), "{said}");
    }
    let mut game = Watched::new(|root| std::env::set_current_dir(root).unwrap());
    assert_eq!(game.solo.engine.watch("trees").unwrap().held, [""; 0]);
    std::env::set_current_dir(std::env::temp_dir()).unwrap();
    fs::write(game.path("trees/main.ron"), job("b")).unwrap();
    game.assert_reloads_as("b");
}

#[test]
fn watching_goes_on_under_a_mod() {
    let mut game = Watched::new(|_| ());
    _ = game.solo.engine.add_mod("mod", &sortie::Sources::new().with("main", job("mod"))).unwrap();
    // The mod's own text is news to the base too.
    for id in ["mod", "b"] {
        fs::write(game.path("trees/main.ron"), job(id)).unwrap();
        _ = game.wait_for(|report| report.hidden == ["main"]);
        game.assert_goes_on_as("mod");
    }
    _ = game.solo.engine.remove_mod("mod").unwrap();
    game.assert_goes_on_as("b");
}
