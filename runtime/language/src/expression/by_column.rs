//! Evaluates [`code`](super::code) for many rows at once, one operation at a time. The rows are the agents of a page,
//! or the items that one agent picks among.
//!
//! Evaluating row by row would dispatch on every operation again for each row. Here the dispatch is paid once.
//!
//! The results are the same as for each row alone, and no fact is computed that a row alone would skip: `&&`, `||`
//! and `?:` narrow the set of rows in place of short-circuiting. Arithmetic runs up to the last row, unwanted rows
//! included, so that the compiler can vectorise it. Rarer operations fall back to going row by row.

use super::code::{
    BoolOperation, Code, Generic, NodeValue, NumberOperation, TypedNode, Vector, VectorOperation,
};
use super::equality::MAX_TOLERANCE;
use super::functions::{distance, length, normalize};
use super::operators::{Arithmetic, Comparison, remainder};
use super::{Argument, ColumnInputs, Inputs, MOST_ARGS};
use crate::columns::{Numbers, PAGE_ROWS, Plain, Row, Rows};
use crate::{EntityId, Symbol};

/// An [`Argument`] whose type is known.
#[derive(Clone, Copy)]
enum Operand<'c, T> {
    Constant(T),
    Column(&'c [T]),
}

impl<'c, T: Plain> Operand<'c, T> {
    /// Returns `None` for a var that is not stored as a slice.
    #[inline(always)]
    fn of(argument: Argument<'c>) -> Option<Self> {
        Some(match argument {
            Argument::Constant(value) => Self::Constant(T::from_value(value)),
            Argument::Column(column) => Self::Column(T::typed(column)),
            Argument::Var(column) => Self::Column(T::typed(column.as_slice()?)),
        })
    }

    #[inline(always)]
    fn untyped(self) -> Argument<'c> {
        match self {
            Self::Constant(value) => Argument::Constant(value.into()),
            Self::Column(all) => Argument::Column(T::untyped(all)),
        }
    }

    #[inline(always)]
    fn at(self, row: usize) -> T {
        match self {
            Self::Constant(value) => value,
            Self::Column(all) => all[row],
        }
    }
}

type Column<T> = [T; PAGE_ROWS];

/// Writes `value(row)` to each of `rows` in `out`.
#[inline(always)]
fn write<T>(out: &mut Column<T>, rows: Rows, value: impl Fn(usize) -> T) {
    rows.into_iter().for_each(|row| out[row.index()] = value(row.index()));
}

/// Replaces each of `rows` in `out` with `value(old, row)`.
#[inline(always)]
fn update<T: Copy>(out: &mut Column<T>, rows: Rows, value: impl Fn(T, usize) -> T) {
    rows.into_iter().for_each(|row| out[row.index()] = value(out[row.index()], row.index()));
}

/// A type whose operations may be evaluated by column.
pub(super) trait ByColumn: NodeValue {
    /// Writes the result to `out` for `rows`. Returns false if the operation must be evaluated row by row.
    fn fill(_: &Self::Operation, _: &impl ColumnInputs, _: Rows, _: &mut Column<Self>) -> bool {
        false
    }
}

impl ByColumn for bool {}
impl ByColumn for Symbol {}
impl ByColumn for Option<EntityId> {}

impl<T: ByColumn> TypedNode<T> {
    /// Returns the node's values, if they need no room of their own.
    #[inline(always)]
    fn borrowed<'n>(&self, inputs: &'n impl ColumnInputs, rows: Rows) -> Option<Operand<'n, T>> {
        match self {
            Self::Constant(value) => Some(Operand::Constant(*value)),
            Self::Var(slot) => Operand::of(inputs.var(*slot)),
            Self::Generic(generic) => match &**generic {
                Generic::It => Operand::of(inputs.item()),
                Generic::Invariant(node) => Some(Operand::Constant(node.once(inputs, rows))),
                _ => None,
            },
            _ => None,
        }
    }

    /// Evaluates a node that is the same in all `rows`, unless there are none.
    #[inline(never)]
    fn once(&self, inputs: &impl ColumnInputs, rows: Rows) -> T {
        rows.into_iter().next().map_or_else(T::default, |row| self.get(&inputs.row(row)))
    }

    /// Returns the node's values in `rows`. They are computed into `spare` only if they cannot be borrowed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn operand<'n>(
        &self,
        inputs: &'n impl ColumnInputs,
        rows: Rows,
        spare: &'n mut Option<Column<T>>,
    ) -> Operand<'n, T> {
        if let Some(operand) = self.borrowed(inputs, rows) {
            return operand;
        }
        let out = blank(spare);
        self.compute(inputs, rows, out);
        Operand::Column(&out[..rows.end()])
    }

    /// Writes the node's value to `out` for `rows`. The other rows of `out` are left with arbitrary values.
    pub(super) fn fill(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Column<T>) {
        match self.borrowed(inputs, rows) {
            Some(operand) => operand.copy_to(out, rows),
            None => self.compute(inputs, rows, out),
        }
    }

    /// Does the work of [`fill`](Self::fill) for a node that cannot be borrowed.
    fn compute(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Column<T>) {
        let whole = match self {
            Self::Fact(index) => {
                inputs.fact(*index, &[], rows, T::untyped_mut(out));
                true
            }
            Self::Operation(operation) => T::fill(operation, inputs, rows, out),
            Self::Generic(generic) => generic.fill(inputs, rows, out),
            Self::Constant(_) | Self::Var(_) => false,
        };
        if !whole {
            write(out, rows, |row| self.get(&inputs.row(Row::of(row as u32))));
        }
    }

    /// Calls `then` with the node's values as an argument of a fact, unless there is a fault.
    #[inline(never)]
    fn with_argument(&self, inputs: &impl ColumnInputs, rows: Rows, then: &mut dyn FnMut(&Argument)) {
        let spare = &mut None;
        let argument = match self {
            Self::Var(slot) => inputs.var(*slot),
            _ => self.operand(inputs, rows, spare).untyped(),
        };
        argument.refuse_nan(rows, inputs.fault());
        if !inputs.fault().is_raised() {
            then(&argument);
        }
    }
}

/// This is a function of its own so that a debug build keeps its temporary array out of the recursive frames.
#[inline]
fn blank<T: Plain>(spare: &mut Option<Column<T>>) -> &mut Column<T> {
    spare.insert([T::default(); PAGE_ROWS])
}

impl<T: Plain> Operand<'_, T> {
    #[inline]
    fn copy_to(self, out: &mut Column<T>, rows: Rows) {
        match self {
            Self::Constant(value) => out[..rows.end()].fill(value),
            Self::Column(all) => out[..rows.end()].copy_from_slice(&all[..rows.end()]),
        }
    }
}

/// Evaluates `args`, and calls `then` with them after the `earlier` arguments, unless there is a fault. Each argument
/// is held in a frame of its own, so the stack has room only for those that exist.
fn with_arguments(
    earlier: &[Argument],
    args: &[Code],
    (inputs, rows): (&impl ColumnInputs, Rows),
    then: &mut dyn FnMut(&[Argument]),
) {
    let [first, later @ ..] = args else { return then(earlier) };
    let next = &mut |argument: &Argument| {
        if earlier.is_empty() && later.is_empty() {
            return then(std::slice::from_ref(argument));
        }
        let mut all = [*argument; MOST_ARGS];
        all[..earlier.len()].copy_from_slice(earlier);
        with_arguments(&all[..=earlier.len()], later, (inputs, rows), then);
    };
    match first {
        Code::Bool(node) => node.with_argument(inputs, rows, next),
        Code::Number(node) => node.with_argument(inputs, rows, next),
        Code::Vector(node) => node.with_argument(inputs, rows, next),
        Code::Symbol(node) => node.with_argument(inputs, rows, next),
        Code::Entity(node) => node.with_argument(inputs, rows, next),
    }
}

impl<T: ByColumn> Generic<T> {
    /// Writes the result to `out` for `rows`. Returns false if the operation must be evaluated row by row.
    fn fill(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Column<T>) -> bool {
        match self {
            Self::Fact(index, args) => with_arguments(&[], args, (inputs, rows), &mut |args| {
                inputs.fact(*index, args, rows, T::untyped_mut(out));
            }),
            Self::Choice(branches, otherwise) => {
                let mut left = rows;
                for (condition, value) in branches {
                    let taken = condition.holding(inputs, left);
                    value.fill_only(inputs, taken, out);
                    left -= taken;
                }
                otherwise.fill_only(inputs, left, out);
            }
            _ => return false,
        }
        true
    }
}

impl<T: ByColumn> TypedNode<T> {
    /// Writes `rows` of `out`, and leaves the other rows as they are.
    #[inline(never)]
    fn fill_only(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Column<T>) {
        if !rows.is_empty() {
            let spare = &mut None;
            let value = self.operand(inputs, rows, spare);
            write(out, rows, |row| value.at(row));
        }
    }
}

impl TypedNode<bool> {
    /// Returns the subset of `rows` in which the node is true.
    pub(super) fn holding(&self, inputs: &impl ColumnInputs, rows: Rows) -> Rows {
        let whole = match self {
            _ if rows.is_empty() => Some(rows),
            Self::Fact(index) => Some(inputs.fact_holding(*index, &[], rows)),
            Self::Operation(operation) => operation.holding(inputs, rows),
            Self::Generic(generic) if let Generic::Fact(index, args) = &**generic => {
                let mut holding = Rows::NONE;
                with_arguments(&[], args, (inputs, rows), &mut |args| {
                    holding = inputs.fact_holding(*index, args, rows);
                });
                Some(holding)
            }
            _ => self.borrowed(inputs, rows).map(|holds| rows.keep(|row| holds.at(row.index()))),
        };
        whole.unwrap_or_else(|| rows.keep(|row| self.get(&inputs.row(row))))
    }
}

impl BoolOperation {
    /// Returns the subset of `rows` in which the operation is true, or `None` if it must be evaluated row by row.
    fn holding(&self, inputs: &impl ColumnInputs, rows: Rows) -> Option<Rows> {
        let if_equal = |equal: Rows, is_wanted: bool| if is_wanted { equal } else { rows - equal };
        Some(match self {
            Self::Numbers(a, comparison, b) => compared(a, *comparison, b, inputs, rows),
            Self::Symbols(sides, is_wanted) => if_equal(equal(sides, inputs, rows), *is_wanted),
            Self::Entities(sides, is_wanted) => if_equal(equal(sides, inputs, rows), *is_wanted),
            Self::Not(operand) => rows - operand.holding(inputs, rows),
            Self::All(operands) => operands.iter().fold(rows, |left, operand| operand.holding(inputs, left)),
            Self::Any(operands) => {
                rows - operands.iter().fold(rows, |left, operand| left - operand.holding(inputs, left))
            }
            _ => return None,
        })
    }
}

#[inline(never)]
fn equal<T: ByColumn>([a, b]: &[TypedNode<T>; 2], inputs: &impl ColumnInputs, rows: Rows) -> Rows {
    if let (TypedNode::Var(slot), TypedNode::Constant(value)) = (a, b)
        && let Argument::Var(column) = inputs.var(*slot)
    {
        return column.equal_to((*value).into(), rows);
    }
    let (left, right) = (&mut None, &mut None);
    let (a, b) = (a.operand(inputs, rows, left), b.operand(inputs, rows, right));
    rows.keep(|row| a.at(row.index()) == b.at(row.index()))
}

#[inline(never)]
fn compared(
    a: &TypedNode<f64>,
    comparison: Comparison,
    b: &TypedNode<f64>,
    inputs: &impl ColumnInputs,
    rows: Rows,
) -> Rows {
    let (left, right) = (&mut None, &mut None);
    comparison.holding(a.operand(inputs, rows, left), b.operand(inputs, rows, right), rows)
}

impl ByColumn for f64 {
    fn fill(operation: &NumberOperation, inputs: &impl ColumnInputs, rows: Rows, out: &mut Numbers) -> bool {
        use NumberOperation::*;
        let (second, third) = (&mut None, &mut None);
        match operation {
            Time => return Operand::of(inputs.time()).map(|time| time.copy_to(out, rows)).is_some(),
            Negate(a) => {
                a.fill(inputs, rows, out);
                out[..rows.end()].iter_mut().for_each(|number| *number = -*number);
            }
            Chain(first, steps) => {
                first.fill(inputs, rows, out);
                for (step, next) in steps {
                    step.apply_to(out, next.operand(inputs, rows, second), rows);
                }
            }
            One(function, a) => {
                a.fill(inputs, rows, out);
                update(out, rows, |a, _| function(a));
            }
            Two(function, [a, b]) => {
                a.fill(inputs, rows, out);
                let b = b.operand(inputs, rows, second);
                update(out, rows, |a, row| function(a, b.at(row)));
            }
            Three(function, [a, b, c]) => {
                a.fill(inputs, rows, out);
                let (b, c) = (b.operand(inputs, rows, second), c.operand(inputs, rows, third));
                update(out, rows, |a, row| function(a, b.at(row), c.at(row)));
            }
            Part(vector, axis) => measure_one(vector, inputs, rows, out, |vector| vector[*axis].into()),
            Length(vector) => measure_one(vector, inputs, rows, out, length),
            Distance(sides) => measure_two(sides, inputs, rows, out, distance),
            Measure(function, sides) => measure_two(sides, inputs, rows, out, function),
            Claims(key) => with_arguments(&[], std::slice::from_ref(key), (inputs, rows), &mut |key| {
                for row in rows {
                    out[row.index()] = inputs.row(row).claims(key[0].get(row)).into();
                }
            }),
            Count(_) => return false,
        }
        true
    }
}

#[inline(never)]
fn measure_one(
    vector: &TypedNode<Vector>,
    inputs: &impl ColumnInputs,
    rows: Rows,
    out: &mut Numbers,
    measure: impl Fn(Vector) -> f64,
) {
    let spare = &mut None;
    let vector = vector.operand(inputs, rows, spare);
    write(out, rows, |row| measure(vector.at(row)));
}

#[inline(never)]
fn measure_two(
    [a, b]: &[TypedNode<Vector>; 2],
    inputs: &impl ColumnInputs,
    rows: Rows,
    out: &mut Numbers,
    measure: impl Fn(Vector, Vector) -> f64,
) {
    let (left, right) = (&mut None, &mut None);
    let (a, b) = (a.operand(inputs, rows, left), b.operand(inputs, rows, right));
    match (a, b) {
        (Operand::Constant(a), Operand::Column(b)) => write(out, rows, |row| measure(a, b[row])),
        _ => write(out, rows, |row| measure(a.at(row), b.at(row))),
    }
}

impl ByColumn for Vector {
    fn fill(
        operation: &VectorOperation,
        inputs: &impl ColumnInputs,
        rows: Rows,
        out: &mut Column<Self>,
    ) -> bool {
        match operation {
            VectorOperation::Sum(first, steps) => {
                first.fill(inputs, rows, out);
                let spare = &mut None;
                for (step, next) in steps {
                    let next = next.operand(inputs, rows, spare);
                    update(out, rows, |so_far, row| step.join(so_far, next.at(row)));
                }
            }
            VectorOperation::Scaled(first, steps) => {
                first.fill(inputs, rows, out);
                let spare = &mut None;
                for (step, factor) in steps {
                    let factor = factor.operand(inputs, rows, spare);
                    update(out, rows, |so_far, row| step.scale(so_far, factor.at(row)));
                }
            }
            VectorOperation::Normalized(vector) => {
                vector.fill(inputs, rows, out);
                update(out, rows, |vector, _| normalize(vector));
            }
            _ => return false,
        }
        true
    }
}

impl Arithmetic {
    fn apply_to(self, out: &mut Numbers, next: Operand<f64>, rows: Rows) {
        #[inline(always)]
        fn each(out: &mut [f64], next: Operand<f64>, apply: impl Fn(f64, f64) -> f64) {
            match next {
                Operand::Constant(b) => out.iter_mut().for_each(|a| *a = apply(*a, b)),
                Operand::Column(all) => std::iter::zip(out, all).for_each(|(a, &b)| *a = apply(*a, b)),
            }
        }
        let end = rows.end();
        match self {
            Self::Add => each(&mut out[..end], next, |a, b| a + b),
            Self::Subtract => each(&mut out[..end], next, |a, b| a - b),
            Self::Multiply => each(&mut out[..end], next, |a, b| a * b),
            Self::Divide => each(&mut out[..end], next, |a, b| a / b),
            Self::Remainder => update(out, rows, |a, row| remainder(a, next.at(row))),
        }
    }
}

impl Comparison {
    fn holding(self, a: Operand<f64>, b: Operand<f64>, rows: Rows) -> Rows {
        let one_by_one = |rows: Rows| rows.keep(|row| self.holds(a.at(row.index()), b.at(row.index())));
        if !rows.is_dense() {
            return one_by_one(rows);
        }
        // The gap decides numbers that are the same, or at least `MAX_TOLERANCE` apart. Only the rare others, and NaNs,
        // need the exact test.
        let sides = |gap: f64| [gap <= -MAX_TOLERANCE, gap == 0.0, gap >= MAX_TOLERANCE];
        let [below, same, above] = if let (Operand::Column(a), Operand::Constant(b)) = (a, b) {
            Rows::passing(a, |a| sides(a - b))
        } else {
            let gaps = &mut [0.0; PAGE_ROWS];
            a.copy_to(gaps, rows);
            Arithmetic::Subtract.apply_to(gaps, b, rows);
            Rows::passing(&gaps[..rows.end()], sides)
        };
        let (below, same, above) = (below & rows, same & rows, above & rows);
        let holding = match self {
            Self::LESS => below,
            Self::AT_MOST => below | same,
            Self::EQUAL => same,
            Self::AT_LEAST => same | above,
            Self::GREATER => above,
            _ => below | above,
        };
        holding | one_by_one(rows - below - same - above)
    }
}
