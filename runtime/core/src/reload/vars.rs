//! Finds each old var again in the new tree.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::Host;
use crate::run::Program;
use crate::storage::VarId;

/// The old and new id of each of an agent's own vars that carries over, in order.
///
/// Vars carry over by name and type: within matched subtree calls, and else among the calls of
/// one tree in order, so that moving a call keeps its vars.
pub(super) fn match_vars<H: Host>(
    old: &Program<H>,
    new: &Program<H>,
    matches: &[Option<usize>],
) -> Vec<(VarId, VarId)> {
    let new_calls: HashMap<Option<usize>, usize> =
        new.scopes.iter().enumerate().map(|(index, scope)| (scope.node, index)).collect();
    let mut origins = vec![None; new.scopes.len()];
    let mut unmatched: HashMap<&str, VecDeque<_>> = HashMap::new();
    for scope in &old.scopes {
        // A call whose file has been renamed has no match, but the subtree's root, which follows it, has.
        let is_renamed = new.sources().get(&scope.tree).is_none();
        let by_root = |call: usize| new.parent(matches[call + 1].filter(|_| is_renamed)?);
        let call = scope.node.map_or(Some(None), |node| matches[node].or_else(|| by_root(node)).map(Some));
        match call.and_then(|call| new_calls.get(&call)) {
            Some(&index) if !is_renamed || origins[index].is_none() => origins[index] = Some(scope),
            _ => unmatched.entry(&scope.tree).or_default().push_back(scope),
        }
    }
    let mut pairs = Vec::new();
    for (scope, origin) in std::iter::zip(&new.scopes, origins) {
        let Some(origin) = origin.or_else(|| unmatched.get_mut(scope.tree.as_str())?.pop_front()) else {
            continue;
        };
        let old_ids: BTreeMap<&str, VarId> =
            origin.vars.iter().map(|var| (var.name.as_str(), var.id)).collect();
        let own = scope
            .vars
            .iter()
            .filter(|var| !var.is_tied)
            .filter_map(|var| Some((*old_ids.get(var.name.as_str())?, var.id)));
        pairs.extend(own.filter(|&(from, to)| {
            !matches!((from, to), (VarId::Shared(_), _) | (_, VarId::Shared(_)))
                && old.bindings.vars[from].var_type() == new.bindings.vars[to].var_type()
        }));
    }
    pairs.sort_unstable();
    pairs
}
