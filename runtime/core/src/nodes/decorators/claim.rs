//! `Claim`

use crate::nodes::built_in::*;
use crate::storage::{ClaimKey, Row};
use crate::{HaltCause, Setting, Value};

#[derive(Clone, Copy, PartialEq, Eq, Setting)]
enum Among {
    Group,
    Everyone,
}

/// Holds one of a key's slots while its child runs. If all are taken it fails, and halts nothing. After a command that was queued under it, others are refused until the game has taken that.
#[derive(Leaf)]
pub(crate) struct Claim {
    /// What is claimed: any value. When it changes, the child is halted and the new key is claimed. An agent's claims on one key share a slot.
    key: Input<Value>,
    /// How many agents can hold the key at once.
    #[setting(default = 1)]
    slots: Input<u32>,
    /// Whether the slots are the group's own, or span all groups.
    #[setting(default = Group)]
    among: Among,
}

impl BuiltIn for Claim {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        node.child().guarded()
    }

    fn needs(&self, needs: &mut Needs) {
        needs.group = true;
        needs.everyone |= self.among == Among::Everyone;
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::control(self)
    }
}

/// The key, while it is held.
type HeldKey = Option<ClaimKey>;

impl<H: Host> Control<H> for Claim {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = HeldKey;
    type ChildState = ();

    fn shortcut(&self) -> Shortcut {
        Shortcut::Refusal
    }

    /// Most agents that want a busy key are refused in every tick. An expression is left to `tick`, so that it is
    /// evaluated only once.
    #[inline]
    fn route(&self, walk: &mut Walk<H>, visit: Visit<HeldKey>) -> Route {
        let cx = walk.contexts.context(visit.row());
        if cx.bindings.expression(self.key).is_some() || cx.bindings.expression(self.slots).is_some() {
            return Route::Tick;
        }
        let (value, slots) = (cx.read(self.key), cx.read(self.slots));
        let (agent, group, claims) = walk.claims(visit.row());
        let key = ClaimKey::new(Some(group).filter(|_| self.among == Among::Group), value);
        if claims.admits(agent, &key, slots) { Route::Tick } else { Route::Fail }
    }

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<HeldKey>) -> Outcome {
        let holding = visit.rows.keep(|row| self.hold(walk, visit, row));
        let outcome = walk.tick(visit.child(), holding);
        pin(walk, visit, holding & outcome.running);
        release(walk, visit, holding - outcome.running);
        outcome
    }

    fn halt(&self, walk: &mut Walk<H>, visit: Visit<HeldKey>) {
        release(walk, visit, visit.rows);
    }
}

impl Claim {
    /// Makes `row` hold the current key, in its agent's current group. Returns false if it cannot.
    fn hold<H: Host>(&self, walk: &mut Walk<H>, visit: Visit<HeldKey>, row: Row) -> bool {
        let (rows, group) =
            (Rows::only(row), Some(walk.claims(row).1).filter(|_| self.among == Among::Group));
        let value = walk.contexts.context(row).guard(|cx| cx.read(self.key));
        let value = value.filter(|_| walk.take_faults(visit.node, rows).is_empty());
        let (held, key) =
            (walk.states(visit).states[row.index()], value.map(|value| ClaimKey::new(group, value)));
        if held.is_some() && held == key {
            return true;
        }
        if held.is_some() {
            walk.halt(visit.child(), rows, HaltCause::Node(visit.node));
            release(walk, visit, rows);
        }
        let (Some(value), Some(key)) = (value, key) else { return false };
        let slots = walk.contexts.context(row).guard(|cx| cx.read(self.slots));
        let Some(slots) = slots.filter(|_| !walk.faulted().has(row)) else { return false };
        let (agent, _, claims) = walk.claims(row);
        let is_taken = claims.take(agent, key, slots);
        walk.states(visit).states[row.index()] = is_taken.then_some(key);
        if walk.watched().has(row) {
            let (holders, what) =
                (walk.claims(row).2.holders(key), if is_taken { "claimed" } else { "was refused" });
            walk.contexts
                .context(row)
                .explain(|| format!("{what} {value}: {holders} of {slots} slots are held"));
        }
        is_taken
    }
}

/// Pins the key of each of `rows` that has queued a command in this visit.
fn pin<H: Host>(walk: &mut Walk<H>, visit: Visit<HeldKey>, rows: Rows) {
    for row in rows & walk.with_commands(visit) {
        if let Some(key) = walk.states(visit).states[row.index()] {
            let (agent, _, claims) = walk.claims(row);
            claims.pin(agent, key);
        }
    }
}

fn release<H: Host>(walk: &mut Walk<H>, visit: Visit<HeldKey>, rows: Rows) {
    pin(walk, visit, rows);
    for row in rows {
        if let Some(key) = walk.states(visit).states[row.index()].take() {
            let (agent, _, claims) = walk.claims(row);
            claims.release(agent, key);
        }
    }
}
