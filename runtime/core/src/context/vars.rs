//! Reading and writing vars, lists and expressions.

use std::collections::VecDeque;

use sortie_language::declare::Operand;
use sortie_language::expression::{Inputs, Slot};
use sortie_language::limits::LIST_ITEMS;

use super::Context;
use crate::{Host, Input, ListInput, ListVar, Value, ValueType, Var, VarValue};

const HAS_GROUP: &str = "an agent whose tree has shared vars is ticked with its group";

impl<H: Host> Context<'_, '_, '_, H> {
    /// The value of an [`Input`] or a [`Var`].
    #[inline]
    pub fn get<T: VarValue>(&self, input: impl Into<Input<T>>) -> T {
        let input = input.into();
        if let Input::Var(var) = input
            && let Operand::Compiled(index) = var.operand()
            && self.is_watched()
        {
            self.explain_expression(index);
        }
        self.get_quietly(input)
    }

    /// The same, without showing an expression to the debugger.
    #[inline]
    pub(crate) fn get_quietly<T: VarValue>(&self, input: Input<T>) -> T {
        let var = match input {
            Input::Constant(value) => return value,
            Input::Var(var) => var,
        };
        T::from_value(match var.operand() {
            Operand::Own(index) => Reader(self).var(Slot::Own(index)),
            Operand::Shared(index) => Reader(self).var(Slot::Shared(index)),
            Operand::Compiled(index) => {
                let expression = &self.bindings.expressions[index as usize];
                match T::TYPE {
                    Some(ValueType::Bool) => Value::Bool(expression.holds(&Reader(self))),
                    Some(ValueType::Number) => Value::Number(expression.number(&Reader(self))),
                    _ => expression.evaluate(&Reader(self)),
                }
            }
        })
    }

    /// An expression with the values that it reads, such as `health (0.25) < nerve (0.3)`.
    pub(crate) fn spell_out<T>(&self, input: Input<T>) -> Option<String> {
        let Input::Var(var) = input else { return None };
        let Operand::Compiled(index) = var.operand() else { return None };
        Some(self.bindings.expressions[index as usize].explain(&Reader(self)))
    }

    #[cold]
    fn explain_expression(&self, index: u32) {
        let text = self.bindings.expressions[index as usize].explain(&Reader(self));
        self.data.outbox.add_note_once(self.row, text.into());
    }

    /// Writes a var. A var keeps its type and a `OneOf` its words, so a value that does not fit is ignored.
    #[inline]
    pub fn set<T: VarValue>(&mut self, var: Var<T>, value: T) {
        let (layout, value) = (&self.bindings.vars, value.into());
        match var.operand() {
            Operand::Own(index) => {
                let held = &mut self.vars.values[self.row][index as usize];
                // The test kit's vars have no declaration.
                let is_word = || layout.values.get(index as usize).is_none_or(|var| var.admits(value));
                if held.value_type() == value.value_type()
                    && (!matches!(value, Value::Symbol(_)) || is_word())
                {
                    *held = value;
                }
            }
            Operand::Shared(index) => self.set_shared(index, value),
            Operand::Compiled(_) => {}
        }
    }

    fn set_shared(&mut self, index: u32, value: Value) {
        let var = &self.bindings.vars.shared[index as usize];
        if var.admits(value) {
            *self.shared.as_mut().and_then(|shared| shared.values.get_mut(&var.key)).expect(HAS_GROUP) =
                value;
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
        let (layout, item) = (&self.bindings.vars, item.into());
        let declared = match list.operand() {
            Operand::Own(index) => layout.lists.get(index as usize),
            Operand::Shared(index) => layout.shared.get(index as usize),
            Operand::Compiled(_) => None,
        };
        let items = self.list_mut(list.operand());
        let fits = items.len() < LIST_ITEMS && declared.is_none_or(|var| var.admits(item));
        items.extend(fits.then_some(item));
        fits
    }

    /// Takes the first item of a list.
    pub fn pop<T: VarValue>(&mut self, list: ListVar<T>) -> Option<T> {
        self.list_mut(list.operand()).pop_front().map(T::from_value)
    }

    /// Empties a list.
    pub fn clear<T: VarValue>(&mut self, list: ListVar<T>) {
        self.list_mut(list.operand()).clear();
    }

    pub(crate) fn list(&self, operand: Operand) -> &VecDeque<Value> {
        match operand {
            Operand::Own(index) => &self.vars.lists[self.row][index as usize],
            Operand::Shared(index) => {
                &self.shared.as_ref().expect(HAS_GROUP).lists[&self.bindings.vars.shared[index as usize].key]
            }
            Operand::Compiled(index) => &self.bindings.constant_lists[index as usize],
        }
    }

    fn list_mut(&mut self, operand: Operand) -> &mut VecDeque<Value> {
        match operand {
            Operand::Own(index) => &mut self.vars.lists[self.row][index as usize],
            Operand::Shared(index) => {
                let key = &self.bindings.vars.shared[index as usize].key;
                self.shared.as_mut().and_then(|shared| shared.lists.get_mut(key)).expect(HAS_GROUP)
            }
            Operand::Compiled(_) => unreachable!("the checker gives a `ListVar` a var"),
        }
    }
}

/// A context as expressions read it.
struct Reader<'c, 't, 'a, 'w, H: Host>(&'c Context<'t, 'a, 'w, H>);

impl<H: Host> Inputs for Reader<'_, '_, '_, '_, H> {
    #[inline]
    fn var(&self, slot: Slot) -> Value {
        let cx = self.0;
        match slot {
            Slot::Own(index) => cx.vars.values[cx.row][index as usize],
            Slot::Shared(index) => {
                cx.shared.as_ref().expect(HAS_GROUP).values[&cx.bindings.vars.shared[index as usize].key]
            }
        }
    }

    fn list(&self, slot: Slot) -> &VecDeque<Value> {
        self.0.list(slot.into())
    }

    #[inline]
    fn fact(&self, index: usize, args: &[Value]) -> Value {
        self.0.bindings.facts[index](self.0.agent, self.0.world, args)
    }

    #[inline]
    fn time(&self) -> f64 {
        self.0.time()
    }
}
