//! Recursive descent over the tokens, with a bound on nesting.

use super::diagnose::{self, unexpected};
use super::literal::unquote;
use super::{Arg, Call, Expr, ExprKind, Name, Number, Span, Syntax, SyntaxError, Token, TokenKind, tokens};
use crate::limits;

type Parsed<T> = Result<T, SyntaxError>;

const EXTENSIONS: [&str; 4] =
    ["unwrap_newtypes", "implicit_some", "unwrap_variant_newtypes", "explicit_struct_names"];

/// Parses one RON value, with any `#![..]` headers before it.
///
/// # Errors
/// The first place where `text` is not RON, or nests too deeply to be a tree.
pub fn parse(text: &str) -> Result<Syntax, SyntaxError> {
    let mut parser = Parser {
        text,
        tokens: tokens(text),
        next: None,
        taken_end: 0,
        comments: Vec::new(),
        open: Vec::new(),
    };
    parser.advance();
    match parser.file() {
        Ok(root) => Ok(Syntax { root, comments: parser.comments }),
        Err(error) => Err(diagnose::whole_file(text, error.span).unwrap_or(error)),
    }
}

struct Parser<'t, Tokens> {
    text: &'t str,
    tokens: Tokens,
    next: Option<Token>,
    /// Where the last token that was taken ends.
    taken_end: usize,
    comments: Vec<Span>,
    /// The brackets that are open, outermost first.
    open: Vec<Span>,
}

impl<Tokens: Iterator<Item = Token>> Parser<'_, Tokens> {
    fn advance(&mut self) {
        self.taken_end = self.next.map_or(0, |token| token.span.end);
        self.next = self.tokens.next();
        while let Some(Token { kind: TokenKind::Comment, span }) = self.next {
            self.comments.push(span);
            self.next = self.tokens.next();
        }
    }

    fn is_at(&self, mark: char) -> bool {
        self.next.is_some_and(|token| token.kind == TokenKind::Mark(mark))
    }

    fn take(&mut self, mark: char) -> bool {
        let found = self.is_at(mark);
        if found {
            self.advance();
        }
        found
    }

    fn expected(&self, what: &str) -> SyntaxError {
        unexpected(self.text, self.next, self.open.last().copied(), what)
    }

    fn expect(&mut self, mark: char) -> Parsed<()> {
        if self.take(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn file(&mut self) -> Parsed<Expr> {
        while self.is_at('#') {
            self.header()?;
        }
        let root = self.value()?;
        match self.next {
            None => Ok(root),
            Some(_) => Err(self.expected("the end of the file")),
        }
    }

    fn header(&mut self) -> Parsed<()> {
        let not_a_header = self.expected("a value");
        if !(self.take('#') && self.take('!') && self.take('[')) {
            return Err(not_a_header);
        }
        let header = self.value()?;
        // These tell other tools which Rust type or schema a file has.
        if matches!(header.as_word(), Some("type" | "schema")) && self.take('=') {
            let value = self.value()?;
            value.as_text().ok_or_else(|| SyntaxError::new(value.span, "expected a string"))?;
            return self.expect(']');
        }
        let is_extension = |arg: &Arg| arg.value.as_word().is_some_and(|word| EXTENSIONS.contains(&word));
        let is_known = header.as_call().is_some_and(|call| match call.name() {
            Some("enable") => !call.args.is_empty() && call.args.iter().all(is_extension),
            _ => false,
        });
        if !is_known {
            let help = format!("a header is `#![enable(..)]` with any of: {}", EXTENSIONS.join(", "));
            return Err(SyntaxError::new(header.span, "unknown header").with_help(help));
        }
        self.expect(']')
    }

    fn value(&mut self) -> Parsed<Expr> {
        let Some(token) = self.next else { return Err(self.expected("a value")) };
        let kind = match token.kind {
            TokenKind::Mark('[') => ExprKind::List(self.items(']', Self::value)?),
            TokenKind::Mark('{') => ExprKind::Map(self.items('}', Self::entry)?),
            TokenKind::Mark('(') => self.call(None)?,
            TokenKind::Name => self.named(token.span)?,
            _ => self.literal(token)?,
        };
        Ok(Expr { span: Span::new(token.span.start, self.taken_end), kind })
    }

    fn literal(&mut self, Token { kind, span }: Token) -> Parsed<ExprKind> {
        let literal = &self.text[span.range()];
        let kind = match kind {
            TokenKind::Number => {
                ExprKind::Number(Number::parse(literal).ok_or_else(|| diagnose::bad_number(self.text, span))?)
            }
            TokenKind::Text => ExprKind::Text(unquote(literal).map_err(|cause| {
                SyntaxError::new(span, format!("bad escape in a string: {cause}"))
                    .with_help("write a backslash as `\\\\`")
            })?),
            TokenKind::OtherLiteral if ron::from_str::<ron::Value>(literal).is_ok() => ExprKind::Other,
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        Ok(kind)
    }

    fn named(&mut self, span: Span) -> Parsed<ExprKind> {
        let word = &self.text[span.range()];
        self.advance();
        match word {
            "true" | "false" => Ok(ExprKind::Bool(word == "true")),
            "r#" => Err(SyntaxError::new(span, "expected a name after `r#`")),
            _ => match Number::parse(word) {
                Some(number) => Ok(ExprKind::Number(number)),
                None => self.call(Some(self.name(span))),
            },
        }
    }

    fn call(&mut self, name: Option<Name>) -> Parsed<ExprKind> {
        let mut call = Box::new(Call { name, parens: None, args: Vec::new() });
        if let Some(Token { kind: TokenKind::Mark('('), span }) = self.next {
            call.args = self.items(')', Self::arg)?;
            call.parens = Some(Span::new(span.start, self.taken_end));
            if call.args.iter().any(|arg| arg.name.is_some())
                && let Some(unnamed) = call.args.iter().find(|arg| arg.name.is_none())
            {
                return Err(diagnose::unnamed_among_named(self.text, unnamed.value.span));
            }
        }
        match (&call.name, call.args.as_slice()) {
            (Some(name), _) if name.text == "None" && call.parens.is_some() => {
                Err(SyntaxError::new(name.span, "`None` takes no parentheses"))
            }
            (Some(name), args) if name.text == "Some" && !matches!(args, [Arg { name: None, .. }]) => {
                Err(SyntaxError::new(name.span, "`Some` takes one value"))
            }
            _ => Ok(ExprKind::Call(call)),
        }
    }

    fn arg(&mut self) -> Parsed<Arg> {
        let token = self.next;
        let first = self.value()?;
        if !self.take(':') {
            return Ok(Arg { name: None, value: first });
        }
        if token != Some(Token { kind: TokenKind::Name, span: first.span }) {
            return Err(SyntaxError::new(first.span, "expected a plain name before `:`")
                .with_help("the name of a setting has no quotes"));
        }
        Ok(Arg { name: Some(self.name(first.span)), value: self.value()? })
    }

    fn name(&self, span: Span) -> Name {
        let word = &self.text[span.range()];
        Name { text: word.strip_prefix("r#").unwrap_or(word).to_owned(), span }
    }

    fn entry(&mut self) -> Parsed<(Expr, Expr)> {
        let key = self.value()?;
        self.expect(':').map_err(|error| diagnose::decimal_comma(self.text, key.span).unwrap_or(error))?;
        Ok((key, self.value()?))
    }

    /// The items between the opening bracket that comes next and `closing`.
    fn items<T>(&mut self, closing: char, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let opening = self.next.map(|token| token.span).unwrap_or_default();
        if self.open.len() == limits::BRACKETS {
            let message = format!("nested too deeply: the limit on depth is {} nodes", limits::DEPTH);
            return Err(SyntaxError::new(opening, message));
        }
        self.open.push(opening);
        self.advance();
        let mut items = Vec::new();
        while !self.take(closing) {
            items.push(item(self)?);
            if !self.take(',') && !self.is_at(closing) {
                return Err(self.expected(&format!("`,` or `{closing}`")));
            }
        }
        self.open.pop();
        items.shrink_to_fit();
        Ok(items)
    }
}
