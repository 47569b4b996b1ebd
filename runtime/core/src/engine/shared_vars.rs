//! Keeps the groups' shared vars in step with the trees that declare them.
//!
//! A group outlives any one tree. So a var may be **dormant**: no tree in use declares it, and its declaration may be
//! edited meanwhile. It follows such an edit when a tree that declares it next comes into use.

use std::collections::BTreeSet;

use sortie_language::check::Contents;

use super::Roster;
use crate::Host;
use crate::reload::Plan;
use crate::run::Program;
use crate::storage::{VarInfo, VarKey};

impl<H: Host> Roster<H> {
    /// Takes note of the programs that `plans` have put in place of others. `lose` gets the program and var of each
    /// value that no longer fits, with the number of agents that shared it.
    pub(crate) fn follow(&mut self, plans: &[Plan<H>], mut lose: impl FnMut((&Program<H>, &VarInfo), usize)) {
        self.has_senders |= plans.iter().any(|plan| plan.new.needs.mates);
        for Plan { old, new, .. } in plans.iter().filter(|plan| plan.old.needs.group || plan.new.needs.group)
        {
            self.retire_shared_vars(old);
            self.wake_shared_vars(new, &mut |var, agents| lose((new, var), agents));
        }
        for plan in plans {
            for (old, new) in plan.shared_vars() {
                self.redeclare(new, Some(&old.initial), &mut |var, agents| lose((&plan.new, var), agents));
            }
        }
    }

    /// The shared vars that the trees in use declare.
    fn declared(&self) -> impl Iterator<Item = &VarInfo> {
        self.programs().flat_map(|program| &program.bindings.vars.shared)
    }

    /// Makes dormant those shared vars of `program`, which has gone out of use, that no other declares.
    pub(super) fn retire_shared_vars(&mut self, program: &Program<H>) {
        for var in &program.bindings.vars.shared {
            if self.declared().all(|other| other.key != var.key) {
                self.groups.dormant.insert(var.key.clone(), Some(var.initial.clone()));
            }
        }
    }

    /// Makes dormant every var that a group holds and no tree in use declares. Older saves do not say which those are.
    pub(crate) fn find_dormant_vars(&mut self) {
        let declared: BTreeSet<&VarKey> = self.declared().map(|var| &var.key).collect();
        let held = self.groups.iter().flat_map(|group| group.shared.iter().map(|(key, _)| key));
        for key in held.filter(|key| !declared.contains(key)).cloned().collect::<Vec<VarKey>>() {
            self.groups.dormant.entry(key).or_default();
        }
    }

    /// Brings the dormant vars that `program` declares up to date.
    pub(super) fn wake_shared_vars(&mut self, program: &Program<H>, lose: &mut impl FnMut(&VarInfo, usize)) {
        for var in &program.bindings.vars.shared {
            if let Some(old_initial) = self.groups.dormant.remove(&var.key) {
                self.redeclare(var, old_initial.as_ref(), lose);
            }
        }
    }

    /// Resets `var` in each group whose value it cannot hold. It also follows an edit of its initial value, as an
    /// agent's own var does, unless some tree in use can write it.
    fn redeclare(
        &mut self,
        var: &VarInfo,
        old_initial: Option<&Contents>,
        lose: &mut impl FnMut(&VarInfo, usize),
    ) {
        let outdated = old_initial.filter(|&old| {
            *old != var.initial
                && !var.is_written
                && !self.declared().any(|other| other.key == var.key && other.is_written)
        });
        for (shared, agents) in self.groups.shared_mut() {
            let Some(held) = shared.get(&var.key) else { continue };
            if !var.can_hold(&held) {
                lose(var, agents);
            }
            if !var.can_hold(&held) || Some(&held) == outdated {
                shared.set(&var.key.0, &var.initial);
            }
        }
    }
}
