//! `Draft`: a copy of a file under edit, with the basic operations that all edits are made of.
//!
//! Printing the syntax tree again would lose the author's layout, so an edit splices the text instead. A splice
//! moves every later span, so the text is parsed again after each, and values are found by route and not by offset.

use std::collections::HashMap;

use super::layout::{BLANK, Layout, indent_at};
use super::splices::{self, Splice};
use super::{Edited, Fragment, Refusal};
use sortie_language::Source;
use sortie_language::declare::Vocabulary;
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Items, Node, Tree};

/// The path to any value, as the index of each item between brackets. Unlike a `NodePath`, it counts settings
/// too.
pub(super) type Route = Vec<usize>;

/// A copy of a tree file that is changed one splice at a time, and parses after each.
///
/// An edit that is refused half-way leaves the draft half-edited, so it must then be dropped.
#[derive(Clone)]
pub struct Draft<'m> {
    source: Source,
    pub(super) vocabulary: &'m Vocabulary,
    pub(super) layout: Layout,
}

/// Whether a new item gets a line of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Line {
    /// The item gets its own line only if its neighbour has its own line, or its comments need a line.
    LikeNeighbour,
    Own,
}

/// Returns the refusal for a path or route that no longer leads to anything.
pub(super) fn gone() -> Refusal {
    "That is no longer in the tree.".into()
}

/// Returns the name of the argument that holds the children of `node`.
pub(super) fn children_field(node: Node) -> &'static str {
    if node.is_file() { "root" } else { node.holds().field().unwrap_or("child") }
}

impl<'m> Draft<'m> {
    /// Starts an edit of a copy of `source`. Refuses a file with a syntax error.
    pub fn new(source: &Source, vocabulary: &'m Vocabulary) -> Edited<Self> {
        if let Err(problem) = source.syntax() {
            return Err(Refusal(format!("Mend {}.ron first: {}.", source.name(), problem.message)));
        }
        Ok(Self { source: source.clone(), vocabulary, layout: Layout::of(source.text()) })
    }

    /// Returns the file with all its edits.
    pub fn finish(self) -> Source {
        self.source
    }

    pub(super) fn text(&self) -> &str {
        self.source.text()
    }

    /// Returns the tree as it is now.
    pub fn tree(&self) -> Edited<Tree<'_>> {
        Tree::of(&self.source, self.vocabulary)
            .ok_or_else(|| Refusal(format!("{}.ron is not a tree.", self.source.name())))
    }

    /// Returns the node that is now at `path`.
    pub fn node(&self, path: &[usize]) -> Edited<Node<'_>> {
        self.tree()?.node(path).ok_or_else(gone)
    }

    pub(super) fn route(&self, path: &[usize]) -> Edited<Route> {
        let (mut node, mut route) = (self.tree()?.file(), Route::new());
        for &index in path {
            let (arg, value) = node.children_arg().ok_or_else(gone)?;
            route.push(arg);
            route.extend(matches!(value.kind, ExprKind::List(_)).then_some(index));
            node = node.child(index).ok_or_else(gone)?;
        }
        Ok(route)
    }

    pub(super) fn value(&self, route: &[usize]) -> Edited<&Expr> {
        let file = &self.source.syntax().map_err(|_| gone())?.root;
        let step = |holder, &index: &usize| {
            Items::of(self.text(), holder).filter(|items| index < items.len()).map(|items| items.value(index))
        };
        route.iter().try_fold(file, step).ok_or_else(gone)
    }

    pub(super) fn items(&self, route: &[usize]) -> Edited<Items<'_>> {
        Items::of(self.text(), self.value(route)?).ok_or_else(gone)
    }

    /// Applies `splices`, which must not overlap, and refuses a result that does not parse. Splices at the same
    /// offset are applied in the order given.
    pub(super) fn splice(&mut self, mut splices: Vec<Splice>) -> Edited {
        if splices.is_empty() {
            return Ok(());
        }
        splices.sort_by_key(|(range, _)| range.start);
        let (old, mut text, mut done) = (self.text(), String::new(), 0);
        for (range, replacement) in &splices {
            text += old.get(done..range.start).ok_or_else(gone)?;
            text += replacement;
            done = range.end;
        }
        let source = self.source.with_text(text + &old[done..]);
        if let Err(problem) = source.syntax() {
            return Err(Refusal(format!("That would spoil the file: {}.", problem.message)));
        }
        self.source = source;
        Ok(())
    }

    /// Replaces the value at `route` with `lifted`, which is in the neutral layout of [`Layout::lift`].
    pub(super) fn replace(&mut self, route: &[usize], lifted: &str) -> Edited {
        let span = self.value(route)?.span;
        self.splice(vec![(span.range(), self.layout.lay(lifted, indent_at(self.text(), span.start)))])
    }

    pub(super) fn spread(&mut self, holder: &[usize]) -> Edited {
        self.splice(splices::spread(self.items(holder)?, &self.layout))
    }

    pub(super) fn insert_item(
        &mut self,
        holder: &[usize],
        index: usize,
        item: &Fragment,
        line: Line,
    ) -> Edited {
        let value = self.value(holder)?;
        if value.as_call().is_some_and(|call| call.parens.is_none()) {
            self.splice(vec![(value.span.end..value.span.end, "()".into())])?;
        }
        if (line == Line::Own || item.has_comments()) && !splices::has_line_for(self.items(holder)?, index) {
            self.spread(holder)?;
        }
        self.splice(splices::insert(self.items(holder)?, index, item, &self.layout))
    }

    pub(super) fn remove_item(&mut self, route: &[usize]) -> Edited {
        let (&index, holder) = route.split_last().ok_or_else(gone)?;
        self.value(route)?;
        self.splice(splices::remove(self.items(holder)?, index))
    }

    /// Puts comments directly above an item, below any that are there.
    pub(super) fn add_comments(&mut self, route: &[usize], comments: &[String]) -> Edited {
        if comments.is_empty() {
            return Ok(());
        }
        let start = match route.split_last() {
            Some((&index, holder)) => {
                self.value(route)?;
                if !splices::item_starts_line(self.items(holder)?, index) {
                    self.spread(holder)?;
                }
                self.items(holder)?.span(index).start
            }
            None => self.value(route)?.span.start,
        };
        let next_line = format!("{}{}", self.layout.line_break, indent_at(self.text(), start));
        self.splice(vec![(start..start, comments.join(&next_line) + &next_line)])
    }

    /// Takes away the comments that belong to an item.
    pub(super) fn remove_comments(&mut self, route: &[usize]) -> Edited {
        let (&index, holder) = route.split_last().ok_or_else(gone)?;
        let (text, items) = (self.text(), self.items(holder)?);
        let extent = items.extent(index);
        let beside = extent
            .beside
            .iter()
            .map(|comment| text[..comment.start].trim_end_matches(BLANK).len()..comment.end);
        let ranges = std::iter::once(extent.start..items.span(index).start).chain(beside);
        self.splice(ranges.filter(|range| !range.is_empty()).map(|range| (range, String::new())).collect())
    }

    /// Runs `edit`, and puts any comment that it deleted back above the item whose route it returns.
    pub(super) fn keeping_comments(&mut self, edit: impl FnOnce(&mut Self) -> Edited<Route>) -> Edited {
        let before = self.source.clone();
        let anchor = edit(self)?;
        let mut left: HashMap<&str, usize> = HashMap::new();
        comments(&self.source).for_each(|comment| *left.entry(comment).or_default() += 1);
        let mut is_left = |comment: &str| {
            left.get_mut(comment).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
        };
        let lost: Vec<String> =
            comments(&before).filter(|comment| !is_left(comment)).map(str::to_owned).collect();
        self.add_comments(&anchor, &lost)
    }
}

/// Returns the text of every comment in a file that parses.
fn comments(source: &Source) -> impl Iterator<Item = &str> {
    source.syntax().into_iter().flat_map(|syntax| &syntax.comments).map(|span| &source.text()[span.range()])
}
