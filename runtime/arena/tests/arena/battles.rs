use std::collections::BTreeSet;

use sortie_arena::{EventKind, Options};

use crate::{files, fly, stock};

#[test]
fn a_seed_gives_one_hash_on_any_number_of_threads_and_another_seed_another() {
    let hash = |seed, threads| {
        let mut arena = stock(
            "drills/battle_500",
            &Options::default().with_seed(seed).with_threads(threads).with_seconds(22.0).with_step(0.1),
        );
        assert!(!fly(&mut arena, EventKind::Hit).is_empty());
        arena.hash()
    };
    let first = hash(1, 1);
    assert_eq!([hash(1, 2), hash(1, 5)], [first; 2]);
    assert_ne!(hash(2, 1), first);
}

#[test]
fn the_skirmish_runs_every_task_that_its_ships_need() {
    let (mut arena, mut seen) = (stock("skirmish", &Options::default()), BTreeSet::new());
    while !arena.is_over() {
        arena.step();
        let agents = arena.bodies().iter().filter_map(|body| body.agent());
        seen.extend(agents.flat_map(|agent| arena.engine().running_tasks(agent)).map(str::to_owned));
    }
    let tasks = "Chase CloseIn Drift Evade FireAtIntercept FlyAway FlyToApproach FlyToFinal FlyToGoal FollowLeader LockOn SkirtHull TouchDown";
    assert_eq!(tasks.split(' ').filter(|task| !seen.contains(*task)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_reload_changes_the_battle_at_once() {
    let mut arena = stock("skirmish", &Options::default().with_seconds(1.0));
    fly(&mut arena, EventKind::Shot);
    _ = arena.engine_mut().load(&files().with("return_to_base", "Tree(params: {\"low_fuel\": 0, \"low_structure\": 0, \"missiles\": false}, root: Subtree(tree: \"land\"))"));
    arena.step();
    let homing =
        arena.bodies().iter().filter(|body| arena.pilot(body.id()).is_some_and(|pilot| pilot.home.is_some()));
    assert!(homing.count() > 40);
}
