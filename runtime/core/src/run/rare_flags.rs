//! The flags of nodes that most pages never set. They are kept apart from the running flags, which every walk reads.

use sortie_language::columns::prefetch;

use crate::storage::{Row, Rows};

#[derive(Clone, Copy)]
pub(crate) enum Flag {
    /// This and `Succeeded` belong to the node's parent, whose file says what they mean. They stay with the node
    /// through a reload, and are cleared when the parent finishes or is halted.
    Marked,
    Succeeded,
    /// The node is running but has not started yet, because a reload wrapped it around a running node. The node
    /// starts in its next visit, and gets no halt before that.
    Unstarted,
}

/// The rows that have each flag, by node. The list grows to the last node that gets one.
#[derive(Clone)]
pub(crate) struct RareFlags(Vec<[Rows; 3]>);

impl RareFlags {
    /// Makes room for the first `nodes`.
    pub(crate) fn new(nodes: usize) -> Self {
        Self(vec![[Rows::NONE; 3]; nodes])
    }

    #[inline]
    pub(crate) fn get(&self, flag: Flag, node: usize) -> Rows {
        self.0.get(node).map_or(Rows::NONE, |flags| flags[flag as usize])
    }

    /// The rows in which `node` has either flag of its parent's.
    #[inline]
    pub(crate) fn of_parent(&self, node: usize) -> Rows {
        self.get(Flag::Marked, node) | self.get(Flag::Succeeded, node)
    }

    #[inline]
    pub(crate) fn add(&mut self, flag: Flag, node: usize, rows: Rows) {
        if !rows.is_empty() {
            self.0.resize(self.0.len().max(node + 1), [Rows::NONE; 3]);
            self.0[node][flag as usize] |= rows;
        }
    }

    /// Clears the flag in `rows`, and returns those that had it.
    #[inline]
    pub(crate) fn take(&mut self, flag: Flag, node: usize, rows: Rows) -> Rows {
        let Some(flags) = self.0.get_mut(node) else { return Rows::NONE };
        let taken = flags[flag as usize] & rows;
        flags[flag as usize] -= rows;
        taken
    }

    pub(super) fn prefetch(&self) {
        prefetch(self.0.as_slice());
    }

    pub(super) fn erase(&mut self, rows: Rows) {
        self.0.as_flattened_mut().iter_mut().for_each(|set| *set -= rows);
    }

    /// Gives `row` the flags of the row `from` of `other`.
    pub(super) fn take_row(&mut self, row: Row, other: &Self, from: Row) {
        self.0.resize(self.0.len().max(other.0.len()), [Rows::NONE; 3]);
        for (own, other) in std::iter::zip(self.0.as_flattened_mut(), other.0.as_flattened()) {
            *own |= Rows::only_if(row, other.has(from));
        }
    }
}
