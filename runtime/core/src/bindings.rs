//! What the operands in a compiled tree's settings stand for.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::Arc;

use sortie_language::FactArguments;
use sortie_language::declare::Operand;
use sortie_language::expression::{Argument, Expression};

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

    /// The expression that `input` is, if it is one.
    #[inline]
    pub(crate) fn expression<T>(&self, input: Input<T>) -> Option<&Expression> {
        let Input::Var(var) = input else { return None };
        let Operand::Compiled(index) = var.operand() else { return None };
        Some(&self.expressions[index as usize])
    }
}

pub(crate) type Fact<H> = Arc<dyn Compute<H>>;

/// The agents of a page, as the game has lent them.
pub(crate) type Agents<'a, H> = [Option<<H as Host>::Agent<'a>>; PAGE_ROWS];

/// A fact behind one indirect call a page: like a leaf, it is inlined into its own loop over the rows.
pub(crate) trait Compute<H: Host>: Send + Sync {
    fn value(&self, agent: &H::Agent<'_>, world: &H::World<'_>, args: &[Value]) -> Value;

    fn numbers(
        &self,
        agents: &Agents<H>,
        world: &H::World<'_>,
        args: &[Argument],
        rows: Rows,
        out: &mut Numbers,
    );

    fn holding(&self, agents: &Agents<H>, world: &H::World<'_>, args: &[Argument], rows: Rows) -> Rows;
}

pub(crate) fn fact<H: Host, A: FactArguments + 'static, T: VarValue>(
    compute: impl Fn(&H::Agent<'_>, &H::World<'_>, A) -> T + Send + Sync + 'static,
) -> Fact<H> {
    Arc::new(Function(compute, PhantomData))
}

struct Function<F, A, T>(F, PhantomData<fn(A) -> T>);

impl<H: Host, A: FactArguments, T: VarValue, F> Compute<H> for Function<F, A, T>
where
    F: Fn(&H::Agent<'_>, &H::World<'_>, A) -> T + Send + Sync,
{
    fn value(&self, agent: &H::Agent<'_>, world: &H::World<'_>, args: &[Value]) -> Value {
        self.0(agent, world, A::from_values(args)).into()
    }

    fn numbers(
        &self,
        agents: &Agents<H>,
        world: &H::World<'_>,
        args: &[Argument],
        rows: Rows,
        out: &mut Numbers,
    ) {
        for row in rows {
            out[row.index()] =
                f64::from_value(self.0(agent_in(agents, row), world, A::from_columns(args, row)).into());
        }
    }

    fn holding(&self, agents: &Agents<H>, world: &H::World<'_>, args: &[Argument], rows: Rows) -> Rows {
        rows.keep(|row| {
            bool::from_value(self.0(agent_in(agents, row), world, A::from_columns(args, row)).into())
        })
    }
}

#[inline(always)]
pub(crate) fn agent_in<Agent>(agents: &[Option<Agent>; PAGE_ROWS], row: Row) -> &Agent {
    agents[row.index()].as_ref().expect("only rows with an agent are run")
}
