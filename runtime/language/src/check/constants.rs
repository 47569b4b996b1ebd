//! Checks single values: numbers, vectors, symbols and entities.

use super::Given;
use super::findings::wrong_type;
use super::values::{Field, Reader, all};
use crate::declare::{DataKind, SettingType};
use crate::fix::Fix;
use crate::source::GAME_CALL_PREFIX;
use crate::syntax::{Call, Expr, ExprKind, quote};
use crate::view::each_value;
use crate::wording::abridge;
use crate::{Problem, Symbol, Value, ValueType, VarValue};

impl<'s> Reader<'_, 's> {
    /// Reads a constant that a var could hold, of the type `wanted` if that is given.
    pub(super) fn constant(
        &mut self,
        given: Given<'s>,
        wanted: Option<ValueType>,
        field: Field,
    ) -> Option<Value> {
        self.constant_declared(given, wanted, wanted, field)
    }

    /// Reads a constant whose `wanted` type may be inferred and not `declared`. The difference matters because a
    /// bare string is an expression only where the type is declared.
    pub(super) fn constant_declared(
        &mut self,
        given: Given<'s>,
        wanted: Option<ValueType>,
        declared: Option<ValueType>,
        field: Field,
    ) -> Option<Value> {
        let given @ Given { source, expr, .. } = self.resolve(given)?;
        let allows = |found: ValueType| wanted.is_none_or(|wanted| wanted == found);
        if let Some(literal) = self.expression_text(given, declared) {
            let folded = Some(self.folded(literal, wanted, field)?);
            return self.constant(Given { folded, ..given }, wanted, field);
        }
        match given.folded {
            Some(Value::Number(_)) if allows(ValueType::Number) => {
                return self.number(given, field).map(Value::Number);
            }
            Some(Value::Vector(parts)) if allows(ValueType::Vector) => {
                let is_valid = |part: &f32| {
                    self.number(Given { folded: Some((*part).into()), ..given }, field).is_some()
                };
                return parts.iter().all(is_valid).then_some(Value::Vector(parts));
            }
            Some(value) if allows(value.value_type()) => return Some(value),
            _ => {}
        }
        // A game's call is written by serde, which spells an entity as a number or an `Option`, and a 2D vector as
        // a pair.
        let is_from_game = source.name().starts_with(GAME_CALL_PREFIX);
        let id = match expr.unwrap_call("Entity") {
            None if is_from_game => expr.unwrap_call("Some").or(Some(expr).filter(|_| wanted.is_some())),
            id => id,
        };
        let entity = id.and_then(whole_of).and_then(|id| u64::try_from(id).ok());
        let is_no_entity =
            expr.as_word().is_some_and(|word| word == "NoEntity" || (is_from_game && word == "None"));
        match &expr.kind {
            ExprKind::Bool(value) if allows(ValueType::Bool) => Some(Value::Bool(*value)),
            ExprKind::Number(_) if allows(ValueType::Number) => self.number(given, field).map(Value::Number),
            ExprKind::Text(text) if allows(ValueType::Symbol) => {
                Symbol::new(text).map(Value::Symbol).map_or_else(
                    |cause| {
                        self.findings.fail(Problem::error(
                            source,
                            expr.span,
                            format!("this text is too long: {cause}"),
                        ))
                    },
                    Some,
                )
            }
            ExprKind::Call(call) if allows(ValueType::Vector) && call.name.is_none() => {
                self.vector(given, call, field)
            }
            _ if allows(ValueType::Entity) && (entity.is_some() || is_no_entity) => {
                Some(Value::Entity(entity))
            }
            _ => {
                let expected = match wanted {
                    Some(ValueType::Bool) => SettingType::Bool.to_string(),
                    Some(ValueType::Number) => SettingType::Number.to_string(),
                    Some(ValueType::Vector) => SettingType::Vector.to_string(),
                    Some(ValueType::Symbol) => SettingType::Symbol.to_string(),
                    Some(ValueType::Entity) => "`NoEntity`".into(),
                    None => "`true`, `false`, a number, a vector, a short string or `NoEntity`".into(),
                };
                let problem = wrong_type(source, expr, field.name, expected);
                let problem = match (expr.as_word(), expr.as_text()) {
                    (Some(word), _) => self.explain_bare_word(problem, word, wanted, field),
                    (_, Some(text)) if problem.help.is_none() && self.scope.is_some() => {
                        let written = &source.text()[expr.span.range()];
                        problem
                            .with_help(format!(
                                "a string here is a symbol; for an expression, write `Expr({})`",
                                quote(&abridge(text))
                            ))
                            .with_fixes([Fix::writing(expr.span, format!("Expr({written})")).sure()])
                    }
                    _ => problem,
                };
                self.findings.fail(problem)
            }
        }
    }

    /// Reads a string, or a constant expression whose result is a symbol.
    pub(super) fn text(&mut self, given: Given<'s>, takes: &SettingType, field: Field) -> Option<String> {
        let folded = match self.expression_text(given, None) {
            Some(literal) => Some(self.folded(literal, Some(ValueType::Symbol), field)?),
            None => given.folded,
        };
        match (folded, given.expr.as_text()) {
            (Some(Value::Symbol(symbol)), _) => Some(symbol.into()),
            (None, Some(text)) => Some(text.to_owned()),
            _ => self.findings.fail(wrong_type(given.source, given.expr, field.name, takes)),
        }
    }

    /// Reads the value of a param, which must be constant.
    pub(super) fn param_value(
        &mut self,
        given @ Given { source, expr, .. }: Given<'s>,
        name: &str,
    ) -> Option<Given<'s>> {
        if let Some(literal) = self.expression_text(given, None) {
            return Some(Given { folded: Some(self.folded(literal, None, Field::open(name))?), ..given });
        }
        let mut is_constant = true;
        for wrapper in ["Param", "Var", "Expr"] {
            each_value(expr, &mut |inner| {
                if let Some(name) = inner.unwrap_call(wrapper) {
                    let message = format!(
                        "a param is a constant, so its value cannot contain a{} `{wrapper}`",
                        if wrapper == "Expr" { "n" } else { "" }
                    );
                    self.findings.add(Problem::error(source, name.span, message));
                    is_constant = false;
                }
            });
        }
        is_constant.then_some(given)
    }

    fn vector(
        &mut self,
        Given { source, expr, .. }: Given<'s>,
        call: &'s Call,
        field: Field,
    ) -> Option<Value> {
        let is_flat = call.args.len() == 2 && (!field.needs_z || source.name().starts_with(GAME_CALL_PREFIX));
        if (call.args.len() != 3 && !is_flat) || call.args[0].name.is_some() {
            let mut problem = wrong_type(source, expr, field.name, SettingType::Vector);
            if call.args.len() > 3
                && call.args.windows(2).any(|pair| pair[0].value.span.end + 1 == pair[1].value.span.start)
            {
                problem.message += ", which may have a decimal comma";
                problem = problem.with_help("write a half as `0.5`, not `0,5`");
            }
            return self.findings.fail(problem);
        }
        let parts = all(call
            .args
            .iter()
            .map(|arg| self.constant(Given::new(source, &arg.value), Some(ValueType::Number), field)))?;
        Some(Value::Vector([0, 1, 2].map(|axis| parts.get(axis).copied().map_or(0.0, VarValue::from_value))))
    }

    fn number(&mut self, given @ Given { source, expr, .. }: Given, field: Field) -> Option<f64> {
        let (number, name) = (number_of(given)?, abridge(field.name));
        // A leaf may store the number as an `f32`, so it must also be valid after that conversion.
        let narrow = f64::from(number as f32);
        let message = if !number.is_finite() {
            format!("`{name}` is not finite")
        } else if !narrow.is_finite() {
            format!("`{name}` is out of range: it is too large to stay finite")
        } else if !field.bounds.contains(number) || field.bounds.above == Some(narrow) {
            format!("`{name}` is out of range: it must be {}", field.bounds)
        } else {
            return Some(number);
        };
        self.findings.fail(Problem::error(source, expr.span, message))
    }

    pub(super) fn whole(
        &mut self,
        given: Given<'s>,
        takes: &SettingType,
        min: i128,
        max: i128,
        field: Field,
    ) -> Option<DataKind> {
        let folded = match self.expression_text(given, Some(ValueType::Number)) {
            Some(literal) => Some(self.folded(literal, Some(ValueType::Number), field)?),
            None => given.folded,
        };
        let given @ Given { source, expr, .. } = Given { folded, ..given };
        let is_whole = number_of(given).is_some_and(|number| number.fract() == 0.0 || !number.is_finite());
        if !is_whole {
            return self.findings.fail(wrong_type(source, expr, field.name, takes));
        }
        let number = self.number(given, field)?;
        whole_of(expr)
            .or(folded.map(|_| number as i128))
            .filter(|whole| (min..=max).contains(whole))
            .map(DataKind::Whole)
            .or_else(|| {
                let limit =
                    if number < min as f64 { format!("at least {min}") } else { format!("at most {max}") };
                let message = format!("`{}` is out of range: it must be {limit}", field.name);
                self.findings.fail(Problem::error(source, expr.span, message))
            })
    }
}

fn number_of(given: Given) -> Option<f64> {
    match (given.folded, &given.expr.kind) {
        (Some(Value::Number(number)), _) => Some(number),
        (None, ExprKind::Number(number)) => Some(number.value()),
        _ => None,
    }
}

fn whole_of(expr: &Expr) -> Option<i128> {
    if let ExprKind::Number(number) = expr.kind { number.whole() } else { None }
}
