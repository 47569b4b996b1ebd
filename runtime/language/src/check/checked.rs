//! What the checker makes of a tree, for the engine to compile.

use std::rc::Rc;

use crate::declare::{Child, Data, Flow, NodeType};
use crate::{Source, Span, Value};

/// A tree as one caller uses it.
pub struct TreeUse<'s> {
    /// The tree.
    pub instance: Rc<Instance<'s>>,
    /// One for each of the instance's vars.
    pub vars: Vec<VarUse>,
}

/// What a caller makes of one of a tree's vars.
#[derive(Clone, Copy, Debug)]
pub enum VarUse {
    /// It is the tree's own, and starts with this value.
    Own(Value),
    /// It is the caller's var of this index.
    Tied(usize),
}

/// A tree with its params filled in. Calls with the same arguments share one.
pub struct Instance<'s> {
    /// Its file.
    pub source: &'s Source,
    /// Names and initial values.
    pub vars: Vec<(&'s str, Value)>,
    /// `None` if everything is disabled.
    pub root: Option<Rc<Node<'s>>>,
    pub(super) size: Size,
    pub(super) has_errors: bool,
}

/// What counts towards the limits, subtrees included.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) nodes: usize,
    pub(super) values: usize,
    pub(super) depth: usize,
}

/// An enabled node.
pub struct Node<'s> {
    /// What it is.
    pub form: Form<'s>,
    /// Its `name:`, and where that is written.
    pub name: Option<(String, Span)>,
    /// Where it is written.
    pub span: Span,
    /// A record of the declared settings.
    pub settings: Data,
    /// Those that are enabled.
    pub children: Vec<Rc<Node<'s>>>,
    pub(super) flow: Flow,
}

/// What a node is.
pub enum Form<'s> {
    /// A leaf, a decorator or a composite.
    Declared(&'s NodeType),
    /// A call of another tree.
    Subtree(TreeUse<'s>),
    /// A node with errors, kept so that its parent is not also reported as empty. No tree that the
    /// checker hands out has one.
    Broken,
}

impl<'s> Node<'s> {
    /// Its type, unless it is a `Subtree`.
    pub fn node_type(&self) -> Option<&'s NodeType> {
        if let Form::Declared(node_type) = self.form { Some(node_type) } else { None }
    }

    /// As its parent's rules see it.
    pub(super) fn as_child(&self) -> Child<'_> {
        if let Form::Subtree(used) = &self.form
            && let Some(root) = &used.instance.root
        {
            return root.as_child();
        }
        let node_type = self.node_type();
        let built_in =
            node_type.filter(|node| node.rules.is_built_in).map(|node| node.declaration.name.as_str());
        let kind = node_type.map(|node| node.declaration.kind);
        Child { flow: self.flow, kind, built_in, settings: &self.settings }
    }
}
