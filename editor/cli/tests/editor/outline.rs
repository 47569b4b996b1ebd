//! Tests of the outline.

use egui::Key;

use crate::desk::Desk;
use crate::large_trees::{find, is_readable, large};

#[test]
fn only_a_large_tree_offers_the_outline_and_a_click_in_it_goes_to_the_node() {
    assert!(!Desk::guard().has("Outline"));
    let mut desk = large();
    desk.click("Outline");
    assert!(desk.has("b3 in the outline") && !desk.has("n3.1 in the outline"));
    desk.click("Expand b3");
    desk.click("n3.1 in the outline");
    desk.settle();
    assert!(desk.is_selected("n3.1") && is_readable(&desk, "n3.1"));
    desk.click("Collapse b3");
    assert!(!desk.has("n3.1 in the outline") && desk.has("n3.1 node"));
}

#[test]
fn outline_opens_and_scrolls_to_the_selection() {
    let mut desk = large();
    desk.key(Key::O);
    for (leaf, left) in [("n33.4", "b0"), ("n31.8", "n33.4")] {
        find(&mut desk, leaf);
        let row = desk.rect(&format!("{leaf} in the outline"));
        assert!(
            row.top() > desk.rect("Hide the outline").bottom() && row.bottom() < desk.rect("Inspector").top()
        );
        assert!(!desk.has(&format!("{left} in the outline")));
    }
}
