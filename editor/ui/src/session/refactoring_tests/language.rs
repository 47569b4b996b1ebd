//! Refactorings of expressions, shared vars, and nodes whose children have distinct roles.

use sortie::Sources;
use sortie_ide::edit::Spot;
use sortie_language::view::{Holds, Section};

use super::trees::{ASSIGNING_CALL, CALLS, folder};
use super::{attempt, extract, in_main, manifest, rename_file, session};
use crate::project::Selection;
use crate::session::Session;

fn rename(sources: &Sources, section: Section, old: &str, new: &str) -> Result<(), String> {
    attempt(sources, in_main(&[]), |session| session.rename_entry(section, old, new))
}

#[track_caller]
fn assert_refused(outcome: Result<(), String>, words: &str) {
    assert!(outcome.as_ref().is_err_and(|reason| reason.contains(words)), "{outcome:?}");
}

#[test]
fn a_name_used_in_an_expression_must_stay_an_identifier() {
    let sources = folder(r#"Sequence([If("v > 1"), Wait(seconds: Var("w"))])"#, "Task0");
    for new in ["two words", "true", "2nd"] {
        assert_refused(rename(&sources, Section::Vars, "v", new), "An expression in main.ron");
        assert_eq!(rename(&sources, Section::Vars, "w", new), Ok(()));
    }
}

#[test]
fn no_new_name_hides_a_fact_that_is_read() {
    for fact in ["health", "time"] {
        let reads = format!(r#"Sequence([If("{fact} > 3"), Task0])"#);
        assert_refused(rename(&folder(&reads, "Task0"), Section::Params, "q", fact), "would hide");
        let shared = rename(&folder("Task0", &reads), Section::Shared, "s", fact);
        let unread = rename(&folder("Task0", &reads), Section::Params, "q", fact);
        if fact == "time" {
            assert_refused(shared, "In part.ron");
            assert_eq!(unread, Ok(()));
        } else {
            // A rename never takes the name of a game's fact, even where the tree does not read that fact.
            assert_refused(shared, "The game has a fact called health");
            assert_refused(unread, "The game has a fact called health");
        }

        let sources = folder(&reads, "Task0")
            .with("part", format!(r#"Tree(vars: {{"{fact}": 9}}, root: Race([Task1]))"#));
        let moved =
            attempt(&sources, in_main(&[&[0, 0]]), |session| session.move_to("part", &Spot::of(&[0, 0])));
        assert_refused(moved, "would hide");
        let session = session(&sources);
        assert!(session.project.draft("main").unwrap().declare(Section::Vars, fact, "0", &sources).is_err());
    }
}

#[test]
fn a_shared_var_is_renamed_in_every_tree_and_joins_no_other() {
    let other = r#"Tree(shared: {"t": 0}, root: If("t > 0"))"#;
    let far = r#"Tree(shared: {"s": 0}, root: If("s > 0 && 's' == 's'"))"#;
    let sources = folder("Task0", "Task0").with("other", other).with("far", far);
    assert_refused(rename(&sources, Section::Shared, "s", "t"), "In other.ron");
    let mut session = session(&sources);
    session.rename_entry(Section::Shared, "s", "z");
    let renamed = r#"Tree(shared: {"z": 0}, root: If("z > 0 && 's' == 's'"))"#;
    assert_eq!(session.project.sources().get("far").unwrap().text(), renamed);
}

#[test]
fn a_shared_var_follows_its_node_to_any_tree() {
    let main = r#"Sequence([Add(var: Var("s"), amount: 1), Subtree(tree: "part")])"#;
    let sources = folder(main, "Task0").with("part", "Tree(root: Sequence([Task0]))");
    type Gesture = fn(&mut Session);
    let gestures: [(&str, Gesture); 2] =
        [("new", extract), ("part", |session| session.move_to("part", &Spot::of(&[0, 0])))];
    for (file, gesture) in gestures {
        let mut session = session(&sources);
        session.select(in_main(&[&[0, 0]]));
        gesture(&mut session);
        assert!(session.project.tree(file).unwrap().value_of(Section::Shared, "s").is_some());
        assert_eq!(session.project.problems().errors().next(), None);
    }
}

#[test]
fn a_var_that_a_default_names_is_extracted_but_not_renamed() {
    let sources = folder("Sequence([Look, Task0])", "Task0");
    assert_refused(rename(&sources, Section::Vars, "w", "z"), "default of its into");
    assert_eq!(attempt(&sources, in_main(&[&[0, 0]]), extract), Ok(()));
}

#[test]
fn params_that_are_made_of_others_are_extracted_and_renamed_with_them() {
    let main = r#"Tree(params: {"p": 1, "long": Expr("p * 2"), "on": true, "body": "", "test": "v > long"}, vars: {"v": 0},
        root: Sequence([While(when: Param("test"), child: Task4), Task0]))"#;
    let sources = folder("Task0", "Task0").with("main", main);
    assert_eq!(attempt(&sources, in_main(&[&[0, 0]]), extract), Ok(()));
    assert_eq!(rename(&sources, Section::Params, "p", "z"), Ok(()));
    assert_eq!(rename(&sources, Section::Vars, "v", "z"), Ok(()));
}

#[test]
fn a_tree_that_an_expression_may_choose_is_not_renamed() {
    let sources = folder(r#"Subtree(tree: Expr("p > 5 ? 'part' : 'other'"))"#, "Task0")
        .with("other", "Tree(root: Task1)");
    assert_refused(
        attempt(&sources, Selection::new("part", Vec::new()), rename_file),
        "An expression in main.ron",
    );
}

#[test]
fn a_var_that_its_call_assigns_or_narrows_does_not_move_out() {
    let narrowing = r#"Subtree(tree: "part", args: {"mood": "angry"})"#;
    for (call, test, words) in [(ASSIGNING_CALL, "v > 1", "assigns"), (narrowing, "mood == 'calm'", "type")] {
        let sources = folder(&format!("Sequence([{call}])"), &format!(r#"Sequence([If("{test}"), Task0])"#));
        let moved = attempt(&sources, Selection::new("part", vec![vec![0, 0]]), |session| {
            session.move_to("main", &Spot::of(&[0, 0]))
        });
        assert_refused(moved, words);
    }
}

#[test]
fn children_extracted_from_a_resuming_sequence_still_resume() {
    let main = "ReactiveSequence([Condition2, Sequence(resume: true, children: [Task5, Task0, Task4])])";
    assert_eq!(attempt(&folder(main, "Task0"), in_main(&[&[0, 1, 1], &[0, 1, 2]]), extract), Ok(()));
}

#[test]
fn wrapping_and_unwrapping_never_change_a_childs_role() {
    let (case, clean_up) = (r#"Case(is: 0, child: Task0)"#, r#"Clear(list: Var("route"))"#);
    let switch = format!(r#"Switch(on: Var("v"), children: [{case}])"#);
    let finally = format!("Finally([Task0, {clean_up}])");
    let wrap = |main: &str, paths: &[&[usize]], wrapper| {
        attempt(&folder(main, case), in_main(paths), |session| session.wrap(wrapper))
    };
    assert_refused(wrap(&switch, &[&[0, 0]], "Invert"), "directly under its Switch");
    assert_refused(
        wrap(&switch.replace(case, CALLS[0]), &[&[0, 0]], "Sequence"),
        "directly under its Switch",
    );
    assert_refused(wrap("Best([Scored(score: 1, child: Task0)])", &[&[0, 0]], "Invert"), "its Best");
    assert_refused(wrap(&finally, &[&[0, 1]], "Invert"), "clean-up");
    assert_refused(wrap("Service([Task0, Task1])", &[&[0, 0], &[0, 1]], "Sequence"), "jobs");
    assert_eq!(wrap(&finally, &[&[0, 0]], "Sequence"), Ok(()));
    assert_eq!(wrap("Service([Task0, Task1])", &[&[0, 0]], "Sequence"), Ok(()));

    let unwrap = |main: &str| attempt(&folder(main, "Task0"), in_main(&[&[0, 0]]), Session::unwrap);
    for (main, words) in [
        (format!("Sequence([{switch}])"), "needs its Switch"),
        (switch.replace(case, &format!("Sequence([{case}])")), "what a Switch picks"),
        (format!("Sequence([{finally}])"), "clean-up"),
        ("Sequence([Service([Task0, Task1])])".into(), "jobs"),
        ("Service([Sequence([Task0, Task1])])".into(), "a part of its own"),
        ("Sequence(resume: true, children: [Sequence([Task0, Task1])])".into(), "resume"),
        ("Sequence([Sequence(resume: true, children: [Task0, Task1])])".into(), "resume"),
    ] {
        assert_refused(unwrap(&main), words);
    }
}

#[test]
fn every_built_in_node_is_added_with_settings_that_check() {
    for node in manifest().nodes().filter(|node| node.name != "Subtree") {
        let parent = match node.name.as_str() {
            "Case" => r#"Switch(on: Var("mood"), children: [Case(is: "calm", child: Task0)])"#,
            "Scored" => "Best([Scored(score: 1, child: Task0)])",
            _ => "Sequence([Task0])",
        };
        let mut session = session(&folder(parent, "Task0"));
        session.add(&node.name, Some(("main", Spot::after(&[0, 0]))));
        if Holds::of(node.kind) != Holds::Nothing {
            session.add("Task1", None);
        }
        match node.name.as_str() {
            "Switch" => session.wrap("Case"),
            "Best" => session.wrap("Scored"),
            _ => {}
        }
        let text = session.project.sources().get("main").unwrap().text();
        assert!(text.contains(&node.name) && session.notice.is_none(), "{text}");
        assert_eq!(session.project.problems().errors().next(), None, "{text}");
        assert!(node.name != "Case" || text.contains(r#"Case(is: "angry""#), "{text}");
    }
}
