//! Helpers for messages: "did you mean" suggestions, ranking of completions, and safe display of a user's text.

use std::borrow::Cow;

use crate::Symbol;

/// The most words of a `OneOf` that a message lists or searches.
const MAX_WORDS: usize = 128;

/// Other tools' spellings of built-in names, in lower case. Each means exactly the same.
const SYNONYMS: [(&str, &[&str]); 8] = [
    (
        "AtLeast",
        &["greaterequal", "greaterorequal", "greaterthanorequal", "greaterthanorequalto", "ge", "geq", "gte"],
    ),
    ("AtMost", &["lessequal", "lessorequal", "lessthanorequal", "lessthanorequalto", "le", "leq", "lte"]),
    ("Equal", &["equals", "equalto", "eq"]),
    ("Fallback", &["selector"]),
    ("Greater", &["greaterthan", "gt"]),
    ("Invert", &["inverter", "not"]),
    ("Less", &["lessthan", "lt"]),
    ("NotEqual", &["notequals", "notequalto", "unequal", "ne", "neq"]),
];

/// Pairs of word parts that turn a name into its opposite, however few letters change. Opposites are never suggested.
const OPPOSITES: [(&str, &str); 8] = [
    ("dis", "en"),
    ("min", "max"),
    ("dis", ""),
    ("in", ""),
    ("no", ""),
    ("non", ""),
    ("not", ""),
    ("un", ""),
];

/// Returns the candidate that `name` was most likely meant as, if any is close.
///
/// The result is never the opposite of `name`. If two candidates are each one keystroke away, the result is `None`.
///
/// ```
/// use sortie_language::wording::nearest;
///
/// assert_eq!(nearest("sequnce", ["Fallback", "Sequence"]), Some("Sequence"));
/// assert_eq!(nearest("disabled", ["enabled"]), None);
/// ```
pub fn nearest<'c>(name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    // Comparing costs the product of the lengths, and nobody types names this long.
    const LONGEST: usize = 100;
    let name = (name.len() <= LONGEST).then(|| letters(name))?;
    let (allowed, synonym) = (name.chars().count().div_ceil(3), synonym(&name));
    let score = |candidate: &'c str| {
        let other = letters(candidate);
        let distance = if synonym == Some(candidate) { 0 } else { strsim::osa_distance(&name, &other) };
        let is_part = name.len().min(other.len()) >= 3 && (other.contains(&name) || name.contains(&other));
        ((distance <= allowed || is_part) && !are_opposites(&name, &other)).then_some((distance, candidate))
    };
    let close: Vec<_> =
        candidates.into_iter().filter(|candidate| candidate.len() <= LONGEST).filter_map(score).collect();
    let &(least, best) = close.iter().min()?;
    let is_tied = least <= 1 && close.iter().any(|&(distance, other)| distance == least && other != best);
    (!is_tied).then_some(best)
}

/// Returns whether `typed` can only be a typo for `name`, and not a name in its own right.
///
/// A typo is other letter case or separators, a synonym, two swapped letters, or a missing or extra letter.
/// A changed letter or digit does not count, because it often makes another name, such as `fear` for `near`.
pub fn is_slip(typed: &str, name: &str) -> bool {
    let [a, b] = [typed, name].map(|text| letters(text).chars().collect::<Vec<char>>());
    if a == b || synonym(&letters(typed)) == Some(name) {
        return true;
    }
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let at = short.iter().zip(&long).take_while(|(a, b)| a == b).count();
    let is_one_keystroke = match (&short[at..], &long[at..]) {
        ([a, b, rest @ ..], [c, d, other @ ..]) if (a, b, rest) == (d, c, other) => {
            a.is_alphabetic() && b.is_alphabetic()
        }
        // A last letter may tell two names apart, as in `post` and `post_b`.
        ([], [added]) => *added == 's' || short.last() == Some(added) && added.is_alphabetic(),
        (rest, [added, other @ ..]) => at > 0 && rest == other && added.is_alphabetic(),
        _ => false,
    };
    is_one_keystroke && long.len() >= 4
}

/// Returns `name` in lower case, without the separators between its words.
pub fn letters(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}

fn synonym(letters: &str) -> Option<&'static str> {
    SYNONYMS.iter().find_map(|(ours, theirs)| theirs.contains(&letters).then_some(*ours))
}

fn are_opposites(a: &str, b: &str) -> bool {
    let turns_into = |from: &str, to: &str| {
        OPPOSITES.iter().any(|(part, partner)| {
            from.match_indices(part)
                .any(|(at, _)| [&from[..at], partner, &from[at + part.len()..]].concat() == to)
        })
    };
    turns_into(a, b) || turns_into(b, a)
}

/// Returns the [`nearest`] of the words of a `OneOf`. A very long list is not searched, because a tree could repeat
/// that cost at every use.
pub fn nearest_word<'w>(word: &str, words: &'w [Symbol]) -> Option<&'w str> {
    nearest(word, words.iter().map(Symbol::as_str).take_while(|_| words.len() <= MAX_WORDS))
}

/// Formats words as a tree lists them, such as `["calm", "angry"]`. A very long list becomes `[..]`.
pub fn word_list(words: &[Symbol]) -> String {
    if words.len() <= MAX_WORDS { format!("{words:?}") } else { "[..]".to_owned() }
}

/// How well what is typed fits a name, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// The typed text is the name.
    Same,
    /// The typed text is another tool's word for the same thing.
    SameElsewhere,
    /// The name starts with the typed text.
    Start,
    /// The typed text is the name's capitals, such as `rf` for `ReactiveFallback`.
    Initials,
    /// The name contains the typed text.
    Within,
    /// Another tool's word for the same thing contains the typed text.
    Elsewhere,
}

/// Returns how well `typed` matches `name`, or `None` if it does not match. Case, spaces and underscores are ignored.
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

/// Shortens a user's text for a message, to at most 60 characters and up to the first control character.
pub fn abridge(text: &str) -> Cow<'_, str> {
    let cut = text.char_indices().enumerate().find(|(count, (_, c))| *count == 60 || c.is_control());
    match cut {
        Some((_, (end, _))) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Formats a number with its noun, such as "1 file" or "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Returns whether a terminal would act on `c` rather than show it: a control character, a line or paragraph
/// separator, or one of Unicode's bidirectional controls.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns a user's text with its [unprintable](is_unprintable) characters written as RON escapes.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// Formats a number with commas between thousands, such as `100,000`.
pub fn thousands(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", thousands(number / 1000), number % 1000)
    }
}
