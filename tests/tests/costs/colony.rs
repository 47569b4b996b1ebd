//! The `colony` benchmark's answers, and the memory that agents hold.

#[path = "../../benches/colony/query.rs"]
mod query;
#[path = "../../benches/colony/world/mod.rs"]
mod world;

use sortie::{Sources, TreeCall};
use sortie_tests::heap;
use world::hand::Hand;
use world::ours::{Sortie, engine, sources};
use world::{Case, Contender};

#[test]
fn every_colony_contender_agrees_with_the_hand_written_code() {
    for (name, case) in Case::ALL {
        let checksum = Hand::new(case, 200).play().1;
        for is_crowd in [true, false] {
            assert_eq!(Sortie::new(case, 200, is_crowd).play().1, checksum, "{name}");
        }
    }
}

#[test]
fn pick_over_32_items_agrees_with_the_loop_by_hand_and_allocates_nothing() {
    let [hand, crowd, single] = ["hand", "crowd", "single"].map(|contender| {
        let mut query = query::Query::new(contender, 100);
        query.frame();
        let ((), heap) = heap::measure(|| (0..3).for_each(|_| _ = query.frame()));
        (query.checksum(), heap.allocations)
    });
    assert_eq!([&crowd, &single], [&(hand.0.clone(), 0); 2]);
}

#[test]
fn colony_has_trees_of_a_real_size() {
    let Sortie { engine, agents, .. } = Sortie::new(Case::Fresh, 3, true);
    for (id, _) in agents {
        assert!(
            engine.outline(id).unwrap().nodes.len() >= 40
                && engine.vars(id).len() + engine.lists(id).len() >= 8
        );
    }
}

fn bytes<T>(new: impl FnOnce() -> T) -> isize {
    heap::measure(new).1.kept
}

#[test]
fn survivors_hold_at_most_twice_what_fresh_agents_do() {
    let [none, fresh, survivors] = [(Case::Fresh, 3), (Case::Fresh, 1500), (Case::Survivors, 1500)]
        .map(|(case, count)| bytes(|| Sortie::new(case, count, true)));
    assert!(survivors - none < 2 * (fresh - none), "{survivors} against {fresh}");
}

#[test]
fn calls_that_are_gone_hold_nothing() {
    let [fresh, used] = [0, 200].map(|calls| {
        bytes(|| {
            let mut engine = engine();
            _ = engine.load(&sources());
            let ids: Vec<_> = (0..calls)
                .map(|laps| engine.spawn(TreeCall::new("guard").with("laps", laps)).unwrap())
                .collect();
            ids.into_iter().for_each(|id| _ = engine.forget(id));
            engine
        })
    });
    assert!(used < 2 * fresh, "{used} against {fresh}");
}

#[test]
fn a_number_var_takes_eight_bytes() {
    let held = |vars: &str, agents: usize| {
        bytes(|| {
            let mut engine = engine();
            _ = engine.load(&Sources::new().with("main", format!("Tree(vars: {{{vars}}}, root: Idle)")));
            (0..agents).for_each(|_| _ = engine.spawn("main").unwrap());
            engine
        })
    };
    let [one, two] = [r#""a": 0"#, r#""a": 0, "b": 0"#].map(|vars| held(vars, 1344) - held(vars, 64));
    // A page also has the column's own 40 bytes.
    assert_eq!(two - one, 1280 * 8 + 20 * 40);
}
