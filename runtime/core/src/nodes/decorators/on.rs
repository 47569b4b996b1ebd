//! `On`

use crate::nodes::built_in::*;
use crate::nodes::settings::EventName;
use crate::storage::{MOST_WAITING, Message, Row};
use crate::{HaltCause, Value, Var};

/// Takes each waiting event of one kind, oldest first, and runs its child for it. With none to take, it fails.
#[derive(Leaf)]
pub(crate) struct On {
    /// The event's name.
    event: EventName,
    /// Gets the event's value.
    into: Option<Var<Value>>,
    /// How old the event may be. At 0, it must have arrived in this tick.
    #[setting(default = 0, min = 0, unit = "s")]
    within: f64,
    /// Each event halts the child and starts it anew. Otherwise events wait for the child to finish, but no longer than `within`.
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

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

impl<H: Host> Control<H> for On {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = ();
    type ChildState = ();

    const MOST_REPEATS: u32 = MOST_WAITING as u32;

    fn event_role(&self) -> EventRole {
        EventRole::Listener { event: self.event.index, within: self.within }
    }

    fn shortcut(&self) -> Shortcut {
        Shortcut::Direct
    }

    fn gate(&self) -> Gate {
        Gate::RunningOrFail
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<()>) -> Outcome {
        let running = (visit.rows - visit.starting) | (visit.rows & walk.running(visit.child()));
        let mut due = running | self.take(walk, visit, visit.rows, running, false);
        walk.contexts.each((visit.rows - due) & walk.watched(), |cx| {
            cx.explain(|| format!("no {} is waiting", self.event.name))
        });
        // The result is that of the child's last run.
        let mut result = Outcome::default();
        while !due.is_empty() {
            let outcome = walk.tick(visit.child(), due);
            result = result.failing(due);
            result |= outcome;
            due = self.take(walk, visit, due - walk.faulted(), outcome.running, true);
        }
        result
    }
}

impl On {
    /// Takes the next event in each of `rows` that can take one now, and returns the rows that did. `running` has the
    /// rows whose child has not finished. `has_run` says whether the child has been ticked in this visit.
    #[inline]
    fn take<H: Host>(
        &self,
        walk: &mut Walk<H>,
        visit: Visit<()>,
        rows: Rows,
        running: Rows,
        has_run: bool,
    ) -> Rows {
        let listening = if self.restart { rows } else { rows - running };
        (listening & walk.with_events()).keep(|row| {
            walk.take_event(visit.node, row, has_run)
                .map(|message| self.begin(walk, visit, row, message))
                .is_some()
        })
    }

    fn begin<H: Host>(&self, walk: &mut Walk<H>, visit: Visit<()>, row: Row, message: Message) {
        // The halt comes first, so that a clean-up still sees the value that its run began with.
        walk.halt(visit.child(), Rows::only(row), HaltCause::Node(visit.node));
        let cx = &mut walk.contexts.context(row);
        cx.explain(|| format!("took {}{}", self.event.name, message.value_suffix()));
        if let (Some(var), Some(value)) = (self.into, message.value) {
            cx.set(var, value);
        }
    }
}
