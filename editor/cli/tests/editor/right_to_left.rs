//! Tests of text that runs from right to left.

use egui::{Key, Shape};

use crate::desk::Desk;

const NAME: &str = "العودة إلى القاعدة";

fn named() -> Desk {
    // The tests have no Arabic font to measure the name with, so its sibling makes the card wide enough.
    let wide = "x".repeat(40);
    Desk::with(&[("a", format!("Tree(root: Race([Idle(name: \"{NAME}\"), Fail(name: \"{wide}\")]))"))])
}

/// Returns, for each row on the screen that has the name, whether its second word is to the right of its third.
fn directions(desk: &Desk) -> Vec<bool> {
    let texts = desk.harness.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        Shape::Text(text) if text.galley.text().contains(NAME) => Some(&text.galley.rows),
        _ => None,
    });
    let direction = |row: &egui::epaint::text::PlacedRow| {
        let x_of = |letter| Some(row.glyphs.iter().find(|glyph| glyph.chr == letter)?.pos.x);
        Some(x_of('إ')? > x_of('ق')?)
    };
    texts.flatten().filter_map(direction).collect()
}

#[test]
fn name_reads_from_the_right_on_its_card_and_in_the_inspector_outline_source_and_find() {
    let mut desk = named();
    desk.select(NAME);
    desk.key(Key::O);
    desk.command(Key::E);
    assert_eq!(directions(&desk), [true; 4]);
    desk.command(Key::F);
    desk.write(NAME);
    assert_eq!(directions(&desk), [true; 6]);
}

#[test]
fn typing_after_the_name_in_the_source_goes_where_the_cursor_is() {
    let mut desk = Desk::with(&[("a", format!("// {NAME}\nTree(root: Idle)\n"))]);
    desk.command(Key::E);
    desk.go_to_line(1);
    desk.write("!");
    assert_eq!(desk.text("a"), format!("// {NAME}!\nTree(root: Idle)\n"));
}
