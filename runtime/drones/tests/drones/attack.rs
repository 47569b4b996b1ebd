use sortie::kit::Rig;
use sortie::{Leaf, Status};
use sortie_drones::kit::*;
use sortie_drones::leaves::*;
use sortie_drones::*;

use crate::check;

#[test]
fn chase_settles_behind_a_fleeing_ship_and_fails_when_it_is_gone() {
    let (mut scene, mut rig) = (Scene::default(), Rig::task(Chase::defaults()));
    scene.pilot.target = Some(scene.enemy([0.0, 300.0, 0.0]).flying([0.0, 0.0, 60.0]).id);
    scene.fly(&mut rig, 40.0);
    let offset = scene.others.contacts[0].at - scene.ship.body.at;
    assert!((offset.length() - 120.0).abs() < 10.0 && offset.normalize().dot(scene.ship.body.heading) > 0.99);
    scene.remove(BodyId(1));
    assert_eq!(scene.tick(&mut rig), Status::Failure);
}

/// Flies `Chase` for a minute. Returns the least speed, and the least and greatest of `range` after the first pass.
fn passes(mut scene: Scene, range: impl Fn(&Scene) -> f32) -> (f32, f32, f32) {
    let mut rig = Rig::task(Chase::defaults());
    scene.fly(&mut rig, 20.0);
    (0..1200).fold((f32::MAX, f32::MAX, 0.0), |(slowest, nearest, furthest), _| {
        scene.step(&mut rig);
        let Contact { velocity, heading, .. } = scene.ship.body;
        assert!(velocity.normalize().dot(heading) > 0.7, "{velocity} is off the nose, {heading}");
        (slowest.min(velocity.length()), nearest.min(range(&scene)), furthest.max(range(&scene)))
    })
}

#[test]
fn chase_makes_passes_at_a_small_ship_that_stands_its_ground() {
    let mut scene = Scene::default();
    scene.pilot.target = Some(scene.enemy([500.0, 0.0, 0.0]).id);
    let (slowest, nearest, furthest) = passes(scene, |scene| scene.ship.body.at.distance(Vec3::X * 500.0));
    assert!(
        slowest > 20.0 && (13.0..50.0).contains(&nearest) && furthest > 120.0,
        "{slowest} {nearest} {furthest}"
    );
}

#[test]
fn a_chaser_that_turns_slowly_comes_round_again_and_does_not_orbit() {
    let (mut scene, mut rig) = (Scene::flying([60.0, 0.0, 10.0]), Rig::task(Chase::defaults()));
    scene.ship.specs.turn_rate = 10f32.to_radians();
    scene.pilot.target = Some(scene.enemy([300.0, 0.0, 0.0]).id);
    let is_near = (0..2400).map(|_| {
        scene.step(&mut rig);
        scene.ship.body.at.distance(Vec3::X * 300.0) < 60.0
    });
    let passes = Vec::from_iter(is_near).windows(2).filter(|pair| pair == &[false, true]).count();
    assert!(passes >= 3, "{passes}");
}

#[test]
fn chase_makes_runs_at_a_big_ship_that_break_off_by_its_surface() {
    let mut scene = Scene::default();
    scene.pilot.target = Some(scene.big_ship([1200.0, 0.0, 0.0], [300.0, 50.0, 50.0]).id);
    let range = |scene: &Scene| {
        scene.others.mark(&scene.others.contacts[0], scene.ship.body.at).distance(scene.ship.body.at)
    };
    let (slowest, nearest, furthest) = passes(scene, range);
    assert!(
        slowest > 20.0 && (250.0..300.0).contains(&nearest) && furthest > 400.0,
        "{slowest} {nearest} {furthest}"
    );
}

#[test]
fn a_broadside_stands_off_a_big_ship_by_its_surface() {
    let mut scene = Scene::default();
    scene.pilot.target = Some(scene.big_ship([1200.0, 0.0, 0.0], [300.0, 50.0, 50.0]).id);
    scene.fly(&mut Rig::task(leaf!(Chase { broadside: true })), 20.0);
    assert!((scene.ship.body.at.x - 600.0).abs() < 1.0);
}

#[test]
fn a_stop_that_aims_turns_to_its_target_and_drops_it_when_halted() {
    for aim in [false, true] {
        let (mut scene, mut rig) = (Scene::flying([60.0, 0.0, 0.0]), Rig::task(leaf!(Stop { aim })));
        scene.pilot.target = Some(scene.enemy([0.0, 0.0, 500.0]).id);
        scene.fly(&mut rig, 3.0);
        assert_eq!((scene.ship.body.velocity, scene.ship.body.heading.z > 0.99), (Vec3::ZERO, aim));
        scene.halt(&mut rig);
        assert_eq!(scene.pilot.target.is_none(), aim);
    }
}

#[test]
fn a_run_breaks_off_at_fifty_radii_and_turns_back_at_twice_that() {
    let mut scene = Scene::flying([60.0, 0.0, 0.0]);
    scene.pilot.target = Some(scene.enemy([600.0, 0.0, 0.0]).id);
    assert_eq!(scene.fly(&mut Rig::task(CloseIn::defaults()), 20.0), Status::Success);
    assert!((400.0..=406.0).contains(&scene.ship.body.at.x) && check(&mut scene, IsFlyingAway::defaults()));
    assert_eq!(scene.fly(&mut Rig::task(FlyAway::defaults()), 20.0), Status::Success);
    let range = scene.ship.body.at.distance(Vec3::X * 600.0);
    assert!((400.0..=406.1).contains(&range) && !check(&mut scene, IsFlyingAway::defaults()));
}

#[test]
fn a_run_at_a_big_ship_breaks_off_at_half_gun_range_from_its_surface() {
    let mut scene = Scene::flying([60.0, 0.0, 0.0]);
    scene.pilot.target = Some(scene.big_ship([1200.0, 0.0, 0.0], [300.0, 50.0, 50.0]).id);
    scene.fly(&mut Rig::task(CloseIn::defaults()), 20.0);
    assert!((600.0..=606.0).contains(&scene.ship.body.at.x));
}

#[test]
fn flying_away_outlasts_a_dodge_but_not_a_change_of_target() {
    let mut scene = Scene::default();
    scene.pilot.target = Some(scene.enemy([150.0, 0.0, 0.0]).id);
    scene.tick(&mut Rig::task(CloseIn::defaults()));
    scene.others.contacts[0].at.x = 300.0;
    assert_eq!(scene.tick(&mut Rig::task(CloseIn::defaults())), Status::Success);
    let other = scene.enemy([500.0, 0.0, 0.0]).id;
    scene.pilot.set_target(Some(other), 0.0);
    assert_eq!(scene.tick(&mut Rig::task(CloseIn::defaults())), Status::Running);
}

#[test]
fn chase_edges_away_from_a_friend_that_is_after_the_same_target() {
    let drift = |shares_target: bool| {
        let mut scene = Scene::flying([60.0, 0.0, 0.0]);
        let target = scene.enemy([500.0, 0.0, 0.0]).id;
        let [near, far] = [20.0, 900.0].map(|y| scene.friend([0.0, y, 0.0]).id);
        scene.pilot.target = Some(target);
        for id in [scene.ship.body.id, far].into_iter().chain(shares_target.then_some(near)) {
            let mut dossier = Dossier::of(&Ship::fighter());
            dossier.target = Some(target);
            scene.others.dossiers.insert(id, dossier);
        }
        scene.tick(&mut Rig::task(Chase::defaults()));
        scene.pilot.controls.velocity.unwrap().y
    };
    assert!(drift(true) < -10.0 && drift(false).abs() < 1e-3, "{} {}", drift(true), drift(false));
}
