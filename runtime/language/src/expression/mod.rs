//! Expressions, such as `health < nerve && distance_to(intruder) < 20`. See docs/expressions.md.
//!
//! ```text
//! text -lexer-> tokens -parser-> Ast -check-> Term -lower-> Code
//! ```
//!
//! A `Term` has its names resolved and its types checked, and keeps its spans for errors and explanations. `Code`
//! is what runs: typed nodes, with the constant parts folded.
//!
//! Spans count bytes in the expression's own text.

mod by_column;
mod calls;
mod check;
mod code;
mod diagnose;
mod equality;
mod explain;
mod fault;
mod functions;
mod lexer;
mod lower;
mod names;
mod operators;
mod parser;
mod term;

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

pub use by_column::{Argument, ColumnInputs};
pub use equality::{canonical, compare, equal, snap_to_whole};
pub use fault::{Fault, FaultSlot, check_word};
pub use functions::{FUNCTIONS, Function};
pub use lexer::{Token, TokenKind, is_name, names_in, symbols_in, tokens};
pub use names::{Inputs, MOST_ARGS, Meaning, Names, Slot};

use crate::columns::{Numbers, Rows};
use crate::fix::Fix;
use crate::{Span, Symbol, Value, ValueType};
use code::Code;
use explain::Explainer;
use term::Term;

/// A checked and compiled expression. Evaluating it never panics or allocates.
#[derive(Clone, Debug)]
pub struct Expression {
    code: Code,
    term: Arc<Term>,
    text: Arc<str>,
    /// It is made when the expression is first explained, which most never are.
    explainer: OnceLock<Arc<Explainer>>,
}

impl Expression {
    /// Compiles `text`, looking its names up in `names`. If `wanted` is given, the result must have that type.
    ///
    /// ```
    /// use sortie_language::Value;
    /// use sortie_language::expression::{Expression, Meaning, Names};
    ///
    /// struct Params;
    ///
    /// impl Names for Params {
    ///     fn meaning(&self, name: &str) -> Option<Meaning> {
    ///         (name == "range").then_some(Meaning::Constant(Value::Number(10.0)))
    ///     }
    ///
    ///     fn all(&self) -> Vec<String> {
    ///         vec!["range".to_owned()]
    ///     }
    /// }
    ///
    /// let half = Expression::compile("range / 2", &Params, None).unwrap();
    /// assert_eq!(half.constant(), Some(Value::Number(5.0)));
    /// ```
    ///
    /// # Errors
    /// The first syntax error, or else the first error in names and types, or else a fault in a constant part.
    pub fn compile(
        text: &str,
        names: &dyn Names,
        wanted: Option<ValueType>,
    ) -> Result<Self, ExpressionError> {
        let checker = check::TypeChecker { text, names };
        let term = parser::parse(text).and_then(|ast| match wanted {
            Some(wanted) => checker.typed(&ast, wanted, "this setting"),
            None => checker.term(&ast, check::Hint::NONE),
        });
        let term = term.and_then(|term| lower::check_constants(&term, true).map(|()| term));
        Ok(Self::new(*term.map_err(|error| *error)?, text.into()))
    }

    fn new(term: Term, text: Arc<str>) -> Self {
        Self { code: lower::code(&term), term: Arc::new(term), text, explainer: OnceLock::new() }
    }

    /// Returns the type of the result.
    pub fn value_type(&self) -> ValueType {
        self.term.value_type
    }

    /// Returns the result, if the expression reads no var, fact or time.
    pub fn constant(&self) -> Option<Value> {
        lower::constant(&self.term)
    }

    /// Returns the possible words of the result, if the expression is just a `OneOf` var or a fact with known words.
    pub fn words(&self) -> Option<Arc<[Symbol]>> {
        self.term.words.clone()
    }

    /// Checks the constant symbols that can be its result, in any branch of a `?:`.
    ///
    /// # Errors
    /// The first such symbol that is not `allowed`.
    pub fn check_words(&self, allowed: &[Symbol]) -> Result<(), ExpressionError> {
        check::words(&self.term, allowed).map_err(|error| *error)
    }

    /// Returns a copy whose slots are mapped by `var` for single values, and by `list` for lists.
    #[must_use]
    pub fn renumbered(&self, var: &dyn Fn(Slot) -> Slot, list: &dyn Fn(Slot) -> Slot) -> Self {
        let mut term = Term::clone(&self.term);
        term.renumber(var, list);
        Self::new(term, self.text.clone())
    }

    /// Evaluates the expression for one agent. If the type is known, [`holds`](Self::holds) and
    /// [`number`](Self::number) are faster.
    ///
    /// # Errors
    /// The first fault in the evaluation.
    #[inline]
    pub fn evaluate(&self, inputs: &impl Inputs) -> Result<Value, Fault> {
        inputs.fault().finish(self.code.evaluate(inputs))
    }

    /// Returns whether the result is `true`. This is faster than [`evaluate`](Self::evaluate). Use
    /// [`holding`](Self::holding) for many agents at once.
    ///
    /// # Errors
    /// The first fault in the evaluation.
    #[inline]
    pub fn holds(&self, inputs: &impl Inputs) -> Result<bool, Fault> {
        inputs.fault().finish(matches!(&self.code, Code::Bool(node) if node.get(inputs)))
    }

    /// Returns the result as a number, or 0 if it has another type. This is faster than
    /// [`evaluate`](Self::evaluate). Use [`numbers`](Self::numbers) for many agents at once.
    ///
    /// # Errors
    /// The first fault in the evaluation.
    #[inline]
    pub fn number(&self, inputs: &impl Inputs) -> Result<f64, Fault> {
        let number = if let Code::Number(node) = &self.code { node.get(inputs) } else { 0.0 };
        inputs.fault().refuse_nan(number.into());
        inputs.fault().finish(number)
    }

    /// Returns the subset of `rows` in which the expression [holds](Self::holds).
    ///
    /// # Errors
    /// A fault that some row meets. Evaluate the rows one by one to learn which.
    pub fn holding(&self, inputs: &impl ColumnInputs, rows: Rows) -> Result<Rows, Fault> {
        let holding = if let Code::Bool(node) = &self.code { node.holding(inputs, rows) } else { Rows::NONE };
        inputs.fault().finish(holding)
    }

    /// Writes the [number](Self::number) for each of `rows` to `out`. The other rows of `out` are left with
    /// arbitrary values.
    ///
    /// # Errors
    /// A fault that some row meets. Evaluate the rows one by one to learn which.
    pub fn numbers(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Numbers) -> Result<(), Fault> {
        if let Code::Number(node) = &self.code {
            node.fill(inputs, rows, out)
        } else {
            out.fill(0.0)
        }
        let has_nan = out.iter().fold(false, |found, number| found | number.is_nan());
        if has_nan && rows.into_iter().any(|row| out[row.index()].is_nan()) {
            inputs.fault().raise(Fault::NotANumber);
        }
        inputs.fault().finish(())
    }

    /// Returns the text on one line, with the values that evaluating it reads: `health (0.25) < nerve (0.3)`.
    ///
    /// This may compute a fact more than once, but never computes a fact that evaluation would skip.
    pub fn explain(&self, inputs: &impl Inputs) -> String {
        self.explainer.get_or_init(|| Explainer::new(&self.text, &self.term).into()).explain(inputs)
    }

    /// Returns the text as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Two expressions are equal if they have the same text and their names mean the same.
impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.term == other.term
    }
}

/// Hashes the meaning: names and params' values count, but spacing, redundant brackets and slot numbers do not.
impl Hash for Expression {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.term.hash(state);
    }
}

/// A mistake in an expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ExpressionError {
    /// The error's place in the expression's text.
    pub span: Span,
    /// The cause.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
    /// Candidate edits to the expression's text, which have not been tried yet.
    pub(crate) fixes: Vec<Fix>,
}

impl ExpressionError {
    fn with_fixes(mut self: Box<Self>, fixes: impl IntoIterator<Item = Fix>) -> Box<Self> {
        self.fixes = fixes.into_iter().collect();
        self
    }
}

/// Boxed, to keep the stack frames of the recursive passes small.
type BoxedError = Box<ExpressionError>;

fn mistake(span: Span, message: impl Into<String>, help: impl Into<String>) -> BoxedError {
    Box::new(ExpressionError { span, message: message.into(), help: Some(help.into()), fixes: Vec::new() })
}

/// Returns the zero of a type: `false`, 0, the zero vector, the empty symbol or `NoEntity`.
pub fn zero(of: ValueType) -> Value {
    match of {
        ValueType::Bool => Value::Bool(false),
        ValueType::Number => Value::Number(0.0),
        ValueType::Vector => Value::Vector([0.0; 3]),
        ValueType::Symbol => Value::Symbol(Symbol::default()),
        ValueType::Entity => Value::Entity(None),
    }
}
