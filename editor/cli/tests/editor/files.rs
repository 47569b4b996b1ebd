//! Tests that no work is lost by saves, conflicts with the disk, closing or crashes.

use std::fs;

use egui::{Key, ViewportCommand};
use egui_kittest::kittest::Queryable;
use sortie_editor::{Editor, Options};

use crate::desk::{Desk, GUARD};

fn without_idle() -> String {
    GUARD.replace("        Idle,\n", "")
}

fn edited() -> Desk {
    let mut desk = Desk::guard();
    desk.select("Idle");
    desk.key(Key::Delete);
    desk
}

#[test]
fn a_file_that_is_broken_and_fixed_on_disk_is_reloaded() {
    let mut desk = Desk::guard();
    fs::write(desk.path("guard"), "Tree(root: Fallback([").unwrap();
    desk.wait_for(|desk| desk.has("1 error"));
    assert!(desk.has("Hunt node"));
    fs::write(desk.path("guard"), "Tree(root: Succeed)").unwrap();
    desk.wait_for(|desk| desk.has("Succeed node"));
    assert!(desk.has("No problems") && !desk.harness.state().has_unsaved_edits());
}

#[test]
fn a_file_that_is_removed_outside_can_be_brought_back() {
    let mut desk = Desk::guard();
    fs::remove_file(desk.path("guard")).unwrap();
    desk.wait_for(|desk| desk.says("There is no guard.ron now."));
    desk.click("Undo");
    desk.command(Key::S);
    assert_eq!(desk.on_disk("guard"), GUARD);
}

#[test]
fn a_change_on_disk_under_edits_asks_which_to_keep() {
    let mut desk = edited();
    fs::write(desk.path("guard"), "Tree(root: Fail)").unwrap();
    desk.wait_for(|desk| desk.has("Take the disk's"));
    desk.click("Take the disk's");
    assert_eq!(desk.text("guard"), "Tree(root: Fail)");
    desk.command(Key::Z);
    fs::write(desk.path("guard"), "Tree(root: Succeed)").unwrap();
    desk.wait_for(|desk| desk.has("Keep my edits"));
    desk.click("Keep my edits");
    desk.command(Key::S);
    assert_eq!(desk.on_disk("guard"), without_idle());
}

#[test]
fn a_save_does_not_overwrite_a_change_that_the_watcher_has_yet_to_see() {
    let mut desk = edited();
    fs::write(desk.path("guard"), "Tree(root: Fa").unwrap();
    desk.command(Key::S);
    assert!(desk.has("Keep my edits"));
    assert_eq!(desk.on_disk("guard"), "Tree(root: Fa");
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions_and_leaves_nothing_behind() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let mut desk = edited();
    let target = desk.root.path().join("elsewhere.ron");
    fs::write(&target, GUARD).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../elsewhere.ron", desk.root.path().join("link")).unwrap();
    fs::rename(desk.root.path().join("link"), desk.path("guard")).unwrap();
    desk.command(Key::S);
    assert!(desk.path("guard").is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), without_idle());
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(desk.root.path()).unwrap().count(), 3, "only trees, state and the target");
}

#[test]
fn a_failed_save_says_why_and_keeps_the_edits() {
    let mut desk = edited();
    let writable = desk.path("guard").metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(desk.path("guard"), read_only).unwrap();
    desk.command(Key::S);
    assert!(desk.says("guard.ron: the file is read-only"));
    assert_eq!(desk.on_disk("guard"), GUARD);
    desk.click("OK");
    fs::set_permissions(desk.path("guard"), writable).unwrap();
    desk.click("Save");
    assert_eq!(desk.on_disk("guard"), without_idle());
}

#[test]
fn saving_elsewhere_leaves_the_old_folder_and_asks_about_a_file_that_is_there() {
    let mut desk = Desk::with(&[("guard", GUARD), ("rest", "Tree(root: Idle)")]);
    desk.select("Idle");
    desk.key(Key::Delete);
    let other = desk.root.path().join("other");
    fs::create_dir(&other).unwrap();
    fs::write(other.join("rest.ron"), "Tree(root: Fail)").unwrap();
    desk.keys(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::S);
    desk.fill("Folder", desk.path("guard").to_str().unwrap());
    assert!(desk.says("Could not use the folder"));
    desk.fill("Folder", other.to_str().unwrap());
    assert!(desk.says("rest.ron has changed on disk"));
    let there = ["guard.ron", "rest.ron"].map(|name| fs::read_to_string(other.join(name)).unwrap());
    assert_eq!(there, [without_idle().as_str(), "Tree(root: Fail)"]);
    assert_eq!(desk.on_disk("guard"), GUARD);
}

#[test]
fn a_file_that_is_not_utf8_is_never_written() {
    let latin1 = b"// caf\xe9\nTree(root: Idle)\n";
    let mut desk = Desk::with(&[("old", latin1)]);
    assert!(desk.says("not UTF-8"));
    desk.click("Source text");
    desk.write("x");
    desk.command(Key::S);
    assert_eq!(fs::read(desk.path("old")).unwrap(), latin1);
    fs::write(desk.path("old"), "Tree(root: Fail)").unwrap();
    desk.wait_for(|desk| desk.has("Fail node"));
    desk.command(Key::Z);
    desk.command(Key::S);
    assert_eq!(desk.on_disk("old"), "Tree(root: Fail)");
}

#[test]
fn closing_with_unsaved_edits_asks() {
    let mut desk = edited();
    desk.ask_to_close();
    desk.click("Cancel");
    assert_eq!(desk.window_commands, [ViewportCommand::CancelClose]);
    desk.ask_to_close();
    desk.click("Save edits");
    assert!(desk.window_commands.contains(&ViewportCommand::Close));
    assert_eq!(desk.on_disk("guard"), without_idle());
}

#[test]
fn edits_that_were_discarded_are_not_offered_again() {
    let mut desk = edited();
    desk.ask_to_close();
    desk.click("Discard edits");
    let desk = desk.reopen();
    assert!(!desk.has("Restore edits"));
    desk.assert_guard(&[]);
}

#[test]
fn edits_are_offered_back_after_a_kill() {
    let mut desk = edited();
    assert!(desk.second_editor().query_by_label("Restore edits").is_none(), "its owner is still running");
    // A kill would leave the recovery files as they are now, unlocked and with no final write.
    let recovery = desk.root.path().join("state/recovery");
    let copy =
        fs::read(fs::read_dir(&recovery).unwrap().next().unwrap().unwrap().path().join("edits.ron")).unwrap();
    desk.command(Key::Z);
    fs::create_dir(recovery.join("killed")).unwrap();
    fs::write(recovery.join("killed/edits.ron"), copy).unwrap();
    let mut desk = desk.reopen();
    desk.click("Restore edits");
    assert_eq!((desk.text("guard"), desk.on_disk("guard").as_str()), (without_idle().as_str(), GUARD));
    desk.command(Key::S);
    assert_eq!(fs::read_dir(recovery).unwrap().count(), 0);
}

#[test]
fn restored_edits_ask_before_replacing_a_file_that_has_changed_since() {
    let desk = edited();
    fs::write(desk.path("guard"), "Tree(root: Fa").unwrap();
    let mut desk = desk.reopen();
    desk.click("Restore edits");
    assert!(desk.has("Keep my edits"));
}

#[test]
fn a_new_file_cannot_leave_the_folder_or_take_a_name() {
    let mut desk = Desk::guard();
    desk.command(Key::N);
    for name in
        ["../out", "/out", ".hidden", "GUARD", "a:b", "a./b", "aux", "Con", "NUL.old", "com1/a", "a/lpt9"]
    {
        desk.fill("File name", name);
        assert!(desk.says("cannot be a file's name") || desk.says("guard.ron already"), "{name}");
    }
    desk.fill("File name", "ships/scout.ron");
    desk.command(Key::S);
    assert!(desk.path("ships/scout").is_file());
    desk.command(Key::N);
    desk.enter("Ships/console");
    assert!(desk.says("There is a folder called ships already"));
    desk.enter("ships/console");
    assert!(desk.has("ships/console tab"));
}

#[test]
fn another_folder_is_opened_once_the_edits_are_safe() {
    let mut desk = edited();
    let other = desk.root.path().join("other");
    fs::create_dir(&other).unwrap();
    fs::write(other.join("rest.ron"), "Tree(root: Fail)").unwrap();
    desk.command(Key::O);
    desk.fill("Folder", other.to_str().unwrap());
    desk.click("Save edits");
    assert!(desk.has("Fail node"));
    assert_eq!(desk.on_disk("guard"), without_idle());
}

#[test]
fn a_missing_path_is_an_error_that_names_it() {
    let mut options = Options::default();
    options.path = Some("no such folder".into());
    assert!(Editor::new(options).err().unwrap().to_string().starts_with("cannot open no such folder: "));
}
