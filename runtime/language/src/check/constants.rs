//! Checks single values: numbers, vectors, symbols and entities.

use super::Given;
use super::findings::wrong_type;
use super::values::{Reader, Slot, all};
use crate::declare::{DataKind, SettingType};
use crate::syntax::{Call, Expr, ExprKind};
use crate::wording::abridge;
use crate::{Problem, Symbol, Value, ValueType};

impl<'s> Reader<'_, 's> {
    /// A value that a var could hold.
    pub(super) fn constant(
        &mut self,
        given: Given<'s>,
        wanted: Option<ValueType>,
        slot: Slot,
    ) -> Option<Value> {
        let given @ Given { source, expr } = self.resolve(given)?;
        let allows = |found: ValueType| wanted.is_none_or(|wanted| wanted == found);
        let entity = expr.unwrap_call("Entity").and_then(whole_of).and_then(|id| u64::try_from(id).ok());
        match &expr.kind {
            ExprKind::Bool(value) if allows(ValueType::Bool) => Some(Value::Bool(*value)),
            ExprKind::Number(_) if allows(ValueType::Number) => self.number(given, slot).map(Value::Number),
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
                self.vector(given, call, slot)
            }
            _ if allows(ValueType::Entity) && (entity.is_some() || expr.as_word() == Some("NoEntity")) => {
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
                self.findings.fail(wrong_type(source, expr, slot.name, expected))
            }
        }
    }

    fn vector(&mut self, Given { source, expr }: Given<'s>, call: &'s Call, slot: Slot) -> Option<Value> {
        if call.args.len() != 3 || call.args[0].name.is_some() {
            let mut problem = wrong_type(source, expr, slot.name, SettingType::Vector);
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
            .map(|arg| self.constant(Given { source, expr: &arg.value }, Some(ValueType::Number), slot)))?;
        Some(Value::Vector([0, 1, 2].map(|axis| crate::VarValue::from_value(parts[axis]))))
    }

    fn number(&mut self, Given { source, expr }: Given, slot: Slot) -> Option<f64> {
        let ExprKind::Number(number) = expr.kind else { return None };
        let (number, name) = (number.value(), abridge(slot.name));
        // Leaves may hold it as an `f32`, so it must be sound as one too.
        let narrow = f64::from(number as f32);
        let message = if !number.is_finite() {
            format!("`{name}` is not finite")
        } else if !narrow.is_finite() {
            format!("`{name}` is out of range: it is too large to stay finite")
        } else if !slot.bounds.contains(number) || slot.bounds.above == Some(narrow) {
            format!("`{name}` is out of range: it must be {}", slot.bounds)
        } else {
            return Some(number);
        };
        self.findings.fail(Problem::error(source, expr.span, message))
    }

    pub(super) fn whole(
        &mut self,
        given: Given,
        takes: &SettingType,
        min: i128,
        max: i128,
        slot: Slot,
    ) -> Option<DataKind> {
        let Given { source, expr } = given;
        let is_whole = matches!(expr.kind, ExprKind::Number(number) if number.value().fract() == 0.0 || !number.value().is_finite());
        if !is_whole {
            return self.findings.fail(wrong_type(source, expr, slot.name, takes));
        }
        let number = self.number(given, slot)?;
        whole_of(expr).filter(|whole| (min..=max).contains(whole)).map(DataKind::Whole).or_else(|| {
            let limit =
                if number < min as f64 { format!("at least {min}") } else { format!("at most {max}") };
            let message = format!("`{}` is out of range: it must be {limit}", slot.name);
            self.findings.fail(Problem::error(source, expr.span, message))
        })
    }
}

fn whole_of(expr: &Expr) -> Option<i128> {
    if let ExprKind::Number(number) = expr.kind { number.whole() } else { None }
}
