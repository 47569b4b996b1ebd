//! The words for what a breakpoint waits for.

use sortie::Trigger;

pub(super) const TRIGGERS: [Trigger; 5] =
    [Trigger::Run, Trigger::Start, Trigger::Success, Trigger::Failure, Trigger::Halt];

fn words(trigger: Trigger) -> (&'static str, &'static str) {
    match trigger {
        Trigger::Run => ("when it begins to run", "began to run"),
        Trigger::Start => ("on start", "started"),
        Trigger::Success => ("on success", "succeeded"),
        Trigger::Failure => ("on failure", "failed"),
        Trigger::Halt => ("on halt", "was halted"),
        _ => ("when it is reached", "was reached"),
    }
}

/// Completes "Pause …".
pub(super) fn occasion(trigger: Trigger) -> &'static str {
    words(trigger).0
}

pub(super) fn past_tense(trigger: Trigger) -> &'static str {
    words(trigger).1
}
