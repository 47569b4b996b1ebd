//! A value that cannot be had fails its node and is reported. Numbers compare as a designer expects.

use sortie::{Action, Context, Engine, Input, Leaf, Leaves, Status, Task, Value, VarValue};

use crate::random_trees;
use crate::support::{Diary, Game, Solo, sources};

#[derive(Clone, Copy, Debug, PartialEq, VarValue)]
enum Role {
    Miner,
    Smith,
}

/// Writes its goal in the diary on each tick.
#[derive(Leaf)]
struct WalkTo {
    goal: Input<f64>,
}

impl Task<Game> for WalkTo {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<Game>) -> Status {
        let goal = cx.get(self.goal);
        cx.agent.push(format!("walk to {goal}"));
        Status::Running
    }

    fn halt(&self, (): &mut (), cx: &mut Context<Game>) {
        cx.agent.push("stop".into());
    }
}

/// Writes a role in the diary.
#[derive(Leaf)]
struct Hire {
    role: Input<Role>,
}

impl Action<Game> for Hire {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        let role = cx.get(self.role);
        cx.agent.push(format!("hire {role:?}"));
        true
    }
}

fn leaves() -> Leaves<Game> {
    random_trees::leaves()
        .task::<WalkTo>()
        .action::<Hire>()
        .fact_with(("count_of", ""), |_, _, role: Role| f64::from(role as u8))
        .event_with::<sortie::Symbol>(("word", ""))
        .event_with::<Role>(("promote", ""))
}

const VARS: &str = r#"{
    "route": [4, 5], "i": 2, "hp": 0, "most": 0, "out": 7, "word": "odd", "words": ["odd"],
    "mood": OneOf(["calm", "angry"]),
}"#;

fn solo(root: &str) -> Solo {
    Solo::with(leaves(), &format!("Tree(vars: {VARS}, root: {root})"))
}

/// Ticks once, and returns the one fault that the report must have.
#[track_caller]
fn fault_of(solo: &mut Solo) -> String {
    let before = solo.engine.vars(solo.id);
    assert_eq!((solo.tick(""), solo.status), (String::new(), Status::Failure));
    assert_eq!(solo.engine.vars(solo.id), before);
    let faults = solo.engine.update().expect("there is a fault to report").faults;
    assert_eq!(faults.len(), 1);
    faults[0].message.clone()
}

#[test]
fn node_that_meets_a_fault_fails_and_writes_nothing() {
    for (root, words) in [
        (r#"Set(var: Var("out"), to: Expr("route[i]"))"#, "i = 2"),
        (r#"Set(var: Var("out"), to: Expr("route[hp - 1]"))"#, "hp = 0"),
        (r#"Set(var: Var("out"), to: Expr("hp / most"))"#, "hp (0) / most (0)"),
        (r#"Add(var: Var("out"), amount: Expr("sqrt(hp - 1)"))"#, "sqrt"),
        (r#"If("route[i] >= 0")"#, "i = 2"),
        (r#"While(when: "route[i] == 0", child: Job)"#, "i = 2"),
        (r#"Wait(seconds: "hp / most")"#, "most (0)"),
        (r#"WalkTo(goal: "route[i]")"#, "i = 2"),
        (r#"Set(var: Var("mood"), to: Var("word"))"#, "odd"),
        (r#"Pop(list: Var("words"), into: Var("mood"))"#, "odd"),
        (r#"ForEach(list: Var("words"), item: Var("mood"), child: Job)"#, "odd"),
        (r#"If("count_of(word) == 0")"#, "odd"),
        (r#"Hire(role: Expr("word"))"#, "odd"),
        (r#"Send(event: "promote", value: Var("word"))"#, "odd"),
    ] {
        let mut solo = solo(root);
        let lists = solo.engine.lists(solo.id);
        let before = solo.engine.vars(solo.id);
        let diary = solo.tick("");
        assert!(solo.status == Status::Failure && ["", "stop"].contains(&diary.as_str()), "{root}: {diary}");
        assert_eq!((solo.engine.vars(solo.id), solo.engine.lists(solo.id)), (before, lists), "{root}");
        let report = solo.engine.update().unwrap_or_else(|| panic!("{root} has no report"));
        assert!(matches!(&report.faults[..], [fault] if fault.message.contains(words)), "{root}: {report}");
    }
}

#[test]
fn event_with_a_strange_word_is_a_fault_or_is_refused() {
    let mut solo = solo(r#"On(event: "word", into: Var("mood"), child: Job)"#);
    let odd = sortie::Symbol::new("odd").unwrap();
    solo.engine.send_with(solo.id, "word", odd).unwrap();
    assert!(fault_of(&mut solo).contains("odd"));
    assert!(solo.engine.send_with(solo.id, "promote", odd).unwrap_err().to_string().contains("odd"));
}

#[test]
fn branch_that_is_not_worked_out_meets_no_fault() {
    for when in [
        "i >= count(route) || route[i] > 0",
        "!(i < 2 && route[i] > 0)",
        "i < 2 ? route[i] > 0 : true",
        "hp / most != 1",
    ] {
        let mut solo = solo(&format!(r#"If("{when}")"#));
        assert_eq!((solo.statuses(1).as_str(), solo.engine.faults().count()), ("S", 0), "{when}");
    }
}

#[test]
fn running_task_that_meets_a_fault_is_halted_and_the_tree_goes_on() {
    let mut solo = solo(r#"Fallback([WalkTo(goal: "route[hp]"), Say(text: "lost")])"#);
    assert_eq!(solo.tick(""), "walk to 4");
    solo.engine.set_var(solo.id, "hp", 9).unwrap();
    assert_eq!(solo.tick(""), "stop, say lost");
}

#[test]
fn fault_is_reported_once_for_its_place_and_counted_for_all_agents() {
    let mut solo = solo(r#"If("route[i] > 0")"#);
    let ids: Vec<_> = (0..100).map(|_| solo.engine.spawn("main").unwrap()).collect();
    // Every other agent is healthy.
    ids.iter().step_by(2).for_each(|&id| solo.engine.set_var(id, "i", 0).unwrap());
    let mut diaries = vec![Diary::new(); ids.len()];
    let mut tick_all =
        |engine: &mut Engine<Game>| engine.tick_all(ids.iter().copied().zip(&mut diaries), "", 1.0);
    tick_all(&mut solo.engine);
    let report = solo.engine.update().unwrap();
    assert_eq!((report.faults[0].count, report.faults[0].agent), (50, ids[1]));
    assert!(report.to_string().contains("main.ron:4:"), "{report}");
    tick_all(&mut solo.engine);
    assert!(solo.engine.update().is_none());
    assert_eq!(Vec::from_iter(solo.engine.faults().map(|fault| fault.count)), [100]);
    _ = solo.reload("Idle");
    assert_eq!(solo.engine.faults().count(), 0);
}

#[test]
fn fault_that_can_be_seen_at_load_is_an_error() {
    for to in ["0 / 0", "list[5]", "vec(0, sqrt(-1), 0).y"] {
        let tree = format!(
            r#"Tree(params: {{"list": [1]}}, vars: {{"out": 0}}, root: Set(var: Var("out"), to: Expr("{to}")))"#
        );
        assert!(sortie::check(&sources(&[("main", &tree)]), leaves().manifest()).has_errors(), "{to}");
    }
}

#[test]
fn game_cannot_set_a_number_that_a_var_would_not_hold() {
    let mut solo = solo("Idle");
    assert!(solo.engine.set_var(solo.id, "out", f64::NAN).is_err());
    assert!(solo.engine.set_var(solo.id, "out", (1_u64 << 53) + 1).is_err());
    assert!(solo.engine.set_list(solo.id, "route", [1.0, f64::NAN]).is_err());
    assert!(solo.engine.send_with(solo.id, "ping", f32::NAN).is_err());
    assert!(solo.engine.spawn_with("main", &sortie::AgentOptions::new().with_var("out", f64::NAN)).is_err());
    assert_eq!(solo.var("out"), "7");
    solo.engine.set_var(solo.id, "out", 1_u64 << 53).unwrap();
}

#[test]
fn cooldown_by_time_fires_as_often_after_a_year_as_on_the_first_day() {
    let fires_from = |day: f64| {
        let mut solo = solo(r#"Sequence([If("time >= out"), Set(var: Var("out"), to: Expr("time + 0.1"))])"#);
        solo.step("", day * 86_400.0 + 10.0);
        (0..3600).filter(|_| (solo.step("", 1.0 / 60.0), solo.status).1 == Status::Success).count()
    };
    assert_eq!([0.0, 7.0, 30.0, 365.0].map(fires_from), [600; 4]);
}

#[test]
fn floor_and_an_index_agree_with_equality_about_what_is_whole() {
    let mut solo = solo(
        r#"Sequence([
            Repeat(times: 10, child: Add(var: Var("hp"), amount: 0.1)),
            If("hp == 1 && floor(hp) == 1 && ceil(hp) == 1 && route[hp] == 5 && 1000000.01 < hp + 999999.03"),
        ])"#,
    );
    assert_eq!(solo.statuses(10), "RRRRRRRRRS");
}

#[test]
fn for_each_visits_the_items_that_it_began_with() {
    let mut solo = solo(
        r#"ForEach(list: Var("route"), item: Var("i"), child: Sequence([
            Pop(list: Var("route")), Set(var: Var("hp"), to: Expr("hp * 10 + i")), Wait(seconds: 1),
        ]))"#,
    );
    solo.engine.set_list(solo.id, "route", [1, 2, 3, 4]).unwrap();
    assert_eq!(solo.statuses(5), "RRRRS");
    assert_eq!(solo.engine.var(solo.id, "hp").unwrap(), Value::Number(1234.0));
}

#[test]
#[should_panic = "`a`"]
fn second_fact_of_one_name_is_refused() {
    _ = leaves().fact(("a", ""), |_, _| true);
}
