//! Reading a setting for each item of a list, with the item as `it`.
//!
//! The items are read as the rows of a column, up to 64 at once. After a fault they are read again one by one, to name
//! the item that has it.

use sortie_language::columns::ValueSlice;
use sortie_language::expression::{Expression, Fault, FaultSlot, ShortValue};

use super::reader::{RecordingReader, RowReader};
use super::{ColumnReader, Context, RowsAre};
use crate::storage::{Numbers, Rows};
use crate::{Host, Input, Value};

impl<H: Host> Context<'_, '_, '_, H> {
    /// Returns the `rows` of `items` for which `when` is true. After a fault there are none.
    #[inline]
    pub(crate) fn items_holding(&self, when: Input<bool>, items: ValueSlice, rows: Rows) -> Rows {
        match self.of_item(when) {
            Some(when) => self.by_item(when, items, rows, |inputs| when.holding(inputs, rows)),
            None if self.read_quietly(when) => rows,
            None => Rows::NONE,
        }
    }

    /// Evaluates `number` into `out` for the `rows` of `items`.
    #[inline]
    pub(crate) fn item_numbers(&self, number: Input<f64>, items: ValueSlice, rows: Rows, out: &mut Numbers) {
        match self.of_item(number) {
            Some(number) => self.by_item(number, items, rows, |inputs| number.numbers(inputs, rows, out)),
            None => out.fill(self.read_quietly(number)),
        }
    }

    /// Returns the expression behind `input` with the values that it reads for `item`.
    pub(crate) fn explain_for_item<T>(&self, input: Input<T>, item: Value) -> Option<String> {
        let expression = self.bindings.expression(input)?;
        Some(self.with_item(item, |reader| expression.explain(&RecordingReader(reader))))
    }

    /// Returns the expression behind `input`, if it differs from item to item.
    #[inline]
    fn of_item<T>(&self, input: Input<T>) -> Option<&Expression> {
        self.bindings.expression(input).filter(|expression| expression.reads_item())
    }

    fn with_item<T>(&self, item: Value, read: impl FnOnce(&RowReader<H>) -> T) -> T {
        self.with_reader(|reader| read(&RowReader { item, ..*reader }))
    }

    #[inline]
    fn by_item<T: Default>(
        &self,
        expression: &Expression,
        items: ValueSlice,
        rows: Rows,
        read: impl FnOnce(&ColumnReader<H>) -> Result<T, Fault>,
    ) -> T {
        let fault = &FaultSlot::default();
        let inputs =
            ColumnReader { page: self.page_inputs(fault), rows: RowsAre::Items(items, self.agent, self.row) };
        read(&inputs).unwrap_or_else(|fault| {
            self.data.raise_fault(self.row, || self.describe_fault(fault, expression, items, rows));
            T::default()
        })
    }

    #[cold]
    fn describe_fault(&self, fault: Fault, expression: &Expression, items: ValueSlice, rows: Rows) -> String {
        let first = rows.into_iter().map(|row| items.get(row.index(), None)).find_map(|item| {
            self.with_item(item, |reader| {
                let fault = expression.evaluate(reader).err()?;
                let explained = expression.explain(&RecordingReader(reader));
                Some(format!("{fault}, in `{explained}` where `it` is {}", ShortValue(Some(item))))
            })
        });
        // Only a fact that answers differently the second time has no item to blame.
        first.unwrap_or_else(|| fault.to_string())
    }
}
