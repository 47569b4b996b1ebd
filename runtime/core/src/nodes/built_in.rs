//! What each built-in node says of itself.

use std::sync::Arc;

use sortie_language::declare::Rules;
pub(super) use sortie_language::declare::{Flow, Inspection, Part};

use crate::Declaration;
use crate::compile::Builder;
pub(super) use crate::compile::Child;
pub(super) use crate::run::{
    Concurrency, Control, EventRole, Flag, Gate, Needs, Op, Outcome, Passing, Reloading, Route, Shortcut,
    Visit, Walk,
};
pub(super) use crate::storage::Rows;
pub(super) use crate::{Context, Host, Input, Leaf, NodeKind};

/// A built-in node. The derive gives its declaration, and this trait gives the rest.
pub(super) trait BuiltIn: Leaf {
    const KIND: NodeKind;

    /// The parent that this node requires, if the node only carries settings for that parent.
    const PARENT: Option<&'static str> = None;

    /// The setting that it may be given without its name.
    const SHORT_SETTING: Option<&'static str> = None;

    /// Tells the checker what results the node can give, and reports mistakes in it.
    fn inspect(&self, node: &mut Inspection) -> Flow;

    /// Adds what the node needs of the engine, beyond its state.
    fn needs(&self, _needs: &mut Needs) {}

    /// Returns the operation that runs the node.
    fn compile<H: Host>(self, children: &[Child]) -> Op<H>;
}

/// All that the engine knows of one type of node.
pub(crate) struct Entry<H: Host> {
    pub(crate) declaration: Declaration,
    pub(crate) rules: Rules,
    pub(crate) builder: Builder<H>,
}

impl<H: Host> Clone for Entry<H> {
    fn clone(&self) -> Self {
        Self {
            declaration: self.declaration.clone(),
            rules: self.rules.clone(),
            builder: Arc::clone(&self.builder),
        }
    }
}

pub(super) fn entry<H: Host, N: BuiltIn>() -> Entry<H> {
    let mut declaration = N::declare(N::KIND);
    declaration.group = match N::KIND {
        NodeKind::Composite => "Composites",
        NodeKind::Decorator => "Decorators",
        _ => "Basics",
    }
    .into();
    let inspect = |node: &mut Inspection| N::build(node.settings).inspect(node);
    let rules = Rules {
        inspect: Some(Arc::new(inspect)),
        parent: N::PARENT,
        short_setting: N::SHORT_SETTING,
        is_built_in: true,
        ..Rules::default()
    };
    Entry {
        declaration,
        rules,
        builder: Arc::new(|settings, children, needs| {
            let node = N::build(settings);
            node.needs(needs);
            Ok(node.compile(children))
        }),
    }
}

/// The flow of a condition or an action that cannot fail.
pub(super) const SUCCEEDS: Flow = Flow { fails: false, ..EITHER };

/// The flow of a condition or an action that may succeed or fail.
pub(super) const EITHER: Flow = Flow { runs: false, ..Flow::UNKNOWN };
