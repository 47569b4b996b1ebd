//! What each built-in node says of itself.

use std::sync::Arc;

use sortie_language::declare::{Data, DataKind, Rules};
pub(super) use sortie_language::declare::{Flow, Inspection, Part};

use crate::compile::Builder;
pub(super) use crate::compile::Child;
pub(super) use crate::run::{Concurrency, Control, Op, Outcome, Passing, Visit, Walk};
pub(super) use crate::storage::Rows;
pub(super) use crate::{Context, Host, Input, Leaf, NodeKind};
use crate::{Declaration, Setting, SettingType};

/// The derive gives its declaration, and this trait the rest.
pub(super) trait BuiltIn: Leaf {
    const KIND: NodeKind;

    /// The parent that gives it its meaning, if it only carries settings for that.
    const PARENT: Option<&'static str> = None;

    /// Tells the checker what it can do, and what is wrong with it.
    fn inspect(&self, node: &mut Inspection) -> Flow;

    /// How it runs.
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
    let rules =
        Rules { inspect: Some(Arc::new(inspect)), parent: N::PARENT, is_built_in: true, ..Rules::default() };
    Entry {
        declaration,
        rules,
        builder: Arc::new(|settings, children| Ok(N::build(settings).compile(children))),
    }
}

/// The flow of a condition or an action that cannot fail.
pub(super) const SUCCEEDS: Flow = Flow { fails: false, ..EITHER };

/// The flow of a condition or an action that may succeed or fail.
pub(super) const EITHER: Flow = Flow { runs: false, ..Flow::UNKNOWN };

/// A number from 1, or `None` for its word: `all` or `forever`.
pub(super) struct Count<const IS_ALL: bool>(pub(super) Option<u32>);

impl<const IS_ALL: bool> Setting for Count<IS_ALL> {
    fn setting_type() -> SettingType {
        SettingType::Count(if IS_ALL { "all" } else { "forever" }.into())
    }

    fn build(data: &Data) -> Self {
        Self((data.kind != DataKind::Nothing).then(|| u32::build(data)))
    }
}
