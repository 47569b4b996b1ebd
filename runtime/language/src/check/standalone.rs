//! Checks values that stand outside trees: declared defaults, and Sortie's other files.

use super::findings::Findings;
use super::header::refuse_newer;
use super::values::{Field, Reader};
use super::{Contents, Given, VarType};
use crate::declare::{Data, DataKind, Setting, SettingDeclaration, SettingType};
use crate::syntax;
use crate::view::each_value;
use crate::wording::thousands;
use crate::{Problems, Source, Span, Symbol, limits};

/// Reads a whole file that is not a tree, as a type that derives [`Setting`].
///
/// A top-level `version` above its declared `max` is refused as coming from a newer release.
///
/// # Errors
/// Every mistake in the file.
pub fn read_file<T: Setting>(source: &Source) -> Result<T, Problems> {
    read_file_as(source, &T::setting_type())
}

/// Reads a file as [`read_file`] does. `takes` is the type of `T`, but its record may have another name.
///
/// # Errors
/// Every mistake in the file.
pub fn read_file_as<T: Setting>(source: &Source, takes: &SettingType) -> Result<T, Problems> {
    let expr = &source.whole_syntax()?.root;
    if let (Some(call), SettingType::Record { fields, .. }) = (expr.as_call(), takes)
        && let Some(newest) =
            fields.iter().find(|field| field.name == "version").and_then(|field| field.bounds.max)
    {
        refuse_newer(source, call, newest)?;
    }
    read_standalone(Given::new(source, expr), takes, Field::open(source.name())).map(|data| T::build(&data))
}

/// What a var, a fact or an event can hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    /// The type of the value or list.
    pub var_type: VarType,
    /// The allowed symbols. An empty list allows any symbol.
    pub words: Vec<Symbol>,
}

/// Reads `ron` as a value or a list for `name`. If `wanted` is `None`, the type is inferred from the text.
///
/// # Errors
/// The mistakes, with spans that count from the start of `ron`.
pub fn read_contents(name: &str, ron: &str, wanted: Option<&Wanted>) -> Result<Contents, Problems> {
    let (source, mut findings) = (&Source::new(name, ron), Findings::default());
    let (given, field) = (Given::new(source, &source.syntax()?.root), Field::open(name));
    let mut reader = Reader::new(&mut findings, None);
    let holds = wanted.map(|wanted| wanted.var_type.holds);
    let words = wanted.map_or(&[][..], |wanted| &wanted.words);
    let looks_like_list =
        matches!(given.expr.kind, syntax::ExprKind::List(_)) || given.expr.unwrap_call("ListOf").is_some();
    let contents = if wanted.map_or(looks_like_list, |wanted| wanted.var_type.is_list) {
        let list = reader.list(given, holds, field).filter(|(_, items)| {
            words.is_empty() || reader.check_words(given, &DataKind::List(items.clone()), words).is_some()
        });
        list.map(|(holds, items)| Contents::List { holds, items })
    } else {
        reader.words = words.into();
        let value = reader.constant(given, holds, field);
        value
            .filter(|&value| {
                words.is_empty() || reader.check_words(given, &DataKind::Value(value), words).is_some()
            })
            .map(Contents::Value)
    };
    contents.ok_or_else(|| findings.into_problems())
}

/// Returns the mistakes in a file that is not a tree, checked against the record type `takes`.
pub fn problems_in_file(source: &Source, takes: &SettingType) -> Problems {
    let read = |syntax: &syntax::Syntax| {
        read_standalone(Given::new(source, &syntax.root), takes, Field::open(source.name()))
    };
    source.whole_syntax().and_then(read).err().unwrap_or_default()
}

fn read_standalone(given: Given, takes: &SettingType, field: Field) -> Result<Data, Problems> {
    let mut findings = Findings::default();
    let data = Reader::new(&mut findings, None).read(given, takes, field);
    data.filter(|_| findings.errors == 0).ok_or_else(|| findings.into_problems())
}

/// Returns the record that a node gets when it is given no settings.
///
/// # Errors
/// If a setting has no default, or an invalid default.
pub fn defaults(settings: &[SettingDeclaration]) -> Result<Data, String> {
    let items = settings
        .iter()
        .map(|setting| Reader::new(&mut Findings::default(), None).default(setting, Span::default()));
    Ok(Data { span: Span::default(), kind: DataKind::Items(items.collect::<Result<_, _>>()?) })
}

/// Returns whether the setting's default names a var or is an expression, and so means something only in a tree.
pub(super) fn has_scoped_default(setting: &SettingDeclaration) -> bool {
    let mut is_scoped = false;
    if let Some(Ok(syntax)) = setting.default.as_deref().map(syntax::parse) {
        each_value(&syntax.root, &mut |value| {
            is_scoped |= value.unwrap_call("Var").or(value.unwrap_call("Expr")).is_some()
        });
    }
    is_scoped
}

impl Reader<'_, '_> {
    /// Reads the default of `setting`, for the node at `span`.
    pub(super) fn default(&mut self, setting: &SettingDeclaration, span: Span) -> Result<Data, String> {
        let name = &setting.name;
        let text = setting.default.as_ref().ok_or_else(|| format!("missing setting `{name}`"))?;
        // A default may list records whose own defaults list records, so a short text can expand enormously.
        // Nested defaults therefore share one count.
        let counted = if self.in_default { self.findings.values } else { 0 };
        if counted > limits::DEFAULT_VALUES {
            return Err(format!(
                "it has too many values: the limit is {}",
                thousands(limits::DEFAULT_VALUES)
            ));
        }
        let (source, mut findings) = (&Source::new(name, text), Findings::with_budget(&self.findings.budget));
        findings.values = counted;
        let expr = source.syntax().map(|syntax| &syntax.root).map_err(|problem| findings.add(problem));
        let mut reader = Reader::new(&mut findings, self.scope);
        (reader.settled, reader.in_default) = (self.settled, true);
        let data = expr
            .ok()
            .and_then(|expr| reader.read(Given::new(source, expr), &setting.takes, Field::of(setting)));
        self.settled = reader.settled;
        if self.in_default {
            self.findings.values = findings.values;
        }
        match (data, findings.into_problems().errors().next()) {
            (Some(data), None) => Ok(Data { span, ..data }),
            (_, problem) if has_scoped_default(setting) => {
                let cause = problem
                    .filter(|_| self.scope.is_some())
                    .map_or("it needs a tree's vars", |problem| &problem.message);
                Err(format!("`{name}` is left out, and its default `{text}` does not fit here: {cause}"))
            }
            (_, problem) => Err(format!(
                "the default of `{name}` is wrong: {}",
                problem.map_or("", |problem| &problem.message)
            )),
        }
    }
}
