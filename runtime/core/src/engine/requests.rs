//! What nodes have asked for during a walk, and what the engine does about it afterwards.

use std::any::Any;

use super::Engine;
use super::batches::Origin;
use crate::storage::{MOST_WAITING, Message, Row, Rows};
use crate::{AgentId, Error, Host, TreeCall};

/// Refusals that nobody collects are dropped past this many.
const MOST_REFUSALS: usize = 16;

pub(super) struct Requests<Command> {
    /// Each with its agent's order within the call, and then its own.
    commands: Vec<((u32, usize), AgentId, Command)>,
    /// Of the page that has just run.
    pub(super) switches: Vec<(Row, Origin, TreeCall)>,
    /// What the agents that have just run have sent to their mates, each after its sender and its order.
    broadcasts: Vec<((AgentId, usize), Message)>,
    pub(super) refusals: Vec<(AgentId, Error)>,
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
    pub fn take_commands(&mut self) -> impl Iterator<Item = (AgentId, H::Command)> {
        self.requests.commands.drain(..).map(|(_, id, command)| (id, command))
    }

    /// Takes from a page what its walk over `rows` has left there.
    pub(super) fn collect(&mut self, page: usize, rows: Rows, origin: impl Fn(Row) -> Origin) {
        let (page, requests) = (&mut self.roster.pages[page], &mut self.requests);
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
        for (row, message, is_for_mates) in rare.sends.drain(..) {
            if is_for_mates {
                requests.broadcasts.push(((origin(row).id, requests.broadcasts.len()), message))
            } else {
                page.receive(row, message)
            }
        }
        requests.panic = requests.panic.take().or(rare.panic.take());
        // Only a tree that sends will need it again soon, and its absence is quick to test.
        page.data.outbox.rare = Some(rare).filter(|rare| rare.sends.capacity() > 0);
    }

    /// Grants the last switch that the agent in `row` asked for, if that is still to do.
    pub(super) fn grant_switch(&mut self, row: Row, agent: &mut Option<H::Agent<'_>>, world: &H::World<'_>) {
        let Some((_, origin, call)) = self.requests.switches.extract_if(.., |switch| switch.0 == row).last()
        else {
            return;
        };
        if let Err(error) = self.switch(origin, &call, agent, world)
            && self.requests.refusals.len() < MOST_REFUSALS
        {
            self.requests.refusals.push((origin.id, error));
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
            // Any before these would only be pushed out.
            let (sender, latest) = (sent[0].0.0, &sent[sent.len().saturating_sub(MOST_WAITING)..]);
            self.for_each_member(self.roster.group(sender).unwrap_or_default(), |engine, mate| {
                if mate != sender {
                    before(engine, mate);
                    engine.deliver(mate, latest.iter().map(|sent| sent.1));
                }
            });
        }
        all.clear();
        self.requests.broadcasts = all;
    }
}
