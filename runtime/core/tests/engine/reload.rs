use sortie::{Engine, Status, TreeCall};

use crate::support::{Diary, Solo, engine, leaves, sources};

/// What the tick after a reload does, when `old` has had `ticks`. `@x` is short for `Job(id: "x")`,
/// and `!x` for one that ends at once.
fn after(old: &str, ticks: usize, new: &str) -> String {
    let expand = |text: &str| {
        ('a'..='z').fold(text.to_owned(), |text, id| {
            text.replace(&format!("@{id}"), &format!("Job(id: \"{id}\")"))
                .replace(&format!("!{id}"), &format!("Say(text: \"{id}\")"))
        })
    };
    let mut solo = Solo::new(&expand(old));
    solo.statuses(ticks);
    let report = solo.reload(&expand(new));
    assert_eq!(report.changed, ["main"], "{report}");
    solo.tick("")
}

#[test]
fn running_task_goes_on_when_siblings_come_go_or_move() {
    assert_eq!(after("Sequence([!a, @b, !c])", 2, "Sequence([!x, !y, @b])"), "b 3");
    assert_eq!(after("Sequence([!a, @b, @c])", 2, "Sequence([@c, @b, !a])"), "b 3");
    assert_eq!(after("Parallel([@a, @b])", 1, "Parallel([@b, @x, @a])"), "b 2, start x, x 1, a 2");
}

#[test]
fn running_task_sees_its_new_settings() {
    assert_eq!(after("Job(ticks: 9)", 2, "Job(ticks: 3)"), "end job");
}

#[test]
fn name_outranks_content() {
    let (old, new) =
        (r#"Sequence([Job(name: "n", id: "a"), @b])"#, r#"Sequence([@a, Job(name: "n", id: "z")])"#);
    assert_eq!(after(old, 1, new), "z 2");
}

#[test]
fn similar_content_outranks_order() {
    assert_eq!(
        after("Fallback([Sequence([!a, @b])])", 1, "Fallback([Sequence([!x, @y]), Sequence([!a, @b, !c])])"),
        "b 2"
    );
}

#[test]
fn order_settles_what_nothing_else_does() {
    assert_eq!(after("Parallel([@a, @b])", 1, "Parallel([@x, @y])"), "x 2, y 2");
}

#[test]
fn of_identical_siblings_the_one_with_its_neighbours_survives() {
    assert_eq!(
        after("Sequence([Job(ticks: 3), !a, Job(ticks: 3)])", 3, "Sequence([!a, Job(ticks: 3)])"),
        "job 2"
    );
}

#[test]
fn task_goes_on_under_a_new_ancestor() {
    assert_eq!(after("Sequence([@a])", 1, "Sequence([Invert(@x)])"), "x 2");
    assert_eq!(after("Sequence([@a])", 1, "Fallback([@a])"), "a 2");
}

#[test]
fn disabled_task_is_halted_once_with_its_old_settings() {
    assert_eq!(after("Sequence([@a])", 1, "Sequence([Job(enabled: false)])"), "halt a");
}

#[test]
fn sequence_goes_on_after_the_last_surviving_finished_child() {
    assert_eq!(after("Sequence([!a, !b, @c, !d])", 1, "Sequence([!a, !d])"), "halt c, say d");
    assert_eq!(after("Sequence([!a, @c, !d])", 1, "Sequence([!d, !a, Invert(!e)])"), "halt c, say e");
    assert_eq!(after("Sequence([Succeed, @c, !d])", 1, "Sequence([Invert(Fail), !d])"), "halt c, say d");
    assert_eq!(
        after("Sequence([Sequence([!a, @b]), !c])", 1, "Sequence([Sequence([!a]), !c])"),
        "halt b, say c"
    );
    assert_eq!(after("Fallback([Invert(!a), @b, !c])", 1, "Fallback([Invert(!a), !c])"), "halt b, say c");
}

#[test]
fn parallel_keeps_its_finished_children() {
    assert_eq!(after("Parallel([!a, @b])", 1, "Parallel([@b, !a, !c])"), "b 2, say c");
    let mut solo = Solo::new("Parallel([Succeed, Idle])");
    solo.tick("");
    _ = solo.reload("Parallel([Succeed])");
    assert_eq!(solo.statuses(1), "S");
}

#[test]
fn start_times_counts_and_kept_results_carry_over() {
    for (root, expected) in [
        ("Timeout(seconds: 3, child: Idle)", "RF"),
        ("Wait(seconds: 3)", "RS"),
        ("Repeat(times: 4, child: Succeed)", "RS"),
        ("Cooldown(seconds: 3, child: Succeed)", "FS"),
    ] {
        let mut solo = Solo::new(&format!("Race([{root}])"));
        solo.statuses(2);
        _ = solo.reload(&format!("Race([Hold, {root}])"));
        assert_eq!(solo.statuses(2), expected, "{root}");
    }
    assert_eq!(after("Once(!a)", 1, "Once(@b)"), "");
}

#[test]
fn vars_carry_over_by_name_and_type() {
    let mut solo = Solo::new(r#"Tree(vars: {"a": 1, "b": 2, "c": 3}, root: Idle)"#);
    solo.engine.set_var(solo.id, "a", 4).unwrap();
    _ = solo.reload(r#"Tree(vars: {"new": 7, "b": true, "a": 0}, root: Idle)"#);
    assert_eq!(["new", "b", "a"].map(|name| solo.var(name)), ["7", "true", "4"]);
}

#[test]
fn reload_names_a_var_that_it_drops_unless_that_had_its_initial_value() {
    let mut solo = Solo::new(r#"Tree(vars: {"gold": 0, "kept": 0, "spare": 0}, root: Idle)"#);
    solo.engine.set_var(solo.id, "gold", 5.0).unwrap();
    solo.engine.set_var(solo.id, "kept", 5.0).unwrap();
    let report = solo.reload(r#"Tree(vars: {"coins": 0, "kept": 0}, root: Idle)"#);
    assert_eq!(
        Vec::from_iter(report.losses.iter().map(ToString::to_string)),
        ["in `main`, the var `gold` is gone, or can no longer hold its value (1 agent)"]
    );
}

#[test]
fn reload_names_a_shared_var_that_can_no_longer_hold_its_value() {
    let tree = |words: &str| format!(r#"Tree(shared: {{"mood": OneOf([{words}])}}, root: Idle)"#);
    let mut solo = Solo::new(&tree(r#""calm", "cross""#));
    solo.engine.set_var(solo.id, "mood", sortie::Symbol::new("cross").unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(solo.reload(&tree(r#""calm", "sad""#)).losses.iter().map(ToString::to_string)),
        ["in `main`, the shared var `mood` can no longer hold its value (1 agent)"]
    );
}

#[test]
fn late_halt_writes_its_var_through_two_reloads() {
    let mut solo = Solo::new(r#"Tree(vars: {"x": 0, "at": 0}, root: Job(halted_at: Var("at")))"#);
    solo.statuses(3);
    _ = solo.reload(r#"Tree(vars: {"at": 0}, root: Idle)"#);
    _ = solo.reload(r#"Tree(vars: {"y": true, "z": 1, "at": 0}, root: Fail)"#);
    assert_eq!([solo.tick(""), solo.var("at"), solo.tick("")], ["halt job", "3", ""]);
}

#[test]
fn removal_delivers_a_halt_that_a_reload_left() {
    let mut solo = Solo::new("Job");
    solo.tick("");
    _ = solo.reload("Idle");
    let mut diary = Diary::new();
    solo.engine.despawn(solo.id, &mut diary, "");
    assert_eq!(diary, ["halt job"]);
}

#[test]
fn subtree_goes_on_in_a_renamed_file_but_not_in_another_tree() {
    let old = "Sequence([Job, Idle])";
    for (new, diary) in [(old, "job 2"), ("Fallback([Job, Fail])", "halt job, start job, job 1")] {
        let mut solo = Solo::among(&[("main", r#"Subtree(tree: "a")"#), ("a", old), ("b", new)]);
        solo.tick("");
        _ = solo.reload(r#"Subtree(tree: "b")"#);
        assert_eq!(solo.tick(""), diary, "{new}");
    }
}

#[test]
fn enabling_the_root_of_a_subtree_reaches_its_callers() {
    let mut solo =
        Solo::among(&[("main", r#"Fallback([Subtree(tree: "a"), Fail])"#), ("a", "Job(enabled: false)")]);
    _ = solo.engine.load(&sources(&[("a", "Job")]));
    assert_eq!(solo.tick(""), "start job, job 1");
}

#[test]
fn report_counts_agents_and_halts() {
    let mut engine =
        engine(&[("main", r#"Fallback([On(is: "a"), Parallel([Job, Job])])"#), ("other", "Job")]);
    for (tree, on) in [("main", "a"), ("main", "a"), ("main", ""), ("other", "")] {
        let id = engine.spawn(tree).unwrap();
        engine.tick(id, &mut Diary::new(), on, 1.0);
    }
    let report = engine.load(&sources(&[("main", "Fallback([Idle])"), ("other", "Job")]));
    assert_eq!(report.summary(), "reloaded main: 2 agents went on, 2 tasks halted");
}

#[test]
fn broken_file_leaves_the_last_good_tree_running() {
    let mut solo = Solo::new("Job");
    solo.tick("");
    for (tick, text) in ["Tree(root: Jbo)", "Tree(root: Seq", "// Tree("].into_iter().enumerate() {
        let report = solo.reload(text);
        assert!(
            report.problems.has_errors() && report.changed.is_empty() && report.held == ["main"],
            "{report}"
        );
        assert_eq!(solo.tick(""), format!("job {}", tick + 2));
    }
    assert_eq!(solo.reload("Job(ticks: 5)").changed, ["main"]);
    assert_eq!((solo.tick(""), solo.engine.problems().len()), ("end job".into(), 0));
}

#[test]
fn change_that_breaks_a_caller_waits_for_it_and_holds_up_nothing_else() {
    let sub = |param: &str| format!(r#"Tree(params: {{"{param}": "x"}}, root: Say(text: Param("{param}")))"#);
    let call = |param: &str| format!(r#"Subtree(tree: "sub", args: {{"{param}": "{param}"}})"#);
    let mut solo = Solo::among(&[("main", &call("old")), ("sub", &sub("old")), ("apart", "Idle")]);
    let report = solo.engine.load(&sources(&[("sub", &sub("new")), ("apart", "Fail")]));
    assert_eq!(
        (report.changed, report.held, solo.tick("")),
        (vec!["apart".into()], vec!["sub".into()], "say old".into())
    );
    assert_eq!(solo.reload(&call("new")).changed, ["main", "sub"]);
    assert_eq!(solo.tick(""), "say new");
}

#[test]
fn change_that_breaks_the_games_overrides_is_held() {
    let mut engine = engine(&[("main", r#"Tree(params: {"n": 5}, root: Job(ticks: Param("n")))"#)]);
    let id = engine.spawn(TreeCall::new("main").with("n", 1)).unwrap();
    assert!(engine.load(&sources(&[("main", "Idle")])).to_string().contains("unknown param or var `n`"));
    assert_eq!(engine.tick(id, &mut Diary::new(), "", 1.0), Some(Status::Success));
}

#[test]
fn broken_file_holds_up_only_its_callers_at_start_up() {
    let mut engine = Engine::new(leaves());
    _ = engine.load(&sources(&[("bad", "Jbo"), ("caller", r#"Subtree(tree: "bad")"#), ("good", "Job")]));
    assert!(engine.spawn("good").is_ok());
    assert!(engine.spawn("caller").unwrap_err().to_string().contains("unknown node `Jbo`"));
    _ = engine.load(&sources(&[("bad", "Job")]));
    assert!(engine.spawn("caller").is_ok());
}

#[test]
fn summary_counts_only_the_errors_that_hold_a_tree_back() {
    let mut engine = engine(&[("main", r#"Tree(params: {"n": 5}, root: Job(ticks: Param("n")))"#)]);
    engine.spawn(TreeCall::new("main").with("n", 1)).unwrap();
    assert_eq!(engine.load(&sources(&[("main", "Idle")])).summary(), "held back main: 1 error");
    _ = engine.load(&sources(&[("main", r#"Tree(params: {"n": 5}, root: Job(ticks: Param("n")))"#)]));
    assert_eq!(
        engine.load(&sources(&[("apart", "Sequence([Jbo, Jbo])")])).summary(),
        "held back apart: 2 errors"
    );
    assert_eq!(engine.load(&sources(&[("other", "Jbo")])).summary(), "held back other: 1 error");
}
