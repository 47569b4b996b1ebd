//! Simple conditions, such as `health < nerve || foe != NoEntity`, which are most of a tree's.
//!
//! For one agent, the calls from node to node of [`code`](super::code) cost more than such a condition does. So its
//! tests are also kept as a flat list, whose evaluation is inlined into the caller.

use super::code::{BoolOperation, Entity, NumberOperation, TypedNode};
use super::operators::Comparison;
use super::{Inputs, Slot};
use crate::VarValue;

/// The simple operands with which a chain of `&&` or of `||` begins. By default there are none.
#[derive(Clone, Debug, Default)]
pub(super) struct SimpleTests {
    tests: Box<[Test]>,
    /// The result of a test that ends the chain with that result: false for `&&`, and true for `||`.
    decisive: bool,
    /// The result if no test is decisive, or `None` if the chain has further operands.
    otherwise: Option<bool>,
}

/// In each variant, the flag is the result that makes the test true.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
enum Test {
    Numbers(Comparison, Number, Number),
    IsNoEntity(Slot, bool),
    Var(Slot, bool),
    Fact(usize, bool),
}

#[derive(Clone, Copy, Debug)]
enum Number {
    Constant(f64),
    Var(Slot),
    Fact(usize),
    Time,
}

impl SimpleTests {
    pub(super) fn of(condition: &TypedNode<bool>) -> Self {
        let (operands, decisive) = match condition {
            TypedNode::Operation(operation) if let BoolOperation::All(all) = &**operation => (&**all, false),
            TypedNode::Operation(operation) if let BoolOperation::Any(any) = &**operation => (&**any, true),
            _ => (std::slice::from_ref(condition), true),
        };
        let mut tests: Vec<Test> = operands.iter().map_while(|operand| Test::of(operand, true)).collect();
        let is_whole = tests.len() == operands.len();
        if !is_whole {
            // An undecided condition is evaluated from its start, and that must compute no fact a second time.
            tests.truncate(tests.iter().take_while(|test| !test.reads_fact()).count());
        }
        Self { tests: tests.into(), decisive, otherwise: is_whole.then_some(!decisive) }
    }

    /// Returns the condition's result, if these tests settle it.
    #[inline(always)]
    pub(super) fn decide(&self, inputs: &impl Inputs) -> Option<bool> {
        for test in &self.tests {
            if test.holds(inputs) == self.decisive {
                return Some(self.decisive);
            }
        }
        self.otherwise
    }
}

impl Test {
    /// Returns the test of whether `node` gives `wanted`, if the node is simple.
    fn of(node: &TypedNode<bool>, wanted: bool) -> Option<Self> {
        match node {
            TypedNode::Var(slot) => Some(Self::Var(*slot, wanted)),
            TypedNode::Fact(index) => Some(Self::Fact(*index, wanted)),
            TypedNode::Operation(operation) => match &**operation {
                BoolOperation::Not(operand) => Self::of(operand, !wanted),
                BoolOperation::Numbers(a, comparison, b) if wanted => {
                    Some(Self::Numbers(*comparison, Number::of(a)?, Number::of(b)?))
                }
                BoolOperation::Entities([TypedNode::Var(slot), TypedNode::Constant(None)], is_equal) => {
                    Some(Self::IsNoEntity(*slot, *is_equal == wanted))
                }
                _ => None,
            },
            TypedNode::Constant(_) | TypedNode::Generic(_) => None,
        }
    }

    fn reads_fact(self) -> bool {
        matches!(
            self,
            Self::Fact(..) | Self::Numbers(_, Number::Fact(_), _) | Self::Numbers(_, _, Number::Fact(_))
        )
    }

    #[inline(always)]
    fn holds(&self, inputs: &impl Inputs) -> bool {
        match self {
            Self::Numbers(comparison, a, b) => comparison.holds(a.get(inputs), b.get(inputs)),
            Self::IsNoEntity(slot, wanted) => inputs.var::<Entity>(*slot).is_none() == *wanted,
            Self::Var(slot, wanted) => inputs.var::<bool>(*slot) == *wanted,
            Self::Fact(index, wanted) => bool::from_value(inputs.fact(*index, &[])) == *wanted,
        }
    }
}

impl Number {
    fn of(node: &TypedNode<f64>) -> Option<Self> {
        match node {
            TypedNode::Constant(number) => Some(Self::Constant(*number)),
            TypedNode::Var(slot) => Some(Self::Var(*slot)),
            TypedNode::Fact(index) => Some(Self::Fact(*index)),
            TypedNode::Operation(operation) => {
                matches!(**operation, NumberOperation::Time).then_some(Self::Time)
            }
            TypedNode::Generic(_) => None,
        }
    }

    #[inline(always)]
    fn get(&self, inputs: &impl Inputs) -> f64 {
        match *self {
            Self::Constant(number) => number,
            Self::Var(slot) => inputs.var(slot),
            Self::Fact(index) => f64::from_value(inputs.fact(index, &[])),
            Self::Time => inputs.time(),
        }
    }
}
