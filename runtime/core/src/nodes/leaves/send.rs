//! `Send`

use sortie_language::declare::{Also, Data, DataKind};
use sortie_language::expression::check_word;
use sortie_language::wording::printable;

use crate::nodes::built_in::*;
use crate::nodes::settings::EventName;
use crate::storage::{Audience, Message};
use crate::{Action, EntityId, Setting, SettingDeclaration, SettingType, Value};

#[derive(Clone, Copy, PartialEq)]
enum To {
    Me,
    Mates,
    Entity(Input<Option<EntityId>>),
}

impl Setting for To {
    fn setting_type() -> SettingType {
        SettingType::Choice(vec!["Me".into(), "Mates".into()])
    }

    fn narrow(setting: &mut SettingDeclaration) {
        setting.also = Some(Also::Entity);
    }

    fn build(data: &Data) -> Self {
        match data.kind {
            DataKind::Choice(index) => [Self::Me, Self::Mates][index],
            _ => Self::Entity(Input::build(data)),
        }
    }
}

/// Sends an event, which arrives as the next tick of each recipient starts. Fails if it is for an entity that has no agent.
#[derive(Leaf)]
#[leaf(name = "Send")]
pub(crate) struct SendEvent {
    /// The event's name.
    event: EventName,
    /// What it carries, if it is declared with a value.
    value: Option<Input<Value>>,
    /// This agent; the others of its group; or a `Var` or `Expr` of an entity, which the game has tied to an agent.
    #[setting(default = Me)]
    to: To,
}

impl BuiltIn for SendEvent {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        let name = &self.event.name;
        match (self.event.carries, self.value) {
            (Some(carries), None) => node.error(
                Part::Node,
                format!("missing setting `value`: the event `{name}` carries a {carries}"),
                None,
            ),
            (None, Some(_)) => node.error(
                Part::Setting("value".into()),
                format!("the event `{name}` carries no value"),
                Some("delete `value`"),
            ),
            _ => {}
        }
        if matches!(self.to, To::Entity(_)) { EITHER } else { SUCCEEDS }
    }

    fn needs(&self, needs: &mut Needs) {
        needs.mates |= self.to == To::Mates;
        needs.everyone |= matches!(self.to, To::Entity(_));
        needs.group |= self.to != To::Me;
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::action(self)
    }
}

impl<H: Host> Action<H> for SendEvent {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let message = Message { event: self.event.index, value: self.value.map(|value| cx.read(value)) };
        if let Some(Err(fault)) = message.value.map(|value| check_word(&self.event.words, value)) {
            cx.data.raise_fault(cx.row, || format!("cannot send `{}`: {fault}", printable(&self.event.name)));
        }
        let Some(to) = self.audience(cx).filter(|_| !cx.has_faulted()) else { return false };
        cx.explain(|| format!("sent {}{}", self.event.name, message.value_suffix()));
        cx.data.outbox.rare().sends.push((cx.row, message, to));
        true
    }
}

impl SendEvent {
    fn audience<H: Host>(&self, cx: &Context<H>) -> Option<Audience> {
        let entity = match self.to {
            To::Me => return Some(Audience::Itself),
            To::Mates => return Some(Audience::Mates),
            To::Entity(entity) => cx.read(entity),
        };
        let membership = cx.membership.as_ref()?;
        let agent = entity.and_then(|entity| membership.groups.ties.agent(entity));
        if agent.is_none() && !cx.has_faulted() {
            cx.explain(|| format!("no agent is tied to {}", Value::from(entity)));
        }
        agent.map(
            |agent| if agent == membership.agent(cx.row) { Audience::Itself } else { Audience::Agent(agent) },
        )
    }
}
