//! Reading and writing vars and expressions, and the faults that come of it.
//!
//! A read that meets a fault has no value to return. A built-in node gets a zero, and goes on to its end: the row
//! is marked as faulted, so nothing that it then writes or queues takes effect. A game's node could act on that zero
//! through its agent, so its call is [abandoned](abandon) there and then.

use sortie_language::declare::Operand;
use sortie_language::expression::{Expression, Fault, FaultSlot, zero};
use sortie_language::wording::printable;

use super::reader::{PageInputs, RecordingReader, RowReader};
use super::{Context, abandon};
use crate::bindings::Bindings;
use crate::storage::{AgentData, Membership, Row, VarInfo, Vars};
use crate::{Host, Input, Value, ValueType, Var, VarValue};

/// Who reads a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReadBy {
    Game,
    BuiltIn,
    /// A built-in node that explains the value in its own way.
    BuiltInQuietly,
}

impl<'w, H: Host> Context<'_, '_, 'w, H> {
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

    /// [`read`](Self::read) for an agent that is not watched. A simple condition costs no call.
    #[inline(always)]
    pub(crate) fn holds(&self, when: Input<bool>) -> bool {
        let fault = &FaultSlot::default();
        if let Some(expression) = self.bindings.expression(when)
            && let Some(holds) = expression.holds_simply(&self.page_inputs(fault).row(self.agent, self.row))
        {
            return holds;
        }
        self.read(when)
    }

    #[inline(always)]
    fn read_as<T: VarValue>(&self, input: Input<T>, by: ReadBy) -> T {
        match input {
            Input::Constant(value) => value,
            Input::Var(var) => match var.operand() {
                Operand::Var(column) => self.convert(self.vars.value(column).get(self.row, T::TYPE)),
                // The parts are passed on one by one, so that the context itself can stay in registers.
                Operand::Compiled(index) => evaluate::<T, H>(
                    self.agent,
                    self.world,
                    self.vars,
                    self.data,
                    self.bindings,
                    self.membership,
                    (index, self.row, by),
                ),
            },
        }
    }

    /// Converts a value to `T`. This can fail only for a game's enum, as the checker has matched the types.
    #[inline(always)]
    pub(super) fn convert<T: VarValue>(&self, value: Value) -> T {
        if let Err(fault) = T::check_word(&value) {
            self.data.raise_fault(self.row, || fault.to_string());
            abandon(self.data);
        }
        T::from_value(value)
    }

    /// Reads `input` for a note. Returns `None` in place of raising a fault.
    pub(crate) fn peek(&self, input: Input<Value>) -> Option<Value> {
        match self.bindings.expression(input) {
            Some(expression) => self.with_reader(|reader| expression.evaluate(reader).ok()),
            None => Some(self.read_quietly(input)),
        }
    }

    /// An expression with the values that it reads, such as `health (0.25) < nerve (0.3)`.
    pub(crate) fn explain_expression<T>(&self, input: Input<T>) -> Option<String> {
        let expression = self.bindings.expression(input)?;
        Some(self.with_reader(|reader| expression.explain(&RecordingReader(reader))))
    }

    #[inline(always)]
    pub(super) fn page_inputs<'t>(&'t self, fault: &'t FaultSlot) -> PageInputs<'t, 'w, H> {
        let (world, facts, membership) = (self.world, &*self.bindings.facts, self.membership);
        PageInputs { world, vars: self.vars, data: self.data, facts, membership, fault }
    }

    #[inline(always)]
    pub(super) fn with_reader<T>(&self, read: impl FnOnce(&RowReader<H>) -> T) -> T {
        read(&self.page_inputs(&FaultSlot::default()).row(self.agent, self.row))
    }

    /// Writes a var. A value that it cannot hold, such as a NaN or a word that its `OneOf` lacks, is a
    /// [fault](crate::Fault): the var stays as it is, and the node fails.
    #[inline(always)]
    pub fn set<T: VarValue>(&mut self, var: Var<T>, value: T) {
        let value = value.into();
        if let Operand::Var(column) = var.operand()
            && self.may_write(var, value)
        {
            self.vars.value_mut(column).set(self.row, value);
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
    pub(super) fn check_fit(&self, var: Option<&VarInfo>, value: Value) {
        if value.is_nan() || var.is_some_and(|var| !var.admits(value)) {
            self.data.raise_fault(self.row, || unfit(var, value));
        }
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

#[inline(never)]
fn evaluate<T: VarValue, H: Host>(
    agent: &H::Agent<'_>,
    world: &H::World<'_>,
    vars: &Vars,
    data: &AgentData<H::Command>,
    bindings: &Bindings<H>,
    membership: &Option<Membership>,
    (index, row, by): (u32, Row, ReadBy),
) -> T {
    let page = PageInputs::<H> {
        world,
        vars,
        data,
        facts: &bindings.facts,
        membership,
        fault: &FaultSlot::default(),
    };
    let (reader, expression) = (page.row(agent, row), &bindings.expressions[index as usize]);
    // Each type has a path of its own, as copying a `Value` just after a part of it was written stalls the processor.
    match T::TYPE {
        Some(ValueType::Bool) => T::from_value(Value::Bool(
            conclude(expression.holds(&reader), expression, &reader, by).unwrap_or(false),
        )),
        Some(ValueType::Number) => T::from_value(Value::Number(
            conclude(expression.number(&reader), expression, &reader, by).unwrap_or(0.0),
        )),
        _ => {
            let value = expression.evaluate(&reader).and_then(|value| T::check_word(&value).map(|()| value));
            T::from_value(
                conclude(value, expression, &reader, by).unwrap_or_else(|| zero(expression.value_type())),
            )
        }
    }
}

/// Explains an evaluation if its agent is watched, or else reports its fault.
#[inline(always)]
pub(super) fn conclude<T, H: Host>(
    result: Result<T, Fault>,
    expression: &Expression,
    reader: &RowReader<H>,
    by: ReadBy,
) -> Option<T> {
    match result {
        Ok(value) => {
            if reader.page.data.watched.has(reader.row) && by != ReadBy::BuiltInQuietly {
                note(expression, reader);
            }
            Some(value)
        }
        Err(fault) => {
            report(fault, expression, reader, by);
            None
        }
    }
}

#[cold]
#[inline(never)]
fn note<H: Host>(expression: &Expression, reader: &RowReader<H>) {
    reader.page.data.outbox.add_note_once(reader.row, expression.explain(&RecordingReader(reader)).into());
}

#[cold]
#[inline(never)]
fn report<H: Host>(fault: Fault, expression: &Expression, reader: &RowReader<H>, by: ReadBy) {
    let data = reader.page.data;
    data.raise_fault(reader.row, || {
        format!("{fault}, in `{}`", expression.explain(&RecordingReader(reader)))
    });
    if by == ReadBy::Game {
        abandon(data);
    }
}
