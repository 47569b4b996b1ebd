//! Reading and writing lists. Faults are handled as in [`vars`](super::vars).

use std::collections::VecDeque;
use std::sync::Arc;

use sortie_language::columns::{ItemBuffer, Items};
use sortie_language::declare::Operand;
use sortie_language::expression::Expression;
use sortie_language::limits::LIST_ITEMS;
use sortie_language::wording::{printable, thousands};

use super::Context;
use super::unset::unlinked_list;
use super::vars::{ReadBy, conclude};
use crate::bindings::CompiledList;
use crate::{Host, ListInput, ListVar, Value, VarValue};

impl<H: Host> Context<'_, '_, '_, H> {
    /// Returns the items of a [`ListInput`] or a [`ListVar`], first to last. A list fact is computed at each call,
    /// and a fault in it is as for [`get`](Self::get).
    pub fn items<T: VarValue>(
        &self,
        list: impl Into<ListInput<T>>,
    ) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator {
        self.list_as(list.into().operand(), ReadBy::Game).into_values().map(|item| self.convert(item))
    }

    /// Adds `item` at the end of a list. Returns false if the list is full, at 4,096 items. An item that the list
    /// cannot hold is a fault, as for [`set`](Self::set).
    pub fn push<T: VarValue>(&mut self, list: ListVar<T>, item: T) -> bool {
        let item = item.into();
        self.check_fit(self.bindings.vars.list_in(column_of(list)), item);
        self.stored(column_of(list)).len() < LIST_ITEMS
            && self.list_mut(list).map(|items| items.push_back(item)).is_some()
    }

    /// Takes the first item of a list.
    pub fn pop<T: VarValue>(&mut self, list: ListVar<T>) -> Option<T> {
        let first = self.items(list).next()?;
        self.list_mut(list)?.pop_front().and(Some(first))
    }

    /// Empties a list.
    pub fn clear<T: VarValue>(&mut self, list: ListVar<T>) {
        self.list_mut(list).into_iter().for_each(VecDeque::clear);
    }

    /// [`items`](Self::items) for a built-in node, which explains the list in its own way. After a fault it is empty.
    #[inline]
    pub(crate) fn read_list<T>(&self, list: ListInput<T>) -> Items<'_> {
        self.list_as(list.operand(), ReadBy::BuiltInQuietly)
    }

    /// Copies a list that a built-in node is to go through, and counts that towards the work limit. After a fault the
    /// copy is empty.
    #[inline]
    pub(crate) fn read_whole_list<T>(&self, list: ListInput<T>) -> ItemBuffer {
        let items = match self.read_list(list) {
            // The items of a fact have been counted as they were computed.
            Items::Computed(buffer) => return buffer,
            stored => stored,
        };
        let Err(fault) = self.data.spend_items(self.row, items.len()) else { return items.into_buffer() };
        self.data.raise_fault(self.row, || fault.to_string());
        Items::NONE.into_buffer()
    }

    /// Reads `list` for a note. Returns `None` in place of raising a fault.
    pub(crate) fn peek_list<T>(&self, list: ListInput<T>) -> Option<Items<'_>> {
        if let Operand::Compiled(index) = list.operand()
            && let CompiledList::Computed(expression) = &self.bindings.lists[index as usize]
        {
            let buffer = self.with_reader(|reader| expression.items(reader).map(Items::into_buffer).ok());
            return buffer.map(Items::Computed);
        }
        Some(self.read_list(list))
    }

    #[inline(always)]
    fn list_as(&self, operand: Operand, by: ReadBy) -> Items<'_> {
        match operand {
            Operand::Var(column) => self.stored(column as usize).into(),
            Operand::Compiled(index) => {
                match self.bindings.lists.get(index as usize).unwrap_or_else(|| unlinked_list()) {
                    CompiledList::Constant(items) => Items::Stored(items, &[]),
                    CompiledList::Computed(expression) => {
                        self.compute(expression, by).map_or(Items::NONE, Items::Computed)
                    }
                }
            }
        }
    }

    /// Returns `None` after a fault.
    #[inline(never)]
    fn compute(&self, expression: &Expression, by: ReadBy) -> Option<ItemBuffer> {
        self.with_reader(|reader| {
            let items = expression.items(reader).map(Items::into_buffer);
            conclude(items, expression, reader, by)
        })
    }

    /// Replaces the items of `list` with those of `from`, and returns their number.
    pub(crate) fn copy_list(&mut self, list: ListVar<Value>, from: ListInput<Value>) -> usize {
        let buffer = self.read_whole_list(from);
        let items = buffer.as_slice();
        self.set_list(list, (0..items.len()).map(|index| items.get(index, None)));
        items.len()
    }

    /// Replaces the items of `list`. If it cannot hold them all, that is a fault, and it stays as it is.
    pub(crate) fn set_list(
        &mut self,
        list: ListVar<Value>,
        items: impl ExactSizeIterator<Item = Value> + Clone,
    ) {
        let var = self.bindings.vars.list_in(column_of(list));
        if items.len() > LIST_ITEMS {
            self.data.raise_fault(self.row, || {
                let (name, most) = (printable(var.map_or("", |var| var.name())), thousands(LIST_ITEMS));
                format!(
                    "cannot write `{name}`: a list holds at most {most} items, not {}",
                    thousands(items.len())
                )
            });
        }
        items.clone().for_each(|item| self.check_fit(var, item));
        // A list that is left alone stays shared with its initial value, a snapshot or a recording.
        let is_same = self.stored(column_of(list)).iter().copied().eq(items.clone());
        if !is_same && let Some(own) = self.list_mut(list) {
            own.clear();
            own.extend(items);
        }
    }

    #[inline]
    fn stored(&self, column: usize) -> &VecDeque<Value> {
        self.vars.list(column as u32, self.row)
    }

    /// Returns a list for writing, or `None` after a fault.
    fn list_mut<T>(&mut self, list: ListVar<T>) -> Option<&mut VecDeque<Value>> {
        (!self.has_faulted()).then(|| Arc::make_mut(self.vars.list_mut(column_of(list) as u32, self.row)))
    }
}

fn column_of<T>(list: ListVar<T>) -> usize {
    let Operand::Var(column) = list.operand() else { unreachable!("the checker gives a `ListVar` a var") };
    column as usize
}
