//! Tasks that a system carries out.

use bevy_ecs::prelude::*;
use sortie_bevy::{Brain, Job, Trees};

use crate::pasture::{Digging, Game, Howl, PACK, Pasture};

fn digger(node: &str) -> (Pasture, Entity) {
    let mut pasture = Pasture::new(&format!(
        r#"Tree(root: Sequence([Fallback([Sequence([{node}, Tell(what: "dug")]), Tell(what: "failed")]), Idle]))"#
    ));
    let wolf = pasture.wolf("Akela", Brain::new("wolf").with_group(PACK));
    (pasture, wolf)
}

fn left(pasture: &mut Pasture, wolf: Entity) -> Option<u32> {
    pasture.world().get::<Job<Digging>>(wolf).map(|job| job.left)
}

#[test]
fn task_runs_until_its_job_is_finished() {
    let (mut pasture, wolf) = digger("Dig(spadefuls: 3)");
    assert_eq!((pasture.run(3), left(&mut pasture, wolf)), (vec![], Some(0)));
    assert!(pasture.world().get::<Job<Digging>>(wolf).unwrap().is_finished());
    assert_eq!((pasture.run(1), left(&mut pasture, wolf)), (vec!["Akela dug".into()], None));
}

#[test]
fn task_fails_if_its_job_fails_or_is_removed() {
    let ends: [fn(EntityWorldMut); 2] = [
        |mut wolf| wolf.get_mut::<Job<Digging>>().unwrap().finish(false),
        |mut wolf| _ = wolf.remove::<Job<Digging>>(),
    ];
    for end in ends {
        let (mut pasture, wolf) = digger("Dig(spadefuls: 30)");
        pasture.run(1);
        end(pasture.world().entity_mut(wolf));
        assert_eq!((pasture.run(1), left(&mut pasture, wolf)), (vec!["Akela failed".into()], None));
    }
}

#[test]
fn halt_removes_its_own_job_and_no_other() {
    let (mut pasture, wolf) =
        digger(r#"ReactiveFallback([On(event: "howl", child: Dig(spadefuls: 50)), Dig(spadefuls: 30)])"#);
    pasture.run(1);
    pasture.world().trigger(Howl);
    assert_eq!((pasture.run(2), left(&mut pasture, wolf)), (vec![], Some(48)));
    pasture.world().entity_mut(wolf).remove::<Brain<Game>>();
    assert_eq!(left(&mut pasture, wolf), None);
}

#[test]
fn restored_task_starts_again_if_its_job_was_not_saved() {
    let (mut pasture, wolf) = digger("Dig(spadefuls: 30)");
    pasture.run(10);
    let save = Trees::<Game>::save(pasture.world());
    pasture.world().entity_mut(wolf).remove::<Job<Digging>>();
    _ = Trees::<Game>::restore(pasture.world(), &save).unwrap();
    assert_eq!((pasture.run(2), left(&mut pasture, wolf)), (vec![], Some(29)));
    assert_eq!(pasture.run(30), ["Akela dug"]);
}
