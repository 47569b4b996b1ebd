//! Tests that refactorings preserve behaviour: an edited tree must give the same trace as the original.

mod language;
mod trees;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use sortie::tools::{DryRun, DryTick, Script};
use sortie::{Manifest, NodeKind, Sources};
use sortie_ide::edit::Spot;
use sortie_language::view::{Holds, Node, NodePath, Section};

use self::trees::{CALLS, CONDITIONS, IN_ORDER, INDIRECT_CALL, TASKS, branch, folder, folders};
use super::{Notice, Session};
use crate::project::{Project, Selection};

fn manifest() -> Manifest {
    let tasks = (0..TASKS.len()).map(|index| format!("Node(name: \"Task{index}\", kind: Task)"));
    let conditions =
        (0..CONDITIONS.len()).map(|index| format!("Node(name: \"Condition{index}\", kind: Condition)"));
    let leaves = tasks.chain(conditions).collect::<Vec<_>>().join(", ");
    let text = format!(
        r#"Manifest(version: 2, events: [Event(name: "ping", carries: Number)], facts: [Fact(name: "health", gives: Number)],
        nodes: [{leaves}, Node(name: "Look", kind: Task, settings: [Setting(name: "into", takes: Output(Number), default: "Var(\"w\")")])])"#
    );
    Manifest::from_ron(&sortie::Source::new("nodes", text)).unwrap()
}

/// Runs `top` and `main`, and returns their traces. `top` overrides the params of `main`, so `main` also runs
/// alone.
fn traces(sources: &Sources, main: &str) -> Vec<Vec<DryTick>> {
    let script = |kind, stem: &str, (index, letters): (usize, &&str)| {
        Script::new(kind, &format!("{stem}{index}"), letters).unwrap()
    };
    let tasks = TASKS.iter().enumerate().map(|task| script(NodeKind::Task, "Task", task));
    let conditions =
        CONDITIONS.iter().enumerate().map(|condition| script(NodeKind::Condition, "Condition", condition));
    let scripts: Vec<Script> = tasks.chain(conditions).collect();
    let trace = |tree| {
        let mut run = DryRun::new(tree, sources, &manifest(), &scripts, 7).unwrap();
        (0..24).map(|_| run.tick(1.0).unwrap()).collect()
    };
    vec![trace("top"), trace(main)]
}

fn session(sources: &Sources) -> Session {
    let mut session = Session::new(Project::new(manifest(), sources.clone(), None));
    assert_eq!(session.project.problems().errors().next(), None);
    session.open("main");
    session
}

/// Returns the path, type name and child count of each node of `main` that `fits`.
fn nodes(sources: &Sources, fits: impl Fn(Node) -> bool) -> Vec<(NodePath, String, usize)> {
    let mut found = Vec::new();
    session(sources).project.tree("main").unwrap().walk(&mut |path, node| {
        found.extend(fits(node).then(|| (path.to_vec(), node.type_name().to_owned(), node.child_count())));
    });
    found
}

/// Makes a gesture on the selection. Asserts that the traces are unchanged, or that the gesture was refused and
/// changed nothing. Returns the reason for a refusal.
#[track_caller]
fn attempt(
    sources: &Sources,
    selection: Selection,
    gesture: impl FnOnce(&mut Session),
) -> Result<(), String> {
    let mut session = session(sources);
    session.select(selection);
    gesture(&mut session);
    let edited = session.project.sources();
    if let Some(Notice::Refused(reason)) = &session.notice {
        assert_eq!(edited, sources);
        return Err(reason.clone());
    }
    assert_ne!(edited, sources);
    let texts =
        |sources: &Sources| sources.iter().map(|file| format!("{}\n", file.text())).collect::<String>();
    let main = if edited.get("main").is_some() { "main" } else { "renamed" };
    assert!(
        traces(edited, main) == traces(sources, "main"),
        "{}runs unlike\n{}",
        texts(sources),
        texts(edited)
    );
    Ok(())
}

fn extract(session: &mut Session) {
    let outcome = session.extract("new");
    session.report(outcome);
}

fn rename_file(session: &mut Session) {
    session.open(&session.selection.tree.clone());
    let outcome = session.rename_file("renamed");
    session.report(outcome);
}

/// Returns every non-empty subset of the first four of `count` children, and whether its members are adjacent.
fn choices(parent: &[usize], count: usize) -> impl Iterator<Item = (Selection, bool)> {
    (1..1_u8 << count.min(4)).map(move |chosen| {
        let paths = (0..4).filter(|index| chosen >> index & 1 == 1).map(|index| [parent, &[index]].concat());
        (Selection::new("main", paths.collect()), ((chosen >> chosen.trailing_zeros()) + 1).is_power_of_two())
    })
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 50, ..Config::default() })]

    #[test]
    fn extracting_keeps_the_trace(sources in folders(), which: Index) {
        let parents = nodes(&sources, |node| node.child_count() > 0);
        let (parent, type_name, count) = which.get(&parents);
        for (selection, is_row) in choices(parent, *count) {
            let is_possible = selection.paths.len() == 1 || (is_row && IN_ORDER.contains(&type_name.as_str()));
            let outcome = attempt(&sources, selection, extract);
            prop_assert!(outcome.is_ok() || !is_possible, "{outcome:?}");
        }
    }

    #[test]
    fn wrapping_in_a_decorator_that_does_nothing_keeps_the_trace(sources in folders(), which: Index) {
        let parents = nodes(&sources, |node| IN_ORDER.contains(&node.type_name()));
        let (parent, _, count) = which.get(&parents);
        for (selection, is_row) in choices(parent, *count) {
            // Outside a `RandomChoice`, a weight has no effect.
            prop_assert_eq!(attempt(&sources, selection, |session| session.wrap("Weighted")).is_ok(), is_row);
        }
    }

    #[test]
    fn wrapping_children_with_distinct_roles_keeps_the_trace(sources in folders()) {
        for (parent, _, count) in nodes(&sources, |node| ["Switch", "Best", "Service", "Finally"].contains(&node.type_name())).iter().take(2) {
            for (selection, _) in choices(parent, (*count).min(3)) {
                _ = attempt(&sources, selection, |session| session.wrap("Weighted"));
            }
        }
    }

    #[test]
    fn unwrapping_a_lone_child_keeps_the_trace(sources in folders()) {
        // Even with one child, a `RandomChoice` draws a number.
        let is_lone = |node: Node| node.holds() == Holds::Many && node.child_count() == 1 && node.type_name() != "RandomChoice";
        for (path, ..) in nodes(&sources, is_lone) {
            let outcome = attempt(&sources, Selection::new("main", vec![path]), Session::unwrap);
            let is_expected = |reason: &String| ["odds", "picks", "needs its", "enabled by"].iter().any(|words| reason.contains(words));
            prop_assert!(outcome.as_ref().err().is_none_or(is_expected), "{outcome:?}");
        }
    }

    #[test]
    fn renaming_keeps_the_trace(sources in folders(), tree in select(vec!["main", "part"])) {
        let whole = || Selection::new(tree, Vec::new());
        prop_assert_eq!(attempt(&sources, whole(), rename_file), Ok(()));
        for (section, name) in [(Section::Params, "p"), (Section::Params, "on"), (Section::Vars, "v"), (Section::Vars, "w"), (Section::Vars, "route"), (Section::Vars, "mood"), (Section::Shared, "s")] {
            prop_assert_eq!(attempt(&sources, whole(), |session| session.rename_entry(section, name, "z")), Ok(()));
        }
    }

    #[test]
    fn moving_across_a_call_keeps_the_trace(
        composite in select(IN_ORDER.to_vec()),
        call in select(CALLS.to_vec()),
        [first, second, third, fourth] in prop::array::uniform4(branch(&[])),
    ) {
        let sources = folder(&format!("{composite}([{first}, {second}, {call}])"), &format!("{composite}([{third}, {fourth}])"));
        for (from, index, to, place) in [("main", 1, "part", 0), ("part", 0, "main", 2)] {
            let selection = Selection::new(from, vec![vec![0, index]]);
            prop_assert_eq!(attempt(&sources, selection, |session| session.move_to(to, &Spot::of(&[0, place]))), Ok(()));
        }
    }
}

fn in_main(paths: &[&[usize]]) -> Selection {
    Selection::new("main", paths.iter().map(|path| path.to_vec()).collect())
}

#[test]
fn children_that_run_at_once_are_extracted_unless_their_halts_or_their_count_would_change() {
    for start in ["Race(", "Parallel(", "Parallel(need: 1, "] {
        for last in ["Task0", "Task1"] {
            let sources = folder(&format!("{start}children: [Task4, Task3, {last}])"), "Idle");
            assert_eq!(attempt(&sources, in_main(&[&[0, 0], &[0, 1]]), extract), Ok(()));
            assert!(attempt(&sources, in_main(&[&[0, 1], &[0, 2]]), extract).unwrap_err().contains("halted"));
        }
    }
    for (start, reason) in [("Parallel(need: 2, ", "need"), ("RandomChoice(", "odds")] {
        let sources = folder(&format!("{start}children: [Task0, Task1, Task2])"), "Idle");
        assert!(attempt(&sources, in_main(&[&[0, 0], &[0, 1]]), extract).unwrap_err().contains(reason));
    }
}

#[test]
fn unwrapping_never_activates_a_weight_or_a_disabled_node() {
    let unwrap = |main: &str| {
        let sources = folder(main, "Weighted(weight: 9, child: Task1)");
        attempt(&sources, in_main(&[&[0, 0]]), Session::unwrap)
    };
    for child in ["Weighted(weight: 9, child: Task1)", CALLS[0], INDIRECT_CALL] {
        assert!(unwrap(&format!("RandomChoice([Sequence([{child}]), Task0])")).unwrap_err().contains("odds"));
    }
    for enabled in ["false", "Param(\"on\")"] {
        assert_eq!(
            unwrap(&format!("Sequence([Race(enabled: {enabled}, children: [Task2]), Task0])")),
            Ok(())
        );
    }
}

#[test]
fn a_rename_that_cannot_follow_every_use_is_refused() {
    let part = || Selection::new("part", Vec::new());
    let compared = format!(r#"Sequence([Compare(left: Param("body"), right: "part"), {INDIRECT_CALL}])"#);
    assert!(
        attempt(&folder(&compared, "Task0"), part(), rename_file).unwrap_err().contains("as a value too")
    );
    let other = r#"Tree(params: {"p": 1}, root: Wait(seconds: Param("p")))"#;
    let caller = r#"Tree(root: Subtree(tree: "main", args: {"body": "other"}))"#;
    let sources = folder(INDIRECT_CALL, "Task0").with("other", other).with("caller", caller);
    let renamed = attempt(&sources, part(), |session| session.rename_entry(Section::Params, "p", "z"));
    assert!(renamed.unwrap_err().starts_with("That would break main.ron"));
}

#[test]
fn a_var_moves_to_another_file_only_along_one_call() {
    let (uses_var, call) = (r#"Sequence([Add(var: Var("v"), amount: 1), Task0])"#, CALLS[0]);
    for (main, reason) in
        [("Sequence([Task1])".to_owned(), "directly"), (format!("Sequence([{call}, {call}])"), "its own")]
    {
        let selection = Selection::new("part", vec![vec![0, 0]]);
        let moved = attempt(&folder(&main, uses_var), selection, |session| {
            session.move_to("main", &Spot::of(&[0, 0]))
        });
        assert!(moved.unwrap_err().contains(reason));
    }
}
