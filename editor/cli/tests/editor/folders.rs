//! The editor finds the errors that `sortie check` does, where folders and names overlap.

use std::fs;
use std::process::Command;

use crate::desk::Desk;

const MANIFEST: &str = "Manifest(version: 1, nodes: [])";

/// Opens `path` among these files.
fn open(path: &str, files: &[(&str, &str)]) -> Desk {
    Desk::new(|trees, options| {
        let root = trees.parent().unwrap();
        for (name, text) in files {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        }
        options.path = Some(root.join(path));
    })
}

#[track_caller]
fn assert_agree(desk: &Desk, path: &str, summary: &str) {
    let mut check = Command::new(env!("CARGO_BIN_EXE_sortie"));
    let output = check.arg("check").arg(desk.root.path().join(path)).output().unwrap();
    let verdict = String::from_utf8_lossy(&output.stdout);
    assert!(
        verdict.contains(&format!(": {}", summary.replace("No problems", "0 errors, 0 warnings"))),
        "{output:?}"
    );
    assert!(desk.has(summary));
}

#[test]
fn folder_that_holds_several_tree_folders_opens_one_and_offers_the_others() {
    let mut desk = open(
        "game",
        &[
            ("game/ai/nodes.ron", MANIFEST),
            ("game/ai/boss.ron", r#"Tree(root: Subtree(tree: "slam"))"#),
            ("game/ai/slam.ron", "Tree(root: Idle)"),
            ("game/mod/trees/scout.ron", "Tree(root: Idel)"),
            ("game/loose.ron", "Tree(root: Fail)"),
        ],
    );
    assert!(desk.has("boss tab") && desk.says("Which tree folder?"));
    assert_agree(&desk, "game/ai", "No problems");
    desk.click(desk.root.path().join("game/mod/trees").to_str().unwrap());
    assert_eq!(desk.text("scout"), "Tree(root: Idel)");
    assert_agree(&desk, "game/mod/trees", "1 error");

    let mut desk = desk.reopen();
    desk.click(desk.root.path().join("game").to_str().unwrap());
    assert!(desk.text("loose") == "Tree(root: Fail)" && !desk.says("Which tree folder?"));
    assert_agree(&desk, "game/loose.ron", "No problems");
}

#[test]
fn inner_tree_folder_is_checked_on_its_own() {
    let mut desk = open(
        "trees",
        &[
            ("trees/nodes.ron", MANIFEST),
            ("trees/rest.ron", "Tree(root: Idle)"),
            ("trees/mod/nodes.ron", MANIFEST),
            ("trees/mod/boss.ron", r#"Tree(root: Subtree(tree: "slam"))"#),
            ("trees/mod/slam.ron", "Tree(root: Idle)"),
        ],
    );
    assert!(desk.has("rest tab"));
    assert_agree(&desk, "trees", "No problems");
    desk.open("mod/boss");
    desk.click("Open that folder");
    assert!(desk.has("boss tab") && desk.has("No problems"));
}

#[test]
fn scenario_hides_no_stock_tree_and_is_still_checked_and_flown() {
    let scenario = |tree| {
        format!(r#"Scenario(ships: [Ship(team: "blue", class: "fighter", tree: "{tree}", at: (0, 0, 0))])"#)
    };
    let mut desk = open("trees", &[("trees/attack_runs.ron", &scenario("attack_runs"))]);
    assert_agree(&desk, "trees", "No problems");
    desk.wait_for(|desk| desk.says("blue fighter #") && !desk.says("red fighter"));
    fs::write(desk.path("attack_runs"), scenario("nobody")).unwrap();
    desk.wait_for(|desk| desk.text("attack_runs").contains("nobody"));
    assert_agree(&desk, "trees", "1 error");
    desk.open("attack_runs");
    assert!(desk.has("Go to line 1"));
}
