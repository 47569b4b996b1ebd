//! Slips that the checker catches, which would otherwise load and do the wrong thing.

use sortie::{
    Action, Context, EntityId, Leaf, Leaves, ListInput, Manifest, Severity, Source, Symbol, VarValue,
};

use crate::support::{Game, sources, tree};

#[derive(Clone, Copy, VarValue)]
enum Role {
    Miner,
    Guard,
}

#[derive(Leaf)]
struct Hire {
    roles: ListInput<Role>,
}

impl Action<Game> for Hire {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.items(self.roles).len() > 0
    }
}

#[derive(Leaf)]
struct Work {
    role: sortie::Input<Role>,
}

impl Action<Game> for Work {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        matches!(cx.get(self.role), Role::Miner)
    }
}

/// The game's manifest, as the command gets it through a file.
pub(crate) fn manifest() -> Manifest {
    let leaves = Leaves::<Game>::new()
        .action::<Hire>()
        .action::<Work>()
        .action::<crate::support::Say>()
        .action::<crate::support::Go>()
        .task::<crate::support::Job>()
        .fact(("health", ""), |_, _| 1.0)
        .fact_with(("count_of", ""), |_, _, _: Role| 1.0)
        .fact_with(("rank", ""), |_, _, _: (Symbol, Role)| 1.0)
        .fact_with(("health_of", ""), |_, _, _: Option<EntityId>| 1.0)
        .fact_with(("place_of", ""), |_, _, _: Option<EntityId>| [0.0; 3])
        .fact_with(("distance_to", "", "m"), |_, _, _: Option<EntityId>| 1.0)
        .event_with::<Role>(("promoted", ""));
    Manifest::from_ron(&Source::new("nodes", leaves.manifest().to_ron())).unwrap()
}

/// Each problem of `main`: its severity, the text at its place, and its message with its help.
fn found(main: &str) -> Vec<(Severity, String, String)> {
    let sub = r#"Tree(vars: {"word": "a"}, root: If("word == 'b'"))"#;
    let problems = sortie::check(&sources(&[("main", main), ("sub", sub)]), &manifest());
    let parts = |problem: &sortie::Problem| {
        let said = format!("{}; {}", problem.message, problem.help.as_deref().unwrap_or_default());
        (problem.severity, tree(main)[problem.span.range()].to_owned(), said)
    };
    problems.iter().map(parts).collect()
}

#[track_caller]
fn assert_only(main: &str, severity: Severity, place: &str, words: &str) {
    let found = found(main);
    assert!(
        matches!(&found[..], [only] if (only.0, only.1.as_str()) == (severity, place) && only.2.contains(words)),
        "{main}\n{found:#?}"
    );
}

fn with_vars(vars: &str, root: &str) -> String {
    format!("Tree(vars: {{{vars}}}, root: {root})")
}

#[test]
fn string_that_spells_a_name_gets_the_way_to_read_it() {
    let (foe, mood) = (r#""foe": NoEntity"#, r#""mood": "calm""#);
    for (main, place, fix) in [
        (with_vars(foe, r#"Claim(key: "foe", child: Idle)"#), r#""foe""#, r#"write `Var("foe")`"#),
        (with_vars(mood, r#"Compare(left: "mood", right: "calm")"#), r#""mood""#, r#"write `Var("mood")`"#),
        (with_vars(mood, r#"Compare(left: "calm", right: "mood")"#), r#""mood""#, r#"write `Var("mood")`"#),
        (with_vars(mood, r#"Switch(on: "mood", children: [Idle])"#), r#""mood""#, r#"write `Var("mood")`"#),
        (with_vars(mood, r#"Subtree(tree: "sub", args: {"word": "mood"})"#), r#""mood""#, r#"`Var("mood")`"#),
        (r#"Claim(key: "health", child: Idle)"#.into(), r#""health""#, r#"write `Expr("health")`"#),
        (
            r#"Tree(params: {"post": 3}, root: Claim(key: "post", child: Idle))"#.into(),
            r#""post""#,
            "`Param(",
        ),
    ] {
        assert_only(&main, Severity::Warning, place, fix);
    }
    let each = with_vars(r#""l": [1], "n": 0"#, r#"ForEach(list: "l", item: Var("n"), child: Idle)"#);
    assert_only(&each, Severity::Error, r#""l""#, r#"write `Var("l")`"#);
}

#[test]
fn string_that_can_only_be_a_word_is_left_alone() {
    let with_alert = |mood: &str, node: &str| {
        with_vars(
            &format!(r#""alert": false, "mood": {mood}"#),
            &format!(r#"Sequence([If("alert || mood == 'calm'"), {node}])"#),
        )
    };
    for main in [
        with_alert(r#""calm""#, r#"Set(var: Var("mood"), to: "alert")"#),
        with_alert(r#""calm""#, r#"Switch(on: Var("mood"), children: [Case(is: "alert", child: Idle)])"#),
        with_alert(r#"OneOf(["calm", "alert"])"#, r#"Compare(left: "alert", right: Var("mood"))"#),
        with_alert(r#""calm""#, r#"Claim(key: Expr("'alert'"), child: Idle)"#),
        with_alert(r#""calm""#, r#"Claim(key: "door", child: Idle)"#),
    ] {
        assert_eq!(found(&main), [], "{main}");
    }
}

#[test]
fn name_that_hides_a_fact_gets_a_warning() {
    for section in ["params", "vars", "shared"] {
        let main = format!(r#"Tree({section}: {{"health": 1}}, root: If("health < 0.3"))"#);
        assert_only(&main, Severity::Warning, r#""health""#, "hides the game's fact of that name; rename it");
    }
}

#[test]
fn param_that_no_expression_reads_hides_no_fact() {
    let main = r#"Tree(params: {"health": 1}, root: Wait(seconds: Param("health")))"#;
    assert_eq!(found(main), []);
}

#[test]
fn best_warns_where_a_fixed_score_restarts_a_lower_task() {
    let best = |settings: &str, score: &str, first: &str| {
        format!(
            "Best({settings} children: [Scored(score: 0.4, child: Wait(seconds: 2)), Scored(score: {score}, child: {first})])"
        )
    };
    let chase = "Scored(score: 0.9, child: Job)";
    assert_only(
        &best("", "0.9", "Job"),
        Severity::Warning,
        chase,
        "starts a task on every tick, and so restarts",
    );
    assert_only(&best("every: 1,", "0.9", "Job"), Severity::Warning, chase, "on every look at the scores");
    for sound in [
        best("", "0.9", "Sequence([Chance, Job])"),
        best("", r#""1 - health""#, "Job"),
        best("margin: 0.6,", "0.9", "Job"),
    ] {
        assert_eq!(found(&sound), [], "{sound}");
    }
}

#[test]
fn constant_word_that_a_one_of_lacks_is_an_error() {
    let main = |root: &str| {
        format!(
            r#"Tree(params: {{"l": ["calm", "angy"]}}, vars: {{"mood": OneOf(["calm", "angry"])}},
            root: Sequence([If("count(l) > 0"), {root}]))"#
        )
    };
    for (root, place) in [
        (r#"Set(var: Var("mood"), to: "angy")"#, r#""angy""#),
        (r#"Set(var: Var("mood"), to: Expr("l[health]"))"#, "l[health]"),
        (r#"Set(var: Var("mood"), to: Expr("health > 0 ? mood : l[1]"))"#, "l[1]"),
        (r#"ForEach(list: ["calm", "angy"], item: Var("mood"), child: Succeed)"#, r#""angy""#),
        (r#"ForEach(list: Param("l"), item: Var("mood"), child: Succeed)"#, r#""angy""#),
    ] {
        assert_only(&main(root), Severity::Error, place, "angry");
    }
    assert_eq!(found(&main(r#"Set(var: Var("mood"), to: Expr("l[0]"))"#)), []);
    let pop = r#"Pop(list: Var("l"), into: Var("mood"))"#;
    let pop = with_vars(r#""l": ["calm", "angy"], "mood": OneOf(["calm", "angry"])"#, pop);
    assert_only(&pop, Severity::Warning, r#"Var("l")"#, r#""angy""#);
}

#[test]
fn constant_word_that_a_games_enum_lacks_is_an_error() {
    for (root, place) in [
        (r#"If("count_of('minr') > 0")"#, "'minr'"),
        (r#"If("rank('any', health > 0 ? 'guard' : 'minr') > 0")"#, "'minr'"),
        (r#"Send(event: "promoted", value: "minr")"#, r#""minr""#),
        (r#"Send(event: "promoted", value: Expr("health > 0 ? 'guard' : 'minr'"))"#, "'minr'"),
        (r#"Hire(roles: ["guard", "minr"])"#, r#""minr""#),
    ] {
        assert_only(root, Severity::Error, place, "miner");
        assert_eq!(found(&root.replace("minr", "miner")), [], "{root}");
    }
}
