//! Parts of messages.

use std::borrow::Cow;

use crate::Symbol;

/// The most words of a `OneOf` that a message lists or searches.
const MOST_WORDS: usize = 128;

/// The candidate that `name` is most likely a slip for, if any is close.
///
/// ```
/// assert_eq!(sortie_language::wording::nearest("sequnce", ["Fallback", "Sequence"]), Some("Sequence"));
/// ```
pub fn nearest<'c>(name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    // Comparing costs the product of the lengths, and nobody types names this long.
    const LONGEST: usize = 100;
    let name = (name.len() <= LONGEST).then(|| name.to_lowercase())?;
    let allowed = name.chars().count().div_ceil(3);
    let scored =
        candidates.into_iter().filter(|candidate| candidate.len() <= LONGEST).filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let distance = strsim::osa_distance(&name, &lower);
            let is_part =
                name.len().min(lower.len()) >= 3 && (lower.contains(&name) || name.contains(&lower));
            (distance <= allowed || is_part).then_some((distance, candidate))
        });
    scored.min().map(|(_, candidate)| candidate)
}

/// The same among the words of a `OneOf`. A very long list is not searched, as every use could misspell one.
pub fn nearest_word<'w>(word: &str, words: &'w [Symbol]) -> Option<&'w str> {
    nearest(word, words.iter().map(Symbol::as_str).take_while(|_| words.len() <= MOST_WORDS))
}

/// Words as a tree lists them, such as `["calm", "angry"]`. A very long list is left out.
pub fn word_list(words: &[Symbol]) -> String {
    if words.len() <= MOST_WORDS { format!("{words:?}") } else { "[..]".to_owned() }
}

/// How well what is typed fits a name, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// It is the name.
    Same,
    /// It is another tool's word for it.
    SameElsewhere,
    /// The name starts with it.
    Start,
    /// It is the name's capitals, as `rf` is of `ReactiveFallback`.
    Initials,
    /// The name has it.
    Within,
    /// Another tool's word for it has it.
    Elsewhere,
}

/// `None` if `typed` does not fit `name` at all. Letter case, spaces and underscores do not count.
pub fn closeness(typed: &str, name: &str) -> Option<Closeness> {
    let initials = name.chars().filter(char::is_ascii_uppercase).collect::<String>().to_lowercase();
    let [typed, name] = [typed, name].map(|text| text.to_lowercase().replace([' ', '_'], ""));
    let fits = [
        (name == typed, Closeness::Same),
        (name.starts_with(&typed), Closeness::Start),
        (initials == typed, Closeness::Initials),
        (name.contains(&typed), Closeness::Within),
    ];
    fits.into_iter().find_map(|(fits, closeness)| fits.then_some(closeness))
}

/// A user's text, cut to what fits in a message.
pub fn abridge(text: &str) -> Cow<'_, str> {
    let cut = text.char_indices().enumerate().find(|(count, (_, c))| *count == 60 || c.is_control());
    match cut {
        Some((_, (end, _))) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Such as "1 file" or "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether a terminal would act on `c` rather than show it: a control character, a line or paragraph
/// separator, or one of Unicode's bidirectional controls.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns a user's text with its [unprintable](is_unprintable) characters written as RON escapes.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// `100000` as `100,000`.
pub fn thousands(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", thousands(number / 1000), number % 1000)
    }
}
