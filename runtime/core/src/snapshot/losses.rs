//! Counts what a restore could not carry over.

use std::sync::Arc;

use crate::engine::Roster;
use crate::reload::{Losses, Plan};
use crate::run::{Page, Program};
use crate::storage::{Rows, Saved};
use crate::{Host, Report};

/// Describes a node for a message, such as "`Once` named "Intro", on line 3".
pub(super) fn describe<H: Host>(program: &Program<H>, node: usize) -> String {
    let info = &program.outline.nodes[node];
    let name = info.name.as_ref().map(|name| format!(" named {name:?}")).unwrap_or_default();
    let line =
        program.sources().get(&info.place.tree).map_or(0, |source| source.position(info.place.offset).0);
    format!("`{}`{name}, on line {line}", info.type_name)
}

impl Losses {
    /// `fate` completes a sentence about the node.
    pub(super) fn add_node<H: Host>(&mut self, program: &Program<H>, node: usize, fate: &str, agents: usize) {
        if agents > 0 {
            let tree = &program.outline.nodes[node].place.tree;
            self.add(tree, format!("{} of the saved tree, {fate}", describe(program, node)), agents);
        }
    }

    pub(super) fn add_lost_state<H: Host>(&mut self, program: &Program<H>, node: usize, agents: usize) {
        self.add_node(
            program,
            node,
            "starts afresh, as its state was not saved or no longer decodes",
            agents,
        );
    }

    /// Moves the agents of `roster` to the new programs of `plans`, and counts what they lose.
    pub(super) fn migrate<H: Host>(
        &mut self,
        roster: &mut Roster<H>,
        plans: &[Plan<H>],
        report: &mut Report,
    ) {
        for plan in plans {
            let entry =
                roster.by_call.get(plan.old.call()).filter(|entry| Arc::ptr_eq(&entry.program, &plan.old));
            for &page in entry.into_iter().flat_map(|entry| &entry.pages) {
                let page = &mut roster.pages[page];
                page.memory.drop_cursors(&plan.old, page.occupied);
                report.restarted += self.add_plan(plan, page);
                plan.migrate(page, report);
            }
        }
        roster.reindex_pages();
        roster.update_shared_vars(plans, self);
    }

    /// Counts what `page` will lose when `plan` is applied. Returns how many running nodes will start afresh.
    fn add_plan<H: Host>(&mut self, plan: &Plan<H>, page: &Page<H>) -> usize {
        let (old, rows, mut restarted) = (&*plan.old, page.occupied, 0);
        let kept = plan.progress(&page.memory).kept;
        for (node, &partner) in plan.matches.iter().enumerate() {
            let running = page.memory.running[node];
            let is_leaf = old.outline.nodes[node].kind.is_leaf();
            // Only state that lasts between runs counts. The state of one run, such as the start of a `Timeout` that a
            // patch has unwrapped, means nothing without its node.
            let remembering =
                old.nodes[node].op.column(rows, Rows::NONE).map_or(Rows::NONE, |(column, rows)| {
                    rows.keep(|row| !matches!(page.memory.columns[column].save(row), Ok(Saved::Nothing)))
                });
            match partner {
                None if is_leaf => self.add_node(old, node, "is gone, and no longer runs", running.len()),
                None => self.add_node(old, node, "is gone, with what it remembered", remembering.len()),
                Some(partner) if plan.starts_afresh(node, partner) => {
                    restarted += running.len();
                    self.add_node(
                        old,
                        node,
                        "no longer fits the game's nodes, and starts afresh",
                        (running | remembering).len(),
                    );
                }
                Some(_) if is_leaf => self.add_node(
                    old,
                    node,
                    "cannot go on where it now is, and is halted",
                    (running - kept[node]).len(),
                ),
                Some(_) => {}
            }
        }
        self.add_vars(plan, page, true);
        let kept: Vec<_> = plan.shared_vars().map(|(var, _)| &var.key).collect();
        for var in old.bindings.vars.shared.iter().filter(|var| !kept.contains(&&var.key)) {
            self.add(
                old.call().tree(),
                format!("the shared var `{}` is gone, or has another type", var.name()),
                rows.len(),
            );
        }
        restarted
    }
}
