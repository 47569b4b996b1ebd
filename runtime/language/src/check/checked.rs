//! The checker's output: checked trees, ready for the engine to compile.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use super::events::OwnEvent;
use crate::declare::{Child, Data, Flow, NodeType, Words};
use crate::{Source, Span, Value, ValueType, limits};

/// A tree as one caller uses it.
pub struct TreeUse<'s> {
    /// The tree.
    pub instance: Rc<Instance<'s>>,
    /// How the caller sets up each of the instance's vars, in the same order.
    pub vars: Vec<VarUse>,
}

/// How a caller sets up one var of the tree that it calls.
#[derive(Clone, Debug)]
pub enum VarUse {
    /// The var belongs to the called tree or is shared, and starts with these contents.
    Own(Contents),
    /// The var is an alias of the caller's var with this index.
    Tied(usize),
    /// The var belongs to the called tree, and is assigned this expression of the caller's whenever the subtree starts.
    Assigned(Data),
    /// The var belongs to the called tree, and the game gives each agent a first value of its own.
    PerAgent,
}

/// One entry of a tree's `vars` or `shared`.
#[derive(Clone, Debug)]
pub struct VarDeclaration<'s> {
    /// The var's name.
    pub name: &'s str,
    /// The place of the name in the file.
    pub span: Span,
    /// The initial contents, which also fix the var's type.
    pub initial: Contents,
    /// The allowed words, if the var is a `OneOf`.
    pub words: Option<Words>,
    /// Whether a whole group of agents shares one value.
    pub is_shared: bool,
}

/// What a var holds.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Contents {
    /// One value.
    Value(Value),
    /// A list.
    List {
        /// The type of the items.
        holds: ValueType,
        /// The items.
        items: Arc<[Value]>,
    },
}

impl Contents {
    /// Returns the type of a var with these contents.
    pub fn var_type(&self) -> VarType {
        match self {
            Self::Value(value) => VarType { holds: value.value_type(), is_list: false },
            Self::List { holds, .. } => VarType::list(*holds),
        }
    }
}

/// Formats the contents as a tree file would spell them.
impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::List { items, .. } => {
                write!(f, "[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// The type of a var, which may be a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarType {
    /// The type of the value, or of a list's items.
    pub holds: ValueType,
    /// Whether the var is a list.
    pub is_list: bool,
}

impl VarType {
    pub(super) fn list(holds: ValueType) -> Self {
        Self { holds, is_list: true }
    }
}

impl fmt::Display for VarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_list { "list of " } else { "" }, self.holds)
    }
}

/// A tree with its params filled in. Calls with the same arguments share an instance.
pub struct Instance<'s> {
    /// The tree's file.
    pub source: &'s Source,
    /// The tree's own vars, followed by its shared vars.
    pub vars: Vec<VarDeclaration<'s>>,
    /// The root node, or `None` if every node is disabled.
    pub root: Option<Rc<Node<'s>>>,
    pub(super) events: Vec<OwnEvent>,
    pub(super) size: Size,
    pub(super) has_errors: bool,
    /// The names that the tree's expressions and its settings' defaults use.
    pub(super) used_names: BTreeSet<String>,
    /// The events that the tree's nodes name.
    pub(super) used_events: BTreeSet<String>,
}

/// The size of a tree with its subtrees, as the limits count it.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) nodes: usize,
    pub(super) values: usize,
    pub(super) depth: usize,
}

impl Size {
    /// Returns whether this size, multiplied by `times`, exceeds any limit.
    pub(super) fn exceeds_limit(self, times: usize) -> bool {
        [(self.nodes, limits::NODES), (self.values, limits::VALUES), (self.depth, limits::DEPTH)]
            .into_iter()
            .any(|(count, limit)| count * times > limit)
    }
}

/// An enabled node.
pub struct Node<'s> {
    /// The node's type, or the tree that it calls.
    pub form: Form<'s>,
    /// The node's `name:` setting and its place.
    pub name: Option<(String, Span)>,
    /// The node's place in its file.
    pub span: Span,
    /// A record of the declared settings.
    pub settings: Data,
    /// The enabled children.
    pub children: Vec<Rc<Node<'s>>>,
    pub(super) flow: Flow,
}

/// What a node is.
pub enum Form<'s> {
    /// A leaf, a decorator or a composite.
    Declared(&'s NodeType),
    /// A call of another tree.
    Subtree(TreeUse<'s>),
    /// A node with errors, by its type's name. The node is kept so that its parent is not also reported as empty.
    /// Only a [forgiving](super::Checker::is_forgiving) checker returns broken nodes.
    Broken(&'s str),
}

impl<'s> Node<'s> {
    /// Returns the node's type, or `None` for a `Subtree` or a broken node.
    pub fn node_type(&self) -> Option<&'s NodeType> {
        if let Form::Declared(node_type) = self.form { Some(node_type) } else { None }
    }

    /// Describes the node for its parent's rules. A `Subtree` is described by the root of the tree that it calls.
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
