//! Syntax highlighting for RON and for expressions.

use egui::text::LayoutJob;
use egui::{Color32, FontId, TextFormat};
use sortie::{Manifest, NodeKind, Source};
use sortie_language::expression::{self, FUNCTIONS, ITEM};
use sortie_language::syntax::{TokenKind, tokens};
use sortie_language::view::{Tree, each_value};

use crate::theme;

pub(super) const FONT: FontId = FontId::monospace(12.0);
/// A longer text is not highlighted, because doing so after every key would slow typing.
const MAX_BYTES: usize = 1 << 20;

/// Highlights a RON file. Node types get the colours of their cards.
pub(super) fn highlight(text: &str, manifest: &Manifest) -> LayoutJob {
    let text_to_colour = if text.len() <= MAX_BYTES { text } else { "" };
    let source = Source::new("", text_to_colour);
    let tree = Tree::recovered(&source, manifest.vocabulary());
    let expressions = tree.map(expression_starts).unwrap_or_default();
    let (mut job, mut done) = (LayoutJob::default(), 0);
    for token in tokens(text_to_colour) {
        let word = &text[token.span.range()];
        if let Some(tree) = tree.filter(|_| {
            word.starts_with('"')
                && word.len() > 1
                && token.kind == TokenKind::Text
                && expressions.contains(&token.span.start)
        }) {
            append(&mut job, &text[done..=token.span.start], theme::muted());
            append_expression(&mut job, &word[1..word.len() - 1], tree);
            append(&mut job, "\"", theme::muted());
            done = token.span.end;
            continue;
        }
        let colour = match token.kind {
            TokenKind::Comment => theme::comment(),
            TokenKind::Number | TokenKind::Text | TokenKind::OtherLiteral => theme::value(),
            TokenKind::Unclosed => theme::error(),
            TokenKind::Name if word == "true" || word == "false" => theme::value(),
            TokenKind::Name if text[token.span.end..].starts_with(':') => theme::muted(),
            TokenKind::Name => {
                manifest.get(word).map_or(theme::text(), |node| theme::kind_colour(Some(node.kind)))
            }
            _ => theme::muted(),
        };
        append(&mut job, &text[done..token.span.end], colour);
        done = token.span.end;
    }
    append(&mut job, &text[done..], theme::text());
    job
}

fn expression_starts(tree: Tree) -> std::collections::HashSet<usize> {
    let mut strings = Vec::new();
    tree.walk(&mut |_, node| strings.extend(node.shape().into_iter().flat_map(|shape| shape.expressions())));
    each_value(tree.file().expr, &mut |value| strings.extend(value.unwrap_call("Expr")));
    strings.iter().map(|string| string.span.start).collect()
}

fn append(job: &mut LayoutJob, text: &str, colour: Color32) {
    job.append(text, 0.0, TextFormat::simple(FONT, colour));
}

pub(super) fn append_expression(job: &mut LayoutJob, text: &str, tree: Tree) {
    use expression::TokenKind::{Mark, Name};
    let mut done = 0;
    for token in expression::tokens(text) {
        let word = &text[token.span.range()];
        let colour = match token.kind {
            Name if text[token.span.end..].starts_with('(')
                && FUNCTIONS.iter().any(|function| function.name == word) =>
            {
                theme::text()
            }
            Name => colour_of_name(tree, word),
            Mark => theme::muted(),
            _ => theme::value(),
        };
        append(job, &text[done..token.span.end], colour);
        done = token.span.end;
    }
    append(job, &text[done..], theme::text());
}

/// Returns the accent colour for the tree's own names, and the colour of conditions for facts, `time` and `it`.
pub(super) fn colour_of_name(tree: Tree, name: &str) -> Color32 {
    match tree.section_of(name) {
        Some(_) => theme::accent(),
        None if name == "time" || name == ITEM || tree.facts_of_part(name).next().is_some() => {
            theme::kind_colour(Some(NodeKind::Condition))
        }
        None => theme::text(),
    }
}
