use sortie::kit::Rig;
use sortie::{Leaf, Status};
use sortie_drones::kit::*;
use sortie_drones::leaves::*;
use sortie_drones::*;

use crate::{act, check, explanation};

const CRUISE: [f32; 3] = [60.0, 0.0, 0.0];

#[test]
fn a_threat_is_within_both_the_horizon_and_the_margin() {
    let threatens = |at: [f32; 3]| {
        let mut scene = Scene::flying(CRUISE);
        scene.asteroid(at, 21.0);
        check(&mut scene, leaf!(CollisionAhead { horizon: 2.0, margin: 5.0 }))
    };
    assert!(threatens([149.0, 0.0, 0.0]) && !threatens([151.0, 0.0, 0.0]));
    assert!(threatens([100.0, 29.0, 0.0]) && !threatens([100.0, 31.0, 0.0]));
    assert!(threatens([-29.0, 0.0, 0.0]) && !threatens([-31.0, 0.0, 0.0]));
}

#[test]
fn the_soonest_threat_is_named() {
    let (mut scene, mut rig) = (Scene::flying(CRUISE), Rig::condition(CollisionAhead::defaults()));
    scene.enemy([73.0, 0.0, 0.0]);
    scene.enemy([133.0, 0.0, 0.0]).flying([-180.0, 0.0, 0.0]);
    scene.tick(&mut rig);
    assert_eq!(explanation(&rig), &"#2 comes within 5 m in 0.50 s");
}

#[test]
fn ships_dead_in_line_dodge_opposite_ways_on_every_axis() {
    let dodge = |axis: Vec3, ours: u64, theirs: u64| {
        let mut scene = Scene::flying(axis * 60.0);
        let other = scene.enemy(axis * 150.0).flying(axis * -60.0);
        (other.id, other.piloted, scene.ship.body.id) = (BodyId(theirs), true, BodyId(ours));
        scene.tick(&mut Rig::task(Evade::defaults()));
        scene.pilot.controls.velocity.unwrap().reject_from(axis)
    };
    for axis in Vec3::AXES {
        assert!(dodge(axis, 1, 2).normalize().dot(dodge(-axis, 2, 1).normalize()) < -0.99);
    }
}

#[test]
fn evade_does_not_dodge_one_asteroid_into_the_next() {
    let (mut scene, mut rig) = (Scene::flying(CRUISE), Rig::task(Evade::defaults()));
    scene.asteroid([100.0, 0.0, -2.0], 20.0);
    scene.asteroid([105.0, 1.0, 40.0], 20.0);
    while scene.step(&mut rig) == Status::Running {
        assert!(scene.others.contacts.iter().all(|rock| rock.at.distance(scene.ship.body.at) > 24.0));
    }
    assert!(scene.ship.body.at.x > 80.0 && scene.pilot.threat.is_none());
}

#[test]
fn a_long_dodge_lets_the_course_change_but_not_the_controls() {
    let (mut scene, mut rig) = (Scene::flying(CRUISE), Rig::task(leaf!(Evade { rethink: 1e-6 })));
    scene.asteroid([60.0, 0.0, 0.0], 20.0);
    assert_eq!(scene.tick(&mut rig), Status::Failure);
    let controls = scene.pilot.controls;
    scene.ship.goal = Some(Vec3::X * 500.0);
    scene.tick(&mut Rig::task(FlyToGoal::defaults()));
    assert_eq!((scene.pilot.controls, scene.pilot.destination()), (controls, scene.ship.goal));
    scene.ship.body.velocity = Vec3::ZERO;
    assert!(check(&mut scene, CollisionAhead::defaults()));
}

#[test]
fn a_halted_dodge_forgets_its_threat() {
    let (mut scene, mut rig) = (Scene::flying(CRUISE), Rig::task(Evade::defaults()));
    let rock = scene.asteroid([60.0, 0.0, 0.0], 20.0).id;
    scene.tick(&mut rig);
    assert_eq!(scene.pilot.threat.map(|threat| threat.id), Some(rock));
    scene.halt(&mut rig);
    assert_eq!(scene.pilot.threat, None);
}

#[test]
fn the_cast_is_padded_so_a_deck_that_a_ray_would_miss_is_seen() {
    let sees = |depth: f32| {
        let mut scene = Scene::flying(CRUISE);
        scene.big_ship([200.0, -20.0 - depth, 0.0], [100.0, 20.0, 100.0]);
        check(&mut scene, HullAhead::defaults())
    };
    assert!(sees(2.0) && sees(9.0) && !sees(11.0));
}

#[test]
fn only_the_home_carrier_is_exempt_and_only_with_the_gear_down() {
    let mut scene = Scene::flying([0.0, -60.0, 0.0]);
    scene.carrier([0.0, -100.0, 0.0]);
    assert!(act(&mut scene, ChooseHome::defaults()) && act(&mut scene, ChooseLandingZone::defaults()));
    assert!(check(&mut scene, HullAhead::defaults()));
    assert!(act(&mut scene, LowerGear::defaults()) && !check(&mut scene, HullAhead::defaults()));
    scene.carrier([0.0, -120.0, 0.0]);
    assert!(check(&mut scene, HullAhead::defaults()));
}

#[test]
fn a_way_round_a_wall_is_remembered_through_a_halt_and_flown() {
    let (mut scene, mut rig) = (Scene::flying(CRUISE), Rig::task(leaf!(SkirtHull { rethink: 60.0 })));
    scene.ship.goal = Some(Vec3::X * 600.0);
    scene.big_ship([130.0, 0.0, 0.0], [20.0, 200.0, 200.0]);
    scene.step(&mut rig);
    let detour = scene.pilot.detour();
    scene.halt(&mut rig);
    scene.step(&mut rig);
    assert!(detour.is_some() && scene.pilot.detour() == detour);
    assert_eq!(scene.fly(&mut rig, 20.0), Status::Success);
    assert!(scene.ship.body.at.abs().max_element() > 204.0);
}

#[test]
fn a_disabled_ship_drifts_with_its_weapons_off() {
    let mut scene = Scene::flying(CRUISE);
    assert!(!check(&mut scene, IsDisabled::defaults()) && check(&mut scene, WeaponsFree::defaults()));
    scene.ship.body.disabled = true;
    assert!(check(&mut scene, IsDisabled::defaults()) && !check(&mut scene, WeaponsFree::defaults()));
}

#[test]
fn stop_brakes_and_drift_lets_go() {
    let mut scene = Scene::flying(CRUISE);
    scene.fly(&mut Rig::task(Stop::defaults()), 0.3);
    scene.fly(&mut Rig::task(Drift::defaults()), 1.0);
    assert!((scene.ship.body.velocity.x - 30.0).abs() < 1e-3);
    assert_eq!(scene.fly(&mut Rig::task(Stop::defaults()), 1.0), Status::Running);
    assert_eq!(scene.ship.body.velocity, Vec3::ZERO);
}
