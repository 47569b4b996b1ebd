//! Scripted children for a decorator or a composite under test.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::run::Op;
use crate::{Host, Status};

/// A task that gives the next of `letters` each time that it is ticked, and then the last for ever.
#[track_caller]
pub(super) fn scripted<H: Host>(letters: &str) -> Op<H> {
    let results: Vec<Status> = letters
        .chars()
        .map(|letter| {
            Status::of_letter(letter)
                .unwrap_or_else(|| panic!("a script has only the letters R, S and F, unlike {letters:?}"))
        })
        .collect();
    assert!(!results.is_empty(), "a script needs at least one letter");
    Op::task_of(
        (results, AtomicUsize::new(0)),
        |_, _| (),
        |(results, ticks), (), _| results[ticks.fetch_add(1, Ordering::Relaxed).min(results.len() - 1)],
        |_, (), _| (),
    )
}
