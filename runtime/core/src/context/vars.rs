//! Reading and writing vars, lists and expressions, and the faults that come of it.
//!
//! A read that meets a fault has no value to return. A built-in node gets a zero, and goes on to its end: the row
//! is marked as faulted, so nothing that it then writes or queues takes effect. A game's node could act on that zero
//! through its agent, so its call is [abandoned](abandon) there and then.

use std::collections::VecDeque;
use std::sync::Arc;

use sortie_language::declare::Operand;
use sortie_language::expression::{Fault, FaultSlot, zero};
use sortie_language::limits::LIST_ITEMS;
use sortie_language::wording::printable;

use super::reader::{RecordingReader, RowReader};
use super::{Context, abandon};
use crate::bindings::Bindings;
use crate::storage::{AgentData, Row, VarInfo, Vars};
use crate::{Host, Input, ListInput, ListVar, Value, ValueType, Var, VarValue};

/// Who reads a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ReadBy {
    Game,
    BuiltIn,
    /// A built-in node that explains the value in its own way.
    BuiltInQuietly,
}

impl<H: Host> Context<'_, '_, '_, H> {
    /// Returns the value of an [`Input`] or a [`Var`].
    ///
    /// If the read meets a [fault](crate::Fault), such as an index past the end of a list, this method does not
    /// return. The node fails, and a task that has started gets its halt.
    #[inline(always)]
    pub fn get<T: VarValue>(&self, input: impl Into<Input<T>>) -> T {
        self.read_as(input.into(), ReadBy::Game)
    }

    /// [`get`](Self::get) for a built-in node. After a fault it returns a zero.
    #[inline(always)]
    pub(crate) fn read<T: VarValue>(&self, input: impl Into<Input<T>>) -> T {
        self.read_as(input.into(), ReadBy::BuiltIn)
    }

    /// Reads as [`read`](Self::read) does, without showing an expression to the debugger.
    #[inline(always)]
    pub(crate) fn read_quietly<T: VarValue>(&self, input: Input<T>) -> T {
        self.read_as(input, ReadBy::BuiltInQuietly)
    }

    #[inline(always)]
    fn read_as<T: VarValue>(&self, input: Input<T>, by: ReadBy) -> T {
        match input {
            Input::Constant(value) => value,
            Input::Var(var) => match var.operand() {
                Operand::Var(column) => {
                    self.convert(self.vars.values[column as usize].get(self.row, T::TYPE))
                }
                // The parts are passed on one by one, so that the context itself can stay in registers.
                Operand::Compiled(index) => evaluate::<T, H>(
                    self.agent,
                    self.world,
                    self.vars,
                    self.data,
                    self.bindings,
                    (index, self.row, by),
                ),
            },
        }
    }

    /// Converts a value to `T`. This can fail only for a game's enum, as the checker has matched the types.
    #[inline(always)]
    fn convert<T: VarValue>(&self, value: Value) -> T {
        if let Err(fault) = T::check_word(&value) {
            self.data.raise_fault(self.row, || fault.to_string());
            abandon(self.data);
        }
        T::from_value(value)
    }

    /// An expression with the values that it reads, such as `health (0.25) < nerve (0.3)`.
    pub(crate) fn explain_expression<T>(&self, input: Input<T>) -> Option<String> {
        let (facts, time, row, fault) = (&*self.bindings.facts, self.time(), self.row, &FaultSlot::default());
        let reader =
            RowReader::<H> { agent: self.agent, world: self.world, vars: self.vars, facts, time, row, fault };
        Some(self.bindings.expression(input)?.explain(&RecordingReader { reader: &reader, data: self.data }))
    }

    /// Writes a var. A value that it cannot hold, such as a NaN or a word that its `OneOf` lacks, is a
    /// [fault](crate::Fault): the var stays as it is, and the node fails.
    #[inline(always)]
    pub fn set<T: VarValue>(&mut self, var: Var<T>, value: T) {
        let value = value.into();
        if let Operand::Var(column) = var.operand()
            && self.may_write(var, value)
        {
            self.vars.values[column as usize].set(self.row, value);
        }
    }

    /// Whether [`set`](Self::set) would write `value`. If the var cannot hold it, that is a fault.
    #[inline(always)]
    pub(crate) fn may_write<T: VarValue>(&self, var: Var<T>, value: Value) -> bool {
        let Operand::Var(column) = var.operand() else { return false };
        // The checker has matched the type, unless that is known only at run time.
        if T::TYPE.is_none() || matches!(value, Value::Symbol(_)) || value.is_nan() {
            self.check_fit(self.bindings.vars.value_in(column as usize), value);
        }
        !self.has_faulted()
    }

    #[inline]
    fn check_fit(&self, var: Option<&VarInfo>, value: Value) {
        if value.is_nan() || var.is_some_and(|var| !var.admits(value)) {
            self.data.raise_fault(self.row, || unfit(var, value));
        }
    }

    /// Returns the items of a [`ListInput`] or a [`ListVar`], first to last.
    pub fn items<T: VarValue>(
        &self,
        list: impl Into<ListInput<T>>,
    ) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator {
        self.list(list.into().operand()).iter().map(|&item| self.convert(item))
    }

    /// Adds `item` at the end of a list. Returns false if the list is full, at 4,096 items. An item that the list
    /// cannot hold is a fault, as for [`set`](Self::set).
    pub fn push<T: VarValue>(&mut self, list: ListVar<T>, item: T) -> bool {
        let item = item.into();
        self.check_fit(self.bindings.vars.list_in(column_of(list)), item);
        self.list(list.operand()).len() < LIST_ITEMS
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

    #[inline]
    pub(crate) fn list(&self, operand: Operand) -> &VecDeque<Value> {
        match operand {
            Operand::Var(column) => &self.vars.lists[column as usize][self.row.index()],
            Operand::Compiled(index) => &self.bindings.constant_lists[index as usize],
        }
    }

    /// Returns a list for writing, or `None` after a fault.
    fn list_mut<T>(&mut self, list: ListVar<T>) -> Option<&mut VecDeque<Value>> {
        (!self.has_faulted()).then(|| Arc::make_mut(&mut self.vars.lists[column_of(list)][self.row.index()]))
    }
}

/// Says why `var` cannot hold `value`.
fn unfit(var: Option<&VarInfo>, value: Value) -> String {
    let fault = match (value, var.map(|var| var.var_type().holds)) {
        (_, Some(expected)) if expected != value.value_type() => {
            Fault::WrongType { expected, found: value.value_type() }
        }
        (Value::Symbol(word), _) => Fault::UnknownWord(word),
        _ => Fault::NotANumber,
    };
    format!(
        "cannot write {}: {fault}",
        var.map_or("the var".to_owned(), |var| format!("`{}`", printable(var.name())))
    )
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
    (index, row, by): (u32, Row, ReadBy),
) -> T {
    let (time, fault) = (data.clocks[row.index()], &FaultSlot::default());
    let reader = RowReader::<H> { agent, world, vars, facts: &bindings.facts, time, row, fault };
    let expression = &bindings.expressions[index as usize];
    let value = match T::TYPE {
        Some(ValueType::Bool) => expression.holds(&reader).map(Value::Bool),
        Some(ValueType::Number) => expression.number(&reader).map(Value::Number),
        _ => expression.evaluate(&reader).and_then(|value| T::check_word(&value).map(|()| value)),
    };
    // A fault's message has the explanation in it.
    if value.is_ok() && by != ReadBy::BuiltInQuietly && data.watched.has(row) {
        data.outbox.add_note_once(row, expression.explain(&RecordingReader { reader: &reader, data }).into());
    }
    T::from_value(value.unwrap_or_else(|fault| {
        data.raise_fault(row, || {
            format!("{fault}, in `{}`", expression.explain(&RecordingReader { reader: &reader, data }))
        });
        if by == ReadBy::Game {
            abandon(data);
        }
        zero(expression.value_type())
    }))
}
