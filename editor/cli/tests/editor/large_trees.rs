//! Tests of navigating a tree that is larger than the view.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};

use crate::desk::{Desk, GUARD};

/// Opens a tree of 401 nodes, whose leaves are named "n0.0" to "n39.8", and unfolds it.
pub(crate) fn large() -> Desk {
    let mut desk = large_as_opened();
    desk.click("View");
    desk.click("Unfold all");
    desk
}

fn large_as_opened() -> Desk {
    let branch = |branch| {
        let leaves: String = (0..9).map(|leaf| format!("Wait(name: \"n{branch}.{leaf}\"), ")).collect();
        format!("Sequence(name: \"b{branch}\", children: [{leaves}]),\n")
    };
    Desk::with(&[("a", format!("Tree(root: Fallback([\n{}]))", (0..40).map(branch).collect::<String>()))])
}

pub(crate) fn is_readable(desk: &Desk, title: &str) -> bool {
    let label = format!("{title} node");
    desk.has(&label)
        && desk.rect("Canvas").contains_rect(desk.rect(&label))
        && desk.rect(&label).height() >= 20.0
}

pub(crate) fn find(desk: &mut Desk, title: &str) {
    desk.command(Key::F);
    desk.enter(title);
    desk.settle();
}

#[test]
fn a_tree_that_fits_has_no_minimap_or_breadcrumb() {
    let mut desk = Desk::guard();
    desk.select("Wait");
    assert!(!desk.has("Minimap") && !desk.has("Go up to Hunt"));
}

#[test]
fn the_minimap_takes_the_view_to_any_part() {
    let mut desk = large();
    let map = desk.rect("Minimap");
    desk.click_at(map.center_top() + vec2(0.0, 3.0), PointerButton::Primary, Modifiers::NONE);
    assert!(is_readable(&desk, "n0.0"));
    desk.drag(map.center(), map.center_bottom());
    assert!(is_readable(&desk, "n39.8") && !desk.has("n0.0 node"));
}

#[test]
fn a_jump_lands_where_it_can_be_read_and_the_breadcrumb_leads_up() {
    let mut desk = large();
    desk.key(Key::F);
    find(&mut desk, "n33.4");
    assert!(is_readable(&desk, "n33.4") && desk.has("Go up to b33"));
    desk.click("Go up to Fallback");
    desk.settle();
    assert!(desk.is_selected("Fallback") && is_readable(&desk, "Fallback"));
}

#[test]
fn the_view_stays_put_through_an_edit_and_its_undo() {
    for (mut desk, edited, still) in [(large(), "n20.4", "n20.2"), (Desk::guard(), "Idle", "Wait")] {
        find(&mut desk, edited);
        let place = |desk: &Desk| desk.rect(&format!("{still} node"));
        let before = place(&desk);
        for key in [Key::D, Key::D, Key::Z, Key::Z] {
            desk.command(key);
            desk.settle();
            assert!(
                place(&desk).min.distance(before.min) < 1.0
                    && (place(&desk).height() - before.height()).abs() < 0.1,
                "{key:?}"
            );
        }
    }
}

#[test]
fn the_view_stays_put_when_nodes_above_it_come_or_go() {
    let mut desk = large();
    desk.command(Key::S);
    find(&mut desk, "n30.4");
    let before = desk.rect("n30.4 node");
    let shorter: Vec<&str> = desk.text("a").lines().filter(|line| !line.contains("\"b2\"")).collect();
    std::fs::write(desk.path("a"), shorter.join("\n")).unwrap();
    desk.wait_for(|desk| desk.says("Changed on disk"));
    assert!(desk.rect("n30.4 node").min.distance(before.min) < 1.0);
}

fn drag_box(desk: &mut Desk, from: Pos2, to: Pos2, held: Modifiers) {
    desk.frame([Event::PointerMoved(from)]);
    desk.press_button(from, PointerButton::Primary, true, held);
    [0.5, 1.0].into_iter().for_each(|share| desk.frame([Event::PointerMoved(from.lerp(to, share))]));
    desk.press_button(to, PointerButton::Primary, false, Modifiers::NONE);
    desk.settle();
}

#[test]
fn a_box_selects_the_cards_that_it_touches_and_ctrl_adds_to_those() {
    let mut desk = Desk::guard();
    let [set, wait, idle] = ["Set", "Wait", "Idle"].map(|title| desk.rect(&format!("{title} node")));
    drag_box(&mut desk, wait.right_bottom() + vec2(20.0, 4.0), set.center(), Modifiers::SHIFT);
    assert!(desk.is_selected("Set") && desk.is_selected("Wait") && !desk.is_selected("SeesEnemy"));
    assert_eq!(desk.rect("Idle node"), idle);
    drag_box(&mut desk, idle.center_bottom() + vec2(0.0, 20.0), idle.center(), Modifiers::COMMAND);
    desk.key(Key::Delete);
    let gone = [
        "            Set(var: Var(\"alarm\"), to: true),\n",
        "            Wait(seconds: Param(\"patience\")),\n",
        "        Idle,\n",
    ];
    desk.assert_guard(&gone.map(|line| (line, "")));
}

#[test]
fn unfolding_all_opens_every_level() {
    let outer = "Tree(root: Race([Sequence([Fail, Race([Subtree(tree: \"guard\")])])]))";
    let mut desk = Desk::with(&[("outer", outer), ("guard", GUARD)]);
    for (entry, is_open) in [("Unfold all", true), ("Fold all", false), ("Unfold all", true)] {
        desk.click("View");
        desk.click(entry);
        assert_eq!(desk.has("Wait node"), is_open, "{entry}");
    }
}

#[test]
fn a_large_tree_opens_with_its_top_branches_in_sight() {
    let desk = large_as_opened();
    assert!((15..25).all(|branch| is_readable(&desk, &format!("b{branch}"))));
    let branch = |name| format!("Sequence(name: \"{name}\", children: [{}])", "Idle, ".repeat(133));
    let desk = Desk::with(&[(
        "a",
        format!("Tree(root: Repeat(Race([{}])))", ["x", "y", "z"].map(branch).join(", ")),
    )]);
    assert!(["x", "y", "z"].iter().all(|name| is_readable(&desk, name)));
}

#[test]
fn the_tree_stays_in_view_when_a_pane_opens_or_the_window_shrinks() {
    let mut desk = Desk::guard();
    let corner = desk.rect("Canvas").left_top() + vec2(10.0, 10.0);
    desk.drag(corner, corner + vec2(150.0, 150.0));
    let is_whole =
        |desk: &Desk| ["Fallback", "SeesEnemy", "Wait", "Idle"].iter().all(|title| is_readable(desk, title));
    desk.command(Key::E);
    assert!(is_whole(&desk));
    desk.harness.set_size(vec2(800.0, 600.0));
    desk.settle();
    desk.settle();
    assert!(is_whole(&desk));

    let mut desk = large();
    find(&mut desk, "n30.4");
    desk.key(Key::Escape);
    desk.command(Key::E);
    assert!(is_readable(&desk, "n30.4"));
}
