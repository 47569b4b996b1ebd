//! Evaluates [`code`](super::code) for many rows at once, one operation at a time.
//!
//! Evaluating row by row would dispatch on every operation again for each row. Here the dispatch is paid once.
//!
//! The results, and the facts that are computed, are the same as for each row alone: `&&`, `||` and `?:` narrow the
//! set of rows in place of short-circuiting. Arithmetic runs over the whole page, unwanted rows included, so that
//! the compiler can vectorise it. Rarer operations fall back to going row by row.

use super::code::{BoolOperation, Code, Generic, NodeValue, NumberOperation, TypedNode};
use super::equality::MAX_TOLERANCE;
use super::operators::{Arithmetic, Comparison, remainder};
use super::{FaultSlot, Inputs, MOST_ARGS, Slot};
use crate::columns::{Numbers, PAGE_ROWS, Row, Rows, ValueColumn};
use crate::{Value, VarValue};

/// The values that an expression reads, for many rows.
pub trait ColumnInputs {
    /// Returns the column of the var in `slot`.
    fn column(&self, slot: Slot) -> &ValueColumn;

    /// Returns each row's clock, in seconds.
    fn clocks(&self) -> &Numbers;

    /// Computes a fact that is a number, for `rows`.
    fn fact_numbers(&self, index: usize, args: &[Argument], rows: Rows, out: &mut Numbers);

    /// Computes a fact that is a bool, and returns the subset of `rows` in which it is true.
    fn fact_holding(&self, index: usize, args: &[Argument], rows: Rows) -> Rows;

    /// Returns the inputs of a single row, for operations that go row by row.
    fn row(&self, row: Row) -> impl Inputs;

    /// Returns the slot that records a fault in any row. The inputs from [`row`](Self::row) must use the same slot.
    fn fault(&self) -> &FaultSlot;
}

/// An argument of a fact, for many rows.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'c> {
    /// A value that is the same in every row.
    Constant(Value),
    /// A var.
    Var(&'c ValueColumn),
}

impl Argument<'_> {
    /// Returns the argument's value in `row`.
    #[inline(always)]
    pub fn get<T: VarValue>(&self, row: Row) -> T {
        match self {
            Self::Constant(value) => T::from_value(*value),
            Self::Var(column) => T::from_value(column.get(row, T::TYPE)),
        }
    }
}

/// Returns the arguments of a fact, padded at the end. Returns `None` unless each is a constant or a var with no NaN.
fn arguments<'c>(args: &[Code], inputs: &'c impl ColumnInputs) -> Option<[Argument<'c>; MOST_ARGS]> {
    let mut all = [Argument::Constant(Value::Bool(false)); MOST_ARGS];
    for (argument, code) in all.iter_mut().zip(args) {
        *argument = match code {
            Code::Bool(node) => node.argument(inputs),
            Code::Number(node) => node.argument(inputs),
            Code::Vector(node) => node.argument(inputs),
            Code::Symbol(node) => node.argument(inputs),
            Code::Entity(node) => node.argument(inputs),
        }?;
    }
    Some(all)
}

impl<T: NodeValue> TypedNode<T> {
    fn argument<'c>(&self, inputs: &'c impl ColumnInputs) -> Option<Argument<'c>> {
        match self {
            Self::Constant(value) => {
                Some((*value).into()).filter(|value| !value.is_nan()).map(Argument::Constant)
            }
            Self::Var(slot) => {
                Some(inputs.column(*slot)).filter(|column| !column.has_nan()).map(Argument::Var)
            }
            _ => None,
        }
    }
}

impl TypedNode<bool> {
    /// Returns the subset of `rows` in which the node is true.
    pub(super) fn holding(&self, inputs: &impl ColumnInputs, rows: Rows) -> Rows {
        let whole = match self {
            _ if rows.is_empty() => Some(rows),
            Self::Constant(holds) => Some(if *holds { rows } else { Rows::NONE }),
            Self::Var(slot) => Some(inputs.column(*slot).equal_to(Value::Bool(true), rows)),
            Self::Fact(index) => Some(inputs.fact_holding(*index, &[], rows)),
            Self::Operation(operation) => operation.holding(inputs, rows),
            Self::Generic(generic) => match &**generic {
                Generic::Fact(index, args) => {
                    arguments(args, inputs).map(|all| inputs.fact_holding(*index, &all[..args.len()], rows))
                }
                _ => None,
            },
        };
        whole.unwrap_or_else(|| rows.keep(|row| self.get(&inputs.row(row))))
    }
}

impl BoolOperation {
    /// Returns the subset of `rows` in which the operation is true, or `None` if it must be evaluated row by row.
    fn holding(&self, inputs: &impl ColumnInputs, rows: Rows) -> Option<Rows> {
        let if_equal = |slot: Slot, value: Value, is_wanted: bool| {
            let equal = inputs.column(slot).equal_to(value, rows);
            if is_wanted { equal } else { rows - equal }
        };
        Some(match self {
            Self::VarAgainst(slot, comparison, bound) => {
                compared(&TypedNode::Var(*slot), *comparison, &TypedNode::Constant(*bound), inputs, rows)
            }
            Self::FactAgainst(index, comparison, bound) => {
                compared(&TypedNode::Fact(*index), *comparison, &TypedNode::Constant(*bound), inputs, rows)
            }
            Self::Numbers(a, comparison, b) => compared(a, *comparison, b, inputs, rows),
            Self::Symbols([TypedNode::Var(slot), TypedNode::Constant(word)], is_wanted) => {
                if_equal(*slot, (*word).into(), *is_wanted)
            }
            Self::Entities([TypedNode::Var(slot), TypedNode::Constant(id)], is_wanted) => {
                if_equal(*slot, (*id).into(), *is_wanted)
            }
            Self::Not(operand) => rows - operand.holding(inputs, rows),
            Self::All(operands) => operands.iter().fold(rows, |left, operand| operand.holding(inputs, left)),
            Self::Any(operands) => {
                rows - operands.iter().fold(rows, |left, operand| left - operand.holding(inputs, left))
            }
            _ => return None,
        })
    }
}

fn compared(
    a: &TypedNode<f64>,
    comparison: Comparison,
    b: &TypedNode<f64>,
    inputs: &impl ColumnInputs,
    rows: Rows,
) -> Rows {
    let (mut left, mut right) = ([0.0; PAGE_ROWS], [0.0; PAGE_ROWS]);
    comparison.holding(a.numbers(inputs, rows, &mut left), b.numbers(inputs, rows, &mut right), rows)
}

impl TypedNode<f64> {
    /// Returns the node's value in `rows`. A var's full column is borrowed, and anything else is computed into `spare`.
    #[inline]
    fn numbers<'n>(&self, inputs: &'n impl ColumnInputs, rows: Rows, spare: &'n mut Numbers) -> &'n Numbers {
        if let Self::Var(slot) = self
            && let ValueColumn::Number(all) = inputs.column(*slot)
            && let Some(all) = all.as_array()
        {
            return all;
        }
        self.fill(inputs, rows, spare);
        spare
    }

    /// Writes the node's value to `out` for `rows`. The other rows of `out` are left with arbitrary values.
    pub(super) fn fill(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Numbers) {
        let whole = match self {
            Self::Constant(value) => {
                out.fill(*value);
                true
            }
            Self::Var(slot) if let ValueColumn::Number(all) = inputs.column(*slot) => {
                out[..all.len()].copy_from_slice(all);
                true
            }
            Self::Var(_) => false,
            Self::Fact(index) => {
                inputs.fact_numbers(*index, &[], rows, out);
                true
            }
            Self::Operation(operation) => operation.fill(inputs, rows, out),
            Self::Generic(generic) => generic.fill(inputs, rows, out),
        };
        if !whole {
            rows.into_iter().for_each(|row| out[row.index()] = self.get(&inputs.row(row)));
        }
    }
}

impl NumberOperation {
    /// Writes the result to `out` for `rows`. Returns false if the operation must be evaluated row by row.
    fn fill(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Numbers) -> bool {
        let (each, spare) = (rows.into_iter().map(Row::index), || [0.0; PAGE_ROWS]);
        match self {
            Self::Time => *out = *inputs.clocks(),
            Self::Chain(first, steps) => {
                first.fill(inputs, rows, out);
                let spare = &mut spare();
                steps
                    .iter()
                    .for_each(|(step, next)| step.apply_to(out, next.numbers(inputs, rows, spare), rows));
            }
            Self::One(function, a) => {
                a.fill(inputs, rows, out);
                each.for_each(|row| out[row] = function(out[row]));
            }
            Self::Two(function, [a, b]) => {
                a.fill(inputs, rows, out);
                let spare = &mut spare();
                let b = b.numbers(inputs, rows, spare);
                each.for_each(|row| out[row] = function(out[row], b[row]));
            }
            Self::Three(function, [a, b, c]) => {
                a.fill(inputs, rows, out);
                let [second, third] = &mut [spare(), spare()];
                let (b, c) = (b.numbers(inputs, rows, second), c.numbers(inputs, rows, third));
                each.for_each(|row| out[row] = function(out[row], b[row], c[row]));
            }
            _ => return false,
        }
        true
    }
}

impl Generic<f64> {
    /// Writes the result to `out` for `rows`. Returns false if the operation must be evaluated row by row.
    fn fill(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Numbers) -> bool {
        match self {
            Self::Fact(index, args) if let Some(all) = arguments(args, inputs) => {
                inputs.fact_numbers(*index, &all[..args.len()], rows, out);
            }
            Self::Choice(branches, otherwise) => {
                let (mut left, spare) = (rows, &mut [0.0; PAGE_ROWS]);
                let mut take = |value: &TypedNode<f64>, rows: Rows| {
                    let numbers = value.numbers(inputs, rows, spare);
                    rows.into_iter().for_each(|row| out[row.index()] = numbers[row.index()]);
                };
                for (condition, value) in branches {
                    let taken = condition.holding(inputs, left);
                    take(value, taken);
                    left -= taken;
                }
                take(otherwise, left);
            }
            _ => return false,
        }
        true
    }
}

impl Arithmetic {
    fn apply_to(self, out: &mut Numbers, next: &Numbers, rows: Rows) {
        let pairs = std::iter::zip(&mut *out, next);
        match self {
            Self::Add => pairs.for_each(|(a, b)| *a += b),
            Self::Subtract => pairs.for_each(|(a, b)| *a -= b),
            Self::Multiply => pairs.for_each(|(a, b)| *a *= b),
            Self::Divide => pairs.for_each(|(a, b)| *a /= b),
            Self::Remainder => {
                rows.into_iter().map(Row::index).for_each(|row| out[row] = remainder(out[row], next[row]))
            }
        }
    }
}

impl Comparison {
    fn holding(self, a: &Numbers, b: &Numbers, rows: Rows) -> Rows {
        let one_by_one = |rows: Rows| rows.keep(|row| self.holds(a[row.index()], b[row.index()]));
        if !rows.is_dense() {
            return one_by_one(rows);
        }
        // Numbers at least `MAX_TOLERANCE` apart are decided in bulk. Only closer pairs and NaNs need the exact test.
        let below = rows & Rows::where_true(|row| b[row] - a[row] >= MAX_TOLERANCE);
        let above = rows & Rows::where_true(|row| a[row] - b[row] >= MAX_TOLERANCE);
        let apart = match self {
            Self::LESS | Self::AT_MOST => below,
            Self::GREATER | Self::AT_LEAST => above,
            Self::EQUAL => Rows::NONE,
            _ => below | above,
        };
        apart | one_by_one(rows - below - above)
    }
}
