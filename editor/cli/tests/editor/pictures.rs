//! Tests of exporting a tree as a picture.

use std::fs;

use egui::{Key, Modifiers};

use crate::desk::Desk;

fn export(desk: &mut Desk, name: &str) -> Vec<u8> {
    let path = desk.root.path().join(name);
    desk.keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    desk.enter(path.to_str().unwrap());
    fs::read(path).unwrap_or_default()
}

fn svg(desk: &mut Desk, name: &str) -> String {
    String::from_utf8(export(desk, name)).unwrap()
}

#[test]
fn svg_has_the_marks_and_folds_of_the_canvas() {
    let mut desk = crate::changes::edited();
    let marked = svg(&mut desk, "marked.svg");
    assert!(
        [">range: 45 (was 30)<", ">Chance<", ">removed<"].iter().all(|text| marked.contains(text)),
        "{marked}"
    );
    desk.key(Key::D);
    desk.click("Fold Hunt");
    let plain = svg(&mut desk, "plain.svg");
    assert!(plain.contains(">Hunt<") && !plain.contains("Chance") && !plain.contains("SeesEnemy"), "{plain}");
}

#[test]
fn command_draws_the_same_svg_as_the_editor() {
    let mut desk =
        Desk::with(&[("a", "Tree(root: Race([\n// Not long.\nTimeout(seconds: 2, child: Idle), Fail]))")]);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sortie"));
    let output = command.args(["graph", "--svg", "--dark"]).arg(desk.path("a")).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), svg(&mut desk, "a.svg"));
}

#[test]
fn png_is_twice_the_size_of_the_svg_and_has_the_card_and_its_text() {
    let mut desk = Desk::with(&[("a", "Tree(root: Idle)")]);
    assert!(svg(&mut desk, "a.svg").contains(r#"width="130" height="68""#));
    let mut reader = png::Decoder::new(std::io::Cursor::new(export(&mut desk, "a.png"))).read_info().unwrap();
    let mut bytes = vec![0; 260 * 136 * 3];
    assert_eq!(reader.next_frame(&mut bytes).map(|frame| (frame.width, frame.height)).unwrap(), (260, 136));
    let row = |y: usize| bytes[y * 260 * 3..][..260 * 3].as_chunks::<3>().0;
    assert!(row(10).iter().all(|pixel| *pixel == [0x11, 0x15, 0x1c]), "the margin is plain");
    assert!(
        row(46)[60..200].iter().all(|pixel| *pixel == row(46)[60] && *pixel != row(10)[0]),
        "the fill has no seam"
    );
    assert!(row(68)[98..150].iter().any(|pixel| pixel[2] > 180), "the title is written");
}

#[test]
fn file_is_replaced_only_when_asked_and_only_a_picture_is_written() {
    let mut desk = Desk::guard();
    fs::write(desk.root.path().join("old.svg"), "mine").unwrap();
    assert_eq!(svg(&mut desk, "old.svg"), "mine");
    desk.click("Replace");
    assert!(fs::read_to_string(desk.root.path().join("old.svg")).unwrap().starts_with("<svg"));
    for (name, reason) in
        [("trees/guard.ron", "ends with .svg or .png"), ("nowhere/a.svg", "Could not write it")]
    {
        assert!(!svg(&mut desk, name).contains("<svg") && desk.says(reason), "{name}");
        desk.click("Cancel");
    }
}
