//! RON with nothing lost: every value, name and comment keeps its place in the text.
//!
//! Tools change a file by splicing its text at these spans, never by printing it again.
//!
//! ```
//! let text = "Wait(seconds: 2) // a breather";
//! let syntax = sortie_language::syntax::parse(text)?;
//! let seconds = syntax.root.as_call().unwrap().field("seconds").unwrap();
//! assert_eq!(&text[seconds.span.range()], "2");
//! assert_eq!(&text[syntax.comments[0].range()], "// a breather");
//! # Ok::<(), sortie_language::syntax::SyntaxError>(())
//! ```

mod cursor;
pub(crate) mod diagnose;
mod lexer;
mod literal;
mod parser;
mod recovery;
mod repairs;
mod within;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use lexer::{Token, TokenKind, tokens, tokens_from};
pub use literal::{Number, quote};
pub use parser::{parse, parse_recovering};
pub use recovery::forgiving_tokens;
pub use within::span_within;

use crate::fix::Fix;

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// Creates the span from `start` up to, but not including, `end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// Returns the span as a range, for slicing.
    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A parsed file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Syntax {
    /// The file's one value.
    pub root: Expr,
    /// Every comment in order, without the line break that ends it.
    pub comments: Vec<Span>,
}

/// A value and its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expr {
    /// The span from the value's first character to its last.
    pub span: Span,
    /// The value itself.
    pub kind: ExprKind,
}

/// The forms that a value takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ExprKind {
    /// `true` or `false`.
    Bool(bool),
    /// `3`, `.5`, `1e3`, `0xff`, `inf`.
    Number(Number),
    /// A string, with its escapes resolved.
    Text(String),
    /// `Name`, `Name(a, b)`, `Name(x: a)`, or parentheses with no name.
    Call(Box<Call>),
    /// `[a, b]`.
    List(Vec<Expr>),
    /// `{key: value}`.
    Map(Vec<(Expr, Expr)>),
    /// RON that no setting takes: a character or bytes.
    Other,
    /// A hole where [`parse_recovering`] found no value, or an unreadable value. The span may be empty.
    Missing,
}

/// A name, parentheses, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The name before the parentheses.
    pub name: Option<Name>,
    /// The span from `(` to `)`, both included.
    pub parens: Option<Span>,
    /// The arguments in the parentheses. In a file without errors, either all have names or none has.
    pub args: Vec<Arg>,
}

/// One item between parentheses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arg {
    /// The name before the colon.
    pub name: Option<Name>,
    /// The value.
    pub value: Expr,
}

/// An identifier and its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Name {
    /// The identifier, without any `r#`.
    pub text: String,
    /// The identifier's place in the text.
    pub span: Span,
}

/// Why a text is not RON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct SyntaxError {
    /// Where reading stopped.
    pub span: Span,
    /// The cause.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
    /// Candidate fixes, which have not been tried yet.
    #[serde(skip)]
    pub(crate) fixes: Vec<Fix>,
}

impl SyntaxError {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None, fixes: Vec::new() }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn with_fixes(self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        Self { fixes: fixes.into_iter().collect(), ..self }
    }
}

impl Expr {
    /// Returns the call, if the value is a call.
    pub fn as_call(&self) -> Option<&Call> {
        match &self.kind {
            ExprKind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// Returns the string, if the value is a string.
    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the name, if the value is a name with no arguments, such as `forever`.
    pub fn as_word(&self) -> Option<&str> {
        self.as_call().filter(|call| call.args.is_empty())?.name()
    }

    /// Returns `x` if the value is `wrapper(x)`, such as `Param("x")`.
    pub fn unwrap_call(&self, wrapper: &str) -> Option<&Expr> {
        let call = self.as_call().filter(|call| call.name() == Some(wrapper))?;
        match call.args.as_slice() {
            [Arg { name: None, value }] => Some(value),
            _ => None,
        }
    }
}

impl Call {
    /// Returns the text of the name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_ref().map(|name| name.text.as_str())
    }

    /// Returns the value of the first argument with this name.
    pub fn field(&self, name: &str) -> Option<&Expr> {
        let is_named = |arg: &&Arg| arg.name.as_ref().is_some_and(|given| given.text == name);
        self.args.iter().find(is_named).map(|arg| &arg.value)
    }
}

/// Returns a value as typed, without its comments, line breaks and trailing commas.
pub fn on_one_line(value: &str) -> String {
    let (mut line, mut has_comma) = (String::new(), false);
    for token in tokens(value).filter(|token| token.kind != TokenKind::Comment) {
        let follows_comma = std::mem::replace(&mut has_comma, token.kind == TokenKind::Mark(','));
        if follows_comma && !matches!(token.kind, TokenKind::Mark(')' | ']' | '}')) {
            line += ", ";
        }
        match token.kind {
            TokenKind::Mark(',') => {}
            TokenKind::Mark(':') => line += ": ",
            _ => line.extend(value[token.span.range()].chars().filter(|&c| c != '\r')),
        }
    }
    line
}
