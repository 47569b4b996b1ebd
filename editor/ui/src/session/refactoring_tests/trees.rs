//! Generates random folders of three trees: `top` calls `main`, which may call `part`.

use proptest::prelude::*;
use proptest::sample::select;
use sortie::Sources;

/// The composites whose children can be grouped in any way.
pub(super) const IN_ORDER: [&str; 4] = ["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"];
/// The results of each scripted leaf on successive ticks: Running, Success or Failure.
pub(super) const TASKS: [&str; 6] = ["RS", "RF", "RRS", "RRRF", "RRRRRS", "S"];
pub(super) const CONDITIONS: [&str; 3] =
    ["SSFSFFSSSFSFFFSSFSSF", "FFFSSFFSFSSSFFSFFFFS", "SSSSFSSSSSFFSSSSSSFS"];

/// Composites whose children have distinct roles.
const COMPOSITES_WITH_ROLES: [&str; 4] = [
    r#"Switch(on: Var("mood"), children: [Case(is: "calm", child: FIRST), Sequence([Task0, SECOND])])"#,
    r#"Best([Scored(score: "v + 1", child: FIRST), Scored(score: "w", child: SECOND)])"#,
    r#"Service(every: 2, children: [FIRST, Add(var: Var("s"), amount: 1), Sequence([SECOND, Task1])])"#,
    r#"Finally([Sequence([FIRST, SECOND, Task1]), Add(var: Var("v"), amount: Expr("p")), Clear(list: Var("route"))])"#,
];

fn leaf() -> BoxedStrategy<String> {
    let others = [
        r#"Wait(seconds: Param("p"))"#,
        r#"Wait(seconds: Param("q"))"#,
        r#"Add(var: Var("v"), amount: 1)"#,
        r#"Add(var: Var("w"), amount: Param("p"))"#,
        r#"Set(var: Var("v"), to: Param("q"))"#,
        r#"Compare(left: Var("v"), op: Less, right: Var("w"))"#,
        r#"Wait(seconds: Var("w"))"#,
        r#"Task2(enabled: Param("on"))"#,
        "Task3(enabled: false)",
        "Chance",
    ];
    let newer = [
        r#"If("v + p > w || time > 9")"#,
        r#"If(when: "s < q && mood != 'angry'")"#,
        r#"Wait(seconds: "min(v, 2) + \x70")"#,
        r#"Task1(enabled: Expr("on || p > 2"))"#,
        r#"Add(var: Var("s"), amount: Expr("count(route)"))"#,
        r#"Set(var: Var("mood"), to: Expr("v > s ? 'angry' : 'calm'"))"#,
        r#"Push(list: Var("route"), value: Expr("w"))"#,
        r#"Pop(list: Var("route"), into: Var("v"))"#,
        r#"SetRandom(var: Var("w"), min: 0, max: 3)"#,
        r#"Send(event: "ping", value: Var("v"))"#,
    ];
    prop_oneof![
        3 => (0..TASKS.len()).prop_map(|index| format!("Task{index}")),
        1 => (0..CONDITIONS.len()).prop_map(|index| format!("Condition{index}")),
        3 => select(others.to_vec()).prop_map(str::to_owned),
        4 => select(newer.to_vec()).prop_map(str::to_owned),
    ]
    .boxed()
}

/// Generates a branch, some of whose leaves are taken from `calls`.
pub(super) fn branch(calls: &[&'static str]) -> BoxedStrategy<String> {
    let leaf = match calls {
        [] => leaf(),
        _ => prop_oneof![6 => leaf(), 1 => select(calls.to_vec()).prop_map(str::to_owned)].boxed(),
    };
    let others = [
        "Race(",
        "Parallel(",
        "Parallel(need: 1, ",
        "RandomChoice(",
        "RandomChoice(",
        "Sequence(resume: true, ",
        "Service(every: 2, ",
    ]
    .map(str::to_owned);
    let composites = [IN_ORDER.map(|name| format!("{name}(")).as_slice(), &others].concat();
    let decorators = [
        "Invert(",
        "Repeat(times: 2, ",
        "Cooldown(seconds: 2, ",
        "Timeout(seconds: 3, ",
        "Weighted(weight: 9, ",
        r#"While(when: "v < p + 2", "#,
        r#"ForEach(list: Var("route"), item: Var("w"), "#,
        r#"Repeat(times: "q", "#,
        r#"On(event: "ping", into: Var("w"), within: 3, "#,
        r#"Claim(key: Var("mood"), "#,
        "RunLimit(times: 2, ",
    ];
    let enabled = ["", "", "", "", "", "", "enabled: false, ", r#"enabled: Param("on"), "#];
    leaf.prop_recursive(3, 24, 4, move |inner| {
        let children = prop::collection::vec(inner.clone(), 1..5).prop_map(|children| children.join(", "));
        prop_oneof![
            8 => (select(composites.clone()), select(enabled.to_vec()), children.clone())
                .prop_map(|(start, enabled, children)| format!("{start}{enabled}children: [{children}])")),
            1 => children.prop_map(|children| format!("Parallel(need: 2, children: [Task0, Task3, {children}])")),
            3 => (select(COMPOSITES_WITH_ROLES.to_vec()), inner.clone(), inner.clone())
                .prop_map(|(form, first, second)| form.replace("FIRST", &first).replace("SECOND", &second)),
            5 => (select(decorators.to_vec()), inner).prop_map(|(start, child)| format!("{start}child: {child})")),
        ]
    })
    .boxed()
}

/// Calls of `part`. Both trees declare the same names with different values, and some calls swap the names.
pub(super) const CALLS: [&str; 4] = [
    r#"Subtree(tree: "part")"#,
    r#"Subtree(tree: "part", args: {"p": Param("q"), "v": Var("w")})"#,
    r#"Subtree(tree: "part", args: {"q": 3, "on": Param("on"), "w": 1, "v": Var("v")})"#,
    r#"Subtree(tree: "part", args: {"p": Param("p"), "q": Param("p"), "w": Var("v"), "route": Var("route"), "mood": Var("mood")})"#,
];
pub(super) const INDIRECT_CALL: &str = r#"Subtree(tree: Param("body"), args: {"p": 2})"#;
/// A call that assigns both vars each time it starts.
pub(super) const ASSIGNING_CALL: &str =
    r#"Subtree(tree: "part", args: {"p": Expr("q + 1"), "v": "w + s", "w": Expr("v")})"#;

const MOOD: &str = r#""mood": OneOf(["calm", "angry"])"#;
const SHARED: &str = r#"shared: {"s": 0}"#;

pub(super) fn folder(main: &str, part: &str) -> Sources {
    let top = r#"Tree(vars: {"x": 3}, root: Subtree(tree: "main", args: {"p": 3, "on": false, "v": Var("x"), "body": "part"}))"#;
    let main = format!(
        r#"Tree(params: {{"p": 1, "q": 2, "on": true, "body": "part"}}, vars: {{"v": 0, "w": Param("p"), "route": [1, 2], {MOOD}}}, {SHARED}, root: {main})"#
    );
    let part = format!(
        r#"Tree(params: {{"p": 4, "q": 0, "on": false}}, vars: {{"v": 2, "w": Param("q"), "route": ListOf(Number), {MOOD}}}, {SHARED}, root: {part})"#
    );
    Sources::new().with("top", top).with("main", main).with("part", part)
}

pub(super) fn folders() -> impl Strategy<Value = Sources> {
    let calls = [CALLS.as_slice(), &[INDIRECT_CALL, ASSIGNING_CALL]].concat();
    (select(IN_ORDER.to_vec()), branch(&calls), branch(&calls), branch(&[]))
        .prop_map(|(root, first, second, part)| folder(&format!("{root}([{first}, {second}])"), &part))
}
