//! The view and its controls.

use egui::{Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};
use sortie_arena::{Arena, Options, Scenario};

use crate::driver::{PATROL, SENTRY, User};

fn hash_without_editor(user: &User, options: &Options) -> String {
    let files = user.harness.state().sources();
    let mut arena =
        Arena::new(&Scenario::read(files.get("skirmish").unwrap()).unwrap(), files, options).unwrap();
    while !arena.is_over() {
        arena.step();
    }
    format!("hash {:016x}", arena.hash())
}

#[test]
fn stock_battle_flies_from_the_start_and_pauses_and_steps() {
    let mut user = User::opening(&[]);
    user.clicks("Open the space battle");
    user.sees("blue fighter");
    user.sees_node("Formation", "running");
    user.clicks("Pause");
    user.clicks("Restart");
    user.sees_time(0.0);
    user.clicks("Step");
    user.sees_time(0.05);
    user.harness.key_press(Key::Period);
    user.sees_time(0.1);
    user.harness.key_press(Key::Comma);
    user.sees("0.05 s in the past");
    user.harness.key_press(Key::Space);
    user.sees_no("in the past");
    user.find("Pause");
}

#[test]
fn nothing_leaves_the_window_at_either_size() {
    let mut user = User::after_patrol();
    user.goes_to(5.0);
    for size in [vec2(1280.0, 720.0), vec2(1920.0, 1080.0)] {
        user.harness.set_size(size);
        user.harness.run_steps(4);
        let labels = [
            "Scenario",
            "Restart",
            "Follow",
            "Speed",
            "World",
            "Breakpoints",
            "Damage",
            "Latest",
            "Timeline",
        ];
        let rects = labels.map(|label| user.find(label).rect());
        let warnings = user.sees(" warnings");
        let status_bar = user.find(&warnings).rect();
        for (index, rect) in rects.iter().enumerate() {
            assert!(
                rect.right() <= size.x && rect.bottom() < status_bar.top(),
                "{} at {rect}",
                labels[index]
            );
            assert!(
                rects[..index].iter().all(|other| !other.intersects(rect.shrink(0.5))),
                "{}",
                labels[index]
            );
        }
    }
}

#[test]
fn watching_changes_nothing_and_the_seed_is_obeyed() {
    let scenario = r#"Scenario(seconds: 5, squadrons: [
        Squadron(team: "blue", class: "fighter", tree: "fighter", at: (0, 0, 0), flight_size: 3, scatter: 200),
    ])"#;
    let mut user = User::opening(&[("skirmish", scenario)]);
    user.sees("The scenario is over");
    let first = user.hash();
    assert_eq!(first, hash_without_editor(&user, &Options::default()));
    user.types("Seed", "41");
    let second = hash_without_editor(&user, &Options::default().with_seed(41));
    assert_ne!(second, first);
    user.until(&second, |user| user.hash_now().filter(|hash| *hash == second));
}

#[test]
fn another_scenario_is_flown_at_the_chosen_speed() {
    let long =
        r#"Scenario(seconds: 9000, step: 1, ships: [Ship(team: "green", class: "bomber", at: (0, 0, 0))])"#;
    let mut user = User::opening(&[("sentry", SENTRY), ("skirmish", PATROL), ("alone", long)]);
    user.clicks("Speed");
    user.clicks("16×");
    user.clicks("Scenario");
    user.clicks("alone");
    user.sees("green: 1 flying");
    user.sees("No agent is selected");
    user.clicks("Scenario");
    let tops = ["alone", "skirmish", "drills/mirror"].map(|name| user.find(name).rect().top());
    assert!(tops.is_sorted(), "{tops:?}");
    user.clicks("Scenario");

    // At 1× a frame is half a second, and never more than one step.
    user.until("several steps in a frame", |user| {
        let before = user.time()?;
        user.harness.step();
        (user.time()? - before >= 3.0).then_some(())
    });
}

#[test]
fn clicking_a_ship_selects_it_and_the_camera_follows_orbits_and_zooms() {
    let mut user = User::after_patrol();
    let view = user.find("World").rect();
    let gap = |user: &mut User| {
        user.harness.run_steps(8);
        user.find("blue fighter #0 in view").rect().center()
            - user.find("red bomber #2 in view").rect().center()
    };
    user.clicks("Show everything");
    user.harness.run_steps(8);
    user.clicks("red bomber #2 in view");
    user.until("the bomber's title", |user| user.texts().contains(&"red bomber #2".to_owned()).then_some(()));
    user.clicks("Follow");
    let before = gap(&mut user);
    assert!(user.find("red bomber #2 in view").rect().center().distance(view.center()) < 2.0);

    let corner = view.max - vec2(200.0, 30.0);
    user.harness.hover_at(corner);
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    user.harness.event(egui::Event::MouseWheel {
        unit,
        delta: vec2(0.0, -300.0),
        phase,
        modifiers,
        source: egui::MouseWheelSource::Wheel,
    });
    let zoomed = gap(&mut user);
    assert!(zoomed.length() < 0.7 * before.length(), "{before} became {zoomed}");

    user.harness.drag_at(corner);
    user.harness.hover_at(corner + vec2(150.0, 0.0));
    user.harness.drop_at(corner + vec2(150.0, 0.0));
    let turned = gap(&mut user);
    assert!(turned.normalized().dot(zoomed.normalized()) < 0.98, "{zoomed} became {turned}");
}

#[test]
fn each_button_sends_a_stock_fighter_home() {
    let scenario = r#"Scenario(seconds: 1, ships: [
        Ship(team: "blue", class: "fighter", tree: "fighter", at: (0, 0, 0), goal: (900, 0, 0)),
        Ship(team: "blue", class: "carrier", at: (-900, 0, 0)),
    ])"#;
    let mut user = User::opening(&[("skirmish", scenario)]);
    for (button, gauge, leaf) in [
        ("Drain", "Fuel 9 %", "FuelBelow"),
        ("Empty", "Ammo 0 + 0", "OutOfAmmo"),
        ("Damage", "Structure 20 %", "StructureAtMost"),
    ] {
        user.sees("The scenario is over");
        user.sees_node("Return to base", "failed");
        user.clicks(button);
        user.sees(gauge);
        user.clicks("Step");
        user.sees(&format!("{leaf} succeeded"));
        user.sees_node("Return to base", "running");
        user.sees("landing");
        user.clicks("Restart");
        user.sees_no(gauge);
        user.sees("Fuel 100 %");
        user.sees_time(0.0);
        user.clicks("Play");
    }
}

#[test]
fn count_on_the_canvas_selects_its_ships_for_the_buttons() {
    let mut user = User::after_patrol();
    user.sees_node("Rest", "never reached");
    user.clicks("Drain");
    user.clicks("Step");
    user.sees("1 in Rest");
    user.clicks("2 in FlyToGoal");
    user.sees("2 agents selected");
    user.clicks("Next agent");
    user.until("the bomber's title", |user| user.texts().contains(&"red bomber #2".to_owned()).then_some(()));
    user.clicks("Drain");
    user.clicks("Step");
    user.sees("3 in Rest");
    user.clicks("Visits");
    user.sees("FuelBelow: 100");
}

#[test]
fn scenario_with_a_mistake_says_so_and_flies_once_mended() {
    let mut user =
        User::opening(&[("sentry", SENTRY), ("skirmish", &PATROL.replacen("sentry", "sentri", 1))]);
    user.sees("Cannot run skirmish");
    user.sees("unknown tree `sentri`");
    std::fs::write(user.folder.path().join("skirmish.ron"), PATROL).unwrap();
    user.sees("blue: 2 flying");
}

#[test]
fn broken_edit_is_held_back_even_over_a_restart() {
    let mut user = User::after_patrol();
    let whole = user.hash();
    std::fs::write(user.folder.path().join("sentry.ron"), SENTRY.replace("FlyToGoal", "FlyToGaol")).unwrap();
    user.sees("held back sentry");
    user.clicks("Restart");
    user.sees_no("The scenario is over");
    user.sees("The scenario is over");
    assert_eq!(user.hash(), whole);
}
