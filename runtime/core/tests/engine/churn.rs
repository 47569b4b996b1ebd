//! Agents that come and go in numbers, and rolling back.

use std::collections::BTreeSet;

use proptest::prelude::*;
use sortie::{AgentId, AgentOptions, Engine, EntityId, GroupId, Snapshot};

use crate::random_trees::{folder, inputs, leaves, shape};
use crate::support::{Diary, Game, Solo, engine, seeded};

/// As a save file gives it back.
fn stored(snapshot: &Snapshot) -> Snapshot {
    postcard::from_bytes(&postcard::to_allocvec(snapshot).unwrap()).unwrap()
}

fn play(engine: &mut Engine<Game>, ids: &[AgentId], inputs: &[&str]) -> Vec<Diary> {
    let mut diaries = vec![Diary::new(); ids.len()];
    for on in inputs {
        for &id in ids.iter().filter(|_| on.contains('c')) {
            engine.send_with(id, "ping", 1.0).unwrap();
        }
        match on.len() {
            1 => ids.iter().zip(&mut diaries).for_each(|(&id, diary)| _ = engine.tick(id, diary, on, 1.0)),
            _ => engine.tick_all(ids.iter().copied().zip(&mut diaries), on, 1.0),
        }
        // A restore drops the commands that wait, and with them the claims that they hold.
        engine.take_commands().for_each(drop);
    }
    diaries
}

proptest! {
    #![proptest_config(seeded(25))]

    /// The others are in groups of their own, and are either forgotten or just no longer lent.
    #[test]
    fn survivors_go_on_as_if_the_others_had_stayed(trees in [shape(), shape()], later in shape(), inputs in inputs(12)) {
        let [kept, thinned] = [false, true].map(|do_others_go| {
            let mut engine = Engine::new(leaves());
            _ = engine.load(&folder(&trees, ""));
            let ids = (0..700).map(|nth| {
                let group = GroupId::new(if nth % 17 == 0 { nth / 100 } else { 10 + nth % 2 });
                engine.spawn_with("main", &AgentOptions::new().with_var("n", nth % 5).with_group(group)).unwrap()
            });
            let ids: Vec<AgentId> = ids.collect();
            let survivors: Vec<AgentId> = ids.iter().copied().step_by(17).collect();
            let before = play(&mut engine, &survivors, &inputs[..5]);
            // Halts are now pending.
            _ = engine.load(&folder(&[trees[0].clone(), later.clone()], ""));
            for &id in ids.iter().filter(|id| do_others_go && !survivors.contains(id)) {
                engine.forget(id);
            }
            let after = play(&mut engine, &survivors, &inputs[5..]);
            (before, after, survivors.iter().map(|&id| (engine.vars(id), engine.lists(id))).collect::<Vec<_>>())
        });
        prop_assert_eq!(kept, thinned);
    }

    #[test]
    fn rolling_back_equals_loading_a_save(trees in [shape(), shape()], later in shape(), inputs in inputs(12)) {
        let mut engine = Engine::new(leaves());
        _ = engine.load(&folder(&trees, ""));
        let ids: Vec<AgentId> =
            (0..70).map(|nth| engine.spawn_with("main", &AgentOptions::new().with_group(GroupId::new(nth / 3)).with_entity(EntityId(nth / 2))).unwrap()).collect();
        play(&mut engine, &ids, &inputs[..5]);
        _ = engine.load(&folder(&[trees[0].clone(), later], ""));
        play(&mut engine, &ids[..30], &inputs[5..6]);
        let checkpoint = engine.snapshot();
        let unbroken = (play(&mut engine, &ids, &inputs[6..]), engine.snapshot());
        for snapshot in [&checkpoint, &stored(&checkpoint), &checkpoint] {
            prop_assert_eq!(engine.restore(snapshot).unwrap().losses, []);
            prop_assert!((play(&mut engine, &ids, &inputs[6..]), engine.snapshot()) == unbroken);
        }
    }

    #[test]
    fn no_id_comes_twice_and_a_save_gives_the_same_ones(waves in prop::collection::vec((0..900_usize, 1..30_usize), 6)) {
        let (mut engine, mut loaded) = (engine(&[("main", "Idle")]), engine(&[("main", "Idle")]));
        let (mut ever, mut live) = (BTreeSet::new(), BTreeSet::new());
        for (count, stride) in waves {
            _ = loaded.restore(&stored(&engine.snapshot())).unwrap();
            for _ in 0..count {
                let id = engine.spawn("main").unwrap();
                prop_assert!(ever.insert(id) && live.insert(id) && loaded.spawn("main").unwrap() == id);
            }
            for (_, id) in live.clone().into_iter().enumerate().filter(|(nth, _)| nth % stride != stride / 2) {
                prop_assert!(engine.forget(id) && loaded.forget(id) && live.remove(&id));
            }
            prop_assert!(engine.agents().eq(live.iter().copied()) && loaded.snapshot() == engine.snapshot());
            prop_assert!(ever.iter().all(|&id| engine.tree(id).is_some() == live.contains(&id)));
        }
    }
}

#[test]
fn rolling_back_reports_unsaved_state_as_loading_does() {
    let mut solo = Solo::new("Hold");
    solo.tick("");
    let checkpoint = solo.engine.snapshot();
    let [rolled_back, loaded] = [&checkpoint, &stored(&checkpoint)]
        .map(|snapshot| (solo.engine.restore(snapshot).unwrap(), solo.tick("")));
    assert_eq!((rolled_back.0.restarted, rolled_back.1.as_str()), (1, "start hold"));
    assert_eq!(rolled_back, loaded);
}

#[test]
fn agent_stays_observed_through_a_rollback() {
    let mut solo = Solo::new("Job");
    solo.tick("");
    let checkpoint = solo.engine.snapshot();
    solo.engine.observe([solo.id]);
    solo.tick("");
    _ = solo.engine.restore(&checkpoint).unwrap();
    solo.tick("");
    assert_eq!(solo.engine.take_traces().count(), 2);
}
