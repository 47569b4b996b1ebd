use sortie::kit::Rig;
use sortie::{Leaf, Status};
use sortie_drones::kit::*;
use sortie_drones::leaves::*;
use sortie_drones::*;

use crate::check;

/// The rank of each of one flight's ships after an update, with ships at these `(x, z)`; 0 for the leader.
fn ranks(squadron: &mut Squadron, places: &[Option<(f32, f32)>]) -> Vec<Option<i32>> {
    let ship = |(id, place): (u64, &Option<(f32, f32)>)| {
        let mut ship = Ship::fighter();
        (ship.body.id, ship.body.at) = (BodyId(id), place.map(|(x, z)| Vec3::new(x, 0.0, z))?);
        Some(ship)
    };
    let (ships, pilot): (Vec<_>, _) = ((0..).zip(places).map(ship).collect(), Pilot::default());
    squadron.update(0.05, |id| Some((ships[id.0 as usize].as_ref()?, &pilot)));
    let rank = |id| {
        squadron
            .stations()
            .find(|(other, _)| *other == id)
            .map(|(_, station)| station.slot.map_or(0, |slot| slot.rank))
    };
    squadron.roster().map(rank).collect()
}

fn flight_of_five() -> (Squadron, [Option<(f32, f32)>; 5]) {
    let places = [(0.0, 0.0), (-50.0, -10.0), (-20.0, -90.0), (-70.0, 40.0), (-10.0, 5.0)];
    (Squadron::new([(0..5).map(BodyId).collect()]), places.map(Some))
}

#[test]
fn slots_are_dealt_left_to_right_then_front_to_back_and_kept() {
    let (mut squadron, mut places) = flight_of_five();
    assert_eq!(ranks(&mut squadron, &places), [0, -2, -1, 2, 1].map(Some));
    places.swap(1, 4);
    assert_eq!(ranks(&mut squadron, &places), [0, -2, -1, 2, 1].map(Some));
}

#[test]
fn the_longer_arm_stays_the_longer() {
    for (lost, expected) in
        [(1, [Some(0), None, Some(-1), Some(2), Some(1)]), (3, [Some(0), Some(-2), Some(-1), None, Some(1)])]
    {
        let (mut squadron, mut places) = flight_of_five();
        ranks(&mut squadron, &places);
        places[lost] = None;
        assert_eq!(ranks(&mut squadron, &places), expected);
    }
}

#[test]
fn the_foremost_follower_succeeds_a_leader_and_stays_when_it_returns() {
    let (mut squadron, places) = flight_of_five();
    ranks(&mut squadron, &places);
    assert_eq!(ranks(&mut squadron, &[&[None], &places[1..]].concat())[2], Some(0));
    assert_eq!(ranks(&mut squadron, &places)[2], Some(0));
}

#[test]
fn a_follower_flies_to_its_slot_and_matches_its_leader() {
    let (mut scene, mut rig, mut station) =
        (Scene::default(), Rig::task(FollowLeader::defaults()), Station::default());
    assert!(!check(&mut scene, HasLeader::defaults()) && scene.tick(&mut rig) == Status::Failure);
    let leader = scene.friend([200.0, 50.0, 0.0]).flying([60.0, 0.0, 0.0]).id;
    (station.slot, station.heading, station.up) = (Some(Slot::new(leader, -2, None)), Vec3::X, Vec3::Y);
    scene.ship.station = Some(station);
    scene.fly(&mut rig, 20.0);
    assert!(check(&mut scene, HasLeader::defaults()) && scene.pilot.leader() == Some(leader));
    assert!(
        (scene.ship.body.at - scene.others.contacts[0].at).abs_diff_eq(Vec3::new(-44.8, 0.0, -56.0), 0.1)
    );
}

#[test]
fn a_ship_holds_at_its_goal_unless_told_to_finish() {
    let mut scene = Scene::flying([60.0, 0.0, 0.0]);
    scene.ship.goal = Some(Vec3::new(-300.0, 100.0, 0.0));
    assert_eq!(
        scene.clone().fly(&mut Rig::task(leaf!(FlyToGoal { within: Some(10.0), throttle: 1.0 })), 15.0),
        Status::Success
    );
    assert_eq!(scene.fly(&mut Rig::task(FlyToGoal::defaults()), 15.0), Status::Running);
    assert!(
        scene.ship.body.at.distance(scene.ship.goal.unwrap()) < 0.1
            && scene.ship.body.velocity.length() < 0.1
    );
}

#[test]
fn a_leader_waits_for_stragglers() {
    let (mut scene, mut station) = (Scene::default(), Station::default());
    (station.span, station.lag) = (200.0, 500.0);
    (scene.ship.station, scene.ship.goal) = (Some(station), Some(Vec3::X * 9000.0));
    scene.fly(&mut Rig::task(FlyToGoal::defaults()), 3.0);
    assert!((scene.ship.body.velocity.x - 30.0).abs() < 0.1);
}
