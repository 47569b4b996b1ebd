use sortie::kit::Rig;
use sortie::{Leaf, Source, Sources, Status};
use sortie_drones::kit::*;
use sortie_drones::leaves::*;
use sortie_drones::*;

/// A scene whose ship flies a tree, in a game that tells the drones nothing beyond its contacts.
fn fly_tree(scene: &mut Scene, root: &str, seconds: f32) -> Status {
    watch_tree(scene, root, seconds, |_| ())
}

/// Flies as [`fly_tree`] does, and shows the scene to `watch` after each step.
fn watch_tree(scene: &mut Scene, root: &str, seconds: f32, mut watch: impl FnMut(&Scene)) -> Status {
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
        watch(scene);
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
    let at = scene.ship.body.at;
    assert!(at.x < 0.0 && (500.0..505.0).contains(&at.distance(Vec3::X * 100.0)), "{at}");
    let off_course = scene.ship.body.velocity.angle_between(at - Vec3::X * 100.0).to_degrees();
    assert!(off_course < 2.0, "{off_course}");
    assert!(scene.pilot.target.is_none());
}

#[test]
fn a_ship_flies_a_turning_station_nose_first_and_at_its_pace() {
    let tree = r#"KeepStation(on: "mission", offset: "vec(cos(8 * time), 0, sin(8 * time)) * 260")"#;
    for seconds in [30.0, 31.0, 32.0, 33.0] {
        let mut scene = Scene::default();
        scene.ship.mission = Some(scene.friend([-200.0, 0.0, 0.0]).id);
        assert_eq!(fly_tree(&mut scene, tree, seconds), Status::Running);
        let (velocity, pace) = (scene.ship.body.velocity, 260.0 * 8_f32.to_radians());
        assert!((velocity.length() - pace).abs() < 2.0, "{velocity}");
        assert!(velocity.angle_between(scene.ship.body.heading) < 0.2, "{velocity}");
    }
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
fn facts_give_the_home_the_numbers_and_the_pursuers() {
    let mut scene = Scene::default();
    let holds = |scene: &mut Scene, fact: &str| {
        assert_eq!(fly_tree(scene, &format!("If({fact:?})"), 1.0), Status::Success, "{fact}");
    };
    holds(
        &mut scene,
        "home == NoEntity && number_in_flight == 0 && number_in_squadron == 0 && pursuers == 0 && !unarmed",
    );
    holds(&mut scene, "!is_flat");
    scene.others.is_flat = true;
    holds(&mut scene, "is_flat");
    let [far, _] = [900.0, 500.0].map(|x| scene.carrier([x, 0.0, 0.0]).id);
    holds(&mut scene, "home.position.x == 500");

    let mut other = Dossier::of(&Ship::fighter());
    (other.target, other.leader) = (Some(scene.ship.body.id), Some(far));
    scene.others.dossiers.insert(BodyId(2), other);
    let squadron = Squadron::new([[7, 8, 9], [6, 0, 5]].map(|flight| flight.map(BodyId).into()));
    scene.ship.seat = squadron.seats().find(|&(id, _)| id == scene.ship.body.id).map(|(_, seat)| seat);
    (scene.ship.lacks_gun, scene.ship.lacks_launcher) = (true, true);
    // A scenario may give rounds to one ship of a class that has none.
    holds(&mut scene, "!unarmed");
    (scene.ship.ammo, scene.ship.missiles) = (0, 0);
    holds(&mut scene, "number_in_flight == 1 && number_in_squadron == 4 && pursuers == 1 && unarmed");
    holds(
        &mut scene,
        "leader_of(home).position.x == 900 && pursuers_of(home) == 0 && pursuers_of(NoEntity) == 0",
    );
    scene.pilot.home = Some(far);
    holds(&mut scene, "home.position.x == 900");
}

#[test]
fn a_ship_turns_in_an_arc_unless_its_course_faces_elsewhere() {
    let slips = |course: Course| {
        let (mut scene, mut widest) = (Scene::flying([60.0, 0.0, 0.0]), 0f32);
        for _ in 0..100 {
            scene.pilot.fly(&scene.ship, Duty::Cruising, course, 0.0, scene.dt);
            scene.ship.fly(&scene.pilot.controls, scene.dt);
            let Contact { velocity, heading, .. } = scene.ship.body;
            widest = widest.max(velocity.distance(heading * velocity.dot(heading).max(0.0)));
        }
        (widest, scene.ship.body.velocity.x.round())
    };
    let about = Course::to(Vec3::X * -5000.0, 60.0);
    assert!(matches!(slips(about), (..20.0, -60.0)), "{:?}", slips(about));
    assert_eq!(
        [slips(about.pointing(Vec3::X)), slips(about.facing(Vec3::X))],
        [(15.0, -15.0), (60.0, -60.0)]
    );
}

#[test]
fn the_nose_follows_a_dodge() {
    let (mut scene, mut rig) = (Scene::flying([60.0, 0.0, 0.0]), Rig::task(Evade::defaults()));
    scene.asteroid([150.0, 0.0, 1.0], 60.0);
    scene.fly(&mut rig, 1.0);
    let Contact { velocity, heading, .. } = scene.ship.body;
    assert!(heading.z < -0.3 && velocity.normalize().dot(heading) > 0.99, "{velocity} {heading}");
}

#[test]
fn a_ship_goes_home_at_its_throttle_and_jinks_if_told_to() {
    let flown = |settings: &str| {
        let mut scene = Scene::flying([60.0, 0.0, 0.0]);
        scene.carrier([9000.0, -200.0, 0.0]);
        fly_tree(
            &mut scene,
            &format!("Sequence([ChooseHome, ChooseLandingZone, FlyToApproach({settings})])"),
            3.0,
        );
        let velocity = scene.ship.body.velocity;
        (velocity.length().round(), velocity.with_x(0.0).length() > 20.0)
    };
    assert_eq!(
        ["", "throttle: 2", "throttle: 2, jink: true"].map(flown),
        [(60.0, false), (100.0, false), (100.0, true)]
    );
}

#[test]
fn in_a_games_own_flat_space_no_leaf_leaves_the_plane() {
    for task in [
        "Sequence([PickBestTarget, Parallel([Chase, FireAtIntercept])])",
        "Sequence([PickBestTarget, Chase(broadside: true)])",
        "Sequence([PickBestTarget(scoring: Scoring(drones: 0)), Repeat(Sequence([CloseIn, FlyAway]))])",
        r#"FlyAway(from: "nearest_enemy")"#,
        r#"KeepStation(on: "nearest_enemy")"#,
        "FlyTo(point: (300, 80, 0), within: 0)",
        "FlyTo(point: (1500, 0, 0), within: 0)",
    ] {
        let mut scene = Scene::flying([60.0, 0.0, 0.0]);
        scene.others.is_flat = true;
        scene.enemy([200.0, 0.0, 0.0]).flying([-10.0, 0.0, 0.0]).piloted = true;
        scene.asteroid([300.0, 0.0, 0.0], 40.0);
        scene.big_ship([700.0, 0.0, 0.0], [100.0, 20.0, 200.0]);
        let dodges = "Sequence([HullAhead, SkirtHull]), Sequence([CollisionAhead, Evade])";
        let root = format!("Repeat(ForceSuccess(ReactiveFallback([{dodges}, {task}])))");
        let (mut furthest, mut least_gap) = (0f32, f32::INFINITY);
        watch_tree(&mut scene, &root, 30.0, |scene| {
            let (body, shot) = (scene.ship.body, scene.pilot.controls.fire);
            let heights = [body.at.y, body.heading.y, shot.map_or(0.0, |shot| shot.direction.y)];
            assert_eq!(heights, [0.0; 3], "{task}");
            furthest = furthest.max(body.at.length());
            least_gap = least_gap.min(body.at.distance(Vec3::X * 300.0) - 40.0 - body.radius);
        });
        // A ship that only stopped, or coasted on through the asteroid, would stay in the plane too.
        assert!(furthest > 50.0 && least_gap > 0.0, "{task}: went {furthest} m, with a gap of {least_gap} m");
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
