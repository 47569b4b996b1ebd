//! Groups, ties to entities, and events for an agent or a group.

use sortie_language::expression::check_word;
use sortie_language::view::Tree;
use sortie_language::wording::{nearest, printable};

use super::Engine;
use super::batches::Origin;
use super::mail::LostEvents;
use crate::fault::FaultLog;
use crate::observer::Observer;
use crate::storage::{GroupSlot, MOST_WAITING, Message};
use crate::{AgentId, EntityId, Error, EventDeclaration, GroupId, Host, Leaves, Value};

/// Who gets an event. An [`AgentId`] or a [`GroupId`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recipient {
    /// One agent.
    Agent(AgentId),
    /// Every agent that is in the group now.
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
    /// Moves the agent to `group`, whose shared vars it then sees. In its next tick, a running `Claim` halts its
    /// child, gives its key back to the old group, and claims it in the new one.
    ///
    /// # Errors
    /// If the agent is gone.
    pub fn set_group(&mut self, id: AgentId, group: GroupId) -> Result<(), Error> {
        let address = self.roster.ids.address(id).ok_or(Error::UnknownAgent(id))?;
        self.collect_mail(id.into());
        self.roster.set_group(id, address, group);
        self.bind_shared_vars(id);
        self.compact_if_sparse();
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

    /// Returns the agent's group, or `None` if the agent is gone.
    pub fn group(&self, id: AgentId) -> Option<GroupId> {
        self.roster.group(id).map(|slot| self.roster.groups[slot].id)
    }

    /// Returns whether the agent's tree has an `On` for the event. If not, sending the event does nothing.
    pub fn listens_for(&self, id: AgentId, event: &str) -> bool {
        self.roster.find(id).is_some_and(|(page, _)| {
            self.events_named(event).any(|(event, _)| !page.program.listeners.of(event).is_empty())
        })
    }

    /// Ties `entity` to the agent, so that a tree's `Send(to: ..)` can reach the agent by it, and the editor's map can
    /// find its body. An agent has one entity and an entity has one agent, so this ends any earlier tie of either. A tie
    /// is saved with its agent, and ends when that is removed.
    ///
    /// # Errors
    /// If the agent is gone.
    pub fn set_entity(&mut self, id: AgentId, entity: EntityId) -> Result<(), Error> {
        self.roster.ids.address(id).ok_or(Error::UnknownAgent(id))?;
        self.roster.groups.ties.tie(id, entity);
        Ok(())
    }

    /// Returns the entity that the agent is [tied](Self::set_entity) to.
    pub fn entity_of(&self, id: AgentId) -> Option<EntityId> {
        self.roster.groups.ties.entity(id)
    }

    /// Returns the agent that `entity` is [tied](Self::set_entity) to.
    pub fn agent_of(&self, entity: EntityId) -> Option<AgentId> {
        self.roster.groups.ties.agent(entity)
    }

    /// Sends an event that has no value. It arrives as each recipient's next tick starts. For an event with a value,
    /// use [`send_with`](Self::send_with).
    ///
    /// # Errors
    /// If the agent is gone, or neither the game nor a loaded tree declares such an event.
    pub fn send(&mut self, to: impl Into<Recipient>, event: &str) -> Result<(), Error> {
        self.post(to.into(), event, None)
    }

    /// Sends an event with a value. It arrives as each recipient's next tick starts.
    ///
    /// # Errors
    /// This fails wherever [`send`](Self::send) does. It also fails if `value` does not have the event's declared
    /// type, is NaN, or is a word that the event's enum lacks.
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
                self.roster.ids.address(id).ok_or(Error::UnknownAgent(id))?;
                self.deliver(id.into(), message);
            }
            Recipient::Group(group) => {
                if let Some(group) = self.roster.groups.find(group) {
                    self.for_each_member(group, |engine, id| engine.deliver(id.into(), message));
                }
            }
        }
        Ok(())
    }

    /// Returns the game's events, and then those that the loaded trees declare.
    pub(crate) fn declared_events(&self) -> impl Iterator<Item = &EventDeclaration> + Clone {
        self.leaves.manifest().vocabulary().events().iter().chain(self.events_of_trees())
    }

    fn events_of_trees(&self) -> &[EventDeclaration] {
        self.library.events.get_or_init(|| {
            let vocabulary = self.leaves.manifest().vocabulary();
            let trees = self.trees().trees().filter_map(|source| Tree::of(source, vocabulary));
            trees.flat_map(Tree::own_events).collect()
        })
    }

    /// Returns the game's event of this name, or else each declaration of it in a tree, with its id.
    fn events_named(&self, name: &str) -> impl Iterator<Item = (usize, &EventDeclaration)> {
        let of_game = self.leaves.manifest().vocabulary().event(name);
        let of_trees = if of_game.is_some() { &[] } else { self.events_of_trees() };
        let own = of_trees.iter().filter(move |event| event.name == name);
        of_game
            .into_iter()
            .chain(own.map(|event| (self.leaves.code.own_events.id(&event.name, event.carries), event)))
    }

    pub(crate) fn message(&self, name: &str, value: Option<Value>) -> Result<Message, Error> {
        let misfit = |(_, event): &(usize, &EventDeclaration)| {
            (
                event.carries != value.map(|value| value.value_type()),
                value.is_some_and(|value| check_word(&event.words, value).is_err()),
            )
        };
        let of_game = self.leaves.manifest().vocabulary().event(name);
        let (event, declared) =
            of_game.or_else(|| self.events_named(name).min_by_key(misfit)).ok_or_else(|| {
                let nearest = nearest(name, self.declared_events().map(|event| event.name.as_str()));
                Error::UnknownEvent { name: name.to_owned(), nearest: nearest.map(str::to_owned) }
            })?;
        let unfit = |reason: String| Error::UnfitEventValue { name: name.to_owned(), reason };
        match (value, value.map(|value| value.value_type())) {
            (_, found) if found != declared.carries => {
                Err(Error::WrongEventValue { name: name.to_owned(), expected: declared.carries, found })
            }
            (Some(value), _) if value.is_nan() => Err(unfit(super::vars::NOT_A_NUMBER.to_owned())),
            (Some(value), _) if let Err(fault) = check_word(&declared.words, value) => {
                Err(unfit(fault.to_string()))
            }
            _ => Ok(Message { event, value }),
        }
    }

    /// `to` has the recipient's id and the sender's position, as any event that is pushed out is lost in that turn.
    pub(super) fn deliver(&mut self, to: Origin, message: Message) {
        self.collect_mail(to);
        self.put_in_inbox(to, message);
    }

    pub(super) fn put_in_inbox(&mut self, to: Origin, message: Message) {
        if let Some(oldest) = self.roster.find_mut(to.id).and_then(|(page, row)| page.receive(row, message)) {
            self.report_pushed_out(to, oldest);
        }
    }

    #[cold]
    pub(super) fn report_pushed_out(&mut self, Origin { id, order }: Origin, first: Message) {
        let Some((page, _)) = self.roster.find(id) else { return };
        let lost = LostEvents { agent: id, program: &page.program, first, count: 1 };
        lost.report(order, &self.leaves, &mut self.faults, &mut self.observer);
    }

    pub(super) fn for_each_member(&mut self, group: GroupSlot, mut visit: impl FnMut(&mut Self, AgentId)) {
        let mut members = std::mem::take(&mut self.roster.members);
        self.roster.list_members(group, &mut members);
        members.drain(..).for_each(|id| visit(self, id));
        self.roster.members = members;
    }
}

impl<H: Host> LostEvents<'_, H> {
    /// Records the loss as a fault of the agent, which is at position `order` in the current call.
    pub(super) fn report(
        self,
        order: u32,
        leaves: &Leaves<H>,
        faults: &mut FaultLog,
        observer: &mut Observer,
    ) {
        let Self { agent, program, first, count } = self;
        let Some(listener) = program.listeners.of(first.event).first() else { return };
        let (outline, message) = (&program.outline, || {
            let (name, value) = (printable(&leaves.event_name(first.event)), first.value_suffix());
            format!(
                "the event `{name}`{value} is lost, as an agent holds only the last {MOST_WAITING} of a kind"
            )
        });
        observer
            .tap
            .iter_mut()
            .for_each(|tap| tap.add_fault(agent, &outline.nodes[listener.node].place, message()));
        faults.record(outline, listener.node, (agent, order), count, message);
    }
}
