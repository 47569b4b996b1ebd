//! Moves the agents of a page from an old program to a new one.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use super::matching::match_nodes;
use crate::run::{Memory, Op, Page, Passing, PendingHalts, Program};
use crate::storage::Rows;
use crate::{Host, Leaves, Place, Report, Sources};

pub(crate) struct Plan<H: Host> {
    old: Arc<Program<H>>,
    pub(crate) new: Arc<Program<H>>,
    /// For each old node, the new one.
    matches: Vec<Option<usize>>,
    /// The old and new slot of each var that carries over, in order.
    vars: Vec<(usize, usize)>,
}

impl<H: Host> Plan<H> {
    /// `None` if the call no longer compiles against `sources`.
    pub(super) fn new(old: &Arc<Program<H>>, sources: &Sources, leaves: &Leaves<H>) -> Option<Self> {
        let new = Arc::new(leaves.compile(old.call(), sources).ok()?);
        let matches = match_nodes(old, &new);
        Some(Self { vars: match_vars(old, &new, &matches), old: Arc::clone(old), new, matches })
    }

    pub(super) fn follow(&self, place: &Place) -> Option<Place> {
        let mut pairs = std::iter::zip(&self.old.outline.nodes, &self.matches);
        pairs.find_map(|(old, new)| {
            Some(self.new.outline.nodes[new.filter(|_| old.place == *place)?].place.clone())
        })
    }

    pub(crate) fn migrate(&self, page: &mut Page<H>, report: &mut Report) {
        let (old, new, rows) = (&*self.old, &*self.new, page.occupied);
        page.memory.drop_cursors(old, rows);
        let mut before = std::mem::replace(&mut page.memory, Memory::new(new, rows));
        let after = &mut page.memory;
        let (mut lost, mut waiting) = (Vec::new(), Rows::NONE);
        for (node, partner) in self.matches.iter().enumerate() {
            let flags = before.flags[node];
            if let &Some(partner) = partner {
                after.flags[partner] = flags;
                let columns =
                    [&old.nodes[node], &new.nodes[partner]].map(|node| node.op.column(rows, flags.running));
                if let [Some((from, rows)), Some((to, _))] = columns {
                    after.columns[to].take_from(&mut *before.columns[from], rows);
                }
            } else if !flags.running.is_empty()
                && old.outline.nodes[node].parent.is_none_or(|parent| self.matches[parent].is_some())
            {
                lost.push(node);
                waiting |= flags.running;
            }
        }
        self.resume_sequences(&before, after);
        for row in rows {
            let (from, to) = (&before.vars[row], &mut after.vars[row]);
            self.vars.iter().for_each(|&(old_slot, new_slot)| to[new_slot] = from[old_slot]);
        }
        for pending in &mut page.pending_halts {
            let onward =
                |&(there, here): &(usize, usize)| self.carried_from(here).map(move |slot| (there, slot));
            pending.carried_vars = pending.carried_vars.iter().flat_map(onward).collect();
        }
        debug_assert_eq!(after.validate(new, rows), Ok(()));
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

    fn carried_from(&self, old_slot: usize) -> impl Iterator<Item = usize> {
        let pairs = &self.vars[self.vars.partition_point(|pair| pair.0 < old_slot)..];
        pairs.iter().take_while(move |pair| pair.0 == old_slot).map(|pair| pair.1)
    }

    /// A sequence that lost its running child goes on after the last surviving child that it had finished.
    fn resume_sequences(&self, before: &Memory, after: &mut Memory) {
        for (node, partner) in self.matches.iter().enumerate() {
            let (Op::Passing(Passing::Sequence { .. }), &Some(partner)) = (&self.old.nodes[node].op, partner)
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

/// Vars carry over by name and type: within matched subtree calls, and else among the calls of
/// one tree in order, so that moving a call keeps its vars.
fn match_vars<H: Host>(old: &Program<H>, new: &Program<H>, matches: &[Option<usize>]) -> Vec<(usize, usize)> {
    let new_calls: HashMap<Option<usize>, usize> =
        new.scopes.iter().enumerate().map(|(index, scope)| (scope.node, index)).collect();
    let mut origins = vec![None; new.scopes.len()];
    let mut unmatched: HashMap<&str, VecDeque<_>> = HashMap::new();
    for scope in &old.scopes {
        match scope
            .node
            .map_or(Some(None), |node| matches[node].map(Some))
            .and_then(|call| new_calls.get(&call))
        {
            Some(&index) => origins[index] = Some(scope),
            None => unmatched.entry(&scope.tree).or_default().push_back(scope),
        }
    }
    let mut pairs = Vec::new();
    for (scope, origin) in std::iter::zip(&new.scopes, origins) {
        let Some(origin) = origin.or_else(|| unmatched.get_mut(scope.tree.as_str())?.pop_front()) else {
            continue;
        };
        let old_slots: BTreeMap<&str, usize> =
            origin.vars.iter().map(|var| (var.name.as_str(), var.slot)).collect();
        let own = scope
            .vars
            .iter()
            .filter(|var| !var.is_tied)
            .filter_map(|var| Some((*old_slots.get(var.name.as_str())?, var.slot)));
        pairs.extend(
            own.filter(|&(from, to)| {
                old.initial_vars[from].value_type() == new.initial_vars[to].value_type()
            }),
        );
    }
    pairs.sort_unstable();
    pairs
}
