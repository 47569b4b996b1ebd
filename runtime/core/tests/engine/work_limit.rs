//! A tick that runs too many nodes ends with a fault.

use proptest::prelude::*;
use sortie::{Engine, Status};

use crate::random_trees::{folder, inputs, leaves, shape};
use crate::support::{Diary, Solo, seeded};

fn faults(solo: &mut Solo) -> String {
    solo.engine.update().map(|report| report.to_string()).unwrap_or_default()
}

#[test]
fn small_file_that_asks_for_millions_of_calls_is_stopped_by_default() {
    let list = format!("[{}]", "0,".repeat(32));
    let main = format!(
        r#"Tree(vars: {{ "item": 0 }}, root: ForEach(list: {list}, item: Var("item"), child:
            ForEach(list: {list}, item: Var("item"), child: Subtree(tree: "thousand"))))"#
    );
    let ten_of = |node: &str| format!("Sequence([{}])", format!("{node},").repeat(10));
    let mut solo = Solo::among(&[
        ("main", &main),
        ("thousand", &ten_of(r#"Subtree(tree: "hundred")"#)),
        ("hundred", &ten_of(r#"Subtree(tree: "ten")"#)),
        ("ten", &ten_of(r#"Say(text: "")"#)),
    ]);
    solo.tick("");
    assert_eq!(solo.status, Status::Failure);
    let calls = solo.engine.take_commands().count();
    assert!((200_000..250_000).contains(&calls), "{calls}");
    assert!(faults(&mut solo).contains("more than 250000 nodes, which is the work limit"));
}

#[test]
fn items_of_lists_count_too_and_each_tick_starts_afresh() {
    let list = format!("[{}]", "1,".repeat(20));
    let pick = |score: &str| format!(r#"Pick(list: Var("xs"), into: Var("x"), score: "{score}")"#);
    let for_each = |child: &str| format!(r#"ForEach(list: Var("xs"), item: Var("x"), child: {child})"#);
    let roots = [
        pick("contains(xs, -it) ? 1 : 0"),
        for_each(&pick("it")),
        for_each(r#"If("!contains(xs, x + 1)")"#),
        for_each(r#"Set(var: Var("ys"), to: Var("xs"))"#),
    ];
    for root in roots {
        let mut solo =
            Solo::new(&format!(r#"Tree(vars: {{"xs": {list}, "ys": [0], "x": 0}}, root: {root})"#));
        for (limit, status) in [(27, Status::Success), (27, Status::Success), (24, Status::Failure)] {
            solo.engine.set_work_limit(limit);
            solo.tick("");
            assert_eq!(solo.status, status, "{root}");
        }
        assert!(faults(&mut solo).contains("more than 384 items of lists"), "{root}");
    }
}

#[test]
fn tick_may_run_exactly_as_many_nodes_as_the_limit() {
    let mut solo = Solo::new(r#"Sequence([Say(text: "a"), Say(text: "b"), Say(text: "c")])"#);
    solo.engine.set_work_limit(4);
    assert_eq!((solo.tick(""), solo.status), ("say a, say b, say c".into(), Status::Success));
    assert_eq!(faults(&mut solo), "");
    solo.engine.set_work_limit(3);
    assert_eq!((solo.tick(""), solo.status), ("say a, say b".into(), Status::Failure));
    assert!(faults(&mut solo).contains("more than 3 nodes"));
}

#[test]
fn no_fallback_runs_past_the_limit_but_halts_and_clean_ups_do() {
    let mut solo = Solo::new(
        r#"Tree(vars: { "item": 0 }, root: Fallback([
            Finally([
                Parallel([Job, ForEach(list: [1, 2, 3, 4], item: Var("item"), child: Say(text: "item"))]),
                Say(text: "tidy"),
            ]),
            Say(text: "instead"),
        ]))"#,
    );
    solo.engine.set_work_limit(7);
    for _ in 0..2 {
        assert_eq!(solo.tick(""), "start job, job 1, say item, say item, halt job, say tidy");
        assert_eq!(solo.engine.running_nodes(solo.id).count(), 0);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The agents of a page are at different places, so they reach the limit at different nodes or not at all.
    #[test]
    fn limit_is_each_agents_own_and_loses_no_halt(trees in [shape(), shape()], inputs in inputs(8), limit in 1..16_u32) {
        let [alone, together] = [false, true].map(|is_crowd| {
            let mut engine = Engine::new(leaves());
            _ = engine.load(&folder(&trees, ""));
            engine.set_work_limit(limit);
            let mut agents: Vec<(_, Diary)> = Vec::new();
            for on in &inputs {
                let group = sortie::GroupId::new(agents.len() as u64 + 1);
                let options = sortie::AgentOptions::new().with_group(group);
                agents.push((engine.spawn_with("main", &options).unwrap(), Diary::new()));
                if is_crowd {
                    engine.tick_all(agents.iter_mut().map(|(id, diary)| (*id, diary)), on, 1.0);
                } else {
                    agents.iter_mut().for_each(|(id, diary)| _ = engine.tick(*id, diary, on, 1.0));
                }
            }
            agents.iter_mut().for_each(|(id, diary)| _ = engine.despawn(*id, diary, ""));
            agents
        });
        prop_assert_eq!(&alone, &together);
        for (_, diary) in alone {
            let count = |prefix: &str| diary.iter().filter(|entry| entry.starts_with(prefix)).count();
            prop_assert_eq!(count("start"), count("end") + count("halt"));
            prop_assert_eq!(count("open"), count("close"));
            prop_assert!(count("try") <= count("say fin"));
        }
    }
}
