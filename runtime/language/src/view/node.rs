//! One node of a tree file, with its params at their defaults.

use super::items::Items;
use super::{Holds, Shape, Tree, entries, setting_named};
use crate::declare::{Declaration, NodeKind, SettingDeclaration};
use crate::syntax::{Call, Expr, ExprKind, Span};
use crate::{Value, ValueType};

/// A value that stands where a node should, or the file's `Tree(..)`.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    /// The file that the node is in.
    pub tree: Tree<'t>,
    /// The node's syntax.
    pub expr: &'t Expr,
    /// The list of items that contains the node, and its index there. This is `None` for the file's `Tree(..)`.
    pub item: Option<(Items<'t>, usize)>,
}

impl<'t> Node<'t> {
    /// Returns true for the `Tree(..)` around the root.
    pub fn is_file(self) -> bool {
        self.item.is_none()
    }

    /// Returns the node's [`Shape`], or `None` for the file's `Tree(..)` and for a value that cannot be a node.
    pub fn shape(self) -> Option<Shape<'t>> {
        Shape::of(self.expr, self.tree.vocabulary).filter(|_| !self.is_file())
    }

    /// Returns the node's name and arguments, or `None` for a value of another form, such as a number.
    pub fn call(self) -> Option<&'t Call> {
        self.expr.as_call()
    }

    /// Returns the name of the node's type, which is empty for a value that has no name.
    pub fn type_name(self) -> &'t str {
        self.call().and_then(Call::name).unwrap_or_default()
    }

    /// Returns the declaration of the node's type, or `None` if the type is unknown.
    pub fn declaration(self) -> Option<&'t Declaration> {
        Some(&self.shape()?.node_type?.declaration)
    }

    /// Returns the node's kind, or `None` if its type is unknown.
    pub fn kind(self) -> Option<NodeKind> {
        self.shape()?.kind()
    }

    /// Returns the name of the node's type, if that type is built in. A game's node that hides a built-in gives `None`.
    pub fn built_in(self) -> Option<&'t str> {
        self.shape()?.node_type?.rules.is_built_in.then(|| self.type_name())
    }

    /// Returns the value of the argument of this name.
    pub fn field(self, name: &str) -> Option<&'t Expr> {
        let short =
            || self.shape()?.short_setting().filter(|(short, _)| *short == name).map(|(_, value)| value);
        self.call()?.field(name).or_else(short)
    }

    /// Returns the name and value that the node gives for `setting`. The name may be a former name of the setting.
    pub fn given(self, setting: &SettingDeclaration) -> Option<(&'t str, &'t Expr)> {
        let declared = &self.declaration()?.settings;
        self.settings()
            .find(|(name, _)| setting_named(declared, name).is_some_and(|meant| meant.name == setting.name))
    }

    /// Returns the node's `name:` setting.
    pub fn name(self) -> Option<&'t str> {
        let name = self.tree.resolve(self.shape()?.name()?);
        name.unwrap_call("Some").unwrap_or(name).as_text()
    }

    /// Returns whether the node itself is enabled, regardless of its ancestors.
    pub fn is_enabled(self) -> bool {
        self.field("enabled").is_none_or(|enabled| {
            self.tree.constant(enabled, Some(ValueType::Bool)) != Some(Value::Bool(false))
        })
    }

    /// Returns the tree that a `Subtree` calls.
    pub fn called_tree(self) -> Option<&'t str> {
        self.tree.resolve(self.field("tree").filter(|_| self.kind() == Some(NodeKind::Subtree))?).as_text()
    }

    /// Returns the args of a `Subtree`, each as its name, its key's syntax and its value.
    pub fn args(self) -> impl Iterator<Item = (&'t str, &'t Expr, &'t Expr)> {
        entries(self.field("args").map(|args| self.tree.resolve(args)))
    }

    /// Returns whether the node takes no child, one child or a list of children.
    pub fn holds(self) -> Holds {
        if self.is_file() { Holds::One } else { self.shape().map_or(Holds::Nothing, Shape::holds) }
    }

    /// Returns the index and value of the argument that holds the child or the list of children.
    pub fn children_arg(self) -> Option<(usize, &'t Expr)> {
        if !self.is_file() {
            return self.shape()?.children_arg();
        }
        let items = Items::of(self.tree.source.text(), self.expr)?;
        items.named("root").map(|index| (index, items.value(index)))
    }

    /// Returns the list of items that contains the node's children, and the range of their indices there.
    fn child_items(self) -> Option<(Items<'t>, std::ops::Range<usize>)> {
        let (text, (arg, value)) = (self.tree.source.text(), self.children_arg()?);
        match &value.kind {
            ExprKind::List(children) => Some((Items::of(text, value)?, 0..children.len())),
            _ => Some((Items::of(text, self.expr)?, arg..arg + 1)),
        }
    }

    fn among(self, items: Items<'t>, index: usize) -> Self {
        Self { expr: items.value(index), item: Some((items, index)), ..self }
    }

    /// Returns the child of this index.
    pub fn child(self, index: usize) -> Option<Self> {
        let (items, mut indices) = self.child_items()?;
        Some(self.among(items, indices.nth(index)?))
    }

    /// Returns the node's children, including disabled children.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let all = self.child_items().into_iter();
        all.flat_map(move |(items, indices)| indices.map(move |index| self.among(items, index)))
    }

    /// Returns the number of [`children`](Self::children).
    pub fn child_count(self) -> usize {
        self.child_items().map_or(0, |(_, indices)| indices.len())
    }

    /// Returns the node's settings, as [`Shape::settings`] does.
    pub fn settings(self) -> impl Iterator<Item = (&'t str, &'t Expr)> {
        self.shape().into_iter().flat_map(Shape::settings)
    }

    /// Returns the node's span, extended to its comments and its comma.
    pub fn extent(self) -> Span {
        let extent = self.item.map(|(items, index)| items.extent(index));
        extent.map_or(self.expr.span, |extent| Span::new(extent.start, extent.end))
    }

    /// Returns the text of the node's comments, without the comment marks. The file's comments are those before
    /// `Tree(`.
    pub fn comment(self) -> String {
        match (self.item, self.tree.source.syntax()) {
            (Some((items, index)), _) => comment_of(items, index),
            (None, Ok(syntax)) => {
                let before = syntax.comments.iter().take_while(|comment| comment.end <= self.expr.span.start);
                words_of(self.tree.source.text(), before)
            }
            (None, Err(_)) => String::new(),
        }
    }
}

pub(super) fn comment_of(items: Items, index: usize) -> String {
    let extent = items.extent(index);
    words_of(items.text, extent.above.iter().chain(&extent.beside))
}

fn words_of<'s>(text: &str, comments: impl Iterator<Item = &'s Span>) -> String {
    let lines = comments.flat_map(|span| {
        let comment = &text[span.range()];
        let inside = comment.strip_prefix("//").or_else(|| comment.strip_prefix("/*")?.strip_suffix("*/"));
        inside.unwrap_or(comment).split('\n').map(str::trim)
    });
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}
