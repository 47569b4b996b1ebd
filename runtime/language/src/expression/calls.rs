//! Resolves names: of vars, params and lists, and of the facts and functions that are called.

use super::check::{Checked, Hint, TypeChecker, a, constant_words, words};
use super::diagnose::{PARTS, decimal_comma};
use super::functions::{self, Body};
use super::parser::{Ast, AstKind};
use super::term::{List, Op, Term};
use super::{BoxedError, ExpressionError, FUNCTIONS, Function, MOST_ARGS, Meaning, is_name, mistake};
use crate::fix::Fix;
use crate::wording::{abridge, count, is_slip, nearest, nearest_word};
use crate::{Span, Value, ValueType};

const TIME: &str = "time";

impl TypeChecker<'_> {
    /// Resolves a name that has no parentheses after it.
    pub(super) fn name(&self, span: Span, hint: Hint) -> Checked {
        let name = self.spelling(span);
        let (op, value_type, words) = match self.names.meaning(name) {
            Some(Meaning::Constant(value)) => (Op::Param(value), value.value_type(), None),
            Some(Meaning::Var { slot, holds, words }) => (Op::Var(slot), holds, words),
            Some(Meaning::Fact { index, takes, gives, words }) if takes.is_empty() => {
                (Op::Fact(index), gives, words)
            }
            Some(Meaning::Fact { takes, .. }) => {
                let message = format!("the fact `{name}` takes {}", count(takes.len(), "argument"));
                return Err(mistake(span, message, format!("write `{}`", signature(name, &takes))));
            }
            Some(Meaning::List { .. } | Meaning::ConstantList { .. }) => {
                let help = format!("write `{name}[0]`, `count({name})` or `contains({name}, item)`");
                return Err(mistake(span, format!("`{name}` is a list, not a single value"), help));
            }
            Some(Meaning::Unusable(message)) => return Err(unusable(span, message)),
            None if name == TIME => (Op::Time, ValueType::Number, None),
            None => return Err(self.unknown_name(span, hint)),
        };
        Ok(Term::new(op, Vec::new(), value_type, name, span).with_words(words))
    }

    fn unknown_name(&self, span: Span, hint: Hint) -> BoxedError {
        let name = self.spelling(span);
        let all = self.names.all();
        let usable = all.iter().map(String::as_str).filter(|known| is_name(known));
        let near = nearest(name, usable.chain([TIME, "true", "false", "NoEntity"]));
        let is_word = hint.words.iter().any(|word| *word == name);
        let is_symbol = |near: &str| match self.names.meaning(near) {
            Some(Meaning::Var { holds, .. } | Meaning::Fact { gives: holds, .. }) => {
                holds == ValueType::Symbol
            }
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
            (_, Some(near)) => format!("did you mean `{near}`?"),
            _ => "declare it in `vars`, `shared` or `params`, or as a fact of the game".to_owned(),
        };
        mistake(span, format!("unknown name `{}`", abridge(name)), help)
            .with_fixes(is_null_word.then(|| Fix::writing(span, "NoEntity").sure()))
    }

    /// Builds the error for `owner.part` where there is no such part. The help suggests a call that gives the same
    /// value.
    pub(super) fn no_part(&self, ast: &Ast, part: Span, owner: ValueType) -> BoxedError {
        let (name, it) = (self.spelling(part), self.spelling(ast.args[0].span));
        let message = match owner {
            ValueType::Vector => format!("a vector has no part `{}`", abridge(name)),
            _ => format!("only a vector has parts, and `{}` is {}", abridge(it), a(owner)),
        };
        let takes_it = |name: &str| {
            let of_function = functions::named(name).into_iter().flat_map(|function| function.bodies);
            of_function.filter_map(|body| body.types()).any(|(takes, _)| takes == [owner])
                || matches!(self.names.meaning(name), Some(Meaning::Fact { takes, .. }) if takes == [owner])
        };
        let exact =
            ["", "_of", "_to"].into_iter().map(|end| format!("{name}{end}")).find(|name| takes_it(name));
        let all = self.names.all();
        let facts: Vec<&str> = all.iter().map(String::as_str).filter(|name| takes_it(name)).collect();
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

    /// Returns the list that `ast` names, the type of its items, and its name.
    fn list(&self, mut ast: &Ast) -> Option<(List, ValueType, &str)> {
        while let AstKind::Group = ast.form {
            ast = &ast.args[0];
        }
        let name = matches!(ast.form, AstKind::Name).then(|| self.spelling(ast.span))?;
        match self.names.meaning(name)? {
            Meaning::List { slot, holds } => Some((List::Var(slot), holds, name)),
            Meaning::ConstantList { holds, items } => Some((List::Param(items), holds, name)),
            _ => None,
        }
    }

    /// Checks `list[index]`.
    pub(super) fn item(&self, ast: &Ast) -> Checked {
        let Some((list, holds, name)) = self.list(&ast.args[0]) else {
            let found = self.term(&ast.args[0], Hint::NONE)?.value_type;
            return Err(self.not_a_list(&ast.args[0], found, "`[..]`"));
        };
        let index = self.typed(&ast.args[1], ValueType::Number, "an index")?;
        Ok(Term::new(Op::Item(list), vec![*index], holds, &format!("{name}[]"), ast.span))
    }

    fn not_a_list(&self, ast: &Ast, found: ValueType, user: &str) -> BoxedError {
        let message =
            format!("{user} needs a list, but `{}` is {}", abridge(self.spelling(ast.span)), a(found));
        let help = if found == ValueType::Vector { PARTS } else { "name a var or param that is a list" };
        mistake(ast.span, message, help)
    }

    /// Checks a call. A built-in function is tried first, and then a fact of the same name.
    pub(super) fn call(&self, ast: &Ast, name: Span) -> Checked {
        let function = functions::named(self.spelling(name));
        let meaning = self.names.meaning(self.spelling(name));
        if let Some(function) = function
            && function.bodies[0].types().is_none()
            && let Some(list) = ast.args.first().and_then(|first| self.list(first))
        {
            return self.list_call(ast, function, list);
        }
        let takes = match &meaning {
            Some(Meaning::Fact { takes, .. }) => &takes[..],
            _ if function.is_some() => &[],
            _ => return Err(self.not_callable(name, meaning)),
        };
        let mut args = Vec::new();
        for (index, arg) in ast.args.iter().enumerate() {
            let allowed = self.names.argument_words(self.spelling(name), index);
            let hint = takes.get(index).map_or(Hint::NONE, |&wanted| Hint::of(wanted));
            let term = self.term(arg, Hint { words: &allowed, ..hint })?;
            if !allowed.is_empty() {
                words(&term, &allowed)?;
            }
            args.push(*term);
        }
        self.overload(ast, name, args, meaning)
    }

    /// Picks the overload of the function, or else the fact, whose parameter types match `args`.
    fn overload(&self, ast: &Ast, place: Span, args: Vec<Term>, meaning: Option<Meaning>) -> Checked {
        let name = self.spelling(place);
        let function = functions::named(name);
        let given: Vec<ValueType> = args.iter().map(|arg| arg.value_type).collect();
        let mut candidates = Vec::new();
        if let Some(function) = function {
            for (index, (takes, gives)) in function.bodies.iter().filter_map(|body| body.types()).enumerate()
            {
                if takes == given {
                    return Ok(Term::new(Op::Call(function, index), args, gives, name, ast.span));
                }
                candidates.push((takes, function.signature.to_owned()));
            }
        }
        if let Some(Meaning::Fact { index, takes, gives, words }) = &meaning {
            if takes.len() > MOST_ARGS {
                return Err(unusable(place, format!("a fact takes at most {MOST_ARGS} arguments")));
            }
            if *takes == given || (given.len() <= MOST_ARGS && self.names.takes_any(name)) {
                return Ok(
                    Term::new(Op::Fact(*index), args, *gives, name, ast.span).with_words(words.clone())
                );
            }
            candidates.push((takes, signature(name, takes)));
        }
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
    fn list_call(
        &self,
        ast: &Ast,
        function: &Function,
        (list, holds, name): (List, ValueType, &str),
    ) -> Checked {
        let spelling = format!("{}({name})", function.name);
        match (function.bodies[0], &ast.args[1..]) {
            (Body::Count, []) => {
                Ok(Term::new(Op::Count(list), Vec::new(), ValueType::Number, &spelling, ast.span))
            }
            (Body::Contains, [item]) => {
                let item = self.typed(item, holds, "`contains`, for this list,")?;
                if let (List::Param(items), Some(allowed)) = (&list, &item.words) {
                    // Each item is compared with the `OneOf`, as by `==`.
                    constant_words(items, allowed, ast.args[0].span)?;
                }
                Ok(Term::new(Op::Contains(list), vec![*item], ValueType::Bool, &spelling, ast.span))
            }
            (body, _) => Err(self.wrong_arity(ast, function.name, body.arity(), function.signature)),
        }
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

    fn not_callable(&self, span: Span, meaning: Option<Meaning>) -> BoxedError {
        let name = self.spelling(span);
        let help = match meaning {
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
        let is_fact = |known: &&str| matches!(self.names.meaning(known), Some(Meaning::Fact { .. }));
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

/// Formats a fact's signature, such as `distance_to(entity)`.
fn signature(name: &str, takes: &[ValueType]) -> String {
    format!("{name}({})", takes.iter().map(ValueType::to_string).collect::<Vec<_>>().join(", "))
}
