//! A whole tree file.

use super::items::Items;
use super::node::comment_of;
use super::{Node, Section, entries};
use crate::Source;
use crate::declare::Vocabulary;
use crate::syntax::{Expr, ExprKind};

/// The way down to a node, by the index of each child. The empty path is the file's `Tree(..)`,
/// whose one child is the root.
pub type NodePath = Vec<usize>;

/// The way down to any value, by the index of each item between brackets.
pub(crate) type Route = Vec<usize>;

/// A file that is a `Tree(..)`.
#[derive(Clone, Copy)]
pub struct Tree<'t> {
    /// The file.
    pub source: &'t Source,
    /// What its nodes are read with.
    pub vocabulary: &'t Vocabulary,
    file: &'t Expr,
}

impl<'t> Tree<'t> {
    /// `None` if the file has a syntax error, or is not a tree.
    pub fn of(source: &'t Source, vocabulary: &'t Vocabulary) -> Option<Self> {
        source.syntax().ok().and_then(|_| Self::recovered(source, vocabulary))
    }

    /// As much as can be read of a file that may be half-typed. It is not fit to be edited.
    pub fn recovered(source: &'t Source, vocabulary: &'t Vocabulary) -> Option<Self> {
        let file = &source.recovered_syntax().root;
        matches!(file.as_call()?.name(), Some("Tree") | None).then_some(Self { source, vocabulary, file })
    }

    /// A file of any kind that parses, such as a scenario, for tools that show values as they do a tree's.
    pub fn of_any_record(source: &'t Source, vocabulary: &'t Vocabulary) -> Option<Self> {
        let file = &source.syntax().ok()?.root;
        file.as_call().map(|_| Self { source, vocabulary, file })
    }

    /// The node at the empty path.
    pub fn file(self) -> Node<'t> {
        Node { tree: self, expr: self.file, item: None }
    }

    /// The node at `path`.
    pub fn node(self, path: &[usize]) -> Option<Node<'t>> {
        path.iter().try_fold(self.file(), |node, &index| node.child(index))
    }

    pub(crate) fn route(self, path: &[usize]) -> Option<Route> {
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
    pub fn path_at(self, offset: usize) -> NodePath {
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
    pub fn walk(self, visit: &mut impl FnMut(&[usize], Node<'t>)) {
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

    /// Its params, vars or shared vars, with their values.
    pub fn declared(self, section: Section) -> impl Iterator<Item = (&'t str, &'t Expr)> + Clone {
        entries(self.file().field(section.field())).map(|(name, _, value)| (name, value))
    }

    /// What a name is declared as.
    pub fn value_of(self, section: Section, name: &str) -> Option<&'t Expr> {
        self.declared(section).find(|(declared, _)| *declared == name).map(|(_, value)| value)
    }

    /// Where `name` is declared, as an expression among its nodes sees it: a var hides a param.
    pub fn section_of(self, name: &str) -> Option<Section> {
        [Section::Vars, Section::Shared, Section::Params]
            .into_iter()
            .find(|&section| self.value_of(section, name).is_some())
    }

    /// What `value` refers to, if it is a `Param(..)` or a `Var(..)`. That need not be declared.
    pub fn referred(self, value: &'t Expr) -> Option<(Section, &'t str)> {
        let Some(var) = Section::Vars.named_by(value) else {
            return Section::Params.named_by(value).map(|param| (Section::Params, param));
        };
        Some((
            if self.section_of(var) == Some(Section::Shared) { Section::Shared } else { Section::Vars },
            var,
        ))
    }

    /// What a caller sets with this arg. Where a param and a var share the name, only a tie is the var's.
    pub fn section_of_arg(self, name: &str, arg: &Expr) -> Section {
        let has = |section| self.value_of(section, name).is_some();
        match (has(Section::Params), has(Section::Vars)) {
            (true, false) => Section::Params,
            (false, true) => Section::Vars,
            _ if Section::Vars.named_by(arg).is_some() => Section::Vars,
            _ => Section::Params,
        }
    }

    /// The default of the param that `value` names, or else `value`.
    pub fn resolve(self, value: &'t Expr) -> &'t Expr {
        Section::Params.named_by(value).and_then(|name| self.value_of(Section::Params, name)).unwrap_or(value)
    }

    /// A value of this file, as it is written.
    pub fn text_of(self, value: &Expr) -> &'t str {
        &self.source.text()[value.span.range()]
    }

    /// The comment on a param or a var.
    pub fn comment_on(self, section: Section, name: &str) -> String {
        let items = self.file().field(section.field()).and_then(|map| Items::of(self.source.text(), map));
        items.and_then(|items| Some(comment_of(items, items.named(name)?))).unwrap_or_default()
    }
}
