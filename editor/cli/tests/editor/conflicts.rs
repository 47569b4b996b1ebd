//! Tests of the diff and the merge when a file with unsaved edits changes on disk.

use std::fs;

use egui::Key;

use crate::desk::{Desk, GUARD};

const IDLE: &str = "        Idle,\n";

/// Deletes `Idle` in the editor, and then writes `on_disk` to the file.
fn clash(on_disk: impl AsRef<[u8]>) -> Desk {
    let mut desk = Desk::guard();
    desk.select("Idle");
    desk.key(Key::Delete);
    fs::write(desk.path("guard"), on_disk).unwrap();
    desk.wait_for(|desk| desk.has("Keep my edits"));
    desk
}

#[test]
fn edits_to_different_lines_are_shown_and_merged_and_the_merge_is_undone() {
    let theirs = GUARD.replace("4.0", "9.0");
    let mut desk = clash(&theirs);
    assert!(desk.says("14 -         Idle,") && desk.says(r#"4 +     params: { "patience": 9.0 },"#));
    desk.click("Merge both");
    desk.assert_guard(&[(IDLE, ""), ("4.0", "9.0")]);
    assert_eq!(desk.on_disk("guard"), theirs);
    desk.command(Key::S);
    assert_eq!(desk.on_disk("guard"), theirs.replace(IDLE, ""));
    desk.command(Key::Z);
    desk.assert_guard(&[(IDLE, "")]);
}

#[test]
fn second_change_on_disk_is_merged_with_the_first() {
    let mut desk = clash(GUARD.replace("4.0", "9.0"));
    fs::write(desk.path("guard"), GUARD.replace("4.0", "9.0").replace("30", "55")).unwrap();
    desk.wait_for(|desk| desk.says("range: 55"));
    desk.click("Merge both");
    desk.assert_guard(&[(IDLE, ""), ("4.0", "9.0"), ("30", "55")]);
}

#[test]
fn changed_line_endings_do_not_prevent_a_merge() {
    let theirs = GUARD.replace("4.0", "9.0");
    let mut desk = clash(theirs.replace('\n', "\r\n"));
    desk.click("Merge both");
    assert_eq!(desk.text("guard"), theirs.replace(IDLE, "").replace('\n', "\r\n"));
}

#[test]
fn edits_that_overlap_or_cannot_be_compared_are_not_merged() {
    let desk = clash(GUARD.replace("Idle", "Succeed"));
    assert!(desk.says("14 +         Succeed,") && desk.says("cannot be merged") && !desk.has("Merge both"));
    let desk = clash("// filler\n".repeat(6000) + GUARD);
    assert!(desk.says("too many lines") && !desk.has("Merge both"));
    assert!(!clash([b"// caf\xe9\n", GUARD.as_bytes()].concat()).has("Merge both"));
}

#[test]
fn edits_that_are_restored_after_a_crash_are_merged_too() {
    let mut desk = clash(GUARD.replace("4.0", "9.0")).reopen();
    desk.click("Restore edits");
    desk.click("Merge both");
    desk.assert_guard(&[(IDLE, ""), ("4.0", "9.0")]);
}

#[test]
fn change_at_the_end_of_a_long_line_is_shown() {
    let long = |end| GUARD.replace("Walks the round.", &format!("{}{end}", "Walks the round. ".repeat(40)));
    let mut desk = Desk::with(&[("guard", long("Slowly."))]);
    desk.select("Idle");
    desk.key(Key::Delete);
    fs::write(desk.path("guard"), long("Fast.")).unwrap();
    desk.wait_for(|desk| desk.has("Keep my edits"));
    use egui_kittest::kittest::Queryable;
    for end in ["round. Slowly.", "round. Fast."] {
        assert!(desk.harness.get_by_label_contains(end).rect().right() < desk.rect("Merge both").right());
    }
}
