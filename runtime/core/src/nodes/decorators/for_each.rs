//! `ForEach`

use crate::nodes::built_in::*;
use crate::{ListInput, Value, Var};

/// The most items that all loops over lists begin in one tick of an agent.
const MOST_ITEMS: u16 = 1024;

/// Runs its child for each item of a list, as a `Sequence` would. After 1,024 items in a tick, it goes on in the next.
#[derive(Leaf)]
pub(crate) struct ForEach {
    /// The items.
    list: ListInput<Value>,
    /// Gets the item each time that the child starts.
    item: Var<Value>,
    /// Keeps its place through a halt. The halted child then starts afresh; finishing, either way, rewinds.
    #[setting(default = false)]
    resume: bool,
}

impl BuiltIn for ForEach {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        Flow { succeeds: true, runs: true, ..node.child().sometimes() }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for ForEach {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    /// The index of the item.
    type State = u32;
    type ChildState = ();

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<u32>) -> Outcome {
        let (mut result, mut due) = (Outcome::default(), visit.rows);
        walk.each(visit, if self.resume { Rows::NONE } else { visit.starting }, |index, _| *index = 0);
        while !due.is_empty() {
            let between = due - walk.running(visit.child());
            let ended = walk.keep(visit, between, |index, cx| *index as usize >= cx.items(self.list).len());
            let deferred = (between - ended).keep(|row| {
                let items = walk.items(row);
                *items = (*items + 1).min(MOST_ITEMS + 1);
                *items > MOST_ITEMS
            });
            walk.each(visit, between - ended - deferred, |index, cx| {
                let items = cx.list(self.list.operand());
                let (item, count) = (items[*index as usize], items.len());
                cx.explain(|| format!("item {} of {count} is {item}", *index + 1));
                cx.set(self.item, item);
            });
            let outcome = walk.tick(visit.child(), due - ended - deferred);
            walk.each(visit, outcome.success, |index, _| *index = index.saturating_add(1));
            result |= Outcome { success: ended, running: outcome.running | deferred };
            due = outcome.success;
        }
        walk.each(visit, visit.rows - result.running, |index, _| *index = 0);
        result
    }
}
