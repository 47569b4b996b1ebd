use sortie::{Context, Engine, Leaf, Snapshot, Status, Task};

use crate::support::{Game, Solo, engine, leaves};

fn json(solo: &Solo) -> String {
    serde_json::to_string(&solo.engine.snapshot()).unwrap()
}

#[test]
fn restore_rolls_back_without_halting() {
    let mut solo = Solo::new("Job");
    solo.tick("");
    let snapshot = solo.engine.snapshot();
    solo.statuses(5);
    let later = solo.engine.spawn("main").unwrap();
    _ = solo.engine.restore(&snapshot).unwrap();
    assert_eq!(solo.tick(""), "job 2");
    assert_eq!(solo.engine.agents().count(), 1);
    assert_eq!(solo.engine.spawn("main").unwrap(), later);
}

#[test]
fn restore_under_changed_trees_is_followed_by_a_reload() {
    let mut solo =
        Solo::new(r#"Parallel([Job(id: "a"), Hold(name: "x", enabled: false), Invert(Job(id: "b"))])"#);
    solo.tick("");
    let snapshot = solo.engine.snapshot();
    solo.engine = engine(&[("main", r#"Parallel([Job(id: "c")])"#)]);
    assert_eq!(
        solo.engine.restore(&snapshot).unwrap().summary(),
        "reloaded main: 0 agents went on, 1 task halted"
    );
    assert_eq!(solo.tick(""), "halt b, c 2");
}

#[test]
fn unsaved_task_starts_afresh_in_its_place_with_no_halt_before() {
    for (on, expected) in [("a", "start hold"), ("", "")] {
        let mut solo = Solo::new(r#"ReactiveSequence([On(is: "a"), Sequence([Say(text: "x"), Hold])])"#);
        solo.tick("a");
        assert_eq!(solo.engine.restore(&solo.engine.snapshot()).unwrap().restarted, 1);
        assert_eq!(solo.tick(on), expected);
    }
}

/// Replaces the usual `Job`, whose state is a number.
#[derive(Leaf)]
struct Job;

impl Task<Game> for Job {
    type State = (String, bool);

    fn tick(&self, _: &mut Self::State, cx: &mut Context<Game>) -> Status {
        cx.agent.push("new job".into());
        Status::Running
    }
}

#[test]
fn state_that_no_longer_decodes_starts_afresh_and_is_reported() {
    let mut solo = Solo::new("Job");
    solo.tick("");
    let snapshot = solo.engine.snapshot();
    solo.engine = Engine::new(leaves().task::<Job>());
    assert_eq!(solo.engine.restore(&snapshot).unwrap().summary(), "1 task to start afresh");
    assert_eq!(solo.tick(""), "new job");
}

#[test]
fn tree_that_no_longer_fits_the_leaves_gives_way_to_the_current_one() {
    let mut solo = Solo::new(r#"Tree(vars: {"n": 4}, root: Job(ticks: 9))"#);
    solo.tick("");
    solo.engine.set_var(solo.id, "n", 5).unwrap();
    let snapshot = solo.engine.snapshot();
    solo.engine = Engine::new(leaves().task::<Job>());
    assert!(solo.engine.restore(&snapshot).unwrap_err().to_string().contains("unknown setting `ticks`"));
    _ = solo.reload(r#"Tree(vars: {"n": 0}, root: Job)"#);
    assert_eq!(solo.engine.restore(&snapshot).unwrap().restarted, 1);
    assert_eq!([solo.tick(""), solo.var("n")], ["new job", "5"]);
}

#[test]
fn newer_snapshot_is_refused_as_such() {
    let error =
        serde_json::from_str::<Snapshot>(&json(&Solo::new("Idle")).replace("\"version\":3", "\"version\":4"))
            .unwrap_err();
    assert!(error.to_string().contains("version 4 is newer"));
}

#[test]
fn any_number_in_a_snapshot_of_version_1_may_be_wrong_without_a_panic_or_a_loss() {
    let (mut solo, text, mut refused) = (Solo::new("Idle"), include_str!("snapshot_1.json"), 0);
    for (at, wrong) in text
        .match_indices(char::is_numeric)
        .flat_map(|(at, _)| ["0", "1", "2", "4000000000"].map(|wrong| (at, wrong)))
    {
        let Ok(snapshot) = serde_json::from_str(&format!("{}{wrong}{}", &text[..at], &text[at + 1..])) else {
            continue;
        };
        let before = solo.engine.snapshot();
        if solo.engine.restore(&snapshot).is_err() {
            refused += 1;
            assert_eq!(solo.engine.snapshot(), before);
        }
        for id in solo.engine.agents().collect::<Vec<_>>() {
            solo.engine.tick(id, &mut Vec::new(), "", 1.0).unwrap();
        }
    }
    assert!(refused > 10);
}
