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
    engine.load(&Sources::new().with("main", EVERY_NODE).with("pick", PICK));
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
