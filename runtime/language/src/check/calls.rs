//! Which tree calls which.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, IntoNeighbors, Reversed, Visitable, Walker};

/// The subtree calls among a folder's trees, also those whose name arrives through a param.
/// Disabled calls are left out; calls of trees that are missing are not.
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

    /// Each caller with a tree that it calls, in order of name.
    pub fn calls(&self) -> BTreeSet<(&str, &str)> {
        let name = |index: NodeIndex| self.graph[index].as_str();
        self.graph.raw_edges().iter().map(|edge| (name(edge.source()), name(edge.target()))).collect()
    }

    /// `trees` and all that they call, directly or not.
    pub fn called_from<'t>(&self, trees: impl IntoIterator<Item = &'t str>) -> BTreeSet<&str> {
        self.reach(&self.graph, trees)
    }

    /// `trees` and all that call them, directly or not.
    pub fn callers_of<'t>(&self, trees: impl IntoIterator<Item = &'t str>) -> BTreeSet<&str> {
        self.reach(Reversed(&self.graph), trees)
    }

    /// The trees that load together with `trees` or not at all.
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
