//! `Log`.

use sortie::{Note, Status};

use crate::random_trees::leaves;
use crate::support::{Solo, sources};

fn solo(text: &str) -> Solo {
    let vars = r#""hp": 0.123456, "mood": "calm", "at": (1, 2), "xs": [1, 2]"#;
    let leaves = leaves().fact(("boom", ""), |_, _| -> bool { panic!("it was read") });
    Solo::with(leaves, &format!(r#"Tree(vars: {{{vars}}}, root: Log("{text}"))"#))
}

fn logged(text: &str) -> String {
    let mut solo = solo(text);
    solo.engine.observe([solo.id]);
    solo.tick("");
    assert_eq!((solo.status, solo.engine.faults().count()), (Status::Success, 0));
    let notes = solo.engine.take_traces().next().unwrap().events.pop().unwrap().notes;
    let [Note::Log(text)] = &notes[..] else { panic!("{notes:?}") };
    text.clone()
}

#[test]
fn shows_values_and_lists() {
    assert_eq!(logged("hp is {hp}, {mood} at {at * 2}"), "hp is 0.1235, calm at (2, 4, 0)");
    assert_eq!(logged("{xs}{upto(0)} {{{'}'}}}"), "[1, 2][] {}}");
    assert!(logged("{upto(20)}").ends_with("15, 16, and 4 more]"));
}

#[test]
fn fault_shows_as_a_question_mark_and_changes_nothing() {
    assert_eq!(logged("{xs[2]} {upto(xs[2])}"), "? ?");
}

#[test]
fn text_cannot_give_the_terminal_orders() {
    assert!(!logged(r"\u{1b}[2J {'\u{1b}[2J'}").contains('\u{1b}'));
}

#[test]
fn text_that_the_game_gives_has_no_expressions() {
    let mut solo = Solo::new(r#"Tree(params: {"said": "hello"}, root: Log(Param("said")))"#);
    solo.id = solo.engine.spawn(sortie::TreeCall::new("main").with("said", "{time} :-{")).unwrap();
    solo.engine.observe([solo.id]);
    solo.tick("");
    let notes = solo.engine.take_traces().next().unwrap().events.pop().unwrap().notes;
    assert_eq!(notes, [Note::Log("{time} :-{".to_owned())]);
}

#[test]
fn reads_nothing_unless_observed() {
    assert_eq!(solo("{boom}").statuses(1), "S");
}

#[test]
fn mistakes_are_errors_at_their_place() {
    for (text, words) in [
        ("é {1 + ^hp}", "unknown name `hp`"),
        ("a ^{1", "never closed"),
        ("{1}}}^}", "closes nothing"),
        ("{^}", "empty"),
    ] {
        let marked = format!(r#"Tree(root: Log("{text}"))"#);
        let found = sortie::check(&sources(&[("main", &marked.replace('^', ""))]), leaves().manifest());
        assert!(found[0].message.contains(words), "{found}");
        assert_eq!(found[0].span.start, marked.find('^').unwrap(), "{found}");
    }
}
