//! Random trees of all built-in nodes, with events, groups, a save and a reload.

use sortie::{AgentOptions, Context, Engine, EntityId, GroupId, Host, Leaf, Leaves, Sources, Status, Task};

use crate::dice::{Dice, Rule};
use crate::formulas::{NUMBER, VARS, VECTOR};
use crate::record::{Recorder, print};

pub(crate) struct Game;

impl Host for Game {
    type Agent<'a> = ();
    /// The value of the fact `heat`.
    type World<'w> = f32;
    type Command = u64;
}

/// Takes a random number of ticks.
#[derive(Leaf)]
struct Work;

impl Task<Game> for Work {
    type State = u64;

    fn start(&self, cx: &mut Context<Game>) -> u64 {
        (cx.random() * 5.0) as u64
    }

    fn tick(&self, left: &mut u64, _: &mut Context<Game>) -> Status {
        left.checked_sub(1).map_or(Status::Success, |fewer| (*left = fewer, Status::Running).1)
    }

    fn halt(&self, left: &mut u64, cx: &mut Context<Game>) {
        cx.command(*left);
    }
}

const PARENTS: &[&str] = &[
    "Sequence([@, @, @])",
    "Fallback([@, @])",
    "ReactiveSequence([@, @])",
    "ReactiveFallback([@, @])",
    "Parallel([@, @])",
    "Parallel(need: 1, children: [@, @, @])",
    "Race([@, @])",
    "RandomChoice([@, Weighted(weight: 2.5, child: @)])",
    r#"Best(every: 0.1, children: [Scored(score: "ramp(heat, 0, 9)", child: @), Scored(score: "n / 7", child: @)])"#,
    r#"Switch(on: Expr("floor(heat) % 3"), children: [Case(is: 0, child: @), Case(is: 1, child: @), @])"#,
    r#"Service(every: 0.1, up_to: 0.3, children: [Add(var: Var("n"), amount: 0.1), @])"#,
    r#"Finally([@, Add(var: Var("total"), amount: 1)])"#,
    "Invert(@)",
    "ForceSuccess(@)",
    "ForceFailure(@)",
    "Once(@)",
    "Repeat(times: 2, child: @)",
    "Retry(attempts: 3, child: @)",
    "RunLimit(times: 3, child: @)",
    "Timeout(seconds: 0.2, child: @)",
    "Cooldown(seconds: 0.3, child: @)",
    "Every(seconds: 0.25, child: @)",
    r#"While(when: "heat < 7", child: @)"#,
    r#"Claim(key: Expr("floor(n) % 2"), child: @)"#,
    r#"ForEach(list: Var("items"), item: Var("n"), child: @)"#,
    r#"On(event: "call", into: Var("who"), within: 0.2, child: @)"#,
];

const LEAVES: &[&str] = &[
    "Work",
    "Work",
    "Idle",
    "Succeed",
    "Fail",
    "Chance",
    "Wait(seconds: 0.1, up_to: 0.4)",
    r#"If("sqrt(abs(n)) * heat < total + 3")"#,
    r#"Compare(left: Var("n"), op: Less, right: 3)"#,
    r#"Add(var: Var("n"), amount: 0.7)"#,
    r#"Set(var: Var("at"), to: Expr("normalize(lerp(at, vec(heat, n, 1), 0.3))"))"#,
    r#"SetRandom(var: Var("n"), max: 9)"#,
    r#"Push(list: Var("items"), value: Expr("length(at) + time"))"#,
    r#"Pop(list: Var("items"), into: Var("n"))"#,
    r#"Clear(list: Var("items"))"#,
    r#"Send(event: "call", value: Var("who"), to: Mates)"#,
    r#"If("(#) < (#)")"#,
    r#"Set(var: Var("m"), to: Expr("(#)"))"#,
    r#"Set(var: Var("at"), to: Expr("$"))"#,
    r#"Pick(list: Var("items"), into: Var("m"), score: Expr("it * (#)"), top: 2)"#,
    r#"Log("it is {#} at {$}")"#,
    "SUB",
];

fn trees(dice: &mut Dice) -> Sources {
    let mut tree = |depth, call: &str| {
        let nodes = dice.expand("@", &[Rule { mark: '@', nestings: PARENTS, ends: LEAVES }], depth);
        let root = dice.expand(&nodes, &[NUMBER, VECTOR], 2).replace("SUB", call);
        format!(r#"Tree(vars: {{{VARS}, "who": NoEntity}}, shared: {{"total": 0}}, root: {root})"#)
    };
    Sources::new()
        .with("main", tree(4, r#"Subtree(tree: "sub", args: {"n": Var("n")})"#))
        .with("sub", tree(2, "Work"))
}

pub(crate) fn play(seed: u64, record: &mut Recorder) {
    print(&format!("game {seed}"));
    let mut dice = Dice::new(seed);
    let leaves = Leaves::<Game>::new()
        .task::<Work>()
        .fact(("heat", "How hot it is."), |(), heat| *heat)
        .event_with::<Option<EntityId>>(("call", "Somebody calls."));
    let mut engine = Engine::new(leaves).with_seed(seed);
    print(&engine.load(&trees(&mut dice)).summary());
    // Seventy agents fill more than one page. A few are traced, and the printed save covers the rest.
    let options = (0..70).map(|nth| {
        AgentOptions::new().with_group(GroupId::new(nth % 3)).with_interval((nth / 60) as f64 * 0.1)
    });
    let agents: Vec<_> =
        options.map(|options| engine.spawn_with("main", &options).expect("its tree is sound")).collect();
    engine.observe([agents[0], agents[3], agents[69]]);
    engine.set_profiling(true);
    for tick in 0..24 {
        let (heat, called) = (dice.below(100) as f32 / 10.0, GroupId::new(dice.below(6) as u64));
        engine.send_with(called, "call", EntityId(u64::MAX - tick)).expect("it is declared");
        engine.tick_all(agents.iter().map(|&agent| (agent, ())), &heat, 0.05);
        record.traces(&mut engine);
        print(&format!("{:?}", engine.take_commands().collect::<Vec<_>>()));
        if tick % 12 == 11 {
            record.profile(&engine);
            let save = serde_json::to_string(&engine.snapshot()).expect("any snapshot can be saved");
            print(&save);
            _ = engine.load(&trees(&mut dice));
            print(
                &engine
                    .restore(&serde_json::from_str(&save).expect("it is whole"))
                    .expect("it is sound")
                    .summary(),
            );
        }
    }
}
