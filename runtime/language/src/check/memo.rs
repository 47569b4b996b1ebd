//! Caches checked trees and nodes, so that many callers of one large tree cost little more than a single caller.
//!
//! A tree must be checked again for each set of overridden params. Caching whole trees alone would repeat all that
//! work, so nodes that read no param are cached too.

use std::collections::HashMap;
use std::rc::Rc;

use super::checked::{Instance, Node, Size};
use crate::syntax::Expr;

/// Instances with overrides are evicted once they total about this many nodes, to bound memory.
const MAX_CACHED_NODES: usize = 200_000;

/// Identifies an instance by its tree's name and its overrides. Each override is the param's name, the address of
/// its value's syntax, and the result if that value is an `Expr`.
pub(super) type InstanceKey<'s> = (&'s str, Vec<(&'s str, *const Expr, Option<String>)>);

#[derive(Default)]
pub(super) struct Memo<'s> {
    plain: HashMap<&'s str, Rc<Instance<'s>>>,
    overridden: HashMap<InstanceKey<'s>, Rc<Instance<'s>>>,
    overridden_nodes: usize,
    /// Error-free nodes that read no param, by the address of their syntax and the scope's signature. Such a node
    /// is the same for every caller with that signature. A disabled node is cached as `None`.
    pub(super) nodes: HashMap<(*const Expr, u64), SizedNode<'s>>,
    /// The size of each tree that was checked on its own. Counting stops where a tree exceeds a limit.
    pub(super) standalone_sizes: HashMap<&'s str, Size>,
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

    /// Evicts instances if the cache is too large. Call this between top-level trees; within a tree, the limits
    /// bound the cache.
    pub(super) fn trim(&mut self) {
        if self.overridden_nodes > MAX_CACHED_NODES {
            // An instance without overrides keeps the instances that it calls alive, so evict the large ones too.
            self.plain.retain(|_, instance| instance.size.nodes < MAX_CACHED_NODES / 1000);
            self.overridden = HashMap::new();
            self.overridden_nodes = 0;
        }
    }
}
