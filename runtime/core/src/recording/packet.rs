//! What the game's thread hands to the encoder.
//!
//! A packet is a few flat lists that are filled in bulk and used again, so recording a steady tick allocates nothing.
//! Each [`Walk`] owns the next so many entries of each list. There are two packets: the game fills one while the
//! encoder empties the other.

use sortie_language::columns::{Cells, ValueColumn};

use super::format::Tree;
use crate::draw::{Drawing, Mark};
use crate::storage::{List, Message, Row, Rows};
use crate::{AgentId, FateKind, Happening, NodeInfo, Note, Place, Symbol, Value, ValueType};

pub(super) enum Item {
    Frame {
        number: u64,
        time: f64,
        dt: f64,
    },
    Walk(Walk),
    Tree(Box<TreeInfo>),
    /// No later walk has the tree of this id.
    TreeDropped(u32),
    Name(AgentId, String),
    /// The name of an event that a tree declares, by its id. It comes before the first walk that has the event.
    EventName(usize, String),
    Removed(AgentId),
    /// A restore has left only these agents.
    Restored(Vec<AgentId>),
    Note(String),
    Fault(Box<(AgentId, Place, String)>),
    Mark(Box<Mark>),
    Drawing(Box<Drawing>),
}

/// One walk over some rows of a page.
pub(super) struct Walk {
    pub(super) tree: u32,
    pub(super) rows: Rows,
    pub(super) explained: Rows,
    pub(super) lists: usize,
    pub(super) entries: usize,
    pub(super) notes: usize,
    pub(super) facts: usize,
    pub(super) fates: usize,
    pub(super) reload_halts: usize,
}

/// A stored tree, with what only the encoder needs.
pub(super) struct TreeInfo {
    pub(super) stored: Tree,
    /// The type of each column of values.
    pub(super) columns: Vec<ValueType>,
    pub(super) list_columns: usize,
    /// For each node, whether it is one of the game's own.
    pub(super) is_own: Vec<bool>,
}

#[derive(Default)]
pub(super) struct Packet {
    pub(super) items: Vec<Item>,
    /// One for each row of each walk.
    pub(super) agents: Vec<AgentId>,
    pub(super) clocks: Vec<f64>,
    /// For each walk and each of its columns, one for each row.
    pub(super) values: Values,
    /// Only the lists that differ from those last sent for their agents, each with its row and column.
    pub(super) lists: Vec<(Row, usize, List)>,
    pub(super) entries: Vec<(usize, Happening, Rows)>,
    pub(super) notes: Vec<(usize, Row, Note)>,
    /// Each has its row's index and the fact's.
    pub(super) facts: Vec<((usize, usize), Value)>,
    pub(super) fates: Vec<(Row, Message, FateKind)>,
    pub(super) reload_halts: Vec<(NodeInfo, Rows)>,
    /// An estimate of the memory behind the lists' items.
    pub(super) boxed_bytes: usize,
}

impl Packet {
    pub(super) fn bytes(&self) -> usize {
        self.boxed_bytes
            + size_of_val(&*self.items)
            + 2 * size_of_val(&*self.agents)
            + self.values.bytes()
            + size_of_val(&*self.lists)
            + size_of_val(&*self.entries)
            + 2 * size_of_val(&*self.notes)
            + size_of_val(&*self.facts)
            + size_of_val(&*self.fates)
    }

    /// Empties the packet, but for what later packets cannot do without.
    pub(super) fn drop_play(&mut self) {
        let is_restore = |item: &Item| matches!(item, Item::Restored(_));
        // A game may roll back in every frame, and only the last restore says who is left.
        let mut restores = self.items.iter().filter(|item| is_restore(item)).count();
        self.items.retain(|item| {
            restores -= usize::from(is_restore(item));
            matches!(
                item,
                Item::Tree(_)
                    | Item::TreeDropped(_)
                    | Item::Name(..)
                    | Item::EventName(..)
                    | Item::Removed(_)
            ) || (is_restore(item) && restores == 0)
        });
        self.agents.clear();
        self.clocks.clear();
        self.values.clear();
        self.lists.clear();
        self.entries.clear();
        self.notes.clear();
        self.facts.clear();
        self.fates.clear();
        self.reload_halts.clear();
        self.boxed_bytes = 0;
    }
}

/// Appends the `rows` of `column` to `all`.
#[inline]
pub(super) fn gather<T: Clone>(all: &mut Vec<T>, column: &[T], rows: Rows) {
    if rows == Rows::ALL {
        all.extend_from_slice(column);
    } else {
        all.extend(rows.into_iter().map(|row| column[row.index()].clone()));
    }
}

macro_rules! values {
    ($($variant:ident $field:ident $rust:ty),*) => {
        /// Vars' values as their plain types, which copy far faster than a `Value`.
        #[derive(Default)]
        pub(super) struct Values {
            $($field: Vec<$rust>),*
        }

        impl Values {
            /// Returns the value at `index` among those of one type.
            pub(super) fn get(&self, of: ValueType, index: usize) -> Value {
                match of {
                    $(ValueType::$variant => Value::$variant(self.$field[index]),)*
                    _ => unreachable!("each type of column is listed"),
                }
            }

            pub(super) fn type_of(column: &ValueColumn) -> ValueType {
                match column {
                    $(ValueColumn::$variant(_) => ValueType::$variant),*
                }
            }

            fn bytes(&self) -> usize {
                0 $(+ size_of_val(&*self.$field))*
            }

            fn clear(&mut self) {
                $(self.$field.clear();)*
            }
        }
    };
}

values!(Bool bools bool, Number numbers f64, Vector vectors [f32; 3], Symbol symbols Symbol, Entity entities Option<u64>);

impl Values {
    #[inline]
    pub(super) fn add(&mut self, column: &ValueColumn, rows: Rows) {
        match column {
            ValueColumn::Bool(column) => gather(&mut self.bools, column, rows),
            ValueColumn::Number(column) => gather(&mut self.numbers, column, rows),
            ValueColumn::Vector(column) => gather(&mut self.vectors, column, rows),
            ValueColumn::Symbol(column) => self.symbols.extend(rows.into_iter().map(|row| column.get(row))),
            ValueColumn::Entity(column) => self.entities.extend(rows.into_iter().map(|row| column.get(row))),
        }
    }
}
