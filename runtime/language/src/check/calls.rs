//! Which tree calls which.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, IntoNeighbors, Reversed, Visitable, Walker};

/// The subtree calls among a folder's trees, including calls whose tree name comes from a param. Disabled calls are
/// left out, but calls of missing trees are included.
#[derive(Clone, Debug, Default)]
pub struct CallGraph {
    graph: DiGraph<String, ()>,
    indices: BTreeMap<String, NodeIndex>,
}

impl CallGraph {
    pub(super) fn add_tree(&mut self, name: &str) -> NodeIndex {
        *self.indices.entry(name.to_owned()).or_insert_with(|| self.graph.add_node(name.to_owned()))
    }

    pub(super) fn add_call(&mut self, caller: &str, called: &str) {
        let (caller, called) = (self.add_tree(caller), self.add_tree(called));
        self.graph.update_edge(caller, called, ());
    }

    /// Adds the trees and the calls of `other`.
    pub fn merge(&mut self, other: &Self) {
        other.indices.keys().for_each(|tree| _ = self.add_tree(tree));
        other.calls().into_iter().for_each(|(caller, called)| self.add_call(caller, called));
    }

    /// Returns each call as a pair of caller and called tree, in order of name.
    pub fn calls(&self) -> BTreeSet<(&str, &str)> {
        let name = |index: NodeIndex| self.graph[index].as_str();
        self.graph.raw_edges().iter().map(|edge| (name(edge.source()), name(edge.target()))).collect()
    }

    /// Returns `trees` and every tree that they call, directly or indirectly.
    pub fn called_from<'t>(&self, trees: impl IntoIterator<Item = &'t str>) -> BTreeSet<&str> {
        self.reach(&self.graph, trees)
    }

    /// Returns `trees` and every tree that calls them, directly or indirectly.
    pub fn callers_of<'t>(&self, trees: impl IntoIterator<Item = &'t str>) -> BTreeSet<&str> {
        self.reach(Reversed(&self.graph), trees)
    }

    /// Returns the trees that must load together with `trees`: their callers, and everything that those call.
    pub fn tied_to<'t>(&self, trees: impl IntoIterator<Item = &'t str>) -> BTreeSet<&str> {
        self.called_from(self.callers_of(trees))
    }

    fn reach<'t, Graph>(&self, graph: Graph, from: impl IntoIterator<Item = &'t str>) -> BTreeSet<&str>
    where
        Graph: IntoNeighbors<NodeId = NodeIndex> + Visitable,
    {
        let starts = from.into_iter().filter_map(|name| self.indices.get(name).copied()).collect();
        Dfs::from_parts(starts, graph.visit_map())
            .iter(graph)
            .map(|index| self.graph[index].as_str())
            .collect()
    }
}
