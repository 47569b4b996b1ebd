//! Strikes and escorts: what ships do about a mission, and how a big ship answers.

use sortie_arena::{BodyId, EventKind, Kind};
use sortie_drones::Duty;

use super::poise::Poise;
use super::probe::Probe;
use super::{Figure, Variant};

/// Bombers attack a mothership from its flank.
pub(super) fn strike(variant: &Variant) -> Vec<Figure> {
    let mut probe = variant.edited_case("bombers_park", &[("seconds: 60", "seconds: 120")]);
    let (mut parked, mut at_the_hull, mut at_hard_points) = (0, 0, 0);
    let poise = Poise::of(&mut probe, |probe| {
        // A cripple has no carrier here, so it stops, and fires at whatever it can see from there.
        let is_attacking = |id| probe.arena.pilot(id).is_some_and(|pilot| pilot.duty == Duty::Attacking);
        let attacking = probe.drones().filter(|body| is_attacking(body.id()));
        parked += attacking.filter(|body| body.contact().velocity.length() < 5.0).count();
        let has_hard_points =
            probe.arena.bodies().iter().any(|body| body.is_alive() && body.mounted_on().is_some());
        for target in
            probe.latest(EventKind::Shot).filter(|shot| is_attacking(shot.by)).filter_map(|shot| shot.target)
        {
            at_the_hull += usize::from(has_hard_points && target == BodyId(0));
            at_hard_points += u32::from(probe.body(target).contact().kind == Kind::HardPoint);
        }
    });
    let lost = probe.arena.bodies().iter().filter(|body| !body.is_alive() && body.mounted_on().is_some());
    let more = vec![
        Figure::at_most("attacking at under 5 m/s, s in all", parked as f64 * variant.step(), 1),
        Figure::none("shots at the hull while it has hard points", at_the_hull),
        Figure::at_least("shots at hard points", at_hard_points, 20),
        Figure::at_least("hard points destroyed", lost.count() as f64, 1),
        Figure::none("collisions", probe.count(EventKind::Collision)),
    ];
    [poise.figures(), more].concat()
}

/// A mothership is attacked from astern: by bombers, and by a gun that stays where no hard point can see it.
pub(super) fn astern(variant: &Variant) -> Vec<Figure> {
    let answer = |mut probe: Probe| {
        let mut shots = 0;
        probe.fly_out(|probe| {
            shots += probe
                .latest(EventKind::Shot)
                .filter(|shot| probe.body(shot.by).mounted_on().is_some())
                .count();
        });
        Figure::at_least("shots that it fires back", shots as f64, 10)
    };
    let gun = variant.scene(
        r#"seconds: 60, ships: [Ship(team: "red", class: "mothership", tree: "capital", at: (0, 0, 0)),
            Ship(team: "blue", class: "bomber", tree: "bomber", at: (-380, 0, 0), fuel: 0.05)]"#,
    );
    vec![
        answer(variant.edited_case("blind_astern", &[("seconds: 60", "seconds: 90")])),
        answer(Probe::new(gun)),
    ]
}

/// The first of five bombers is crippled, and goes home or stops.
pub(super) fn escort_stays(variant: &Variant) -> Vec<Figure> {
    let figures = [r#"class: "carrier""#, r#"class: "mothership""#].map(|home| {
        let mut probe = variant.edited_case("escort_leaves_strike", &[(r#"class: "carrier""#, home)]);
        probe.fly_out(|_| ());
        let furthest = (6..11).map(|escort| probe.place(escort).distance(probe.place(2))).fold(0.0, f32::max);
        Figure::at_most("furthest escort from the fit bombers, m", furthest, 400)
    });
    figures.into()
}

/// The first ship of a squadron, or of a wing of that squadron and another ship, is lost far from its attackers.
pub(super) fn passing_on(variant: &Variant) -> Vec<Figure> {
    let wing = r#"ships: [Ship(name: "far", team: "red", class: "fighter", structure: 0.1, at: (3000, 0, 1500))],
        wings: [Wing(name: "w", members: ["f", "far"])], script:"#;
    let changes: [&[_]; 2] = [&[], &[("script:", wing), (r#"mission: "f""#, r#"mission: "w""#)]];
    let figures = changes.map(|changes| {
        let mut probe = variant.edited_case("mission_first_ship_only", changes);
        while probe.team("red").next().is_some() && probe.arena.time() < 300.0 {
            probe.step();
        }
        Figure::none("enemies left", probe.team("red").count())
    });
    figures.into()
}

/// Two and three ships escort each other in a ring, on the escort's tree and on the fighter's.
pub(super) fn escort_ring(variant: &Variant) -> Vec<Figure> {
    let third = "mission: \"oak\"),\nShip(name: \"oak\", team: \"blue\", class: \"fighter\", tree: \"escort\", at: (0, 0, 500), mission: \"ash\")";
    let rings = [r#"mission: "ash")"#, third].into_iter();
    let figures = rings
        .flat_map(|ring| [r#"tree: "escort""#, r#"tree: "fighter""#].map(|tree| (ring, tree)))
        .flat_map(|(ring, tree)| {
            let mut probe = variant
                .edited_case("escort_loop", &[(r#"mission: "ash")"#, ring), (r#"tree: "escort""#, tree)]);
            probe.fly_to(40.0);
            let furthest = probe.drones().map(|body| body.contact().at.length()).fold(0.0, f32::max);
            let moving = probe.drones().filter(|body| body.contact().velocity.length() > 1.0).count();
            [
                Figure::at_most("furthest from the start, m", furthest, 600),
                Figure::none("ships not at rest", moving),
            ]
        });
    figures.collect()
}

/// A scout with no weapons flies past an enemy to its goal.
pub(super) fn unarmed(variant: &Variant) -> Vec<Figure> {
    let enemy = "goal: (5000, 0, 0)),\nShip(team: \"red\", class: \"fighter\", at: (2500, 0, 400)),";
    let mut probe = variant.edited_case("unarmed_loop", &[("goal: (5000, 0, 0)),", enemy)]);
    probe.fly_to(130.0);
    vec![
        Figure::none("landings", probe.count(EventKind::Recovered)),
        Figure::none("ships that do not arrive", probe.count_not_arrived()),
    ]
}

/// An interceptor meets a bystander, with a mission that is far off and with none.
pub(super) fn bystander(variant: &Variant) -> Vec<Figure> {
    let [with, without] = [r#"mission: "prize""#, ""].map(|orders| {
        let mut probe = Probe::new(variant.scene(&format!(
            r#"ships: [Ship(team: "red", class: "fighter", at: (900, 0, 0)), Ship(name: "prize", team: "red", class: "carrier", at: (9000, 0, 0)),
                Ship(team: "blue", class: "fighter", tree: "interceptor", at: (0, 0, 0), {orders})]"#
        )));
        probe.fly_to(15.0);
        probe.count(EventKind::Missile)
    });
    vec![
        Figure::none("missiles at a bystander, with a mission", with),
        Figure::at_least("missiles at it without one", without as f64, 1),
    ]
}
