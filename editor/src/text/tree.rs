//! A tree file seen as nodes, whether or not it passes the checker.

use sortie::{Declaration, Manifest, NodeKind, Source};
use sortie_language::syntax::{Call, Expr, ExprKind, Span};

use super::Section;
use super::items::Items;

/// The way down to a node, by the index of each child. The empty path is the file's `Tree(..)`,
/// whose one child is the root.
pub(crate) type NodePath = Vec<usize>;

/// The way down to any value, by the index of each item between brackets.
pub(super) type Route = Vec<usize>;

/// What a node has below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    Nothing,
    One,
    Many,
}

impl Holds {
    pub(crate) fn of(kind: NodeKind) -> Self {
        match kind {
            NodeKind::Composite => Self::Many,
            NodeKind::Decorator => Self::One,
            _ => Self::Nothing,
        }
    }
}

/// A file that parses, and is a `Tree(..)`.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'t> {
    pub(crate) source: &'t Source,
    pub(crate) manifest: &'t Manifest,
    file: &'t Expr,
}

/// A value that stands where a node should.
#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    pub(crate) tree: Tree<'t>,
    pub(crate) expr: &'t Expr,
    /// The items that it is among, and its index there.
    item: Option<(Items<'t>, usize)>,
}

impl<'t> Tree<'t> {
    pub(crate) fn of(source: &'t Source, manifest: &'t Manifest) -> Option<Self> {
        let file = &source.syntax().ok()?.root;
        matches!(file.as_call()?.name(), Some("Tree") | None).then_some(Self { source, manifest, file })
    }

    /// The node at the empty path.
    pub(crate) fn file(self) -> Node<'t> {
        Node { tree: self, expr: self.file, item: None }
    }

    pub(crate) fn node(self, path: &[usize]) -> Option<Node<'t>> {
        path.iter().try_fold(self.file(), |node, &index| node.child(index))
    }

    pub(super) fn route(self, path: &[usize]) -> Option<Route> {
        let (mut node, mut route) = (self.file(), Route::new());
        for &index in path {
            let (arg, value) = node.children_arg()?;
            route.push(arg);
            route.extend(matches!(value.kind, ExprKind::List(_)).then_some(index));
            node = node.child(index)?;
        }
        Some(route)
    }

    /// The innermost node at a byte.
    pub(crate) fn path_at(self, offset: usize) -> NodePath {
        let (mut node, mut path) = (self.file(), NodePath::new());
        let is_at =
            |(_, child): &(usize, Node)| (child.expr.span.start..=child.expr.span.end).contains(&offset);
        while let Some((index, child)) = node.children().enumerate().find(is_at) {
            path.push(index);
            node = child;
        }
        path
    }

    /// Calls `visit` with every node below the file, in the order of the text.
    pub(crate) fn walk(self, visit: &mut impl FnMut(&[usize], Node<'t>)) {
        fn below<'t>(node: Node<'t>, path: &mut NodePath, visit: &mut impl FnMut(&[usize], Node<'t>)) {
            for (index, child) in node.children().enumerate() {
                path.push(index);
                visit(path, child);
                below(child, path, visit);
                path.pop();
            }
        }
        below(self.file(), &mut NodePath::new(), visit);
    }

    /// Its params or vars, with their values.
    pub(crate) fn declared(self, section: Section) -> impl Iterator<Item = (&'t str, &'t Expr)> + Clone {
        entries(self.file().field(section.field()))
    }

    pub(crate) fn value_of(self, section: Section, name: &str) -> Option<&'t Expr> {
        self.declared(section).find(|(declared, _)| *declared == name).map(|(_, value)| value)
    }

    /// The default of the param that `value` names, or else `value`.
    pub(crate) fn resolve(self, value: &'t Expr) -> &'t Expr {
        Section::Params.named_by(value).and_then(|name| self.value_of(Section::Params, name)).unwrap_or(value)
    }

    pub(crate) fn text_of(self, value: &Expr) -> &'t str {
        &self.source.text()[value.span.range()]
    }

    /// The comment on a param or a var.
    pub(crate) fn comment_on(self, section: Section, name: &str) -> String {
        let items = self.file().field(section.field()).and_then(|map| Items::of(self.source.text(), map));
        items.and_then(|items| Some(comment_of(items, items.named(name)?))).unwrap_or_default()
    }
}

impl<'t> Node<'t> {
    pub(crate) fn is_file(self) -> bool {
        self.item.is_none()
    }

    pub(super) fn call(self) -> Option<&'t Call> {
        self.expr.as_call()
    }

    pub(super) fn item(self) -> Option<(Items<'t>, usize)> {
        self.item
    }

    /// Empty for a value that has no name.
    pub(crate) fn type_name(self) -> &'t str {
        self.call().and_then(Call::name).unwrap_or_default()
    }

    pub(crate) fn declaration(self) -> Option<&'t Declaration> {
        self.tree.manifest.get(self.type_name()).filter(|_| !self.is_file())
    }

    pub(crate) fn kind(self) -> Option<NodeKind> {
        self.declaration().map(|declaration| declaration.kind)
    }

    pub(crate) fn field(self, name: &str) -> Option<&'t Expr> {
        self.call()?.field(name)
    }

    pub(crate) fn name(self) -> Option<&'t str> {
        self.tree.resolve(self.field("name")?).as_text()
    }

    pub(crate) fn is_enabled(self) -> bool {
        self.field("enabled").is_none_or(|enabled| self.tree.resolve(enabled).kind != ExprKind::Bool(false))
    }

    /// The tree that a `Subtree` calls, with its params at their defaults.
    pub(crate) fn called_tree(self) -> Option<&'t str> {
        self.tree.resolve(self.field("tree").filter(|_| self.kind() == Some(NodeKind::Subtree))?).as_text()
    }

    /// A node of unknown type is judged by its shape.
    pub(crate) fn holds(self) -> Holds {
        match (self.kind(), self.children_arg()) {
            _ if self.is_file() => Holds::One,
            (Some(kind), _) => Holds::of(kind),
            (None, Some((_, Expr { kind: ExprKind::List(_), .. }))) => Holds::Many,
            (None, Some(_)) => Holds::One,
            (None, None) => Holds::Nothing,
        }
    }

    /// The name of the argument that holds its children.
    pub(super) fn children_field(self) -> &'static str {
        match self.holds() {
            _ if self.is_file() => "root",
            Holds::Many => "children",
            _ => "child",
        }
    }

    /// The index and value of the argument that holds its child, or the list of its children.
    pub(super) fn children_arg(self) -> Option<(usize, &'t Expr)> {
        let items = Items::of(self.tree.source.text(), self.expr).filter(|_| self.call().is_some())?;
        let is_node = |value: &Expr| {
            value.as_call().is_some_and(|call| !matches!(call.name(), None | Some("Param" | "Var")))
        };
        let unnamed = || {
            let (name, only) = (items.len() == 1).then(|| items.item(0))?;
            (name.is_none() && (is_node(only) || matches!(only.kind, ExprKind::List(_)))).then_some(0)
        };
        let index = match self.kind().map(Holds::of) {
            _ if self.is_file() => items.named("root"),
            Some(Holds::Nothing) => None,
            _ => items.named("children").or_else(|| items.named("child")).or_else(unnamed),
        }?;
        Some((index, items.value(index)))
    }

    /// The items that its children are among, and the indices that they take there.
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

    pub(crate) fn child(self, index: usize) -> Option<Self> {
        let (items, mut indices) = self.child_items()?;
        Some(self.among(items, indices.nth(index)?))
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        let all = self.child_items().into_iter();
        all.flat_map(move |(items, indices)| indices.map(move |index| self.among(items, index)))
    }

    pub(crate) fn child_count(self) -> usize {
        self.child_items().map_or(0, |(_, indices)| indices.len())
    }

    /// The named arguments that are neither its children, its name nor `enabled`.
    pub(crate) fn settings(self) -> impl Iterator<Item = (&'t str, &'t Expr)> {
        let children = self.children_arg().map(|(index, _)| index);
        let args = self.call().into_iter().flat_map(|call| call.args.iter().enumerate());
        args.filter(move |(index, _)| Some(*index) != children)
            .filter_map(|(_, arg)| Some((arg.name.as_ref()?.text.as_str(), &arg.value)))
            .filter(|(name, _)| !["name", "enabled"].contains(name))
    }

    /// The words of its comments, a line each. The file's are those before `Tree(`.
    pub(crate) fn comment(self) -> String {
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

/// The entries with text keys, if `map` is a map.
pub(crate) fn entries(map: Option<&Expr>) -> impl Iterator<Item = (&str, &Expr)> + Clone {
    let entries = match map.map(|map| &map.kind) {
        Some(ExprKind::Map(entries)) => entries.as_slice(),
        _ => &[],
    };
    entries.iter().filter_map(|(key, value)| Some((key.as_text()?, value)))
}

fn comment_of(items: Items, index: usize) -> String {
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
