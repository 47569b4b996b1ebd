//! Many runs, and comparing two versions by them.

use sortie_sim::{Batch, Comparison, Error, Launch, Progress, Versions};

use crate::files::walk;
use crate::{assert_has, game, launch};

/// Returns versions in which an edit of the tree `legs` doubles the speed.
fn faster(fields: &str, walker: &str, side: Option<&str>) -> Versions {
    let [before, after] = [1.0, 2.0].map(|speed| {
        let Launch { scenario, trees, .. } = launch(fields, walker);
        Launch::new(Some(&scenario), trees.with("legs", walk(speed, 0.25)))
    });
    Versions { before, after, side: side.map(str::to_owned) }
}

const CALLS_LEGS: &str = r#"Tree(root: Subtree(tree: "legs"))"#;

fn compare(versions: &Versions, metrics: &[&str]) -> Result<Comparison, Error> {
    let metrics = Vec::from_iter(metrics.iter().map(ToString::to_string));
    game().compare(versions, &metrics, 10, &Progress::default())
}

#[track_caller]
fn assert_gains(comparison: &Comparison, metric: &str, gain: f64) {
    let [before, after] = &comparison.metric(metric).unwrap().values;
    assert_eq!((before.len(), after.len()), (10, 10));
    for (before, after) in std::iter::zip(before, after) {
        assert!((after - before - gain).abs() < 1e-4, "{metric} went from {before} to {after}");
    }
}

#[test]
fn without_sides_every_agent_gets_the_edit() {
    let comparison = compare(&faster("goal: 0", CALLS_LEGS, None), &["miss", "red.distance"]).unwrap();
    assert_gains(&comparison, "blue.distance", 10.0);
    assert_gains(&comparison, "red.distance", 10.0);
    assert_eq!((comparison.side(), comparison.distinct), (None, 10));
    assert_eq!(Vec::from_iter(comparison.changed_files().map(|[_, new]| new.name())), ["legs"]);
    assert_eq!(
        Vec::from_iter(comparison.chosen().map(|metric| metric.verdict())),
        [
            "miss: worse, beyond chance. Better on 0 seeds, worse on 10 (p = 0.002).",
            "red.distance: better, beyond chance. Better on 10 seeds, worse on 0 (p = 0.002).",
        ]
    );
    assert!((comparison.metric("miss").unwrap().difference.p_value - 2.0 / 1024.0).abs() < 1e-12);
    assert_eq!(comparison.metric("pushes").unwrap().verdict(), "pushes: the same on every seed.");
}

#[test]
fn only_one_side_gets_an_edit_to_a_shared_subtree() {
    for (asked, edited, other) in [(None, "blue", "red"), (Some("red"), "red", "blue")] {
        let comparison = compare(&faster("has_sides: true", CALLS_LEGS, asked), &[]).unwrap();
        assert_eq!(comparison.side(), Some(edited));
        assert_eq!(comparison.chosen, [format!("{edited}.distance")]);
        assert_gains(&comparison, &format!("{edited}.distance"), 10.0);
        assert_gains(&comparison, &format!("{other}.distance"), 0.0);
    }
}

#[test]
fn the_other_side_keeps_the_old_trees_when_it_switches() {
    let comparison =
        compare(&faster("has_sides: true", r#"Tree(root: Become(tree: "legs"))"#, None), &[]).unwrap();
    // The switch takes the first of the ten steps.
    assert_gains(&comparison, "blue.distance", 9.0);
    assert_gains(&comparison, "red.distance", 0.0);
    assert!((comparison.metric("red.distance").unwrap().difference.after.mean - 9.0).abs() < 1.0);
}

#[test]
fn the_threads_do_not_change_the_result() {
    let versions = faster("seconds: 7, has_sides: true, has_visitors: true", CALLS_LEGS, None);
    let [one, two] = [1, 2].map(|threads| {
        game()
            .compare(&versions, &[], Batch { runs: 8, threads: Some(threads) }, &Progress::default())
            .unwrap()
    });
    assert_eq!(one.distinct, 8);
    assert_eq!(one, two);
}

#[test]
fn seeds_that_give_one_run_prove_nothing() {
    let [before, after] = [1.0, 2.0].map(|speed| launch("", &walk(speed, 0.0)));
    let comparison = compare(&Versions { before, after, side: None }, &[]).unwrap();
    let difference = comparison.metric("blue.distance").unwrap().difference;
    assert_eq!((comparison.distinct, difference.better, difference.p_value), (1, 1, 1.0));
    assert_eq!((difference.before.mean, difference.after.mean), (10.0, 20.0));
}

#[test]
fn a_request_that_makes_no_sense_is_refused() {
    let versions = faster("has_sides: true", CALLS_LEGS, None);
    assert_has(compare(&versions, &["mis"]).unwrap_err(), "unknown metric `mis`; did you mean `miss`?");
    let green = Versions { side: Some("green".into()), ..versions.clone() };
    assert_has(compare(&green, &[]).unwrap_err(), "the teams are: blue, red");
    assert_has(compare(&faster("", CALLS_LEGS, Some("red")), &[]).unwrap_err(), "this game has no sides");
    let unchanged = Versions { after: versions.before.clone(), ..versions.clone() };
    assert_has(compare(&unchanged, &[]).unwrap_err(), "has changed");
    let mut with_spare = unchanged.clone();
    with_spare.before.trees.insert(sortie::Source::new("trees/walker", "Tree(root: Idle)"));
    assert_has(compare(&with_spare, &[]).unwrap_err(), "has changed");
    assert!(matches!(game().compare(&versions, &[], 0, &Progress::default()), Err(Error::OutOfRange(_))));
}

#[test]
fn each_of_many_runs_is_the_run_of_its_seed() {
    let first = launch("", &walk(1.0, 0.5)).with_seed(40);
    let runs = game().runs(&first, 5, &Progress::default()).unwrap();
    let alone = (40..45).map(|seed| {
        let mut run = game().start(&first.clone().with_seed(seed)).unwrap();
        while !run.is_over() {
            run.step().unwrap();
        }
        run.metrics().unwrap()[0].value
    });
    assert_eq!(runs.metric("blue.distance").unwrap().values, Vec::from_iter(alone));
}

#[test]
fn a_panic_or_a_cancel_ends_many_runs_with_an_error() {
    let (launch, progress) = (launch("seconds: 3, panics_in: 25", &walk(1.0, 0.5)), Progress::default());
    assert_has(game().runs(&launch, 6, &progress).unwrap_err(), "panicked in step 25 (2.50 s) of seed 0");
    progress.cancel();
    assert_eq!(game().runs(&launch, 6, &progress), Err(Error::Cancelled));
}
