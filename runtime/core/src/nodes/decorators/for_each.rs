//! `ForEach`

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_language::columns::Items;
use sortie_language::declare::Operand;

use crate::bindings::CompiledList;
use crate::nodes::built_in::*;
use crate::storage::{BuiltInState, List, OldState};
use crate::{ListInput, Value, Var};

/// The most items that all loops over lists begin in one tick of an agent.
const MOST_ITEMS: u16 = 1024;

/// Runs its child for each item that a list has at the start, as a `Sequence` would. After 1,024 items in a tick, it goes on in the next.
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

/// How far one agent has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    index: u32,
    /// The items that a list var or fact had as the loop began. They are shared with the var until that is written.
    items: Option<List>,
    /// The buffer that was left over when the var was written during the last run. The next run copies the items into
    /// it, so that the var's next write allocates nothing.
    #[serde(skip)]
    spare: Option<List>,
}

impl PartialEq for Progress {
    fn eq(&self, other: &Self) -> bool {
        (self.index, &self.items) == (other.index, &other.items)
    }
}

impl Progress {
    /// Returns the items that `list` had at the first call of this run.
    fn items(&mut self, list: &List) -> &List {
        self.items.get_or_insert_with(|| match self.spare.take() {
            Some(mut spare) => {
                Arc::make_mut(&mut spare).clone_from(list);
                spare
            }
            None => Arc::clone(list),
        })
    }

    /// Returns the items that `compute` gave at the first call of this run.
    fn computed_items<'l>(&mut self, compute: impl FnOnce() -> Items<'l>) -> &List {
        self.items.get_or_insert_with(|| {
            let mut list = self.spare.take().unwrap_or_default();
            Arc::make_mut(&mut list).clear();
            Arc::make_mut(&mut list).extend(compute().into_values());
            list
        })
    }

    fn rewind(&mut self) {
        self.index = 0;
        if let Some(items) = self.items.take() {
            self.spare = Some(items).filter(|items| Arc::strong_count(items) == 1);
        }
    }
}

impl BuiltInState for Progress {
    fn from_old(old: &OldState) -> Option<Self> {
        Some(Self { index: old.count, ..Self::default() })
    }
}

impl ForEach {
    /// Returns the current item and the number of items, or `None` once all are done.
    fn item<H: Host>(&self, progress: &mut Progress, cx: &Context<H>) -> Option<(Value, usize)> {
        let index = progress.index as usize;
        let items = match self.list.operand() {
            Operand::Var(column) => progress.items(&cx.vars.lists[column as usize][cx.row.index()]),
            Operand::Compiled(list) => match &cx.bindings.lists[list as usize] {
                CompiledList::Constant(items) => return Some((*items.get(index)?, items.len())),
                CompiledList::Computed(_) => progress.computed_items(|| cx.read_list(self.list)),
            },
        };
        Some((*items.get(index)?, items.len()))
    }
}

impl<H: Host> Control<H> for ForEach {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = Progress;
    type ChildState = ();

    fn remembers(&self) -> bool {
        self.resume
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Progress>) -> Outcome {
        let (mut result, mut due) = (Outcome::default(), visit.rows);
        // A reload may have put this around a child that was running, which then goes on with the first item.
        let mut between = visit.starting | (due - walk.running(visit.child()));
        while !due.is_empty() {
            let ended = walk.keep(visit, between, |progress, cx| self.item(progress, cx).is_none());
            let deferred = (between - ended).keep(|row| {
                let items = walk.items(row);
                *items = (*items + 1).min(MOST_ITEMS + 1);
                *items > MOST_ITEMS
            });
            walk.each(visit, between - ended - deferred, |progress, cx| {
                let Some((item, count)) = self.item(progress, cx) else { return };
                cx.explain(|| format!("item {} of {count} is {item}", progress.index + 1));
                cx.set(self.item, item);
            });
            let outcome = walk.tick(visit.child(), due - ended - deferred);
            walk.each(visit, outcome.success, |progress, _| {
                progress.index = progress.index.saturating_add(1)
            });
            result |= Outcome { success: ended, running: outcome.running | deferred };
            (due, between) = (outcome.success, outcome.success);
        }
        rewind(walk, visit, visit.rows - result.running);
        result
    }

    fn halt(&self, walk: &mut Walk<H>, visit: Visit<Progress>) {
        rewind(walk, visit, if self.resume { Rows::NONE } else { visit.rows });
    }
}

fn rewind<H: Host>(walk: &mut Walk<H>, visit: Visit<Progress>, rows: Rows) {
    walk.each(visit, rows, |progress, _| progress.rewind());
}
