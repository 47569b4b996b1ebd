//! Resolves names: of vars, params and lists, and of the facts and functions that are called.

use super::check::{Checked, Hint, TypeChecker, a, words};
use super::diagnose::{PARTS, decimal_comma};
use super::functions::{self, Body};
use super::parser::Ast;
use super::term::{List, Op, Term};
use super::{
    BoxedError, ExpressionError, FUNCTIONS, FactDeclaration, Function, ITEM, MOST_ARGS, Meaning, is_name,
    mistake,
};
use crate::fix::Fix;
use crate::value::symbols;
use crate::wording::{abridge, count, is_slip, nearest, nearest_word};
use crate::{Span, Symbol, Value, ValueType};

const TIME: &str = "time";

/// A fact with its index.
type Fact<'f> = (usize, &'f FactDeclaration);

impl TypeChecker<'_> {
    fn facts(&self, name: &str) -> impl Iterator<Item = Fact<'_>> {
        self.names.facts().iter().enumerate().filter(move |(_, fact)| fact.name == name)
    }

    fn fact_taking(&self, name: &str, given: &[ValueType]) -> Option<Fact<'_>> {
        self.facts(name).find(|(_, fact)| fact.accepts(given))
    }

    /// Resolves a name that has no parentheses after it.
    pub(super) fn name(&self, span: Span, hint: Hint) -> Checked {
        let name = self.spelling(span);
        let (op, value_type, words) = match self.names.meaning(name) {
            Some(Meaning::Constant(value)) => (Op::Param(value), value.value_type(), None),
            Some(Meaning::Var { slot, holds, words }) => (Op::Var(slot), holds, words),
            Some(Meaning::Item { holds, words }) => (Op::It, holds, words),
            Some(Meaning::List { slot, holds }) => (Op::List(List::Var(slot)), holds, None),
            Some(Meaning::ConstantList { holds, items }) => (Op::List(List::Param(items)), holds, None),
            Some(Meaning::Unusable(message)) => return Err(unusable(span, message)),
            None if let Some(fact) = self.fact_taking(name, &[]) => return fact_term(fact, Vec::new(), span),
            None if let Some((_, fact)) = self.facts(name).next() => {
                let message = format!("the fact `{name}` takes {}", count(fact.takes.len(), "argument"));
                return Err(mistake(span, message, format!("write `{}`", fact.signature())));
            }
            None if name == TIME => (Op::Time, ValueType::Number, None),
            None => return Err(self.unknown_name(span, hint)),
        };
        Ok(Term::new(op, Vec::new(), value_type, name, span).with_words(words))
    }

    /// Builds the error for a `list` where a single value belongs.
    pub(super) fn not_single(&self, list: &Term) -> BoxedError {
        let it = abridge(self.spelling(list.span));
        let help = format!("write `{it}[0]`, `count({it})` or `contains({it}, item)`");
        mistake(list.span, format!("`{it}` is a list, not a single value"), help)
    }

    fn unknown_name(&self, span: Span, hint: Hint) -> BoxedError {
        let name = self.spelling(span);
        let all = self.names.all();
        let usable = all.iter().map(String::as_str).filter(|known| is_name(known));
        let near = nearest(name, usable.chain([TIME, "true", "false", "NoEntity"]));
        let is_word = hint.words.iter().any(|word| *word == name);
        let is_symbol = |near: &str| match self.names.meaning(near) {
            Some(Meaning::Var { holds, .. } | Meaning::Item { holds, .. }) => holds == ValueType::Symbol,
            None => self.facts(near).any(|(_, fact)| fact.gives == ValueType::Symbol),
            meaning => matches!(meaning, Some(Meaning::Constant(Value::Symbol(_)))),
        };
        if is_word || hint.is_symbol && !near.is_some_and(is_symbol) {
            let word = nearest_word(name, hint.words).filter(|_| !is_word).unwrap_or(name);
            let message = format!("unknown name `{}`: a symbol needs single quotes", abridge(name));
            // Where any word is allowed, the name could equally be an undeclared var, so the fix is only a guess.
            let is_sure = hint.words.iter().any(|known| *known == word) && is_slip(name, word);
            let fix = Fix::writing(span, format!("'{word}'")).sure_if(is_sure);
            return mistake(span, message, format!("write `'{}'`", abridge(word))).with_fixes([fix]);
        }
        if let Some(function) = functions::named(name) {
            return mistake(
                span,
                format!("`{name}` is a function"),
                format!("write `{}`", function.signature),
            );
        }
        let unwritable =
            all.iter().find(|known| !is_name(known) && self.text[span.start..].starts_with(*known));
        let is_null_word = matches!(name, "None" | "null" | "nil");
        let help = match (unwritable.filter(|known| known.len() > name.len()), near) {
            (Some(known), _) => {
                format!("rename `{}`: a name here has only letters, digits and `_`", abridge(known))
            }
            _ if is_null_word => "write `NoEntity`".to_owned(),
            _ if name == ITEM => format!("`{ITEM}` is the item only in the `when` and `score` of a `Pick`"),
            (_, Some(near)) => format!("did you mean `{near}`?"),
            _ => "declare it in `vars`, `shared` or `params`, or as a fact of the game".to_owned(),
        };
        mistake(span, format!("unknown name `{}`", abridge(name)), help)
            .with_fixes(is_null_word.then(|| Fix::writing(span, "NoEntity").sure()))
    }

    /// Checks `owner.name`, which is the fact `name(owner)`, or else `name_of(owner)`.
    pub(super) fn fact_of(&self, ast: &Ast, part: Span, owner: Term) -> Checked {
        let (name, given) = (self.spelling(part), [owner.value_type]);
        match self.fact_taking(name, &given).or_else(|| self.fact_taking(&format!("{name}_of"), &given)) {
            Some(fact) => fact_term(fact, vec![owner], ast.span),
            None => Err(self.no_part(ast, part, owner.value_type)),
        }
    }

    /// Builds the error for `owner.part` where there is no such part or fact. The help suggests a call that gives the
    /// same value.
    fn no_part(&self, ast: &Ast, part: Span, owner: ValueType) -> BoxedError {
        let (name, it) = (self.spelling(part), self.spelling(ast.args[0].span));
        let message = match (owner, abridge(name)) {
            (ValueType::Vector, name) => format!("a vector has no part `{name}`"),
            (_, name) => format!("no fact `{name}` or `{name}_of` takes {}", a(owner)),
        };
        let takes_it = |name: &str| {
            let of_function = functions::named(name).into_iter().flat_map(|function| function.bodies);
            of_function.filter_map(|body| body.types()).any(|(takes, _)| takes == [owner])
                || self.facts(name).any(|(_, fact)| fact.takes == [owner])
        };
        let exact = ["", "_to"].into_iter().map(|end| format!("{name}{end}")).find(|name| takes_it(name));
        let is_meant = |fact: &&FactDeclaration| fact.takes == [owner];
        let facts: Vec<&str> =
            self.names.facts().iter().filter(is_meant).map(|fact| fact.name.as_str()).collect();
        let parts = facts.iter().filter_map(|fact| fact.strip_suffix("_of"));
        if let Some(near) = nearest(name, parts).filter(|_| exact.is_none()) {
            return mistake(part, message, format!("did you mean `{near}`?"));
        }
        if let Some(called) = exact.as_deref().or_else(|| nearest(name, facts.iter().copied())) {
            let call = format!("{called}({it})");
            let help = format!("write `{}`", abridge(&call));
            return mistake(part, message, help)
                .with_fixes([Fix::writing(ast.span, call).sure_if(exact.is_some())]);
        }
        let help = match (owner, &facts[..]) {
            (ValueType::Vector, _) => PARTS.to_owned(),
            (_, []) => {
                format!("the game has no fact that takes {}, so it must declare one for this", a(owner))
            }
            (_, [first, ..]) => format!(
                "no fact gives that; those that take {} are `{}`, as in `{first}({})`",
                a(owner),
                facts[..facts.len().min(12)].join("`, `"),
                abridge(it)
            ),
        };
        mistake(part, message, help)
    }

    /// Checks a list. `user` names the operator or setting that needs it, for the error.
    pub(super) fn list(&self, ast: &Ast, user: &str) -> Checked {
        let term = self.term_or_list(ast, Hint::NONE)?;
        if term.is_list() { Ok(term) } else { Err(self.not_a_list(ast, term.value_type, user)) }
    }

    /// Checks `list[index]`.
    pub(super) fn item(&self, ast: &Ast) -> Checked {
        let list = self.list(&ast.args[0], "`[..]`")?;
        let index = self.typed(&ast.args[1], ValueType::Number, "an index")?;
        let (holds, words) = (list.value_type, list.words.clone());
        Ok(Term::new(Op::Item, vec![*list, *index], holds, "[]", ast.span).with_words(words))
    }

    fn not_a_list(&self, ast: &Ast, found: ValueType, user: &str) -> BoxedError {
        let message =
            format!("{user} needs a list, but `{}` is {}", abridge(self.spelling(ast.span)), a(found));
        let help =
            if found == ValueType::Vector { PARTS } else { "name a var, param or fact that is a list" };
        mistake(ast.span, message, help)
    }

    /// Checks a call of a built-in function or a fact. The tree's own names do not hide either.
    pub(super) fn call(&self, ast: &Ast, place: Span) -> Checked {
        let name = self.spelling(place);
        let function = functions::named(name);
        let likely = self.facts(name).min_by_key(|(_, fact)| fact.takes.len().abs_diff(ast.args.len()));
        if function.is_none() && likely.is_none() {
            return Err(self.not_callable(place));
        }
        let mut args: Vec<Term> = Vec::new();
        for (nth, arg) in ast.args.iter().enumerate() {
            let allowed = likely.map(|(_, fact)| argument_words(fact, nth)).unwrap_or_default();
            let hint = match (args.first(), likely.and_then(|(_, fact)| fact.takes.get(nth))) {
                (Some(list), _) if list.is_list() => Hint::like(list),
                (_, Some(&wanted)) => Hint { words: &allowed, ..Hint::of(wanted) },
                _ => Hint::NONE,
            };
            let term = self.term_or_list(arg, hint)?;
            if term.is_list() && !(nth == 0 && function.is_some_and(|function| function.takes_list())) {
                return Err(self.not_single(&term));
            }
            args.push(*term);
        }
        match function {
            Some(function) if args.first().is_some_and(Term::is_list) => self.list_call(ast, function, args),
            _ => self.overload(ast, place, args),
        }
    }

    /// Picks the overload of the function, or the fact, whose parameter types match `args`.
    fn overload(&self, ast: &Ast, place: Span, args: Vec<Term>) -> Checked {
        let name = self.spelling(place);
        let function = functions::named(name);
        let given: Vec<ValueType> = args.iter().map(|arg| arg.value_type).collect();
        let fact = self.fact_taking(name, &given);
        let mut candidates = Vec::new();
        if let Some(function) = function.filter(|function| fact.is_none() || function.hides_facts) {
            if matches!((function.bodies, &given[..]), ([Body::Claims], [_])) {
                return Ok(Term::new(Op::Claims, args, ValueType::Number, name, ast.span));
            }
            for (index, (takes, gives)) in function.bodies.iter().filter_map(|body| body.types()).enumerate()
            {
                if takes == given {
                    return Ok(Term::new(Op::Call(function, index), args, gives, name, ast.span));
                }
                candidates.push((takes, function.signature.to_owned()));
            }
        }
        if let Some(fact) = fact {
            return fact_term(fact, args, ast.span);
        }
        candidates.extend(self.facts(name).map(|(_, fact)| (&fact.takes[..], fact.signature())));
        // Nothing matches, so report the error against the closest candidate.
        let mismatches =
            |takes: &[ValueType]| takes.iter().zip(&given).filter(|(wanted, found)| wanted != found).count();
        let meant =
            candidates.iter().min_by_key(|(takes, _)| (takes.len().abs_diff(given.len()), mismatches(takes)));
        let user = format!("`{name}`");
        Err(match (meant, function) {
            (Some((takes, signature)), _) => {
                match takes.iter().zip(&given).position(|(wanted, found)| wanted != found) {
                    Some(at) if takes.len() == given.len() => {
                        self.wrong_type(&ast.args[at], given[at], takes[at], &user)
                    }
                    _ => self.wrong_arity(ast, name, takes.len(), signature),
                }
            }
            (None, Some(function)) if function.bodies[0].arity() != given.len() => {
                self.wrong_arity(ast, name, function.bodies[0].arity(), function.signature)
            }
            (None, _) => self.not_a_list(&ast.args[0], given[0], &user),
        })
    }

    /// Checks `count(list)` or `contains(list, item)`.
    fn list_call(&self, ast: &Ast, function: &Function, args: Vec<Term>) -> Checked {
        let (op, gives) = match (function.bodies[0], &args[..]) {
            (Body::Count, [_]) => (Op::Count, ValueType::Number),
            (Body::Contains, [list, item]) if list.value_type != item.value_type => {
                let user = "`contains`, for this list,";
                return Err(self.wrong_type(&ast.args[1], item.value_type, list.value_type, user));
            }
            (Body::Contains, [list, item]) => {
                // Each item is compared with the other side, as by `==`.
                for (side, other) in [(list, item), (item, list)] {
                    other.words.as_ref().map_or(Ok(()), |allowed| words(side, allowed))?;
                }
                (Op::Contains, ValueType::Bool)
            }
            (body, _) => return Err(self.wrong_arity(ast, function.name, body.arity(), function.signature)),
        };
        Ok(Term::new(op, args, gives, function.name, ast.span))
    }

    fn wrong_arity(&self, ast: &Ast, name: &str, takes: usize, signature: &str) -> BoxedError {
        let given = ast.args.len();
        if given > takes {
            let commas = ast.args[..given - 1].iter().map(|arg| arg.span.end);
            let mut suspects: Vec<BoxedError> =
                commas.filter_map(|comma| decimal_comma(self.text, comma)).collect();
            // Blame a decimal comma only if the candidates explain the surplus exactly. In `vec(1,0,0,0)` they do not.
            if suspects.len() == given - takes {
                // The call may also just have an argument too many, as in `max(x,2,3)`, so the fix is not preferred.
                let mut suspect = suspects.swap_remove(0);
                suspect.fixes.iter_mut().for_each(|fix| fix.is_preferred = false);
                return suspect;
            }
        }
        let help = match name {
            "min" | "max" if given > takes => format!("nest them: `{name}(a, {name}(b, c))`"),
            _ => format!("write `{signature}`"),
        };
        mistake(ast.span, format!("`{name}` takes {}, not {given}", count(takes, "argument")), help)
    }

    fn not_callable(&self, span: Span) -> BoxedError {
        let name = self.spelling(span);
        let help = match self.names.meaning(name) {
            Some(Meaning::Unusable(message)) => return unusable(span, message),
            Some(Meaning::List { .. } | Meaning::ConstantList { .. }) => {
                format!("an item is written `{name}[0]`")
            }
            None if name != TIME => return self.unknown_function(span),
            _ => "write it without parentheses; to multiply, write `*`".to_owned(),
        };
        mistake(span, format!("`{name}` is not a function or a fact"), help)
    }

    fn unknown_function(&self, span: Span) -> BoxedError {
        let (name, all) = (self.spelling(span), self.names.all());
        let is_fact = |known: &&str| self.facts(known).next().is_some();
        let built_in = || FUNCTIONS.iter().map(|function| function.name);
        let help = match nearest(
            name,
            all.iter().map(String::as_str).filter(is_fact).chain(built_in().map(|name| name as &str)),
        ) {
            _ if matches!(name, "Var" | "Param" | "Expr") => "write what it holds without it".to_owned(),
            _ if name.starts_with("rand") => {
                "an expression has no chance: draw into a var with `SetRandom`".to_owned()
            }
            _ if matches!(name, "len" | "size") => "write `count(list)` or `length(vector)`".to_owned(),
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the functions are {}", built_in().collect::<Vec<_>>().join(", ")),
        };
        mistake(span, format!("unknown function or fact `{}`", abridge(name)), help)
    }
}

fn unusable(span: Span, message: String) -> BoxedError {
    Box::new(ExpressionError { span, message, help: None, fixes: Vec::new() })
}

/// Returns the allowed words of the `nth` argument of `fact`. An empty list allows any word.
fn argument_words(fact: &FactDeclaration, nth: usize) -> Vec<Symbol> {
    fact.takes_words.get(nth).map(|words| symbols(words)).unwrap_or_default()
}

/// Builds the term that reads a fact, from `args` of the right types.
fn fact_term((index, fact): Fact, args: Vec<Term>, span: Span) -> Checked {
    if args.len() > MOST_ARGS {
        return Err(unusable(span, format!("a fact takes at most {MOST_ARGS} arguments")));
    }
    for (nth, arg) in args.iter().enumerate() {
        let allowed = argument_words(fact, nth);
        if !allowed.is_empty() {
            words(arg, &allowed)?;
        }
    }
    let op = if fact.is_list { Op::List(List::Fact(index)) } else { Op::Fact(index) };
    let known =
        (!fact.words.is_empty() && fact.gives == ValueType::Symbol).then(|| symbols(&fact.words).into());
    Ok(Term::new(op, args, fact.gives, &fact.name, span).with_words(known))
}
