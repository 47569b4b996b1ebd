//! Groups, and events for an agent or a group.

use sortie_language::wording::nearest;

use super::Engine;
use crate::storage::{GroupSlot, Message};
use crate::{AgentId, Error, GroupId, Host, Value};

/// Who gets an event. An [`AgentId`] or a [`GroupId`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recipient {
    /// One agent.
    Agent(AgentId),
    /// All that are in the group now.
    Group(GroupId),
}

impl From<AgentId> for Recipient {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

impl From<GroupId> for Recipient {
    fn from(group: GroupId) -> Self {
        Self::Group(group)
    }
}

impl<H: Host> Engine<H> {
    /// Moves the agent to `group`, whose shared vars it then sees. What it has claimed in its old
    /// group stays claimed until the node that holds it ends.
    ///
    /// # Errors
    /// If the agent is gone.
    pub fn set_group(&mut self, id: AgentId, group: GroupId) -> Result<(), Error> {
        let address = self.roster.ids.address(id).ok_or(Error::UnknownAgent(id))?;
        self.roster.set_group(id, address, group);
        self.bind_shared_vars(id);
        self.tidy();
        Ok(())
    }

    /// Moves the agent as [`set_group`](Self::set_group) does, but its claims move with it, and a group that is
    /// new starts with a copy of the old one's shared vars. This splits a group without losing anything.
    #[doc(hidden)]
    pub fn carry_to_group(&mut self, id: AgentId, group: GroupId) -> Result<(), Error> {
        let address = self.roster.ids.address(id).ok_or(Error::UnknownAgent(id))?;
        let (page, groups) = (&mut self.roster.pages[address.page()], &mut self.roster.groups);
        if groups.find(group).is_none() {
            let (old, new) = (page.data.group(address.row()), groups.find_or_add(group));
            groups[new].shared = groups[old].shared.clone();
        }
        page.claims_mut(address.row()).for_each(|key| groups.claims.move_to_group(id, key, group));
        self.set_group(id, group)
    }

    /// Adds the shared vars of the agent's tree to its group.
    pub(super) fn bind_shared_vars(&mut self, id: AgentId) {
        let Some(address) = self.roster.ids.address(id) else { return };
        let page = &self.roster.pages[address.page()];
        if !page.program.bindings.vars.shared.is_empty() {
            self.roster.groups[page.data.group(address.row())].shared.bind(&page.program.bindings.vars);
        }
    }

    /// The agent's group, unless the agent is gone.
    pub fn group(&self, id: AgentId) -> Option<GroupId> {
        self.roster.group(id).map(|slot| self.roster.groups[slot].id)
    }

    /// Whether the event could change anything for the agent: its tree has an `On` for it, or it would be woken.
    #[doc(hidden)]
    pub fn heeds(&self, id: AgentId, event: &str) -> bool {
        let event = self.leaves.manifest().vocabulary().event(event);
        self.roster.find(id).zip(event).is_some_and(|((page, row), (event, _))| {
            page.program.needs.longest_waits.contains_key(&event) || page.data.with_interval.has(row)
        })
    }

    /// Sends an event that has no value. It arrives as each recipient's next tick starts.
    ///
    /// # Errors
    /// If the agent is gone, or the game has declared no such event.
    pub fn send(&mut self, to: impl Into<Recipient>, event: &str) -> Result<(), Error> {
        self.post(to.into(), event, None)
    }

    /// The same for an event with a value.
    ///
    /// # Errors
    /// Also if the value is of another type than was declared.
    pub fn send_with(
        &mut self,
        to: impl Into<Recipient>,
        event: &str,
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        self.post(to.into(), event, Some(value.into()))
    }

    fn post(&mut self, to: Recipient, event: &str, value: Option<Value>) -> Result<(), Error> {
        let message = self.message(event, value)?;
        match to {
            Recipient::Agent(id) => {
                let (page, row) = self.roster.find_mut(id).ok_or(Error::UnknownAgent(id))?;
                page.receive(row, message);
            }
            Recipient::Group(group) => {
                if let Some(group) = self.roster.groups.find(group) {
                    self.for_each_member(group, |engine, id| engine.deliver(id, [message]));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn message(&self, name: &str, value: Option<Value>) -> Result<Message, Error> {
        let vocabulary = self.leaves.manifest().vocabulary();
        let (event, declared) = vocabulary.event(name).ok_or_else(|| {
            let nearest = nearest(name, vocabulary.events().iter().map(|event| event.name.as_str()));
            Error::UnknownEvent { name: name.to_owned(), nearest: nearest.map(str::to_owned) }
        })?;
        match value.map(|value| value.value_type()) {
            found if found == declared.carries => Ok(Message { event, value }),
            found => Err(Error::WrongEventValue { name: name.to_owned(), expected: declared.carries, found }),
        }
    }

    pub(super) fn deliver(&mut self, id: AgentId, messages: impl IntoIterator<Item = Message>) {
        if let Some((page, row)) = self.roster.find_mut(id) {
            messages.into_iter().for_each(|message| page.receive(row, message));
        }
    }

    pub(super) fn for_each_member(&mut self, group: GroupSlot, mut visit: impl FnMut(&mut Self, AgentId)) {
        let mut members = std::mem::take(&mut self.requests.members);
        if group == GroupSlot::default() {
            members.extend(self.agents().filter(|&id| self.roster.group(id) == Some(group)));
        } else {
            members.extend(&self.roster.groups[group].members);
        }
        members.drain(..).for_each(|id| visit(self, id));
        self.requests.members = members;
    }
}
