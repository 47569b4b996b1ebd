//! The compiled form of an expression, and its evaluation for one agent.
//!
//! The code is a tree of nodes that are typed by their result, so `TypedNode<f64>` returns a plain `f64`.
//! An interpreter over `Value` would copy that enum, and check its tag, at every step.

use std::array::from_fn;
use std::convert::Infallible;
use std::fmt::Debug;
use std::sync::Arc;

use super::functions::{cross, distance, length, lerp, normalize};
use super::operators::{Arithmetic, Comparison};
use super::{Fault, Inputs, MOST_ARGS, Slot, equal, snap_to_whole};
use crate::columns::{ItemBuffer, Items, Plain};
use crate::{EntityId, Symbol, Value, ValueType};

pub(super) type Vector = [f32; 3];
pub(super) type Entity = Option<EntityId>;

/// A node of any type.
#[derive(Clone, Debug)]
pub(super) enum Code {
    Bool(TypedNode<bool>),
    Number(TypedNode<f64>),
    Vector(TypedNode<Vector>),
    Symbol(TypedNode<Symbol>),
    Entity(TypedNode<Entity>),
}

impl Code {
    /// Evaluates a value that leaves the expression, as its result or a fact's argument. A NaN raises a fault.
    pub(super) fn evaluate(&self, inputs: &impl Inputs) -> Value {
        inputs.fault().refuse_nan(self.raw(inputs))
    }

    /// Evaluates an intermediate value, which may be NaN.
    pub(super) fn raw(&self, inputs: &impl Inputs) -> Value {
        match self {
            Self::Bool(node) => node.get(inputs).into(),
            Self::Number(node) => node.get(inputs).into(),
            Self::Vector(node) => node.get(inputs).into(),
            Self::Symbol(node) => node.get(inputs).into(),
            Self::Entity(node) => node.get(inputs).into(),
        }
    }
}

/// A type that a node can return. Its default is the zero that evaluation continues with after a fault.
pub(super) trait NodeValue: Plain + PartialEq + Debug {
    /// The operations that give this type and no other.
    type Operation: Clone + Debug;

    fn run(operation: &Self::Operation, inputs: &impl Inputs) -> Self;
}

#[derive(Clone, Debug)]
pub(super) enum TypedNode<T: NodeValue> {
    Constant(T),
    Var(Slot),
    /// A fact without arguments.
    Fact(usize),
    Operation(Box<T::Operation>),
    Generic(Box<Generic<T>>),
}

impl<T: NodeValue> TypedNode<T> {
    /// Evaluates the node. This is inlined into each operation, so that simple operands, as in `health < 0.3`, cost
    /// no call. Debug builds do not inline it, because their stack frames would grow too large.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get(&self, inputs: &impl Inputs) -> T {
        match self {
            Self::Constant(value) => *value,
            Self::Var(slot) => inputs.var(*slot),
            Self::Fact(index) => T::from_value(inputs.fact(*index, &[])),
            Self::Operation(operation) => T::run(operation, inputs),
            Self::Generic(generic) => generic.run(inputs),
        }
    }
}

/// The operations that can give any type.
#[derive(Clone, Debug)]
pub(super) enum Generic<T: NodeValue> {
    Fact(usize, Box<[Code]>),
    Item(ListNode, TypedNode<f64>),
    It,
    /// A node that is the same for every item, and so is evaluated once for a column of them.
    Invariant(TypedNode<T>),
    Choice(Box<[(TypedNode<bool>, TypedNode<T>)]>, TypedNode<T>),
}

impl<T: NodeValue> Generic<T> {
    #[inline(never)]
    fn run(&self, inputs: &impl Inputs) -> T {
        match self {
            Self::Fact(index, args) => {
                let all = &mut [Value::Bool(false); MOST_ARGS];
                arguments(args, inputs, all)
                    .map_or_else(T::default, |all| T::from_value(inputs.fact(*index, all)))
            }
            Self::Item(list, index) => {
                let (items, index) = (list.items(inputs), snap_to_whole(index.get(inputs)));
                if index >= 0.0 && (index as usize) < items.len() {
                    return T::from_value(items.at(index as usize));
                }
                inputs.fault().raise(Fault::OutOfRange { index, items: items.len() });
                T::default()
            }
            Self::It => T::from_value(inputs.item()),
            Self::Invariant(node) => node.get(inputs),
            Self::Choice(branches, otherwise) => {
                let taken = branches.iter().find(|(condition, _)| condition.get(inputs));
                taken.map_or(otherwise, |(_, value)| value).get(inputs)
            }
        }
    }
}

/// Evaluates the arguments of a fact into `values`. Returns `None` after a fault.
#[inline(always)]
fn arguments<'v>(
    args: &[Code],
    inputs: &impl Inputs,
    values: &'v mut [Value; MOST_ARGS],
) -> Option<&'v [Value]> {
    for (value, arg) in values.iter_mut().zip(args) {
        *value = arg.evaluate(inputs);
    }
    (!inputs.fault().is_raised()).then_some(&values[..args.len()])
}

/// A node that gives a list.
#[derive(Clone, Debug)]
pub(super) enum ListNode {
    Constant(Arc<[Value]>),
    Var(Slot),
    /// A fact, with the type of its items.
    Fact(usize, Box<[Code]>, ValueType),
}

impl ListNode {
    #[inline]
    pub(super) fn items<'l>(&'l self, inputs: &'l impl Inputs) -> Items<'l> {
        match self {
            Self::Constant(items) => Items::Stored(items, &[]),
            Self::Var(slot) => inputs.list(*slot).into(),
            Self::Fact(index, args, holds) => Items::Computed(list_fact(*index, args, *holds, inputs)),
        }
    }
}

#[inline(never)]
fn list_fact(index: usize, args: &[Code], holds: ValueType, inputs: &impl Inputs) -> ItemBuffer {
    let mut items = ItemBuffer::new(holds);
    let all = &mut [Value::Bool(false); MOST_ARGS];
    if let Some(all) = arguments(args, inputs, all).filter(|_| inputs.spend_items(0)) {
        inputs.list_fact(index, all, &mut items);
        inputs.spend_items(items.as_slice().len());
    }
    items
}

#[derive(Clone, Debug)]
pub(super) enum BoolOperation {
    Numbers(TypedNode<f64>, Comparison, TypedNode<f64>),
    /// `==` or `!=`, here and in the next three variants. The flag is true for `==`.
    Bools([TypedNode<bool>; 2], bool),
    Vectors([TypedNode<Vector>; 2], bool),
    Symbols([TypedNode<Symbol>; 2], bool),
    Entities([TypedNode<Entity>; 2], bool),
    Not(TypedNode<bool>),
    All(Box<[TypedNode<bool>]>),
    Any(Box<[TypedNode<bool>]>),
    Contains(ListNode, Code),
}

impl NodeValue for bool {
    type Operation = BoolOperation;

    fn run(operation: &BoolOperation, inputs: &impl Inputs) -> bool {
        use BoolOperation::*;
        match operation {
            Numbers(a, comparison, b) => apart(|| comparison.holds(a.get(inputs), b.get(inputs))),
            Bools(sides, wanted) => are_equal(sides, *wanted, inputs),
            Vectors(sides, wanted) => are_equal(sides, *wanted, inputs),
            Symbols(sides, wanted) => are_equal(sides, *wanted, inputs),
            Entities(sides, wanted) => are_equal(sides, *wanted, inputs),
            Not(operand) => apart(|| !operand.get(inputs)),
            All(operands) => apart(|| operands.iter().all(|operand| operand.get(inputs))),
            Any(operands) => apart(|| operands.iter().any(|operand| operand.get(inputs))),
            Contains(list, wanted) => apart(|| {
                let (items, wanted) = (list.items(inputs), wanted.raw(inputs));
                inputs.spend_items(items.len()) && items.into_values().any(|item| equal(item, wanted))
            }),
        }
    }
}

/// Runs `work` in a function of its own, so that each operation pays only for its own stack frame.
#[inline(never)]
fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(never)]
fn are_equal<T: NodeValue>([a, b]: &[TypedNode<T>; 2], wanted: bool, inputs: &impl Inputs) -> bool {
    (a.get(inputs) == b.get(inputs)) == wanted
}

#[derive(Clone, Debug)]
pub(super) enum NumberOperation {
    Time,
    Count(ListNode),
    Claims(Code),
    Negate(TypedNode<f64>),
    Part(TypedNode<Vector>, usize),
    Chain(TypedNode<f64>, Box<[(Arithmetic, TypedNode<f64>)]>),
    One(fn(f64) -> f64, TypedNode<f64>),
    Two(fn(f64, f64) -> f64, [TypedNode<f64>; 2]),
    Three(fn(f64, f64, f64) -> f64, [TypedNode<f64>; 3]),
    Measure(fn(Vector, Vector) -> f64, [TypedNode<Vector>; 2]),
    Distance([TypedNode<Vector>; 2]),
    Length(TypedNode<Vector>),
}

impl NodeValue for f64 {
    type Operation = NumberOperation;

    fn run(operation: &NumberOperation, inputs: &impl Inputs) -> f64 {
        use NumberOperation::*;
        match operation {
            Time => inputs.time(),
            Count(list) => list.items(inputs).len() as f64,
            Claims(key) => inputs.claims(key.evaluate(inputs)).into(),
            Negate(a) => -a.get(inputs),
            Part(vector, axis) => vector.get(inputs)[*axis].into(),
            Chain(first, steps) => steps
                .iter()
                .fold(first.get(inputs), |so_far, (step, next)| step.apply(so_far, next.get(inputs))),
            One(function, a) => function(a.get(inputs)),
            Two(function, [a, b]) => function(a.get(inputs), b.get(inputs)),
            Three(function, [a, b, c]) => function(a.get(inputs), b.get(inputs), c.get(inputs)),
            Measure(function, [a, b]) => function(a.get(inputs), b.get(inputs)),
            Distance([a, b]) => distance(a.get(inputs), b.get(inputs)),
            Length(vector) => length(vector.get(inputs)),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum VectorOperation {
    Parts([TypedNode<f64>; 3]),
    Sum(TypedNode<Vector>, Box<[(Arithmetic, TypedNode<Vector>)]>),
    Scaled(TypedNode<Vector>, Box<[(Arithmetic, TypedNode<f64>)]>),
    Normalized(TypedNode<Vector>),
    Cross([TypedNode<Vector>; 2]),
    Lerp([TypedNode<Vector>; 2], TypedNode<f64>),
}

impl NodeValue for Vector {
    type Operation = VectorOperation;

    fn run(operation: &VectorOperation, inputs: &impl Inputs) -> Vector {
        use VectorOperation::*;
        match operation {
            Parts([x, y, z]) => [x.get(inputs) as f32, y.get(inputs) as f32, z.get(inputs) as f32],
            Sum(first, steps) => steps
                .iter()
                .fold(first.get(inputs), |so_far, (step, next)| step.join(so_far, next.get(inputs))),
            Scaled(first, steps) => {
                steps.iter().fold(first.get(inputs), |so_far, (step, by)| step.scale(so_far, by.get(inputs)))
            }
            Normalized(vector) => normalize(vector.get(inputs)),
            Cross([a, b]) => cross(a.get(inputs), b.get(inputs)),
            Lerp([a, b], t) => {
                let (a, b, t) = (a.get(inputs), b.get(inputs), t.get(inputs));
                from_fn(|axis| lerp(a[axis].into(), b[axis].into(), t) as f32)
            }
        }
    }
}

impl NodeValue for Symbol {
    type Operation = Infallible;

    fn run(operation: &Infallible, _: &impl Inputs) -> Self {
        match *operation {}
    }
}

impl NodeValue for Entity {
    type Operation = Infallible;

    fn run(operation: &Infallible, _: &impl Inputs) -> Self {
        match *operation {}
    }
}
