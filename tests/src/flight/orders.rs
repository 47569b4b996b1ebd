//! Every stock tree under every order.

use glam::Vec3;
use sortie_arena::{BodyId, EventKind, Fate};

use super::probe::Probe;
use super::{Figure, Variant};

const FIGHTERS: [&str; 7] =
    ["fighter", "scrambler", "interceptor", "escort", "kamikaze", "skirmisher", "wingman"];
const TOUGH: &str =
    r#"classes: [Class(name: "tough", strength: 1000000), Class(name: "target", strength: 1000000)]"#;

/// Starts a scene with a flight of three ships on `tree` with these orders. Their ids follow those of `others`.
fn flight(variant: &Variant, tree: &str, orders: &str, others: &str, script: &str) -> Probe {
    Probe::new(variant.scene(&format!(
        r#"{TOUGH}, ships: [{others}], script: [{script}],
        squadrons: [Squadron(name: "ours", team: "blue", class: "tough", tree: {tree:?}, at: (0, 0, 0), flight_size: 3, {orders})]"#
    )))
}

fn ours(probe: &Probe) -> impl Iterator<Item = Vec3> {
    probe.drones().filter(|body| body.squadron_and_flight().is_some()).map(|body| body.contact().at)
}

fn furthest_from(probe: &Probe, point: Vec3) -> f32 {
    ours(probe).map(|at| at.distance(point)).fold(0.0, f32::max)
}

/// Goals, routes, missions and recalls.
pub(super) fn obedience(variant: &Variant) -> Vec<Figure> {
    let figures = FIGHTERS.into_iter().chain(["bomber", "courier"]).flat_map(|tree| {
        let carrier = r#"Ship(team: "blue", class: "carrier", at: (-900, 0, 0)),"#;
        let mut sent = flight(variant, tree, "goal: (1500, 0, 0)", carrier, r#"Cue(after: 60, ship: "ours", recall: true)"#);
        sent.fly_to(59.0);
        let off_goal = furthest_from(&sent, sent.body(BodyId(1)).ship().goal.unwrap_or_default());
        sent.fly_to(160.0);

        let mut patrol = flight(variant, tree, "route: [(700, 0, 0), (700, 0, 700), (0, 300, 300)]", "", "");
        let (mut goal, mut legs, mut widest) = (patrol.body(BodyId(0)).ship().goal, 0, 0f32);
        while patrol.arena.time() < 150.0 {
            patrol.step();
            if let Some(passed) = goal.filter(|_| patrol.body(BodyId(0)).ship().goal != goal) {
                widest = widest.max(ours(&patrol).map(|at| at.distance(passed)).fold(f32::INFINITY, f32::min));
                (goal, legs) = (patrol.body(BodyId(0)).ship().goal, legs + 1);
            }
        }

        let ward = r#"Ship(name: "ward", team: "blue", class: "bomber", tree: "courier", at: (600, 0, 600), goal: (600, 0, 90000)),"#;
        let mut escort = flight(variant, tree, r#"mission: "ward""#, ward, "");
        escort.fly_to(90.0);

        let mut figures = vec![
            Figure::at_most("furthest from the goal, m", off_goal, 50),
            Figure::none("recalled ships not recovered", 3 - sent.count(EventKind::Recovered)),
            Figure::none("patrols that do not get round their route", usize::from(legs < 3)),
            Figure::at_least("points of a route passed in 150 s", legs, 5).aim(),
            Figure::at_most("widest miss of one, m", widest, 50),
            Figure::at_most("furthest from a friend that is the mission, m", furthest_from(&escort, escort.body(BodyId(0)).contact().at), 300),
            Figure::at_least("that friend's structure", escort.body(BodyId(0)).ship().structure, 1),
        ];
        if tree != "courier" {
            let prize = r#"Ship(name: "prize", team: "red", class: "carrier", at: (-1000, 0, 2500)),"#;
            let mut strike = flight(variant, tree, r#"mission: "prize""#, prize, "");
            strike.fly_to(90.0);
            figures.push(Figure::none("enemy missions unhurt", usize::from(strike.body(BodyId(0)).ship().structure == 1.0)));
        }
        figures
    });
    figures.collect()
}

/// An enemy flies past a flight that is at its goal. The flight's stance decides how far it gives chase.
pub(super) fn stances(variant: &Variant) -> Vec<Figure> {
    let bait = r#"Ship(team: "red", class: "target", at: (-900, 100, 300), speed: 35),"#;
    let figures = FIGHTERS.into_iter().flat_map(|tree| {
        let fly = |stance: &str, script: &str| {
            let mut probe =
                flight(variant, tree, &format!("goal: (0, 0, 0), stance: {stance}"), bait, script);
            let (mut furthest, mut last_attack) = (0f32, None);
            while probe.arena.time() < 110.0 {
                probe.step();
                furthest = furthest.max(furthest_from(&probe, Vec3::ZERO));
                let is_attack =
                    |kind| matches!(kind, EventKind::Shot | EventKind::Missile | EventKind::Collision);
                if probe.arena.events().iter().any(|event| is_attack(event.kind)) {
                    last_attack = Some(probe.arena.time());
                }
            }
            (furthest, last_attack, furthest_from(&probe, Vec3::ZERO))
        };
        let (aggressive, defensive, passive) =
            (fly("Aggressive", ""), fly("Defensive", ""), fly("Passive", ""));
        let broken_off = fly("Aggressive", r#"Cue(after: 30, ship: "ours", stance: Passive)"#);
        // A ram that is under way cannot be stopped at once.
        let late = broken_off.1.filter(|&time| time > 30.0 + variant.step() && tree != "kamikaze");
        [
            Figure::at_least("aggressive: furthest from the goal, m", aggressive.0, 1000),
            Figure::at_most("defensive: furthest from the goal, m", defensive.0, 800),
            Figure::none("defensive flights that never attack", usize::from(defensive.1.is_none())),
            Figure::at_most("passive: furthest from the goal, m", passive.0, 50),
            Figure::none("passive flights that attack", passive.1.iter().chain(&late).count()),
            Figure::at_most("from the goal after a fight, m", defensive.2.max(broken_off.2), 100),
        ]
    });
    figures.collect()
}

/// A flight at rest is shot at from beyond its sight.
pub(super) fn sniped(variant: &Variant) -> Vec<Figure> {
    let snipe = "Tree(root: ReactiveSequence([Fallback([KeepTarget, PickBestTarget]), Parallel([Chase(behind: 1300), FireAtIntercept(spread: 0)])]))";
    let flights = [
        ("fighter", "fighter", "Aggressive"),
        ("fighter", "fighter", "Defensive"),
        ("fighter", "interceptor", "Aggressive"),
        ("bomber", "bomber", "Aggressive"),
    ];
    let figures = flights.map(|(class, tree, stance)| {
        let scene = format!(
            r#"Scenario(classes: [Class(name: "sniper", sight: 1800, gun_range: 1700, shot_speed: 2400, damage: 10)],
            ships: [Ship(team: "red", class: "sniper", tree: "snipe", at: (1300, 0, 0), heading: (-1, 0, 0))],
            squadrons: [Squadron(team: "blue", class: {class:?}, tree: {tree:?}, at: (0, 0, 0), goal: (0, 0, 0), stance: {stance})])"#
        );
        let mut probe = Probe::new(variant.arena_with("scene", &sortie_trees::sources().with("snipe", snipe).with("scene", scene)));
        let flight = |probe: &Probe| probe.arena.bodies()[1..].to_vec();
        while flight(&probe).iter().all(|body| body.ship().structure == 1.0) && probe.arena.time() < 20.0 {
            probe.step();
        }
        probe.fly_to(probe.arena.time() + 3.0);
        let idle = flight(&probe).into_iter().filter(|body| body.fate() == Fate::Alive && body.contact().velocity.length() < 10.0);
        let mut figures = vec![Figure::none("ships at rest 3 s after the first hit", idle.count())];
        if (class, stance) == ("fighter", "Aggressive") {
            probe.fly_to(90.0);
            figures.push(Figure::none("snipers that survive a charge", usize::from(probe.body(BodyId(0)).is_alive())));
        }
        figures
    });
    figures.concat()
}
