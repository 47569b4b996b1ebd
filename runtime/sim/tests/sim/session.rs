//! Rewinding and going on, through the requests that the editor sends.

use sortie::tools::AgentInput;
use sortie::{Breakpoint, Place, Trigger, Value};
use sortie_sim::session::{Backend, Job, JobResult, Request};
use sortie_sim::timeline::{History, Marker};
use sortie_sim::{Progress, Versions};

use crate::editor::{Editor, PATIENCE, assert_same_history, finish_job, state};
use crate::files::{LAPS, STROLL, walk};
use crate::{assert_has, game, launch};

fn backend() -> Backend {
    Backend::InProcess(Some(game()))
}

fn start(fields: &str) -> Editor {
    Editor::start(&backend(), fields)
}

/// Takes `steps` steps from the start, and returns the state at each, by step.
fn play(editor: &mut Editor, steps: u64) -> Vec<String> {
    (0..=steps).map(|step| state(&editor.go_on(step.min(1)).moment.unwrap())).collect()
}

fn set_pace(pace: f64) -> Request {
    Request::Tell(AgentInput::SetVar("pace".into(), Value::Number(pace)))
}

/// A seeded generator of numbers.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

/// Plays, meddles and rewinds at random, and compares each step that is sought with how it was live.
fn assert_seeks_are_true(fields: &str, seed: u64) {
    let (mut editor, mut dice) = (start(fields), Dice(seed));
    let mut live = play(&mut editor, 40);
    for round in 0..24 {
        let frame = match round % 4 {
            0 => editor.load([STROLL, LAPS][round / 4 % 2]),
            1 => editor.ask(set_pace(dice.below(9) as f64)),
            2 => editor.order(["Gust", "Calm"][dice.below(2)]),
            _ => {
                editor.seek((live.len() - 1 - dice.below(20)) as u64);
                editor.go_on(0)
            }
        };
        // A step is shown with all that was done at it.
        let moment = frame.moment.unwrap();
        live.truncate(moment.now as usize);
        live.push(state(&moment));
        live.extend((0..dice.below(30)).map(|_| state(&editor.go_on(1).moment.unwrap())));
        for step in [dice.below(live.len()), dice.below(live.len()), moment.now as usize, live.len() - 1] {
            let shown = editor.seek(step as u64);
            assert_eq!(shown.warnings, [""; 0]);
            assert_eq!(state(&shown), live[step], "round {round} of seed {seed}");
        }
    }
}

#[test]
fn a_seek_from_saves_gives_the_state_that_was_live() {
    (0..2).for_each(|seed| assert_seeks_are_true("has_visitors: true", seed));
}

#[test]
fn a_seek_without_saves_gives_the_state_that_was_live() {
    assert_seeks_are_true("has_visitors: true, saves: Never", 3);
}

#[test]
fn a_replay_plays_the_past_and_stops_at_its_end() {
    let mut editor = start("");
    let live = play(&mut editor, 30);
    editor.seek(10);
    assert_eq!(state(&editor.ask(Request::Step).moment.unwrap()), live[11]);
    let frame = editor.ask(Request::Advance { steps: 100, within: PATIENCE, is_replay: true });
    assert!(frame.has_stopped);
    assert_eq!(state(&frame.moment.unwrap()), live[30]);
    assert_eq!(editor.seek(u64::MAX).now, 30);
}

#[test]
fn play_stops_at_the_end_of_the_scenario_and_can_go_on() {
    let mut editor = start("");
    let frame = editor.go_on(2000);
    assert!(frame.has_stopped && !frame.has_hit);
    assert_eq!(frame.moment.map(|moment| (moment.now, moment.is_at_end)), Some((1000, true)));
    assert_eq!(editor.go_on(5).moment.unwrap().now, 1005);
}

#[test]
fn going_on_keeps_the_old_future_as_a_ghost() {
    let mut editor = start("");
    editor.go_on(200);
    let old = editor.history.clone();
    editor.seek(120);
    editor.ask(set_pace(5.0));
    editor.go_on(30);
    let moment = editor.settle();
    assert_eq!((moment.now, moment.last), (150, 150));
    let part =
        |history: &History, steps| History::from_iter(history.range(steps).map(|(k, v)| (*k, v.clone())));
    assert_same_history(&editor.ghost, &part(&old, 120..=200));
    assert_same_history(&part(&editor.history, 0..=120), &part(&old, 1..=120));
    assert_eq!(editor.history.len(), 150);
    assert!(editor.history[&150].at.unwrap()[0] > editor.ghost[&150].at.unwrap()[0] + 30.0);
}

#[test]
fn an_edit_in_the_past_waits_until_the_user_goes_on() {
    let mut editor = start("");
    let live = play(&mut editor, 30);
    editor.seek(10);
    let frame = editor.load(STROLL);
    assert_has(frame.report.unwrap(), "go on to run it from here");
    assert_eq!(state(&frame.moment.unwrap()), live[10]);
    assert_eq!(editor.go_on(1).moment.unwrap().inputs, [(10, "reloaded walker".into())]);
    assert_eq!(editor.history[&11].activity.tasks, "Stroll");
}

#[test]
fn a_breakpoint_stops_play_and_selects_its_agent() {
    let mut editor = start("");
    let sortie::draw::Subject::Agent(bob) = editor.select("Bob") else { panic!("Bob is an agent") };
    editor.select("Ann");
    let on_lap = |text: &str| {
        let place = Place { tree: "walker".into(), offset: text.find("Set(").unwrap() };
        Breakpoint::new(place, Trigger::Success, Some(bob))
    };
    editor.ask(Request::Toggle(on_lap(LAPS)));
    let frame = editor.go_on(100);
    assert!(frame.has_hit && frame.has_stopped);
    let moment = frame.moment.unwrap();
    assert_eq!((moment.now, moment.selected), (7, Some(bob.into())));
    assert_eq!(
        moment.traces.last().map(|(step, trace)| (*step, &trace.hits)),
        Some((7, &vec![on_lap(LAPS)]))
    );

    // The breakpoint outlives a rewind, and follows its node through an edit.
    let edited = format!("// A comment moves every node.\n{LAPS}");
    editor.load(&edited);
    assert_eq!(editor.seek(2).breakpoints, [on_lap(LAPS)]);
    let moment = editor.go_on(100).moment.unwrap();
    assert_eq!((moment.now, moment.breakpoints), (7, vec![on_lap(&edited)]));

    editor.ask(Request::Toggle(on_lap(&edited)));
    assert_eq!(editor.go_on(100).moment.unwrap().now, 107);
}

#[test]
fn the_history_of_an_agent_that_is_selected_late_is_as_it_was_live() {
    for fields in ["saves: Whole", "saves: Never"] {
        let mut editor = start(fields);
        editor.select("Bob");
        // A replay begins at step 0 or at the first save, which is of step 40, so those get inputs too.
        for (tree, steps) in [(STROLL, 40), (LAPS, 33), (STROLL, 177)] {
            editor.order("Gust");
            editor.load(tree);
            editor.ask(set_pace(steps as f64));
            editor.go_on(steps);
        }
        let live = editor.history.clone();
        assert_eq!(live.len(), 250);
        assert_eq!(Vec::from_iter(live[&41].markers.iter().map(Marker::label)), ["halt", "the wind changed"]);
        editor.select("Ann");
        editor.select("Bob");
        let moment = editor.settle();
        assert_same_history(&editor.history, &live);
        assert_eq!(moment.traces.last().map(|(step, _)| *step), Some(250));
    }
}

#[test]
fn a_reload_just_after_a_selection_shows_its_halt() {
    let mut editor = start("");
    editor.go_on(3);
    editor.select("Bob");
    editor.load(STROLL);
    editor.go_on(1);
    assert_eq!(editor.history[&4].markers, [Marker::Halt]);
}

#[test]
fn an_agent_that_has_died_keeps_its_name_its_history_and_the_cause() {
    let mut editor = start("has_visitors: true");
    editor.go_on(25);
    let visitor = editor.select("Visitor 1");
    editor.go_on(100);
    let moment = editor.settle();
    assert_eq!(moment.title.as_deref(), Some("Visitor 1 (died)"));
    assert_eq!((moment.losses[&visitor].tick, &*moment.losses[&visitor].cause), (60, "of old age"));
    let live = editor.history.clone();
    assert_eq!(Vec::from_iter(live.keys().copied()), Vec::from_iter(25..=60));

    editor.select("Ann");
    editor.select("Visitor 1");
    editor.settle();
    assert_same_history(&editor.history, &live);
    assert_eq!(editor.seek(59).absence(visitor), None);
    assert_eq!(editor.seek(10).absence(visitor), Some("not in the game"));
    assert!(editor.go_on(1).moment.unwrap().losses.is_empty());
}

#[test]
fn a_bad_save_falls_back_to_a_replay_with_a_warning() {
    for (fields, clue) in [("saves: WithoutWind", "Bob is at"), ("saves: WithoutPushes", "`pushes`")] {
        let mut editor = start(fields);
        let live = play(&mut editor, 200);
        for step in [190, 41, 150] {
            let moment = editor.seek(step);
            assert_eq!(state(&moment), live[step as usize]);
            assert!(moment.can_rewind);
            for part in ["save leaves something out", clue, "Rewinds now replay from the start"] {
                assert_has(moment.warnings.join("\n"), part);
            }
        }
    }
}

#[test]
fn a_bad_save_does_not_spoil_a_late_history() {
    let mut watched = start("saves: WithoutWind");
    watched.select("Bob");
    watched.go_on(250);
    let mut late = start("saves: WithoutWind");
    late.go_on(250);
    late.select("Bob");
    assert_has(late.settle().warnings.join("\n"), "save leaves something out");
    assert_same_history(&late.history, &watched.history);
}

#[test]
fn a_game_that_does_not_repeat_is_never_shown_a_false_past() {
    for fields in ["drifts_from: 30", "drifts_from: 30, saves: Never"] {
        let mut editor = start(fields);
        let live = play(&mut editor, 200);
        assert_eq!(state(&editor.seek(29)), live[29]);
        for step in [190, 30, 5] {
            let moment = editor.seek(step);
            assert_eq!(state(&moment), live[200]);
            assert!(!moment.can_rewind);
            for part in ["does not repeat from its seed", "step 30", "Bob", "It cannot be rewound"] {
                assert_has(moment.warnings.join("\n"), part);
            }
        }
        assert_eq!(editor.go_on(5).moment.unwrap().now, 205);
    }
}

#[test]
fn a_game_that_does_not_repeat_is_never_given_a_false_history() {
    let mut editor = start("drifts_from: 30");
    let places =
        Vec::from_iter((0..=100).map(|step| editor.go_on(step.min(1)).moment.unwrap().drawing.bodies[1].at));
    editor.select("Bob");
    assert!(!editor.settle().can_rewind);
    assert!(editor.history.iter().all(|(&step, record)| record.at == Some(places[step as usize])));
}

#[test]
fn after_a_panic_the_user_can_rewind_and_go_on() {
    let mut editor = start("panics_in: 50");
    let live = play(&mut editor, 49);
    let frame = editor.go_on(10);
    assert!(frame.has_stopped);
    let (report, moment) = (frame.report.unwrap(), frame.moment.unwrap());
    assert_eq!(report, "the game panicked in step 50 (5.00 s) of seed 7: Bob is blown away");
    assert_eq!(state(&moment), live[49]);
    assert_eq!(moment.warnings, [report]);

    assert_eq!(state(&editor.seek(45)), live[45]);
    editor.order("Calm");
    let moment = editor.go_on(20).moment.unwrap();
    assert_eq!((moment.now, moment.warnings), (65, vec![]));
}

#[test]
fn a_game_that_cannot_start_starts_once_its_tree_is_mended() {
    let mut editor = Editor::connect(&backend(), "");
    editor.load("Tree(root: Wakl(speed: 1))");
    let frame = editor.ask(Request::Start { scenario: None, seed: None });
    assert_has(frame.trouble.unwrap(), "Wakl");
    let frame = editor.load(LAPS);
    assert_eq!((frame.trouble, frame.has_begun, frame.moment.is_some()), (None, true, true));
}

#[test]
fn a_job_gives_what_the_direct_call_gives() {
    let [before, after] = [1.0, 2.0].map(|speed| launch("", &walk(speed, 0.5)));
    let versions = Versions { before, after, side: None };
    let direct = game().compare(&versions, &[], 4, &Progress::default()).unwrap();
    let result = finish_job(&backend(), Job::Compare { versions, metrics: Vec::new(), batch: 4.into() });
    assert!(matches!(&result, Ok(JobResult::Compared(compared)) if *compared == direct), "{result:?}");
}
