//! Text with expressions in braces, such as `hp is {health}`. A doubled brace stands for itself.

use super::{Expression, ExpressionError, Names, mistake, tokens};
use crate::Span;

/// A part of a template.
#[derive(Clone, Debug)]
pub enum TemplatePart {
    /// Text that is shown as it is.
    Text(String),
    /// An expression whose value is shown. It may be a list.
    Value(Expression),
}

/// Compiles the expressions in `text`.
///
/// # Errors
/// The first brace without its partner, or mistake in an expression. Its span counts from the start of `text`.
pub fn compile_template(text: &str, names: &dyn Names) -> Result<Vec<TemplatePart>, ExpressionError> {
    let lone = |at: usize, cause: &str| {
        let brace = &text[at..=at];
        *mistake(
            Span::new(at, at + 1),
            format!("this `{brace}` {cause}"),
            format!("for a plain brace, write `{brace}{brace}`"),
        )
    };
    let plain = |span: Span| match span.range().find(|&at| is_lone_closer(text, span.start, at)) {
        Some(at) => Err(lone(at, "closes nothing")),
        None => Ok(TemplatePart::Text(text[span.range()].replace("{{", "{").replace("}}", "}"))),
    };
    let (mut parts, mut done) = (Vec::new(), 0);
    for span in template_expressions(text) {
        parts.push(plain(Span::new(done, span.start - 1))?);
        if span.end == text.len() {
            return Err(lone(span.start - 1, "is never closed"));
        }
        let compiled = Expression::compile_any(&text[span.range()], names);
        parts.push(TemplatePart::Value(compiled.map_err(|error| error.moved_by(span.start))?));
        done = span.end + 1;
    }
    parts.push(plain(Span::new(done, text.len()))?);
    Ok(parts)
}

/// Returns whether the byte `at` ends an odd run of `}`, in the plain text that begins at `start`.
fn is_lone_closer(text: &str, start: usize, at: usize) -> bool {
    let bytes = text.as_bytes();
    let run = || bytes[start..=at].iter().rev().take_while(|&&byte| byte == b'}').count();
    bytes.get(at + 1) != Some(&b'}') && run() % 2 == 1
}

/// Returns the span of each expression in `text`, without its braces. One that is never closed runs to the end.
pub fn template_expressions(text: &str) -> impl Iterator<Item = Span> {
    let mut done = 0;
    std::iter::from_fn(move || {
        loop {
            let start = done + text[done..].find('{')? + 1;
            if text[start..].starts_with('{') {
                done = start + 1;
                continue;
            }
            // Looking among the tokens passes over a brace within a symbol.
            let rest = &text[start..];
            let closer = tokens(rest).find(|token| &rest[token.span.range()] == "}");
            done = closer.map_or(text.len(), |closer| start + closer.span.start);
            return Some(Span::new(start, done));
        }
    })
}
