//! Parses RON by recursive descent, with a limit on nesting.
//!
//! A strict pass runs first, and stops at the first error. For a broken file, a recovering pass then builds a tree
//! for tools. Pairing brackets blindly would let one missing bracket misplace the rest of the file. So that pass
//! counts which brackets the file lacks or has to spare, and uses indentation to decide where they belong. It
//! reports a later error only if that seems independent of the earlier errors.

use super::cursor::Cursor;
use super::diagnose::{self, unexpected};
use super::literal::unquote;
use super::recovery::{Balance, forgiving_tokens, next_indent};
use super::{Arg, Call, Expr, ExprKind, Name, Number, Span, Syntax, SyntaxError, Token, TokenKind, tokens};
use crate::limits;

const EXTENSIONS: [&str; 4] =
    ["unwrap_newtypes", "implicit_some", "unwrap_variant_newtypes", "explicit_struct_names"];

/// Parses one RON value, with any `#![..]` headers before it. Use [`parse_recovering`] for text that may be half-typed.
///
/// # Errors
/// The first place where `text` is not RON, or nests too deeply to be a tree.
pub fn parse(text: &str) -> Result<Syntax, SyntaxError> {
    let (syntax, errors) = Parser::new(text, &mut tokens(text), Mode::Strict).file();
    let Some(error) = errors.into_iter().next() else { return Ok(syntax) };
    let cause = diagnose::whole_file(text, error.span).or_else(|| diagnose::runaway_string(text, error.span));
    Err(cause.unwrap_or(error))
}

/// Parses any text, in linear time, to the tree that it was most likely meant to be.
///
/// The first error is the error that [`parse`] returns. Later errors are left out if they may follow from an
/// earlier error, and there are at most [`limits::SYNTAX_ERRORS`].
///
/// If there are errors, the tree may hold [`ExprKind::Missing`], unclosed brackets and strings, and a mix of named
/// and unnamed arguments.
///
/// ```
/// use sortie_language::syntax::{ExprKind, parse_recovering};
///
/// let (syntax, errors) = parse_recovering("Wait(seconds: , up_to: 3)");
/// let call = syntax.root.as_call().unwrap();
/// assert_eq!(errors.len(), 1);
/// assert_eq!(call.field("seconds").unwrap().kind, ExprKind::Missing);
/// assert!(call.field("up_to").is_some());
/// ```
pub fn parse_recovering(text: &str) -> (Syntax, Vec<SyntaxError>) {
    let first = match parse(text) {
        Ok(syntax) => return (syntax, Vec::new()),
        Err(first) => first,
    };
    let (syntax, mut errors) = Parser::new(text, &mut forgiving_tokens(text), Mode::Recovering).file();
    if diagnose::whole_file(text, Span::default()).is_some() {
        errors.clear();
    }
    // The recovering pass's first error is the same mistake as `first`, though it may be found at another place.
    let is_on_another_line = |error: &SyntaxError| {
        let (a, b) = (error.span.start, first.span.start);
        text[a.min(b)..a.max(b)].contains('\n')
    };
    let later: Vec<SyntaxError> = errors.into_iter().skip(1).filter(is_on_another_line).collect();
    (syntax, std::iter::once(first).chain(later).collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Makes no guesses, and stops at the first error.
    Strict,
    /// Lets indentation overrule brackets. This is used only on text that is known to be broken.
    Recovering,
}

struct Parser<'t> {
    cursor: Cursor<'t>,
    mode: Mode,
    /// The brackets that are open, outermost first.
    open: Vec<Bracket>,
    balance: Balance,
    errors: Vec<SyntaxError>,
    /// The number of errors so far, including those that were not reported.
    error_count: usize,
    last_error_line: usize,
}

/// An opening bracket, with the parser's state when it was opened.
#[derive(Clone, Copy)]
struct Bracket {
    span: Span,
    closing: char,
    line: usize,
    indent: usize,
    error_count: usize,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str, tokens: &'t mut dyn Iterator<Item = Token>, mode: Mode) -> Self {
        let balance = if mode == Mode::Recovering { Balance::of(text) } else { Balance::default() };
        let cursor = Cursor::new(text, tokens);
        Self {
            cursor,
            mode,
            open: Vec::new(),
            balance,
            errors: Vec::new(),
            error_count: 0,
            last_error_line: 0,
        }
    }

    /// Records an error. `error` is called only if the error is reported, because building it may scan the whole text.
    fn record_error(&mut self, error: impl FnOnce(&Self) -> SyntaxError) {
        // A missing bracket makes everything after it look wrong, up to the end of the enclosing bracket.
        let is_independent = self.mode == Mode::Recovering
            && self.cursor.line > self.last_error_line
            && self
                .open
                .last()
                .is_some_and(|open| self.balance.is_even() || open.error_count == self.error_count);
        if self.error_count == 0 || is_independent && self.errors.len() < limits::SYNTAX_ERRORS {
            self.errors.push(error(self));
        }
        (self.error_count, self.last_error_line) = (self.error_count + 1, self.cursor.line);
        if self.mode == Mode::Strict {
            self.cursor.next = None;
        }
    }

    fn unexpected(&self, what: &str) -> SyntaxError {
        unexpected(self.cursor.text, self.cursor.next, self.open.last().map(|open| open.span), what)
    }

    fn expected(&mut self, what: &str) {
        self.record_error(|parser| parser.unexpected(what));
    }

    fn expected_separator(&mut self, closing: char) {
        self.record_error(|parser| parser.unexpected(&format!("`,` or `{closing}`")));
    }

    fn file(mut self) -> (Syntax, Vec<SyntaxError>) {
        while self.cursor.is_at('#') {
            self.header();
        }
        let mut root = self.value();
        // If there are several top-level values, keep the longest as the root.
        while self.cursor.next.is_some() {
            self.expected("the end of the file");
            if self.cursor.is_at_end_of_item() {
                self.cursor.advance();
            } else {
                root = std::cmp::max_by_key(self.value(), root, |value| value.span.range().len());
            }
        }
        (Syntax { root, comments: self.cursor.comments }, self.errors)
    }

    fn header(&mut self) {
        let hash = self.cursor.next;
        if !(self.cursor.take('#') && self.cursor.take('!') && self.cursor.take('[')) {
            self.record_error(|parser| unexpected(parser.cursor.text, hash, None, "a value"));
            while self.cursor.next.is_some() && !self.cursor.starts_line {
                self.cursor.advance();
            }
            return;
        }
        let header = self.value();
        let is_extension = |arg: &Arg| arg.value.as_word().is_some_and(|word| EXTENSIONS.contains(&word));
        let enables = |call: &Call| {
            call.name() == Some("enable") && !call.args.is_empty() && call.args.iter().all(is_extension)
        };
        // These tell other tools which Rust type or schema a file has.
        if matches!(header.as_word(), Some("type" | "schema")) && self.cursor.take('=') {
            let value = self.value();
            if value.as_text().is_none() {
                self.record_error(|_| SyntaxError::new(value.span, "expected a string"));
            }
        } else if !header.as_call().is_some_and(enables) {
            let help = format!("a header is `#![enable(..)]` with any of: {}", EXTENSIONS.join(", "));
            self.record_error(|_| SyntaxError::new(header.span, "unknown header").with_help(help));
        }
        if !self.cursor.take(']') {
            self.expected("`]`");
        }
    }

    fn skip_unexpected_marks(&mut self) {
        while self.cursor.is_at_unexpected_mark() {
            self.expected("a value");
            self.cursor.advance();
        }
    }

    fn hole(&mut self) -> Expr {
        self.expected("a value");
        Expr { span: Span::new(self.cursor.taken_end, self.cursor.taken_end), kind: ExprKind::Missing }
    }

    fn value(&mut self) -> Expr {
        self.skip_unexpected_marks();
        let Some(token) = self.cursor.next.filter(|_| !self.cursor.is_at_end_of_item()) else {
            return self.hole();
        };
        let kind = match token.kind {
            TokenKind::Mark('[') => ExprKind::List(self.items(']', Self::value)),
            TokenKind::Mark('{') => ExprKind::Map(self.items('}', Self::entry)),
            TokenKind::Mark('(') => self.call(None),
            TokenKind::Name => self.named(token.span),
            _ => self.literal(token),
        };
        Expr { span: Span::new(token.span.start, self.cursor.taken_end), kind }
    }

    /// Parses the value after a colon. In a half-typed file the value may be missing, and the next item may follow
    /// at once.
    fn labelled_value(&mut self) -> Expr {
        self.skip_unexpected_marks();
        let is_missing = self.mode == Mode::Recovering && (self.cursor.is_at_label() || self.is_dedented());
        if is_missing { self.hole() } else { self.value() }
    }

    fn literal(&mut self, Token { kind, span }: Token) -> ExprKind {
        let literal = &self.cursor.text[span.range()];
        let kind = match kind {
            TokenKind::Number => Number::parse(literal).map(ExprKind::Number).unwrap_or_else(|| {
                self.record_error(|parser| diagnose::bad_number(parser.cursor.text, span));
                ExprKind::Missing
            }),
            TokenKind::Text => unquote(literal).map(ExprKind::Text).unwrap_or_else(|cause| {
                self.record_error(|_| {
                    SyntaxError::new(span, format!("bad escape in a string: {cause}"))
                        .with_help("write a backslash as `\\\\`")
                });
                ExprKind::Missing
            }),
            TokenKind::OtherLiteral if ron::from_str::<ron::Value>(literal).is_ok() => ExprKind::Other,
            _ => {
                self.expected("a value");
                literal.strip_prefix('"').map_or(ExprKind::Missing, |typed| ExprKind::Text(typed.to_owned()))
            }
        };
        self.cursor.advance();
        kind
    }

    fn named(&mut self, span: Span) -> ExprKind {
        let word = &self.cursor.text[span.range()];
        self.cursor.advance();
        match word {
            "true" | "false" => ExprKind::Bool(word == "true"),
            "r#" => {
                self.record_error(|_| SyntaxError::new(span, "expected a name after `r#`"));
                ExprKind::Missing
            }
            _ => match Number::parse(word) {
                Some(number) => ExprKind::Number(number),
                None => self.call(Some(self.name(span))),
            },
        }
    }

    fn call(&mut self, name: Option<Name>) -> ExprKind {
        let mut call = Box::new(Call { name, parens: None, args: Vec::new() });
        let (start, error_count) = (self.cursor.span().start, self.error_count);
        if self.cursor.is_at('(') {
            call.args = self.items(')', Self::arg);
            call.parens = Some(Span::new(start, self.cursor.taken_end));
        }
        // If the arguments had errors, their shape is a guess and is not worth another error.
        if self.error_count == error_count {
            self.check_shape(&call);
        }
        ExprKind::Call(call)
    }

    fn check_shape(&mut self, call: &Call) {
        if call.args.iter().any(|arg| arg.name.is_some())
            && let Some(unnamed) = call.args.iter().find(|arg| arg.name.is_none())
        {
            return self.record_error(|parser| {
                diagnose::unnamed_among_named(parser.cursor.text, unnamed.value.span)
            });
        }
        match (&call.name, call.args.as_slice()) {
            (Some(name), _) if name.text == "None" && call.parens.is_some() => {
                self.record_error(|_| SyntaxError::new(name.span, "`None` takes no parentheses"));
            }
            (Some(name), args) if name.text == "Some" && !matches!(args, [Arg { name: None, .. }]) => {
                self.record_error(|_| SyntaxError::new(name.span, "`Some` takes one value"));
            }
            _ => {}
        }
    }

    fn arg(&mut self) -> Arg {
        self.skip_unexpected_marks();
        let token = self.cursor.next;
        let first = self.value();
        let is_name = token == Some(Token { kind: TokenKind::Name, span: first.span });
        let cursor = &mut self.cursor;
        if cursor.take(':') {
            if !is_name {
                self.record_error(|_| {
                    SyntaxError::new(first.span, "expected a plain name before `:`")
                        .with_help("the name of a setting has no quotes")
                });
            }
        } else if is_name && !(cursor.is_at_end_of_item() || cursor.starts_line || cursor.is_at_label()) {
            // The colon is missing, as in `seconds 2` or `seconds = 2`.
            self.expected_separator(')');
        } else {
            return Arg { name: None, value: first };
        }
        let name = match first.kind {
            ExprKind::Text(text) => Name { text, span: first.span },
            _ if is_name => self.name(first.span),
            // Treat the colon as a typo, and what follows it as the next argument.
            _ => return Arg { name: None, value: first },
        };
        Arg { name: Some(name), value: self.labelled_value() }
    }

    fn name(&self, span: Span) -> Name {
        let word = &self.cursor.text[span.range()];
        Name { text: word.strip_prefix("r#").unwrap_or(word).to_owned(), span }
    }

    fn entry(&mut self) -> (Expr, Expr) {
        let key = self.value();
        if !self.cursor.take(':') {
            self.record_error(|parser| {
                diagnose::decimal_comma(parser.cursor.text, key.span)
                    .unwrap_or_else(|| parser.unexpected("`:`"))
            });
        }
        (key, self.labelled_value())
    }

    /// Parses the items between the opening bracket that comes next and `closing`.
    fn items<T>(&mut self, closing: char, item: fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        if !self.open(closing) {
            return items;
        }
        while !self.close(closing) {
            items.push(item(self));
            if !self.cursor.take(',') && !self.cursor.is_at(closing) {
                self.expected_separator(closing);
                self.skip_unexpected_marks();
                self.cursor.take(',');
            }
        }
        self.open.pop();
        items.shrink_to_fit();
        items
    }

    /// Enters the next bracket. If it is nested too deeply, skips its whole contents and returns false.
    fn open(&mut self, closing: char) -> bool {
        let (span, Cursor { line, indent, .. }) = (self.cursor.span(), &self.cursor);
        let bracket = Bracket { span, closing, line: *line, indent: *indent, error_count: self.error_count };
        self.cursor.advance();
        if self.open.len() < limits::BRACKETS {
            self.open.push(bracket);
            return true;
        }
        self.record_error(|_| {
            SyntaxError::new(
                span,
                format!("nested too deeply: the limit on depth is {} nodes", limits::DEPTH),
            )
        });
        self.cursor.skip_to_closing_bracket();
        false
    }

    /// Returns whether the innermost bracket ends here, even if its closing bracket is missing. Skips surplus
    /// closing brackets.
    fn close(&mut self, closing: char) -> bool {
        loop {
            let found = self.cursor.mark().filter(|mark| matches!(mark, ')' | ']' | '}'));
            let is_outer = |found: char| {
                !self.balance.has_spare(found) && self.open.iter().any(|open| open.closing == found)
            };
            if self.cursor.next.is_none()
                || self.is_dedented()
                || found.is_some_and(|found| found != closing && is_outer(found))
            {
                self.record_error(|parser| match (parser.mode, parser.cursor.next, parser.open.last()) {
                    (Mode::Recovering, Some(_), Some(open)) => {
                        diagnose::left_open(parser.cursor.text, open.span)
                    }
                    _ => parser.unexpected("a value"),
                });
                self.balance.insert(closing);
                return true;
            }
            let Some(found) = found else { return false };
            if found == closing && !self.is_surplus(closing) {
                return self.cursor.take(closing);
            }
            self.expected("a value");
            self.cursor.advance();
            self.balance.remove(found);
            // If the file lacks a closing bracket of the right kind, this wrong bracket was typed in its place.
            if self.balance.lacks(closing) {
                self.balance.insert(closing);
                return true;
            }
            self.cursor.take(',');
        }
    }

    /// Returns whether the file lacks a closing bracket of the innermost kind, and the next token is indented as if
    /// it were outside the innermost bracket.
    fn is_dedented(&self) -> bool {
        let Cursor { indent, starts_line, .. } = self.cursor;
        self.open.last().is_some_and(|open| {
            // Equal indentation means nothing in a file that is not indented at all.
            let is_beside = indent == open.indent && indent > 0 && !self.cursor.is_at_end_of_item();
            self.balance.lacks(open.closing) && starts_line && (indent < open.indent || is_beside)
        })
    }

    /// Returns whether the next `closing` bracket is surplus: the file has too many, and the text after it
    /// continues as if the bracket were still open.
    fn is_surplus(&self, closing: char) -> bool {
        let rest = self.cursor.rest();
        self.balance.has_spare(closing)
            && match self.open[..] {
                [_] => rest.trim_start().starts_with(','),
                [.., open] => {
                    open.line < self.cursor.line
                        && next_indent(rest).is_some_and(|indent| indent > open.indent)
                }
                [] => false,
            }
    }
}
