//! Checks the types of an expression's operators. `calls` does the same for names and calls.

use super::operators::{Arithmetic, Comparison, Operator};
use super::parser::{Ast, AstKind};
use super::term::{List, Op, Term};
use super::{BoxedError, Names, lower, mistake};
use crate::ValueType::{Bool, Entity, Number, Vector};
use crate::fix::Fix;
use crate::value::first_unknown_word;
use crate::wording::{abridge, nearest_word};
use crate::{Span, Symbol, Value, ValueType};

/// A checked term or an error. Both are boxed to keep recursive stack frames small.
pub(super) type Checked = Result<Box<Term>, BoxedError>;

pub(super) struct TypeChecker<'c> {
    pub(super) text: &'c str,
    pub(super) names: &'c dyn Names,
}

/// The kind of value that is expected. A hint only improves errors, by telling an unquoted symbol from a misspelt name.
#[derive(Clone, Copy)]
pub(super) struct Hint<'h> {
    pub(super) is_symbol: bool,
    pub(super) words: &'h [Symbol],
}

impl<'h> Hint<'h> {
    pub(super) const NONE: Self = Self { is_symbol: false, words: &[] };

    pub(super) fn of(value_type: ValueType) -> Self {
        Self { is_symbol: value_type == ValueType::Symbol, words: &[] }
    }

    pub(super) fn like(term: &'h Term) -> Self {
        Self { words: term.words.as_deref().unwrap_or_default(), ..Self::of(term.value_type) }
    }
}

impl TypeChecker<'_> {
    pub(super) fn spelling(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// Checks a single value.
    pub(super) fn term(&self, ast: &Ast, hint: Hint) -> Checked {
        let term = self.term_or_list(ast, hint)?;
        if term.is_list() { Err(self.not_single(&term)) } else { Ok(term) }
    }

    pub(super) fn term_or_list(&self, ast: &Ast, hint: Hint) -> Checked {
        match &ast.form {
            AstKind::Literal(value) => {
                Ok(Term::new(Op::Literal(*value), Vec::new(), value.value_type(), "", ast.span))
            }
            AstKind::Name => self.name(ast.span, hint),
            AstKind::Call(name) => self.call(ast, *name),
            AstKind::Group => self.term_or_list(&ast.args[0], hint),
            AstKind::Part(part) => self.part(ast, *part),
            AstKind::Index => self.item(ast),
            AstKind::Not => self.logic(ast, Op::Not, "`!`"),
            AstKind::Negate => self.negation(ast),
            AstKind::Chain(operators) => match operators[0] {
                (Operator::Or, _) => self.logic(ast, Op::Any, "`||`"),
                (Operator::And, _) => self.logic(ast, Op::All, "`&&`"),
                (Operator::Compare(comparison), span) => self.comparison(ast, comparison, span),
                (Operator::Arithmetic(_), _) => self.arithmetic(ast, operators),
            },
            AstKind::Choice => self.choice(ast, hint),
        }
    }

    /// Checks `ast`, and requires the type `wanted`. `user` names the operator or setting that needs it, for the error.
    pub(super) fn typed(&self, ast: &Ast, wanted: ValueType, user: &str) -> Checked {
        let term = self.term(ast, Hint::of(wanted))?;
        if term.value_type == wanted {
            Ok(term)
        } else {
            Err(self.wrong_type(ast, term.value_type, wanted, user))
        }
    }

    pub(super) fn wrong_type(
        &self,
        ast: &Ast,
        found: ValueType,
        wanted: ValueType,
        user: &str,
    ) -> BoxedError {
        let it = abridge(self.spelling(ast.span));
        let operand = if matches!(ast.form, AstKind::Chain(_) | AstKind::Choice) {
            format!("({it})")
        } else {
            it.to_string()
        };
        let (whole, before) = (self.spelling(ast.span), self.text[..ast.span.start].trim_end());
        let negation = before
            .strip_suffix('!')
            .filter(|_| user == "`!`")
            .map(|rest| Span::new(rest.len(), ast.span.end));
        let is_plain = !matches!(ast.form, AstKind::Chain(_) | AstKind::Choice);
        let fix = ((found, wanted) == (Entity, Bool) && is_plain).then(|| match negation {
            Some(span) => Fix::writing(span, format!("{whole} == NoEntity")).sure(),
            None => Fix::writing(ast.span, format!("{whole} != NoEntity")).sure(),
        });
        let help = match (found, wanted) {
            (Number, Bool) if user == "`!`" => {
                format!("`!` binds tightly: put a comparison in brackets, as in `!({it} > 0)`")
            }
            (Number, Bool) => format!("compare it, as in `{operand} > 0`"),
            (Entity, Bool) if negation.is_some() => format!("write `{operand} == NoEntity`, without the `!`"),
            (Entity, Bool) => format!("write `{operand} != NoEntity`"),
            (ValueType::Symbol, Bool) if matches!(ast.form, AstKind::Literal(_)) => {
                format!("compare something with it, as in `mood == {it}`")
            }
            (ValueType::Symbol, Bool) => format!("compare it, as in `{operand} == 'word'`"),
            (Vector, Bool) => format!("compare its length, as in `length({it}) > 0`"),
            (Bool, Number) => format!("write `({it} ? 1 : 0)`"),
            (Vector, Number) => format!("take `length({it})`, or a part such as `{operand}.x`"),
            (Number, Vector) => "write a vector as `vec(x, y, z)`".to_owned(),
            (ValueType::Symbol, _) if matches!(ast.form, AstKind::Literal(_)) => {
                "only symbols have quotes: write a name or a number without them".to_owned()
            }
            _ => format!("use a var, param or fact that gives {}", a(wanted)),
        };
        mistake(ast.span, format!("{user} needs {}, but `{it}` is {}", a(wanted), a(found)), help)
            .with_fixes(fix)
    }

    fn part(&self, ast: &Ast, part: Span) -> Checked {
        let owner = self.term(&ast.args[0], Hint::NONE)?;
        let name = self.spelling(part);
        match ["x", "y", "z"].iter().position(|&axis| axis == name && owner.value_type == Vector) {
            Some(axis) => Ok(Term::new(Op::Part(axis), vec![*owner], Number, name, ast.span)),
            None => self.fact_of(ast, part, *owner),
        }
    }

    fn logic(&self, ast: &Ast, op: Op, spelling: &str) -> Checked {
        let mut args = Vec::new();
        for arg in &ast.args {
            args.push(*self.typed(arg, Bool, spelling)?);
        }
        Ok(Term::new(op, args, Bool, spelling, ast.span))
    }

    fn negation(&self, ast: &Ast) -> Checked {
        let operand = self.number_or_vector(&ast.args[0], "-")?;
        let value_type = operand.value_type;
        Ok(Term::new(Op::Negate, vec![*operand], value_type, "-", ast.span))
    }

    /// Checks an operand that must be a number or a vector.
    fn number_or_vector(&self, ast: &Ast, operator: &str) -> Checked {
        let term = self.term(ast, Hint::NONE)?;
        match term.value_type {
            Number | Vector => Ok(term),
            found => Err(self.wrong_type(ast, found, Number, &format!("`{operator}`"))),
        }
    }

    fn comparison(&self, ast: &Ast, comparison: Comparison, operator: Span) -> Checked {
        let spelling = self.spelling(operator);
        let args = if matches!(comparison, Comparison::EQUAL | Comparison::UNEQUAL) {
            self.equality_sides(&ast.args[0], &ast.args[1], spelling)?
        } else {
            let user = format!("`{spelling}`");
            vec![*self.typed(&ast.args[0], Number, &user)?, *self.typed(&ast.args[1], Number, &user)?]
        };
        Ok(Term::new(Op::Compare(comparison), args, Bool, spelling, ast.span))
    }

    /// Checks the two sides of `==` or `!=`, which must have the same type.
    fn equality_sides(&self, left: &Ast, right: &Ast, operator: &str) -> Result<Vec<Term>, BoxedError> {
        // In `calm == mood`, only the right side shows that the left is an unquoted symbol, so look at it first.
        if matches!(left.form, AstKind::Name)
            && self.names.meaning(self.spelling(left.span)).is_none()
            && matches!(right.form, AstKind::Name)
            && let Ok(other) = self.name(right.span, Hint::NONE)
        {
            self.name(left.span, Hint::like(&other))?;
        }
        let mut sides = vec![*self.term(left, Hint::NONE)?];
        sides.push(*self.term(right, Hint::like(&sides[0]))?);
        if sides[0].value_type != sides[1].value_type {
            let user = format!("`{operator}` after {}", a(sides[0].value_type));
            return Err(self.wrong_type(right, sides[1].value_type, sides[0].value_type, &user));
        }
        for (side, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            other.words.as_ref().map_or(Ok(()), |allowed| words(side, allowed))?;
        }
        Ok(sides)
    }

    fn arithmetic(&self, ast: &Ast, operators: &[(Operator, Span)]) -> Checked {
        let mut terms = Vec::new();
        for (index, arg) in ast.args.iter().enumerate() {
            terms.push(*self.number_or_vector(arg, self.spelling(operators[index.saturating_sub(1)].1))?);
        }
        self.combine(terms, operators, ast.span)
    }

    /// Combines a chain of numbers and vectors from left to right. `number * vector` is swapped to put the vector
    /// first.
    fn combine(&self, terms: Vec<Term>, operators: &[(Operator, Span)], span: Span) -> Checked {
        let join = |mut args: Vec<Term>, steps: Vec<(Arithmetic, &str)>| {
            if steps.is_empty() {
                return Box::new(args.swap_remove(0));
            }
            let (steps, spelling): (Vec<_>, String) = steps.into_iter().unzip();
            let value_type = args[0].value_type;
            Term::new(Op::Arithmetic(steps), args, value_type, &spelling, span)
        };
        let mut terms = terms.into_iter();
        let (mut args, mut steps): (Vec<Term>, _) = (terms.next().into_iter().collect(), Vec::new());
        for (next, &(operator, place)) in terms.zip(operators) {
            let Operator::Arithmetic(step) = operator else { continue };
            match (args[0].value_type, step, next.value_type) {
                (Number, Arithmetic::Multiply, Vector) => {
                    (args, steps) = (vec![next, *join(args, steps)], Vec::new())
                }
                (Number, _, Number)
                | (Vector, Arithmetic::Add | Arithmetic::Subtract, Vector)
                | (Vector, Arithmetic::Multiply | Arithmetic::Divide, Number) => args.push(next),
                (left, _, right) => {
                    let message =
                        format!("`{}` cannot join {} and {}", self.spelling(place), a(left), a(right));
                    let help = "vectors add and subtract, and scale by a number; see also `dot` and `length`";
                    return Err(mistake(place, message, help));
                }
            }
            steps.push((step, self.spelling(place)));
        }
        Ok(join(args, steps))
    }

    fn choice(&self, ast: &Ast, hint: Hint) -> Checked {
        let mut args: Vec<Term> = Vec::new();
        for (index, arg) in ast.args.iter().enumerate() {
            let is_condition = index % 2 == 0 && index + 1 < ast.args.len();
            let term = match args.get(1) {
                _ if is_condition => self.typed(arg, Bool, "`?`"),
                Some(first) => self.typed(arg, first.value_type, "this branch, like the first,"),
                None => self.term(arg, hint),
            };
            args.push(*term?);
        }
        let value_type = args[1].value_type;
        Ok(Term::new(Op::Choice, args, value_type, "?", ast.span))
    }
}

/// Checks that each constant symbol that `term` can give is `allowed`.
pub(super) fn words(term: &Term, allowed: &[Symbol]) -> Result<(), BoxedError> {
    if term.op == Op::Choice {
        return term.args.chunks(2).flat_map(<[Term]>::last).try_for_each(|branch| words(branch, allowed));
    }
    match &term.op {
        Op::List(List::Param(items)) => constant_words(items, allowed, term.span),
        Op::Item
            if !term.is_constant
                && let Op::List(List::Param(items)) = &term.args[0].op =>
        {
            constant_words(items, allowed, term.span)
        }
        _ => constant_words(lower::constant(term).as_slice(), allowed, term.span),
    }
}

/// Checks that each symbol among `values`, which come from `span`, is `allowed`.
fn constant_words(values: &[Value], allowed: &[Symbol], span: Span) -> Result<(), BoxedError> {
    let Some((_, word)) = first_unknown_word(values, allowed) else { return Ok(()) };
    const LISTED: usize = 12;
    let mut listed: Vec<String> = allowed.iter().take(LISTED).map(|word| format!("'{word}'")).collect();
    listed.extend((allowed.len() > LISTED).then(|| "…".to_owned()));
    let help = match nearest_word(word.as_str(), allowed) {
        Some(near) => format!("did you mean `'{near}'`?"),
        None => "use one of those, or add it to the `OneOf`".to_owned(),
    };
    Err(mistake(span, format!("'{}' is not one of {}", abridge(word.as_str()), listed.join(", ")), help))
}

/// Returns the type's name with its article, such as "a number" or "an entity".
pub(super) fn a(value_type: ValueType) -> String {
    format!("{} {value_type}", if value_type == Entity { "an" } else { "a" })
}
