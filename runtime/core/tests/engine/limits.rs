use sortie::{Manifest, Sources};

use crate::support::Solo;

fn first_error(sources: &Sources) -> String {
    sortie::check(sources, &Manifest::default())
        .errors()
        .next()
        .map(|error| error.message.clone())
        .unwrap_or_default()
}

fn one(root: &str) -> Sources {
    Sources::new().with("main", format!("Tree(root: {root})"))
}

fn nested(depth: usize) -> String {
    format!("{}Idle{}", "Sequence([".repeat(depth - 1), "])".repeat(depth - 1))
}

/// `levels` trees, each of which calls the next as `call` says.
fn chain(levels: usize, call: &str) -> Sources {
    let link = |level: usize| {
        format!("Tree(root: {})", call.replace("NEXT", &format!("Subtree(tree: \"t{}\")", level + 1)))
    };
    (0..levels)
        .fold(Sources::new(), |all, level| all.with(format!("t{level}"), link(level)))
        .with(format!("t{levels}"), "Tree(root: Idle)")
}

#[test]
fn deepest_tree_runs_and_reloads() {
    let mut solo = Solo::new(&nested(128));
    assert_eq!(solo.statuses(1), "R");
    assert_eq!(solo.reload(&nested(128).replace("Idle", "Succeed")).halted, 1);
    assert_eq!(solo.statuses(1), "S");
}

#[test]
fn depth_is_limited_in_a_file_and_across_subtrees() {
    for sources in
        [one(&nested(129)), one(&nested(100_000)), one(&"A(".repeat(1_000_000)), chain(300, "NEXT")]
    {
        assert!(first_error(&sources).contains("limit on depth is 128"), "{}", first_error(&sources));
    }
}

#[test]
fn nodes_are_limited_even_when_subtrees_multiply_them() {
    let wide = |leaves: usize| one(&format!("Parallel([{}])", "Idle,".repeat(leaves)));
    assert_eq!(first_error(&wide(99_999)), "");
    for sources in [wide(100_000), chain(50, "Parallel([NEXT, NEXT])")] {
        assert!(first_error(&sources).contains("limit is 100,000"), "{}", first_error(&sources));
    }
}

#[test]
fn vars_are_limited_when_subtrees_multiply_them() {
    let vars: String = (0..1000).map(|index| format!("\"v{index}\": 0,")).collect();
    let sources =
        chain(14, "Parallel([NEXT, NEXT])").with("t14", format!("Tree(vars: {{{vars}}}, root: Idle)"));
    assert!(first_error(&sources).contains("too many values"), "{}", first_error(&sources));
}

#[test]
fn file_size_is_limited() {
    assert!(first_error(&one(&format!("Idle{}", " ".repeat(16 << 20)))).contains("16 MiB"));
}

#[test]
fn problems_on_one_huge_line_keep_their_columns() {
    let found = sortie::check(&one(&format!("Parallel([{}])", "Wiät,".repeat(5000))), &Manifest::default());
    assert_eq!((found.len(), found[4999].column()), (5000, 22 + 5 * 4999));
    assert!(found[4999].to_string().len() < 600);
}

#[test]
fn unused_param_counts_towards_the_limit_on_values() {
    let sources = Sources::new()
        .with("main", format!("Tree(params: {{\"p\": [{}]}}, root: Idle)", "1,".repeat(4_000_001)));
    assert!(first_error(&sources).contains("too many values"), "{}", first_error(&sources));
}

#[test]
fn callers_of_one_subtree_each_get_their_own_mistakes_and_settings() {
    let call = |seconds: &str| format!(r#"Tree(root: Subtree(tree: "part", args: {{"p": {seconds}}}))"#);
    let part =
        r#"Tree(params: {"p": 1}, root: Sequence([Succeed, Invert(Invert(Wait(seconds: Param("p"))))]))"#;
    let sources =
        Sources::new().with("a", call("2")).with("b", call("-1")).with("c", call("-1")).with("part", part);
    let problems = sortie::check(&sources, &Manifest::default());
    assert_eq!(problems.iter().map(sortie::Problem::file).collect::<Vec<_>>(), ["b.ron", "c.ron"]);
    let both = r#"Sequence([Subtree(tree: "part", args: {"p": 2}), Subtree(tree: "part", args: {"p": 0})])"#;
    assert_eq!(Solo::among(&[("main", both), ("part", part)]).statuses(3), "RRS");
}

/// Each of these trees would be expanded up to the limit, which takes many minutes.
#[test]
fn callers_of_a_tree_that_is_too_large_are_refused_without_expanding_it() {
    let calling = |tree: String, sums: &[&str]| {
        let call = |sum| format!(r#"Subtree(tree: "{tree}", args: {{"p": Expr("{sum}")}}),"#);
        format!(
            r#"Tree(params: {{"p": 1}}, root: Parallel([{}]))"#,
            sums.iter().map(call).collect::<String>()
        )
    };
    let doubling = (0..40)
        .map(|level| (format!("t{level}"), calling(format!("t{}", level + 1), &["p * 2", "p * 2 + 1"])));
    let callers = (0..1000).map(|nth| (format!("u{nth}"), calling("t20".into(), &[&format!("p + {nth}")])));
    let wide = format!(
        r#"Tree(params: {{"p": 1}}, root: Parallel([Wait(seconds: Param("p")), {}]))"#,
        "Idle,".repeat(27)
    );
    let sources = doubling
        .chain(callers)
        .fold(Sources::new().with("t40", wide), |all, (name, text)| all.with(name, text));
    let problems = sortie::check(&sources, &Manifest::default());
    let is_refused = |tree: &str| {
        problems.errors().any(|error| error.message.contains(&format!("`{tree}` has too many nodes")))
    };
    assert_eq!(["t0", "t28", "t29", "u999"].map(is_refused), [true, true, false, true]);
    assert_eq!(problems.len(), 29 + 1000);
}

/// Comparing the words anew for each node would take cubic time.
#[test]
fn one_of_with_thousands_of_words_can_be_set_to_each() {
    let main = |count: usize| {
        let words: String = (0..count).map(|nth| format!("\"w{nth}\",")).collect();
        let sets: String = (0..count).map(|nth| format!(r#"Set(var: Var("a"), to: "w{nth}"),"#)).collect();
        let copies = r#"Set(var: Var("b"), to: Var("a")),"#.repeat(1000);
        let vars = format!(r#"{{"a": OneOf([{words}]), "b": OneOf([{words}])}}"#);
        Sources::new().with("main", format!("Tree(vars: {vars}, root: Sequence([{sets}{copies}]))"))
    };
    assert_eq!(first_error(&main(4000)), "");
    assert_eq!(first_error(&main(4097)), "too many words: the limit is 4,096");
}

#[test]
fn search_for_near_names_is_bounded() {
    let vars: String = (0..40_000).map(|nth| format!("\"var{nth}\": 0,")).collect();
    for node in [r#"If("vraN > 0"),"#, r#"Wait(seconds: Var("vraN")),"#] {
        let nodes: String = (0..40_000).map(|nth| node.replace('N', &nth.to_string())).collect();
        let sources =
            Sources::new().with("main", format!("Tree(vars: {{{vars}}}, root: Sequence([{nodes}]))"));
        let problems = sortie::check(&sources, &Manifest::default());
        let helps: Vec<&str> =
            problems.errors().map(|error| error.help.as_deref().unwrap_or_default()).collect();
        assert_eq!((helps.len(), helps[0]), (40_000, "did you mean `var0`?"));
        assert!(helps.iter().filter(|help| help.starts_with("did you mean")).count() < 20);
    }
}
