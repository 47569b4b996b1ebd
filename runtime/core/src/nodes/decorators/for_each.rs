//! `ForEach`

use std::sync::Arc;

use sortie_language::columns::Items;
use sortie_language::declare::Operand;

use crate::bindings::CompiledList;
use crate::nodes::built_in::*;
use crate::storage::{List, SaveError, Saved, State};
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
#[derive(Clone, Default)]
pub(crate) struct Progress {
    index: u32,
    /// Whether this run has taken its `items`.
    has_items: bool,
    /// The items that a list var or fact had as the loop began. They are shared with the var until that is written. Between
    /// runs this keeps the buffer that such a write left over. The next run copies the items into it, so that the
    /// var's next write allocates nothing.
    items: Option<List>,
}

impl Progress {
    /// Returns the items that `list` had at the first call of this run.
    #[inline]
    fn items(&mut self, list: &List) -> &List {
        if !std::mem::replace(&mut self.has_items, true)
            && let Some(spare) = &mut self.items
        {
            Arc::make_mut(spare).clone_from(list);
        }
        self.items.get_or_insert_with(|| Arc::clone(list))
    }

    /// Returns the items that `compute` gave at the first call of this run.
    fn computed_items<'l>(&mut self, compute: impl FnOnce() -> Items<'l>) -> &List {
        let items = self.items.get_or_insert_default();
        if !std::mem::replace(&mut self.has_items, true) {
            let items = Arc::make_mut(items);
            items.clear();
            items.extend(compute().into_values());
        }
        items
    }

    fn rewind(&mut self) {
        (self.index, self.has_items) = (0, false);
        self.items.take_if(|items| Arc::strong_count(items) > 1);
    }
}

impl State for Progress {
    fn save(&self) -> Result<Saved, SaveError> {
        Ok(match (self.index, self.items.clone().filter(|_| self.has_items)) {
            (0, None) => Saved::Nothing,
            (index, items) => Saved::Loop { index, items },
        })
    }

    fn load(saved: &Saved) -> Option<Self> {
        match saved {
            Saved::Nothing => Some(Self::default()),
            Saved::Loop { index, items } => {
                Some(Self { index: *index, has_items: items.is_some(), items: items.clone() })
            }
            Saved::Old(old) => Some(Self { index: old.count, ..Self::default() }),
            Saved::Encoded(_) | Saved::LoopOverVar { .. } => None,
        }
    }
}

impl ForEach {
    /// Returns the current item, unless all are done, and the number of items.
    #[inline(always)]
    fn item<'p, H: Host>(
        &self,
        progress: &'p mut Progress,
        cx: &Context<'p, '_, '_, H>,
    ) -> (Option<&'p Value>, usize) {
        let index = progress.index as usize;
        let items = match self.list.operand() {
            Operand::Var(column) => progress.items(&cx.vars.lists[column as usize][cx.row]),
            Operand::Compiled(list) => match &cx.bindings.lists[list as usize] {
                CompiledList::Constant(items) => return (items.get(index), items.len()),
                CompiledList::Computed(_) => progress.computed_items(|| cx.read_list(self.list)),
            },
        };
        (items.get(index), items.len())
    }

    /// Writes the next item in each of `rows`, of which those in `succeeded` have just finished one. Returns the rows
    /// that begin none: as a success if all are done, and as running if the rest must wait for the next tick.
    fn begin_items<H: Host>(
        &self,
        walk: &mut Walk<H>,
        visit: Visit<Progress>,
        rows: Rows,
        succeeded: Rows,
    ) -> Outcome {
        let mut skipped = Outcome::default();
        if rows.is_empty() {
            return skipped;
        }
        let mut begun = *walk.items();
        walk.each(visit, rows, |progress, cx| {
            progress.index = progress.index.saturating_add(succeeded.has(cx.row).into());
            let (index, begun) = (progress.index as usize, &mut begun[cx.row.index()]);
            match self.item(progress, cx) {
                (None, _) => skipped.success |= Rows::only(cx.row),
                _ if *begun == MOST_ITEMS => skipped.running |= Rows::only(cx.row),
                (Some(item), count) => {
                    *begun += 1;
                    cx.explain(|| format!("item {} of {count} is {item}", index + 1));
                    cx.set(self.item, *item);
                }
            }
        });
        *walk.items() = begun;
        skipped
    }
}

impl<H: Host> Control<H> for ForEach {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = Progress;
    type ChildState = ();

    const MOST_REPEATS: u32 = MOST_ITEMS as u32;

    fn remembers(&self) -> bool {
        self.resume
    }

    fn shortcut(&self) -> Shortcut {
        Shortcut::Revisit
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Progress>) -> Outcome {
        let (mut result, mut due) = (Outcome::default(), visit.rows);
        // A reload may have put this around a child that was running, which then goes on with the first item.
        let mut between = visit.starting | (due - walk.running(visit.child()));
        let mut succeeded = Rows::NONE;
        while !due.is_empty() {
            let skipped = self.begin_items(walk, visit, between, succeeded);
            let outcome = walk.tick(visit.child(), due - skipped.success - skipped.running);
            result |= Outcome { running: outcome.running | skipped.running, ..skipped };
            (due, between, succeeded) = (outcome.success, outcome.success, outcome.success);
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
