//! Loading files one by one.

use sortie::{Engine, Host, Leaves, Sources};
use sortie_tests::heap;

struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

/// Counts the allocations of loading `files` trees that share a subtree and a var, beside a broken tree.
fn allocations(files: usize) -> usize {
    let tree =
        r#"Tree(shared: {"nap": 1}, root: Sequence([Wait(seconds: Var("nap")), Subtree(tree: "rest")]))"#;
    let mut engine = Engine::new(Leaves::<Game>::new());
    _ = engine.load(&Sources::new().with("rest", "Tree(root: Idle)").with("broken", "Tree(root: Idel)"));
    let load = |number| engine.load(&Sources::new().with(format!("tree_{number}"), tree)).changed.len();
    let (loaded, heap) = heap::measure(|| (0..files).map(load).sum::<usize>());
    assert_eq!(loaded, files);
    heap.allocations
}

#[test]
fn ten_times_the_files_cost_ten_times_as_much() {
    let (few, many) = (allocations(50), allocations(500));
    assert!(many <= 11 * few, "{few} allocations, and then {many}");
}
