//! The parser's position in the tokens, with the line and indentation that error recovery needs.

use super::{Span, Token, TokenKind};

pub(super) struct Cursor<'t> {
    pub(super) text: &'t str,
    tokens: &'t mut dyn Iterator<Item = Token>,
    /// The next token, which is never a comment.
    pub(super) next: Option<Token>,
    /// Where the last token that was taken ends.
    pub(super) taken_end: usize,
    /// A line counter that only serves to compare positions. It skips blank lines.
    pub(super) line: usize,
    /// The bytes of white space that the line of `next` starts with.
    pub(super) indent: usize,
    /// Whether `next` is the first on its line.
    pub(super) starts_line: bool,
    pub(super) comments: Vec<Span>,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, tokens: &'t mut dyn Iterator<Item = Token>) -> Self {
        let comments = Vec::new();
        let mut cursor =
            Self { text, tokens, next: None, taken_end: 0, line: 0, indent: 0, starts_line: true, comments };
        cursor.read_from(0);
        cursor
    }

    pub(super) fn advance(&mut self) {
        if let Some(token) = self.next {
            (self.taken_end, self.starts_line) = (token.span.end, false);
            self.read_from(token.span.end);
        }
    }

    fn read_from(&mut self, mut end: usize) {
        loop {
            self.next = self.tokens.next();
            let Some(Token { kind, span }) = self.next else { return };
            if let Some(indent) = self.text[end..span.start].bytes().rev().position(|byte| byte == b'\n') {
                (self.line, self.indent, self.starts_line) = (self.line + 1, indent, true);
            }
            if kind != TokenKind::Comment {
                return;
            }
            self.comments.push(span);
            end = span.end;
        }
    }

    /// Returns the span of the next token, or an empty span after the last token.
    pub(super) fn span(&self) -> Span {
        self.next.map_or(Span::new(self.taken_end, self.taken_end), |token| token.span)
    }

    /// Returns the text after the next token.
    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.span().end..]
    }

    pub(super) fn mark(&self) -> Option<char> {
        if let TokenKind::Mark(mark) = self.next?.kind { Some(mark) } else { None }
    }

    pub(super) fn is_at(&self, mark: char) -> bool {
        self.mark() == Some(mark)
    }

    pub(super) fn take(&mut self, mark: char) -> bool {
        let found = self.is_at(mark);
        if found {
            self.advance();
        }
        found
    }

    /// Returns whether the cursor is at a comma, a closing bracket or the end of the file.
    pub(super) fn is_at_end_of_item(&self) -> bool {
        self.next.is_none() || matches!(self.mark(), Some(',' | ')' | ']' | '}'))
    }

    /// Returns whether the cursor is at punctuation that neither starts nor ends a value.
    pub(super) fn is_at_unexpected_mark(&self) -> bool {
        self.mark().is_some_and(|mark| !"([{,)]}".contains(mark))
    }

    /// Returns whether the cursor is at a name or key that has a colon after it.
    pub(super) fn is_at_label(&self) -> bool {
        self.next.is_some_and(|token| matches!(token.kind, TokenKind::Name | TokenKind::Text))
            && self.rest().trim_start().starts_with(':')
    }

    /// Skips up to and including the bracket that closes the opening bracket just taken.
    pub(super) fn skip_to_closing_bracket(&mut self) {
        let mut open = 1_usize;
        while open > 0 && self.next.is_some() {
            match self.mark() {
                Some('(' | '[' | '{') => open += 1,
                Some(')' | ']' | '}') => open -= 1,
                _ => {}
            }
            self.advance();
        }
    }
}
