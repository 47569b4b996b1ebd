//! The leaves whose result is always the same.

use crate::nodes::built_in::*;
use crate::{Condition, Status, Task};

/// Runs for ever, and does nothing.
#[derive(Leaf)]
pub(crate) struct Idle;

impl<H: Host> Task<H> for Idle {
    type State = ();

    fn tick(&self, (): &mut (), _: &mut Context<H>) -> Status {
        Status::Running
    }
}

impl BuiltIn for Idle {
    const KIND: NodeKind = NodeKind::Task;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        Flow { succeeds: false, fails: false, ..Flow::of_kind(Self::KIND, &[]) }
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::task(self)
    }
}

/// Always succeeds.
#[derive(Leaf)]
pub(crate) struct Succeed;

impl<H: Host> Condition<H> for Succeed {
    fn check(&self, _: &Context<H>) -> bool {
        true
    }
}

impl BuiltIn for Succeed {
    const KIND: NodeKind = NodeKind::Condition;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        SUCCEEDS
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::condition(self)
    }
}

/// Always fails.
#[derive(Leaf)]
pub(crate) struct Fail;

impl<H: Host> Condition<H> for Fail {
    fn check(&self, _: &Context<H>) -> bool {
        false
    }
}

impl BuiltIn for Fail {
    const KIND: NodeKind = NodeKind::Condition;

    fn inspect(&self, _: &mut Inspection) -> Flow {
        SUCCEEDS.inverted()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::condition(self)
    }
}
