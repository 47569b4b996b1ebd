//! Events that arrive together act as if they had come one after another.

use std::collections::BTreeSet;

use proptest::prelude::*;
use sortie::{Action, Context, FateKind, Input, Leaf, Leaves, Value};

use crate::random_trees::{self, folder, inputs, shape};
use crate::support::{Diary, Game, Solo, seeded};

/// Writes a number in the diary.
#[derive(Leaf)]
struct Note {
    who: String,
    number: Input<f64>,
}

impl Action<Game> for Note {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        let entry = format!("{} {}", self.who, cx.get(self.number));
        cx.agent.push(entry);
        true
    }
}

fn leaves() -> Leaves<Game> {
    let leaves = random_trees::leaves().action::<Note>();
    let leaves =
        ["hit", "heal"].into_iter().fold(leaves, |leaves, name| leaves.event_with::<f64>((name, "")));
    ["die", "key", "push"].into_iter().fold(leaves, |leaves, name| leaves.event((name, "")))
}

fn solo(root: &str) -> Solo {
    let vars = r#"{"hp": 100, "d": 0, "door": OneOf(["locked", "shut", "open"])}"#;
    Solo::with(leaves(), &format!("Tree(vars: {vars}, root: {root})"))
}

fn send(solo: &mut Solo, events: &[&str]) {
    for event in events {
        match event.split_once(' ') {
            Some((name, value)) => {
                solo.engine.send_with(solo.id, name, value.parse::<f64>().unwrap()).unwrap()
            }
            None => solo.engine.send(solo.id, event).unwrap(),
        }
    }
}

/// Returns an `On` that notes each value of `hit` under the name `who`.
fn listener(who: &str) -> String {
    format!(r#"On(event: "hit", into: Var("d"), child: Note(who: "{who}", number: Var("d")))"#)
}

#[test]
fn each_hit_of_one_tick_counts() {
    for restart in [true, false] {
        let mut solo = solo(&format!(
            r#"On(event: "hit", into: Var("d"), restart: {restart}, child: Add(var: Var("hp"), amount: Expr("-d")))"#
        ));
        send(&mut solo, &["hit 10", "hit 20", "hit 30"]);
        solo.tick("");
        assert_eq!(solo.var("hp"), "40", "restart: {restart}");
    }
}

#[test]
fn each_event_restarts_a_running_child() {
    let mut solo = solo(r#"On(event: "hit", child: Job(id: "j"))"#);
    send(&mut solo, &["hit 1", "hit 2"]);
    assert_eq!(solo.tick(""), "start j, j 1, halt j, start j, j 1");
}

#[test]
fn handlers_of_different_events_run_in_the_order_of_arrival() {
    let heal = r#"On(event: "heal", into: Var("d"), child: Note(who: "heal", number: Var("d")))"#;
    let mut solo = solo(&format!("Fallback([{heal}, {}])", listener("hit")));
    send(&mut solo, &["hit 1", "heal 2", "hit 3"]);
    let diary = [solo.tick(""), solo.tick("")].join(", ");
    assert_eq!(diary, "hit 1, heal 2, hit 3");
}

#[test]
fn flood_of_other_events_does_not_push_an_event_out() {
    // The tree names `hit` and not `push`.
    for (flood, faults) in [("push", 0), ("hit 1", 1)] {
        let mut solo = solo(
            r#"Fallback([On(event: "die", child: Say(text: "dead")), Idle, On(event: "hit", child: Idle)])"#,
        );
        send(&mut solo, &["die"]);
        send(&mut solo, &[flood; 1000]);
        assert_eq!(solo.tick(""), "say dead");
        assert_eq!(solo.engine.faults().count(), faults);
    }
}

#[test]
fn event_that_is_pushed_out_is_a_fault_with_its_count() {
    let mut solo = solo(&listener("hit"));
    send(&mut solo, &["hit 1"; 70]);
    assert_eq!(solo.tick("").split(", ").count(), 64);
    let faults = solo.engine.update().unwrap().faults;
    assert!(
        matches!(&faults[..], [fault] if fault.count == 6 && fault.message.contains("`hit`")),
        "{faults:?}"
    );
}

#[test]
fn event_that_no_on_names_wakes_nobody() {
    let mut solo = solo(r#"ReactiveFallback([On(event: "die", child: Idle), Job])"#);
    solo.engine.set_interval(solo.id, 1000.0).unwrap();
    let mut thinks = |event: &str| {
        send(&mut solo, &[event]);
        let mut diary = Diary::new();
        solo.engine.tick(solo.id, &mut diary, "", 0.001);
        !diary.is_empty()
    };
    thinks("push");
    assert_eq!([thinks("push"), thinks("push")], [false; 2]);
}

const DOOR: &str = r#"Switch(on: Var("door"), children: [
    Case(is: "locked", child: On(event: "key", child: Set(var: Var("door"), to: "shut"))),
    Case(is: "shut", child: On(event: "push", child: Set(var: Var("door"), to: "open"))),
    Case(is: "open", child: Idle),
])"#;

#[test]
fn later_event_waits_for_the_state_that_an_earlier_event_led_to() {
    for (events, door) in [(["key", "push"], "open"), (["push", "key"], "shut")] {
        let mut solo = solo(DOOR);
        send(&mut solo, &events);
        solo.statuses(3);
        assert_eq!(solo.var("door").trim_matches(['"', '\'']), door);
    }
}

#[test]
fn second_handler_of_a_state_takes_nothing_once_the_first_has_left_that_state() {
    let mut solo = solo(
        r#"Switch(on: Var("door"), children: [
            Case(is: "locked", child: Sequence([
                ForceSuccess(On(event: "key", child: Set(var: Var("door"), to: "shut"))),
                ForceSuccess(On(event: "push", child: Say(text: "rattle"))),
            ])),
            On(event: "push", child: Say(text: "creak")),
        ])"#,
    );
    send(&mut solo, &["key", "push"]);
    assert_eq!([solo.tick(""), solo.tick("")], ["", "say creak"]);
}

#[test]
fn branches_that_run_at_once_each_hear_an_event_and_one_branch_hears_it_once() {
    let (first, second) = (listener("first"), listener("second"));
    for (composite, heard) in [("Parallel", "first 5, second 5"), ("Sequence", "first 5")] {
        let mut solo = solo(&format!("{composite}([{first}, {second}])"));
        send(&mut solo, &["hit 5"]);
        assert_eq!([solo.tick(""), solo.tick("")], [heard, ""]);
    }
}

#[test]
fn job_of_a_service_misses_no_event_between_its_runs() {
    let mut solo = solo(&format!("Service(every: 0.5, children: [{}, Idle])", listener("job")));
    let mut heard = Vec::new();
    for tick in 0..40 {
        if tick < 30 {
            send(&mut solo, &[&format!("hit {tick}")]);
        }
        heard.extend(solo.step("", 0.1).split_terminator(", ").map(str::to_owned));
    }
    assert_eq!(heard, Vec::from_iter((0..30).map(|tick| format!("job {tick}"))));
}

#[test]
fn event_of_an_earlier_tick_is_too_old_even_if_no_time_has_passed() {
    let mut solo = solo(&format!(r#"Sequence([If("a"), {}])"#, listener("hit")));
    send(&mut solo, &["hit 1"]);
    solo.step("", 0.0);
    send(&mut solo, &["hit 2"]);
    assert_eq!(solo.step("a", 0.0), "hit 2");
}

proptest! {
    #![proptest_config(seeded(150))]

    /// Each event carries a number of its own, by which its fate is found in the trace.
    #[test]
    fn every_event_is_taken_or_expires_or_is_reported(
        trees in [shape(), shape()],
        ons in inputs(8),
        floods in prop::collection::vec(prop_oneof![3 => 0..4_usize, 1 => 60..300_usize], 8),
    ) {
        // The trees send none of their own, so that every `ping` is the test's.
        let sources = folder(&trees, "");
        let quiet = |text: &str| text.replace(r#"Send(event: "ping", value: "#, r#"Send(event: "heal", value: "#);
        let mut engine = sortie::Engine::new(leaves());
        _ = engine.load(&sources.iter().map(|source| source.with_text(quiet(source.text()))).collect());
        let id = engine.spawn("main").unwrap();
        engine.observe([id]);
        let mut sent = 0;
        for (on, flood) in ons.iter().zip(floods) {
            for _ in 0..flood {
                engine.send_with(id, "ping", sent).unwrap();
                sent += 1;
            }
            engine.tick(id, &mut Diary::new(), on, 1.0);
        }
        // An empty tree ends whatever still waits for a job of a `Service`.
        let reported: u64 = engine.faults().filter(|fault| fault.message.contains("`ping`")).map(|fault| fault.count).sum();
        let is_heard = engine.listens_for(id, "ping");
        _ = engine.load(&sortie::Sources::new().with("empty", "Tree(root: Idle)"));
        engine.set_tree(id, "empty", &mut Diary::new(), "").unwrap();
        engine.tick(id, &mut Diary::new(), "", 1.0);

        let fates: Vec<_> = engine.take_traces().flat_map(|trace| trace.fates).filter(|fate| fate.event == "ping").collect();
        let with = |is_wanted: fn(FateKind) -> bool| -> BTreeSet<u64> {
            let number = |value| if let Some(Value::Number(number)) = value { number as u64 } else { unreachable!() };
            fates.iter().filter(|event| is_wanted(event.fate)).map(|event| number(event.value)).collect()
        };
        let (taken, expired) = (with(|fate| matches!(fate, FateKind::Taken(_))), with(|fate| fate == FateKind::Expired));
        prop_assert!(taken.is_disjoint(&expired));
        let lost = u64::try_from(sent).unwrap() - (taken.len() + expired.len()) as u64;
        if is_heard {
            // An event that one branch has taken may still be pushed out before another can.
            let taken_and_pushed_out = taken.intersection(&with(|fate| fate == FateKind::PushedOut)).count() as u64;
            prop_assert_eq!(lost + taken_and_pushed_out, reported);
        } else {
            prop_assert_eq!((taken.len(), reported), (0, 0));
        }
    }

    /// The same events, sent together or one a tick, leave a state machine in the same state.
    #[test]
    fn events_together_end_as_events_one_by_one(
        transitions in prop::collection::vec(prop::collection::vec((0..3_usize, 0..3_usize), 1..4), 3),
        events in prop::collection::vec(0..3_usize, 1..7),
    ) {
        let (states, names) = (["locked", "shut", "open"], ["die", "key", "push"]);
        let cases = transitions.iter().zip(states).map(|(handlers, state)| {
            let handlers = handlers.iter().map(|&(event, to)| format!(
                r#"On(event: "{0}", child: Sequence([Say(text: "{0}"), Set(var: Var("door"), to: "{1}")]))"#,
                names[event], states[to],
            ));
            format!(r#"Case(is: "{state}", child: Fallback([{}]))"#, Vec::from_iter(handlers).join(", "))
        });
        let root = format!(r#"Switch(on: Var("door"), children: [{}])"#, Vec::from_iter(cases).join(", "));
        let events: Vec<&str> = events.into_iter().map(|event| names[event]).collect();
        let [together, one_by_one] = [events.len(), 1].map(|at_once| {
            let (mut solo, mut said) = (solo(&root), Vec::new());
            for batch in events.chunks(at_once) {
                send(&mut solo, batch);
                (0..8).for_each(|_| said.extend(solo.tick("").split_terminator(", ").map(str::to_owned)));
            }
            (said, solo.var("door"))
        });
        prop_assert_eq!(together, one_by_one, "{}", root);
    }
}
