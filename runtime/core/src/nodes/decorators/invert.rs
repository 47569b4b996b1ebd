//! `Invert`

use crate::nodes::built_in::*;

/// Swaps its child's success and failure.
#[derive(Leaf)]
pub(crate) struct Invert;

impl BuiltIn for Invert {
    const KIND: NodeKind = NodeKind::Decorator;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        node.child().inverted()
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::Passing(Passing::Invert)
    }
}
