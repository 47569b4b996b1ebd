//! A session with a game that runs in its own program.

use std::fs::File;

use sortie::tools::AgentInput;
use sortie::{Source, Sources, Value};
use sortie_sim::session::{Backend, Job, JobResult, Message, Request};
use sortie_sim::{AnyGame, Game, Knob, Launch, Progress, Sweep, Versions};

use crate::PROGRAM;
use crate::editor::{Editor, PATIENCE, advance, assert_same_history, finish_job, state, wait_for};
use crate::files::{STROLL, walk};
use crate::toy::Toy;

fn program() -> Backend {
    Backend::Program(PROGRAM.into())
}

fn game() -> AnyGame {
    Game::<Toy>::new().into()
}

#[test]
fn the_program_introduces_its_game() {
    let first = program().connect().receive_within(PATIENCE);
    let Ok(Some(Message::Hello(info))) = first else { panic!("{first:?}") };
    assert_eq!(info.name, "Toy");
    assert_eq!(info.manifest.to_ron(), game().info().manifest.to_ron());
}

#[test]
fn frames_and_traces_over_the_link_equal_those_in_process() {
    // All seeks are early. Later ones begin at a save, and which steps are saved depends on the clock.
    let script: [fn(&mut Editor); 11] = [
        |editor| _ = editor.go_on(10),
        |editor| _ = editor.go_on(1),
        |editor| _ = editor.ask(Request::Tell(AgentInput::SetVar("pace".into(), Value::Number(3.0)))),
        |editor| _ = editor.order("Gust"),
        |editor| _ = editor.go_on(20),
        |editor| _ = editor.load(STROLL),
        |editor| _ = editor.go_on(35),
        |editor| _ = editor.select("Bob"),
        |editor| _ = editor.seek(28),
        |editor| _ = editor.ask(Request::Step),
        |editor| _ = editor.go_on(5),
    ];
    let backends = [program(), Backend::InProcess(Some(game()))];
    let mut editors = backends.map(|backend| Editor::start(&backend, "has_visitors: true"));
    for (index, act) in script.into_iter().enumerate() {
        let [linked, direct] = editors.each_mut().map(|editor| {
            act(editor);
            editor.settle()
        });
        assert_eq!(state(&linked), state(&direct), "after action {index}");
        assert!(!linked.traces.is_empty());
        assert_eq!(linked.traces, direct.traces, "after action {index}");
        assert_eq!((linked.inputs, linked.title, linked.last), (direct.inputs, direct.title, direct.last));
        assert_same_history(&editors[0].history, &editors[1].history);
        assert_same_history(&editors[0].ghost, &editors[1].ghost);
    }
    assert_eq!((editors[0].history.len(), editors[0].ghost.len()), (34, 38));
}

#[test]
fn a_panic_is_reported_with_its_place_and_the_program_lives_on() {
    let mut editor = Editor::start(&program(), "panics_in: 30");
    let report = editor.go_on(50).report.unwrap();
    assert!(report.contains("panicked in step 30") && report.contains("toy.rs:"), "{report}");
    assert_eq!(editor.seek(10).now, 10);
}

#[test]
fn an_exit_is_reported_with_its_status_and_last_lines() {
    let editor = Editor::start(&program(), "exits_in: 5");
    editor.channel.send(advance(10));
    let reason = wait_for(|| editor.channel.try_receive().err());
    let lines = Vec::from_iter(reason.lines());
    assert!(lines[0].starts_with("the game's program has ended") && lines[0].ends_with(": 3)"), "{reason}");
    assert_eq!(lines[1..], Vec::from_iter((5..=10).map(|line| format!("farewell {line}"))));
}

#[test]
fn a_hung_program_ends_when_its_channel_is_dropped() {
    let lock = tempfile::NamedTempFile::new().unwrap();
    let is_held = || File::open(lock.path()).unwrap().try_lock().is_err();
    let editor = Editor::start(&program(), &format!("hangs: Hang(step: 5, lock: {:?})", lock.path()));
    editor.channel.send(advance(10));
    wait_for(|| is_held().then_some(()));
    drop(editor);
    wait_for(|| (!is_held()).then_some(()));
}

#[test]
fn a_program_that_is_missing_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let reason = Backend::Program(folder.path().join("none")).connect().receive_within(PATIENCE).unwrap_err();
    assert!(reason.starts_with("cannot start "), "{reason}");
}

fn launch(scenario: &str, speed: f64) -> Launch {
    Launch::new(Some(&Source::new("walk", scenario)), Sources::new().with("walker", walk(speed, 0.1)))
}

#[test]
fn a_job_gives_what_the_direct_call_gives() {
    let present = launch("Scenario()", 1.0);
    let knob = Knob::named(present.trees.get("walker").unwrap(), "speed").unwrap();
    let sweep = Sweep { knob, from: 1.0, to: 2.0, steps: 3, metric: "miss".into(), side: None };
    let direct = game().tune(&present, &sweep, 8, &Progress::default()).unwrap();
    assert!(direct.is_confirmed());
    let result = finish_job(&program(), Job::Tune { present, sweep, batch: 8.into() });
    assert!(matches!(&result, Ok(JobResult::Tuned(tuning)) if *tuning == direct), "{result:?}");
}

#[test]
fn a_job_whose_program_exits_says_so() {
    let [before, after] = [1.0, 2.0].map(|speed| launch("Scenario(exits_in: 5)", speed));
    let job =
        Job::Compare { versions: Versions { before, after, side: None }, metrics: vec![], batch: 2.into() };
    let error = finish_job(&program(), job).unwrap_err().to_string();
    assert!(error.starts_with("the game's program has ended"), "{error}");
}
