//! Explains a syntax error in an expression, whose cause is most often a habit from another language.
//!
//! "Unexpected token" would not help a designer. So the tokens around the error are tested for wrong quotes, then
//! for units and decimal commas, then for other languages' operators. A generic message is the last resort.

use super::parser::Ast;
use super::{BoxedError, Token, TokenKind, mistake, tokens};
use crate::Span;
use crate::fix::{Fix, closing_after};
use crate::syntax::diagnose::{self as ron, CURLY_QUOTES};
use crate::wording::abridge;

/// What the parser needed next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expected {
    Value,
    /// The name after a `.`.
    Part,
    /// An operator, or the end of the text.
    End,
    /// An operator, or the closing bracket for the opening bracket at this span.
    Closing(Span),
    /// An operator, or the `:` for the `?` at this span.
    Colon(Span),
}

pub(super) const PARTS: &str = "a vector's parts are `.x`, `.y` and `.z`";
const AFTER_DOT: &str = "write a fact, as in `foe.health`, or a vector's `.x`, `.y` or `.z`";
const CHOICE: &str = "a choice is written `condition ? a : b`";

/// Builds the error for finding the token at index `at`, or the end of the text, in place of what was `expected`.
pub(super) fn unexpected(text: &str, tokens: &[Token], at: usize, expected: Expected) -> BoxedError {
    let place = ErrorSite { text, before: &tokens[..at], rest: &tokens[at..], expected };
    let Some(&found) = place.rest.first() else { return place.early_end() };
    place
        .quotes(found)
        .or_else(|| place.number(found))
        .or_else(|| place.foreign_syntax(found))
        .unwrap_or_else(|| place.generic_error(found))
}

struct ErrorSite<'t> {
    text: &'t str,
    before: &'t [Token],
    /// The remaining tokens, starting with the unexpected token.
    rest: &'t [Token],
    expected: Expected,
}

impl ErrorSite<'_> {
    fn spelling(&self, token: &Token) -> &str {
        &self.text[token.span.range()]
    }

    /// Returns the text of the token `count` places before the unexpected token, or "" if there is none.
    fn back(&self, count: usize) -> &str {
        self.before.iter().nth_back(count - 1).map_or("", |token| self.spelling(token))
    }

    fn follows_value(&self) -> bool {
        !matches!(self.expected, Expected::Value | Expected::Part)
    }

    fn early_end(&self) -> BoxedError {
        let Some(last) = self.before.last() else {
            let span = Span::new(0, self.text.len());
            return mistake(span, "the expression is empty", "write one, such as `time < 30`");
        };
        match self.expected {
            Expected::Closing(open) => {
                let bracket = &self.text[open.range()];
                // Skip positions after a bracket of the same kind: inserting before or after that bracket gives the
                // same text.
                let other = if bracket == "(" { "]" } else { ")" };
                let ends_value =
                    |token: &&Token| token.kind != TokenKind::Mark || self.spelling(token) == other;
                let within = self.before.iter().filter(|token| token.span.start > open.start);
                let places: Vec<Span> = within.filter(ends_value).map(|token| token.span).collect();
                mistake(
                    open,
                    format!("this `{bracket}` is never closed"),
                    format!("add a `{}`", closing_bracket(bracket)),
                )
                .with_fixes(closing_after(self.text, &places, closing_bracket(bracket)))
            }
            Expected::Colon(question) => mistake(question, "this `?` has no `:`", CHOICE),
            Expected::Part => mistake(last.span, "expected a part after `.`", AFTER_DOT),
            Expected::Value | Expected::End => self.percentage().unwrap_or_else(|| {
                let message = format!("expected a value after `{}`, but the expression ends", self.back(1));
                mistake(last.span, message, "finish it, or delete this")
            }),
        }
    }

    /// Diagnoses a percentage such as `30%`, where `%` has no right operand.
    fn percentage(&self) -> Option<BoxedError> {
        let [.., number, sign] = self.before else { return None };
        (number.kind == TokenKind::Number && self.spelling(sign) == "%").then(|| {
            mistake(sign.span, "a unit, `%`, after a number", "write a share as a fraction: 0.1 for 10 %")
        })
    }

    fn quotes(&self, found: Token) -> Option<BoxedError> {
        let is_quote = |c: char| matches!(c, '"' | '`' | '\'') || CURLY_QUOTES.contains(&c);
        let rest = &self.text[found.span.start..];
        let opening = rest.chars().next().filter(|&c| is_quote(c) && found.kind != TokenKind::Symbol)?;
        let inside = &rest[opening.len_utf8()..];
        let is_whole = self.before.is_empty() && inside.contains(['<', '>', '=', '&', '|']);
        let last =
            inside.trim_end().char_indices().last().filter(|&(_, c)| is_whole && is_quote(c) && c != '\'');
        // A quote with a letter after it is an apostrophe.
        let closes = |&(at, c): &(usize, char)| {
            is_quote(c) && !inside[at + c.len_utf8()..].starts_with(char::is_alphanumeric)
        };
        let closing = last.or_else(|| inside.char_indices().find(closes));
        let length = closing.map_or(0, |(at, c)| at + c.len_utf8());
        let span = Span::new(found.span.start, found.span.start + opening.len_utf8() + length);
        let Some((end, closing)) = closing else {
            return Some(mistake(span, "this quote is never closed", "write a symbol as `'calm'`"));
        };
        let (content, word) = (&inside[..end], abridge(&inside[..end]));
        if self.back(1) == "(" && matches!(self.back(2), "Var" | "Param") {
            let message = format!("an expression needs no `{}(..)`", self.back(2));
            let start = self.before[self.before.len() - 2].span.start;
            let fix = self.text[span.end..]
                .starts_with(')')
                .then(|| Fix::writing(Span::new(start, span.end + 1), content).sure());
            return Some(mistake(span, message, format!("write just `{word}`")).with_fixes(fix));
        }
        if self.before.is_empty() && content.contains(['<', '>', '=', '&', '|']) {
            return Some(
                mistake(span, "this expression is in quotes of its own", format!("write just `{word}`"))
                    .with_fixes([Fix::writing(span, content).sure()]),
            );
        }
        let message = if CURLY_QUOTES.contains(&opening) || CURLY_QUOTES.contains(&closing) {
            "curly quotes do not make a symbol"
        } else {
            "a symbol in an expression takes single quotes"
        };
        let fix = (!content.contains('\'')).then(|| Fix::writing(span, format!("'{content}'")).sure());
        Some(mistake(span, message, format!("write `'{word}'`")).with_fixes(fix))
    }

    /// Diagnoses a decimal comma, a unit or a percent sign after a number.
    fn number(&self, found: Token) -> Option<BoxedError> {
        if self.expected == Expected::Value {
            return self.percentage();
        }
        self.before.last().filter(|last| last.kind == TokenKind::Number)?;
        let word = self.spelling(&found);
        if word == "," {
            return decimal_comma(self.text, found.span.start).filter(|_| !self.is_vector());
        }
        let is_unit = word == "°" || found.kind == TokenKind::Name && our_spelling(word).is_none();
        let is_operand = self.rest.get(1).is_some_and(|next| self.spelling(next) == "(");
        (is_unit && !is_operand).then(|| {
            let help = "convert it, and write only the number; to multiply, write `*`";
            mistake(found.span, format!("a unit, `{}`, after a number", abridge(word)), help)
        })
    }

    /// Returns whether the unexpected comma is the first of two before a `)`, as in `(1, 0, 0)`.
    fn is_vector(&self) -> bool {
        let inside = self.rest.iter().map(|token| self.spelling(token)).take_while(|&mark| mark != ")");
        matches!(self.expected, Expected::Closing(_)) && inside.filter(|&mark| mark == ",").count() == 2
    }

    fn foreign_syntax(&self, found: Token) -> Option<BoxedError> {
        let word = self.spelling(&found);
        let error_with = |message: &str, help: &str| Some(mistake(found.span, message, help));
        // `if` and `not` can be read as names, so the parser may fail only at the token after them.
        if let Some(last) = self.before.last()
            && ["if", "not"].iter().any(|word| self.back(1).eq_ignore_ascii_case(word))
        {
            return not_an_operator(self.text, last.span);
        }
        match word {
            "=" => {
                error_with("a single `=` does not compare", "write `==`; to change a var, use a `Set` node")
                    .map(|error| error.with_fixes([Fix::writing(found.span, "==").sure()]))
            }
            "is" if let Some(not) = self.rest.get(1).filter(|next| self.spelling(next) == "not") => {
                not_an_operator(self.text, Span::new(found.span.start, not.span.end))
            }
            "+=" | "-=" | "*=" | "/=" => error_with("an expression cannot change a var", "use a `Set` node"),
            "(" if self.back(2) == "." => match self.back(1) {
                "len" | "count" | "size" => error_with("a list has no methods", "write `count(list)`"),
                "contains" => error_with("a list has no methods", "write `contains(list, item)`"),
                _ => error_with(
                    "a name after `.` takes no brackets",
                    "write `foe.health`, or `fact(foe, more)`",
                ),
            },
            ":" if self.follows_value() && self.text[found.span.end..].starts_with(['.', '?']) => error_with(
                "a value cannot be given a format",
                "delete the format; `round(x)` gives a whole number",
            ),
            "//" | "#" => error_with("an expression cannot hold a comment", "put it outside the string"),
            "," if self.follows_value() && self.is_vector() => {
                error_with("parentheses alone do not make a vector", "write `vec(x, y, z)`")
            }
            "[" if self.expected == Expected::Value => error_with(
                "an expression cannot spell out a list",
                "declare it as a param or a var, and use its name",
            ),
            _ => not_an_operator(self.text, found.span),
        }
    }

    fn generic_error(&self, found: Token) -> BoxedError {
        let word = self.spelling(&found);
        let is_value = found.kind != TokenKind::Mark || word == "(";
        if let Some(c) = word.chars().next().filter(|c| !is_value && !c.is_ascii_graphic()) {
            let message =
                format!("`{}` (U+{:04X}) has no meaning in an expression", c.escape_debug(), u32::from(c));
            return mistake(found.span, message, "delete it, or type it again as a plain character");
        }
        let (what, help) = match self.expected {
            Expected::Value => ("a value".to_owned(), "a value is a number, a name, a `'symbol'` or a call"),
            Expected::Part => ("a part".to_owned(), AFTER_DOT),
            Expected::Colon(_) if !is_value => ("`:`".to_owned(), CHOICE),
            Expected::Closing(open) => (
                format!("`{}`", closing_bracket(&self.text[open.range()])),
                if is_value {
                    "is an operator or a comma missing before it?"
                } else {
                    "close the bracket first"
                },
            ),
            _ if matches!(word, ")" | "]") => {
                // The opening bracket may be missing instead, so deleting this bracket is only a guess.
                let guess = Fix::replacing("Delete it", found.span, "");
                return mistake(found.span, format!("this `{word}` closes nothing"), "delete it")
                    .with_fixes([guess]);
            }
            _ if is_value => ("an operator".to_owned(), "is one missing before it, such as `&&`?"),
            _ => ("an operator".to_owned(), "delete it, or join conditions with `&&` or `||`"),
        };
        mistake(found.span, format!("expected {what}, found `{}`", abridge(word)), help)
    }
}

fn closing_bracket(opening: &str) -> char {
    if opening == "(" { ')' } else { ']' }
}

/// Returns Sortie's spelling of an operator that other languages write as `word`.
fn our_spelling(word: &str) -> Option<&'static str> {
    Some(match word.to_lowercase().as_str() {
        "and" | "&" => "&&",
        "or" | "|" => "||",
        "not" | "~" => "!",
        "is" | "===" => "==",
        "is not" | "!==" | "<>" | "~=" | "≠" => "!=",
        "=<" | "≤" => "<=",
        "=>" | "≥" => ">=",
        "−" | "–" | "—" => "-",
        "×" | "·" => "*",
        "÷" => "/",
        "mod" => "%",
        "^" | "**" => "pow(x, power)",
        "in" => "contains(list, item)",
        "if" | "then" | "else" => "condition ? a : b",
        _ => return None,
    })
}

fn not_an_operator(text: &str, span: Span) -> Option<BoxedError> {
    let word = &text[span.range()];
    let ours = our_spelling(word)?;
    let end = if ours == "!" { text.len() - text[span.end..].trim_start().len() } else { span.end };
    // Longer replacements are templates and not literal text. `~=` can also mean "about equal", so its fix is a guess.
    let fix = (ours.len() <= 2).then(|| Fix::writing(Span::new(span.start, end), ours).sure_if(word != "~="));
    Some(mistake(span, format!("`{word}` is not an operator"), format!("write `{ours}`")).with_fixes(fix))
}

/// Returns the error for `0,5`, if the byte at `comma` is the comma of such a number.
pub(super) fn decimal_comma(text: &str, comma: usize) -> Option<BoxedError> {
    let is_digits = |token: &Token| text[token.span.range()].bytes().all(|byte| byte.is_ascii_digit());
    tokens(text).find(|token| token.span.end == comma).filter(is_digits)?;
    let fraction = tokens(text).find(|token| token.span.start == comma + 1)?;
    let error = ron::decimal_comma(text, fraction.span)?;
    Some(mistake(error.span, error.message, error.help?).with_fixes(error.fixes))
}

/// Returns the error for `a < b < c`, whose second operator is at `second`.
pub(super) fn chained_comparison(text: &str, args: &[Ast], second: Span) -> BoxedError {
    let pair = |left: usize| abridge(&text[args[left].span.start..args[left + 1].span.end]);
    let chained = format!("{} && {}", pair(0), pair(1));
    let (middle, first) = (args[1].span, &text[args[0].span.end..args[1].span.start]);
    // With `==`, as in `a < b == flag`, the first comparison's result may be what is compared.
    let is_range = [first, &text[second.range()]].iter().all(|operator| operator.contains(['<', '>']));
    let repeated = format!(" && {}", &text[middle.range()]);
    let fix = Fix::replacing(format!("Write `{chained}`"), Span::new(middle.end, middle.end), repeated);
    mistake(second, "comparisons cannot be chained", format!("write `{chained}`"))
        .with_fixes([fix.sure_if(is_range)])
}
