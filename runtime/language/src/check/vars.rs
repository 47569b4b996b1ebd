//! Checks the declarations of vars, and the settings that read or write them.

use std::sync::Arc;

use super::Given;
use super::checked::{Contents, VarType};
use super::findings::wrong_type;
use super::values::{Field, Reader, all};
use crate::declare::{DataKind, EnumDeclaration, VarReference, Words};
use crate::syntax::ExprKind;
use crate::value::symbols;
use crate::view::Section;
use crate::wording::{abridge, thousands};
use crate::{Problem, Value, ValueType, limits};

/// What a setting does with a var.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

impl<'s> Reader<'_, 's> {
    /// Reads the initial value of the var `name`, and its words if it is a `OneOf`.
    pub(super) fn initial(&mut self, given: Given<'s>, name: &str) -> Option<(Contents, Option<Words>)> {
        let (given, field) = (self.resolve(given)?, Field::open(name));
        match given.expr.as_call().and_then(|call| call.name()) {
            Some("OneOf") => {
                self.one_of(given, field).map(|words| (Contents::Value(words[0].into()), Some(words)))
            }
            kind if kind == Some("ListOf") || matches!(given.expr.kind, ExprKind::List(_)) => {
                self.list(given, None, field).map(|(holds, items)| (Contents::List { holds, items }, None))
            }
            Some(name)
                if let Some(word) = given.expr.unwrap_call(name)
                    && self.enums().any(|known| known.name == name) =>
            {
                self.of_enum(given, name, Given::new(given.source, word), field)
            }
            Some(_)
                if let Some(meant) =
                    given.expr.as_word().and_then(|word| self.declaration_for_variant(word)) =>
            {
                let problem = wrong_type(given.source, given.expr, name, "a word of one of the game's enums");
                self.findings.fail(problem.write(&meant))
            }
            Some(other)
                if let Some(problem) = self.findings.misspelt(
                    (given.source, given.expr.span),
                    "kind of var",
                    other,
                    ["OneOf", "ListOf"].into_iter().chain(self.enums().map(|known| known.name.as_str())),
                ) =>
            {
                self.findings.fail(problem)
            }
            _ => self.constant(given, None, field).map(|value| (Contents::Value(value), None)),
        }
    }

    pub(super) fn enums(&self) -> impl Iterator<Item = &'s EnumDeclaration> + use<'s> {
        self.scope.map(|scope| scope.vocabulary.enums()).unwrap_or_default().iter()
    }

    /// Reads `Name("word")`, which declares a var of the game's enum `name`.
    fn of_enum(
        &mut self,
        whole: Given<'s>,
        name: &str,
        word: Given<'s>,
        field: Field,
    ) -> Option<(Contents, Option<Words>)> {
        let mut named = self.enums().filter(|known| known.name == name);
        let words: Words = symbols(&named.next()?.words).into();
        if named.next().is_some() {
            let problem = Problem::error(
                whole.source,
                whole.expr.span,
                format!("the game has two enums called `{name}`"),
            );
            return self.findings.fail(problem.with_help("rename one, or list the words in a `OneOf([..])`"));
        }
        self.findings.values += words.len();
        self.words = Words::clone(&words);
        let first = self.constant(word, Some(ValueType::Symbol), field)?;
        self.check_words(word, &DataKind::Value(first), &words)?;
        Some((Contents::Value(first), Some(words)))
    }

    fn one_of(&mut self, Given { source, expr, .. }: Given<'s>, field: Field) -> Option<Words> {
        let list = expr.unwrap_call("OneOf").map(|list| self.resolve(Given::new(source, list)));
        let (source, items) = match list {
            Some(None) => return None,
            Some(Some(list))
                if let ExprKind::List(items) = &list.expr.kind
                    && !items.is_empty() =>
            {
                (list.source, items)
            }
            _ => {
                let problem = Problem::error(source, expr.span, "`OneOf` needs a list of at least one word");
                return self.findings.fail(problem.with_help("write `OneOf([\"calm\", \"angry\"])`"));
            }
        };
        if let Some(excess) = items.get(limits::LIST_ITEMS) {
            let message = format!("too many words: the limit is {}", thousands(limits::LIST_ITEMS));
            return self.findings.fail(Problem::error(source, excess.span, message));
        }
        self.findings.values += items.len();
        let mut seen = std::collections::HashSet::new();
        let words = items.iter().map(|item| {
            match self.constant(Given::new(source, item), Some(ValueType::Symbol), field)? {
                Value::Symbol(word) if seen.insert(word) => Some(word),
                word => self.findings.fail(
                    Problem::error(source, item.span, format!("duplicate word {word}"))
                        .with_help("delete one of the two"),
                ),
            }
        });
        all(words).map(Words::from)
    }

    /// Reads a constant list, and returns the type of its items with the items.
    pub(super) fn list(
        &mut self,
        given: Given<'s>,
        wanted: Option<ValueType>,
        field: Field,
    ) -> Option<(ValueType, Arc<[Value]>)> {
        let Given { source, expr, .. } = self.resolve(given)?;
        if let Some(of) = expr.unwrap_call("ListOf") {
            let names = ValueType::ALL.map(|holds| format!("{holds:?}"));
            let word = of.as_word().unwrap_or(&source.text()[of.span.range()]);
            let Some(holds) = names.iter().position(|name| name == word).map(|nth| ValueType::ALL[nth])
            else {
                return self.findings.unknown(
                    (source, of.span),
                    "type",
                    word,
                    names.iter().map(String::as_str),
                );
            };
            return match wanted.filter(|&wanted| wanted != holds) {
                Some(wanted) => {
                    self.findings.fail(wrong_type(source, expr, field.name, VarType::list(wanted)))
                }
                None => Some((holds, [].into())),
            };
        }
        let ExprKind::List(items) = &expr.kind else {
            let problem =
                wrong_type(source, expr, field.name, "a list, such as `[1, 2]` or `ListOf(Number)`");
            return self.findings.fail(match self.scope.zip(expr.as_text().or(expr.as_word())) {
                Some((scope, name)) if let Some(reference) = scope.reference(name) => {
                    problem.write(&reference)
                }
                _ => problem,
            });
        };
        if items.len() > limits::LIST_ITEMS {
            let message =
                format!("this list is too long: the limit is {} items", thousands(limits::LIST_ITEMS));
            return self.findings.fail(Problem::error(source, items[limits::LIST_ITEMS].span, message));
        }
        self.findings.values += items.len();
        let mut holds = wanted;
        let items = all(items.iter().map(|item| {
            let item = self.constant_declared(Given::new(source, item), holds, None, field)?;
            holds = Some(item.value_type());
            Some(item)
        }))?;
        let untyped = || Problem::error(source, expr.span, "an empty list needs the type of its items");
        let holds = holds.or_else(|| {
            self.findings.fail(
                untyped().with_help("write `ListOf(Number)`, or `Bool`, `Vector`, `Symbol` or `Entity`"),
            )
        })?;
        Some((holds, items.into()))
    }

    /// Reads an `Input` or `Var` setting. Its type is `declared`, or else must agree with the node's other untyped
    /// settings.
    pub(super) fn read_single(
        &mut self,
        given: Given<'s>,
        declared: Option<ValueType>,
        access: Access,
        field: Field,
    ) -> Option<DataKind> {
        let wanted = declared.or(self.settled);
        let kind = if given.expr.unwrap_call("Var").is_some() && self.scope.is_some() {
            self.var(given, wanted, false, access, field)?
        } else if access == Access::Write {
            return self.refuse_constant(given, field);
        } else if let Some(literal) = self.expression_text(given, declared) {
            let expression = self.expression(literal, wanted, field)?;
            match expression.constant() {
                Some(value) => {
                    DataKind::Value(self.constant(Given { folded: Some(value), ..given }, wanted, field)?)
                }
                None => DataKind::Expression(Arc::new(expression)),
            }
        } else {
            DataKind::Value(self.constant_declared(given, wanted, declared, field)?)
        };
        if declared.is_none() {
            self.settled = kind.value_type();
            self.untyped_settings.push((given, kind.clone()));
        } else if !field.words.is_empty() {
            self.check_words(given, &kind, &symbols(field.words))?;
        } else if declared == Some(ValueType::Symbol) {
            self.warn_of_quoted_name(given, declared);
        }
        Some(kind)
    }

    /// Reads a `ListInput` or `ListVar` setting. The type of its items is decided as in `read_single`.
    pub(super) fn read_list(
        &mut self,
        given: Given<'s>,
        declared: Option<ValueType>,
        access: Access,
        field: Field,
    ) -> Option<DataKind> {
        let wanted = declared.or(self.settled);
        let (kind, holds) = if given.expr.unwrap_call("Var").is_some() && self.scope.is_some() {
            let DataKind::Var(var) = self.var(given, wanted, true, access, field)? else { return None };
            (DataKind::Var(var.clone()), var.holds)
        } else if access == Access::Write {
            return self.refuse_constant(given, field);
        } else if let Some(literal) = self.expression_text(given, None) {
            let expression = self.list_expression(literal, wanted, field)?;
            let holds = expression.value_type();
            (DataKind::Expression(Arc::new(expression)), holds)
        } else {
            self.list(given, wanted, field).map(|(holds, items)| (DataKind::List(items), holds))?
        };
        if declared.is_none() {
            self.settled = Some(holds);
            self.untyped_settings.push((given, kind.clone()));
        } else if !field.words.is_empty() && !matches!(kind, DataKind::Var(_)) {
            self.check_words(given, &kind, &symbols(field.words))?;
        }
        Some(kind)
    }

    fn refuse_constant<T>(&mut self, Given { source, expr, .. }: Given, field: Field) -> Option<T> {
        let what = if expr.unwrap_call("Expr").is_some() { "an expression" } else { "a constant" };
        let message = format!("`{}` is an output, so it needs a `Var`, not {what}", field.name);
        let is_var = |name: &&str| self.scope.is_some_and(|scope| scope.has_var(name));
        let problem = Problem::error(source, expr.span, message);
        self.findings.fail(match expr.as_text().or(expr.as_word()).filter(is_var) {
            Some(name) => problem.write(&Section::Vars.reference(name)),
            None => problem.with_help(format!(
                "declare a var under `vars`, and write `{}: Var(\"its name\")`",
                field.name
            )),
        })
    }

    /// Looks up the var that `given` names, and checks its type against `wanted` and `is_list`.
    pub(super) fn var(
        &mut self,
        given: Given<'s>,
        wanted: Option<ValueType>,
        is_list: bool,
        access: Access,
        field: Field,
    ) -> Option<DataKind> {
        let (scope, name) = (self.scope?, Given::new(given.source, given.expr.unwrap_call("Var")?));
        let index = scope.var(name, self.findings)?;
        let (var, found) = (&scope.vars[index], scope.vars[index].initial.var_type());
        let expected = VarType { holds: wanted.unwrap_or(found.holds), is_list };
        if expected != found {
            let expected = match wanted {
                None if is_list => "a list".to_owned(),
                None => "a single value".to_owned(),
                Some(_) => expected.to_string(),
            };
            let (label, var) = (abridge(field.name), abridge(var.name));
            let message = format!(
                "wrong type for `{label}`: expected {expected}, but the var `{var}` is of type {found}"
            );
            let problem = Problem::error(name.source, name.expr.span, message);
            return self.findings.fail(problem.with_help("a var has the type of its initial value"));
        }
        let (name, words, is_output) = (var.name.to_owned(), var.words.clone(), access == Access::Write);
        Some(DataKind::Var(Box::new(VarReference {
            name,
            index,
            holds: found.holds,
            is_list,
            words,
            is_output,
        })))
    }
}
