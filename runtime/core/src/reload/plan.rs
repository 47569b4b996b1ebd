//! Moves the agents of a page from an old program to a new one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::matching::match_nodes;
use super::progress::{PageProgress, slots, successors};
use super::vars::match_vars;
use crate::run::{Memory, Page, PendingHalts, Program};
use crate::storage::{Rows, Saved, VarId, VarInfo};
use crate::{Host, Place, Report};

pub(crate) struct Plan<H: Host> {
    pub(crate) old: Arc<Program<H>>,
    pub(crate) new: Arc<Program<H>>,
    /// For each old node, its match in the new program.
    pub(crate) matches: Vec<Option<usize>>,
    /// For each old node, its [slot](slots) and its [successor](successors).
    pub(super) slots: Vec<Option<usize>>,
    pub(super) successors: Vec<Option<usize>>,
    /// The old and new id of each var that carries over, in order.
    vars: Vec<(VarId, VarId)>,
}

impl<H: Host> Plan<H> {
    pub(crate) fn new(old: Arc<Program<H>>, new: Arc<Program<H>>) -> Self {
        let matches = match_nodes(&old, &new);
        let slots = slots(&old, &new, &matches);
        let (successors, vars) =
            (successors(&slots, &matches, new.nodes.len()), match_vars(&old, &new, &matches));
        Self { old, new, matches, slots, successors, vars }
    }

    pub(super) fn follow(&self, place: &Place) -> Option<Place> {
        let mut pairs = std::iter::zip(&self.old.outline.nodes, &self.matches);
        pairs.find_map(|(old, new)| {
            Some(self.new.outline.nodes[new.filter(|_| old.place == *place)?].place.clone())
        })
    }

    /// Returns the old and the new declaration of each shared var that both programs have.
    pub(crate) fn shared_vars(&self) -> impl Iterator<Item = (&VarInfo, &VarInfo)> {
        let old: BTreeMap<_, _> = self.old.bindings.vars.shared.iter().map(|var| (&var.key, var)).collect();
        self.new.bindings.vars.shared.iter().filter_map(move |new| Some((*old.get(&new.key)?, new)))
    }

    /// Returns the new vars that get the value of the var `old`.
    pub(crate) fn carried_from(&self, old: VarId) -> impl Iterator<Item = VarId> {
        let pairs = &self.vars[self.vars.partition_point(|pair| pair.0 < old)..];
        pairs.iter().take_while(move |pair| pair.0 == old).map(|pair| pair.1)
    }

    pub(crate) fn migrate(&self, page: &mut Page<H>, report: &mut Report) {
        let (old, new, rows) = (&*self.old, &*self.new, page.occupied);
        page.memory.drop_cursors(old, rows);
        let mut before = std::mem::replace(&mut page.memory, Memory::new(new, rows));
        let after = &mut page.memory;
        let PageProgress { running, flags, kept, .. } = self.progress(&before);
        (after.running, after.flags) = (running, flags);
        for (node, kept) in kept.into_iter().enumerate() {
            self.move_state(node, kept, rows, &mut before, after);
            before.running[node] -= kept;
        }
        page.data.inboxes.iter_mut().for_each(|inbox| inbox.renumber(|node| *self.matches.get(node)?));
        for &(old_id, new_id) in &self.vars {
            let (from, to) = (&old.bindings.vars[old_id], &new.bindings.vars[new_id]);
            for row in rows {
                let (contents, is_given) = (before.vars.get(row, from), before.vars.is_given(old_id, row));
                if to.keeps(&contents, from, is_given) {
                    after.vars.set(row, to, &contents);
                    if is_given {
                        after.vars.note_given(new_id, row);
                    }
                }
            }
        }
        for pending in &mut page.pending_halts {
            let onward = |&(old_var, new_var): &(VarId, VarId)| {
                self.carried_from(new_var).map(move |id| (old_var, id))
            };
            pending.carried_vars = pending.carried_vars.iter().flat_map(onward).collect();
        }
        debug_assert_eq!(after.validate(new, rows), Ok(()));
        let pending = PendingHalts::new(&self.old, before, self.vars.clone());
        let mut disturbed = Rows::NONE;
        for (_, running) in pending.tasks() {
            disturbed |= running;
            report.halted += running.len();
        }
        page.pending_halts.extend((!pending.rows.is_empty()).then_some(pending));
        page.program = Arc::clone(&self.new);
        report.went_on += (rows - disturbed).len();
    }

    /// Whether the old `node` is a stand-in whose `partner` must start afresh. That is so for a leaf, or a node of
    /// another type, as the saved state may no longer mean what it did.
    pub(crate) fn starts_afresh(&self, node: usize, partner: usize) -> bool {
        let (old, new) = (&self.old.outline.nodes[node], &self.new.outline.nodes[partner]);
        self.old.fingerprints[node].is_stand_in && (old.kind.is_leaf() || old.type_name != new.type_name)
    }

    /// Moves the state of `node`, and the state that its parent keeps for it. The node goes on running in the rows
    /// `kept`.
    fn move_state(&self, node: usize, kept: Rows, occupied: Rows, before: &mut Memory, after: &mut Memory) {
        if let Some(partner) = self.matches[node]
            && let Some((from, had)) = self.old.nodes[node].op.column(occupied, kept)
            && let Some((to, wanted)) = self.new.nodes[partner].op.column(occupied, kept)
        {
            let (from, to, rows) = (&mut before.columns[from], &mut after.columns[to], had & wanted);
            if self.starts_afresh(node, partner) {
                kept.into_iter().for_each(|row| _ = to.load(row, &Saved::Nothing));
            } else if (rows & before.running[node]) == kept {
                to.take_from(from, rows);
            } else {
                // The new node keeps the state, and the old node's pending halt needs a copy too.
                to.take_from(&mut from.clone(), rows);
            }
        }
        if let Some(from) = self.old.layout.child_columns[node]
            && let Some(to) =
                self.successors[node].and_then(|successor| self.new.layout.child_columns[successor])
        {
            after.columns[to].take_from(&mut before.columns[from], occupied);
        }
    }
}
