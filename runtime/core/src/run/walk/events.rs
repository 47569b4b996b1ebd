//! What the walk does for `On` and `Service`, under the rules of [`run::events`](crate::run::events).
//!
//! One walk visits nodes in the order of the tree, while events have an order of their own. Two more rules keep the
//! result that of one event after another:
//!
//! - In `Fallback([On(heal), On(hit)])`, a hit that came before a heal would have been handled first. So before an
//!   `On` takes an event, the handlers that its failure leads to **catch up** on the earlier ones.
//! - A handler may change the state, so that the next event would never reach it. So once a branch has taken an
//!   event in a tick, its `On`s take further events only while the conditions on the way to them still hold.

use super::Walk;
use crate::run::events::Listener;
use crate::run::{EventRole, Op, Passing, siblings};
use crate::storage::{Message, Row, Rows};
use crate::{FateKind, HaltCause, Host, Input};

impl<H: Host> Walk<'_, '_, '_, H> {
    /// The rows for which an event may be waiting.
    #[inline]
    pub(crate) fn with_events(&self) -> Rows {
        self.contexts.data.inboxes.rows()
    }

    /// Takes the oldest event that waits for the `On` at `node`. `has_run` says whether its child has already been
    /// ticked in this visit.
    pub(crate) fn take_event(&mut self, node: usize, row: Row, has_run: bool) -> Option<Message> {
        let listener = Listener::at(self.nodes, node)?;
        let position = self.next_event(&listener, row)?;
        let has_caught_up =
            position > 0 && !self.running(node + 1).has(row) && self.catch_up(node, row, position);
        let may_be_outdated = has_run
            || has_caught_up
            || self.program.has_just_taken(self.contexts.data.inboxes.get(row)?, &listener);
        if may_be_outdated && !self.is_still_reached(node, row) {
            return None;
        }
        // A handler that has caught up may have taken this very event.
        let position = if has_caught_up { self.next_event(&listener, row)? } else { position };
        let message = self.program.take(self.contexts.data.inboxes.get_or_add(row), position, &listener);
        self.log.iter_mut().for_each(|log| log.record_fate(row, message, FateKind::Taken(node)));
        Some(message)
    }

    /// Keeps the events of `rows` for a `job` that rests in this tick.
    #[inline]
    pub(crate) fn hold_events(&mut self, job: usize, rows: Rows) {
        for row in rows & self.with_events() {
            self.program.hold(self.contexts.data.inboxes.get_or_add(row), job);
        }
    }

    /// The position in the inbox of the oldest event that `listener` can take.
    fn next_event(&self, listener: &Listener, row: Row) -> Option<usize> {
        let (inbox, now) = (self.contexts.data.inboxes.get(row)?, self.contexts.data.clocks[row.index()]);
        let visible = self.event_horizon.map_or(usize::MAX, usize::from);
        inbox.waiting.iter().take(visible).position(|event| self.program.can_take(event, listener, now))
    }

    /// Runs the handlers that a failure of the `On` at `node` leads to, on the events before `position`. Returns
    /// whether there were any.
    fn catch_up(&mut self, node: usize, row: Row, position: usize) -> bool {
        let outer = self.event_horizon.replace(u16::try_from(position).unwrap_or(u16::MAX));
        let (mut has_failed, mut has_ticked) = (true, false);
        'climb: for (parent, child) in self.program.path_up(node) {
            // If this branch was running, the later branches would not have seen any events.
            if self.running(child).has(row) {
                break;
            }
            match &self.nodes[parent].op {
                &Op::Passing(Passing::Sequence { is_fallback } | Passing::Reactive { is_fallback })
                    if is_fallback == has_failed =>
                {
                    for later in siblings(self.nodes, self.nodes[child].end, self.nodes[parent].end) {
                        let was_running = self.running(later).has(row);
                        if self.has_event_for_handler(later, row) {
                            has_ticked = true;
                            self.tick(later, Rows::only(row));
                            self.halt(later, Rows::only_if(row, !was_running), HaltCause::Node(node));
                        }
                        let always_succeeds =
                            matches!(self.nodes[later].op, Op::Passing(Passing::Force { is_success: true }));
                        if was_running || !(is_fallback || always_succeeds) {
                            break 'climb;
                        }
                    }
                }
                Op::Passing(Passing::Invert) => has_failed = !has_failed,
                Op::Passing(Passing::Force { is_success }) => has_failed = !is_success,
                Op::Passing(_) => {}
                op if op.event_role() == EventRole::Guard => {}
                _ => break,
            }
        }
        self.event_horizon = outer;
        has_ticked
    }

    /// Whether `branch` opens with an `On`, perhaps behind conditions, for which an event waits.
    fn has_event_for_handler(&self, branch: usize, row: Row) -> bool {
        let mut children = self.children(branch);
        match &self.nodes[branch].op {
            Op::Passing(
                Passing::Sequence { is_fallback: true } | Passing::Reactive { is_fallback: true },
            ) => children.any(|child| self.has_event_for_handler(child, row)),
            op if matches!(op, Op::Passing(_)) || op.event_role() == EventRole::Guard => children
                .find(|&child| self.condition(child).is_none())
                .is_some_and(|child| self.has_event_for_handler(child, row)),
            _ => Listener::at(self.nodes, branch)
                .is_some_and(|listener| self.next_event(&listener, row).is_some()),
        }
    }

    /// The condition of an `If`.
    fn condition(&self, node: usize) -> Option<Input<bool>> {
        if let Op::Instant(leaf) = &self.nodes[node].op { leaf.condition() } else { None }
    }

    /// Whether each `Switch`, `While` and `If` on the way to `node` would still lead there.
    fn is_still_reached(&mut self, node: usize, row: Row) -> bool {
        self.program.path_up(node).all(|(parent, child)| match self.nodes[parent].op {
            Op::Control { ref control, .. } => {
                self.contexts.context(row).guard(|cx| control.still_selects(child, cx)).unwrap_or(false)
            }
            // A sequence that was running has passed its conditions in an earlier tick.
            Op::Passing(Passing::Sequence { .. }) if self.running(parent).has(row) => true,
            Op::Passing(Passing::Sequence { is_fallback } | Passing::Reactive { is_fallback }) => {
                siblings(self.nodes, parent + 1, child).all(|earlier| {
                    self.condition(earlier).is_none_or(|when| {
                        self.contexts.context(row).guard(|cx| cx.read_quietly(when)) == Some(!is_fallback)
                    })
                })
            }
            _ => true,
        })
    }
}
