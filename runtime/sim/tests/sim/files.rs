//! Trees for the toy game, and folders of them.

use tempfile::TempDir;

/// Walks for seven ticks, counts a lap, and rests for a random time.
pub(crate) const LAPS: &str = r#"Tree(
    vars: { "pace": 1, "laps": 0 },
    root: Repeat(Sequence([
        Walk(name: "Out", speed: Var("pace"), noise: 0.5, ticks: 7),
        Set(var: Var("laps"), to: Expr("laps + 1")),
        Wait(name: "Rest", seconds: 0.2, up_to: 0.6),
    ])),
)"#;

/// Has the vars of [`LAPS`] and none of its nodes, so a reload from one to the other halts what runs.
pub(crate) const STROLL: &str = r#"Tree(
    vars: { "pace": 1, "laps": 0 },
    root: Walk(name: "Stroll", speed: Expr("pace / 4"), noise: 0.1),
)"#;

/// Returns a tree that walks for ever. `speed` and `noise` are its params.
pub(crate) fn walk(speed: f64, noise: f64) -> String {
    let root = r#"Walk(speed: Param("speed"), noise: Param("noise"))"#;
    format!(r#"Tree(params: {{ "speed": {speed}, "noise": {noise} }}, root: {root})"#)
}

/// Returns a new folder with a `.ron` file for each name and text.
pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(format!("{name}.ron")), text).unwrap();
    }
    folder
}
