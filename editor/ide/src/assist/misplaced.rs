//! The fix for a record that lies outside its list, such as a `Ship(..)` beside a scenario's `ships`.

use sortie_language::declare::SettingType;
use sortie_language::syntax::{self, ExprKind, TokenKind, tokens};
use sortie_language::{Problem, Span};

use super::{Assistant, Fix};
use crate::edit::{Change, Difference, Draft, Key};

/// Moves the record at `problem` into the one list of its file that holds such records.
pub(super) fn fix(assistant: &Assistant, problem: &Problem) -> Option<Fix> {
    let (source, text) = (&problem.source, problem.source.text());
    let SettingType::Record { fields, .. } = assistant.file_type(source.kind())? else { return None };
    let args = source.recovered_syntax().root.as_call()?.args.iter();
    let mut values = args.flat_map(|arg| match &arg.value.kind {
        ExprKind::List(items) => items.as_slice(),
        _ => std::slice::from_ref(&arg.value),
    });
    // A record may also follow the end of the file's own.
    let rest = text[problem.span.start..].trim_end().trim_end_matches(',');
    let end = values.find(|value| value.span.start == problem.span.start).map(|value| value.span.end);
    let record = Span::new(problem.span.start, end.unwrap_or(problem.span.start + rest.len()));
    let parsed = syntax::parse(&text[record.range()]).ok()?;
    let name = parsed.root.as_call()?.name()?;
    let list = fields.iter().find(|field| field.takes.is_list_of(name))?;

    let after = tokens(&text[record.end..]).next().filter(|token| token.kind == TokenKind::Mark(','));
    let end = record.end + after.map_or(0, |comma| comma.span.end);
    // The line break before the record stays if it ends a comment.
    let start = Some(text[..record.start].trim_end())
        .filter(|before| tokens(before).last().is_none_or(|token| token.kind != TokenKind::Comment));
    let without = source.with_text([&text[..start.map_or(record.start, str::len)], &text[end..]].concat());
    let (mut draft, field) = (Draft::new(&without, assistant.vocabulary).ok()?, Key::field(&list.name));
    draft.change_in_record(std::slice::from_ref(&field), &Change::Ensure("[]".to_owned())).ok()?;
    draft
        .change_in_record(&[field, Key::Index(usize::MAX)], &Change::Set(text[record.range()].to_owned()))
        .ok()?;
    let moved = draft.finish();
    let Difference { old, new } = Difference::between(text, moved.text());
    Some(Fix::replacing(
        format!("Move it into `{}`", list.name),
        Span::new(old.start, old.end),
        &moved.text()[new],
    ))
}
