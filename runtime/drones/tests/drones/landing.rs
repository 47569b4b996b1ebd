use sortie::kit::Rig;
use sortie::{Leaf, Status};
use sortie_drones::kit::*;
use sortie_drones::leaves::*;
use sortie_drones::*;

use crate::{act, check, explanation};

/// A ship that has chosen the top zone of a carrier below it, which moves.
fn homing() -> Scene {
    let mut scene = Scene::default();
    scene.carrier([0.0, -600.0, 0.0]).flying([15.0, 0.0, 0.0]);
    assert!(act(&mut scene, ChooseHome::defaults()) && act(&mut scene, ChooseLandingZone::defaults()));
    scene
}

fn height(scene: &Scene) -> f32 {
    scene.ship.body.at.distance(scene.others.contacts[0].at)
}

#[test]
fn fuel_is_low_only_below_the_threshold() {
    let (mut scene, mut rig) = (Scene::default(), Rig::condition(leaf!(FuelBelow { fraction: 0.1 })));
    scene.ship.fuel = 0.1;
    assert_eq!(scene.tick(&mut rig), Status::Failure);
    scene.ship.fuel = 0.08;
    assert_eq!(scene.tick(&mut rig), Status::Success);
    assert_eq!(explanation(&rig), &"fuel 0.080 is below 0.10");
}

#[test]
fn structure_is_low_at_the_threshold() {
    let mut scene = Scene::default();
    scene.ship.structure = 0.251;
    assert!(!check(&mut scene, StructureAtMost::defaults()));
    scene.ship.structure = 0.25;
    assert!(check(&mut scene, StructureAtMost::defaults()));
}

#[test]
fn missiles_count_as_ammo_only_if_the_tree_uses_them() {
    let mut scene = Scene::default();
    assert!(!check(&mut scene, leaf!(OutOfAmmo { missiles: false })));
    scene.ship.ammo = 0;
    assert!(
        check(&mut scene, leaf!(OutOfAmmo { missiles: false }))
            && !check(&mut scene, leaf!(OutOfAmmo { missiles: true }))
    );
    scene.ship.missiles = 0;
    assert!(check(&mut scene, leaf!(OutOfAmmo { missiles: true })));
}

#[test]
fn home_is_the_nearest_friendly_carrier_and_is_kept_until_lost() {
    let mut scene = Scene::default();
    scene.carrier([300.0, 0.0, 0.0]).team = Some(Team(1));
    assert!(
        !act(&mut scene, ChooseHome::defaults())
            && !act(&mut scene, ChooseLandingZone::defaults())
            && !act(&mut scene, LowerGear::defaults())
    );
    scene.carrier([9000.0, 0.0, 0.0]);
    let home = scene.carrier([5000.0, 0.0, 0.0]).id;
    act(&mut scene, ChooseHome::defaults());
    let nearer = scene.carrier([1000.0, 0.0, 0.0]).id;
    assert!(act(&mut scene, ChooseHome::defaults()) && scene.pilot.home == Some(home));
    scene.remove(home);
    assert!(act(&mut scene, ChooseHome::defaults()) && scene.pilot.home == Some(nearer));
}

#[test]
fn the_nearest_zone_is_chosen_once() {
    let mut scene = homing();
    scene.ship.body.at.y = -1200.0;
    assert!(act(&mut scene, ChooseLandingZone::defaults()) && scene.pilot.landing.unwrap().zone == 0);
    scene.pilot.landing = None;
    assert!(act(&mut scene, ChooseLandingZone::defaults()) && scene.pilot.landing.unwrap().zone == 1);
}

#[test]
fn a_landing_goes_by_both_points_and_ends_five_seconds_after_touchdown() {
    let mut scene = homing();
    assert_eq!(scene.fly(&mut Rig::task(FlyToApproach::defaults()), 20.0), Status::Success);
    assert!((240.0..=250.0).contains(&height(&scene)) && act(&mut scene, LowerGear::defaults()));
    assert_eq!(scene.fly(&mut Rig::task(FlyToFinal::defaults()), 20.0), Status::Success);
    assert!((70.0..=80.0).contains(&height(&scene)) && !check(&mut scene, HasTouchedDown::defaults()));
    let mut rig = Rig::task(TouchDown::defaults());
    assert!(scene.fly(&mut rig, 5.0) == Status::Running && check(&mut scene, HasTouchedDown::defaults()));
    assert_eq!((scene.tick(&mut rig), scene.pilot.phase()), (Status::Success, Some(LandingPhase::Recovered)));
    assert_eq!(scene.ship.body.velocity, Vec3::X * 15.0);
}

#[test]
fn a_ship_waits_while_its_zone_is_busy() {
    let (mut scene, mut rig) = (homing(), Rig::task(FlyToApproach::defaults()));
    scene.ship.queue_place = 1;
    assert_eq!(scene.fly(&mut rig, 30.0), Status::Running);
    scene.ship.queue_place = 0;
    assert_eq!(scene.fly(&mut rig, 1.0), Status::Success);
}

#[test]
fn each_zone_serves_the_ship_on_final_and_then_whoever_came_first() {
    let pilot = |zone, phase| {
        let mut pilot = Pilot::default();
        (pilot.home, pilot.landing) = (Some(BodyId(9)), Some(Landing { zone, phase }));
        pilot
    };
    let queued = |since| LandingPhase::Queued { since };
    let pilots =
        [pilot(0, queued(5.0)), pilot(0, queued(3.0)), pilot(0, LandingPhase::Final), pilot(1, queued(7.0))];
    let places: Vec<_> = LandingQueue::default()
        .places((0..).map(BodyId).zip(&pilots))
        .map(|(id, place)| (id.0, place))
        .collect();
    assert_eq!(places, [(2, 0), (1, 1), (0, 2), (3, 0)]);
}

#[test]
fn the_gear_stays_down_through_a_dodge_and_comes_up_when_the_landing_is_abandoned() {
    let mut scene = homing();
    act(&mut scene, LowerGear::defaults());
    scene.tick(&mut Rig::task(Evade::defaults()));
    assert!(!check(&mut scene, WeaponsFree::defaults()));
    assert_eq!(scene.tick(&mut Rig::task(FlyToApproach::defaults())), Status::Success);
    scene.tick(&mut Rig::task(FlyToGoal::defaults()));
    assert!(check(&mut scene, WeaponsFree::defaults()) && scene.pilot.landing.is_none());
}

#[test]
fn a_ship_goes_around_when_the_hull_is_in_the_way_of_its_final_point() {
    let mut scene = homing();
    act(&mut scene, LowerGear::defaults());
    scene.ship.body.at.y = -700.0;
    assert_eq!(scene.tick(&mut Rig::task(FlyToFinal::defaults())), Status::Failure);
    assert_eq!((scene.pilot.phase(), scene.pilot.controls.gear_down), (Some(LandingPhase::Inbound), false));
}

#[test]
fn losing_the_carrier_ends_even_a_touchdown() {
    let (mut scene, mut rig) = (homing(), Rig::task(TouchDown::defaults()));
    act(&mut scene, LowerGear::defaults());
    scene.fly(&mut rig, 2.0);
    scene.remove(BodyId(1));
    assert!(scene.tick(&mut rig) == Status::Failure && !scene.pilot.controls.gear_down);
}
