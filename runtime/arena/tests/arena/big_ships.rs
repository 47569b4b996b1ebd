use sortie_arena::{Arena, BodyId, Cause, EventKind, Fate, FlightLog, Intervention, Order, Team};

use crate::{arena, fly};

const MOTHERSHIP: &str = r#"Ship(team: "a", class: "mothership", tree: "capital", at: (0, 0, 0)),"#;

fn fly_for(arena: &mut Arena, seconds: f64) {
    (0..(seconds / arena.step_seconds()) as u32).for_each(|_| arena.step());
}

/// Returns the hard points that fire at a tough ship at `at`, and how many of their shots hit their own side.
fn turrets_at(at: &str, ours: &str) -> (Vec<u64>, usize) {
    let mut arena = arena(&format!(
        r#"seconds: 10, classes: [Class(name: "target", strength: 1000000)],
        ships: [{ours} Ship(team: "b", class: "target", at: {at})]"#
    ));
    let (mut turrets, mut friendly_hits) = (Vec::new(), 0);
    while !arena.is_over() {
        arena.step();
        for event in arena.events() {
            turrets.extend((event.kind == EventKind::Shot).then_some(event.by.0));
            friendly_hits += usize::from(event.kind == EventKind::Hit && event.target != Some(BodyId(1)));
        }
    }
    turrets.sort_unstable();
    turrets.dedup();
    (turrets, friendly_hits)
}

#[test]
fn hard_points_fire_at_what_they_can_see_past_the_hull() {
    // Ids 2 and 3 are on top of the prongs, 4 and 5 under them, and 6 and 7 on the flanks.
    assert_eq!(turrets_at("(150, 350, 0)", MOTHERSHIP), (vec![2, 3], 0));
    assert_eq!(turrets_at("(150, -350, 0)", MOTHERSHIP), (vec![4, 5], 0));
    assert_eq!(turrets_at("(150, 900, 0)", MOTHERSHIP), (vec![], 0));
    assert_eq!(turrets_at("(150, 350, 0)", &MOTHERSHIP.replace("at:", "stance: Passive, at:")), (vec![], 0));
}

#[test]
fn a_destroyed_hard_point_is_silent() {
    let mut arena = arena(&format!(
        r#"seconds: 40, classes: [Class(name: "bomber", strength: 1000000)],
        ships: [{MOTHERSHIP} Ship(team: "b", class: "bomber", tree: "bomber", at: (200, 400, 0))]"#
    ));
    let mut lost = Vec::new();
    while !arena.is_over() {
        arena.step();
        assert!(
            !arena.events().iter().any(|event| event.kind == EventKind::Shot && lost.contains(&event.by))
        );
        lost.extend(
            arena.events().iter().filter(|event| event.kind == EventKind::Destroyed).map(|event| event.by),
        );
    }
    assert!(!lost.is_empty() && arena.bodies()[1].ship().structure < 1.0);
}

#[test]
fn it_takes_many_scramblers_to_disable_a_carrier() {
    let times_disabled = |scramblers: u32| {
        let mut arena = arena(&format!(
            r#"seconds: 30, ships: [Ship(team: "a", class: "carrier", tree: "capital", at: (0, 0, 0))],
            squadrons: [Squadron(team: "b", class: "scrambler", tree: "scrambler", at: (0, 0, 600), flight_size: {scramblers})]"#
        ));
        let disabled = fly(&mut arena, EventKind::Disabled).len();
        assert!(arena.summary().hits > 10);
        disabled
    };
    assert!(times_disabled(1) == 0 && times_disabled(12) > 0);
}

/// Builds a battle in which a damaged fighter lands within 15 s on a carrier, which rearms it in 10 s.
fn landing_scene(orders: &str) -> Arena {
    arena(&format!(
        r#"seconds: 40, classes: [Class(name: "carrier", rearm: 10)],
        ships: [Ship(team: "a", class: "carrier", at: (0, 0, 0), speed: 5),
                Ship(team: "a", class: "fighter", tree: "fighter", at: (100, 400, 0), goal: (900, 500, 0),
                     fuel: 0.05, structure: 0.5, ammo: 3, missiles: 0, {orders})]"#
    ))
}

#[test]
fn a_recovered_ship_is_made_whole_and_launches_again_under_its_id() {
    let landed = fly(&mut landing_scene(""), EventKind::Recovered)[0].0;
    let mut arena = landing_scene("");
    let [(time, launch)] = fly(&mut arena, EventKind::Launched)[..] else { panic!("one launch") };
    assert!(
        (time - landed - 10.0).abs() < 0.01 && (launch.by, launch.target) == (BodyId(1), Some(BodyId(0)))
    );
    let ship = arena.bodies()[1].ship();
    assert!(ship.fuel > 0.95 && (ship.structure, ship.ammo, ship.missiles) == (1.0, 200, 2));
    assert!(ship.body.at.distance(ship.goal.unwrap()) < 30.0 && arena.summary().collisions == 0);
}

#[test]
fn a_cue_destroys_a_ship_that_is_aboard() {
    let mut arena = arena(
        r#"seconds: 60, classes: [Class(name: "carrier", rearm: 30)],
        ships: [Ship(team: "a", class: "carrier", at: (0, 0, 0)),
                Ship(name: "doomed", team: "a", class: "fighter", tree: "fighter", at: (100, 400, 0), fuel: 0.05)],
        script: [Cue(after: 25, ship: "doomed", structure: 0)]"#,
    );
    (0..490).for_each(|_| arena.step());
    assert_eq!(arena.bodies()[1].fate(), Fate::Recovered);
    let [(time, loss)] = fly(&mut arena, EventKind::Destroyed)[..] else { panic!("one loss") };
    assert_eq!((time, loss.by, loss.cause), (25.05, BodyId(1), Some(Cause::Script)));
    assert_eq!((arena.bodies()[1].fate(), arena.bodies()[1].agent()), (Fate::Destroyed, None));
}

#[test]
fn a_recalled_ship_stays_aboard_until_it_is_ordered_out() {
    let mut arena = landing_scene("recall: true");
    assert!(fly(&mut arena, EventKind::Launched).is_empty());
    assert!(arena.order(BodyId(1), &Order::Recall(false)));
    arena.step();
    assert_eq!(arena.bodies()[1].fate(), Fate::Alive);
}

#[test]
fn ships_aboard_are_lost_with_their_carrier() {
    let mut arena = landing_scene("");
    fly_for(&mut arena, 15.0);
    assert_eq!(arena.bodies()[1].fate(), Fate::Recovered);
    arena.intervene(BodyId(0), Intervention::Structure(0.0));
    arena.step();
    let causes: Vec<_> = arena.events().iter().map(|event| (event.by.0, event.cause)).collect();
    assert_eq!(causes, [(0, Some(Cause::Script)), (1, Some(Cause::ShipLost))]);
    assert_eq!(arena.engine().agents().count(), 0);
}

#[test]
fn a_warhead_sinks_a_carrier_which_ends_a_decisive_battle() {
    let mut arena = arena(
        r#"decisive: true, classes: [Class(name: "torpedo", warhead: 30000)],
        ships: [Ship(team: "a", class: "carrier", at: (0, 0, 0)), Ship(team: "b", class: "carrier", at: (0, 0, 2000)),
                Ship(team: "b", class: "torpedo", tree: "kamikaze", at: (0, 0, 800))]"#,
    );
    let lost: Vec<_> =
        fly(&mut arena, EventKind::Destroyed).iter().map(|(_, event)| (event.by.0, event.killer)).collect();
    assert_eq!(lost, [(0, Some(BodyId(2))), (2, Some(BodyId(0)))]);
    assert!(arena.time() < 15.0 && arena.victor() == Some(Team(1)));
}

#[test]
fn the_log_says_what_hit_for_how_much_and_who_killed() {
    let mut arena = arena(
        r#"seconds: 1, ships: [Ship(team: "a", class: "fighter", tree: "gunner", at: (0, 0, 0)),
                               Ship(team: "b", class: "fighter", at: (100, 0, 0), structure: 0.05)]"#,
    );
    let mut bytes = Vec::new();
    let mut log = FlightLog::new(&mut bytes, &arena).unwrap();
    while !arena.is_over() {
        arena.step();
        log.record(&arena).unwrap();
    }
    drop(log);
    let events = r#"{"event":"hit","by":0,"target":1,"with":"shot","damage":6.0},{"event":"destroyed","by":1,"cause":"shot","killer":0}"#;
    assert!(String::from_utf8(bytes).unwrap().contains(events));
}

#[test]
fn a_big_ship_turns_only_while_no_hard_point_can_see_its_attacker() {
    let turned = |class: &str, from: &str| {
        let mut arena = arena(&format!(
            r#"seconds: 60, ships: [Ship(team: "a", class: {class:?}, tree: "capital", at: (0, 0, 0), speed: 1),
                Ship(team: "b", class: "tough", tree: "gunner", {from})], classes: [Class(name: "tough", strength: 1000000, reload: 1)]"#
        ));
        let has_fired = fly(&mut arena, EventKind::Shot).iter().any(|(_, shot)| shot.by.0 > 1);
        let ship = arena.bodies()[0].contact();
        assert!(arena.bodies()[0].ship().struck.is_some() && (ship.velocity.length() - 1.0).abs() < 0.01);
        (ship.heading.x < 0.99, has_fired)
    };
    assert_eq!(turned("mothership", "at: (-380, 0, 0)"), (true, true));
    assert_eq!(turned("mothership", "at: (-200, 0, -500), heading: (0, 0, 1)"), (false, true));
    assert_eq!(turned("carrier", "at: (-380, 0, 0)"), (false, false));
}

#[test]
fn hard_point_on_a_long_boom_fires() {
    let mut arena = arena(
        r#"seconds: 5,
        classes: [Class(name: "post", like: "carrier", hull: [HullBox(half: (20, 20, 20))], zones: [],
                        hard_points: [HardPoint(at: (0, 400, 0), outward: (0, 1, 0))])],
        ships: [Ship(team: "a", class: "post", tree: "capital", at: (0, 0, 0)),
                Ship(team: "b", class: "fighter", at: (0, 700, 0))]"#,
    );
    assert!(!fly(&mut arena, EventKind::Shot).is_empty());
}
