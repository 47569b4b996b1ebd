//! The search behind Find. It covers nodes, params and vars, and the lines of files that are not trees.

use std::ops::Range;

use sortie::NodeKind;
use sortie_language::view::{Label, NodePath, Section, Tree};

use crate::icons::Icon;
use crate::session::{Notice, Session};

#[derive(Clone)]
pub(super) enum MatchTarget {
    /// A node. The empty path means the tree's params and vars.
    Node(NodePath),
    Bytes(Range<usize>),
}

#[derive(Clone)]
pub(super) struct SearchMatch {
    pub(super) file: String,
    offset: usize,
    pub(super) target: MatchTarget,
    pub(super) icon: Icon,
    pub(super) kind: Option<NodeKind>,
    pub(super) title: String,
    pub(super) detail: String,
}

impl SearchMatch {
    pub(super) fn show(&self, session: &mut Session) {
        match &self.target {
            MatchTarget::Node(path) if path.is_empty() => session.show_tree(&self.file),
            MatchTarget::Node(path) => session.show(&self.file, path.clone()),
            MatchTarget::Bytes(bytes) => session.show_bytes(&self.file, bytes.clone()),
        }
        session.found = Some((session.selection().clone(), self.offset));
    }
}

/// Returns the matches, grouped by file. A tree's nodes come in the order of the text.
pub(super) fn find(query: &str, session: &Session) -> Vec<SearchMatch> {
    let (query, mut found) = (query.trim().to_lowercase(), Vec::new());
    for source in session.project.sources().iter().filter(|_| !query.is_empty()) {
        let mut add = |offset: usize, target, (icon, kind), title: String, detail: &str| {
            let detail = format!("{}.ron:{}    {detail}", source.name(), source.position(offset).0);
            found.push(SearchMatch {
                file: source.name().to_owned(),
                offset,
                target,
                icon,
                kind,
                title,
                detail,
            });
        };
        let Some(tree) = session.project.tree(source.name()) else {
            for (line, bytes) in lines_with(&query, source.text()) {
                add(
                    bytes.start,
                    MatchTarget::Bytes(bytes),
                    (Icon::PAGE, None),
                    source.name().to_owned(),
                    line.trim(),
                );
            }
            continue;
        };
        tree.walk(&mut |path, node| {
            let comment = node.comment();
            let settings = node.settings().flat_map(|(name, value)| [name, tree.text_of(value)]);
            let mut words =
                [node.type_name(), node.name().unwrap_or_default(), &comment].into_iter().chain(settings);
            if words.any(|words| words.to_lowercase().contains(&query)) {
                let (Label { title, detail, .. }, icon) =
                    (Label::of(node), Icon::of_node(node.kind(), node.type_name()));
                add(
                    node.expr.span.start,
                    MatchTarget::Node(path.to_vec()),
                    (icon, node.kind()),
                    title,
                    &detail,
                );
            }
        });
        for (section, name, offset) in
            declared(tree).filter(|(_, name, _)| name.to_lowercase().contains(&query))
        {
            add(offset, MatchTarget::Node(Vec::new()), (Icon::DOT, None), name.to_owned(), section.noun());
        }
    }
    found
}

fn declared(tree: Tree<'_>) -> impl Iterator<Item = (Section, &str, usize)> {
    let of =
        move |section| tree.declared(section).map(move |(name, value)| (section, name, value.span.start));
    Section::ALL.into_iter().flat_map(of)
}

/// Returns each line that contains the lower-case `query` in any case, with the byte range of its first match.
fn lines_with<'t>(query: &str, text: &'t str) -> Vec<(&'t str, Range<usize>)> {
    let mut start = 0;
    let lines = text.split_inclusive('\n').filter_map(|line| {
        let (line_start, lower) = (start, line.to_lowercase());
        start += line.len();
        let at = lower.find(query)?;
        // Lower-casing can change byte lengths. In that case the whole line counts as the match.
        let is_aligned = lower.len() == line.len() && line.get(at..at + query.len()).is_some();
        let within = if is_aligned { at..at + query.len() } else { 0..line.trim_end().len() };
        Some((&line[..line.floor_char_boundary(200)], line_start + within.start..line_start + within.end))
    });
    lines.collect()
}

/// Goes to the next match of `query`, wrapping around after the last file.
pub(crate) fn find_next(query: &str, session: &mut Session) {
    let (mut places, selection) = (find(query, session), session.selection());
    places.sort_by(|a, b| (&a.file, a.offset).cmp(&(&b.file, b.offset)));
    let last = session.found.as_ref().filter(|(then, _)| then == selection).map(|(_, offset)| *offset);
    let here = (&selection.tree, last.or(session.node().map(|(_, node)| node.expr.span.start)));
    match places.iter().find(|place| (&place.file, Some(place.offset)) > here).or(places.first()) {
        Some(place) => place.show(session),
        None => session.notice = Some(Notice::Refused(format!("Nothing mentions \"{query}\"."))),
    }
}
