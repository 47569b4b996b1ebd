use sortie::{Symbol, TreeCall, Value};

use crate::support::{Solo, engine};

#[test]
fn var_tied_through_three_subtrees_is_read_and_written_back() {
    let relay = |own: &str, next: &str| {
        format!(
            r#"Tree(vars: {{"{own}": 10}}, root: Subtree(tree: "{next}", args: {{"{next}": Var("{own}")}}))"#
        )
    };
    let innermost = r#"Tree(vars: {"c": 0}, root: Add(var: Var("c"), amount: Var("c")))"#;
    let mut solo = Solo::among(&[
        ("main", &relay("top", "a")),
        ("a", &relay("a", "b")),
        ("b", &relay("b", "c")),
        ("c", innermost),
    ]);
    solo.tick("");
    assert_eq!(solo.engine.vars(solo.id), [("top".to_owned(), Value::Number(20.0))]);
}

#[test]
fn each_call_of_a_subtree_has_its_own_vars() {
    let main = r#"Sequence([Subtree(tree: "count"), Subtree(tree: "count", args: {"n": 5, "by": 2})])"#;
    let count = r#"Tree(params: {"by": 1}, vars: {"n": 0}, root: Add(var: Var("n"), amount: Param("by")))"#;
    let mut solo = Solo::among(&[("main", main), ("count", count)]);
    solo.tick("");
    assert_eq!([solo.var("count/n"), solo.var("count#2/n")], ["1", "7"]);
}

#[test]
fn param_stands_for_any_setting() {
    let main = r#"Tree(params: {"t": "go", "on": false, "n": 2, "args": {"gait": Run}}, root: Sequence([
        Fail(enabled: Param("on")),
        Repeat(times: Param("n"), child: Subtree(tree: Param("t"), args: Param("args"))),
    ]))"#;
    let go = r#"Tree(params: {"gait": Walk, "x": 4}, root: Go(gait: Param("gait"), to: (Param("x"), 0, 0), costs: {"ice": Param("x")}))"#;
    let mut solo = Solo::among(&[("main", main), ("go", go)]);
    assert_eq!(solo.tick(""), r#"go [4.0, 0.0, 0.0] 1.5 Run {"ice": 4.0}"#);
    assert_eq!(solo.statuses(1), "S");
}

#[test]
fn omitted_settings_take_their_defaults() {
    assert_eq!(Solo::new("Go()").tick(""), r#"go [0.0, -1.0, 0.0] 1.5 Walk {"mud": 2.0}"#);
}

#[test]
fn host_overrides_params_and_is_told_of_wrong_ones() {
    let mut engine = engine(&[("main", r#"Tree(params: {"ticks": 5}, root: Job(ticks: Param("ticks")))"#)]);
    let id = engine.spawn(TreeCall::new("main").with("ticks", 1)).unwrap();
    assert_eq!(engine.tick(id, &mut Vec::new(), "", 1.0), Some(sortie::Status::Success));
    let error = engine.spawn(TreeCall::new("main").with("tick", 1)).unwrap_err().to_string();
    assert!(error.contains("did you mean `ticks`?"), "{error}");
    let error = engine.spawn(TreeCall::new("main").with("ticks", "\") x")).unwrap_err().to_string();
    assert!(error.contains("expected a whole number"), "{error}");
}

#[test]
fn host_reads_and_writes_vars_of_every_type() {
    let vars = r#"{"flag": true, "count": 3, "spot": (0, 1, 0), "mood": "calm", "foe": NoEntity}"#;
    let mut solo = Solo::new(&format!(
        r#"Tree(vars: {vars}, root: Compare(left: Var("foe"), op: NotEqual, right: NoEntity))"#
    ));
    assert_eq!(solo.statuses(1), "F");
    let values: [Value; 5] = [
        false.into(),
        2.5.into(),
        [1.0, 2.0, 3.0].into(),
        Symbol::new("怒り").unwrap().into(),
        Some(sortie::EntityId(u64::MAX)).into(),
    ];
    for (name, value) in ["flag", "count", "spot", "mood", "foe"].into_iter().zip(values) {
        solo.engine.set_var(solo.id, name, value).unwrap();
        assert_eq!(solo.engine.var(solo.id, name), Some(value));
    }
    assert_eq!(solo.statuses(1), "S");
    assert_eq!(
        solo.engine.set_var(solo.id, "flag", 1.0).unwrap_err().to_string(),
        "the var `flag` is of type bool, not number"
    );
    assert_eq!(
        solo.engine.set_var(solo.id, "cuont", 1.0).unwrap_err().to_string(),
        "unknown var `cuont`; did you mean `count`?"
    );
}

#[test]
fn seconds_can_come_from_a_var() {
    let mut solo = Solo::new(r#"Tree(vars: {"s": 100}, root: Wait(seconds: Var("s")))"#);
    assert_eq!(solo.statuses(3), "RRR");
    solo.engine.set_var(solo.id, "s", 4.0).unwrap();
    assert_eq!(solo.statuses(2), "RS");
}
