use sortie::kit::Rig;
use sortie::{Leaf, Source, Sources, Status};
use sortie_drones::kit::*;
use sortie_drones::leaves::*;
use sortie_drones::*;

/// A scene whose ship flies a tree, in a game that tells the drones nothing beyond its contacts.
fn fly_tree(scene: &mut Scene, root: &str, seconds: f32) -> Status {
    let mut engine = sortie::Engine::new(leaves::<SceneHost>());
    let report = engine.load(&Sources::from_iter([Source::new("test", format!("Tree(root: {root})"))]));
    assert!(!report.problems.has_errors(), "{report}");
    let agent = engine.spawn("test").unwrap();
    for _ in 0..(seconds / scene.dt) as u32 {
        let status =
            engine.tick(agent, Drone { ship: &scene.ship, pilot: &mut scene.pilot }, &scene.others, scene.dt);
        if status != Some(Status::Running) {
            return status.unwrap();
        }
        scene.ship.fly(&scene.pilot.controls, scene.dt);
        scene.others.contacts.iter_mut().for_each(|other| other.at += other.velocity * scene.dt);
    }
    Status::Running
}

#[test]
fn fly_to_succeeds_at_its_point_or_at_the_nearest_room() {
    let mut scene = Scene::default();
    assert_eq!(
        fly_tree(&mut scene, "FlyTo(point: (0, 300, 0), within: 5, throttle: 0.5)", 9.0),
        Status::Running
    );
    assert_eq!(fly_tree(&mut scene, "FlyTo(point: (0, 300, 0), within: 5)", 9.0), Status::Success);
    scene.asteroid([600.0, 300.0, 0.0], 100.0);
    assert_eq!(fly_tree(&mut scene, "FlyTo(point: (600, 300, 0), within: 2)", 30.0), Status::Success);
    assert!((480.0..=490.0).contains(&scene.ship.body.at.x));
    assert!(scene.pilot.controls.heading.is_none_or(Vec3::is_normalized));
}

#[test]
fn flee_gives_up_the_target_and_succeeds_far_enough_away() {
    let mut scene = Scene::default();
    scene.pilot.target = Some(scene.enemy([100.0, 0.0, 0.0]).id);
    scene.tick(&mut Rig::task(Chase::defaults()));
    assert_eq!(fly_tree(&mut scene, "Flee(from: (100, 0, 0), beyond: 500)", 9.0), Status::Success);
    assert!(scene.ship.body.at.x < -399.0 && scene.pilot.target.is_none());
}

#[test]
fn a_ship_keeps_an_exact_station_on_one_that_moves() {
    let mut scene = Scene::default();
    scene.ship.mission = Some(scene.friend([300.0, 0.0, 0.0]).flying([0.0, 0.0, 40.0]).id);
    assert_eq!(
        fly_tree(&mut scene, r#"KeepStation(on: "mission", offset: (-50, 20, 0))"#, 20.0),
        Status::Running
    );
    assert!((scene.ship.body.at - scene.others.contacts[0].at).abs_diff_eq(Vec3::new(0.0, 20.0, -50.0), 0.1));
    scene.remove(BodyId(1));
    assert_eq!(fly_tree(&mut scene, r#"KeepStation(on: "mission")"#, 1.0), Status::Failure);
}

#[test]
fn ram_meets_a_crossing_ship_that_avoidance_would_dodge() {
    let mut scene = Scene::flying([0.0, 60.0, 0.0]);
    scene.enemy([500.0, 0.0, 0.0]).flying([0.0, 0.0, 60.0]);
    let tree = r#"ReactiveFallback([Sequence([CollisionAhead, Evade]), Ram(into: "nearest_enemy")])"#;
    assert_eq!(fly_tree(&mut scene, tree, 10.0), Status::Success);
    assert!(scene.ship.body.at.distance(scene.others.contacts[0].at) <= 8.0);
}

#[test]
fn no_friend_becomes_a_target_and_a_passive_ship_takes_none() {
    let mut scene = Scene::default();
    scene.ship.mission = Some(scene.friend([100.0, 0.0, 0.0]).id);
    scene.enemy([200.0, 0.0, 0.0]);
    assert_eq!(
        fly_tree(&mut scene, r#"Fallback([SetTarget(to: "mission"), PickMissionTarget])"#, 1.0),
        Status::Failure
    );
    assert_eq!(fly_tree(&mut scene, r#"SetTarget(to: "nearest_enemy")"#, 1.0), Status::Success);
    scene.ship.stance = Stance::Passive;
    let any =
        r#"Fallback([HasTarget, KeepTarget, PickBestTarget, SetTarget(to: "nearest_enemy"), WeaponsFree])"#;
    assert_eq!(fly_tree(&mut scene, any, 1.0), Status::Failure);
}

#[test]
fn facts_describe_the_ship_and_others() {
    let mut scene = Scene::flying([30.0, 0.0, 0.0]);
    let (enemy, mut other) = (scene.enemy([300.0, 0.0, 0.0]).id, Ship::fighter());
    let hull = scene.big_ship([0.0, 500.0, 0.0], [100.0; 3]).id;
    (other.structure, other.struck) = (0.5, Some(Hit { by: hull, ago: 1.0 }));
    scene.others.dossiers.insert(enemy, Dossier::of(&other));
    (scene.pilot.target, scene.ship.mission) = (Some(enemy), Some(hull));
    let holds = |scene: &mut Scene, facts: &[&str]| {
        for fact in facts {
            assert_eq!(fly_tree(scene, &format!("If({fact:?})"), 1.0), Status::Success, "{fact}");
        }
    };
    holds(
        &mut scene,
        &[
            "fuel == 1 && structure == 1 && ammo == 200 && missiles == 2 && speed == 30 && stance == 'aggressive'",
            "!has_goal && goal == position && !recalled && leader == NoEntity && attacker == NoEntity",
            "since_hit > 1e30 && missile_in > 1e30 && distance_to(NoEntity) > 1e30",
            "distance_to(target) == 300 && distance_to(mission) == 400 && position_of(target) == vec(300, 0, 0)",
            "structure_of(target) == 0.5 && attacker_of(target) == mission && target_of(target) == NoEntity",
            "enemies_within(350) == 1 && enemies_within(450) == 2 && friends_within(1000) == 0 && clear_shot",
        ],
    );
    scene.friend([150.0, 0.0, 0.0]);
    scene.ship.struck = Some(Hit { by: enemy, ago: 2.0 });
    holds(&mut scene, &["!clear_shot && friends_within(200) == 1", "attacker == target && since_hit == 2"]);
}

#[test]
fn enemies_and_friends_are_listed_nearest_first_in_any_order_of_visits() {
    let mut scene = Scene::default();
    for at in [[300.0, 0.0, 0.0], [0.0, 100.0, 0.0], [0.0, 0.0, 100.0], [900.0, 0.0, 0.0]] {
        scene.enemy(at);
    }
    scene.big_ship([-1000.0, 0.0, 0.0], [800.0, 9.0, 9.0]);
    scene.friend([50.0, 0.0, 0.0]);
    scene.asteroid([20.0, 0.0, 0.0], 5.0);
    scene.others.contacts.push(scene.ship.body);
    for fact in [
        "count(enemies(500)) == 4 && count(enemies(99)) == 0 && count(enemies(-1)) == 0",
        "enemies(500)[0].position.y == 100 && enemies(500)[1].position.z == 100",
        "distance_to(enemies(500)[2]) == 200 && distance_to(enemies(500)[3]) == 300",
        "count(friends(1 / 0)) == 1 && friends(50)[0].position.x == 50",
    ] {
        for _ in 0..2 {
            scene.others.contacts.reverse();
            assert_eq!(fly_tree(&mut scene, &format!("If({fact:?})"), 1.0), Status::Success, "{fact}");
        }
    }
}

#[test]
fn settings_that_a_var_makes_absurd_steer_nowhere_absurd() {
    for root in [
        r#"FlyTo(point: "vec(1 / (fuel - 1), 0, 0)")"#,
        r#"FlyTo(point: (9, 9, 9), throttle: "-fuel", within: "1 / (fuel - 1)")"#,
        r#"Flee(from: "position", throttle: "1 / (fuel - 1)")"#,
        r#"KeepStation(on: "nearest_enemy", gap: "1 / (fuel - 1)", throttle: "1 / (fuel - 1)")"#,
        r#"Ram(into: "nearest_enemy", throttle: "fuel - 1")"#,
    ] {
        let mut scene = Scene::default();
        scene.enemy(Vec3::ZERO);
        fly_tree(&mut scene, root, 1.0);
        assert!(scene.ship.body.at.is_finite() && scene.ship.body.heading.is_finite(), "{root}");
    }
}
