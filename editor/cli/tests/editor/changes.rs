//! Tests of marking and reverting what has changed since the last save or commit.

use std::fs;
use std::process::Command;

use egui::Key;

use crate::desk::{Desk, GUARD};

const CHANCE: &str = "        Chance(probability: 0.5), // a whim\n";

/// Edits a setting, removes a node, adds one and moves one, and then opens the Changes pane.
pub(crate) fn edited() -> Desk {
    let mut desk = Desk::guard();
    desk.select("SeesEnemy");
    desk.fill("range", "45");
    desk.select("Chance");
    desk.key(Key::Delete);
    desk.select("Wait");
    desk.key(Key::A);
    desk.enter("Succeed");
    desk.drag_to_card("Set node", "Idle", 0.9);
    assert_eq!(desk.state_of("SeesEnemy"), "", "nothing is marked until it is asked for");
    desk.click("Changes");
    desk.key(Key::F);
    desk
}

/// Runs git in the folder above the trees.
fn git(desk: &Desk, arguments: &str) {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(desk.root.path());
    let output = git
        .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
        .args(arguments.split(' '))
        .output();
    assert!(output.unwrap().status.success(), "git {arguments}");
}

fn compare_with_commit(desk: &mut Desk) {
    use egui_kittest::kittest::{NodeT, Queryable};
    desk.wait_for(|desk| !desk.harness.get_by_label("last commit").accesskit_node().is_disabled());
    desk.click("last commit");
}

#[test]
fn cards_show_each_kind_of_change_with_old_and_new_values() {
    let mut desk = edited();
    let states = ["SeesEnemy", "Succeed", "Set", "Wait"].map(|title| desk.state_of(title));
    assert_eq!(states, ["range: 45 (was 30)", "added", "moved from Hunt, has a warning", ""]);
    let removed = desk.rect("Removed Chance");
    assert!(
        desk.rect("Hunt node").bottom() < removed.top() && removed.bottom() < desk.rect("Idle node").top()
    );
    desk.command(Key::S);
    assert!(desk.says("Nothing has changed since the last save") && !desk.has("Removed Chance"));
}

#[test]
fn one_change_is_reverted_alone_in_one_step_of_undo() {
    let mut desk = edited();
    let all = desk.text("guard").to_owned();
    desk.click("Revert SeesEnemy: range: 45 (was 30)");
    assert_eq!(desk.text("guard"), all.replace("45", "30"));
    desk.command(Key::Z);
    assert_eq!(desk.text("guard"), all);

    desk.click("Removed Chance");
    desk.click("Revert Chance: removed");
    assert!(desk.text("guard").contains(CHANCE));
    desk.on_node("Set", "Revert Set: moved from Hunt");
    desk.click("Revert Succeed: added");
    desk.click("Revert SeesEnemy: range: 45 (was 30)");
    desk.assert_guard(&[]);
}

#[test]
fn a_fold_counts_the_changes_that_it_hides_and_the_root_has_those_to_params() {
    let mut desk = edited();
    desk.click("Fold Hunt");
    assert_eq!(desk.state_of("Hunt"), "2 changes inside");
    desk.key(Key::Escape);
    desk.fill("patience", "7");
    assert!(desk.state_of("Fallback").starts_with("param patience: 7"), "{}", desk.state_of("Fallback"));
}

#[test]
fn saved_changes_show_against_the_last_commit_until_the_next() {
    let mut desk = Desk::with(&[("guard", GUARD), ("-odd name", "Tree(root: Idle)")]);
    ["init", "add trees", "commit -m first"].into_iter().for_each(|line| git(&desk, line));
    fs::write(desk.path("guard"), GUARD.replace("30", "55").replace('\n', "\r\n")).unwrap();
    fs::remove_file(desk.path("-odd name")).unwrap();
    desk.wait_for(|desk| desk.text("guard").contains("55") && desk.text("-odd name") == "(no such file)");
    desk.key(Key::D);
    compare_with_commit(&mut desk);
    assert_eq!(desk.state_of("SeesEnemy"), "range: 55 (was 30)");
    desk.click("Revert all of -odd name.ron");
    assert_eq!(desk.text("-odd name"), "Tree(root: Idle)");
    desk.command(Key::S);
    git(&desk, "commit -a -m second");
    desk.wait_for(|desk| desk.says("Nothing has changed since the last commit"));
}

#[test]
fn with_no_repository_the_save_is_still_compared_with() {
    let mut desk = edited();
    desk.click("last commit");
    assert_eq!(desk.state_of("Succeed"), "added");
}
