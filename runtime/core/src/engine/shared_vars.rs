//! Keeps the groups' shared vars in step with the trees that declare them.
//!
//! A group outlives any one tree. So a var may be **dormant**: a group holds it, but no tree in use declares it. Its
//! declaration may be edited meanwhile, and no reload sees that. The edit is applied when a tree that declares the
//! var next comes into use.

use std::collections::BTreeSet;

use sortie_language::check::Contents;

use super::Roster;
use crate::Host;
use crate::reload::{Losses, Plan};
use crate::run::Program;
use crate::storage::{VarInfo, VarKey};

impl<H: Host> Roster<H> {
    /// Updates the shared vars after `plans` have replaced programs. Each value that no longer fits its var is added
    /// to `losses`.
    pub(crate) fn update_shared_vars(&mut self, plans: &[Plan<H>], losses: &mut Losses) {
        let mut lose = |program: &Program<H>, var: &VarInfo, agents| {
            let what = format!("the shared var `{}` can no longer hold its value", var.name());
            losses.add(program.call().tree(), what, agents);
        };
        self.has_senders |= plans.iter().any(|plan| plan.new.needs.mates);
        for Plan { old, new, .. } in plans.iter().filter(|plan| plan.old.needs.group || plan.new.needs.group)
        {
            self.retire_shared_vars(old);
            self.wake_shared_vars(new, &mut |var, agents| lose(new, var, agents));
        }
        for plan in plans {
            for (old, new) in plan.shared_vars() {
                self.redeclare(new, Some(&old.initial), &mut |var, agents| lose(&plan.new, var, agents));
            }
        }
    }

    /// The shared vars that the trees in use declare.
    fn declared(&self) -> impl Iterator<Item = &VarInfo> {
        self.programs().flat_map(|program| &program.bindings.vars.shared)
    }

    /// Makes the shared vars of `program` dormant as it goes out of use, unless another program declares them.
    pub(super) fn retire_shared_vars(&mut self, program: &Program<H>) {
        for var in &program.bindings.vars.shared {
            if self.declared().all(|other| other.key != var.key) {
                self.groups.dormant.insert(var.key.clone(), Some(var.initial.clone()));
            }
        }
    }

    /// Makes every var dormant that a group holds and no tree in use declares. Older saves do not list their dormant
    /// vars.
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

    /// Resets `var` in each group whose value no longer fits. A group that still holds `old_initial` also gets the
    /// new initial value, as with an agent's own var, unless some tree in use can write the var.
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
            if !var.can_hold(&held) || (Some(&held) == outdated && !shared.given.contains(var.name())) {
                shared.set(var.name(), &var.initial);
            }
        }
    }
}
