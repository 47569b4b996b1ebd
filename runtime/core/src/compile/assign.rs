//! A `Subtree` that has expressions among its `args`.

use sortie_language::declare::{Data, Operand};

use crate::run::{Concurrency, Control, Gate, Outcome, Route, Shortcut, Visit, Walk};
use crate::{Host, Input, ListInput, ListVar, Setting, Value, Var};

/// What is assigned to the subtree's vars whenever it starts.
pub(super) struct Assign(pub(super) Vec<Assignment>);

/// One of the subtree's vars, with its expression.
pub(super) enum Assignment {
    Value(Var<Value>, Input<Value>),
    List(ListVar<Value>, ListInput<Value>),
}

impl Assignment {
    /// `var` is a list if `value` is, as the checker has matched them.
    pub(super) fn new(var: Operand, value: &Data) -> Self {
        if value.kind.is_list() {
            Self::List(ListVar::at(var), ListInput::build(value))
        } else {
            Self::Value(Var::at(var), Input::build(value))
        }
    }
}

impl<H: Host> Control<H> for Assign {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = ();
    type ChildState = ();

    fn shortcut(&self) -> Shortcut {
        Shortcut::Direct
    }

    fn gate(&self) -> Gate {
        Gate::Route
    }

    #[inline]
    fn route(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Route {
        self.assign(walk, visit);
        Route::Child(visit.child())
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        self.assign(walk, visit);
        walk.tick(visit.child(), visit.rows)
    }
}

impl Assign {
    fn assign<H: Host>(&self, walk: &mut Walk<H>, visit: Visit<()>) {
        for assignment in &self.0 {
            _ = match *assignment {
                Assignment::Value(var, value) => {
                    walk.contexts.each(visit.starting, |cx| cx.set(var, cx.read(value)))
                }
                Assignment::List(list, from) => {
                    walk.contexts.each(visit.starting, |cx| _ = cx.copy_list(list, from))
                }
            };
        }
    }
}
