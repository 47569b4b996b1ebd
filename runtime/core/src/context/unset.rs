//! Looks up a leaf's vars, and explains one that is missing.
//!
//! A compiled tree has every var that its leaves name. But a leaf in a [`Rig`](crate::kit::Rig) can name a var that
//! the test has not set. Such a var lies beyond the last column, or has a column of booleans with no rows. These
//! look-ups make only the checks that indexing would make.

use sortie_language::columns::ValueColumn;

use crate::storage::{List, Row, Vars};

impl Vars {
    /// The column of a var that a test has not set.
    pub(crate) const UNSET: ValueColumn = ValueColumn::Bool(Vec::new());

    #[inline(always)]
    #[track_caller]
    pub(crate) fn value(&self, column: u32) -> &ValueColumn {
        let Some(values) = self.values.get(column as usize).filter(|values| is_set(values)) else {
            unset("var", column, "set")
        };
        values
    }

    #[inline(always)]
    pub(crate) fn value_mut(&mut self, column: u32) -> &mut ValueColumn {
        let values = self.values.get_mut(column as usize).filter(|values| is_set(values));
        values.unwrap_or_else(|| unset("var", column, "set"))
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn list(&self, column: u32, row: Row) -> &List {
        let Some(lists) = self.lists.get(column as usize).filter(|lists| lists.is_set()) else {
            unset("list", column, "set_list")
        };
        &lists[row]
    }

    #[inline(always)]
    pub(crate) fn list_mut(&mut self, column: u32, row: Row) -> &mut List {
        let lists = self.lists.get_mut(column as usize).filter(|lists| lists.is_set());
        &mut lists.unwrap_or_else(|| unset("list", column, "set_list"))[row]
    }
}

#[inline(always)]
fn is_set(column: &ValueColumn) -> bool {
    !matches!(column, ValueColumn::Bool(rows) if rows.is_empty())
}

#[cold]
#[track_caller]
fn unset(noun: &str, index: u32, method: &str) -> ! {
    panic!("`kit::{noun}({index})` has no value yet; call `rig.{method}(kit::{noun}({index}), ..)` first")
}

/// Only a tree can store a constant list, so a leaf from `defaults()` has none.
#[cold]
pub(super) fn unlinked_list() -> ! {
    panic!(
        "a list's default needs a tree; in a `Rig`, give the setting `kit::list(0).into()` and call `rig.set_list`"
    )
}
