use proptest::prelude::*;
use proptest::sample::select;
use sortie::{AgentId, Engine, GroupId};

use crate::random_trees::{Shape, folder, inputs, leaves, shape};
use crate::support::{Diary, Game, engine, seeded, sources};

type Tick = fn(&mut Engine<Game>, Vec<(AgentId, &mut Diary)>, &str);

const WAYS: &[Tick] = &[
    |engine, agents, on| agents.into_iter().for_each(|(id, diary)| _ = engine.tick(id, diary, on, 1.0)),
    |engine, agents, on| engine.tick_all(agents, on, 1.0),
    // Agents move between the two ways as the inputs change.
    |engine, agents, on| {
        for (nth, (id, diary)) in agents.into_iter().enumerate() {
            match (nth + on.len()) % 3 {
                0 => engine.tick_all([(id, diary)], on, 1.0),
                _ => _ = engine.tick(id, diary, on, 1.0),
            }
        }
    },
    #[cfg(feature = "threads")]
    |engine, agents, on| engine.par_tick_all(agents, on, 1.0),
];

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn crowd_gives_each_agent_the_trace_that_it_has_alone(trees in [shape(), shape()], later in [shape(), shape()], inputs in inputs(14), stride in 1..150_usize) {
        let results = WAYS.iter().map(|tick| {
            let mut engine = Engine::new(leaves());
            _ = engine.load(&folder(&trees, ""));
            let ids: Vec<AgentId> = (0..151).map(|index| engine.spawn(if index % 7 == 0 { "sub" } else { "main" }).unwrap()).collect();
            [0, 75, 150].into_iter().zip(0..).for_each(|(index, id)| engine.set_entity(ids[index], sortie::EntityId(id)).unwrap());
            for (index, &id) in ids.iter().enumerate().skip(stride % 3 * 20) {
                engine.set_group(id, GroupId::new((index % [9, 2, 30][stride / 3 % 3]) as u64)).unwrap();
                engine.set_interval(id, if index % 11 == 0 { 2.5 } else { 0.0 }).unwrap();
            }
            let mut diaries = vec![Diary::new(); ids.len()];
            let mut places = Vec::new();
            for (step, on) in inputs.iter().enumerate() {
                crate::properties::ping(&mut engine, on);
                // Agents that sit out some ticks fall out of step with their neighbours.
                let mut agents: Vec<_> = ids.iter().copied().zip(&mut diaries).enumerate().filter(|(index, _)| step % 3 == 0 || index % (step + 2) > 0).collect();
                agents.sort_by_key(|(index, _)| index * stride % 151);
                tick(&mut engine, agents.into_iter().map(|(_, agent)| agent).collect(), on);
                let counts = engine.census().into_iter().flat_map(|census| census.nodes).map(|node| node.running);
                places.push(counts.chain(engine.running_nodes(ids[step])).collect::<Vec<_>>());
                // It may take a claim along.
                engine.set_group(ids[stride * step % 151], GroupId::new(step as u64 % 3)).unwrap();
                if step == 8 {
                    _ = engine.load(&folder(&[trees[0].clone(), later[1].clone()], ""));
                }
            }
            (diaries, places, engine.take_commands().collect::<Vec<_>>(), engine.snapshot())
        });
        let results: Vec<_> = results.collect();
        prop_assert!(results.iter().all(|result| *result == results[0]));
    }
}

/// A tree whose first branch uses the group, and whose later branches do not.
fn tree_with_tail() -> impl Strategy<Value = Shape> {
    let roots = &[
        "ReactiveFallback([",
        "ReactiveFallback([",
        "ReactiveSequence([",
        "Sequence([",
        "Fallback([",
        "Service(every: 2, children: [",
        r#"Switch(on: Expr("a ? 0 : 1"), children: ["#,
    ][..];
    let turns = &[
        r#"Set(var: Var("pot"), to: Expr("(pot + n) % 7"))"#,
        r#"Claim(key: "door", slots: 3, child: Job(id: "door", ticks: 2))"#,
        r#"Claim(key: "gate", slots: 9, among: Everyone, child: Job(id: "gate", ticks: 2))"#,
        r#"Sequence([If("pot < 3"), Chance, Send(event: "ping", value: 1), On(event: "ping", child: Fail)])"#,
        r#"Sequence([Chance, Chance, Send(event: "ping", value: Var("n"), to: Mates), Fail])"#,
        r#"Sequence([Set(var: Var("pot"), to: Expr("(pot + 1) % 50")), If("pot == 1"), Send(event: "ping", value: 2, to: Mates)])"#,
        r#"Sequence([Set(var: Var("pot"), to: Expr("(pot + 1) % 50")), If("pot == 1"), Become(tree: "sub")])"#,
    ][..];
    let ends = &[r#"Say(text: "end")"#, r#"Sequence([Chance, Chance, Become(tree: "main")])"#][..];
    let tails = prop::collection::vec(shape().prop_map(Shape::without_group), 1..4);
    (select(roots), select(turns), prop::option::of(shape()), tails, select(ends), any::<bool>()).prop_map(
        |(root, turn, more, mut tail, end, is_wrapped)| {
            let open = if root.contains("Sequence") { "Fallback([" } else { "Sequence([" };
            let head = Shape::composite(open, [Shape::leaf(turn)].into_iter().chain(more).collect());
            tail.push(Shape::leaf(end));
            if is_wrapped || root.contains("children") {
                tail = vec![Shape::composite("Sequence([", tail)];
            }
            Shape::composite(root, [vec![head], tail].concat())
        },
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn tails_are_ticked_later_to_the_same_effect(mut trees in [tree_with_tail(), tree_with_tail()], later in tree_with_tail(), inputs in inputs(14), stride in 1..70_usize, group_size in select(&[0, 0, 2, 9, 30, 66][..])) {
        let before = folder(&trees, "");
        trees[0] = later;
        let results = WAYS.iter().map(|tick| {
            let mut engine = Engine::new(leaves());
            _ = engine.load(&before);
            let ids: Vec<AgentId> = (0..71).map(|index| engine.spawn(if index % 20 == 0 { "sub" } else { "main" }).unwrap()).collect();
            // The first three stay in the common group.
            for (index, &id) in ids.iter().enumerate().skip(3).filter(|_| group_size > 0) {
                engine.set_group(id, GroupId::new((1 + (index - 3) / group_size) as u64)).unwrap();
            }
            let mut steps = Vec::new();
            for (step, on) in inputs.iter().enumerate() {
                crate::properties::ping(&mut engine, on);
                // The last five are passed for a second time.
                let mut diaries = vec![Diary::new(); ids.len() + 5];
                tick(&mut engine, (0..).map(|nth| ids[nth * stride % 71]).zip(&mut diaries).collect(), on);
                steps.push((diaries, engine.take_commands().collect::<Vec<_>>(), engine.snapshot()));
                if step == 8 {
                    _ = engine.load(&folder(&trees, ""));
                }
            }
            steps
        });
        let results: Vec<_> = results.collect();
        prop_assert!(results.iter().all(|result| *result == results[0]));
    }
}

#[test]
fn commands_come_out_in_agent_order_across_trees_and_switches() {
    for tick in WAYS {
        let mut engine = engine(&[
            ("a", r#"Sequence([Say(text: "1"), Become(tree: "b"), Job])"#),
            ("b", r#"Sequence([Say(text: "3"), Say(text: "4")])"#),
        ]);
        let ids = ["a", "b", "a"].map(|tree| engine.spawn(tree).unwrap());
        let mut diaries = [(); 3].map(|()| Diary::new());
        tick(&mut engine, ids.into_iter().zip(&mut diaries).rev().collect(), "");
        let expected = [(2, "1"), (2, "halt job"), (1, "3"), (1, "4"), (0, "1"), (0, "halt job")];
        assert_eq!(
            engine.take_commands().collect::<Vec<_>>(),
            expected.map(|(agent, text)| (ids[agent], text.to_owned()))
        );
        assert!(ids.iter().all(|&id| engine.tree(id).unwrap().tree() == "b"));
    }
}

#[test]
fn duplicate_that_changes_its_tree_sends_in_its_turn() {
    let listen = r#"ReactiveFallback([On(event: "bell", child: Say(text: "heard")), Job])"#;
    let first = r#"Tree(shared: {"pot": 0}, root: Sequence([Add(var: Var("pot"), amount: 1), Become(tree: "ring")]))"#;
    for (to, listeners_group) in [(r#"Expr("nth(1)")"#, GroupId::COMMON), ("Mates", GroupId::new(7))] {
        let ring = format!(r#"Send(event: "bell", to: {to})"#);
        for tick in WAYS {
            let mut engine = Engine::new(leaves());
            _ = engine.load(&sources(&[("listen", listen), ("first", first), ("ring", &ring)]));
            // The last two are never passed, so the others' pages wait for them.
            let [listener, ringer, ..] =
                ["listen", "first", "listen", "first"].map(|tree| engine.spawn(tree).unwrap());
            engine.set_entity(listener, sortie::EntityId(1)).unwrap();
            engine.set_group(listener, listeners_group).unwrap();
            engine.set_group(ringer, GroupId::new(7)).unwrap();
            let heard = [&[listener, ringer, ringer][..], &[listener]].map(|ids| {
                let mut diaries = vec![Diary::new(); ids.len()];
                tick(&mut engine, ids.iter().copied().zip(&mut diaries).collect(), "");
                diaries[0].join(", ")
            });
            assert_eq!(heard, ["start job, job 1", "say heard, halt job"], "{to}");
        }
    }
}

#[test]
fn crowd_skips_the_gone_and_ticks_a_duplicate_twice() {
    for tick in WAYS {
        let mut engine = engine(&[("main", "Job")]);
        let [gone, twice] = [(); 2].map(|()| engine.spawn("main").unwrap());
        engine.despawn(gone, &mut Diary::new(), "");
        let mut diaries = [(); 3].map(|()| Diary::new());
        tick(&mut engine, [twice, gone, twice].into_iter().zip(&mut diaries).collect(), "");
        assert_eq!(diaries.map(|diary| diary.join(", ")), ["start job, job 1", "", "job 2"]);
    }
}
