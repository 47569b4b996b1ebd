//! What the operands in a compiled tree's settings stand for.

use std::collections::VecDeque;
use std::sync::Arc;

use sortie_language::expression::Expression;

use crate::storage::VarLayout;
use crate::{Host, Value};

/// Computes a fact from its arguments.
pub(crate) type Fact<H> = Arc<
    dyn for<'a, 'w> Fn(&<H as Host>::Agent<'a>, &<H as Host>::World<'w>, &[Value]) -> Value + Send + Sync,
>;

pub(crate) struct Bindings<H: Host> {
    pub(crate) vars: VarLayout,
    pub(crate) expressions: Vec<Expression>,
    pub(crate) constant_lists: Vec<VecDeque<Value>>,
    /// By their index in the vocabulary.
    pub(crate) facts: Arc<[Fact<H>]>,
}

impl<H: Host> Bindings<H> {
    pub(crate) fn new(facts: Arc<[Fact<H>]>) -> Self {
        Self { vars: VarLayout::default(), expressions: Vec::new(), constant_lists: Vec::new(), facts }
    }
}
