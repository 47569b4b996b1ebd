//! Counts what repeats within one tick, so that a flood of events takes a few words.

/// Returns each distinct item with how often it occurs, in the order of their first occurrence.
pub(super) fn counted<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for item in items {
        match counts.iter_mut().find(|(known, _)| *known == item) {
            Some((_, times)) => *times += 1,
            None => counts.push((item, 1)),
        }
    }
    counts
}

/// Returns `words`, followed by how often they apply if that is more than once.
pub(super) fn with_times(words: String, times: usize) -> String {
    if times > 1 { format!("{words} ({times} times)") } else { words }
}
