//! Checks values that stand outside trees: declared defaults, and Sortie's other files.

use super::Given;
use super::findings::Findings;
use super::header::refuse_newer;
use super::values::{Reader, Slot};
use crate::declare::{Data, DataKind, Setting, SettingDeclaration, SettingType};
use crate::{Problems, Source, Span};

/// Reads a whole file that is not a tree, as a type that derives [`Setting`].
///
/// A top-level `version` above its declared `max` is refused as coming from a newer release.
///
/// # Errors
/// Every mistake in the file.
pub fn read_file<T: Setting>(source: &Source) -> Result<T, Problems> {
    let (expr, takes) = (&source.whole_syntax()?.root, &T::setting_type());
    if let (Some(call), SettingType::Record { fields, .. }) = (expr.as_call(), takes)
        && let Some(newest) =
            fields.iter().find(|field| field.name == "version").and_then(|field| field.bounds.max)
    {
        refuse_newer(source, call, newest)?;
    }
    read_alone(Given { source, expr }, takes, Slot::open(source.name())).map(|data| T::build(&data))
}

fn read_alone(given: Given, takes: &SettingType, slot: Slot) -> Result<Data, Problems> {
    let mut findings = Findings::default();
    let data = Reader::new(&mut findings, None).read(given, takes, slot);
    data.filter(|_| findings.errors == 0).ok_or_else(|| findings.into_problems())
}

/// The record that a node gets when it is given no settings.
///
/// # Errors
/// If a setting has no default, or a wrong one.
pub fn defaults(settings: &[SettingDeclaration]) -> Result<Data, String> {
    let items = settings.iter().map(|setting| default_of(setting, Span::default()));
    Ok(Data { span: Span::default(), kind: DataKind::Items(items.collect::<Result<_, _>>()?) })
}

pub(super) fn default_of(setting: &SettingDeclaration, span: Span) -> Result<Data, String> {
    let name = &setting.name;
    let text = setting.default.as_ref().ok_or_else(|| format!("missing setting `{name}`"))?;
    let source = &Source::new(name, text);
    let expr = source.syntax().map(|syntax| &syntax.root).map_err(Problems::from);
    match expr.and_then(|expr| read_alone(Given { source, expr }, &setting.takes, Slot::of(setting))) {
        Ok(data) => Ok(Data { span, ..data }),
        Err(problems) => Err(format!("the default of `{name}` is wrong: {}", problems[0].message)),
    }
}
