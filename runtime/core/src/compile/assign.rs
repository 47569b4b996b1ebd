//! A `Subtree` that has expressions among its `args`.

use crate::run::{Concurrency, Control, Outcome, Visit, Walk};
use crate::{Host, Input, Value, Var};

/// Each of the subtree's vars, with the expression that is assigned to it whenever the subtree starts.
pub(super) struct Assign(pub(super) Vec<(Var<Value>, Input<Value>)>);

impl<H: Host> Control<H> for Assign {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = ();
    type ChildState = ();

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        for &(var, value) in &self.0 {
            walk.contexts.each(visit.starting, |cx| cx.set(var, cx.read(value)));
        }
        walk.tick(visit.child(), visit.rows)
    }
}
