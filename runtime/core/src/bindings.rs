//! What the operands in a compiled tree's settings stand for.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::Arc;

use sortie_language::FactArguments;
use sortie_language::declare::Operand;
use sortie_language::expression::{Argument, Expression, Fault, FaultSlot};

use crate::storage::{Numbers, PAGE_ROWS, Row, Rows, VarLayout};
use crate::{Host, Input, Value, VarValue};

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

    /// Returns the expression behind `input`, unless the input is a constant or a plain var.
    #[inline]
    pub(crate) fn expression<T>(&self, input: Input<T>) -> Option<&Expression> {
        let Input::Var(var) = input else { return None };
        let Operand::Compiled(index) = var.operand() else { return None };
        Some(&self.expressions[index as usize])
    }
}

pub(crate) type Fact<H> = Arc<dyn Compute<H>>;

/// The agents of a page, borrowed from the game.
pub(crate) type Agents<'a, H> = [Option<<H as Host>::Agent<'a>>; PAGE_ROWS];

/// What a fact is computed from, for the rows of a page.
pub(crate) struct FactCall<'c, 'a, 'w, H: Host> {
    pub(crate) agents: &'c Agents<'a, H>,
    pub(crate) world: &'c H::World<'w>,
    pub(crate) args: &'c [Argument<'c>],
    pub(crate) fault: &'c FaultSlot,
}

/// Computes a fact. Like a leaf, a fact is inlined into its own loop over the rows, and costs one indirect call for
/// each page.
pub(crate) trait Compute<H: Host>: Send + Sync {
    fn value(&self, agent: &H::Agent<'_>, world: &H::World<'_>, args: &[Value], fault: &FaultSlot) -> Value;

    fn numbers(&self, call: &FactCall<H>, rows: Rows, out: &mut Numbers);

    fn holding(&self, call: &FactCall<H>, rows: Rows) -> Rows;
}

pub(crate) fn fact<H: Host, A: FactArguments + 'static>(
    compute: impl Fn(&H::Agent<'_>, &H::World<'_>, A) -> Result<Value, Fault> + Send + Sync + 'static,
) -> Fact<H> {
    Arc::new(Function(compute, PhantomData))
}

struct Function<F, A>(F, PhantomData<fn(A)>);

impl<F, A: FactArguments> Function<F, A> {
    #[inline(always)]
    fn in_row<H: Host>(&self, &FactCall { agents, world, args, fault }: &FactCall<H>, row: Row) -> Value
    where
        F: Fn(&H::Agent<'_>, &H::World<'_>, A) -> Result<Value, Fault>,
    {
        let checked = A::check_words(|nth| args[nth].get(row));
        or_raise(
            checked.and_then(|()| self.0(agent_in(agents, row), world, A::from_columns(args, row))),
            fault,
        )
    }
}

#[inline(always)]
fn or_raise(result: Result<Value, Fault>, slot: &FaultSlot) -> Value {
    result.unwrap_or_else(|fault| {
        slot.raise(fault);
        Value::Bool(false)
    })
}

impl<H: Host, A: FactArguments, F> Compute<H> for Function<F, A>
where
    F: Fn(&H::Agent<'_>, &H::World<'_>, A) -> Result<Value, Fault> + Send + Sync,
{
    fn value(&self, agent: &H::Agent<'_>, world: &H::World<'_>, args: &[Value], fault: &FaultSlot) -> Value {
        or_raise(
            A::check_words(|nth| args[nth]).and_then(|()| self.0(agent, world, A::from_values(args))),
            fault,
        )
    }

    fn numbers(&self, call: &FactCall<H>, rows: Rows, out: &mut Numbers) {
        for row in rows {
            out[row.index()] = f64::from_value(self.in_row(call, row));
        }
    }

    fn holding(&self, call: &FactCall<H>, rows: Rows) -> Rows {
        rows.keep(|row| bool::from_value(self.in_row(call, row)))
    }
}

#[inline(always)]
pub(crate) fn agent_in<Agent>(agents: &[Option<Agent>; PAGE_ROWS], row: Row) -> &Agent {
    agents[row.index()].as_ref().expect("only rows with an agent are run")
}
