//! What nodes have asked for during a walk, and what the engine does about it afterwards.

use std::any::Any;
use std::collections::BTreeMap;

use super::Engine;
use super::batches::Origin;
use crate::storage::{Message, MetFault, Row, Rows};
use crate::{AgentId, Error, Host, TreeCall};

pub(super) struct Requests<Command> {
    /// Each with its agent's order within the call, and then its own.
    commands: Vec<((u32, usize), AgentId, Command)>,
    /// Of the page that has just run.
    pub(super) switches: Vec<(Row, Origin, TreeCall)>,
    /// What the agents that have just run have sent to their mates, each after its sender and its order.
    broadcasts: Vec<((AgentId, usize), Message)>,
    /// The last switch that each agent has asked for in vain, until that is reported.
    pub(super) refusals: BTreeMap<AgentId, (TreeCall, Error)>,
    panic: Option<Box<dyn Any + Send>>,
    /// Kept empty, for its capacity.
    pub(super) members: Vec<AgentId>,
}

impl<Command> Default for Requests<Command> {
    fn default() -> Self {
        let (commands, switches, broadcasts, refusals, members) = Default::default();
        Self { commands, switches, broadcasts, refusals, panic: None, members }
    }
}

impl<Command> Requests<Command> {
    pub(super) fn next_command(&self) -> usize {
        self.commands.len()
    }

    /// Gives back what a larger crowd needed.
    pub(super) fn shrink(&mut self) {
        self.commands.shrink_to_fit();
        self.members.shrink_to_fit();
    }

    pub(super) fn sort_commands(&mut self, first: usize) {
        self.commands[first..].sort_unstable_by_key(|(order, ..)| *order);
    }

    /// Lets a panic in the game's code go on, now that the engine is in order again.
    #[inline]
    pub(super) fn resume_panic(&mut self) {
        if let Some(panic) = self.panic.take() {
            std::panic::resume_unwind(panic);
        }
    }
}

impl<H: Host> Engine<H> {
    /// Takes the commands that leaves have queued: in the order in which their agents were
    /// ticked, and each agent's in the order of queuing. They pile up until taken.
    ///
    /// A `Claim` under which one was queued is held against other agents until this is called.
    pub fn take_commands(&mut self) -> impl Iterator<Item = (AgentId, H::Command)> {
        self.roster.groups.claims.unpin_all(|id| self.roster.ids.address(id).is_none());
        self.requests.commands.drain(..).map(|(_, id, command)| (id, command))
    }

    /// Takes those refused switches that `is_wanted` accepts, for a game that loads trees on demand. They are then
    /// left out of the next report.
    #[doc(hidden)]
    pub fn take_refused_switches(
        &mut self,
        mut is_wanted: impl FnMut(&TreeCall, &Error) -> bool,
    ) -> Vec<(AgentId, TreeCall, Error)> {
        let taken = self.requests.refusals.extract_if(.., |_, (call, error)| is_wanted(call, error));
        taken.map(|(id, (call, error))| (id, call, error)).collect()
    }

    /// Takes from a page what its walk over `rows` has left there.
    pub(super) fn collect(&mut self, index: usize, rows: Rows, origin: impl Fn(Row) -> Origin) {
        let (page, requests) = (&mut self.roster.pages[index], &mut self.requests);
        if let Some(log) = page.log.take() {
            let vocabulary = self.leaves.manifest().vocabulary();
            self.observer.digest(page, &log, rows, (vocabulary, &self.roster.groups), |row| origin(row).id);
        }
        for (row, command) in page.data.outbox.commands.drain(..) {
            let Origin { id, order } = origin(row);
            requests.commands.push(((order, requests.commands.len()), id, command));
        }
        let Some(mut rare) = page.data.outbox.rare.take() else { return };
        requests.switches.extend(rare.switches.drain(..).map(|(row, call)| (row, origin(row), call)));
        requests.panic = requests.panic.take().or(rare.panic.take());
        for (row, message, is_for_mates) in rare.sends.drain(..) {
            if is_for_mates {
                self.requests.broadcasts.push(((origin(row).id, self.requests.broadcasts.len()), message))
            } else {
                self.deliver(origin(row).id, message)
            }
        }
        for MetFault { row, outline, node, message } in rare.faults.drain(..) {
            self.faults.record(&outline, node, origin(row).id, || message);
        }
        rare.pushed_out.drain(..).for_each(|(row, message)| self.report_pushed_out(origin(row).id, message));
        // Only a tree that sends will need it again soon, and its absence is quick to test.
        self.roster.pages[index].data.outbox.rare = Some(rare).filter(|rare| rare.sends.capacity() > 0);
    }

    /// Grants the last switch that the agent in `row` asked for, if that is still to do.
    pub(super) fn grant_switch(&mut self, row: Row, agent: &mut Option<H::Agent<'_>>, world: &H::World<'_>) {
        let Some((_, origin, call)) = self.requests.switches.extract_if(.., |switch| switch.0 == row).last()
        else {
            return;
        };
        if let Err(error) = self.switch(origin, &call, agent, world) {
            self.requests.refusals.insert(origin.id, (call, error));
        }
    }

    /// Hands what agents have sent to their mates to each of those, after calling `before` for it.
    #[inline]
    pub(super) fn broadcast(&mut self, mut before: impl FnMut(&mut Self, AgentId)) {
        if self.requests.broadcasts.is_empty() {
            return;
        }
        let mut all = std::mem::take(&mut self.requests.broadcasts);
        all.sort_unstable_by_key(|sent| sent.0);
        for sent in all.chunk_by(|a, b| a.0.0 == b.0.0) {
            let sender = sent[0].0.0;
            self.for_each_member(self.roster.group(sender).unwrap_or_default(), |engine, mate| {
                if mate != sender {
                    before(engine, mate);
                    sent.iter().for_each(|&(_, message)| engine.deliver(mate, message));
                }
            });
        }
        all.clear();
        self.requests.broadcasts = all;
    }
}
