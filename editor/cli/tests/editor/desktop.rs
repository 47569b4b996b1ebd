//! Tests of the editor as a desktop program: themes, stored state, help, tabs and new files.

use std::fs;

use egui::epaint::Shape;
use egui::{Key, Theme, vec2};

use crate::desk::{Desk, GUARD};

const REST: &str = "Tree(root: Idle)";

fn choose(desk: &mut Desk, menu: &str, entry: &str) {
    desk.click(menu);
    desk.click(entry);
}

/// Infers the theme from the fill of the last rectangle that is painted behind the menus.
fn theme_shown(desk: &Desk) -> Theme {
    let fill = desk.harness.output().shapes.iter().rev().find_map(|clipped| match &clipped.shape {
        Shape::Rect(shape) if shape.fill.is_opaque() && shape.rect.contains(desk.rect("Help").center()) => {
            Some(shape.fill)
        }
        _ => None,
    });
    Theme::from_dark_mode(fill.unwrap().intensity() < 0.5)
}

/// Opens a whole folder, without naming a file to show.
fn folder(files: &[(&str, &str)]) -> Desk {
    Desk::new(|folder, options| {
        for (name, text) in files.iter().chain(&[("nodes", crate::desk::manifest().to_ron().as_str())]) {
            fs::write(folder.join(format!("{name}.ron")), text).unwrap();
        }
        options.path = Some(folder.to_owned());
    })
}

#[test]
fn theme_follows_the_system_until_one_is_chosen_and_the_choice_is_kept() {
    let mut desk = Desk::guard();
    for theme in [Theme::Light, Theme::Dark] {
        desk.harness.ctx.set_theme(theme);
        desk.settle();
        assert_eq!(theme_shown(&desk), theme);
    }
    choose(&mut desk, "View", "Appearance…");
    desk.click("Light");
    desk.click("OK");
    assert_eq!(theme_shown(&desk), Theme::Light);
    assert!(desk.harness.ctx.global_style().visuals.dark_mode, "the host keeps its own");
    assert_eq!(theme_shown(&desk.reopen()), Theme::Light);
}

#[test]
fn tabs_folds_panes_and_zoom_are_as_they_were_left() {
    let mut desk = folder(&[("guard", GUARD), ("rest", REST), ("gone", REST), ("unseen", REST)]);
    desk.click("Close gone");
    ["rest", "gone", "guard"].into_iter().for_each(|name| desk.open(name));
    desk.select("Hunt");
    desk.key(Key::H);
    desk.key(Key::Escape);
    desk.command(Key::E);
    desk.click("Files");
    let canvas = desk.rect("Canvas");
    let edge = canvas.left_center() - vec2(2.0, 0.0);
    desk.drag(edge, edge + vec2(90.0, 0.0));
    assert!(desk.rect("Canvas").left() > canvas.left() + 80.0);
    desk.key(Key::Minus);
    desk.settle();
    let left = ["Canvas", "Hunt node"].map(|label| desk.rect(label));
    fs::remove_file(desk.path("gone")).unwrap();

    let desk = desk.reopen();
    assert!(desk.has("rest tab") && !desk.has("gone tab") && !desk.has("unseen tab"));
    assert!(desk.has("Source text") && desk.has("Open unseen") && !desk.has("Wait node"));
    for (label, left) in ["Canvas", "Hunt node"].into_iter().zip(left) {
        let now = desk.rect(label);
        assert!(now.min.distance(left.min) + now.max.distance(left.max) < 4.0, "{now:?}, not {left:?}");
    }
    assert_eq!(fs::read_dir(desk.root.path().join("trees")).unwrap().count(), 4, "nothing is kept there");
}

#[test]
fn tabs_are_stored_for_each_folder_while_the_editor_runs() {
    let mut desk = folder(&[("guard", GUARD), ("rest", REST)]);
    desk.open("rest");
    (0..6).for_each(|_| desk.settle());
    assert!(egui_kittest::kittest::Queryable::query_by_label(&desk.second_editor(), "rest tab").is_some());
    let other = desk.root.path().join("other");
    fs::create_dir(&other).unwrap();
    ["a", "rest"].iter().for_each(|name| fs::write(other.join(format!("{name}.ron")), REST).unwrap());
    for (path, has_rest) in [(other, false), (desk.root.path().join("trees"), true)] {
        desk.command(Key::O);
        desk.fill("Folder", path.to_str().unwrap());
        assert_eq!(desk.has("rest tab"), has_rest, "{path:?}");
    }
}

#[test]
fn a_damaged_workspace_file_is_harmless() {
    let mut desk = Desk::guard().reopen();
    let state = desk.root.path().join("state");
    let file = fs::read_dir(state.join("workspaces")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&file).unwrap();
    let absurd = r#"(tabs: ["", "../x"], tab: "x", panes: (shares: {"sidebar": NaN}),
        views: {"guard": (camera: Some((NaN, (inf, 0))))})"#;
    for damage in [&whole[..whole.len() / 2], b"", b"\xff\0", &[b'('; 100_000], absurd.as_bytes()] {
        fs::write(&file, damage).unwrap();
        fs::write(state.join("preferences.ron"), damage).unwrap();
        desk.harness = desk.second_editor();
        desk.settle();
        assert!(desk.rect("Canvas").contains_rect(desk.rect("Hunt node")) && !desk.has("x tab"));
    }
}

#[test]
fn help_lists_the_shortcuts() {
    let mut desk = Desk::guard();
    choose(&mut desk, "Help", "Shortcuts…");
    assert!(desk.has("Extract to subtree") && desk.has("Ctrl+Shift+Z, Ctrl+Y") && !desk.has("Fold all"));
    desk.key(Key::Escape);
    assert!(!desk.has("Extract to subtree"));
    desk.key(Key::F1);
    assert!(desk.harness.ctx.content_rect().contains_rect(desk.rect("OK")));
}

#[test]
fn tabs_that_overflow_are_in_a_list() {
    let names = Vec::from_iter((0..12).map(|number| format!("a_tree_with_a_long_name_{number}_")));
    let mut desk = Desk::with(&Vec::from_iter(names.iter().map(|name| (name.as_str(), REST))));
    assert!(!desk.has("All tabs"));
    names.iter().for_each(|name| desk.open(name));
    let is_in_view =
        |desk: &Desk| desk.rect(&format!("{} tab", names[0])).left() > desk.rect("Canvas").left() - 1.0;
    assert!(!is_in_view(&desk));
    choose(&mut desk, "All tabs", &format!("Go to {}", names[0]));
    assert!(is_in_view(&desk));
    desk.open(&names[11]);
    desk.harness.set_size(vec2(900.0, 720.0));
    (0..2).for_each(|_| desk.settle());
    assert!(desk.rect(&format!("{} tab", names[11])).right() < 900.0, "the open tab stays in view");
}

#[test]
fn any_file_but_the_manifest_is_duplicated_with_its_edits() {
    let mut desk = folder(&[("guard", GUARD)]);
    desk.select("Idle");
    desk.key(Key::Delete);
    choose(&mut desk, "File", "Duplicate file…");
    desk.key(Key::Enter);
    assert_eq!(desk.text("guard_2"), GUARD.replace("        Idle,\n", ""));
    choose(&mut desk, "File", "New tests…");
    desk.key(Key::Enter);
    choose(&mut desk, "File", "Duplicate file…");
    desk.enter("guard");
    assert!(desk.says("There is a guard.ron already"));
    desk.fill("File name", "more/tests");
    desk.command(Key::S);
    assert!(desk.on_disk("more/tests").contains(r#"tree: "guard_2""#) && desk.has("No problems"));
    desk.open("nodes");
    for entry in ["Duplicate file…", "New scenario…"] {
        choose(&mut desk, "File", entry);
        assert!(!desk.has("File name"), "{entry}");
        desk.key(Key::Escape);
    }
}

#[test]
fn new_game_accepts_the_folder_that_it_offers() {
    let mut desk = folder(&[("guard", GUARD)]);
    fs::create_dir_all(desk.root.path().join("new_game/trees")).unwrap();
    choose(&mut desk, "File", "New game…");
    desk.click("Next");
    desk.click("Start a new game");
    assert!(desk.root.path().join("new_game_2/trees/agent.ron").exists());
}

#[test]
fn new_game_refuses_a_folder_inside_a_tree_folder() {
    let mut desk = folder(&[("guard", GUARD)]);
    let inner = desk.root.path().join("trees/shop");
    choose(&mut desk, "File", "New game…");
    desk.enter(inner.to_str().unwrap());
    assert!(desk.says("That is inside the tree folder") && !inner.exists());
}

#[test]
fn new_scenario_and_new_tests_of_a_stock_tree_run() {
    let mut desk = Desk::new(|folder, options| options.path = Some(folder.to_owned()));
    desk.click("Open the space battle");
    desk.open("interceptor");
    for entry in ["New scenario…", "New tests…"] {
        choose(&mut desk, "File", entry);
        desk.key(Key::Enter);
    }
    desk.command(Key::S);
    for (name, command) in [("trial", "check"), ("tests", "test")] {
        assert!(desk.on_disk(name).contains(r#"tree: "interceptor""#));
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_sortie"))
            .arg(command)
            .arg(desk.path(name))
            .output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    }
}

#[test]
fn gauges_keep_their_names_at_140_percent() {
    let mut desk = Desk::new(|folder, options| options.path = Some(folder.to_owned()));
    desk.click("Open the space battle");
    desk.harness.set_size(vec2(1280.0, 720.0) / 1.4);
    desk.wait_for(|desk| desk.has("Drain"));
    for name in ["Fuel", "Ammo", "Structure"] {
        let is_shown = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
            Shape::Text(text) => {
                text.galley.text() == name && clipped.clip_rect.contains_rect(text.visual_bounding_rect())
            }
            _ => false,
        };
        assert!(desk.harness.output().shapes.iter().any(is_shown), "{name}");
    }
}

#[test]
fn help_links_to_the_manual() {
    let mut desk = Desk::guard();
    desk.click("Help");
    desk.click("Manual…");
    assert!(desk.has("The editor") && desk.has("Cookbook"));
}
