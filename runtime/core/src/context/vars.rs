//! Reading and writing vars, lists and expressions.

use std::collections::VecDeque;
use std::sync::Arc;

use sortie_language::declare::Operand;
use sortie_language::limits::LIST_ITEMS;

use super::Context;
use super::reader::{Reader, Witness};
use crate::bindings::Bindings;
use crate::storage::{AgentData, Row, Vars};
use crate::{Host, Input, ListInput, ListVar, Value, ValueType, Var, VarValue};

impl<H: Host> Context<'_, '_, '_, H> {
    /// The value of an [`Input`] or a [`Var`].
    #[inline(always)]
    pub fn get<T: VarValue>(&self, input: impl Into<Input<T>>) -> T {
        self.read(input.into(), true)
    }

    /// The same, without showing an expression to the debugger.
    #[inline(always)]
    pub(crate) fn get_quietly<T: VarValue>(&self, input: Input<T>) -> T {
        self.read(input, false)
    }

    #[inline(always)]
    fn read<T: VarValue>(&self, input: Input<T>, is_shown: bool) -> T {
        match input {
            Input::Constant(value) => value,
            Input::Var(var) => match var.operand() {
                Operand::Var(column) => {
                    T::from_value(self.vars.values[column as usize].get(self.row, T::TYPE))
                }
                // The parts are passed on one by one, so that the context itself can stay in registers.
                Operand::Compiled(index) => evaluate::<T, H>(
                    self.agent,
                    self.world,
                    self.vars,
                    self.data,
                    self.bindings,
                    (index, self.row, is_shown),
                ),
            },
        }
    }

    /// An expression with the values that it reads, such as `health (0.25) < nerve (0.3)`.
    pub(crate) fn spell_out<T>(&self, input: Input<T>) -> Option<String> {
        let (facts, time, row) = (&*self.bindings.facts, self.time(), self.row);
        let reader = Reader::<H> { agent: self.agent, world: self.world, vars: self.vars, facts, time, row };
        Some(self.bindings.expression(input)?.explain(&Witness { reader: &reader, data: self.data }))
    }

    /// Writes a var. A var keeps its type and a `OneOf` its words, so a value that does not fit is ignored.
    #[inline(always)]
    pub fn set<T: VarValue>(&mut self, var: Var<T>, value: T) {
        let value = value.into();
        if let Operand::Var(column) = var.operand()
            && (!matches!(value, Value::Symbol(_)) || self.bindings.vars.admits_value(column as usize, value))
        {
            self.vars.values[column as usize].set(self.row, value);
        }
    }

    /// The items of a [`ListInput`] or a [`ListVar`], first to last.
    pub fn items<T: VarValue>(
        &self,
        list: impl Into<ListInput<T>>,
    ) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator {
        self.list(list.into().operand()).iter().map(|&item| T::from_value(item))
    }

    /// Adds `item` at the end of a list. False if that is full, at 4,096 items, or holds another type.
    pub fn push<T: VarValue>(&mut self, list: ListVar<T>, item: T) -> bool {
        let (item, column) = (item.into(), column_of(list));
        let fits =
            self.list(list.operand()).len() < LIST_ITEMS && self.bindings.vars.admits_item(column, item);
        let items = self.list_mut(list);
        items.extend(fits.then_some(item));
        fits
    }

    /// Takes the first item of a list.
    pub fn pop<T: VarValue>(&mut self, list: ListVar<T>) -> Option<T> {
        self.list_mut(list).pop_front().map(T::from_value)
    }

    /// Empties a list.
    pub fn clear<T: VarValue>(&mut self, list: ListVar<T>) {
        self.list_mut(list).clear();
    }

    #[inline]
    pub(crate) fn list(&self, operand: Operand) -> &VecDeque<Value> {
        match operand {
            Operand::Var(column) => &self.vars.lists[column as usize][self.row.index()],
            Operand::Compiled(index) => &self.bindings.constant_lists[index as usize],
        }
    }

    fn list_mut<T>(&mut self, list: ListVar<T>) -> &mut VecDeque<Value> {
        Arc::make_mut(&mut self.vars.lists[column_of(list)][self.row.index()])
    }
}

fn column_of<T>(list: ListVar<T>) -> usize {
    let Operand::Var(column) = list.operand() else { unreachable!("the checker gives a `ListVar` a var") };
    column as usize
}

#[inline(never)]
fn evaluate<T: VarValue, H: Host>(
    agent: &H::Agent<'_>,
    world: &H::World<'_>,
    vars: &Vars,
    data: &AgentData<H::Command>,
    bindings: &Bindings<H>,
    (index, row, is_shown): (u32, Row, bool),
) -> T {
    let reader =
        Reader::<H> { agent, world, vars, facts: &bindings.facts, time: data.clocks[row.index()], row };
    let expression = &bindings.expressions[index as usize];
    if is_shown && data.watched.has(reader.row) {
        data.outbox.add_note_once(reader.row, expression.explain(&Witness { reader: &reader, data }).into());
    }
    T::from_value(match T::TYPE {
        Some(ValueType::Bool) => Value::Bool(expression.holds(&reader)),
        Some(ValueType::Number) => Value::Number(expression.number(&reader)),
        _ => expression.evaluate(&reader),
    })
}
