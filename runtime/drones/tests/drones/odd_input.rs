use sortie::kit::Rig;
use sortie::{Leaf, Status};
use sortie_drones::kit::*;
use sortie_drones::leaves::*;
use sortie_drones::*;

use crate::act;

fn tasks() -> [Rig<SceneHost>; 12] {
    [
        Rig::task(Evade::defaults()),
        Rig::task(SkirtHull::defaults()),
        Rig::task(FlyToApproach::defaults()),
        Rig::task(FlyToFinal::defaults()),
        Rig::task(Chase::defaults()),
        Rig::task(FireAtIntercept::defaults()),
        Rig::task(CloseIn::defaults()),
        Rig::task(FlyAway::defaults()),
        Rig::task(LockOn::defaults()),
        Rig::task(FollowLeader::defaults()),
        Rig::task(FlyToGoal::defaults()),
        Rig::task(Stop::defaults()),
    ]
}

#[test]
fn coincident_bodies_and_odd_steps_give_no_nan() {
    for (dt, target) in [0.0, 0.05, 7.0].into_iter().flat_map(|dt| [(dt, 1), (dt, 2)]) {
        for mut rig in tasks() {
            let (mut scene, mut station) = (Scene::default(), Station::default());
            scene.enemy(Vec3::ZERO);
            scene.big_ship(Vec3::ZERO, Vec3::ONE * 50.0);
            (station.slot, station.span) = (Some(Slot::new(scene.carrier(Vec3::ZERO).id, 1, None)), 50.0);
            (scene.dt, scene.ship.goal, scene.ship.station) = (dt, Some(Vec3::ZERO), Some(station));
            assert!(
                act(&mut scene, ChooseHome::defaults()) && act(&mut scene, ChooseLandingZone::defaults())
            );
            scene.pilot.target = Some(BodyId(target));
            for _ in 0..5 {
                scene.step(&mut rig);
                let state = format!("{:?} {:?}", scene.ship, scene.pilot);
                assert!(!state.contains("NaN") && !state.contains("inf"), "{state}");
            }
        }
    }
}

#[test]
fn a_target_that_vanishes_fails_every_attack() {
    for rig in &mut tasks()[4..9] {
        let mut scene = Scene::default();
        scene.pilot.target = Some(scene.enemy([500.0, 0.0, 0.0]).id);
        scene.step(rig);
        scene.remove(BodyId(1));
        assert_eq!(scene.step(rig), Status::Failure);
    }
}
