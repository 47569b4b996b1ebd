//! The shared vars of one group.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;
use sortie_language::check::Contents;

use super::vars::{contents_of, list_of, name_hash};
use super::{GroupSlot, Groups, List, Row, Rows, VarInfo, VarKey, VarLayout, Vars};
use crate::Value;

/// In a group with up to this many vars, a tick finds each by a scan, and in a larger one by a search by name.
const MOST_SCANNED: usize = 16;

#[derive(Clone)]
enum SharedValue {
    Value(Value),
    List(List),
}

impl From<&Contents> for SharedValue {
    fn from(contents: &Contents) -> Self {
        match contents {
            Contents::Value(value) => Self::Value(*value),
            Contents::List { items, .. } => Self::List(list_of(items)),
        }
    }
}

#[derive(Clone)]
struct SharedVar {
    key: VarKey,
    name_hash: u64,
    value: SharedValue,
}

impl SharedVar {
    fn new(key: VarKey, contents: &Contents) -> Self {
        Self { name_hash: name_hash(&key.0), key, value: contents.into() }
    }
}

/// A group's shared vars, sorted by key. The first few are inline, as every tick reads them.
#[derive(Clone, Default)]
pub(crate) struct SharedVars {
    all: SmallVec<[SharedVar; 2]>,
    /// The names of those that the game has set. A reload keeps their values.
    pub(crate) given: BTreeSet<Arc<str>>,
}

impl SharedVars {
    /// Adds those of a program's shared vars that the group does not hold yet.
    pub(crate) fn bind(&mut self, layout: &VarLayout) {
        layout.shared.iter().for_each(|var| _ = self.find_or_add(var));
    }

    /// Returns the group's value of `var`, adding it with its initial value if needed.
    #[inline(always)]
    fn value_mut(&mut self, var: &VarInfo) -> &mut SharedValue {
        // A group has few names, so their 64-bit hashes are as good as the names.
        let is_it = |own: &SharedVar| own.name_hash == var.name_hash && own.key.1 == var.key.1;
        let scanned = if self.all.len() <= MOST_SCANNED { self.all.iter().position(is_it) } else { None };
        let index = scanned.unwrap_or_else(|| self.find_or_add(var));
        &mut self.all[index].value
    }

    #[cold]
    fn find_or_add(&mut self, var: &VarInfo) -> usize {
        self.find(&var.key).unwrap_or_else(|index| {
            self.all.insert(index, SharedVar::new(var.key.clone(), &var.initial));
            index
        })
    }

    fn find(&self, key: &VarKey) -> Result<usize, usize> {
        self.all.binary_search_by(|own| own.key.cmp(key))
    }

    pub(crate) fn get(&self, key: &VarKey) -> Option<Contents> {
        Some(match &self.all[self.find(key).ok()?].value {
            SharedValue::Value(value) => Contents::Value(*value),
            SharedValue::List(list) => contents_of(key.1, list),
        })
    }

    /// Returns a list without copying its items.
    pub(crate) fn list(&self, key: &VarKey) -> Option<&List> {
        match &self.all[self.find(key).ok()?].value {
            SharedValue::List(list) => Some(list),
            SharedValue::Value(_) => None,
        }
    }

    pub(crate) fn set(&mut self, name: &Arc<str>, contents: &Contents) {
        let key = (Arc::clone(name), contents.var_type());
        match self.find(&key) {
            Ok(index) => self.all[index].value = contents.into(),
            Err(index) => self.all.insert(index, SharedVar::new(key, contents)),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&VarKey, Contents)> {
        self.all.iter().filter_map(|var| Some((&var.key, self.get(&var.key)?)))
    }
}

impl Groups {
    /// Puts the values of a program's shared vars in `rows`, where its nodes use them like any other.
    #[inline]
    pub(crate) fn check_out(
        &mut self,
        layout: &VarLayout,
        vars: &mut Vars,
        rows: Rows,
        group: impl Fn(Row) -> GroupSlot,
    ) {
        for var in &layout.shared {
            if var.var_type().is_list {
                self.swap_lists(var, vars, rows, &group);
            } else {
                vars.values[var.column].set_each(
                    rows,
                    #[inline(always)]
                    |row| match self[group(row)].shared.value_mut(var) {
                        SharedValue::Value(value) => *value,
                        SharedValue::List(_) => unreachable!("a var's key says whether it is a list"),
                    },
                );
            }
        }
    }

    /// Moves the values back from `rows`, after [`check_out`](Self::check_out).
    #[inline]
    pub(crate) fn check_in(
        &mut self,
        layout: &VarLayout,
        vars: &mut Vars,
        rows: Rows,
        group: impl Fn(Row) -> GroupSlot,
    ) {
        for var in &layout.shared {
            if var.var_type().is_list {
                self.swap_lists(var, vars, rows, &group);
            } else if var.is_written {
                vars.values[var.column].get_each(
                    rows,
                    #[inline(always)]
                    |row, new| {
                        if let SharedValue::Value(value) = self[group(row)].shared.value_mut(var) {
                            *value = new;
                        }
                    },
                );
            }
        }
    }

    fn swap_lists(&mut self, var: &VarInfo, vars: &mut Vars, rows: Rows, group: impl Fn(Row) -> GroupSlot) {
        for row in rows {
            if let SharedValue::List(list) = self[group(row)].shared.value_mut(var) {
                std::mem::swap(list, &mut vars.lists[var.column][row]);
            }
        }
    }
}
