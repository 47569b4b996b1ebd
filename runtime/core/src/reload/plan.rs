//! Moves the agents of a page from an old program to a new one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::matching::match_nodes;
use super::vars::match_vars;
use crate::run::{Memory, Op, Page, PendingHalts, Program, Reloading};
use crate::storage::{Rows, Saved, VarId, VarInfo};
use crate::{Host, Place, Report};

pub(crate) struct Plan<H: Host> {
    pub(crate) old: Arc<Program<H>>,
    pub(crate) new: Arc<Program<H>>,
    /// For each old node, the new one.
    pub(crate) matches: Vec<Option<usize>>,
    /// The old and new id of each var that carries over, in order.
    vars: Vec<(VarId, VarId)>,
}

impl<H: Host> Plan<H> {
    pub(crate) fn new(old: Arc<Program<H>>, new: Arc<Program<H>>) -> Self {
        let matches = match_nodes(&old, &new);
        Self { vars: match_vars(&old, &new, &matches), old, new, matches }
    }

    pub(super) fn follow(&self, place: &Place) -> Option<Place> {
        let mut pairs = std::iter::zip(&self.old.outline.nodes, &self.matches);
        pairs.find_map(|(old, new)| {
            Some(self.new.outline.nodes[new.filter(|_| old.place == *place)?].place.clone())
        })
    }

    /// Each shared var that both programs have, as the old and the new one declare it.
    pub(crate) fn shared_vars(&self) -> impl Iterator<Item = (&VarInfo, &VarInfo)> {
        let old: BTreeMap<_, _> = self.old.bindings.vars.shared.iter().map(|var| (&var.key, var)).collect();
        self.new.bindings.vars.shared.iter().filter_map(move |new| Some((*old.get(&new.key)?, new)))
    }

    /// The new vars that get the value of this old one.
    pub(crate) fn carried_from(&self, old: VarId) -> impl Iterator<Item = VarId> {
        let pairs = &self.vars[self.vars.partition_point(|pair| pair.0 < old)..];
        pairs.iter().take_while(move |pair| pair.0 == old).map(|pair| pair.1)
    }

    pub(crate) fn migrate(&self, page: &mut Page<H>, report: &mut Report) {
        let (old, new, rows) = (&*self.old, &*self.new, page.occupied);
        page.memory.drop_cursors(old, rows);
        let mut before = std::mem::replace(&mut page.memory, Memory::new(new, rows));
        let after = &mut page.memory;
        let (mut lost, mut waiting) = (Vec::new(), Rows::NONE);
        for (node, &partner) in self.matches.iter().enumerate() {
            let running = before.flags[node].running;
            if let Some(partner) = partner {
                self.move_node((node, &mut before), (partner, after), rows);
            } else if !running.is_empty()
                && old.outline.nodes[node].parent.is_none_or(|parent| self.matches[parent].is_some())
            {
                lost.push(node);
                waiting |= running;
            }
        }
        self.resume_sequences(&before, after);
        for (from, to) in
            self.vars.iter().map(|&(from, to)| (&old.bindings.vars[from], &new.bindings.vars[to]))
        {
            for row in rows {
                let contents = before.vars.get(row, from);
                if to.keeps(&contents, from) {
                    after.vars.set(row, to, &contents);
                }
            }
        }
        for pending in &mut page.pending_halts {
            let onward = |&(there, here): &(VarId, VarId)| self.carried_from(here).map(move |id| (there, id));
            pending.carried_vars = pending.carried_vars.iter().flat_map(onward).collect();
        }
        debug_assert!(
            after.validate(new, rows).is_ok() || old.fingerprints.iter().any(|node| node.is_stand_in)
        );
        let (program, carried_vars) = (Arc::clone(&self.old), self.vars.clone());
        let pending = PendingHalts { program, memory: before, nodes: lost, rows: waiting, carried_vars };
        let mut disturbed = Rows::NONE;
        for (_, running) in pending.tasks() {
            disturbed |= running;
            report.halted += running.len();
        }
        page.pending_halts.extend((!waiting.is_empty()).then_some(pending));
        page.program = Arc::clone(&self.new);
        report.went_on += (rows - disturbed).len();
    }

    /// Whether the old `node` stands in for one that starts afresh in its place, as its state may no
    /// longer mean what it did: a leaf, or a node of another type.
    pub(crate) fn starts_afresh(&self, node: usize, partner: usize) -> bool {
        let (old, new) = (&self.old.outline.nodes[node], &self.new.outline.nodes[partner]);
        self.old.fingerprints[node].is_stand_in && (old.kind.is_leaf() || old.type_name != new.type_name)
    }

    fn move_node(
        &self,
        (node, before): (usize, &mut Memory),
        (partner, after): (usize, &mut Memory),
        rows: Rows,
    ) {
        let (flags, op) = (before.flags[node], &self.new.nodes[partner].op);
        after.flags[partner] = flags;
        if matches!(op, Op::Instant(_)) {
            after.resume_at(&self.new, partner, flags.running);
        }
        if let (Some((from, _)), Some((to, rows))) =
            (self.old.nodes[node].op.column(rows, flags.running), op.column(rows, flags.running))
        {
            if self.starts_afresh(node, partner) {
                (rows & flags.running)
                    .into_iter()
                    .for_each(|row| _ = after.columns[to].load(row, &Saved::default()));
            } else {
                after.columns[to].take_from(&mut before.columns[from], rows);
            }
        }
        if let (Some(from), Some(to)) =
            (self.old.layout.child_columns[node], self.new.layout.child_columns[partner])
        {
            after.columns[to].take_from(&mut before.columns[from], rows);
        }
    }

    /// A sequence that lost its running child goes on after the last surviving child that it had finished.
    fn resume_sequences(&self, before: &Memory, after: &mut Memory) {
        for (node, partner) in self.matches.iter().enumerate() {
            let Some(partner) =
                partner.filter(|&partner| self.new.nodes[partner].op.reloading() == Reloading::InOrder)
            else {
                continue;
            };
            let mut resume_at = |next: usize, rows: Rows| {
                if next < self.new.nodes[partner].end {
                    after.flags[next].marked |= rows;
                }
            };
            let (mut next, mut past_the_end) = (partner + 1, before.flags[node].running);
            for child in self.old.children(node) {
                let here = before.flags[child].running | before.flags[child].marked;
                past_the_end -= here;
                match self.matches[child] {
                    Some(survivor) => next = self.new.nodes[survivor].end,
                    None => resume_at(next, here),
                }
            }
            resume_at(next, past_the_end);
        }
    }
}
