//! Colours for RON.

use egui::text::LayoutJob;
use egui::{FontId, TextFormat};
use sortie::Manifest;
use sortie_language::syntax::{TokenKind, tokens};

use crate::theme;

pub(super) const FONT: FontId = FontId::monospace(12.0);
/// A longer text is left plain, as colouring it on every key would be felt.
const MOST_BYTES: usize = 1 << 20;

/// Nodes have the colours of their cards.
pub(super) fn highlight(text: &str, manifest: &Manifest) -> LayoutJob {
    let (mut job, mut done) = (LayoutJob::default(), 0);
    for token in tokens(text).take_while(|_| text.len() <= MOST_BYTES) {
        let word = &text[token.span.range()];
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
        job.append(&text[done..token.span.end], 0.0, TextFormat::simple(FONT, colour));
        done = token.span.end;
    }
    job.append(&text[done..], 0.0, TextFormat::simple(FONT, theme::text()));
    job
}
