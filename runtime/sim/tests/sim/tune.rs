//! Finding the best value of a number, and telling it from luck.

#![allow(clippy::disallowed_methods, reason = "these tests compare within a margin")]

use sortie_sim::{Batch, Error, Knob, Launch, Progress, Sweep, Tuning};

use crate::files::walk;
use crate::{assert_has, game, launch};

/// Returns a sweep of one of the params of `walker`.
fn sweep(launch: &Launch, param: &str, [from, to]: [f64; 2], steps: u64, metric: &str) -> Sweep {
    let knob = Knob::named(launch.trees.get("walker").unwrap(), param).unwrap();
    Sweep { knob, from, to, steps, metric: metric.to_owned(), side: None }
}

fn tune(launch: &Launch, sweep: &Sweep) -> Result<Tuning, Error> {
    game().tune(launch, sweep, 10, &Progress::default())
}

fn values(tuning: &Tuning) -> Vec<f64> {
    tuning.tried.iter().map(|tried| tried.value).collect()
}

#[test]
fn the_best_value_is_found_and_confirmed_on_fresh_seeds() {
    // Ten steps at a speed of 1.5 end at the goal.
    let launch = launch("goal: 15", &walk(0.7, 0.1)).with_seed(100);
    let tuning = tune(&launch, &sweep(&launch, "speed", [0.5, 2.5], 5, "miss")).unwrap();
    assert_eq!(values(&tuning), [0.5, 1.0, 1.5, 2.0, 2.5]);
    for (tried, miss) in std::iter::zip(&tuning.tried, [10.0, 5.0, 0.0, 5.0, 10.0]) {
        assert!((tried.interval.mean - miss).abs() < 0.4, "{tried:?}");
        assert!((100..110).contains(&tried.typical_seed));
    }
    assert_eq!((tuning.best, tuning.is_confirmed()), (1.5, true));
    assert_has(tuning.verdict(0.7), "The best is 1.5. Confirmed against the present 0.7 on 10 fresh seeds.");
    assert_eq!(tuning.confirmation.unwrap().seed, 110);
}

#[test]
fn a_present_value_that_is_best_is_kept() {
    let launch = launch("goal: 15", &walk(1.5, 0.1));
    let among = tune(&launch, &sweep(&launch, "speed", [1.0, 2.0], 3, "miss")).unwrap();
    assert_eq!((among.best, among.is_confirmed()), (1.5, false));
    assert_eq!(among.verdict(1.5), "The present value, 1.5, is the best of these.");

    let outside = tune(&launch, &sweep(&launch, "speed", [2.0, 3.0], 3, "miss")).unwrap();
    assert_eq!((outside.best, outside.is_confirmed()), (2.0, false));
    assert_has(outside.verdict(1.5), "worse, beyond chance");
}

/// Returns the least count that `trials` tries, each with this `chance`, exceed less than once in a thousand times.
fn binomial_bound(trials: u64, chance: f64) -> u64 {
    let mut term = (1.0 - chance).powi(trials as i32);
    let (mut count, mut sum) = (0, term);
    while sum < 0.999 {
        term *= (trials - count) as f64 / (count + 1) as f64 * chance / (1.0 - chance);
        (count, sum) = (count + 1, sum + term);
    }
    count
}

#[test]
fn a_number_that_changes_only_the_noise_is_confirmed_no_more_often_than_chance_allows() {
    const SWEEPS: u64 = 200;
    const RUNS: u64 = 6;
    let (game, launch) = (game(), launch("seconds: 0.1", &walk(1.0, 1.0)));
    let sweep = sweep(&launch, "noise", [0.5, 1.5], 2, "blue.distance");
    let mut confirmed = 0;
    // No two sweeps share a seed.
    for first in (0..SWEEPS).map(|index| index * 2 * RUNS) {
        let batch = Batch { runs: RUNS, threads: Some(2) };
        let tuning =
            game.tune(&launch.clone().with_seed(first), &sweep, batch, &Progress::default()).unwrap();
        confirmed += u64::from(tuning.is_confirmed());
        assert_eq!(tuning.confirmation.map(|fresh| (fresh.seed, fresh.distinct)), Some((first + RUNS, RUNS)));
    }
    // Each fresh seed is a fair coin, and it takes all six to confirm a value.
    let bound = binomial_bound(SWEEPS, 0.5_f64.powi(RUNS as i32));
    assert_eq!(bound, 10);
    assert!(confirmed <= bound, "{confirmed} of {SWEEPS} sweeps were confirmed");
}

#[test]
fn a_setting_that_takes_whole_numbers_gets_them() {
    let tree = r#"Tree(
        params: { "ticks": 1 },
        root: Sequence([Walk(speed: 1, noise: 0.01, ticks: Param("ticks")), Idle]),
    )"#;
    let launch = launch("goal: 6", tree);
    let tuning = tune(&launch, &sweep(&launch, "ticks", [1.0, 9.0], 4, "miss")).unwrap();
    assert_eq!(values(&tuning), [1.0, 4.0, 6.0, 9.0]);
    assert_eq!((tuning.best, tuning.is_confirmed()), (6.0, true));
    assert_eq!(
        values(&tune(&launch, &sweep(&launch, "ticks", [1.0, 3.0], 7, "miss")).unwrap()),
        [1.0, 2.0, 3.0]
    );
    assert!(matches!(tune(&launch, &sweep(&launch, "ticks", [-2.0, 2.0], 5, "miss")), Err(Error::Files(_))));
}

#[test]
fn values_have_no_more_digits_than_they_need() {
    let launch = launch("seconds: 0.1", &walk(-1.0, 0.0));
    let tried =
        |range, steps| values(&tune(&launch, &sweep(&launch, "speed", range, steps, "miss")).unwrap());
    assert_eq!(tried([-0.1, 0.3], 5), [-0.1, 0.0, 0.1, 0.2, 0.3]);
    assert_eq!(tried([0.0, 1.0], 4), [0.0, 0.333, 0.667, 1.0]);
    assert_eq!(tried([1.5, 4.5], 9), [1.5, 1.875, 2.25, 2.625, 3.0, 3.375, 3.75, 4.125, 4.5]);
}

#[test]
fn a_field_of_the_scenario_can_be_tuned() {
    let launch = launch("goal: 3", &walk(1.0, 0.1));
    let knob = Knob::named(&launch.scenario, "goal").unwrap();
    let sweep = Sweep { knob, from: 0.0, to: 20.0, steps: 5, metric: "miss".into(), side: None };
    let tuning = tune(&launch, &sweep).unwrap();
    assert_eq!((tuning.best, tuning.is_confirmed()), (10.0, true));
}

#[test]
fn only_the_chosen_side_gets_each_value() {
    let launch = launch("has_sides: true", &walk(1.0, 0.1));
    let for_red =
        |metric| Sweep { side: Some("red".into()), ..sweep(&launch, "speed", [0.0, 3.0], 4, metric) };
    let own = tune(&launch, &for_red("red.distance")).unwrap();
    assert_eq!((own.best, own.is_confirmed()), (3.0, true));
    let other = tune(&launch, &for_red("blue.distance")).unwrap();
    assert_eq!(other.best, 1.0);
    assert_has(other.verdict(1.0), "this number has no effect");
}

#[test]
fn a_sweep_that_makes_no_sense_is_refused() {
    let launch = launch("", &walk(1.0, 0.1));
    let refusal =
        |range, steps, metric| tune(&launch, &sweep(&launch, "speed", range, steps, metric)).unwrap_err();
    for range in [[2.0, 1.0], [1.0, 1.0], [f64::NAN, 1.0], [0.0, f64::INFINITY]] {
        assert_has(refusal(range, 3, "miss"), "must go from low to high");
    }
    assert_has(refusal([1.0, 2.0], 1, "miss"), "steps must be from 2");
    assert_has(refusal([1.0, 2.0], 3, "mis"), "did you mean `miss`?");
    assert_has(
        Knob::named(launch.trees.get("walker").unwrap(), "sped").unwrap_err(),
        "did you mean `speed`?",
    );
}
