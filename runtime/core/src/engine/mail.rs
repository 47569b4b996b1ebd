//! Moves a large group's [mail](crate::storage::Mail) into the inboxes of its members.
//!
//! A member collects its mail before anything that could tell the difference: its tick, another event, and a change of
//! its tree or its group.

use super::batches::Origin;
use super::{Engine, Roster};
use crate::run::Program;
use crate::storage::{GroupSlot, Message};
use crate::{AgentId, Host};

/// In a group of up to this many agents, an event is delivered at once.
pub(super) const SMALL_GROUP: usize = 64;

/// Events of one kind that an agent had no room for.
pub(crate) struct LostEvents<'p, H: Host> {
    pub(super) agent: AgentId,
    pub(super) program: &'p Program<H>,
    /// It has the event's value only if that is still known.
    pub(super) first: Message,
    pub(super) count: u64,
}

impl<H: Host> Roster<H> {
    fn collect_mail(&mut self, agent: AgentId, report: &mut dyn FnMut(LostEvents<H>)) {
        let Some(address) = self.ids.address(agent) else { return };
        let (page, row) = (&mut self.pages[address.page()], address.row());
        let Some(mail) = self.groups[page.data.group(row)].mail.as_mut().filter(|mail| !mail.is_empty())
        else {
            return;
        };
        let (program, report) = (&*std::sync::Arc::clone(&page.program), std::cell::RefCell::new(report));
        let lose = |first, count| report.borrow_mut()(LostEvents { agent, program, first, count });
        mail.collect(
            agent,
            |event| !program.listeners.of(event).is_empty(),
            |event, count| lose(Message { event, value: None }, count),
            |message| page.receive(row, message).into_iter().for_each(|oldest| lose(oldest, 1)),
        );
    }

    /// Has every agent collect its mail.
    pub(crate) fn deliver_mail(&mut self, report: &mut dyn FnMut(LostEvents<H>)) {
        let mut members = std::mem::take(&mut self.members);
        while let Some(id) = self.groups.with_mail.pop() {
            let Some(group) = self.groups.find(id) else { continue };
            self.list_members(group, &mut members);
            members.drain(..).for_each(|agent| self.collect_mail(agent, report));
            self.groups[group].mail.iter_mut().for_each(|mail| mail.clear());
        }
        self.members = members;
    }

    pub(super) fn list_members(&self, group: GroupSlot, members: &mut Vec<AgentId>) {
        if group == GroupSlot::default() {
            members.extend(self.ids.agents().map(|(id, _)| id).filter(|&id| self.group(id) == Some(group)));
        } else {
            members.extend(&self.groups[group].members);
        }
    }
}

impl<H: Host> Engine<H> {
    /// Leaves events for the mates of `sender`, which is in `group`.
    pub(super) fn send_mail(
        &mut self,
        sender: Origin,
        group: GroupSlot,
        sent: impl Iterator<Item = Message>,
    ) {
        self.collect_mail(sender);
        let groups = &mut self.roster.groups;
        // A delivery visits each member, so it must wait for more ticks than that.
        groups.ticks_until_delivery = groups.ticks_until_delivery.max(2 * groups.size(group));
        let (id, mail) = (groups[group].id, groups[group].mail.get_or_insert_default());
        let was_empty = mail.is_empty();
        sent.for_each(|message| mail.send(message));
        mail.skip(sender.id);
        groups.with_mail.extend(was_empty.then_some(id));
    }

    #[inline]
    pub(super) fn collect_mail(&mut self, Origin { id, order }: Origin) {
        if self.roster.groups.has_mail() {
            let Self { roster, faults, observer, leaves, .. } = self;
            roster.groups.ticks_until_delivery = roster.groups.ticks_until_delivery.saturating_sub(1);
            roster.collect_mail(id, &mut |lost| lost.report(order, leaves, faults, observer));
        }
    }

    /// Has every agent collect its mail. No agent may be waiting in a batch.
    pub(super) fn deliver_mail(&mut self) {
        let Self { roster, faults, observer, leaves, .. } = self;
        roster.deliver_mail(&mut |lost| lost.report(0, leaves, faults, observer));
    }
}
