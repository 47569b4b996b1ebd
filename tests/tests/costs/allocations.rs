use sortie::{Action, AgentId, Context, Engine, Host, Leaf, Leaves, Sources};
use sortie_tests::heap;

struct Game;

impl Host for Game {
    type Agent<'a> = &'a mut u32;
    type World<'w> = ();
    type Command = u32;
}

#[derive(Leaf)]
struct Shout;

impl Action<Game> for Shout {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        **cx.agent += 1;
        let count = **cx.agent;
        cx.explain(|| format!("shout number {count}"));
        cx.command(count);
        true
    }
}

const EVERY_NODE: &str = r#"Tree(vars: {"n": 0, "mood": "calm"}, root: Parallel([
    Repeat(Shout),
    Retry(ForceFailure(ReactiveFallback([
        ReactiveSequence([Chance, Timeout(seconds: 0.3, child: Idle)]),
        Sequence([Cooldown(Add(var: Var("n"), amount: 1)), Every(Wait(seconds: 0.2)), Once(Set(var: Var("mood"), to: "cross"))]),
        Fallback([Invert(Compare(left: Var("n"), op: Less, right: 9)), ForceSuccess(Subtree(tree: "pick"))]),
    ]))),
]))"#;
const PICK: &str =
    "Tree(root: RandomChoice([Weighted(weight: 2, child: Fail), Race([Wait, Wait(seconds: 0.2)]), Succeed]))";

#[test]
fn steady_tick_allocates_nothing() {
    let mut engine = Engine::new(Leaves::new().action::<Shout>());
    _ = engine.load(&Sources::new().with("main", EVERY_NODE).with("pick", PICK));
    let ids: Vec<AgentId> =
        (0..300).map(|index| engine.spawn(if index % 5 == 0 { "pick" } else { "main" }).unwrap()).collect();
    let mut shouts = vec![0; ids.len()];
    let mut frame = || {
        assert_eq!(engine.update(), None);
        engine.tick_all(ids.iter().copied().zip(&mut shouts), &(), 0.1);
        ids.iter().zip(&mut shouts).for_each(|(&id, agent)| _ = engine.tick(id, agent, &(), 0.1));
        engine.set_var(ids[1], "n", 0.0).unwrap();
        engine.take_commands().count()
    };
    frame();
    let (commands, heap) = heap::measure(|| (0..100).map(|_| frame()).sum::<usize>());
    assert_eq!((commands, heap.allocations), (100 * 2 * 240, 0));
}

#[test]
fn steady_loop_over_a_list_that_it_changes_allocates_nothing() {
    let tree = r#"Tree(vars: {"x": 0, "xs": [1, 2, 3]}, root: ForEach(list: Var("xs"), item: Var("x"), child:
        Sequence([Pop(list: Var("xs")), Push(list: Var("xs"), value: Var("x")), Shout])))"#;
    let mut engine = Engine::new(Leaves::<Game>::new().action::<Shout>());
    _ = engine.load(&Sources::new().with("main", tree));
    let (id, mut shouts) = (engine.spawn("main").unwrap(), 0);
    let mut frame = || {
        engine.tick(id, &mut shouts, &(), 0.1);
        engine.take_commands().count()
    };
    (0..3).for_each(|_| _ = frame());
    let (commands, heap) = heap::measure(|| (0..100).map(|_| frame()).sum::<usize>());
    assert_eq!((commands, heap.allocations), (300, 0));
}

const EVERY_LATER_NODE: &str = r#"Tree(vars: {"n": 0, "x": 0, "xs": [1, 2, 3], "mood": OneOf(["calm", "cross"])}, shared: {"pot": 0}, root: Service(every: 0.2, up_to: 0.3, children: [
    Sequence([Send(event: "ping", value: Expr("shouts % 3"), to: Mates), Send(event: "ping", value: 1), Add(var: Var("pot"), amount: 1)]),
    Sequence([Push(list: Var("xs"), value: Var("n")), Pop(list: Var("xs")), SetRandom(var: Var("x"))]),
    On(event: "ping", into: Var("n"), within: 0.3, child: Shout),
    Repeat(times: "n + 2", child: Best([
        Scored(score: "x", child: Claim(key: Var("n"), slots: 2, child: Finally([Wait(seconds: 0.1, up_to: 0.3), Shout]))),
        Scored(score: "pot % 2 + 0.1", child: Switch(on: Var("mood"), children: [
            Case(is: "calm", child: Set(var: Var("mood"), to: "cross")),
            Sequence(resume: true, children: [
                While(when: "contains(xs, 1) || x < 2", child: ForEach(list: Var("xs"), item: Var("x"), child: RunLimit(times: 999, child: If("x >= 0")))),
                Set(var: Var("mood"), to: "calm"),
            ]),
        ])),
    ])),
]))"#;

#[test]
fn steady_tick_allocates_nothing_with_expressions_events_and_groups() {
    let leaves = Leaves::<Game>::new()
        .action::<Shout>()
        .fact(("shouts", ""), |shouts, _| **shouts)
        .event_with::<f32>(("ping", ""));
    let mut engine = Engine::new(leaves);
    _ = engine.load(&Sources::new().with("main", EVERY_LATER_NODE));
    let in_group = |index: u64| sortie::AgentOptions::new().with_group(sortie::GroupId::new(index / 8));
    let ids: Vec<AgentId> =
        (0..80).map(|index| engine.spawn_with("main", &in_group(index)).unwrap()).collect();
    let mut shouts = vec![0; ids.len()];
    // An inbox grows to the longest queue that it has held, so each is filled before measuring.
    ids.repeat(64).into_iter().for_each(|id| engine.send_with(id, "ping", 2).unwrap());
    let mut frame = || {
        engine.send_with(ids[0], "ping", 2).unwrap();
        engine.tick_all(ids.iter().copied().zip(&mut shouts), &(), 0.1);
        engine.take_commands().count()
    };
    // Queues and lists grow to their working size first.
    (0..1000).for_each(|_| _ = frame());
    let (commands, heap) = heap::measure(|| (0..100).map(|_| frame()).sum::<usize>());
    assert!(commands > 1000);
    assert_eq!(heap.allocations, 0);
}

#[test]
fn steady_tick_allocates_nothing_with_list_facts_copies_and_own_events() {
    let tree = r#"Tree(vars: {"n": 0, "xs": [1], "ys": [1], "mate": Entity(0)}, events: {"go": 0}, root: Sequence([
        Set(var: Var("xs"), to: Expr("upto(shouts % 9)")),
        ForEach(list: Expr("upto(3)"), item: Var("n"), child: Log("{n} of {xs}")),
        Pick(list: Expr("upto(99)"), into: Var("ys"), score: "count(upto(it % 5)) - claims(it)", top: "20 + shouts % 2"),
        Pick(list: Var("ys"), into: Var("n"), when: "it > 1", top: 5),
        Send(event: "go", value: Var("n"), to: Var("mate")),
        Shout,
        On(event: "go", child: Succeed),
    ]))"#;
    let leaves = Leaves::<Game>::new()
        .action::<Shout>()
        .fact(("shouts", ""), |shouts, _| **shouts)
        .list_fact_with(("upto", ""), |_, _, last: u8, list| list.extend(1..=last));
    let mut engine = Engine::new(leaves);
    assert!(engine.load(&Sources::new().with("main", tree)).problems.is_empty());
    let tied = |id| sortie::AgentOptions::new().with_entity(sortie::EntityId(id));
    let (ids, mut shouts) = ([0, 1].map(|id| engine.spawn_with("main", &tied(id)).unwrap()), [0; 2]);
    let mut frame = || {
        engine.send_with(ids[1], "go", 2).unwrap();
        engine.tick_all(ids.into_iter().zip(&mut shouts), &(), 0.1);
        engine.take_commands().count()
    };
    (0..20).for_each(|_| _ = frame());
    let (commands, heap) = heap::measure(|| (0..20).map(|_| frame()).sum::<usize>());
    assert_eq!((commands, heap.allocations), (40, 0));
}
