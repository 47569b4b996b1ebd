//! Expressions, facts, lists and typed vars, as a game and a designer meet them.

use rand::RngExt;
use rand::seq::SliceRandom;
use sortie::kit::{self, Rig};
use sortie::{
    Action, AgentOptions, Context, Engine, Input, Leaf, Leaves, ListInput, ListVar, Manifest, Severity,
    Source, Status, Symbol, TreeCall, Value, Var, VarValue,
};

use crate::random_trees;
use crate::support::{Game, Solo, sources};

#[derive(Clone, Copy, Debug, PartialEq, VarValue)]
enum Mood {
    Calm,
    OnEdge,
}

/// Flips a mood, counts, and moves a point.
#[derive(Leaf)]
struct Stir {
    #[setting(default = Var("mood"))]
    mood: Var<Mood>,
    #[setting(default = 1)]
    times: Input<u32>,
    at: Option<Var<glam::Vec2>>,
    #[setting(default = crate::support::Gait::Run)]
    gait: crate::support::Gait,
}

impl Action<Game> for Stir {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.set(self.mood, if cx.get(self.mood) == Mood::Calm { Mood::OnEdge } else { Mood::Calm });
        self.at.into_iter().for_each(|at| cx.set(at, cx.get(at) * 2.0));
        let entry = format!("stir {} {:?}", cx.get(self.times), self.gait);
        cx.agent.push(entry);
        true
    }
}

/// Adds the items of one list to another, last first.
#[derive(Leaf)]
struct Reverse {
    from: ListInput<f32>,
    onto: ListVar<f32>,
}

impl Action<Game> for Reverse {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        let items: Vec<f32> = cx.items(self.from).rev().collect();
        items.into_iter().all(|item| cx.push(self.onto, item))
    }
}

fn leaves() -> Leaves<Game> {
    random_trees::leaves()
        .action::<Stir>()
        .action::<Reverse>()
        .fact(("feeling", "How it feels."), |_, _| Mood::OnEdge)
        .list_fact(("moods", "How it has felt."), |_, _, list| list.push(Mood::Calm))
        .fact(("boom", "Must not be read."), |_, _| -> bool { panic!("it was read") })
        .fact_with(("sum", "Adds two numbers.", "m"), |_, _, (a, b): (f32, u8)| a + f32::from(b))
}

fn solo(root: &str) -> Solo {
    Solo::with(leaves(), root)
}

const HEAD: &str = r#"Tree(params: {"p": 2}, vars: {"n": 0, "mood": OneOf(["calm", "on_edge"]), "word": "", "xs": [1, 2]}, root: "#;

/// The one error of `root`, or else its one warning that is not about an unused name. `^` marks its place.
#[track_caller]
fn problem(root: &str, severity: Severity, words: &[&str]) {
    let marked = if root.starts_with("Tree") { root.to_owned() } else { format!("{HEAD}{root})") };
    let part = r#"Tree(vars: {"w": "", "m": OneOf(["calm"])}, root: Idle)"#;
    let found =
        sortie::check(&sources(&[("main", &marked.replace('^', "")), ("part", part)]), leaves().manifest());
    let found: Vec<_> = found.iter().filter(|problem| !problem.message.starts_with("unused")).collect();
    assert_eq!(found.len(), 1, "{root}\n{found:#?}");
    let shown = found[0].to_string();
    assert_eq!((found[0].severity, found[0].span.start), (severity, marked.find('^').unwrap()), "{shown}");
    assert!(words.iter().all(|word| shown.contains(word)), "{words:?} in\n{shown}");
}

#[test]
fn mistakes_are_errors_at_their_place_with_the_fix() {
    let cases: &[(&str, &[&str])] = &[
        (r#"If("n < 1 ^and a")"#, &["&&"]),
        (r#"If("\u{6e} <\t1 && ^feelin == 'calm'")"#, &["`feeling`"]),
        (r##"If(r#"n < ^nn"#)"##, &["unknown"]),
        (r#"If("mood == ^'clam'")"#, &["calm"]),
        (r#"If("feeling == ^'angry'")"#, &["angry"]),
        (r#"Set(var: Var("mood"), to: ^"clam")"#, &["unknown word `clam`", "did you mean `calm`?"]),
        (r#"Set(var: Var("mood"), to: Expr("a ? 'calm' : ^'cross'"))"#, &["cross"]),
        (r#"Compare(left: ^"clam", right: Var("mood"))"#, &["did you mean `calm`?"]),
        (r#"Switch(on: Var("mood"), children: [Case(is: ^"clam", child: Idle)])"#, &["did you mean `calm`?"]),
        (r#"Switch(on: Var("n"), children: [Case(is: ^true, child: Idle)])"#, &["expected number"]),
        (r#"Switch(on: Var("n"), children: [^Idle, Case(is: 1, child: Idle)])"#, &["only the last child"]),
        (r#"Set(var: Var("n"), to: ^"n + 1")"#, &["Expr(\"n + 1\")"]),
        (r#"Set(var: Var("n"), to: ^"3")"#, &["expected a number"]),
        (r#"Tree(vars: {"xs": [1, ^"2"]}, root: Idle)"#, &["expected a number"]),
        (r#"Set(var: ^Expr("n"), to: 1)"#, &["needs a `Var`, not an expression"]),
        (r#"Set(var: Var("xs"), to: ^1)"#, &["expected a list"]),
        (r#"Set(var: Var("n"), to: Var(^"xs"))"#, &["expected number", "list of number"]),
        (r#"Set(var: Var("xs"), to: Expr("^n"))"#, &["needs a list, but `n` is a number"]),
        (r#"Reverse(from: Expr("^moods"), onto: Var("xs"))"#, &["needs a list of number", "list of symbol"]),
        (r#"Pick(list: Var("xs"), into: Var(^"word"))"#, &["expected number"]),
        (r#"Pick(list: Var("xs"), into: Var("n"), when: "^it")"#, &["needs a bool, but `it` is a number"]),
        (r#"Pick(list: Var("xs"), into: Var("n"), top: "^it")"#, &["only in the `when` and `score`"]),
        (r#"Pick(list: Var("xs"), into: Var("n"), top: ^0)"#, &["at least 1"]),
        (r#"Pick(list: Var(^"ys"), into: Var("n"), score: "it")"#, &["unknown var `ys`"]),
        (r#"Pick(list: Expr("moods"), into: Var("mood"), when: "it == ^'clam'")"#, &["calm"]),
        (r#"Wait(seconds: Var(^"feeling"))"#, &["is a fact"]),
        (r#"Wait(seconds: ^"p - 3")"#, &["at least 0"]),
        (r#"Wait(seconds: 3, up_to: ^2)"#, &["at least 3"]),
        (r#"Job(ticks: ^"n")"#, &["fixed at load"]),
        (r#"Stir(times: ^1.5)"#, &["a whole number"]),
        (r#"Stir(mood: ^Var("word"))"#, &["lacks the word \"calm\"", "OneOf([\"calm\", \"on_edge\"])"]),
        (r#"Tree(root: ^Stir)"#, &["its default `Var(\"mood\")` does not fit", "unknown var `mood`"]),
        (r#"Push(list: Var("xs"), value: ^true)"#, &["expected a number"]),
        (r#"Push(list: Var(^"n"), value: 1)"#, &["expected a list"]),
        (r#"ForEach(list: [1], item: Var(^"word"), child: Idle)"#, &["expected number"]),
        (r#"Tree(vars: {"xs": [1, ^true]}, root: Idle)"#, &["expected a number"]),
        (r#"Tree(vars: {"xs": ^[]}, root: Idle)"#, &["ListOf(Number)"]),
        (r#"Tree(vars: {"xs": ListOf(^Entitiy)}, root: Idle)"#, &["did you mean `Entity`?"]),
        (r#"Tree(vars: {"m": ^OneOf([])}, root: If("m == 'x'"))"#, &["at least one word"]),
        (r#"Tree(vars: {"m": OneOf(["a", ^"a"])}, root: Idle)"#, &["duplicate word"]),
        (r#"Tree(vars: {"m": 1}, shared: {^"m": 1}, root: Idle)"#, &["both a var and a shared var"]),
        (r#"On(event: ^"pnig", child: Idle)"#, &["did you mean `ping`?"]),
        (r#"On(event: "ping", into: Var(^"word"), child: Idle)"#, &["expected number"]),
        (r#"On(event: "bell", into: ^Var("n"), child: Idle)"#, &["carries no value"]),
        (r#"^Send(event: "ping")"#, &["missing setting `value`"]),
        ("Best([^Idle])", &["needs a score"]),
        ("Finally([Idle, ^Wait])", &["only actions"]),
        (r#"Subtree(tree: "part", args: {"w": ^Var("mood")})"#, &["takes any word"]),
        (r#"Subtree(tree: "part", args: {"m": ^Var("mood")})"#, &["also has the word \"on_edge\""]),
        (r#"Subtree(tree: "part", args: {"m": ^"cross"})"#, &["unknown word"]),
    ];
    cases.iter().for_each(|(root, words)| problem(root, Severity::Error, words));
    let long = format!(r#"Tree(vars: {{"xs": [{}^1]}}, root: Idle)"#, "1,".repeat(4096));
    problem(&long, Severity::Error, &["4,096 items"]);
}

#[test]
fn trees_that_cannot_work_as_meant_get_a_warning() {
    let cases: &[(&str, &[&str])] = &[
        (
            "ReactiveFallback([^Cooldown(seconds: 5, child: Job), Wait(seconds: 1)])",
            &["restarts the task after it"],
        ),
        (
            r#"ReactiveSequence([^Repeat(times: 2, child: Say(text: "x")), Job])"#,
            &["restarts the task after it"],
        ),
        (r#"Parallel([^Every(seconds: 0.5, child: Say(text: "x")), Job])"#, &["only once", "Service"]),
        (r#"Switch(on: ^"mood", children: [Case(is: "calm", child: Idle)])"#, &["Var(\"mood\")"]),
        (
            r#"Switch(on: Var("n"), children: [Case(is: 1, child: Idle), Case(is: ^1, child: Idle)])"#,
            &["unreachable"],
        ),
        ("Sequence([^Scored(score: 1, child: Idle)])", &["no effect here", "`Best`"]),
        (r#"^Switch(on: Var("mood"), children: [Case(is: "calm", child: Idle)])"#, &["no case is"]),
    ];
    cases.iter().for_each(|(root, words)| problem(root, Severity::Warning, words));
}

#[test]
fn names_in_expressions_and_defaults_count_as_used() {
    let root = r#"Sequence([If("count(xs) > p"), Stir(times: "n"), Say(text: "word")])"#;
    let found = sortie::check(&sources(&[("main", &format!("{HEAD}{root})"))]), leaves().manifest());
    assert_eq!(
        found.iter().map(|problem| problem.message.as_str()).collect::<Vec<_>>(),
        ["unused var `word`"]
    );
}

#[test]
fn trees_that_disagree_on_a_shared_var_get_a_warning_each() {
    let tree = |initial: &str| format!(r#"Tree(shared: {{"pot": {initial}}}, root: If("pot == pot"))"#);
    let found = sortie::check(&sources(&[("a", &tree("1")), ("b", &tree("true"))]), leaves().manifest());
    let messages: Vec<&str> = found.iter().map(|problem| problem.message.as_str()).collect();
    assert_eq!(
        messages,
        [
            "the shared var `pot` is of type bool in the tree `b`",
            "the shared var `pot` is of type number in the tree `a`"
        ]
    );
}

#[test]
fn leaves_read_enums_whole_numbers_and_flat_vectors() {
    let mut solo = solo(
        r#"Tree(vars: {"mood": OneOf(["on_edge", "calm"]), "at": (1, 2, 3)}, root: Stir(times: "sum(0.9, 2)", at: Var("at")))"#,
    );
    assert_eq!([solo.tick(""), solo.var("mood"), solo.var("at")], ["stir 2 Run", "\"calm\"", "(2, 4, 0)"]);
    solo.engine.set_var(solo.id, "mood", Mood::OnEdge).unwrap();
    let refused = solo.engine.set_var(solo.id, "mood", Symbol::new("cross").unwrap()).unwrap_err();
    assert_eq!(
        refused.to_string(),
        r#"cannot write the var `mood`: "cross" is not one of its words, ["on_edge", "calm"]"#
    );
}

#[test]
fn word_that_a_var_lacks_is_not_copied_into_it() {
    let mut solo = solo(&format!(r#"{HEAD}Set(var: Var("mood"), to: Var("word")))"#));
    assert_eq!([solo.statuses(1), solo.var("mood")], ["F", "\"calm\""]);
}

#[test]
fn numbers_that_differ_only_by_rounding_compare_equal() {
    let tenths = r#"Repeat(times: 10, child: Add(var: Var("n"), amount: 0.1))"#;
    let mut solo = solo(&format!(
        r#"{HEAD}Sequence([{tenths}, Compare(left: Var("n"), op: AtLeast, right: 1), Stir(times: "n")]))"#
    ));
    solo.statuses(9);
    assert_eq!(solo.tick(""), "stir 1 Run");
    _ = solo.reload(&format!(r#"{HEAD}Compare(left: Var("n"), op: AtLeast, right: 0.7))"#));
    solo.engine.set_var(solo.id, "n", 0.7_f32).unwrap();
    assert_eq!(solo.statuses(1), "S");
}

#[test]
fn fact_is_computed_only_where_it_is_read_and_a_var_hides_it() {
    assert_eq!(solo(r#"Tree(vars: {"a": true}, root: If("a || boom"))"#).statuses(1), "S");
}

#[test]
fn constant_expression_stands_for_any_setting() {
    let main = r#"Tree(params: {"p": 2, "q": Expr("p + 1")}, root: Subtree(tree: Expr("p > 1 ? 'part' : 'none'"), args: {"ticks": Expr("q - 1")}))"#;
    let part = r#"Tree(params: {"ticks": 9}, root: Sequence([Job(enabled: "ticks > 5"), Job(id: Expr("'x'"), ticks: Param("ticks"))]))"#;
    let mut solo = Solo::among(&[("main", main), ("part", part)]);
    assert_eq!([solo.tick(""), solo.tick("")], ["start x, x 1", "end x"]);
}

#[test]
fn expression_in_args_is_assigned_at_each_start_and_a_constant_only_once() {
    let main = r#"Tree(vars: {"n": 0}, root: Sequence([Add(var: Var("n"), amount: 10), Subtree(tree: "part", args: {"fresh": Expr("n"), "kept": 5})]))"#;
    let part = r#"Tree(vars: {"fresh": 0, "kept": 0}, root: Sequence([Wait, Add(var: Var("fresh"), amount: 1), Add(var: Var("kept"), amount: 1)]))"#;
    let mut solo = Solo::among(&[("main", main), ("part", part)]);
    assert_eq!([solo.statuses(4), solo.var("part/fresh"), solo.var("part/kept")], ["RSRS", "21", "7"]);
}

#[test]
fn debugger_sees_an_expression_with_its_values_and_the_scores() {
    let mut solo = solo(&format!(
        r#"{HEAD}While(when: "n < p", child: Best([Scored(score: "n + 1", child: Job(name: "Eat")), Scored(score: 3, child: Fail)])))"#
    ));
    solo.engine.observe([solo.id]);
    solo.tick("");
    let notes: Vec<String> = solo
        .engine
        .take_traces()
        .flat_map(|trace| trace.events)
        .flat_map(|event| event.notes)
        .map(|note| note.to_string())
        .collect();
    assert_eq!(
        notes,
        ["child | score | margin | from\nEat | 1 |  | n (0) + 1\nFail | 3 |  | ", "n (0) < p (2)"]
    );
}

#[test]
fn game_and_leaves_read_and_write_lists() {
    let mut solo = solo(&format!(
        r#"{HEAD}Sequence([Reverse(from: [7, 8], onto: Var("xs")), Pop(list: Var("xs"), into: Var("n"))]))"#
    ));
    solo.engine.set_list(solo.id, "xs", [5]).unwrap();
    solo.tick("");
    assert_eq!(
        (solo.var("n"), solo.engine.list(solo.id, "xs").unwrap()),
        ("5".into(), vec![8.into(), 7.into()])
    );
    solo.engine.set_list(solo.id, "xs", 0..4095).unwrap();
    assert_eq!((solo.statuses(1), solo.engine.list(solo.id, "xs").unwrap().len()), ("F".into(), 4096));
    let refusals = [
        solo.engine.set_list(solo.id, "xs", 0..4097),
        solo.engine.set_list(solo.id, "xs", [true]),
        solo.engine.set_var(solo.id, "xs", 1),
    ];
    assert!(refusals.iter().all(Result::is_err));

    let mut rig = Rig::action(Reverse { from: kit::list(0).into(), onto: kit::list(1) });
    rig.set_list(kit::list(0), [1.0_f32, 2.0]);
    rig.set_list(kit::list(1), [0.0_f32]);
    rig.tick(&mut Vec::new(), "", 1.0);
    assert_eq!(rig.items(kit::list::<f32>(1)), [0.0, 2.0, 1.0]);
}

#[test]
fn loops_over_lists_stop_at_1024_items_a_tick_between_them() {
    let inner = r#"ForEach(list: Var("xs"), item: Var("y"), child: Add(var: Var("n"), amount: 1))"#;
    let mut solo = solo(&format!(
        r#"Tree(vars: {{"n": 0, "x": 0, "y": 0, "xs": [0]}}, root: ForEach(list: Var("xs"), item: Var("x"), child: {inner}))"#
    ));
    solo.engine.set_list(solo.id, "xs", 0..40).unwrap();
    assert_eq!([solo.statuses(1), solo.var("n"), solo.statuses(1), solo.var("n")], ["R", "999", "S", "1600"]);
}

#[test]
fn counts_are_read_at_the_start_and_under_one_decide_at_once() {
    let run = |root: &str, n: f64| {
        let mut solo = solo(&format!("{HEAD}{root})"));
        solo.engine.set_var(solo.id, "n", n).unwrap();
        solo.statuses(3)
    };
    let growing = r#"Repeat(times: Var("n"), child: Add(var: Var("n"), amount: 1))"#;
    assert_eq!(
        [run(growing, 2.0), run(growing, 0.5), run(r#"Retry(attempts: "n", child: Idle)"#, -1.0)],
        ["RSR", "SSS", "FFF"]
    );
}

#[test]
fn random_times_are_spread_evenly_and_plain_ones_draw_nothing() {
    let mut waits = Vec::new();
    let mut solo = solo("Wait(seconds: 1, up_to: 3)");
    for _ in 0..400 {
        waits.push((0..).position(|_| (solo.step("", 0.05), solo.status).1 == Status::Success).unwrap());
    }
    let (least, most, short) =
        (waits.iter().min(), waits.iter().max(), waits.iter().filter(|&&ticks| ticks <= 40).count());
    assert!(
        (least, most) == (Some(&21), Some(&60)) && (170..230).contains(&short),
        "{least:?} {most:?} {short}"
    );
    let draw = |before: &str| {
        let mut solo =
            self::solo(&format!(r#"{HEAD}Sequence([{before}, SetRandom(var: Var("n"), min: 5, max: 6)]))"#));
        solo.tick("");
        solo.var("n").parse::<f64>().unwrap()
    };
    assert!((5.0..6.0).contains(&draw("Succeed")));
    assert_eq!(draw("Service([Cooldown(Every(Wait(seconds: 0))), Succeed])"), draw("Succeed"));
    assert_ne!(draw("Cooldown(up_to: 2, child: Succeed)"), draw("Succeed"));
}

#[test]
fn needs_that_cross_slowly_switch_once() {
    let noisy =
        |need: &str, id: &str| format!(r#"Scored(score: "{need} + (a ? 0.04 : 0)", child: Job(id: "{id}"))"#);
    let mut solo = solo(&format!(
        "Best([{}, {}])",
        noisy("1 - time / 100", "x"),
        noisy("time / 100", "y").replace("a ?", "b ?")
    ));
    let diary: Vec<String> = (0..100).map(|tick| solo.tick(["a", "b"][tick % 2])).collect();
    assert_eq!(diary.join(", ").matches("start").count(), 2);
}

#[test]
fn resumed_sequence_keeps_its_place_through_a_halt_and_reloads() {
    let tree = |resume: bool, children: &str| {
        format!(r#"While(when: "a", child: Sequence(resume: {resume}, children: [{children}]))"#)
    };
    let (first, second, third) = (r#"Say(text: "1")"#, r#"Job(name: "2", id: "2")"#, r#"Wait, Job(id: "3")"#);
    let mut solo = solo(&tree(false, &format!("{first}, {second}")));
    solo.tick("a");
    _ = solo.reload(&tree(true, &format!("{first}, {second}")));
    assert_eq!(["a", "", "a", ""].map(|on| solo.tick(on)), ["2 2", "halt 2", "start 2, 2 1", "halt 2"]);
    _ = solo.reload(
        &tree(true, &format!("{first}, Hold, {third}"))
            .replace("Hold", r#"Say(text: "new", enabled: false)"#)
            .replace(r#", Job(id: "3")"#, ""),
    );
    assert_eq!(
        (solo.tick("a"), solo.engine.running_tasks(solo.id).collect::<Vec<_>>()),
        (String::new(), vec!["Wait"])
    );
}

#[test]
fn var_that_nothing_writes_follows_an_edit_unless_the_game_changed_it() {
    let tree = |initial: u32| {
        format!(
            r#"Tree(vars: {{"sight": {initial}, "count": {initial}, "xs": [{initial}]}}, shared: {{"pot": {initial}}}, root: Add(var: Var("count"), amount: 0))"#
        )
    };
    let mut solo = solo(&tree(12));
    let other = solo.engine.spawn_with("main", &AgentOptions::new().with_var("sight", 20)).unwrap();
    _ = solo.reload(&tree(30));
    assert_eq!(["sight", "count", "pot"].map(|name| solo.var(name)), ["30", "12", "30"]);
    assert_eq!(
        (solo.engine.list(solo.id, "xs"), solo.engine.var(other, "sight")),
        (Some(vec![30.into()]), Some(20.into()))
    );
}

#[test]
fn agents_spawned_with_their_own_vars_share_one_compiled_tree() {
    let mut solo = solo(&format!("{HEAD}Idle)"));
    let own =
        solo.engine.spawn_with("main", &AgentOptions::new().with_var("n", 3).with_list("xs", [9])).unwrap();
    assert_eq!(
        (solo.engine.var(own, "n"), solo.engine.list(own, "xs"), solo.var("n")),
        (Some(3.into()), Some(vec![9.into()]), "0".into())
    );
    assert!(std::sync::Arc::ptr_eq(solo.engine.outline(own).unwrap(), solo.engine.outline(solo.id).unwrap()));
    assert!(solo.engine.spawn_with("main", &AgentOptions::new().with_var("nn", 3)).is_err());
    assert_eq!(solo.engine.agents().count(), 2);
}

#[test]
fn override_may_be_an_entity_a_value_or_a_newtype() {
    #[derive(serde::Serialize)]
    struct Id(u64);
    let mut engine = Engine::new(leaves());
    _ = engine.load(&sources(&[("main", r#"Tree(vars: {"who": NoEntity, "n": 0}, root: Idle)"#)]));
    let call = || TreeCall::new("main");
    let calls = [
        call().with("who", Some(7_u64)),
        call().with("who", Value::Entity(Some(7))),
        call().with("who", Id(7)),
        call().with("who", Some(Id(7))),
    ];
    for call in calls {
        let id = engine.spawn(call.with("n", Value::Number(2.0))).unwrap();
        assert_eq!(engine.vars(id), [("who".into(), Value::Entity(Some(7))), ("n".into(), 2.into())]);
    }
    assert!(engine.spawn(call().with("who", None::<u64>).with("n", Id(3))).is_ok());
}

#[derive(Leaf)]
struct Deal;

impl Action<Game> for Deal {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        let mut cards = [1, 2, 3, 4, 5, 6];
        if cx.world == "plain" {
            let entry = cx.random().to_string();
            cx.agent.push(entry);
        } else {
            let first: f64 = cx.rng().random();
            cards.shuffle(&mut cx.rng());
            cx.agent.extend([first.to_string(), format!("{cards:?}")]);
        }
        true
    }
}

#[test]
fn rand_draws_from_the_agents_own_stream() {
    let deal = |on: &str, seed: u64| {
        let mut diary = Vec::new();
        Rig::action(Deal).with_seed(seed).tick(&mut diary, on, 1.0);
        diary
    };
    assert_eq!((deal("", 1), &deal("", 1)[0]), (deal("", 1), &deal("plain", 1)[0]));
    assert_ne!(deal("", 1)[1], deal("", 2)[1]);
}

#[test]
fn facts_events_and_new_settings_survive_the_manifest() {
    assert_eq!(
        &Manifest::from_ron(&Source::new("nodes", leaves().manifest().to_ron())).unwrap(),
        leaves().manifest()
    );
}

#[test]
fn games_leaf_hides_a_later_built_in_also_through_its_manifest() {
    let leaves = crate::support::leaves();
    let text = leaves.manifest().to_ron();
    assert!(text.contains("\"On\"") && !text.contains("facts"));
    let manifest = Manifest::from_ron(&Source::new("nodes", text)).unwrap();
    assert_eq!(sortie::check(&sources(&[("main", r#"On(is: "a")"#)]), &manifest).len(), 0);
}
