//! Compiles checked terms to the typed nodes of `code.rs`, and folds constants.
//!
//! A constant part is folded by running its node, so folding always agrees with evaluation. A part that faults is
//! left unfolded, since it may be in a branch that is never taken. `check_constants` reports those that can be
//! reached.

use std::collections::VecDeque;

use super::code::{
    BoolOperation, Code, Entity, Generic, ListNode, NodeValue, NumberOperation, TypedNode, Vector,
    VectorOperation,
};
use super::functions::Body;
use super::operators::{Arithmetic, Comparison};
use super::term::{List, Op, Term};
use super::{BoxedError, Fault, FaultSlot, Inputs, Slot, mistake};
use crate::columns::ItemBuffer;
use crate::{Symbol, Value, ValueType, VarValue};

pub(super) fn code(term: &Term) -> Code {
    match term.value_type {
        ValueType::Bool => Code::Bool(node(term)),
        ValueType::Number => Code::Number(node(term)),
        ValueType::Vector => Code::Vector(node(term)),
        ValueType::Symbol => Code::Symbol(node(term)),
        ValueType::Entity => Code::Entity(node(term)),
    }
}

pub(super) fn list(term: &Term) -> ListNode {
    match &term.op {
        Op::List(List::Param(items)) => ListNode::Constant(items.clone()),
        Op::List(List::Var(slot)) => ListNode::Var(*slot),
        Op::List(List::Fact(index)) => {
            ListNode::Fact(*index, term.args.iter().map(code).collect(), term.value_type)
        }
        _ => mistyped(term),
    }
}

/// Marks the largest parts of `term` that do not read `it`, so that they are evaluated once and not for each item.
pub(super) fn mark_invariants(term: &mut Term) {
    if term.reads_item || term.is_list() {
        term.args.iter_mut().for_each(mark_invariants);
    } else if !term.is_constant {
        *term = *Term::new(Op::Invariant, vec![term.clone()], term.value_type, "", term.span);
    }
}

/// Returns the value of `term`, if it is constant and meets no fault.
pub(super) fn constant(term: &Term) -> Option<Value> {
    let inputs = NoInputs::default();
    (term.is_constant && !term.is_list())
        .then(|| code(term).evaluate(&inputs))
        .and_then(|value| inputs.0.finish(value).ok())
}

/// Finds a fault in the constant parts of `term`, except in branches that a constant condition rules out.
/// `is_output` says whether the value of `term` leaves the expression, where a NaN is a fault.
pub(super) fn check_constants(term: &Term, is_output: bool) -> Result<(), BoxedError> {
    if term.is_constant && !term.is_list() {
        let (code, inputs) = (code(term), NoInputs::default());
        let value = if is_output { code.evaluate(&inputs) } else { code.raw(&inputs) };
        return inputs.0.finish(value).map(drop).map_err(|fault| {
            let help = match fault {
                Fault::OutOfRange { .. } => "items count from 0; guard it with `count(list) > index`",
                _ => "look for `0 / 0`, or the root of a negative number",
            };
            mistake(term.span, fault.to_string(), help)
        });
    }
    match term.op {
        Op::All | Op::Any => {
            for arg in &term.args {
                check_constants(arg, false)?;
                if constant(arg) == Some(Value::Bool(term.op == Op::Any)) {
                    break;
                }
            }
        }
        Op::Choice => {
            for branch in term.args.chunks(2) {
                let [condition, result] = branch else { return check_constants(&branch[0], is_output) };
                check_constants(condition, false)?;
                match constant(condition) {
                    Some(Value::Bool(true)) => return check_constants(result, is_output),
                    Some(_) => {}
                    None => check_constants(result, is_output)?,
                }
            }
        }
        _ => {
            let is_passed_on = matches!(term.op, Op::Fact(_) | Op::List(_) | Op::Claims);
            term.args.iter().try_for_each(|arg| check_constants(arg, is_passed_on))?;
        }
    }
    Ok(())
}

fn node<T: Lower>(term: &Term) -> TypedNode<T> {
    let node = match &term.op {
        Op::Literal(value) | Op::Param(value) => TypedNode::Constant(T::from_value(*value)),
        Op::Var(slot) => TypedNode::Var(*slot),
        Op::Fact(index) if term.args.is_empty() => TypedNode::Fact(*index),
        Op::Fact(_) | Op::Item | Op::It | Op::Invariant | Op::Choice => {
            TypedNode::Generic(Box::new(generic(term)))
        }
        _ => TypedNode::Operation(Box::new(T::operation(term))),
    };
    let inputs = NoInputs::default();
    // A constant that faults is left unfolded, so that it raises the fault only if it is reached.
    let folded = term.is_constant.then(|| node.get(&inputs)).and_then(|value| inputs.0.finish(value).ok());
    folded.map_or(node, TypedNode::Constant)
}

fn nodes<T: Lower, const N: usize>(terms: &[Term]) -> [TypedNode<T>; N] {
    std::array::from_fn(|index| node(&terms[index]))
}

fn generic<T: Lower>(term: &Term) -> Generic<T> {
    let args = &term.args;
    match &term.op {
        Op::Fact(index) => Generic::Fact(*index, args.iter().map(code).collect()),
        Op::Item => Generic::Item(list(&args[0]), node(&args[1])),
        Op::It => Generic::It,
        Op::Invariant => Generic::Invariant(node(&args[0])),
        _ => {
            let branches = args.as_chunks().0.iter().map(|[condition, value]| (node(condition), node(value)));
            Generic::Choice(branches.collect(), node(&args[args.len() - 1]))
        }
    }
}

/// Pairs each operator with its right operand.
fn steps<T: Lower>(operators: &[Arithmetic], args: &[Term]) -> Vec<(Arithmetic, TypedNode<T>)> {
    let mut steps = Vec::with_capacity(operators.len());
    for (operator, arg) in operators.iter().zip(&args[1..]) {
        steps.push((*operator, node(arg)));
    }
    steps
}

trait Lower: NodeValue {
    fn operation(term: &Term) -> Self::Operation {
        mistyped(term)
    }
}

fn mistyped(term: &Term) -> ! {
    unreachable!("the checker never gives {:?} the type {}", term.op, term.value_type)
}

impl Lower for Symbol {}

impl Lower for Entity {}

impl Lower for bool {
    fn operation(term: &Term) -> BoolOperation {
        let args = &term.args;
        match &term.op {
            Op::Not => BoolOperation::Not(node(&args[0])),
            Op::All => BoolOperation::All(args.iter().map(node).collect()),
            Op::Any => BoolOperation::Any(args.iter().map(node).collect()),
            Op::Contains => BoolOperation::Contains(list(&args[0]), code(&args[1])),
            Op::Compare(comparison) => compared(args, *comparison),
            _ => mistyped(term),
        }
    }
}

fn compared(sides: &[Term], comparison: Comparison) -> BoolOperation {
    let wanted = comparison == Comparison::EQUAL;
    match sides[0].value_type {
        ValueType::Number => BoolOperation::Numbers(node(&sides[0]), comparison, node(&sides[1])),
        ValueType::Bool => BoolOperation::Bools(nodes(sides), wanted),
        ValueType::Vector => BoolOperation::Vectors(nodes(sides), wanted),
        ValueType::Symbol => BoolOperation::Symbols(nodes(sides), wanted),
        ValueType::Entity => BoolOperation::Entities(nodes(sides), wanted),
    }
}

impl Lower for f64 {
    fn operation(term: &Term) -> NumberOperation {
        let args = &term.args;
        match &term.op {
            Op::Time => NumberOperation::Time,
            Op::Count => NumberOperation::Count(list(&args[0])),
            Op::Claims => NumberOperation::Claims(code(&args[0])),
            Op::Part(axis) => NumberOperation::Part(node(&args[0]), *axis),
            Op::Negate => NumberOperation::Negate(node(&args[0])),
            Op::Arithmetic(operators) => number_chain(node(&args[0]), steps(operators, args)),
            Op::Call(function, body) => match function.bodies[*body] {
                Body::One(function) => NumberOperation::One(function, node(&args[0])),
                Body::Two(function) => NumberOperation::Two(function, nodes(args)),
                Body::Three(function) => NumberOperation::Three(function, nodes(args)),
                Body::Measure(function) => NumberOperation::Measure(function, nodes(args)),
                Body::Distance => NumberOperation::Distance(nodes(args)),
                Body::Length => NumberOperation::Length(node(&args[0])),
                _ => mistyped(term),
            },
            _ => mistyped(term),
        }
    }
}

/// Builds a chain, folding the constants at its start. Folding later constants would change the rounding.
fn number_chain(mut first: TypedNode<f64>, steps: Vec<(Arithmetic, TypedNode<f64>)>) -> NumberOperation {
    let mut steps = steps.into_iter().peekable();
    while let (TypedNode::Constant(so_far), Some((step, TypedNode::Constant(next)))) =
        (&mut first, steps.peek())
    {
        *so_far = step.apply(*so_far, *next);
        steps.next();
    }
    NumberOperation::Chain(first, steps.collect())
}

impl Lower for Vector {
    fn operation(term: &Term) -> VectorOperation {
        let args = &term.args;
        match &term.op {
            Op::Negate => VectorOperation::Scaled(
                node(&args[0]),
                [(Arithmetic::Multiply, TypedNode::Constant(-1.0))].into(),
            ),
            Op::Arithmetic(operators) if args[1].value_type == ValueType::Vector => {
                VectorOperation::Sum(node(&args[0]), steps(operators, args).into())
            }
            Op::Arithmetic(operators) => {
                VectorOperation::Scaled(node(&args[0]), steps(operators, args).into())
            }
            Op::Call(function, body) => match function.bodies[*body] {
                Body::Vec => VectorOperation::Parts(nodes(args)),
                Body::FlatVec => {
                    VectorOperation::Parts([node(&args[0]), node(&args[1]), TypedNode::Constant(0.0)])
                }
                Body::Cross => VectorOperation::Cross(nodes(args)),
                Body::Normalize => VectorOperation::Normalized(node(&args[0])),
                Body::LerpVectors => VectorOperation::Lerp(nodes(args), node(&args[2])),
                _ => mistyped(term),
            },
            _ => mistyped(term),
        }
    }
}

/// The inputs for evaluating constant terms, which read nothing.
#[derive(Default)]
struct NoInputs(FaultSlot);

impl Inputs for NoInputs {
    fn var<T: VarValue>(&self, _: Slot) -> T {
        unreachable!("a constant reads no var")
    }

    fn list(&self, _: Slot) -> &VecDeque<Value> {
        unreachable!("a constant reads no list")
    }

    fn fact(&self, _: usize, _: &[Value]) -> Value {
        unreachable!("a constant reads no fact")
    }

    fn list_fact(&self, _: usize, _: &[Value], _: &mut ItemBuffer) {
        unreachable!("a constant reads no fact")
    }

    fn item(&self) -> Value {
        unreachable!("a constant reads no item")
    }

    fn claims(&self, _: Value) -> u32 {
        unreachable!("a constant reads no claim")
    }

    fn time(&self) -> f64 {
        unreachable!("a constant reads no clock")
    }

    fn fault(&self) -> &FaultSlot {
        &self.0
    }
}
