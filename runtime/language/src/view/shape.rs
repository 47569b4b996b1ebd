//! Which of a node's arguments are its children, and which its settings.

use crate::declare::{NodeKind, NodeType, Vocabulary};
use crate::syntax::{Call, Expr, ExprKind, Name};

/// The settings that every node has.
pub const COMMON_SETTINGS: [&str; 2] = ["name", "enabled"];

/// What a node has below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// It is a leaf or a `Subtree`.
    Nothing,
    /// A `child`.
    One,
    /// A list of `children`.
    Many,
}

impl Holds {
    /// What nodes of `kind` hold.
    pub fn of(kind: NodeKind) -> Self {
        match kind {
            NodeKind::Composite => Self::Many,
            NodeKind::Decorator => Self::One,
            _ => Self::Nothing,
        }
    }

    /// The name of the argument that holds it.
    pub fn field(self) -> Option<&'static str> {
        match self {
            Self::Nothing => None,
            Self::One => Some("child"),
            Self::Many => Some("children"),
        }
    }
}

/// A value that is written as a node is: `Name`, or `Name(..)`.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'t> {
    /// All of it.
    pub expr: &'t Expr,
    /// Its name and arguments.
    pub call: &'t Call,
    /// The name of its type.
    pub type_name: &'t Name,
    /// `None` if there is no such type.
    pub node_type: Option<&'t NodeType>,
}

impl<'t> Shape<'t> {
    /// `None` if `expr` cannot be a node of any type.
    pub fn of(expr: &'t Expr, vocabulary: &'t Vocabulary) -> Option<Self> {
        let call = expr.as_call().filter(|_| is_node(expr))?;
        let type_name = call.name.as_ref()?;
        Some(Self { expr, call, type_name, node_type: vocabulary.node(&type_name.text) })
    }

    /// `None` if its type is unknown.
    pub fn kind(self) -> Option<NodeKind> {
        self.node_type.map(|node| node.declaration.kind)
    }

    /// A node of unknown type is judged by how it is written.
    pub fn holds(self) -> Holds {
        match (self.kind(), self.children_arg()) {
            (Some(kind), _) => Holds::of(kind),
            (None, Some((_, Expr { kind: ExprKind::List(_), .. }))) => Holds::Many,
            (None, Some(_)) => Holds::One,
            (None, None) => Holds::Nothing,
        }
    }

    /// The index and value of the argument that holds its child, or the list of its children. In
    /// the short forms `Invert(X)` and `Sequence([..])`, that has no name.
    pub fn children_arg(self) -> Option<(usize, &'t Expr)> {
        let args = &self.call.args;
        let named = |wanted: &str| {
            args.iter().position(|arg| arg.name.as_ref().is_some_and(|name| name.text == wanted))
        };
        let unnamed = || {
            let first = args.first().filter(|arg| arg.name.is_none())?;
            (is_node(&first.value) || matches!(first.value.kind, ExprKind::List(_))).then_some(0)
        };
        let index = match self.kind().map(Holds::of) {
            Some(Holds::Nothing) => None,
            _ => named("children").or_else(|| named("child")).or_else(unnamed),
        }?;
        Some((index, &args[index].value))
    }

    /// The values that stand where its children should.
    pub fn children(self) -> &'t [Expr] {
        match self.children_arg() {
            Some((_, Expr { kind: ExprKind::List(children), .. })) => children,
            Some((_, child)) => std::slice::from_ref(child),
            None => &[],
        }
    }

    /// The value of its `name`, without any `Some(..)` around it.
    pub fn name(self) -> Option<&'t Expr> {
        self.call.field("name").map(|name| name.unwrap_call("Some").unwrap_or(name))
    }

    /// The settings that it is given, apart from its children and the [common ones](COMMON_SETTINGS).
    pub fn settings(self) -> impl Iterator<Item = (&'t str, &'t Expr)> + Clone {
        let children = self.children_arg().map(|(index, _)| index);
        let args = self.call.args.iter().enumerate().filter(move |(index, _)| Some(*index) != children);
        args.filter_map(|(_, arg)| Some((arg.name.as_ref()?.text.as_str(), &arg.value)))
            .filter(|(name, _)| !COMMON_SETTINGS.contains(name))
    }
}

fn is_node(value: &Expr) -> bool {
    value.as_call().is_some_and(|call| !matches!(call.name(), None | Some("Param" | "Var")))
}
