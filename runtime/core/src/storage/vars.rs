//! Vars: what a program declares, and what the agents of a page hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie_language::check::{Contents, VarType};
use sortie_language::columns::ValueColumn;
use sortie_language::declare::Words;

use super::{List, ListColumn, Row, Rows};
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
    /// The [hash](name_hash) of its name.
    pub(super) name_hash: u64,
    pub(crate) initial: Contents,
    pub(crate) words: Option<Words>,
    /// Whether any node of the program can write the var.
    pub(crate) is_written: bool,
    /// Its index among the values or the lists of [`Vars`].
    pub(crate) column: usize,
}

/// A var's name in its file, and its type. A group has one value for each.
pub(crate) type VarKey = (Arc<str>, VarType);

impl VarInfo {
    pub(crate) fn name(&self) -> &Arc<str> {
        &self.key.0
    }

    #[inline]
    pub(crate) fn var_type(&self) -> VarType {
        self.key.1
    }

    /// Whether `value` may be written to it, or added to it if it is a list.
    #[inline]
    pub(crate) fn admits(&self, value: Value) -> bool {
        value.value_type() == self.var_type().holds
            && match (value, &self.words) {
                (Value::Symbol(word), Some(words)) => words.contains(&word),
                _ => true,
            }
    }

    /// Whether a list var may hold `items`.
    pub(crate) fn admits_list<'v>(&self, mut items: impl ExactSizeIterator<Item = &'v Value>) -> bool {
        items.len() <= sortie_language::limits::LIST_ITEMS && items.all(|&item| self.admits(item))
    }

    pub(crate) fn can_hold(&self, contents: &Contents) -> bool {
        contents.var_type() == self.var_type()
            && match contents {
                Contents::Value(value) => self.admits(*value),
                Contents::List { items, .. } => self.admits_list(items.iter()),
            }
    }

    /// Whether this var keeps `contents` through a reload from `old`. A var that neither the game nor the tree
    /// writes, and that still has its old initial value, takes the new initial value instead.
    pub(crate) fn keeps(&self, contents: &Contents, old: &Self, is_given: bool) -> bool {
        self.can_hold(contents) && (is_given || self.is_written || *contents != old.initial)
    }
}

#[derive(Default)]
pub(crate) struct VarLayout {
    pub(crate) values: Vec<VarInfo>,
    pub(crate) lists: Vec<VarInfo>,
    pub(crate) shared: Vec<VarInfo>,
    /// The var in each column.
    value_columns: Vec<VarId>,
    /// The var in each list column, with its initial items.
    list_columns: Vec<(VarId, List)>,
}

impl std::ops::Index<VarId> for VarLayout {
    type Output = VarInfo;

    fn index(&self, id: VarId) -> &VarInfo {
        self.get(id).expect("a var's id is of its own program")
    }
}

impl VarLayout {
    pub(crate) fn add(
        &mut self,
        name: &str,
        initial: &Contents,
        words: Option<Words>,
        is_shared: bool,
    ) -> VarId {
        let (id, all) = match initial {
            _ if is_shared => (VarId::Shared(self.shared.len()), &mut self.shared),
            Contents::Value(_) => (VarId::Value(self.values.len()), &mut self.values),
            Contents::List { .. } => (VarId::List(self.lists.len()), &mut self.lists),
        };
        let column = if let Contents::List { items, .. } = initial {
            self.list_columns.push((id, list_of(items)));
            self.list_columns.len() - 1
        } else {
            self.value_columns.push(id);
            self.value_columns.len() - 1
        };
        let key = (name.into(), initial.var_type());
        all.push(VarInfo {
            key,
            name_hash: name_hash(name),
            initial: initial.clone(),
            words,
            is_written: false,
            column,
        });
        id
    }

    pub(crate) fn get(&self, id: VarId) -> Option<&VarInfo> {
        match id {
            VarId::Value(index) => self.values.get(index),
            VarId::List(index) => self.lists.get(index),
            VarId::Shared(index) => self.shared.get(index),
        }
    }

    /// The var in a column of values. The test kit's vars have no declaration.
    pub(crate) fn value_in(&self, column: usize) -> Option<&VarInfo> {
        self.value_columns.get(column).map(|&id| &self[id])
    }

    /// The var in a column of lists.
    pub(crate) fn list_in(&self, column: usize) -> Option<&VarInfo> {
        self.list_columns.get(column).map(|&(id, _)| &self[id])
    }
}

/// The vars of a page's agents, with a column for each var. The column of a shared var is valid only during a walk,
/// when it holds the value [checked out](super::Groups::check_out) from each row's group.
#[derive(Clone)]
pub(crate) struct Vars {
    pub(crate) values: Vec<ValueColumn>,
    pub(crate) lists: Vec<ListColumn>,
    /// The vars that the game has set, each with the rows in which it has. A reload keeps those values.
    given: BTreeMap<VarId, Rows>,
}

impl Vars {
    /// Creates the columns, with the initial values in each of `rows`.
    pub(crate) fn new(layout: &VarLayout, rows: Rows) -> Self {
        let values =
            layout.value_columns.iter().map(|&id| ValueColumn::new(layout[id].var_type().holds)).collect();
        let lists = layout
            .list_columns
            .iter()
            .map(|(id, initial)| ListColumn::new(Arc::clone(initial), layout[*id].is_written));
        let mut vars = Self { values, lists: lists.collect(), given: BTreeMap::new() };
        rows.into_iter().for_each(|row| vars.reset(layout, row));
        vars
    }

    pub(crate) fn reset(&mut self, layout: &VarLayout, row: Row) {
        self.given.values_mut().for_each(|rows| *rows -= Rows::only(row));
        for (column, &id) in std::iter::zip(&mut self.values, &layout.value_columns) {
            if let ValueColumn::Symbol(symbols) = column {
                let words = layout[id].words.as_ref().map_or(usize::MAX, |words| words.len());
                symbols.reserve(words.min((row.index() + 1).next_power_of_two()));
            }
            column.make_room(row);
            if let Contents::Value(value) = layout[id].initial {
                column.set(row, value);
            }
        }
        for (column, (_, initial)) in std::iter::zip(&mut self.lists, &layout.list_columns) {
            column.set(row, initial);
        }
    }

    /// Gives `row` the vars of the row `from` of `other`, which has the same layout.
    pub(crate) fn take_row(&mut self, row: Row, other: &Self, from: Row) {
        other.given(from).for_each(|id| self.note_given(id, row));
        for (own, other) in std::iter::zip(&mut self.values, &other.values) {
            own.set(row, other.get(from, None));
        }
        for (own, other) in std::iter::zip(&mut self.lists, &other.lists) {
            own.set(row, &other[from]);
        }
    }

    /// Notes that the game has set one of the row's own vars.
    pub(crate) fn note_given(&mut self, id: VarId, row: Row) {
        *self.given.entry(id).or_default() |= Rows::only(row);
    }

    pub(crate) fn is_given(&self, id: VarId, row: Row) -> bool {
        self.given.get(&id).is_some_and(|rows| rows.has(row))
    }

    /// The vars of `row` that the game has set.
    pub(crate) fn given(&self, row: Row) -> impl Iterator<Item = VarId> {
        self.given.iter().filter(move |(_, rows)| rows.has(row)).map(|(&id, _)| id)
    }

    /// One of the row's own vars.
    pub(crate) fn get(&self, row: Row, var: &VarInfo) -> Contents {
        if var.var_type().is_list {
            contents_of(var.var_type(), &self.lists[var.column][row])
        } else {
            Contents::Value(self.values[var.column].get(row, None))
        }
    }

    /// Writes one of the row's own vars, which must be able to hold `contents`.
    pub(crate) fn set(&mut self, row: Row, var: &VarInfo, contents: &Contents) {
        match contents {
            Contents::Value(value) => self.values[var.column].set(row, *value),
            Contents::List { items, .. } => self.lists[var.column][row] = list_of(items),
        }
    }
}

/// A hash by which a tick finds a shared var in a group, without comparing names.
pub(super) fn name_hash(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes())
}

pub(super) fn list_of(items: &[Value]) -> List {
    Arc::new(items.iter().copied().collect())
}

pub(super) fn contents_of(of: VarType, list: &List) -> Contents {
    Contents::List { holds: of.holds, items: list.iter().copied().collect() }
}
