//! Many ships sent to one point, and goals where there is no room.

use glam::Vec3;
use sortie_arena::{Body, EventKind};

use super::probe::Probe;
use super::{Figure, Variant};

/// A ship has arrived once it is within this many metres of the free space round its goal.
const NEARBY: f32 = 500.0;
/// How long the ships must stay at rest to count as settled, in seconds.
const REST_SECONDS: f64 = 15.0;

/// Returns the text of `count` records whose goal is the origin. The variant decides whether they start all round
/// it or on one side.
fn records_sent_to_origin(record: &str, count: usize, from: f32, variant: &Variant, rest: &str) -> String {
    let one = |index: usize| {
        let (turn, tier) = (index as f32 * 2.4, (index % 5) as f32 - 2.0);
        let at = match variant.0 / 3 % 2 {
            0 => Vec3::new(turn.cos(), 0.2 * tier, turn.sin()) * (from + 20.0 * index as f32),
            _ => Vec3::new(-from - 200.0 * (index / 5) as f32, 120.0 * tier, 50.0 * tier),
        };
        format!("{record}(team: \"blue\", at: {:?}, goal: (0, 0, 0), {rest}),", <(_, _, _)>::from(at))
    };
    (0..count).map(one).collect()
}

/// Runs until all ships are at rest for good. `obstacle_radius` is the radius round the goal that an obstacle
/// fills. Returns the figures, and how far beyond that radius the furthest ship ends.
fn settle(variant: &Variant, fields: &str, obstacle_radius: f32) -> (Vec<Figure>, f32) {
    let mut probe = Probe::new(variant.scene(fields));
    let distance =
        |body: &Body| body.contact().at.distance(body.ship().goal.unwrap_or_default()) - obstacle_radius;
    let (mut arrived, mut last_motion) = (None, 0.0);
    while probe.arena.time() < arrived.map_or(300.0, |at: f64| (at + 120.0).min(last_motion + REST_SECONDS)) {
        probe.step();
        let ships = || probe.arena.bodies().iter().filter(|body| body.agent().is_some());
        if arrived.is_none() && ships().all(|body| distance(body) < NEARBY + body.contact().radius) {
            (arrived, last_motion) = (Some(probe.arena.time()), probe.arena.time());
        }
        if ships().any(|body| body.contact().velocity.length() >= 2.0) {
            last_motion = probe.arena.time();
        }
    }
    let ships = probe.arena.bodies().iter().filter(|body| body.agent().is_some());
    let is_restless = arrived.is_none() || probe.arena.time() < last_motion + REST_SECONDS;
    let figures = vec![
        Figure::none("crowds that do not arrive and come to rest", usize::from(is_restless)),
        Figure::at_most(
            "from arriving to all under 2 m/s, s",
            arrived.map_or(f64::NAN, |at| last_motion - at),
            60,
        )
        .aim(),
        Figure::none("collisions", probe.count(EventKind::Collision)),
    ];
    (figures, ships.map(distance).fold(0.0, f32::max))
}

pub(super) fn ships(variant: &Variant) -> Vec<Figure> {
    let figures = [2, 3 + variant.0 % 17, 20].map(|count| {
        let class = ["fighter", "bomber"][count % 2];
        let ships = records_sent_to_origin(
            "Ship",
            count,
            700.0,
            variant,
            &format!("class: {class:?}, tree: {class:?}"),
        );
        let (figures, furthest) = settle(variant, &format!("ships: [{ships}]"), 0.0);
        [figures, vec![Figure::at_most("furthest from the goal, m", furthest, 80).aim()]].concat()
    });
    figures.concat()
}

pub(super) fn squadrons(variant: &Variant) -> Vec<Figure> {
    let figures = [(2, 3), (3 + variant.0 % 8, 1 + variant.0 % 2), (20, 1)].map(|(count, flights)| {
        let rest = format!("class: \"fighter\", tree: \"fighter\", flights: {flights}");
        let (figures, furthest) = settle(
            variant,
            &format!("squadrons: [{}]", records_sent_to_origin("Squadron", count, 1200.0, variant, &rest)),
            0.0,
        );
        let tip = 72.0 + 205.0 * (flights / 2) as f32;
        [
            figures,
            vec![
                Figure::at_most("furthest from the goal, less the reach of its V, m", furthest - tip, 120)
                    .aim(),
            ],
        ]
        .concat()
    });
    figures.concat()
}

/// Ships and squadrons sent into an asteroid, a carrier and a mothership's stern.
pub(super) fn buried(variant: &Variant) -> Vec<Figure> {
    let fighters = "class: \"fighter\", tree: \"fighter\"";
    let hull = |class: &str, x: f32| format!("Ship(team: \"blue\", class: {class:?}, at: ({x}, 0, 0)),");
    let radius = 40.0 + 90.0 * (variant.0 % 5) as f32;
    let obstacles = [
        (String::new(), format!("Asteroid(at: (10, 0, 0), radius: {radius})"), radius + 10.0),
        (hull("carrier", 0.0), String::new(), 50.0),
        (hull("mothership", 200.0), String::new(), 120.0),
    ];
    let figures = obstacles.map(|(hull, asteroid, obstacle_radius)| {
        let ships = records_sent_to_origin("Ship", 6, 1100.0, variant, fighters);
        let squadrons =
            records_sent_to_origin("Squadron", 2, 1500.0, variant, &format!("{fighters}, flights: 3"));
        let fields = format!("ships: [{hull}{ships}], squadrons: [{squadrons}], asteroids: [{asteroid}]");
        let (figures, furthest) = settle(variant, &fields, obstacle_radius);
        [
            figures,
            vec![
                Figure::at_most(
                    "furthest from the obstacle, less the reach of a V, m",
                    furthest - 277.0,
                    120,
                )
                .aim(),
            ],
        ]
        .concat()
    });
    figures.concat()
}

/// Twenty squadrons are sent into a carrier. Separately, a squadron with no goal has slots that lie inside the
/// carrier.
pub(super) fn crowded_hull(variant: &Variant) -> Vec<Figure> {
    let (fighters, carrier) = (
        r#"class: "fighter", tree: "fighter""#,
        r#"ships: [Ship(team: "blue", class: "carrier", tree: "capital", at: (0, 0, 0))]"#,
    );
    let idle = format!(
        r#"Squadron(team: "blue", {fighters}, at: (200, 0, 250), heading: (1, 0, 1), flights: 5, scatter: 100)"#
    );
    let squadrons = [records_sent_to_origin("Squadron", 20, 1200.0, variant, fighters), idle];
    squadrons
        .map(|squadrons| settle(variant, &format!("{carrier}, squadrons: [{squadrons}]"), 50.0).0)
        .concat()
}

/// Big ships sent to one point, past an asteroid.
pub(super) fn big_ships(variant: &Variant) -> Vec<Figure> {
    let ship = |class: &str, at: &str| {
        format!("Ship(team: \"blue\", class: {class:?}, tree: \"courier\", at: {at}, goal: (0, 0, 0)),")
    };
    let ships = ship("carrier", "(-1500, 0, 0)")
        + &ship("carrier", "(1400, 0, 0)")
        + &ship("mothership", "(0, 0, 900)");
    let fields = format!("ships: [{ships}], asteroids: [Asteroid(at: (-900, 0, 0), radius: 120)]");
    let (mut probe, mut top_speed_ratio) = (Probe::new(variant.scene(&fields)), 0f32);
    let ships =
        |probe: &Probe| probe.arena.bodies().iter().take(3).map(|body| *body.ship()).collect::<Vec<_>>();
    while probe.arena.time() < 400.0 {
        probe.step();
        top_speed_ratio = ships(&probe)
            .iter()
            .map(|ship| ship.body.velocity.length() / ship.specs.cruise)
            .fold(top_speed_ratio, f32::max);
    }
    let is_settled =
        |ship: &&sortie_drones::Ship| ship.body.velocity.length() < 2.0 && ship.body.at.length() < 700.0;
    vec![
        Figure::none("collisions", probe.count(EventKind::Collision)),
        Figure::at_most("speed, times cruising speed", top_speed_ratio, 1.001),
        Figure::none(
            "not at rest within 700 m of the goal",
            3 - ships(&probe).iter().filter(is_settled).count(),
        ),
    ]
}
