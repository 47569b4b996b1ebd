//! The fix for a misspelt name.
//!
//! The fix is parsed from the help text "did you mean `x`?". It therefore also works for problems that come from
//! the rules of nodes, or from the checks of tests and scenarios.

use super::Fix;
use sortie_language::syntax::quote;
use sortie_language::wording::{is_slip, letters, nearest};
use sortie_language::{Problem, Span};

/// Returns the known name that the checker suggests in place of an unknown one.
pub(crate) fn suggestion(problem: &Problem) -> Option<&str> {
    problem.help.as_ref()?.strip_prefix("did you mean `")?.strip_suffix("`?")
}

pub(super) fn fix(problem: &Problem) -> Option<Fix> {
    let proposed = suggestion(problem)?;
    let found = &problem.source.text()[problem.span.range()];
    let (written, new) = match found.chars().next()? {
        '"' => (found, quote(proposed)),
        '\'' => (found, proposed.to_owned()),
        _ => (found.split('(').next()?, proposed.to_owned()),
    };
    let [typed, name] =
        [written, proposed].map(|text| text.trim_matches(['"', '\'']).trim_end_matches(".ron"));
    // Give up unless the span holds the misspelt name itself. It may cover more text, or be a param with that value.
    nearest(typed, [name])?;
    let is_sure = is_slip(typed, name);
    // Extra words change the meaning: `LessOrSame` is not a typo for `Less`.
    let has_more_words =
        letters(typed).replacen(&letters(name), "", 1).len() > 2 && letters(typed).contains(&letters(name));
    let span = Span::new(problem.span.start, problem.span.start + written.len());
    (is_sure || !has_more_words)
        .then(|| Fix::replacing(format!("Write `{proposed}`"), span, new).sure_if(is_sure))
}
