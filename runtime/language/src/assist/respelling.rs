//! The fix for a misspelt name.
//!
//! It is read from the help "did you mean `x`?", which the rules of nodes and the checks of tests and
//! scenarios give too.

use super::Fix;
use crate::syntax::quote;
use crate::wording::{is_slip, letters, nearest};
use crate::{Problem, Span};

pub(super) fn fix(problem: &Problem) -> Option<Fix> {
    let proposed = problem.help.as_ref()?.strip_prefix("did you mean `")?.strip_suffix("`?")?;
    let found = &problem.source.text()[problem.span.range()];
    let (written, new) = match found.chars().next()? {
        '"' => (found, quote(proposed)),
        '\'' => (found, proposed.to_owned()),
        _ => (found.split('(').next()?, proposed.to_owned()),
    };
    let [typed, name] =
        [written, proposed].map(|text| text.trim_matches(['"', '\'']).trim_end_matches(".ron"));
    // The place may hold more than the name, or only lead to it, as a param does.
    nearest(typed, [name])?;
    let is_sure = is_slip(typed, name);
    // More words change the meaning, as those of `LessOrSame` do for `Less`.
    let has_more_words =
        letters(typed).replacen(&letters(name), "", 1).len() > 2 && letters(typed).contains(&letters(name));
    let span = Span::new(problem.span.start, problem.span.start + written.len());
    (is_sure || !has_more_words)
        .then(|| Fix::replacing(format!("Write `{proposed}`"), span, new).sure_if(is_sure))
}
