use sortie::Status;

use crate::support::{Diary, Solo};

#[test]
fn old_task_halts_before_the_new_one_starts() {
    let mut solo =
        Solo::new(r#"ReactiveFallback([Sequence([On(is: "e"), Job(id: "evade")]), Job(id: "attack")])"#);
    assert_eq!(solo.tick(""), "start attack, attack 1");
    assert_eq!(solo.tick("e"), "halt attack, start evade, evade 1");
}

#[test]
fn visiting_an_action_pre_empts_nothing() {
    let mut solo = Solo::new(r#"ReactiveSequence([Say(text: "hi"), Job])"#);
    solo.tick("");
    assert_eq!(solo.tick(""), "say hi, job 2");
}

#[test]
fn pre_empted_task_gets_one_halt_under_every_parent() {
    let lists =
        ["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "Parallel", "Race", "RandomChoice"];
    let decorators = [
        "Invert",
        "ForceSuccess",
        "ForceFailure",
        "Repeat",
        "Retry",
        "Timeout",
        "Cooldown",
        "Every",
        "Once",
        "Weighted",
    ];
    let parents = lists
        .map(|name| format!("{name}([Job])"))
        .into_iter()
        .chain(decorators.map(|name| format!("{name}(Job)")));
    for parent in parents.chain([r#"Subtree(tree: "job")"#.to_owned()]) {
        let mut solo = Solo::among(&[
            ("main", &format!(r#"ReactiveSequence([On(is: "a"), {parent}])"#)),
            ("job", "Job"),
        ]);
        assert_eq!(
            [solo.tick("a"), solo.tick(""), solo.tick("")],
            ["start job, job 1", "halt job", ""],
            "{parent}"
        );
    }
}

#[test]
fn finished_task_gets_no_halt() {
    let mut solo = Solo::new(r#"ReactiveSequence([On(is: "a"), Job(ticks: 1)])"#);
    assert_eq!([solo.tick("a"), solo.tick("")], ["start job, end job", ""]);
}

#[test]
fn removal_halts_from_left_to_right_and_ends_the_id() {
    let mut solo = Solo::new(r#"Parallel([Job(id: "a"), Job(id: "b")])"#);
    solo.tick("");
    let mut diary = Diary::new();
    assert!(solo.engine.despawn(solo.id, &mut diary, ""));
    assert_eq!(diary, ["halt a", "halt b"]);
    let successor = solo.engine.spawn("main").unwrap();
    assert_ne!(successor, solo.id);
    assert_eq!(solo.engine.tick(solo.id, &mut diary, "", 1.0), None);
    assert!(!solo.engine.despawn(solo.id, &mut diary, ""));
}

#[test]
fn reused_row_remembers_nothing_of_its_last_agent() {
    let mut solo = Solo::new(r#"Tree(vars: {"n": 0}, root: Once(Add(var: Var("n"), amount: 1)))"#);
    solo.engine.spawn("main").unwrap();
    solo.tick("");
    solo.engine.despawn(solo.id, &mut Diary::new(), "");
    solo.id = solo.engine.spawn("main").unwrap();
    assert_eq!(solo.var("n"), "0");
    solo.tick("");
    assert_eq!(solo.var("n"), "1");
}

#[test]
fn change_of_tree_halts_and_carries_vars() {
    let first = r#"Tree(vars: {"n": 0}, root: Job(id: "old", halted_at: Var("n")))"#;
    let mut solo =
        Solo::among(&[("main", first), ("other", r#"Tree(vars: {"n": 9}, root: Job(id: "new"))"#)]);
    solo.tick("");
    let mut diary = Diary::new();
    let refusal = solo.engine.set_tree(solo.id, "othre", &mut diary, "").unwrap_err();
    assert_eq!(refusal.to_string(), "unknown tree `othre`; did you mean `other`?");
    assert!(diary.is_empty());
    solo.engine.set_tree(solo.id, "other", &mut diary, "").unwrap();
    assert_eq!(
        (diary.join(""), solo.var("n"), solo.tick("")),
        ("halt old".into(), "1".into(), "start new, new 1".into())
    );
}

#[test]
fn switch_that_a_leaf_asks_for_happens_after_the_tick() {
    let mut solo = Solo::among(&[
        ("main", r#"Sequence([Become(tree: "other"), Job(id: "old")])"#),
        ("other", r#"Job(id: "new")"#),
    ]);
    assert_eq!((solo.tick(""), solo.status), ("start old, old 1, halt old".into(), Status::Running));
    assert_eq!(solo.tick(""), "start new, new 1");
}

#[test]
fn switch_to_an_unknown_tree_is_reported() {
    let mut solo = Solo::new(r#"Sequence([Become(tree: "nowhere"), Job])"#);
    solo.tick("");
    assert!(solo.engine.update().unwrap().to_string().contains("unknown tree `nowhere`"));
    assert_eq!(solo.tick(""), "job 2");
    assert_eq!(solo.engine.update(), None);
}

#[test]
fn forgotten_agent_gets_no_halt_and_leaves_nothing_running() {
    let mut solo = Solo::new(r#"Parallel([Say(text: "hi"), Job, Invert(Job)])"#);
    solo.engine.spawn("main").unwrap();
    solo.tick("");
    _ = solo.reload(r#"Parallel([Say(text: "hi"), Job])"#);
    assert!(solo.engine.forget(solo.id));
    solo.id = solo.engine.spawn("main").unwrap();
    assert_eq!(solo.tick(""), "say hi, start job, job 1");
}
