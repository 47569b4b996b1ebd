//! Vars: what a program declares, and what agents and groups hold.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use sortie_language::check::{Contents, VarType};
use sortie_language::declare::Words;

use super::{Row, Rows, Table};
use crate::Value;

/// One of a program's vars, by its index in a [`VarLayout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum VarId {
    Value(usize),
    List(usize),
    Shared(usize),
}

pub(crate) struct VarInfo {
    pub(crate) key: VarKey,
    pub(crate) initial: Contents,
    pub(crate) words: Option<Words>,
    /// Some node of the program can write it.
    pub(crate) is_written: bool,
}

/// A var's name in its file, and its type. A group has one value for each.
pub(crate) type VarKey = (Arc<str>, VarType);

impl VarInfo {
    /// Whether `value` may be written to it, or added to it if it is a list.
    #[inline]
    pub(crate) fn admits(&self, value: Value) -> bool {
        value.value_type() == self.key.1.holds
            && match (value, &self.words) {
                (Value::Symbol(word), Some(words)) => words.contains(&word),
                _ => true,
            }
    }

    pub(crate) fn can_hold(&self, contents: &Contents) -> bool {
        contents.var_type() == self.key.1
            && match contents {
                Contents::Value(value) => self.admits(*value),
                Contents::List { items, .. } => {
                    items.len() <= sortie_language::limits::LIST_ITEMS
                        && items.iter().all(|&item| self.admits(item))
                }
            }
    }

    /// Whether a reload from `old` to this var leaves it `contents`. A var that the tree cannot have
    /// changed follows an edit of its initial value.
    pub(crate) fn keeps(&self, contents: &Contents, old: &Self) -> bool {
        self.can_hold(contents) && (self.is_written || *contents != old.initial)
    }
}

#[derive(Default)]
pub(crate) struct VarLayout {
    pub(crate) values: Vec<VarInfo>,
    pub(crate) lists: Vec<VarInfo>,
    pub(crate) shared: Vec<VarInfo>,
}

impl std::ops::Index<VarId> for VarLayout {
    type Output = VarInfo;

    fn index(&self, id: VarId) -> &VarInfo {
        self.get(id).expect("a var's id is of its own program")
    }
}

impl VarLayout {
    pub(crate) fn get(&self, id: VarId) -> Option<&VarInfo> {
        match id {
            VarId::Value(index) => self.values.get(index),
            VarId::List(index) => self.lists.get(index),
            VarId::Shared(index) => self.shared.get(index),
        }
    }
}

/// The own vars of a page's agents.
pub(crate) struct Vars {
    pub(crate) values: Table<Value>,
    pub(crate) lists: Table<VecDeque<Value>>,
}

impl Vars {
    /// With the initial values in each of `rows`.
    pub(crate) fn new(layout: &VarLayout, rows: Rows) -> Self {
        let mut vars =
            Self { values: Table::new(layout.values.len()), lists: Table::new(layout.lists.len()) };
        rows.into_iter().for_each(|row| vars.reset(layout, row));
        vars
    }

    pub(crate) fn reset(&mut self, layout: &VarLayout, row: Row) {
        self.values.make_room(row, Value::Bool(false));
        self.lists.make_room(row, VecDeque::new());
        let ids = (0..layout.values.len()).map(VarId::Value).chain((0..layout.lists.len()).map(VarId::List));
        ids.for_each(|id| self.set(row, id, &layout[id].initial));
    }

    /// A shared var is looked for in `shared`, and until its group has it, is as the program starts it.
    pub(crate) fn get(
        &self,
        layout: &VarLayout,
        row: Row,
        id: VarId,
        shared: Option<&SharedVars>,
    ) -> Contents {
        match id {
            VarId::Value(index) => Contents::Value(self.values[row][index]),
            VarId::List(index) => list(layout[id].key.1, &self.lists[row][index]),
            VarId::Shared(_) => shared
                .and_then(|shared| shared.get(&layout[id].key))
                .unwrap_or_else(|| layout[id].initial.clone()),
        }
    }

    /// Writes one of the row's own vars, which must be able to hold `contents`.
    pub(crate) fn set(&mut self, row: Row, id: VarId, contents: &Contents) {
        match (id, contents) {
            (VarId::Value(index), Contents::Value(value)) => self.values[row][index] = *value,
            (VarId::List(index), Contents::List { items, .. }) => {
                let list = &mut self.lists[row][index];
                list.clear();
                list.extend(items.iter());
            }
            _ => unreachable!("{id:?} cannot hold {contents:?}"),
        }
    }
}

fn list(of: VarType, items: &VecDeque<Value>) -> Contents {
    Contents::List { holds: of.holds, items: items.iter().copied().collect() }
}

/// The shared vars of one group.
#[derive(Clone, Default)]
pub(crate) struct SharedVars {
    pub(crate) values: BTreeMap<VarKey, Value>,
    pub(crate) lists: BTreeMap<VarKey, VecDeque<Value>>,
}

impl SharedVars {
    /// Adds those of a program's shared vars that the group has not met yet.
    pub(crate) fn bind(&mut self, layout: &VarLayout) {
        for VarInfo { key, initial, .. } in &layout.shared {
            if !self.values.contains_key(key) && !self.lists.contains_key(key) {
                self.set(&key.0, initial);
            }
        }
    }

    pub(crate) fn get(&self, key: &VarKey) -> Option<Contents> {
        self.values.get(key).copied().map(Contents::Value).or_else(|| Some(list(key.1, self.lists.get(key)?)))
    }

    pub(crate) fn set(&mut self, name: &Arc<str>, contents: &Contents) {
        let key = (Arc::clone(name), contents.var_type());
        match contents {
            Contents::Value(value) => _ = self.values.insert(key, *value),
            Contents::List { items, .. } => _ = self.lists.insert(key, items.iter().copied().collect()),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&VarKey, Contents)> {
        self.values.keys().chain(self.lists.keys()).filter_map(|key| Some((key, self.get(key)?)))
    }
}
