use sortie::kit::Rig;
use sortie::{Leaf, Note, Status, Symbol};
use sortie_drones::kit::*;
use sortie_drones::leaves::*;
use sortie_drones::*;

use crate::{act, check, explanation};

fn best(scene: &mut Scene, change: impl FnOnce(&mut Scoring)) -> Option<BodyId> {
    let mut pick = PickBestTarget::defaults();
    change(&mut pick.scoring);
    assert_eq!(act(scene, pick), scene.pilot.target.is_some());
    scene.pilot.target
}

#[test]
fn nearer_and_ahead_are_better_and_friends_and_the_unseen_do_not_count() {
    let mut scene = Scene::default();
    scene.friend([50.0, 0.0, 0.0]);
    scene.enemy([1001.0, 0.0, 0.0]);
    assert_eq!(best(&mut scene, |_| ()), None);
    for at in [[-500.0, 0.0, 0.0], [500.0, 0.0, 0.0], [400.0, 0.0, 0.0]] {
        let newest = scene.enemy(at).id;
        assert_eq!(best(&mut scene, |_| ()), Some(newest));
    }
}

#[test]
fn weights_scale_the_score() {
    let mut scene = Scene::default();
    scene.enemy([100.0, 0.0, 0.0]).disabled = true;
    scene.enemy([300.0, 0.0, 0.0]).class = Symbol::new("bomber").unwrap();
    let big_ship = scene.big_ship([1200.0, 0.0, 0.0], [300.0, 50.0, 50.0]).id;
    assert_eq!(best(&mut scene, |_| ()), Some(BodyId(1)));
    assert_eq!(best(&mut scene, |scoring| scoring.disabled = 0.1), Some(BodyId(2)));
    assert_eq!(
        best(&mut scene, |scoring| scoring.classes = [("bomber".into(), 2.0)].into()),
        Some(BodyId(2))
    );
    assert_eq!(best(&mut scene, |scoring| scoring.drones = 0.0), Some(big_ship));
}

#[test]
fn a_tie_goes_to_the_lower_id_in_any_order_of_visits() {
    let mut scene = Scene::default();
    scene.enemy([100.0, 50.0, 0.0]);
    scene.enemy([100.0, -50.0, 0.0]);
    scene.others.contacts.reverse();
    assert_eq!(best(&mut scene, |_| ()), Some(BodyId(1)));
}

#[test]
fn a_target_is_kept_until_it_scores_low_leaves_sight_or_dies() {
    let keeps = |at: [f32; 3], dies: bool| {
        let mut scene = Scene::default();
        scene.pilot.target = Some(scene.enemy(at).id);
        scene.others.contacts.retain(|_| !dies);
        (act(&mut scene, KeepTarget::defaults()), check(&mut scene, HasTarget::defaults()))
    };
    assert_eq!(keeps([900.0, 0.0, 0.0], false), (true, true));
    assert_eq!(keeps([-950.0, 0.0, 0.0], false), (false, true));
    assert_eq!(keeps([1001.0, 0.0, 0.0], false), (false, false));
    assert_eq!(keeps([100.0, 0.0, 0.0], true), (false, false));
}

#[test]
fn a_pick_holds_three_seconds_unless_it_is_lost() {
    let (mut scene, mut rig) = (Scene::default(), Rig::action(HoldTarget::defaults()));
    let enemy = scene.enemy([100.0, 0.0, 0.0]).id;
    scene.pilot.set_target(Some(enemy), 0.05);
    assert_eq!((0..100).take_while(|_| scene.tick(&mut rig) == Status::Success).count(), 60);
    scene.remove(enemy);
    assert!(!act(&mut scene, HoldTarget::defaults()) && scene.pilot.target.is_none());
}

#[test]
fn three_candidates_are_drawn_three_to_two_to_one() {
    let (mut scene, mut rig, mut draws) =
        (Scene::default(), Rig::action(PickWeightedTarget::defaults()), [0i32; 3]);
    for x in [100.0, 200.0, 300.0] {
        scene.enemy([x, 0.0, 0.0]);
    }
    for _ in 0..6000 {
        scene.tick(&mut rig);
        draws[scene.pilot.target.unwrap().0 as usize - 1] += 1;
    }
    assert!(
        draws.iter().zip([3000, 2000, 1000]).all(|(seen, expected)| (seen - expected).abs() < 130),
        "{draws:?}"
    );
}

#[test]
fn a_pick_shows_each_term_and_the_draw() {
    let (mut scene, mut rig) = (Scene::default(), Rig::action(PickWeightedTarget::defaults()));
    scene.enemy([0.0, 500.0, 0.0]).class = Symbol::new("fighter").unwrap();
    scene.tick(&mut rig);
    let Note::Table { rows, .. } = explanation(&rig) else { panic!("not a table") };
    assert_eq!(rows[0][..5], ["#1 fighter", "500 m", "0.50", "0.50", "1.00"]);
    assert_eq!(rows[0][6], "1 in 1, drew 1");
}

#[test]
fn the_mission_target_is_taken_at_any_range_while_it_lives() {
    let mut scene = Scene::default();
    scene.ship.mission = Some(scene.enemy([9000.0, 0.0, 0.0]).id);
    assert!(act(&mut scene, PickMissionTarget::defaults()) && scene.pilot.target == scene.ship.mission);
    scene.remove(BodyId(1));
    assert!(!act(&mut scene, PickMissionTarget::defaults()));
}

#[test]
fn the_attacker_and_the_crowded_have_weights_of_their_own() {
    let mut scene = Scene::default();
    let [near, far] = [100.0, 600.0].map(|x| scene.enemy([x, 0.0, 0.0]).id);
    scene.ship.struck = Some(Hit { by: far, ago: 1.0 });
    assert_eq!(best(&mut scene, |scoring| scoring.attacker = 10.0), Some(far));

    let mut pursuer = Dossier::of(&Ship::fighter());
    pursuer.target = Some(near);
    scene.others.dossiers.extend([10, 11].map(|id| (BodyId(id), pursuer)));
    let among =
        |scene: &mut Scene, crowd| best(scene, |scoring| (scoring.crowd, scoring.crowded) = (crowd, 0.1));
    assert_eq!([among(&mut scene, 2), among(&mut scene, 3)], [Some(far), Some(near)]);
    // The ship is now one of the two pursuers, and does not crowd itself.
    assert_eq!(among(&mut scene, 2), Some(near));
    scene.ship.seat = Squadron::new([vec![scene.ship.body.id]]).seats().next().map(|(_, seat)| seat);
    assert_eq!(among(&mut scene, 1), Some(near));
    scene.ship.leader = Some(BodyId(10));
    assert_eq!(among(&mut scene, 1), Some(far));
}

#[test]
fn a_missions_hard_points_may_come_first_starting_with_one_that_faces_the_ship() {
    let mut scene = Scene::default();
    let hull = scene.big_ship([900.0, 0.0, 0.0], [100.0; 3]).id;
    scene.ship.mission = Some(hull);
    let [top, front] =
        [([810.0, 100.0, 0.0], Vec3::Y), ([800.0, 90.0, 130.0], Vec3::NEG_X)].map(|(at, outward)| {
            let id = scene.place(Kind::HardPoint, Some(Team(1)), at, 8.0).facing(outward).id;
            let mut dossier = Dossier::of(&Ship::fighter());
            dossier.mounted_on = Some(hull);
            scene.others.dossiers.insert(id, dossier);
            id
        });
    assert!(act(&mut scene, PickMissionTarget::defaults()) && scene.pilot.target == Some(hull));
    for expected in [front, top, hull] {
        assert!(act(&mut scene, leaf!(PickMissionTarget { hard_points: true })));
        assert_eq!(scene.pilot.target, Some(expected));
        scene.remove(expected);
    }
}

#[test]
fn an_ally_is_no_target() {
    let mut scene = Scene::default();
    scene.enemy([100.0, 0.0, 0.0]).alliance = Some(Team(0));
    assert_eq!(best(&mut scene, |_| ()), None);
}
