//! What a scenario can say of its teams and its world, and the stock tactics that are written in RON alone.

use glam::{Quat, Vec3};
use sortie_arena::{BodyId, EventKind, Kind, Team};

use super::combat::STANDARD_SCORE;
use super::poise::Poise;
use super::probe::Probe;
use super::{Figure, Variant};

pub(super) fn allies(variant: &Variant) -> Vec<Figure> {
    let (mut probe, mut at_allies) = (variant.case("allies"), 0);
    let is_allied = |id: BodyId| id.0 < 10;
    probe.fly_out(|probe| {
        at_allies += probe
            .latest(EventKind::Shot)
            .filter(|shot| is_allied(shot.by) && shot.target.is_some_and(is_allied))
            .count();
    });
    probe.fly_to(100.0);
    vec![
        Figure::none("shots at an ally", at_allies),
        Figure::none(
            "battles that the two do not win together",
            usize::from(probe.arena.winners() != [Team(0), Team(1)]),
        ),
    ]
}

/// Two arms wait for each other through shared vars, which an enemy on the same tree also sets.
pub(super) fn shared_vars(variant: &Variant) -> Vec<Figure> {
    // The trees name their posts, so the scene cannot be turned.
    let options = variant.options().with_rotation(Quat::IDENTITY);
    let first_attacks = |changes| {
        let (mut probe, mut times) = (variant.case_with("shared_spans_teams", changes, &options), [None; 2]);
        while times.contains(&None) && probe.arena.time() < 150.0 {
            probe.step();
            for (time, leader) in times.iter_mut().zip([1, 6]) {
                let has_left = probe.arena.pilot(BodyId(leader)).is_some_and(|pilot| {
                    pilot
                        .destination()
                        .is_some_and(|to| to.z.abs() < 1000.0 && probe.place(leader).x > 2900.0)
                });
                *time = time.or(has_left.then(|| probe.arena.time()));
            }
        }
        times
    };
    let [left, right] = first_attacks(&[]).map(|time| time.unwrap_or(f64::NAN));
    let apart = first_attacks(&[("seconds: 100", "groups: Squadron, seconds: 100")]);
    vec![
        Figure::at_most("between the two arms' attacks, s", (left - right).abs(), 1),
        Figure::none("arms that hear the other with `groups: Squadron`", apart.iter().flatten().count()),
    ]
}

/// Two mirrored teams each let three ships attack at once, over forty seeds.
pub(super) fn claims(variant: &Variant) -> Vec<Figure> {
    let winners = (0..40).filter_map(|seed| {
        let options = variant.options().with_seed(1000 * variant.0 as u64 + seed).with_seconds(70.0);
        let mut arena = variant
            .case_with("claim_spans_teams", &[("speed: 60", "speed: 60, scatter: 150")], &options)
            .arena;
        while !arena.is_over() {
            arena.step();
        }
        arena.winner()
    });
    let leads = Vec::from_iter(winners.map(|team| if team == Team(0) { 1.0 } else { -1.0 }));
    let lead = leads.iter().sum::<f64>().abs() / (leads.len() as f64).sqrt();
    vec![Figure::at_most("one side's lead, in standard deviations", lead, STANDARD_SCORE)]
}

fn count_off_the_plane(probe: &Probe) -> usize {
    let bodies = probe.arena.bodies().iter().flat_map(|body| [body.contact().at, body.contact().heading]);
    bodies
        .chain(probe.arena.projectiles().iter().map(|shot| shot.at))
        .filter(|vector| vector.y != 0.0)
        .count()
}

/// Flies a stock scenario flat, and returns it with the figures that hold for every flat battle.
fn flown_flat(variant: &Variant, name: &str) -> (Probe, Vec<Figure>) {
    let stock = sortie_trees::sources();
    let text = stock.get(name).expect("a stock scenario").text().replace("version: 1,", "flat: true,");
    let (mut probe, mut off, mut collisions) =
        (Probe::new(variant.arena_with(name, &stock.with(name, text))), 0, 0);
    // A ship that is disabled cannot dodge, and needs a moment afterwards before it can.
    let mut helpless_until = vec![0.0; probe.arena.bodies().len()];
    probe.fly_out(|probe| {
        off += count_off_the_plane(probe);
        for body in probe.arena.bodies().iter().filter(|body| body.contact().disabled) {
            helpless_until[body.id().0 as usize] = probe.arena.time() + 1.0;
        }
        let could_dodge = |id: BodyId| helpless_until[id.0 as usize] < probe.arena.time();
        collisions += probe
            .latest(EventKind::Collision)
            .filter(|crash| could_dodge(crash.by) && crash.target.is_some_and(could_dodge))
            .count();
    });
    (
        probe,
        vec![
            Figure::none("bodies and shots off the plane", off),
            Figure::none("collisions of working ships", collisions),
        ],
    )
}

/// A duel, and the stock skirmish with its bombers, missiles and landings, in a plane.
pub(super) fn flat_battles(variant: &Variant) -> Vec<Figure> {
    let (mut duel, mut off) = (variant.case("flat_leaves_plane"), 0);
    let poise = Poise::of(&mut duel, |probe| off += count_off_the_plane(probe));
    let (skirmish, figures) = flown_flat(variant, "skirmish");
    let is_hard_point = |id| skirmish.body(id).contact().kind == Kind::HardPoint;
    let lost = skirmish
        .events
        .iter()
        .filter(|(_, event)| event.kind == EventKind::Destroyed && is_hard_point(event.by));
    let more = vec![
        Figure::none("bodies and shots off the plane", off),
        Figure::at_least("landings", skirmish.count(EventKind::Recovered) as f64, 1),
        Figure::at_least("hard points destroyed", lost.count() as f64, 1),
    ];
    [poise.figures(), figures, more].concat()
}

/// Ships pass each other, go round a mothership, keep station and queue to land, in a plane.
pub(super) fn flat_drills(variant: &Variant) -> Vec<Figure> {
    let figures = ["drills/vee", "drills/escort", "drills/landing_rush"].into_iter().flat_map(|name| {
        let (probe, mut figures) = flown_flat(variant, name);
        if name == "drills/landing_rush" {
            figures.push(Figure::none("of 20, not recovered", probe.drones().count()));
        }
        figures
    });
    let mut crossing = Probe::new(variant.scene(
        r#"flat: true, seconds: 100,
        ships: [Ship(team: "red", class: "mothership", at: (0, 0, 3000)),
            Ship(team: "blue", class: "fighter", tree: "courier", at: (-900, 0, 3000), goal: (900, 50, 3000)),
            Ship(team: "blue", class: "fighter", tree: "courier", at: (1200, 0, 3000), goal: (-700, 0, 3000))],
        swarms: [Swarm(team: "blue", class: "fighter", tree: "courier", at: (0, 0, 0), count: 40, radius: 600, speed: 60)]"#,
    ));
    let mut off = 0;
    crossing.fly_out(|probe| off += count_off_the_plane(probe));
    let more = [
        Figure::none("bodies and shots off the plane", off),
        Figure::none("collisions of working ships", crossing.count(EventKind::Collision)),
        Figure::none("ships that do not arrive", crossing.count_not_arrived()),
    ];
    figures.chain(more).collect()
}

/// A wall forms in space, and in a plane, where its rows fly one behind another.
pub(super) fn wall(variant: &Variant) -> Vec<Figure> {
    let figures = [("", Vec3::Y), ("flat: true,", Vec3::NEG_X)].into_iter().flat_map(|(fields, next_row)| {
        let mut probe = variant.edited_case("drills/wall", &[("version: 1,", fields)]);
        probe.fly_to(25.0);
        let head = probe.body(BodyId(0)).contact().frame();
        let error = |id: u64| {
            let place = next_row * (id / 5) as f32 + Vec3::Z * [0.0, 1.0, 2.0, -2.0, -1.0][id as usize % 5];
            head.to_local(probe.place(id)).distance(place * 40.0)
        };
        [
            Figure::at_most(
                "furthest from its place in the wall, m",
                (0..15).map(error).fold(0.0, f32::max),
                5,
            ),
            Figure::none("collisions", probe.count(EventKind::Collision)),
        ]
    });
    figures.collect()
}

pub(super) fn pincer(variant: &Variant) -> Vec<Figure> {
    let (mut probe, mut arrivals) = (variant.case("drills/pincer"), [None; 2]);
    while arrivals.contains(&None) && !probe.arena.is_over() {
        probe.step();
        for id in 0..10 {
            let offset = probe.place(id) - probe.place(10);
            let arm = &mut arrivals[id as usize % 2];
            let is_waiting = probe
                .body(BodyId(id))
                .agent()
                .is_some_and(|agent| probe.arena.engine().var(agent, "sprung") == Some(false.into()));
            *arm = arm.or((!is_waiting).then(|| (probe.arena.time(), offset)));
        }
    }
    let [right, left] = arrivals.map(|arm| arm.unwrap_or((f64::NAN, Vec3::NAN)));
    vec![
        Figure::at_most("between the two arms' attacks, s", (right.0 - left.0).abs(), 1),
        Figure::at_least("angle between the arms, degrees", right.1.angle_between(left.1).to_degrees(), 150),
    ]
}
