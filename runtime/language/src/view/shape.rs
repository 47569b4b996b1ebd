//! Which of a node's arguments are its children, and which its settings.

use crate::ValueType;
use crate::declare::{NodeKind, NodeType, SettingDeclaration, SettingType, Vocabulary};
use crate::syntax::{Call, Expr, ExprKind, Name};

/// The settings that every node has.
pub const COMMON_SETTINGS: [&str; 2] = ["name", "enabled"];

/// How many children a node takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// No children: the node is a leaf or a `Subtree`.
    Nothing,
    /// A `child`.
    One,
    /// A list of `children`.
    Many,
}

impl Holds {
    /// Returns how many children a node of `kind` takes.
    pub fn of(kind: NodeKind) -> Self {
        match kind {
            NodeKind::Composite => Self::Many,
            NodeKind::Decorator => Self::One,
            _ => Self::Nothing,
        }
    }

    /// Returns the name of the argument that holds the children.
    pub fn field(self) -> Option<&'static str> {
        match self {
            Self::Nothing => None,
            Self::One => Some("child"),
            Self::Many => Some("children"),
        }
    }
}

/// A value that has the form of a node: `Name`, or `Name(..)`.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'t> {
    /// The node's syntax.
    pub expr: &'t Expr,
    /// The node's type name and arguments.
    pub call: &'t Call,
    /// The name of its type.
    pub type_name: &'t Name,
    /// The node's type, or `None` if the vocabulary has no such type.
    pub node_type: Option<&'t NodeType>,
}

impl<'t> Shape<'t> {
    /// Reads `expr` as a node. Returns `None` if it cannot be a node of any type.
    pub fn of(expr: &'t Expr, vocabulary: &'t Vocabulary) -> Option<Self> {
        let call = expr.as_call().filter(|_| is_node(expr))?;
        let type_name = call.name.as_ref()?;
        Some(Self { expr, call, type_name, node_type: vocabulary.node(&type_name.text) })
    }

    /// Returns the node's kind, or `None` if its type is unknown.
    pub fn kind(self) -> Option<NodeKind> {
        self.node_type.map(|node| node.declaration.kind)
    }

    /// Returns how many children the node takes. For an unknown type, this is guessed from the arguments.
    pub fn holds(self) -> Holds {
        match (self.kind(), self.children_arg()) {
            (Some(kind), _) => Holds::of(kind),
            (None, Some((_, Expr { kind: ExprKind::List(_), .. }))) => Holds::Many,
            (None, Some(_)) => Holds::One,
            (None, None) => Holds::Nothing,
        }
    }

    /// Returns the index and value of the argument that holds the child or the list of children. The argument has
    /// no name in the short forms `Invert(X)` and `Sequence([..])`.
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

    /// Returns the values in the position of the node's children, which may not be valid nodes.
    pub fn children(self) -> &'t [Expr] {
        match self.children_arg() {
            Some((_, Expr { kind: ExprKind::List(children), .. })) => children,
            Some((_, child)) => std::slice::from_ref(child),
            None => &[],
        }
    }

    /// Returns the value of the node's `name`, without any `Some(..)` around it.
    pub fn name(self) -> Option<&'t Expr> {
        self.call.field("name").map(|name| name.unwrap_call("Some").unwrap_or(name))
    }

    /// Returns the settings that the node is given, apart from its children and the [`COMMON_SETTINGS`].
    pub fn settings(self) -> impl Iterator<Item = (&'t str, &'t Expr)> + Clone {
        let children = self.children_arg().map(|(index, _)| index);
        let args = self.call.args.iter().enumerate().filter(move |(index, _)| Some(*index) != children);
        let short = self.short_setting().map(|(name, _)| name);
        args.filter_map(move |(_, arg)| {
            Some((arg.name.as_ref().map(|name| name.text.as_str()).or(short)?, &arg.value))
        })
        .filter(|(name, _)| !COMMON_SETTINGS.contains(name))
    }

    /// Returns the name and value of the setting that is written without its name, as in `If("..")`.
    pub fn short_setting(self) -> Option<(&'static str, &'t Expr)> {
        let [only] = self.call.args.as_slice() else { return None };
        Some((self.node_type?.rules.short_setting.filter(|_| only.name.is_none())?, &only.value))
    }

    /// Returns the strings among the node's settings that its declaration makes expressions. In a `Subtree`'s
    /// `args`, only `Expr(..)` counts, because a bare string's meaning depends on the called tree.
    pub fn expressions(self) -> Vec<&'t Expr> {
        let mut found = Vec::new();
        for (name, value) in self.settings() {
            let declared = self.node_type.and_then(|node| setting_named(&node.declaration.settings, name));
            expressions_in(value, declared.map(|setting| &setting.takes), &mut found);
        }
        self.call
            .field("enabled")
            .into_iter()
            .for_each(|value| expressions_in(value, Some(&SettingType::Bool), &mut found));
        self.call.field("name").into_iter().for_each(|value| expressions_in(value, None, &mut found));
        found
    }
}

/// Finds the setting whose current or former name is `name`.
pub fn setting_named<'d>(settings: &'d [SettingDeclaration], name: &str) -> Option<&'d SettingDeclaration> {
    let renamed = || settings.iter().find(|setting| setting.was.iter().any(|was| was == name));
    settings.iter().find(|setting| setting.name == name).or_else(renamed)
}

/// Returns the string, if `value` is an expression: `Expr("..")`, or a bare string where a type other than symbol
/// is `declared`.
pub fn expression_in(value: &Expr, declared: Option<ValueType>) -> Option<&Expr> {
    let is_short =
        value.as_text().is_some() && declared.is_some_and(|declared| declared != ValueType::Symbol);
    if is_short { Some(value) } else { value.unwrap_call("Expr") }
}

/// Appends the expressions within `value` to `found`. `takes` is the type of the setting, if that is known.
pub fn expressions_in<'e>(value: &'e Expr, takes: Option<&SettingType>, found: &mut Vec<&'e Expr>) {
    if let Some(literal) = expression_in(value, takes.and_then(SettingType::value_type)) {
        return found.push(literal);
    }
    let item = match takes {
        Some(SettingType::Optional(inner)) => {
            return expressions_in(value.unwrap_call("Some").unwrap_or(value), Some(inner), found);
        }
        Some(SettingType::List(item) | SettingType::Map(item)) => Some(&**item),
        Some(SettingType::Vector | SettingType::Input(Some(ValueType::Vector)))
            if value.unwrap_call("Var").or(value.unwrap_call("Param")).is_none() =>
        {
            Some(&SettingType::Number)
        }
        _ => None,
    };
    match &value.kind {
        ExprKind::List(items) => items.iter().for_each(|inner| expressions_in(inner, item, found)),
        ExprKind::Map(entries) => entries.iter().for_each(|(_, inner)| expressions_in(inner, item, found)),
        ExprKind::Call(call) => {
            for arg in &call.args {
                let field = match (takes, &arg.name) {
                    (Some(SettingType::Record { fields, .. }), Some(name)) => {
                        setting_named(fields, &name.text).map(|field| &field.takes)
                    }
                    _ => item.filter(|_| call.name.is_none()),
                };
                expressions_in(&arg.value, field, found);
            }
        }
        _ => {}
    }
}

fn is_node(value: &Expr) -> bool {
    value.as_call().is_some_and(|call| !matches!(call.name(), None | Some("Param" | "Var")))
}
