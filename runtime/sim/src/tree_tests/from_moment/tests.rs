use std::sync::Arc;

use sortie::control::Decorator;
use sortie::dynamic::Behaviour;
use sortie::{
    Context, Declaration, Engine, Host, Leaf, Leaves, NodeKind, SettingDeclaration, Sources, Status, Trace,
    Var,
};

use super::record;

/// The world is the number of the tick.
struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = u32;
    type Command = ();
}

/// Fails from tick 20 on.
#[derive(Leaf)]
struct ByDay;

impl Decorator<Game> for ByDay {
    type State = ();

    fn before(&self, (): &mut (), cx: &mut Context<Game>) -> Option<Status> {
        (*cx.world >= 20).then_some(Status::Failure)
    }
}

/// The test of each of an agent's first 40 ticks, made from the last five.
fn tests_of(root: &str) -> Vec<Result<String, String>> {
    let mut leaves = Leaves::<Game>::new()
        .decorator::<ByDay>()
        .fact(("health", ""), |(), tick| 1.0 - *tick as f32 / 40.0)
        .event_with::<f32>(("noise", ""));
    let look =
        Declaration::new("Look", NodeKind::Action).with_setting(SettingDeclaration::of::<Var<f64>>("into"));
    let looks = leaves.declare(look, |settings| {
        let into: Var<f64> = settings.get("into")?;
        Ok(Behaviour::<Game>::action(move |cx| {
            cx.set(into, f64::from(*cx.world / 10));
            true
        }))
    });
    looks.unwrap();
    let mut engine = Engine::new(leaves).with_seed(5);
    _ = engine.load(
        &Sources::new()
            .with("guard", format!(r#"Tree(vars: {{"seen": 0, "heard": 0, "laps": 0}}, root: {root})"#)),
    );
    let (agent, mut traces) = (engine.spawn("guard").unwrap(), Vec::<Arc<Trace>>::new());
    engine.observe([agent]);
    let test_of = |tick: u32| {
        if tick == 3 {
            engine.send_with(agent, "noise", 7.0).unwrap();
        } else if tick == 35 {
            [1.0, 2.0].into_iter().for_each(|noise| engine.send_with(agent, "noise", noise).unwrap());
        }
        engine.tick(agent, (), &tick, 0.25);
        traces.extend(engine.take_traces().map(Arc::new));
        record(&traces[traces.len().saturating_sub(5)..], engine.leaves().manifest())
    };
    (0..40).map(test_of).collect()
}

#[test]
fn facts_events_and_outputs_are_replayed_with_no_branch_scripted() {
    let tests = tests_of(
        r#"ReactiveSequence([Look(into: Var("seen")), ReactiveFallback([
            While(name: "Flee", when: "health < 0.3", child: Idle(name: "Run")),
            While(name: "Fight", when: "seen == 2", child: Idle(name: "Hit")),
            On(name: "Check", event: "noise", into: Var("heard"), child: Idle(name: "Walk")),
            Idle(name: "Stand"),
        ])])"#,
    );
    let tests: Vec<String> = tests.into_iter().map(Result::unwrap).collect();
    assert!(tests.iter().all(|test| !test.contains("script")));
    for (tick, part) in [
        (3, r#"vars: { "heard": 7 }"#),
        (15, r#"send: { "noise": 7 }"#),
        (20, r#"write: { "Look.into": 2 }"#),
        (29, r#""health": 0.275"#),
        (29, "guard goes from Hit to Run"),
    ] {
        assert!(tests[tick].contains(part), "{}", tests[tick]);
    }
}

#[test]
fn every_tick_of_a_tree_with_a_past_can_be_made_a_test() {
    let tests = tests_of(
        r#"Fallback([
            Cooldown(seconds: 4, child: Timeout(seconds: 1, child: Idle)),
            Sequence([
                Chance(probability: 0.8),
                Wait(seconds: 0.5),
                Repeat(times: 2, child: Add(var: Var("laps"), amount: 1)),
                RandomChoice([Wait(seconds: 2), Wait(seconds: 1), Fail]),
            ]),
        ])"#,
    );
    assert_eq!(tests.iter().enumerate().find(|(_, test)| test.is_err()), None);
}

#[test]
fn jobs_and_choices_that_depend_on_earlier_ticks_do_not_stop_a_test() {
    let tests = tests_of(
        r#"Service(every: 0.75, children: [Look(into: Var("seen")), Parallel([Succeed, Best(margin: 0.2, children: [
            Scored(score: "health", child: Idle(name: "Work")),
            Scored(score: "1 - health + seen / 100", child: Idle(name: "Rest")),
        ])])])"#,
    );
    let tests: Vec<String> = tests.into_iter().map(Result::unwrap).collect();
    let change = tests.iter().position(|test| test.contains("Rest")).unwrap();
    assert!(
        tests[change].contains(r#"running: ["Rest"]"#) && !tests[change].contains("Best"),
        "{}",
        tests[change]
    );
}

#[test]
fn games_own_decorator_is_scripted_to_do_as_it_did() {
    let tests = tests_of(r#"ReactiveFallback([ByDay(Idle(name: "Work")), Idle(name: "Sleep")])"#);
    let test = tests[20].as_ref().unwrap();
    for part in [r#""ByDay": "1" }, running: ["Work"]"#, r#""ByDay": "F" }, running: ["Sleep"]"#] {
        assert!(test.contains(part), "{test}");
    }
    assert_eq!(tests.iter().find(|test| test.is_err()), None);
}

#[test]
fn several_events_of_one_tick_and_faults_are_replayed() {
    let tests = tests_of(
        r#"Fallback([
            On(event: "noise", into: Var("heard"), child: Add(var: Var("laps"), amount: Var("heard"))),
            Set(var: Var("seen"), to: Expr("laps / laps")),
        ])"#,
    );
    for (tick, part) in [(1, "faults: [\"the value is not a number"), (35, r#""laps": 10"#)] {
        let test = tests[tick].as_ref().unwrap();
        assert!(test.contains(part) && !test.contains("script"), "{test}");
    }
}

#[test]
fn root_that_depends_on_the_past_is_refused_and_not_scripted_away() {
    assert!(tests_of("Once(Succeed)")[20].as_ref().unwrap_err().contains("what Once does"));
}
