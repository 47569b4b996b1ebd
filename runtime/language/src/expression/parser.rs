//! Parses an expression's tokens by precedence climbing.
//!
//! A run of operators of the same precedence becomes one flat node, where a binary tree would make a long sum deep.
//! Only nesting adds depth, and nesting has a limit, so every later pass can recurse safely.

use super::diagnose::{self, Expected};
use super::operators::Operator;
use super::{BoxedError, Token, TokenKind, mistake, tokens};
use crate::wording::abridge;
use crate::{Span, Symbol, Value, limits};

/// An expression as it is written.
pub(super) struct Ast {
    pub(super) span: Span,
    pub(super) form: AstKind,
    pub(super) args: Vec<Ast>,
    /// The most indices and parts on any path down from here.
    suffix_depth: usize,
}

pub(super) enum AstKind {
    Literal(Value),
    Name,
    /// `name(args)`, with the place of the name.
    Call(Span),
    /// `(a)`.
    Group,
    /// `a.x`, with the place of the `x`.
    Part(Span),
    /// `a[b]`.
    Index,
    Not,
    Negate,
    /// The operators between the args, all of one precedence.
    Chain(Vec<(Operator, Span)>),
    /// `a ? b : c ? d : e`.
    Choice,
}

/// A parsed node or an error. Both are boxed to keep recursive stack frames small.
type Parsed = Result<Box<Ast>, BoxedError>;

pub(super) fn parse(text: &str) -> Parsed {
    if text.len() > limits::EXPRESSION_BYTES {
        let span = Span::new(text.floor_char_boundary(limits::EXPRESSION_BYTES), text.len());
        let message =
            format!("the expression is longer than the limit of {} bytes", limits::EXPRESSION_BYTES);
        return Err(mistake(span, message, SPLIT));
    }
    let mut parser = ExpressionParser { text, tokens: tokens(text).collect(), at: 0, depth: 0 };
    let ast = parser.choice()?;
    if parser.next().is_some() { Err(parser.unexpected(Expected::End)) } else { Ok(ast) }
}

const SPLIT: &str = "work out a part of it into a var first";

struct ExpressionParser<'t> {
    text: &'t str,
    tokens: Vec<Token>,
    /// The index of the next token.
    at: usize,
    depth: usize,
}

impl ExpressionParser<'_> {
    fn next(&self) -> Option<Token> {
        self.tokens.get(self.at).copied()
    }

    fn spelling(&self) -> &str {
        self.next().map_or("", |token| &self.text[token.span.range()])
    }

    /// Returns the place of the last token that was taken.
    fn taken(&self) -> Span {
        self.tokens[self.at - 1].span
    }

    fn take(&mut self, mark: &str) -> bool {
        let found = self.spelling() == mark;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, mark: &str, expected: Expected) -> Result<(), BoxedError> {
        if self.take(mark) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    fn unexpected(&self, expected: Expected) -> BoxedError {
        diagnose::unexpected(self.text, &self.tokens, self.at, expected)
    }

    /// Builds a node that spans from `start` to the last token taken.
    fn node(&self, start: Span, form: AstKind, args: Vec<Ast>) -> Parsed {
        let suffix_depth = args.iter().map(|arg| arg.suffix_depth).max().unwrap_or(0);
        Ok(Box::new(Ast { span: Span::new(start.start, self.taken().end), form, args, suffix_depth }))
    }

    fn too_deep(&self) -> BoxedError {
        let message =
            format!("the expression is nested deeper than the limit of {}", limits::EXPRESSION_DEPTH);
        mistake(self.taken(), message, SPLIT)
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == limits::EXPRESSION_DEPTH {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let ast = part(self);
        self.depth -= 1;
        ast
    }

    fn choice(&mut self) -> Parsed {
        let first = self.chain(0)?;
        if self.spelling() == "?" { self.branches(*first) } else { Ok(first) }
    }

    fn branches(&mut self, first: Ast) -> Parsed {
        let mut args = vec![first];
        while self.take("?") {
            let question = self.taken();
            args.push(*self.nested(Self::choice)?);
            self.expect(":", Expected::Colon(question))?;
            args.push(*self.chain(0)?);
        }
        self.node(args[0].span, AstKind::Choice, args)
    }

    /// Parses values joined by operators of precedence `lowest` or higher.
    fn chain(&mut self, lowest: u8) -> Parsed {
        let mut left = self.signed()?;
        while let Some(operator) = Operator::spelt(self.spelling())
            && operator.precedence() >= lowest
        {
            left = self.operator_run(*left, operator.precedence())?;
        }
        Ok(left)
    }

    fn operator_run(&mut self, first: Ast, precedence: u8) -> Parsed {
        let (mut operators, mut args) = (Vec::new(), vec![first]);
        while let Some(operator) = Operator::spelt(self.spelling())
            && operator.precedence() == precedence
        {
            self.at += 1;
            operators.push((operator, self.taken()));
            args.push(*self.chain(precedence + 1)?);
        }
        if let [(Operator::Compare(_), _), (_, second), ..] = operators[..] {
            return Err(diagnose::chained_comparison(self.text, &args, second));
        }
        self.node(args[0].span, AstKind::Chain(operators), args)
    }

    fn signed(&mut self) -> Parsed {
        let form = match self.spelling() {
            "!" => AstKind::Not,
            "-" => AstKind::Negate,
            _ => return self.atom().and_then(|atom| self.suffixes(atom)),
        };
        self.at += 1;
        let sign = self.taken();
        self.nested(Self::signed).and_then(|operand| self.node(sign, form, vec![*operand]))
    }

    /// Parses the indices and parts after a value, as in `list[i].target.position.x`. Each makes the tree deeper,
    /// so they have a limit too: that of nesting, and one more part on each level, as in `list[list[0].x].x`.
    fn suffixes(&mut self, mut ast: Box<Ast>) -> Parsed {
        while matches!(self.spelling(), "[" | ".") {
            if ast.suffix_depth > 2 * limits::EXPRESSION_DEPTH {
                self.at += 1;
                return Err(self.too_deep());
            }
            ast = if self.take("[") { self.index(*ast)? } else { self.part(*ast)? };
            ast.suffix_depth += 1;
        }
        Ok(ast)
    }

    fn index(&mut self, list: Ast) -> Parsed {
        let open = self.taken();
        let index = self.nested(Self::choice)?;
        self.expect("]", Expected::Closing(open))?;
        self.node(list.span, AstKind::Index, vec![list, *index])
    }

    fn part(&mut self, owner: Ast) -> Parsed {
        self.at += 1;
        if self.next().is_none_or(|token| token.kind != TokenKind::Name) {
            return Err(self.unexpected(Expected::Part));
        }
        self.at += 1;
        self.node(owner.span, AstKind::Part(self.taken()), vec![owner])
    }

    fn atom(&mut self) -> Parsed {
        if self.take("(") {
            return self.group();
        }
        let Some(Token { kind: TokenKind::Name, span }) = self.next() else { return self.literal() };
        self.at += 1;
        if self.take("(") { self.call(span) } else { self.node(span, AstKind::Name, Vec::new()) }
    }

    fn group(&mut self) -> Parsed {
        let open = self.taken();
        let inner = self.nested(Self::choice)?;
        self.expect(")", Expected::Closing(open))?;
        self.node(open, AstKind::Group, vec![*inner])
    }

    fn call(&mut self, name: Span) -> Parsed {
        let (open, mut args) = (self.taken(), Vec::new());
        while !self.take(")") {
            args.push(*self.nested(Self::choice)?);
            if !self.take(",") && self.spelling() != ")" {
                return Err(self.unexpected(Expected::Closing(open)));
            }
        }
        self.node(name, AstKind::Call(name), args)
    }

    fn literal(&mut self) -> Parsed {
        let Some(Token { kind, span }) = self.next() else { return Err(self.unexpected(Expected::Value)) };
        let value = match (kind, self.spelling()) {
            (_, "true") => Value::Bool(true),
            (_, "false") => Value::Bool(false),
            (_, "NoEntity") => Value::Entity(None),
            (TokenKind::Number, digits) => match digits.replace('_', "").parse() {
                Ok(number) if f64::is_finite(number) => Value::Number(number),
                _ => {
                    let message = format!("`{}` is too large for a number", abridge(digits));
                    return Err(mistake(span, message, "the largest is about `1e308`"));
                }
            },
            (TokenKind::Symbol, quoted) => match Symbol::new(&quoted[1..quoted.len() - 1]) {
                Ok(symbol) => Value::Symbol(symbol),
                Err(cause) => {
                    return Err(mistake(span, cause.to_string(), "shorten it, or is a `'` missing?"));
                }
            },
            _ => return Err(self.unexpected(Expected::Value)),
        };
        self.at += 1;
        self.node(span, AstKind::Literal(value), Vec::new())
    }
}
