//! Carries each agent's progress through a tree over to the edited one: which nodes run, and the marks on their children.
//!
//! Copying each node's flags to its match is not enough, because the match may have other ancestors. A running node
//! needs all its ancestors to run, so any that did not are set running too, and start in their next visit. Two nodes
//! may then need different children of a parent that can run only one. So tasks are placed first, from left to right,
//! and a node whose path is already taken is halted.

use super::Plan;
use crate::run::{Concurrency, Flag, Memory, Op, Program, RareFlags, Reloading};
use crate::storage::Rows;
use crate::{Host, NodeKind};

/// The progress of one page.
pub(crate) struct PageProgress {
    /// For each new node, the rows in which it runs.
    pub(super) running: Box<[Rows]>,
    pub(super) flags: RareFlags,
    /// For each old node, the rows in which it was running and is not halted.
    pub(crate) kept: Vec<Rows>,
    /// For each new node, the rows in which one of its children runs.
    busy: Vec<Rows>,
}

impl PageProgress {
    /// Sets `node` running in those of `rows` where it can, and returns them.
    fn place<H: Host>(&mut self, program: &Program<H>, node: usize, mut rows: Rows) -> Rows {
        if (rows - self.running[node]).is_empty() {
            return rows;
        }
        for (parent, child) in program.path_up(node) {
            if program.nodes[parent].op.concurrency() != Concurrency::Concurrent {
                rows -= self.busy[parent] - self.running[child];
            }
        }
        self.running[node] |= rows;
        for (parent, _) in program.path_up(node) {
            self.running[parent] |= rows;
            self.busy[parent] |= rows;
        }
        rows
    }
}

impl<H: Host> Plan<H> {
    /// Works out the new flags of a page from its flags `before`. No row may have a cursor.
    pub(crate) fn progress(&self, before: &Memory) -> PageProgress {
        let (old, new) = (&*self.old, &*self.new);
        let mut progress = PageProgress {
            running: vec![Rows::NONE; new.nodes.len()].into(),
            flags: RareFlags::new(new.layout.marked_end),
            kept: vec![Rows::NONE; old.nodes.len()],
            busy: vec![Rows::NONE; new.nodes.len()],
        };
        let running = || (0..old.nodes.len()).filter(|&node| !before.running[node].is_empty());
        let is_leaf = |node: &usize| old.outline.nodes[*node].kind.is_leaf();
        for node in running().filter(is_leaf).chain(running().rev().filter(|node| !is_leaf(node))) {
            progress.kept[node] = match self.matches[node].filter(|_| !self.must_clean_up(node)) {
                // A game update has turned the task into a condition or an action, so its parent visits it again.
                Some(partner) if matches!(new.nodes[partner].op, Op::Instant(_)) => before.running[node],
                Some(partner) => progress.place(new, partner, before.running[node]),
                None => Rows::NONE,
            };
        }
        for node in (0..new.nodes.len()).filter(|&node| matches!(new.nodes[node].op, Op::Control { .. })) {
            progress.flags.add(Flag::Unstarted, node, progress.running[node]);
        }
        for (node, partner) in running().filter_map(|node| Some((node, self.matches[node]?))) {
            let started = progress.kept[node] - before.flags.get(Flag::Unstarted, node);
            progress.flags.take(Flag::Unstarted, partner, started);
            if new.nodes[partner].op.reloading() == Reloading::InOrder {
                self.resume_sequence(node, partner, before, &mut progress);
            } else if !self.starts_afresh(node, partner) {
                self.carry_marks(node, before, &mut progress);
            }
        }
        progress
    }

    /// Whether `node` is a `Finally` whose first child is gone and contained an action. The action may be the set-up
    /// that the clean-up undoes, so the clean-up must run now. Without such an action, the set-up is before the
    /// `Finally`, which keeps running.
    fn must_clean_up(&self, node: usize) -> bool {
        let old = &*self.old;
        old.nodes[node].op.reloading() == Reloading::CleansUp
            && self.slots[node + 1].is_none()
            && (node + 1..old.nodes[node + 1].end)
                .any(|inner| old.outline.nodes[inner].kind == NodeKind::Action)
    }

    fn carry_marks(&self, node: usize, before: &Memory, progress: &mut PageProgress) {
        for (child, successor) in
            self.old.children(node).filter_map(|child| Some((child, self.successors[child]?)))
        {
            let rows = progress.kept[node] - progress.running[successor];
            for mark in [Flag::Marked, Flag::Succeeded] {
                progress.flags.add(mark, successor, before.flags.get(mark, child) & rows);
            }
        }
    }

    /// Marks the child at which a sequence resumes, in the rows where it has no running child. The sequence resumes
    /// at the slot of its current child, or else after the last surviving child that it had finished.
    fn resume_sequence(&self, node: usize, partner: usize, before: &Memory, progress: &mut PageProgress) {
        let (mut next, mut left) = (partner + 1, progress.kept[node] - progress.busy[partner]);
        let mut resume_at = |child: usize, rows: Rows| {
            if child < self.new.nodes[partner].end {
                progress.flags.add(Flag::Marked, child, rows);
            }
        };
        for child in self.old.children(node) {
            let (here, slot) =
                (left & (before.running[child] | before.flags.get(Flag::Marked, child)), self.slots[child]);
            let past = slot.map_or(next, |slot| self.new.nodes[slot].end);
            // A second run would clean up twice after the earlier children.
            let is_over = child > node + 1 && self.must_clean_up(child);
            let over = if is_over { here & before.running[child] } else { Rows::NONE };
            resume_at(past, over);
            resume_at(slot.unwrap_or(next), here - over);
            (next, left) = (past, left - here);
        }
        resume_at(next, left);
    }
}

/// Returns the **slot** of each old node whose parent is matched: the child of the new parent that the node has
/// become, or is now inside. The slot of a deleted wrapper is the slot of its contents.
pub(super) fn slots<H: Host>(
    old: &Program<H>,
    new: &Program<H>,
    matches: &[Option<usize>],
) -> Vec<Option<usize>> {
    let slot = |node: usize| {
        let parent = matches[old.parent(node)?]?;
        let partner = (node..old.nodes[node].end)
            .filter_map(|inner| matches[inner])
            .find(|&inner| inner != parent && new.contains(parent, inner))?;
        new.path_up(partner).find(|&(ancestor, _)| ancestor == parent).map(|(_, child)| child)
    };
    (0..old.nodes.len()).map(slot).collect()
}

/// Returns the **successor** of each old node: its slot, unless it shares the slot with other nodes and is not the
/// slot's match. The successor inherits the state that the parent kept for the node.
pub(super) fn successors(
    slots: &[Option<usize>],
    matches: &[Option<usize>],
    new_nodes: usize,
) -> Vec<Option<usize>> {
    let mut claims = vec![0_usize; new_nodes];
    slots.iter().flatten().for_each(|&slot| claims[slot] += 1);
    std::iter::zip(slots, matches)
        .map(|(slot, partner)| slot.filter(|&own| claims[own] == 1 || slot == partner))
        .collect()
}
