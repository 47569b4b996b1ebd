//! Collects what nodes asked for during a walk (commands, changes of tree, events), and carries it out afterwards.

use std::any::Any;
use std::collections::BTreeMap;

use super::Engine;
use super::batches::Origin;
use super::mail::SMALL_GROUP;
use crate::storage::{Audience, Message, RaisedFault, Row, Rows};
use crate::{AgentId, Error, Host, TreeCall};

pub(super) struct Requests<Command> {
    /// Each command has a sort key: its agent's position in the call, and then the order of queuing.
    commands: Vec<((u32, usize), AgentId, Command)>,
    /// The changes of tree asked for in the page that has just run.
    pub(super) switches: Vec<(Row, Origin, TreeCall)>,
    /// Events for other agents that have yet to be delivered, each with its sender and the order of sending.
    broadcasts: Vec<((Origin, usize), Message, Audience)>,
    /// Each agent's last refused change of tree, kept until it is reported.
    pub(super) refusals: BTreeMap<AgentId, (TreeCall, Error)>,
    panic: Option<Box<dyn Any + Send>>,
}

impl<Command> Default for Requests<Command> {
    fn default() -> Self {
        Self {
            commands: Vec::new(),
            switches: Vec::new(),
            broadcasts: Vec::new(),
            refusals: BTreeMap::new(),
            panic: None,
        }
    }
}

impl<Command> Requests<Command> {
    pub(super) fn next_command(&self) -> usize {
        self.commands.len()
    }

    /// Frees buffer space that a larger crowd needed.
    pub(super) fn shrink(&mut self) {
        self.commands.shrink_to_fit();
    }

    pub(super) fn sort_commands(&mut self, first: usize) {
        self.commands[first..].sort_unstable_by_key(|(order, ..)| *order);
    }

    /// Resumes a panic from the game's code. Call this only once the engine's state is consistent again.
    #[inline]
    pub(super) fn resume_panic(&mut self) {
        if let Some(panic) = self.panic.take() {
            std::panic::resume_unwind(panic);
        }
    }
}

impl<H: Host> Engine<H> {
    /// Takes the commands that leaves have queued: in the order in which their agents were ticked, and for each agent
    /// in the order of queuing. Commands pile up until they are taken.
    ///
    /// If a command was queued under a `Claim`, other agents cannot claim that slot until this is called.
    pub fn take_commands(&mut self) -> impl Iterator<Item = (AgentId, H::Command)> {
        self.roster.groups.claims.unpin_all(|id| self.roster.ids.address(id).is_none());
        self.requests.commands.drain(..).map(|(_, id, command)| (id, command))
    }

    /// Takes the refused changes of tree that `is_wanted` accepts, and leaves them out of the next report. A game
    /// that loads trees on demand needs this.
    #[doc(hidden)]
    pub fn take_refused_switches(
        &mut self,
        mut is_wanted: impl FnMut(&TreeCall, &Error) -> bool,
    ) -> Vec<(AgentId, TreeCall, Error)> {
        let taken = self.requests.refusals.extract_if(.., |_, (call, error)| is_wanted(call, error));
        taken.map(|(id, (call, error))| (id, call, error)).collect()
    }

    /// Takes the log, requests and faults that a walk over `rows` left in the page at `index`.
    pub(super) fn collect(&mut self, index: usize, rows: Rows, origin: impl Fn(Row) -> Origin) {
        let (page, requests) = (&mut self.roster.pages[index], &mut self.requests);
        if let Some(log) = page.log.take() {
            self.observer
                .read_log(page, log, rows, (&self.leaves, &self.roster.groups), |row| origin(row).id);
        }
        for (row, command) in page.data.outbox.commands.drain(..) {
            let Origin { id, order } = origin(row);
            requests.commands.push(((order, requests.commands.len()), id, command));
        }
        let Some(mut rare) = page.data.outbox.rare.take() else { return };
        requests.switches.extend(rare.switches.drain(..).map(|(row, call)| (row, origin(row), call)));
        requests.panic = requests.panic.take().or(rare.panic.take());
        for (row, message, to) in rare.sends.drain(..) {
            if to == Audience::Itself {
                // The agent collected its mail as its tick began. Any that has come since is newer than this event.
                self.put_in_inbox(origin(row), message)
            } else {
                self.requests.broadcasts.push(((origin(row), self.requests.broadcasts.len()), message, to))
            }
        }
        for RaisedFault { row, outline, node, message } in rare.faults.drain(..) {
            let Origin { id, order } = origin(row);
            self.observer
                .tap
                .iter_mut()
                .for_each(|tap| tap.add_fault(id, &outline.nodes[node].place, message.clone()));
            self.faults.record(&outline, node, (id, order), 1, || message);
        }
        rare.pushed_out.drain(..).for_each(|(row, message)| self.report_pushed_out(origin(row), message));
        // Only a tree that sends events will need the box again soon. Other pages drop it, as testing for `None` is
        // quick.
        self.roster.pages[index].data.outbox.rare = Some(rare).filter(|rare| rare.sends.capacity() > 0);
    }

    /// Carries out the last change of tree that the agent in `row` asked for, if any is pending.
    #[inline]
    pub(super) fn apply_switch(&mut self, row: Row, agent: &mut Option<H::Agent<'_>>, world: &H::World<'_>) {
        if !self.requests.switches.is_empty() {
            self.apply_last_switch(row, agent, world);
        }
    }

    #[cold]
    fn apply_last_switch(&mut self, row: Row, agent: &mut Option<H::Agent<'_>>, world: &H::World<'_>) {
        let Some((_, origin, call)) = self.requests.switches.extract_if(.., |switch| switch.0 == row).last()
        else {
            return;
        };
        let call = match self.tree(origin.id) {
            Some(current) => call.as_called_from(current.tree()),
            None => call,
        };
        if let Err(error) = self.switch(origin, &call, agent, world) {
            self.requests.refusals.insert(origin.id, (call, error));
        }
    }

    /// Delivers the events that agents have sent to others. Calls `before` for each recipient, just before its
    /// delivery.
    #[inline]
    pub(super) fn broadcast(&mut self, mut before: impl FnMut(&mut Self, AgentId)) {
        if self.requests.broadcasts.is_empty() {
            return;
        }
        let mut all = std::mem::take(&mut self.requests.broadcasts);
        all.sort_unstable_by_key(|&((sender, nth), ..)| (sender.id, nth));
        for sent in all.chunk_by(|a, b| (a.0.0.id, a.2) == (b.0.0.id, b.2)) {
            let ((sender, _), _, to) = sent[0];
            let mut deliver = |engine: &mut Self, recipient: AgentId| {
                before(engine, recipient);
                let recipient = Origin { id: recipient, ..sender };
                sent.iter().for_each(|&(_, message, _)| engine.deliver(recipient, message));
            };
            let group = self.roster.group(sender.id).unwrap_or_default();
            match to {
                Audience::Agent(recipient) => deliver(self, recipient),
                _ if self.roster.groups.size(group) > SMALL_GROUP => {
                    self.send_mail(sender, group, sent.iter().map(|&(_, message, _)| message));
                }
                _ => self.for_each_member(group, |engine, mate| {
                    if mate != sender.id {
                        deliver(engine, mate);
                    }
                }),
            }
        }
        all.clear();
        self.requests.broadcasts = all;
    }
}
