//! How small ships fight: passes, the spread of targets, giving up, and fighting back.

use std::collections::BTreeMap;

use sortie_arena::{Body, BodyId, EventKind};

use super::poise::Poise;
use super::probe::Probe;
use super::{Figure, Variant};

pub(super) fn duel(variant: &Variant) -> Vec<Figure> {
    let (mut probe, mut passes, mut is_apart) = (variant.case("duel_crabs"), 0, true);
    let poise = Poise::of(&mut probe, |probe| {
        let range = probe.place(0).distance(probe.place(1));
        passes += u32::from(is_apart && range < 80.0);
        is_apart = range > 150.0 || is_apart && range >= 80.0;
    });
    let more = vec![
        Figure::at_least("passes", passes, 2),
        Figure::at_least("hits", probe.arena.summary().hits as f64, 5),
        Figure::none("collisions", probe.count(EventKind::Collision)),
    ];
    [poise.figures(), more].concat()
}

/// Returns the most ships of a team that are after one enemy.
fn largest_pile(probe: &Probe, team: &str) -> u32 {
    let mut piles = BTreeMap::<BodyId, u32>::new();
    for target in probe.team(team).filter_map(|body| probe.target_of(body.id())) {
        *piles.entry(target.id()).or_default() += 1;
    }
    piles.into_values().max().unwrap_or(0)
}

/// Fifteen fighters meet fifteen, without a mission and with one.
pub(super) fn melee(variant: &Variant) -> Vec<Figure> {
    let (mut probe, mut steps, mut piled) = (variant.case("dogpile"), 0, 0);
    let poise = Poise::of(&mut probe, |probe| {
        for (ours, theirs) in [("blue", "red"), ("red", "blue")] {
            let pile = largest_pile(probe, ours);
            // There are targets to spare if there is one for every four ships.
            if pile > 0 && 4 * probe.team(theirs).count() >= probe.team(ours).count() {
                (steps, piled) = (steps + 1, piled + u32::from(pile > 6));
            }
        }
    });
    let orders = [
        (r#"(team: "blue","#, r#"(mission: "reds", team: "blue","#),
        (r#"(team: "red","#, r#"(name: "reds", team: "red","#),
    ];
    let (mut focused, mut most) = (variant.edited_case("dogpile", &orders), 0);
    while focused.body(BodyId(15)).is_alive() && most < 15 && !focused.arena.is_over() {
        focused.step();
        most = most.max(largest_pile(&focused, "blue"));
    }
    let more = vec![
        Figure::at_most("over six on one, % of the fight", 100.0 * f64::from(piled) / f64::from(steps), 10),
        Figure::at_least("most on one with a mission", most, 12),
        Figure::none("collisions", probe.count(EventKind::Collision)),
    ];
    [poise.figures(), more].concat()
}

/// Defensive fighters chase bombers that make runs at a carrier near the end of their leash.
pub(super) fn leashed(variant: &Variant) -> Vec<Figure> {
    let mut probe = Probe::new(variant.scene(
        r#"seconds: 60, classes: [Class(name: "bomber", strength: 100000)],
        ships: [Ship(name: "prize", team: "blue", class: "carrier", at: (600, 0, 0))],
        squadrons: [Squadron(team: "blue", class: "fighter", tree: "fighter", at: (0, 0, 0), stance: Defensive),
            Squadron(team: "red", class: "bomber", tree: "bomber", at: (700, 0, 700), mission: "prize", flight_size: 2)]"#,
    ));
    Poise::of(&mut probe, |_| ()).figures()
}

/// A squadron of a fast class patrols a triangle. One ship of that class does the same alone.
pub(super) fn fast_route(variant: &Variant) -> Vec<Figure> {
    let [squadron, alone] = ["route:", "flight_size: 1, route:"].map(|fields| {
        Poise::of(&mut variant.edited_case("fast_route_sideways", &[("route:", fields)]), |_| ())
    });
    let pace = Figure::at_least(
        "mean speed, % of a lone ship's",
        100.0 * squadron.mean_speed() / alone.mean_speed(),
        70,
    );
    [squadron.figures(), vec![pace]].concat()
}

/// An interceptor flies away from just above a mothership's deck.
pub(super) fn steady_nose(variant: &Variant) -> Vec<Figure> {
    Poise::of(&mut variant.case("flyaway_nose_wag"), |_| ()).figures()
}

/// Returns how far the ships of `team` get from the origin, and how far from it they end.
fn excursion(mut probe: Probe, team: &str) -> (f32, f32) {
    let reach = |probe: &Probe| probe.team(team).map(|body| body.contact().at.length()).fold(0.0, f32::max);
    let mut furthest = 0f32;
    probe.fly_out(|probe| furthest = furthest.max(reach(probe)));
    (furthest, reach(&probe))
}

pub(super) fn giving_up(variant: &Variant) -> Vec<Figure> {
    let runner = |tree: &str, orders: &str| {
        let ours = format!("tree: {tree:?}, {orders}");
        let named = r#"Ship(name: "runner", team: "red""#;
        let changes = [
            ("seconds: 1300", "seconds: 100"),
            (r#"tree: "fighter","#, &*ours),
            (r#"Ship(team: "red""#, named),
        ];
        excursion(variant.edited_case("endless_chase", &changes), "blue")
    };
    let chases = ["fighter", "interceptor", "wingman", "kamikaze"].into_iter().flat_map(|tree| {
        let (furthest, at_the_end) = runner(tree, "");
        [
            Figure::at_most("furthest after a ship that cannot be caught, m", furthest, 3000),
            Figure::at_most("from the goal afterwards, m", at_the_end, 150),
        ]
    });
    let on_a_mission = runner("fighter", r#"mission: "runner","#).1 / variant.pace();
    let more = [
        Figure::at_least("after a mission for 100 s, m at pace 1", on_a_mission, 6000),
        Figure::at_most(
            "furthest after a retreat, m",
            excursion(variant.case("retreat_tows_fleet"), "red").0,
            3000,
        ),
    ];
    chases.chain(more).collect()
}

/// A squadron is recalled with enemies on its tail.
pub(super) fn recall(variant: &Variant) -> Vec<Figure> {
    let (mut probe, mut steps, mut throttle, mut swerve) = (variant.case("recall_under_fire"), 0.0, 0.0, 0.0);
    let poise = Poise::of(&mut probe, |probe| {
        let chased = probe.team("red").filter_map(|body| probe.target_of(body.id()));
        // A ship needs a few seconds to turn for home, and slows near its carrier.
        let is_running =
            |body: &&Body| probe.arena.time() > 12.0 && body.contact().at.distance(probe.place(0)) > 600.0;
        for body in chased.filter(is_running) {
            let (velocity, specs) = (body.contact().velocity, body.ship().specs);
            steps += 1.0;
            throttle += velocity.length() / specs.top_speed;
            swerve += velocity.distance(probe.was(body.id()).velocity)
                / (specs.acceleration * variant.step() as f32);
        }
    });
    let more = vec![
        Figure::at_least("speed while chased, % of top speed", 100.0 * throttle / steps, 90),
        Figure::at_least("thrust spent on jinks, %", 100.0 * swerve / steps, 30),
        Figure::at_least("of 5, recovered", probe.count(EventKind::Recovered) as f64, 1),
    ];
    [poise.figures(), more].concat()
}

/// Five fighters that are low on fuel, and have no carrier, are attacked by one.
pub(super) fn standing(variant: &Variant) -> Vec<Figure> {
    let (mut probe, mut shots) = (variant.edited_case("sitting_ducks", &[("at: (900", "at: (800")]), 0);
    let start = probe.place(1);
    probe.fly_out(|probe| shots += probe.latest(EventKind::Shot).filter(|shot| shot.by != BodyId(0)).count());
    let furthest = probe.team("blue").map(|body| body.contact().at.distance(start)).fold(0.0, f32::max);
    vec![
        Figure::at_least("shots fired back", shots as f64, 10),
        Figure::none("attackers left", probe.team("red").count()),
        Figure::at_most("of 5, lost", 5 - probe.team("blue").count() as u32, 1),
        Figure::at_most("furthest from where they stopped, m", furthest, 250),
    ]
}
