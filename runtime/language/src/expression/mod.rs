//! Expressions, such as `health < nerve && distance_to(intruder) < 20`. See docs/expressions.md.
//!
//! ```text
//! text -lexer-> tokens -parser-> Ast -check-> Term -lower-> Code
//! ```
//!
//! A `Term` has its names resolved and its types checked, and keeps its places for errors and
//! explanations. `Code` is what runs: typed nodes, with the constant parts worked out.
//!
//! Spans count bytes in the expression's own text.

mod by_column;
mod calls;
mod check;
mod code;
mod diagnose;
mod equality;
mod explain;
mod functions;
mod lexer;
mod lower;
mod names;
mod operators;
mod parser;
mod term;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use by_column::{Argument, ColumnInputs};
pub use equality::{compare, equal};
pub use functions::{FUNCTIONS, Function};
pub use lexer::{Token, TokenKind, is_name, names_in, symbols_in, tokens};
pub use names::{Inputs, MOST_ARGS, Meaning, Names, Slot};

use crate::columns::{Numbers, Rows};
use crate::{Span, Symbol, Value, ValueType};
use code::Code;
use term::Term;

/// A checked and compiled expression. Evaluating it never panics or allocates.
#[derive(Clone, Debug)]
pub struct Expression {
    code: Code,
    term: Arc<Term>,
    text: Arc<str>,
}

impl Expression {
    /// Compiles `text`, which must give a value of the type `wanted`, if there is one.
    ///
    /// # Errors
    /// The first mistake in its syntax, or else in its names and types.
    pub fn compile(
        text: &str,
        names: &dyn Names,
        wanted: Option<ValueType>,
    ) -> Result<Self, ExpressionError> {
        let checker = check::Checker { text, names };
        let term = parser::parse(text).and_then(|ast| match wanted {
            Some(wanted) => checker.typed(&ast, wanted, "this setting"),
            None => checker.term(&ast, check::Hint::NONE),
        });
        Ok(Self::new(*term.map_err(|error| *error)?, text.into()))
    }

    fn new(term: Term, text: Arc<str>) -> Self {
        Self { code: lower::code(&term), term: Arc::new(term), text }
    }

    /// The type of what it gives.
    pub fn value_type(&self) -> ValueType {
        self.term.value_type
    }

    /// Its value, if it names no var, fact or time.
    pub fn constant(&self) -> Option<Value> {
        lower::constant(&self.term)
    }

    /// The words that it can give, if it is just a `OneOf` var or such a fact.
    pub fn words(&self) -> Option<Arc<[Symbol]>> {
        self.term.words.clone()
    }

    /// Checks the constant symbols that can be its result, in any branch of a `?:`.
    ///
    /// # Errors
    /// The first of them that is not `allowed`.
    pub fn check_words(&self, allowed: &[Symbol]) -> Result<(), ExpressionError> {
        check::words(&self.term, allowed).map_err(|error| *error)
    }

    /// The same expression, reading its vars and lists from other slots.
    #[must_use]
    pub fn renumbered(&self, var: &dyn Fn(Slot) -> Slot, list: &dyn Fn(Slot) -> Slot) -> Self {
        let mut term = Term::clone(&self.term);
        term.renumber(var, list);
        Self::new(term, self.text.clone())
    }

    /// Its value now.
    #[inline]
    pub fn evaluate(&self, inputs: &impl Inputs) -> Value {
        self.code.evaluate(inputs)
    }

    /// Whether it gives `true`.
    #[inline]
    pub fn holds(&self, inputs: &impl Inputs) -> bool {
        matches!(&self.code, Code::Bool(node) if node.get(inputs))
    }

    /// The number that it gives, or 0 if it is of another type.
    #[inline]
    pub fn number(&self, inputs: &impl Inputs) -> f64 {
        if let Code::Number(node) = &self.code { code::without_nan(node.get(inputs)) } else { 0.0 }
    }

    /// Those of `rows` in which it [holds](Self::holds).
    pub fn holding(&self, inputs: &impl ColumnInputs, rows: Rows) -> Rows {
        if let Code::Bool(node) = &self.code { node.holding(inputs, rows) } else { Rows::NONE }
    }

    /// Writes its [number](Self::number) in `rows`, and anything in the others.
    pub fn numbers(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Numbers) {
        if let Code::Number(node) = &self.code {
            node.fill(inputs, rows, out)
        } else {
            out.fill(0.0)
        }
        out.iter_mut().for_each(|number| *number = code::without_nan(*number));
    }

    /// The text on one line, with the values that evaluating it reads: `health (0.25) < nerve (0.3)`.
    ///
    /// It may compute a fact more than once, but never one that evaluating would skip.
    pub fn explain(&self, inputs: &impl Inputs) -> String {
        explain::explain(&self.text, &self.term, inputs)
    }

    /// The text as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Equal if they are written alike and their names mean the same.
impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.term == other.term
    }
}

/// By meaning: names and params' values count, but not spacing, spare brackets or the numbering of slots.
impl Hash for Expression {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.term.hash(state);
    }
}

/// A mistake in an expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ExpressionError {
    /// Its place in the expression's text.
    pub span: Span,
    /// The cause.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
}

/// Boxed, to keep the stack frames of the recursive passes small.
type Mistake = Box<ExpressionError>;

fn mistake(span: Span, message: impl Into<String>, help: impl Into<String>) -> Mistake {
    Box::new(ExpressionError { span, message: message.into(), help: Some(help.into()) })
}

/// `false`, 0, the zero vector, the empty symbol or `NoEntity`.
pub fn zero(of: ValueType) -> Value {
    match of {
        ValueType::Bool => Value::Bool(false),
        ValueType::Number => Value::Number(0.0),
        ValueType::Vector => Value::Vector([0.0; 3]),
        ValueType::Symbol => Value::Symbol(Symbol::default()),
        ValueType::Entity => Value::Entity(None),
    }
}
