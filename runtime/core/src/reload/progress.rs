//! Carries each agent's progress through a tree over to the edited one: which nodes run, and the marks on their children.
//!
//! Copying each node's flags to its match is not enough, because the match may have other ancestors. A running node
//! needs all its ancestors to run, so any that did not are set running too, and start in their next visit. Two nodes
//! may then need different children of a parent that can run only one. So tasks are placed first, from left to right,
//! and a node whose path is already taken is halted.

use super::Plan;
use crate::run::{Concurrency, Flags, Op, Program, Reloading};
use crate::storage::Rows;
use crate::{Host, NodeKind};

/// The progress of one page.
pub(crate) struct PageProgress {
    /// The flags of each new node.
    pub(super) flags: Box<[Flags]>,
    /// For each old node, the rows in which it was running and is not halted.
    pub(crate) kept: Vec<Rows>,
    /// For each new node, the rows in which one of its children runs.
    busy: Vec<Rows>,
}

impl PageProgress {
    /// Sets `node` running in those of `rows` where it can, and returns them.
    fn place<H: Host>(&mut self, program: &Program<H>, node: usize, mut rows: Rows) -> Rows {
        if (rows - self.flags[node].running).is_empty() {
            return rows;
        }
        for (parent, child) in program.path_up(node) {
            if program.nodes[parent].op.concurrency() != Concurrency::Concurrent {
                rows -= self.busy[parent] - self.flags[child].running;
            }
        }
        self.flags[node].running |= rows;
        for (parent, _) in program.path_up(node) {
            self.flags[parent].running |= rows;
            self.busy[parent] |= rows;
        }
        rows
    }
}

impl<H: Host> Plan<H> {
    /// Works out the new flags of a page from its flags `before`. No row may have a cursor.
    pub(crate) fn progress(&self, before: &[Flags]) -> PageProgress {
        let (old, new) = (&*self.old, &*self.new);
        let mut progress = PageProgress {
            flags: vec![Flags::default(); new.nodes.len()].into(),
            kept: vec![Rows::NONE; old.nodes.len()],
            busy: vec![Rows::NONE; new.nodes.len()],
        };
        let running = || (0..before.len()).filter(|&node| !before[node].running.is_empty());
        let is_leaf = |node: &usize| old.outline.nodes[*node].kind.is_leaf();
        for node in running().filter(is_leaf).chain(running().rev().filter(|node| !is_leaf(node))) {
            progress.kept[node] = match self.matches[node].filter(|_| !self.must_clean_up(node)) {
                // A game update has turned the task into a condition or an action, so its parent visits it again.
                Some(partner) if matches!(new.nodes[partner].op, Op::Instant(_)) => before[node].running,
                Some(partner) => progress.place(new, partner, before[node].running),
                None => Rows::NONE,
            };
        }
        for (flags, node) in std::iter::zip(&mut progress.flags, &new.nodes) {
            flags.unstarted = if let Op::Control { .. } = node.op { flags.running } else { Rows::NONE };
        }
        for (node, partner) in running().filter_map(|node| Some((node, self.matches[node]?))) {
            progress.flags[partner].unstarted -= progress.kept[node] - before[node].unstarted;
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

    fn carry_marks(&self, node: usize, before: &[Flags], progress: &mut PageProgress) {
        for (child, successor) in
            self.old.children(node).filter_map(|child| Some((child, self.successors[child]?)))
        {
            let flags = &mut progress.flags[successor];
            let rows = progress.kept[node] - flags.running;
            flags.marked |= before[child].marked & rows;
            flags.succeeded |= before[child].succeeded & rows;
        }
    }

    /// Marks the child at which a sequence resumes, in the rows where it has no running child. The sequence resumes
    /// at the slot of its current child, or else after the last surviving child that it had finished.
    fn resume_sequence(&self, node: usize, partner: usize, before: &[Flags], progress: &mut PageProgress) {
        let (mut next, mut left) = (partner + 1, progress.kept[node] - progress.busy[partner]);
        let mut resume_at = |child: usize, rows: Rows| {
            if child < self.new.nodes[partner].end {
                progress.flags[child].marked |= rows;
            }
        };
        for child in self.old.children(node) {
            let (here, slot) = (left & (before[child].running | before[child].marked), self.slots[child]);
            let past = slot.map_or(next, |slot| self.new.nodes[slot].end);
            // A second run would clean up twice after the earlier children.
            let is_over = child > node + 1 && self.must_clean_up(child);
            let over = if is_over { here & before[child].running } else { Rows::NONE };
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
