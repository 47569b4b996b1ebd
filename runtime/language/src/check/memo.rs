//! Remembers what has been checked, so that many callers of one large tree cost little more than one.

use std::collections::HashMap;
use std::rc::Rc;

use super::checked::{Instance, Node, Size};
use crate::syntax::Expr;

/// Instances with overrides are forgotten once they hold about this many nodes, to bound the memory.
const MOST_NODES_KEPT: usize = 200_000;

/// A tree, and for each param that is overridden, the address of its value and what an `Expr` there came to.
pub(super) type InstanceKey<'s> = (&'s str, Vec<(&'s str, *const Expr, Option<String>)>);

#[derive(Default)]
pub(super) struct Memo<'s> {
    plain: HashMap<&'s str, Rc<Instance<'s>>>,
    overridden: HashMap<InstanceKey<'s>, Rc<Instance<'s>>>,
    overridden_nodes: usize,
    /// Sound nodes that read no param, and so are the same for every caller whose scope has this
    /// signature. `None` if as if absent.
    pub(super) nodes: HashMap<(*const Expr, u64), SizedNode<'s>>,
    /// The size of each tree that has been checked as the outermost, up to where it passed a limit.
    pub(super) sizes_alone: HashMap<&'s str, Size>,
}

type SizedNode<'s> = (Option<Rc<Node<'s>>>, Size);

impl<'s> Memo<'s> {
    pub(super) fn instance(&self, key: &InstanceKey<'s>) -> Option<Rc<Instance<'s>>> {
        if key.1.is_empty() { self.plain.get(key.0) } else { self.overridden.get(key) }.cloned()
    }

    pub(super) fn keep(&mut self, key: InstanceKey<'s>, instance: Rc<Instance<'s>>) {
        if key.1.is_empty() {
            self.plain.insert(key.0, instance);
        } else {
            self.overridden_nodes += instance.size.nodes;
            self.overridden.insert(key, instance);
        }
    }

    /// Call it between outermost trees: within one, the limits bound what is kept.
    pub(super) fn trim(&mut self) {
        if self.overridden_nodes > MOST_NODES_KEPT {
            // A plain instance holds on to those that it calls.
            self.plain.retain(|_, instance| instance.size.nodes < MOST_NODES_KEPT / 1000);
            (self.overridden, self.overridden_nodes) = Default::default();
        }
    }
}
