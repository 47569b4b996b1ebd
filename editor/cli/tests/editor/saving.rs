//! A save leaves the folder as the editor shows it, or as it was.

use std::fs;

use egui::{Key, ViewportCommand};

use crate::desk::{Desk, GUARD};

const CALLER: &str = "Tree(root: Race([Subtree(tree: \"guard\")]))";

/// Returns the name and text of every file in the folder, including hidden files.
fn listing(desk: &Desk) -> Vec<(String, String)> {
    let entries = fs::read_dir(desk.root.path().join("trees")).unwrap().map(Result::unwrap);
    let mut files: Vec<_> = entries
        .map(|entry| {
            (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap_or_default())
        })
        .collect();
    files.sort();
    files
}

fn from_file_menu(desk: &mut Desk, entry: &str) {
    desk.click("File");
    desk.click(entry);
}

fn rename(desk: &mut Desk, name: &str) {
    from_file_menu(desk, "Rename file…");
    desk.enter(name);
}

#[test]
fn a_change_of_letter_case_is_a_plain_rename() {
    for names in [&["Guard"][..], &["tmp", "Guard"]] {
        let mut desk = Desk::with(&[("guard", GUARD), ("caller", CALLER)]);
        let before = listing(&desk);
        names.iter().for_each(|name| rename(&mut desk, name));
        desk.command(Key::S);
        let renamed =
            [("Guard.ron".into(), GUARD.into()), ("caller.ron".into(), CALLER.replace("guard", "Guard"))];
        assert_eq!(listing(&desk), renamed);
        assert!(!desk.harness.state().has_unsaved_edits());
        names.iter().for_each(|_| desk.command(Key::Z));
        desk.command(Key::S);
        assert_eq!(listing(&desk), before);
    }
}

/// The permissions prove, on any disk, that the file is renamed and not rewritten and removed.
#[cfg(unix)]
#[test]
fn a_change_of_letter_case_keeps_the_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let mut desk = Desk::guard();
    fs::set_permissions(desk.path("guard"), fs::Permissions::from_mode(0o604)).unwrap();
    rename(&mut desk, "Guard");
    desk.command(Key::S);
    assert_eq!(desk.path("Guard").metadata().unwrap().permissions().mode() & 0o777, 0o604);
}

#[cfg(unix)]
#[test]
fn a_file_is_not_removed_while_it_is_kept_under_another_name() {
    let mut desk = Desk::guard();
    std::os::unix::fs::symlink("guard.ron", desk.path("twin")).unwrap();
    desk = desk.reopen();
    from_file_menu(&mut desk, "Delete file");
    desk.command(Key::S);
    assert!(desk.says("twin.ron is the same file"));
    assert_eq!(desk.on_disk("twin"), GUARD);
}

#[test]
fn a_stock_file_that_was_removed_is_put_back_by_undo_and_save() {
    let stock = sortie_trees::sources().get("prowl").unwrap().text().to_owned();
    for is_reopened in [false, true] {
        let mut desk = Desk::new(|folder, options| {
            fs::write(folder.join("prowl.ron"), &stock).unwrap();
            options.path = Some(folder.join("prowl.ron"));
        });
        from_file_menu(&mut desk, "Delete file");
        desk.click("Delete anyway");
        desk.command(Key::S);
        assert!(desk.says("Removed prowl.ron") && !desk.path("prowl").exists());
        desk.command(Key::Z);
        if is_reopened {
            desk = desk.reopen_folder();
            desk.click("Restore edits");
        }
        desk.command(Key::S);
        assert_eq!(desk.on_disk("prowl"), stock);
    }
}

#[test]
fn nodes_stay_in_the_old_file_if_the_new_file_cannot_be_written() {
    let mut desk = Desk::guard();
    fs::write(desk.root.path().join("trees/parts"), "not a folder").unwrap();
    let before = listing(&desk);
    desk.on_node("Hunt", "Extract to subtree…");
    desk.enter("parts/hunt");
    desk.command(Key::S);
    assert!(desk.says("Could not save"));
    assert_eq!(listing(&desk), before);
}

#[test]
fn a_rename_is_not_saved_in_part() {
    let mut desk = Desk::with(&[("guard", GUARD), ("caller", CALLER), ("locked", CALLER)]);
    let (before, mut permissions) = (listing(&desk), desk.path("locked").metadata().unwrap().permissions());
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("locked"), permissions).unwrap();
    rename(&mut desk, "sentry");
    desk.command(Key::S);
    assert!(desk.says("locked.ron: the file is read-only"));
    assert_eq!(listing(&desk), before);
}

#[test]
fn no_file_is_replaced_while_another_is_in_conflict() {
    let mut desk = Desk::guard();
    desk.on_node("Hunt", "Extract to subtree…");
    desk.enter("hunt");
    fs::write(desk.path("hunt"), "Tree(root: Fail)").unwrap();
    desk.command(Key::S);
    assert_eq!([desk.on_disk("guard"), desk.on_disk("hunt")], [GUARD, "Tree(root: Fail)"]);
    desk.click("Keep my edits");
    desk.command(Key::S);
    assert!(desk.on_disk("hunt").contains("SeesEnemy") && !desk.on_disk("guard").contains("SeesEnemy"));
}

#[test]
fn the_key_that_quits_asks_about_unsaved_edits() {
    let mut desk = Desk::guard();
    desk.click("Add a var");
    desk.command(Key::Q);
    assert!(desk.has("Save edits") && !desk.window_commands.contains(&ViewportCommand::Close));
}

#[test]
fn another_programs_file_keeps_its_name() {
    let mut desk = Desk::with(&[("guard", GUARD), ("level", "Level(width: 3)")]);
    rename(&mut desk, "level");
    assert!(desk.says("There is a level.ron already, which is another program's."));
}

/// Only Windows can refuse to replace a file that is open.
#[test]
fn files_that_a_watcher_has_open_are_all_saved() {
    let mut desk = Desk::with(&[("guard", GUARD), ("caller", CALLER)]);
    let _open = ["guard", "caller"].map(|name| fs::File::open(desk.path(name)).unwrap());
    rename(&mut desk, "sentry");
    desk.command(Key::S);
    assert_eq!(
        (desk.on_disk("sentry"), desk.on_disk("caller")),
        (GUARD.into(), CALLER.replace("guard", "sentry"))
    );
    assert!(!desk.harness.state().has_unsaved_edits());
}
