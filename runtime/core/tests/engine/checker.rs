use sortie::{Problem, Severity};

use crate::support::problems;

/// The one problem of `main`, whose place is marked by `^` in its text.
#[track_caller]
fn only(marked: &str, severity: Severity, words: &[&str]) -> Problem {
    let sub = r#"Tree(params: {"pause": 1}, vars: {"alarmed": false}, root: Sequence([Wait(seconds: Param("pause")), Set(var: Var("alarmed"), to: true)]))"#;
    let found = problems(&[("main", &marked.replace('^', "")), ("sub", sub)]);
    assert_eq!(found.len(), 1, "{marked}\n{found}");
    let (problem, shown) = (&found[0], found.to_string());
    assert_eq!(
        (problem.severity, problem.span.start),
        (severity, crate::support::tree(marked).find('^').unwrap()),
        "{shown}"
    );
    assert!(words.iter().all(|word| shown.contains(word)), "{words:?} in\n{shown}");
    problem.clone()
}

#[track_caller]
fn error(marked: &str, words: &[&str]) {
    only(marked, Severity::Error, words);
}

#[track_caller]
fn warning(marked: &str, words: &[&str]) {
    only(marked, Severity::Warning, words);
}

#[test]
fn unknown_names_come_with_the_nearest() {
    error("^Sequnce([Idle])", &["unknown node `Sequnce`", "did you mean `Sequence`?"]);
    error("^sequence([Idle])", &["letter case", "`Sequence`"]);
    error("Wait(^second: 1)", &["unknown setting", "`seconds`"]);
    error(r#"Say(^txet: "x")"#, &["unknown setting", "`text`"]);
    error("Go(gait: ^Rnu)", &["`Run`"]);
    error(r#"Subtree(tree: ^"sob")"#, &["unknown tree", "`sub`"]);
    error(r#"Subtree(tree: ^"sub.ron")"#, &["unknown tree", "`sub`"]);
    error(r#"Subtree(tree: "sub", args: {^"puase": 2})"#, &["unknown param", "`pause`"]);
    error(
        r#"Tree(params: {"time": 1}, root: Timeout(seconds: Param("time"), child: Wait(seconds: Param(^"tmie"))))"#,
        &["unknown param", "`time`"],
    );
}

#[test]
fn beginners_mistakes_get_one_error_with_the_fix() {
    error("^Selector([Idle])", &["did you mean `Fallback`?"]);
    error("Sequence([^sub])", &[r#"`Subtree(tree: "sub")`"#]);
    error("^Excavate", &["unknown node", "`Leaves`", "`--nodes`"]);
    error("Sequence([Wait(seconds: 1,\n^])", &["the `(` on line 1 is still open"]);
    error(r#"Tree(vars: {^n: 0}, root: Add(var: Var("n"), amount: 1))"#, &["put it in quotes"]);
    let found = problems(&[("main", r#"Tree(params: {"n": 1}, root: Job(ticks: Var("n")))"#)]);
    assert!(found.to_string().contains(r#"write `Param("n")`"#), "{found}");
}

#[test]
fn wrong_values_name_the_setting_and_the_cause() {
    error("Wait(seconds: 1, ^seconds: 2)", &["duplicate setting `seconds`"]);
    error(r#"Wait(seconds: ^[3])"#, &["wrong type for `seconds`"]);
    error(r#"Go(gait: ^"Run")"#, &["wrong type for `gait`", "leave out the quotes"]);
    error("Wait(seconds: ^-1)", &["out of range", "at least 0"]);
    error("Wait(seconds: ^inf)", &["not finite"]);
    error("Wait(seconds: ^NaN)", &["not finite"]);
    error("Wait(seconds: ^1e39)", &["too large"]);
    error("Wait(^3)", &["needs its name", "`seconds: ..`"]);
    error("Chance(probability: ^1.5)", &["from 0 to 1"]);
    error("Go(speed: ^1e-60)", &["above 0"]);
    error("Go(stops: [1, ^256])", &["at most 255"]);
    error(r#"Go(costs: {"a": 1, ^"a": 2})"#, &["duplicate `a`"]);
    error("Go(to: ^(1, 2))", &["vector"]);
    error("Repeat(times: ^0, child: Idle)", &["at least 1"]);
    error("Repeat(times: ^1.5, child: Idle)", &["whole number"]);
    error("Idle(enabled: ^False)", &["letter case"]);
    error("^Say", &["missing setting `text`"]);
    error("Compare(left: 1, right: ^true)", &["expected a number"]);
    error(r#"^Compare(left: "a", op: Less, right: "b")"#, &["only numbers"]);
}

#[test]
fn vars_are_typed_and_scoped() {
    error("Set(var: ^3, to: 1)", &["is an output", "Var("]);
    error(r#"Tree(vars: {"a": true}, root: Wait(seconds: Var(^"a")))"#, &["expected number", "of type bool"]);
    error(r#"Tree(vars: {"a": true}, root: Set(var: Var("a"), to: ^1))"#, &["`true` or `false`"]);
    error(r#"Tree(vars: {"a": true}, root: ^Add(var: Var("a"), amount: true))"#, &["numbers and vectors"]);
    error(r#"Tree(vars: {"a": 1}, root: Job(ticks: ^Var("a")))"#, &["cannot be a `Var`"]);
    error(r#"Tree(vars: {"a": ^{"b": 1}}, root: Wait(seconds: Var("a")))"#, &["wrong type for `a`"]);
    error(
        r#"Tree(vars: {"a": 1}, root: Subtree(tree: "sub", args: {"alarmed": Var(^"a")}))"#,
        &["expected bool"],
    );
    error(
        r#"Tree(vars: {"a": 1}, root: Subtree(tree: "sub", args: {"pause": ^Var("a")}))"#,
        &["is a param of `sub`"],
    );
    error(r#"Subtree(tree: "sub", args: {"pause": ^-2})"#, &["`seconds` is out of range"]);
}

#[test]
fn subtree_cannot_see_its_callers_vars() {
    let found = problems(&[
        ("main", r#"Tree(vars: {"a": 1}, root: Subtree(tree: "sub"))"#),
        ("sub", r#"Wait(seconds: Var("a"))"#),
    ]);
    let errors: Vec<_> = found.errors().map(|error| (error.file(), error.message.as_str())).collect();
    assert_eq!(errors, [("sub.ron".to_owned(), "unknown var `a`")]);
}

#[test]
fn misshapen_nodes_are_errors() {
    error("^Sequence([])", &["empty"]);
    error("^Invert", &["needs a `child`"]);
    error("Sequence(Idle, ^Idle)", &["one list"]);
    error("Invert(^[Idle])", &["`Sequence([..])`"]);
    error("Parallel(need: ^2, children: [Idle, Idle(enabled: false)])", &["impossible `need`"]);
    error(r#"Parallel([Idle(name: "a"), Job(name: ^"a")])"#, &["duplicate name"]);
    error("^Tree(version: 1)", &["missing setting `root`"]);
    error("Tree(version: ^2, novelty: 1, root: Unheard)", &["version 2 is newer"]);
}

#[test]
fn cycle_is_shown_as_its_path() {
    let found = problems(&[("a", r#"Subtree(tree: "b")"#), ("b", r#"Invert(Subtree(tree: "a"))"#)]);
    assert_eq!(
        found.iter().map(|problem| problem.message.as_str()).collect::<Vec<_>>(),
        ["subtree cycle: a -> b -> a"]
    );
}

#[test]
fn every_mistake_in_a_folder_is_reported_at_once() {
    let found = problems(&[
        ("a", "Sequnce([Wiat, Wait(seconds: -1, x: 1)])"),
        ("b", "Sequence([Wiat Wait, ,"),
        ("c", "Go(speed: 0, gait: 1)"),
    ]);
    assert_eq!(found.iter().map(|problem| problem.source.name()).collect::<String>(), "aaaabcc", "{found}");
}

#[test]
fn doubtful_trees_get_warnings() {
    warning("Sequence([Idle, ^Succeed])", &["unreachable", "never succeeds"]);
    warning("Fallback([ForceSuccess(Job), ^Job])", &["unreachable", "never fails"]);
    warning("Sequence([Repeat(Job), ^Job])", &["unreachable"]);
    warning("Race([Chance, ^Job])", &["unreachable"]);
    warning("ReactiveSequence([Chance, ^Job, Job])", &["every tick"]);
    warning("ReactiveFallback([^Sequence([Succeed, Job]), Job])", &["every tick"]);
    warning(r#"Tree(params: {^"a": 1}, root: Idle)"#, &["unused param `a`"]);
    warning(r#"Tree(vars: {^"a": 1}, root: Idle)"#, &["unused var `a`"]);
    warning("Sequence([^Weighted(Idle)])", &["no effect"]);
    warning("Sequence([^Unwritten(enabled: false), Idle])", &["in a disabled node"]);
}

#[test]
fn guarded_tasks_get_no_warning() {
    let found = problems(&[(
        "main",
        "ReactiveFallback([ReactiveSequence([Chance, Job]), Cooldown(ForceSuccess(Job)), Job])",
    )]);
    assert!(found.is_empty(), "{found}");
}

#[test]
fn problem_shows_its_file_line_column_and_source() {
    let problem = only(
        "Tree(\n\troot: /* ü */ ^Wiat,\n)",
        Severity::Error,
        &["main.ron:2:16", "root: /* ü */ Wiat,", "^^^^"],
    );
    assert_eq!((problem.line(), problem.column()), (2, 16));
    assert!(problem.to_string().lines().nth(3).unwrap().starts_with("2 |"), "{problem}");
}

#[test]
fn misspelt_kind_of_file_gets_the_nearest() {
    for (text, message, help) in [
        (
            "scenario(ships: [])",
            "unknown kind of file `scenario`: the letter case is wrong",
            "did you mean `Scenario`?",
        ),
        ("Test(tests: [])", "unknown kind of file `Test`", "did you mean `Tests`?"),
    ] {
        let found = sortie::check(&sortie::Sources::new().with("file", text), &sortie::Manifest::default());
        assert_eq!((found[0].message.as_str(), found[0].help.as_deref()), (message, Some(help)));
    }
}

#[test]
fn name_may_be_written_as_an_option() {
    let solo = crate::support::Solo::new(r#"Parallel([Idle(name: Some("x")), Idle(name: None)])"#);
    let names: Vec<_> =
        solo.engine.outline(solo.id).unwrap().nodes.iter().map(|node| node.name.as_deref()).collect();
    assert_eq!(names, [None, Some("x"), None]);
}

#[test]
fn accented_name_finds_its_file_however_the_disk_spells_it() {
    for (file, call) in [("wa\u{308}chter", "wächter"), ("wächter", "wa\u{308}chter")] {
        let mut solo =
            crate::support::Solo::among(&[("main", &format!("Subtree(tree: \"{call}\")")), (file, "Idle")]);
        assert!(solo.engine.spawn(call).is_ok());
        _ = solo.engine.load(&crate::support::sources(&[(file, "Succeed")]));
        assert_eq!(solo.statuses(1), "S");
    }
}

#[test]
fn control_characters_in_names_are_spelt_out() {
    let mut engine = sortie::Engine::new(crate::support::leaves());
    let text = r#"Tree(vars: {"a\u{1b}[2J": 0}, root: Set(var: Var("a[2J"), to: 1))"#;
    let report = engine.load(&sortie::Sources::new().with("x\u{1b}[2J", text));
    for shown in [report.to_string(), engine.spawn("x[2J").unwrap_err().to_string()] {
        assert!(shown.contains("\\u{1b}[2J") && !shown.contains('\u{1b}'), "{shown}");
    }
}
