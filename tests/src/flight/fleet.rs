//! Escorts, carriers and wings.

use glam::Vec3;
use sortie_arena::{BodyId, EventKind, Fate, Kind, Team};

use super::combat::STANDARD_SCORE;
use super::probe::Probe;
use super::variant::edited;
use super::{Figure, Variant};

/// Compares how often a ship survives with and without its escort, over ten seeds each.
pub(super) fn escort(variant: &Variant) -> Vec<Figure> {
    let alone =
        edited("drills/escort", &[("flight_size: 3, mission: \"ward\"", "flight_size: 3, appears: 1000")]);
    let mut furthest = 0f32;
    let [escorted, alone] = [sortie_trees::sources(), alone].map(|files| {
        let survives = |&seed: &u64| {
            let mut probe = Probe::new(variant.reseeded("escort", &files, seed));
            probe.fly_to(120.0);
            let ward = probe.body(probe.named("ward"));
            // An escort that is damaged enough to go home no longer counts.
            let escorts = probe
                .drones()
                .filter(|body| body.ship().mission == Some(ward.id()) && body.ship().structure > 0.25);
            let escorts =
                escorts.filter(|body| ward.is_alive() && body.contact().is_friend_of(ward.contact()));
            furthest =
                escorts.map(|body| body.contact().at.distance(ward.contact().at)).fold(furthest, f32::max);
            ward.is_alive()
        };
        (0..10).filter(survives).count() as f64
    });
    vec![
        Figure::context("of 10 wards with an escort, survive", escorted),
        Figure::at_least("survive with an escort, less those alone", escorted - alone, 5),
        Figure::at_most("furthest escort from its ward afterwards, m", furthest, 500),
    ]
}

pub(super) fn recovery(variant: &Variant) -> Vec<Figure> {
    let mut probe = Probe::new(variant.arena("recovery"));
    let (start, mut drift) = (*probe.body(BodyId(0)).contact(), 0f32);
    while !probe.arena.is_over() && probe.drones().next().is_some() {
        probe.step_and_measure();
        let now = probe.body(BodyId(0)).contact();
        drift =
            drift.max(now.velocity.distance(start.velocity)).max(now.heading.distance(start.heading) * 100.0);
    }
    let figures = vec![
        Figure::none("of 30, not recovered", 30 - probe.count(EventKind::Recovered)),
        Figure::at_most("time to the last recovery, s", probe.arena.time(), 100).aim(),
        Figure::at_most("change in the carrier's velocity, m/s", drift, 0.01),
    ];
    [figures, probe.safety()].concat()
}

/// Thirty ships land on a carrier that turns, and launch again with nowhere to go.
pub(super) fn relaunch(variant: &Variant) -> Vec<Figure> {
    let figures = ["speed: 10, route: [(600, 0, 600), (-600, 0, 600)]", ""].map(|orders| {
        let mut probe = Probe::new(variant.scene(&format!(
            r#"classes: [Class(name: "carrier", rearm: 5)],
            ships: [Ship(team: "blue", class: "carrier", tree: "capital", at: (0, 0, 0), {orders})],
            squadrons: [Squadron(team: "blue", class: "fighter", tree: "fighter", at: (-1500, 0, 0), flights: 6, fuel: 0.09)]"#
        )));
        probe.fly_to(180.0);
        let restless = probe.drones().filter(|body| orders.is_empty() && body.contact().velocity.length() >= 2.0);
        [
            Figure::none("of 30, not launched again", 30usize.abs_diff(probe.count(EventKind::Launched))),
            Figure::none("not at rest afterwards, by a carrier at rest", restless.count()),
            Figure::none("collisions", probe.count(EventKind::Collision)),
        ]
    });
    figures.concat()
}

/// Ships of 20 to 60 m land on the stock carrier.
pub(super) fn large_landing(variant: &Variant) -> Vec<Figure> {
    let mut probe = Probe::new(variant.scene(&format!(
        r#"seconds: 300,
        classes: [Class(name: "x", radius: {}, strength: 1000, acceleration: 20, turn_rate: 20, cruise: 30, top_speed: 50)],
        ships: [Ship(team: "blue", class: "carrier", tree: "capital", at: (0, 0, 0), speed: 5)],
        squadrons: [Squadron(team: "blue", class: "x", tree: "fighter", at: (-1500, 0, 300), flights: 2, recall: true)]"#,
        60 - 10 * (variant.0 % 5)
    )));
    while !probe.arena.is_over() && probe.drones().next().is_some() {
        probe.step_and_measure();
    }
    [vec![Figure::none("of 10, not recovered", 10 - probe.count(EventKind::Recovered))], probe.safety()]
        .concat()
}

pub(super) fn fleet_turn(variant: &Variant) -> Vec<Figure> {
    let mut probe = Probe::new(variant.arena("fleet_turn"));
    let places = |probe: &Probe| -> Vec<Vec3> {
        let head = probe.body(BodyId(0)).contact().frame();
        probe.arena.bodies().iter().map(|body| head.to_local(body.contact().at)).collect()
    };
    probe.fly_to(149.0);
    let (formed, before) = (places(&probe), *probe.body(BodyId(0)).ship());
    // In a V each wing's leader is level with the head, and 0.8 m back for each metre to the side.
    let [left, right] = ["bombers", "fighters"].map(|name| formed[probe.named(name).0 as usize]);
    let off_the_vee = [left, right].map(|at| at.distance(Vec3::new(-0.8 * at.z.abs(), 0.0, at.z)));
    let mut worst = 0f32;
    while !probe.arena.is_over() {
        probe.step();
        worst =
            places(&probe).iter().zip(&formed).map(|(now, then)| now.distance(*then)).fold(worst, f32::max);
    }
    let heading = probe.body(BodyId(0)).contact().heading;
    vec![
        Figure::at_most("wings' leaders off the V before the turn, m", off_the_vee[0].max(off_the_vee[1]), 5),
        Figure::none("both wings on one side", usize::from(left.z * right.z >= 0.0)),
        Figure::at_most(
            "pace, times the carrier's cruising speed",
            before.body.velocity.length() / before.specs.cruise,
            1.001,
        ),
        Figure::at_most("furthest that a ship leaves its place in the turn, m", worst, 80).aim(),
        Figure::at_least(
            "turned by the end, degrees",
            heading.angle_between(before.body.heading).to_degrees(),
            88,
        ),
        Figure::none("collisions", probe.count(EventKind::Collision)),
    ]
}

/// How one battle went.
struct BattleResult {
    victor: Option<Team>,
    seconds: f64,
    relaunches: usize,
    crashed: u64,
}

fn action(variant: &Variant, seed: u64) -> BattleResult {
    let (mut arena, mut relaunches) = (variant.reseeded("fleet_action", &sortie_trees::sources(), seed), 0);
    while !arena.is_over() {
        arena.step();
        relaunches += arena.events().iter().filter(|event| event.kind == EventKind::Launched).count();
    }
    let big_ships = arena
        .bodies()
        .iter()
        .filter(|body| body.contact().kind == Kind::BigShip && body.fate() == Fate::Alive);
    let mut teams: Vec<_> = big_ships.filter_map(|body| body.contact().team).collect();
    teams.dedup();
    let victor = (teams.len() == 1).then(|| teams[0]);
    assert_eq!(victor, arena.victor());
    BattleResult { victor, seconds: arena.time(), relaunches, crashed: arena.summary().crashed }
}

pub(super) fn one_fleet_action(variant: &Variant) -> Vec<Figure> {
    let action = action(variant, 0);
    vec![
        Figure::none("undecided", usize::from(action.victor.is_none())),
        Figure::at_least("ships launched again", action.relaunches as f64, 1),
    ]
}

pub(super) fn fleet_action(variant: &Variant) -> Vec<Figure> {
    let actions: Vec<_> = (0..20).map(|seed| action(variant, seed)).collect();
    let [blue, red] =
        [0, 1].map(|team| actions.iter().filter(|action| action.victor == Some(Team(team))).count() as f64);
    let most = |of: fn(&BattleResult) -> f64| actions.iter().map(of).fold(f64::MIN, f64::max);
    vec![
        Figure::at_least("of 20 seeds, decided within 15 minutes", blue + red, 18),
        Figure::at_most(
            "one side's lead, in standard deviations",
            (blue - red).abs() / (blue + red).sqrt(),
            STANDARD_SCORE,
        ),
        Figure::at_most("longest battle, s", most(|action| action.seconds), 900),
        Figure::at_least(
            "fewest ships launched again in a battle",
            -most(|action| -(action.relaunches as f64)),
            1,
        ),
        Figure::at_most("most ships lost to collisions in a battle", most(|action| action.crashed as f64), 2),
    ]
}
