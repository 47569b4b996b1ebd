//! Checks values against declared types.

use super::Given;
use super::findings::{Findings, wrong_type};
use super::header::Scope;
use super::standalone::default_of;
use crate::declare::{Bounds, Data, DataKind, SettingDeclaration, SettingType};
use crate::syntax::{Call, Expr, ExprKind};
use crate::{Problem, Value, ValueType};

/// The setting that a value is for.
#[derive(Clone, Copy)]
pub(super) struct Slot<'n> {
    pub(super) name: &'n str,
    pub(super) bounds: Bounds,
}

impl<'n> Slot<'n> {
    pub(super) fn open(name: &'n str) -> Self {
        Self { name, bounds: Bounds::default() }
    }

    pub(super) fn of(setting: &'n SettingDeclaration) -> Self {
        Self { name: &setting.name, bounds: setting.bounds }
    }
}

/// Reads the settings of one node. Each `None` comes with a problem.
pub(super) struct Reader<'r, 's> {
    pub(super) findings: &'r mut Findings,
    /// `None` outside trees, where `Param` and `Var` mean nothing.
    scope: Option<&'r Scope<'s>>,
    /// The type that the node's settings of any type have settled on.
    pub(super) settled: Option<ValueType>,
}

impl<'r, 's> Reader<'r, 's> {
    pub(super) fn new(findings: &'r mut Findings, scope: Option<&'r Scope<'s>>) -> Self {
        Self { findings, scope, settled: None }
    }

    /// The value of the param that `given` names, or else `given`.
    pub(super) fn resolve(&mut self, given: Given<'s>) -> Option<Given<'s>> {
        match (self.scope, given.expr.unwrap_call("Param")) {
            (Some(scope), Some(name)) => scope.param(name, self.findings),
            _ => Some(given),
        }
    }

    pub(super) fn read(&mut self, given: Given<'s>, takes: &SettingType, slot: Slot) -> Option<Data> {
        self.findings.values += 1;
        let given @ Given { source, expr } = self.resolve(given)?;
        let kind = match (takes, &expr.kind) {
            (SettingType::Input(wanted) | SettingType::Output(wanted), _) => {
                self.var_or_constant(given, *wanted, matches!(takes, SettingType::Output(_)), slot)?
            }
            (SettingType::Optional(_), _) if expr.as_word() == Some("None") => DataKind::Nothing,
            (SettingType::Optional(inner), _) => {
                return self.read(
                    Given { source, expr: expr.unwrap_call("Some").unwrap_or(expr) },
                    inner,
                    slot,
                );
            }
            _ if let (Some(scope), Some(name)) = (self.scope, expr.unwrap_call("Var")) => {
                let help = match name.as_text().filter(|name| scope.has_param(name)) {
                    Some(name) => format!("`{name}` is a param: write `Param(\"{name}\")`"),
                    None => format!("give {takes}, or a `Param`"),
                };
                let problem = Problem::error(source, expr.span, format!("`{}` cannot be a `Var`", slot.name));
                return self.findings.fail(problem.with_help(help));
            }
            (SettingType::Bool, _) => DataKind::Value(self.constant(given, Some(ValueType::Bool), slot)?),
            (SettingType::Number, _) => {
                DataKind::Value(self.constant(given, Some(ValueType::Number), slot)?)
            }
            (SettingType::Vector, _) => {
                DataKind::Value(self.constant(given, Some(ValueType::Vector), slot)?)
            }
            (SettingType::Symbol, _) => {
                DataKind::Value(self.constant(given, Some(ValueType::Symbol), slot)?)
            }
            (SettingType::Whole { min, max }, _) => {
                self.whole(given, takes, (*min).into(), (*max).into(), slot)?
            }
            (SettingType::Count(word), _) if expr.as_word() == Some(word) => DataKind::Nothing,
            (SettingType::Count(_), _) => self.whole(given, takes, 1, u32::MAX.into(), slot)?,
            (SettingType::Text | SettingType::TreeName, ExprKind::Text(text)) => {
                self.findings.values += text.len() / 32;
                DataKind::Text(text.clone())
            }
            (SettingType::Choice(names), _) if let Some(word) = expr.as_word() => {
                let index = names.iter().position(|name| name == word);
                let known = names.iter().map(String::as_str);
                DataKind::Choice(
                    index.or_else(|| self.findings.unknown((source, expr.span), "choice", word, known))?,
                )
            }
            (SettingType::List(item), ExprKind::List(items)) => {
                DataKind::Items(all(items.iter().map(|expr| self.read(Given { source, expr }, item, slot)))?)
            }
            (SettingType::Map(item), _) => {
                let entries = self.findings.entries(source, expr, slot.name).into_iter();
                let read = |(key, _, expr): (&str, _, _)| {
                    Some((key.to_owned(), self.read(Given { source, expr }, item, slot)?))
                };
                DataKind::Map(all(entries.map(read))?)
            }
            (SettingType::Record { name, fields }, ExprKind::Call(call)) => {
                if let Some(found) = call.name.as_ref().filter(|found| found.text != *name) {
                    return self.findings.unknown(
                        (source, found.span),
                        "name",
                        &found.text,
                        [name.as_str()].into_iter(),
                    );
                }
                self.findings.check_names(source, call, fields.iter().map(|field| field.name.as_str()));
                return self.record(given, call, fields);
            }
            _ => return self.findings.fail(wrong_type(source, expr, slot.name, takes)),
        };
        Some(Data { span: expr.span, kind })
    }

    /// The named arguments of `call`, which is `given`, in declared order and with defaults.
    pub(super) fn record(
        &mut self,
        given: Given<'s>,
        call: &'s Call,
        fields: &[SettingDeclaration],
    ) -> Option<Data> {
        let Given { source, expr } = given;
        let head = call.name.as_ref().map_or(expr.span, |name| name.span);
        if let Some(unnamed) = call.args.first().filter(|arg| arg.name.is_none()) {
            let example = fields.first().map(|field| format!("write it as `{}: ..`", field.name));
            let problem = Problem::error(source, unnamed.value.span, "a setting needs its name");
            return self
                .findings
                .fail(problem.with_help(example.unwrap_or("this node has no settings".into())));
        }
        let items = all(fields.iter().map(|field| match call.field(&field.name) {
            Some(expr) => self.read(Given { source, expr }, &field.takes, Slot::of(field)),
            // A misspelt name has been reported already.
            None if field.default.is_none() && is_misspelt(field, call, fields) => None,
            None => default_of(field, head).map(Some).unwrap_or_else(|message| {
                let help = format!("add `{}:` with {}", field.name, field.takes);
                self.findings.fail(Problem::error(source, head, message).with_help(help))
            }),
        }))?;
        self.findings.values += items.len();
        Some(Data { span: expr.span, kind: DataKind::Items(items) })
    }

    /// Any value at all, kept so that a reload can tell scripted leaves apart by their settings.
    pub(super) fn anything(&mut self, given: Given<'s>) -> Option<Data> {
        self.findings.values += 1;
        let Given { source, expr } = self.resolve(given)?;
        let mut entry =
            |key: &str, expr: &'s Expr| Some((key.to_owned(), self.anything(Given { source, expr })?));
        let kind = match &expr.kind {
            ExprKind::Number(number) => DataKind::Value(Value::Number(number.value())),
            ExprKind::List(items) => DataKind::Map(all(items.iter().map(|item| entry("", item)))?),
            ExprKind::Map(entries) => DataKind::Map(all(entries
                .iter()
                .map(|(key, item)| entry(&source.text()[key.span.range()], item)))?),
            ExprKind::Call(call) if call.args.is_empty() => {
                DataKind::Text(call.name().unwrap_or_default().to_owned())
            }
            ExprKind::Call(call) => DataKind::Map(all(call
                .args
                .iter()
                .map(|arg| entry(arg.name.as_ref().map_or("", |name| &name.text), &arg.value)))?),
            _ => DataKind::Text(source.text()[expr.span.range()].to_owned()),
        };
        Some(Data { span: expr.span, kind })
    }

    fn var_or_constant(
        &mut self,
        given: Given<'s>,
        declared: Option<ValueType>,
        is_written: bool,
        slot: Slot,
    ) -> Option<DataKind> {
        let Given { source, expr } = given;
        let wanted = declared.or(self.settled);
        let (kind, found) = match (self.scope, expr.unwrap_call("Var")) {
            (Some(scope), Some(name)) => {
                let (index, name, found) = scope.var(name, wanted, slot.name, self.findings)?;
                (DataKind::Var { name: name.to_owned(), slot: index }, found)
            }
            _ if is_written => {
                let message = format!("`{}` is an output, so it needs a `Var`, not a constant", slot.name);
                let help =
                    format!("declare a var under `vars`, and write `{}: Var(\"its name\")`", slot.name);
                return self.findings.fail(Problem::error(source, expr.span, message).with_help(help));
            }
            _ => {
                let value = self.constant(given, wanted, slot)?;
                (DataKind::Value(value), value.value_type())
            }
        };
        if declared.is_none() {
            self.settled = Some(found);
        }
        Some(kind)
    }
}

fn is_misspelt(missing: &SettingDeclaration, call: &Call, fields: &[SettingDeclaration]) -> bool {
    let names = call.args.iter().filter_map(|arg| Some(arg.name.as_ref()?.text.as_str()));
    let is_unknown = |name: &&str| {
        !["name", "enabled", "child", "children"].contains(name)
            && fields.iter().all(|field| field.name != *name)
    };
    crate::wording::nearest(&missing.name, names.filter(is_unknown)).is_some()
}

/// Unlike `collect`, reads on past a failure, so that every mistake is reported.
pub(super) fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<Option<T>>>().into_iter().collect()
}
