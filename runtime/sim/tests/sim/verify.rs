//! Finding where a game is not deterministic.

use sortie_sim::{Divergence, DivergenceCause, Progress};

use crate::files::LAPS;
use crate::{assert_has, game, launch};

/// Verifies 70 steps, so the saves are of steps 1, 11, 31 and 51.
fn verify(fields: &str) -> Option<Divergence> {
    game().verify(&launch(&format!("seconds: 7, {fields}"), LAPS), &Progress::default()).unwrap()
}

fn bob() -> Option<sortie::AgentId> {
    game().start(&launch("", LAPS)).unwrap().engine().agents().pop()
}

#[test]
fn a_sound_game_passes() {
    for fields in ["", "has_visitors: true", "saves: Never", "scenery: NotANumber"] {
        assert_eq!(verify(fields), None, "{fields}");
    }
}

#[test]
fn a_game_that_does_not_repeat_is_told_the_first_step_and_agent() {
    for step in [1, 33, 70] {
        let found = verify(&format!("drifts_from: {step}")).unwrap();
        assert_eq!((found.cause, found.step, found.agent), (DivergenceCause::Seed, step, bob()));
        assert_eq!(found.seconds, step as f64 / 10.0);
        assert_has(found, "Bob is at");
    }
}

#[test]
fn a_save_that_leaves_a_field_out_is_told_the_first_step_and_agent() {
    let found = verify("saves: WithoutWind").unwrap();
    assert_eq!((found.cause, found.step, found.agent), (DivergenceCause::Save(31), 32, bob()));
    assert_has(&found, "Restored from step 31");
    assert_has(&found, "at step 32 (3.20 s): Bob");
}

#[test]
fn a_difference_in_a_metric_alone_is_found() {
    let found = verify("saves: WithoutPushes").unwrap();
    assert_eq!((found.cause, found.step, found.agent), (DivergenceCause::Save(31), 31, None));
    assert_eq!(found.difference, "the metric `pushes` is 11 in one and 0 in the other");
}

#[test]
fn many_runs_notice_a_game_that_does_not_repeat() {
    let runs = |fields| game().runs(&launch(fields, LAPS), 3, &Progress::default()).unwrap();
    assert_eq!(runs("drifts_from: 4").divergence.map(|found| (found.step, found.agent)), Some((4, bob())));
    assert_eq!(runs("").divergence, None);
}

#[test]
fn a_metric_must_be_a_number_at_the_end() {
    let error = game().verify(&launch("loses_goal_in: 10", LAPS), &Progress::default()).unwrap_err();
    assert_eq!(error.to_string(), "the metric `miss` is NaN at the end of seed 0");
    assert_eq!(verify("loses_goal_in: 10"), None);
}

#[test]
fn a_fault_names_the_body_or_else_the_agent_that_met_it() {
    let lost = r#"Tree(
        vars: { "route": [4], "next": 1, "goal": 0 },
        root: Set(var: Var("goal"), to: Expr("route[next]")),
    )"#;
    for (fields, name) in [("scenery: Nicknames", "little Ann"), ("scenery: Empty", "Ann")] {
        let faults = game().runs(&launch(fields, lost), 2, &Progress::default()).unwrap().faults;
        assert_has(faults, &format!("first by {name}"));
    }
}
