//! Runs a game's own [`Composite`] or [`Decorator`], which is written for one agent, for a set of rows.
//!
//! Running each row to its end would tick every child once for each agent. Instead a visit goes in rounds: each row
//! is asked for its next child, and the rows that chose the same child tick it together.

use super::built_in::{Concurrency, Context, Control, Flag, Host, Leaf, Outcome, Rows, Visit, Walk};
use crate::control::{Children, Composite, Decorator, Next};
use crate::storage::{PAGE_ROWS, Serde};
use crate::{Declaration, NodeKind, Status};

pub(crate) struct Custom<C> {
    composite: C,
    /// The children's indices in the program.
    children: Box<[usize]>,
}

impl<C> Custom<C> {
    pub(crate) fn new(composite: C, children: impl Iterator<Item = usize>) -> Self {
        Self { composite, children: children.collect() }
    }
}

/// A marked child has had its turn in this visit: it has started, or returned running. So a visit ticks a child at
/// most twice, and always ends.
impl<H: Host, C: Composite<H>> Control<H> for Custom<C> {
    const CONCURRENCY: Concurrency =
        if C::CONCURRENT { Concurrency::Concurrent } else { Concurrency::Preempting };
    const MARKS_CHILDREN: bool = true;

    type State = Serde<C::State>;
    type ChildState = ();

    const MOST_REPEATS: u32 = 1;

    fn remembers(&self) -> bool {
        true
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Self::State>) -> Outcome {
        let Visit { node, rows, .. } = visit;
        let children = &self.children;
        let starting = visit.starting | (rows & *walk.states(visit).lost);
        *walk.states(visit).lost -= rows;
        let started = walk.keep(visit, starting, |state, cx| {
            self.composite.start(&mut state.0, cx);
            true
        });
        let faulted = walk.take_faults(node, starting);
        // A start that a fault has cut short gets no finish.
        let rows = rows - (faulted - started);

        let (mut result, mut asking) = (Outcome::default(), rows - faulted);
        // For each row, the child that it chose last; and how those choices ended.
        let (mut chosen, mut ended) = ([None::<u32>; PAGE_ROWS], Outcome::default());
        while !asking.is_empty() {
            let mut due = asking.keep(|row| {
                let last = chosen[row.index()].map(|nth| (nth as usize, ended.status(row)));
                let next = walk.with_row(visit, row, |state, cx, is_running| {
                    let is_running = &|nth: usize| is_running(children[nth]);
                    self.ask(&mut state.0, &Children { count: children.len(), last, is_running }, cx)
                });
                let is_sound = walk.take_faults(node, Rows::only(row)).is_empty();
                match next.filter(|_| is_sound).unwrap_or(Next::Return(Status::Failure)) {
                    Next::Tick(nth) if walk.marked(children[nth]).has(row) => {
                        result |= Outcome::of(row, Status::Running)
                    }
                    Next::Tick(nth) => {
                        chosen[row.index()] = Some(nth as u32);
                        return true;
                    }
                    Next::Return(status) => result |= Outcome::of(row, status),
                }
                false
            });
            (asking, ended) = (due, Outcome::default());
            // Rows that chose the same child tick it together.
            while let Some(nth) = due.into_iter().find_map(|row| chosen[row.index()]) {
                let (child, together) =
                    (children[nth as usize], due.keep(|row| chosen[row.index()] == Some(nth)));
                let was_running = walk.running(child);
                let outcome = if C::CONCURRENT {
                    walk.tick(child, together)
                } else {
                    walk.tick_preempting(node, child, together)
                };
                walk.flags().add(Flag::Marked, child, (together - was_running) | outcome.running);
                ended |= outcome;
                due -= together;
            }
        }

        children.iter().for_each(|&child| _ = walk.flags().take(Flag::Marked, child, rows));
        walk.halt_children(node, rows - result.running);
        walk.each(visit, rows - result.running, |state, cx| {
            self.composite.finish(&mut state.0, result.status(cx.row), cx);
        });
        result
    }

    fn halt(&self, walk: &mut Walk<H>, visit: Visit<Self::State>) {
        let started = visit.rows - *walk.states(visit).lost;
        walk.each(visit, started, |state, cx| self.composite.halt(&mut state.0, cx));
    }
}

impl<C> Custom<C> {
    /// Asks the composite for its next step. Choosing a child that does not exist is a fault.
    fn ask<H: Host>(&self, state: &mut C::State, children: &Children, cx: &mut Context<H>) -> Next
    where
        C: Composite<H>,
    {
        match self.composite.next(state, children, cx) {
            Next::Tick(nth) if nth >= children.count => {
                cx.data.raise_fault(cx.row, || {
                    format!("it asked for child {nth}, but the last is {}", children.count - 1)
                });
                Next::Return(Status::Failure)
            }
            next => next,
        }
    }
}

/// A decorator is a composite that ticks its one child once a visit.
pub(crate) struct AsComposite<D>(pub(crate) D);

impl<D: Leaf> Leaf for AsComposite<D> {
    fn declare(kind: NodeKind) -> Declaration {
        D::declare(kind)
    }

    fn build(data: &sortie_language::declare::Data) -> Self {
        Self(D::build(data))
    }
}

impl<H: Host, D: Decorator<H>> Composite<H> for AsComposite<D> {
    type State = D::State;

    fn start(&self, state: &mut D::State, cx: &mut Context<H>) {
        self.0.start(state, cx);
    }

    fn next(&self, state: &mut D::State, children: &Children, cx: &mut Context<H>) -> Next {
        match children.last {
            None => self.0.before(state, cx).map_or(Next::Tick(0), Next::Return),
            Some((_, result)) => Next::Return(self.0.after(state, result, cx)),
        }
    }

    fn finish(&self, state: &mut D::State, result: Status, cx: &mut Context<H>) {
        self.0.finish(state, result, cx);
    }

    fn halt(&self, state: &mut D::State, cx: &mut Context<H>) {
        self.0.halt(state, cx);
    }
}
