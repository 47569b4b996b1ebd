//! What the checker makes of a tree, for the engine to compile.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use crate::declare::{Child, Data, Flow, NodeType, Words};
use crate::{Source, Span, Value, ValueType, limits};

/// A tree as one caller uses it.
pub struct TreeUse<'s> {
    /// The tree.
    pub instance: Rc<Instance<'s>>,
    /// One for each of the instance's vars.
    pub vars: Vec<VarUse>,
}

/// What a caller makes of one of a tree's vars.
#[derive(Clone, Debug)]
pub enum VarUse {
    /// It is the tree's own or shared, and starts with this.
    Own(Contents),
    /// It is the caller's var of this index.
    Tied(usize),
    /// It is the tree's own, and gets this expression of the caller's whenever the subtree starts.
    Assigned(Data),
}

/// One entry of a tree's `vars` or `shared`.
#[derive(Clone, Debug)]
pub struct VarDeclaration<'s> {
    /// Its name.
    pub name: &'s str,
    /// Where that is written.
    pub span: Span,
    /// What it starts with, which also gives its type.
    pub initial: Contents,
    /// Its words, if it is a `OneOf`.
    pub words: Option<Words>,
    /// It has one value for a group.
    pub is_shared: bool,
}

/// What a var holds.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Contents {
    /// One value.
    Value(Value),
    /// A list.
    List {
        /// The type of its items.
        holds: ValueType,
        /// The items.
        items: Arc<[Value]>,
    },
}

impl Contents {
    /// Its type.
    pub fn var_type(&self) -> VarType {
        match self {
            Self::Value(value) => VarType { holds: value.value_type(), is_list: false },
            Self::List { holds, .. } => VarType::list(*holds),
        }
    }
}

/// As a tree would write it.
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
    /// The type of its value, or of its items.
    pub holds: ValueType,
    /// Whether it is a list.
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

/// A tree with its params filled in. Calls with the same arguments share one.
pub struct Instance<'s> {
    /// Its file.
    pub source: &'s Source,
    /// Its own vars, then the shared ones.
    pub vars: Vec<VarDeclaration<'s>>,
    /// `None` if everything is disabled.
    pub root: Option<Rc<Node<'s>>>,
    pub(super) size: Size,
    pub(super) has_errors: bool,
    /// The names that its expressions and defaults use.
    pub(super) asked_for: BTreeSet<String>,
}

/// What counts towards the limits, subtrees included.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) nodes: usize,
    pub(super) values: usize,
    pub(super) depth: usize,
}

impl Size {
    /// Whether `times` as much would pass a limit.
    pub(super) fn passes_limit(self, times: usize) -> bool {
        [(self.nodes, limits::NODES), (self.values, limits::VALUES), (self.depth, limits::DEPTH)]
            .into_iter()
            .any(|(count, limit)| count * times > limit)
    }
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
    /// A node of this type with errors, kept so that its parent is not also reported as empty. Only a
    /// [forgiving](super::Checker::is_forgiving) checker hands one out.
    Broken(&'s str),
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
