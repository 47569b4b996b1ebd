//! Checks values against declared types.

use super::Given;
use super::findings::{Findings, rewrapped, wrong_type};
use super::scope::Scope;
use super::vars::Access;
use crate::declare::{Also, Bounds, Data, DataKind, SettingDeclaration, SettingType, Words};
use crate::expression::Expression;
use crate::source::GAME_CALL_PREFIX;
use crate::syntax::{Call, Expr, ExprKind};
use crate::view::Section;
use crate::wording::{is_slip, nearest};
use crate::{Problem, Value, ValueType, VarValue};

/// The setting that a value is for.
#[derive(Clone, Copy)]
pub(super) struct Field<'n> {
    pub(super) name: &'n str,
    pub(super) bounds: Bounds,
    pub(super) words: &'n [String],
    reads_vars: bool,
    pub(super) also: Option<Also>,
    /// Whether a vector must have all three parts, as the setting is declared with three.
    pub(super) needs_z: bool,
}

impl<'n> Field<'n> {
    pub(super) fn open(name: &'n str) -> Self {
        Self { name, bounds: Bounds::default(), words: &[], reads_vars: false, also: None, needs_z: false }
    }

    pub(super) fn of(setting: &'n SettingDeclaration) -> Self {
        Self {
            name: &setting.name,
            bounds: setting.bounds,
            words: &setting.words,
            reads_vars: setting.reads_vars,
            also: setting.also,
            needs_z: !setting.is_flat && is_of_vectors(&setting.takes),
        }
    }
}

fn is_of_vectors(takes: &SettingType) -> bool {
    match takes {
        SettingType::Optional(inner) | SettingType::List(inner) | SettingType::Map(inner) => {
            is_of_vectors(inner)
        }
        SettingType::ListInput(item) => *item == Some(ValueType::Vector),
        _ => takes.value_type() == Some(ValueType::Vector),
    }
}

/// Reads the settings of one node. A method that returns `None` has reported a problem.
pub(super) struct Reader<'r, 's> {
    pub(super) findings: &'r mut Findings,
    /// The tree's names. This is `None` outside trees, where `Param` and `Var` mean nothing.
    pub(super) scope: Option<&'r Scope<'s>>,
    /// The type inferred for the node's settings that accept any type. They must all agree on it.
    pub(super) settled: Option<ValueType>,
    /// The settings that accept any type, kept to be checked against the words of any `OneOf` among them.
    pub(super) untyped_settings: Vec<(Given<'s>, DataKind)>,
    /// The allowed words of the event or var that the value is for. An empty list allows any word.
    pub(super) words: Words,
    /// Whether the value is part of a declared default.
    pub(super) in_default: bool,
}

impl<'r, 's> Reader<'r, 's> {
    pub(super) fn new(findings: &'r mut Findings, scope: Option<&'r Scope<'s>>) -> Self {
        let (untyped_settings, words) = (Vec::new(), Words::default());
        Self { findings, scope, settled: None, untyped_settings, words, in_default: false }
    }

    /// Returns the param's value if `given` is a `Param(..)`, and otherwise `given` itself.
    pub(super) fn resolve(&mut self, given: Given<'s>) -> Option<Given<'s>> {
        match (self.scope, given.expr.unwrap_call("Param")) {
            (Some(scope), Some(name)) => scope.param(Given::new(given.source, name), self.findings),
            _ => Some(given),
        }
    }

    pub(super) fn read(&mut self, given: Given<'s>, takes: &SettingType, field: Field) -> Option<Data> {
        self.findings.values += 1;
        let given @ Given { source, expr, .. } = self.resolve(given)?;
        let kind = match (takes, &expr.kind) {
            (SettingType::Input(of), _) if field.also == Some(Also::List) && self.writes_list() => {
                self.read_list(given, *of, Access::Read, field)?
            }
            (SettingType::Output(of), _) if field.also == Some(Also::List) && self.is_list_var(given) => {
                self.read_list(given, *of, Access::Write, field)?
            }
            (SettingType::Input(of), _) => self.read_single(given, *of, Access::Read, field)?,
            (SettingType::Output(of), _) => self.read_single(given, *of, Access::Write, field)?,
            (SettingType::ListInput(of), _) => self.read_list(given, *of, Access::Read, field)?,
            (SettingType::ListOutput(of), _) => self.read_list(given, *of, Access::Write, field)?,
            (SettingType::Choice(_), _) if field.also == Some(Also::Entity) && self.is_entity(given) => {
                self.read_single(given, Some(ValueType::Entity), Access::Read, field)?
            }
            // A string from the game has no expressions, because a player may have typed it.
            (SettingType::Text, ExprKind::Text(_))
                if field.also == Some(Also::Expressions) && !source.name().starts_with(GAME_CALL_PREFIX) =>
            {
                self.template(given, field)?
            }
            (SettingType::Count(_), _) if field.reads_vars && self.is_variable(given) => {
                match self.read_single(given, Some(ValueType::Number), Access::Read, field)? {
                    // A count below 1 is allowed here, as it would be if it came from a var.
                    DataKind::Value(count) => DataKind::Whole(u32::from_value(count).into()),
                    variable => variable,
                }
            }
            (SettingType::Optional(_), _) if expr.as_word() == Some("None") => DataKind::Nothing,
            (SettingType::Optional(inner), _) => {
                return self.read(
                    expr.unwrap_call("Some").map_or(given, |expr| Given::new(source, expr)),
                    inner,
                    field,
                );
            }
            _ if let (Some(scope), Some(name)) = (self.scope, expr.unwrap_call("Var")) => {
                let problem =
                    Problem::error(source, expr.span, format!("`{}` cannot be a `Var`", field.name));
                return self.findings.fail(match name.as_text().filter(|text| scope.has_param(text)) {
                    Some(text) => problem
                        .with_help(format!("`{text}` is a param: write `Param(\"{text}\")`"))
                        .with_fixes(rewrapped(source, name, "Param")),
                    None => problem.with_help(format!("give {takes}, or a `Param`")),
                });
            }
            (SettingType::Bool | SettingType::Number | SettingType::Vector | SettingType::Symbol, _) => {
                DataKind::Value(self.constant(given, takes.value_type(), field)?)
            }
            (SettingType::Args, _) if self.scope.is_none() => {
                DataKind::Text(source.text()[expr.span.range()].to_owned())
            }
            (SettingType::Event, _) if self.scope.is_some() => self.event(given, field)?,
            (SettingType::Whole { min, max }, _) => {
                self.whole(given, takes, (*min).into(), (*max).into(), field)?
            }
            (SettingType::Count(word), _) if expr.as_word() == Some(word) => DataKind::Nothing,
            (SettingType::Count(_), _) => self.whole(given, takes, 1, u32::MAX.into(), field)?,
            (SettingType::Text | SettingType::TreeName, _) => {
                let text = self.text(given, takes, field)?;
                self.findings.values += text.len() / 32;
                DataKind::Text(text)
            }
            (SettingType::Choice(names), _)
                if expr.as_word().is_some() || expr.unwrap_call("Expr").is_some() =>
            {
                let word = expr.as_word().map(str::to_owned).or_else(|| self.text(given, takes, field))?;
                let (index, known) =
                    (names.iter().position(|name| *name == word), names.iter().map(String::as_str));
                DataKind::Choice(
                    index.or_else(|| self.findings.unknown((source, expr.span), "choice", &word, known))?,
                )
            }
            (SettingType::Choice(names), ExprKind::Text(text))
                if !names.contains(text)
                    && let Some(name) = nearest(text, names.iter().map(String::as_str))
                        .filter(|name| is_slip(text, name)) =>
            {
                return self.findings.fail(wrong_type(source, expr, field.name, takes).write(name));
            }
            (SettingType::List(item), ExprKind::List(items)) => DataKind::Items(all(items
                .iter()
                .map(|expr| self.read(Given::new(source, expr), item, field)))?),
            (SettingType::Map(item), _) => {
                let entries = self.findings.entries(source, expr, field.name).into_iter();
                let read = |(key, _, expr): (&str, _, _)| {
                    Some((key.to_owned(), self.read(Given::new(source, expr), item, field)?))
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
                self.findings.check_settings(source, call, fields, &[]);
                return self.record(given, call, fields);
            }
            _ => return self.findings.fail(wrong_type(source, expr, field.name, takes)),
        };
        Some(Data { span: expr.span, kind })
    }

    /// Reads the named arguments of `call` as a record, in declared order and with defaults filled in. `given` is
    /// the value that holds `call`.
    pub(super) fn record(
        &mut self,
        given: Given<'s>,
        call: &'s Call,
        fields: &[SettingDeclaration],
    ) -> Option<Data> {
        let Given { source, expr, .. } = given;
        let head = call.name.as_ref().map_or(expr.span, |name| name.span);
        if let Some(unnamed) = call.args.first().filter(|arg| arg.name.is_none()) {
            let record = unnamed.value.as_call().and_then(Call::name);
            let list = record.and_then(|record| fields.iter().find(|field| field.takes.is_list_of(record)));
            let example = (list.map(|list| format!("move it into `{}: [..]`", list.name)))
                .or(fields.first().map(|field| format!("write it as `{}: ..`", field.name)));
            let problem = Problem::error(source, unnamed.value.span, "a setting needs its name");
            return self
                .findings
                .fail(problem.with_help(example.unwrap_or("this node has no settings".into())));
        }
        let items = all(fields.iter().map(|field| {
            let mut former = field.was.iter().filter(|&was| fields.iter().all(|other| other.name != *was));
            match call.field(&field.name).or_else(|| former.find_map(|was| call.field(was))) {
                Some(expr) => self.read(Given::new(source, expr), &field.takes, Field::of(field)),
                // A misspelt name has been reported already.
                None if field.default.is_none() && is_misspelt(field, call, fields) => None,
                None => self.default(field, head).map(Some).unwrap_or_else(|message| {
                    let help = format!("add `{}:` with {}", field.name, field.takes);
                    self.findings.fail(Problem::error(source, head, message).with_help(help))
                }),
            }
        }))?;
        self.findings.values += items.len();
        Some(Data { span: expr.span, kind: DataKind::Items(items) })
    }

    /// Returns whether an earlier setting of the node is a list var that it writes.
    fn writes_list(&self) -> bool {
        self.untyped_settings
            .iter()
            .any(|(_, kind)| matches!(kind, DataKind::Var(var) if var.is_list && var.is_output))
    }

    fn is_list_var(&self, given: Given<'s>) -> bool {
        let name = Section::Vars.named_by(given.expr);
        self.scope.zip(name).is_some_and(|(scope, name)| scope.is_list_var(name))
    }

    /// Returns whether a setting that takes a choice or an entity is given an entity. An expression whose result is a
    /// symbol names a choice.
    fn is_entity(&self, given: Given<'s>) -> bool {
        let gives_symbol = |text: &str| {
            let compiled = self.scope.and_then(|scope| Expression::compile(text, scope, None).ok());
            compiled.is_some_and(|expression| expression.value_type() == ValueType::Symbol)
        };
        match given.expr.as_call().and_then(Call::name) {
            Some("Expr") => !given.expr.unwrap_call("Expr").and_then(Expr::as_text).is_some_and(gives_symbol),
            // A bare string is an expression, as for any other setting that takes an entity.
            None => given.expr.as_text().zip(self.scope).is_some_and(|(text, scope)| {
                Expression::compile(text, scope, Some(ValueType::Entity)).is_ok()
            }),
            name => matches!(name, Some("Var" | "Entity" | "NoEntity")),
        }
    }

    fn is_variable(&self, given: Given<'s>) -> bool {
        given.expr.unwrap_call("Var").is_some()
            || self.expression_text(given, Some(ValueType::Number)).is_some()
    }

    /// Reads a value of any type with no checks. A reload uses the result to tell scripted leaves apart by their
    /// settings.
    pub(super) fn read_unchecked(&mut self, given: Given<'s>) -> Option<Data> {
        self.findings.values += 1;
        let Given { source, expr, .. } = self.resolve(given)?;
        let mut entry = |key: &str, expr: &'s Expr| {
            Some((key.to_owned(), self.read_unchecked(Given::new(source, expr))?))
        };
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
}

fn is_misspelt(missing: &SettingDeclaration, call: &Call, fields: &[SettingDeclaration]) -> bool {
    let names = call.args.iter().filter_map(|arg| Some(arg.name.as_ref()?.text.as_str()));
    let is_unknown = |name: &&str| {
        !["name", "enabled", "child", "children"].contains(name)
            && fields.iter().all(|field| field.name != *name)
    };
    nearest(&missing.name, names.filter(is_unknown)).is_some()
}

/// Collects the items if all are `Some`. Unlike `collect`, this continues after a `None`, so every mistake is reported.
pub(super) fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<Option<T>>>().into_iter().collect()
}
