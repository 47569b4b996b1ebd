//! The files that a file may need, found without checking it.

use crate::expression::symbols_in;
use crate::syntax::{TokenKind, parse, tokens};
use crate::{Source, Sources, Span};

/// Returns every string in a file, and every symbol inside a string, with the string's span. Any of them may be a
/// tree's name, because a name can reach a `Subtree` through a param or an expression.
pub fn strings(source: &Source) -> impl Iterator<Item = (String, Span)> {
    let literals = tokens(source.text()).filter(|token| token.kind == TokenKind::Text);
    let strings = literals.filter_map(|token| {
        Some((parse(&source.text()[token.span.range()]).ok()?.root.as_text()?.to_owned(), token.span))
    });
    strings.flat_map(|(text, span)| {
        let symbols: Vec<String> = symbols_in(&text).map(|symbol| text[symbol.range()].to_owned()).collect();
        std::iter::once(text).chain(symbols).map(move |name| (name, span))
    })
}

/// Returns the files of `sources` that have these `names`, and every file that the trees among them may call.
pub fn needed_by<'n>(sources: &Sources, names: impl IntoIterator<Item = &'n str>) -> Sources {
    let mut needed = Sources::new();
    let mut waiting: Vec<&Source> = names.into_iter().filter_map(|name| sources.get(name)).collect();
    while let Some(source) = waiting.pop() {
        if needed.get(source.name()).is_none() {
            needed.insert(source.clone());
            if source.is_tree() {
                waiting.extend(strings(source).filter_map(|(name, _)| sources.get(&name)));
            }
        }
    }
    needed
}

/// Returns the `stock` files overlaid with the user's `own`. A stock tree is replaced only by another tree.
pub fn lay_over(mut stock: Sources, own: &Sources) -> Sources {
    for file in own.iter() {
        if file.is_tree() || !stock.get(file.name()).is_some_and(Source::is_tree) {
            stock.insert(file.clone());
        }
    }
    stock
}
