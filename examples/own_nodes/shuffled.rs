//! A composite that uses the agent's random stream through `rand`.

use rand::seq::SliceRandom;
use sortie::control::{Children, Composite, Next};
use sortie::{Context, Leaf, Status};

use crate::Game;

/// A `Sequence` whose children are shuffled for each run.
#[derive(Leaf)]
pub(crate) struct Shuffled;

impl Composite<Game> for Shuffled {
    /// The children that have yet to succeed. The next child is at the end.
    type State = Vec<usize>;

    fn start(&self, left: &mut Vec<usize>, _: &mut Context<Game>) {
        left.clear();
    }

    fn next(&self, left: &mut Vec<usize>, children: &Children, cx: &mut Context<Game>) -> Next {
        match children.last() {
            None if left.is_empty() => {
                left.extend(0..children.count());
                left.shuffle(&mut cx.rng());
            }
            // A reload may have taken children away.
            None => left.retain(|&child| child < children.count()),
            Some((_, Status::Success)) => _ = left.pop(),
            Some((_, result)) => return Next::Return(result),
        }
        left.last().map_or(Next::Return(Status::Success), |&child| Next::Tick(child))
    }
}

#[test]
fn each_run_has_every_child_once_and_every_order_comes_up() {
    let mut rig = sortie::kit::Rig::composite(Shuffled, ["S"; 3]);
    let mut orders = std::collections::BTreeSet::new();
    for _ in 0..100 {
        assert_eq!(rig.tick(&mut vec![], &crate::Yard::default(), 0.1), Status::Success);
        let order = rig.children_events();
        assert!((0..3).all(|child| order.matches(&format!("{child} start")).count() == 1), "{order}");
        orders.insert(order);
    }
    assert_eq!(orders.len(), 6);
}
