//! `ForceSuccess` and `ForceFailure`.

use crate::nodes::built_in::*;

/// Succeeds when its child finishes, whatever the result.
#[derive(Leaf)]
pub(crate) struct ForceSuccess;

impl BuiltIn for ForceSuccess {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        forced(node.child())
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Force { is_success: true })
    }
}

/// Fails when its child finishes, whatever the result.
#[derive(Leaf)]
pub(crate) struct ForceFailure;

impl BuiltIn for ForceFailure {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        forced(node.child()).inverted()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Force { is_success: false })
    }
}

fn forced(child: Flow) -> Flow {
    Flow {
        succeeds: child.succeeds || child.fails,
        fails: false,
        busy_to_succeed: child.busy_to_succeed || child.busy_to_fail,
        busy_to_fail: false,
        ..child
    }
}
