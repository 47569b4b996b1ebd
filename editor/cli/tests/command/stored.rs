//! The command opens the files that were stored with each release.

use crate::{Shell, repository};

fn run_on_stored_files(line: &str) -> crate::Ran {
    let folder = repository().join("tests/stored");
    let ran = Shell::with(&[]).run_in(folder.to_str().unwrap(), line);
    assert_eq!(ran.status, 0, "sortie {line}\n{}{}", ran.out, ran.err);
    ran
}

#[test]
fn stored_trees_scenarios_and_manifests_pass_the_check() {
    for folder in
        ["release_1/trees", "release_1/saves/trees", "release_2/saves/trees", "release_2/battles/files"]
    {
        assert!(run_on_stored_files(&format!("check {folder}")).out.contains(" 0 errors"), "{folder}");
    }
}

#[test]
fn stored_tree_tests_pass() {
    for (file, tests) in [("release_1/small/tests_1.ron", 2), ("release_1/trees/tree_tests.ron", 9)] {
        let out = run_on_stored_files(&format!("test {file}")).out;
        assert_eq!(out.lines().filter(|line| line.starts_with("ok")).count(), tests, "{out}");
    }
}

#[test]
fn stored_battle_is_resumed() {
    let ran = run_on_stored_files("run --resume release_1/battles/skirmish_631.snapshot --seconds 32 --json");
    let summary = &ran.json()[0];
    assert_eq!((summary["seed"].as_u64(), summary["steps"].as_u64()), (Some(7), Some(640)));
}
