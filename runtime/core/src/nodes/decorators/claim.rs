//! `Claim`

use crate::nodes::built_in::*;
use crate::storage::{ClaimKey, Serde};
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
        let group = Some(walk.membership().group).filter(|_| self.among == Among::Group);
        let holding = visit.rows.keep(|row| {
            if walk.states(visit).states[row.index()].0.is_some() {
                return true;
            }
            let Some((value, slots)) =
                walk.batch.context(row).guard(|cx| (cx.get(self.key), cx.get(self.slots)))
            else {
                return false;
            };
            let (key, member) = (ClaimKey::new(group, value), walk.membership());
            let (is_taken, holders) =
                (member.claims.take(member.agent, key, slots), member.claims.holders(key));
            walk.states(visit).states[row.index()].0 = is_taken.then_some(key);
            walk.batch.context(row).explain(|| {
                format!(
                    "{} {value}: {holders} of {slots} slots are held",
                    if is_taken { "claimed" } else { "was refused" }
                )
            });
            is_taken
        });
        let outcome = walk.tick(visit.child(), holding);
        give_back(walk, visit, holding - outcome.running);
        outcome
    }

    fn halt(&self, walk: &mut Walk<H>, visit: Visit<Held>) {
        give_back(walk, visit, visit.rows);
    }
}

fn give_back<H: Host>(walk: &mut Walk<H>, visit: Visit<Held>, rows: Rows) {
    for row in rows {
        if let Some(key) = walk.states(visit).states[row.index()].0.take() {
            let member = walk.membership();
            member.claims.give_back(member.agent, key);
        }
    }
}
