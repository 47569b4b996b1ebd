//! `Send`

use sortie_language::expression::check_word;
use sortie_language::wording::printable;

use crate::nodes::built_in::*;
use crate::nodes::settings::EventName;
use crate::storage::Message;
use crate::{Action, Setting, Value};

#[derive(Clone, Copy, PartialEq, Eq, Setting)]
enum Audience {
    Me,
    Mates,
}

/// Sends an event, and succeeds. It arrives as the next tick of each recipient starts.
#[derive(Leaf)]
#[leaf(name = "Send")]
pub(crate) struct SendEvent {
    /// The event's name.
    event: EventName,
    /// What it carries, if it is declared with a value.
    value: Option<Input<Value>>,
    /// This agent, or the others of its group.
    #[setting(default = Me)]
    to: Audience,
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
        SUCCEEDS
    }

    fn needs(&self, needs: &mut Needs) {
        needs.mates |= self.to == Audience::Mates;
        needs.group |= needs.mates;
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
        if cx.has_faulted() {
            return false;
        }
        cx.explain(|| format!("sent {}{}", self.event.name, message.value_suffix()));
        cx.data.outbox.rare().sends.push((cx.row, message, self.to == Audience::Mates));
        true
    }
}
