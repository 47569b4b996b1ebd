//! The commands of a game's own program: their output and their exit statuses.

use std::process::Command;

use serde_json::{Value, json};
use sortie_sim::{AnyGame, Game};
use tempfile::TempDir;

use crate::PROGRAM;
use crate::files::{folder, walk};
use crate::toy::Toy;

/// A working directory with a folder `trees`.
struct Project(TempDir);

impl Project {
    /// Has the tree `walker`, and the scenario `walk` with these `fields`.
    fn new(walker: &str, fields: &str) -> Self {
        let project = Self(folder(&[]));
        std::fs::create_dir(project.0.path().join("trees")).unwrap();
        project.write("walker", walker);
        project.write("walk", &format!("Scenario({fields})"));
        project
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(format!("trees/{name}.ron")), text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    /// Runs a command, checks its exit status, and returns its standard output and standard error.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> [String; 2] {
        let output = Command::new(PROGRAM).args(line.split(' ')).current_dir(self.0.path()).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "`{line}` gave {texts:?}");
        texts
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0)[0]).unwrap()
    }

    #[track_caller]
    fn assert_says(&self, line: &str, status: i32, part: &str) {
        let text = self.run(line, status).concat();
        assert!(text.contains(part), "`{part}` is not in what `{line}` printed:\n{text}");
    }
}

/// Returns an object's keys in order, with spaces between them.
fn keys(object: &Value) -> String {
    let mut keys = Vec::from_iter(object.as_object().unwrap().keys().map(String::as_str));
    keys.sort_unstable();
    keys.join(" ")
}

#[test]
fn run_prints_the_metrics() {
    let project = Project::new(&walk(1.0, 0.0), "");
    let run = project.json("run walk --seed 4 --seconds 3");
    assert_eq!(keys(&run), "metrics ms_per_step seconds seed steps");
    assert_eq!([&run["seed"], &run["steps"], &run["seconds"]], [&json!(4), &json!(30), &json!(3.0)]);
    let metrics = json!({
        "blue.distance": 30.0, "red.distance": 40.0, "miss": 15.0, "arrived": 1, "pushes": 10, "faults": 0,
    });
    assert_eq!(run["metrics"], metrics);
    project.assert_says("run", 0, "walk, seed 0: 1 s in 10 steps");
    project.assert_says("run trees/walk.ron", 0, "blue.distance");
}

#[test]
fn run_fails_with_a_reason() {
    let project = Project::new(&walk(1.0, 0.0), "seconds: 3, panics_in: 25");
    project.assert_says("run", 1, "the game panicked in step 25");
    project.assert_says("run wakl", 1, "neither a file nor a known scenario");
    project.assert_says("run --runs 0", 2, "runs must be from 1");
    project.assert_says("run --log log.txt", 2, "needs a file format of the game's own");
    project.write("walker", "Tree(root: Wakl(speed: 1))");
    project.assert_says("run", 1, "Wakl");
}

#[test]
fn many_runs_give_each_metric_an_interval() {
    let runs = Project::new(&walk(1.0, 0.1), "").json("run --runs 8 --seed 3");
    assert_eq!(keys(&runs), "distinct metrics runs seed");
    assert_eq!([&runs["runs"], &runs["distinct"], &runs["seed"]], [8, 8, 3]);
    let [low, mean, high] = ["low", "mean", "high"].map(|key| runs["metrics"]["miss"][key].as_f64().unwrap());
    assert!(4.0 < low && low < mean && mean < high && high < 6.0, "{runs}");
}

#[test]
fn run_writes_a_picture() {
    let project = Project::new(&walk(1.0, 0.1), "");
    project.run("run --picture walk.svg", 0);
    let svg = project.read("walk.svg");
    assert!(svg.starts_with("<svg ") && svg.contains(">Ann</text>"), "{svg}");
}

#[test]
fn compare_judges_an_edit_for_one_side() {
    let project = Project::new(&walk(2.0, 0.1), "has_sides: true");
    project.assert_says("compare", 1, "--before DIR");
    std::fs::create_dir(project.0.path().join("old")).unwrap();
    std::fs::write(project.0.path().join("old/walker.ron"), walk(1.0, 0.1)).unwrap();

    let line = "compare --before old --runs 8 --team red --metric red.distance --metric miss";
    let compared = project.json(line);
    assert_eq!(keys(&compared), "distinct metrics seeds team");
    assert_eq!(keys(&compared["metrics"]), "miss red.distance");
    let [own, other] = ["red.distance", "miss"].map(|name| &compared["metrics"][name]);
    assert_eq!(keys(own), "after before better p_value worse");
    assert_eq!([&own["better"], &own["worse"], &other["better"], &other["worse"]], [8, 0, 0, 0]);
    assert_eq!(compared["team"], "red");
    assert_eq!(compared["seeds"].as_array().unwrap().len(), 8);
    project.assert_says(line, 0, "red.distance: better, beyond chance");
    project.assert_says("compare --before old --metric mis", 1, "did you mean `miss`?");
}

#[test]
fn tune_finds_the_best_value() {
    let project = Project::new(&walk(1.0, 0.1), "goal: 15");
    let line = "tune walk --param walker:speed=0.5..2.5 --metric miss --steps 5 --runs 8";
    let tuned = project.json(line);
    assert_eq!(keys(&tuned), "best confirmation confirmed metric present tried");
    assert_eq!(
        [&tuned["best"], &tuned["present"], &tuned["confirmed"]],
        [&json!(1.5), &json!(1.0), &json!(true)]
    );
    assert_eq!(
        Vec::from_iter(tuned["tried"].as_array().unwrap().iter().map(keys)),
        ["high low mean value"; 5]
    );
    project.assert_says(line, 0, "The best is 1.5. Confirmed");
    project.assert_says("tune --param walker:speed --metric miss", 2, "expected TREE:NAME=FROM..TO");
    project.assert_says("tune --param walker:speed=2..1 --metric miss", 2, "from low to high");
    project.assert_says("tune --param walker:sped=1..2 --metric miss", 1, "did you mean `speed`?");
}

#[test]
fn test_runs_scenarios_with_the_real_leaves() {
    let project = Project::new(&walk(1.0, 0.0), "");
    let tests = r#"Tests(runs: [Run(name: "far", scenario: "walk", expect: { "miss": (at_most: 5.5) })])"#;
    project.write("tests", tests);
    project.assert_says("test", 0, "1 passed, 0 failed");
    project.write("tests", &tests.replace("5.5", "4.5"));
    project.assert_says("test", 1, "miss: expected at most 4.5 | actual 5");
}

#[test]
fn verify_fails_for_a_game_that_does_not_repeat() {
    for (fields, status, part) in [
        ("", 0, "walk repeats from its seed, and from its saves"),
        ("saves: Never", 0, "The game has no saves"),
        ("drifts_from: 12", 1, "Two runs first differ at step 12 (1.20 s): Bob"),
        ("saves: WithoutWind", 1, "Restored from step 31"),
    ] {
        Project::new(&walk(1.0, 0.1), fields).assert_says("verify --seconds 7", status, part);
    }
}

#[test]
fn check_knows_the_games_leaves_and_scenarios() {
    let project = Project::new(&walk(1.0, 0.1), "");
    project.assert_says("check", 0, "checked 2 files: 0 errors, 0 warnings");
    project.write("walk", "Scenario(goel: 3)");
    let problem: Value = serde_json::from_str(&project.run("check --json", 1)[0]).unwrap();
    assert_eq!(keys(&problem), "column file line message severity");
    assert_eq!([&problem["line"], &problem["column"]], [1, 10]);
    assert!(problem["message"].as_str().unwrap().contains("`goal`"), "{problem}");
}

#[test]
fn edit_brings_the_folders_manifest_up_to_date() {
    let project = Project::new(&walk(1.0, 0.1), "");
    project.write("nodes", "Manifest(version: 3, nodes: [])");
    let mut edit = Command::new(PROGRAM);
    edit.arg("edit").env("SORTIE_EDITOR", "./no_editor").current_dir(project.0.path()).output().unwrap();
    assert_eq!(project.read("trees/nodes.ron"), AnyGame::from(Game::<Toy>::new()).info().manifest.to_ron());
}

#[test]
fn manifest_is_printed_or_written_but_overwrites_no_tree() {
    let project = Project::new(&walk(1.0, 0.1), "");
    let manifest = AnyGame::from(Game::<Toy>::new()).info().manifest.to_ron();
    assert_eq!(project.run("manifest", 0)[0].trim_end(), manifest.trim_end());
    project.run("manifest trees/nodes.ron", 0);
    assert_eq!(project.read("trees/nodes.ron"), manifest);
    project.assert_says("manifest trees/walker.ron", 2, "would be overwritten");
    assert_eq!(project.read("trees/walker.ron"), walk(1.0, 0.1));
}
