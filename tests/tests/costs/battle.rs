//! The battle benchmark's answers and hashes, and what a fleet holds on the heap.

#[path = "../../benches/battle/contenders/mod.rs"]
#[expect(dead_code, reason = "tests do not look at times")]
mod contenders;

use contenders::{Work, fleets, sample};
use sortie_arena::Options;
use sortie_tests::heap;

#[test]
fn the_stock_armada_is_the_benchmarks_battle() {
    let stock = sortie_trees::sources().get("armada").unwrap().text().to_owned();
    assert!(stock.ends_with(&fleets::scenario(10_000)));
    assert_eq!(fleets::start(&stock, &Options::default()).bodies().len(), 10_000);
}

#[test]
fn every_contender_gives_the_same_answers_and_the_same_hash() {
    let snapshot = fleets::mid_fight(500);
    let samples = [
        (Work::Sense, 1),
        (Work::Kiddo(32), 1),
        (Work::KiddoByTeam(32), 1),
        (Work::Step, 1),
        (Work::Step, 2),
        (Work::Watched, 2),
    ];
    let samples = samples.map(|(work, threads)| (work.name(), sample(&snapshot, work, threads)));
    let [(_, sense), (_, kiddo), (_, by_team), ..] = &samples;
    assert_eq!([kiddo.answers, by_team.answers], [sense.answers; 2]);
    assert_ne!(sense.answers[0], sense.answers[1]);
    for (name, sample) in &samples {
        assert_eq!(sample.arena.hash(), sense.arena.hash(), "{name}");
    }
    // The edit adds a node that decides nothing, and every ship keeps its place.
    let flight =
        |arena: &sortie_arena::Arena| arena.bodies().iter().map(|body| body.contact().at).collect::<Vec<_>>();
    assert_eq!(flight(&sample(&snapshot, Work::Reload, 1).arena), flight(&sense.arena));
}

#[test]
fn steps_allocate_only_while_their_buffers_grow() {
    let mut arena = fleets::resume(&fleets::mid_fight(500), 1);
    (0..40).for_each(|_| arena.step());
    let ((), heap) = heap::measure(|| (0..100).for_each(|_| arena.step()));
    assert!(heap.allocations < 20, "{heap:?} in 100 steps");
}

#[test]
fn far_flung_and_clumped_fleets_take_no_more_memory_than_others() {
    let peak = |ships: &dyn Fn(i32) -> String| {
        let scenario = format!("Scenario(squadrons: [{}])", (0..8).map(ships).collect::<String>());
        let (_, heap) = heap::measure(|| {
            let mut arena = fleets::start(&scenario, &Options::default().with_threads(1));
            (0..5).for_each(|_| arena.step());
        });
        heap.peak
    };
    let corners = |apart: i32, scatter: i32| {
        peak(&|corner| {
            let at = [1, 2, 4].map(|bit| if corner & bit == 0 { -apart } else { apart });
            let ships = r#"team: "blue", class: "fighter", tree: "fighter", flights: 50"#;
            format!("Squadron({ships}, at: {:?}, scatter: {scatter}),", <(_, _, _)>::from(at))
        })
    };
    let usual = corners(500, 500);
    for (apart, scatter) in [(1_000_000, 500), (1_000_000, 1_000_000), (0, 160)] {
        let peak = corners(apart, scatter);
        assert!(peak < usual * 5 / 4, "{peak} bytes against {usual}, {apart} m apart within {scatter} m");
    }
}

#[test]
fn a_snapshot_knows_its_size_to_within_a_quarter() {
    let arena = fleets::resume(&fleets::mid_fight(200), 1);
    let (snapshot, heap) = heap::measure(|| arena.snapshot());
    let share = snapshot.bytes_in_memory() as f64 / heap.kept as f64;
    assert!((0.75..1.25).contains(&share), "{share} of {heap:?}");
}
