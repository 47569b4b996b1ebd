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
mod column_inputs;
mod diagnose;
mod equality;
mod explain;
mod fact;
mod fault;
mod functions;
mod lexer;
mod lower;
mod names;
mod operators;
mod parser;
mod simple;
mod template;
mod term;

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

pub use column_inputs::{Argument, ColumnInputs};
pub use equality::{MAX_TOLERANCE, canonical, compare, equal, snap_to_whole};
pub use explain::ShortValue;
pub use fact::FactDeclaration;
pub use fault::{Fault, FaultSlot, check_word};
pub use functions::{FUNCTIONS, Function};
pub use lexer::{Token, TokenKind, is_name, names_in, symbols_in, tokens};
pub use names::{ITEM, Inputs, MOST_ARGS, Meaning, Names, Slot};
pub use template::{TemplatePart, compile_template, template_expressions};

use crate::columns::{Items, Numbers, Plain, Rows};
use crate::fix::Fix;
use crate::{Span, Symbol, Value, ValueType};
use code::{Code, ListNode};
use explain::Explainer;
use simple::SimpleTests;
use term::Term;

/// A checked and compiled expression. Evaluating it never panics, and allocates only to grow the buffer of a list fact.
#[derive(Clone, Debug)]
pub struct Expression {
    code: Root,
    simple_tests: SimpleTests,
    term: Arc<Term>,
    text: Arc<str>,
    /// It is made when the expression is first explained, which most never are.
    explainer: OnceLock<Arc<Explainer>>,
}

/// The code of a whole expression.
#[derive(Clone, Debug)]
enum Root {
    Value(Code),
    List(ListNode),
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
        Self::compile_with(text, names, |checker, ast| match wanted {
            Some(wanted) => checker.typed(ast, wanted, "this setting"),
            None => checker.term(ast, check::Hint::NONE),
        })
    }

    /// Compiles an expression whose result is a list. If `wanted` is given, its items must have that type.
    ///
    /// # Errors
    /// As for [`compile`](Self::compile).
    pub fn compile_list(
        text: &str,
        names: &dyn Names,
        wanted: Option<ValueType>,
    ) -> Result<Self, ExpressionError> {
        Self::compile_with(text, names, |checker, ast| {
            let list = checker.list(ast, "this setting")?;
            let Some(wanted) = wanted.filter(|&wanted| wanted != list.value_type) else { return Ok(list) };
            let message =
                format!("this setting needs a list of {wanted}, but this is a list of {}", list.value_type);
            Err(mistake(ast.span, message, "a list has the type of its items"))
        })
    }

    /// Compiles an expression whose result may be a single value or a list, of any type.
    ///
    /// # Errors
    /// As for [`compile`](Self::compile).
    pub fn compile_any(text: &str, names: &dyn Names) -> Result<Self, ExpressionError> {
        Self::compile_with(text, names, |checker, ast| checker.term_or_list(ast, check::Hint::NONE))
    }

    fn compile_with(
        text: &str,
        names: &dyn Names,
        check: impl FnOnce(&check::TypeChecker, &parser::Ast) -> check::Checked,
    ) -> Result<Self, ExpressionError> {
        let term = parser::parse(text).and_then(|ast| check(&check::TypeChecker { text, names }, &ast));
        let term = term.and_then(|term| lower::check_constants(&term, true).map(|()| term));
        Ok(Self::new(*term.map_err(|error| *error)?, text.into()))
    }

    fn new(term: Term, text: Arc<str>) -> Self {
        let code = if term.is_list() {
            Root::List(lower::list(&term))
        } else if term.reads_item {
            let mut marked = term.clone();
            lower::mark_invariants(&mut marked);
            Root::Value(lower::code(&marked))
        } else {
            Root::Value(lower::code(&term))
        };
        let simple_tests = if let Root::Value(Code::Bool(node)) = &code {
            SimpleTests::of(node)
        } else {
            SimpleTests::default()
        };
        Self { code, simple_tests, term: Arc::new(term), text, explainer: OnceLock::new() }
    }

    /// Returns the type of the result, or of its items if it is a list.
    pub fn value_type(&self) -> ValueType {
        self.term.value_type
    }

    /// Returns whether the result is a list, which is read with [`items`](Self::items).
    pub fn is_list(&self) -> bool {
        self.term.is_list()
    }

    /// Returns whether the expression reads [`ITEM`].
    #[inline]
    pub fn reads_item(&self) -> bool {
        self.term.reads_item
    }

    /// Returns whether the expression calls `claims`, and so depends on what other agents have done.
    pub fn reads_claims(&self) -> bool {
        self.term.reads_claims()
    }

    /// Returns the result, if it is a single value that cannot change in play.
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
        let value =
            if let Root::Value(code) = &self.code { code.evaluate(inputs) } else { zero(self.value_type()) };
        inputs.fault().finish(value)
    }

    /// Evaluates a list. A single value gives no items.
    ///
    /// # Errors
    /// The first fault in the evaluation, or a NaN among the items of a fact.
    #[inline]
    pub fn items<'l>(&'l self, inputs: &'l impl Inputs) -> Result<Items<'l>, Fault> {
        let items = if let Root::List(node) = &self.code { node.items(inputs) } else { Items::NONE };
        if matches!(&items, Items::Computed(buffer) if buffer.as_slice().has_nan()) {
            inputs.fault().raise(Fault::NotANumber);
        }
        inputs.fault().finish(items)
    }

    /// Returns whether the result is `true`. This is faster than [`evaluate`](Self::evaluate). Use
    /// [`holding`](Self::holding) for many agents at once.
    ///
    /// # Errors
    /// The first fault in the evaluation.
    #[inline]
    pub fn holds(&self, inputs: &impl Inputs) -> Result<bool, Fault> {
        inputs.fault().finish(matches!(&self.code, Root::Value(Code::Bool(node)) if node.get(inputs)))
    }

    /// Returns whether the result is `true`, if simple comparisons settle that with no fault. This is inlined, and
    /// faster than [`holds`](Self::holds), which gives the answer in all other cases.
    #[inline(always)]
    pub fn holds_simply(&self, inputs: &impl Inputs) -> Option<bool> {
        inputs.fault().finish(self.simple_tests.decide(inputs)).ok()?
    }

    /// Returns the result as a number, or 0 if it has another type. This is faster than
    /// [`evaluate`](Self::evaluate). Use [`numbers`](Self::numbers) for many agents at once.
    ///
    /// # Errors
    /// The first fault in the evaluation.
    #[inline(always)]
    pub fn number(&self, inputs: &impl Inputs) -> Result<f64, Fault> {
        let number = if let Root::Value(Code::Number(node)) = &self.code { node.get(inputs) } else { 0.0 };
        inputs.fault().refuse_nan(number.into());
        inputs.fault().finish(number)
    }

    /// Returns the subset of `rows` in which the expression [holds](Self::holds).
    ///
    /// # Errors
    /// A fault that some row meets. Evaluate the rows one by one to learn which.
    pub fn holding(&self, inputs: &impl ColumnInputs, rows: Rows) -> Result<Rows, Fault> {
        let holding = if let Root::Value(Code::Bool(node)) = &self.code {
            node.holding(inputs, rows)
        } else {
            Rows::NONE
        };
        inputs.fault().finish(holding)
    }

    /// Writes the [number](Self::number) for each of `rows` to `out`. The other rows of `out` are left with
    /// arbitrary values.
    ///
    /// # Errors
    /// A fault that some row meets. Evaluate the rows one by one to learn which.
    pub fn numbers(&self, inputs: &impl ColumnInputs, rows: Rows, out: &mut Numbers) -> Result<(), Fault> {
        if let Root::Value(Code::Number(node)) = &self.code {
            node.fill(inputs, rows, out)
        } else {
            out.fill(0.0)
        }
        Argument::Column(f64::untyped(&out[..rows.end()])).refuse_nan(rows, inputs.fault());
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
    /// Returns the error for an expression that starts `offset` bytes into a longer text.
    fn moved_by(mut self, offset: usize) -> Self {
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits);
        for span in edits.map(|edit| &mut edit.span).chain([&mut self.span]) {
            *span = Span::new(span.start + offset, span.end + offset);
        }
        self
    }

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
