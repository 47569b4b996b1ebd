//! `On`

use crate::nodes::built_in::*;
use crate::nodes::settings::EventName;
use crate::storage::Message;
use crate::{HaltCause, Value, Var};

/// Takes a waiting event and runs its child. With none to take, it fails.
#[derive(Leaf)]
pub(crate) struct On {
    /// The event's name.
    event: EventName,
    /// Gets the event's value.
    into: Option<Var<Value>>,
    /// How old the event may be. At 0, it must have arrived in this tick.
    #[setting(default = 0, min = 0, unit = "s")]
    within: f64,
    /// Takes all that wait and uses the newest, also while running, and then halts the child first. Otherwise it takes the oldest, and none while running.
    #[setting(default = true)]
    restart: bool,
}

impl BuiltIn for On {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        if self.into.is_some() && self.event.carries.is_none() {
            node.error(
                Part::Setting("into".into()),
                format!("the event `{}` carries no value", self.event.name),
                Some("delete `into`"),
            );
        }
        node.child().guarded()
    }

    fn needs(&self, needs: &mut Needs) {
        let longest = needs.longest_waits.entry(self.event.index).or_default();
        *longest = longest.max(self.within);
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for On {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = ();
    type ChildState = ();

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        let (running, mut taken) = (visit.rows - visit.starting, Rows::NONE);
        for row in walk.with_events() & if self.restart { visit.rows } else { visit.starting } {
            let waiting =
                std::iter::from_fn(|| walk.take_event(visit.node, row, self.event.index, self.within));
            let Some(Message { value, .. }) = waiting.take(if self.restart { usize::MAX } else { 1 }).last()
            else {
                continue;
            };
            taken |= Rows::only(row);
            // The halt comes first, so that a clean-up still sees the value that its run began with.
            walk.halt(visit.child(), Rows::only(row), HaltCause::Node(visit.node));
            let cx = &mut walk.batch.context(row);
            cx.explain(|| {
                format!(
                    "took {}{}",
                    self.event.name,
                    value.map(|value| format!(" with {value}")).unwrap_or_default()
                )
            });
            if let (Some(var), Some(value)) = (self.into, value) {
                cx.set(var, value);
            }
        }
        walk.batch.each((visit.starting - taken) & walk.watched(), |cx| {
            cx.explain(|| format!("no {} is waiting", self.event.name))
        });
        walk.tick(visit.child(), running | taken)
    }
}
