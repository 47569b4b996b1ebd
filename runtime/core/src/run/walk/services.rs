//! The methods that a [`Control`](crate::run::Control) calls on the walk. Any set of rows passed to them may be
//! empty.

use super::Walk;
use crate::run::{Flag, Outcome, RareFlags, Visit, siblings};
use crate::storage::{Claims, Membership, Numbers, PAGE_ROWS, Row, Rows, State, StateType, States};
use crate::{AgentId, Context, GroupId, HaltCause, Host};

impl<'t, 'a, 'w, H: Host> Walk<'t, 'a, 'w, H> {
    #[inline(always)]
    pub(crate) fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone + use<'t, H> {
        siblings(self.nodes, node + 1, self.nodes[node].end)
    }

    /// The index just past the last descendant of `node`.
    #[inline]
    pub(crate) fn end(&self, node: usize) -> usize {
        self.nodes[node].end
    }

    #[inline]
    pub(crate) fn running(&self, node: usize) -> Rows {
        self.running[node]
    }

    /// The marks that parents make on their children.
    #[inline]
    pub(crate) fn flags(&mut self) -> &mut RareFlags {
        self.flags
    }

    #[inline]
    pub(crate) fn marked(&self, child: usize) -> Rows {
        self.flags.get(Flag::Marked, child)
    }

    /// The rows that are observed, and so want explanations from nodes.
    #[inline]
    pub(crate) fn watched(&self) -> Rows {
        self.contexts.data.watched
    }

    /// The rows in which the node that is being run has met a fault.
    #[inline]
    pub(crate) fn faulted(&self) -> Rows {
        self.contexts.data.faulted.get()
    }

    /// Attributes the faults raised in `rows` to `node`, and returns the rows that had one.
    #[inline(always)]
    pub(crate) fn take_faults(&mut self, node: usize, rows: Rows) -> Rows {
        self.contexts.data.take_faults(&self.program.outline, node, rows)
    }

    /// Ticks `node`, but not in rows where its parent has met a fault.
    #[inline(always)]
    pub(crate) fn tick(&mut self, node: usize, rows: Rows) -> Outcome {
        let rows = rows - self.faulted();
        match self.log {
            _ if rows.is_empty() => Outcome::default(),
            None => self.visit::<false>(node, rows),
            Some(_) => self.logged(|walk| {
                walk.note_work();
                walk.visit::<true>(node, rows)
            }),
        }
    }

    /// Ticks a child of a [pre-empting](crate::run::Concurrency::Preempting) `parent`. In rows where the child begins
    /// to run without starting a task, the other running child is halted afterwards.
    pub(crate) fn tick_preempting(&mut self, parent: usize, child: usize, rows: Rows) -> Outcome {
        let was_running = self.running(child);
        let outcome = self.tick(child, rows);
        let (new, cause) = (outcome.running - was_running, HaltCause::Node(parent));
        match self.log {
            _ if new.is_empty() => {}
            None => self.halt_others::<false>(parent, child, new, cause),
            Some(_) => self.logged(|walk| walk.halt_others::<true>(parent, child, new, cause)),
        }
        outcome
    }

    /// Halts `node` in those of `rows` where it is running. In rows where its parent has met a fault, the halt waits
    /// for the end of the parent's visit.
    #[inline]
    pub(crate) fn halt(&mut self, node: usize, rows: Rows, cause: HaltCause) {
        let rows = rows - self.faulted();
        match self.log {
            None => self.halt_if_running::<false>(node, rows, cause),
            Some(_) => self.logged(|walk| walk.halt_if_running::<true>(node, rows, cause)),
        }
    }

    /// Halts the running children of `node` and clears their marks, as when the node finishes.
    #[inline]
    pub(crate) fn halt_children(&mut self, node: usize, rows: Rows) {
        match self.log {
            _ if rows.is_empty() => {}
            None => self.halt_each_child::<false>(node, rows, HaltCause::Node(node)),
            Some(_) => self.logged(|walk| walk.halt_each_child::<true>(node, rows, HaltCause::Node(node))),
        }
    }

    /// Runs `work` with the current node's notes set aside, so that they are not attached to its children's log
    /// entries.
    #[cold]
    fn logged<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = Vec::from_iter(self.contexts.data.outbox.remarks().notes.borrow_mut().drain(..));
        let result = work(self);
        if !own.is_empty() {
            self.contexts.data.outbox.remarks().notes.borrow_mut().splice(..0, own);
        }
        result
    }

    #[inline]
    pub(crate) fn states<S: State, C>(&mut self, visit: Visit<S, C>) -> States<'_, S> {
        self.columns[visit.column].typed()
    }

    #[inline]
    pub(crate) fn states_with_clocks<S: State, C>(
        &mut self,
        visit: Visit<S, C>,
    ) -> (&[S; PAGE_ROWS], &Numbers) {
        (self.columns[visit.column].typed().states, &self.contexts.data.clocks)
    }

    /// A visit whose state is what the node keeps for its `nth` child.
    #[inline]
    pub(crate) fn for_child<S: State, C>(&self, visit: Visit<S, C>, nth: usize) -> Visit<C> {
        let first = visit.column + usize::from(StateType::of::<S>().is_some());
        Visit::new(visit.node, visit.rows, visit.starting, first + nth, visit.first_command)
    }

    /// Returns each row's count of the items that `ForEach` nodes have begun in this tick.
    pub(crate) fn items(&mut self) -> &mut [u16; PAGE_ROWS] {
        self.items.get_or_insert([0; PAGE_ROWS])
    }

    #[inline]
    pub(in crate::run) fn has_begun_items(&self) -> bool {
        self.items.is_some()
    }

    /// The rows that have queued a command since `visit` began.
    #[inline]
    pub(crate) fn with_commands<S, C>(&self, visit: Visit<S, C>) -> Rows {
        let queued = &self.contexts.data.outbox.commands[visit.first_command..];
        queued.iter().fold(Rows::NONE, |rows, &(row, _)| rows | Rows::only(row))
    }

    /// Returns the row's agent, its group and all claims. The node must have declared that it [needs its
    /// group](crate::run::Needs::group).
    pub(crate) fn claims(&mut self, row: Row) -> (AgentId, GroupId, &mut Claims) {
        let Membership { agents, groups } =
            self.contexts.input.membership.as_mut().expect("such a tree is ticked with its group");
        (
            agents[row.index() & (agents.len() - 1)],
            groups[self.contexts.data.group(row)].id,
            &mut groups.claims,
        )
    }

    /// Calls `work` with the node's state in each of `rows`, in order.
    #[inline(always)]
    pub(crate) fn each<S: State, C>(
        &mut self,
        visit: Visit<S, C>,
        rows: Rows,
        mut work: impl FnMut(&mut S, &mut Context<'_, 'a, 'w, H>),
    ) {
        if !rows.is_empty() {
            let column = self.columns[visit.column].typed::<S>();
            self.contexts.each(rows, |cx| work(&mut column.states[cx.row.index()], cx));
        }
    }

    /// The rows for which `test` holds.
    #[inline(always)]
    pub(crate) fn keep<S: State, C>(
        &mut self,
        visit: Visit<S, C>,
        rows: Rows,
        mut test: impl FnMut(&mut S, &mut Context<'_, 'a, 'w, H>) -> bool,
    ) -> Rows {
        if rows.is_empty() {
            return rows;
        }
        let column = self.columns[visit.column].typed::<S>();
        self.contexts.keep(rows, |cx| test(&mut column.states[cx.row.index()], cx))
    }

    /// Calls `work` with one row's state, its context, and a function that says whether a node is running in the row.
    /// Returns `None` after a panic.
    pub(crate) fn with_row<S: State, C, T>(
        &mut self,
        visit: Visit<S, C>,
        row: Row,
        work: impl FnOnce(&mut S, &mut Context<'_, 'a, 'w, H>, &dyn Fn(usize) -> bool) -> T,
    ) -> Option<T> {
        let state = &mut self.columns[visit.column].typed::<S>().states[row.index()];
        self.contexts.context(row).guard(|cx| work(state, cx, &|node| self.running[node].has(row)))
    }
}
