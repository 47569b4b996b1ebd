//! A whole tree file.

use super::items::Items;
use super::node::comment_of;
use super::{Node, Section, entries};
use crate::Source;
use crate::declare::Vocabulary;
use crate::syntax::Expr;

/// The path to a node, as the index of each child from the top. The empty path is the file's `Tree(..)`, whose only
/// child is the root.
pub type NodePath = Vec<usize>;

/// A file that is a `Tree(..)`.
#[derive(Clone, Copy)]
pub struct Tree<'t> {
    /// The file.
    pub source: &'t Source,
    /// The declarations of the file's nodes.
    pub vocabulary: &'t Vocabulary,
    file: &'t Expr,
}

impl<'t> Tree<'t> {
    /// Views `source` as a tree. Returns `None` if it has a syntax error or is not a tree. Use
    /// [`recovered`](Self::recovered) for a half-typed file.
    ///
    /// ```
    /// use sortie_language::{Source, declare::Vocabulary, view::Tree};
    ///
    /// let source = Source::new("guard", "Tree(root: Sequence([Idle, Wait(seconds: 2)]))");
    /// let vocabulary = Vocabulary::default();
    /// let tree = Tree::of(&source, &vocabulary).unwrap();
    /// assert_eq!(tree.node(&[0, 1]).unwrap().type_name(), "Wait");
    /// ```
    pub fn of(source: &'t Source, vocabulary: &'t Vocabulary) -> Option<Self> {
        source.syntax().ok().and_then(|_| Self::recovered(source, vocabulary))
    }

    /// Views as much as can be parsed of a tree that may be half-typed. Do not base edits on the result.
    pub fn recovered(source: &'t Source, vocabulary: &'t Vocabulary) -> Option<Self> {
        let file = &source.recovered_syntax().root;
        matches!(file.as_call()?.name(), Some("Tree") | None).then_some(Self { source, vocabulary, file })
    }

    /// Views any file that parses as a record, such as a scenario, for tools that show its values as they do a tree's.
    pub fn of_any_record(source: &'t Source, vocabulary: &'t Vocabulary) -> Option<Self> {
        let file = &source.syntax().ok()?.root;
        file.as_call().map(|_| Self { source, vocabulary, file })
    }

    /// Returns the node at the empty path.
    pub fn file(self) -> Node<'t> {
        Node { tree: self, expr: self.file, item: None }
    }

    /// Returns the node at `path`.
    pub fn node(self, path: &[usize]) -> Option<Node<'t>> {
        path.iter().try_fold(self.file(), |node, &index| node.child(index))
    }

    /// Returns the path of the innermost node at byte `offset`.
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

    /// Returns the names and values that the tree declares in `section`.
    pub fn declared(self, section: Section) -> impl Iterator<Item = (&'t str, &'t Expr)> + Clone {
        entries(self.file().field(section.field())).map(|(name, _, value)| (name, value))
    }

    /// Returns the value with which `name` is declared in `section`.
    pub fn value_of(self, section: Section, name: &str) -> Option<&'t Expr> {
        self.declared(section).find(|(declared, _)| *declared == name).map(|(_, value)| value)
    }

    /// Returns the section in which a node's expression would find `name`. A var hides a param of the same name.
    pub fn section_of(self, name: &str) -> Option<Section> {
        [Section::Vars, Section::Shared, Section::Params]
            .into_iter()
            .find(|&section| self.value_of(section, name).is_some())
    }

    /// Returns the section and name that `value` refers to, if it is a `Param(..)` or a `Var(..)`. The name need
    /// not be declared.
    pub fn referred(self, value: &'t Expr) -> Option<(Section, &'t str)> {
        let Some(var) = Section::Vars.named_by(value) else {
            return Section::Params.named_by(value).map(|param| (Section::Params, param));
        };
        Some((
            if self.section_of(var) == Some(Section::Shared) { Section::Shared } else { Section::Vars },
            var,
        ))
    }

    /// Returns the section that a caller's `arg` called `name` sets. If a param and a var share the name, only a
    /// `Var(..)` arg sets the var.
    pub fn section_of_arg(self, name: &str, arg: &Expr) -> Section {
        let has = |section| self.value_of(section, name).is_some();
        match (has(Section::Params), has(Section::Vars)) {
            (true, false) => Section::Params,
            (false, true) => Section::Vars,
            _ if Section::Vars.named_by(arg).is_some() => Section::Vars,
            _ => Section::Params,
        }
    }

    /// Returns the param's default if `value` is a `Param(..)` of a declared param, and otherwise `value` itself.
    pub fn resolve(self, value: &'t Expr) -> &'t Expr {
        Section::Params.named_by(value).and_then(|name| self.value_of(Section::Params, name)).unwrap_or(value)
    }

    /// Returns the text of a value in this file.
    pub fn text_of(self, value: &Expr) -> &'t str {
        &self.source.text()[value.span.range()]
    }

    /// Returns the comment on a param or a var.
    pub fn comment_on(self, section: Section, name: &str) -> String {
        let items = self.file().field(section.field()).and_then(|map| Items::of(self.source.text(), map));
        items.and_then(|items| Some(comment_of(items, items.named(name)?))).unwrap_or_default()
    }
}
