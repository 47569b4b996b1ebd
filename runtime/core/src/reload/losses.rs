//! Counts what agents lose in a reload or a restore.

use std::collections::BTreeMap;

use super::Plan;
use crate::run::Page;
use crate::storage::VarId;
use crate::{Host, Loss};

/// The number of agents, by tree and by what they lost.
#[derive(Default)]
pub(crate) struct Losses(BTreeMap<(String, String), usize>);

impl Losses {
    pub(crate) fn add(&mut self, tree: &str, what: String, agents: usize) {
        if agents > 0 {
            *self.0.entry((tree.to_owned(), what)).or_default() += agents;
        }
    }

    /// Counts the values of its own vars that `page` will lose when `plan` is applied. A var that still has the old
    /// file's initial value is counted only if `counts_initial` is true.
    pub(crate) fn add_vars<H: Host>(&mut self, plan: &Plan<H>, page: &Page<H>, counts_initial: bool) {
        for (name, id) in plan.old.named_vars().filter(|(_, id)| !matches!(id, VarId::Shared(_))) {
            let targets = || plan.carried_from(id).map(|new| &plan.new.bindings.vars[new]);
            // A var carries over only to its own type, so only a `OneOf` can refuse its value.
            if targets().any(|new| new.words.is_none()) {
                continue;
            }
            let old = &plan.old.bindings.vars[id];
            let rows = page.occupied.keep(|row| {
                let held = page.memory.vars.get(row, old);
                (counts_initial || held != old.initial) && !targets().any(|new| new.can_hold(&held))
            });
            let what = format!("the var `{name}` is gone, or can no longer hold its value");
            self.add(plan.old.call().tree(), what, rows.len());
        }
    }

    pub(crate) fn into_list(self) -> Vec<Loss> {
        self.0.into_iter().map(|((tree, what), agents)| Loss { tree, what, agents }).collect()
    }
}
