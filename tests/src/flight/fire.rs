//! Holding fire, and fighting in ships that are not the stock fighter.

use sortie_arena::{Arena, BodyId, Cause, Event, EventKind, Kind, Projectile};

use super::variant::edited;
use super::{Figure, Variant};

/// Runs the battle to its end, or until `is_done` accepts an event. Returns the arena and all events.
fn events(mut arena: Arena, is_done: impl Fn(&Event) -> bool) -> (Arena, Vec<Event>) {
    let mut events = Vec::new();
    while !arena.is_over() && !arena.events().iter().any(&is_done) {
        arena.step();
        events.extend_from_slice(arena.events());
    }
    (arena, events)
}

/// Each kind of shooter attacks a small or a big enemy that is behind a friendly hull or an asteroid.
pub(super) fn screened(variant: &Variant) -> Vec<Figure> {
    let hull = r#"Ship(team: "blue", class: "carrier", at: (0, 0, 0), heading: (0, 0, 1))], asteroids: ["#;
    let rock = format!("], asteroids: [Asteroid(at: (0, 0, 0), radius: {})", 50 + 30 * (variant.0 % 4));
    let attacks = [("bomber", "bomber", "carrier", 380), ("bomber", "bomber", "mothership", 520)];
    let attacks = attacks.into_iter().chain(
        ["fighter", "interceptor"]
            .into_iter()
            .flat_map(|tree| [("fighter", tree, "target", 170), ("fighter", tree, "carrier", 380)]),
    );
    let scenes = attacks.flat_map(|attack| [(attack, hull), (attack, &*rock)]);
    let figures = scenes.flat_map(|((class, tree, enemy, behind), obstacle)| {
        let mut arena = variant.scene(&format!(
            r#"seconds: 70, classes: [Class(name: "target", strength: 1000000)],
            squadrons: [Squadron(team: "blue", class: {class:?}, tree: {tree:?}, at: (-650, 0, 0), flight_size: 3)],
            ships: [Ship(team: "red", class: {enemy:?}, at: ({behind}, 0, 0)), {obstacle}]"#
        ));
        let (mut shots, mut wasted, mut hits) = (0, 0, 0);
        while !arena.is_over() {
            let before = arena.projectiles().to_vec();
            arena.step();
            // A shot that hits an asteroid makes no event, so the hit is inferred from where the shot would end.
            let rock = arena.bodies().iter().map(|body| body.contact()).find(|body| body.kind == Kind::Asteroid);
            let is_lost = |shot: &&Projectile| {
                let hit = |event: &Event| event.kind == EventKind::Hit && event.by == shot.by;
                let end = shot.at + shot.velocity * arena.step_seconds() as f32;
                rock.is_some_and(|rock| end.distance(rock.at) < rock.radius) && !arena.events().iter().any(hit)
            };
            wasted += before.iter().filter(is_lost).count();
            for event in arena.events() {
                let is_enemy = |id| arena.body(id).is_some_and(|body| body.contact().is_enemy_of(arena.bodies()[event.by.0 as usize].contact()));
                match event.kind {
                    EventKind::Shot | EventKind::Missile => shots += 1,
                    EventKind::Hit if event.target.is_some_and(is_enemy) => hits += 1,
                    EventKind::Hit => wasted += 1,
                    _ => {}
                }
            }
        }
        [
            Figure::at_most("shots that hit the obstacle or a friend, %", 100.0 * wasted as f64 / f64::from(shots), 1),
            Figure::at_least("hits on the enemy", hits, 5),
            Figure::at_most("collisions", arena.summary().collisions as f64, 0),
        ]
    });
    figures.collect()
}

/// A mothership turns after a carrier, and its hard points fire along its own hull.
pub(super) fn turrets(variant: &Variant) -> Vec<Figure> {
    let scene = variant.scene(
        r#"seconds: 600, ships: [Ship(team: "blue", class: "mothership", tree: "capital", at: (0, 0, 0), mission: "prize"),
            Ship(name: "prize", team: "red", class: "carrier", tree: "capital", at: (1500, 0, 0))]"#,
    );
    let (arena, events) = events(scene, |_| false);
    let hits = |id| {
        events.iter().filter(move |event| event.kind == EventKind::Hit && event.target == Some(BodyId(id)))
    };
    vec![
        Figure::at_least("hits on the enemy", hits(1).count() as f64, 100),
        Figure::none("hits on its own hull", hits(0).count()),
        Figure::at_most("collisions", arena.summary().collisions as f64, 0),
    ]
}

/// Counts hits on friends over twenty seeds of the skirmish.
pub(super) fn friendly_fire(variant: &Variant) -> Vec<Figure> {
    let files = sortie_trees::sources();
    let (mut hits, mut on_friends) = (0, 0);
    for seed in 0..20 {
        let (arena, events) = events(variant.reseeded("skirmish", &files, seed), |_| false);
        let team = |id: BodyId| arena.bodies()[id.0 as usize].contact().team;
        for hit in events.iter().filter(|event| event.kind == EventKind::Hit) {
            hits += 1;
            on_friends += u32::from(hit.target.map(team) == Some(team(hit.by)));
        }
    }
    vec![
        Figure::context("hits in 20 seeds", hits),
        Figure::at_most("hits on friends, %", 100.0 * f64::from(on_friends) / f64::from(hits), 0.3),
    ]
}

/// The turn rate, cruising speed and radius of each class to try: each extreme alone, and extremes combined.
const CLASSES: [(f32, f32, f32); 12] = [
    (10.0, 60.0, 4.0),
    (180.0, 60.0, 4.0),
    (90.0, 20.0, 4.0),
    (90.0, 400.0, 4.0),
    (90.0, 60.0, 2.0),
    (90.0, 60.0, 60.0),
    (10.0, 400.0, 2.0),
    (10.0, 20.0, 60.0),
    (10.0, 400.0, 60.0),
    (180.0, 400.0, 2.0),
    (180.0, 20.0, 2.0),
    (25.0, 150.0, 15.0),
];

pub(super) fn classes(variant: &Variant) -> Vec<Figure> {
    let is_kill = |event: &Event| {
        matches!(event.cause, Some(Cause::Shot | Cause::Missile)) && event.kind == EventKind::Destroyed
    };
    let time_to_kill = |fields: String| {
        let (arena, events) = events(variant.scene(&fields), is_kill);
        if events.iter().any(is_kill) { arena.time() } else { f64::INFINITY }
    };
    let figures = CLASSES.iter().flat_map(|&(turn_rate, cruise, radius)| {
        let top_speed = 1.5 * cruise;
        let class = format!(
            r#"seconds: 300, classes: [Class(name: "x", turn_rate: {turn_rate}, cruise: {cruise}, top_speed: {top_speed}, radius: {radius})]"#
        );
        let parked = ["fighter", "interceptor"].map(|tree| {
            time_to_kill(format!(
                r#"{class}, ships: [Ship(team: "blue", class: "x", tree: {tree:?}, at: (-450, 0, 200), heading: (0, 1, 1), speed: {cruise}, goal: (0, 0, 0)),
                    Ship(team: "red", class: "fighter", at: (0, 0, 0))]"#
            ))
        });
        let side = |team: &str, x: f32| {
            format!(r#"Squadron(team: {team:?}, class: "x", tree: "fighter", at: ({x}, 0, 0), goal: (0, 0, 0), scatter: 500),"#)
        };
        let fight = time_to_kill(format!("{class}, squadrons: [{}{}]", side("blue", -1200.0), side("red", 1200.0)));
        [
            Figure::at_most("time for a fighter to kill a parked target, s", parked[0], 300),
            Figure::at_most("time for an interceptor to kill it, s", parked[1], 300),
            Figure::at_most("time to the first kill of an even fight, s", fight, 300),
        ]
    });
    figures.collect()
}

/// Interceptors with missiles alone, against fighters that dodge them and fighters that do not.
pub(super) fn missiles(variant: &Variant) -> Vec<Figure> {
    let scene = r#"Scenario(seconds: 60,
        classes: [Class(name: "launcher", missiles: 8, ammo: 0, strength: 1000000), Class(name: "target", strength: 1000000)],
        squadrons: [Squadron(team: "blue", class: "launcher", tree: "interceptor", at: (-600, 0, 0), goal: (0, 0, 0), scatter: 300),
                    Squadron(team: "red", class: "target", tree: "fighter", at: (600, 0, 0), goal: (0, 0, 0), scatter: 300)])"#;
    let blind = edited("stay_alive", &[("missiles: 0.8", "missiles: 0")]);
    let [dodging, blind] = [sortie_trees::sources(), blind].map(|files| {
        let files = files.with("scene", scene);
        let events: Vec<_> =
            (0..10).flat_map(|seed| events(variant.reseeded("scene", &files, seed), |_| false).1).collect();
        let launched = events.iter().filter(|event| event.kind == EventKind::Missile).count() as f64;
        let hits =
            events.iter().filter(|event| event.kind == EventKind::Hit && event.cause == Some(Cause::Missile));
        (launched, 100.0 * hits.count() as f64 / launched)
    });
    vec![
        Figure::at_least("missiles launched", dodging.0, 40).aim(),
        Figure::context("hits on ships that do not dodge, %", blind.1),
        Figure::at_most("hits on ships that dodge, %", dodging.1, 35),
    ]
}
