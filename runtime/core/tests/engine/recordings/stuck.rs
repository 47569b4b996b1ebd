//! Who is listed as stuck, and who is not.

use sortie::recording::{Stuck, StuckKind};

use super::Spot;
use crate::random_trees::leaves;
use crate::support::Solo;

/// Plays `root` for 70 seconds at ten ticks a second, which is more than one chunk. `on` gives each tick's letters.
fn stuck_with(root: &str, on: impl Fn(usize) -> &'static str) -> Vec<Stuck> {
    let (spot, mut solo) = (Spot::new(), Solo::with(leaves(), root));
    solo.engine.set_name(solo.id, "Ada");
    solo.engine.record(spot.options().with_reasons_for(0)).unwrap();
    (0..700).for_each(|tick| _ = solo.step(on(tick), 0.1));
    let stuck = spot.finish(&mut solo.engine).stuck().to_vec();
    assert!(stuck.iter().all(|stuck| (stuck.agent, stuck.name.as_deref()) == (solo.id, Some("Ada"))));
    stuck
}

#[track_caller]
fn only(stuck: Vec<Stuck>) -> Stuck {
    let [only] = &stuck[..] else { panic!("the list is {stuck:?}") };
    only.clone()
}

#[test]
fn task_that_fails_again_and_again_is_failing() {
    let stuck = only(stuck_with(r#"Retry(Job(name: "dig", ticks: 3, succeeds: false))"#, |_| ""));
    assert_eq!(
        (stuck.kind, &*stuck.node, stuck.place.offset),
        (StuckKind::Failing, "dig", "Tree(root: Retry(".len())
    );
    assert!(stuck.frames[0] == 3 && stuck.frames[1] > 695 && stuck.count > 200, "{stuck:?}");
    assert!((stuck.seconds[0] - 0.3).abs() < 1e-6);
}

#[test]
fn timeouts_and_waits_between_tries_do_not_hide_a_failing_task() {
    for root in [
        r#"Retry(Timeout(seconds: 0.5, child: Job(name: "dig")))"#,
        r#"Retry(Timeout(seconds: 3, child: Job(name: "dig")))"#,
        r#"Retry(Timeout(seconds: 12, child: Job(name: "dig")))"#,
        r#"Retry(Sequence([Wait(seconds: 2), Job(name: "dig", ticks: 3, succeeds: false)]))"#,
        r#"Fallback([Job(name: "dig", ticks: 3, succeeds: false), Wait(seconds: 2)])"#,
        r#"Sequence([Say(text: "off I go"), Job(ticks: 2), Job(name: "dig", ticks: 1, succeeds: false)])"#,
    ] {
        let stuck = stuck_with(root, |_| "");
        let is_right = |stuck: &Stuck| {
            (stuck.kind, &*stuck.node) == (StuckKind::Failing, "dig") && stuck.seconds[1] > 55.0
        };
        assert!(matches!(&stuck[..], [stuck] if is_right(stuck)), "{root}: {stuck:?}");
    }
}

#[test]
fn episode_ends_when_the_agent_gets_going_and_the_longest_comes_first() {
    let root =
        r#"Fallback([Sequence([If("a"), Job(ticks: 5)]), Job(name: "dig", ticks: 2, succeeds: false)])"#;
    let stuck = stuck_with(root, |tick| if (100..200).contains(&tick) || tick >= 500 { "a" } else { "" });
    let spans = stuck.iter().map(|stuck| stuck.seconds.map(f64::round));
    assert_eq!(Vec::from_iter(spans), [[20.0, 50.0], [0.0, 10.0]]);
}

#[test]
fn branches_that_halt_each_other_are_a_flicker() {
    let root = r#"ReactiveFallback([While(when: "a", child: Job(name: "flee")), Job(name: "fight")])"#;
    let stuck = only(stuck_with(root, |tick| ["", "a"][tick / 3 % 2]));
    let mut rivals = [&*stuck.node, stuck.detail.as_deref().unwrap()];
    rivals.sort_unstable();
    assert_eq!((stuck.kind, rivals), (StuckKind::Flicker, ["fight", "flee"]));
    assert!(stuck.seconds[0] < 1.0 && stuck.seconds[1] > 69.0);
}

#[test]
fn fault_is_listed_from_its_first_time() {
    let root =
        r#"Tree(vars: {"xs": [1]}, root: ReactiveFallback([If(name: "peek", when: "a && xs[3] > 0"), Job]))"#;
    let stuck = only(stuck_with(root, |tick| if tick == 40 || tick == 42 { "a" } else { "" }));
    assert_eq!(
        (stuck.kind, &*stuck.node, stuck.frames, stuck.count),
        (StuckKind::Fault, "peek", [41, 43], 2)
    );
    assert!(stuck.detail.unwrap().contains("xs"));
}

#[test]
fn healthy_agents_are_not_listed() {
    for root in [
        // A patrol.
        "Repeat(Sequence([Job(ticks: 25), Wait(seconds: 0.5), Job(ticks: 4), Wait(seconds: 2)]))",
        // A condition that is seldom true.
        r#"ReactiveFallback([Sequence([If("a"), Job(ticks: 5)]), Job])"#,
        r#"Sequence([If("a"), Job(ticks: 5)])"#,
        // The first choice fails at once, and a later one works.
        "Fallback([Job(ticks: 1, succeeds: false), Job(ticks: 4)])",
        "Fallback([Job(ticks: 1, succeeds: false), Job(ticks: 30)])",
        r#"Fallback([Job(ticks: 1, succeeds: false), Say(text: "done")])"#,
        // Tasks side by side, which are interrupted now and then.
        r#"ReactiveFallback([While(when: "a", child: Job), Parallel([Job, Job, Repeat(Job(ticks: 3))])])"#,
        "Race([Wait(seconds: 0.5), Parallel([Job, Job])])",
    ] {
        assert_eq!(stuck_with(root, |tick| if tick % 40 < 3 { "a" } else { "" }), [], "{root}");
    }
}
