use sortie_arena::{BodyId, EventKind, Fate, Intervention, Vec3};

use crate::{arena, fly};

fn ship(team: &str, class: &str, rest: &str) -> String {
    format!("Ship(team: {team:?}, class: {class:?}, {rest}),")
}

#[test]
fn a_ship_without_a_tree_flies_straight_on() {
    let mut arena = arena(&format!(
        "seconds: 10, ships: [{}]",
        ship("a", "fighter", "at: (0, 0, 0), heading: (0, 3, 4), speed: 50")
    ));
    assert!(fly(&mut arena, EventKind::Shot).is_empty());
    assert!(arena.bodies()[0].contact().at.abs_diff_eq(Vec3::new(0.0, 300.0, 400.0), 0.01));
}

#[test]
fn nothing_tunnels_and_a_contact_counts_once_and_hurts_both() {
    for step in [0.01, 0.1, 3.0] {
        let ships = ship("a", "bomber", "at: (-100, 0, 0), speed: 80")
            + &ship("b", "bomber", "at: (100, 13.9, 0), heading: (-1, 0, 0), speed: 80");
        let mut arena = arena(&format!("seconds: 6, step: {step}, ships: [{ships}]"));
        assert_eq!(fly(&mut arena, EventKind::Collision).len(), 1);
        assert!(
            arena.bodies().iter().all(|body| (body.ship().structure - (1.0 - 85.0 / 240.0)).abs() < 1e-5)
        );
    }
}

#[test]
fn a_hull_is_hit_by_its_boxes_and_not_by_its_sphere() {
    let collisions = |class: &str, at: &str| {
        let ships = ship("a", "mothership", "at: (0, 0, 0)")
            + &ship("b", class, &format!("at: {at}, heading: (0, -1, 0), speed: 60"));
        fly(&mut arena(&format!("seconds: 20, step: 2, ships: [{ships}]")), EventKind::Collision).len()
    };
    // Through the open bay, past a corner, and just into each.
    assert_eq!(["(100, 500, 75.9)", "(303, 500, 173)"].map(|at| collisions("fighter", at)), [0, 0]);
    assert_eq!(["(100, 500, 76.1)", "(302.5, 500, 172.5)"].map(|at| collisions("fighter", at)), [1, 1]);
    assert_eq!(["(100, 600, 0)", "(100, 600, 10)"].map(|at| collisions("carrier", at)), [0, 1]);
}

#[test]
fn guns_keep_their_rate_use_rounds_and_hurt_friends_too() {
    let ships = ship("a", "fighter", "at: (0, 0, 0), tree: \"gunner\", ammo: 3")
        + &ship("a", "fighter", "at: (400, 0, 0), appears: 0.5")
        + &ship("b", "fighter", "at: (500, 0, 0)");
    let mut arena = arena(&format!("seconds: 3, ships: [{ships}]"));
    assert_eq!(
        fly(&mut arena, EventKind::Shot).iter().map(|shot| shot.0).collect::<Vec<_>>(),
        [0.05, 0.25, 0.45]
    );
    assert_eq!(
        arena.bodies().iter().map(|body| (body.ship().structure * 100.0).round()).collect::<Vec<_>>(),
        [100.0, 82.0, 100.0]
    );
}

#[test]
fn shots_inherit_the_shooters_velocity_and_die_at_gun_range() {
    let ships = ship("a", "fighter", "at: (0, 0, 0), speed: 50, tree: \"gunner\", ammo: 1")
        + &ship("b", "fighter", "at: (590, 0, 0), speed: 100");
    let mut arena = arena(&format!("seconds: 3, ships: [{ships}]"));
    arena.step();
    assert_eq!(arena.projectiles()[0].velocity, Vec3::X * 650.0);
    assert!(fly(&mut arena, EventKind::Hit).is_empty() && arena.projectiles().is_empty());
}

#[test]
fn a_scramblers_hit_leaves_a_ship_drifting_for_four_seconds() {
    let ships = ship("a", "scrambler", "at: (0, 0, 0), tree: \"gunner\", ammo: 1")
        + &ship("b", "fighter", "at: (90, 0, 0), speed: 50, tree: \"fighter\"");
    let (mut arena, mut adrift) = (arena(&format!("ships: [{ships}]")), 0);
    for _ in 0..120 {
        let before = *arena.bodies()[1].contact();
        arena.step();
        if before.disabled {
            adrift += 1;
            assert_eq!(
                (arena.bodies()[1].contact().velocity, arena.bodies()[1].contact().heading),
                (before.velocity, before.heading)
            );
        }
    }
    assert_eq!(adrift, 80);
}

#[test]
fn a_missile_runs_down_a_crossing_ship() {
    let ships = ship("a", "fighter", "at: (0, 0, 0), tree: \"interceptor\", ammo: 0, missiles: 1")
        + &ship("b", "fighter", "at: (850, 0, 0), heading: (0, 1, 0), speed: 90");
    let hits = fly(&mut arena(&format!("seconds: 15, ships: [{ships}]")), EventKind::Hit);
    assert_eq!(
        hits.iter().map(|(_, hit)| (hit.by.0, hit.target)).collect::<Vec<_>>(),
        [(0, Some(BodyId(1)))]
    );
}

#[test]
fn bombers_destroy_hard_points_and_the_rest_go_with_their_ship() {
    let ships = ship("a", "mothership", "at: (0, 0, 0), speed: 5")
        + &ship("b", "bomber", "at: (300, 600, 0), tree: \"bomber\"");
    let mut arena = arena(&format!("seconds: 60, ships: [{ships}]"));
    let lost = fly(&mut arena, EventKind::Destroyed);
    assert!(
        !lost.is_empty()
            && lost.iter().all(|(_, event)| arena.body(event.by).unwrap().mounted_on() == Some(BodyId(0)))
    );
    arena.intervene(BodyId(0), Intervention::Structure(0.0));
    arena.step();
    assert_eq!(arena.bodies().iter().filter(|body| body.is_alive()).count(), 1);
    assert_eq!(arena.summary().teams["a"].destroyed, 1);
}

#[test]
fn a_full_tank_lasts_over_five_minutes_and_an_empty_ship_limps() {
    let ships = ["1", "0"].map(|fuel| {
        ship(
            "a",
            "fighter",
            &format!("at: (0, {fuel}00, 0), goal: (900000, {fuel}00, 0), tree: \"courier\", fuel: {fuel}"),
        )
    });
    let mut arena = arena(&format!(
        "seconds: 300, step: 0.5, classes: [Class(name: \"fighter\", cruise: 100)], ships: [{}]",
        ships.concat()
    ));
    fly(&mut arena, EventKind::Shot);
    assert!((arena.bodies()[0].ship().fuel - 0.25).abs() < 0.01);
    assert!((arena.bodies()[1].contact().velocity.length() - 75.0).abs() < 0.01);
}

#[test]
fn damage_that_adds_up_to_the_threshold_sends_a_ship_home() {
    for damage in [1, 3, 5, 15, 25] {
        let gunner = ship("a", "fighter", &format!("at: (0, 0, 0), tree: \"gunner\", ammo: {}", 75 / damage));
        let ships = gunner + &ship("b", "fighter", "at: (200, 0, 0)");
        let mut arena = arena(&format!(
            "seconds: 20, classes: [Class(name: \"fighter\", damage: {damage})], ships: [{ships}]"
        ));
        fly(&mut arena, EventKind::Hit);
        assert_eq!(arena.bodies()[1].ship().structure, 0.25);
    }
}

#[test]
fn an_intervention_reaches_the_tree_and_an_invalid_one_is_refused() {
    let ships =
        ship("a", "carrier", "at: (0, -500, 0)") + &ship("a", "fighter", "at: (0, 0, 0), tree: \"fighter\"");
    let mut arena = arena(&format!("seconds: 20, ships: [{ships}]"));
    assert!(
        !arena.intervene(BodyId(1), Intervention::Fuel(f32::NAN))
            && !arena.intervene(BodyId(9), Intervention::Ammo(0))
    );
    assert!(arena.intervene(BodyId(1), Intervention::Fuel(0.08)));
    arena.step();
    assert_eq!(arena.overlay(BodyId(1)).unwrap().landing_path.len(), 2);
    fly(&mut arena, EventKind::Recovered);
    assert_eq!((arena.bodies()[1].fate(), arena.bodies()[1].agent()), (Fate::Recovered, None));
}
