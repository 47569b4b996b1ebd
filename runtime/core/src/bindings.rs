//! What the operands in a compiled tree's settings stand for.

use std::marker::PhantomData;
use std::sync::Arc;

use sortie_language::FactArguments;
use sortie_language::columns::{ItemBuffer, ValueSliceMut};
use sortie_language::declare::Operand;
use sortie_language::expression::{Argument, Expression, Fault, FaultSlot};

use crate::storage::{PAGE_ROWS, Row, Rows, VarLayout};
use crate::{Host, Input, Value, VarValue};

pub(crate) struct Bindings<H: Host> {
    pub(crate) vars: VarLayout,
    pub(crate) expressions: Vec<Expression>,
    pub(crate) lists: Vec<CompiledList>,
    /// By their index in the vocabulary.
    pub(crate) facts: Arc<[Fact<H>]>,
}

/// A list that is read, and is not a plain var.
pub(crate) enum CompiledList {
    Constant(Arc<[Value]>),
    Computed(Expression),
}

impl<H: Host> Bindings<H> {
    pub(crate) fn new(facts: Arc<[Fact<H>]>) -> Self {
        Self { vars: VarLayout::default(), expressions: Vec::new(), lists: Vec::new(), facts }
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

/// Whom a fact is computed for.
pub(crate) enum Askers<'c, 'a, H: Host> {
    /// Each row is an agent.
    Page(&'c Agents<'a, H>),
    /// Each row is an item that this agent picks among.
    One(&'c H::Agent<'a>),
}

/// What a fact is computed from, for many rows.
pub(crate) struct FactCall<'c, 'a, 'w, H: Host> {
    pub(crate) askers: Askers<'c, 'a, H>,
    pub(crate) world: &'c H::World<'w>,
    pub(crate) args: &'c [Argument<'c>],
    pub(crate) fault: &'c FaultSlot,
}

/// Computes a fact. Like a leaf, a fact is inlined into its own loop over the rows, and costs one indirect call for
/// each page.
///
/// A fact implements either `list` or the other methods, and the checker lets an expression call only those.
pub(crate) trait Compute<H: Host>: Send + Sync {
    fn value(&self, _: &H::Agent<'_>, _: &H::World<'_>, _args: &[Value], _: &FaultSlot) -> Value {
        Value::Bool(false)
    }

    fn column(&self, _: &FactCall<H>, _: Rows, _out: ValueSliceMut) {}

    fn holding(&self, _: &FactCall<H>, _: Rows) -> Rows {
        Rows::NONE
    }

    fn list(
        &self,
        _: &H::Agent<'_>,
        _: &H::World<'_>,
        _args: &[Value],
        _: &mut ItemBuffer,
    ) -> Result<(), Fault> {
        Ok(())
    }
}

pub(crate) fn fact<H: Host, A: FactArguments + 'static>(
    compute: impl Fn(&H::Agent<'_>, &H::World<'_>, A) -> Result<Value, Fault> + Send + Sync + 'static,
) -> Fact<H> {
    Arc::new(Function(compute, PhantomData))
}

pub(crate) fn list_fact<H: Host, A: FactArguments + 'static>(
    fill: impl Fn(&H::Agent<'_>, &H::World<'_>, A, &mut ItemBuffer) -> Result<(), Fault> + Send + Sync + 'static,
) -> Fact<H> {
    Arc::new(ListFunction(fill, PhantomData))
}

struct Function<F, A>(F, PhantomData<fn(A)>);

impl<F, A: FactArguments> Function<F, A> {
    /// Calls `take` with the fact's value in each of `rows`.
    #[inline(always)]
    fn each<H: Host>(&self, call: &FactCall<H>, rows: Rows, mut take: impl FnMut(Row, Value))
    where
        F: Fn(&H::Agent<'_>, &H::World<'_>, A) -> Result<Value, Fault>,
    {
        let &FactCall { world, args, fault, .. } = call;
        match (&call.askers, args) {
            // A fact of the item that is being picked gets a loop of its own, with no test of what its argument is.
            (&Askers::One(agent), &[Argument::Column(items)]) => {
                for row in rows {
                    take(row, self.in_row::<H>(agent, world, &[Argument::Column(items)], row, fault));
                }
            }
            (askers, _) => {
                for row in rows {
                    let agent = match *askers {
                        Askers::Page(agents) => agent_in(agents, row),
                        Askers::One(agent) => agent,
                    };
                    take(row, self.in_row::<H>(agent, world, args, row, fault));
                }
            }
        }
    }

    #[inline(always)]
    fn in_row<H: Host>(
        &self,
        agent: &H::Agent<'_>,
        world: &H::World<'_>,
        args: &[Argument],
        row: Row,
        fault: &FaultSlot,
    ) -> Value
    where
        F: Fn(&H::Agent<'_>, &H::World<'_>, A) -> Result<Value, Fault>,
    {
        let checked = A::check_words(|nth| args[nth].get(row));
        or_raise(checked.and_then(|()| self.0(agent, world, A::from_columns(args, row))), fault)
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

    fn column(&self, call: &FactCall<H>, rows: Rows, mut out: ValueSliceMut) {
        // The copy stays in registers, where the original would be read again after each write.
        let mut out = out.reborrow();
        self.each(
            call,
            rows,
            #[inline(always)]
            |row, value| out.set(row, value),
        );
    }

    fn holding(&self, call: &FactCall<H>, rows: Rows) -> Rows {
        let mut holding = Rows::NONE;
        self.each(
            call,
            rows,
            #[inline(always)]
            |row, value| holding |= Rows::only_if(row, bool::from_value(value)),
        );
        holding
    }
}

struct ListFunction<F, A>(F, PhantomData<fn(A)>);

impl<H: Host, A: FactArguments, F> Compute<H> for ListFunction<F, A>
where
    F: Fn(&H::Agent<'_>, &H::World<'_>, A, &mut ItemBuffer) -> Result<(), Fault> + Send + Sync,
{
    fn list(
        &self,
        agent: &H::Agent<'_>,
        world: &H::World<'_>,
        args: &[Value],
        items: &mut ItemBuffer,
    ) -> Result<(), Fault> {
        A::check_words(|nth| args[nth]).and_then(|()| self.0(agent, world, A::from_values(args), items))
    }
}

#[inline(always)]
pub(crate) fn agent_in<Agent>(agents: &[Option<Agent>; PAGE_ROWS], row: Row) -> &Agent {
    agents[row.index()].as_ref().expect("only rows with an agent are run")
}
