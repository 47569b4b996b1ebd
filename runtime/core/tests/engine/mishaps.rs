//! What a shipped game meets sooner or later.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use sortie::dynamic::Behaviour;
use sortie::{Context, Declaration, Engine, Leaf, NodeKind, Status, Task};

use crate::support::{Diary, Game, Solo, leaves, sources};

/// Panics for an agent whose diary starts with "doomed".
#[derive(Leaf)]
struct Risky;

impl Task<Game> for Risky {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<Game>) -> Status {
        assert!(cx.agent[0] != "doomed", "a bug in the game");
        Status::Running
    }
}

#[test]
fn panic_in_a_leaf_fails_that_leaf_and_harms_no_other_agent() {
    for is_crowd in [true, false] {
        let mut engine = Engine::new(leaves().task::<Risky>());
        _ = engine.load(&sources(&[("main", r#"Parallel([Job, Say(text: "hello"), Risky])"#)]));
        let ids: Vec<_> = (0..70).map(|_| engine.spawn("main").unwrap()).collect();
        let mut diaries: Vec<Diary> =
            (0..70).map(|nth| vec![if nth == 3 { "doomed" } else { "fine" }.to_owned()]).collect();
        let agents = ids.iter().copied().zip(&mut diaries);
        let panics: Vec<_> = match is_crowd {
            true => catch_unwind(AssertUnwindSafe(|| engine.tick_all(agents, "", 1.0)))
                .err()
                .into_iter()
                .collect(),
            false => agents
                .filter_map(|(id, diary)| {
                    catch_unwind(AssertUnwindSafe(|| engine.tick(id, diary, "", 1.0))).err()
                })
                .collect(),
        };
        assert_eq!(
            panics.iter().map(|panic| panic.downcast_ref::<&str>()).collect::<Vec<_>>(),
            [Some(&"a bug in the game")]
        );
        assert!(
            engine
                .take_commands()
                .filter(|(_, command)| command == "hello")
                .map(|(id, _)| id)
                .eq(ids.iter().copied())
        );
        ids.iter().zip(&mut diaries).for_each(|(&id, diary)| _ = engine.despawn(id, diary, ""));
        assert!(diaries.iter().all(|diary| diary[1..] == ["start job", "job 1", "say hello", "halt job"]));
    }
}

#[derive(Leaf)]
struct Bulky;

impl Task<Game> for Bulky {
    type State = [[u64; 32]; 24];

    fn tick(&self, _: &mut Self::State, _: &mut Context<Game>) -> Status {
        Status::Running
    }
}

#[test]
fn deepest_trees_with_a_large_state_fit_a_stack_of_one_mebibyte() {
    let nested = |open: &str, close: &str, levels: usize| {
        format!("{}Bulky{}", open.repeat(levels), close.repeat(levels))
    };
    let deep_expression = format!("{}time{}", "(1 + ".repeat(30), ")".repeat(30));
    let roots = [
        nested("Sequence([", "])", 127),
        nested("Parallel([", "])", 127),
        nested("RandomChoice([", "])", 127),
        nested("Sequence(resume: true, children: [", "])", 127),
        nested("Whim([", "])", 127),
        nested("Best([Scored(score: 1, child: ", ")])", 63),
        nested(&format!("Timeout(seconds: \"{deep_expression}\", child: "), ")", 127),
    ];
    let play = move || {
        for root in roots {
            let mut solo = Solo::with(crate::random_trees::leaves().task::<Bulky>(), &root);
            solo.statuses(2);
            solo.engine.observe([solo.id]);
            solo.statuses(1);
            assert!(solo.reload(&root.replace("Bulky", "Bulky(name: \"x\")")).held.is_empty());
            _ = solo.engine.restore(&solo.engine.snapshot()).unwrap();
            assert!(solo.engine.despawn(solo.id, &mut Diary::new(), ""));
        }
        let link =
            |level: usize| (format!("t{level}"), format!("Tree(root: Subtree(tree: \"t{}\"))", level + 1));
        let chain =
            (0..126).map(link).fold(sources(&[("t126", "Bulky")]), |all, (name, text)| all.with(name, text));
        let mut engine = Engine::new(leaves().task::<Bulky>());
        _ = engine.load(&chain);
        let id = engine.spawn("t0").unwrap();
        assert_eq!(engine.tick(id, &mut Diary::new(), "", 1.0), Some(Status::Running));
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(play).unwrap().join().unwrap();
}

#[test]
fn waits_still_end_after_one_enormous_step() {
    let mut solo = Solo::new("Wait(seconds: 0.05)");
    solo.step("", 1e15);
    let ended = (0..5).position(|_| (solo.step("", 1.0 / 60.0), solo.status).1 == Status::Success);
    assert_eq!(ended, Some(2));
}

#[test]
fn switch_to_a_broken_tree_on_every_tick_is_checked_only_once() {
    static CHECKS: AtomicUsize = AtomicUsize::new(0);
    let mut leaves = leaves();
    let counted = |_: sortie::dynamic::Settings| {
        CHECKS.fetch_add(1, Ordering::Relaxed);
        Ok(Behaviour::action(|_| true))
    };
    leaves.declare(Declaration::new("Counted", NodeKind::Action), counted).unwrap();
    let mut solo = Solo::with(leaves, r#"Become(tree: "broken")"#);
    _ = solo.engine.load(&sources(&[("broken", "Sequence([Counted, Nonsense])")]));
    let before = CHECKS.load(Ordering::Relaxed);
    solo.statuses(20);
    assert_eq!(CHECKS.load(Ordering::Relaxed) - before, 1);
    _ = solo.engine.load(&sources(&[("broken", "Job")]));
    assert_eq!([solo.tick(""), solo.tick("")], ["", "start job, job 1"]);
}
