#![allow(clippy::disallowed_methods, reason = "these tests compare within a margin")]

use sortie::Status;

use crate::support::Solo;

#[test]
fn halted_retry_has_all_its_attempts_again() {
    let mut solo = Solo::new(r#"ReactiveSequence([Invert(On(is: "x")), Retry(attempts: 3, child: Fail)])"#);
    assert_eq!(solo.statuses(2), "RR");
    solo.tick("x");
    assert_eq!(solo.statuses(3), "RRF");
}

#[test]
fn halted_timeout_starts_afresh() {
    let mut solo = Solo::new(r#"ReactiveSequence([Invert(On(is: "x")), Timeout(seconds: 2, child: Idle)])"#);
    assert_eq!(solo.statuses(2), "RR");
    solo.tick("x");
    assert_eq!(solo.statuses(3), "RRF");
}

#[test]
fn reactive_sequence_keeps_the_progress_of_its_running_child() {
    assert_eq!(Solo::new("ReactiveSequence([Succeed, Wait(seconds: 2)])").statuses(4), "RRSR");
}

#[test]
fn parallel_does_not_restart_finished_children() {
    let mut solo = Solo::new(r#"Parallel([Job(id: "a", ticks: 1), Job(id: "b", ticks: 2)])"#);
    assert_eq!([solo.tick(""), solo.tick("")], ["start a, end a, start b, b 1", "end b"]);
    assert_eq!(solo.status, Status::Success);
}

#[test]
fn parallel_needs_a_child_that_is_added() {
    assert_eq!(Solo::new("Parallel([Succeed, Succeed, Job(ticks: 3)])").statuses(3), "RRS");
}

#[test]
fn cooldown_runs_out_while_unvisited_at_any_rate() {
    for rate in [1, 7, 30, 144] {
        let mut solo =
            Solo::new(r#"Sequence([On(is: "a"), Cooldown(seconds: 3, child: Say(text: "bang"))])"#);
        assert_eq!(solo.step("a", 0.0), "say bang");
        (1..4 * rate).for_each(|_| _ = solo.step("", 1.0 / f64::from(rate)));
        assert_eq!(solo.step("a", 1.0 / f64::from(rate)), "say bang");
        assert_eq!(solo.step("a", 1.0), "");
    }
}

#[test]
fn ninety_thirtieths_are_three_seconds_even_after_a_month() {
    let mut solo = Solo::new("Wait(seconds: 3)");
    for start in [0.0, 30.0 * 86_400.0] {
        solo.step("", start);
        let mut step = |_: &usize| {
            solo.step("", f64::from(1.0_f32 / 30.0));
            solo.status == Status::Success
        };
        assert_eq!((1..100).find(&mut step), Some(90));
    }
}

#[test]
fn unsound_or_zero_steps_freeze_time() {
    let mut solo = Solo::new("Timeout(seconds: 60, child: Idle)");
    for dt in [0.0, 0.0, -100.0, f64::NAN, f64::INFINITY, 59.0] {
        solo.step("", dt);
        assert_eq!(solo.status, Status::Running);
    }
    assert_eq!(solo.statuses(1), "F");
}

#[test]
fn endless_loop_over_an_instant_returns_and_stays_guarded() {
    let mut solo = Solo::new(r#"ReactiveSequence([On(is: "a"), Repeat(Say(text: "x"))])"#);
    assert_eq!([solo.tick("a"), solo.tick("a"), solo.tick("")], ["say x", "say x", ""]);
    assert_eq!(solo.status, Status::Failure);
}

#[test]
fn random_choice_follows_its_weights() {
    let choices: Vec<String> = (0..=5)
        .map(|weight| format!(r#"Weighted(weight: {weight}, child: Say(text: "{weight}"))"#))
        .collect();
    let mut solo = Solo::new(&format!("RandomChoice([{}])", choices.join(",")));
    let mut counts = [0.0; 6];
    (0..15_000).for_each(|_| counts[solo.tick("")[4..].parse::<usize>().unwrap()] += 1.0);
    assert_eq!(counts[0], 0.0);
    let chi_square: f64 = (1..=5)
        .map(|weight| (counts[weight] - weight as f64 * 1000.0).powi(2) / (weight as f64 * 1000.0))
        .sum();
    // The 0.1 % point for four degrees of freedom.
    assert!(chi_square < 18.47, "{counts:?}");
}

#[test]
fn random_choice_stays_with_its_child_and_then_tries_the_rest() {
    let job = |id| format!(r#"Job(id: "{id}", ticks: 2, succeeds: false)"#);
    let mut solo = Solo::new(&format!(
        "RandomChoice([{}, {}, {}, Weighted(weight: 0, child: Succeed)])",
        job("a"),
        job("b"),
        job("c")
    ));
    for _ in 0..20 {
        let diary = [(); 4].map(|()| solo.tick("")).join(", ");
        assert_eq!(
            ["start a", "start b", "start c", "halt"].map(|entry| diary.matches(entry).count()),
            [1, 1, 1, 0]
        );
        assert_eq!(solo.status, Status::Failure);
    }
}

#[test]
fn weight_is_found_through_a_subtree_and_a_var() {
    let never = r#"Tree(vars: {"w": -3}, root: Weighted(weight: Var("w"), child: Say(text: "never")))"#;
    let mut solo = Solo::among(&[
        ("main", r#"RandomChoice([Subtree(tree: "never"), Say(text: "always")])"#),
        ("never", never),
    ]);
    assert!((0..50).all(|_| solo.tick("") == "say always"));
}

#[test]
fn disabled_nodes_are_as_if_absent() {
    let main = r#"Fallback([
        Succeed(enabled: false), Sequence([Succeed(enabled: false)]), Invert(Fail(enabled: false)), Subtree(tree: "off"), Say(text: "last"),
    ])"#;
    assert_eq!(Solo::among(&[("main", main), ("off", "Succeed(enabled: false)")]).tick(""), "say last");
}

#[test]
fn tree_with_nothing_left_fails() {
    assert_eq!(Solo::new("Sequence([Succeed(enabled: false)])").statuses(2), "FF");
}
