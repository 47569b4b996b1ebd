use sortie::kit::Rig;
use sortie::{Leaf, Status};
use sortie_drones::kit::*;
use sortie_drones::leaves::*;
use sortie_drones::*;

use crate::{act, check};

/// The ticks, of `ticks`, on which the leaf fires.
fn shots(scene: &mut Scene, rig: &mut Rig<SceneHost>, ticks: usize) -> Vec<usize> {
    let fires = |_: &usize| {
        scene.tick(rig);
        scene.pilot.controls.fire.is_some()
    };
    (0..ticks).filter(fires).collect()
}

#[test]
fn intercept_fire_needs_range_and_lead() {
    let fires = |at: [f32; 3], velocity: [f32; 3]| {
        let mut scene = Scene::default();
        scene.pilot.target = Some(scene.enemy(at).flying(velocity).id);
        !shots(&mut scene, &mut Rig::task(FireAtIntercept::defaults()), 1).is_empty()
    };
    assert!(fires([599.0, 0.0, 0.0], [0.0; 3]) && !fires([601.0, 0.0, 0.0], [0.0; 3]));
    assert!(fires([300.0, 0.0, -30.0], [0.0, 0.0, 60.0]) && !fires([300.0, 0.0, 0.0], [0.0, 0.0, 60.0]));
    assert!(fires([300.0, 0.0, 0.0], [-700.0, 0.0, 0.0]) && !fires([300.0, 0.0, 0.0], [700.0, 0.0, 0.0]));
}

#[test]
fn intercept_fire_has_random_intervals() {
    let mut scene = Scene::default();
    scene.pilot.target = Some(scene.enemy([300.0, 0.0, 0.0]).id);
    let ticks = shots(&mut scene, &mut Rig::task(FireAtIntercept::defaults()), 2000);
    let gaps = || ticks.windows(2).map(|pair| pair[1] - pair[0]);
    assert!((8..=10).contains(&gaps().min().unwrap()) && (22..=24).contains(&gaps().max().unwrap()));
}

#[test]
fn at_point_blank_intercept_fire_waits_only_for_the_gun() {
    let fired = |point_blank: f32| {
        let mut scene = Scene::default();
        scene.pilot.target = Some(scene.enemy([300.0, 0.0, 0.0]).id);
        shots(&mut scene, &mut Rig::task(leaf!(FireAtIntercept { point_blank })), 5).len()
    };
    assert_eq!([fired(299.0), fired(301.0)], [1, 5]);
}

#[test]
fn point_blank_is_further_for_a_large_target_and_does_not_hold_on_a_ships_tail() {
    let fired = |radius: f32, speed: f32| {
        let mut scene = Scene::flying([60.0, 0.0, 0.0]);
        let enemy = scene.enemy([250.0, 0.0, 0.0]).flying([speed, 0.0, 0.0]);
        enemy.radius = radius;
        scene.pilot.target = Some(enemy.id);
        shots(&mut scene, &mut Rig::task(leaf!(FireAtIntercept { point_blank: 200.0 })), 5).len()
    };
    assert_eq!([fired(4.0, 0.0), fired(40.0, 0.0), fired(40.0, 60.0)], [1, 5, 1]);
}

#[test]
fn a_ship_is_out_of_ammo_only_for_weapons_that_it_is_built_with() {
    let is_out = |lacks: (bool, bool), missiles: bool| {
        let mut scene = Scene::default();
        (scene.ship.ammo, scene.ship.missiles) = (0, 0);
        (scene.ship.lacks_gun, scene.ship.lacks_launcher) = lacks;
        check(&mut scene, leaf!(OutOfAmmo { missiles }))
    };
    assert!(is_out((false, true), false) && is_out((true, false), true));
    assert!(!is_out((true, false), false) && !is_out((true, true), true));
}

#[test]
fn shots_stray_up_to_the_spread() {
    let (mut scene, mut widest) = (Scene::default(), 0f32);
    let mut rig = Rig::action(leaf!(FireBurst { shots: 1000, spread: 5.0 }));
    for _ in 0..200 {
        scene.tick(&mut rig);
        widest = widest.max(scene.pilot.controls.fire.unwrap().direction.x.acos().to_degrees());
    }
    assert!((4.8..=5.01).contains(&widest));
}

#[test]
fn guns_take_the_nearest_enemy_in_the_cone_whatever_the_target() {
    let mut scene = Scene::default();
    scene.enemy([100.0, 20.0, 0.0]);
    scene.enemy([601.0, 0.0, 0.0]);
    assert!(!act(&mut scene, EnemyInCone::defaults()));
    scene.pilot.target = Some(scene.enemy([500.0, 0.0, 0.0]).id);
    let nearer = scene.enemy([300.0, 50.0, 0.0]).id;
    assert!(act(&mut scene, EnemyInCone::defaults()) && act(&mut scene, FireBurst::defaults()));
    assert_eq!(scene.pilot.controls.fire.unwrap().target, Some(nearer));
}

#[test]
fn a_friend_blocks_the_guns_only_within_range_and_cone() {
    let blocks = |at: [f32; 3]| {
        let mut scene = Scene::default();
        scene.friend(at);
        check(&mut scene, FriendInCone::defaults())
    };
    assert!(blocks([590.0, 0.0, 0.0]) && blocks([100.0, 20.0, 0.0]));
    assert!(!blocks([610.0, 0.0, 0.0]) && !blocks([100.0, 25.0, 0.0]) && !blocks([-100.0, 0.0, 0.0]));
}

#[test]
fn a_full_burst_is_followed_by_a_pause() {
    let ticks = shots(&mut Scene::default(), &mut Rig::action(FireBurst::defaults()), 100);
    assert_eq!(ticks, [0, 1, 2, 3, 4, 64, 65, 66, 67, 68]);
}

#[test]
fn the_burst_count_runs_down_while_there_is_nothing_to_shoot_at() {
    let (mut scene, mut rig) = (Scene::default(), Rig::action(FireBurst::defaults()));
    assert_eq!(shots(&mut scene, &mut rig, 4).len(), 4);
    // The clock runs on while this ship is not asked to fire.
    let mut elsewhere = Scene::default();
    elsewhere.dt = 1.3;
    elsewhere.tick(&mut rig);
    assert_eq!(shots(&mut scene, &mut rig, 20).len(), 3);
}

#[test]
fn no_gun_fires_empty_reloading_or_with_the_gear_down() {
    let changes: [fn(&mut Scene); 3] = [
        |scene| scene.ship.ammo = 0,
        |scene| scene.ship.gun_ready = false,
        |scene| scene.pilot.controls.gear_down = true,
    ];
    for change in changes {
        let mut scene = Scene::default();
        scene.pilot.target = Some(scene.enemy([300.0, 0.0, 0.0]).id);
        change(&mut scene);
        assert!(!act(&mut scene, FireBurst::defaults()));
        assert!(shots(&mut scene, &mut Rig::task(FireAtIntercept::defaults()), 5).is_empty());
    }
}

#[test]
fn a_lock_takes_three_seconds_on_one_ship_and_gives_one_missile() {
    let (mut scene, mut rig) = (Scene::default(), Rig::task(LockOn::defaults()));
    scene.pilot.target = Some(scene.enemy([500.0, 0.0, 0.0]).id);
    scene.fly(&mut rig, 2.0);
    scene.pilot.target = Some(scene.enemy([600.0, 0.0, 0.0]).id);
    assert_eq!((scene.fly(&mut rig, 3.0), scene.tick(&mut rig)), (Status::Running, Status::Success));
    assert!(act(&mut scene, LaunchMissile::defaults()) && scene.pilot.controls.launch == Some(BodyId(2)));
    assert!(!act(&mut scene, LaunchMissile::defaults()));
}

#[test]
fn a_lock_waits_for_the_launcher_and_breaks_outside_the_cone() {
    let (mut scene, mut rig) = (Scene::default(), Rig::task(LockOn::defaults()));
    scene.pilot.target = Some(scene.enemy([500.0, 0.0, 0.0]).id);
    scene.ship.launcher_ready = false;
    assert_eq!(scene.fly(&mut rig, 5.0), Status::Running);
    scene.others.contacts[0].at.y = 300.0;
    assert_eq!(scene.tick(&mut rig), Status::Failure);
}

#[test]
fn the_mission_target_is_locked_first_and_may_be_the_only_one() {
    let launched_at = |mission_at: f32, mission_only: bool| {
        let mut scene = Scene::default();
        scene.pilot.target = Some(scene.enemy([300.0, 0.0, 0.0]).id);
        scene.ship.mission = Some(scene.enemy([mission_at, 0.0, 0.0]).id);
        scene.fly(&mut Rig::task(leaf!(LockOn { mission_only })), 4.0);
        act(&mut scene, LaunchMissile::defaults());
        scene.pilot.controls.launch.map(|id| id.0)
    };
    assert_eq!(
        [launched_at(800.0, false), launched_at(2000.0, false), launched_at(2000.0, true)],
        [Some(2), Some(1), None]
    );
}

#[test]
fn no_gun_or_missile_fires_through_a_friend_a_hull_or_an_asteroid() {
    let obstacles: [fn(&mut Scene) -> BodyId; 4] = [
        |scene| scene.friend([200.0, 0.0, 0.0]).id,
        |scene| scene.asteroid([200.0, 0.0, 0.0], 30.0).id,
        |scene| scene.carrier([200.0, 0.0, 0.0]).id,
        |scene| scene.big_ship([200.0, 0.0, 0.0], [30.0; 3]).id,
    ];
    for place in obstacles {
        let mut scene = Scene::default();
        scene.pilot.target = Some(scene.enemy([500.0, 0.0, 0.0]).id);
        assert!(act(&mut scene, EnemyInCone::defaults()));
        let obstacle = place(&mut scene);
        let fires = |scene: &mut Scene| {
            [
                !shots(scene, &mut Rig::task(leaf!(FireAtIntercept { spread: 0.0 })), 60).is_empty(),
                act(scene, leaf!(FireBurst { spread: 0.0 })),
                scene.fly(&mut Rig::task(LockOn::defaults()), 4.0) == Status::Success,
            ]
        };
        assert_eq!(fires(&mut scene), [false; 3]);
        scene.remove(obstacle);
        scene.pilot = Pilot::default();
        scene.pilot.target = Some(BodyId(1));
        assert_eq!(fires(&mut scene), [true; 3]);
    }
}
