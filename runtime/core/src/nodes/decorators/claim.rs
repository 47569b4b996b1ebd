//! `Claim`

use crate::nodes::built_in::*;
use crate::storage::{ClaimKey, Row, Serde};
use crate::{Setting, Value};

#[derive(Clone, Copy, PartialEq, Eq, Setting)]
enum Among {
    Group,
    Everyone,
}

/// Holds one of a key's slots while its child runs. If all are taken it fails, and halts nothing.
#[derive(Leaf)]
pub(crate) struct Claim {
    /// What is claimed: any value, read at the start. An agent's claims on one key share a slot.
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

/// The key, while it is held. A restore finds the claims by this type.
type Held = Serde<Option<ClaimKey>>;

impl<H: Host> Control<H> for Claim {
    const CONCURRENCY: Concurrency = Concurrency::InTurn;

    type State = Held;
    type ChildState = ();

    fn tick(&self, walk: &mut Walk<H>, visit: Visit<Held>) -> Outcome {
        let held = walk.states(visit).states;
        let asking = visit.rows.keep(|row| held[row.index()].0.is_none());
        let holding = (visit.rows - asking) | asking.keep(|row| self.take(walk, visit, row));
        let outcome = walk.tick(visit.child(), holding);
        give_back(walk, visit, holding - outcome.running);
        outcome
    }

    fn halt(&self, walk: &mut Walk<H>, visit: Visit<Held>) {
        give_back(walk, visit, visit.rows);
    }
}

impl Claim {
    fn take<H: Host>(&self, walk: &mut Walk<H>, visit: Visit<Held>, row: Row) -> bool {
        let Some((value, slots)) = walk.batch.context(row).guard(|cx| (cx.get(self.key), cx.get(self.slots)))
        else {
            return false;
        };
        let (agent, group, claims) = walk.claims(row);
        let key = ClaimKey::new(Some(group).filter(|_| self.among == Among::Group), value);
        let is_taken = claims.take(agent, key, slots);
        if is_taken {
            walk.states(visit).states[row.index()].0 = Some(key);
        }
        if walk.watched().has(row) {
            let (holders, what) =
                (walk.claims(row).2.holders(key), if is_taken { "claimed" } else { "was refused" });
            walk.batch
                .context(row)
                .explain(|| format!("{what} {value}: {holders} of {slots} slots are held"));
        }
        is_taken
    }
}

fn give_back<H: Host>(walk: &mut Walk<H>, visit: Visit<Held>, rows: Rows) {
    for row in rows {
        if let Some(key) = walk.states(visit).states[row.index()].0.take() {
            let (agent, _, claims) = walk.claims(row);
            claims.give_back(agent, key);
        }
    }
}
